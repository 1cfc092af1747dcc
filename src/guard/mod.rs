//! Pure decisions: what is on, what may be sent, who must agree, and what may be shown.

mod approvers;
pub mod arguments;
pub mod batch;
mod blanks;
mod caps;
mod card_data;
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

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use tillgate_core::Decimal;
use tillgate_core::catalog::Approval;

pub use approvers::{Approvers, TOKEN_HOLDER};
pub use blanks::is_blank;
pub use caps::{Cap, Caps};
pub use card_data::holds_card_data;
pub use identity::{Destination, identify, spending_scopes, storable};
pub use mask::Masker;
pub use policy::{Obstacle, Policy};
pub use ruling::{Ground, Refusal, Ruling, Terms, counted, rule};
pub use subject::{objects, parts};

use crate::model::{Catalog, ConfigError, Variables, currency_code};

const DAY_MILLIS: u64 = 86_400_000;

/// The guards, as whoever runs the server has set them.
pub struct Guards {
    pub policy: Policy,
    pub caps: Caps,
    /// The account's, for a request that names none.
    pub currency: Option<String>,
    pub approval: Approval,
    pub approval_timeout: Duration,
    pub approvers: Approvers,
    pub masker: Arc<Masker>,
}

impl Guards {
    /// A code is soon out of date, however long an approval may wait.
    pub fn code_timeout(&self) -> Duration {
        self.approval_timeout.min(Duration::from_secs(600))
    }

    /// By currency: up to how much a subject's day decides who must approve.
    pub fn thresholds(&self) -> Option<BTreeMap<String, Decimal>> {
        let mut limits: Vec<_> = [&self.caps.approve_above, &self.approvers.above]
            .into_iter()
            .flatten()
            .flat_map(|cap| cap.limits.clone())
            .collect();
        limits.sort();
        Some(limits.into_iter().collect::<BTreeMap<_, _>>()).filter(|limits| !limits.is_empty())
    }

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
            approval_timeout: Duration::from_millis(
                variables.number("APPROVAL_TIMEOUT", 1..=7 * DAY_MILLIS)?.unwrap_or(DAY_MILLIS),
            ),
            approvers: Approvers::read(variables)?,
            masker: Arc::new(Masker::new(&catalog.profile, secrets)),
        })
    }
}
