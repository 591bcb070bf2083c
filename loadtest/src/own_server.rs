//! The load test's [`OwnServer`]: this same program, run again as a server in a process of its
//! own so that its CPU time and memory are measured apart.
//!
//! The two exchange lines of JSON over the child's standard streams. The child stops when its
//! input ends, so it never outlives the load test.

use std::{
    io::{BufRead, BufReader, Write},
    net::SocketAddr,
    process::{Child, ChildStdout, Command, ExitCode, Stdio},
    time::{Instant, SystemTime},
};

use anyhow::Context;
use clap::Parser;
use cpu_time::ProcessTime;
use hearsay_client::{Config, Trust, protocol::Tick};
use hearsay_server::{cli::Serve, serve::Server, sim::GameBox};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{
    Percentiles, Plan, ServerReport,
    cores::{self, CoreSplit},
    tally::Timetable,
};

/// The first argument that makes this program a server. Those of `hearsay serve` follow.
const HOST: &str = "__host";

pub(crate) struct OwnServer {
    child: Child,
    replies: BufReader<ChildStdout>,
    _data: tempfile::TempDir,
}

impl OwnServer {
    pub fn start(plan: &Plan, split: Option<&CoreSplit>) -> anyhow::Result<(OwnServer, Config)> {
        let data = tempfile::tempdir()?;
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args([HOST, "--listen=127.0.0.1:0", "--http=127.0.0.1:0", "--guests"])
            .args([format!("--seed={}", plan.seed), format!("--max-players={}", plan.players)])
            .arg(format!("--set=players={}", plan.players))
            .args(plan.set.iter().map(|change| format!("--set={change}")))
            .args(plan.net_threads.map(|threads| format!("--net-threads={threads}")))
            .arg("--data")
            .arg(data.path())
            .args(["--", &plan.world]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = cores::spawn(&mut command, split)?;
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut server = OwnServer { child, replies, _data: data };
        let (address, pin): (SocketAddr, String) = server.reply()?;
        Ok((server, Config::new(address, Trust::Pin(pin.parse().map_err(anyhow::Error::msg)?))))
    }

    pub fn begin_measuring(&mut self) -> anyhow::Result<Timetable> {
        let (tick, due): (Tick, SystemTime) = self.ask(0.0)?;
        Ok(Timetable { tick, due: Instant::now() - due.elapsed().unwrap_or_default() })
    }

    pub fn end_measuring(&mut self, player_ticks: f64) -> anyhow::Result<ServerReport> {
        self.ask(player_ticks)
    }

    fn ask<T: DeserializeOwned>(&mut self, player_ticks: f64) -> anyhow::Result<T> {
        let requests = self.child.stdin.as_mut().expect("it is piped");
        writeln!(requests, "{player_ticks}").context("the load test's server has stopped")?;
        self.reply()
    }

    fn reply<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        let mut line = String::new();
        anyhow::ensure!(
            self.replies.read_line(&mut line)? > 0,
            "the load test's server has stopped"
        );
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        // Waiting closes its input first.
        self.child.wait().ok();
    }
}

/// If this process was started as a load test's own server, serves, and gives the code to exit with.
pub fn host_if_asked() -> Option<ExitCode> {
    #[derive(Parser)]
    struct Arguments {
        #[command(flatten)]
        serve: Serve,
    }
    std::env::args_os().nth(1).filter(|first| first == HOST)?;
    let server = Arguments::parse_from(std::env::args_os().skip(1)).serve.start(GameBox::default());
    let served =
        server.and_then(|server| host(&server)).inspect_err(|error| eprintln!("error: {error:#}"));
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn host(server: &Server) -> anyhow::Result<()> {
    let mut requests = std::io::stdin().lines();
    println!("{}", json!((server.address(), server.certificates().pin())));
    let packets = || {
        [&server.counters().packets_sent, &server.counters().packets_received]
            .map(|count| count.get())
    };

    let Some(_) = requests.next() else { return Ok(()) };
    let (before, packets_before) = (server.stats(), packets());
    let (started, cpu) = (Instant::now(), ProcessTime::now());
    println!("{}", json!((before.tick, SystemTime::now() - before.due.elapsed())));

    let Some(request) = requests.next() else { return Ok(()) };
    let player_ticks: f64 = request?.parse()?;
    let (mut stats, cpu_seconds) = (server.stats(), cpu.elapsed().as_secs_f64());
    stats.tick_micros.subtract(&before.tick_micros)?;
    let [sent, received] = [0, 1].map(|way| (packets()[way] - packets_before[way]) as f64);
    let memory = memory_stats::memory_stats().context("this system does not report memory use")?;
    let report = ServerReport {
        tick_ms: Percentiles::of_micros(&stats.tick_micros),
        late_ticks: stats.late_ticks - before.late_ticks,
        server_cpu_share: cpu_seconds / started.elapsed().as_secs_f64(),
        server_cpu_us_per_player_tick: cpu_seconds * 1e6 / player_ticks,
        server_rss_mib: memory.physical_mem as f64 / f64::from(1 << 20),
        packets_out_per_player_tick: sent / player_ticks,
        packets_in_per_player_tick: received / player_ticks,
    };
    println!("{}", json!(report));
    requests.for_each(drop);
    Ok(())
}
