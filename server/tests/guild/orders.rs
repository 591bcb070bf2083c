//! A player does all that a party's mind can, and is told plainly when they cannot.

use hearsay_protocol::{
    AbilityId, Change, Target,
    board::{Goal, Progress, Quest},
};

use super::*;

fn errand(name: &str, bounty: u32) -> Quest {
    let (name, at) = (name.into(), Position::from_metres(WELL[0], WELL[1]));
    Quest { name, text: "<b>Go</b>".into(), goal: Goal::Visit, at, bounty, level: 1, open: true }
}

#[test]
fn the_bounty_is_paid_on_the_last_report_and_levels_rise() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    assert_eq!(
        town.refusal(ada, claim("dragon")).1,
        "that quest needs level 2, and your party is level 1"
    );
    town.obey(ada, claim("well"));
    town.visit(ada, WELL);
    let party = town.party(ada);
    assert_eq!((party.task.unwrap().progress, party.members[0].gold), (Progress::Finished, 20));

    town.visit(ada, STONE);
    let party = town.party(ada);
    assert_eq!((party.level(), party.members[0].gold, party.task), (2, 121, None));
    assert!(!town.board(ada).quest("well").unwrap().open);
    town.obey(ada, claim("dragon"));
}

#[test]
fn a_party_reports_reaching_its_target_and_then_finishing() {
    let mut town = Town::new(&[]);
    let (ada, reader) = (town.arrive("ada"), town.arrive("reader"));
    town.obey(ada, claim("wolves"));
    [WILDS; 2].into_iter().for_each(|at| _ = town.spawn("wolf", at));
    for (kills, progress) in
        [(0, Progress::Reached), (1, Progress::Reached), (1, Progress::Finished)]
    {
        town.visit(ada, WILDS);
        for _ in 0..kills {
            town.0.obey(ada, Order::Act { ability: AbilityId(0), target: Target::Auto }).unwrap();
        }
        town.visit(ada, STONE);
        let reports: Vec<_> =
            town.board(reader).reports().map(|(report, _)| report.progress).collect();
        assert_eq!(reports, [progress]);
    }
    assert_eq!(town.party(ada).members[0].gold, 50);
}

#[test]
fn a_claim_away_from_a_waystone_is_refused() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    town.visit(ada, WILDS);
    let refusal = (Reason::TooFar, "that needs the board: go to a hall or a waystone".into());
    assert_eq!(town.refusal(ada, claim("well")), refusal);
}

#[test]
fn of_two_claims_in_one_tick_the_loser_is_told_who_won() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.0.order(ada, Order::Guild(claim("well")));
    assert_eq!(
        town.refusal(bo, claim("well")),
        (Reason::Taken, "ada claimed that quest first".into())
    );
    assert_eq!(town.board(bo).claimant("well"), Some("ada"));
    assert_eq!(town.refusal(ada, claim("wolves")).1, "finish or give up well first");

    town.obey(ada, GuildOrder::GiveUp);
    town.obey(bo, claim("well"));
}

#[test]
fn a_claim_lapses_without_word_and_the_next_claimer_gets_the_bounty() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, claim("well"));
    town.visit(ada, WELL);
    town.0.run_seconds(298.0);
    assert_eq!(town.refusal(bo, claim("well")).0, Reason::Taken);
    town.0.run_seconds(2.0);
    town.obey(bo, claim("well"));
    town.visit(ada, STONE);
    let party = town.party(ada);
    assert_eq!((party.task, party.members[0].gold), (None, 20));
}

#[test]
fn word_from_a_party_keeps_its_claim_alive() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, claim("well"));
    town.visit(ada, WILDS);
    town.0.run_seconds(60.0);
    town.obey(ada, GuildOrder::Note("still at it".into()));
    [STONE, WILDS].into_iter().for_each(|at| town.visit(ada, at));
    town.0.run_seconds(290.0);
    assert_eq!(town.board(bo).claimant("well"), Some("ada"));
}

#[test]
fn a_note_is_posted_at_the_next_reading_with_the_time_of_writing() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.visit(ada, WILDS);
    town.obey(ada, GuildOrder::Note("mind the bog".into()));
    assert_eq!(town.refusal(ada, GuildOrder::Note("again".into())).0, Reason::TooSoon);
    town.0.run_seconds(9.5);
    assert_eq!((town.board(ada).customs().count(), town.board(bo).customs().count()), (1, 0));
    town.visit(ada, STONE);
    let (note, age) = town.board(bo).customs().next().unwrap();
    assert_eq!((note.text("text"), age.as_secs()), (Some("mind the bog"), 9));
}

