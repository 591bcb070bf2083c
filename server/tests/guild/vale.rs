//! The guild of a small `vale`, left to itself.

use super::*;

#[test]
fn the_guild_keeps_posting_and_finishing_quests_with_a_bounded_log() {
    let settings = ["players=30", "guilds.news_lasts=60"];
    let mut test = Harness::shipped::<()>("vale", &settings, 1);
    let mut before = [0, 0];
    for _ in 0..3 {
        test.run_seconds(120.0);
        let stats = test.world().stats();
        let counts = ["posted", "finished"].map(|key| stats["quests"][key].as_u64().unwrap());
        assert!(counts[0] > before[0] && counts[1] > before[1], "{before:?} to {counts:?}");
        assert!(stats["log_records"].as_u64().unwrap() < 60, "{}", stats["log_records"]);
        before = counts;
    }
}
