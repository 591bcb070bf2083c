//! Measurements for whoever tunes a world. They are no part of its state and change nothing.

use std::collections::BTreeMap;

use hearsay_protocol::{ActionId, KindId, Reason, Tick};
use serde_json::{Map, Value, json};

use crate::{World, crew, ecology, guild};

/// When the population has been sampled this often, every other sample is dropped.
const MOST_SAMPLES: usize = 64;

#[derive(Default)]
pub(crate) struct Tally {
    /// Times chosen, by [`ActionId`].
    actions: Vec<u64>,
    deaths: BTreeMap<KindId, BTreeMap<String, u64>>,
    /// A count for each kind, at evenly spaced ticks.
    population: Vec<(Tick, Vec<u32>)>,
    next_sample: Tick,
    /// How many times the spacing of samples has doubled from one second.
    doublings: u32,
    pub refusals: BTreeMap<Reason, u64>,
    story: Option<Vec<(Tick, String)>>,
    pub ecology: ecology::EcologyTally,
    pub guilds: guild::GuildTally,
    pub crews: crew::CrewTally,
}

impl World {
    /// Starts keeping the lines that [`take_story`](Self::take_story) returns.
    pub fn keep_story(&mut self) {
        self.tally.story.get_or_insert_default();
    }

    /// The lines told since the last call, each with its tick.
    pub fn take_story(&mut self) -> Vec<(Tick, String)> {
        self.tally.story.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds a line to the story that `hearsay run --events` tells. `line` is called only then.
    pub fn tell(&mut self, line: impl FnOnce(&World) -> String) {
        if self.tally.story.is_some() {
            let line = (self.tick(), line(self));
            self.tally.story.get_or_insert_default().push(line);
        }
    }

    /// What has been measured since this process made or loaded the world.
    pub fn stats(&self) -> Map<String, Value> {
        let (tally, names) = (&self.tally, &self.rules.names);
        let actions: BTreeMap<_, _> =
            names.actions.iter().zip(&tally.actions).filter(|(_, count)| **count > 0).collect();
        let deaths: BTreeMap<_, _> = tally
            .deaths
            .iter()
            .filter_map(|(kind, causes)| Some((names.kinds.get(kind.index())?, causes)))
            .collect();
        let counts = |kind: usize| {
            tally
                .population
                .iter()
                .map(|(_, counts)| counts.get(kind).copied().unwrap_or(0))
                .collect::<Vec<_>>()
        };
        let population: BTreeMap<_, _> =
            names.kinds.iter().enumerate().map(|(kind, name)| (name, counts(kind))).collect();
        let seconds: Vec<_> =
            tally.population.iter().map(|(tick, _)| self.rules.seconds(tick.0)).collect();
        let mut stats = Map::from_iter([
            ("actions".into(), json!(actions)),
            ("deaths".into(), json!(deaths)),
            ("population".into(), json!(population)),
            ("population_seconds".into(), json!(seconds)),
        ]);
        ecology::stats(self, &mut stats);
        guild::stats(self, &mut stats);
        crew::stats(self, &mut stats);
        stats
    }

    /// How many orders have been refused for each reason, over the same time.
    pub fn refusals(&self) -> &BTreeMap<Reason, u64> {
        &self.tally.refusals
    }

    pub(crate) fn count_choice(&mut self, action: ActionId) {
        let counts = &mut self.tally.actions;
        counts.resize(counts.len().max(action.index() + 1), 0);
        counts[action.index()] += 1;
    }

    pub(crate) fn count_death(&mut self, kind: KindId, cause: &str) {
        *self.tally.deaths.entry(kind).or_default().entry(cause.to_owned()).or_default() += 1;
    }

    pub(crate) fn count_population(&mut self) {
        if self.tick() < self.tally.next_sample {
            return;
        }
        let mut counts = vec![0; self.rules.kinds.len()];
        self.bodies().for_each(|body| counts[body.kind.index()] += 1);
        let tally = &mut self.tally;
        tally.population.push((self.state.tick, counts));
        if tally.population.len() > MOST_SAMPLES {
            tally.population = tally.population.drain(..).step_by(2).collect();
            tally.doublings += 1;
        }
        tally.next_sample =
            Tick(self.state.tick.0 + (u64::from(self.rules.tick_rate) << tally.doublings));
    }
}
