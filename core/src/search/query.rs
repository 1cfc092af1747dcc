//! Ranks documents for a query.

use std::collections::BTreeMap;

use super::Action;
use super::lines::{DEPRECATED, JOINER, Lines, Posting, exact_name_key, loose_name_key, pair_key};
use super::reading::{Query, Reading};
use crate::text::prefix;

const MAX_QUERY_BYTES: usize = 1024;
const SUBJECT_BONUS: f32 = 0.8;
const ACTION_BONUS: f32 = 1.1;
const BONUS_PER_WORD: f32 = 0.2;
const PAIR_WEIGHT: f32 = 0.2;
/// What each word of a phrase earns, against a word that stands alone.
const PHRASE_WEIGHT: f32 = 0.85;
/// A match of this weight, about one mention in a description, shows that a word is known.
const SURE_MATCH: f32 = 0.4;
const MIN_CONFIDENCE: f32 = 0.7;

/// An index over `documents` documents, in the form of [`super::BuiltIndex`].
#[derive(Clone, Copy)]
pub struct Index<'a> {
    pub text: &'a str,
    pub documents: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Every document that matches, best first.
    pub hits: Vec<Hit>,
    /// Whether even the best hits answer little of the query.
    pub is_weak: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub document: usize,
    pub score: f32,
}

impl Index<'_> {
    pub fn search(&self, query: &str) -> Found {
        let (lines, text) = (Lines(self.text), prefix(query.trim_start(), MAX_QUERY_BYTES));
        let query = Query::read(lines, text);
        let mut ranking = Ranking {
            lines,
            terms: BTreeMap::new(),
            familiarity: Vec::new(),
            evidence: vec![Evidence::default(); self.documents],
        };
        ranking.weigh_words(&query);
        ranking.weigh_pairs(&query);
        ranking.weigh_subjects();
        ranking.weigh_actions(&query);

        let mut scores: Vec<f32> = ranking.evidence.iter().map(Evidence::score).collect();
        ranking.demote_deprecated(&mut scores);
        let named = named(lines, text);
        let best = scores.iter().copied().fold(1.0, f32::max);
        named.iter().for_each(|document| scores[*document] += 2.0 * best);

        let hits = scores.into_iter().enumerate().map(|(document, score)| Hit { document, score });
        let mut hits: Vec<Hit> = hits.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Found { is_weak: named.is_empty() && ranking.is_weak(&hits), hits }
    }
}

/// The documents that `text` names.
fn named(lines: Lines<'_>, text: &str) -> Vec<usize> {
    let exact = exact_name_key(text);
    lines.documents(&if lines.has(&exact) { exact } else { loose_name_key(text) }).collect()
}

struct Ranking<'a> {
    lines: Lines<'a>,
    terms: BTreeMap<&'a str, Term>,
    /// By document.
    evidence: Vec<Evidence>,
    /// For each topic of the query, how well any document knows it, from 0 to 1.
    familiarity: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The sum, over the query's words, of each one's best match.
    words: f32,
    /// How many of the query's words it answers, with a part for each doubtful one.
    answered: f32,
    /// How many of the query's topics it mentions at all.
    topics: usize,
    /// How much of its subject the query mentions, from 0 to 1.
    subject: f32,
    /// How well its action is the one asked for, from 0 to 1.
    action: f32,
}

impl Evidence {
    fn score(&self) -> f32 {
        self.words
            * (1.0 + SUBJECT_BONUS * self.subject)
            * (1.0 + ACTION_BONUS * self.action)
            * (1.0 + BONUS_PER_WORD * self.answered)
    }
}

struct Term {
    postings: Vec<Posting>,
    /// For each posting, the strongest reading that led to it.
    reached: Vec<f32>,
    rarity: f32,
}

impl Term {
    fn load(lines: Lines<'_>, term: &str, documents: usize) -> Self {
        let postings = lines.postings(term);
        // By weight, so that a field which every request has doesn't make its name a common word.
        let frequency: f32 = postings.iter().map(|posting| posting.weight).sum();
        let rarity = (1.0 + documents as f32 / (frequency + 1.0)).ln();
        Self { reached: vec![0.0; postings.len()], postings, rarity }
    }

    fn position(&self, document: usize) -> Option<usize> {
        self.postings.binary_search_by_key(&document, |posting| posting.document).ok()
    }
}

