//! Named, typed properties.

use hearsay_knowledge::{
    Handle,
    mind::{Blackboard, PropertyError, PropertyType, Registry},
};
use hearsay_protocol::Position;

fn registry() -> Registry {
    let mut registry = Registry::default();
    for (name, is) in [
        ("alarmed", PropertyType::Flag),
        ("fear", PropertyType::Number),
        ("greed", PropertyType::Number),
        ("home", PropertyType::Place),
        ("rival", PropertyType::Actor),
    ] {
        registry.declare(name, is).unwrap();
    }
    registry
}

#[test]
fn each_property_starts_empty_and_keeps_what_was_written() {
    let (names, mut board) = (registry(), Blackboard::default());
    let (alarmed, home) = (names.property("alarmed").unwrap(), names.property("home").unwrap());
    let (fear, greed) = (names.property("fear").unwrap(), names.property("greed").unwrap());
    let rival = names.property("rival").unwrap();
    let read =
        |b: &Blackboard| (b.get(alarmed), b.get(fear), b.get(greed), b.get(home), b.get(rival));
    assert_eq!(read(&board), (false, 0f32, 0f32, None, Handle::NOBODY));

    let (place, actor) = (Some(Position { x: 3, y: 4 }), Handle::new(7, 1));
    board.set(alarmed, true);
    board.set(greed, 0.75);
    board.set(home, place);
    board.set(rival, actor);
    assert_eq!(read(&board), (true, 0.0, 0.75, place, actor));
}

#[test]
fn a_misspelt_name_or_a_wrong_type_is_refused_at_look_up() {
    let mut names = registry();
    assert_eq!(names.property::<f32>("feer").unwrap_err(), PropertyError::Unknown("feer".into()));
    let wrong = "the property `fear` is a number, not a flag";
    assert_eq!(names.property::<bool>("fear").unwrap_err().to_string(), wrong);
    assert_eq!(names.declare("fear", PropertyType::Flag).unwrap_err().to_string(), wrong);
}

#[test]
fn adding_and_renaming_properties_leaves_written_values_in_place() {
    let (mut names, mut board) = (registry(), Blackboard::default());
    board.set(names.property("greed").unwrap(), 0.5f32);
    names.declare("anger", PropertyType::Number).unwrap();
    names.rename("greed", "avarice");
    assert_eq!(board.get::<f32>(names.property("avarice").unwrap()), 0.5);
    assert_eq!(board.get::<f32>(names.property("anger").unwrap()), 0.0);
    assert!(names.property::<f32>("greed").is_err());
}

#[test]
fn an_actor_pays_only_for_the_groups_that_it_writes() {
    let (names, mut board) = (registry(), Blackboard::default());
    let (alarmed, fear) = (names.property("alarmed").unwrap(), names.property("fear").unwrap());
    let reading = allocation_counter::measure(|| assert_eq!(board.get::<f32>(fear), 0.0));
    let writing = allocation_counter::measure(|| board.set(alarmed, true));
    assert_eq!((reading.count_total, writing.count_total), (0, 1));
}
