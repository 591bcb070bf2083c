//! How trackers come, change and go.

use hearsay_knowledge::rooms::{Caution, CrewKnowledge, FloorPlan, Habits, Sighting};
use hearsay_protocol::{
    Tick,
    rooms::{DoorId, DoorState, Explored, Layout, RoomId, Sort},
};

use super::ship::{actor, grid, member, sighting};

struct Crew {
    layout: Layout,
    plan: FloorPlan,
    habits: Habits,
    knows: CrewKnowledge,
    now: Tick,
    sees_spots: bool,
}

impl Crew {
    fn new() -> Crew {
        let layout = grid(3, 2);
        let (plan, habits, knows) =
            (FloorPlan::new(&layout), Habits::default(), Default::default());
        Crew { layout, plan, habits, knows, now: Tick(0), sees_spots: true }
    }

    /// Spends ticks with a member in each of `rooms`, seeing `seen`.
    fn spend(&mut self, ticks: u32, rooms: &[u32], seen: &[Sighting]) {
        let members: Vec<_> =
            (0..).zip(rooms).map(|(number, &room)| member(&self.layout, number, room)).collect();
        for _ in 0..ticks {
            self.now = self.now.after(1);
            let Crew { plan, habits, now, knows, sees_spots, .. } = self;
            knows.perceive(plan, habits, *now, &members, seen);
            knows.check_rooms(plan, habits, *now, &members, |_, _| *sees_spots);
        }
    }

    fn thing(&self, number: u32, sort: Sort, room: u32) -> Sighting {
        sighting(&self.layout, number, sort, room)
    }

    fn tracks(&self, number: u32) -> bool {
        self.knows.tracker(actor(number)).is_some()
    }
}

#[test]
fn a_crew_starts_knowing_only_the_layout() {
    let crew = Crew::new();
    assert_eq!(crew.knows.facts().count(), 0);
    let way = crew.knows.way(&crew.plan, RoomId(0), RoomId(5), Caution::AvoidEnemies).unwrap();
    assert_eq!(way.doors.len(), 3);
}

#[test]
fn a_thing_out_of_sight_stays_where_it_was_last_seen() {
    let mut crew = Crew::new();
    let bullets = Sighting { count: 12, ..crew.thing(1, Sort::Item, 3) };
    crew.spend(5, &[3], &[bullets]);
    crew.spend(5000, &[0], &[]);
    let tracker = crew.knows.tracker(actor(1)).unwrap();
    assert_eq!((tracker.room, tracker.at, tracker.count), (RoomId(3), bullets.at, 12));
    assert_eq!(tracker.last_seen, Some(Tick(5)));
    assert_eq!(crew.knows.room(RoomId(3)).explored, Explored::Until(Tick(5)));
}

#[test]
fn what_two_members_see_is_known_once_and_updated_when_seen_again() {
    let mut crew = Crew::new();
    crew.spend(1, &[3, 3], &[crew.thing(1, Sort::Item, 3); 2]);
    assert_eq!(crew.knows.trackers_in(RoomId(3)).count(), 1);
    crew.spend(1, &[0], &[]);
    crew.spend(1, &[4], &[crew.thing(1, Sort::Item, 4)]);
    assert_eq!(crew.knows.trackers_in(RoomId(3)).count(), 0);
    assert_eq!(crew.knows.trackers_in(RoomId(4)).count(), 1);
}

#[test]
fn watching_an_enemy_pace_a_room_changes_no_fact() {
    let mut crew = Crew::new();
    let mut enemy = crew.thing(1, Sort::Enemy, 0);
    crew.spend(1, &[0], &[enemy]);
    let checksum = crew.knows.checksum();
    for _ in 0..100 {
        enemy.at.x += 10;
        crew.spend(1, &[0], &[enemy]);
        assert_eq!(crew.knows.checksum(), checksum);
    }
    crew.spend(1, &[0], &[]);
    assert_ne!(crew.knows.checksum(), checksum);
    assert_eq!(crew.knows.tracker(actor(1)).unwrap().at, enemy.at);
}

