//! An answer as a CSV file that a spreadsheet reads rightly.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;
use tempfile::NamedTempFile;
use tillgate_core::Decimal;
use tillgate_core::text::plain;

use super::Scales;
use crate::model::table::{AnswerColumn, CurrencyOf, Holds, Row};
use crate::model::{ConfigError, Digest, Variables, lock};
use crate::store::{folder_in, private_folder, state_folder};

const MAX_NAME_BYTES: usize = 100;
const MAX_FILE_BYTES: usize = 2 << 30;
const CALLER_FOLDER_DIGITS: usize = 16;
const MAX_NAMESAKES: usize = 1_000;
/// A spreadsheet keeps so many digits of a number.
const SPREADSHEET_DIGITS: usize = 15;

/// The folder that exports go to.
pub struct Exports {
    folder: Result<PathBuf, String>,
}

/// A finished export.
pub struct ExportedFile {
    /// Tells it from a namesake in another caller's folder.
    pub key: String,
    pub name: String,
    pub path: PathBuf,
    pub bytes: u64,
    pub made: SystemTime,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(
        "`export` must be a file's name such as december.csv: letters, digits, spaces, `-`, `_` and `.`, and no folder."
    )]
    BadName,
    #[error("There is no folder for exports. Set {0}.")]
    NoFolder(String),
    #[error(
        "`{0}` is in minor units, and nothing says of which currency. Select its currency too, or use money(n, currency)."
    )]
    NoCurrency(String),
    #[error("The export would be over {} GiB.", MAX_FILE_BYTES >> 30)]
    TooLarge,
    #[error("The export could not be written: {0}.")]
    Io(#[from] std::io::Error),
}

/// A file that has no name of its own until it is finished.
pub struct Export {
    writer: csv::Writer<NamedTempFile>,
    folder: PathBuf,
    stem: String,
    scales: Scales,
    pub rows: u64,
    bytes: usize,
}

impl Exports {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let folder = folder_in(variables, "EXPORT_DIR")?
            .or(state_folder(variables)?.map(|state| state.join("exports")));
        Ok(Self { folder: folder.ok_or_else(|| variables.name("EXPORT_DIR")) })
    }

    /// The name without `.csv`.
    pub fn stem(name: &str) -> Result<&str, ExportError> {
        let stem = [".csv", ".CSV"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let is_plain = stem.starts_with(char::is_alphanumeric)
            && stem.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
        Some(stem).filter(|stem| is_plain && stem.len() <= MAX_NAME_BYTES).ok_or(ExportError::BadName)
    }

    /// The local user's, or else those of all callers over HTTP, newest first. No link is followed.
    pub fn list(&self, is_local: bool) -> Vec<ExportedFile> {
        let Ok(root) = &self.folder else { return Vec::new() };
        let entries = |folder: &Path| {
            let all = std::fs::read_dir(folder).into_iter().flatten().flatten();
            all.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?)))
        };
        let is_callers =
            |name: &str| name.len() == CALLER_FOLDER_DIGITS && name.bytes().all(|it| it.is_ascii_hexdigit());
        let of_callers =
            entries(root).filter(|(name, it)| it.is_dir() && is_callers(name)).map(|(name, _)| name + "/");
        let folders = if is_local { vec![String::new()] } else { of_callers.collect() };
        let mut files = Vec::new();
        for folder in folders {
            for (name, about) in
                entries(&root.join(&folder)).filter(|(name, it)| it.is_file() && name.ends_with(".csv"))
            {
                let (key, made) =
                    (format!("{folder}{name}"), about.modified().unwrap_or(SystemTime::UNIX_EPOCH));
                files.push(ExportedFile { path: root.join(&key), bytes: about.len(), key, name, made });
            }
        }
        files.sort_by_key(|file| std::cmp::Reverse(file.made));
        files
    }

    /// Each caller over HTTP has a folder of their own, so that none learns another's names.
    pub fn begin(&self, caller: &str, name: &str, scales: Scales) -> Result<Export, ExportError> {
        let mut folder = self.folder.clone().map_err(ExportError::NoFolder)?;
        folder.extend(
            (!caller.is_empty()).then(|| Digest::of(&[caller]).as_str()[..CALLER_FOLDER_DIGITS].to_owned()),
        );
        private_folder(&folder)?;
        let mut file = NamedTempFile::new_in(&folder)?;
        // Without the mark, Excel reads UTF-8 as the system's own code page.
        file.write_all("\u{FEFF}".as_bytes())?;
        let writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .buffer_capacity(64 << 10)
            .from_writer(file);
        Ok(Export { writer, folder, stem: Self::stem(name)?.to_owned(), scales, rows: 0, bytes: 0 })
    }
}

impl Export {
    pub fn add(&mut self, columns: &[AnswerColumn], row: Row) -> Result<(), ExportError> {
        if self.rows == 0 {
            self.write_heading(columns)?;
        }
        let mut cells = Vec::new();
        for (column, value) in columns.iter().zip(&row) {
            let (cell, currency) = self.cell(column, value, &row)?;
            cells.push(cell);
            cells.extend(needs_currency(column).then(|| text_cell(&currency).into_owned()));
        }
        self.rows += 1;
        self.write(cells)
    }

