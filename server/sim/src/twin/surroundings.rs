//! Telling a cause from a shared random stream: nothing may act on a player from out of reach.
//!
//! A hidden change often becomes known honestly, when a changed creature walks into sight or scares
//! one that is in sight. Such a cause has to travel, so something near the player differs first. A
//! shared stream or counter changes what the player sees while everything near is still the same.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Length, Order, Position, codec};
use xxhash_rust::xxh3::xxh3_64;

use super::{AuditPlan, reference};
use crate::{Body, PlayerId, Rules, World};

/// The farthest that the world file lets one actor see, hit, shield or crowd out another.
pub(super) fn longest_reach(rules: &Rules) -> Length {
    let kinds =
        rules.kinds.iter().map(|kind| kind.info.sight.max(kind.shield.unwrap_or_default().0));
    let abilities =
        rules.abilities.iter().map(|ability| Length(ability.range.0 + ability.radius.0));
    let spawners = rules
        .spawners
        .iter()
        .filter_map(|spawner| Some(Length(spawner.rounds?.full_within.0 + spawner.spread.0)));
    kinds.chain(abilities).chain(spawners).max().unwrap_or_default()
}

/// The circles outside which nothing can change what a side sees within one tick.
pub(super) struct Circles(Vec<(Position, Length)>);

impl Circles {
    pub fn around(world: &World, own: &Body, plan: &AuditPlan) -> Circles {
        // One reach to what is seen, and another for a chain of two acts in one tick.
        let margin = 2 * plan.reach.0;
        let eyes = reference::eyes(world, own).into_iter();
        let sight = |eye: &Body| Length(world.rules.kind(eye.kind).info.sight.0 + margin);
        let mut circles = Circles(eyes.map(|eye| (eye.position, sight(eye))).collect());
        // Public actors are seen from anywhere, and a side acts on what any of its members sees.
        let near: Vec<_> = world
            .bodies()
            .filter(|body| circles.hold(body.position))
            .filter_map(|body| body.side)
            .collect();
        let outposts = world.bodies().filter(|body| {
            world.rules.kind(body.kind).public || body.side.is_some_and(|side| near.contains(&side))
        });
        circles.0.extend(outposts.map(|body| (body.position, Length(margin))));
        circles
    }

    pub fn hold(&self, at: Position) -> bool {
        self.0.iter().any(|&(centre, radius)| centre.is_within(radius, at))
    }
}

impl AuditPlan {
    /// A hash of the whole truth within reach of a player, hidden or not, and of which players are
    /// about to be given an actor, who may appear anywhere.
    pub fn surroundings(&self, world: &World, player: PlayerId) -> Option<u64> {
        let circles = Circles::around(world, world.body(world.player(player)?.actor())?, self);
        let mut near: Vec<_> = world.bodies().filter(|body| circles.hold(body.position)).collect();
        near.sort_unstable_by_key(|body| body.handle);
        // Slots differ between twins after any birth, which is no difference in the actor.
        let truth = |body: &Body| {
            let (actor, unslotted) = (body.handle, Handle::new(0, body.handle.tag()));
            (
                Body { handle: unslotted, ..*body },
                world.rest_of(actor),
                world.state.choices.get(&actor),
            )
        };
        let near: Vec<_> = near.into_iter().map(truth).collect();
        let seats = world.players().map(|(_, player)| {
            (world.body(player.actor()).map(|body| body.presence), player.ready)
        });
        Some(hash(&(near, seats.collect::<Vec<_>>())))
    }
}

impl World {
    /// A hash of the boards and the crews' knowledge, which carry news any distance.
    pub fn news_hash(&self) -> u64 {
        hash(&(&self.state.guilds, &self.state.crews))
    }

    /// Sends a player's actor to a point at once, and describes its route. Twins whose sides know
    /// the same must give the same one.
    pub fn rehearse_route(&mut self, player: PlayerId, goal: Position) -> Option<String> {
        self.carry_out(player, &Order::<Handle>::GoTo(goal)).ok()?;
        let actor = self.player(player)?.actor();
        Some(format!("{:?}, then {:?}", self.body_of(actor).steering, self.rest_of(actor).route))
    }
}

fn hash(value: &impl serde::Serialize) -> u64 {
    let mut bytes = Vec::new();
    codec::encode(value, &mut bytes);
    xxh3_64(&bytes)
}
