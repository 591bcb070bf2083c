use hearsay_server::protocol::{Change, Heading, Order};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{arena, lone_seer, spawn};

/// The bytes that two players get while `births` actors are made beyond the arena's long wall.
fn bytes_with_hidden_births(seed: u64, births: u64) -> [Vec<u8>; 2] {
    let mut test = arena(seed);
    let players = [test.join_as("ada", "seer"), test.join_as("bo", "archer")];
    for tick in 0..250_u64 {
        for number in (0..births).filter(|number| number % 100 == tick) {
            spawn(
                &mut test,
                ["rat", "bones", "seer"][number as usize % 3],
                [110.0 + (number % 80) as f64, 30.0],
                number,
            );
        }
        if tick % 30 == 0 {
            test.order(players[0], Order::Walk(Heading((seed ^ tick) as u8)));
        }
        test.tick();
    }
    players.map(|player| test.client(player).bytes.clone())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn five_hundred_hidden_births_leave_a_players_bytes_unchanged(seed: u64) {
        let quiet = bytes_with_hidden_births(seed, 0);
        prop_assert!(quiet.iter().all(|bytes| bytes.len() > 1000));
        prop_assert!(quiet == bytes_with_hidden_births(seed, 500));
    }
}

#[test]
fn nothing_is_sent_about_a_death_out_of_sight() {
    let bytes = |kills: bool| {
        let (mut test, seer) = lone_seer();
        let [once_seen, never_seen] =
            [spawn(&mut test, "seer", [12.0, 50.0], 0), spawn(&mut test, "seer", [100.0, 30.0], 1)];
        test.tick();
        test.world_mut().walk_along(once_seen, Heading(0));
        test.run_seconds(6.0);
        assert!(test.client(seer).changes.iter().any(|change| matches!(change, Change::Left(_))));
        for victim in [once_seen, never_seen].into_iter().filter(|_| kills) {
            test.world_mut().kill(victim, None, "test");
        }
        test.run_seconds(3.0);
        test.client(seer).bytes.clone()
    };
    assert_eq!(bytes(true), bytes(false));
}

#[test]
fn a_change_in_anothers_private_pool_sends_nothing_and_a_public_one_does() {
    let bytes = |pool: &str, by: i32| {
        let (mut test, seer) = lone_seer();
        let rat = spawn(&mut test, "rat", [12.0, 50.0], 0);
        test.tick();
        let pool = test.world().rules().names.pool(pool).unwrap();
        assert_eq!(test.world_mut().change_pool(rat, pool, by, None), by);
        test.run_seconds(1.0);
        test.client(seer).bytes.clone()
    };
    assert_eq!(bytes("arrows", -1), bytes("arrows", 0));
    assert_ne!(bytes("health", -1), bytes("health", 0));
}
