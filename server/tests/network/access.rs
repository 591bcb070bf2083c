//! Who is let in, and as whom.

use std::time::Duration;

use hearsay_client::{Config, Fate, Login, Pin, Resume, State, Trust};
use hearsay_protocol::{CloseCode, Order, Reason, Secret};
use hearsay_server::{
    access::{Claims, TokenKey},
    serve::Options,
};

use super::rig::{self, Player, Rig};

const HOUR: Duration = Duration::from_secs(3600);

fn closed_to_guests() -> Rig {
    Rig::with(rig::realm(), |options| options.guests = Some(false))
}

fn sign(rig: &Rig, claims: &Claims, realm: &str) -> Login {
    let key = rig.server.options().home.open_token_key().unwrap();
    Login { token: Some(key.sign(claims, realm).unwrap()), ..Login::default() }
}

fn token(rig: &Rig, player: &str) -> Login {
    sign(rig, &Claims::new(player, HOUR), "default")
}

#[track_caller]
fn assert_denied(rig: &Rig, login: Login, words: &str) {
    let close = rig.dial(login).outcome().unwrap_err();
    assert!(close.code == CloseCode::Denied && close.text.contains(words), "{close:?}");
}

#[test]
fn guests_are_let_in_by_default_only_on_loopback() {
    let on = |listen: &str, guests| Options {
        listen: listen.parse().unwrap(),
        guests,
        ..Options::local("")
    };
    assert!(on("127.0.0.1:1", None).lets_guests_in() && on("[::1]:1", None).lets_guests_in());
    assert!(!on("0.0.0.0:1", None).lets_guests_in() && !on("[::]:1", None).lets_guests_in());
    assert!(on("0.0.0.0:1", Some(true)).lets_guests_in());
    assert_denied(&closed_to_guests(), Login::default(), "needs a join token");
}

#[test]
fn a_token_names_the_player_and_limits_their_roles() {
    let rig = closed_to_guests();
    let claims = Claims { roles: Some(vec!["other".into()]), ..Claims::new("ada", HOUR) };
    let mut ada =
        rig.dial(Login { name: Some("eve".into()), ..sign(&rig, &claims, "default") }).joined();
    assert_eq!(ada.resume().unwrap().name, "ada");
    let fate = ada.ask(Order::Take { role: "walker".into() });
    assert!(matches!(fate, Fate::Refused(refusal) if refusal.reason == Reason::NotAllowed));
}

#[test]
fn a_backend_can_sign_tokens_with_nothing_but_the_key_file() {
    let rig = closed_to_guests();
    let key = std::fs::read_to_string(rig.data.path().join("token-key")).unwrap();
    let key = jsonwebtoken::EncodingKey::from_secret(key.trim_end().as_bytes()).unwrap();
    let login = |claims| Login {
        token: Some(jsonwebtoken::encode(&Default::default(), &claims, &key).unwrap()),
        ..Login::default()
    };
    let exp = Claims::new("", HOUR).exp;
    rig.dial(login(
        serde_json::json!({"sub": "ada", "aud": ["other", "default"], "exp": exp, "iss": "us"}),
    ))
    .joined();
    assert_denied(&rig, login(serde_json::json!({"sub": "bo", "exp": exp})), "has no \"aud\"");
    assert_denied(
        &rig,
        login(serde_json::json!({"sub": "bo", "aud": "default"})),
        "claims sub, aud and exp",
    );
}

#[test]
fn a_bad_token_is_refused_with_its_fault_even_where_guests_may_join() {
    let rig = Rig::start();
    let good = Claims::new("ada", HOUR);
    assert_denied(&rig, sign(&rig, &Claims { exp: 1000, ..good.clone() }, "default"), "expired");
    assert_denied(
        &rig,
        sign(&rig, &Claims { nbf: Some(good.exp), ..good.clone() }, "default"),
        "not valid yet",
    );
    assert_denied(&rig, sign(&rig, &good, "elsewhere"), "not for the realm");
    let other_key = TokenKey::open(&rig.data.path().join("other-key")).unwrap();
    let with = |token: &str| Login { token: Some(token.into()), ..Login::default() };
    assert_denied(&rig, with(&other_key.sign(&good, "default").unwrap()), "another key");
    // {"alg":"none"} and no signature.
    assert_denied(&rig, with("eyJhbGciOiJub25lIn0.e30."), "not an HS256 JWT");
}

