//! Checks, prices, previews, forecasts and choices.

use hearsay_server::{
    Game, Handle, Harness, World,
    protocol::{rooms::*, *},
    realm::Misconduct,
    sim::{Audience, PlayerId},
};
use serde::{Deserialize, Serialize};

use super::Scene;

const HEALTH: u8 = 1;
const ARROWS: u8 = 0;

fn prospects(scene: &mut Scene, question: Question) -> Vec<Prospect> {
    match scene.test.ask(scene.ada, question) {
        Ok(Finding::Prospects(prospects)) => prospects,
        other => panic!("{other:?}"),
    }
}

fn brutes_prospect(scene: &mut Scene, question: Question) -> Prospect {
    let brute = scene.label(scene.brute);
    prospects(scene, question).into_iter().find(|each| each.actor == brute).unwrap()
}

#[test]
fn a_hidden_shield_bearer_or_a_private_ward_lessens_true_damage_and_not_predicted_damage() {
    let mut scene = Scene::new();
    scene.lurker();
    let world = scene.test.world_mut();
    world.start_effect(
        scene.brute,
        world.rules().names.effect("warded").unwrap(),
        100,
        scene.brute,
    );
    let shot = scene.at_brute("shoot");
    let predicted = brutes_prospect(&mut scene, Question::Preview(shot.clone()));
    assert_eq!(predicted.pools, [PoolChange { pool: HEALTH, by: -10 }]);
    scene.test.obey(scene.ada, shot).unwrap();
    assert_eq!(scene.pool(scene.brute, "health"), 999);
}

#[test]
fn a_seen_shield_bearer_counts_in_a_preview() {
    let text = super::AMBUSH.replace("hidden = true", "");
    let mut scene = Scene::new();
    scene.test = Harness::from_toml::<()>(&text, 1);
    scene.ada = scene.test.join_as("ada", "archer");
    scene.brute = scene.spawn("brute", 28.0);
    scene.test.world_mut().found_side(scene.brute, "gang");
    scene.lurker();
    scene.test.tick();
    let preview = Question::Preview(scene.at_brute("shoot"));
    assert_eq!(brutes_prospect(&mut scene, preview).pools, [PoolChange { pool: HEALTH, by: -2 }]);
}

#[test]
fn a_check_and_a_price_are_what_the_order_itself_would_get() {
    let mut scene = Scene::new();
    let (ada, volley) = (scene.ada, scene.at_brute("volley"));
    assert_eq!(scene.test.ask(ada, Question::Check(volley.clone())), Ok(Finding::Allowed));
    let price = Finding::Price(vec![PoolChange { pool: ARROWS, by: -12 }]);
    assert_eq!(scene.test.ask(ada, Question::Price(volley.clone())), Ok(price));
    scene.test.obey(ada, volley.clone()).unwrap();
    let refusal = scene.test.ask(ada, Question::Check(volley.clone())).unwrap_err();
    assert_eq!(refusal.text, "costs 12 arrows, you have 8");
    assert_eq!(scene.test.obey(ada, volley), Err(refusal));
}

#[test]
fn a_check_or_a_list_of_choices_finds_no_hidden_target() {
    let mut scene = Scene::new();
    scene.lurker();
    let (ada, ability) = (scene.ada, scene.ability("shoot"));
    let targets = Finding::Targets(vec![scene.label(scene.brute)]);
    assert_eq!(scene.test.ask(ada, Question::Choices(ability)), Ok(targets));
    scene.test.world_mut().remove(scene.brute);
    let any = Question::Check(Order::Act { ability, target: Target::Auto });
    assert_eq!(scene.test.ask(ada, any).unwrap_err().reason, Reason::TooFar);
}

#[test]
fn a_forecast_carries_on_what_is_seen_and_not_what_is_intended() {
    let mut scene = Scene::new();
    scene.test.world_mut().go_to(scene.brute, Position::from_metres(30.0, 20.0), Length(0));
    let forecast = Question::Forecast { order: Some(scene.at_brute("volley")), ticks: 60 };
    let foreseen = brutes_prospect(&mut scene, forecast);
    assert_eq!(foreseen.at.metres().map(f64::round), [34.0, 20.0]);
    assert_eq!(foreseen.pools, [PoolChange { pool: HEALTH, by: -6 }]);
    assert_eq!(foreseen.effects, [scene.test.world().rules().names.effect("burning").unwrap()]);
    scene.test.run_seconds(3.0);
    assert!(scene.test.world().body(scene.brute).unwrap().position.metres()[0] < 30.1);
}

#[test]
fn a_forecast_of_ones_own_walk_is_exact() {
    let mut scene = Scene::new();
    let walk = Order::GoTo(Position::from_metres(10.0, 31.0));
    let foreseen =
        prospects(&mut scene, Question::Forecast { order: Some(walk.clone()), ticks: 41 });
    scene.test.obey(scene.ada, walk).unwrap();
    scene.test.run_seconds(2.0);
    let ada = scene.test.world().body(scene.test.actor(scene.ada)).unwrap();
    assert_eq!(foreseen.iter().map(|each| each.at).collect::<Vec<_>>(), [ada.position]);
}

