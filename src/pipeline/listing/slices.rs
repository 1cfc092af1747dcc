//! Reads a chain of pages as several, side by side, by cutting its period into slices.
//!
//! The slices cover the whole period, and each is read to its end under a filter that never changes.
//! So no item is missed, in whatever order the platform lists them: their times only suggest where to cut.

use std::sync::Arc;

use futures_util::stream::{FuturesUnordered, StreamExt};
use jiff::Timestamp;
use tillgate_core::FieldPath;
use tillgate_core::catalog::{Bound, TimeFilter, TimeFormat};

use super::chain::Chain;
use super::page::Page;
use super::{Listing, Position, Rank, Shortfall, Walked};
use crate::model::time::{second_of, written_as};

/// A slice's last page is part empty, so long slices waste less. Short ones start sooner, and end together.
const PAGES_PER_SLICE: (u64, u64) = (2, 10);
/// So that a slice of the usual density just fits its pages.
const SLACK: f64 = 0.25;
/// A slice that seems to have this many times its share is begun again in parts.
const OVERFULL: f64 = 3.0;
/// With nothing left to cut, so is one that has this many pages more ahead of it than behind.
const LONG_TAIL: f64 = 6.0;
const TAIL_PARTS: f64 = 4.0;
/// That wastes the pages that it had read. So many may be, and one in five after them.
const SPARE_PAGES: u64 = 16;

/// A part of the period, in seconds, counted in the direction in which the list runs. `None` is the read's own end.
#[derive(Clone, Copy)]
struct Span {
    from: Option<i64>,
    to: Option<i64>,
}

/// A span that is still to be cut.
struct Uncut {
    span: Span,
    /// Where its items are thought to begin.
    edge: i64,
    /// `None` once a slice of it has had only one page: the rest is then read as one, to learn where it goes on.
    seconds_per_page: Option<f64>,
    max_share: f64,
}

struct Slice {
    span: Span,
    chain: Chain,
    pages: u64,
    /// Where its items began.
    edge: Option<i64>,
    last_widths: [f64; 3],
    /// Its position among the [`Uncut`]s.
    source: usize,
}

struct Slicer<'a> {
    start: &'a Position,
    filters: &'a [TimeFilter],
    from: &'a TimeFilter,
    to: &'a TimeFilter,
    /// 1 if the list runs from the oldest, and -1 if from the newest.
    direction: i64,
    /// The caller's own far bound.
    end: Option<i64>,
    uncut: Vec<Option<Uncut>>,
    page_size: u64,
    slices_cut: u64,
}

/// False if the list must be read as one chain, which then finds again whatever was kept here.
pub async fn walk(listing: &Arc<Listing>, start: &Position, first: &Page) -> Walked<bool> {
    let (onward, lanes) = (&listing.paging.onward, listing.lanes());
    let has_more = Chain::new(start.clone()).advance(onward, first.clone())?;
    let Some(mut slicer) = Slicer::new(listing, start, first).filter(|_| has_more && lanes > 1) else {
        return Ok(false);
    };
    let rank = Rank::Since(first.times.as_ref().map_or(0, |times| times[0]));
    let mut is_sound = true;
    let read = |slice: Slice| async move { (listing.fetch(&slice.chain.position, rank).await, slice) };
    let mut reading = FuturesUnordered::new();
    loop {
        let (idle, pages_read) =
            (if is_sound { lanes - reading.len() } else { 0 }, listing.extent.borrow().pages);
        reading.extend(std::iter::from_fn(|| slicer.cut(pages_read)).take(idle).map(read));
        let Some((page, mut slice)) = reading.next().await else { return Ok(is_sound) };
        let page = match page {
            Ok(page) if is_sound && listing.knows_repeats() && slicer.is_within(&slice, &page) => page,
            Err(end @ (Shortfall::TooLong | Shortfall::Unstored(_))) => return Err(end),
            // The platform may not take the filter, or may mean another time by it.
            _ => {
                is_sound = false;
                continue;
            }
        };
        slice.pages += 1;
        let extent = *listing.extent.borrow();
        let useful = extent.rows / slicer.page_size;
        let may_waste = extent.pages + slice.pages <= useful + useful / 5 + SPARE_PAGES;
        let times = page.times.clone().unwrap_or_default();
        let has_more = slice.chain.advance(onward, page)?;
        slicer.learn(&mut slice, &times, has_more);
        let are_lanes_idle = (reading.len() + 1) * 2 < lanes;
        if has_more && !(may_waste && slicer.take_back(&slice, &times, extent.pages, are_lanes_idle)) {
            reading.push(read(slice));
        }
    }
}