#[test]
fn a_players_public_name_is_not_enough_to_become_them() {
    let rig = Rig::start();
    let named = |name: &str| Login { name: Some(name.into()), ..Login::default() };
    let mut ada = rig.dial(named("ada")).seated();
    assert_denied(&rig, named("ada"), "name is taken");
    let resume = Some(Resume { name: "ada".into(), secret: Secret([7; 32]) });
    assert_denied(&rig, Login { resume, ..Login::default() }, "joined from somewhere else");
    for name in ["", " ada", "a\nb", &"x".repeat(65)] {
        assert_denied(&rig, named(name), "a name");
    }
    ada.assert_undisturbed();
}

#[test]
fn a_new_login_replaces_the_old_connection_and_voids_its_secret() {
    let rig = closed_to_guests();
    let mut first = rig.dial(token(&rig, "ada")).seated();
    let mut second = rig.dial(token(&rig, "ada")).joined();
    first.until(|first| {
        matches!(first.state(), State::Closed(close) if close.code == CloseCode::Replaced)
            .then_some(())
    });
    assert_denied(
        &rig,
        Login { resume: first.resume(), ..token(&rig, "ada") },
        "joined from somewhere else",
    );
    second.assert_undisturbed();
}

#[test]
fn a_resume_secret_outlasts_the_token_and_a_restart() {
    let rig = closed_to_guests();
    let resume = rig.dial(token(&rig, "ada")).seated().resume();
    let rig = rig.restart();
    let expired = sign(&rig, &Claims { exp: 1000, ..Claims::new("ada", HOUR) }, "default");
    rig.dial(Login { resume, ..expired }).joined().assert_undisturbed();
}

#[test]
fn a_full_server_says_so_and_lets_the_next_in_when_a_place_is_free() {
    let rig = Rig::with(rig::realm(), |options| options.max_players = 1);
    let first = rig.guest();
    let mut second = rig.dial(Login::default());
    assert_eq!(second.until(Player::interruption).code, CloseCode::Full);
    let first_again = rig.dial(Login { resume: first.resume(), ..Login::default() }).joined();
    drop((first, first_again));
    second.joined();
}

#[test]
fn a_server_with_another_key_or_no_trusted_root_is_not_joined() {
    let rig = Rig::start();
    for trust in [Trust::Pin(Pin([1; 32])), Trust::SystemRoots] {
        let close = Player::dial(Config::new(rig.server.address(), trust)).outcome().unwrap_err();
        assert_eq!(close.code, CloseCode::Untrusted, "{close}");
    }
    assert_eq!(rig.server.counters().joins.get(), 0);
}

#[cfg(unix)]
#[test]
fn keys_and_tokens_are_readable_only_by_their_owner() {
    use std::os::unix::fs::PermissionsExt;
    let rig = Rig::start();
    for name in ["token-key", "tls-key.pem", "admin-token", "metrics-token"] {
        let mode = rig.data.path().join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}

#[test]
fn an_address_over_its_limit_is_turned_away_until_one_of_its_connections_ends() {
    let rig = Rig::with(rig::realm(), |options| options.max_per_address = Some(1));
    let first = rig.guest();
    let mut second = rig.dial(Login::default());
    assert_eq!(second.until(Player::interruption).code, CloseCode::Full);
    drop(first);
    second.joined();
}

#[test]
fn a_returning_token_holder_gets_their_name_back_from_a_guest() {
    let rig = Rig::start();
    let _guest = rig.dial(Login { name: Some("ada".into()), ..Login::default() }).joined();
    let forgotten =
        hearsay_client::Resume { name: "ada".into(), secret: hearsay_protocol::Secret([7; 32]) };
    rig.dial(Login { resume: Some(forgotten), ..token(&rig, "ada") }).seated().assert_undisturbed();
}
