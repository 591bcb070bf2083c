//! `hearsay run`: simulates a world without a network.

use std::{fmt, io::Write, time::Instant};

use clap::Args;
use hearsay_sim::{GameBox, World, rules::MAX_SECONDS};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    BadInput, WorldArgs,
    report::{self, Durations, Spread},
};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    world: WorldArgs,
    /// How much game time to simulate.
    #[arg(long, default_value_t = 60.0, value_name = "S")]
    seconds: f64,
    /// Tell the story as it goes. With --json it goes to stderr.
    #[arg(long)]
    events: bool,
}

#[derive(Serialize)]
struct Report {
    seed: u64,
    hash: String,
    ticks: u64,
    actors: usize,
    tick_ms: Spread,
    stats: Map<String, Value>,
}

impl Run {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        if !(0.0..=MAX_SECONDS).contains(&self.seconds) {
            return Err(BadInput(format!("--seconds must be from 0 to {MAX_SECONDS}")).into());
        }
        let mut world = self.world.create(game)?;
        if self.events {
            world.keep_story();
        }
        let mut story: Box<dyn Write> =
            if json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
        let mut durations = Durations::default();
        for _ in 0..world.rules().ticks(self.seconds) {
            let started = Instant::now();
            world.step(&[]);
            durations.record(started.elapsed());
            tell(&mut world, &mut story)?;
        }
        let report = Report {
            seed: world.seed(),
            hash: format!("{:016x}", world.hash()),
            ticks: world.tick().0,
            actors: world.actor_count(),
            tick_ms: durations.spread(),
            stats: world.stats(),
        };
        report::print(&report, json)
    }
}

fn tell(world: &mut World, out: &mut impl Write) -> std::io::Result<()> {
    world.take_story().into_iter().try_for_each(|(tick, line)| {
        let seconds = world.rules().seconds(tick.0) as u64;
        writeln!(
            out,
            "{}:{:02}  {}",
            seconds / 60,
            seconds % 60,
            line.replace(char::is_control, " ")
        )
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{} ticks from seed {}, ending with {} actors and hash {}",
            self.ticks, self.seed, self.actors, self.hash
        )?;
        write!(f, "tick: {}", self.tick_ms)?;
        for (name, value) in self.stats.iter().filter(|(name, _)| *name != "population_seconds") {
            match value.as_object() {
                Some(table) if table.is_empty() => {}
                Some(table) => {
                    write!(f, "\n{name}:")?;
                    table
                        .iter()
                        .try_for_each(|(key, value)| write!(f, "\n  {key}: {}", in_brief(value)))?;
                }
                None => write!(f, "\n{name}: {}", in_brief(value))?,
            }
        }
        Ok(())
    }
}

/// A series is cut down to its ends and its range, and a table to one line.
fn in_brief(value: &Value) -> String {
    match value {
        Value::Array(series) if series.len() > 1 => {
            let numbers = || series.iter().filter_map(Value::as_u64);
            let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
            format!(
                "{} at first, {} at last, between {least} and {most}",
                series[0],
                series[series.len() - 1]
            )
        }
        Value::Object(table) => table
            .iter()
            .map(|(key, value)| format!("{key} {}", in_brief(value)))
            .collect::<Vec<_>>()
            .join(", "),
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}
