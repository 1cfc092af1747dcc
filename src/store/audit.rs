//! Where the audit lines go.

use std::fs::File;
use std::io::Write;

use super::private_file;
use super::stderr::{self, IfFull};
use crate::model::{ConfigError, Variables};

pub enum AuditLog {
    Stderr,
    File(File),
    Off,
}

impl AuditLog {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let chosen = variables.parse("AUDIT_LOG", |text| match text {
            "stderr" => Ok(Self::Stderr),
            "off" => Ok(Self::Off),
            // Neither `${LOG}` nor `false` is meant as the name of a file.
            path if path.contains("${") || path.starts_with('~') || !path.contains(['/', '\\', '.']) => {
                Err("must be `stderr`, `off` or a file's path, with any `~` or `${…}` expanded.".to_owned())
            }
            path => {
                let file = private_file().append(true).open(path);
                file.map(Self::File).map_err(|error| format!("names a file that can't be written: {error}."))
            }
        })?;
        Ok(chosen.unwrap_or(Self::Stderr))
    }

    pub fn is_off(&self) -> bool {
        matches!(self, Self::Off)
    }

    /// Whether lines have nowhere to go for now. No write is then begun, since it might leave no trace.
    pub fn is_stalled(&self) -> bool {
        matches!(self, Self::Stderr) && stderr::is_stalled()
    }

    /// A line that its file won't take goes to stderr. There, that of a write which was sent is never dropped.
    pub fn append(&self, line: &impl serde::Serialize, was_sent: bool) {
        // One write, so that the lines of several processes don't mix.
        let text = serde_json::to_string(line).unwrap_or_default() + "\n";
        let is_handled = match self {
            Self::File(file) => Write::write_all(&mut &*file, text.as_bytes()).is_ok(),
            Self::Stderr => false,
            Self::Off => true,
        };
        if !is_handled {
            stderr::write(
                text.into(),
                if was_sent && matches!(self, Self::Stderr) { IfFull::Keep } else { IfFull::Drop },
            );
        }
    }
}
