//! What may happen to a confirmed write, given what has happened before. This touches nothing.

use std::time::Duration;

use tillgate_core::catalog::Approval;

use crate::config::Caps;
use crate::journal::{Entry, History, Intent, State};

#[derive(Debug)]
pub enum Ruling {
    /// Another write's outcome decides this one's.
    Wait(Entry),
    AlreadyDone(Entry),
    /// It may have happened, and can't safely be sent again.
    StillUnknown(Entry),
    Resend(Entry),
    Refuse(String),
    Send {
        /// Why a person must approve it first, if one must.
        grounds: Vec<String>,
        /// An earlier write's key, in case these credentials are that same account's.
        key: Option<String>,
    },
}

/// What, beside its history, decides a write.
pub struct Terms<'a> {
    pub approval: Approval,
    pub caps: &'a Caps,
    /// For how long after the first send the platform honours a key.
    pub valid_for: Option<Duration>,
    /// Why the amount can't be held to a cap, if it can't.
    pub untold: Option<&'a str>,
}

pub fn rule(intent: &Intent, history: &History, terms: &Terms<'_>) -> Ruling {
    // An entry without a key was sent without one, unless the caller's own is in the request.
    let is_resendable = |entry: &Entry| {
        let has_key = !entry.idempotency_key.is_empty() || intent.caller_key.is_some();
        has_key
            && terms.valid_for.is_some_and(|period| entry.id.time().elapsed().unwrap_or_default() < period)
    };
    if let Some(same) = history.same.clone() {
        return match same.state {
            State::InFlight => Ruling::Wait(same),
            State::Unknown if is_resendable(&same) => Ruling::Resend(same),
            State::Unknown => Ruling::StillUnknown(same),
            _ => Ruling::AlreadyDone(same),
        };
    }
    if intent.repeat_of.is_some() && history.repeated.is_none() {
        return Ruling::Refuse(
            "`repeat_of` must be the write_id of an earlier write of this same request, and it is not."
                .to_owned(),
        );
    }
    let related = [&history.foreign, &history.repeated, &history.key_holder].into_iter().flatten();
    if let Some(running) = related.chain(&history.doubtful_twins).find(|entry| entry.state == State::InFlight)
    {
        return Ruling::Wait(running.clone());
    }
    if let Some(holder) = &history.key_holder {
        return Ruling::Refuse(format!(
            "The idempotency key in this request was used by {holder}. A different write needs a different key."
        ));
    }
    let mut grounds = match money_grounds(intent, history, terms) {
        Ok(grounds) => grounds,
        Err(over) => return Ruling::Refuse(over),
    };
    let repeated = history.repeated.iter().filter(|entry| entry.state == State::Unknown);
    grounds.extend(
        repeated.map(|entry| format!("This repeats a write that may already have happened: {entry}.")),
    );
    let twins = history.doubtful_twins.iter().filter(|twin| Some(twin.id) != intent.repeat_of);
    grounds.extend(twins.map(|twin| format!("A write like this one may already have happened: {twin}.")));
    grounds.extend(history.foreign.iter().map(|entry| {
        format!("This same write was made under other credentials, or by another caller: {entry}.")
    }));
    let doubtful = history.foreign.as_ref().filter(|entry| entry.state == State::Unknown);
    Ruling::Send {
        grounds,
        key: doubtful.map(|entry| entry.idempotency_key.clone()).filter(|key| !key.is_empty()),
    }
}

