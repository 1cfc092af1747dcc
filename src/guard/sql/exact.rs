//! Amounts that are no 64-bit integers are text, and so is what `money()` gives. Both must compare as numbers.

use std::ops::Range;

use super::lineage::Lineage;
use super::meaning::COMPARISONS;
use super::tokens::Kind;
use super::{Edit, Unsound, quoted_name};

const ARITHMETIC: &str = "+ - * / % & | << >> ~";
/// These give one of their arguments, or their exact sum.
const EXACT: &str = "sum min max coalesce ifnull nullif iif if lag lead first_value last_value";
/// These give no amount, or one that is named as approximate.
const HARMLESS: &str = "count money avg total group_concat";
const NOT_FUNCTIONS: &str = "select where and or not on having by when from join as in over exists distinct";
/// After one of these, a minus subtracts nothing.
const BEFORE_SIGN: &str = "( , select then else by";
/// A float keeps any number of so many digits.
const FLOAT_DIGITS: usize = 15;

pub fn edits(lineage: &Lineage<'_>) -> Result<Vec<Edit>, Unsound> {
    let tokens = &lineage.tokens;
    let everything = 0..tokens.all.len();
    let formatted = everything.clone().filter(|at| tokens.is_call(*at, "money"));
    let mut edits: Vec<Edit> = formatted.map(|at| as_decimal(tokens.call(at))).collect();
    let mentions: Vec<_> =
        lineage.mentions(everything.clone()).filter(|(_, it)| !it.amounts.is_empty()).collect();
    // An amount that is taken from an expression's JSON, and not straight from a column's, can't be rewritten.
    let mut taken = everything
        .clone()
        .filter(|at| tokens.is(*at, "-> ->> json_extract jsonb_extract"))
        .collect::<Vec<_>>();
    lineage
        .mentions(everything.clone())
        .for_each(|(mention, _)| taken.retain(|at| !mention.range.contains(at)));
    let nested = lineage.amounts.iter().find(|amount| amount.is_wide() && amount.keys.len() > 1);
    let mut used = mentions.iter().flat_map(|(_, meaning)| &meaning.amounts).map(|at| lineage.amounts[*at]);
    let (hidden, wide) = (nested.zip(taken.first()), used.find(|amount| amount.is_wide()));
    let Some(wide) = hidden.map(|(amount, _)| *amount).or(wide) else { return Ok(edits) };
    let inexact = |range: Range<usize>| Unsound::Inexact {
        amount: wide.name(),
        expression: tokens
            .source(range.start.saturating_sub(1)..everything.end.min(range.end + 2))
            .to_owned(),
    };

    if let Some((_, at)) = hidden {
        return Err(inexact(*at..at + 1));
    }
    let is_amount = |range: Range<usize>| !lineage.meaning(range).amounts.is_empty();
    let calls =
        everything.clone().filter(|at| tokens.is_call(*at, EXACT) && is_amount(tokens.arguments(*at)));
    let mentioned =
        mentions.iter().map(|(mention, _)| mention.range.clone()).filter(|range| !is_label(lineage, range));
    let cases = everything.clone().filter(|at| tokens.is(*at, "case")).map(|at| at..tokens.after(at));
    for unsigned in
        calls.map(|at| tokens.call(at)).chain(cases.filter(|case| is_amount(case.clone()))).chain(mentioned)
    {
        let is_negated = tokens.is_before(unsigned.start, "-")
            && [BEFORE_SIGN, COMPARISONS].iter().any(|words| tokens.is_before(unsigned.start - 1, words));
        let value = unsigned.start - usize::from(is_negated)..unsigned.end;
        if !is_used_exactly(lineage, value.clone()) {
            return Err(inexact(value));
        }
        let unnamed = lineage.items.iter().find(|item| item.expression == value && !item.has_alias);
        let mut edit = as_decimal(value.clone());
        edit.after.extend(unnamed.map(|item| format!(" AS {}", quoted_name(&item.name))));
        edits.push(edit);
        if is_negated {
            edits.extend([replaced(value.start, "exact_negative"), as_decimal(unsigned.clone())]);
        }
        if tokens.is_call(unsigned.start, "sum") {
            edits.push(replaced(unsigned.start, "exact_sum"));
        }
    }
    let is_long =
        |at: &usize| tokens.is_kind(*at, &[Kind::Number]) && tokens.all[*at].text.len() > FLOAT_DIGITS;
    edits.extend(everything.clone().filter(is_long).map(|at| {
        let is_negative = tokens.is_before(at, "-") && tokens.is_before(at - 1, COMPARISONS);
        Edit {
            around: at - usize::from(is_negative)..at + 1,
            before: "'".to_owned(),
            after: "'".to_owned(),
            instead: None,
        }
    }));
    Ok(edits)
}

/// As text, so that SQLite compares any number with it by the collation.
fn as_decimal(around: Range<usize>) -> Edit {
    Edit {
        around,
        before: "(CAST(".to_owned(),
        after: " AS TEXT) COLLATE decimal)".to_owned(),
        instead: None,
    }
}

fn replaced(at: usize, function: &'static str) -> Edit {
    Edit { around: at..at + 1, instead: Some(function), ..Edit::default() }
}

/// Whether this gives a column its name, or stands for a result column in `ORDER BY`.
fn is_label(lineage: &Lineage<'_>, range: &Range<usize>) -> bool {
    let (tokens, at) = (&lineage.tokens, range.start);
    let token = &tokens.all[at];
    let is_listed = token
        .parent
        .is_some_and(|list| tokens.is_before(list, "using") || tokens.is_call(tokens.after(list), "as"));
    let is_term = token.clause == "order" && tokens.is_before(at, "by ,") && !tokens.is(at + 1, ARITHMETIC);
    let is_its = |item: &super::lineage::Item| {
        let is_beside = tokens.all[item.expression.start].parent == token.parent;
        (item.has_alias && item.expression.end == at) || (is_term && is_beside && item.name == token.text)
    };
    range.len() == 1 && (is_listed || lineage.items.iter().any(is_its))
}

/// Whether the value is only compared, sorted, shown or given to a function that keeps it exact.
fn is_used_exactly(lineage: &Lineage<'_>, value: Range<usize>) -> bool {
    let tokens = &lineage.tokens;
    if tokens.is_before(value.start, ARITHMETIC) || tokens.is(value.end, ARITHMETIC) {
        return false;
    }
    // Its `CASE` is checked as a whole.
    if tokens.is_before(value.start, "then else") && tokens.is(value.end, "when else end") {
        return true;
    }
    let Some(bracket) = tokens.all[value.start].parent else { return true };
    let (caller, clause) = (bracket.wrapping_sub(1), tokens.all[value.start].clause);
    let is_compared = tokens.is_before(value.start, COMPARISONS) || tokens.is(value.end, COMPARISONS);
    match clause {
        _ if is_compared || tokens.is(caller, "over filter") => true,
        // A subquery's value loses its collation, and so can't stand on the left.
        "select" => {
            !tokens.is(tokens.after(bracket), COMPARISONS)
                && is_used_exactly(lineage, bracket..tokens.after(bracket))
        }
        "" if tokens.is_name(caller) && !tokens.is(caller, NOT_FUNCTIONS) => {
            tokens.is(caller, EXACT) || tokens.is(caller, HARMLESS)
        }
        "" => is_used_exactly(lineage, bracket..tokens.after(bracket)),
        _ => true,
    }
}
