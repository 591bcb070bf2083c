//! Looking around and deciding. A mind gets a [`Viewpoint`], never the world.

mod viewpoint;
mod vocabulary;
pub(crate) mod words;

use hearsay_knowledge::{
    Handle, Slot,
    mind::{Deliberation, Senses},
};
use hearsay_protocol::Position;
use serde::{Deserialize, Serialize};
pub use viewpoint::Viewpoint;
pub(crate) use vocabulary::{DeedFn, InputFn, Meaning, TargetsFn};
pub use vocabulary::{Vocabulary, Word};

use crate::{Presence, Seen, World, ecology, guild, rules::IDLE};

/// What an action is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    /// An actor in sight.
    Actor(Handle),
    /// A point on the map.
    Place(Position),
}

/// The working memory of thinking.
#[derive(Default)]
pub(crate) struct Thoughts {
    slots: Vec<Slot>,
    seen: Vec<Seen>,
    deliberation: Deliberation<Aim>,
}

/// How one action and target came by their score.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The action's name.
    pub action: String,
    /// Its target, if it has one.
    pub target: Option<Aim>,
    /// Its weight times every factor, and any loyalty.
    pub score: f32,
    /// Whether it would win.
    pub is_chosen: bool,
    /// Each input's word and value, and the factor that its curve makes of that.
    pub factors: Vec<(String, f32, f32)>,
}

impl Senses<Aim> for Viewpoint<'_> {
    #[inline]
    fn input_count(&self) -> usize {
        self.rules().minds.inputs.len()
    }

    #[inline]
    fn input(&self, input: usize, target: Option<Aim>) -> f32 {
        (self.rules().minds.inputs[input].1.run)(self, target)
    }

    #[inline]
    fn targets(&self, list: usize, targets: &mut Vec<Aim>) {
        (self.rules().minds.target_lists[list].1.run)(self, targets);
    }
}

impl World {
    /// An actor looks around, learns from what it sees, and unless a player steers it, decides.
    pub(crate) fn think(&mut self, actor: Handle, thoughts: &mut Thoughts) {
        let Some(body) = self.body(actor).filter(|body| body.presence == Presence::Active) else {
            return;
        };
        self.attend(body, &mut thoughts.slots, &mut thoughts.seen);
        ecology::notice(self, actor, &thoughts.seen);
        guild::notice(self, actor, &thoughts.seen);
        if !self.body_of(actor).is_steered {
            self.decide(actor, thoughts);
        }
    }

    fn decide(&mut self, actor: Handle, thoughts: &mut Thoughts) {
        let rules = self.rules.clone();
        let Some(mind) =
            rules.kind(self.body_of(actor).kind).mind.map(|mind| &rules.minds.minds[mind])
        else {
            return;
        };
        let before = self.rest_of(actor).choice;
        let choice = mind.mind.decide(
            &Viewpoint::new(self, actor, &thoughts.seen),
            before,
            &mut thoughts.deliberation,
        );
        let deed = choice.map(|choice| &mind.deeds[choice.action]);
        self.rest_mut(actor).choice = choice;
        let body = self.body_mut(actor);
        (body.errand_in, body.effort_percent) = (0, deed.map_or(100, |deed| deed.effort_percent));
        let action = deed.map_or(IDLE, |deed| deed.action);
        if body.action != action {
            self.edit_look(actor).action = action;
        }
        if choice.map(|choice| choice.action) != before.map(|choice| choice.action) {
            self.halt(actor);
        }
        if let Some((deed, choice)) = deed.zip(choice) {
            self.count_choice(action);
            (deed.run)(self, actor, choice.target);
        }
    }

    /// Every score that an actor's mind would give now. Asking changes nothing.
    pub fn explain(&self, actor: Handle) -> Vec<Explanation> {
        let Some(body) = self.body(actor) else { return Vec::new() };
        let minds = &self.rules.minds;
        let Some(mind) = self.rules.kind(body.kind).mind.map(|mind| &minds.minds[mind]) else {
            return Vec::new();
        };
        let mut thoughts = Thoughts::default();
        self.attend(body, &mut thoughts.slots, &mut thoughts.seen);
        let (viewpoint, current) =
            (Viewpoint::new(self, actor, &thoughts.seen), self.rest_of(actor).choice);
        let chosen = mind.mind.decide(&viewpoint, current, &mut thoughts.deliberation);
        let lines = mind.mind.explain(&viewpoint, current).into_iter();
        lines
            .map(|line| Explanation {
                action: self.rules.names.actions[mind.deeds[line.choice.action].action.index()]
                    .clone(),
                target: line.choice.target,
                score: line.score,
                is_chosen: Some(line.choice) == chosen,
                factors: line
                    .factors
                    .iter()
                    .map(|each| (minds.inputs[each.input].0.clone(), each.value, each.factor))
                    .collect(),
            })
            .collect()
    }
}
