//! A seen [`Actor`], as a client holds it and as the server mirrors it.

use serde::{Deserialize, Serialize};

use crate::{ActionId, Custom, EffectId, KindId, Label, Motion, Position, Relabel, Tick};

/// The most pools that one kind can have.
pub const MAX_POOLS: usize = 8;

/// An actor in a player's sight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actor {
    /// This connection's name for it.
    pub label: Label,
    /// How it looked at the tick `since`. Use [`Actor::position_at`] for where it is.
    pub look: Look,
    /// When it last changed.
    pub since: Tick,
    /// Its latest speed above 0, so that setting off again needs only a heading.
    pub(crate) pace: u16,
    /// What few actors have and seldom changes.
    pub details: Option<Box<Details>>,
}

impl Actor {
    /// Where its motion has brought it by `tick`.
    #[inline]
    pub fn position_at(&self, tick: Tick) -> Position {
        self.look.motion.advance(self.look.position, tick.since(self.since))
    }
}

/// What every seen actor shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    /// Where it is.
    pub position: Position,
    /// What it is.
    pub kind: KindId,
    /// Its latest step.
    pub motion: Motion,
    /// What it is doing.
    pub action: ActionId,
    /// Those of its pools that the viewer may see.
    pub pools: Pools,
}

/// Amounts of an actor's pools, in the order of [`KindInfo::pools`](crate::KindInfo::pools).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pools {
    pub(crate) shown: u8,
    pub(crate) amounts: [i32; MAX_POOLS],
}

impl Pools {
    /// Keeps the amounts whose bit is set in `shown` and forgets the rest.
    #[inline]
    pub fn showing(shown: u8, amounts: &[i32; MAX_POOLS]) -> Pools {
        let amounts =
            std::array::from_fn(|pool| if shown >> pool & 1 == 1 { amounts[pool] } else { 0 });
        Pools { shown, amounts }
    }

    /// The amount of a pool, unless it is private or the kind has none such.
    #[inline]
    pub fn get(&self, pool: usize) -> Option<i32> {
        self.amounts.get(pool).copied().filter(|_| self.shown >> pool & 1 == 1)
    }
}

/// The seldom-changing part of a seen actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details<A = Label> {
    /// Whether it is on the viewer's side.
    pub ally: bool,
    /// Its own name, if it has one.
    pub name: Option<String>,
    /// The party or crew that it belongs to.
    pub member_of: Option<String>,
    /// What it carries.
    pub carries: Vec<A>,
    /// Those of its effects that the viewer may see.
    pub effects: Vec<Effect<A>>,
    /// The game's own state, declared for whoever sees this actor.
    pub notes: Vec<Custom<A>>,
}

/// A timed state of an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect<A = Label> {
    /// Which effect it is.
    pub effect: EffectId,
    /// Who caused it.
    pub source: A,
    /// When it ends. Only the actor's own side is told.
    pub until: Option<Tick>,
}

impl<A> Relabel<A> for Details<A> {
    type With<B> = Details<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Details<B> {
        Details {
            ally: self.ally,
            name: self.name,
            member_of: self.member_of,
            carries: self.carries.into_iter().map(&mut *rename).collect(),
            effects: (self.effects.into_iter())
                .map(|Effect { effect, source, until }| Effect {
                    effect,
                    source: rename(source),
                    until,
                })
                .collect(),
            notes: self.notes.relabel(rename),
        }
    }
}
