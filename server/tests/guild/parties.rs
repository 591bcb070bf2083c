//! Founding, joining and leaving parties and guilds.

use super::*;

fn join(party: &str) -> GuildOrder {
    GuildOrder::JoinParty(party.into())
}

fn foxes(town: &mut Town) -> (ConnectionId, ConnectionId) {
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, GuildOrder::FoundParty("Foxes".into()));
    town.obey(bo, join("Foxes"));
    (ada, bo)
}

#[test]
fn the_leader_decides_for_a_party_and_all_share_the_bounty() {
    let mut town = Town::new(&[]);
    let (ada, bo) = foxes(&mut town);
    assert_eq!(
        town.refusal(bo, claim("well")),
        (Reason::NotAllowed, "only the party's leader decides that".into())
    );
    town.obey(ada, claim("well"));
    assert_eq!(town.party(bo).task.unwrap().quest.name, "well");
    town.visit(bo, WELL);
    let members = town.party(ada).members;
    assert_eq!(
        members.iter().map(|member| (&*member.name, member.gold)).collect::<Vec<_>>(),
        [("ada", 71), ("bo", 70)]
    );
}

#[test]
fn the_next_member_leads_while_the_leader_is_away() {
    let mut town = Town::new(&[]);
    let (ada, bo) = foxes(&mut town);
    town.0.leave(ada);
    town.0.tick();
    assert_eq!(town.party(bo).members[0].name, "bo");
    town.obey(bo, claim("well"));
}

#[test]
fn a_party_that_is_unseen_closed_or_full_cannot_be_joined() {
    let mut town = Town::new(&["guilds.largest_party=2"]);
    let (ada, bo) = foxes(&mut town);
    let cy = town.arrive("cy");
    assert_eq!(town.refusal(cy, join("Foxes")).0, Reason::NotNow);
    town.obey(bo, GuildOrder::LeaveParty);
    town.obey(ada, GuildOrder::SetOpen(false));
    assert_eq!(town.refusal(cy, join("Foxes")).0, Reason::NotNow);
    town.obey(ada, GuildOrder::SetOpen(true));
    town.visit(cy, WILDS);
    assert_eq!(town.refusal(cy, join("Foxes")), town.refusal(cy, join("Nobody")));
}

#[test]
fn a_joiner_learns_what_the_party_knows_and_a_leaver_keeps_only_what_they_saw() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, GuildOrder::FoundParty("Foxes".into()));
    for (player, at) in [(ada, WILDS), (bo, [300.0, 150.0])] {
        town.spawn("wolf", at);
        town.visit(player, at);
        town.visit(player, [200.0, 100.0]);
    }
    town.obey(bo, join("Foxes"));
    assert_eq!(town.keys(bo, "sighting:"), ["sighting:wolf@1,2", "sighting:wolf@4,2"]);
    assert_eq!(town.keys(bo, ""), town.keys(ada, ""));
    assert_eq!(town.keys(bo, "quest:").len(), 3);

    town.obey(bo, GuildOrder::LeaveParty);
    assert_eq!(town.keys(bo, ""), ["sighting:wolf@4,2"]);
    assert_eq!(town.keys(ada, "sighting:").len(), 2);
}

#[test]
fn what_one_adventurer_sees_reaches_its_party_at_once() {
    let mut town = Town::new(&[]);
    let (ada, bo) = foxes(&mut town);
    town.visit(ada, WELL);
    [WILDS; 3].into_iter().for_each(|at| _ = town.spawn("wolf", at));
    town.visit(bo, WILDS);
    let counts: Vec<_> = town.board(ada).sightings().map(|(seen, _)| seen.count).collect();
    assert_eq!(counts, [3]);
}

#[test]
fn each_guild_has_its_own_board_and_is_joined_at_its_hall() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    let wardens = || GuildOrder::JoinGuild("wardens".into());
    assert_eq!(town.refusal(ada, wardens()).1, "this hall has no such guild");
    town.visit(ada, STONE);
    assert_eq!(town.refusal(ada, wardens()).0, Reason::TooFar);
    town.visit(ada, [380.0, 20.0]);
    assert_eq!(town.keys(ada, "").len(), 3);
    town.obey(ada, wardens());
    assert_eq!(town.keys(ada, ""), ["quest:watch"]);

    town.obey(ada, GuildOrder::LeaveGuild);
    assert_eq!((town.party(ada).guild, town.keys(ada, "").len()), (None, 0));
    assert_eq!(town.refusal(ada, claim("watch")).1, "your party is in no guild");
}

#[test]
fn a_founded_guild_lasts_until_its_last_party_leaves() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, GuildOrder::FoundGuild("Owls".into()));
    assert_eq!(town.refusal(bo, GuildOrder::FoundGuild("Owls".into())).0, Reason::Taken);
    town.obey(ada, GuildOrder::Note("hoot".into()));
    town.obey(bo, GuildOrder::JoinGuild("Owls".into()));
    assert_eq!(town.party(bo).guild.as_deref(), Some("Owls of the hall"));
    assert_eq!(town.keys(bo, ""), ["note:ada"]);
    for (player, guilds_left) in [(ada, 3), (bo, 2)] {
        town.obey(player, GuildOrder::LeaveGuild);
        town.0.run_seconds(1.0);
        assert_eq!(town.0.world().guilds().count(), guilds_left);
    }
}
