//! Hearsay, and how an operator tells it from what was lived.

use hearsay_knowledge::memory::Verdict::{Bad, Good};
use hearsay_server::{Harness, sim::ecology::Origin};

use super::Glade;

#[test]
fn animals_swap_pieces_with_their_own_kind_when_they_meet() {
    let mut glade = Glade::new(&[]);
    let [one, other] = [[55, 55], [70, 55]].map(|point| glade.add("goat", point));
    let sheep = glade.add("sheep", [56, 55]);
    let (pasture, bane) = (glade.food_at([150, 150]), glade.as_food("bane"));
    glade.teach(one, pasture, Good);
    glade.teach(other, bane, Bad);
    glade.run(12.0);
    assert_eq!((glade.verdict(other, pasture), glade.verdict(one, bane)), (None, None));
    glade.put(other, [57, 55]);
    glade.run(5.0);
    assert_eq!((glade.verdict(other, pasture), glade.verdict(one, bane)), (Some(Good), Some(Bad)));
    assert_eq!(glade.verdict(sheep, pasture), None);
}

#[test]
fn the_young_learn_from_elders_so_knowledge_outlives_its_finder() {
    let mut glade = Glade::new(&[]);
    let elder = glade.add("goat", [55, 55]);
    let pastures: Vec<_> = (0..15).map(|step| glade.food_at([step * 10, 150])).collect();
    pastures.iter().for_each(|&pasture| glade.teach(elder, pasture, Good));
    glade.run(10.0);
    let (kid, fancy) = (glade.add("goat", [56, 55]), glade.food_at([5, 5]));
    glade.teach(kid, fancy, Good);
    glade.run(4.0);
    assert_eq!(glade.verdict(elder, fancy), None);
    glade.0.world_mut().kill(elder, None, "age");
    glade.run(1.0);
    assert!(pastures.iter().all(|&pasture| glade.verdict(kid, pasture) == Some(Good)));
}

#[test]
fn hearsay_bears_no_mark_and_only_the_operators_measure_tells_it_apart() {
    let mut glade = Glade::new(&[]);
    let [finder, friend] = [[55, 55], [56, 55]].map(|point| glade.add("goat", point));
    glade.run(1.0);
    let listener = glade.add("goat", [155, 155]);
    glade.put(finder, [156, 155]);
    glade.put(friend, [5, 5]);
    glade.run(5.0);
    let (world, old_place) = (glade.world(), glade.company_at([55, 55]));
    let checksums = [finder, listener].map(|goat| world.actor(goat).unwrap().memory.checksum());
    assert_eq!(checksums[0], checksums[1]);
    let origins = [finder, listener].map(|goat| {
        world.recollections(goat).find(|piece| piece.topic == old_place).unwrap().origin
    });
    assert_eq!(origins, [Some(Origin::Visited), Some(Origin::Hearsay)]);
    assert_eq!(world.hearsay_share([finder]), Some(0.0));
    assert_eq!(world.hearsay_share([listener]), Some(0.5));
    assert_eq!(world.hearsay_share([finder, listener]), Some(0.25));
}

#[test]
fn the_measure_is_no_part_of_the_state_and_makes_no_guess_after_a_reload() {
    let mut glade = Glade::new(&[]);
    let [goat, _] = [[55, 55], [56, 55]].map(|point| glade.add("goat", point));
    glade.run(1.0);
    let mut reloaded = Glade(Harness::new(glade.world().snapshot().into_world()));
    glade.run(1.0);
    reloaded.run(1.0);
    assert_eq!(reloaded.world().hash(), glade.world().hash());
    assert_eq!(glade.world().hearsay_share([goat]), Some(0.0));
    assert_eq!(reloaded.world().hearsay_share([goat]), None);
}
