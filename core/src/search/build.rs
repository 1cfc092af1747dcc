//! Makes an index at build time, with the scoring done ahead.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use super::terms;

/// BM25's usual saturation and length normalization.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;
/// Weights are stored as whole numbers of this many steps to the unit.
pub(super) const WEIGHT_STEPS: f32 = 100.0;

/// Collects documents that all have the same `FIELDS`, such as a title and a body.
pub struct IndexBuilder<const FIELDS: usize> {
    field_weights: [f32; FIELDS],
    documents: Vec<[Vec<String>; FIELDS]>,
}

/// Lines of `term document:weight document:weight…`, sorted by term.
pub struct BuiltIndex(pub String);

impl<const FIELDS: usize> IndexBuilder<FIELDS> {
    pub fn new(field_weights: [f32; FIELDS]) -> Self {
        Self { field_weights, documents: Vec::new() }
    }

    /// Documents are numbered from zero in the order added.
    pub fn add(&mut self, fields: [&str; FIELDS]) {
        self.documents.push(fields.map(terms));
    }

    pub fn build(&self) -> BuiltIndex {
        let count = self.documents.len().max(1) as f32;
        let mean_lengths: [f32; FIELDS] = std::array::from_fn(|field| {
            (self.documents.iter().map(|document| document[field].len()).sum::<usize>() as f32 / count)
                .max(1.0)
        });
        let mut postings: BTreeMap<&str, String> = BTreeMap::new();
        for (number, document) in self.documents.iter().enumerate() {
            let mut frequencies: HashMap<&str, f32> = HashMap::new();
            for (field, terms) in document.iter().enumerate() {
                let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * terms.len() as f32 / mean_lengths[field];
                for term in terms {
                    *frequencies.entry(term).or_default() += self.field_weights[field] / length;
                }
            }
            for (term, frequency) in frequencies {
                let weight = (WEIGHT_STEPS * frequency / (frequency + SATURATION)).ceil();
                let _ = write!(postings.entry(term).or_default(), " {number}:{weight}");
            }
        }
        BuiltIndex(postings.iter().flat_map(|(term, list)| [term, list.as_str(), "\n"]).collect())
    }
}
