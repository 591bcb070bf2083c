//! Chance as a keyed function. There is no shared stream, so a hidden draw moves no other.

use std::ops::RangeInclusive;

use hearsay_protocol::{Heading, Length, Position, Tick};

/// What a draw is for. Draws for different purposes are unrelated.
#[derive(Clone, Copy, Debug)]
pub struct Purpose(u64);

impl Purpose {
    /// The purpose with this name.
    #[inline]
    pub const fn named(name: &str) -> Purpose {
        let (bytes, mut hash, mut index) = (name.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        Purpose(hash)
    }

    /// One of many purposes of the same name.
    #[inline]
    #[must_use]
    pub const fn number(self, number: u64) -> Purpose {
        Purpose(mix(self.0).wrapping_add(number.wrapping_mul(GOLDEN)))
    }
}

/// A probability.
#[derive(Clone, Copy, Debug, Default)]
pub struct Odds(u64);

impl Odds {
    /// From 0 for never to 1 for always.
    pub fn new(probability: f64) -> Odds {
        Odds((probability.clamp(0.0, 1.0) * (1_u64 << 63) as f64) as u64)
    }
}

/// The draws of one drawer in one tick for one purpose. The same three give the same draws.
#[derive(Clone, Debug)]
pub struct Dice(u64);

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 finaliser.
#[inline]
const fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Dice {
    /// `lineage` names the drawer, and descends from the world's seed.
    #[inline]
    pub fn new(lineage: u64, tick: Tick, purpose: Purpose) -> Dice {
        Dice(mix(lineage ^ mix(tick.0.wrapping_mul(GOLDEN) ^ purpose.0)))
    }

    /// 64 random bits, as for the lineage of something new.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// True with the given odds.
    #[inline]
    pub fn happens(&mut self, odds: Odds) -> bool {
        self.bits() >> 1 < odds.0
    }

    /// A number from 0 up to, but not including, `count`. 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }

    /// A number in a range.
    #[inline]
    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start().wrapping_add_unsigned(
            self.below(range.end().abs_diff(*range.start()).saturating_add(1)),
        )
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Any heading.
    #[inline]
    pub fn heading(&mut self) -> Heading {
        Heading(self.bits() as u8)
    }

    /// A point in the rectangle from `from` up to `to`.
    pub fn point(&mut self, from: Position, to: Position) -> Position {
        Position { x: self.within(from.x..=to.x - 1), y: self.within(from.y..=to.y - 1) }
    }

    /// A point in a circle.
    pub fn near(&mut self, centre: Position, radius: Length) -> Position {
        let distance = Length((self.fraction().sqrt() * radius.0 as f32) as i32);
        centre.toward(self.heading(), distance)
    }
}
