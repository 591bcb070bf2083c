//! The `[choices]` section: decisions that an outcome can put to an actor's side.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, Fault, Outcome, OutcomeFile, compile_outcomes};
use crate::choice::MAX_OPTIONS;

/// A decision that waits for an actor's side. No other side learns that it is open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChoiceFile {
    /// How long it stays open.
    pub seconds: f64,
    /// From 1 to 16. The first is taken if nobody chooses in time.
    pub options: Vec<OptionFile>,
}

/// One way to make a choice.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionFile {
    /// What players call it.
    pub name: String,
    /// What happens to the actor who chose.
    #[serde(default)]
    pub does: Vec<OutcomeFile>,
    /// What then happens to whoever offered the choice, wherever they are by now.
    #[serde(default)]
    pub to_offerer: Vec<OutcomeFile>,
}

/// A [`ChoiceFile`], compiled.
#[derive(Clone, Debug)]
pub(crate) struct ChoiceRule {
    pub ticks: u32,
    pub options: Vec<OptionRule>,
}

#[derive(Clone, Debug)]
pub(crate) struct OptionRule {
    pub name: String,
    pub does: Vec<Outcome>,
    pub to_offerer: Vec<Outcome>,
}

impl ChoiceFile {
    pub(super) fn compile(&self, check: &mut Checker) -> ChoiceRule {
        if !(1..=MAX_OPTIONS).contains(&self.options.len()) {
            check.fault("options", Fault::new(format!("a choice has 1 to {MAX_OPTIONS} options")));
        }
        let mut names = Vec::new();
        let options = check.each("options", &self.options, |option, check| {
            if names.contains(&option.name) {
                check.fault("name", Fault::new(format!("`{}` is an option twice", option.name)));
            }
            names.push(option.name.clone());
            OptionRule {
                name: option.name.clone(),
                does: compile_outcomes("does", &option.does, check),
                to_offerer: compile_outcomes("to_offerer", &option.to_offerer, check),
            }
        });
        ChoiceRule { ticks: check.ticks("seconds", self.seconds), options }
    }
}
