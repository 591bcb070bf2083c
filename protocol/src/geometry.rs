//! Integer geometry: [`Length`], [`Position`] and [`Heading`]. Results are the same on any machine.

use serde::{Deserialize, Serialize};

/// A distance in units of 1/1024 m.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Length(pub i32);

impl Length {
    /// One metre.
    pub const METRE: Length = Length(1024);

    /// The nearest length to `metres`.
    #[inline]
    pub fn from_metres(metres: f64) -> Length {
        Length((metres * f64::from(Self::METRE.0)).round() as i32)
    }

    /// This length in metres.
    #[inline]
    pub fn metres(self) -> f64 {
        f64::from(self.0) / f64::from(Self::METRE.0)
    }

    /// The square, to compare with [`Position::distance_squared`].
    #[inline]
    pub fn squared(self) -> i64 {
        i64::from(self.0) * i64::from(self.0)
    }
}

/// A point on the map in units of 1/1024 m. `x` grows eastwards and `y` southwards.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    /// Distance from the west edge.
    pub x: i32,
    /// Distance from the north edge.
    pub y: i32,
}

impl Position {
    /// The nearest position to a point given in metres.
    pub fn from_metres(x: f64, y: f64) -> Position {
        Position { x: Length::from_metres(x).0, y: Length::from_metres(y).0 }
    }

    /// This point in metres.
    pub fn metres(self) -> [f64; 2] {
        [Length(self.x).metres(), Length(self.y).metres()]
    }

    /// The squared distance to `other`. It is exact for points on any map.
    #[inline]
    pub fn distance_squared(self, other: Position) -> i64 {
        let (dx, dy) = self.offset_to(other);
        dx.saturating_mul(dx).saturating_add(dy.saturating_mul(dy))
    }

    /// The distance to `other`, rounded down.
    #[inline]
    pub fn distance(self, other: Position) -> Length {
        // IEEE 754 fixes the result of a square root, so this is as portable as integers.
        Length((self.distance_squared(other) as f64).sqrt() as i32)
    }

    /// Whether `other` is at most `range` away.
    #[inline]
    pub fn is_within(self, range: Length, other: Position) -> bool {
        self.distance_squared(other) <= range.squared()
    }

    /// The point `distance` away along `heading`.
    #[inline]
    pub fn toward(self, heading: Heading, distance: Length) -> Position {
        let (dx, dy) = heading.offset(distance);
        Position { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy) }
    }

    /// The heading that points most nearly at `other`.
    pub fn heading_to(self, other: Position) -> Heading {
        let (dx, dy) = self.offset_to(other);
        // Find the first step whose upper half-way line passes beyond the point.
        let (mut low, mut high) = (0, QUARTER);
        while low < high {
            let step = (low + high) / 2;
            let sine = SINES[step] + SINES[step + 1];
            let cosine = SINES[QUARTER - step] + SINES[QUARTER - step - 1];
            if dy.abs() * i64::from(cosine) > dx.abs() * i64::from(sine) {
                low = step + 1;
            } else {
                high = step;
            }
        }
        let southern = if dx < 0 { 128 - low as u8 } else { low as u8 };
        Heading(if dy < 0 { southern.wrapping_neg() } else { southern })
    }

    #[inline]
    fn offset_to(self, other: Position) -> (i64, i64) {
        (i64::from(other.x) - i64::from(self.x), i64::from(other.y) - i64::from(self.y))
    }
}

/// One of 256 directions: 0 is east, 64 south, 128 west and 192 north.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Heading(pub u8);

impl Heading {
    /// This heading turned clockwise by `steps` of 1/256 of a circle.
    #[inline]
    pub fn turned(self, steps: i32) -> Heading {
        Heading(self.0.wrapping_add(steps as u8))
    }

    /// The east and south parts of going `distance` this way, each rounded half up.
    #[inline]
    pub fn offset(self, distance: Length) -> (i32, i32) {
        let part = |heading: Heading| {
            let scaled = i64::from(distance.0) * i64::from(SINES[usize::from(heading.0)]);
            ((scaled + (1 << (SINE_BITS - 1))) >> SINE_BITS) as i32
        };
        (part(self.turned(64)), part(self))
    }
}

const QUARTER: usize = 64;
const SINE_BITS: u32 = 14;

/// The sine of each heading times 2^14, rounded. A power series at compile time keeps the
/// platform's maths library out of it.
const SINES: [i32; 256] = {
    let mut sines = [0; 256];
    let mut step = 0;
    while step < 128 {
        let angle = step as f64 * std::f64::consts::TAU / 256.0;
        let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
        while power < 40.0 {
            sum += term;
            term *= -angle * angle / ((power + 1.0) * (power + 2.0));
            power += 2.0;
        }
        sines[step] = (sum * (1 << SINE_BITS) as f64 + 0.5) as i32;
        sines[step + 128] = -sines[step];
        step += 1;
    }
    sines
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sine_table_matches_the_maths_library() {
        for (step, &sine) in SINES.iter().enumerate() {
            let exact = (step as f64 * std::f64::consts::TAU / 256.0).sin() * 16384.0;
            assert_eq!(sine, exact.round() as i32, "heading {step}");
        }
    }

    #[test]
    fn every_heading_is_recovered_from_a_point_along_it() {
        let from = Position::from_metres(100.0, 100.0);
        for heading in (0..=255).map(Heading) {
            assert_eq!(from.heading_to(from.toward(heading, Length::from_metres(50.0))), heading);
        }
    }
}
