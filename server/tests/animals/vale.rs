//! The default world at its smallest. Long runs at full size are made with `hearsay run`.

use hearsay_server::{
    Harness,
    protocol::{Order, Target},
    sim::{Format, GameBox, World, WorldFile},
};
use serde_json::{Map, Value};

const GRAZERS: [&str; 3] = ["rabbit", "deer", "boar"];

/// Five ticks a second keep a quarter of an hour quick.
fn small_vale(settings: impl Iterator<Item = String>, seconds: u32) -> World {
    let small = ["players=25", "tick_rate=5"].map(String::from);
    let settings: Vec<_> = small.into_iter().chain(settings).collect();
    let file = WorldFile::parse(include_str!("../../worlds/vale.toml"), Format::Toml, &settings);
    let mut world = World::new(file.unwrap(), 1, GameBox::default()).unwrap();
    (0..seconds * 5).for_each(|_| world.step(&[]));
    world
}

#[test]
fn the_vale_lives_and_its_animals_outlive_animals_without_memory() {
    let stats = |remembers: bool| {
        let settings = GRAZERS.map(|kind| format!("kinds.{kind}.animal.remembers={remembers}"));
        small_vale(settings.into_iter(), 900).stats()
    };
    let (with, without) = (stats(true), stats(false));
    let ages = |stats: &Map<String, Value>| {
        GRAZERS.map(|kind| stats["species"][kind]["mean_age_at_death"].as_f64().unwrap())
    };
    let (wise, ignorant) = (ages(&with), ages(&without));
    assert!(wise.iter().sum::<f64>() > 1.1 * ignorant.iter().sum::<f64>(), "{wise:?} {ignorant:?}");
    for kind in GRAZERS.into_iter().chain(["fox", "wolf"]) {
        let counts = with["population"][kind].as_array().unwrap();
        let first = counts[0].as_u64().unwrap();
        let is_steady = |count: &Value| (first / 3..first * 3).contains(&count.as_u64().unwrap());
        assert!(counts.iter().all(is_steady), "{kind}: {counts:?}");
        assert!(with["species"][kind]["births"].as_u64() > Some(0), "{kind}");
    }
}

#[test]
fn one_seed_gives_one_vale() {
    let hash = || small_vale(std::iter::empty(), 60).hash();
    assert_eq!(hash(), hash());
}

#[test]
fn a_player_whose_animal_comes_to_food_can_eat_it() {
    let mut test = Harness::shipped::<()>("vale", &["players=25"], 1);
    let ada = test.join_as("ada", "animal");
    let names = &test.world().rules().names;
    let (eat, energy) = (names.ability("eat").unwrap(), names.pool("energy").unwrap());
    let has_eaten = (0..2000).any(|_| {
        test.obey(ada, Order::Auto).unwrap();
        let before = test.world().pool(test.actor(ada), energy);
        test.obey(ada, Order::Act { ability: eat, target: Target::Auto }).is_ok()
            && test.world().pool(test.actor(ada), energy) > before
    });
    assert!(has_eaten);
}
