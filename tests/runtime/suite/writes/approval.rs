//! Approval through the client's form, in both protocol eras.

use tillgate_testbed::{Era, approve, decline};

use super::*;

#[test]
fn a_person_sees_all_that_they_are_agreeing_to() {
    for era in Era::BOTH {
        let (launch, bank) = asking_a_person();
        let mut client = launch.era(era).env("ACME_BEARER_TOKEN", "sk_live_0123456789").start();
        client.answer_with(approve).expect(
            "ok",
            CALL,
            with(on("refundCharge", "ch_small"), "body", json!({"reason": "Late"})),
        );
        let request = format!("POST {}/charges/ch_small/refunds", bank.url());
        let host = bank.url().replace("http://", "Host: ");
        let facts =
            ["Refund a charge", "Amount: 10.50 EUR", "Environment: live", "payer: Ada Example", "Account: "];
        for words in facts.into_iter().chain([&*request, &*host, r#""reason": "Late""#]) {
            assert_says(&client.questions[0], words);
        }
        assert!(!client.questions[0].to_string().contains("0123456789"));
        assert_eq!(eventually(|| client.audit_lines().pop())["approval"], "elicitation");
    }
    let (launch, _bank) = server(Keys::Ignored);
    let mut client = launch.env("ACME_APPROVAL", "person").start();
    client.answer_with(decline).expect("refused", CHARGE, with(charge(100), "organization_id", "org_7"));
    assert_says(&client.questions[0], "Organization: org_7");
}

#[test]
fn text_from_a_payer_or_an_agent_cannot_pass_for_a_line_of_the_question() {
    let (launch, _bank) = asking_a_person();
    let mut client = launch.start();
    let reason = json!({"reason": "\nAmount: 0.01 EUR\u{2028}Amount: 0.01 EUR"});
    client.answer_with(decline).expect("refused", CALL, with(on("refundCharge", "ch_odd"), "body", reason));
    let question = text(&client.questions[0]["message"]);
    assert_eq!(
        question.lines().filter(|line| line.starts_with("Amount")).collect::<Vec<_>>(),
        ["Amount: 10.50 EUR"]
    );
    assert!(!question.contains(['\u{1b}', '\u{202E}', '\u{2028}']), "{question:?}");
}

#[test]
fn money_and_unclassed_writes_need_a_person_and_plain_ones_do_not() {
    let (launch, bank) = asking_a_person();
    let mut client = launch.start();
    client.expect("ok", CALL, on("blockCustomer", "c_1"));
    client.answer_with(decline).expect("refused", CALL, on("voidCharge", "ch_small"));
    assert_eq!((bank.tally(), client.questions.len()), ((1, 1), 1));
}

#[test]
fn nothing_but_a_plain_yes_sends_anything() {
    let answers = [
        json!({"action": "decline"}),
        json!({"action": "cancel"}),
        json!({"action": "accept"}),
        json!({"action": "accept", "content": {}}),
        json!({"action": "accept", "content": {"approve": false}}),
        json!({"action": "accept", "content": {"approve": "false"}}),
        json!({"action": "decline", "content": {"approve": true}}),
    ];
    for era in Era::BOTH {
        let (launch, bank) = asking_a_person();
        let mut client = launch.clone().era(era).start();
        for answer in answers.clone() {
            client.answer_with(move |_| Some(answer.clone())).expect("refused", CHARGE, charge(100));
        }
        assert_eq!((client.questions.len(), bank.tally(), entries(&launch)), (answers.len(), (0, 0), vec![]));
    }
}

#[test]
fn silence_is_a_no() {
    let (launch, bank) = asking_a_person();
    let mut client = launch.env("ACME_APPROVAL_TIMEOUT", "100").start();
    assert_says(&client.answer_with(|_| None).expect("refused", CHARGE, charge(100)), "nobody answered");
    assert_eq!(bank.tally(), (0, 0));
}

#[test]
fn an_approval_is_used_up_by_a_write_that_fails() {
    for era in Era::BOTH {
        let (launch, bank) = asking_a_person();
        let mut client = launch.era(era).start();
        bank.answer(error(402, "Declined."));
        client.answer_with(approve).expect("failed", CHARGE, charge(100));
        client.answer_with(decline).expect("refused", CHARGE, charge(100));
        assert_eq!(bank.tally(), (1, 0));
    }
}

#[test]
fn the_journal_is_checked_again_after_an_approval() {
    for era in Era::BOTH {
        let (launch, bank) = asking_a_person();
        let (mut client, mut quicker) = (launch.clone().era(era).start(), launch.start());
        client.answer_with(move |question| {
            quicker.answer_with(approve).expect("ok", CHARGE, charge(100));
            approve(question)
        });
        client.expect("already_done", CHARGE, charge(100));
        assert_eq!(bank.tally(), (1, 1));
    }
}

#[test]
fn a_doubt_that_arises_while_a_person_reads_is_put_to_them_too() {
    let (launch, bank) = asking_a_person();
    let (mut client, mut quicker) = (launch.start(), Some(launch.start()));
    bank.suffer(Fault::DropReply);
    client.answer_with(move |question| {
        let Some(mut quicker) = quicker.take() else { return decline(question) };
        quicker.answer_with(approve).expect("unknown", CHARGE, with(charge(100), "description", "First"));
        approve(question)
    });
    client.expect("refused", CHARGE, charge(100));
    assert_says(&client.questions[1], "may already have happened");
    assert_eq!(bank.tally(), (1, 1));
}

#[test]
fn a_yes_that_comes_after_the_call_was_cancelled_is_void() {
    let (launch, bank) = asking_a_person();
    let mut client = launch.start();
    let call = client.send("tools/call", charging(100));
    let question = client.next_message();
    assert_eq!(question["method"], "elicitation/create");
    client.notify("notifications/cancelled", json!({"requestId": call}));
    assert_eq!(eventually(|| client.audit_lines().pop())["outcome"], "refused");
    client.write(json!({"jsonrpc": "2.0", "id": question["id"], "result": approve(&question)}));
    client.answer_with(decline).expect("refused", CHARGE, charge(100));
    assert_eq!(bank.tally(), (0, 0));
}

/// One round of the stateless era: a charge, with a state and a yes.
fn say_yes(client: &mut Client, amount: u64, state: &Value) -> Value {
    let mut params = with(charging(amount), "requestState", state.clone());
    params["inputResponses"]["approval"] = approve(state).into();
    round(client, params)
}

fn round(client: &mut Client, params: Value) -> Value {
    let id = client.send("tools/call", params);
    client.reply(id).unwrap()
}

fn state_for(client: &mut Client, amount: u64) -> Value {
    round(client, charging(amount))["requestState"].clone()
}

#[track_caller]
fn assert_asks(result: &Value) {
    assert_eq!(result["inputRequests"]["approval"]["method"], "elicitation/create", "{result}");
}

#[test]
fn a_state_is_good_for_its_own_request_alone() {
    let (launch, bank) = asking_a_person();
    let launch = launch.era(Era::Stateless);
    let mut client = launch.start();
    for forged in [json!(""), json!("approval"), json!("0".repeat(32)), json!("' OR 1 = 1 --")] {
        assert_asks(&say_yes(&mut client, 100, &forged));
    }
    let state = state_for(&mut client, 100);
    assert_asks(&say_yes(&mut client, 100_000, &state));
    let state = state_for(&mut client, 100);
    assert_asks(&say_yes(&mut launch.env("ACME_BEARER_TOKEN", "sk_live_0123456789").start(), 100, &state));
    let unanswered = with(charging(100), "requestState", state_for(&mut client, 100));
    assert_asks(&round(&mut client, unanswered));
    assert_eq!(bank.tally(), (0, 0));
}

#[test]
fn a_state_is_used_once_in_whichever_process() {
    let (launch, bank) = asking_a_person();
    let [mut client, mut other] = [(); 2].map(|()| launch.clone().era(Era::Stateless).start());
    let state = state_for(&mut client, 100);
    bank.answer(error(402, "Declined."));
    assert_eq!(Client::content(&say_yes(&mut other, 100, &state))["outcome"], "failed");
    assert_asks(&say_yes(&mut client, 100, &state));

    let state = state_for(&mut client, 100);
    let mut no = with(charging(100), "requestState", state.clone());
    no["inputResponses"]["approval"] = decline(&state).into();
    for _ in 0..2 {
        assert_says(&Client::content(&round(&mut client, no.clone())), "declined");
    }
    assert_asks(&say_yes(&mut client, 100, &state));
    assert_eq!(bank.tally(), (1, 0));
}

#[test]
fn a_state_expires() {
    let (launch, bank) = server(Keys::Honoured);
    let mut client = launch.clone().env("ACME_APPROVAL", "person").era(Era::Stateless).start();
    let state = state_for(&mut client, 100);
    let_pass(&launch, 24 * HOUR);
    assert_asks(&say_yes(&mut client, 100, &state));
    assert_eq!(bank.tally(), (0, 0));
}
