//! The troll story, as it follows from the shipped worlds.

use super::*;

/// Runs two minutes, and returns the story with each line's second, and B's stale seconds.
fn run(world: &str, settings: &[&str], seed: u64) -> (Vec<(f64, String)>, f64) {
    let mut test = Harness::shipped::<()>(world, settings, seed);
    test.world_mut().keep_story();
    test.run_seconds(120.0);
    let stale_seconds = test.world().stats()["stale_seconds"]["B"].as_f64().unwrap();
    let story = test.world_mut().take_story().into_iter();
    (
        story.map(|(tick, line)| (test.world().rules().seconds(tick.0), line)).collect(),
        stale_seconds,
    )
}

#[track_caller]
fn assert_near(measured: f64, expected: f64) {
    assert!((measured - expected).abs() <= 2.0, "{measured} is not within 2 s of {expected}");
}

/// The first line that starts in each way must come at its second.
#[track_caller]
fn assert_tells(story: &[(f64, String)], events: &[(u32, &str)]) {
    for &(second, start) in events {
        let told = story.iter().find(|(_, line)| line.starts_with(start)).map(|(time, _)| *time);
        assert!(
            told.is_some_and(|time| (time - f64::from(second)).abs() <= 2.0),
            "{start}: {story:#?}"
        );
    }
}

#[test]
fn the_troll_story_follows_from_the_map_with_any_seed() {
    for seed in 0..10 {
        let (story, stale_seconds) = run("troll", &[], seed);
        assert_tells(
            &story,
            &[
                (0, "A claims goblins for 30"),
                (0, "B claims troll for 60"),
                (40, "A reads at the ford"),
                (40, "A posts a sighting of 3 goblin"),
                (40, "A posts a report on goblins"),
                (42, "A posts a sighting of the troll"),
                (42, "the clerk of rangers changes troll"),
                (42, "A posts a sighting of 2 wolf"),
                (65, "B reads at the old bridge"),
                (65, "B plans again"),
                (92, "the troll dies"),
                (104, "B is paid 80 gold"),
                (104, "the clerk of rangers withdraws troll"),
                (107, "A does not post a sighting of the troll"),
            ],
        );
        assert!(!story.iter().any(|(time, line)| *time < 100.0 && line.starts_with("B posts")));
        let unposted = story
            .iter()
            .find(|(_, line)| line.starts_with("A does not post a sighting of the troll"));
        let (time, line) = unposted.unwrap();
        let age: f64 =
            line.rsplit(", ").next().unwrap().split(' ').next().unwrap().parse().unwrap();
        assert_near(time - age, 87.0);
        assert_near(stale_seconds, 23.0);
    }
}

#[test]
fn a_party_that_reads_anywhere_loses_no_time() {
    assert_eq!(run("troll", &["guilds.parties.B.read_every=0"], 1).1, 0.0);
}

#[test]
fn a_waystone_twenty_metres_earlier_saves_ten_seconds_of_walking() {
    assert_near(run("troll", &["map.landmarks.1.at=[143.4, 56.2]"], 1).1, 13.0);
}

#[test]
fn in_town_more_waystones_cut_the_loss_to_seven_seconds() {
    for seed in 0..10 {
        let (story, stale_seconds) = run("troll-town", &[], seed);
        assert_tells(
            &story,
            &[
                (15, "D claims rats"),
                (42, "rangers posts warning"),
                (42, "C claims warning for 10"),
                (49, "B reads at the north road"),
            ],
        );
        assert_near(stale_seconds, 7.0);
    }
}

#[test]
fn in_town_a_twenty_second_cap_gives_b_a_snapshot_of_five_records_and_changes_no_event() {
    let capped = ["guilds.history_cap=20"];
    let mut test = Harness::shipped::<()>("troll-town", &capped, 1);
    let (side, _) = test.world().sides().find(|(_, side)| side.name == "B").unwrap();
    for (seconds, records) in [(33.0, None), (4.0, Some(5)), (14.0, None)] {
        test.run_seconds(seconds);
        assert_eq!(test.world().picture(side).unwrap().snapshot().map(<[_]>::len), records);
    }
    assert_eq!(run("troll-town", &capped, 1), run("troll-town", &[], 1));
}
