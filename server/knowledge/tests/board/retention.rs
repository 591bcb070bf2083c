//! What the log keeps.

use super::*;

#[test]
fn an_entry_is_dropped_once_every_party_has_read_its_replacement() {
    let mut board = board();
    let parties = [board.add_party(), board.add_party()];
    board.post(notice(0, quest("troll", 0, 60, 1)), Tick(0));
    board.post(notice(1, quest("troll", 0, 80, 1)), Tick(1));
    for (party, left) in parties.into_iter().zip([&[1, 2][..], &[2]]) {
        board.read(party, Tick(2));
        board.tidy(Tick(2));
        assert_eq!(versions(&board), left);
    }
}

#[test]
fn a_party_with_a_snapshot_stops_holding_the_log_back() {
    let mut board = board();
    board.retention.history_cap_ticks = Some(20);
    let (lost, reader) = (board.add_party(), board.add_party());
    for second in 0..=21 {
        board.post(notice(second, quest("troll", 0, second as u32, 1)), Tick(second));
        board.read(if second == 0 { lost } else { reader }, Tick(second));
        board.tidy(Tick(second));
        assert_eq!(versions(&board).len() as u64, if second < 21 { second + 1 } else { 1 });
    }
    assert_eq!(board.picture(lost, Tick(21)).quest("troll").unwrap().bounty, 0);
}

#[test]
fn a_board_stays_bounded_for_a_month_though_one_party_never_reads_and_one_never_posts() {
    let mut board = board();
    let (lost, reader) = (board.add_party(), board.add_party());
    let mut sizes = Vec::new();
    for minute in 1..=30 * 24 * 60 {
        let (now, name) = (minute * 60, format!("q{minute}"));
        board.post(notice(now, quest(&name, 0, 1, 1)), Tick(now));
        board.claim(reader, "R", 1, &name, Tick(now)).unwrap();
        board.post(withdrawal(now + 1, &name), Tick(now + 1));
        board.note(lost, sighting(now, &name, 0), Tick(now + 1));
        board.tidy(Tick(now + 1));
        if minute % 997 == 0 {
            sizes.push(serde_json::to_vec(&board).unwrap().len());
        }
    }
    assert!(sizes.iter().all(|size| *size < 2 * sizes[0]), "{sizes:?}");
}
