//! What is sent, and the one fate that each order meets.

use hearsay_client::{Fate, OrderError, OrderId, Update};
use hearsay_protocol::*;

use crate::script::{Script, TICK, done};

fn fates(script: &mut Script) -> Vec<(u64, Fate)> {
    let fates = script.session.take_updates().into_iter().filter_map(|update| match update {
        Update::Order(id, fate) => Some((id.0, fate)),
        _ => None,
    });
    fates.collect()
}

fn stop(script: &mut Script) -> Result<OrderId, OrderError> {
    script.session.order(Order::Stop, script.now)
}

#[test]
fn an_order_that_would_get_the_client_closed_is_not_sent() {
    assert_eq!(stop(&mut Script::new(Tick(0))), Err(OrderError::NotConnected));
    let mut script = Script::playing(Tick(0), true);
    let long = Order::Take { role: "x".repeat(MAX_MESSAGE_BYTES) };
    assert_eq!(script.session.order(long, script.now), Err(OrderError::TooLong));
    assert!((0..MAX_UNANSWERED_ORDERS).all(|_| stop(&mut script).is_ok()));
    assert_eq!(stop(&mut script), Err(OrderError::TooManyUnanswered));
    assert_eq!(script.sent().len(), MAX_UNANSWERED_ORDERS);
}

#[test]
fn a_greeting_settles_every_order_of_the_last_connection_and_none_is_sent_again() {
    let mut script = Script::playing(Tick(0), true);
    assert!((0..3).all(|_| stop(&mut script).is_ok()));
    script.frame(None, &[Part::Answer(done(1))]);
    script.session.handle_close(CloseCode::Lost.because("gone"), script.now);
    script.now = script.session.wake_at().unwrap();
    script.greet(2, vec![done(1), done(2)], true);
    let applied = Fate::Done(Done::default());
    assert_eq!(fates(&mut script), [(1, applied.clone()), (2, applied), (3, Fate::NotApplied)]);
    assert_eq!((script.sent(), stop(&mut script)), (Vec::new(), Ok(OrderId(4))));
}

#[test]
fn a_resumed_player_numbers_orders_after_the_worlds_last() {
    let mut script = Script::new(Tick(0));
    script.greet(41, Vec::new(), true);
    assert_eq!(stop(&mut script), Ok(OrderId(42)));
}

#[test]
fn a_gap_settles_the_ignored_orders_and_a_final_close_the_rest() {
    let mut script = Script::playing(Tick(0), true);
    assert!((0..2).all(|_| stop(&mut script).is_ok()));
    script.frame(None, &[Part::Gap { ignored_through: 1 }]);
    script.session.handle_close(CloseCode::Kicked.because("out"), script.now);
    assert_eq!(fates(&mut script), [(1, Fate::NotApplied), (2, Fate::Unknown)]);
}

#[test]
fn progress_is_reported_once_a_second() {
    let mut script = Script::playing(Tick(0), true);
    let mut sent = Vec::new();
    for _ in 0..40 {
        script.now += TICK;
        script.frame(None, &[]);
        sent.extend(script.sent());
    }
    assert_eq!(sent, [21, 41].map(|frames| ClientMessage::Progress { frames }));
}

#[test]
fn a_copy_that_fails_its_hash_is_reported_and_asked_for_afresh() {
    let mut script = Script::playing(Tick(0), true);
    script.frame(None, &[Part::Hash(1)]);
    assert!(
        script.session.take_updates().contains(&Update::View(Change::Checked { matches: false }))
    );
    assert_eq!(script.sent(), [ClientMessage::Resync]);
}

#[test]
fn a_game_that_orders_without_pause_is_held_within_the_servers_rate() {
    let mut script = Script::playing(Tick(0), true);
    let (mut server, mut sent) = (Allowance::new(script.now), 0);
    for _ in 0..200 {
        script.now += TICK;
        let answers: Vec<_> = std::iter::from_fn(|| stop(&mut script).ok())
            .map(|id| Part::Answer(done(id.0)))
            .collect();
        script.frame(None, &answers);
        assert!(server.spend(MESSAGE_RATE, script.sent().len() as u32, script.now));
        sent += answers.len();
    }
    assert!(sent >= 2000, "{sent}");
}

#[test]
fn each_question_gets_one_reply_even_if_the_connection_is_lost() {
    let mut script = Script::playing(Tick(0), true);
    let mut ask = || script.session.ask(Question::Check(Order::Stop), script.now);
    assert!((0..MAX_UNANSWERED_QUESTIONS).all(|_| ask().is_ok()));
    assert_eq!(ask(), Err(OrderError::TooManyQuestions));
    assert_eq!(
        script.sent()[1],
        ClientMessage::Question { number: 2, question: Question::Check(Order::Stop) }
    );
    script.frame(None, &[Part::Reply(Reply { question: 2, outcome: Ok(Finding::Allowed) })]);
    script.session.handle_close(CloseCode::Lost.because("gone"), script.now);
    let replies = script.session.take_updates().into_iter().filter_map(|update| match update {
        Update::Reply(id, outcome) => Some((id.0, outcome.is_ok())),
        _ => None,
    });
    let lost = (1..=16).filter(|&id| id != 2).map(|id| (id, false));
    assert!(replies.eq([(2, true)].into_iter().chain(lost)));
}
