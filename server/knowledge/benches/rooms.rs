//! What crews cost as the ship, the number of crews and what each crew knows grow in turn.
//!
//! Throughput is in crews, so equal figures mean that the cost of one crew did not change.

#[path = "../tests/rooms/ship.rs"]
mod ship;

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use hearsay_knowledge::rooms::{Caution, CrewKnowledge, FloorPlan, Habits, Member, Sighting};
use hearsay_protocol::{
    Tick,
    rooms::{Layout, RoomId, Sort},
};

/// A crew that has explored a square of rooms, and keeps walking through them.
struct Crew {
    knows: CrewKnowledge,
    /// For each room of the square: the member there, and what they see.
    beat: Vec<(Member, Vec<Sighting>)>,
}

impl Crew {
    /// Each room holds two items, each tenth an enemy, and the last a station.
    fn new(layout: &Layout, plan: &FloorPlan, rooms: &[u32]) -> Crew {
        let stop = |(index, &room): (usize, &u32)| {
            let mut sorts = vec![Sort::Item; 2];
            sorts.extend((index % 10 == 7).then_some(Sort::Enemy));
            sorts.extend((index + 1 == rooms.len()).then_some(Sort::Station));
            let seen = (room * 4 + 1..).zip(sorts);
            let seen = seen.map(|(number, sort)| ship::sighting(layout, number, sort, room));
            (ship::member(layout, 0, room), seen.collect())
        };
        let beat = rooms.iter().enumerate().map(stop).collect();
        let mut crew = Crew { knows: CrewKnowledge::default(), beat };
        (0..rooms.len()).for_each(|step| crew.enter_next_room(plan, step));
        crew
    }

    fn enter_next_room(&mut self, plan: &FloorPlan, step: usize) {
        let (member, seen) = &self.beat[step % self.beat.len()];
        let (habits, now) = (Habits::default(), Tick(step as u64));
        self.knows.perceive(plan, &habits, now, &[*member], seen);
        self.knows.check_rooms(plan, &habits, now, &[*member], |_, _| true);
    }

    fn ask_everything(&self, plan: &FloorPlan, step: usize) {
        let from: RoomId = plan.room_at(self.beat[step % self.beat.len()].0.at);
        black_box(self.knows.nearest_station(plan, from, Caution::Bold));
        black_box(self.knows.nearest_station(plan, from, Caution::AvoidEnemies));
        black_box(self.knows.room_to_explore(plan, from, Caution::AvoidEnemies, Tick(0), |_| true));
    }
}

fn measure(criterion: &mut Criterion, count: u32, [columns, rows]: [u32; 2], known_side: u32) {
    let layout = ship::grid(columns, rows);
    let plan = FloorPlan::new(&layout);
    let crew = |number: u32| {
        let (west, north) = (number * 7 % (columns - known_side), number * 3 % (rows - known_side));
        let room = |index| (north + index / known_side) * columns + west + index % known_side;
        Crew::new(&layout, &plan, &(0..known_side.pow(2)).map(room).collect::<Vec<_>>())
    };
    let mut crews: Vec<Crew> = (0..count).map(crew).collect();

    let name = format!("{count} crews, {} rooms, {} known", columns * rows, known_side.pow(2));
    let saved_bytes = serde_json::to_vec(&crews[0].knows).map_or(0, |saved| saved.len());
    println!("{name}: one crew saves as {saved_bytes} bytes of JSON");
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(count.into()));
    let mut run = |name: &str, work: &dyn Fn(&mut Crew, usize)| {
        let mut step = 0;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                step += 1;
                crews.iter_mut().for_each(|crew| work(crew, step));
            })
        });
    };
    run("enter a room", &|crew, step| crew.enter_next_room(&plan, step));
    run("three questions", &|crew, step| crew.ask_everything(&plan, step));
    run("copy", &|crew, _| drop(black_box(crew.knows.clone())));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    measure(&mut criterion, 100, [40, 25], 5);
    measure(&mut criterion, 100, [100, 100], 5);
    measure(&mut criterion, 1000, [100, 100], 5);
    measure(&mut criterion, 100, [100, 100], 16);
    criterion.final_summary();
}
