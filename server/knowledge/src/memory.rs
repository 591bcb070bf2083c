//! An animal's [`Memory`]: 25 verdicts on places and foods, some its own and most hearsay.
//!
//! ```
//! use hearsay_knowledge::memory::{Grain, Memory, Piece, Topic, Verdict};
//! use hearsay_protocol::{Length, PlaceCategory, Position};
//!
//! let grain = Grain::new(Length::from_metres(16.0));
//! let glade = Topic::Place(PlaceCategory::Food, grain.spot(Position::from_metres(40.0, 8.0)));
//! let (mut elder, mut fawn) = (Memory::default(), Memory::default());
//! elder.learn(Piece::new(glade, Verdict::Good));
//! fawn.learn(elder.pieces()[0]);
//! assert_eq!(fawn.verdict(glade), Some(Verdict::Good));
//! ```

use hearsay_protocol::{KindId, Length, Place, PlaceCategory, Position};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// How many pieces a memory holds.
pub const SLOTS: usize = 25;

/// What one animal remembers, oldest first, stored inline.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Piece>", into = "Vec<Piece>")]
pub struct Memory {
    pieces: [Piece; SLOTS],
    len: u32,
    checksum: u64,
}

/// A verdict on one [`Topic`]. It bears no mark of who first learnt it.
///
/// From the top, the bits are: one unused, two for the category, 28 for the spot or kind, and
/// one for the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece(u32);

/// What a [`Piece`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Topic {
    /// A place, as somewhere to find food or company.
    Place(PlaceCategory, Spot),
    /// A kind of organism, as food.
    Food(KindId),
}

/// Whether a thing is to be sought or avoided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    /// Seek it.
    Good,
    /// Avoid it.
    Bad,
}

/// A square of the map. All points in it count as one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Spot(u32);

/// The size of a [`Spot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grain(i32);

const AXIS_BITS: u32 = 14;
const AXIS_MASK: u32 = (1 << AXIS_BITS) - 1;
const CATEGORY_SHIFT: u32 = 2 * AXIS_BITS + 1;

impl Spot {
    /// How many spots lie to its west.
    #[inline]
    pub fn column(self) -> usize {
        (self.0 & AXIS_MASK) as usize
    }

    /// How many spots lie to its north.
    #[inline]
    pub fn row(self) -> usize {
        (self.0 >> AXIS_BITS) as usize
    }
}

impl Grain {
    /// Spots with sides of this length, or of one metre if that is more. A map can be 16,384
    /// spots across.
    pub fn new(side: Length) -> Grain {
        Grain(side.max(Length::METRE).0)
    }

    /// The side of a spot.
    pub fn side(self) -> Length {
        Length(self.0)
    }

    /// A little more than the farthest that two points of one spot can be apart.
    pub fn diagonal(self) -> Length {
        Length((self.0 / 12 + 1).saturating_mul(17))
    }

    /// The spot that holds a point.
    #[inline]
    pub fn spot(self, at: Position) -> Spot {
        let axis = |units: i32| (units / self.0).clamp(0, AXIS_MASK as i32) as u32;
        Spot(axis(at.y) << AXIS_BITS | axis(at.x))
    }

    /// The middle of a spot.
    #[inline]
    pub fn centre(self, spot: Spot) -> Position {
        let axis = |index: u32| (index as i32).saturating_mul(self.0).saturating_add(self.0 / 2);
        Position { x: axis(spot.0 & AXIS_MASK), y: axis(spot.0 >> AXIS_BITS) }
    }
}

impl Piece {
    /// A verdict on a topic.
    #[inline]
    pub fn new(topic: Topic, verdict: Verdict) -> Piece {
        let (category, subject) = match topic {
            Topic::Place(PlaceCategory::Food, spot) => (0, spot.0),
            Topic::Place(PlaceCategory::Company, spot) => (1, spot.0),
            Topic::Food(kind) => (2, kind.0.into()),
        };
        Piece(category << CATEGORY_SHIFT | subject << 1 | u32::from(verdict == Verdict::Good))
    }

    /// What it is about.
    #[inline]
    pub fn topic(self) -> Topic {
        let subject = (self.0 & ((1 << CATEGORY_SHIFT) - 1)) >> 1;
        match self.0 >> CATEGORY_SHIFT {
            0 => Topic::Place(PlaceCategory::Food, Spot(subject)),
            1 => Topic::Place(PlaceCategory::Company, Spot(subject)),
            _ => Topic::Food(KindId(subject as u16)),
        }
    }

    /// What it says.
    #[inline]
    pub fn verdict(self) -> Verdict {
        if self.0 & 1 == 1 { Verdict::Good } else { Verdict::Bad }
    }

    fn hash(self) -> u64 {
        xxh3_64(&self.0.to_le_bytes())
    }
}

impl Memory {
    /// Every piece, oldest first.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.len as usize]
    }

    /// A sum over the pieces, kept up to date in constant time. It betrays bad places and
    /// kinds, so it stays on the server.
    #[inline]
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// What the animal thinks of a topic, if anything.
    #[inline]
    pub fn verdict(&self, topic: Topic) -> Option<Verdict> {
        self.slot_of(Piece::new(topic, Verdict::Bad)).map(|slot| self.pieces[slot].verdict())
    }

    /// Whether it has this very verdict on the piece's topic.
    #[inline]
    pub fn holds(&self, piece: Piece) -> bool {
        self.pieces().contains(&piece)
    }

    /// Takes in a piece, and returns whether that changed anything.
    ///
    /// It replaces another verdict on the same topic. Failing that, a full memory loses its oldest.
    pub fn learn(&mut self, piece: Piece) -> bool {
        match self.slot_of(piece) {
            Some(slot) if self.pieces[slot] == piece => return false,
            Some(slot) => self.forget(slot),
            None if self.pieces().len() == SLOTS => self.forget(0),
            None => {}
        }
        self.pieces[self.len as usize] = piece;
        self.len += 1;
        self.checksum = self.checksum.wrapping_add(piece.hash());
        true
    }

    /// Drops the piece at an index of [`pieces`](Self::pieces).
    ///
    /// # Panics
    /// If there is no such piece.
    pub fn forget(&mut self, slot: usize) {
        self.checksum = self.checksum.wrapping_sub(self.pieces()[slot].hash());
        self.pieces.copy_within(slot + 1.., slot);
        self.len -= 1;
    }

    /// The remembered places with this verdict. A player is told the good ones and nothing else.
    #[inline]
    pub fn places(&self, verdict: Verdict, grain: Grain) -> impl Iterator<Item = Place> {
        self.pieces().iter().filter(move |piece| piece.verdict() == verdict).filter_map(
            move |piece| match piece.topic() {
                Topic::Place(category, spot) => Some(Place { category, at: grain.centre(spot) }),
                Topic::Food(_) => None,
            },
        )
    }

    #[inline]
    fn slot_of(&self, piece: Piece) -> Option<usize> {
        self.pieces().iter().position(|held| held.0 ^ piece.0 <= 1)
    }
}

impl From<Vec<Piece>> for Memory {
    fn from(pieces: Vec<Piece>) -> Memory {
        let mut memory = Memory::default();
        for piece in pieces {
            memory.learn(piece);
        }
        memory
    }
}

impl From<Memory> for Vec<Piece> {
    fn from(memory: Memory) -> Vec<Piece> {
        memory.pieces().to_vec()
    }
}
