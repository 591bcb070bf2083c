//! Growing, eating, hunting, breeding and dying.

use super::{Glade, glade_world};

#[test]
fn a_bite_moves_food_to_the_stomach_and_a_bare_plant_regrows() {
    let mut glade = Glade::new(&[]);
    let (goat, herb) = (glade.add("goat", [50, 50]), glade.add("herb", [51, 50]));
    glade.act(goat, "eat").unwrap();
    assert_eq!((glade.pool(goat, "energy"), glade.pool(herb, "leaves")), (50, 2));
    glade.act(goat, "eat").unwrap();
    glade.act(goat, "eat").unwrap_err();
    glade.run(10.0);
    glade.act(goat, "eat").unwrap();
    assert_eq!((glade.pool(goat, "energy"), glade.pool(herb, "leaves")), (65, 0));
}

#[test]
fn an_animal_eats_only_its_diet() {
    let mut glade = Glade::new(&["abilities.eat.target=\"other\""]);
    let (goat, mutton) = (glade.add("goat", [50, 50]), glade.add("mutton", [51, 50]));
    glade.act(goat, "eat").unwrap();
    assert_eq!((glade.pool(goat, "energy"), glade.pool(mutton, "leaves")), (40, 100));
}

#[test]
fn a_hunter_kills_its_prey_and_eats_the_remains() {
    let mut glade = Glade::new(&[]);
    let (goat, dog) = (glade.add("goat", [50, 50]), glade.add("dog", [62, 50]));
    glade.run(10.0);
    assert!(glade.world().body(goat).is_none());
    assert!(glade.pool(dog, "energy") > 50);
    assert_eq!(glade.world().stats()["deaths"]["goat"]["killed by dog"], 1);
}

#[test]
fn an_animal_starves_and_its_age_is_counted() {
    let mut glade = Glade::new(&["kinds.goat.pools.energy.per_second=-10"]);
    glade.add("goat", [50, 50]);
    glade.run(6.0);
    let stats = glade.world().stats();
    assert_eq!(stats["deaths"]["goat"]["no energy"], 1);
    assert!((3.0..=4.0).contains(&stats["species"]["goat"]["mean_age_at_death"].as_f64().unwrap()));
}

#[test]
fn breeding_takes_a_grown_animal_a_mate_and_room_and_a_refusal_costs_nothing() {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [50, 50]);
    assert_eq!(glade.act(goat, "breed").unwrap_err().text, "too young to breed");
    glade.run(10.0);
    assert_eq!(glade.act(goat, "breed").unwrap_err().text, "you see no fitting target in reach");
    glade.add("goat", [51, 50]);
    glade.act(goat, "breed").unwrap();
    glade.act(goat, "breed").unwrap();
    let refusal = glade.act(goat, "breed").unwrap_err();
    assert_eq!(refusal.text, "too many of your kind are near to breed");
    assert_eq!((glade.world().actor_count(), glade.pool(goat, "energy")), (4, 20));
}

#[test]
fn those_far_away_or_behind_a_wall_make_no_crowd() {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [178, 10]);
    glade.add("goat", [177, 10]);
    for y in 8..12 {
        glade.add("goat", [183, y]);
        glade.add("goat", [160, y]);
    }
    glade.run(10.0);
    glade.act(goat, "breed").unwrap();
}

#[test]
fn a_mistake_in_an_animal_or_a_food_is_named() {
    for (setting, fault) in [
        ("kinds.dog.animal.eats=[\"goat\"]", "`goat` is not food"),
        ("kinds.dog.animal.stomach=\"leaves\"", "pool of this kind"),
        ("pools.leaves.public=false", "can tell how much is left"),
        ("abilities.breed.to_user=[{breed=1000}]", "1000 is out of range"),
        ("minds.dog.actions=[{name=\"a\",does=\"go\",targets=\"remembered:fod\"}]", "category"),
    ] {
        let message = glade_world(&[setting]).err().expect(setting);
        assert!(message.contains(fault), "{setting}: {message}");
    }
}

#[test]
fn a_poison_that_eats_is_refused() {
    let setting = "kinds.bane.food.poison=[{ chance = { of = 1, does = [{ eat = 0 }] } }]";
    assert!(super::glade_world(&[setting]).err().unwrap().contains("cannot `eat`"));
}
