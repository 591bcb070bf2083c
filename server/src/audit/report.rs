//! The audit's [`Report`]: how much was compared for each kind of change, and what leaked.

use std::fmt;

use hearsay_sim::twin::AuditPlan;
use serde::Serialize;

use super::{Audit, PAIRS_PER_WORLD, pair::Outcome};

/// Leaks past this many are only counted.
const MOST_DESCRIBED: usize = 10;

/// What an audit found.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The world's name.
    pub world: String,
    /// The seed of the first world.
    pub seed: u64,
    /// Pairs in which a hidden change was made.
    pub pairs: usize,
    /// Bytes of frames that were found equal after such a change, without the map and catalogue.
    pub bytes_compared: u64,
    /// Pairs that leaked.
    pub leaks: usize,
    /// The same for each kind of change.
    pub changes: Vec<Compared>,
    /// The first few leaks.
    pub examples: Vec<Leak>,
    #[serde(skip)]
    pairs_wanted: usize,
}

/// How much was compared after one kind of change.
#[derive(Debug, Default, Serialize)]
pub struct Compared {
    /// The kind's name.
    pub change: String,
    /// Pairs in which it was made. 0 if the world has nothing of the sort to change.
    pub pairs: usize,
    /// Those that ended early because the side came to know a difference.
    pub became_known: usize,
    /// Ticks in which the side may know the same in both twins.
    pub ticks: u64,
    /// Those in which the change was still out of reach, so that it could have no honest effect.
    pub distant_ticks: u64,
    /// Frames that were equal.
    pub frames: u64,
    /// Their bytes.
    pub bytes: u64,
    /// Pairs that leaked.
    pub leaks: usize,
    #[serde(skip)]
    is_required: bool,
}

/// One pair whose player was told different things.
#[derive(Debug, Serialize)]
pub struct Leak {
    /// The seed of its world. An audit that starts from it meets the same leak.
    pub seed: u64,
    /// The tick of the frames that differed.
    pub tick: u64,
    /// The kind of hidden change.
    pub change: String,
    /// What exactly was changed.
    pub detail: String,
    /// The first decoded field that differed, and its two values.
    pub field: String,
}

impl Report {
    pub(super) fn new(audit: &Audit, world: &str, plan: &AuditPlan) -> Report {
        let changes = plan.changes().iter().map(|change| Compared {
            change: change.name.clone(),
            is_required: change.is_games_own,
            ..Compared::default()
        });
        Report {
            world: world.to_owned(),
            seed: audit.seed,
            pairs: 0,
            bytes_compared: 0,
            leaks: 0,
            changes: changes.collect(),
            examples: Vec::new(),
            pairs_wanted: audit.pairs,
        }
    }

    pub(super) fn add(&mut self, seed: u64, outcome: Option<Outcome>) {
        let Some(outcome) = outcome else { return };
        let kind = &mut self.changes[outcome.kind];
        self.pairs += 1;
        self.bytes_compared += outcome.bytes;
        kind.pairs += 1;
        kind.became_known += usize::from(outcome.became_known);
        kind.ticks += outcome.ticks;
        kind.distant_ticks += outcome.distant_ticks;
        kind.frames += outcome.frames;
        kind.bytes += outcome.bytes;
        if let Some((tick, field)) = outcome.leak {
            self.leaks += 1;
            kind.leaks += 1;
            let leak = Leak {
                seed,
                tick: tick.0,
                change: kind.change.clone(),
                detail: outcome.change,
                field,
            };
            self.examples.extend((self.leaks <= MOST_DESCRIBED).then_some(leak));
        }
    }

    /// Why the audit failed, if it did: a leak, or a comparison too empty to show anything.
    pub fn failure(&self) -> Option<String> {
        let empty = self
            .changes
            .iter()
            .find(|kind| kind.bytes == 0 && (kind.pairs > 0 || kind.is_required));
        if self.leaks > 0 {
            Some(format!("{} of {} pairs leaked", self.leaks, self.pairs))
        } else if self.pairs < self.pairs_wanted.max(1) {
            Some(format!(
                "only {} of {} pairs could be made: the audit needs a role that gives an actor, \
                 and something that is hidden from it",
                self.pairs, self.pairs_wanted
            ))
        } else {
            empty.map(|kind| {
                format!("nothing was compared after `{}`: more pairs may help", kind.change)
            })
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Report { world, seed, pairs, bytes_compared, leaks, .. } = self;
        writeln!(
            f,
            "{world}, seed {seed}: {pairs} pairs, {bytes_compared} bytes compared, {leaks} leaks\n"
        )?;
        let width = self.changes.iter().map(|kind| kind.change.chars().count()).max().unwrap_or(0);
        write!(
            f,
            "{:width$}  pairs  became known    ticks  out of reach   frames      bytes  leaks",
            "change"
        )?;
        for kind in &self.changes {
            let Compared {
                change,
                pairs,
                became_known,
                ticks,
                distant_ticks,
                frames,
                bytes,
                leaks,
                ..
            } = kind;
            match pairs {
                0 => write!(f, "\n{change:width$}  not made")?,
                _ => write!(
                    f,
                    "\n{change:width$} {pairs:6} {became_known:13} {ticks:8} {distant_ticks:13} {frames:8} {bytes:10} {leaks:6}"
                )?,
            }
        }
        for Leak { seed, tick, change, detail, field } in &self.examples {
            write!(
                f,
                "\n\nleak at tick {tick} (repeat with --seed {seed} --pairs {PAIRS_PER_WORLD})"
            )?;
            write!(f, "\n  {change}: {detail}\n  {field}")?;
        }
        Ok(())
    }
}
