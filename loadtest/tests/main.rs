//! The `hearsay-loadtest` command, run for real on loopback.

use std::process::Command;

use hearsay_server::{
    World,
    realm::Realm,
    serve::{Options, Server},
    worlds,
};
use serde_json::Value;

/// The exit code and the report.
fn load(arguments: &[&str]) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hearsay-loadtest"));
    let output =
        command.args(["--json", "--players=10", "--warm-up=0"]).args(arguments).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

fn number(report: &Value, pointer: &str) -> f64 {
    report
        .pointer(pointer)
        .and_then(Value::as_f64)
        .unwrap_or_else(|| panic!("no {pointer} in {report}"))
}

#[test]
fn players_play_and_verify_on_the_load_tests_own_server_over_a_bad_link() {
    let (code, report) = load(&["--world=meadow", "--seconds=5", "--loss=2", "--rtt=40"]);
    assert_eq!(
        (code, number(&report, "/joined"), number(&report, "/seated")),
        (0, 10.0, 10.0),
        "{report}"
    );
    assert!(
        number(&report, "/order_ms/p50") >= 40.0 && number(&report, "/frame_age_ms/p99") >= 20.0
    );
    assert!(
        number(&report, "/udp_bytes_per_player_tick") > number(&report, "/bytes_per_player_tick")
    );
    for figure in
        ["/checks", "/ticks_per_second", "/tick_ms/p99", "/server_cpu_share", "/server_rss_mib"]
    {
        assert!(number(&report, figure) > 0.0, "{figure}");
    }
}

#[test]
fn a_running_server_is_joined_with_tokens_and_players_leave_and_return() {
    let data = tempfile::tempdir().unwrap();
    let file = worlds::read("meadow", &["players=10".into()]).unwrap();
    let realm = Realm::new(World::new(file, 1, Default::default()).unwrap());
    let server =
        Server::start(realm, Options { guests: Some(false), ..Options::local(data.path()) })
            .unwrap();
    let address = format!("--server={}", server.address());
    let pin = format!("--pin={}", server.certificates().pin());
    let key = format!("--token-key={}", data.path().join("token-key").display());

    let (code, report) = load(&[&address, &pin, &key, "--seconds=3", "--stay=1"]);
    assert!(
        code == 0 && number(&report, "/returns") > 0.0 && report.get("tick_ms").is_none(),
        "{report}"
    );

    let (code, report) = load(&[&address, &pin, "--seconds=1"]);
    assert_eq!((code, number(&report, "/causes/this server needs a join token")), (1, 10.0));
}

#[test]
fn an_unknown_world_or_an_impossible_loss_is_bad_usage() {
    assert_eq!(load(&["--world=nowhere"]).0, 2);
    assert_eq!(load(&["--loss=101"]).0, 2);
}

#[test]
fn a_ramp_reports_its_trials_and_writes_a_page_of_plots() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("ramp.html");
    let report = format!("--report={}", page.display());
    // One player at most, so that it ends soon whether or not a busy machine holds them.
    let (_, found) = load(&["--ramp", "--most=1", "--world=meadow", "--seconds=1", &report]);
    assert_eq!(number(&found, "/trials/0/joined"), 1.0);
    assert_eq!(number(&found, "/held") + found["failed"].as_f64().unwrap_or(0.0), 1.0);
    assert_eq!(std::fs::read_to_string(page).unwrap().matches("<svg").count(), 8);
}

#[test]
fn a_comparison_without_node_says_so_at_once() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hearsay-loadtest"));
    let output = command.args(["compare", "--node=no-such-node"]).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && complaint.contains("Node 26"), "{complaint}");
}
