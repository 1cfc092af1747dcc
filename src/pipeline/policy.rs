//! Which operations are switched on.

use tillgate_core::catalog::{Category, Effect, Profile};
use tillgate_core::{Selector, did_you_mean};

use crate::config::{ConfigError, Variables, list};
use crate::{Call, Context, Flow, Halt, Operation};

pub struct Policy {
    /// The variable, if it is true.
    read_only: Option<String>,
    /// Each category that is off, and its flag.
    categories_off: Vec<(String, String)>,
    allow: Option<Patterns>,
    deny: Option<Patterns>,
}

struct Patterns {
    variable: String,
    selectors: Vec<Selector>,
}

impl Policy {
    pub fn read(
        variables: &Variables,
        profile: &Profile,
        operations: &[Operation],
    ) -> Result<Self, ConfigError> {
        let mut categories_off = Vec::new();
        for category in &profile.categories {
            if !variables.flag_named(&category.flag)?.unwrap_or(category.enabled) {
                categories_off.push((category.name.clone(), category.flag.clone()));
            }
        }
        let patterns =
            |key| variables.parse(key, |text| Patterns::parse(variables.name(key), text, operations));
        Ok(Self {
            read_only: variables.flag("READ_ONLY")?.unwrap_or(false).then(|| variables.name("READ_ONLY")),
            categories_off,
            allow: patterns("ALLOW")?,
            deny: patterns("DENY")?,
        })
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only.is_some()
    }

    pub fn is_on(&self, category: &Category) -> bool {
        self.categories_off.iter().all(|(name, _)| *name != category.name)
    }

    /// The category that would let card data in, if there is one and none such is on.
    pub fn barring_cards<'p>(&self, profile: &'p Profile) -> Option<&'p Category> {
        let mut for_cards = profile.categories.iter().filter(|category| !category.card_fields.is_empty());
        for_cards.next().filter(|first| !self.is_on(first) && !for_cards.any(|other| self.is_on(other)))
    }

    /// Whether a read may be off.
    pub fn is_selective(&self) -> bool {
        !self.categories_off.is_empty() || self.allow.is_some() || self.deny.is_some()
    }

    /// Why the operation is off, if it is.
    pub fn obstacle(&self, operation: &Operation, effect: Effect) -> Option<String> {
        if let Some(variable) = self.read_only.as_ref().filter(|_| effect != Effect::Read) {
            Some(format!("it is a write, and {variable} is set"))
        } else if let Some((name, flag)) =
            self.categories_off.iter().find(|(name, _)| Some(name.as_str()) == operation.category)
        {
            Some(format!("its category, {name}, needs {flag}=true"))
        } else if let Some(deny) = self.deny.as_ref().filter(|deny| deny.matches(operation)) {
            Some(format!("{} names it", deny.variable))
        } else {
            let allow = self.allow.as_ref().filter(|allow| !allow.matches(operation))?;
            Some(format!("{} leaves it out", allow.variable))
        }
    }

    pub fn check(&self, context: &Context, call: &Call) -> Flow<()> {
        if let Some(obstacle) = self.obstacle(call.operation, call.effect) {
            return Err(switched_off(&call.operation.route(), &obstacle));
        }
        if call.effect != Effect::Read && !context.caller.may_write {
            return Err(Halt::refused("Your access token has the read scope only, and this is a write."));
        }
        Ok(())
    }

    /// Refuses an operation that is off, before anything else is said of it.
    pub fn admit(&self, operation: &Operation) -> Flow<()> {
        self.obstacle(operation, operation.effect)
            .map_or(Ok(()), |obstacle| Err(switched_off(&operation.route(), &obstacle)))
    }
}

pub fn switched_off(subject: &str, obstacle: &str) -> Halt {
    Halt::refused(format!(
        "{subject} is switched off: {obstacle}. Only whoever runs this server can change that."
    ))
}

impl Patterns {
    /// A pattern that matches nothing is mistyped, and would leave open what it was meant to close.
    fn parse(variable: String, text: &str, operations: &[Operation]) -> Result<Self, String> {
        let selectors: Vec<Selector> = list(text).iter().map(|pattern| pattern.as_str().into()).collect();
        if selectors.is_empty() {
            return Err("has no pattern in it. Write one as in `POST /v1/payouts*`.".to_owned());
        }
        let is_idle = |selector: &&Selector| {
            !operations.iter().any(|operation| selector.matches(operation.selectable()))
        };
        if let Some(idle) = selectors.iter().find(is_idle) {
            let names = operations.iter().map(|operation| idle.naming(operation.selectable()));
            return Err(format!(
                "has `{idle}`, which matches no operation.{}",
                did_you_mean(&idle.to_string(), names)
            ));
        }
        Ok(Self { variable, selectors })
    }

    fn matches(&self, operation: &Operation) -> bool {
        self.selectors.iter().any(|selector| selector.matches(operation.selectable()))
    }
}
