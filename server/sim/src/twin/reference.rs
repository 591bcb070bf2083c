//! [`Knowable`]: a second, plain account of what one player's side may know.
//!
//! It shares no code with sight, the filter or the journal's index. It walks every actor, and reads
//! what is public from the world file as written. If it and the filter disagree, the audit fails.

use hearsay_knowledge::{
    Handle,
    board::Known,
    memory::{Topic, Verdict},
};
use hearsay_protocol::{
    Custom, Event, Length, Position, Reason, Relabel, What, codec,
    rooms::{DoorId, DoorState},
};
use serde::Serialize;

use super::{AuditPlan, line};
use crate::{Audience, Body, PlayerId, Presence, SideId, World};

/// Every statement that a player may be told, in no telling order. Two worlds that give equal
/// ones must give that player the same bytes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Knowable {
    side: Option<SideId>,
    said: Vec<Vec<u8>>,
}

impl Knowable {
    /// What a player may know at the end of the latest tick, given what they might `earlier`.
    pub fn of(world: &World, player: PlayerId, plan: &AuditPlan, earlier: &Knowable) -> Knowable {
        let own = world.player(player).and_then(|player| world.body(player.actor()));
        let seen = own.map_or(Vec::new(), |own| seen_by(world, own));
        let mut account = Account { world, player, own, seen: &seen, plan, said: Vec::new() };
        seen.iter().for_each(|body| account.actor(body));
        account.seat();
        account.memory();
        let side = own.and_then(|own| own.side);
        account.rooms(side != earlier.side);
        account.party(side != earlier.side);
        account.notes();
        world.events().for_each(|(audience, event)| account.event(audience, event));
        account.said.sort_unstable();
        Knowable { side, said: account.said }
    }
}

/// Everybody whom the side of `own` sees.
pub(super) fn seen_by<'a>(world: &'a World, own: &Body) -> Vec<&'a Body> {
    let eyes = eyes(world, own);
    let is_eye = |actor: Handle| eyes.iter().any(|eye| eye.handle == actor);
    let file = &world.rules().file;
    let kinds: Vec<_> = world.rules().names.kinds.iter().map(|name| &file.kinds[name]).collect();
    let is_seen = |body: &&Body| {
        let (actor, kind) = (world.rest_of(body.handle), kinds[body.kind.index()]);
        let hides = || {
            let mut names =
                actor.effects.iter().map(|each| &world.rules().names.effects[each.effect.index()]);
            kind.hidden || names.any(|name| file.effects[name].hides)
        };
        match body.presence {
            Presence::Away => false,
            Presence::Carried => is_eye(actor.carrier),
            _ if is_eye(body.handle) => true,
            _ => (kind.public || is_in_view(world, &eyes, body.position)) && !hides(),
        }
    };
    world.bodies().filter(is_seen).collect()
}

/// The members of the side of `own` who are on the map.
pub(super) fn eyes<'a>(world: &'a World, own: &Body) -> Vec<&'a Body> {
    world.bodies().filter(|body| is_member(own, body) && body.presence != Presence::Away).collect()
}

pub(super) fn is_in_view(world: &World, eyes: &[&Body], at: Position) -> bool {
    eyes.iter().any(|eye| {
        let sight = world.rules().setting.catalogue.kinds[eye.kind.index()].sight;
        eye.position.is_within(sight, at) && line::is_clear(world, eye.position, at)
    })
}

fn is_member(own: &Body, body: &Body) -> bool {
    body.handle == own.handle || own.side.is_some_and(|side| body.side == Some(side))
}

/// Actors are named by lineage here, since their slots differ between twins.
struct Account<'a> {
    world: &'a World,
    player: PlayerId,
    own: Option<&'a Body>,
    seen: &'a [&'a Body],
    plan: &'a AuditPlan,
    said: Vec<Vec<u8>>,
}

