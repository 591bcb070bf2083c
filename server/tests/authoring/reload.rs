//! An edited world file applies to a running world, or is refused whole.

use hearsay_server::{
    prelude::*,
    protocol::Change,
    realm::ConnectionId,
    sim::{GameBox, Input},
};

use super::{STARTER, edited};

/// The starter world, in which the hero also has gold, a glow and a note on the blackboard.
fn rich() -> String {
    let text = edited(STARTER, "[pools]\n", "[pools]\ngold = {}\n");
    edited(&text, "pools = { health = { max = 100", "pools = { gold = 50, health = { max = 100")
        + "[effects.glow]\n[blackboard]\nfame = \"number\"\n"
}

/// A hero with 7 gold, 60 health, a glow and some fame.
fn playing() -> (Harness, ConnectionId, Handle) {
    let mut test = Harness::from_toml::<()>(&rich(), 1);
    let ada = test.join_as("ada", "hero");
    let (hero, rules) = (test.actor(ada), test.world().rules().clone());
    let (world, names) = (test.world_mut(), &rules.names);
    world.change_pool(hero, names.pool("gold").unwrap(), -43, None);
    world.change_pool(hero, names.pool("health").unwrap(), -40, None);
    world.start_effect(hero, names.effect("glow").unwrap(), 9999, hero);
    world.set_property(hero, names.property("fame").unwrap(), 0.5f32);
    test.tick();
    (test, ada, hero)
}

#[test]
fn added_and_retuned_things_apply_and_the_player_keeps_their_actor() {
    let (mut test, ada, hero) = playing();
    let text = edited(&rich(), "gold = 50,", "air = { max = 9, start = 4 }, gold = 5,");
    let text = edited(&edited(&text, "[pools]\n", "[pools]\nair = {}\n"), "speed = 4", "speed = 8");
    let text = edited(
        &text,
        "patches = [",
        "patches = [{ ground = \"wall\", at = [8, 28], size = [4, 4] }, ",
    );
    let text = edited(&text, "at = [10, 30]", "at = [20, 30]");
    test.reload(&(text + "[kinds.ant]\n[abilities.bow]\n")).unwrap();

    assert_eq!(test.actor(ada), hero);
    assert_eq!([test.pool(hero, "air"), test.pool(hero, "gold")], [4, 5]);
    let body = *test.world().body(hero).unwrap();
    assert!(test.world().is_walkable(body.position));
    assert_eq!(body.pace, Length::from_metres(8.0 / 20.0).0 as u16);
    assert!(test.client(ada).replica.setting().unwrap().catalogue.kind("ant").is_some());
    test.verify(ada).unwrap();
}

#[test]
fn an_edited_mind_takes_over_at_once() {
    let (mut test, ..) = playing();
    test.reload(&(rich() + "[[minds.goblin.actions]]\nname = \"nap\"\ndoes = \"idle\"\n")).unwrap();
    test.run_seconds(0.5);
    let world = test.world();
    let action = |goblin| &world.rules().names.actions[world.body(goblin).unwrap().action.index()];
    assert_eq!(Vec::from_iter(world.all_of("goblin").into_iter().map(action)), ["nap"; 5]);
}

#[test]
fn an_edit_that_leaves_the_map_and_catalogue_alone_does_not_send_them_again() {
    let (mut test, ada, _) = playing();
    test.client(ada).changes.clear();
    let inputs = test.reload(&edited(&rich(), "exponent = 2", "exponent = 3")).unwrap().inputs;
    assert!(matches!(inputs[..], [Input::Reload(_)]));
    assert!(!test.client(ada).changes.contains(&Change::Setting));
    test.verify(ada).unwrap();
}

#[test]
fn a_name_that_is_gone_without_a_mapping_is_refused_by_name() {
    let (mut test, ..) = playing();
    let before = test.world().rules().file.to_json();
    for name in ["goblin", "gold", "glow", "strike", "roles.hero", "fame"] {
        let faults =
            test.reload(&rich().replace(name, &format!("{name}2"))).unwrap_err().to_string();
        let name = name.trim_start_matches("roles.");
        assert!(
            faults.contains(&format!("`{name}` is gone")) && faults.contains("[renamed]"),
            "{faults}"
        );
    }
    for (text, words) in [
        (edited(&rich(), "gold = 50,", ""), "pools = [\"hero.gold\"]"),
        (edited(&rich(), "\"number\"", "\"flag\""), "is a number, not a flag"),
        (format!("tick_rate = 30\n{}", rich()), "runs at 20 ticks a second"),
        (
            rich().replace("gold", "coin") + "[renamed]\npools.gold = \"health\"",
            "`health` is not new",
        ),
    ] {
        let faults = test.reload(&text).unwrap_err().to_string();
        assert!(faults.contains(words), "{faults}");
    }
    assert_eq!(test.world().rules().file.to_json(), before);
}

