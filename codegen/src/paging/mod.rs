//! What a spec shows of how a read pages. A draft states it, and it holds wherever a manifest is silent.

mod list;
mod onward;
mod rule;
mod slot;
mod times;
mod window;

use std::collections::BTreeMap;

use tillgate_core::catalog::{Onward, Paging, TimeFilter};
use tillgate_core::schema::{Kind, Schema, View};
use tillgate_core::{FieldPath, PagingWord};

use self::list::List;
use self::onward::Signs;
use crate::names::field_names;
use crate::openapi::Operation;

/// An operation, taken as a read.
pub struct Read<'a> {
    operation: &'a Operation,
    input: View<'a>,
    reply: View<'a>,
}

#[derive(Default, PartialEq)]
pub struct Reading {
    pub paging: Option<Paging>,
    pub times: Vec<TimeFilter>,
}

impl<'a> Read<'a> {
    pub fn new(operation: &'a Operation, schemas: &'a BTreeMap<String, Schema>) -> Self {
        let (input, reply) = (&operation.details.input, &operation.reply);
        Self { operation, input: View::new(input, schemas), reply: View::new(reply, schemas) }
    }

    pub fn describes_reply(&self) -> bool {
        field_names(&self.reply).next().is_some() || slot::form(&self.reply, Kind::Array).is_some()
    }

    fn mentions_pages(&self) -> bool {
        let prose =
            format!("{} {}", self.operation.summary, self.operation.details.description).to_lowercase();
        prose.contains("paginat")
            && !["not paginated", "no pagination", "without pagination"]
                .iter()
                .any(|denial| prose.contains(denial))
    }

    /// `items` is where the manifest says that the list is.
    fn guess(&self, items: Option<FieldPath>) -> Reading {
        let arguments = slot::arguments(&self.input);
        let asked = onward::Arguments::among(&arguments);
        let list = match items {
            Some(place) => Some(List::at(&self.reply, place)),
            None => list::find(self, asked.suggest_pages()),
        };
        let item = list.as_ref().map_or(Some(&self.reply), |list| list.item.as_ref());
        let times = times::guess(&arguments, item);
        let signs = Signs::of(self, list.as_ref());
        let id = list.as_ref().and_then(|list| list.id(self.operation));

        let is_one_record =
            list.as_ref().is_some_and(|list| list.is_one_record(self.operation)) && !signs.tell_of_more();
        let is_paged = asked.suggest_pages()
            || !is_one_record && (signs.suggest_pages() || list.is_some() && self.mentions_pages());
        if !is_paged && !self.describes_reply() {
            return Reading { paging: None, times };
        }
        let is_record = list.is_none() && self.describes_reply();
        let onward = match is_paged {
            true => onward::guess(&asked, &signs, item.filter(|_| !is_record), id.as_ref()),
            false => Onward::Whole,
        };
        let id = id.or_else(|| match &onward {
            // No list could be continued from a field that items share.
            Onward::LastItem { field, .. } => Some(field.clone()),
            _ => None,
        });
        let trusted = |word| signs.trusted(word).filter(|_| is_paged);
        let has_way_on = !matches!(onward, Onward::Whole | Onward::Unknown);
        let window = item.filter(|_| has_way_on && id.is_some());
        let paging = Paging {
            window: window.and_then(|item| window::guess(&self.input, &times, item)),
            fields: (item.filter(|_| !(is_record && has_way_on)).into_iter())
                .flat_map(field_names)
                .map(str::to_owned)
                .collect(),
            items: list.map(|list| list.place).unwrap_or_default(),
            size: asked.size.map(|size| size.place.clone()),
            max_size: asked.size.and_then(|size| onward::max_size(&size.view)),
            more: trusted(PagingWord::More),
            total: trusted(PagingWord::Total),
            pages: trusted(PagingWord::Pages),
            id,
            onward,
        };
        Reading { paging: Some(paging), times }
    }
}