impl<'a> Slicer<'a> {
    fn new(listing: &'a Listing, start: &'a Position, first: &Page) -> Option<Self> {
        let (window, filters) = (listing.paging.window.as_ref()?, &listing.call.operation.rules().times);
        let filter = |place: &FieldPath| {
            filters.iter().find(|filter| filter.place == *place && filter.format != TimeFormat::Date)
        };
        let times = first.times.as_ref().filter(|times| !times.is_empty() && listing.knows_repeats())?;
        let direction = if times[0] < times[times.len() - 1] { 1 } else { -1 };
        let mut slicer = Self {
            from: filter(&window.from)?,
            to: filter(&window.to)?,
            end: None,
            uncut: Vec::new(),
            page_size: times.len() as u64,
            slices_cut: 0,
            start,
            filters,
            direction,
        };
        let given = |is_lower| slicer.bounds(is_lower).filter_map(|filter| filter.place.get(&start.input));
        let is_one_moment = filters.iter().any(|it| {
            it.bound == Bound::Equal && it.place.get(&start.input).is_some_and(|it| !it.is_object())
        });
        if is_one_moment || (window.is_recent_by_default && given(true).next().is_none()) {
            return None;
        }
        let ends: Option<Vec<i64>> =
            given(direction < 0).map(|bound| Some(second_of(bound)? * direction)).collect();
        slicer.end = ends?.into_iter().min();
        let seconds_per_page = Some(slicer.width(times));
        slicer.uncut.push(Some(Uncut {
            span: Span { from: None, to: None },
            edge: times[0] * direction,
            seconds_per_page,
            max_share: f64::INFINITY,
        }));
        Some(slicer)
    }

