//! Takes from JSON text what `fields` selects and a budget allows, without parsing the rest.

use std::cell::OnceCell;

use indexmap::IndexMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use tillgate_core::text::prefix;
use tillgate_core::{FieldPath, Step};

/// Indentation can make text this much longer than its compact form.
const MAX_PADDING: usize = 6;
const MAX_DEPTH: usize = 100;
/// With less room than this, a part of a value tells nobody anything.
const MIN_ROOM: usize = 80;
/// Text is masked before its last cut, so that no secret is split and missed.
const MASKING_MARGIN: usize = 4_096;

/// A value that is split into its children only when they are wanted, and then only once.
pub struct Node<'a> {
    raw: &'a RawValue,
    children: OnceCell<Children<'a>>,
}

enum Children<'a> {
    Items(Vec<Node<'a>>),
    Fields(Vec<(String, Node<'a>)>),
    None,
}

#[derive(Debug, PartialEq)]
pub enum Cut {
    /// `rest` are the `fields` that select what was left out.
    Items {
        place: FieldPath,
        shown: usize,
        total: usize,
        rest: Vec<FieldPath>,
    },
    Fields {
        place: FieldPath,
        left_out: Vec<String>,
    },
    /// The text there is still longer than `keep`, which is for the caller to cut it to.
    Text {
        place: FieldPath,
        keep: usize,
        total: usize,
    },
}

pub struct Taken {
    pub value: Value,
    pub cuts: Vec<Cut>,
    /// Fields that were taken only because they are companions.
    pub borrowed: Vec<FieldPath>,
}

/// The paths that remain to be followed. An empty path takes everything.
type Selection<'s> = Vec<&'s [Step]>;

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(Self::new)
    }

    fn new(raw: &'a RawValue) -> Self {
        Self { raw, children: OnceCell::new() }
    }

    fn children(&self) -> &Children<'a> {
        let text = self.raw.get();
        self.children.get_or_init(|| match text.as_bytes()[0] {
            b'[' => Children::Items(
                serde_json::from_str::<Vec<_>>(text).into_iter().flatten().map(Self::new).collect(),
            ),
            b'{' => match serde_json::from_str::<IndexMap<String, _>>(text) {
                Ok(fields) => {
                    Children::Fields(fields.into_iter().map(|(key, raw)| (key, Self::new(raw))).collect())
                }
                Err(_) => Children::None,
            },
            _ => Children::None,
        })
    }

    /// The names at the top, or in the first item of a list.
    pub fn names(&self) -> Vec<&str> {
        match self.children() {
            Children::Fields(fields) => fields.iter().map(|(key, _)| key.as_str()).collect(),
            Children::Items(items) => items.first().map(Self::names).unwrap_or_default(),
            Children::None => Vec::new(),
        }
    }

    /// Whether `steps` lead to anything. An empty list might have had it.
    pub fn has(&self, steps: &[Step]) -> bool {
        match (steps.split_first(), self.children()) {
            (None, _) => true,
            (Some((Step::Key(key), rest)), Children::Fields(fields)) => {
                fields.iter().any(|(name, node)| name == key && node.has(rest))
            }
            (Some((step, rest)), Children::Items(items)) => {
                let rest = if step.as_key().is_some() { steps } else { rest };
                items.is_empty() || items.iter().take(20).any(|item| item.has(rest))
            }
            _ => self.raw.get() == "null",
        }
    }

    /// `companions` are fields that come along with whatever is selected beside or below them.
    pub fn take(&self, fields: &[FieldPath], companions: &[&str], budget: usize) -> Taken {
        let mut cutter =
            Cutter { companions, place: FieldPath::default(), cuts: Vec::new(), borrowed: Vec::new() };
        let selection =
            if fields.is_empty() { vec![&[][..]] } else { fields.iter().map(FieldPath::steps).collect() };
        let (value, _) = cutter.take(self, &selection, budget);
        Taken { value, cuts: cutter.cuts, borrowed: cutter.borrowed }
    }
}

struct Cutter<'c> {
    companions: &'c [&'c str],
    place: FieldPath,
    cuts: Vec<Cut>,
    borrowed: Vec<FieldPath>,
}

