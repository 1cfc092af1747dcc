//! Yes and no, from approvers who have signed in.

use super::*;

#[test]
fn two_approvers_send_it_once_and_neither_counts_twice() {
    let mut team = Team::with(&[]);
    let mut noted = charge(1050);
    noted["agent_note"] = "<b>Urgent</b>".into();
    let path = team.ask(CHARGE, noted);
    let (mut ann, mut bob) = (team.sign_in("ann"), team.sign_in("bob"));
    ann.get("/console").says(200, &path).says(200, "10.50 EUR");
    ann.get(&path).says(200, "It needs 2 approvals").says(200, "own words").says(200, "&#60;b&#62;Urgent");

    ann.press(&path, "decision=approve&comment=Checked")
        .says(200, "It needs 1 more approval")
        .lacks(r#"value="approve""#);
    team.sign_in("ann").press(&path, "decision=approve").says(403, "approved this already");
    assert!(team.books.amounts().is_empty());

    bob.get(&path).says(200, "<bdi>ann</bdi>: <q>Checked</q>");
    bob.press(&path, "decision=approve").says(200, "it went through");
    team.sign_in("cho").press(&path, "decision=approve").says(200, "did not count");
    team.agent.expect("ok", CHARGE, charge(1050));
    assert_eq!(team.books.amounts(), [1050]);
    ann.get("/console").says(200, "Nothing is waiting");
}

#[test]
fn a_declines_comment_reaches_the_agent() {
    let mut team = Team::with(&[]);
    let path = team.ask(CHARGE, charge(100));
    team.sign_in("bob")
        .press(&path, "decision=decline&comment=Paid+in+%E2%82%AC+already%00")
        .says(200, "Declined");
    let told = team.agent.expect("refused", CHARGE, charge(100));
    assert_eq!([&told["declined_by"], &told["comment"]], ["bob", "Paid in € already"]);
    assert!(team.books.amounts().is_empty());
}

#[test]
fn a_row_that_either_approver_unticks_is_not_sent() {
    let mut team = Team::with(&[]);
    let rows = batch(&[100, 200, 300, 400]);
    let (path, mut ann, mut bob) =
        (team.ask("acme_call_batch", rows.clone()), team.sign_in("ann"), team.sign_in("bob"));
    ann.press(&path, "decision=approve&rows=ticked&comment=Kept")
        .says(409, "No row is ticked")
        .says(409, ">Kept</textarea>");
    ann.press(&path, "decision=approve&rows=ticked&row=0&row=2&row=3&row=99&row=x");
    bob.get(&path).says(200, "2, taken out");
    bob.press(&path, "decision=approve&rows=ticked&row=0&row=1&row=2")
        .says(200, "Done: 2. Taken out: 2. What went through comes to 4.00 EUR.");
    assert_eq!(team.agent.call("acme_call_batch", rows)["counts"]["unticked"], 2);
    assert_eq!(team.books.amounts(), [100, 300]);
}

#[test]
fn a_form_with_no_list_of_rows_approves_them_all() {
    let mut team = Team::small();
    let path = team.ask("acme_call_batch", batch(&[100, 200]));
    team.sign_in("ann").press(&path, "decision=approve").says(200, "Done: 2.");
    assert_eq!(team.books.amounts(), [100, 200]);
}

#[test]
fn the_others_on_its_subject_can_be_withdrawn_and_no_more() {
    let mut team = Team::small();
    let mut second = charge(100);
    second["amount"] = 150.into();
    let [path, other, unrelated] =
        [charge(100), second.clone(), charge(700)].map(|call| team.ask(CHARGE, call));
    let [other_id, unrelated_id] = [&other, &unrelated].map(|path| path.rsplit('/').next().unwrap());
    let mut ann = team.sign_in("ann");
    ann.get(&path).says(200, other_id).lacks(unrelated_id);
    ann.press(&path, &format!("decision=approve&withdraw={other_id}&withdraw={unrelated_id}"));
    assert_eq!(team.agent.expect("refused", CHARGE, second)["reason"], "withdrawn");
    ann.get("/console").says(200, &unrelated).lacks(&other);
    assert_eq!(team.books.amounts(), [100]);
}

#[test]
fn a_yes_that_a_cap_then_stops_says_so() {
    let mut team = Team::with(&[("ACME_APPROVERS_NEEDED", "1"), ("ACME_DAILY_LIMIT", "10.00 EUR")]);
    let [first, second] = [600, 700].map(|amount| team.ask(CHARGE, charge(amount)));
    let mut ann = team.sign_in("ann");
    ann.press(&first, "decision=approve");
    ann.press(&second, "decision=approve").says(200, "nothing was sent").says(200, "ACME_DAILY_LIMIT");
    ann.get("/console/limits")
        .says(200, "6.00 EUR</span> of 10.00 EUR")
        .says(200, "4.00 EUR is left")
        .says(200, "Live");
    assert_eq!(team.books.amounts(), [600]);
}

#[test]
fn a_yes_to_what_has_changed_since_leads_to_the_new_question() {
    let mut team = Team::small();
    let refund = json!({"operation_id": "refundCharge", "path": {"id": "ch_1"}, "body": {"amount": 300}, "confirm": true});
    let [path, other] = [team.ask("acme_call_operation", refund), team.ask(CHARGE, charge(100))];
    let mut ann = team.sign_in("ann");
    ann.get(&path).says(200, "Payer of 0");
    ann.press(&other, "decision=approve");
    let again = ann.press(&path, "decision=approve");
    again.says(200, "asked again").says(200, "Payer of 1");
    ann.press(&path, "decision=approve").says(200, "did not count");
    assert_eq!(team.books.amounts(), [100]);
    let successor =
        format!("/console/approvals/{}", again.after(r#"action="/console/approvals/"#).next().unwrap());
    ann.press(&successor, "decision=approve").says(200, "Approved");
    assert_eq!(team.books.amounts(), [100, 300]);
}

#[test]
fn only_the_consoles_own_form_can_answer() {
    let mut team = Team::small();
    let (path, mut ann) = (team.ask(CHARGE, charge(100)), team.sign_in("ann"));
    let [own, anothers] = [&mut ann, &mut team.sign_in("bob")]
        .map(|it| format!("token={}&decision=approve", it.get(&path).token()));
    for (header, form) in [
        ("origin: http://127.0.0.1:1", &*own),
        ("origin: null", &own),
        ("sec-fetch-site: same-site", &own),
        ("sec-fetch-site: same-origin", &anothers),
        ("sec-fetch-site: same-origin", "decision=approve"),
    ] {
        assert_eq!(ann.send("POST", &path, &[header], form).status, 403, "{header} {form}");
    }
    ann.get(&format!("{path}?{own}")).says(200, "Nothing has been sent");
    assert_eq!(ann.press(&path, "decision=perhaps").status, 400);
    assert!(team.books.amounts().is_empty());
}

#[test]
fn a_batch_is_held_to_the_threshold_with_what_its_subject_has_had() {
    let mut team = Team::with(&[("ACME_APPROVERS_ABOVE", "100 EUR"), ("ACME_APPROVAL", "client")]);
    let to_ada = |amount| json!({"operation_id": "createCharge", "body": {"amount": amount, "currency": "eur", "customer": "ada"}});
    team.agent.expect("ok", "acme_call_batch", json!({"calls": [to_ada(6_000)], "confirm": true}));
    let path = team.ask("acme_call_batch", json!({"calls": [to_ada(3_000), to_ada(3_100)], "confirm": true}));
    team.sign_in("ann").press(&path, "decision=approve").says(200, "It needs 1 more approval");
    assert_eq!(team.books.amounts(), [6_000]);
}

#[test]
fn a_removed_approver_is_not_credited_and_a_process_without_approvers_sees_nothing_of_theirs() {
    let mut team = Team::with(&[]);
    let path = team.ask(CHARGE, charge(100));
    let unguarded = team.launch.clone().env("ACME_APPROVERS_FILE", "").serve();
    let listed = |server: &Served| {
        server.client(TEAM_TOKEN).call("acme_list_writes", json!({}))["writes"].as_array().unwrap().len()
    };
    assert_eq!((listed(&team.server), listed(&unguarded)), (1, 0));

    team.sign_in("ann").press(&path, "decision=approve");
    std::fs::write(team.launch.home().join("approvers"), "bob, cho").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(150));
    team.sign_in("bob").press(&path, "decision=approve");
    team.sign_in("cho").press(&path, "decision=approve").says(200, "it went through");
    let record = team.launch.run(&["journal", "export"]).stdout;
    assert!(record.contains(r#""approved_by":["bob","cho"]"#), "{record}");
}