    /// The filters that bound the same time as the window, on one side.
    fn bounds(&self, is_lower: bool) -> impl Iterator<Item = &'a TimeFilter> + use<'a> {
        let own = if is_lower { self.from } else { self.to };
        let around = |filter: &'a TimeFilter| filter.place.steps().split_last().map(|(_, around)| around);
        let is_twin = move |other: &'a TimeFilter| {
            let is_operator =
                other.place.last_key().is_some_and(|key| matches!(key, "gt" | "gte" | "lt" | "lte"));
            is_operator && around(other) == around(own) && other.bound.is_lower() == is_lower
        };
        self.filters.iter().filter(move |other| *other == own || is_twin(other))
    }

    fn width(&self, times: &[i64]) -> f64 {
        let (least, most) = (times.iter().min().unwrap_or(&0), times.iter().max().unwrap_or(&0));
        (most - least).max(1) as f64
    }

    fn share(&self, pages_read: u64) -> f64 {
        (PAGES_PER_SLICE.0 + self.slices_cut).min(PAGES_PER_SLICE.1.max(pages_read / 20)) as f64
    }

    fn cut(&mut self, pages_read: u64) -> Option<Slice> {
        let source = self.uncut.iter().rposition(Option::is_some)?;
        let Uncut { mut span, edge, seconds_per_page, max_share } = self.uncut[source].take()?;
        let share = self.share(pages_read).min(max_share);
        let length = seconds_per_page.map(|seconds| ((share - SLACK) * seconds).ceil() as i64);
        // Well inside the caller's own bounds, so that no slice reaches past them.
        let fits = |length: &i64| span.to.or(self.end).is_none_or(|to| edge + length + length / 3 + 2 < to);
        let is_a_time = |cut: &i64| (0..Timestamp::MAX.as_second()).contains(&(cut * self.direction));
        if let Some(cut) =
            length.map(|length| length.max(2)).filter(fits).map(|length| edge + length).filter(is_a_time)
        {
            self.uncut[source] = Some(Uncut {
                span: Span { from: Some(cut), ..span },
                edge: cut,
                seconds_per_page,
                max_share,
            });
            span.to = Some(cut);
        }
        self.slices_cut += 1;
        Some(Slice {
            chain: Chain::new(self.position(span)),
            span,
            pages: 0,
            edge: None,
            last_widths: [0.0; 3],
            source,
        })
    }

    /// Its first second and the one after its last, since 1970.
    fn seconds(&self, span: Span) -> [Option<i64>; 2] {
        let [from, to] = [span.from, span.to].map(|edge| Some(edge? * self.direction));
        if self.direction > 0 { [from, to] } else { [to, from] }
    }

    fn position(&self, span: Span) -> Position {
        let [from, to] = self.seconds(span);
        // Unless each end is known to be in or out, slices overlap.
        let overlap = i64::from((self.from.bound, self.to.bound) != (Bound::Gte, Bound::Lt));
        let mut position = self.start.clone();
        for (filter, second) in [(self.from, from), (self.to, to.map(|to| to + overlap))] {
            let Some(time) = second.and_then(|second| Timestamp::from_second(second).ok()) else { continue };
            self.bounds(filter.bound.is_lower())
                .for_each(|looser| drop(looser.place.remove(&mut position.input)));
            filter.place.set(&mut position.input, written_as(time, filter.format));
        }
        position
    }

    fn is_within(&self, slice: &Slice, page: &Page) -> bool {
        let [from, to] = self.seconds(slice.span);
        let period = from.unwrap_or(i64::MIN)..=to.map_or(i64::MAX, |to| to + 1);
        page.times.as_ref().is_some_and(|times| times.iter().all(|time| period.contains(time)))
    }

    fn learn(&mut self, slice: &mut Slice, times: &[i64], has_more: bool) {
        slice.edge = times.iter().map(|time| time * self.direction).chain(slice.edge).min();
        let width = self.width(times);
        slice.last_widths = [width, slice.last_widths[0], slice.last_widths[1]];
        let Some(Uncut { seconds_per_page, .. }) = &mut self.uncut[slice.source] else { return };
        match has_more {
            true => *seconds_per_page = seconds_per_page.map(|usual| 0.8 * usual + 0.2 * width),
            false if slice.pages == 1 => *seconds_per_page = None,
            false => {}
        }
    }

    /// Whether the slice has so much left that it is to be cut anew.
    fn take_back(&mut self, slice: &Slice, times: &[i64], pages_read: u64, are_lanes_idle: bool) -> bool {
        let places = || times.iter().map(|time| time * self.direction);
        // A page that lies within one second says nothing of how far the rest reaches.
        let reached = places().max().filter(|reached| places().any(|place| place < *reached));
        let Some((edge, reached)) = slice.edge.zip(reached) else { return false };
        let behind = slice.pages as f64;
        // The widest of its last pages, since one or two narrow ones may be only a billing run.
        let seconds_per_page = slice.last_widths.into_iter().fold(1.0, f64::max);
        let ahead =
            slice.span.to.or(self.end).map_or(f64::INFINITY, |to| (to - reached) as f64 / seconds_per_page);
        let (most_ahead, max_share) = match are_lanes_idle && self.uncut.iter().all(Option::is_none) {
            true => (behind + LONG_TAIL, ((behind + ahead) / TAIL_PARTS).ceil()),
            false => (OVERFULL * self.share(pages_read).max(behind), f64::INFINITY),
        };
        let is_overfull = ahead > most_ahead;
        if is_overfull {
            self.uncut.push(Some(Uncut {
                span: slice.span,
                edge,
                seconds_per_page: Some(seconds_per_page),
                max_share,
            }));
        }
        is_overfull
    }
}
