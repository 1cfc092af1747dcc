//! Follows amounts, currencies and floats through a statement, by the names that it gives them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use tillgate_core::{FieldPath, Step};

use super::tokens::{Kind, Tokens};
use crate::model::table::{AmountColumn, Columns};

/// These leave an amount in its unit, and a currency a currency.
const KEEPING: &str = "sum total avg min max abs coalesce ifnull nullif iif if round cast lag lead first_value \
                       last_value upper lower";
const FLOATING: &str =
    "avg total round julianday percent_rank cume_dist pow power sqrt exp ln log log10 median";
const FLOAT_TYPES: &str = "real float double numeric decimal";
pub const COMPARISONS: &str = "= == < > <= >= <> != is in between like glob";
/// A word after one of these belongs to the expression, and is no alias.
const OPERATORS: &str = "and or not is like glob collate escape over between";
const KEYWORDS: &str =
    "select distinct all as case when then else end and or not by from where on having join";

/// What an expression's value comes from. The numbers are positions in [`Lineage::amounts`].
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub amounts: BTreeSet<usize>,
    /// The amounts whose currency it is.
    pub currency_of: BTreeSet<usize>,
    /// Whether it has been multiplied, formatted or the like, and so is in another unit.
    pub is_altered: bool,
    pub is_money_text: bool,
    pub is_float: bool,
}

/// A column, or a place within one: `c.fee ->> 'amount'`.
pub struct Mention {
    pub range: Range<usize>,
    /// As it is written, with its dot.
    pub qualifier: String,
    pub keys: Vec<String>,
}

/// One result column of a `SELECT`.
pub struct Item {
    pub expression: Range<usize>,
    pub name: String,
    pub has_alias: bool,
    pub meaning: Meaning,
}

pub struct Lineage<'a> {
    pub tokens: Tokens<'a>,
    pub amounts: Vec<&'a AmountColumn>,
    floats: Vec<&'a String>,
    /// Those of every `SELECT`, the inner and the earlier first.
    pub items: Vec<Item>,
    /// The positions among them of the outermost's.
    pub results: Range<usize>,
    pub aliases: HashMap<String, Meaning>,
}

impl Meaning {
    fn add(&mut self, other: &Self) {
        self.amounts.extend(&other.amounts);
        self.currency_of.extend(&other.currency_of);
        self.is_altered |= other.is_altered;
        self.is_money_text |= other.is_money_text;
        self.is_float |= other.is_float;
    }
}

impl<'a> Lineage<'a> {
    pub fn of(sql: &'a str, tables: &'a [Columns]) -> Self {
        let mut lineage = Self {
            tokens: Tokens::of(sql),
            amounts: tables.iter().flat_map(|table| &table.amounts).collect(),
            floats: tables.iter().flat_map(|table| &table.floats).collect(),
            items: Vec::new(),
            results: 0..0,
            aliases: HashMap::new(),
        };
        let tokens = &lineage.tokens;
        let selects = (0..tokens.all.len()).filter(|at| tokens.is(*at, "select"));
        let mut selects: Vec<_> = selects.map(|at| (tokens.all[at].parent, at)).collect();
        // In the order in which their brackets close, so that each finds the names that it can use.
        selects.sort_by_key(|(parent, _)| parent.map_or(usize::MAX, |parent| tokens.after(parent)));
        for compound in selects.chunk_by(|a, b| a.0 == b.0) {
            lineage.read_compound(compound[0].0, compound.iter().map(|(_, at)| *at));
        }
        lineage
    }

    /// The parts of a `UNION` share the first one's names, unless a `WITH` gives others.
    fn read_compound(&mut self, parent: Option<usize>, selects: impl Iterator<Item = usize>) {
        let parts: Vec<Vec<Item>> = selects.map(|at| self.read_items(at)).collect();
        let (first, width) = (self.items.len(), parts[0].len());
        for (part, items) in parts.into_iter().enumerate() {
            for (position, item) in items.into_iter().enumerate() {
                if part > 0 && position < width {
                    self.items[first + position].meaning.add(&item.meaning);
                }
                self.items.push(item);
            }
        }
        self.results = first..first + width;
        let Some(parent) = parent else { return };
        let tokens = &self.tokens;
        let list = parent.checked_sub(2).filter(|at| tokens.is(*at, ")") && tokens.is(at + 1, "as"));
        let list = list.and_then(|end| Some((0..end).rfind(|at| tokens.all[*at].end == end)? + 1..end));
        let mut given = list.into_iter().flatten().step_by(2).map(|at| tokens.all[at].text.clone());
        for item in &self.items[self.results.clone()] {
            self.aliases
                .entry(given.next().unwrap_or_else(|| item.name.clone()))
                .or_default()
                .add(&item.meaning);
        }
    }

    /// The ranges of the result columns of the `SELECT` at this position.
    fn item_ranges(&self, select: usize) -> Vec<Range<usize>> {
        let tokens = &self.tokens;
        let start = select + 1 + usize::from(tokens.is(select + 1, "distinct all"));
        let end = tokens
            .level(start..tokens.all.len())
            .find(|at| tokens.all[*at].clause != "select" || tokens.is(*at, ")"));
        let last = tokens.all[select].parent.map_or(tokens.all.len(), |parent| tokens.all[parent].end);
        tokens.split_at_commas(start..end.unwrap_or(last).min(last))
    }

