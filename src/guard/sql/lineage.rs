//! Follows each name in a statement to the table's column, or the expression, that it stands for.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use tillgate_core::{FieldPath, Step};

use super::Table;
use super::meaning::Meaning;
use super::tokens::{Kind, Tokens};
use crate::model::table::AmountColumn;

const KEYWORDS: &str =
    "select distinct all as case when then else end and or not by from where on having join";

pub type Named = Vec<(String, Meaning)>;

pub struct Lineage<'a> {
    pub tokens: Tokens<'a>,
    pub amounts: Vec<&'a AmountColumn>,
    pub tables: Vec<Source>,
    pub scopes: Vec<Scope>,
    /// Those of every `SELECT`.
    pub items: Vec<Item>,
    /// The columns of each query, by the position of its first word.
    pub queries: HashMap<usize, Named>,
    /// Whether it matches rows with each other, and so may leave out whole currencies without naming them.
    pub has_join: bool,
    pub has_groups: bool,
}

/// One `SELECT`, and the names that it can use.
pub struct Scope {
    pub range: Range<usize>,
    pub sources: Vec<Source>,
    pub results: Named,
}

/// One part of a `FROM`.
#[derive(Clone, Default)]
pub struct Source {
    pub name: Option<String>,
    pub columns: Named,
    /// Those that `*` leaves out, since it was joined on them.
    pub shared: Vec<String>,
}

/// A column, or a place within one: `c.fee ->> 'amount'`.
pub struct Mention {
    pub range: Range<usize>,
    pub qualifier: Option<String>,
    pub keys: Vec<String>,
}

/// One result column of a `SELECT`.
pub struct Item {
    pub expression: Range<usize>,
    pub name: String,
    pub has_alias: bool,
}

pub fn named<'a>(columns: &'a Named, name: &str) -> Option<&'a Meaning> {
    columns.iter().find(|(own, _)| own.to_lowercase() == name).map(|(_, meaning)| meaning)
}

impl Source {
    pub fn column(&self, mention: &Mention) -> Option<&Meaning> {
        named(&self.columns, &mention.keys[0])
            .filter(|_| mention.qualifier.is_none() || mention.qualifier == self.name)
    }
}

