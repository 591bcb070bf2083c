//! A new build of a game meets what an older one stored.

use hearsay_protocol::{Position, Tick};
use hearsay_server::{
    Game, World,
    store::{Divergence, Folder, Recording, Settings},
};
use hearsay_sim::GameBox;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::stage::{Ledger, Stage, complaint, ledger, resume};

/// A [`Ledger`] two versions on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Accounts {
    age: u64,
    gold: u32,
}

impl Game for Accounts {
    const VERSION: u32 = 3;

    fn migrate(version: u32, state: Value) -> Result<Value, String> {
        Ok(match version {
            1 => json!({ "age": state["ticks"] }),
            _ => json!({ "age": state["age"], "gold": 5 }),
        })
    }
}

/// Moves somebody at one tick, or with `u64::MAX` never.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Mover<const TICK: u64>;

impl<const TICK: u64> Game for Mover<TICK> {
    fn tick(&mut self, world: &mut World) {
        if world.tick().0 == TICK {
            let actor = world.bodies().next().unwrap().handle;
            assert!(world.teleport(actor, Position::from_metres(3.0, 3.0)));
        }
    }
}

/// Changes only its own state.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Counter<const STEP: u64>(u64);

impl<const STEP: u64> Game for Counter<STEP> {
    fn tick(&mut self, _: &mut World) {
        self.0 += STEP;
    }
}

fn stored<G: Game>(ticks: usize, end: fn(&mut Stage)) -> tempfile::TempDir {
    let data = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<G>("meadow").stored_in(data.path());
    stage.play(ticks);
    end(&mut stage);
    data
}

fn first_difference<G: Game>(data: &tempfile::TempDir) -> Tick {
    let outcome = Recording::open(data.path()).unwrap().replay(&GameBox::of::<G>());
    outcome.err().unwrap().downcast::<Divergence>().unwrap().tick
}

#[test]
fn a_game_s_state_goes_through_each_migration_in_turn() {
    let data = stored::<Ledger>(30, Stage::stop);
    let world = resume(data.path(), &GameBox::of::<Accounts>()).unwrap();
    assert_eq!(world.game::<Accounts>(), Some(&Accounts { age: 30, gold: 5 }));
}

#[test]
fn an_older_build_refuses_a_newer_game_s_state() {
    let complaint = complaint(resume(stored::<Accounts>(1, Stage::stop).path(), &ledger()));
    assert!(complaint.contains("version 3") && complaint.contains("up to 1"), "{complaint}");
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    assert_eq!(
        first_difference::<Mover<23>>(&stored::<Mover<{ u64::MAX }>>(40, Stage::stop)),
        Tick(23)
    );
}

#[test]
fn a_difference_that_nobody_could_see_is_found_by_the_16th_tick_or_the_next_snapshot() {
    assert_eq!(first_difference::<Counter<2>>(&stored::<Counter<1>>(40, Stage::crash)), Tick(16));
    assert_eq!(first_difference::<Counter<2>>(&stored::<Counter<1>>(5, Stage::stop)), Tick(5));
}

#[test]
fn other_rules_resume_after_a_crash_only_if_the_operator_accepts_the_difference() {
    let (data, game) =
        (stored::<Mover<{ u64::MAX }>>(40, Stage::crash), GameBox::of::<Mover<23>>());
    let complaint = complaint(resume(data.path(), &game));
    assert!(
        complaint.contains("tick 23") && complaint.contains("--accept-divergence"),
        "{complaint}"
    );

    let settings = Settings { accept_divergence: true, ..Settings::default() };
    let folder = Folder::lock(data.path()).unwrap();
    let world = folder.resume(&game, &settings).unwrap().unwrap();
    assert_eq!(world.tick(), Tick(40));
    folder.save(&world).unwrap();
    assert_eq!(folder.resume(&game, &Settings::default()).unwrap().unwrap().hash(), world.hash());
}

#[test]
fn other_rules_resume_freely_after_an_orderly_stop() {
    let data = stored::<Counter<1>>(40, Stage::stop);
    let world = resume(data.path(), &GameBox::of::<Counter<2>>()).unwrap();
    assert_eq!(world.game::<Counter<2>>().unwrap().0, 40);
}

#[test]
fn a_game_s_state_that_would_not_load_again_is_not_saved() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Price(f64);
    impl Game for Price {}

    let mut stage = Stage::of::<Price>("meadow");
    stage.test.world_mut().game_mut::<Price>().unwrap().0 = f64::NAN;
    let error = stage.world().snapshot().to_text().unwrap_err();
    assert!(error.to_string().contains("would not load again"), "{error}");
}

#[test]
fn a_blackboard_number_that_is_not_finite_does_not_spoil_the_save() {
    let settings = ["players=4", "blackboard.mood=number"];
    let mut test = hearsay_server::Harness::shipped::<()>("meadow", &settings, 1);
    let world = test.world_mut();
    let (actor, mood) =
        (world.bodies().next().unwrap().handle, world.rules().names.property("mood"));
    world.set_property(actor, mood.unwrap(), f32::NAN);
    let saved = World::from_text(&world.snapshot().to_text().unwrap(), &GameBox::default());
    assert_eq!(saved.unwrap().world.hash(), world.hash());
}
