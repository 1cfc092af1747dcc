//! The way to the next page, from what a request takes and what its reply gives.

use tillgate_core::catalog::{Onward, ReplyPlace};
use tillgate_core::schema::{Kind, View};
use tillgate_core::text::{plain, words};
use tillgate_core::{FieldPath, PagingWord};

use super::Read;
use super::list::{List, has_id, tells_of_more};
use super::slot::{Slot, example, prose, says, slots};
use super::times::stated_format;
use crate::names::{field_names, has_any, is_listed_in, normalized};

// Each list has the likeliest name first.
const CURSORS: &str = "cursor pagetoken nextpagetoken nexttoken nextcursor pagecursor startcursor aftercursor \
    continuationtoken paginationtoken after pageafter startingafter";
const PAGES: &str = "page pagenumber pagenum pageno pagenr pageindex currentpage";
const OFFSETS: &str = "offset skip pageoffset startindex startposition startrow startrecord firstresult";
/// These are offsets only as numbers beside a size.
const VAGUE_OFFSETS: &str = "start from startat index";
const AFTER_ITEM: &str = "startingafter startafter afterid startingafterid startafterid lastid";
/// These go the wrong way in a list that has its newest first, which one of [`BEFORE_ITEM`] suggests.
const SINCE_ITEM: &str = "sincetoken sinceid";
const BEFORE_ITEM: &str = "maxid beforeid untilid";
const VAGUE_AFTER_ITEM: &str = "after pageafter cursor since";
const SIZES: &str = "limit pagesize perpage";
/// The objects of a request that paging arguments are found in.
const HOLDERS: &str = "query headers body page paging pagination pageable options cursor params";
const MAX_ENVELOPE_DEPTH: usize = 4;

/// The arguments that may be about pages.
pub struct Arguments<'s, 'a> {
    named: Vec<(String, &'s Slot<'a>)>,
    pub size: Option<&'s Slot<'a>>,
}

impl<'s, 'a> Arguments<'s, 'a> {
    pub fn among(arguments: &'s [Slot<'a>]) -> Self {
        let held = arguments.iter().filter(|slot| {
            is_listed_in(HOLDERS, &normalized(slot.parent()))
                && slot.is_scalar()
                && stated_format(slot).is_none()
        });
        let mut named: Vec<_> = held.map(|slot| (argument_name(slot), slot)).collect();
        named.sort_by_key(|(_, slot)| slot.view.is_deprecated());
        let mut found = Self { named, size: None };
        let is_size = |(name, slot): &&(String, &Slot<'_>)| {
            (PagingWord::of(name) == Some(PagingWord::Size) || name == "first" && slot.is_number())
                && !says(&prose(&slot.view), "pixel|credit limit|spending limit")
        };
        let sizes = found.named.iter().filter(is_size);
        found.size = sizes.min_by_key(|(name, _)| !is_listed_in(SIZES, name)).map(|(_, slot)| *slot);
        found
    }

    fn find(&self, names: &str) -> Option<&'s Slot<'a>> {
        let named = |name| self.named.iter().find(|(own, _)| own == name).map(|(_, slot)| *slot);
        names.split_whitespace().find_map(named)
    }

    fn cursor(&self) -> Option<&'s Slot<'a>> {
        let is_cursor = |slot: &&Slot<'_>| PagingWord::of(slot.key) == Some(PagingWord::Next);
        self.find(CURSORS).or_else(|| self.named.iter().map(|(_, slot)| *slot).find(is_cursor))
    }

    fn mention_link_header(&self) -> bool {
        self.named.iter().any(|(_, slot)| says(&prose(&slot.view), "link header"))
    }

    pub fn suggest_pages(&self) -> bool {
        let is_described = |(_, slot): &(String, &Slot<'_>)| {
            says(&prose(&slot.view), "paginat|paging|next page|per page|page of results|results to return")
        };
        self.size.or(self.cursor()).is_some()
            || [PAGES, OFFSETS, AFTER_ITEM, SINCE_ITEM, BEFORE_ITEM]
                .iter()
                .any(|names| self.find(names).is_some())
            || self.named.iter().any(is_described)
    }
}

