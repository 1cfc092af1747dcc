//! Why the journal can't be used.

use std::fmt;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, JournalError>;

#[derive(Clone, Debug)]
pub enum JournalError {
    /// What the database or the system said.
    Storage(String),
    /// With the variable that would name a folder.
    NoFolder(String),
    Removed,
    Replaced,
    /// With its folder.
    Emptied(PathBuf),
    NewerFormat {
        found: u32,
        known: u32,
    },
    /// A cell is not what its column holds.
    Corrupt {
        expected: &'static str,
    },
}

macro_rules! storage_errors {
    ($($cause:ty),*) => {$(
        impl From<$cause> for JournalError {
            fn from(cause: $cause) -> Self {
                Self::Storage(cause.to_string())
            }
        }
    )*};
}

storage_errors!(std::io::Error, rusqlite::Error, serde_json::Error);

impl std::error::Error for JournalError {}

impl fmt::Display for JournalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("The journal can't be used: ")?;
        match self {
            Self::Storage(cause) => write!(f, "{cause}."),
            Self::NoFolder(variable) => write!(f, "this user has no state folder. Set {variable}."),
            Self::Removed => f.write_str("its files have been removed."),
            Self::Replaced => f.write_str(
                "it was removed or replaced while this server ran. Check recent writes on the platform, then restart the server.",
            ),
            Self::Emptied(folder) => write!(
                f,
                "its file has been emptied or removed, and with it what is known of recent writes. Restore it. To start afresh, check recent writes on the platform, and then remove the folder {}.",
                folder.display()
            ),
            Self::NewerFormat { found, known } => write!(
                f,
                "a newer version has upgraded it to format {found}, and this one reads format {known}. Upgrade this server."
            ),
            Self::Corrupt { expected } => write!(f, "it is damaged: where {expected} belongs, it has something else."),
        }
    }
}
