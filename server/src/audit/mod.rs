//! Looks for leaks with twin worlds.
//!
//! Each pair forks a running world, makes one kind of change in one twin, and has the same players
//! give the same orders in both. While a plain reference says that one player's side may know the
//! same in both, that player's frames must be the same bytes.

mod difference;
mod maker;
mod pair;
mod player;
mod report;

use hearsay_protocol::Tick;
use hearsay_sim::{
    GameBox, Rules, World,
    chance::{Dice, Purpose},
    twin::AuditPlan,
};
pub use report::{Compared, Leak, Report};

use self::pair::Pair;
use crate::realm::{Honest, Teller};

/// A world is begun anew, with the next seed, after this many pairs. That varies the worlds, and
/// keeps short the run that repeats a leak.
pub const PAIRS_PER_WORLD: usize = 50;

/// How long a pair runs after its change, unless told otherwise.
pub const USUAL_SECONDS: u32 = 4;

/// Tries in a row that may find nothing to change, or no actor to play, before a world is given up.
const MOST_IDLE_TRIES: usize = 50;

/// How much to try.
#[derive(Clone, Copy, Debug)]
pub struct Audit {
    /// How many pairs of twins to compare.
    pub pairs: usize,
    /// The longest that a pair runs after its change, in seconds of game time.
    pub seconds: u32,
    /// The seed of the first world.
    pub seed: u64,
}

impl Audit {
    /// Pairs of the usual length.
    pub fn new(pairs: usize, seed: u64) -> Audit {
        Audit { pairs, seconds: USUAL_SECONDS, seed }
    }

    /// Audits new worlds made from these rules and this game.
    pub fn run(&self, rules: &std::sync::Arc<Rules>, game: &GameBox) -> Report {
        self.run_with(rules, game, &Honest)
    }

    /// The same, with frames made by `teller`, which may hold a planted leak.
    pub fn run_with(
        &self,
        rules: &std::sync::Arc<Rules>,
        game: &GameBox,
        teller: &impl Teller,
    ) -> Report {
        let make = |seed| World::from_rules(rules.clone(), seed, game.clone());
        let plan = AuditPlan::of(&make(self.seed));
        let mut report = Report::new(self, &rules.setting.name, &plan);
        for (index, first) in (0..self.pairs).step_by(PAIRS_PER_WORLD).enumerate() {
            let world = make(self.seed.wrapping_add(index as u64));
            let goal = report.pairs + PAIRS_PER_WORLD.min(self.pairs - first);
            self.run_world(world, goal, &plan, teller, &mut report);
        }
        report
    }

    /// Runs pairs until the report has `goal`. Each starts where the last one's unchanged twin ended.
    fn run_world(
        &self,
        mut world: World,
        goal: usize,
        plan: &AuditPlan,
        teller: &impl Teller,
        report: &mut Report,
    ) {
        let mut dice = Dice::new(world.seed(), Tick(0), Purpose::named("audit"));
        let mut next_kind = dice.below(plan.changes().len() as u32) as usize;
        let mut idle_tries = 0;
        while report.pairs < goal && idle_tries < MOST_IDLE_TRIES {
            let mut pair = Pair::fork(&world, plan, teller, &mut dice);
            let outcome = pair.run(&mut next_kind, self.seconds * world.rules().tick_rate);
            idle_tries = if outcome.is_some() { 0 } else { idle_tries + 1 };
            report.add(world.seed(), outcome);
            world = pair.into_unchanged();
        }
    }
}
