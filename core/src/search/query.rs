//! Answers a query from the index text.

use std::cmp::Ordering;

use super::build::WEIGHT_STEPS;
use super::terms;

/// An index over `documents` documents, in the form of [`super::BuiltIndex`].
#[derive(Clone, Copy)]
pub struct Index<'a> {
    pub text: &'a str,
    pub documents: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub document: usize,
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Every document that matches, best first.
    pub hits: Vec<Hit>,
    /// Whether even the best hit answers little of the query.
    pub is_weak: bool,
}

impl<'a> Index<'a> {
    pub fn search(&self, query: &str) -> Found {
        let mut scores = vec![0.0; self.documents];
        let mut terms = terms(query);
        terms.sort();
        terms.dedup();
        let mut known = 0;
        for term in &terms {
            let postings = self.postings(term);
            known += usize::from(!postings.is_empty());
            let rarity =
                (1.0 + (self.documents - postings.len()) as f32 / (postings.len() as f32 + 0.5)).ln();
            for (document, weight) in postings {
                scores[document] += rarity * weight;
            }
        }
        let hits = scores.into_iter().enumerate().map(|(document, score)| Hit { document, score });
        let mut hits: Vec<Hit> = hits.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Found { hits, is_weak: known * 2 <= terms.len() }
    }

    fn postings(&self, term: &str) -> Vec<(usize, f32)> {
        let parse = |posting: &str| {
            let (document, weight) = posting.split_once(':')?;
            Some((document.parse().ok()?, f32::from(weight.parse::<u8>().ok()?) / WEIGHT_STEPS))
        };
        self.line(term).unwrap_or_default().split(' ').filter_map(parse).collect()
    }

    /// Binary search over the lines, by byte position.
    fn line(&self, term: &str) -> Option<&'a str> {
        let mut range = self.text;
        while !range.is_empty() {
            let middle = &range.as_bytes()[..range.len() / 2];
            let start = middle.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
            let (line, after) = range[start..].split_once('\n')?;
            let (found, postings) = line.split_once(' ')?;
            range = match term.cmp(found) {
                Ordering::Equal => return Some(postings),
                Ordering::Less => &range[..start],
                Ordering::Greater => after,
            };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::IndexBuilder;

    #[test]
    fn a_word_in_the_title_counts_for_more_and_any_form_of_it_is_found() {
        let mut builder = IndexBuilder::new([3.0, 1.0]);
        builder.add(["List charges", "Includes refunded ones"]);
        builder.add(["Create refund", "Returns money"]);
        builder.add(["Zip codes", "Überweisung"]);
        let built = builder.build();
        let index = Index { text: &built.0, documents: 3 };
        let hits = index.search("refunds").hits;
        assert_eq!(hits.iter().map(|hit| hit.document).collect::<Vec<_>>(), [1, 0]);
        assert_eq!(index.search("überweisung").hits[0].document, 2);
        assert_eq!(index.search("payout"), Found { hits: Vec::new(), is_weak: true });
    }
}
