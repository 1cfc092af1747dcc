//! What a name says of paging. The generator reads specs by it, and the runtime the replies that they don't describe.

use serde_json::{Map, Value};

use crate::text::{has_any, is_listed_in, words};

/// What may follow `next` or `more` in a name that is about pages, unlike `next_payment_date`.
const PAGE_WORDS: &str = "page cursor token link url uri href offset marker key id number index start \
    starting after result record item row data set batch continuation available exist path param";
const CURSOR_WORDS: &str = "cursor continuation marker bookmark scroll";
const CURSOR_NAMES: &str =
    "after pagetoken paginationtoken pagingtoken paginationkey batchtoken lastevaluatedkey startingafter";
/// These mark a cursor that leads elsewhere than onward, or a field that only describes one.
const OTHER_CURSOR_WORDS: &str = "prev previous before first self current start field type";
const ENVELOPE_WORDS: &str = "pagination paging pager";
const ENVELOPE_NAMES: &str = "meta metadata link page pageinfo pagedetail responsemetadata";
const CUT_NAMES: &str = "truncated istruncated incompleteresults";
const LAST_NAMES: &str = "last islast lastpage islastpage done nomore endofstream";
const SIZE_NAMES: &str = "limit pagesize perpage pagelimit maxresult maxitem maxcount maxrecord displaysize \
    itemsperpage resultsperpage recordsperpage maxpagesize pagelength size count top take";
const TOTAL_NAMES: &str = "total totalcount totalitem itemstotal totalresult totalrecord totalelement \
    totalentries totalrow totalsize totalhit totalitemcount totalrecordcount totalresultcount recordstotal";
const PAGES_NAMES: &str = "totalpages pagestotal pagecount pages numpages numberofpages totalpagecount";
const POSITION_WORDS: &str = "offset page next more";
const POSITION_NAMES: &str = "lastid lastkey lasttoken contentrange";
const EXTENT_WORDS: &str = "count size remaining start result item record element entries row";
/// How many objects deep an envelope is looked into.
const MAX_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PagingWord {
    /// The next page's cursor, number or link.
    Next,
    /// True while pages follow.
    More,
    /// True if items are left out. False says nothing of further pages.
    Cut,
    /// True on the last page.
    Last,
    /// An object or a list that holds such fields.
    Envelope,
    /// Another sign of where a page lies.
    Position,
    Size,
    Total,
    Pages,
    /// Another number that may count items.
    Extent,
}

impl PagingWord {
    /// For the name of a field, a parameter or a header.
    pub fn of(name: &str) -> Option<Self> {
        let all = words(name);
        let words = all.strip_prefix(&["x".to_owned()]).unwrap_or(&all);
        let whole = words.concat();
        let ends_with = |word: &str| {
            let at = words.iter().position(|own| own == word);
            at.is_some_and(|at| words[at + 1..].iter().all(|rest| is_listed_in(PAGE_WORDS, rest)))
        };
        // As in `pagination_total` and `Acme-Total-Count`.
        let inner = match words {
            [first, rest @ ..] if is_listed_in(ENVELOPE_WORDS, first) => rest.concat(),
            [_, .., total, unit] if name.contains('-') && total == "total" => format!("{total}{unit}"),
            _ => whole.clone(),
        };
        let is_cursor = has_any(CURSOR_WORDS, words) || is_listed_in(CURSOR_NAMES, &whole);
        Some(match () {
            () if is_listed_in(LAST_NAMES, &inner) => Self::Last,
            () if is_listed_in(CUT_NAMES, &inner) => Self::Cut,
            () if ends_with("more") || ends_with("next") && has_any("has", words) => Self::More,
            () if ends_with("next") || is_cursor && !has_any(OTHER_CURSOR_WORDS, words) => Self::Next,
            () if is_listed_in(PAGES_NAMES, &inner) => Self::Pages,
            () if is_listed_in(TOTAL_NAMES, &inner) => Self::Total,
            () if is_listed_in(SIZE_NAMES, &inner) => Self::Size,
            () if inner.is_empty() && !whole.is_empty() || is_listed_in(ENVELOPE_NAMES, &whole) => {
                Self::Envelope
            }
            () if is_cursor || has_any(POSITION_WORDS, words) || has_any(ENVELOPE_WORDS, words) => {
                Self::Position
            }
            () if is_listed_in(POSITION_NAMES, &whole) => Self::Position,
            () if is_listed_in(EXTENT_WORDS, words.last()?) => Self::Extent,
            () => return None,
        })
    }

    /// Whether it helps to ask for another page, as against only measuring the list.
    pub fn leads_on(self) -> bool {
        matches!(self, Self::Next | Self::More | Self::Envelope | Self::Position)
    }
}

