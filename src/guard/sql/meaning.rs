//! What an expression's value is: an amount in which currencies, a currency, a float.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::lineage::{Lineage, Mention};
use super::tokens::Kind;

/// These leave an amount in its unit, and a currency a currency.
const KEEPING: &str = "sum total avg min max abs coalesce ifnull nullif iif if round cast lag lead first_value \
                       last_value nth_value upper lower trim json";
const FLOATING: &str =
    "avg total round julianday percent_rank cume_dist pow power sqrt exp ln log log10 median";
const FLOAT_TYPES: &str = "real float double numeric decimal";
pub const COMPARISONS: &str = "= == < > <= >= <> != is in between like glob";
const LOGIC: &str = "and or not isnull notnull";

/// The numbers are positions in [`Lineage::amounts`].
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub amounts: BTreeSet<usize>,
    /// Those that it may be in. None, once a rate has converted it.
    pub currencies: BTreeSet<String>,
    /// Whether a condition has named them.
    pub is_picked: bool,
    /// Currencies that were added to one another in making it.
    pub mixed: BTreeSet<String>,
    /// The amounts whose currency it is.
    pub currency_of: BTreeSet<usize>,
    /// If it is JSON, its fields. A list stands for its items.
    pub within: BTreeMap<String, Meaning>,
    /// If it is written out as text, that in capitals.
    pub text: Option<String>,
    /// Whether it has been formatted, divided by 100 or the like, and so is in another unit.
    pub is_altered: bool,
    /// Whether it has been multiplied by what may be a rate of exchange.
    pub is_weighted: bool,
    pub is_money_text: bool,
    /// Whether it may have been rounded, as a float or by a division.
    pub is_float: bool,
    /// Whether it comes from a table, other than by a count or a comparison.
    pub is_data: bool,
    /// Whether it is one of the statement's own figures, chosen by currency or kept in a table.
    pub is_rate: bool,
}

/// A condition that leaves these amounts in these currencies.
pub struct Pick {
    amounts: BTreeSet<usize>,
    codes: BTreeSet<String>,
}

impl Meaning {
    /// A value that may be either.
    pub fn or(mut self, other: Self) -> Self {
        self.is_picked =
            (self.is_picked || self.amounts.is_empty()) && (other.is_picked || other.amounts.is_empty());
        self.amounts.extend(other.amounts);
        self.currencies.extend(other.currencies);
        self.mixed.extend(other.mixed);
        self.currency_of.extend(other.currency_of);
        for (key, field) in other.within {
            let own = self.within.entry(key).or_default();
            *own = std::mem::take(own).or(field);
        }
        self.text = None;
        self.is_altered |= other.is_altered;
        self.is_weighted |= other.is_weighted;
        self.is_money_text |= other.is_money_text;
        self.is_float |= other.is_float;
        self.is_data |= other.is_data;
        self.is_rate |= other.is_rate;
        self
    }

    pub fn place(&mut self, keys: &[String]) -> &mut Self {
        keys.iter().fold(self, |around, key| around.within.entry(key.clone()).or_default())
    }

    pub fn inside(self, keys: &[String]) -> Self {
        keys.iter().fold(self, |around, key| {
            let fields = around.within.into_iter().filter(|(own, _)| own.to_lowercase() == *key);
            Self { is_data: true, ..fields.map(|(_, field)| field).reduce(Self::or).unwrap_or_default() }
        })
    }

    pub fn narrow(&mut self, pick: &Pick) {
        if !self.currencies.is_empty() && self.amounts.is_subset(&pick.amounts) {
            let present = &self.currencies & &pick.codes;
            self.currencies =
                if present.is_empty() { pick.codes.iter().take(1).cloned().collect() } else { present };
            self.is_picked = true;
        }
        self.within.values_mut().for_each(|field| field.narrow(pick));
    }

    fn converted(self) -> Self {
        Self { currencies: BTreeSet::new(), is_weighted: true, ..self }
    }
}

