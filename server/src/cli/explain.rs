//! `hearsay explain`: runs a world for a while, and shows how one actor scores its actions.

use std::fmt;

use clap::Args;
use hearsay_knowledge::Handle;
use hearsay_sim::{Aim, Explanation, Fault, GameBox, World, rules::MAX_SECONDS};
use serde::Serialize;

use super::{BadInput, WorldArgs, report};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    world: WorldArgs,
    /// An actor's name or kind. Of several, the first is taken [default: any that has a mind].
    actor: Option<String>,
    /// How much game time to simulate first.
    #[arg(long, default_value_t = 0.0, value_name = "S")]
    seconds: f64,
    /// After that, go on until such an actor would choose this action, for up to ten minutes.
    #[arg(long, value_name = "ACTION")]
    until: Option<String>,
}

const LONGEST_WAIT_SECONDS: f64 = 600.0;

#[derive(Serialize)]
struct Report {
    seed: u64,
    seconds: f64,
    actor: String,
    at: [f64; 2],
    actions: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    action: String,
    target: Option<String>,
    score: f32,
    chosen: bool,
    considerations: Vec<Consideration>,
}

#[derive(Serialize)]
struct Consideration {
    input: String,
    value: f32,
    factor: f32,
}

impl Explain {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        if !(0.0..=MAX_SECONDS).contains(&self.seconds) {
            return Err(BadInput(format!("--seconds must be from 0 to {MAX_SECONDS}")).into());
        }
        let mut world = self.world.create(game).inspect_err(|faults| {
            if faults.is_unread() && self.actor.is_none() {
                eprintln!("The world comes first: explain WORLD [ACTOR]");
            }
        })?;
        self.check_names(&world).map_err(|fault| BadInput(fault.to_string()))?;
        (0..world.rules().ticks(self.seconds)).for_each(|_| world.step(&[]));
        let wait_seconds = if self.until.is_some() { LONGEST_WAIT_SECONDS } else { 0.0 };
        for _ in 0..=world.rules().ticks(wait_seconds) {
            if let Some((actor, lines)) = self.find(&world) {
                return report::print(&Report::of(&world, actor, lines), json);
            }
            world.step(&[]);
        }
        match self.until {
            Some(action) => anyhow::bail!("no such actor chose `{action}` in {wait_seconds} s"),
            None => anyhow::bail!("no such actor with a mind is alive after {} s", self.seconds),
        }
    }

    fn check_names(&self, world: &World) -> Result<(), Fault> {
        let names = &world.rules().names;
        self.until.iter().try_for_each(|action| names.actions.find("action", action).map(drop))?;
        let actors = world.bodies().map(|body| world.name_of(body.handle));
        let known: Vec<_> = names.kinds.iter().map(String::as_str).chain(actors).collect();
        let file = &world.rules().file;
        let is_mindless = |name: &str| {
            file.kinds.get(name).is_some_and(|kind| kind.mind.is_none())
                && file.spawns.iter().all(|spawn| spawn.name.as_deref() != Some(name))
        };
        match self.actor.as_deref() {
            Some(name) if !known.contains(&name) => {
                Err(Fault::unknown("actor or kind", name, known))
            }
            Some(name) if is_mindless(name) => {
                Err(Fault::new(format!("the kind `{name}` has no mind, so it decides nothing")))
            }
            _ => Ok(()),
        }
    }

    fn find(&self, world: &World) -> Option<(Handle, Vec<Explanation>)> {
        let is_meant = |actor: &Handle| {
            let name = self.actor.as_deref();
            name.is_none_or(|name| world.name_of(*actor) == name || world.is_a(*actor, name))
        };
        let standing = world.bodies().filter(|body| body.is_standing()).map(|body| body.handle);
        standing.filter(is_meant).map(|actor| (actor, world.explain(actor))).find(|(_, lines)| {
            let is_awaited = |line: &Explanation| {
                self.until.as_ref().is_none_or(|action| line.is_chosen && line.action == *action)
            };
            lines.iter().any(is_awaited)
        })
    }
}

impl Report {
    fn of(world: &World, actor: Handle, lines: Vec<Explanation>) -> Report {
        let at = world.body(actor).map(|body| body.position).unwrap_or_default();
        let describe = |aim: Aim| {
            let name = if let Aim::Actor(other) = aim { world.name_of(other) } else { "a place" };
            let place = world.locate(actor, aim).unwrap_or(at);
            format!("{name} {:.1} m away", at.distance(place).metres())
        };
        let line = |line: Explanation| Line {
            action: line.action,
            target: line.target.map(describe),
            score: line.score,
            chosen: line.is_chosen,
            considerations: (line.factors.into_iter())
                .map(|(input, value, factor)| Consideration { input, value, factor })
                .collect(),
        };
        Report {
            seed: world.seed(),
            seconds: world.rules().seconds(world.tick().0),
            actor: world.name_of(actor).to_owned(),
            at: at.metres(),
            actions: lines.into_iter().map(line).collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Report { actor, seconds, seed, .. }, [x, y]) = (self, self.at);
        write!(f, "{} at [{x:.1}, {y:.1}] after {seconds} s, seed {seed}", actor.escape_debug())?;
        for line in &self.actions {
            write!(
                f,
                "\n{} {:.3}  {}",
                if line.chosen { '>' } else { ' ' },
                line.score,
                line.action
            )?;
            line.target.iter().try_for_each(|target| write!(f, ": {}", target.escape_debug()))?;
            for Consideration { input, value, factor } in &line.considerations {
                write!(f, "\n           {input:<28} {value:.3} -> {factor:.3}")?;
            }
        }
        Ok(())
    }
}