/// `X-Page` is `page`, and `number` within `page` is `pagenumber`.
fn argument_name(slot: &Slot<'_>) -> String {
    let words = words(slot.key);
    match words.strip_prefix(&["x".to_owned()]).unwrap_or(&words) {
        [only] if is_listed_in("number index token", only) && slot.parent().starts_with("pag") => {
            format!("page{only}")
        }
        [first, only]
            if is_listed_in("pagination paging", first) && is_listed_in("page offset limit", only) =>
        {
            only.clone()
        }
        words => words.concat(),
    }
}

/// A field around the list, or a header, whose name is about pages.
struct Sign<'a> {
    word: PagingWord,
    place: ReplyPlace,
    key: &'a str,
    /// A header has none.
    field: Option<Slot<'a>>,
}

impl Sign<'_> {
    fn prose(&self) -> String {
        self.field.as_ref().map(|field| prose(&field.view)).unwrap_or_default()
    }

    fn may_be(&self, kind: Kind) -> bool {
        self.field.as_ref().is_some_and(|field| field.may_be(kind))
    }

    fn is_bare_next(&self) -> bool {
        let is_in_cursor = |field: &Slot<'_>| PagingWord::of(field.parent()) == Some(PagingWord::Next);
        self.key == "next" && self.may_be(Kind::String) && !self.field.as_ref().is_some_and(is_in_cursor)
    }

    fn is_link(&self) -> bool {
        let is_shown_as_one = |field: &Slot<'_>| {
            has_any("link", &words(field.parent()))
                || field.view.format().starts_with("ur")
                || ["http", "/"].iter().any(|start| example(&field.view).starts_with(start))
        };
        let prose = self.prose();
        has_any("url uri href link path", &words(self.key))
            || self.field.as_ref().is_some_and(is_shown_as_one)
            || says(&prose, "url|uri |link") && !says(&prose, "cursor|token")
    }
}

pub struct Signs<'a>(Vec<Sign<'a>>);

impl<'a> Signs<'a> {
    pub fn of(read: &Read<'a>, list: Option<&List<'_>>) -> Self {
        let way = list.map(|list| list.place.steps()).unwrap_or_default();
        let is_record = has_id(&read.reply);
        let opens = |slot: &Slot<'_>| {
            let holds_signs =
                PagingWord::of(slot.key).is_some_and(|word| word.leads_on() || word == PagingWord::Pages);
            let may_hold_them = match list {
                Some(_) => holds_signs || way.starts_with(slot.place.steps()),
                // It may be several lists, with their paging beside them.
                None => !is_record && !has_id(&slot.view),
            };
            may_hold_them && slot.place.steps().len() < MAX_ENVELOPE_DEPTH
        };
        let fields = slots(&read.reply, &FieldPath::default(), opens).into_iter();
        let in_body = fields.filter(|field| !way.starts_with(field.place.steps())).filter_map(|field| {
            // As in HAL's `next.href`.
            let is_target = is_listed_in("href url uri", &field.name());
            let word = match PagingWord::of(field.parent()) {
                Some(PagingWord::Next) if is_target => PagingWord::Next,
                _ => PagingWord::of(field.key)?,
            };
            Some(Sign {
                word,
                place: ReplyPlace::Body(field.place.clone()),
                key: field.key,
                field: Some(field),
            })
        });
        let in_headers = read.operation.reply_headers.iter().filter_map(|name| {
            let word =
                if name.eq_ignore_ascii_case("link") { PagingWord::Next } else { PagingWord::of(name)? };
            Some(Sign { word, place: ReplyPlace::Header(name.clone()), key: name, field: None })
        });
        let mut signs: Vec<_> = in_body.chain(in_headers).collect();
        // A record's `total` and `links` are its own.
        if list.is_none() && read.describes_reply() {
            signs.retain(|sign| sign.field.is_some() && tells_of_more(sign.key));
        }
        Self(signs)
    }

    pub fn suggest_pages(&self) -> bool {
        self.0.iter().any(|sign| match sign.word {
            PagingWord::Extent => false,
            PagingWord::Size => normalized(sign.key) != "count",
            PagingWord::Envelope => normalized(sign.key).starts_with("pag") || sign.may_be(Kind::Array),
            _ => true,
        })
    }

    pub fn tell_of_more(&self) -> bool {
        self.0.iter().any(|sign| matches!(sign.word, PagingWord::Next | PagingWord::More))
    }

    /// The place that surely means `word`, since the runtime ends a list on its say.
    pub fn trusted(&self, word: PagingWord) -> Option<ReplyPlace> {
        let has_currency = self.0.iter().any(|sign| says(&sign.prose(), "currency"));
        let is_sure = |sign: &&Sign<'_>| {
            let is_count = sign.field.as_ref().is_none_or(|field| field.may_be(Kind::Integer));
            let doubts = "this page|current page|this response|in the response|returned|amount|sum |accurate|approximat|estimat|up to|capped";
            match word {
                PagingWord::More => sign.field.is_none() || sign.may_be(Kind::Boolean),
                PagingWord::Total => is_count && !has_currency && !says(&sign.prose(), doubts),
                _ => {
                    is_count
                        && !says(&sign.prose(), "this page|current page|per page|number of items|approximat")
                }
            }
        };
        self.0.iter().filter(|sign| sign.word == word).find(is_sure).map(|sign| sign.place.clone())
    }

    fn nexts(&self) -> impl Iterator<Item = &Sign<'a>> {
        let is_value = |sign: &&Sign<'_>| sign.field.as_ref().is_none_or(Slot::is_scalar);
        self.0.iter().filter(|sign| sign.word == PagingWord::Next).filter(is_value)
    }

    /// What to send back as `send`. Of several, it is the one that is named after it.
    fn token_for(&self, send: &Slot<'_>) -> Option<&Sign<'a>> {
        let distance = |sign: &&Sign<'_>| {
            let name = normalized(sign.key);
            (!name.contains("next"), !name.contains(&send.name()))
        };
        let tokens: Vec<_> = self.nexts().filter(|sign| !sign.is_link()).collect();
        let best = tokens.iter().min_by_key(|sign| distance(sign))?;
        (tokens.iter().filter(|sign| sign.field.is_some() && distance(sign) == distance(best)).count() < 2)
            .then_some(*best)
    }

    /// A list of links, each with its `rel`.
    fn relations(&self) -> Option<&Sign<'a>> {
        self.0.iter().find(|sign| sign.may_be(Kind::Array) && normalized(sign.key) == "links")
    }
}

