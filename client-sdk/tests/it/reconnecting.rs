//! When a session tries again, and as whom.

use hearsay_client::{Output, State};
use hearsay_protocol::*;

use crate::script::Script;

fn fail(script: &mut Script) -> u128 {
    script.session.handle_close(CloseCode::Lost.because("gone"), script.now);
    assert_eq!(script.session.poll_output(script.now), None);
    let wait = script.session.wake_at().unwrap() - script.now;
    script.now += wait;
    wait.as_millis()
}

#[test]
fn waits_double_up_to_two_seconds_and_start_over_after_a_success() {
    let mut script = Script::playing(Tick(0), true);
    let waits: Vec<_> = (0..40).map(|_| fail(&mut script)).collect();
    assert_eq!(waits[..6], [99, 199, 399, 798, 1596, 1996]);
    assert_eq!(waits[39], 1996);
    script.greet(0, Vec::new(), true);
    assert_eq!(fail(&mut script), 99);
}

#[test]
fn a_session_returns_under_the_name_that_it_was_given_and_keeps_its_view_meanwhile() {
    let mut script = Script::playing(Tick(0), true);
    fail(&mut script);
    assert!(script.session.own_actor().is_some());
    assert_eq!(script.session.poll_output(script.now), Some(Output::Dial));
    let Some(Output::Send(bytes)) = script.session.poll_output(script.now) else {
        panic!("no hello")
    };
    let hello = Hello::decode(&bytes[1..]).unwrap();
    assert_eq!(
        (hello.name.as_deref(), hello.returning, hello.secret),
        (Some("ada"), true, Secret([255; 32]))
    );
}

#[test]
fn only_passing_causes_are_tried_again() {
    for code in CloseCode::ALL {
        assert_eq!(CloseCode::from_number(code as u64), code);
        let mut script = Script::playing(Tick(0), true);
        script.session.handle_close(code.because("so"), script.now);
        let is_passing = [1, 2, 3, 4].contains(&(code as u8));
        assert_eq!(script.session.wake_at().is_some(), is_passing);
        assert_eq!(matches!(script.session.state(), State::Closed(_)), !is_passing);
    }
}
