//! Actors, the journal, chance, refusals, answers and automatic targets.

use hearsay_server::protocol::*;

use super::Scene;

#[test]
fn labels_follow_what_is_seen_and_not_who_was_born_first_and_are_never_reused() {
    let labels = |places: [f64; 2]| {
        let mut scene = Scene::new();
        scene.lurker();
        let mut born = places.map(|x| scene.spawn("brute", x));
        born.sort_by_key(|&actor| scene.test.world().body(actor).unwrap().position);
        scene.test.tick();
        let first = born.map(|actor| scene.label(actor).0);
        for x in [100.0, 22.0] {
            scene.test.world_mut().teleport(born[0], Position::from_metres(x, 20.0));
            scene.test.tick();
        }
        (first, scene.label(born[0]).0)
    };
    assert_eq!([labels([22.0, 23.0]), labels([23.0, 22.0])], [([3, 4], 5); 2]);
}

#[test]
fn a_seen_actor_shows_its_public_state_with_an_unseen_source_and_no_history() {
    let shown = |effects: [&str; 3]| {
        let mut scene = Scene::new();
        let lurker = scene.lurker();
        let world = scene.test.world_mut();
        for name in effects {
            world.start_effect(scene.brute, world.rules().names.effect(name).unwrap(), 99, lurker);
        }
        scene.test.tick();
        let label = scene.label(scene.brute);
        scene.test.client(scene.ada).replica.actor(label).unwrap().clone()
    };
    let brute = shown(["dazed", "warded", "burning"]);
    assert_eq!(brute, shown(["burning", "dazed", "dazed"]));
    assert_eq!([0, 1].map(|pool| brute.look.pools.get(pool).is_some()), [false, true]);
    let effects = brute.details.unwrap().effects;
    assert_eq!(
        effects.iter().map(|each| (each.source, each.until)).collect::<Vec<_>>(),
        [(Label::UNSEEN, None); 2]
    );
}

#[test]
fn the_journal_tells_only_of_seen_subjects_and_leaves_an_unseen_doer_anonymous() {
    let mut scene = Scene::new();
    let (lurker, far) = (scene.lurker(), scene.spawn("brute", 36.0));
    let (ada, sling) = (scene.test.actor(scene.ada), scene.ability("sling"));
    for victim in [far, ada] {
        scene.test.tick();
        scene.test.world_mut().pursue(lurker, sling, victim);
        scene.test.tick();
    }
    assert!(scene.pool(far, "health") < 1000);
    let hit = Event {
        subject: Some(scene.label(ada)),
        other: Some(Label::UNSEEN),
        what: What::Hit(sling),
    };
    assert_eq!(scene.journal(), [hit]);
}

#[test]
fn a_hidden_draw_moves_no_other() {
    let damage = |hidden_draws: usize| {
        let mut scene = Scene::new();
        let [lurker, victim] = [scene.spawn("lurker", 200.0), scene.spawn("brute", 205.0)];
        let rolls = (0..10).map(|round| {
            if round < hidden_draws {
                scene.make_use(lurker, "sling", victim);
            }
            scene.test.obey(scene.ada, scene.at_brute("sling")).unwrap();
            scene.pool(scene.brute, "health")
        });
        rolls.collect::<Vec<_>>()
    };
    assert_eq!(damage(0), damage(7));
}

#[test]
fn neither_the_seed_nor_the_worlds_hash_is_in_any_frame() {
    let play = |seed| {
        let mut scene = Scene::of::<()>(seed);
        scene.test.obey(scene.ada, scene.at_brute("shoot")).unwrap();
        scene.test.run_seconds(10.0);
        assert!(scene.test.client(scene.ada).changes.contains(&Change::Checked { matches: true }));
        (scene.test.world().hash(), scene.bytes())
    };
    let (one, other) = (play(1), play(2));
    assert_ne!(one.0, other.0);
    assert_eq!(one.1, other.1);
}

#[test]
fn a_target_that_is_hidden_far_dead_or_invented_gets_one_and_the_same_refusal() {
    let refusal = |vanish: fn(&mut Scene)| {
        let mut scene = Scene::new();
        let shot = scene.at_brute("shoot");
        vanish(&mut scene);
        scene.test.obey(scene.ada, shot).unwrap_err()
    };
    let hidden = refusal(|scene| {
        let world = scene.test.world_mut();
        world.start_effect(
            scene.brute,
            world.rules().names.effect("cloaked").unwrap(),
            99,
            scene.brute,
        );
    });
    let far = refusal(|scene| {
        _ = scene.test.world_mut().teleport(scene.brute, Position::from_metres(90.0, 20.0))
    });
    let dead = refusal(|scene| scene.test.world_mut().kill(scene.brute, None, "test"));
    let mut scene = Scene::new();
    scene.lurker();
    let guess = Order::Act { ability: scene.ability("shoot"), target: Target::Actor(Label(3)) };
    let invented = scene.test.obey(scene.ada, guess).unwrap_err();
    assert_eq!([&hidden, &far, &dead], [&invented; 3]);
}

#[test]
fn a_role_whose_actors_others_hold_is_refused_with_no_word_of_who_or_where() {
    let text = format!("{}\n[roles.brute]\nkinds = [\"brute\"]", super::AMBUSH);
    let refusal = |is_held: bool| {
        let spawn = if is_held { "\n[[spawns]]\nkind = \"brute\"\nat = [300, 20]" } else { "" };
        let mut test = hearsay_server::Harness::from_toml::<()>(&format!("{text}{spawn}"), 1);
        is_held.then(|| test.join_as("bo", "brute"));
        let ada = test.join("ada");
        test.obey(ada, Order::Take { role: "brute".into() }).unwrap_err()
    };
    assert_eq!([refusal(true), refusal(false)], [Refusal::not_now(), Refusal::not_now()]);
}

#[test]
fn an_answer_counts_ones_own_uses_and_names_an_unseen_victim_zero() {
    let mut scene = Scene::new();
    let (lurker, ada) = (scene.lurker(), scene.test.actor(scene.ada));
    scene.make_use(lurker, "sling", ada);
    let brute = scene.label(scene.brute);
    let sling = scene.test.obey(scene.ada, scene.at_brute("sling"));
    assert_eq!(sling, Ok(Done { uses: 1, actors: vec![brute] }));
    let volley = scene.test.obey(scene.ada, scene.at_brute("volley"));
    assert_eq!(volley, Ok(Done { uses: 1, actors: vec![brute, Label::UNSEEN] }));
}

#[test]
fn an_automatic_target_is_never_the_nearer_hidden_one() {
    let mut scene = Scene::new();
    let lurker = scene.lurker();
    scene.test.tick();
    let shot = Order::Act { ability: scene.ability("shoot"), target: Target::Auto };
    assert_eq!(scene.test.obey(scene.ada, shot).unwrap().actors, [scene.label(scene.brute)]);
    let (ada, ability) = (scene.test.actor(scene.ada), scene.ability("sling"));
    let forced = scene.test.world_mut().use_ability(ada, ability, Target::Actor(lurker));
    assert_eq!(forced, Err(Refusal::unknown_target()));
}