impl<'a> Ranking<'a> {
    fn weigh_words(&mut self, query: &'a Query) {
        for term in query.readings.iter().flat_map(|reading| reading.terms.split(JOINER)) {
            self.terms.entry(term).or_insert_with(|| Term::load(self.lines, term, self.evidence.len()));
        }
        // By document: the best score for the token at hand, and the surest match.
        let mut matches = vec![(0.0_f32, 0.0_f32); self.evidence.len()];
        for (at, token) in query.tokens.iter().enumerate() {
            let mut readings =
                query.readings.iter().filter(|reading| reading.tokens.contains(&at)).peekable();
            if readings.peek().is_none()
                || query.tokens[..at].iter().any(|earlier| earlier.stem == token.stem)
            {
                continue;
            }
            let own_rarity = self.terms.get(token.stem.as_str()).map_or(f32::MAX, |term| term.rarity);
            for reading in readings {
                let rarity =
                    reading.terms.split(JOINER).map(|term| self.terms[term].rarity).fold(0.0, f32::max);
                // A rare synonym of a common word says no more than the word did.
                let worth =
                    if reading.tokens.len() == 1 { rarity.min(own_rarity) } else { rarity * PHRASE_WEIGHT };
                self.follow(reading, |document, weight| {
                    let (score, sureness) = &mut matches[document];
                    *score = score.max(reading.strength * weight * worth);
                    *sureness = sureness.max(reading.strength * weight);
                });
            }
            let is_topic = query.is_topic(at);
            let mut known = 0.0_f32;
            for (evidence, found) in self.evidence.iter_mut().zip(&mut matches) {
                let (score, sureness) = std::mem::take(found);
                evidence.words += score;
                evidence.answered += sureness.sqrt();
                evidence.topics += usize::from(is_topic && score > 0.0);
                known = known.max(sureness);
            }
            self.familiarity.extend(is_topic.then_some((known / SURE_MATCH).min(1.0)));
        }
    }

    /// Visits the documents that have all the terms of `reading`, with the weight of the weakest.
    fn follow(&mut self, reading: &Reading, mut visit: impl FnMut(usize, f32)) {
        let names = || reading.terms.split(JOINER);
        let mut terms = names().map(|name| &self.terms[name]);
        let mut common = terms.next().map(|term| term.postings.clone()).unwrap_or_default();
        for term in terms {
            common.retain_mut(|posting| {
                let found = term.position(posting.document);
                found.inspect(|at| posting.weight = posting.weight.min(term.postings[*at].weight)).is_some()
            });
        }
        for name in names() {
            let Some(term) = self.terms.get_mut(name) else { continue };
            for posting in &common {
                if let Some(at) = term.position(posting.document) {
                    term.reached[at] = term.reached[at].max(reading.strength);
                }
            }
        }
        common.iter().for_each(|posting| visit(posting.document, posting.weight));
    }

    /// Words that are neighbours in the query and in a title are likely one name.
    fn weigh_pairs(&mut self, query: &Query) {
        let stems: Vec<&str> = query
            .tokens
            .iter()
            .filter(|token| !token.is_stop_word)
            .map(|token| token.stem.as_str())
            .collect();
        for pair in stems.windows(2) {
            let term = Term::load(self.lines, &pair_key(pair[0], pair[1]), self.evidence.len());
            for posting in &term.postings {
                self.evidence[posting.document].words += PAIR_WEIGHT * term.rarity * posting.weight;
            }
        }
    }

    fn weigh_subjects(&mut self) {
        for term in self.terms.values() {
            for (posting, reached) in term.postings.iter().zip(&term.reached) {
                self.evidence[posting.document].subject += posting.share * reached;
            }
        }
    }

    fn weigh_actions(&mut self, query: &Query) {
        for action in Action::ALL {
            let fits = Action::ALL.map(|wanted| query.wanted[wanted as usize] * action.serves(wanted));
            let fit = fits.into_iter().fold(0.0, f32::max);
            for document in self.lines.documents(action.key()) {
                let evidence = &mut self.evidence[document];
                evidence.action = evidence.action.max(fit);
            }
        }
    }

    /// No deprecated document comes before the best current one that has all the query's topics.
    fn demote_deprecated(&self, scores: &mut [f32]) {
        let deprecated: Vec<usize> = self.lines.documents(DEPRECATED).collect();
        let is_successor = |document: &usize| {
            self.evidence[*document].topics == self.familiarity.len()
                && deprecated.binary_search(document).is_err()
        };
        let successor =
            (0..scores.len()).filter(is_successor).map(|document| scores[document]).fold(0.0, f32::max);
        let best = deprecated.iter().map(|document| scores[*document]).fold(0.0, f32::max);
        if successor > 0.0 && best >= successor {
            deprecated.iter().for_each(|document| scores[*document] *= 0.99 * successor / best);
        }
    }

    /// Good queries have unknown words too, such as names, so a hit on their subject makes up for some.
    fn is_weak(&self, hits: &[Hit]) -> bool {
        let mut best = hits.iter().take(3).map(|hit| &self.evidence[hit.document]);
        let familiar = self.familiarity.iter().sum::<f32>() / self.familiarity.len().max(1) as f32;
        !best.any(|evidence| {
            evidence.topics == self.familiarity.len() || familiar + evidence.subject / 2.0 >= MIN_CONFIDENCE
        })
    }
}
