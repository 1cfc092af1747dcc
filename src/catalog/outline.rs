//! A schema as an agent reads it: a line for each field, the required first, and the rest folded to fit.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use tillgate_core::catalog::{Amounts, Unit};
use tillgate_core::glob_matches;
use tillgate_core::schema::{Bounds, Kind, View};
use tillgate_core::text::{plain, shorten};

pub const FOLDED: &str = "(folded)";

#[derive(Clone, Copy)]
struct Detail {
    /// How many levels below the top are opened, through optional fields and through required ones.
    depths: (usize, usize),
    /// Bytes of description for an optional field at the top. A required one gets more, a nested one less.
    description: usize,
    choices: usize,
    fields: usize,
}

/// Tried in order until the outline fits.
const LEVELS: [Detail; 9] = [
    Detail { depths: (3, 5), description: 300, choices: 60, fields: usize::MAX },
    Detail { depths: (1, 4), description: 160, choices: 30, fields: usize::MAX },
    Detail { depths: (0, 4), description: 160, choices: 20, fields: usize::MAX },
    Detail { depths: (0, 3), description: 90, choices: 12, fields: usize::MAX },
    Detail { depths: (0, 2), description: 50, choices: 8, fields: usize::MAX },
    Detail { depths: (0, 1), description: 50, choices: 8, fields: usize::MAX },
    Detail { depths: (0, 1), description: 0, choices: 4, fields: usize::MAX },
    Detail { depths: (0, 0), description: 0, choices: 0, fields: 60 },
    Detail { depths: (0, 0), description: 0, choices: 0, fields: 12 },
];
/// A field that is asked for by name is worth its whole story.
const OPENED: Detail = Detail { depths: (0, 0), description: 1_500, choices: 400, fields: 0 };

/// One value to outline, which is opened at any level of detail.
pub struct Top<'a> {
    pub name: &'a str,
    pub view: View<'a>,
    pub is_required: bool,
    /// How many of its fields, alternatives or choices to pass over.
    pub skip: usize,
}

/// The most detailed outline of each that keeps them all within `bytes`.
pub fn outlines(tops: &[Top<'_>], amounts: &Amounts, bytes: usize, is_opened: bool) -> Map<String, Value> {
    let attempt = |detail| {
        let mut writer = Writer { detail, amounts, room: bytes };
        let own = if is_opened && detail.description > 0 {
            Detail { depths: detail.depths, fields: detail.fields, ..OPENED }
        } else {
            detail
        };
        let written =
            tops.iter().map(|top| Some((top.name.to_owned(), writer.field(top, own, Nesting::default())?)));
        written.collect::<Option<Map<_, _>>>().filter(|all| json!(all).to_string().len() <= bytes)
    };
    LEVELS
        .into_iter()
        .find_map(attempt)
        .unwrap_or_else(|| tops.iter().map(|top| (top.name.to_owned(), FOLDED.into())).collect())
}

/// The forms of a value, or of its items, that have fields. Each comes with the name that picks it.
pub fn object_forms<'a>(view: &View<'a>) -> Vec<(String, View<'a>)> {
    let forms = view
        .alternatives()
        .into_iter()
        .flat_map(|form| if form.is(Kind::Array) { form.items().alternatives() } else { vec![form] });
    let forms: Vec<View<'a>> = forms.filter(|form| !form.property_names().is_empty()).collect();
    let names: Vec<Option<&str>> = forms.iter().map(View::name).collect();
    let own_name = |at: usize| {
        names[at].filter(|name| {
            names.iter().filter(|other| **other == Some(name)).count() == 1 && !name.contains(['.', '['])
        })
    };
    forms
        .into_iter()
        .enumerate()
        .map(|(at, form)| (own_name(at).map_or_else(|| format!("option_{}", at + 1), str::to_owned), form))
        .collect()
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    is_optional: bool,
}

/// Gives up as soon as it runs out of room, so a huge schema costs no more than a small one.
struct Writer<'a> {
    detail: Detail,
    amounts: &'a Amounts,
    room: usize,
}

