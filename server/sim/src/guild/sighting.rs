//! What adventurers see, written down under keys that name only what can be seen.

use std::{collections::BTreeMap, sync::Arc};

use hearsay_knowledge::{
    Handle,
    board::{Entry, Payload, Sighting},
};

use crate::{Presence, Seen, SideId, World};

/// Called when a thinking actor has looked around, before it decides, whoever steers it.
#[inline]
pub(crate) fn notice(world: &mut World, actor: Handle, seen: &[Seen]) {
    if let Some(side) = world.enrol(actor) {
        world.write_sightings(actor, side, seen);
        world.look_for_target(actor, side, seen);
    }
}

pub(crate) fn actor_died(world: &mut World, dead: Handle, killer: Option<Handle>) {
    if world.state.guilds.parties.is_empty() {
        return;
    }
    let body = *world.body_of(dead);
    if world.rules.guilds.dangers[body.kind.index()].is_some() {
        for witness in world.near(body.position, world.rules.guilds.sight) {
            let eye = world.body_of(witness);
            if eye.presence == Presence::Active
                && !body.is_hidden
                && world.sees_point(eye, body.position)
                && let Some(side) = world.enrol(witness)
            {
                world.write_down(witness, side, world.sighting_of(dead));
            }
        }
    }
    // A kill that the party did not see does not count, or its tally would betray the hidden.
    let killer =
        killer.filter(|killer| world.sees(*killer, dead)).and_then(|killer| world.body(killer));
    if let Some(side) =
        killer.and_then(|killer| killer.side).filter(|side| body.side != Some(*side))
        && world.is_quarry(side, dead)
    {
        world.count_kill(side);
    }
}

impl World {
    /// Those of a kind in one region make one sighting, at the place of the nearest.
    fn write_sightings(&mut self, actor: Handle, side: SideId, seen: &[Seen]) {
        let (rules, eye) = (&self.rules.guilds, self.body_of(actor));
        let reported = seen.iter().filter(|seen| {
            !seen.is_ally
                && rules.dangers[seen.kind.index()].is_some()
                && self.sees_point(eye, seen.position)
        });
        let mut groups = BTreeMap::<String, Entry>::new();
        for entry in reported.map(|seen| self.sighting_of(seen.handle)) {
            match groups.get_mut(&entry.key).map(|group| &mut group.payload) {
                Some(Payload::Sighting(group)) => group.count += 1,
                _ => _ = groups.insert(entry.key.clone(), entry),
            }
        }
        let (notebook, now) = (&self.state.guilds.adventurers[&actor].seen, self.tick());
        groups.retain(|key, new| {
            notebook.get(key).is_none_or(|old| {
                let living = |entry: &Entry| {
                    entry.sighting().filter(|seen| !seen.dead).map(|seen| seen.count)
                };
                old.time.after(rules.sighting_ticks) <= now || living(new) > living(old)
            })
        });
        groups.into_values().for_each(|entry| self.write_down(actor, side, entry));
    }

    fn sighting_of(&self, actor: Handle) -> Entry {
        let body = self.body_of(actor);
        let sighting = Sighting {
            dead: body.presence == Presence::Dead,
            count: 1,
            kind: self.rules.kind(body.kind).info.name.clone(),
            name: self.rest_of(actor).name.as_deref().map(String::from),
            at: body.position,
            motion: body.motion,
        };
        Entry::new(self.tick(), Payload::Sighting(sighting))
    }

    /// What an adventurer sees reaches its party at once.
    fn write_down(&mut self, actor: Handle, side: SideId, entry: Entry) {
        let (now, entry) = (self.tick(), self.rules.guilds.retention.stamp(entry));
        let (board, reader) = self.board_mut(side);
        let kept = board.note(reader, entry.clone(), now).unwrap_or_else(|| Arc::new(entry));
        self.adventurer_mut(actor).seen.learn(kept, now);
    }
}