#[test]
fn a_forecast_walks_through_a_locked_door_that_the_crew_has_not_tried() {
    let forecasts = [DoorState::Shut, DoorState::Locked].map(|state| {
        let mut test = Harness::shipped::<()>("derelict", &[], 1);
        let ada = test.join_as("ada", "crew");
        let at = test.world().body(test.actor(ada)).unwrap().position;
        let layout = test.world().rules().setting.map.layout.clone();
        let doors = (0..).map(DoorId).zip(&layout.doors).filter(|(_, door)| door.shuts);
        let (id, door) = doors.min_by_key(|(_, door)| at.distance_squared(door.at)).unwrap();
        test.world_mut().set_door(id, state);
        let beyond = door.rooms.into_iter().find(|&room| room != layout.room_at(at)).unwrap();
        let order = Some(Order::GoTo(layout.room(beyond).unwrap().centre));
        let found = test.ask(ada, Question::Forecast { order, ticks: 100 });
        let Ok(Finding::Prospects(prospects)) = found else { panic!("{found:?}") };
        assert_eq!(layout.room_at(prospects[0].at), beyond);
        prospects
    });
    assert_eq!(forecasts[0], forecasts[1]);
}

#[test]
fn asking_changes_nothing_and_its_draws_say_nothing_of_the_seed() {
    let play = |seed, asks: bool| {
        let (mut scene, mut replies) = (Scene::of::<()>(seed), Vec::new());
        for _ in 0..8 {
            let sling = scene.at_brute("sling");
            match asks {
                true => replies
                    .push(scene.test.ask(scene.ada, Question::Preview(sling.clone())).unwrap()),
                false => _ = scene.test.tick(),
            }
            scene.test.obey(scene.ada, sling).unwrap();
        }
        (scene.test.world().hash(), scene.pool(scene.brute, "health"), replies)
    };
    let (one, other) = (play(1, true), play(2, true));
    assert_eq!(one.0, play(1, false).0);
    assert_ne!(one.1, other.1);
    assert_eq!(one.2, other.2);
}

#[test]
fn each_player_has_their_own_allowance_of_questions_and_a_flood_is_misconduct() {
    let mut scene = Scene::new();
    let (ada, bo) = (scene.ada, scene.test.join_as("bo", "archer"));
    let long = || Question::Forecast { order: None, ticks: 100 };
    let outcomes = [(); 4].map(|()| scene.test.ask(ada, long()).map_err(|refusal| refusal.reason));
    assert_eq!(outcomes.map(Result::err), [None, None, None, Some(Reason::TooSoon)]);
    assert!(scene.test.ask(bo, long()).is_ok());
    scene.test.run_seconds(2.0);
    let endless = Question::Forecast { order: None, ticks: u32::MAX };
    assert_eq!(scene.test.ask(ada, endless).unwrap_err().reason, Reason::Invalid);

    let mut ask =
        || scene.test.realm().receive(bo, ClientMessage::Question { number: 0, question: long() });
    assert!((0..MAX_UNANSWERED_QUESTIONS).all(|_| ask().is_ok()));
    assert_eq!(ask(), Err(Misconduct::TooManyQuestions));
}

/// Its order `pray` takes a price in arrows, which is truly 7 and said to be 2.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Shrine<const CAN_BE_TRIED: bool> {
    price: i32,
}

impl<const CAN_BE_TRIED: bool> Game for Shrine<CAN_BE_TRIED> {
    fn begin(&mut self, world: &mut World) {
        self.price = 7;
        world.declare(Audience::Everyone, Custom::new("shrine").with("price", 2));
    }

    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        _: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        let (actor, arrows) =
            (world.player(player).unwrap().actor(), world.rules().names.pool("arrows").unwrap());
        world.change_pool(actor, arrows, -self.price, None);
        Ok(Done::default())
    }

    fn imagine(_: &mut World, _: PlayerId, notes: &[Custom<Handle>]) -> Option<Self> {
        CAN_BE_TRIED.then_some(Shrine { price: notes.first()?.number("price")? as i32 })
    }
}

#[test]
fn a_games_order_is_tried_on_what_the_asker_was_told_and_never_on_its_real_state() {
    let pray = Order::Custom(Custom::new("pray"));
    let mut scene = Scene::of::<Shrine<true>>(1);
    let told = Finding::Price(vec![PoolChange { pool: ARROWS, by: -2 }]);
    assert_eq!(scene.test.ask(scene.ada, Question::Price(pray.clone())), Ok(told));
    scene.test.obey(scene.ada, pray.clone()).unwrap();
    assert_eq!(scene.pool(scene.test.actor(scene.ada), "arrows"), 13);

    let mut scene = Scene::of::<Shrine<false>>(1);
    assert_eq!(
        scene.test.ask(scene.ada, Question::Price(pray)).unwrap_err().reason,
        Reason::Invalid
    );
}
