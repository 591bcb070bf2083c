//! The hash of a whole world, and the cheaper fingerprint that is recorded with every tick.

use std::io::{BufWriter, Write};

use hearsay_protocol::codec;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::Snapshot;
use crate::{Body, GameBox, World, world::State};

/// Fingerprints take this many ticks to go round all that is not a body.
const TURNS: usize = 16;

impl Snapshot {
    /// The same as [`World::hash`] when it was taken.
    pub fn hash(&self) -> u64 {
        hash_of(&(&self.state, game_text(&self.game)))
    }
}

impl World {
    /// A hash of the whole state. It is for operators: a player could test guesses against it.
    pub fn hash(&self) -> u64 {
        hash_of(&(&self.state, game_text(&self.game)))
    }

    /// A hash cheap enough for every tick. It covers what can be seen of every body, and a
    /// sixteenth of all else by turns, so it shows a difference at once or within 16 ticks.
    pub fn fingerprint(&self) -> u64 {
        // Every field is named, so that a new one cannot be left out.
        let State {
            seed,
            tick,
            actors,
            dead,
            sides,
            players,
            bans,
            barred,
            notes,
            choices,
            guilds,
            crews,
        } = &self.state;
        let turn = (tick.0 % TURNS as u64) as usize;
        let looks = actors.bodies.iter().fold(0u64, |sum, body| sum.rotate_left(5) ^ look(body));
        let whole = match turn {
            0 => hash_of(&game_text(&self.game)),
            4 => hash_of(guilds),
            8 => hash_of(crews),
            12 => hash_of(&(seed, sides, bans, barred, notes, choices)),
            _ => 0,
        };
        let actors: Vec<_> =
            share(actors.bodies.iter(), turn).zip(share(actors.rest.iter(), turn)).collect();
        let players: Vec<_> = share(players.iter(), turn).collect();
        hash_of(&(looks, dead, whole, actors, players))
    }
}

fn share<T>(all: impl Iterator<Item = T>, turn: usize) -> impl Iterator<Item = T> {
    all.skip(turn).step_by(TURNS)
}

#[inline]
fn look(body: &Body) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let pools = body.pools.iter().fold(0u64, |sum, &pool| sum.rotate_left(7) ^ pool as u64);
    let place = u64::from(body.position.x as u32) << 32 | u64::from(body.position.y as u32);
    let rest =
        u64::from(body.handle.tag()) << 32 | u64::from(body.action.0) << 8 | body.presence as u64;
    [pools, place, rest].iter().fold(0, |sum, word| (sum ^ word).wrapping_mul(ODD).rotate_left(32))
}

/// JSON sorts the keys of a map, so a game may keep a `HashMap` and still hash the same each time.
fn game_text(game: &GameBox) -> String {
    game.save().1.to_string()
}

fn hash_of(value: &impl Serialize) -> u64 {
    let mut hasher = BufWriter::new(Xxh3::new());
    codec::encode(value, &mut hasher);
    hasher.flush().expect("hashing cannot fail");
    hasher.get_ref().digest()
}