impl Lineage<'_> {
    /// Conditions choose a value and are no part of it, so they are passed over.
    pub fn meaning(&self, mut range: Range<usize>) -> Meaning {
        let tokens = &self.tokens;
        range.start += usize::from(tokens.is(range.start, "distinct all"));
        if tokens.level(range.clone()).any(|at| tokens.is(at, COMPARISONS) || tokens.is(at, LOGIC)) {
            return Meaning::default();
        }
        let terms = tokens.terms(range).into_iter().map(|term| self.product(term));
        let add = |sum: Meaning, term: Meaning| {
            // In a group of one currency, the other term is nothing.
            let is_mixed =
                self.are_apart(&sum, &term) && (!self.has_groups || sum.is_picked && term.is_picked);
            let mut sum = sum.or(term);
            sum.mixed.extend(sum.currencies.iter().filter(|_| is_mixed).cloned());
            sum
        };
        terms.reduce(add).unwrap_or_default()
    }

    /// Whether they can't be in one currency.
    pub fn are_apart(&self, one: &Meaning, other: &Meaning) -> bool {
        !(one.currencies.is_empty() || other.currencies.is_empty())
            && one.currencies.is_disjoint(&other.currencies)
            && (!self.has_join || one.is_picked && other.is_picked)
    }

    fn product(&self, range: Range<usize>) -> Meaning {
        let tokens = &self.tokens;
        let parts = tokens.split_at(range.clone(), "* / % || & | << >>");
        let mut factors: Vec<_> = parts.into_iter().map(|part| (self.operand(part.clone()), part)).collect();
        if factors.len() == 1 {
            return factors.remove(0).0;
        }
        let all = factors.iter().fold(Meaning::default(), |all, (factor, _)| all.or(factor.clone()));
        let has = |operators| tokens.level(range.clone()).any(|at| tokens.is(at, operators));
        let (amounts, others): (Vec<_>, Vec<_>) = factors.iter().partition(|(it, _)| !it.amounts.is_empty());
        if amounts.is_empty() || has("|| & | << >>") {
            return Meaning { is_altered: true, is_money_text: false, ..all };
        }
        let may_overflow = |at: &usize| self.amounts[*at].magnitude.is_none_or(|sum| sum >> 53 > 0);
        let is_float = all.is_float || has("/") || all.amounts.iter().any(may_overflow);
        let divisors = amounts.iter().filter(|(_, part)| tokens.is_before(part.start, "/")).count();
        if divisors * 2 == amounts.len() {
            return Meaning { is_float, is_data: true, mixed: all.mixed, ..Meaning::default() };
        }
        let is_one = |number: &f64| [0.0, 1.0].contains(number);
        let figures = others.iter().filter(|(it, _)| !it.is_data).map(|(_, part)| self.numbers(part.clone()));
        let figures: Vec<Vec<f64>> = figures.filter(|numbers| !numbers.iter().all(is_one)).collect();
        let is_scale = |number: &f64| is_one(number) || !is_rate(*number) && number.log10().abs() > 1.5;
        let product = Meaning {
            is_altered: all.is_altered || matches!(&figures[..], [only] if only.iter().all(is_scale)),
            is_weighted: all.is_weighted || others.iter().any(|(it, _)| it.is_data),
            is_money_text: false,
            is_rate: false,
            is_float,
            ..all
        };
        let is_converted =
            others.iter().any(|(it, _)| it.is_rate) && self.names_currency(0..tokens.all.len());
        if is_converted { product.converted() } else { product }
    }

    fn numbers(&self, range: Range<usize>) -> Vec<f64> {
        let numbers = self.tokens.all[range].iter().filter(|token| token.kind == Kind::Number);
        numbers.filter_map(|token| token.text.parse().ok()).collect()
    }

    fn operand(&self, range: Range<usize>) -> Meaning {
        let tokens = &self.tokens;
        let Some(at) = range.clone().find(|at| !tokens.is(*at, "- + ~")) else { return Meaning::default() };
        let token = &tokens.all[at];
        let (mut meaning, mut end) = if let Some(mention) = self.mention(at) {
            (self.resolve(&mention), mention.range.end)
        } else if tokens.is_subquery(at) {
            let first = self.queries.get(&(at + 1)).and_then(|columns| columns.first());
            (first.map(|(_, meaning)| meaning.clone()).unwrap_or_default(), tokens.after(at))
        } else if tokens.is(at, "(") {
            (self.meaning(tokens.inside(at)), tokens.after(at))
        } else if tokens.is(at, "case") {
            (self.choice(at), tokens.after(at))
        } else if tokens.is(at + 1, "(") {
            (self.call(at), tokens.call(at).end)
        } else {
            let is_fraction = token.text.contains(['.', 'e']) && !token.text.starts_with("0x");
            let text = (token.kind == Kind::Text).then(|| token.text.to_uppercase());
            (
                Meaning { is_float: token.kind == Kind::Number && is_fraction, text, ..Meaning::default() },
                at + 1,
            )
        };
        while end < range.end && tokens.is(end, "-> ->>") {
            (meaning, end) = (meaning.inside(&self.keys_at(end + 1)), tokens.after(end + 1));
        }
        meaning
    }

    /// The `CASE` at this position.
    fn choice(&self, case: usize) -> Meaning {
        let (tokens, whole) = (&self.tokens, self.tokens.inside(case));
        let parts = tokens.split_at(whole.clone(), "when then else");
        let values =
            parts.windows(2).filter(|pair| tokens.is_before(pair[1].start, "then else")).map(|pair| {
                let mut value = self.meaning(pair[1].clone());
                if tokens.is_before(pair[1].start, "then") {
                    let simple = self.pick(parts[0].clone(), pair[0].clone());
                    self.picks(pair[0].clone())
                        .iter()
                        .chain(&simple)
                        .for_each(|(_, pick)| value.narrow(pick));
                }
                (value, pair[1].clone())
            });
        self.chosen(values.collect(), whole)
    }

    /// One of `values`. Where the currency chooses among figures, those are rates.
    fn chosen(&self, values: Vec<(Meaning, Range<usize>)>, whole: Range<usize>) -> Meaning {
        let has_rate = values.iter().any(|(value, range)| {
            let is_factor = value.amounts.is_empty() || range.clone().any(|at| self.tokens.is(at, "* /"));
            is_factor && self.numbers(range.clone()).into_iter().any(is_rate)
        });
        let value = values.into_iter().map(|(value, _)| value).reduce(Meaning::or).unwrap_or_default();
        match has_rate && self.names_currency(whole) {
            true if value.amounts.is_empty() => Meaning { is_rate: true, ..value },
            true => value.converted(),
            false => value,
        }
    }

    /// What a call of `json_extract` or the like takes from its first argument.
    pub fn extracted(&self, call: usize) -> Meaning {
        let first = self.tokens.split_at(self.tokens.arguments(call), ",").swap_remove(0);
        let keys = if self.tokens.is(first.end, ",") { self.keys_at(first.end + 1) } else { Vec::new() };
        self.meaning(first).inside(&keys)
    }

    fn call(&self, at: usize) -> Meaning {
        let tokens = &self.tokens;
        let parts = tokens.split_at(tokens.arguments(at), ", as");
        let argument = |part: &Range<usize>| (self.meaning(part.clone()), part.clone());
        let mut value = if tokens.is_call(at, "count exists length sign typeof") {
            return Meaning::default();
        } else if tokens.is_call(at, "json_extract jsonb_extract") {
            return self.extracted(at);
        } else if tokens.is_call(at, "iif if") {
            let mut values: Vec<_> = parts[1..].iter().map(argument).collect();
            for (_, pick) in self.picks(parts[0].clone()) {
                values.iter_mut().take(1).for_each(|(value, _)| value.narrow(&pick));
            }
            self.chosen(values, tokens.arguments(at))
        } else {
            parts.iter().map(|part| argument(part).0).reduce(Meaning::or).unwrap_or_default()
        };
        let filter = tokens.after(at + 1);
        if tokens.is_call(filter, "filter") {
            let condition = tokens.clause(tokens.arguments(filter), "where");
            self.picks(condition).iter().for_each(|(_, pick)| value.narrow(pick));
        }
        let is_cast_to_float =
            tokens.is(at, "cast") && parts.last().is_some_and(|it| tokens.is(it.start, FLOAT_TYPES));
        value.is_float |= tokens.is_call(at, FLOATING) || is_cast_to_float;
        value.is_altered |= !tokens.is_call(at, KEEPING);
        value.is_money_text |= tokens.is_call(at, "money");
        value
    }

    /// The currencies that a condition holds amounts to, each with the mention of its column.
    pub fn picks(&self, condition: Range<usize>) -> Vec<(Mention, Pick)> {
        let tokens = &self.tokens;
        if tokens.level(condition.clone()).any(|at| tokens.is(at, "or")) {
            return Vec::new();
        }
        let of_part = |part: Range<usize>| match &tokens.split_at(part.clone(), "= == is in")[..] {
            [left, right] => Vec::from_iter(
                self.pick(left.clone(), right.clone()).or_else(|| self.pick(right.clone(), left.clone())),
            ),
            _ if tokens.is(part.start, "(") && tokens.after(part.start) == part.end => {
                self.picks(tokens.inside(part.start))
            }
            _ => Vec::new(),
        };
        tokens.split_at(condition, "and").into_iter().flat_map(of_part).collect()
    }

    fn pick(&self, currency: Range<usize>, codes: Range<usize>) -> Option<(Mention, Pick)> {
        let tokens = &self.tokens;
        let code = |at| tokens.is_kind(at, &[Kind::Text]).then(|| tokens.all[at].text.to_uppercase());
        let codes: BTreeSet<String> =
            codes.filter(|at| !tokens.is(*at, "( , )")).map(code).collect::<Option<_>>()?;
        let wrapping = 2 * usize::from(tokens.is_call(currency.start, "upper lower"));
        let mention = self
            .mention(currency.start + wrapping)
            .filter(|it| it.range.end + wrapping / 2 == currency.end)?;
        let amounts = self.resolve(&mention).currency_of;
        (!amounts.is_empty() && !codes.is_empty()).then_some((mention, Pick { amounts, codes }))
    }
}

/// A power of ten only changes the unit.
fn is_rate(number: f64) -> bool {
    number != 0.0 && (number.log10() - number.log10().round()).abs() > 1e-9
}