impl Writer<'_> {
    fn field(&mut self, top: &Top<'_>, own: Detail, nesting: Nesting) -> Option<Value> {
        let forms = object_forms(&top.view);
        let (optional_depth, required_depth) = self.detail.depths;
        let is_open = nesting.depth <= if nesting.is_optional { optional_depth } else { required_depth };
        let line = self.line(top, own, nesting.depth, !forms.is_empty() && !is_open);
        self.room = self.room.checked_sub(top.name.len() + line.len() + 6)?;
        Some(match &forms[..] {
            _ if forms.is_empty() || !is_open => line.into(),
            [(_, form)] => json!({"about": line, "fields": self.fields(form, top.skip, nesting)?}),
            _ => {
                // Beside many others, an alternative is named by its tag and opened on its own.
                let is_brief = forms.len() > 3 && nesting.depth >= optional_depth;
                let options = self.page(
                    forms.iter().map(|(name, form)| (name.as_str(), form)),
                    top.skip,
                    |writer, name, form| {
                        let brief = is_brief.then(|| format!("{}{FOLDED}", tag(form)));
                        writer.room = writer
                            .room
                            .checked_sub(name.len() + brief.as_ref().map_or(0, String::len) + 6)?;
                        brief.map(Value::from).or_else(|| writer.fields(form, 0, nesting).map(Value::Object))
                    },
                )?;
                json!({"about": line, "one_of": options})
            }
        })
    }

    fn fields(&mut self, form: &View<'_>, skip: usize, around: Nesting) -> Option<Map<String, Value>> {
        let required = form.required();
        let names: IndexSet<&str> = required.iter().copied().chain(form.property_names()).collect();
        let fields = names
            .into_iter()
            .filter_map(|name| Some((name, form.property(name).filter(|view| !view.is_read_only())?)));
        self.page(fields, skip, |writer, name, view| {
            let is_required = required.contains(name);
            let nesting =
                Nesting { depth: around.depth + 1, is_optional: around.is_optional || !is_required };
            writer.field(&Top { name, view, is_required, skip: 0 }, writer.detail, nesting)
        })
    }

    fn page<'n, T>(
        &mut self,
        entries: impl Iterator<Item = (&'n str, T)>,
        skip: usize,
        mut write: impl FnMut(&mut Self, &'n str, T) -> Option<Value>,
    ) -> Option<Map<String, Value>> {
        let (mut entries, mut written) = (entries.skip(skip), Map::new());
        for (name, entry) in entries.by_ref().take(self.detail.fields) {
            written.insert(name.to_owned(), write(self, name, entry)?);
        }
        let (more, next) = (entries.count(), skip + written.len());
        if more > 0 {
            written
                .insert("…".to_owned(), format!("{more} more {FOLDED}: end `field` with [{next}:]").into());
        }
        Some(written)
    }

    /// `integer, required, in minor units, at least 1. What it is for.`
    fn line(&self, top: &Top<'_>, detail: Detail, depth: usize, is_folded: bool) -> String {
        let view = &top.view;
        let forms = view.alternatives();
        let kinds: IndexSet<String> =
            forms.iter().map(|form| kind_of(form, detail.choices, top.skip, 0)).collect();
        let is_scalar = forms.iter().all(|form| !form.is(Kind::Object) && !form.is(Kind::Array));
        let amount =
            self.amounts.fields.iter().find(|field| is_scalar && glob_matches(&field.amount, top.name));
        let marks = [
            Some(kinds.into_iter().take(8).collect::<Vec<_>>().join(" or ")),
            top.is_required.then(|| "required".to_owned()),
            amount.map(|field| {
                if field.unit == Unit::Minor { "in minor units" } else { "in major units" }.to_owned()
            }),
            view.is_nullable().then(|| "may be null".to_owned()),
            view.is_deprecated().then(|| "deprecated".to_owned()),
            view.default()
                .filter(|_| detail.description > 0)
                .map(|value| format!("default {}", shorten(&value.to_string(), 40))),
        ];
        let limits = view.bounds().filter(|_| detail.description > 0).flat_map(limits);
        let mut line = marks.into_iter().flatten().chain(limits).collect::<Vec<_>>().join(", ");
        if is_folded {
            line = format!("{line} {FOLDED}");
        }
        let bytes = detail.description * if top.is_required { 3 } else { 2 } / if depth > 1 { 4 } else { 2 };
        match view.description() {
            text if text.is_empty() || bytes == 0 => line,
            text => format!("{line}. {}", shorten(text, bytes)),
        }
    }
}

fn kind_of(form: &View<'_>, most_choices: usize, skip: usize, depth: usize) -> String {
    let choices = form.choices();
    let kinds: Vec<&str> =
        form.kinds().into_iter().filter(|kind| *kind != Kind::Null).map(Kind::name).collect();
    let kind = match (&kinds[..], form.format()) {
        (["array"], _) if depth < 2 => {
            let items: IndexSet<String> = form
                .items()
                .alternatives()
                .iter()
                .map(|item| kind_of(item, most_choices, skip, depth + 1))
                .collect();
            return format!("array of {}", items.into_iter().take(4).collect::<Vec<_>>().join(" or "));
        }
        (["object"], _) if form.property_names().is_empty() && form.extras().is_some() => {
            "object with any keys".to_owned()
        }
        ([], _) if form.is(Kind::Null) => "null".to_owned(),
        ([], _) => "any".to_owned(),
        (_, "" | "int32" | "int64" | "double" | "float") => kinds.join(" or "),
        (_, format) => format!("{} ({})", kinds.join(" or "), shorten(format, 30)),
    };
    if choices.is_empty() {
        return kind;
    }
    let written = |choice: &Value| if choice == "" { "\"\"".to_owned() } else { shorten(&plain(choice), 80) };
    let shown: Vec<String> = choices.iter().skip(skip).take(most_choices).map(written).collect();
    match choices.len().saturating_sub(skip + shown.len()) {
        0 => format!("{kind}: {}", shown.join("|")),
        more if shown.is_empty() => format!("{kind}: one of {more} {FOLDED}"),
        more => format!("{kind}: {} and {more} more {FOLDED}", shown.join("|")),
    }
}

fn limits(bounds: &Bounds) -> Vec<String> {
    // Stripe bounds nearly every string at 5,000 characters, which tells an agent nothing.
    const NOTEWORTHY_SIZE: u64 = 1_000;
    let stated = [
        bounds.minimum.as_ref().map(|limit| format!("at least {limit}")),
        bounds.above.as_ref().map(|limit| format!("above {limit}")),
        bounds.maximum.as_ref().map(|limit| format!("at most {limit}")),
        bounds.max_size.filter(|size| *size < NOTEWORTHY_SIZE).map(|size| format!("length at most {size}")),
    ];
    stated.into_iter().flatten().collect()
}

/// The field whose value tells this alternative from the others, as in `type: card `.
fn tag(form: &View<'_>) -> String {
    let fixed = |name: &&str| {
        form.property(name).filter(|view| (1..=3).contains(&view.choices().len())).map(|view| view.choices())
    };
    let names = form.property_names();
    let tagged = names
        .iter()
        .filter(|name| name.to_lowercase().ends_with("type"))
        .find_map(|name| Some((name, fixed(name)?)));
    tagged
        .map(|(name, values)| format!("{name}: {} ", values.iter().map(plain).collect::<Vec<_>>().join("|")))
        .unwrap_or_default()
}