#[test]
fn a_players_quest_is_paid_from_their_own_gold_and_raises_no_level() {
    let mut town = Town::new(&["guilds.level_gold=1"]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    let mut refusal = |quest| town.refusal(ada, GuildOrder::PostQuest(quest));
    assert_eq!(
        refusal(errand("fetch", 21)),
        (Reason::TooCostly, "costs 21 gold, you have 20".into())
    );
    assert_eq!(refusal(errand("pelts", 1)).0, Reason::Taken);
    town.obey(ada, GuildOrder::PostQuest(errand("fetch", 15)));
    town.obey(bo, claim("fetch"));
    assert_eq!(town.refusal(ada, GuildOrder::WithdrawQuest("fetch".into())).0, Reason::Taken);
    [WELL, HALL].into_iter().for_each(|at| town.visit(bo, at));
    let purses = [ada, bo].map(|player| town.party(player).members[0].clone());
    assert_eq!(purses.map(|member| (member.gold, member.level)), [(5, 1), (35, 1)]);
    assert_eq!(town.refusal(ada, GuildOrder::WithdrawQuest("fetch".into())).0, Reason::Invalid);
}

#[test]
fn only_its_patron_can_withdraw_a_quest_and_gets_the_gold_back() {
    let mut town = Town::new(&[]);
    let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
    town.obey(ada, GuildOrder::PostQuest(errand("fetch", 15)));
    assert_eq!(town.refusal(bo, GuildOrder::WithdrawQuest("fetch".into())).0, Reason::Invalid);
    town.obey(ada, GuildOrder::WithdrawQuest("fetch".into()));
    assert_eq!(town.party(ada).members[0].gold, 20);
    assert_eq!(town.refusal(bo, claim("fetch")).1, "that quest was withdrawn");
}

#[test]
fn senseless_orders_are_refused() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    let slay = |target: &str, count| Quest {
        goal: Goal::Slay { target: target.into(), count },
        ..errand("a", 1)
    };
    let quests = [
        errand("", 1),
        errand("a:b", 1),
        errand("a", 0),
        slay("unicorn", 1),
        slay("wolf", 0),
        Quest { level: 0, ..errand("a", 1) },
        Quest { at: Position { x: i32::MIN, y: i32::MAX }, ..errand("a", 1) },
        Quest { text: "x".repeat(201), ..errand("a", 1) },
    ];
    let others = [
        claim("nothing"),
        GuildOrder::GiveUp,
        GuildOrder::LeaveParty,
        GuildOrder::Note("two\nlines".into()),
        GuildOrder::FoundParty("x".repeat(41)),
        GuildOrder::FoundGuild(" ".into()),
        GuildOrder::JoinGuild("".into()),
        GuildOrder::JoinGuild("rangers".into()),
    ];
    for order in quests.map(GuildOrder::PostQuest).into_iter().chain(others) {
        assert_eq!(town.refusal(ada, order.clone()).0, Reason::Invalid, "{order:?}");
    }
}

#[test]
fn posts_that_a_party_has_not_read_change_none_of_its_players_bytes() {
    let bytes = |is_busy: bool| {
        let mut town = Town::new(&[]);
        let (ada, bo) = (town.arrive("ada"), town.arrive("bo"));
        town.visit(ada, WILDS);
        town.visit(bo, STONE);
        for order in [claim("well"), GuildOrder::GiveUp, GuildOrder::PostQuest(errand("fetch", 1))]
        {
            if is_busy { town.obey(bo, order) } else { _ = town.0.tick() }
        }
        town.0.run_seconds(20.0);
        let client = town.0.client(ada);
        assert!(client.changes.contains(&Change::Checked { matches: true }));
        assert!(!client.changes.contains(&Change::Checked { matches: false }));
        client.bytes.clone()
    };
    assert_eq!(bytes(true), bytes(false));
}

#[test]
fn a_refund_waits_until_its_patron_reads_the_board() {
    let mut town = Town::new(&["tick_rate=4"]);
    let ada = town.arrive("ada");
    town.obey(ada, GuildOrder::PostQuest(Quest { level: 99, ..errand("fetch", 15) }));
    town.visit(ada, WELL);
    town.0.run_seconds(3602.0);
    assert_eq!(town.party(ada).members[0].gold, 5);
    town.visit(ada, HALL);
    assert_eq!(town.party(ada).members[0].gold, 20);
}

#[test]
fn founding_party_after_party_is_refused_for_a_while() {
    let mut town = Town::new(&[]);
    let ada = town.arrive("ada");
    (0..11).for_each(|count| town.obey(ada, GuildOrder::FoundParty(format!("party {count}"))));
    assert_eq!(town.refusal(ada, GuildOrder::FoundParty("one more".into())).0, Reason::TooSoon);
}
