//! A party's [`ThreatMap`]: where the creatures that it has heard of may be by now.

use hearsay_protocol::{Length, Position};
use serde::Serialize;

use super::{Known, Picture, Sighting};

/// What a game says about one creature of a sighted kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Menace {
    /// The threat where one was seen just now.
    pub danger: f32,
    /// How near it is dangerous.
    pub reach: Length,
    /// How far it can walk in a tick.
    pub pace: Length,
}

/// One sighting, spread over the ground within a walk of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threat {
    /// Where the creatures were seen.
    pub centre: Position,
    /// Their reach, plus what they could have walked since in a straight line.
    pub radius: Length,
    /// The threat at the centre. It falls to nothing at the radius.
    pub peak: f32,
}

/// The threats that one party believes in. It is worked out when needed, and never stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ThreatMap {
    /// One for each sighting that has not faded.
    pub threats: Vec<Threat>,
}

impl ThreatMap {
    /// Spreads each sighting of the living that `menace` finds dangerous. A threat thins as it
    /// spreads, and has faded altogether after `fade_ticks`.
    pub fn new(
        picture: Picture,
        fade_ticks: u32,
        mut menace: impl FnMut(&Sighting) -> Option<Menace>,
    ) -> ThreatMap {
        let threats = picture.entries("sighting:").filter_map(|entry| {
            let age_ticks = picture.now().since(entry.time);
            let seen =
                entry.sighting().filter(|seen| !seen.dead && age_ticks < fade_ticks.into())?;
            let Menace { danger, reach, pace } = menace(seen)?;
            let reach = reach.0.max(1) as f32;
            let radius = reach + pace.0 as f32 * age_ticks as f32;
            let freshness = 1.0 - age_ticks as f32 / fade_ticks as f32;
            let peak = danger * seen.count as f32 * freshness * reach / radius;
            Some(Threat { centre: seen.at, radius: Length(radius as i32), peak })
        });
        ThreatMap { threats: threats.collect() }
    }

    /// The threat at a point, which a route can add to the cost of crossing it.
    pub fn at(&self, point: Position) -> f32 {
        let part = |threat: &Threat| {
            let out = threat.centre.distance_squared(point) as f32 / threat.radius.squared() as f32;
            threat.peak * (1.0 - out).max(0.0)
        };
        self.threats.iter().map(part).sum()
    }
}