impl Cutter<'_> {
    /// The value, and about how long its compact text is.
    fn take(&mut self, node: &Node<'_>, selection: &Selection<'_>, budget: usize) -> (Value, usize) {
        let text = node.raw.get();
        if takes_all(selection)
            && text.len() <= budget.saturating_mul(MAX_PADDING)
            && let Ok(value) = serde_json::from_str::<Value>(text)
        {
            let size = if text.len() <= budget && !text.contains('\n') {
                text.len()
            } else {
                value.to_string().len()
            };
            if size <= budget {
                return (value, size);
            }
        }
        match node.children() {
            Children::Items(items) if self.place.steps().len() < MAX_DEPTH => {
                self.items(items, selection, budget)
            }
            Children::Fields(fields) if self.place.steps().len() < MAX_DEPTH => {
                self.fields(fields, selection, budget)
            }
            _ => self.scalar(text, budget),
        }
    }

    fn scalar(&mut self, raw: &str, budget: usize) -> (Value, usize) {
        // What JSON allows and a parser doesn't, such as half a surrogate pair, is shown as it is written.
        let value = serde_json::from_str(raw).unwrap_or_else(|_| Value::from(raw));
        if raw.len() <= budget.max(MIN_ROOM) {
            return (value, raw.len());
        }
        let text = value.as_str().unwrap_or(raw);
        self.cuts.push(Cut::Text { place: self.place.clone(), keep: budget, total: text.chars().count() });
        (prefix(text, budget + MASKING_MARGIN).into(), budget)
    }

    fn items(&mut self, items: &[Node<'_>], selection: &Selection<'_>, budget: usize) -> (Value, usize) {
        let (mut taken, mut size) = (Vec::new(), 2);
        for (index, item) in items.iter().enumerate() {
            let inner = within_item(selection, index);
            if inner.is_empty() {
                continue;
            }
            let (cuts, borrowed) = (self.cuts.len(), self.borrowed.len());
            let (value, length) =
                self.inside(Step::Index(taken.len()), item, &inner, budget.saturating_sub(size));
            // Items are shown whole, unless even the first is too large.
            if !taken.is_empty() && (self.cuts.len() > cuts || size + length > budget) {
                self.cuts.truncate(cuts);
                self.borrowed.truncate(borrowed);
                let rest =
                    selection.iter().filter_map(|steps| from_item(&self.place, steps, index)).collect();
                self.cuts.push(Cut::Items {
                    place: self.place.clone(),
                    shown: taken.len(),
                    total: items.len(),
                    rest,
                });
                break;
            }
            size += length + 1;
            taken.push(value);
        }
        (Value::Array(taken), size)
    }

    /// The smallest fields go first, so that a huge list never crowds out the status beside it.
    fn fields(
        &mut self,
        fields: &[(String, Node<'_>)],
        selection: &Selection<'_>,
        budget: usize,
    ) -> (Value, usize) {
        let mut wanted: Vec<(usize, Selection<'_>)> = Vec::new();
        for (position, (key, _)) in fields.iter().enumerate() {
            let inner = within_field(selection, key);
            if !inner.is_empty() {
                wanted.push((position, inner));
            } else if self.companions.contains(&key.as_str()) {
                self.borrowed.push(self.place.key(key));
                wanted.push((position, vec![&[]]));
            }
        }
        wanted.sort_by_key(|(position, _)| fields[*position].1.raw.get().len());
        let (mut taken, mut left_out, mut size) = (Vec::new(), Vec::new(), 2);
        for (rank, (position, inner)) in wanted.iter().enumerate() {
            let (key, node) = &fields[*position];
            let room = budget.saturating_sub(size + key.len() + 4);
            if room < MIN_ROOM.min(node.raw.get().len()) {
                left_out.push(key.clone());
                continue;
            }
            let share = if rank + 1 == wanted.len() { room } else { (room / 2).max(MIN_ROOM) };
            let (value, length) = self.inside(Step::Key(key.clone()), node, inner, share);
            size += key.len() + length + 4;
            taken.push((*position, key.clone(), value));
        }
        if !left_out.is_empty() {
            self.cuts.push(Cut::Fields { place: self.place.clone(), left_out });
        }
        taken.sort_by_key(|(position, ..)| *position);
        (taken.into_iter().map(|(_, key, value)| (key, value)).collect::<Map<_, _>>().into(), size)
    }

    fn inside(
        &mut self,
        step: Step,
        node: &Node<'_>,
        selection: &Selection<'_>,
        budget: usize,
    ) -> (Value, usize) {
        self.place.push(step);
        let taken = self.take(node, selection, budget);
        self.place.pop();
        taken
    }
}

fn takes_all(selection: &Selection<'_>) -> bool {
    selection.iter().any(|steps| steps.is_empty())
}

fn within_field<'s>(selection: &Selection<'s>, key: &str) -> Selection<'s> {
    let inner = selection.iter().filter_map(|steps| match steps.split_first() {
        None => Some(*steps),
        Some((step, rest)) => (step.as_key() == Some(key)).then_some(rest),
    });
    inner.collect()
}

/// A key applies to each item, so `data.id` is `data[].id`.
fn within_item<'s>(selection: &Selection<'s>, index: usize) -> Selection<'s> {
    let inner = selection.iter().filter_map(|steps| match steps.split_first() {
        None | Some((Step::Key(_), _)) => Some(*steps),
        Some((step, rest)) => step.takes(index).then_some(rest),
    });
    inner.collect()
}

/// What `steps` select in the list at `place`, from `index` on.
fn from_item(place: &FieldPath, steps: &[Step], index: usize) -> Option<FieldPath> {
    let (range, rest) = match steps.split_first() {
        None | Some((Step::Key(_), _)) => (Step::Range(index, None), steps),
        Some((Step::Each, rest)) => (Step::Range(index, None), rest),
        Some((Step::Range(from, to), rest)) if to.is_none_or(|to| to > index) => {
            (Step::Range(index.max(*from), *to), rest)
        }
        Some((Step::Index(at), rest)) if *at >= index => (Step::Index(*at), rest),
        Some(_) => return None,
    };
    Some(place.then(&[range]).then(rest))
}
