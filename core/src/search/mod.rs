//! Search over documents that are known at build time.
//!
//! The generator feeds an [`IndexBuilder`] and emits its text; the runtime searches that text
//! where it lies, without loading it. `docs/search.md` explains the ranking.

mod action;
mod build;
mod lines;
mod query;
mod reading;
mod spelling;
mod terms;
#[cfg(test)]
mod tests;
mod thesaurus;
mod vocabulary;

pub use action::Action;
pub use build::{BuiltIndex, IndexBuilder, Traits};
pub use query::{Found, Hit, Index};
pub use terms::terms;
