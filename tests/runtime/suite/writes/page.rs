//! Approval on the server's own page: opened in a browser, or linked by the client.

use std::io::{Read, Write};
use std::net::TcpStream;

use tillgate_testbed::{Era, decline};

use super::*;

/// A server whose client has no elicitation, and whose browser only notes the links that it is given.
pub fn with_browser() -> (Launch, Bank) {
    let (launch, bank) = asking_a_person();
    let script = launch.home().join("browser");
    std::fs::write(&script, r#"echo "$1" >> "$HOME/opened""#).unwrap();
    (launch.without_elicitation().env("BROWSER", format!("/bin/sh {} %s", script.display())), bank)
}

pub fn opened(launch: &Launch) -> Vec<String> {
    let links = std::fs::read_to_string(launch.home().join("opened")).unwrap_or_default();
    links.lines().map(str::to_owned).collect()
}

/// Makes a call that opens a new page.
pub fn open(launch: &Launch, client: &mut Client, tool: &str, arguments: Value) -> Page {
    let earlier = opened(launch).len();
    client.expect("needs_approval", tool, arguments);
    Page::load(&eventually(|| opened(launch).get(earlier).cloned()))
}

pub struct Page {
    host: String,
    path: String,
    /// The whole response, headers included.
    pub text: String,
}

impl Page {
    pub fn load(url: &str) -> Self {
        let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        assert!(host.starts_with("127.0.0.1:"), "{url}");
        let mut page = Self { host: host.to_owned(), path: format!("/{path}"), text: String::new() };
        page.text = page.request("GET", &page.own_headers(), "");
        page
    }

    fn request(&self, method: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{method} {} HTTP/1.1\r\n{headers}\r\nconnection: close", self.path);
        stream
            .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn own_headers(&self) -> String {
        format!("host: {0}\r\norigin: http://{0}", self.host)
    }

    fn form(&self, decision: &str) -> String {
        let (_, rest) = self.text.split_once(r#"name="token" value=""#).unwrap();
        format!("token={}&decision={decision}", rest.split('"').next().unwrap())
    }

    pub fn press(&self, decision: &str) -> String {
        self.request("POST", &self.own_headers(), &self.form(decision))
    }
}

#[test]
fn the_browser_gets_the_link_and_the_agent_never_does() {
    for era in Era::BOTH {
        let (launch, bank) = with_browser();
        let mut client = launch.clone().era(era).start();
        let page = open(&launch, &mut client, CHARGE, charge(1050));
        let waiting = client.expect("needs_approval", CHARGE, charge(1050)).to_string();
        assert!(!waiting.contains(&page.host) && !waiting.contains(&page.path[8..]), "{waiting}");
        let [link] = &opened(&launch)[..] else { panic!("not one page") };
        assert!(client.stderr().contains(link));
        assert!(page.text.contains("10.50 EUR"));
        assert_eq!(bank.tally(), (0, 0));

        assert!(page.press("approve").contains("Approved"));
        eventually(|| (bank.tally() == (1, 1)).then_some(()));
        client.expect("ok", CHARGE, charge(1050));
        assert_eq!(bank.tally(), (1, 1));
    }
}

#[test]
fn a_page_approves_one_request_once() {
    let (launch, bank) = with_browser();
    let mut client = launch.start();
    let page = open(&launch, &mut client, CHARGE, charge(100));
    bank.answer(error(402, "Declined."));
    page.press("approve");
    open(&launch, &mut client, CHARGE, with(charge(100), "description", "Changed"));
    client.expect("failed", CHARGE, charge(100));
    assert!(page.press("approve").starts_with("HTTP/1.1 404"));
    assert_ne!(open(&launch, &mut client, CHARGE, charge(100)).path, page.path);
    assert_eq!(bank.tally(), (1, 0));
}

#[test]
fn a_no_on_the_page_is_final() {
    let (launch, bank) = with_browser();
    let mut client = launch.start();
    let page = open(&launch, &mut client, CHARGE, charge(100));
    assert!(page.press("decline").contains("Declined"));
    assert!(page.press("approve").contains("Declined"));
    assert_says(&client.expect("refused", CHARGE, charge(100)), "declined");
    assert_eq!(bank.tally(), (0, 0));
}

#[test]
fn a_page_expires() {
    let (launch, bank) = with_browser();
    let mut client = launch.clone().env("ACME_APPROVAL_TIMEOUT", "1").start();
    client.expect("needs_approval", CHARGE, charge(100));
    let link = eventually(|| opened(&launch).pop());
    eventually(|| Page::load(&link).text.starts_with("HTTP/1.1 404").then_some(()));
    client.expect("needs_approval", CHARGE, charge(100));
    assert_eq!(bank.tally(), (0, 0));
}

#[test]
fn only_the_page_itself_can_answer() {
    let (launch, bank) = with_browser();
    let mut client = launch.start();
    let page = open(&launch, &mut client, CHARGE, charge(100));
    let (yes, host) = (page.form("approve"), format!("host: {}", page.host));
    let rebound = host.replace("127.0.0.1", "shop.example");
    let attempts = [
        ("GET", rebound.clone(), ""),
        ("POST", rebound, &yes),
        ("POST", format!("{host}\r\norigin: https://shop.example"), &yes),
        ("POST", format!("{host}\r\norigin: null"), &yes),
        ("POST", format!("{host}\r\nsec-fetch-site: cross-site"), &yes),
        ("POST", format!("{host}\r\nsec-fetch-site: same-site"), &yes),
        ("POST", page.own_headers(), "decision=approve"),
        ("POST", page.own_headers(), "token=0&decision=approve"),
    ];
    for (method, headers, body) in attempts {
        let response = page.request(method, &headers, body);
        assert!(response.starts_with("HTTP/1.1 403") && !response.contains("EUR"), "{headers}: {response}");
    }
    assert!(Page::load(&format!("http://{}/answer/0", page.host)).text.starts_with("HTTP/1.1 404"));
    Page::load(&format!("http://{}{}?{yes}", page.host, page.path));
    client.expect("needs_approval", CHARGE, charge(100));
    assert_eq!(bank.tally(), (0, 0));
}

#[test]
fn markup_is_shown_as_text_on_a_page_that_may_load_nothing() {
    let (launch, _bank) = with_browser();
    let refund = with(on("refundCharge", "ch_odd"), "body", json!({"reason": "</pre><script>&amp;"}));
    let page = open(&launch, &mut launch.start(), CALL, refund).text;
    for wanted in [
        "&#60;/pre&#62;&#60;script&#62;&#38;amp;",
        "&#60;img src=x&#62;",
        "default-src 'none'",
        "frame-ancestors 'none'",
    ] {
        assert!(page.contains(wanted), "no {wanted} in {page}");
    }
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains('\u{202E}'));
}

#[test]
fn an_agent_cannot_bury_a_person_in_pages() {
    let (launch, _bank) = with_browser();
    let mut client = launch.start();
    (1..=16).for_each(|amount| drop(client.expect("needs_approval", CHARGE, charge(amount))));
    assert_says(&client.expect("refused", CHARGE, charge(17)), "16 questions are waiting");
}

#[test]
fn with_nobody_to_ask_the_call_is_refused() {
    for (era, browser) in Era::BOTH.into_iter().flat_map(|era| [(era, ""), (era, "/no/such/browser")]) {
        let (launch, bank) = with_browser();
        let mut client = launch.era(era).env("BROWSER", browser).start();
        assert_says(&client.expect("refused", CHARGE, charge(100)), "nobody to ask");
        assert_eq!(bank.tally(), (0, 0));
    }
}

#[test]
fn a_client_that_shows_links_gets_the_page_and_only_the_page_approves() {
    for era in Era::BOTH {
        let (launch, bank) = with_browser();
        let launch = launch.era(era).eliciting(&["url"]);
        let pressing = |decision: &'static str| {
            move |question: &Value| {
                Page::load(text(&question["url"])).press(decision);
                Some(json!({"action": "accept"}))
            }
        };
        let mut client = launch.start();
        client.answer_with(decline).expect("refused", CHARGE, charge(100));
        assert!(Page::load(text(&client.questions[0]["url"])).text.starts_with("HTTP/1.1 404"));
        client.answer_with(pressing("decline")).expect("refused", CHARGE, charge(100));

        let mut hasty = launch.clone().env("ACME_APPROVAL_TIMEOUT", "1000").start();
        let unseen = hasty.answer_with(tillgate_testbed::approve).expect("refused", CHARGE, charge(100));
        assert_says(&unseen, "nobody answered");
        assert_eq!(bank.tally(), (0, 0));

        client.answer_with(pressing("approve")).expect("ok", CHARGE, charge(100));
        assert_eq!((bank.tally(), opened(&launch).len()), ((1, 1), 0));
    }
}
