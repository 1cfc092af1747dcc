//! Numbers words and terms, and stems each word once: build scripts run unoptimized.

use std::collections::HashMap;
use std::ops::Range;

use super::terms::tokens;

#[derive(Default)]
pub(super) struct Vocabulary {
    /// Each with its position in `terms`.
    pub words: Vec<(String, usize)>,
    pub terms: Vec<String>,
    pub term_numbers: HashMap<String, usize>,
    /// The words of each run of text between spaces.
    runs: HashMap<String, Range<usize>>,
}

impl Vocabulary {
    /// The positions in `words` of the words of `text`.
    pub fn read(&mut self, text: &str) -> Vec<usize> {
        let mut words = Vec::new();
        for run in text.split_ascii_whitespace() {
            words.extend(self.runs.get(run).cloned().unwrap_or_else(|| self.learn(run)));
        }
        words
    }

    fn learn(&mut self, run: &str) -> Range<usize> {
        let start = self.words.len();
        for token in tokens(run).into_iter().filter(|token| !token.is_stop_word) {
            let term = *self.term_numbers.entry(token.stem).or_insert_with_key(|stem| {
                self.terms.push(stem.clone());
                self.terms.len() - 1
            });
            self.words.push((token.word, term));
        }
        self.runs.insert(run.to_owned(), start..self.words.len());
        start..self.words.len()
    }
}