/// An error if a cap is exceeded, which no approval overrides.
fn money_grounds(intent: &Intent, history: &History, terms: &Terms<'_>) -> Result<Vec<String>, String> {
    let caps = terms.caps;
    let by_mode = (terms.approval == Approval::Person).then(|| "This moves money.".to_owned());
    if !intent.is_money || caps.all().next().is_none() {
        return Ok(by_mode.filter(|_| intent.is_money).into_iter().collect());
    }
    let untold = |reason| format!("A cap is set, and can't be applied: {reason}.");
    let Some((amount, currency)) = &intent.spend else {
        return Ok(vec![untold(terms.untold.unwrap_or("the amount can't be told"))]);
    };
    let [max, daily, threshold] = [&caps.max_amount, &caps.daily_limit, &caps.approve_above]
        .map(|cap| cap.as_ref().and_then(|cap| Some((&cap.variable, cap.limits.get(currency)?))));
    if let Some((variable, limit)) = max.filter(|(_, limit)| amount > limit) {
        return Err(format!(
            "{amount} {currency} is over the cap of {limit} {currency} that {variable} sets. Don't split it to get round that."
        ));
    }
    if let Some((variable, limit)) = daily.filter(|(_, limit)| &history.spent + amount > **limit) {
        let spent = &history.spent;
        return Err(format!(
            "{amount} {currency} would pass the daily limit of {limit} {currency} that {variable} sets: {spent} {currency} is spent or in doubt in the last 24 hours."
        ));
    }
    // To leave a currency out of the limits must not be a way round them.
    let is_unlimited = (caps.max_amount.is_some() || caps.daily_limit.is_some()) && max.or(daily).is_none();
    let ground = match (terms.untold, threshold) {
        (Some(reason), _) => Some(untold(reason)),
        _ if is_unlimited || (caps.approve_above.is_some() && threshold.is_none()) => {
            Some(untold(&format!("none is given for {currency}")))
        }
        (_, Some((_, limit))) => {
            (amount > limit).then(|| format!("This moves more than {limit} {currency}."))
        }
        (_, None) => by_mode,
    };
    Ok(ground.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Cap;

    /// `caps` are the maximum, the daily limit and the threshold. 100 EUR has been spent.
    fn verdict(approval: Approval, caps: [&str; 3], spend: Option<&str>) -> &'static str {
        let [max_amount, daily_limit, approve_above] = caps.map(|text| Cap::parse(String::new(), text).ok());
        let spend = spend
            .and_then(|text| text.split_once(' '))
            .map(|(amount, code)| (amount.parse().unwrap(), code.to_owned()));
        let intent = Intent { is_money: true, spend, ..Intent::default() };
        let history = History { spent: 100.into(), ..History::default() };
        let terms = Terms {
            approval,
            caps: &Caps { max_amount, daily_limit, approve_above },
            valid_for: None,
            untold: None,
        };
        match rule(&intent, &history, &terms) {
            Ruling::Send { grounds, .. } if grounds.is_empty() => "sent",
            Ruling::Send { .. } => "asked",
            _ => "refused",
        }
    }

    #[test]
    fn a_cap_holds_to_the_last_digit_in_either_mode() {
        for (approval, within) in [(Approval::Client, "sent"), (Approval::Person, "asked")] {
            assert_eq!(verdict(approval, ["500 EUR", "", ""], Some("500.00 EUR")), within);
            assert_eq!(verdict(approval, ["500 EUR", "", ""], Some("500.000000000000000001 EUR")), "refused");
            assert_eq!(verdict(approval, ["", "150 EUR", ""], Some("50 EUR")), within);
            assert_eq!(verdict(approval, ["", "150 EUR", ""], Some("50.01 EUR")), "refused");
            assert_eq!(verdict(approval, ["", "", "20 EUR"], Some("20 EUR")), "sent");
            assert_eq!(verdict(approval, ["", "", "20 EUR"], Some("20.01 EUR")), "asked");
        }
    }

    #[test]
    fn what_a_cap_cannot_measure_goes_to_a_person() {
        assert_eq!(verdict(Approval::Client, ["", "", ""], None), "sent");
        assert_eq!(verdict(Approval::Client, ["500 EUR", "", ""], None), "asked");
        assert_eq!(verdict(Approval::Client, ["500 EUR", "", ""], Some("1 USD")), "asked");
        assert_eq!(verdict(Approval::Client, ["500 USD", "", "20 EUR"], Some("1 USD")), "asked");
        assert_eq!(verdict(Approval::Client, ["", "500 EUR", "20 USD"], Some("1 USD")), "asked");
    }
}
