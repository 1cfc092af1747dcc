//! No sum may add one currency to another.

use std::collections::BTreeSet;

use super::lineage::{Lineage, Meaning, Mention};
use super::tokens::Kind;
use super::{Edit, Unsound, quoted_name};

/// Has each sum of amounts watched by `one_currency`, which sees the rows that the sum sees.
pub fn checks(lineage: &Lineage<'_>, accepts: &dyn Fn(&Edit) -> bool) -> Result<Vec<Edit>, Unsound> {
    let tokens = &lineage.tokens;
    let named = lineage.mentions(0..tokens.all.len()).filter(|(_, meaning)| !meaning.currency_of.is_empty());
    let named: Vec<Mention> = named.map(|(mention, _)| mention).collect();
    let mut edits = Vec::new();
    for at in (0..tokens.all.len()).filter(|at| tokens.is_call(*at, "sum total avg")) {
        let (call, mut added) = (tokens.call(at), tokens.arguments(at));
        added.start += usize::from(tokens.is(added.start, "distinct all"));
        let meaning = lineage.meaning(added.clone());
        let currencies: BTreeSet<String> =
            meaning.amounts.iter().flat_map(|at| lineage.amounts[*at].currencies.clone()).collect();
        // A rate that is chosen by the currency has converted them.
        let is_converted = tokens.level(added.clone()).any(|at| tokens.is(at, "* /"))
            && named.iter().any(|mention| added.contains(&mention.range.start));
        if currencies.len() < 2 || is_converted {
            continue;
        }
        let watch = |currency: String| Edit {
            around: call.clone(),
            before: format!(
                "coalesce(one_currency({}, {currency}) {}, ",
                tokens.source(added.clone()),
                tokens.source(added.end + 1..call.end)
            ),
            after: ")".to_owned(),
        };
        let amounts = lineage.mentions(added.clone()).filter(|(_, meaning)| !meaning.amounts.is_empty());
        let own = amounts.take(1).flat_map(|(mention, meaning)| currencies_of(lineage, &mention, &meaning));
        let written = named.iter().map(|mention| tokens.source(mention.range.clone()).to_owned());
        let watched = own.chain(written).map(watch).find(accepts);
        // Where no currency is in reach of the sum, a part within it must have picked one.
        let is_picked = |mention: &Mention| {
            let (start, end) =
                (mention.range.start, mention.range.end + usize::from(tokens.is(mention.range.end, ")")));
            (tokens.is(end, "= == is") && tokens.is_kind(end + 1, &[Kind::Text]))
                || (tokens.is_before(start, "= ==") && tokens.is_kind(start - 2, &[Kind::Text]))
        };
        match watched {
            Some(edit) if !named.is_empty() => edits.push(edit),
            None if named.iter().any(is_picked) => {}
            _ => return Err(Unsound::MixedCurrencies(currencies)),
        }
    }
    Ok(edits)
}

/// Expressions that may give the currency of the amount that is mentioned, the surest first.
fn currencies_of(lineage: &Lineage<'_>, mention: &Mention, meaning: &Meaning) -> Vec<String> {
    let (written, mut found, mut columns) =
        (lineage.tokens.source(mention.range.clone()), Vec::new(), Vec::new());
    for amount in meaning.amounts.iter().map(|at| lineage.amounts[*at]) {
        let Some((currency, (key, around))) = amount.currency_keys.as_ref().zip(amount.keys.split_last())
        else {
            continue;
        };
        let beside = currency.strip_prefix(around).filter(|_| mention.keys.len() > 1);
        if let Some((beside, (start, end))) = beside.zip(written.rsplit_once(key.as_str())) {
            found.push(format!("{start}{}{end}", beside.join(".").replace('\'', "''")));
        }
        let within = currency[1..].iter().map(|key| format!(" ->> '{}'", key.replace('\'', "''")));
        columns.push(quoted_name(&currency[0]) + &within.collect::<String>());
    }
    let aliases =
        lineage.aliases.iter().filter(|(_, alias)| !alias.currency_of.is_disjoint(&meaning.amounts));
    columns.extend(aliases.map(|(name, _)| quoted_name(name)).collect::<BTreeSet<_>>());
    found.extend(columns.iter().map(|column| format!("{}{column}", mention.qualifier)));
    found.extend(columns);
    found
}
