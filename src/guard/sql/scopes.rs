//! Reads each query's `FROM` and result columns, before whatever uses them.

use std::ops::Range;

use super::lineage::{Item, Lineage, Named, Scope, Source, named};
use super::meaning::Meaning;
use super::tokens::Kind;

const AFTER_SOURCE: &str = "on using join left right full inner outer cross natural indexed not";
/// A word after one of these belongs to the expression, and is no alias.
const OPERATORS: &str = "and or not is like glob collate escape over between from";
const JSON_COLUMNS: [&str; 8] = ["key", "value", "type", "atom", "id", "parent", "fullkey", "path"];

impl Lineage<'_> {
    /// Its columns. The parts of a `UNION` share the first one's names.
    pub(super) fn read_query(&mut self, range: Range<usize>) -> Named {
        if let Some(known) = self.queries.get(&range.start) {
            return known.clone();
        }
        self.queries.insert(range.start, Named::new());
        let starts = self.tokens.level(range.clone()).filter(|at| self.tokens.is(*at, "select values"));
        let bounds: Vec<usize> = starts.chain([range.end]).collect();
        self.read_subqueries(range.start..bounds[0]);
        let mut columns = Named::new();
        for part in bounds.windows(2) {
            merge(&mut columns, self.read_part(part[0]..part[1]));
            // A recursive query's next part reads these.
            self.queries.insert(range.start, columns.clone());
        }
        columns
    }

    fn read_subqueries(&mut self, range: Range<usize>) {
        for at in range {
            if self.tokens.is_subquery(at) && !self.queries.contains_key(&(at + 1)) {
                self.read_query(self.tokens.inside(at));
            }
        }
    }

    fn read_part(&mut self, range: Range<usize>) -> Named {
        let scope = self.scopes.len();
        self.scopes.push(Scope { range: range.clone(), sources: Vec::new(), results: Named::new() });
        self.read_sources(scope, self.tokens.clause(range.clone(), "from"));
        self.narrow_sources(scope, self.tokens.clause(range.clone(), "where"));
        self.read_subqueries(range.clone());
        let mut results = Named::new();
        if self.tokens.is(range.start, "values") {
            for row in self.tokens.level(range).filter(|at| self.tokens.is(*at, "(")) {
                let cells = self.tokens.split_at(self.tokens.inside(row), ",").into_iter().zip(1..);
                merge(
                    &mut results,
                    cells.map(|(cell, n)| (format!("column{n}"), self.meaning(cell))).collect(),
                );
            }
        } else {
            let mut list = self.tokens.clause(range, "select");
            list.start += usize::from(self.tokens.is(list.start, "distinct all"));
            for item in self.tokens.split_at(list, ",").into_iter().filter(|item| !item.is_empty()) {
                results.extend(self.read_item(scope, item));
            }
        }
        let siblings = results.clone();
        for (_, meaning) in &mut results {
            meaning.is_rate |=
                self.scopes[scope].sources.is_empty() && siblings.len() > 1 && !meaning.is_data;
            // As in `SELECT amount, 'usd' AS currency`, where that is so.
            let labelled = siblings.iter().filter(|(_, it)| it.currencies.iter().eq(&meaning.text));
            meaning
                .currency_of
                .extend(labelled.filter(|(_, it)| !it.currencies.is_empty()).flat_map(|(_, it)| &it.amounts));
        }
        self.scopes[scope].results.clone_from(&results);
        results
    }

    fn read_item(&mut self, scope: usize, range: Range<usize>) -> Named {
        let (tokens, last) = (&self.tokens, range.end - 1);
        if tokens.is(last, "*") {
            let only = (range.len() > 1).then(|| &tokens.all[last - 2].text);
            let sources =
                self.scopes[scope].sources.iter().filter(|it| only.is_none() || it.name.as_ref() == only);
            let columns = sources.flat_map(|source| {
                let is_shown = |name: &str| only.is_some() || !source.shared.contains(&name.to_lowercase());
                source.columns.iter().filter(move |(name, _)| is_shown(name))
            });
            return columns.cloned().collect();
        }
        let follows_value = tokens.is_before(last, ")")
            || !(tokens.is_kind(last - 1, &[Kind::Symbol]) || tokens.is_before(last, OPERATORS));
        let has_alias = range.len() > 1
            && follows_value
            && (tokens.is_name(last) || tokens.is_kind(last, &[Kind::Text]))
            && (tokens.is_before(last, "as") || !tokens.is(last, "end null isnull notnull"));
        let alias = if has_alias { 1 + usize::from(tokens.is_before(last, "as")) } else { 0 };
        let expression = range.start..range.end - alias;
        let is_column = self.mention(range.start).is_some_and(|it| it.range == range && it.keys.len() == 1);
        let name = match has_alias || is_column {
            true => tokens.all[last].text.clone(),
            false => tokens.source(range).to_lowercase(),
        };
        let column = (name.clone(), self.meaning(expression.clone()));
        self.items.push(Item { expression, name, has_alias });
        vec![column]
    }

    fn read_sources(&mut self, scope: usize, from: Range<usize>) {
        for part in self.tokens.split_at(from, ", join").into_iter().filter(|part| !part.is_empty()) {
            let at = part.start + 2 * usize::from(self.tokens.is(part.start + 1, "."));
            let is_call = self.tokens.is_name(at) && self.tokens.is(at + 1, "(");
            let columns = if self.tokens.is_subquery(at) {
                self.read_query(self.tokens.inside(at))
            } else if self.tokens.is(at, "(") {
                self.read_sources(scope, self.tokens.inside(at));
                continue;
            } else if is_call {
                self.json_columns(at)
            } else {
                self.columns_of(at)
            };
            let tokens = &self.tokens;
            let next = tokens.after(at + usize::from(is_call));
            let alias = Some(next + usize::from(tokens.is(next, "as")))
                .filter(|alias| *alias < part.end && !tokens.is(*alias, AFTER_SOURCE));
            let name = alias.or(tokens.is_name(at).then_some(at)).map(|at| tokens.all[at].text.clone());
            let using = tokens.level(part.clone()).find(|at| tokens.is_call(*at, "using"));
            let using = using.into_iter().flat_map(|at| tokens.arguments(at).step_by(2));
            let mut shared: Vec<String> = using.map(|at| tokens.all[at].text.clone()).collect();
            let sources = &mut self.scopes[scope].sources;
            let mut join = (0..part.start).rev().take_while(|at| tokens.is(*at, AFTER_SOURCE));
            if join.any(|at| tokens.is(at, "natural")) {
                shared.extend(sources.iter().flat_map(|it| &it.columns).map(|(name, _)| name.to_lowercase()));
            }
            sources.push(Source { name, columns, shared });
        }
    }

    /// Those of the `WITH` query, or else the table, whose name is at this position.
    fn columns_of(&mut self, at: usize) -> Named {
        let (tokens, name) = (&self.tokens, &self.tokens.all[at].text);
        let definition = (0..tokens.all.len()).rev().find_map(|own| {
            let is_in_reach = tokens.all[own].parent.is_none_or(|parent| tokens.inside(parent).contains(&at));
            let is_named = tokens.all[own].text == *name && tokens.is_before(own, "with recursive ,");
            let list = if tokens.is(own + 1, "(") { tokens.inside(own + 1) } else { own..own };
            let body = (list.end + 1..).find(|at| !tokens.is(*at, "as not materialized"))?;
            let is_defined = tokens.is(list.end + 1, "as") && tokens.is_subquery(body);
            (is_in_reach && is_named && is_defined).then_some((list, body))
        });
        let Some((list, body)) = definition else {
            let table = self.tables.iter().find(|table| table.name.as_ref() == Some(name));
            return table.map(|table| table.columns.clone()).unwrap_or_default();
        };
        let mut columns = self.read_query(self.tokens.inside(body));
        for ((name, _), given) in columns.iter_mut().zip(list.step_by(2)) {
            name.clone_from(&self.tokens.all[given].text);
        }
        columns
    }

    /// Those of the `json_each` or `json_tree` at this position. It may go through a list or an object.
    fn json_columns(&mut self, call: usize) -> Named {
        self.read_subqueries(self.tokens.arguments(call));
        let whole = self.extracted(call);
        let mut value = whole.clone();
        for field in whole.within.into_values() {
            value = value.or(Meaning { within: field.within, ..Meaning::default() });
        }
        let data = Meaning { is_data: true, ..Meaning::default() };
        let meaning = |name| if matches!(name, "value" | "atom") { value.clone() } else { data.clone() };
        JSON_COLUMNS.into_iter().map(|name| (name.to_owned(), meaning(name))).collect()
    }

    /// A `WHERE` that picks currencies leaves its sources' amounts in those.
    fn narrow_sources(&mut self, scope: usize, condition: Range<usize>) {
        for (mention, pick) in self.picks(condition) {
            for source in &mut self.scopes[scope].sources {
                if source.column(&mention).is_some() {
                    source.columns.iter_mut().for_each(|(_, column)| column.narrow(&pick));
                }
            }
        }
    }

    /// The statement's own, which SQLite gives these names.
    pub(super) fn results(&self, names: &[String]) -> Vec<Meaning> {
        let columns = &self.queries[&0];
        let at = |(at, name): (usize, &String)| match columns.len() == names.len() {
            true => columns[at].1.clone(),
            false => named(columns, &name.to_lowercase()).cloned().unwrap_or_default(),
        };
        names.iter().enumerate().map(at).collect()
    }
}

fn merge(columns: &mut Named, more: Named) {
    for (at, (name, meaning)) in more.into_iter().enumerate() {
        match columns.get_mut(at) {
            Some((_, own)) => *own = std::mem::take(own).or(meaning),
            None => columns.push((name, meaning)),
        }
    }
}
