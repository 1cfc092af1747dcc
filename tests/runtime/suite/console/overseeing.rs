//! Unknown writes, the history, the pause and exports.

use std::collections::BTreeSet;

use super::*;

/// Up to 100 EUR, nobody is asked.
fn trusting() -> Team {
    Team::with(&[
        ("ACME_APPROVAL", "client"),
        ("ACME_APPROVERS_ABOVE", "100.00 EUR"),
        ("ACME_APPROVERS_NEEDED", "1"),
    ])
}

#[test]
fn an_unknown_write_is_settled_with_a_click_once_and_in_a_name() {
    for (finding, words, repeat) in
        [("done", "happened", "already_done"), ("not-done", "did not happen", "unknown")]
    {
        let mut team = trusting();
        let lost = team.agent.expect("unknown", CHARGE, charge(UNLUCKY));
        let (path, mut ann) =
            (format!("/console/writes/{}", lost["write_id"].as_str().unwrap()), team.sign_in("ann"));
        ann.get("/console/unknown").says(200, &path).says(200, "13.13 EUR");
        ann.press(&path, "finding=look").says(200, "Did it happen?");
        ann.press(&path, &format!("finding={finding}"))
            .says(200, "ann recorded in the console")
            .says(200, words);
        ann.press(&path, "finding=done").says(409, "no longer unknown");
        ann.get("/console/unknown").says(200, "There are none");
        let is_settling = |line: &Value| line["caller"] == "ann" && line["approval"] == "console";
        assert!((0..500).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            team.agent.audit_lines().iter().any(is_settling)
        }));
        team.agent.expect(repeat, CHARGE, charge(UNLUCKY));
        assert_eq!(team.books.amounts().len(), if finding == "done" { 1 } else { 2 });
    }
}

#[test]
fn the_history_pages_through_every_write_once_and_finds_one_by_id_amount_or_day() {
    let mut team = trusting();
    let written = (1..=60).map(|amount| team.agent.expect("ok", CHARGE, charge(amount * 10)));
    let written: Vec<String> =
        written.map(|result| result["write_id"].as_str().unwrap().to_owned()).collect();
    let (mut ann, mut listed, mut query) = (team.sign_in("ann"), Vec::new(), Some(String::new()));
    while let Some(next) = query.filter(|_| listed.len() <= 60) {
        let page = ann.get(&format!("/console/history?{next}"));
        listed.extend(page.after("/console/writes/").map(str::to_owned));
        query = page.after("/console/history?").next().map(|query| query.replace("&#38;", "&"));
    }
    listed.reverse();
    assert_eq!(listed, written);

    let mut found = |query: &str| -> BTreeSet<String> {
        ann.get(&format!("/console/history?{query}"))
            .says(200, "History")
            .after("/console/writes/")
            .map(str::to_owned)
            .collect()
    };
    for query in
        ["q=CH_250", "q=2.50", "q=2.5", "q=+2.50+EUR", &format!("q={}&until=2999-01-01", written[24])]
    {
        assert_eq!(found(query), BTreeSet::from([written[24].clone()]), "{query}");
    }
    for query in ["q=ch_7", "until=2001-01-01", "q=%00%27%25", "before=-1", "q=1e999999999"] {
        assert!(found(query).is_empty(), "{query}");
    }
}

#[test]
fn a_writes_story_says_who_agreed_and_to_what() {
    let mut team = Team::small();
    let (path, mut ann) = (team.ask(CHARGE, charge(1050)), team.sign_in("ann"));
    ann.press(&path, "decision=approve");
    let history = ann.get("/console/history");
    history.says(200, "Approved by ann").lacks("/approvals/");
    let story = ann.get(&format!("/console/writes/{}", history.after("/console/writes/").next().unwrap()));
    story.says(200, "ann approved").says(200, "What was approved").says(200, "ch_1050").says(200, &path);
    for missing in
        ["/console/writes/w_1", "/console/writes/ann", "/console/approvals/ann", "/console/elsewhere"]
    {
        assert_eq!(ann.get(missing).status, 404, "{missing}");
    }
}

#[test]
fn a_pause_stops_every_replica_and_keeps_what_is_waiting() {
    let mut team = trusting();
    let (path, replica, mut ann) =
        (team.ask(CHARGE, charge(50_000)), team.launch.serve(), team.sign_in("ann"));
    ann.submit("/console/limits", "/console/pause", "writes=pause").says(200, "All writes are paused");
    replica.client(TEAM_TOKEN).expect("refused", CHARGE, charge(100));
    ann.press(&path, "decision=approve").says(409, "paused");
    assert!(team.books.amounts().is_empty());

    ann.submit("/console/limits", "/console/pause", "writes=resume").lacks("All writes are paused");
    replica.client(TEAM_TOKEN).expect("ok", CHARGE, charge(100));
    ann.press(&path, "decision=approve");
    assert_eq!(team.books.amounts(), [100, 50_000]);
    ann.get("/console/history?q=ann").says(200, "ann paused all writes");
}

#[test]
fn exports_are_downloaded_and_no_name_leads_out_of_their_folder() {
    let mut team = trusting();
    let tables = json!({"c": {"operation_id": "listCharges"}});
    let made = team
        .agent
        .call("acme_query", json!({"tables": tables, "sql": "SELECT id FROM c", "export": "May fees.csv"}));
    let file = std::path::PathBuf::from(made["path"].as_str().unwrap_or_else(|| panic!("{made}")));
    let (folder, root) = (file.parent().unwrap(), file.ancestors().nth(2).unwrap());
    std::fs::write(root.join("local.csv"), "private").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(root.join("local.csv"), folder.join("link.csv")).unwrap();

    let mut ann = team.sign_in("ann");
    let list = ann.get("/console/exports");
    let [name] = list.after("/exports/file?name=").collect::<Vec<_>>()[..] else { panic!("{}", list.main()) };
    assert_eq!(
        ann.get(&format!("/console/exports/file?name={name}")).text,
        std::fs::read_to_string(&file).unwrap()
    );
    let folder = folder.file_name().unwrap().to_str().unwrap();
    for name in [
        "local.csv",
        "../journal.sqlite3",
        &format!("{folder}/../local.csv"),
        &format!("{folder}/link.csv"),
        "",
    ] {
        assert_eq!(ann.get(&format!("/console/exports/file?name={name}")).status, 404, "{name}");
    }

    team.agent.expect("ok", CHARGE, charge(1050));
    assert_eq!(
        ann.get("/console/exports/record.csv").text,
        team.launch.run(&["journal", "export", "--csv"]).stdout
    );
    assert_eq!(ann.get("/console/exports/record.jsonl").text, team.launch.run(&["journal", "export"]).stdout);
}