impl<'a> Lineage<'a> {
    pub fn of(tokens: Tokens<'a>, tables: &'a [Table<'a>]) -> Self {
        let mut lineage = Self {
            amounts: Vec::new(),
            tables: Vec::new(),
            scopes: Vec::new(),
            items: Vec::new(),
            queries: HashMap::new(),
            has_join: (0..tokens.all.len()).any(|at| {
                let is_matched = tokens.is(at, "= ==") && tokens.is_name(at + 1);
                is_matched || tokens.is(at, "using natural")
            }),
            has_groups: (0..tokens.all.len()).any(|at| tokens.is(at, "group partition")),
            tokens,
        };
        tables.iter().for_each(|table| lineage.add_table(table));
        lineage.read_query(0..lineage.tokens.all.len());
        lineage
    }

    fn add_table(&mut self, Table { name, columns, stored }: &'a Table<'a>) {
        let mut row = Meaning::default();
        for amount in &stored.amounts {
            let place = row.place(&amount.keys);
            place.amounts.insert(self.amounts.len());
            place.currencies.clone_from(&amount.currencies);
            if let Some(keys) = &amount.currency_keys {
                row.place(keys).currency_of.insert(self.amounts.len());
            }
            self.amounts.push(amount);
        }
        let columns = columns.iter().enumerate().map(|(at, shown)| {
            let own = stored.names.get(at).unwrap_or(shown);
            let meaning = row.within.remove(own).unwrap_or_default();
            (shown.clone(), Meaning { is_float: stored.floats.contains(own), is_data: true, ..meaning })
        });
        self.tables.push(Source {
            name: Some(name.to_lowercase()),
            columns: columns.collect(),
            shared: vec![],
        });
    }

    /// The keys of the JSON path or label at this position.
    pub fn keys_at(&self, at: usize) -> Vec<String> {
        let Some(path) = self.tokens.all.get(at).filter(|token| token.kind == Kind::Text) else {
            return Vec::new();
        };
        let place = FieldPath::from(path.text.trim_start_matches('$').trim_start_matches('.'));
        place.steps().iter().filter_map(Step::as_key).map(|key| key.trim_matches('"').to_owned()).collect()
    }

    pub fn mention(&self, at: usize) -> Option<Mention> {
        let tokens = &self.tokens;
        let mut mention = if tokens.is_call(at, "json_extract jsonb_extract") {
            let mut inner = self.mention(at + 2).filter(|inner| tokens.is(inner.range.end, ","))?;
            inner.keys.extend(self.keys_at(inner.range.end + 1));
            Mention { range: at..tokens.after(at + 1), ..inner }
        } else {
            let name = (at..).step_by(2).find(|name| !tokens.is(name + 1, "."))?;
            let is_column = tokens.is_name(at) && tokens.is_name(name) && !tokens.is(name + 1, "(");
            if !is_column || tokens.is(at, KEYWORDS) || tokens.is_before(at, ". as join") {
                return None;
            }
            let qualifier = (name > at).then(|| tokens.all[name - 2].text.clone());
            Mention { range: at..name + 1, qualifier, keys: vec![tokens.all[name].text.clone()] }
        };
        while tokens.is(mention.range.end, "-> ->>")
            && tokens.is_kind(mention.range.end + 1, &[Kind::Text, Kind::Number])
        {
            mention.keys.extend(self.keys_at(mention.range.end + 1));
            mention.range.end += 2;
        }
        Some(mention)
    }

    /// Each mention in `range`, with what it stands for.
    pub fn mentions(&self, range: Range<usize>) -> impl Iterator<Item = (Mention, Meaning)> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            let mention = (at..range.end).find_map(|at| self.mention(at))?;
            at = mention.range.end;
            let meaning = self.resolve(&mention);
            Some((mention, meaning))
        })
    }

    pub fn names_currency(&self, range: Range<usize>) -> bool {
        self.mentions(range).any(|(_, meaning)| !meaning.currency_of.is_empty())
    }

    /// The amounts whose currency a join or a condition makes the same as these amounts'.
    pub fn joined_by_currency(&self, amounts: &BTreeSet<usize>) -> BTreeSet<usize> {
        let (tokens, mut joined) = (&self.tokens, BTreeSet::new());
        for (mention, mut meaning) in self.mentions(0..tokens.all.len()) {
            let equal = self.mention(mention.range.end + 1).filter(|_| tokens.is(mention.range.end, "= =="));
            meaning.currency_of.extend(equal.into_iter().flat_map(|equal| self.resolve(&equal).currency_of));
            if !meaning.currency_of.is_disjoint(amounts) {
                joined.extend(meaning.currency_of);
            }
        }
        joined
    }

    /// The `SELECT`s that this position is in, the innermost first.
    pub fn scopes_at(&self, at: usize) -> Vec<&Scope> {
        let mut scopes: Vec<_> = self.scopes.iter().filter(|scope| scope.range.contains(&at)).collect();
        scopes.sort_by_key(|scope| scope.range.len());
        scopes
    }

    pub fn resolve(&self, mention: &Mention) -> Meaning {
        let column = self.scopes_at(mention.range.start).into_iter().find_map(|scope| {
            // Several have it where they are joined on it.
            let columns = scope.sources.iter().filter_map(|source| source.column(mention)).cloned();
            let result = || named(&scope.results, &mention.keys[0]).filter(|_| mention.qualifier.is_none());
            columns.reduce(Meaning::or).or_else(|| result().cloned())
        });
        column.unwrap_or_default().inside(&mention.keys[1..])
    }
}
