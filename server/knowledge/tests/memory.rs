//! An animal's memory, alone and against a plain list.

use hearsay_knowledge::memory::{Grain, Memory, Piece, SLOTS, Topic, Verdict};
use hearsay_protocol::{KindId, Length, Place, PlaceCategory, Position};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

fn grain() -> Grain {
    Grain::new(Length::from_metres(10.0))
}

fn place(category: PlaceCategory, x: f64, y: f64) -> Topic {
    Topic::Place(category, grain().spot(Position::from_metres(x, y)))
}

/// Fifteen topics of each category, whose numbers overlap.
fn topic(number: u16) -> Topic {
    let x = f64::from(number / 3) * 10.0;
    match number % 3 {
        0 => place(PlaceCategory::Food, x, 0.0),
        1 => place(PlaceCategory::Company, x, 0.0),
        _ => Topic::Food(KindId(number / 3)),
    }
}

#[test]
fn a_memory_is_25_slots_stored_inline() {
    assert_eq!(SLOTS, 25);
    assert!(size_of::<Memory>() <= 128);
    let allocations = allocation_counter::measure(|| {
        let mut memory = Memory::default();
        (0..45).for_each(|number| _ = memory.learn(Piece::new(topic(number), Verdict::Good)));
        assert_eq!(memory.pieces().len(), 25);
        assert_eq!(memory.pieces()[0].topic(), topic(20));
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn nearby_places_count_as_one() {
    let mut memory = Memory::default();
    let mut learn =
        |x, y| memory.learn(Piece::new(place(PlaceCategory::Food, x, y), Verdict::Good));
    assert!(learn(21.0, 39.0));
    assert!(!learn(29.0, 31.0));
    assert!(learn(31.0, 31.0));
}

#[test]
fn the_far_corner_of_the_largest_map_is_a_place_of_its_own() {
    let grain = Grain::new(Length::METRE);
    let at = Position::from_metres(15_999.5, 15_998.5);
    let mut memory = Memory::default();
    memory.learn(Piece::new(Topic::Place(PlaceCategory::Company, grain.spot(at)), Verdict::Bad));
    let places: Vec<_> = memory.places(Verdict::Bad, grain).collect();
    assert_eq!(places, [Place { category: PlaceCategory::Company, at }]);
}

/// The rules of learning on a list, oldest first. Returns whether it changed.
fn learn_plainly(list: &mut Vec<(Topic, Verdict)>, topic: Topic, verdict: Verdict) -> bool {
    if list.contains(&(topic, verdict)) {
        return false;
    }
    list.retain(|(held, _)| *held != topic);
    list.push((topic, verdict));
    list.drain(..list.len().saturating_sub(25));
    true
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn a_memory_learns_and_forgets_as_a_plain_list_does(
        life in vec((0..45_u16, any::<bool>(), 0..300_usize), 0..200),
    ) {
        let (mut memory, mut list) = (Memory::default(), Vec::new());
        for (number, is_good, slot) in life {
            let (topic, verdict) = (topic(number), if is_good { Verdict::Good } else { Verdict::Bad });
            let before = memory.checksum();
            let has_changed = if slot < list.len() {
                memory.forget(slot);
                list.remove(slot);
                true
            } else {
                let has_changed = learn_plainly(&mut list, topic, verdict);
                prop_assert_eq!(memory.learn(Piece::new(topic, verdict)), has_changed);
                has_changed
            };
            let held: Vec<_> = memory.pieces().iter().map(|each| (each.topic(), each.verdict())).collect();
            prop_assert_eq!(&held, &list);
            prop_assert_eq!(memory.checksum() != before, has_changed);
            let listed = list.iter().find(|(held, _)| *held == topic).map(|(_, verdict)| *verdict);
            prop_assert_eq!(memory.verdict(topic), listed);
            prop_assert_eq!(memory.holds(Piece::new(topic, verdict)), listed == Some(verdict));
        }
        let reversed = Memory::from(memory.pieces().iter().rev().copied().collect::<Vec<_>>());
        prop_assert_eq!(reversed.checksum(), memory.checksum());
    }
}
