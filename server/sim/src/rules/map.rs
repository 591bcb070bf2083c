//! The `[map]` section: size, types of ground, patches and landmarks.

use std::collections::BTreeMap;

use hearsay_protocol::{Ground, GroundId, Landmark, Length, Map, Patch, Position};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, Fault, MAX_METRES, PropertiesFile, one, public_properties};
use crate::{
    chance::{Dice, Purpose},
    drawing::{DOOR_GROUND, Drawing},
};

/// The most tiles in a map.
pub const MAX_TILES: u64 = 16 << 20;

/// The most rectangles in a map, once scattered ones are counted.
pub const MAX_PATCHES: usize = 200_000;

/// The most tiles in all of a map's rectangles together, each of which must be painted.
pub const MAX_PAINTED_TILES: u64 = 8 * MAX_TILES;

/// The most landmarks in a map.
pub const MAX_LANDMARKS: usize = 20_000;

/// The ground. `x` runs east and `y` south from the north-west corner.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    /// Width and height in metres.
    pub size: [f64; 2],
    /// If the world's `players` times this many square metres is more than `size` covers, the
    /// map grows to that area.
    #[serde(default)]
    pub area_per_player: f64,
    /// The side of a tile in metres. Patches snap to tiles, and routes are found over them.
    #[serde(default = "one::<f64>")]
    pub tile: f64,
    /// The ground that lies wherever no patch does.
    #[serde(default = "open")]
    pub ground: String,
    /// Types of ground. `open` and `wall` exist without being listed.
    #[serde(default)]
    pub grounds: BTreeMap<String, GroundFile>,
    /// Rectangles of ground. A later one covers an earlier one.
    #[serde(default)]
    pub patches: Vec<PatchFile>,
    /// Parts of the map drawn as text or in Tiled. They cover the patches.
    #[serde(default)]
    pub drawings: Vec<Drawing>,
    /// Named places that everybody knows.
    #[serde(default)]
    pub landmarks: Vec<LandmarkFile>,
}

fn open() -> String {
    "open".into()
}

/// A type of ground.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroundFile {
    /// A factor of walking speed. Nobody can enter ground with 0.
    pub speed: f64,
    /// Whether it blocks sight.
    pub opaque: bool,
    /// A factor of how fast pools marked `grows` refill here.
    pub growth: f64,
    /// Whether its tiles can be barred while the world runs, as a closed door bars its doorway.
    pub doorway: bool,
    /// Passed to clients.
    pub properties: PropertiesFile,
}

impl Default for GroundFile {
    fn default() -> Self {
        GroundFile {
            speed: 1.0,
            opaque: false,
            growth: 1.0,
            doorway: false,
            properties: PropertiesFile::new(),
        }
    }
}

/// A rectangle of one type of ground, or many scattered over the map.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PatchFile {
    /// Its type.
    pub ground: String,
    /// Its north-west corner. Give this or `per_km2`.
    pub at: Option<[f64; 2]>,
    /// Scatters this many on each square kilometre, the same way for every seed.
    pub per_km2: Option<f64>,
    /// Width and height.
    pub size: [f64; 2],
}

/// A named place, or a lattice of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LandmarkFile {
    /// Its name. Those of a lattice are numbered.
    pub name: String,
    /// What it is, such as `hall` or `waystone`.
    pub kind: String,
    /// Its centre.
    pub at: [f64; 2],
    /// Repeats it this many metres apart, eastwards and southwards.
    pub every: Option<f64>,
    /// How near counts as being there.
    #[serde(default = "default_radius")]
    pub radius: f64,
}

fn default_radius() -> f64 {
    4.0
}

impl MapFile {
    /// Every type of ground in the order of [`GroundId`], so the default one first.
    pub(crate) fn ground_list(&self) -> Vec<(String, GroundFile)> {
        let wall = GroundFile { speed: 0.0, opaque: true, growth: 0.0, ..GroundFile::default() };
        let mut grounds = BTreeMap::from([(open(), GroundFile::default()), ("wall".into(), wall)]);
        grounds.extend(self.grounds.clone());
        if !self.drawings.is_empty() {
            grounds.entry(DOOR_GROUND.into()).or_default().doorway = true;
        }
        let mut list: Vec<_> = grounds.into_iter().collect();
        list.sort_by_key(|(name, _)| *name != self.ground);
        list
    }

    pub(super) fn compile(&self, players: u32, check: &mut Checker) -> Map {
        let mut map = self.blank(players, check);
        check.within("grounds", self.grounds.len(), 0..=250);
        map.grounds = check.at("grounds", |check| {
            let grounds = self.ground_list().into_iter();
            grounds
                .map(|(name, ground)| check.at(name.clone(), |check| ground.compile(name, check)))
                .collect()
        });
        check.ok("ground", ground_named(&map.grounds, &self.ground));
        check.each("patches", &self.patches, |patch, check| patch.paint(&mut map, check));
        check.ok("patches", check_painting(&map));
        check.each("landmarks", &self.landmarks, |landmark, check| landmark.place(&mut map, check));
        map
    }

