//! No sum may add one currency to another, and `money()` may not call one by another's name.

use std::ops::Range;

use super::lineage::{Lineage, Mention};
use super::meaning::Meaning;
use super::{Edit, Unsound, quoted_name};

/// Has each sum of amounts watched by `one_currency`, which sees the rows that the sum sees.
pub fn checks(lineage: &Lineage<'_>, accepts: &dyn Fn(&Edit) -> bool) -> Result<Vec<Edit>, Unsound> {
    let (tokens, everything) = (&lineage.tokens, 0..lineage.tokens.all.len());
    let mut results = lineage.scopes.iter().flat_map(|scope| &scope.results);
    if let Some((_, sum)) = results.find(|(_, meaning)| !meaning.mixed.is_empty()) {
        return Err(Unsound::MixedCurrencies(sum.mixed.clone()));
    }
    let has_regard = lineage.names_currency(everything.clone());
    let mut edits = Vec::new();
    for at in everything.clone().filter(|at| tokens.is_call(*at, "sum total avg")) {
        let (call, mut added) = (tokens.call(at), tokens.arguments(at));
        added.start += usize::from(tokens.is(added.start, "distinct all"));
        let currencies = lineage.meaning(added.clone()).currencies;
        if currencies.len() < 2 {
            continue;
        }
        let watch = |pairs: &str| Edit {
            around: call.clone(),
            before: format!("coalesce(one_currency({pairs}) {}, ", tokens.source(added.end + 1..call.end)),
            after: ")".to_owned(),
            ..Edit::default()
        };
        let paired = |term: Range<usize>, currencies: Vec<String>| {
            let pairs = currencies.into_iter().map(|it| format!("{}, {it}", tokens.source(term.clone())));
            pairs.into_iter().find(|pair| accepts(&watch(pair)))
        };
        let terms = tokens.terms(tokens.unbracketed(added.clone()));
        let is_each_in_one = terms.iter().all(|term| lineage.meaning(term.clone()).currencies.len() < 2);
        let own: Vec<String> = terms
            .into_iter()
            .filter_map(|term| paired(term.clone(), own_currencies(lineage, term)))
            .collect();
        // An amount that has left its currency behind takes that of the row which it was joined to.
        let joined = || paired(added.clone(), currencies_in_reach(lineage, at, None, &|_| lineage.has_join));
        match Some(own.join(", ")).filter(|own| !own.is_empty()).or_else(joined) {
            Some(pairs) if has_regard || is_each_in_one => edits.push(watch(&pairs)),
            _ => return Err(Unsound::MixedCurrencies(currencies)),
        }
    }
    for at in everything.filter(|at| tokens.is_call(*at, "money")) {
        let [amount, label] = &tokens.split_at(tokens.arguments(at), ",")[..] else { continue };
        let (amount, Some(code)) = (lineage.meaning(amount.clone()), lineage.meaning(label.clone()).text)
        else {
            continue;
        };
        let label = Meaning { currencies: [code.clone()].into(), is_picked: true, ..Meaning::default() };
        let is_wrong = lineage.are_apart(&amount, &label) || amount.currencies.len() > 1 && !has_regard;
        if is_wrong && !amount.is_weighted {
            return Err(Unsound::WrongCurrency { code, currencies: amount.currencies });
        }
    }
    Ok(edits)
}

/// Expressions that may give the currency of the first amount in `term`, the surest first.
fn own_currencies(lineage: &Lineage<'_>, term: Range<usize>) -> Vec<String> {
    let whole = lineage.meaning(term.clone());
    if whole.currencies.is_empty() {
        return Vec::new();
    }
    let first = lineage.mentions(term.clone()).find(|(_, it)| !it.amounts.is_disjoint(&whole.amounts));
    let (mention, amounts) = first.map_or((None, whole.amounts), |(mention, it)| (Some(mention), it.amounts));
    let mut found = Vec::new();
    // In the same object, and so in the same item of a list.
    for (amount, mention) in amounts.iter().map(|at| lineage.amounts[*at]).zip(mention.iter().cycle()) {
        let Some((currency, (key, around))) = amount.currency_keys.as_ref().zip(amount.keys.split_last())
        else {
            continue;
        };
        let beside = currency.strip_prefix(around).filter(|_| mention.keys.len() > 1);
        let written = lineage.tokens.source(mention.range.clone()).replace("->>", "->").replace("->", "->>");
        if let Some((beside, (start, end))) = beside.zip(written.rsplit_once(key.as_str())) {
            found.push(format!("{start}{}{end}", beside.join(".").replace('\'', "''")));
        }
    }
    let is_its = |it: &Meaning| !it.currency_of.is_disjoint(&amounts);
    let at = mention.as_ref().map_or(term.start, |mention| mention.range.start);
    // What a subquery adds up is checked there.
    if lineage.scopes_at(at).len() == lineage.scopes_at(term.start).len() {
        found.extend(currencies_in_reach(lineage, at, mention.as_ref(), &is_its));
    }
    found
}

/// The wanted currencies among the columns that the `SELECT` at this position reads, or those beside `mention`.
fn currencies_in_reach(
    lineage: &Lineage<'_>,
    at: usize,
    mention: Option<&Mention>,
    is_wanted: &dyn Fn(&Meaning) -> bool,
) -> Vec<String> {
    let sources = lineage.scopes_at(at).into_iter().take(1).flat_map(|scope| &scope.sources);
    let mut places = Vec::new();
    for source in sources.filter(|source| mention.is_none_or(|mention| source.column(mention).is_some())) {
        let qualifier = source.name.as_ref().map(|name| quoted_name(name) + ".").unwrap_or_default();
        places.extend(
            source.columns.iter().map(|(name, it)| (format!("{qualifier}{}", quoted_name(name)), it)),
        );
    }
    let mut found = Vec::new();
    while !places.is_empty() {
        for (place, meaning) in std::mem::take(&mut places) {
            let fields = meaning.within.iter();
            places.extend(fields.map(|(key, it)| (format!("{place} ->> '{}'", key.replace('\'', "''")), it)));
            let is_currency = !meaning.currency_of.is_empty() && meaning.amounts.is_empty();
            found.extend((is_currency && is_wanted(meaning)).then_some(place));
        }
    }
    found
}
