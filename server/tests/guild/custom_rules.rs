//! A game's own Rust rules on the boards, and guilds in saves.

use hearsay_protocol::{
    Custom,
    board::{Entry, Payload},
};
use serde::{Deserialize, Serialize};

use super::*;

/// A crier posts the price of salt, and a beacon on the hill puts parties there in touch.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Beacon;

impl Game for Beacon {
    fn tick(&mut self, world: &mut World) {
        let now = world.tick();
        if now.0 == 100 {
            world.post(
                "rangers",
                Entry::new(now, Payload::Custom(Custom::new("salt").with("gold", 3))),
            );
        }
        let is_on_hill = |member: &Handle| world.body(*member).unwrap().position.metres() == WILDS;
        let sides: Vec<_> =
            world.sides().map(|(id, side)| (id, side.members.iter().any(is_on_hill))).collect();
        sides.into_iter().for_each(|(side, is_on_hill)| world.set_in_touch(side, is_on_hill));
    }
}

#[test]
fn a_games_rule_sets_the_flag_and_posts_its_own_payload() {
    let mut town = Town(Harness::new(town_world::<Beacon>(&[]).unwrap()));
    let ada = town.arrive("ada");
    town.visit(ada, WELL);
    town.0.run_seconds(10.0);
    assert_eq!(town.board(ada).get("salt"), None);
    town.visit(ada, WILDS);
    assert_eq!(town.board(ada).get("salt").unwrap().custom().unwrap().number("gold"), Some(3.0));
    town.obey(ada, claim("well"));
}

#[test]
fn a_number_that_could_not_be_saved_is_not_noted() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    let (side, world) = (town.side(ada), town.0.world_mut());
    let price = |gold: f64| {
        Entry::new(Default::default(), Payload::Custom(Custom::new("salt").with("gold", gold)))
    };
    assert_eq!([f64::NAN, 3.0].map(|gold| world.note(side, price(gold))), [false, true]);
}

#[test]
fn guilds_saved_as_text_in_mid_story_have_the_same_future() {
    let mut test = Harness::shipped::<()>("troll-town", &["guilds.history_cap=20"], 1);
    test.run_seconds(45.0);
    let mut text = Vec::new();
    test.world().snapshot().write_text(&mut text).unwrap();
    let save = World::from_text(str::from_utf8(&text).unwrap(), &GameBox::default()).unwrap();
    let mut copy = Harness::new(save.world);
    test.run_seconds(75.0);
    copy.run_seconds(75.0);
    assert_eq!(copy.world().hash(), test.world().hash());
}
