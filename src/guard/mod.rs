//! Pure decisions: what is on, what may be sent, who must agree, and what may be shown.

pub mod arguments;
mod blanks;
mod caps;
mod guesses;
mod identity;
pub mod mask;
pub mod measure;
mod policy;
mod ruling;
pub mod sql;
mod subject;
mod times;
pub mod verdict;

use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use tillgate_core::catalog::Approval;

pub use blanks::is_blank;
pub use caps::Caps;
pub use identity::{Destination, identify, storable};
pub use mask::Masker;
pub use policy::{Obstacle, Policy};
pub use ruling::{Ground, Refusal, Ruling, Terms, counted, rule};
pub use subject::{objects, parts};

use crate::model::{Catalog, ConfigError, Variables, currency_code};

/// The guards, as whoever runs the server has set them.
pub struct Guards {
    pub policy: Policy,
    pub caps: Caps,
    /// The account's, for a request that names none.
    pub currency: Option<String>,
    pub approval: Approval,
    pub approval_timeout: Duration,
    pub masker: Arc<Masker>,
}

impl Guards {
    pub fn read(
        variables: &Variables,
        catalog: &Catalog,
        secrets: Vec<SecretString>,
    ) -> Result<Self, ConfigError> {
        let approval = variables.read("APPROVAL", |text| match text.to_lowercase().as_str() {
            "person" => Ok(Approval::Person),
            "client" => Ok(Approval::Client),
            _ => Err("must be `person` or `client`."),
        })?;
        Ok(Self {
            policy: Policy::read(variables, catalog)?,
            caps: Caps::read(variables)?,
            currency: variables.read("CURRENCY", |text| {
                currency_code(&text.into()).ok_or("must be a currency's code, such as USD.")
            })?,
            approval: approval.unwrap_or(catalog.profile.approval),
            approval_timeout: variables.duration("APPROVAL_TIMEOUT", 120_000)?,
            masker: Arc::new(Masker::new(&catalog.profile, secrets)),
        })
    }
}