impl Account<'_> {
    fn say(&mut self, topic: &str, statement: impl Serialize) {
        let mut bytes = Vec::with_capacity(48);
        codec::encode(&(topic, statement), &mut bytes);
        self.said.push(bytes);
    }

    fn name(&self, actor: Handle) -> Option<u32> {
        self.seen.iter().any(|body| body.handle == actor).then(|| actor.tag())
    }

    fn may_know(&self, record: &Custom<Handle>) -> bool {
        self.plan.allows(&record.name, self.world, self.player)
    }

    fn actor(&mut self, body: &Body) {
        let (world, who) = (self.world, body.handle.tag());
        let (rules, actor) = (world.rules(), world.rest_of(body.handle));
        let is_ours =
            body.presence == Presence::Carried || self.own.is_some_and(|own| is_member(own, body));
        let side = body.side.and_then(|side| world.side(side)).map(|side| &side.name);
        let pools = rules.names.kind_pools[body.kind.index()].iter().zip(body.pools);
        let pools: Vec<_> = pools
            .map(|(name, amount)| (is_ours || rules.file.pools[name].public).then_some(amount))
            .collect();
        let look = (body.kind, body.position, body.motion, body.action, pools);
        self.say("actor", (who, look, is_ours, &actor.name, side));
        for running in &actor.effects {
            if is_ours || rules.file.effects[&rules.names.effects[running.effect.index()]].public {
                let until = is_ours.then_some(running.until);
                self.say("effect", (who, running.effect, self.name(running.source), until));
            }
        }
        if !actor.carries.is_empty()
            && (is_ours || rules.file.kinds[&rules.names.kinds[body.kind.index()]].speed > 0.0)
        {
            let load: Vec<_> = actor.carries.iter().map(|&item| self.name(item)).collect();
            self.say("load", (who, load));
        }
        for note in &actor.notes {
            if self.may_know(note) {
                self.say("mark", (who, note.clone().relabel(&mut |actor| self.name(actor))));
            }
        }
        for pending in
            world.state.choices.get(&body.handle).into_iter().flatten().filter(|_| is_ours)
        {
            self.say("choice", pending.open.clone().relabel(&mut Handle::tag));
        }
    }

    fn seat(&mut self) {
        let Some(player) = self.world.player(self.player) else { return };
        self.say("role", (player.role, player.ready));
        // That something outside the side stood in the way is all that an answer may add.
        let refused = player.answers.after(0).filter(|answer| {
            answer.outcome.as_ref().is_err_and(|refusal| refusal.reason == Reason::NotNow)
        });
        self.say("not now", refused.map(|answer| answer.order).collect::<Vec<_>>());
        if let Some(own) = self.own {
            let uses = &self.world.rest_of(own.handle).uses;
            self.say("seat", (own.handle.tag(), own.pace, own.is_steered, uses));
        }
    }

    fn memory(&mut self) {
        let Some(own) = self.own else { return };
        for piece in self.world.rest_of(own.handle).memory.pieces() {
            if piece.verdict() == Verdict::Good && matches!(piece.topic(), Topic::Place(..)) {
                self.say("place", piece);
            }
        }
    }

    /// What a crew believes is not taken on trust. It must follow from what its members perceive,
    /// unless the player has only now come to this crew and is handed all that it knows.
    fn rooms(&mut self, is_new_member: bool) {
        let world = self.world;
        let Some((own, knows)) =
            self.own.and_then(|own| Some((own, world.crew_knowledge(own.handle)?)))
        else {
            return;
        };
        if is_new_member {
            knows.facts().for_each(|fact| self.say("belief", fact.relabel(&mut Handle::tag)));
        }
        let (eyes, map) = (eyes(world, own), &world.rules().setting.map);
        let arm = Length(Length::from_metres(world.rules().file.crews.reach).0 + 2 * map.tile.0);
        for (id, door) in (0..).map(DoorId).zip(&map.layout.doors) {
            if is_in_view(world, &eyes, door.at) {
                self.say("door", (id, world.door(id) == Some(DoorState::Open)));
            }
            if knows.door(id) == Some(DoorState::Locked)
                && eyes.iter().any(|eye| eye.position.is_within(arm, door.at))
            {
                self.say("lock", id);
            }
        }
    }

    /// A party is told the log only as it reads. At other times its picture must not move.
    fn party(&mut self, is_new_member: bool) {
        let (world, side) = (self.world, self.own.and_then(|own| own.side));
        let Some(status) = side.and_then(|side| world.party_status(side)) else { return };
        let Some(picture) = side.and_then(|side| world.picture(side)) else { return };
        if is_new_member || status.out_of_touch_since.is_none_or(|since| since == world.tick()) {
            picture.entries("").for_each(|entry| self.say("entry", entry));
        }
        picture.own().entries().iter().for_each(|entry| self.say("own entry", entry));
        self.say("party", status);
        // Whoever stands in a hall can find out which guilds there are.
        let mut halls =
            world.rules().setting.map.landmarks.iter().filter(|mark| mark.kind == "hall");
        if halls
            .any(|hall| self.own.is_some_and(|own| hall.at.is_within(hall.radius, own.position)))
        {
            world.guilds().for_each(|(name, _)| self.say("guild", name));
        }
    }

    fn notes(&mut self) {
        let world = self.world;
        let side = self.own.and_then(|own| world.side(own.side?)).map(|side| &side.notes);
        let lists =
            [world.player(self.player).map(|player| &player.notes), side, Some(&world.state.notes)];
        let mut covered = Vec::new();
        for note in lists.into_iter().flatten().flat_map(|notes| &notes.list) {
            if !covered.contains(&&note.name) && self.may_know(note) {
                self.say("note", note.clone().relabel(&mut Handle::tag));
            }
            covered.push(&note.name);
        }
    }

    fn event(&mut self, audience: Audience, event: &Event<Handle>) {
        let is_told = match audience {
            Audience::Witnesses(subject) => self.name(subject).is_some(),
            Audience::Side(side) => self.own.is_some_and(|own| own.side == Some(side)),
            Audience::Player(player) => player == self.player,
            Audience::Everyone => true,
        };
        // An answer counts those whom the player's own ability hit, seen or not.
        let is_own_hit = matches!(event.what, What::Hit(_))
            && self.own.is_some_and(|own| event.other == Some(own.handle));
        let is_restricted = matches!(&event.what, What::Custom(record) if !self.may_know(record));
        if (is_told || is_own_hit) && !is_restricted {
            self.say("event", event.clone().relabel(&mut |actor| self.name(actor)));
        }
    }
}