#[test]
fn renamed_things_keep_their_state() {
    let (mut test, ada, hero) = playing();
    let renames = [
        ("goblin", "orc"),
        ("gold", "zloty"),
        ("glow", "halo"),
        ("fame", "renown"),
        ("hero", "knight"),
    ];
    let text = renames.iter().fold(rich(), |text, (old, new)| text.replace(old, new))
        + "[renamed]
           kinds = { goblin = 'orc', hero = 'knight' }
           pools.gold = 'zloty'
           effects.glow = 'halo'
           roles.hero = 'knight'
           blackboard.fame = 'renown'";
    // A mapping that has done its work may stay in the file.
    for _ in 0..2 {
        test.reload(&text).unwrap();
        let (world, names) = (test.world(), &test.world().rules().names);
        assert_eq!((test.actor(ada), world.all_of("knight")), (hero, vec![hero]));
        assert_eq!((world.all_of("orc").len(), test.pool(hero, "zloty")), (5, 7));
        assert!(world.has_effect(hero, names.effect("halo").unwrap()));
        assert_eq!(world.property::<f32>(hero, names.property("renown").unwrap()), 0.5);
        test.verify(ada).unwrap();
    }
}

const BARE: &str = "
    name = 'starter'
    map.size = [80, 60]
    pools.health = { public = true, fatal = true }
    kinds.hero = { speed = 4, sight = 99, pools.health = 100 }
    removed.kinds = ['goblin']
    removed.pools = ['gold']
    removed.effects = ['glow']
    removed.abilities = ['strike']
    removed.blackboard = ['fame']
";

#[test]
fn removed_things_leave_the_world_and_the_rest_stays() {
    let (mut test, ada, hero) = playing();
    test.reload(&format!("{BARE}roles.hero = {{ kinds = ['hero'], gives = 'new' }}")).unwrap();
    test.verify(ada).unwrap();
    test.tick();
    assert_eq!((test.world().actor_count(), test.actor(ada)), (1, hero));
    assert!((60..=61).contains(&test.pool(hero, "health")));
    assert!(test.world().actor(hero).unwrap().effects.is_empty());

    // A name that comes back is a new thing.
    test.reload(&rich()).unwrap();
    let fame = test.world().rules().names.property::<f32>("fame").unwrap();
    assert_eq!((test.pool(hero, "gold"), test.world().property(hero, fame)), (50, 0.0));
    test.verify(ada).unwrap();
}

#[test]
fn a_player_whose_role_is_removed_stays_connected_without_an_actor() {
    let (mut test, ada, _) = playing();
    test.reload(&format!("{BARE}removed.roles = ['hero']")).unwrap();
    test.run_seconds(5.0);
    assert_eq!((test.actor(ada), test.world().actor_count()), (Handle::NOBODY, 0));
    assert!(test.client(ada).replica.setting().unwrap().catalogue.roles.is_empty());
    let stand_in = test.world().rules().names.roles[0].clone();
    assert_eq!(test.obey(ada, Order::Take { role: stand_in }).unwrap_err().reason, Reason::Invalid);
}

#[test]
fn the_recorded_input_carries_the_rules_so_a_replay_and_a_save_agree() {
    let (mut test, ..) = playing();
    let mut replay = test.world().snapshot().into_world();
    let inputs = test.reload(&format!("{BARE}roles.hero.kinds = ['hero']")).unwrap().inputs;
    assert!(matches!(inputs[..], [Input::Reload(_)]));
    replay.step(&inputs);
    let text = replay.snapshot().to_text().unwrap();
    let restored = World::from_text(&text, &GameBox::default()).unwrap().world;
    for world in [replay, restored] {
        assert_eq!(world.hash(), test.world().hash());
        assert_eq!(world.rules().setting, test.world().rules().setting);
    }
}
