//! [`Player`]s: who they are, their coming and going, and the answers kept for them.

use hearsay_knowledge::Handle;
use hearsay_protocol::Tick;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Answers, World, notes::Notes};

/// Seconds of absence after which a player who holds and owns nothing is forgotten.
const FORGET_SECONDS: u32 = 600;

/// Names a player. It is a hash of their name, so no counter of other players is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub(crate) u64);

impl PlayerId {
    /// The player with this name.
    pub fn named(name: &str) -> PlayerId {
        PlayerId(xxh3_64(name.as_bytes()))
    }
}

/// Who a player is and what they may be, as established when they joined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Their name, unique in the realm.
    pub name: String,
    /// Whether they joined without a token.
    pub guest: bool,
    /// The roles that they may take, or `None` for any.
    pub roles: Option<Vec<String>>,
    /// A hash of the secret with which they can come back.
    pub credential: [u8; 32],
}

impl Identity {
    /// A player who may take any role and has no secret, for tests and benchmarks.
    pub fn local(name: &str) -> Identity {
        Identity { name: name.to_owned(), guest: true, roles: None, credential: [0; 32] }
    }

    /// The id under which the world keeps this player.
    pub fn id(&self) -> PlayerId {
        PlayerId::named(&self.name)
    }
}

/// What the world keeps for a player, connected or not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// Who they are.
    pub identity: Identity,
    /// When they left, or `None` while they are connected.
    pub absent_since: Option<Tick>,
    /// How many times they have joined.
    pub joins: u64,
    /// The number of their latest order.
    pub last_order: u64,
    /// The answers to their latest orders.
    pub answers: Answers,
    /// Their role. It outlasts their actor while they wait to be given another.
    pub role: Option<u16>,
    pub(crate) actor: Handle,
    /// Actors that wait for them, by role: those that they own or may not switch.
    pub(crate) kept: Vec<(u16, Handle)>,
    /// When they can next be given an actor.
    pub(crate) ready: Tick,
    /// When their costly orders so far will have been paid for.
    pub(crate) spent_until: Tick,
    pub(crate) notes: Notes,
}

impl Player {
    /// The actor that they control, or [`Handle::NOBODY`].
    #[inline]
    pub fn actor(&self) -> Handle {
        self.actor
    }
}

impl World {
    /// Every known player.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.state.players.iter().map(|(id, player)| (*id, player))
    }

    /// A known player.
    #[inline]
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.state.players.get(&id)
    }

    /// A player who is known to exist.
    pub(crate) fn player_mut(&mut self, id: PlayerId) -> &mut Player {
        self.state.players.get_mut(&id).expect("the caller looked the player up")
    }

    pub(crate) fn join(&mut self, identity: &Identity) {
        let player = self.state.players.entry(identity.id()).or_insert_with(|| Player {
            identity: identity.clone(),
            absent_since: None,
            joins: 0,
            last_order: 0,
            answers: Answers::default(),
            role: None,
            actor: Handle::NOBODY,
            kept: Vec::new(),
            ready: Tick(0),
            spent_until: Tick(0),
            notes: Notes::default(),
        });
        (player.identity, player.absent_since) = (identity.clone(), None);
        player.joins += 1;
        self.resume_seat(identity.id());
        self.with_game(|game, world| game.player_joined(world, identity.id()));
    }

    pub(crate) fn leave(&mut self, id: PlayerId) {
        let now = self.tick();
        let Some(player) =
            self.state.players.get_mut(&id).filter(|player| player.absent_since.is_none())
        else {
            return;
        };
        player.absent_since = Some(now);
        if let Some(role) = player.role {
            let actor = player.actor;
            self.leave_alone(actor, role);
        }
        self.with_game(|game, world| game.player_left(world, id));
    }

    /// Once a second: gives waiting players an actor, and lets go of those long gone.
    pub(crate) fn tend_players(&mut self) {
        let (now, tick_rate) = (self.tick(), self.rules.tick_rate);
        if !now.0.is_multiple_of(tick_rate.into()) {
            return;
        }
        let needs_care = |player: &Player| {
            player.absent_since.is_some() || player.role.is_some() && player.actor == Handle::NOBODY
        };
        let ids: Vec<_> =
            self.players().filter(|(_, player)| needs_care(player)).map(|(id, _)| id).collect();
        for id in ids {
            let Player { absent_since, role, .. } = *self.player_mut(id);
            let Some(since) = absent_since else {
                // A refusal only means that the player waits on.
                _ = role.map(|role| self.give_actor(id, role));
                continue;
            };
            if role
                .map(|role| &self.rules.roles[usize::from(role)])
                .is_some_and(|role| !role.owned && now >= since.after(role.hold_ticks))
            {
                self.release(id);
            }
            let player = self.player_mut(id);
            if player.actor == Handle::NOBODY
                && now >= since.after(FORGET_SECONDS * tick_rate).max(player.ready)
            {
                self.forget_unless_owner(id);
            }
        }
    }
}
