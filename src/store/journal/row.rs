//! Rows and cells. A cell that isn't what its column holds is an error, never a default.

use std::time::SystemTime;

use tillgate_core::Decimal;

use super::approvals::Stage;
use super::clock;
use super::error::{JournalError, Result};
use crate::model::{State, WriteId};

/// No column is ever null.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cell {
    Integer(i64),
    Text(String),
}

/// Its cells are taken in the order of the statement's columns.
#[derive(Clone)]
pub struct Row(std::vec::IntoIter<Cell>);

impl Row {
    /// Empty text is null.
    pub fn take_json<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        let text = self.take::<Option<String>>()?;
        serde_json::from_str(text.as_deref().unwrap_or("null"))
            .map_err(|_| JournalError::Corrupt { expected: "JSON" })
    }

    pub fn take<T: FromCell>(&mut self) -> Result<T> {
        self.0.next().and_then(T::from_cell).ok_or(JournalError::Corrupt { expected: T::NAME })
    }
}

impl FromIterator<Cell> for Row {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self(Vec::from_iter(cells).into_iter())
    }
}

/// The first column of each row.
pub fn column<T: FromCell>(rows: Vec<Row>) -> Result<Vec<T>> {
    rows.into_iter().map(|mut row| row.take()).collect()
}

pub trait FromCell: Sized {
    const NAME: &'static str;

    fn from_cell(cell: Cell) -> Option<Self>;
}

macro_rules! cells {
    ($($type:ty, $name:literal, $cell:pat => $value:expr;)*) => {$(
        impl FromCell for $type {
            const NAME: &'static str = $name;

            fn from_cell(cell: Cell) -> Option<Self> {
                if let $cell = cell { $value } else { None }
            }
        }
    )*};
}

cells! {
    i64, "a number", Cell::Integer(number) => Some(number);
    WriteId, "a write's id", Cell::Integer(number) => Some(WriteId(number));
    SystemTime, "a time", Cell::Integer(micros) => Some(clock::time(micros));
    String, "text", Cell::Text(text) => Some(text);
    u32, "a format's number", Cell::Text(text) => text.parse().ok();
    Decimal, "an amount", Cell::Text(text) => text.parse().ok();
    State, "a write's state", Cell::Text(text) => State::named(&text);
    Stage, "an approval's stage", Cell::Text(text) => serde_json::from_value(text.into()).ok();
}

/// Empty text is how a column says that it has nothing.
impl<T: FromCell> FromCell for Option<T> {
    const NAME: &'static str = T::NAME;

    fn from_cell(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Text(text) if text.is_empty() => Some(None),
            cell => T::from_cell(cell).map(Some),
        }
    }
}
