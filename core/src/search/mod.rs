//! Keyword search over documents that are known at build time.
//!
//! The generator feeds an [`IndexBuilder`] and emits its text; the runtime searches that text
//! where it lies, without loading it.

mod build;
mod query;
mod terms;

pub use build::{BuiltIndex, IndexBuilder};
pub use query::{Found, Hit, Index};
pub use terms::terms;
