//! `hearsay bench`: the real tick and frame path into memory, on one thread.

use std::fmt;

use anyhow::ensure;
use clap::Args;
use hearsay_protocol::{Change, Order};
use hearsay_replication::DEFAULT_BUDGET_BYTES;
use hearsay_sim::GameBox;
use serde::Serialize;

use super::{
    BadInput, WorldArgs,
    report::{self, Durations, Spread},
};
use crate::{Harness, realm::ConnectionId};

/// Clients read after this many ticks, and not after each, so that the timed ticks run as a
/// server's do, without a thousand clients' copies passing through the processor's cache between.
const TICKS_PER_READING: u32 = 20;

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    world: WorldArgs,
    /// How many players. The world is laid out for as many.
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    players: u32,
    /// Ticks to run before measuring.
    #[arg(long, default_value_t = 100, value_name = "TICKS")]
    warm_up: u32,
    /// Ticks to measure.
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
    /// Bytes a tick for each player.
    #[arg(long, default_value_t = DEFAULT_BUDGET_BYTES, value_name = "BYTES")]
    budget: usize,
}

#[derive(Serialize)]
struct Report {
    players: u32,
    actors: usize,
    seen_per_player: f64,
    simulate_ms: Spread,
    replicate_ms: Spread,
    bytes_per_player_tick: f64,
    largest_frame_bytes: usize,
    /// The longest that any change in sight was seen to wait for room in a frame.
    longest_deferral_ms: f64,
    /// How many times a client's copy was compared with its view.
    comparisons: u64,
    mismatches: u64,
}

#[derive(Default)]
struct Measures {
    simulate: Durations,
    replicate: Durations,
    bytes: usize,
    largest_frame_bytes: usize,
    longest_deferral_ticks: u64,
    comparisons: u64,
    mismatches: u64,
}

impl Bench {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let mut test =
            Harness::new(self.world.clone().for_players(self.players as usize).create(game)?);
        test.realm().set_budget(self.budget);
        let players = seat_players(&mut test, self.players)?;
        let warm_up = measure(&mut test, &players, self.warm_up);
        let measures = measure(&mut test, &players, self.ticks);
        let seen: usize =
            players.iter().map(|&player| test.client(player).replica.actors().len()).sum();
        let report = Report {
            players: self.players,
            actors: test.world().actor_count(),
            seen_per_player: seen as f64 / f64::from(self.players),
            simulate_ms: measures.simulate.spread(),
            replicate_ms: measures.replicate.spread(),
            bytes_per_player_tick: measures.bytes as f64
                / f64::from(self.players)
                / f64::from(self.ticks),
            largest_frame_bytes: measures.largest_frame_bytes,
            longest_deferral_ms: test.world().rules().seconds(measures.longest_deferral_ticks)
                * 1000.0,
            comparisons: warm_up.comparisons + measures.comparisons,
            mismatches: warm_up.mismatches + measures.mismatches,
        };
        report::print(&report, json)?;
        ensure!(report.mismatches == 0, "some clients' copies were wrong");
        Ok(())
    }
}

/// Players ask for each role in turn. One who is refused asks for the next.
fn seat_players(test: &mut Harness, count: u32) -> anyhow::Result<Vec<ConnectionId>> {
    let roles = test.world().rules().names.roles.to_vec();
    let players: Vec<_> = (0..count).map(|index| test.join(&format!("player {index}"))).collect();
    let mut unseated = players.clone();
    for round in 0..roles.len() {
        for (index, &player) in players.iter().enumerate() {
            if test.actor(player) == Default::default() {
                test.order(
                    player,
                    Order::Take { role: roles[(index + round) % roles.len()].clone() },
                );
            }
        }
        test.tick();
        unseated.retain(|&player| test.actor(player) == Default::default());
        if unseated.is_empty() {
            return Ok(players);
        }
        test.run_seconds(1.0);
    }
    Err(BadInput(format!(
        "this world's roles have no actor for {} of the {count} players",
        unseated.len()
    ))
    .into())
}

fn measure(test: &mut Harness, players: &[ConnectionId], ticks: u32) -> Measures {
    let mut measures = Measures::default();
    let per_reading = TICKS_PER_READING.min(test.world().rules().tick_rate);
    for first in (0..ticks).step_by(per_reading as usize) {
        let outputs: Vec<_> =
            (first..ticks).take(per_reading as usize).map(|_| test.realm().tick()).collect();
        for output in &outputs {
            measures.simulate.record(output.timings.simulate);
            measures.replicate.record(output.timings.replicate);
            measures.bytes += output.frames.total_bytes();
            measures.largest_frame_bytes = output
                .frames
                .iter()
                .map(|(_, frame)| frame.len())
                .fold(measures.largest_frame_bytes, usize::max);
            test.deliver(output);
        }
        players.iter().for_each(|&player| measures.check(test, player));
    }
    measures
}

impl Measures {
    fn check(&mut self, test: &mut Harness, player: ConnectionId) {
        let client = test.client(player);
        client.bytes.clear();
        self.mismatches += client
            .changes
            .drain(..)
            .filter(|change| *change == Change::Checked { matches: false })
            .count() as u64;
        if let Some(since) = test.realm().last_sent(player).and_then(|sent| sent.deferred_since()) {
            self.longest_deferral_ticks =
                self.longest_deferral_ticks.max(test.world().tick().since(since) + 1);
        } else {
            self.comparisons += 1;
            self.mismatches += u64::from(test.verify(player).is_err());
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{} players among {} actors, each seeing {:.1}",
            self.players, self.actors, self.seen_per_player
        )?;
        writeln!(f, "simulate:  {}", self.simulate_ms)?;
        writeln!(f, "replicate: {}", self.replicate_ms)?;
        writeln!(
            f,
            "payload:   {:.2} bytes per player per tick, {} in the largest frame",
            self.bytes_per_player_tick, self.largest_frame_bytes
        )?;
        writeln!(f, "deferred:  {:.0} ms at the longest", self.longest_deferral_ms)?;
        write!(f, "copies:    {} wrong in {} comparisons", self.mismatches, self.comparisons)
    }
}
