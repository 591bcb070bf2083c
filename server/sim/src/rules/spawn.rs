//! The `[[spawns]]` section: where actors appear.

use hearsay_protocol::{GroundId, KindId, Length, Position, Terrain};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, Fault, MAX_ACTORS, MAX_TILES, ground_named, one, point_on};
use crate::terrain::Tiles;

/// Each area is searched for one tile that fits. This bounds all those searches together.
const MAX_SEARCHED_TILES: u64 = 2 * MAX_TILES;

/// Makes actors when the world begins, and again at intervals if `every` is given.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpawnFile {
    /// Their kind.
    pub kind: String,
    /// How many at each site.
    #[serde(default = "one::<u32>")]
    pub count: u32,
    /// The one site. Without this or `area`, sites are drawn from the whole map.
    pub at: Option<[f64; 2]>,
    /// `[x, y, width, height]` of the rectangle that sites are drawn from.
    pub area: Option<[f64; 4]>,
    /// How many sites. One unless this or `sites_per_km2` is given.
    pub sites: Option<u32>,
    /// How many sites on each square kilometre of the area.
    pub sites_per_km2: Option<f64>,
    /// How far from its site an actor may stand.
    #[serde(default)]
    pub spread: f64,
    /// If given, only these types of ground will do.
    #[serde(default)]
    pub on: Vec<String>,
    /// A name for each actor, which whoever sees it is told.
    pub name: Option<String>,
    /// Makes each site's actors one side with this name, numbered if there are several sites.
    /// Actors join an existing side of that name.
    pub side: Option<String>,
    /// Seconds between later rounds.
    pub every: Option<f64>,
    /// Keeps a later round from a site that is already full. Needed with `every`.
    pub unless: Option<CrowdFile>,
}

/// A local limit. A limit on the whole world would let births out of sight change what is in it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CrowdFile {
    /// How many of the kind make a site full.
    pub count: u32,
    /// How near the site they count.
    pub within: f64,
}

/// A [`SpawnFile`], compiled.
#[derive(Clone, Debug)]
pub struct Spawner {
    pub(crate) kind: KindId,
    pub(crate) count: u32,
    pub(crate) area: Area,
    pub(crate) sites: u32,
    pub(crate) spread: Length,
    pub(crate) name: Option<String>,
    pub(crate) side: Option<String>,
    pub(crate) rounds: Option<Rounds>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounds {
    pub every_ticks: u32,
    pub full_count: u32,
    pub full_within: Length,
}

/// Where something may be placed.
#[derive(Clone, Debug)]
pub struct Area {
    pub(crate) from: Position,
    pub(crate) to: Position,
    /// Any walkable ground if empty.
    pub(crate) grounds: Vec<GroundId>,
}

impl Area {
    /// From the keys `at`, `area` and `on`.
    pub(crate) fn compile(
        at: Option<[f64; 2]>,
        area: Option<[f64; 4]>,
        on: &[String],
        tiles: &Tiles,
        check: &mut Checker,
    ) -> Area {
        let extent = tiles.extent();
        let (key, from, to) = match (at, area) {
            (None, None) => ("on", Position::default(), extent),
            (Some(at), None) => {
                let Some(at) = check.ok("at", point_on(extent, at).map(Some)) else {
                    return Area::whole(tiles);
                };
                ("at", at, Position { x: at.x + 1, y: at.y + 1 })
            }
            (_, Some([x, y, width, height])) => {
                let from = check.ok("area", point_on(extent, [x, y]));
                let end = |start: i32, span: Length, edge: i32| (start + span.0.max(1)).min(edge);
                let to = Position {
                    x: end(from.x, check.metres("area", width), extent.x),
                    y: end(from.y, check.metres("area", height), extent.y),
                };
                ("area", from, to)
            }
        };
        if at.is_some() && area.is_some() {
            check.fault("area", Fault::new("give `at` or `area`, not both"));
        }
        let grounds =
            on.iter().map(|name| check.ok("on", ground_named(tiles.grounds(), name))).collect();
        let area = Area { from, to, grounds };
        if check.searched_tiles <= MAX_SEARCHED_TILES {
            let found = area.find_room(tiles, &mut check.searched_tiles);
            check.ok(key, found);
        }
        area
    }

    fn find_room(&self, tiles: &Tiles, searched: &mut u64) -> Result<(), Fault> {
        let has_room = tiles.any_within(self.from, self.to, |at| {
            *searched += 1;
            self.allows(at, tiles)
        });
        if *searched > MAX_SEARCHED_TILES {
            let fault = Fault::new("too many tiles must be searched to place the spawns");
            return Err(fault.help("give each an `area` that is mostly ground that suits it"));
        }
        let place = if self.grounds.is_empty() { "" } else { " or on the wrong ground" };
        let fault =
            Fault::new(format!("this is inside a wall{place}, where nothing can be placed"));
        has_room.then_some(()).ok_or(fault.help("move it, or the patch that covers it"))
    }

    fn whole(tiles: &Tiles) -> Area {
        Area { from: Position::default(), to: tiles.extent(), grounds: Vec::new() }
    }

    pub(crate) fn allows(&self, at: Position, tiles: &Tiles) -> bool {
        tiles.speed_percent(at) > 0
            && (self.grounds.is_empty()
                || tiles.ground(at).is_some_and(|ground| self.grounds.contains(&ground)))
    }

    fn square_kilometres(&self) -> f64 {
        Length(self.to.x - self.from.x).metres() * Length(self.to.y - self.from.y).metres() / 1e6
    }
}

pub(super) fn compile_spawns(
    spawns: &[SpawnFile],
    tiles: &Tiles,
    check: &mut Checker,
) -> Vec<Spawner> {
    let spawners = check.each("spawns", spawns, |spawn, check| spawn.compile(tiles, check));
    let total = spawners
        .iter()
        .map(|spawner| u64::from(spawner.sites) * u64::from(spawner.count.max(1)))
        .fold(0, u64::saturating_add);
    if total > MAX_ACTORS as u64 {
        check.fault(
            "spawns",
            Fault::new(format!("these make {total} actors, and the limit is {MAX_ACTORS}")),
        );
    }
    spawners
}

impl SpawnFile {
    fn compile(&self, tiles: &Tiles, check: &mut Checker) -> Spawner {
        let area = Area::compile(self.at, self.area, &self.on, tiles, check);
        let sites = match (self.sites, self.sites_per_km2) {
            (sites, None) => sites.unwrap_or(1),
            (None, Some(density)) => (check.within("sites_per_km2", density, 0.0..=1e6)
                * area.square_kilometres())
            .round() as u32,
            (Some(_), Some(_)) => {
                check.ok("sites", Err(Fault::new("give `sites` or `sites_per_km2`, not both")))
            }
        };
        Spawner {
            kind: check.ok("kind", check.names.kind(&self.kind)),
            count: self.count,
            area,
            sites,
            spread: check.metres("spread", self.spread),
            name: self.name.clone(),
            side: self.side.clone(),
            rounds: self.every.and_then(|every| self.rounds(every, check)),
        }
    }

    fn rounds(&self, every: f64, check: &mut Checker) -> Option<Rounds> {
        let missing = || {
            Fault::new("repeated spawns need a limit")
                .help("add `unless = { count = 10, within = 50 }`")
        };
        let crowd = check.ok("every", self.unless.as_ref().map(Some).ok_or_else(missing))?;
        Some(Rounds {
            every_ticks: check.ticks("every", every).max(1),
            full_count: crowd.count,
            full_within: check.at("unless", |check| check.metres("within", crowd.within)),
        })
    }
}
