//! Errors and warnings, each with its place, gathered so that one run reports them all.

use std::fmt;

use indexmap::IndexSet;
use tillgate_core::text::is_invisible;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// A file, with a line or a JSON pointer.
    pub place: String,
    /// What is wrong, and the fix.
    pub message: String,
}

impl Diagnostic {
    pub fn new(place: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { place: place.to_string(), message: message.into() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Both quote the spec, whose text must not drive a terminal or start a line of Cargo's.
        format!("{}: {}", self.place, self.message).chars().try_for_each(|c| {
            if c.is_control() || is_invisible(c) {
                write!(f, "{}", c.escape_default())
            } else {
                write!(f, "{c}")
            }
        })
    }
}

/// Everything that stopped a run.
#[derive(Clone, PartialEq)]
pub struct Errors(pub Vec<Diagnostic>);

impl From<Diagnostic> for Errors {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(|error| format!("error: {error}")).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// As [`fmt::Display`], since this is what `unwrap` and `fn main() -> Result` print.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Errors {}

#[derive(Default)]
pub(crate) struct Report {
    pub errors: IndexSet<Diagnostic>,
    pub warnings: IndexSet<Diagnostic>,
}

impl Report {
    pub fn error(&mut self, place: impl fmt::Display, message: impl Into<String>) {
        self.errors.insert(Diagnostic::new(place, message));
    }

    pub fn warn(&mut self, place: impl fmt::Display, message: impl Into<String>) {
        self.warnings.insert(Diagnostic::new(place, message));
    }

    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.insert(error)).ok()
    }

    /// `value` with the warnings, if nothing went wrong.
    pub fn finish<T>(self, value: Option<T>) -> Result<(T, Vec<Diagnostic>), Errors> {
        match value.filter(|_| self.errors.is_empty()) {
            Some(value) => Ok((value, self.warnings.into_iter().collect())),
            None => Err(Errors(self.errors.into_iter().collect())),
        }
    }
}
