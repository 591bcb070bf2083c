//! [`Arrow`]s from the player's actor to the places that it remembers.

use hearsay_protocol::{Fact, Heading, Length, Place, PlaceCategory, Position, Replica};

/// The way to a remembered place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// Where it points.
    pub place: Place,
    /// Which way that is.
    pub heading: Heading,
    /// How far, in a straight line.
    pub distance: Length,
}

/// Arrows to the `count` places of a category that are nearest to `from`, nearest first.
pub(crate) fn nearest(
    view: &Replica,
    from: Position,
    category: PlaceCategory,
    count: usize,
) -> Vec<Arrow> {
    let places = view.facts().values().filter_map(|fact| match fact {
        Fact::Place(place) if place.category == category => Some(*place),
        _ => None,
    });
    let mut places: Vec<Place> = places.collect();
    places.sort_by_key(|place| from.distance_squared(place.at));
    let arrow = |place: Place| Arrow {
        place,
        heading: from.heading_to(place.at),
        distance: from.distance(place.at),
    };
    places.into_iter().take(count).map(arrow).collect()
}
