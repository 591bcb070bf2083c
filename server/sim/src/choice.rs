//! Open choices: decisions that wait for one side, while the world runs on.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Done, OpenChoice, Reason, Refusal, codec};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Body, World, chance::Purpose};

/// The most options in one choice.
pub(crate) const MAX_OPTIONS: usize = 16;

/// The most choices that can wait for one actor.
const MAX_OPEN: usize = 8;

/// A choice that waits. The world keeps these by actor, each list in the order of names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub open: OpenChoice<Handle>,
    pub offerer: Handle,
}

/// A choice that has been made, by an order or by its deadline.
#[derive(Clone, Copy, Debug)]
pub struct Chosen<'a> {
    /// Who had to choose.
    pub actor: Handle,
    /// Who offered it. They may be gone by now.
    pub offerer: Handle,
    /// The name of the choice.
    pub choice: &'a str,
    /// The option taken.
    pub option: &'a str,
}

impl World {
    /// Puts a choice to an actor's side for some ticks, after which the first option is taken.
    /// [`Game::chosen`](crate::Game::chosen) is told the result.
    ///
    /// Nothing happens if the actor is gone, has eight choices open or one of this name, or if
    /// there are not from 1 to 16 options. Whoever offers is not told, since that is not theirs to know.
    pub fn offer(
        &mut self,
        actor: Handle,
        offerer: Handle,
        choice: &str,
        options: &[&str],
        ticks: u32,
    ) {
        if !self.body(actor).is_some_and(Body::is_standing)
            || !(1..=MAX_OPTIONS).contains(&options.len())
        {
            return;
        }
        let deadline = self.tick().after(ticks.max(1));
        let waiting = self.state.choices.entry(actor).or_default();
        if let Err(index) = waiting.binary_search_by(|held| held.open.name.as_str().cmp(choice))
            && waiting.len() < MAX_OPEN
        {
            let options = options.iter().map(|&option| option.to_owned()).collect();
            let open = OpenChoice { actor, name: choice.to_owned(), options, deadline };
            waiting.insert(index, Pending { open, offerer });
        }
    }

    /// Offers the world file's choice with this index.
    pub(crate) fn offer_written(&mut self, actor: Handle, offerer: Handle, choice: usize) {
        let rules = self.rules.clone();
        let rule = &rules.choices[choice];
        let options: Vec<_> = rule.options.iter().map(|option| option.name.as_str()).collect();
        self.offer(actor, offerer, &rules.names.choices[choice], &options, rule.ticks);
    }

    /// The choices that wait for the side of `viewer`.
    #[inline]
    pub fn open_choices<'a>(
        &'a self,
        viewer: &'a Body,
    ) -> impl Iterator<Item = &'a OpenChoice<Handle>> {
        let allies = if self.state.choices.is_empty() { &[] } else { self.allies(viewer) };
        let present = allies.iter().filter(|&&ally| self.body_of(ally).is_standing());
        present.filter_map(|ally| self.state.choices.get(ally)).flatten().map(|held| &held.open)
    }

    /// Stays the same for as long as [`Self::open_choices`] does.
    #[inline]
    pub(crate) fn choices_checksum(&self, viewer: &Body) -> u64 {
        self.open_choices(viewer).fold(0, |sum: u64, open| {
            let mut bytes = Vec::new();
            codec::encode(open, &mut bytes);
            sum.wrapping_add(xxh3_64(&bytes))
        })
    }

    /// Makes a choice of the side of `chooser`. Another side's is refused as if it did not exist.
    pub(crate) fn choose(
        &mut self,
        chooser: Handle,
        actor: Handle,
        choice: &str,
        option: &str,
    ) -> Result<Done<Handle>, Refusal> {
        let open = self
            .open_choices(self.body_of(chooser))
            .find(|open| open.actor == actor && open.name == choice)
            .ok_or_else(|| Reason::Invalid.because("your side has no such choice to make"))?;
        if open.options.iter().all(|offered| offered != option) {
            return Err(
                Reason::Invalid.because(format!("the options are {}", open.options.join(", ")))
            );
        }
        let settled = self.take_choices(actor, |open| open.name == choice);
        let actors = settled.iter().flat_map(|pending| self.settle(pending, option)).collect();
        Ok(Done { uses: 0, actors })
    }

    /// Takes the first option of each choice whose deadline has come, and drops those of the dead.
    pub(crate) fn expire_choices(&mut self) {
        let (now, actors) = (self.tick(), &self.state.actors);
        self.state.choices.retain(|actor, _| actors.get(*actor).is_some());
        let is_due = |open: &OpenChoice<Handle>| open.deadline <= now;
        let due = self
            .state
            .choices
            .iter()
            .filter(|(_, held)| held.iter().any(|each| is_due(&each.open)));
        for actor in due.map(|(actor, _)| *actor).collect::<Vec<_>>() {
            for pending in self.take_choices(actor, is_due) {
                self.settle(&pending, &pending.open.options[0]);
            }
        }
    }

    fn take_choices(
        &mut self,
        actor: Handle,
        wanted: impl Fn(&OpenChoice<Handle>) -> bool,
    ) -> Vec<Pending> {
        let held = self.state.choices.remove(&actor).unwrap_or_default();
        let (taken, kept): (_, Vec<_>) = held.into_iter().partition(|each| wanted(&each.open));
        self.state.choices.extend((!kept.is_empty()).then_some((actor, kept)));
        taken
    }

    /// Returns whom the option made where the chooser stands.
    fn settle(&mut self, pending: &Pending, option: &str) -> Vec<Handle> {
        let (rules, mut made) = (self.rules.clone(), Vec::new());
        let (actor, offerer, choice) = (pending.open.actor, pending.offerer, &*pending.open.name);
        let written = rules.names.choices.iter().position(|name| name == choice);
        let mut options = written.iter().flat_map(|&index| &rules.choices[index].options);
        if let Some(rule) = options.find(|rule| rule.name == option) {
            let mut dice = self.dice(actor, Purpose::named(choice).number(0));
            self.befall(&rule.does, actor, offerer, &mut dice, &mut made);
            // Whether the offerer still lives, and what becomes of them, is not the chooser's to know.
            self.befall(&rule.to_offerer, offerer, actor, &mut dice, &mut Vec::new());
        }
        let chosen = Chosen { actor, offerer, choice, option };
        self.with_game(|game, world| game.chosen(world, chosen));
        made
    }
}