#[test]
fn one_member_looks_around_before_a_missing_thing_is_deleted_from_everything() {
    let mut crew = Crew::new();
    crew.spend(1, &[3, 3], &[crew.thing(1, Sort::Enemy, 3)]);
    crew.spend(40, &[3, 3], &[]);
    let [first, second] = [0, 1].map(|number| member(&crew.layout, number, 3).actor);
    assert_eq!(crew.knows.checker(RoomId(3)), Some(first));
    assert_eq!(crew.knows.sought_by(first), [actor(1)]);
    assert_eq!(crew.knows.sought_by(second), []);
    assert_eq!(crew.knows.room(RoomId(3)).enemies, 1);

    crew.spend(1, &[3, 3], &[]);
    assert!(!crew.tracks(1));
    assert_eq!(crew.knows.room(RoomId(3)).enemies, 0);
    assert_eq!(crew.knows.trackers_in(RoomId(3)).count(), 0);
    assert_eq!((crew.knows.count(Sort::Enemy), crew.knows.checker(RoomId(3))), (0, None));
}

#[test]
fn a_thing_that_turns_up_during_the_look_is_kept() {
    let mut crew = Crew::new();
    let bullets = crew.thing(1, Sort::Item, 3);
    crew.spend(1, &[3], &[bullets]);
    crew.spend(20, &[3], &[]);
    crew.spend(1, &[3], &[bullets]);
    crew.spend(100, &[3], &[]);
    assert!(crew.tracks(1));
}

#[test]
fn a_room_is_checked_at_most_every_thirty_seconds() {
    let mut crew = Crew::new();
    let [first, second] = [1, 2].map(|number| crew.thing(number, Sort::Item, 3));
    crew.spend(1, &[3], &[first, second]);
    crew.spend(100, &[3], &[second]);
    assert!(!crew.tracks(1));
    crew.spend(500, &[3], &[]);
    assert!(crew.tracks(2) && crew.knows.checker(RoomId(3)).is_none());
    crew.spend(41, &[3], &[]);
    assert!(!crew.tracks(2));
}

#[test]
fn nothing_is_given_up_by_a_checker_who_left_or_could_not_see_the_spot() {
    let mut crew = Crew::new();
    crew.spend(1, &[3], &[crew.thing(1, Sort::Item, 3)]);
    crew.spend(10, &[3], &[]);
    crew.spend(1000, &[4], &[]);
    crew.sees_spots = false;
    crew.spend(1000, &[3], &[]);
    assert!(crew.tracks(1));
}

#[test]
fn a_container_stays_searched_until_its_tracker_goes() {
    let mut crew = Crew::new();
    let locker = crew.thing(1, Sort::Container, 3);
    crew.spend(1, &[3], &[locker]);
    crew.knows.search(actor(1), Tick(1));
    crew.spend(9, &[0], &[]);
    crew.spend(1, &[3], &[locker]);
    assert_eq!(crew.knows.tracker(actor(1)).unwrap().searched, Some(Tick(1)));
    crew.knows.forget(actor(1));
    crew.spend(1, &[3], &[locker]);
    assert_eq!(crew.knows.tracker(actor(1)).unwrap().searched, None);
}

#[test]
fn a_door_found_locked_is_believed_so_until_it_is_seen_open() {
    let mut knows = CrewKnowledge::default();
    knows.find_locked(DoorId(1));
    knows.see_door(DoorId(1), false);
    assert_eq!(knows.locked_doors().collect::<Vec<_>>(), [DoorId(1)]);
    knows.see_door(DoorId(1), true);
    knows.see_door(DoorId(1), false);
    assert_eq!(knows.door(DoorId(1)), Some(DoorState::Shut));
}

#[test]
fn past_the_limit_the_longest_unseen_thing_is_forgotten() {
    let mut crew = Crew::new();
    crew.habits.max_trackers = 2;
    for room in 0..4 {
        crew.spend(1, &[room], &[crew.thing(room + 1, Sort::Item, room)]);
    }
    assert_eq!([1, 2, 3, 4].map(|number| crew.tracks(number)), [false, true, true, true]);
}
