//! The `[minds]` section. Inputs, targets and deeds are words from a [`Vocabulary`].

use hearsay_knowledge::mind::{Action, Consideration, Curve, Mind};
use hearsay_protocol::ActionId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, Fault, Fit, MAX_NAMES, WorldFile, one};
use crate::think::{DeedFn, InputFn, Meaning, TargetsFn, Vocabulary};

/// The most actions in one mind, and the most considerations in one action.
const MOST_ITEMS: usize = 256;

/// A way of choosing what to do: every action gets a score, and the best wins.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MindFile {
    /// The share by which the current action's score is raised, against dithering.
    #[serde(default = "default_loyalty")]
    pub loyalty: f32,
    /// Of two with equal scores, the earlier wins.
    #[serde(default)]
    pub actions: Vec<ActionFile>,
}

fn default_loyalty() -> f32 {
    0.1
}

/// Something that a mind can choose. Its score is `weight` times each consideration's factor.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActionFile {
    /// Its name. Whoever sees the actor is told it.
    pub name: String,
    /// The deed, such as `use:knife`, `go`, `flee`, `wander` or `idle`.
    pub does: String,
    /// A list of candidates, such as `enemies`. Each is scored apart.
    pub targets: Option<String>,
    /// The best score that it can reach.
    #[serde(default = "one::<f32>")]
    pub weight: f32,
    /// The share of its top speed at which the actor moves meanwhile.
    #[serde(default = "one::<f64>")]
    pub speed: f64,
    /// What raises or lowers its score.
    #[serde(default)]
    pub considerations: Vec<ConsiderationFile>,
}

/// An input from 0 to 1, passed through a curve.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsiderationFile {
    /// The input, such as `low:health` or `distance:20`.
    pub input: String,
    /// Turns the input into a factor of the score.
    #[serde(default)]
    pub curve: Curve,
}

/// Every mind of a world, compiled.
#[derive(Default)]
pub struct Minds {
    pub(crate) minds: Vec<MindRule>,
    /// Minds that write the same word share one entry, and so its cached value.
    pub(crate) inputs: Vec<(String, Meaning<InputFn>)>,
    pub(crate) target_lists: Vec<(String, Meaning<TargetsFn>)>,
}

pub(crate) struct MindRule {
    pub mind: Mind,
    /// What each of the mind's actions does once chosen.
    pub deeds: Vec<Deed>,
}

pub(crate) struct Deed {
    pub action: ActionId,
    pub effort_percent: u8,
    pub run: DeedFn,
}

impl Minds {
    pub(super) fn compile(file: &WorldFile, vocabulary: &Vocabulary, check: &mut Checker) -> Minds {
        let mut minds = Minds::default();
        check.at("minds", |check| {
            if file.minds.len() > MAX_NAMES {
                check.report(Fault::new(format!("there can be at most {MAX_NAMES} of these")));
            }
            for (name, mind) in file.minds.iter().take(MAX_NAMES) {
                check.at(name, |check| {
                    minds.add(mind, vocabulary, check);
                    check.each("actions", &mind.actions, |action, check| {
                        check.ok("does", check_use(action, name, file));
                    });
                });
            }
        });
        minds
    }

    fn add(&mut self, mind: &MindFile, vocabulary: &Vocabulary, check: &mut Checker) {
        let listed = &mind.actions[..check.within("actions", mind.actions.len(), 0..=MOST_ITEMS)];
        let actions =
            check.each("actions", listed, |action, check| self.action(action, vocabulary, check));
        let (actions, deeds) = actions.into_iter().flatten().unzip();
        let loyalty = check.within("loyalty", mind.loyalty, 0.0..=10.0);
        self.minds.push(MindRule { mind: Mind { actions, loyalty }, deeds });
    }

    fn action(
        &mut self,
        written: &ActionFile,
        vocabulary: &Vocabulary,
        check: &mut Checker,
    ) -> Option<(Action, Deed)> {
        let targets = written.targets.as_ref().map(|word| {
            let list =
                intern(&mut self.target_lists, word, || vocabulary.target_lists.read(word, check));
            check.ok("targets", list)
        });
        let weight = check.within("weight", written.weight, 0.0..=1e6);
        let mut action = Action { weight, targets, general: Vec::new(), targeted: Vec::new() };
        let listed = check.within("considerations", written.considerations.len(), 0..=MOST_ITEMS);
        check.each("considerations", &written.considerations[..listed], |consideration, check| {
            self.consider(consideration, &mut action, vocabulary, check);
        });
        let effort_percent =
            (check.within("speed", written.speed, 0.01..=1.0) * 100.0).round() as u8;
        let deed = vocabulary.deeds.read(&written.does, check).and_then(|deed| {
            with_targets(deed.needs_target, targets.is_some(), &written.does).map(|()| deed)
        });
        let run = check.ok("does", deed.map(Some))?.run;
        let id = ActionId(check.ok("name", check.names.actions.find("action", &written.name)));
        Some((action, Deed { action: id, effort_percent, run }))
    }

    fn consider(
        &mut self,
        written: &ConsiderationFile,
        action: &mut Action,
        vocabulary: &Vocabulary,
        check: &mut Checker,
    ) {
        if let Some(fault) = written.curve.fault() {
            check.fault("curve", Fault::new(fault));
        }
        let input = intern(&mut self.inputs, &written.input, || {
            vocabulary.inputs.read(&written.input, check)
        });
        let Some(input) = check.ok("input", input.map(Some)) else { return };
        let needs_target = self.inputs[input].1.needs_target;
        check.ok("input", with_targets(needs_target, action.targets.is_some(), &written.input));
        let list = if needs_target { &mut action.targeted } else { &mut action.general };
        list.push(Consideration { input, curve: written.curve.clone() });
    }
}

/// A `use` that could never work would otherwise be chosen again and again, to no effect.
fn check_use(action: &ActionFile, mind: &str, file: &WorldFile) -> Result<(), Fault> {
    let used = action.does.strip_prefix("use:").map(str::trim);
    let Some((name, ability)) = used.and_then(|name| file.abilities.get_key_value(name)) else {
        return Ok(());
    };
    let mut users =
        file.kinds.values().filter(|kind| kind.mind.as_deref() == Some(mind)).peekable();
    if users.peek().is_some() && !users.any(|kind| kind.abilities.contains(name)) {
        let fault = Fault::new(format!("no kind with this mind has the ability `{name}`"));
        return Err(fault.help("add it to the kind's `abilities`"));
    }
    with_targets(ability.target != Fit::User, action.targets.is_some(), &action.does)
}

fn with_targets(needs_target: bool, has_targets: bool, word: &str) -> Result<(), Fault> {
    if needs_target && !has_targets {
        return Err(Fault::new(format!("`{word}` needs a target"))
            .help("give the action `targets`, such as \"enemies\""));
    }
    Ok(())
}

fn intern<T>(
    table: &mut Vec<(String, T)>,
    word: &str,
    read: impl FnOnce() -> Result<T, Fault>,
) -> Result<usize, Fault> {
    if let Some(index) = table.iter().position(|(known, _)| known == word) {
        return Ok(index);
    }
    if table.len() == 4 * MAX_NAMES {
        return Err(Fault::new(format!("the minds use more than {} different words", table.len())));
    }
    table.push((word.to_owned(), read()?));
    Ok(table.len() - 1)
}
