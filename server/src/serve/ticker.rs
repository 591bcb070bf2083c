//! The tick thread. It owns the realm, and meets the rest of the server only through queues.

use std::{
    sync::mpsc::{Receiver, SyncSender},
    time::{Duration, Instant},
};

use super::{
    Handle, Keeper,
    lobby::Lobby,
    release::Release,
    schedule::{Pace, Schedule},
};
use crate::realm::{Input, Realm};

/// What can be asked of the tick thread between ticks.
pub(super) enum Command {
    Run(Box<dyn FnOnce(&mut Realm) + Send>),
    Step,
}

pub(super) struct Ticker {
    pub realm: Realm,
    pub keeper: Option<Box<dyn Keeper>>,
    pub lobby: Lobby,
    pub handle: Handle,
}

impl Ticker {
    /// Runs until asked to stop. It ends early, with `None`, if the release stage has failed.
    pub fn run(
        &mut self,
        commands: Receiver<Command>,
        releases: SyncSender<Release>,
    ) -> Option<()> {
        let mut schedule = Schedule::starting(Instant::now());
        while !self.handle.is_stopping() {
            // One command gets its turn between ticks, however late they are.
            match commands.recv_timeout(schedule.due().saturating_duration_since(Instant::now())) {
                Ok(Command::Run(job)) => job(&mut self.realm),
                Ok(Command::Step) => releases.send(self.tick(Instant::now())).ok()?,
                Err(_) => {}
            }
            if Instant::now() >= schedule.due() {
                releases.send(self.keep_schedule(&mut schedule)).ok()?;
            }
        }
        // An operator has been told that these will happen, even in a pause.
        let is_promised = |input: &Input| matches!(input, Input::Operator(_) | Input::Reload(_));
        if self.realm.queued_inputs().iter().any(is_promised) {
            releases.send(self.tick(Instant::now())).ok()?;
        }
        Some(())
    }

    fn keep_schedule(&mut self, schedule: &mut Schedule) -> Release {
        let release = if self.handle.pace().paused {
            self.read_inbox();
            Release { record: None, delivery: self.lobby.between_ticks() }
        } else {
            self.tick(schedule.due())
        };
        let now = Instant::now();
        let skipped = schedule.advance(self.period(), now);
        let mut stats = self.handle.lock_stats();
        stats.skipped_ticks += u64::from(skipped);
        stats.alive_at = now;
        release
    }

    fn tick(&mut self, due: Instant) -> Release {
        let started = Instant::now();
        self.read_inbox();
        let inputs = started.elapsed();
        let output = self.realm.tick();
        for (connection, misconduct) in &output.dropped {
            self.lobby.expel(*connection, misconduct);
        }
        let keeping_began = Instant::now();
        let record = self
            .keeper
            .as_mut()
            .map(|keeper| keeper.after_tick(&self.realm, output.tick, output.inputs));
        let ended = Instant::now();
        let is_late = ended > due + self.period();
        let mut stats = self.handle.lock_stats();
        stats.count_tick(output.tick, due, ended - started, output.timings, is_late);
        stats.inputs += inputs;
        stats.keeping += ended - keeping_began;
        Release { record, delivery: self.lobby.after_tick(output.frames) }
    }

    fn read_inbox(&mut self) {
        for (peer, event) in self.handle.0.net.inbox.take() {
            self.lobby.handle(&mut self.realm, peer, event);
        }
    }

    fn period(&self) -> Duration {
        let Pace { speed, .. } = self.handle.pace();
        Duration::from_secs(1).div_f64(f64::from(self.realm.world().rules().tick_rate) * speed)
    }
}
