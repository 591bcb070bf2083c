//! What an operator can do to a world. Each [`Operation`] is an input, so it is recorded and replayed.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Position, Reason, Refusal, What};
use serde::{Deserialize, Serialize};

use crate::{Audience, Body, PlayerId, World, chance::Purpose, rules::MAX_ACTORS};

const MAX_TEXT_BYTES: usize = 500;
const MAX_BANS: usize = 10_000;

/// An operator's action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// Ends a player's connection. They may come back.
    Kick {
        /// Their name.
        player: String,
        /// What they are told.
        reason: String,
    },
    /// Ends a player's connection if they have one, and refuses their name from now on.
    Ban {
        /// Their name.
        player: String,
        /// What they are told, now and at each attempt to join.
        reason: String,
    },
    /// Lifts the ban on this name.
    Unban(String),
    /// Puts an actor at a point.
    Move(Handle, Position),
    /// Gives an actor something.
    Grant(Handle, Gift),
    /// Writes a row in every player's journal.
    Announce(String),
}

/// What can be granted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Gift {
    /// An amount for a pool, within its bounds. A negative one takes away.
    Pool {
        /// The pool's name.
        name: String,
        /// How much.
        amount: i32,
    },
    /// Gold for an adventurer. A negative amount takes away.
    Gold(i32),
    /// A new actor of this kind, beside the receiver.
    Kind(String),
}

impl Operation {
    /// The player whose connection this ends, and what they are told.
    pub fn expulsion(&self) -> Option<(PlayerId, String)> {
        match self {
            Operation::Kick { player, reason } => {
                Some((PlayerId::named(player), with_reason("an operator removed you", reason)))
            }
            Operation::Ban { player, reason } => Some((PlayerId::named(player), banned(reason))),
            _ => None,
        }
    }
}

impl World {
    /// Each banned name and its reason.
    pub fn bans(&self) -> impl Iterator<Item = (&str, &str)> {
        self.state.bans.iter().map(|(name, reason)| (name.as_str(), reason.as_str()))
    }

    /// Refuses a name that is banned.
    pub fn check_ban(&self, name: &str) -> Result<(), Refusal> {
        let ban = self.state.bans.get(name);
        ban.map_or(Ok(()), |reason| Err(Reason::NotAllowed.because(banned(reason))))
    }

    /// Whether an operation would take effect now. One that would not does nothing when applied.
    pub fn check_operation(&self, operation: &Operation) -> Result<(), Refusal> {
        match operation {
            Operation::Kick { player, reason } => {
                let known = self.player(PlayerId::named(player));
                let is_here = known.is_some_and(|known| known.absent_since.is_none());
                require(is_here, "no player of that name is connected")?;
                check_length(reason)
            }
            Operation::Ban { player, reason } => {
                require(!player.is_empty(), "name the player to ban")?;
                require(self.state.bans.len() < MAX_BANS, format!("the limit is {MAX_BANS} bans"))?;
                check_length(player).and(check_length(reason))
            }
            Operation::Unban(player) => {
                require(self.state.bans.contains_key(player), "that name is not banned")
            }
            Operation::Move(actor, to) => {
                self.standing(*actor)?;
                require(self.is_walkable(*to), "nobody can stand there")
            }
            Operation::Grant(actor, gift) => self.check_gift(self.standing(*actor)?, gift),
            Operation::Announce(text) => {
                require(!text.trim().is_empty(), "the announcement is empty")?;
                check_length(text)
            }
        }
    }

    pub(crate) fn operate(&mut self, operation: &Operation) {
        if self.check_operation(operation).is_err() {
            return;
        }
        match operation {
            Operation::Kick { player, .. } => self.leave(PlayerId::named(player)),
            Operation::Ban { player, reason } => {
                self.state.bans.insert(player.clone(), reason.clone());
                self.leave(PlayerId::named(player));
            }
            Operation::Unban(player) => _ = self.state.bans.remove(player),
            Operation::Move(actor, to) => _ = self.teleport(*actor, *to),
            Operation::Grant(actor, gift) => _ = self.grant(*actor, gift),
            Operation::Announce(text) => {
                self.address(Audience::Everyone, What::Announcement(text.clone()));
            }
        }
    }

    fn standing(&self, actor: Handle) -> Result<&Body, Refusal> {
        let body = self.body(actor).filter(|body| body.is_standing());
        body.ok_or_else(|| Reason::UnknownTarget.because("no such actor stands in the world"))
    }

    fn check_gift(&self, body: &Body, gift: &Gift) -> Result<(), Refusal> {
        let names = &self.rules.names;
        match gift {
            Gift::Pool { name, .. } => {
                let pool = names.pool(name).ok().and_then(|pool| self.pool(body.handle, pool));
                require(pool.is_some(), format!("that actor has no pool called {name:?}"))
            }
            Gift::Gold(_) => {
                require(self.gold(body.handle).is_some(), "only an adventurer has gold")
            }
            Gift::Kind(name) => {
                require(names.kind(name).is_ok(), format!("there is no kind called {name:?}"))?;
                require(self.actor_count() < MAX_ACTORS, "the world has its limit of actors")
            }
        }
    }

    fn grant(&mut self, actor: Handle, gift: &Gift) -> Option<()> {
        match gift {
            Gift::Pool { name, amount } => {
                self.change_pool(actor, self.rules.names.pool(name).ok()?, *amount, None);
            }
            Gift::Gold(amount) => {
                self.set_gold(actor, self.gold(actor)?.saturating_add_signed(*amount))
            }
            Gift::Kind(name) => {
                let (kind, at) = (self.rules.names.kind(name).ok()?, self.body_of(actor).position);
                // Several gifts in one tick must not share a lineage.
                let earlier = self.bodies().filter(|body| body.position == at).count();
                let purpose = const { Purpose::named("gift") }.number(earlier as u64);
                self.spawn(kind, at, &mut self.dice(actor, purpose));
            }
        }
        Some(())
    }
}

fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Reason::Invalid.because(otherwise)) }
}

fn check_length(text: &str) -> Result<(), Refusal> {
    require(text.len() <= MAX_TEXT_BYTES, format!("text is limited to {MAX_TEXT_BYTES} bytes"))
}

fn banned(reason: &str) -> String {
    with_reason("you are banned from this realm", reason)
}

fn with_reason(text: &str, reason: &str) -> String {
    if reason.is_empty() { text.to_owned() } else { format!("{text}: {reason}") }
}
