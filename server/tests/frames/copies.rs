use std::collections::BTreeSet;

use hearsay_server::{
    Harness,
    protocol::{AbilityId, Change, ClientMessage, Heading, Label, Order, Position, Reason, Target},
    realm::ConnectionId,
    sim::{Body, Presence},
};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{arena, lone_seer, spawn};

/// Kind, place, heading, speed, action, the pools shown and the effects shown.
type Sketch = (u16, Position, u8, u16, u16, Vec<Option<i32>>, Vec<u16>);

/// What a player should see, from every actor and the world file, with no grid and no filter.
fn brute_force_view(test: &Harness, player: ConnectionId) -> Vec<Sketch> {
    let (world, rules) = (test.world(), test.world().rules());
    let Some(own) = world.body(test.actor(player)) else { return Vec::new() };
    let is_ours =
        |body: &Body| body.handle == own.handle || body.side.is_some() && body.side == own.side;
    let effects = |body: &Body| {
        let running =
            world.actor(body.handle).unwrap().effects.iter().map(|running| running.effect.0);
        running
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|effect| (effect, &rules.file.effects[&rules.names.effects[usize::from(effect)]]))
            .collect::<Vec<_>>()
    };
    let is_seen = |body: &&Body| {
        let is_public = rules.file.kinds[&rules.names.kinds[body.kind.index()]].public;
        let is_hiding = effects(body).iter().any(|(_, effect)| effect.hides);
        let is_watched =
            world.bodies().any(|eye| is_ours(eye) && world.sees_point(eye, body.position));
        body.presence != Presence::Away
            && (is_ours(body) || !is_hiding && (is_public || is_watched))
    };
    let sketch = |body: &Body| {
        let pools = rules.names.kind_pools[body.kind.index()].iter().zip(body.pools);
        let pools = pools.map(|(name, amount)| {
            (is_ours(body) || rules.file.pools[name].public).then_some(amount)
        });
        let effects = effects(body)
            .into_iter()
            .filter(|(_, effect)| is_ours(body) || effect.public)
            .map(|(id, _)| id);
        (
            body.kind.0,
            body.position,
            body.motion.heading.0,
            body.motion.speed,
            body.action.0,
            pools.collect(),
            effects.collect(),
        )
    };
    let mut view: Vec<_> = world.bodies().filter(is_seen).map(sketch).collect();
    view.sort();
    view
}

fn copy(test: &mut Harness, player: ConnectionId) -> Vec<Sketch> {
    let (now, replica) = (test.world().tick(), &test.client(player).replica);
    let kinds = &replica.setting().unwrap().catalogue.kinds;
    let mut copy: Vec<Sketch> = (replica.actors().iter())
        .map(|actor| {
            let look = actor.look;
            let pools = (0..kinds[look.kind.index()].pools.len())
                .map(|pool| look.pools.get(pool))
                .collect();
            let effects = actor
                .details
                .iter()
                .flat_map(|details| &details.effects)
                .map(|effect| effect.effect.0)
                .collect();
            (
                look.kind.0,
                actor.position_at(now),
                look.motion.heading.0,
                look.motion.speed,
                look.action.0,
                pools,
                effects,
            )
        })
        .collect();
    copy.sort();
    copy
}

#[derive(Clone, Debug)]
enum Step {
    Order(Order),
    Rejoin,
    Resync,
}

