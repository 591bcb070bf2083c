//! One tick of the world, stage by stage.

use hearsay_knowledge::{Handle, prefetch};

use crate::{
    Input, Presence, World,
    chance::{Dice, Purpose},
    crew, guild,
    think::Thoughts,
};

const WHIM: Purpose = Purpose::named("whim");

/// Who has something to do in this tick. Each list is run in handle order, which births and
/// deaths elsewhere do not change.
#[derive(Default)]
pub(crate) struct Agenda {
    errands: Vec<Handle>,
    whims: Vec<(Handle, usize)>,
    affected: Vec<Handle>,
    upkeep: Vec<Handle>,
    thinkers: Vec<Handle>,
    thoughts: Thoughts,
}

impl World {
    /// Runs one tick. The inputs are applied first, in order.
    pub fn step(&mut self, inputs: &[Input]) {
        // Only a direct change since the last tick, as in a test, leaves anything to do here.
        self.index();
        self.state.tick = self.state.tick.after(1);
        self.journal.clear();
        self.remove_dead();
        inputs.iter().for_each(|input| self.apply(input));
        self.tend_players();
        self.move_all();
        self.index();

        let mut agenda = std::mem::take(&mut self.agenda);
        self.draw_up(&mut agenda);
        self.work_through(&mut agenda.affected, World::expire_effects);
        self.work_through(&mut agenda.errands, World::run_errand);
        agenda.whims.drain(..).for_each(|(actor, whim)| self.indulge(actor, whim));
        self.work_through(&mut agenda.upkeep, World::keep_up);
        self.expire_choices();
        self.run_spawn_rounds();
        guild::tick(self);
        crew::tick(self);
        self.with_game(|game, world| game.tick(world));
        self.index();

        self.work_through(&mut agenda.thinkers, |world, actor| {
            world.think(actor, &mut agenda.thoughts)
        });
        self.agenda = agenda;
        self.index();
        self.scene.end_tick();
        self.count_population();
    }

    /// Handle order is no order in memory, so each actor is fetched a few turns ahead.
    #[inline]
    fn work_through(&mut self, actors: &mut Vec<Handle>, mut work: impl FnMut(&mut World, Handle)) {
        for (index, &actor) in actors.iter().enumerate() {
            if let Some(&later) = actors.get(index + 3) {
                prefetch(self.body_of(later));
                prefetch(self.rest_of(later));
            }
            work(self, actor);
        }
        actors.clear();
    }

    fn draw_up(&mut self, agenda: &mut Agenda) {
        let tick = self.state.tick;
        let beat = (tick.0 % u64::from(self.rules.tick_rate)) as u8;
        for body in &mut self.state.actors.bodies {
            if body.has_effects {
                agenda.affected.push(body.handle);
            }
            if body.presence != Presence::Active {
                continue;
            }
            let kind = self.rules.kind(body.kind);
            if body.beat == beat && (kind.changes_with_time || body.has_effects) {
                agenda.upkeep.push(body.handle);
            }
            if counts_down(&mut body.errand_in) {
                agenda.errands.push(body.handle);
            }
            if counts_down(&mut body.think_in) {
                body.think_in = kind.think_ticks;
                agenda.thinkers.push(body.handle);
            }
            for (index, (odds, _)) in kind.whims.iter().enumerate() {
                if Dice::new(body.lineage, tick, WHIM.number(index as u64)).happens(*odds) {
                    agenda.whims.push((body.handle, index));
                }
            }
        }
        agenda.whims.sort_unstable();
        for list in
            [&mut agenda.errands, &mut agenda.affected, &mut agenda.upkeep, &mut agenda.thinkers]
        {
            list.sort_unstable();
        }
    }

    fn indulge(&mut self, actor: Handle, whim: usize) {
        let rules = self.rules.clone();
        let Some(body) = self.body(actor) else { return };
        let mut dice =
            self.dice(actor, const { Purpose::named("whim's outcome") }.number(whim as u64));
        self.befall(&rules.kind(body.kind).whims[whim].1, actor, actor, &mut dice, &mut Vec::new());
    }
}

/// Takes one off a running countdown, and returns whether that ended it.
#[inline]
fn counts_down(ticks: &mut u16) -> bool {
    let is_due = *ticks == 1;
    *ticks = ticks.saturating_sub(1);
    is_due
}