    /// An answer that isn't whole says so in its name, which outlasts any message. A name that is taken gets a number.
    pub fn finish(mut self, columns: &[AnswerColumn], is_complete: bool) -> Result<PathBuf, ExportError> {
        if self.rows == 0 {
            self.write_heading(columns)?;
        }
        let mut file = self.writer.into_inner().map_err(|error| error.into_error())?;
        let mark = if is_complete { "" } else { ".incomplete" };
        for number in 1.. {
            let number_text = if number > 1 { format!("-{number}") } else { String::new() };
            let path = self.folder.join(format!("{}{number_text}{mark}.csv", self.stem));
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(std::path::absolute(path)?),
                Err(taken)
                    if taken.error.kind() == std::io::ErrorKind::AlreadyExists && number < MAX_NAMESAKES =>
                {
                    file = taken.file
                }
                Err(other) => return Err(other.error.into()),
            }
        }
        unreachable!("the last number returns")
    }

    fn write_heading(&mut self, columns: &[AnswerColumn]) -> Result<(), ExportError> {
        let names = columns.iter().flat_map(|column| {
            let currency = needs_currency(column).then(|| format!("{} currency", column.name));
            [Some(column.name.clone()), currency]
        });
        self.write(names.flatten().map(|name| text_cell(&name).into_owned()).collect())
    }

    fn write(&mut self, cells: Vec<String>) -> Result<(), ExportError> {
        self.bytes += cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
        if self.bytes > MAX_FILE_BYTES {
            return Err(ExportError::TooLarge);
        }
        Ok(self.writer.write_record(cells).map_err(std::io::Error::from)?)
    }

    /// With its currency, if it is an amount.
    fn cell(&self, column: &AnswerColumn, value: &Value, row: &Row) -> Result<(String, String), ExportError> {
        let text = if value.is_null() { String::new() } else { plain(value) };
        let is_number = |text: &str| text.parse::<Decimal>().is_ok();
        let amount = match &column.holds {
            Holds::Amount(_) if !is_number(&text) => None,
            Holds::Amount(CurrencyOf::Unknown) => return Err(ExportError::NoCurrency(column.name.clone())),
            Holds::Amount(CurrencyOf::Always(code)) => self.in_major_units(value, code),
            Holds::Amount(CurrencyOf::Column(at)) => {
                self.in_major_units(value, row[*at].as_str().unwrap_or_default())
            }
            Holds::MoneyObject { amount, currency } => {
                let object = serde_json::from_str::<Value>(&text)
                    .ok()
                    .filter(|it| it.as_object().is_some_and(|it| it.len() <= 2));
                object.and_then(|object| self.in_major_units(&object[amount], object[currency].as_str()?))
            }
            Holds::Money { .. } => {
                let parts =
                    text.split_once(' ').filter(|(number, code)| is_number(number) && !code.contains(' '));
                parts.map(|(number, code)| (number.to_owned(), code.to_owned()))
            }
            Holds::Number if is_number(&text) => Some((text.clone(), String::new())),
            Holds::Number | Holds::Other => None,
        };
        Ok(match amount {
            Some((number, code)) if loses_digits(&number) => (format!("'{number}"), code),
            Some(amount) => amount,
            None if value.is_f64() || value.is_number() && !loses_digits(&text) => (text, String::new()),
            None => (text_cell(&text).into_owned(), String::new()),
        })
    }

    /// Where the currency's decimal places aren't known, the cell is text that says so.
    fn in_major_units(&self, minor: &Value, code: &str) -> Option<(String, String)> {
        // An average has more digits than a spreadsheet keeps.
        let float = minor
            .as_f64()
            .filter(|_| minor.is_f64())
            .and_then(|it| format!("{it:.2}").parse::<Decimal>().ok());
        let (minor, code) =
            (float.map(|it| it.trimmed()).or_else(|| Decimal::from_json(minor))?, code.to_uppercase());
        let major =
            lock(&self.scales).get(&code).copied().flatten().map(|scale| minor.shift_down(scale).to_string());
        Some((major.unwrap_or_else(|| format!("minor units: {minor}")), code))
    }
}

fn needs_currency(column: &AnswerColumn) -> bool {
    match column.holds {
        Holds::Amount(CurrencyOf::Always(_)) | Holds::MoneyObject { .. } => true,
        Holds::Money { has_currency_column } => !has_currency_column,
        _ => false,
    }
}

/// Whether a spreadsheet would round this number.
pub fn loses_digits(number: &str) -> bool {
    let significant = number.trim_start_matches(['-', '0', '.']).trim_end_matches(['0', '.']);
    significant.bytes().filter(u8::is_ascii_digit).count() > SPREADSHEET_DIGITS
}

/// Text that a spreadsheet would run as a formula, or change into a number or a date, gets an apostrophe before it.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_changed = || {
        let has_leading_zero =
            text.starts_with('0') && text.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        text.parse::<Decimal>().is_ok()
            && (has_leading_zero || text.contains(['e', 'E']) || text.len() > SPREADSHEET_DIGITS)
    };
    let is_digits =
        |part: &str, most| (1..=most).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit());
    let is_like_a_date =
        text.split_once(['-', '/']).is_some_and(|(day, rest)| is_digits(day, 2) && is_digits(rest, 4));
    if is_formula || is_like_a_date || is_changed() { format!("'{text}").into() } else { text.into() }
}
