//! What tells an agent when and why to call an operation: the handbook, wizards and skills.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Effect;
use crate::is_default;

/// The tools that a server with articles has, after its prefix.
pub const HELP_TOOLS: [&str; 2] = ["search_help", "get_help"];
/// The tools that a server with wizards has, after its prefix.
pub const WIZARD_TOOLS: [&str; 2] = ["list_wizards", "get_wizard"];

/// Each list is sorted by its items' first field.
#[derive(Debug)]
pub struct Guides {
    /// One of the handbooks' locales, if there are any.
    pub default_locale: &'static str,
    pub handbooks: &'static [Handbook],
    pub wizards: &'static [Wizard],
    pub skills: &'static [SkillFile],
}

#[derive(Debug)]
pub struct Handbook {
    pub locale: &'static str,
    /// A search index whose document numbers are positions in `articles`.
    pub index: &'static str,
    pub articles: &'static [Article],
}

#[derive(Debug)]
pub struct Article {
    /// The same in every locale.
    pub id: &'static str,
    pub title: &'static str,
    /// The page of the admin app that the article explains.
    pub route: Option<&'static str>,
    /// The ids of the wizards on that route.
    pub wizards: &'static [&'static str],
    /// Markdown, without the title.
    pub body: &'static str,
}

#[derive(Debug)]
pub struct Wizard {
    pub id: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub route: Option<&'static str>,
    /// [`WizardDetails`] as JSON.
    pub details: &'static str,
}

#[derive(Debug)]
pub struct SkillFile {
    /// Starts with the skill's name, as in `acme-settings/SKILL.md`.
    pub path: &'static str,
    pub text: &'static str,
}

/// The whole of a wizard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WizardDetails {
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<String>,
    pub prerequisites: Vec<String>,
    pub permissions: Vec<String>,
    pub steps: Vec<WizardStep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WizardStep {
    /// Its number from one, unless the wizard names it.
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub operations: Vec<StepOperation>,
    /// Input for the first operation. `${step_id.field.path}` is a value from an earlier step's reply.
    #[serde(skip_serializing_if = "is_default")]
    pub example: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepOperation {
    pub id: String,
    pub method: String,
    pub path: String,
    pub effect: Effect,
}