    fn read_items(&self, select: usize) -> Vec<Item> {
        let tokens = &self.tokens;
        let read = |range: Range<usize>| {
            let last = range.end - 1;
            let follows_value = tokens.is_before(last, ")")
                || !(tokens.is_kind(last - 1, &[Kind::Symbol]) || tokens.is_before(last, OPERATORS));
            let has_alias = range.len() > 1
                && follows_value
                && (tokens.is_name(last) || tokens.is_before(last, "as"))
                && !tokens.is(last, "end null isnull notnull");
            let alias = if has_alias { 1 + usize::from(tokens.is_before(last, "as")) } else { 0 };
            let expression = range.start..range.end - alias;
            let is_column =
                self.mention(range.start).is_some_and(|it| it.range == range && it.keys.len() == 1);
            let name = match has_alias || is_column {
                true => tokens.all[last].text.clone(),
                false => tokens.source(range).to_lowercase(),
            };
            Item { meaning: self.meaning(expression.clone()), expression, name, has_alias }
        };
        self.item_ranges(select).into_iter().filter(|range| !range.is_empty()).map(read).collect()
    }

    pub fn mention(&self, at: usize) -> Option<Mention> {
        let tokens = &self.tokens;
        let keys_at = |at: usize| {
            let place = FieldPath::from(tokens.all[at].text.trim_start_matches('$').trim_start_matches('.'));
            let keys =
                place.steps().iter().filter_map(Step::as_key).filter(|_| tokens.is_kind(at, &[Kind::Text]));
            keys.map(|key| key.trim_matches('"').to_owned()).collect::<Vec<_>>()
        };
        let mut mention = if tokens.is_call(at, "json_extract") {
            let mut inner = self.mention(at + 2).filter(|inner| tokens.is(inner.range.end, ","))?;
            inner.keys.extend(keys_at(inner.range.end + 1));
            Mention { range: at..tokens.after(at + 1), ..inner }
        } else {
            let name = if tokens.is(at + 1, ".") { at + 2 } else { at };
            let is_column = tokens.is_name(at) && tokens.is_name(name) && !tokens.is(name + 1, "(");
            if !is_column || tokens.is(at, KEYWORDS) || tokens.is_before(at, ". as") {
                return None;
            }
            let (qualifier, keys) = (tokens.source(at..name).to_owned(), vec![tokens.all[name].text.clone()]);
            Mention { range: at..name + 1, qualifier, keys }
        };
        while tokens.is(mention.range.end, "-> ->>")
            && tokens.is_kind(mention.range.end + 1, &[Kind::Text, Kind::Number])
        {
            mention.keys.extend(keys_at(mention.range.end + 1));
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
            let meaning = self.resolve(&mention.keys);
            Some((mention, meaning))
        })
    }

    pub fn resolve(&self, keys: &[String]) -> Meaning {
        let ends_alike = |own: &[String], keys: &[String]| {
            own.len() >= keys.len()
                && own.iter().rev().zip(keys.iter().rev()).all(|(a, b)| a.to_lowercase() == *b)
        };
        let mut roots = self
            .amounts
            .iter()
            .flat_map(|amount| [Some(&amount.keys), amount.currency_keys.as_ref()])
            .flatten();
        let is_column = roots.any(|own| ends_alike(&own[..1], &keys[..1]));
        // What `json_each` or an alias gives is known by the keys within it.
        let fits = |own: &[String]| match is_column {
            true => own.len() == keys.len() && ends_alike(own, keys),
            false => keys.len() > 1 && ends_alike(&own[1..], &keys[1..]),
        };
        let fitting = |place: fn(&AmountColumn) -> Option<&Vec<String>>| {
            (0..self.amounts.len())
                .filter(|at| place(self.amounts[*at]).is_some_and(|own| fits(own)))
                .collect()
        };
        let mut meaning = Meaning {
            amounts: fitting(|amount| Some(&amount.keys)),
            currency_of: fitting(|amount| amount.currency_keys.as_ref()),
            is_float: self.floats.iter().any(|name| keys == [name.to_lowercase()]),
            ..Meaning::default()
        };
        if let ([_], Some(alias)) = (keys, self.aliases.get(&keys[0])) {
            meaning.add(alias);
        }
        meaning
    }

    /// Conditions choose a value and are no part of it, so they are passed over.
    pub fn meaning(&self, range: Range<usize>) -> Meaning {
        let (tokens, mut meaning, mut at) = (&self.tokens, Meaning::default(), range.start);
        while at < range.end {
            let token = &tokens.all[at];
            at = if tokens.is(at, "select") {
                let first = self.item_ranges(at).swap_remove(0);
                meaning.add(&self.meaning(first));
                token.parent.map_or(range.end, |parent| tokens.after(parent))
            } else if tokens.is(at, "case when") {
                tokens.level(at..range.end).find(|at| tokens.is(*at, "then")).unwrap_or(at) + 1
            } else if tokens.is_call(at, "count filter over exists length") {
                tokens.after(at + 1)
            } else if tokens.is_call(at, "iif if") {
                tokens.split_at_commas(tokens.arguments(at))[0].end
            } else if tokens.is(at, COMPARISONS) {
                return Meaning::default();
            } else if let Some(mention) = self.mention(at) {
                meaning.add(&self.resolve(&mention.keys));
                mention.range.end
            } else {
                let is_call = tokens.is_name(at) && tokens.is(at + 1, "(") && !tokens.is(at, KEYWORDS);
                let is_fraction = token.kind == Kind::Number
                    && token.text.contains(['.', 'e'])
                    && !token.text.starts_with("0x");
                meaning.is_float |= is_fraction || tokens.is_call(at, FLOATING) || tokens.is(at, FLOAT_TYPES);
                meaning.is_altered |= tokens.is(at, "* / % ||") || (is_call && !tokens.is(at, KEEPING));
                meaning.is_money_text |= tokens.is_call(at, "money");
                at + 1
            };
        }
        meaning
    }
}
