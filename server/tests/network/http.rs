//! What HTTP shows to anybody, and what only to the holder of a token.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use hearsay_server::http::Tokens;

use super::{
    certificates::{rig_with, write_pair},
    rig::{self, Rig},
};

fn exchange(mut stream: impl Read + Write, path: &str, token: &str) -> (u16, String) {
    let head =
        format!("Host: realm.example:80\r\nAuthorization: Bearer {token}\r\nConnection: close");
    write!(stream, "GET {path} HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
}

fn get(rig: &Rig, path: &str, token: &str) -> (u16, String) {
    exchange(TcpStream::connect(rig.server.http_address()).unwrap(), path, token)
}

fn connect_json(rig: &Rig) -> serde_json::Value {
    serde_json::from_str(&get(rig, "/connect.json", "").1).unwrap()
}

#[test]
fn connect_json_has_what_a_client_needs() {
    let rig = Rig::start();
    let json = connect_json(&rig);
    assert_eq!(json["address"], rig.server.address().to_string());
    assert_eq!(json["pin"], rig.server.certificates().pin());
    assert_eq!(json["hashes"][0], rig.server.certificates().hash());
    let hidden =
        Rig::with(rig::realm(), |options| options.advertise = Some("game.example:7".into()));
    assert_eq!(connect_json(&hidden)["address"], "game.example:7");
}

#[test]
fn a_stopping_server_is_healthy_but_not_ready() {
    let rig = Rig::start();
    let probes = || ["/healthz", "/readyz"].map(|path| get(&rig, path, "").0);
    assert_eq!(probes(), [200, 200]);
    rig.server.stop();
    assert_eq!(probes(), [200, 503]);
}

#[test]
fn truth_needs_the_operators_token_and_the_metrics_token_opens_only_metrics() {
    let rig = Rig::start();
    let Tokens { admin, metrics } = Tokens::open(rig.server.options()).unwrap();
    for path in ["/api/players", "/api/", "/metrics"] {
        let is_open = |token: &str| get(&rig, path, token).0 != 401;
        assert!(!is_open("") && !is_open(&admin[1..]) && is_open(&admin), "{path}");
        assert_eq!(is_open(&metrics), path == "/metrics");
    }
}

#[test]
fn idle_connections_do_not_keep_out_a_health_check() {
    let rig = Rig::start();
    let _idle: Vec<_> =
        (0..300).map(|_| TcpStream::connect(rig.server.http_address()).unwrap()).collect();
    assert_eq!(get(&rig, "/healthz", "").0, 200);
}

#[test]
fn with_a_certificate_http_is_served_over_tls() {
    let folder = tempfile::tempdir().unwrap();
    let rig = rig_with(&write_pair(folder.path()).0);
    let mut tls = rig.trust().tls_config().unwrap();
    tls.alpn_protocols.clear();
    let session =
        rustls::ClientConnection::new(tls.into(), "localhost".try_into().unwrap()).unwrap();
    let stream =
        rustls::StreamOwned::new(session, TcpStream::connect(rig.server.http_address()).unwrap());
    assert!(exchange(stream, "/connect.json", "").1.contains("\"hashes\":[]"));
    assert_eq!(get(&rig, "/healthz", "").0, 200, "a health check over loopback needs no TLS");
}

#[test]
fn metrics_count_players_and_refusals() {
    let rig = Rig::start();
    rig.guest().ask(hearsay_server::protocol::Order::Take { role: "no such role".into() });
    let _player = rig.guest();
    let token = Tokens::open(rig.server.options()).unwrap().metrics;
    let text = get(&rig, "/metrics", &token).1;
    let value = |series| {
        text.lines().find_map(|line| line.strip_prefix(series)?.trim().parse::<f64>().ok())
    };
    assert_eq!(value("hearsay_joins_total"), Some(2.0));
    assert_eq!(value("hearsay_refused_orders_total{reason=\"Invalid\"}"), Some(1.0));
    assert!(value("hearsay_stage_seconds_total{stage=\"simulate\"}") > Some(0.0));
    assert_eq!(
        value("hearsay_tick_seconds_bucket{le=\"+Inf\"}"),
        value("hearsay_tick_seconds_count")
    );
}

#[test]
fn health_fails_while_ticks_have_stopped() {
    let rig = Rig::start();
    let (release, stuck) = std::sync::mpsc::channel::<()>();
    let server = rig.server.handle();
    std::thread::spawn(move || server.with_realm_blocking(move |_| stuck.recv()));
    rig::wait_for(|| get(&rig, "/healthz", "").0 == 503);
    drop(release);
    rig::wait_for(|| get(&rig, "/readyz", "").0 == 200);
}
