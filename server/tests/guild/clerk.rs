//! The clerk's rules, and what a changed notice does to a party.

use super::*;

fn with_clerk(rule: &str) -> (Town, ConnectionId) {
    let mut town = Town::new(&[&format!("guilds.charters.rangers.clerk=[{{ {rule} }}]")]);
    let ada = town.arrive("ada");
    (town, ada)
}

#[test]
fn the_clerk_edits_a_notice_only_when_the_news_is_posted() {
    let (mut town, ada) =
        with_clerk("on='sighting', of='wolf', quest='wolves', beyond=30, move=true, bounty=80");
    let reader = town.arrive("reader");
    let notice = |town: &mut Town| {
        town.board(reader).quest("wolves").map(|quest| (quest.at.metres(), quest.bounty))
    };
    for (wolf_at, expected) in
        [([110.0, 150.0], (WILDS, 30)), ([300.0, 150.0], ([300.0, 150.0], 80))]
    {
        town.spawn("wolf", wolf_at);
        town.visit(ada, wolf_at);
        assert_eq!(notice(&mut town), Some((WILDS, 30)));
        town.visit(ada, STONE);
        assert_eq!(notice(&mut town), Some(expected));
    }
}

#[test]
fn the_clerk_posts_a_follow_up_at_the_place_of_the_report() {
    let (mut town, ada) = with_clerk("on='finished', quest='well', post='pelts'");
    assert_eq!(town.board(ada).quest("pelts"), None);
    town.obey(ada, claim("well"));
    [WELL, STONE].into_iter().for_each(|at| town.visit(ada, at));
    assert_eq!(town.board(ada).quest("pelts").unwrap().at.metres(), WELL);
}

#[test]
fn a_reading_interrupts_a_quest_only_if_its_own_notice_changed() {
    let (mut town, ada) = with_clerk("on='death', of='wolf', quest='wolves', withdraw=true");
    let (hunter, walker) = (town.arrive("hunter"), town.arrive("walker"));
    for (player, quest) in [(hunter, "wolves"), (walker, "well")] {
        town.obey(player, claim(quest));
        town.visit(player, [300.0, 100.0]);
    }
    let wolf = town.spawn("wolf", WILDS);
    town.visit(ada, WILDS);
    town.0.world_mut().kill(wolf, None, "age");
    town.visit(ada, HALL);
    assert!(town.party(hunter).task.is_some(), "the hunter has not heard");

    town.0.world_mut().keep_story();
    [hunter, walker].into_iter().for_each(|player| town.visit(player, STONE));
    assert_eq!([hunter, walker].map(|player| town.party(player).task.is_some()), [false, true]);
    let story: Vec<_> = town.0.world_mut().take_story().into_iter().map(|(_, line)| line).collect();
    assert_eq!(
        story,
        [
            "hunter reads at the stone",
            "hunter drops wolves: it was withdrawn",
            "walker reads at the stone"
        ]
    );
}

#[test]
fn a_standing_quest_is_withdrawn_if_nobody_takes_it_and_posted_again_later() {
    let mut town =
        Town::new(&["guilds.charters.rangers.quests.well={ bounty=1, lasts=10, again=5 }"]);
    let ada = town.arrive("ada");
    for (seconds, is_open) in [(9.0, true), (2.0, false), (5.0, true)] {
        town.0.run_seconds(seconds);
        assert_eq!(town.board(ada).quest("well").unwrap().open, is_open);
    }
}

#[test]
fn a_world_can_put_parties_in_touch_at_intervals() {
    let mut town = Town::new(&["guilds.read_every=10"]);
    let ada = town.arrive("ada");
    town.visit(ada, WILDS);
    let in_touch = (0..600).filter(|_| {
        town.0.tick();
        town.party(ada).out_of_touch_since.is_none()
    });
    assert_eq!(in_touch.count(), 3);
}

#[test]
fn a_reload_posts_corrects_and_withdraws_quests_and_keeps_the_clerks_edits() {
    let clerk = "clerk = [{ on = 'sighting', of = 'wolf', quest = 'wolves', bounty = 80 }]";
    let text = include_str!("town.toml").replace("quests.well", &format!("{clerk}\nquests.well"));
    let mut town = Town(Harness::from_toml::<()>(&text, 1));
    let ada = town.arrive("ada");
    town.spawn("wolf", [30.0, 20.0]);
    town.visit(ada, HALL);
    town.obey(ada, claim("well"));

    let text = text
        .replace("quests.well", "quests.spring")
        .replace("count = 2, at = [100, 150]", "count = 3, at = [110, 150]")
        .replace("bounty = 500", "bounty = 900");
    town.0.reload(&text).unwrap();
    town.visit(ada, HALL);
    let notices = ["well", "spring", "wolves", "dragon", "pelts"].map(|name| {
        let open = town.board(ada).quest(name).filter(|quest| quest.open);
        open.map(|quest| (quest.at.metres()[0], quest.bounty))
    });
    assert_eq!(notices, [None, Some((20.0, 101)), Some((110.0, 80)), Some((300.0, 900)), None]);
    town.obey(ada, claim("spring"));
}