    fn blank(&self, players: u32, check: &mut Checker) -> Map {
        let tile = check.within("tile", self.tile, 0.25..=64.0);
        let size = self.size.map(|side| check.within("size", side, tile..=MAX_METRES));
        let wanted =
            check.within("area_per_player", self.area_per_player, 0.0..=1e9) * f64::from(players);
        let growth = (wanted / (size[0] * size[1])).sqrt().max(1.0);
        let [columns, rows] = size.map(|side| (side * growth / tile).round() as u32);
        if size[0].max(size[1]) * growth > MAX_METRES {
            check.fault(
                "area_per_player",
                Fault::new(format!(
                    "for {players} players the map would be over {MAX_METRES} m across"
                )),
            );
        } else if u64::from(columns) * u64::from(rows) > MAX_TILES {
            let fault = Fault::new(format!(
                "{columns} by {rows} tiles is more than the limit of {MAX_TILES}"
            ));
            check.fault("size", fault.help("use a larger `tile` or a smaller map"));
        } else {
            return Map { tile: Length::from_metres(tile), columns, rows, ..Map::default() };
        }
        Map { tile: Length::METRE, columns: 1, rows: 1, ..Map::default() }
    }
}

fn check_painting(map: &Map) -> Result<(), Fault> {
    let area = |patch: &Patch| {
        u64::from(patch.columns.min(map.columns)) * u64::from(patch.rows.min(map.rows))
    };
    let tiles: u64 = map.patches.iter().map(area).sum();
    if tiles > MAX_PAINTED_TILES {
        let message = format!(
            "the patches together cover {tiles} tiles, and the limit is {MAX_PAINTED_TILES}"
        );
        return Err(Fault::new(message).help("use fewer or smaller ones, or a larger `tile`"));
    }
    Ok(())
}

pub(crate) fn ground_named(grounds: &[Ground], name: &str) -> Result<GroundId, Fault> {
    let index = grounds.iter().position(|ground| ground.name == name);
    index.map(|index| GroundId(index as u8)).ok_or_else(|| {
        Fault::unknown("ground", name, grounds.iter().map(|ground| ground.name.as_str()))
    })
}

/// A point that must lie on a map whose far corner is `extent`.
pub(crate) fn point_on(extent: Position, [x, y]: [f64; 2]) -> Result<Position, Fault> {
    let [width, height] = extent.metres();
    let at = Position::from_metres(x, y);
    if (0..extent.x).contains(&at.x) && (0..extent.y).contains(&at.y) {
        return Ok(at);
    }
    Err(Fault::new(format!("[{x}, {y}] is off the map"))
        .help(format!("the map is {width} by {height} m")))
}

impl GroundFile {
    fn compile(&self, name: String, check: &mut Checker) -> Ground {
        check.percent("growth", self.growth);
        Ground {
            name,
            speed_percent: check.percent("speed", self.speed),
            opaque: self.opaque,
            properties: public_properties(&self.properties),
        }
    }
}

impl PatchFile {
    fn paint(&self, map: &mut Map, check: &mut Checker) {
        let ground = check.ok("ground", ground_named(&map.grounds, &self.ground));
        let (tile, extent) = (map.tile, map.extent());
        let tiles = |length: i32| ((length + tile.0 / 2) / tile.0) as u32;
        let [columns, rows] = self.size.map(|side| tiles(check.metres("size", side).0).max(1));
        let (corner, count) = match (self.at, self.per_km2) {
            (Some(at), None) => (Some(check.ok("at", point_on(extent, at))), 1),
            (None, Some(per_km2)) => {
                let [width, height] = extent.metres();
                let count = check.within("per_km2", per_km2, 0.0..=1e6) * width * height / 1e6;
                (None, count.round() as usize)
            }
            _ => return check.report(Fault::new("a patch needs either `at` or `per_km2`")),
        };
        if map.patches.len() + count > MAX_PATCHES {
            return check
                .report(Fault::new(format!("a map can have at most {MAX_PATCHES} patches")));
        }
        let mut dice =
            Dice::new(map.patches.len() as u64, Default::default(), Purpose::named("scatter"));
        let corners =
            (0..count).map(|_| corner.unwrap_or_else(|| dice.point(Position::default(), extent)));
        map.patches.extend(corners.map(|at| Patch {
            ground,
            column: tiles(at.x),
            row: tiles(at.y),
            columns,
            rows,
        }));
    }
}

impl LandmarkFile {
    fn place(&self, map: &mut Map, check: &mut Checker) {
        let extent = map.extent();
        let first = check.ok("at", point_on(extent, self.at));
        let radius = check.metres("radius", self.radius);
        let step = Length::from_metres(check.within(
            "every",
            self.every.unwrap_or(MAX_METRES),
            1.0..=MAX_METRES,
        ))
        .0 as usize;
        let lattice = (first.y..extent.y)
            .step_by(step)
            .flat_map(|y| (first.x..extent.x).step_by(step).map(move |x| Position { x, y }));
        for (index, at) in lattice.enumerate() {
            if map.landmarks.len() == MAX_LANDMARKS {
                return check.report(Fault::new(format!(
                    "a map can have at most {MAX_LANDMARKS} landmarks"
                )));
            }
            let name = if self.every.is_some() {
                format!("{} {}", self.name, index + 1)
            } else {
                self.name.clone()
            };
            map.landmarks.push(Landmark { name, kind: self.kind.clone(), at, radius });
        }
    }
}
