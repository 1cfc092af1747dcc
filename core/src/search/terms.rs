//! From text to the terms that are indexed and looked up.

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::words;

const STOP_WORDS: [&str; 24] = [
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "is", "it", "me", "my", "of", "on",
    "or", "our", "that", "the", "this", "to", "with",
];

/// The stems of the words in `text`, in order.
pub fn terms(text: &str) -> Vec<String> {
    let stem = |word: String| {
        let is_russian = word.starts_with(|c| matches!(c, 'а'..='я' | 'ё'));
        let stemmer = Stemmer::create(if is_russian { Algorithm::Russian } else { Algorithm::English });
        stemmer.stem(&word.replace('ё', "е")).into_owned()
    };
    let kept = words(text).into_iter().filter(|word| !STOP_WORDS.contains(&word.as_str()));
    kept.map(stem).collect()
}