fn steps() -> impl Strategy<Value = Step> {
    let role = prop_oneof![Just("archer"), Just("seer")];
    prop_oneof![
        6 => any::<u8>().prop_map(|heading| Step::Order(Order::Walk(Heading(heading)))),
        3 => (0..70_000, 0..61_000).prop_map(|(x, y)| Step::Order(Order::GoTo(Position { x, y }))),
        4 => (0..3_u16).prop_map(|ability| Step::Order(Order::Act { ability: AbilityId(ability), target: Target::Auto })),
        4 => role.prop_map(|role| Step::Order(Order::Take { role: role.into() })),
        3 => prop_oneof![Just(Order::Stop), Just(Order::Auto), Just(Order::Release)].prop_map(Step::Order),
        1 => Just(Step::Rejoin),
        1 => Just(Step::Resync),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_copy_equals_the_brute_force_view_whenever_nothing_is_deferred(
        seed: u64,
        budget in prop_oneof![Just(1000), 20..60_usize],
        script in prop::collection::vec((0..4_usize, steps(), 1..5), 50..80),
    ) {
        let mut test = arena(seed);
        test.realm().set_budget(budget);
        let mut players: Vec<_> = (0..4).map(|index| test.join_as(&index.to_string(), ["archer", "seer"][index % 2])).collect();
        let mut actors_compared = 0;
        for (index, step, ticks) in script {
            match step {
                Step::Order(order) => _ = test.order(players[index], order),
                Step::Resync => _ = test.realm().receive(players[index], ClientMessage::Resync),
                Step::Rejoin => {
                    test.leave(players[index]);
                    players[index] = test.join(&index.to_string());
                }
            }
            for _ in 0..ticks {
                test.tick();
                for &player in &players {
                    let failed_hash = Change::Checked { matches: false };
                    prop_assert!(test.client(player).changes.drain(..).all(|change| change != failed_hash));
                    if test.realm().last_sent(player).unwrap().deferred_since().is_none() {
                        let view = brute_force_view(&test, player);
                        actors_compared += view.len();
                        prop_assert_eq!(copy(&mut test, player), view);
                        prop_assert_eq!(test.verify(player), Ok(()));
                    }
                }
            }
        }
        prop_assert!(actors_compared > 100);
    }
}

#[test]
fn an_actor_that_comes_and_goes_a_thousand_times_gets_a_new_label_each_time() {
    let (mut test, seer) = lone_seer();
    let other = spawn(&mut test, "seer", [100.0, 30.0], 0);
    let (near, far) = (Position::from_metres(12.0, 50.0), Position::from_metres(100.0, 30.0));
    let mut labels = BTreeSet::new();
    for round in 0..1000 {
        for place in [near, far] {
            if round % 3 == 0 {
                test.world_mut().teleport(other, if place == near { far } else { near });
            }
            test.world_mut().teleport(other, place);
            test.tick();
            assert_eq!(test.verify(seer), Ok(()));
            assert_eq!(test.label(seer, other).is_some(), place == near);
            labels.extend(test.label(seer, other));
        }
    }
    assert_eq!(labels.len(), 1000);
}

#[test]
fn players_who_join_after_everybody_left_get_the_present() {
    let mut test = arena(3);
    let first = test.join_as("first", "seer");
    test.leave(first);
    test.run_seconds(10.0);
    let second = test.join_as("second", "seer");
    test.run_seconds(0.35);
    let third = test.join_as("third", "archer");
    for player in [second, third] {
        assert!(!copy(&mut test, player).is_empty());
        assert_eq!(copy(&mut test, player), brute_force_view(&test, player));
    }
}

#[test]
fn a_quiet_player_gets_only_a_heartbeat_each_second() {
    let (mut test, _) = lone_seer();
    let frames: usize = (0..200).map(|_| test.tick().frames.iter().count()).sum();
    assert_eq!(frames, 10);
}

#[test]
fn steady_motion_costs_nothing() {
    let (mut test, seer) = lone_seer();
    test.obey(seer, Order::Walk(Heading(0))).unwrap();
    let frames: usize = (0..100).map(|_| test.tick().frames.iter().count()).sum();
    assert_eq!(frames, 5);
    assert_eq!(test.verify(seer), Ok(()));
}

#[test]
fn a_label_from_an_earlier_connection_is_refused_like_an_invented_one() {
    let (mut test, seer) = lone_seer();
    test.leave(seer);
    spawn(&mut test, "archer", [100.0, 30.0], 0);
    let old = test.join_as("ada", "archer");
    let rat = spawn(&mut test, "archer", [101.0, 30.0], 1);
    test.obey(old, Order::Stop).unwrap();
    let stale = test.label(old, rat).unwrap();
    test.leave(old);
    let new = test.join("ada");
    test.obey(new, Order::Stop).unwrap();
    test.run_seconds(0.5);
    let ability = test.world().rules().names.ability("shoot").unwrap();
    let fresh = test.label(new, rat).unwrap();
    let mut shoot = |label| test.obey(new, Order::Act { ability, target: Target::Actor(label) });
    let refusal = shoot(stale).unwrap_err();
    assert_eq!(refusal.reason, Reason::UnknownTarget);
    assert_eq!(shoot(Label(77)), Err(refusal));
    assert_eq!(shoot(fresh).unwrap().actors, [fresh]);
}

#[test]
fn play_goes_on_as_ticks_and_labels_pass_two_to_the_16_and_the_32() {
    use hearsay_server::{
        World,
        protocol::{MAX_FRAME_BYTES, Replica, codec},
        sim::{GameBox, PlayerId},
    };
    for start in [(1_u64 << 16) - 20, (1 << 32) - 20] {
        let text = arena(5).world().snapshot().to_text().unwrap();
        let mut save: serde_json::Value = serde_json::from_str(&text).unwrap();
        save["world"]["state"]["tick"] = start.into();
        let mut test =
            Harness::new(World::from_text(&save.to_string(), &GameBox::default()).unwrap().world);
        let seer = test.join_as("ada", "seer");
        let mut last_sent = hearsay_replication::LastSent::new(Label(start), 0);
        let (mut replicator, mut replica, mut changes) =
            (hearsay_replication::Replicator::default(), Replica::default(), Vec::new());
        for _ in 0..200 {
            test.tick();
            assert_eq!(test.verify(seer), Ok(()));
            let (mut slots, mut bytes) = (Vec::new(), Vec::new());
            if replicator.frame(
                &mut last_sent,
                &test.world().view(PlayerId::named("ada"), &mut slots).unwrap(),
                1000,
                &mut bytes,
            ) {
                let frame =
                    codec::take_prefixed(&mut &bytes[..], MAX_FRAME_BYTES).unwrap().unwrap();
                replica.apply(frame, &mut changes).unwrap();
            }
        }
        assert!(
            changes
                .iter()
                .any(|change| matches!(change, Change::Entered(label) if label.0 > start + 20))
        );
        assert!(
            changes.contains(&Change::Checked { matches: true })
                && !changes.contains(&Change::Checked { matches: false })
        );
    }
}