pub fn guess(
    asked: &Arguments<'_, '_>,
    signs: &Signs<'_>,
    item: Option<&View<'_>>,
    id: Option<&FieldPath>,
) -> Onward {
    let by_link = |sign: &Sign<'_>| Onward::Link { next: sign.place.clone() };
    let by_item = |send: &Slot<'_>| {
        let names = item.map(field_names).into_iter().flatten().collect::<Vec<_>>();
        let takes_token = send.name().ends_with("token") || id.is_none() && names.contains(&"token");
        let own = if takes_token { "token" } else { "id" };
        let by_name = (names.is_empty() || names.contains(&own)).then(|| own.into());
        let field = id.filter(|_| !takes_token).cloned().or(by_name)?;
        Some(Onward::LastItem { send: send.place.clone(), field })
    };
    let names_an_item = |send: &&Slot<'_>| says(&prose(&send.view), "id |identifier");
    by_cursor(asked, signs)
        .or_else(|| asked.find(AFTER_ITEM).and_then(by_item))
        .or_else(|| by_number(asked, item))
        .or_else(|| signs.nexts().find(|sign| sign.is_link()).map(by_link))
        .or_else(|| {
            signs.relations().filter(|_| asked.cursor().is_some() || asked.size.is_none()).map(by_link)
        })
        .or_else(|| {
            asked.mention_link_header().then(|| Onward::Link { next: ReplyPlace::Header("Link".to_owned()) })
        })
        .or_else(|| asked.find(SINCE_ITEM).filter(|_| asked.find(BEFORE_ITEM).is_none()).and_then(by_item))
        .or_else(|| asked.find(VAGUE_AFTER_ITEM).filter(names_an_item).and_then(by_item))
        // With no argument to take it, it can only be a URL.
        .or_else(|| signs.nexts().find(|sign| sign.is_bare_next()).map(by_link))
        .unwrap_or(Onward::Unknown)
}

