//! The beginning and end of actors, and what they carry in between.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Heading, KindId, Length, Motion, Position, What};

use crate::{
    Actor, Body, Presence, World,
    chance::{Dice, Purpose},
    crew, ecology, guild,
    rules::{DEAD, MAX_ACTORS},
};

impl World {
    /// Makes an actor at the nearest point of the map to `at`. Its chance descends from `dice`,
    /// so draw those from its parent or maker.
    pub fn spawn(&mut self, kind: KindId, at: Position, dice: &mut Dice) -> Handle {
        let rules = self.rules.kind(kind);
        let lineage = dice.bits();
        let body = Body {
            kind,
            position: self.rules.tiles.clamp(at),
            motion: Motion { heading: Heading(0), speed: 0 },
            presence: Presence::Active,
            is_hidden: rules.hidden,
            pools: rules.starting_pools(),
            pace: rules.pace,
            lineage,
            effort_percent: 100,
            beat: dice.below(self.rules.tick_rate) as u8,
            think_in: rules.think_ticks.min(1) + dice.below(rules.think_ticks.into()) as u16,
            ..Body::default()
        };
        let actor =
            self.state.actors.insert(body, Actor { born: self.state.tick, ..Actor::default() });
        if actor.slot() < self.scene.touched.len() {
            self.scene.newcomers.push(actor);
        }
        self.scene.cover(self.state.actors.bodies.len());
        self.edit_place(actor);
        self.edit_details(actor);
        actor
    }

    /// A kind that spawns itself would double without end. The limit that it meets first is local,
    /// so that what happens far away does not change what happens here.
    pub(crate) fn spawn_if_room(
        &mut self,
        kind: KindId,
        at: Position,
        dice: &mut Dice,
    ) -> Option<Handle> {
        const CROWD: usize = 64;
        const CROWD_RADIUS: Length = Length(16 * Length::METRE.0);
        let crowd = self.near_unordered(at, CROWD_RADIUS).filter(|body| body.kind == kind);
        let has_room = crowd.take(CROWD).count() < CROWD && self.actor_count() < MAX_ACTORS;
        has_room.then(|| self.spawn(kind, at, dice))
    }

    /// Kills an actor. Witnesses are told, and it is gone in the next tick. `cause` is for the
    /// statistics.
    pub fn kill(&mut self, actor: Handle, killer: Option<Handle>, cause: &str) {
        let Some(&body) = self.body(actor).filter(|body| body.is_standing()) else { return };
        let dying = self.edit_look(actor);
        (dying.presence, dying.action) = (Presence::Dead, DEAD);
        self.state.dead.push(actor);
        self.record(actor, killer, What::Died);
        self.count_death(body.kind, cause);
        if self.rest_of(actor).name.is_some() {
            self.tell(|world| format!("{} dies: {cause}", world.name_of(actor)));
        }
        self.rest_of(actor).carries.clone().into_iter().for_each(|item| self.put_down(item));
        if let Some(remains) = self.rules.kind(body.kind).remains {
            self.spawn(
                remains,
                body.position,
                &mut self.dice(actor, const { Purpose::named("remains") }),
            );
        }
        ecology::actor_died(self, actor);
        guild::actor_died(self, actor, killer);
        crew::actor_died(self, actor, killer);
    }

    /// Takes an actor and its load out of the world with no event, as if it had walked out of sight.
    pub fn remove(&mut self, actor: Handle) {
        if self.body(actor).is_none_or(|body| body.presence == Presence::Dead) {
            return;
        }
        self.put_down(actor);
        self.rest_of(actor).carries.clone().into_iter().for_each(|item| self.remove(item));
        self.edit_place(actor).presence = Presence::Away;
        self.state.dead.push(actor);
    }

    /// Frees the slots of last tick's dead.
    pub(crate) fn remove_dead(&mut self) {
        for actor in std::mem::take(&mut self.state.dead) {
            if self.body(actor).is_some() {
                self.unseat_dead(actor);
                self.set_side(actor, None);
                self.edit_place(actor);
                self.state.actors.remove(actor);
            }
        }
    }

    /// Makes `carrier` hold `item`, which then only the carrier's side sees. Returns false if
    /// either is gone or already carried, or the item has a side, a player or a load of its own.
    pub fn pick_up(&mut self, carrier: Handle, item: Handle) -> bool {
        let is_standing = |actor| self.body(actor).is_some_and(Body::is_standing);
        if carrier == item || !is_standing(carrier) || !is_standing(item) {
            return false;
        }
        if self.body_of(item).side.is_some()
            || self.rest_of(item).player.is_some()
            || !self.rest_of(item).carries.is_empty()
        {
            return false;
        }
        self.halt(item);
        self.edit_place(item).presence = Presence::Carried;
        self.edit_details(item).carrier = carrier;
        self.edit_details(carrier).carries.push(item);
        self.bring_load(carrier);
        true
    }

    /// Leaves a carried actor where its carrier stands.
    pub fn put_down(&mut self, item: Handle) {
        if self.body(item).is_some_and(|body| body.presence == Presence::Carried) {
            let carrier = std::mem::take(&mut self.edit_details(item).carrier);
            self.edit_details(carrier).carries.retain(|held| *held != item);
            let body = self.edit_place(item);
            (body.presence, body.motion.speed) = (Presence::Active, 0);
        }
    }
}
