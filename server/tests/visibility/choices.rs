//! Open choices, and time while somebody thinks.

use hearsay_server::{
    Game, Handle, World,
    protocol::*,
    realm::ConnectionId,
    sim::{Chosen, Format, GameBox, WorldFile},
};
use serde::{Deserialize, Serialize};

use super::{AMBUSH, Scene};

fn open_choices(scene: &mut Scene, player: ConnectionId) -> Vec<OpenChoice> {
    let open = scene.test.client(player).replica.facts().values().filter_map(|fact| match fact {
        Fact::Choice(open) => Some(open.clone()),
        _ => None,
    });
    open.collect()
}

fn choose(actor: Label, choice: &str, option: &str) -> Order {
    Order::Choose { actor, choice: choice.into(), option: option.into() }
}

/// Ada has just threatened Bo.
fn threatened() -> (Scene, ConnectionId, OpenChoice) {
    let mut scene = Scene::new();
    let bo = scene.test.join_as("bo", "archer");
    let target = Target::Actor(scene.label(scene.test.actor(bo)));
    scene.test.obey(scene.ada, Order::Act { ability: scene.ability("threaten"), target }).unwrap();
    let open = open_choices(&mut scene, bo).remove(0);
    (scene, bo, open)
}

#[test]
fn a_choice_goes_to_the_side_that_must_answer_and_its_answer_has_its_outcomes() {
    let (mut scene, bo, open) = threatened();
    let ada = scene.ada;
    assert_eq!(
        (&*open.name, &open.options[..]),
        ("toll", &["refuse".to_owned(), "pay".into()][..])
    );
    assert_eq!(open_choices(&mut scene, ada), []);
    let wrong = scene.test.obey(bo, choose(open.actor, "toll", "flee")).unwrap_err();
    assert_eq!(wrong.text, "the options are refuse, pay");
    let pay = choose(open.actor, "toll", "pay");
    let price = Finding::Price(vec![PoolChange { pool: 0, by: -3 }]);
    assert_eq!(scene.test.ask(bo, Question::Price(pay.clone())), Ok(price));
    scene.test.obey(bo, pay.clone()).unwrap();
    assert_eq!([bo, ada].map(|player| scene.pool(scene.test.actor(player), "arrows")), [17, 23]);
    assert_eq!(open_choices(&mut scene, bo), []);
    assert!(scene.test.obey(bo, pay).is_err());
}

#[test]
fn an_ally_is_told_of_a_choice_and_may_make_it() {
    let (mut scene, bo, _) = threatened();
    let cy = scene.test.join_as("cy", "archer");
    assert_eq!(open_choices(&mut scene, cy), []);
    let [one, other] = [bo, cy].map(|player| scene.test.actor(player));
    let side = scene.test.world_mut().found_side(one, "friends");
    scene.test.world_mut().set_side(other, side);
    scene.test.tick();
    let open = open_choices(&mut scene, cy).remove(0);
    scene.test.obey(cy, choose(open.actor, "toll", "pay")).unwrap();
    assert_eq!(scene.pool(one, "arrows"), 17);
}

#[test]
fn anothers_open_choice_sends_nothing_and_cannot_be_found_by_trying_to_make_it() {
    let bytes = |is_offered: bool| {
        let mut scene = Scene::new();
        let lurker = scene.lurker();
        if is_offered {
            scene.make_use(lurker, "threaten", scene.brute);
        }
        scene.test.obey(scene.ada, choose(scene.label(scene.brute), "toll", "pay")).unwrap_err();
        scene.test.run_seconds(1.0);
        scene.bytes()
    };
    assert_eq!(bytes(true), bytes(false));
}

#[test]
fn ticks_run_on_while_a_side_thinks_and_the_deadline_takes_the_first_option() {
    let (mut scene, bo, open) = threatened();
    let (actor, dazed) =
        (scene.test.actor(bo), scene.test.world().rules().names.effect("dazed").unwrap());
    assert_eq!(open.deadline, scene.test.world().tick().after(40));
    while scene.test.world().tick() < open.deadline {
        assert!(!scene.test.world().has_effect(actor, dazed));
        scene.test.tick();
    }
    assert!(scene.test.world().has_effect(actor, dazed));
    assert_eq!(open_choices(&mut scene, bo), []);
}

/// Offers every new actor a gift, and keeps what was chosen.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Gifts(Vec<String>);

impl Game for Gifts {
    fn actor_taken(&mut self, world: &mut World, _: hearsay_server::sim::PlayerId, actor: Handle) {
        world.offer(actor, Handle::NOBODY, "gift", &["gold", "map"], 10);
    }

    fn chosen(&mut self, _: &mut World, chosen: Chosen) {
        self.0.push(format!("{}: {}", chosen.choice, chosen.option));
    }
}

#[test]
fn a_games_rule_can_offer_a_choice_which_outlasts_a_rollback() {
    let mut scene = Scene::of::<Gifts>(1);
    let (ada, before) = (scene.ada, scene.test.world().snapshot());
    let open = open_choices(&mut scene, ada).remove(0);
    scene.test.obey(ada, choose(open.actor, "gift", "map")).unwrap();
    assert_eq!(scene.test.world().game::<Gifts>().unwrap().0, ["gift: map"]);
    let world = scene.test.world_mut();
    world.roll_back(&before);
    (0..10).for_each(|_| world.step(&[]));
    assert_eq!(world.game::<Gifts>().unwrap().0, ["gift: gold"]);
}

#[test]
fn a_choice_that_is_misspelt_or_has_an_option_twice_is_a_fault_of_the_file() {
    let fault = |old, new| {
        let file = WorldFile::parse(&AMBUSH.replace(old, new), Format::Toml, &[]);
        file.and_then(|file| World::new(file, 1, GameBox::default())).err().unwrap().to_string()
    };
    assert!(fault(r#"offer = "toll""#, r#"offer = "tol""#).contains("tol"));
    assert!(fault(r#"name = "pay""#, r#"name = "refuse""#).contains("`refuse` is an option twice"));
}
