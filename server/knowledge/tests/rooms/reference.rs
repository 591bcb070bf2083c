//! The store and its answers against a brute-force reference, over random lives on random ships.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hearsay_knowledge::rooms::{Caution, CrewKnowledge, FloorPlan, Habits, Way};
use hearsay_protocol::{
    Position, Tick,
    rooms::{DoorId, Layout, RoomId, Sort},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::ship::{actor, grid, member, sighting};

const ROOMS: u32 = 20;
const SORTS: [Sort; 4] = [Sort::Item, Sort::Container, Sort::Station, Sort::Enemy];
const STALE_BEFORE: u64 = 10;

#[derive(Clone, Debug)]
enum Step {
    /// A member stands in a room and sees things, each given as (number, room).
    Look(u32, Vec<(u32, u32)>),
    Forget(u32),
    FindLocked(u32),
    SeeDoor(u32, bool),
}

fn ship() -> impl Strategy<Value = Layout> {
    vec(prop::bool::weighted(0.85), 31).prop_map(|kept| {
        let (mut layout, mut kept) = (grid(5, 4), kept.into_iter());
        layout.doors.retain(|_| kept.next() == Some(true));
        layout
    })
}

fn life() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        (0..ROOMS, vec((1..13u32, 0..ROOMS), 0..3)).prop_map(|(room, seen)| Step::Look(room, seen)),
        (1..13u32).prop_map(Step::Forget),
        (0..31u32).prop_map(Step::FindLocked),
        (0..31u32, any::<bool>()).prop_map(|(door, is_open)| Step::SeeDoor(door, is_open)),
    ];
    vec(step, 0..60)
}

fn sort_of(number: u32) -> Sort {
    SORTS[number as usize % 4]
}

fn live(knows: &mut CrewKnowledge, layout: &Layout, now: Tick, step: &Step) {
    match *step {
        Step::Look(room, ref seen) => {
            let seen =
                seen.iter().map(|&(thing, room)| sighting(layout, thing, sort_of(thing), room));
            let (plan, members) = (FloorPlan::new(layout), [member(layout, 0, room)]);
            knows.perceive(&plan, &Habits::default(), now, &members, &seen.collect::<Vec<_>>());
        }
        Step::Forget(thing) => knows.forget(actor(thing)),
        Step::FindLocked(door) => knows.find_locked(DoorId(door)),
        Step::SeeDoor(door, is_open) => knows.see_door(DoorId(door), is_open),
    }
}

#[derive(Default)]
struct Reference {
    room_of: BTreeMap<u32, u32>,
    locked: BTreeSet<u32>,
    visited: BTreeMap<u32, u64>,
    here: Option<u32>,
}

impl Reference {
    fn live(&mut self, now: u64, step: &Step) {
        match *step {
            Step::Look(room, ref seen) => {
                self.room_of.extend(seen.iter().copied());
                self.visited.insert(room, now);
                self.here = Some(room);
            }
            Step::Forget(thing) => _ = self.room_of.remove(&thing),
            Step::FindLocked(door) => _ = self.locked.insert(door),
            Step::SeeDoor(door, true) => _ = self.locked.remove(&door),
            Step::SeeDoor(_, false) => {}
        }
    }

    fn count(&self, sort: Sort, room: u32) -> usize {
        self.room_of.iter().filter(|(thing, at)| sort_of(**thing) == sort && **at == room).count()
    }

    fn is_worth_exploring(&self, room: u32) -> bool {
        self.here != Some(room) && self.visited.get(&room).is_none_or(|&left| left < STALE_BEFORE)
    }

    /// The room that a door leads to from `from`, if one may go that way.
    fn pass(&self, layout: &Layout, door: u32, from: u32, caution: Caution) -> Option<u32> {
        let rooms = layout.doors[door as usize].rooms.map(|room| room.0);
        let to = rooms[1 - rooms.iter().position(|&room| room == from)?];
        let is_feared = caution == Caution::AvoidEnemies && self.count(Sort::Enemy, to) > 0;
        (!self.locked.contains(&door) && !is_feared).then_some(to)
    }

