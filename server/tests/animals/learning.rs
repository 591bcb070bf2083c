//! What an animal learns by living.

use hearsay_knowledge::memory::Verdict::{Bad, Good};

use super::Glade;

#[test]
fn eating_teaches_that_the_place_and_the_kind_are_good() {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [55, 55]);
    glade.add("herb", [56, 55]);
    glade.run(1.0);
    assert_eq!(glade.world().recollections(goat).count(), 0);
    glade.act(goat, "eat").unwrap();
    assert_eq!(glade.verdict(goat, glade.food_at([56, 55])), Some(Good));
    assert_eq!(glade.verdict(goat, glade.as_food("herb")), Some(Good));
}

#[test]
fn a_remembered_place_turns_bad_once_it_is_found_bare() {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [55, 55]);
    glade.add("herb", [56, 55]);
    let (here, far) = (glade.food_at([55, 55]), glade.food_at([150, 150]));
    glade.teach(goat, far, Good);
    glade.act(goat, "eat").unwrap();
    glade.run(1.0);
    assert_eq!(glade.verdict(goat, here), Some(Good));
    glade.act(goat, "eat").unwrap();
    glade.run(1.0);
    assert_eq!([here, far].map(|place| glade.verdict(goat, place)), [Some(Bad), Some(Good)]);
}

#[test]
fn meeting_its_kind_makes_a_place_good_for_company_until_it_is_found_empty() {
    let mut glade = Glade::new(&[]);
    let (goat, here) = (glade.add("goat", [55, 55]), glade.company_at([55, 55]));
    glade.add("sheep", [56, 55]);
    glade.run(1.0);
    assert_eq!(glade.verdict(goat, here), None);
    let friend = glade.add("goat", [57, 55]);
    glade.run(1.0);
    assert_eq!(glade.verdict(goat, here), Some(Good));
    glade.put(friend, [150, 150]);
    glade.run(1.0);
    assert_eq!(glade.verdict(goat, here), Some(Bad));
}

#[test]
fn poison_teaches_that_the_kind_is_bad() {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [55, 55]);
    glade.add("bane", [56, 55]);
    glade.act(goat, "eat").unwrap();
    assert_eq!(glade.pool(goat, "health"), 29);
    assert_eq!(glade.verdict(goat, glade.as_food("bane")), Some(Bad));
    assert_eq!(glade.verdict(goat, glade.food_at([56, 55])), None);
}

#[test]
fn an_attack_makes_the_place_bad_and_a_hunter_gives_up_prey_that_fights_back() {
    let mut glade = Glade::new(&["kinds.goat.pools.health=10000"]);
    let (goat, dog) = (glade.add("goat", [55, 55]), glade.add("dog", [56, 55]));
    glade.add("goat", [50, 55]);
    glade.run(1.0);
    for place in [glade.food_at([55, 55]), glade.company_at([55, 55])] {
        assert_eq!(glade.verdict(goat, place), Some(Bad));
    }
    glade.act(goat, "bite").unwrap();
    assert_eq!(glade.verdict(dog, glade.as_food("goat")), Some(Bad));
    glade.run(0.5);
    let health = glade.pool(goat, "health");
    glade.run(2.0);
    assert_eq!(glade.pool(goat, "health"), health);
}

#[test]
fn a_kind_without_memory_learns_nothing() {
    let mut glade = Glade::new(&["kinds.goat.animal.remembers=false"]);
    let goat = glade.add("goat", [55, 55]);
    glade.add("goat", [55, 56]);
    glade.add("herb", [56, 55]);
    glade.act(goat, "eat").unwrap();
    glade.run(1.0);
    assert_eq!(glade.world().recollections(goat).count(), 0);
}
