//! What outlasts a call: the journal, the questions that wait for a person, and the audit log.

mod audit;
mod files;
pub mod journal;
mod pending;
pub mod stderr;
pub mod tables;

pub use audit::AuditLog;
pub use files::{folder_in, private_file, private_folder, state_folder};
pub use journal::Journal;
pub use pending::{PendingApproval, PendingApprovals};

use crate::model::{ConfigError, Variables};

pub struct Store {
    pub journal: Journal,
    pub pending: PendingApprovals,
    pub audit: AuditLog,
    pub exports: tables::Exports,
}

impl Store {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        Ok(Self {
            journal: Journal::read(variables)?,
            pending: PendingApprovals::default(),
            audit: AuditLog::read(variables)?,
            exports: tables::Exports::read(variables)?,
        })
    }
}
