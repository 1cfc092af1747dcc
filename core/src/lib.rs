//! What Tillgate's generator and its runtime both need, defined once.

pub mod catalog;
mod decimal;
mod field_path;
mod nearest;
pub mod schema;
pub mod search;
mod selector;
pub mod text;

pub use decimal::{Decimal, NotADecimal};
pub use field_path::{FieldPath, Step};
pub use nearest::{did_you_mean, is_typo_of, nearest};
pub use selector::{Selectable, Selector, glob_matches};

/// Lets `skip_serializing_if` leave out whatever a reader would fill in anyway.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
