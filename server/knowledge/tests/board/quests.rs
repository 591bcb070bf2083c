//! Choosing and claiming.

use super::*;

fn with_two_parties() -> (Board, PartyId, PartyId) {
    let mut board = board();
    board.post(notice(0, quest("troll", 0, 60, 3)), Tick(0));
    board.post(notice(0, quest("rats", 0, 5, 1)), Tick(0));
    board.post(withdrawal(0, "bats"), Tick(0));
    let (a, b) = (board.add_party(), board.add_party());
    (board, a, b)
}

fn available(board: &mut Board, party: PartyId, level: u32, now: u64) -> Vec<String> {
    board.read(party, Tick(now));
    board.picture(party, Tick(now)).available(level).map(|quest| quest.name.clone()).collect()
}

#[test]
fn a_party_chooses_among_open_unclaimed_quests_that_its_level_allows() {
    let (mut board, a, b) = with_two_parties();
    assert_eq!(available(&mut board, a, 2, 0), ["rats"]);
    assert_eq!(available(&mut board, a, 3, 0), ["rats", "troll"]);
    board.claim(b, "B", 1, "rats", Tick(0)).unwrap();
    assert_eq!(available(&mut board, a, 3, 0), ["troll"]);
}

#[test]
fn of_two_claims_in_one_tick_the_second_sees_the_first() {
    let (mut board, a, b) = with_two_parties();
    board.read(b, Tick(1));
    board.claim(a, "A", 3, "troll", Tick(1)).unwrap();
    assert_eq!(board.picture(a, Tick(1)).watermark(), board.head());
    assert_eq!(board.claim(b, "B", 3, "troll", Tick(1)), Err(ClaimError::Taken("A".into())));
}

#[test]
fn a_refused_claim_says_why() {
    let (mut board, a, _) = with_two_parties();
    let mut claim = |quest| board.claim(a, "A", 2, quest, Tick(1)).unwrap_err();
    assert_eq!(claim("dragon"), ClaimError::Unknown);
    assert_eq!(claim("bats"), ClaimError::Withdrawn);
    assert_eq!(claim("troll"), ClaimError::TooWeak { needed: 3, level: 2 });
}

#[test]
fn a_claim_lapses_after_five_minutes_without_word() {
    let (mut board, a, b) = with_two_parties();
    board.claim(a, "A", 1, "rats", Tick(0)).unwrap();
    board.set_claimant("rats", Some("A"), Tick(100));
    assert_eq!(available(&mut board, b, 1, 399), [""; 0]);
    assert_eq!(available(&mut board, b, 1, 400), ["rats"]);
}

#[test]
fn a_claim_given_up_in_its_own_tick_frees_the_quest() {
    let (mut board, a, b) = with_two_parties();
    board.claim(a, "A", 1, "rats", Tick(0)).unwrap();
    board.set_claimant("rats", None, Tick(0));
    assert_eq!(board.claim(b, "B", 1, "rats", Tick(0)), Ok(()));
}
