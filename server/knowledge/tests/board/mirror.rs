//! What a player is sent of their party's board.

use super::*;

fn keys(changes: Option<BoardChanges>) -> Vec<String> {
    changes.iter().flat_map(|changes| &changes.entries).map(|entry| entry.key.clone()).collect()
}

fn mirrored() -> (Board, PartyId, BoardMirror) {
    let mut board = board();
    let party = board.add_party();
    board.post(notice(0, quest("troll", 0, 60, 1)), Tick(0));
    board.read(party, Tick(0));
    let mut mirror = BoardMirror::default();
    assert_eq!(keys(mirror.update(Some(board.picture(party, Tick(0))))), ["quest:troll"]);
    (board, party, mirror)
}

#[test]
fn unread_posts_send_nothing_and_allocate_nothing() {
    let (mut board, party, mut mirror) = mirrored();
    board.post(sighting(1, "wolf", 0), Tick(1));
    let quiet = || assert_eq!(mirror.update(Some(board.picture(party, Tick(1)))), None);
    assert_eq!(allocation_counter::measure(quiet).count_total, 0);
}

#[test]
fn changes_come_in_the_order_of_keys_and_not_of_posting() {
    let (mut board, party, mut mirror) = mirrored();
    for (time, name) in [(1, "c"), (2, "a"), (3, "b"), (4, "a")] {
        board.post(sighting(time, name, 0), Tick(time));
    }
    board.read(party, Tick(5));
    let sent = keys(mirror.update(Some(board.picture(party, Tick(5)))));
    assert_eq!(sent, ["sighting:a", "sighting:b", "sighting:c"]);
}

#[test]
fn posting_its_own_entry_and_the_entry_lapsing_send_a_party_nothing() {
    let (mut board, party, mut mirror) = mirrored();
    board.note(party, sighting(1, "wolf", 0), Tick(1));
    assert_eq!(keys(mirror.update(Some(board.picture(party, Tick(1))))), ["sighting:wolf"]);
    for now in [Tick(2), Tick(1000)] {
        board.read(party, now);
        board.tidy(now);
        assert_eq!(mirror.update(Some(board.picture(party, now))), None);
    }
}

#[test]
fn a_notice_whose_withdrawal_lapsed_unread_is_taken_from_the_player() {
    let (mut board, party, mut mirror) = mirrored();
    board.post(withdrawal(1, "troll"), Tick(1));
    board.tidy(Tick(1000));
    board.read(party, Tick(1000));
    let changes = mirror.update(Some(board.picture(party, Tick(1000))));
    assert_eq!(changes, Some(BoardChanges { clear: true, entries: Vec::new() }));
}

#[test]
fn changing_or_leaving_the_party_clears_the_players_board() {
    let (mut board, _, mut mirror) = mirrored();
    let other = board.add_party();
    board.note(other, sighting(1, "wolf", 0), Tick(1));
    let changes = mirror.update(Some(board.picture(other, Tick(1))));
    assert!(changes.as_ref().unwrap().clear);
    assert_eq!(keys(changes), ["sighting:wolf"]);
    assert!(mirror.update(None).unwrap().clear);
    assert_eq!(mirror.update(None), None);
}
