//! Runs the world file's spawns: once at the start, and in later rounds.

use std::collections::BTreeMap;

use hearsay_protocol::Position;

use crate::{
    SideId, World,
    chance::{Dice, Purpose},
    ecology,
    rules::{Area, MAX_ACTORS, Spawner},
};

/// Draws for a place that fits, before giving up.
const PLACE_TRIES: usize = 64;

impl World {
    pub(crate) fn run_first_spawns(&mut self) {
        let mut sides = BTreeMap::new();
        for (index, spawner) in self.rules.clone().spawners.iter().enumerate() {
            for site in 0..spawner.sites {
                self.spawn_at_site(spawner, index, site, &mut sides);
            }
        }
    }

    /// A round's sites are spread over its ticks, so that no tick gets them all.
    pub(crate) fn run_spawn_rounds(&mut self) {
        for (index, spawner) in self.rules.clone().spawners.iter().enumerate() {
            let Some(rounds) = spawner.rounds else { continue };
            let first = (self.tick().0 % u64::from(rounds.every_ticks)) as u32;
            for site in (first..spawner.sites).step_by(rounds.every_ticks as usize) {
                let name = spawner.side_name(site);
                let named = name
                    .iter()
                    .filter_map(|name| self.sides().find(|(_, side)| side.name == *name));
                let mut sides = named.map(|(id, side)| (side.name.clone(), id)).collect();
                self.spawn_at_site(spawner, index, site, &mut sides);
            }
        }
    }

    fn spawn_at_site(
        &mut self,
        spawner: &Spawner,
        index: usize,
        site: u32,
        sides: &mut BTreeMap<String, SideId>,
    ) {
        let purpose =
            const { Purpose::named("spawn") }.number((index as u64) << 32 | u64::from(site));
        let dice = &mut Dice::new(self.state.seed, self.tick(), purpose);
        let Some(centre) = self.draw_place(&spawner.area, dice) else { return };
        let is_first_round = self.tick().0 == 0;
        let room = match spawner.rounds {
            _ if self.actor_count() >= MAX_ACTORS => 0,
            Some(rounds) if !is_first_round => {
                let near = self.near(centre, rounds.full_within);
                rounds.full_count.saturating_sub(
                    near.iter().filter(|&&actor| self.body_of(actor).kind == spawner.kind).count()
                        as u32,
                )
            }
            _ => u32::MAX,
        };
        for _ in 0..spawner.count.min(room) {
            let mut tries =
                std::iter::repeat_with(|| dice.near(centre, spawner.spread)).take(PLACE_TRIES);
            let at = tries.find(|&at| {
                spawner.area.allows(at, &self.rules.tiles)
                    && self.terrain().is_in_line_of_sight(centre, at)
            });
            let actor = self.spawn(spawner.kind, at.unwrap_or(centre), dice);
            if let Some(name) = &spawner.name {
                self.rename(actor, name);
            }
            if let Some(name) = spawner.side_name(site) {
                match sides.get(&name) {
                    Some(&side) => self.set_side(actor, Some(side)),
                    None => sides.extend(self.found_side(actor, &name).map(|side| (name, side))),
                }
            }
            if is_first_round {
                ecology::actor_began(self, actor, dice);
            }
        }
    }

    /// A random place in an area at which something can stand.
    pub(crate) fn draw_place(&self, area: &Area, dice: &mut Dice) -> Option<Position> {
        let tries = std::iter::repeat_with(|| dice.point(area.from, area.to));
        tries.take(PLACE_TRIES * PLACE_TRIES).find(|&at| area.allows(at, &self.rules.tiles))
    }
}

impl Spawner {
    fn side_name(&self, site: u32) -> Option<String> {
        self.side
            .as_ref()
            .map(|name| if self.sites > 1 { format!("{name} {}", site + 1) } else { name.clone() })
    }
}