fn by_cursor(asked: &Arguments<'_, '_>, signs: &Signs<'_>) -> Option<Onward> {
    let paired = |send: &Slot<'_>, is_vague: bool| {
        let next = signs.token_for(send)?;
        let is_its_own =
            normalized(next.key).contains(&send.name()) || !send.is_number() && next.key != "next";
        (!is_vague || is_its_own)
            .then(|| Onward::Cursor { send: send.place.clone(), next: next.place.clone() })
    };
    // An `offset` or a `page` is opaque where the reply hands out the next one.
    let opaque_page = asked.find(PAGES).filter(|page| !page.is_number());
    let vague = [asked.find(OFFSETS), opaque_page, asked.find("start from token")];
    (asked.cursor().and_then(|send| paired(send, false)))
        .or_else(|| vague.into_iter().flatten().find_map(|send| paired(send, true)))
}

fn by_number(asked: &Arguments<'_, '_>, item: Option<&View<'_>>) -> Option<Onward> {
    let counts = |slot: &&Slot<'_>| slot.is_number() || !says(&prose(&slot.view), "cursor|token|opaque|id ");
    let by_page =
        |page: &Slot<'_>| Onward::Page { send: page.place.clone(), first: first_number(&page.view) };
    if let Some(page) = asked.find(PAGES).filter(counts) {
        return Some(by_page(page));
    }
    let is_offset = |slot: &&Slot<'_>| {
        asked.size.is_some() && slot.is_number() && says(&prose(&slot.view), "index|offset|skip|position")
    };
    let offset = asked.find(OFFSETS).filter(counts).or(asked.find(VAGUE_OFFSETS).filter(is_offset))?;
    let (send, prose) = (offset.place.clone(), prose(&offset.view));
    if says(&prose, "page number|number of pages|pages to skip") {
        return Some(by_page(offset));
    }
    // An offset by an item's own number is no count of items.
    if says(&prose, "greater than the offset|greater than this") {
        let is_named = |name: &&str| says(&prose, &format!("{} greater", words(name).join(" ")));
        let field = item.into_iter().flat_map(field_names).find(is_named)?;
        return Some(Onward::LastItem { send, field: FieldPath::default().key(field) });
    }
    Some(Onward::Offset { send, first: first_number(&offset.view).unwrap_or(0) })
}

/// A minimum of 0 tells nothing, since many take 0 for 1.
fn first_number(view: &View<'_>) -> Option<u64> {
    let stated = view.default().and_then(|default| plain(default).parse().ok()).filter(|first| *first <= 1);
    let starts_at_one = view.bounds().any(|bounds| bounds.minimum == Some(1.into()));
    let prose = prose(view);
    let described = [(0, "zero"), (1, "one")].into_iter().find(|(digit, word)| {
        let leads = [
            "defaults to",
            "default is",
            "default",
            "starts at",
            "starting at",
            "starts from",
            "starting from",
            "starting with",
            "first page is",
        ];
        leads.iter().any(|lead| says(&prose, &format!("{lead} {digit} ")))
            || says(&prose, &format!("{digit} based|{word} based|{digit} indexed|{word} indexed"))
    });
    stated.or(starts_at_one.then_some(1)).or(described.map(|(first, _)| first))
}

pub fn max_size(size: &View<'_>) -> Option<u64> {
    let stated = size.bounds().find_map(|bounds| bounds.maximum.as_ref()?.trimmed().to_string().parse().ok());
    // Without the commas of `1,000`.
    let prose = format!(" {} ", words(&size.description().replace(',', "")).join(" "));
    let leads = [
        "between 1 and",
        "from 1 to",
        "maximum value is",
        "maximum value of",
        "maximum value",
        "maximum limit of",
        "maximum page size is",
        "maximum page size of",
        "maximum allowed value is",
        "maximum is",
        "maximum of",
        "maximum",
        "max is",
        "max of",
        "max",
        "cannot exceed",
        "at most",
        "up to",
        "no more than",
    ];
    let number_after = |lead: &&str| {
        prose.split(&format!(" {lead} ")).skip(1).find_map(|rest| rest.split(' ').next()?.parse().ok())
    };
    // A spec's largest integer is no size that a platform would give.
    stated.or_else(|| leads.iter().find_map(number_after)).filter(|most| (2..=100_000).contains(most))
}
