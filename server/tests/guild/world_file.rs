//! Faults in the `[guilds]` section.

use super::*;

#[test]
fn each_fault_names_its_place_and_its_cause() {
    let rangers = "guilds.charters.rangers";
    for (path, value, place, cause) in [
        ("guilds.adventurers", "['wolf']", "guilds.adventurers", "has no mind"),
        ("guilds.dangers.wulf", "1", "guilds.dangers.wulf", "wolf"),
        ("guilds.news_lasts", "-1", "guilds.news_lasts", "out of range"),
        ("guilds.parties.Z.level", "2", "guilds.parties.Z", "side"),
        ("R.hall", "the stone", "R.hall", "hall"),
        ("R.quests.well.at", "[900, 0]", "R.quests.well.at", "off the map"),
        ("R.quests.well.again", "601", "R.quests.well.again", "0 to 600"),
        ("R.quests.well.copies", "4000000000", "R.quests", "out of range"),
        ("R.quests.pelts.near", "the stoen", "R.quests.pelts.near", "the stone"),
        ("R.quests.wolves.slay", "wulf", "R.quests.wolves.slay", "wolf"),
        ("R.clerk", "[{ on='sighting', post='pelts' }]", "R.clerk.0", "needs `of`"),
        ("R.clerk", "[{ on='death', of='wolf', move=true }]", "R.clerk.0", "needs a `quest`"),
        ("R.clerk", "[{ on='finished', quest='well' }]", "R.clerk.0", "does nothing"),
        ("R.clerk", "[{ on='finished', quest='well', post='pelt' }]", "R.clerk.0.post", "pelts"),
    ] {
        let setting = format!("{}={value}", path.replace('R', rangers));
        let faults = town_world::<()>(&[&setting]).err().expect(&setting);
        assert_eq!(faults.0[0].path.join("."), place.replace('R', rangers), "{faults}");
        assert!(faults.to_string().contains(cause), "{faults}");
    }
}

#[test]
fn a_charter_without_a_hall_opens_a_guild_at_each() {
    let world = town_world::<()>(&["guilds.charters={ owls={} }"]).unwrap();
    let names: Vec<_> = world.guilds().map(|(name, _)| name).collect();
    assert_eq!(names, ["owls of the hall", "owls of the keep"]);
}
