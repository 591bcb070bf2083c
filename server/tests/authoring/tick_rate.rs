//! A world file speaks of seconds and metres, so the tick rate does not change the game.

use hearsay_server::prelude::*;

/// A hunter walks 28 m, and strikes once a second with a poisoned blade.
const HUNT: &str = r#"
name = "hunt"
map.size = [100, 100]
pools = { health = { fatal = true }, stamina = {}, sparks = {} }
effects.poison.per_second = { health = -2 }
minds.hunter.actions = [{ name = "hunt", does = "use:strike", targets = "enemies" }]

[abilities.strike]
target = "enemy"
range = 2
cooldown = 1
does = [{ damage = { pool = "health", amount = 8 } }, { effect = { name = "poison", seconds = 3 } }]

[kinds]
prey.pools.health = 100
ember.pools.sparks = { max = 1000, start = 0 }
ember.whims = [{ every = 2, does = [{ restore = { pool = "sparks", amount = 1 } }] }]

[kinds.hunter]
speed = 4
sight = 50
mind = "hunter"
enemies = ["prey"]
abilities = ["strike"]
pools.stamina = { max = 100, per_second = -1.5 }
"#;

#[test]
fn walking_cooldowns_effects_drains_and_whims_take_the_same_time_at_any_rate() {
    for rate in [10, 20, 30, 60, 144] {
        let mut test = Harness::from_toml::<()>(&format!("tick_rate = {rate}\n{HUNT}"), 1);
        let (hunter, prey) = (test.place("hunter", [10.0, 50.0]), test.place("prey", [40.0, 50.0]));
        let embers: Vec<_> = (0..100).map(|_| test.place("ember", [90.0, 90.0])).collect();

        test.run_seconds(5.0);
        let walked = test.world().body(hunter).unwrap().position.metres()[0] - 10.0;
        assert!((18.5..=20.5).contains(&walked), "{walked} m at {rate}");

        while test.world().body(prey).is_some() {
            test.tick();
        }
        let seconds = test.world().seconds_since(Tick(0));
        assert!((16.0..=17.6).contains(&seconds), "{seconds} s at {rate}");

        test.run_seconds(30.0 - seconds);
        assert_eq!(test.pool(hunter, "stamina"), 55, "at {rate}");
        let sparks: i32 = embers.iter().map(|&ember| test.pool(ember, "sparks")).sum();
        assert!((1380..=1620).contains(&sparks), "{sparks} sparks at {rate}");
    }
}
