//! The lumberjack picks his weapon from data alone.

use hearsay_server::Harness;

const NO_AMMUNITION: [&str; 2] =
    ["kinds.lumberjack.pools.shells.start=0", "kinds.lumberjack.pools.bullets.start=0"];

/// What he is seen to do among still wolves at these distances, which must match his explanation.
fn choice(wolves_metres: &[f64], settings: &[&str]) -> String {
    let still = ["spawns=[]", "kinds.wolf.speed=0", "kinds.wolf.pools.health=9999"];
    let mut test = Harness::shipped::<()>("lumberjack", &[&still, settings].concat(), 1);
    let man = test.place("lumberjack", [60.0, 60.0]);
    for metres in wolves_metres {
        test.place("wolf", [60.0 + metres, 60.0]);
    }
    test.run_seconds(0.5);
    let world = test.world();
    let action = &world.rules().names.actions[world.body(man).unwrap().action.index()];
    assert_eq!(&world.explain(man).iter().find(|line| line.is_chosen).unwrap().action, action);
    action.clone()
}

#[test]
fn he_uses_the_shotgun_on_a_close_pack() {
    assert_eq!(choice(&[5.0, 6.0, 7.0], &[]), "shotgun");
}

#[test]
fn he_uses_the_pistol_at_a_distance_and_on_a_loner() {
    assert_eq!(choice(&[18.0, 19.0, 20.0], &[]), "pistol");
    assert_eq!(choice(&[6.0], &[]), "pistol");
}

#[test]
fn he_uses_the_knife_at_arms_length_or_out_of_ammunition() {
    assert_eq!(choice(&[1.5], &[]), "knife");
    assert_eq!(choice(&[5.0, 6.0, 7.0], &NO_AMMUNITION), "knife");
    assert_eq!(choice(&[18.0], &NO_AMMUNITION), "knife");
}

#[test]
fn he_idles_when_nothing_is_near() {
    assert_eq!(choice(&[], &[]), "idle");
    assert_eq!(choice(&[28.0], &[]), "idle");
}

#[test]
fn a_changed_curve_changes_his_choice() {
    let any_wolf_is_a_pack = "minds.lumberjack.actions.0.considerations.1.curve={step={at=0.3}}";
    assert_eq!(choice(&[6.0], &[any_wolf_is_a_pack]), "shotgun");
}

#[test]
fn left_to_himself_he_does_all_four_and_the_wolves_keep_coming() {
    let mut test = Harness::shipped::<()>("lumberjack", &[], 1);
    test.run_seconds(300.0);
    let stats = test.world().stats();
    for action in ["shotgun", "pistol", "knife", "idle"] {
        assert!(stats["actions"][action].as_u64() > Some(3), "{}", stats["actions"]);
    }
    assert!(stats["deaths"]["wolf"]["killed by lumberjack"].as_u64() > Some(40));
}

#[test]
fn asking_for_explanations_changes_nothing() {
    let [mut asked, mut left_alone] =
        [(); 2].map(|()| Harness::shipped::<()>("lumberjack", &[], 1));
    for _ in 0..400 {
        asked.world().bodies().for_each(|body| drop(asked.world().explain(body.handle)));
        asked.tick();
        left_alone.tick();
    }
    assert_eq!(asked.world().hash(), left_alone.world().hash());
}
