//! Who may approve for others, and when they must.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tillgate_core::catalog::Role;

use super::caps::Cap;
use crate::model::{ConfigError, History, Money, PreparedWrite, Variables, list, lock};

/// All who hold the shared token are this one caller.
pub const TOKEN_HOLDER: &str = "http-token";
/// `<P>_APPROVERS_FILE` is read again after so long, so that an edit needs no restart.
const FRESH_FOR: Duration = Duration::from_millis(100);

pub struct Approvers {
    variables: Variables,
    /// Settled at the start, so that an emptied file lets nobody approve, rather than anybody.
    is_set: bool,
    names: Mutex<(Instant, Vec<String>)>,
    pub above: Option<Cap>,
    needed: Option<u32>,
}

impl Approvers {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let names = list(&variables.text_or_file("APPROVERS")?.unwrap_or_default());
        let above =
            variables.read("APPROVERS_ABOVE", |text| Cap::parse(variables.name("APPROVERS_ABOVE"), text))?;
        let needed = variables.number("APPROVERS_NEEDED", 1..=20)?.map(|needed| needed as u32);
        let distinct = (0..names.len())
            .filter(|at| !names[..*at].iter().any(|other| Self::is_same(other, &names[*at])))
            .count();
        let list = variables.name("APPROVERS");
        match needed {
            _ if names.is_empty() && above.is_some() => {
                Err(variables.error("APPROVERS_ABOVE", format!("is of no use without {list}.")))
            }
            Some(needed) if needed as usize > distinct => {
                Err(variables.error("APPROVERS_NEEDED", format!("is more than {list} names.")))
            }
            _ => Ok(Self {
                variables: variables.clone(),
                is_set: !names.is_empty(),
                names: Mutex::new((Instant::now(), names)),
                above,
                needed,
            }),
        }
    }

    pub fn is_set(&self) -> bool {
        self.is_set
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = lock(&self.names);
        if self.is_set && names.0.elapsed() > FRESH_FOR {
            *names = (
                Instant::now(),
                list(&self.variables.text_or_file("APPROVERS").ok().flatten().unwrap_or_default()),
            );
        }
        names.1.clone()
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().iter().any(|known| known == name)
    }

    /// Whether two names may be one person's.
    pub fn is_same(one: &str, other: &str) -> bool {
        one.to_lowercase() == other.to_lowercase()
    }

    /// How many must approve what this caller asks for. Where it isn't known who that is, it may be one of them.
    pub fn needed_for(&self, caller: &str) -> u32 {
        self.needed.unwrap_or(if caller.is_empty() || caller == TOKEN_HOLDER { 2 } else { 1 })
    }

    /// Whether the requester's own yes is not enough.
    pub fn must_approve(&self, write: &PreparedWrite, history: &History) -> bool {
        let movement = &write.movement;
        let is_unmeasured = movement.unmeasured.is_some()
            || movement.recurs
            || (movement.role == Role::Set && movement.amounts.is_empty());
        let on_subject = history
            .on_subject
            .iter()
            .map(|(currency, total)| Money { value: total.clone(), currency: currency.clone() });
        self.is_set
            && write.is_money()
            && (self.above.is_none()
                || is_unmeasured
                || movement.money().into_iter().chain(on_subject).any(|money| self.is_above(&money)))
    }

    /// A currency that is left out has no threshold to be under.
    pub fn is_above(&self, money: &Money) -> bool {
        self.is_set
            && self
                .above
                .as_ref()
                .and_then(|cap| cap.limits.get(&money.currency))
                .is_none_or(|limit| money.value > *limit)
    }
}