    /// Doors to each reachable room, by trying every door again and again.
    fn distances(&self, layout: &Layout, from: u32, caution: Caution) -> BTreeMap<u32, usize> {
        let mut distances = BTreeMap::from([(from, 0)]);
        for round in 1..ROOMS as usize {
            for room in distances.clone().into_keys() {
                for door in 0..layout.doors.len() as u32 {
                    if let Some(to) = self.pass(layout, door, room, caution) {
                        distances.entry(to).or_insert(round);
                    }
                }
            }
        }
        distances
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn room_questions_agree_with_brute_force(layout in ship(), life in life(), from in 0..ROOMS) {
        let (mut knows, mut reference) = (CrewKnowledge::default(), Reference::default());
        for (now, step) in (0..).zip(&life) {
            live(&mut knows, &layout, Tick(now), step);
            reference.live(now, step);
        }
        let (plan, start) = (FloorPlan::new(&layout), RoomId(from));
        for caution in [Caution::Bold, Caution::AvoidEnemies] {
            let distances = reference.distances(&layout, from, caution);
            let agrees = |way: Option<Way>, is_goal: &dyn Fn(u32) -> bool| {
                let best = distances.iter().filter(|(room, _)| is_goal(**room)).map(|(_, n)| *n).min();
                assert_eq!(way.as_ref().map(|way| way.doors.len()), best);
                if let Some(way) = way {
                    let pass = |room, door: &DoorId| reference.pass(&layout, door.0, room, caution);
                    assert_eq!(way.doors.iter().try_fold(from, pass), Some(way.room.0));
                    assert!(is_goal(way.room.0));
                }
            };
            let station = knows.nearest_station(&plan, start, caution).map(|(_, way)| way);
            agrees(station, &|room| reference.count(Sort::Station, room) > 0);
            let stale = knows.room_to_explore(&plan, start, caution, Tick(STALE_BEFORE), |_| true);
            agrees(stale, &|room| reference.is_worth_exploring(room));
            for to in 0..ROOMS {
                agrees(knows.way(&plan, start, RoomId(to), caution), &|room| room == to);
                assert_eq!(knows.room(RoomId(to)).enemies as usize, reference.count(Sort::Enemy, to));
            }
        }
    }

    #[test]
    fn the_checksum_changes_exactly_when_the_facts_do(layout in ship(), life in life()) {
        let mut knows = CrewKnowledge::default();
        let (mut by_sum, mut by_facts) = (HashMap::new(), HashMap::new());
        for (now, step) in (0..).zip(&life) {
            live(&mut knows, &layout, Tick(now), step);
            let facts: BTreeSet<String> = knows.facts().map(|fact| format!("{fact:?}")).collect();
            assert_eq!(*by_sum.entry(knows.checksum()).or_insert(facts.clone()), facts);
            assert_eq!(*by_facts.entry(facts).or_insert(knows.checksum()), knows.checksum());
        }
        let saved = serde_json::to_string(&knows).unwrap();
        assert_eq!(serde_json::from_str::<CrewKnowledge>(&saved).unwrap(), knows);
    }

    #[test]
    fn the_plan_finds_the_same_room_as_a_scan(shrink in vec((0..9000, 0..9000), 20)) {
        let mut layout = grid(5, 4);
        for (room, (x, y)) in layout.rooms.iter_mut().zip(shrink) {
            room.areas[0].from.x += x / 1024 * 1024;
            room.areas[0].to.y -= y / 1024 * 1024;
        }
        let plan = FloorPlan::new(&layout);
        for (x, y) in (-1..52).flat_map(|x| (-1..42).map(move |y| (x, y))) {
            let at = Position { x: x * 1024, y: y * 1024 };
            assert_eq!(plan.room_at(at), layout.room_at(at));
        }
    }
}
