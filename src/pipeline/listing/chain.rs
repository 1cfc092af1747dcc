//! Pages of which each names the next.

use std::collections::HashSet;
use std::sync::Arc;

use tillgate_core::catalog::Onward;

use super::page::Page;
use super::{Listing, Position, Rank, Shortfall, Walked};
use crate::model::Digest;

/// A filter may leave a page empty, with more to come.
const MAX_EMPTY_PAGES: usize = 100;

pub struct Chain {
    pub position: Position,
    followed: HashSet<Digest>,
    empty_pages: usize,
    last_keys: Vec<u64>,
    has_promised_more: bool,
}

pub async fn walk(listing: &Arc<Listing>, start: Position, mut page: Page) -> Walked {
    let mut chain = Chain::new(start);
    while chain.advance(&listing.paging.onward, page)? {
        page = listing.fetch(&chain.position, Rank::Next).await?;
        // Such a page may have been items that only look like earlier ones.
        if page.is_dropped && !listing.knows_repeats() {
            return Err(Shortfall::Stalled);
        }
    }
    Ok(())
}

impl Chain {
    pub fn new(position: Position) -> Self {
        Self {
            position,
            followed: HashSet::new(),
            empty_pages: 0,
            last_keys: Vec::new(),
            has_promised_more: false,
        }
    }

    /// Moves past `page`, and says whether there is another.
    pub fn advance(&mut self, onward: &Onward, page: Page) -> Walked<bool> {
        let is_same_again = page.keys.len() > 1 && page.keys == self.last_keys;
        let is_first = self.followed.is_empty();
        self.empty_pages = if page.keys.is_empty() { self.empty_pages + 1 } else { 0 };
        let way = match (&page.link, onward.send().zip(page.next)) {
            _ if is_same_again || self.empty_pages > MAX_EMPTY_PAGES => return Err(Shortfall::Stalled),
            _ if page.more == Some(false) => return Ok(false),
            (Some(link), _) => self.position.link.insert(link.clone()).to_string(),
            (None, Some((send, next))) => {
                let way = next.to_string();
                send.set(&mut self.position.input, next);
                way
            }
            _ if page.more == Some(true) => return Err(Shortfall::Stalled),
            // More was promised, and this has neither items nor word that they have ended.
            _ if self.has_promised_more && page.keys.is_empty() => return Err(Shortfall::Stalled),
            _ if matches!(onward, Onward::LastItem { .. }) && !page.keys.is_empty() => {
                return Err(Shortfall::UnknownPaging);
            }
            // Once a way on has worked, its absence is the end.
            _ if !is_first || page.keys.is_empty() && page.sign.is_none() => return Ok(false),
            _ => {
                return match (onward, page.sign) {
                    (_, Some(sign)) => Err(Shortfall::Unfollowed(sign)),
                    (Onward::Unknown, _) if !page.is_record && page.total != Some(page.keys.len() as u64) => {
                        Err(Shortfall::UnknownPaging)
                    }
                    _ => Ok(false),
                };
            }
        };
        (self.last_keys, self.has_promised_more) = (page.keys, page.more == Some(true));
        self.followed.insert(Digest::of(&[&way])).then_some(true).ok_or(Shortfall::Stalled)
    }
}
