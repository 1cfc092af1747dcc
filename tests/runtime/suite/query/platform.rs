//! A list that is served in each style of the Ledger's, with faults and arrivals.

use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;
use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response};

pub const STYLES: [&str; 12] = [
    "GET /last-item",
    "GET /last-item-unflagged",
    "GET /cursor",
    "GET /header-cursor",
    "GET /link",
    "GET /link-header",
    "GET /offset",
    "GET /offset-counted",
    "GET /page",
    "GET /page-counted",
    "GET /page-without-ids",
    "POST /search",
];
pub const EPOCH: u64 = 1_790_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    None,
    Arrivals,
    Errors,
    /// From some request on, it answers as if for the first page.
    Stall,
    IgnoresFilter,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: u64,
    pub created: u64,
}

pub struct List {
    pub entries: Vec<Entry>,
    pub trouble: Trouble,
    /// It gives no more in a page, whatever is asked.
    pub most: usize,
    first_page: usize,
    /// Whether `start` and `end` are themselves inside the filter.
    includes: (bool, bool),
    stalls_after: usize,
    requests: usize,
    random: Rng,
}

impl List {
    pub fn new(seed: u64, trouble: Trouble, longest: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut created = EPOCH;
        let mut entries: Vec<Entry> =
            (0..[0, 1, 7, 14, random.u64(..longest.min(60)), random.u64(..longest)][random.usize(..6)])
                .map(|id| {
                    created += [0, 0, 0, 1, 1, random.u64(..50), random.u64(..50).pow(3)][random.usize(..7)];
                    Entry { id, created }
                })
                .collect();
        match random.u8(..4) {
            0 => {}
            1 => random.shuffle(&mut entries),
            _ => entries.reverse(),
        }
        let (most, first_page, includes) =
            (random.usize(2..10), random.usize(..2), (random.bool(), random.bool()));
        Self {
            entries,
            trouble,
            most,
            first_page,
            includes,
            stalls_after: random.usize(1..6),
            requests: 0,
            random,
        }
    }

    pub fn answer(&mut self, request: &Request) -> Response {
        self.requests += 1;
        match self.trouble {
            Trouble::Arrivals if self.random.u8(..3) == 0 => {
                let at =
                    [0, self.entries.len(), self.random.usize(..=self.entries.len())][self.random.usize(..3)];
                let created = self.entries.get(at).map_or(EPOCH, |entry| entry.created);
                self.entries.insert(at, Entry { id: 1_000_000 + self.requests as u64, created });
            }
            Trouble::Errors if self.random.u8(..12) == 0 => {
                let page_of_html = Response::bytes(200, "text/html", "<html>Back soon</html>");
                let in_disguise = Response::json(200, &json!({"error": "busy"}));
                let slow_down = Response::empty(429).with_header("Retry-After", "0");
                let faults = [
                    Response::empty(500),
                    Response::dropped(),
                    Response::empty(403),
                    page_of_html,
                    in_disguise,
                    slow_down,
                ];
                return self.random.choice(faults).unwrap();
            }
            _ => {}
        }
        self.page(request)
    }

    fn page(&self, request: &Request) -> Response {
        let body = if request.method == "POST" { request.json() } else { Value::Null };
        let given =
            |name: &str| request.parameter(name).or(body.get(name).map(|it| it.to_string().replace('"', "")));
        let place = |name| {
            given(name).filter(|_| self.trouble != Trouble::Stall || self.requests <= self.stalls_after)
        };
        let number = |name| place(name).map(|text| text.parse::<usize>().unwrap());
        let bound =
            |name| given(name).filter(|_| self.trouble != Trouble::IgnoresFilter).map(|text| seconds(&text));
        let from = bound("created[gte]").or(bound("start").map(|start| start + u64::from(!self.includes.0)));
        let to = bound("created[lt]").or(bound("end").map(|end| end + u64::from(self.includes.1)));
        let period = from.unwrap_or(0)..to.unwrap_or(u64::MAX);
        let all: Vec<&Entry> = self.entries.iter().filter(|entry| period.contains(&entry.created)).collect();
        let size = given("limit").map_or(3, |limit| limit.parse().unwrap()).min(self.most);
        let first_page = if request.path == "/page" { self.first_page } else { 1 };
        let after = place("after")
            .or(place("cursor"))
            .map(|id| all.iter().position(|it| format!("e{}", it.id) == id).unwrap() + 1);
        let start =
            after.or(number("offset")).or(number("page").map(|page| (page - first_page) * size)).unwrap_or(0);
        let shown: Vec<_> = all.iter().skip(start).take(size).collect();
        let next = shown.last().filter(|_| start + size < all.len()).map(|entry| format!("e{}", entry.id));
        let link = next.as_ref().map(|next| format!("{}?limit={size}&after={next}", request.path));
        let row =
            |Entry { id, created }: &&&Entry| json!({"id": format!("e{id}"), "n": id, "created": created});
        let mut page = json!({"data": shown.iter().map(row).collect::<Value>()});
        let mut header = None;
        match request.path.as_str() {
            "/last-item" => page["has_more"] = next.is_some().into(),
            "/cursor" | "/search" => page["meta"] = json!({"next": next}),
            "/header-cursor" => header = next.map(|next| ("X-Next", next)),
            "/link" => page["links"] = link.iter().map(|link| json!({"rel": "next", "href": link})).collect(),
            "/link-header" => {
                header =
                    link.map(|link| ("Link", format!(r#"</link-header>; rel="first", <{link}>; rel="next""#)))
            }
            "/offset-counted" => page["total"] = all.len().into(),
            "/page-counted" => page["pages"] = all.len().div_ceil(size).into(),
            _ => {}
        }
        header
            .into_iter()
            .fold(Response::json(200, &page), |response, (name, value)| response.with_header(name, &value))
    }
}

fn seconds(text: &str) -> u64 {
    let since =
        |time: std::time::SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or(Duration::ZERO).as_secs();
    text.parse().unwrap_or_else(|_| since(humantime::parse_rfc3339(text).unwrap()))
}
