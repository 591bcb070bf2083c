use hearsay_server::{
    protocol::{Change, ClientMessage, Order},
    realm::Misconduct,
};

use super::arena;

#[test]
fn a_slow_reader_is_skipped_and_then_caught_up_in_one_frame() {
    let mut test = arena(1);
    let (slow, quick) = (test.join_as("slow", "seer"), test.join_as("quick", "seer"));
    test.client(slow).is_stalled = true;
    test.run_seconds(6.0);
    let ignored = test.order(slow, Order::Release);
    for _ in 0..100 {
        assert!(test.tick().frames.iter().all(|(connection, _)| connection != slow));
        assert_eq!(test.verify(quick), Ok(()));
    }
    test.client(slow).is_stalled = false;
    test.tick();
    test.client(slow).changes.clear();
    test.tick();
    assert_eq!(test.verify(slow), Ok(()));
    assert!(test.client(slow).changes.contains(&Change::Gap { ignored_through: ignored }));
    assert!(test.client(slow).own().is_some());
}

#[test]
fn a_client_that_never_reads_is_dropped_with_a_reason() {
    let mut test = arena(1);
    let player = test.join_as("deaf", "seer");
    test.client(player).is_stalled = true;
    let dropped: Vec<_> = (0..40 * 20).flat_map(|_| test.tick().dropped).collect();
    assert_eq!(dropped, [(player, Misconduct::Stalled)]);
    assert!(test.realm().last_sent(player).is_none());
}

#[test]
fn progress_past_the_last_frame_is_misconduct() {
    let mut test = arena(1);
    let player = test.join_as("liar", "seer");
    assert_eq!(
        test.realm().receive(player, ClientMessage::Progress { frames: 99 }),
        Err(Misconduct::ImpossibleProgress)
    );
}
