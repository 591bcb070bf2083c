//! [`Waystones`]: the landmarks at which any guild's board can be read, halls included.

use hearsay_protocol::{Landmark, Position};

/// The kind of landmark at which guilds are founded and joined.
pub(super) const HALL: &str = "hall";
const WAYSTONE: &str = "waystone";

/// Sorted from west to east, so that a search reads one strip of the map.
pub(super) struct Waystones {
    stones: Vec<Landmark>,
    widest_radius: i32,
}

impl Waystones {
    pub fn among(landmarks: &[Landmark]) -> Waystones {
        let is_stone = |mark: &&Landmark| [HALL, WAYSTONE].contains(&mark.kind.as_str());
        let mut stones: Vec<_> = landmarks.iter().filter(is_stone).cloned().collect();
        stones.sort_by_key(|stone| stone.at);
        let widest_radius = stones.iter().map(|stone| stone.radius.0).max().unwrap_or(0);
        Waystones { stones, widest_radius }
    }

    /// Those that a point is at.
    pub fn at(&self, at: Position) -> impl Iterator<Item = &Landmark> {
        let first = self.stones.partition_point(|stone| stone.at.x < at.x - self.widest_radius);
        (self.stones[first..].iter())
            .take_while(move |stone| stone.at.x <= at.x + self.widest_radius)
            .filter(move |stone| stone.at.is_within(stone.radius, at))
    }

    pub fn nearest(&self, to: Position) -> Option<Position> {
        let (west, east) =
            self.stones.split_at(self.stones.partition_point(|stone| stone.at.x < to.x));
        let mut best = (i64::MAX, None);
        for outwards in [&mut west.iter().rev() as &mut dyn Iterator<Item = _>, &mut east.iter()] {
            for stone in outwards {
                if (i64::from(stone.at.x) - i64::from(to.x)).pow(2) > best.0 {
                    break;
                }
                best = best.min((stone.at.distance_squared(to), Some(stone.at)));
            }
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use hearsay_protocol::{Length, Tick};

    use super::*;
    use crate::chance::{Dice, Purpose};

    #[test]
    fn searches_agree_with_a_look_at_every_stone() {
        let mut dice = Dice::new(1, Tick(0), Purpose::named("test"));
        let mut point = || dice.point(Position::default(), Position { x: 200, y: 200 });
        let stone = |radius| Landmark {
            name: String::new(),
            kind: WAYSTONE.into(),
            at: point(),
            radius: Length(radius),
        };
        let all: Vec<_> = (0..40).map(stone).collect();
        let waystones = Waystones::among(&all);
        for at in std::iter::repeat_with(point).take(500) {
            let nearest = all.iter().map(|stone| (stone.at.distance_squared(at), stone.at)).min();
            assert_eq!(waystones.nearest(at), nearest.map(|(_, at)| at));
            let around = all.iter().filter(|stone| stone.at.is_within(stone.radius, at));
            assert_eq!(waystones.at(at).count(), around.count());
        }
    }
}
