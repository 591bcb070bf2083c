//! A world that was rolled back, restored or imported is its source, and has its future.

use hearsay_server::{World, store::Recording, worlds::SHIPPED};
use hearsay_sim::{Input, Save};

use super::stage::{Ledger, Stage, ledger, resume};

const PAST: usize = 120;
const FUTURE: usize = 80;

/// Plays on, and requires the copy to do the same on the same inputs.
#[track_caller]
fn assert_same_future(name: &str, stage: &mut Stage, mut copy: World) {
    assert_eq!(copy.hash(), stage.world().hash(), "{name}");
    stage.play(FUTURE).iter().for_each(|inputs| copy.step(inputs));
    assert_eq!(copy.hash(), stage.world().hash(), "{name}");
}

#[test]
fn a_world_rolled_back_in_place_has_the_same_future() {
    for (name, _) in SHIPPED {
        let mut stage = Stage::of::<Ledger>(name);
        let mut world = stage.world().snapshot().into_world();
        let mut snapshot = world.snapshot();
        for inputs in stage.play(PAST) {
            world.step(&inputs);
            world.snapshot_into(&mut snapshot);
        }
        // A future that then never happens.
        let leaves = Vec::from_iter(world.players().map(|(id, _)| Input::Leave(id)));
        (0..FUTURE).for_each(|_| world.step(&leaves));
        world.roll_back(&snapshot);
        assert_same_future(name, &mut stage, world);
    }
}

#[test]
fn a_world_read_from_text_has_the_same_future() {
    for (name, _) in SHIPPED {
        let mut stage = Stage::of::<Ledger>(name);
        stage.play(PAST);
        // The space counts as an edit, so the state must also pass every check of soundness.
        let text = format!(" {}", stage.world().snapshot().to_text().unwrap());
        let saved =
            World::from_text(&text, &ledger()).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(saved.hash, stage.world().hash());
        assert_same_future(name, &mut stage, saved.world);
    }
}

#[test]
fn a_world_resumed_after_a_stop_and_a_crash_has_the_same_future() {
    for (name, _) in SHIPPED {
        let data = tempfile::tempdir().unwrap();
        let mut stage = Stage::of::<Ledger>(name).stored_in(data.path());
        stage.play(PAST / 2);
        stage.stop();
        assert_eq!(resume(data.path(), &ledger()).unwrap().hash(), stage.world().hash(), "{name}");

        let mut stage = stage.stored_in(data.path());
        stage.play(PAST / 2);
        stage.crash();
        let replayed = Recording::open(data.path()).unwrap().replay(&ledger()).unwrap();
        assert_eq!((replayed.from.0, replayed.world.hash()), (0, stage.world().hash()), "{name}");
        assert_same_future(name, &mut stage, resume(data.path(), &ledger()).unwrap());
    }
}

#[test]
fn an_editor_s_line_endings_and_byte_order_mark_are_not_an_edit() {
    let stage = Stage::of::<Ledger>("meadow");
    let text = stage.world().snapshot().to_text().unwrap();
    let resaved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert!(Save::is_intact(&resaved));
    assert_eq!(World::from_text(&resaved, &ledger()).unwrap().world.hash(), stage.world().hash());
    assert!(!Save::is_intact(&text.replace("\"seed\":7", "\"seed\":8")));
}
