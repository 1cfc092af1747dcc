//! The webhook that is told when a person is needed.

use tillgate_sandbox::Fault;

use super::*;

const SECRET_PATH: &str = "/services/T0001/B0002/hunter2hunter2";
const PATIENCE: Duration = Duration::from_secs(60);

/// It answers with these statuses, and then with 200.
fn hook(statuses: &'static [u16]) -> (Sandbox, String, Receiver<Value>) {
    let ((post, posted), mut statuses) = (channel(), statuses.iter());
    let site = Sandbox::start(move |request: &Request| {
        assert_eq!((request.line(), request.header("authorization")), (format!("POST {SECRET_PATH}"), None));
        let _ = post.send(request.json());
        Response::empty(*statuses.next().unwrap_or(&200))
    });
    let site = site.unwrap();
    let url = format!("{}{SECRET_PATH}", site.url());
    (site, url, posted)
}

/// Its next write ends `unknown`.
fn losing_a_reply(hook: &str) -> (Launch, Sandbox) {
    let (launch, platform) = with_token(charges);
    platform.inject(Fault::DropReply);
    (
        launch.env("ACME_NOTIFY_URL", hook).env("ACME_APPROVAL", "client").env("ACME_RETRY_COUNT", "0"),
        platform,
    )
}

#[test]
fn a_waiting_write_is_told_of_once_with_a_link_that_approves_nothing() {
    let ((_site, url, posted), (launch, _platform)) = (hook(&[]), with_token(charges));
    let launch = launch.env("ACME_NOTIFY_URL", url).env("ACME_APPROVERS", "ann, ben");
    let server = launch.env("ACME_PUBLIC_URL", "https://mcp.acme.example").serve();
    let mut client = server.client(TEAM_TOKEN);
    for amount in [1050, 2000] {
        let [waiting, _] = [(); 2].map(|()| client.expect("needs_approval", "create_charge", charge(amount)));
        let (notice, id) = (posted.recv_timeout(PATIENCE).unwrap(), waiting["approval_id"].as_str().unwrap());
        let (link, shown) = (
            format!("https://mcp.acme.example/console/approvals/{id}"),
            format!("{}.{:02} EUR", amount / 100, amount % 100),
        );
        assert_eq!(
            ["kind", "id", "amount", "link"].map(|name| &notice[name]),
            ["waiting", id, &shown, &link]
        );
        assert!(
            notice["text"].as_str().is_some_and(|text| text.contains(&shown) && text.ends_with(&link)),
            "{notice}"
        );
    }
}

#[test]
fn a_hook_that_fails_is_tried_again_and_logged_without_its_url() {
    for (statuses, tries, words) in [
        (&[503, 200][..], 2, "It answered 503. It is tried again"),
        (&[404], 1, "It answered 404. It is not tried again"),
    ] {
        let (_site, url, posted) = hook(statuses);
        let (launch, _platform) = losing_a_reply(&url);
        let server = launch.serve();
        let lost = server.client(TEAM_TOKEN).expect("unknown", "create_charge", charge(1050));
        let link = format!("http://{}/console/writes/{}", server.address, lost["write_id"].as_str().unwrap());
        (0..tries).for_each(|_| assert_eq!(posted.recv_timeout(PATIENCE).unwrap()["link"], link));
        eventually(|| server.stderr().contains(words));
        assert!(!server.stderr().contains("hunter2"));
    }
}

#[test]
fn a_command_delivers_its_notice_before_it_ends() {
    let (_site, url, posted) = hook(&[]);
    let (launch, _platform) = losing_a_reply(&url);
    let lost = launch.run(&["call", "create_charge", &charge(1050).to_string()]).json();
    let notice = posted.try_recv().unwrap();
    assert_eq!(
        ["kind", "id", "link"].map(|name| &notice[name]),
        [&json!("unknown"), &lost["write_id"], &Value::Null]
    );
}

#[test]
fn a_hook_that_hangs_holds_up_neither_a_call_nor_the_end() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (launch, _platform) =
        losing_a_reply(&format!("http://{}{SECRET_PATH}", silent.local_addr().unwrap()));
    let mut client = launch.start();
    client.expect("unknown", "create_charge", charge(1050));
    client.close();
    let log = client.stderr();
    assert!(log.contains("not delivered before the end: 1") && !log.contains("in time"), "{log}");
}

#[test]
fn its_url_is_a_secret_and_must_be_secure() {
    let launch = with_token(charges).0;
    let run = |origin: &str, arguments| {
        launch.clone().env("ACME_NOTIFY_URL", format!("{origin}{SECRET_PATH}")).run(arguments)
    };
    let (refused, entry) =
        (run("http://hooks.example", &["tools"]), run("https://hooks.example", &["config", "cursor"]));
    assert!(
        refused.code == Some(2) && refused.stderr.contains("ACME_NOTIFY_URL uses plain HTTP"),
        "{refused:?}"
    );
    assert!(entry.stdout.contains("${env:ACME_NOTIFY_URL}"), "{entry:?}");
    assert!(!format!("{refused:?} {entry:?}").contains("hunter2"));
}