/// Whether a field or a header of this name and value says that more items follow.
pub fn promises_more(name: &str, value: &Value) -> bool {
    promises_within(name, value, MAX_DEPTH)
}

fn promises_within(name: &str, value: &Value, depth: usize) -> bool {
    use PagingWord::{Cut, Envelope, Last, More, Next, Pages};
    match (PagingWord::of(name), value) {
        (Some(More | Cut), _) if flag(value).is_some() => flag(value) == Some(true),
        (Some(Last), _) => flag(value) == Some(false) && !value.is_number(),
        (Some(Next | Envelope | Pages), Value::Object(fields)) if depth > 0 => {
            // Some give the last page a cursor too.
            let denies = |(name, value): (&String, &Value)| {
                PagingWord::of(name) == Some(More) && flag(value) == Some(false)
            };
            let is_about_pages = |name: &String| PagingWord::of(name).is_some();
            if PagingWord::of(name) == Some(Next) && !fields.keys().any(is_about_pages) {
                return fields.values().any(is_filled);
            }
            !fields.iter().any(denies)
                && fields.iter().any(|(name, value)| promises_within(name, value, depth - 1))
                || is_before_last_page(fields)
                || has_any("next", &words(name)) && fields.values().any(is_filled)
        }
        (Some(Envelope), Value::Array(links)) => links.iter().any(|link| {
            link["rel"].as_str().is_some_and(|rel| rel.eq_ignore_ascii_case("next"))
                && ["href", "url", "uri"].iter().any(|key| is_filled(&link[key]))
        }),
        (Some(Envelope), Value::String(header)) => header.split([';', ',']).any(|part| {
            part.trim().to_lowercase().strip_prefix("rel").is_some_and(|rel| has_any("next", &words(rel)))
        }),
        (Some(Next | More), _) => is_filled(value),
        _ => false,
    }
}

/// As in `{"current_page": 1, "last_page": 3}`.
fn is_before_last_page(envelope: &Map<String, Value>) -> bool {
    let number = |names: &str| {
        let mut named =
            envelope.iter().filter(|(name, _)| names.split(' ').any(|own| own == words(name).concat()));
        named.find_map(|(_, value)| value.as_u64())
    };
    let last = number(PAGES_NAMES).or(number("lastpage"));
    number("currentpage pagenumber page").zip(last).is_some_and(|(page, last)| page.max(1) < last)
}

/// Headers give flags as text, and some platforms as numbers.
fn flag(value: &Value) -> Option<bool> {
    match crate::text::plain(value).to_lowercase().as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_set) => *is_set,
        Value::Number(number) => number.as_i64().is_none_or(|number| number > 0),
        Value::String(text) => !matches!(text.trim(), "" | "null" | "false"),
        Value::Array(items) => items.iter().any(is_filled),
        Value::Object(fields) => fields.values().any(is_filled),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(fields: &Value, expected: bool) {
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(promises_more(name, value), expected, "{name}: {value}");
        }
    }

    #[test]
    fn a_way_on_or_a_flag_promises_more() {
        let fields = json!({
            "paging": {"current_page": 1, "last_page": 3}, "next_cursor": "c2", "nextPageToken": "t", "next": {"href": "/p?page=2"}, "next_page": 2,
            "@odata.nextLink": "https://a.test/p", "has_more": true, "x-has-more": "true", "truncated": true,
            "is_last": false, "done": false, "LastEvaluatedKey": {"pk": "a"}, "x-next-page": "3",
            "link": "</p?page=1>; rel=\"prev\", </p?page=3>; rel=\"next\"",
            "links": [{"rel": "self", "href": "/p"}, {"rel": "next", "href": "/p?page=2"}],
            "_links": {"next_page": {"href": "/p?page=2"}}, "meta": {"cursors": {"after": "a"}},
            "cursor": {"cursor_field": "id", "cursor_value": "7"}, "pageInfo": {"hasNextPage": true},
        });
        check(&fields, true);
    }

    #[test]
    fn a_last_page_and_a_record_promise_nothing() {
        let fields = json!({
            "paging": {"page": 3, "pages": 3}, "meta": {"cursor": {"cursor_field": "id", "cursor_value": null}},
            "next_cursor": "", "next": null, "next_page": 0, "has_more": false, "is_last": true, "total": 9,
            "next_payment_date": "2027-01-01", "next_action": {"type": "redirect"}, "previous_cursor": "c1",
            "link": "</p?next=1>; rel=\"prev\"", "links": [{"rel": "self", "href": "/p"}], "page": 1,
            "_links": {"self": {"href": "/p"}, "next": {"href": null}}, "metadata": {"order": "7"},
            "pageInfo": {"endCursor": "c9", "hasNextPage": false}, "cursor": {"previous_cursor": "c1"},
        });
        check(&fields, false);
    }
}
