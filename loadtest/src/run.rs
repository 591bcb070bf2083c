//! The course of a load test: join, warm up, measure, and wait for stragglers.

use std::{
    net::ToSocketAddrs,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::Context;
use cpu_time::ProcessTime;
use hearsay_client::{Config, FaultyLink, Trust};
use hearsay_server::access::{Claims, TokenKey};
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use tokio::runtime::Runtime;

use crate::{
    Percentiles, Plan, Report, Verdict,
    cores::{self, CoreSplit},
    own_server::OwnServer,
    player::Player,
    tally::{Tally, Window},
};

/// Players who are not in after this long without anybody joining are given up on.
const JOIN_PATIENCE: Duration = Duration::from_secs(10);
/// A relay's one socket would overflow with more, and lose packets that it was not asked to.
const PLAYERS_PER_LINK: usize = 50;

/// Plays a plan to its end. To use its own server, the program must call
/// [`host_if_asked`](crate::host_if_asked) first thing.
pub fn run(plan: &Plan) -> anyhow::Result<Report> {
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    let split = plan.one_core.then(CoreSplit::new).transpose()?;
    let (mut own_server, config) = match &plan.server {
        Some(address) => {
            (None, Config::new(address, plan.pin.map_or(Trust::SystemRoots, Trust::Pin)))
        }
        None => {
            OwnServer::start(plan, split.as_ref()).map(|(server, config)| (Some(server), config))?
        }
    };
    let runtime = Runtime::new()?;
    let tally = Arc::new(Mutex::new(Tally::default()));
    let lock = || tally.lock().expect("counting never panics");
    let started = Instant::now();
    let _links = start_players(plan, config, &runtime, &tally)?;

    let settled = || {
        let tally = lock();
        tally.joined + tally.refused
    };
    let join_seconds = (await_count("joining", plan.players, settled) - started).as_secs_f64();
    let mut report = Report { players: plan.players, join_seconds, ..Report::default() };
    if lock().joined > 0 {
        pass_time("warming up", plan.warm_up);
        measure(plan, &tally, own_server.as_mut(), &mut report)?;
    }
    let absent = lock().interrupted;
    await_count("reconnecting", absent, || absent.saturating_sub(lock().interrupted));

    let Tally {
        joined,
        seated,
        disconnects,
        interrupted,
        reconnects,
        returns,
        quests_finished,
        checks,
        mismatches,
        causes,
        tick_rate,
        ..
    } = std::mem::take(&mut *lock());
    let disconnects = disconnects + interrupted;
    let report = Report {
        joined,
        seated,
        disconnects,
        reconnects,
        returns,
        quests_finished,
        checks,
        mismatches,
        causes,
        tick_rate,
        one_core: plan.one_core,
        generator_cores: cores::available(),
        ..report
    };
    Ok(Report { verdict: Verdict::of(&report, plan.rtt as f64), ..report })
}

fn start_players(
    plan: &Plan,
    config: Config,
    runtime: &Runtime,
    tally: &Arc<Mutex<Tally>>,
) -> anyhow::Result<Vec<FaultyLink>> {
    let key = plan.token_key.as_deref().map(TokenKey::read).transpose()?;
    let mut links = Vec::new();
    for index in 0..plan.players {
        let mut config = config.clone();
        if let Some(faults) = plan.faults() {
            anyhow::ensure!(config.trust != Trust::SystemRoots, "--loss and --rtt need --pin");
            if index as usize / PLAYERS_PER_LINK == links.len() {
                let server = config.address.to_socket_addrs()?.next().context("no such host")?;
                let seed = plan.seed.wrapping_add(index.into());
                links.push(FaultyLink::start_on(runtime.handle(), server, faults, seed)?);
            }
            config.address = links[index as usize / PLAYERS_PER_LINK].address().to_string();
        }
        let claims = Claims::new(format!("load-{}-{index}", plan.seed), Duration::from_secs(3600));
        config.login.token = key.as_ref().map(|key| key.sign(&claims, &plan.realm)).transpose()?;
        let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
        random.set_stream(index.into());
        let stay = Duration::from_secs(plan.stay.into());
        runtime.spawn(Player::new(index, config, random, stay, tally.clone()).play());
    }
    Ok(links)
}

fn measure(
    plan: &Plan,
    tally: &Mutex<Tally>,
    mut own_server: Option<&mut OwnServer>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let lock = || tally.lock().expect("counting never panics");
    let timetable = own_server.as_mut().map(|server| server.begin_measuring()).transpose()?;
    let first = lock().newest.context("no frame has come")?;
    lock().window = Some(Window::new(timetable.unwrap_or(first), timetable.is_none()));
    let (started, cpu) = (Instant::now(), ProcessTime::now());
    pass_time("measuring", plan.seconds);

    let (window, last) = {
        let mut tally = lock();
        (tally.window.take().expect("it was set above"), tally.newest.unwrap_or(first))
    };
    let (seconds, ticks) = (started.elapsed().as_secs_f64(), last.tick.since(first.tick) as f64);
    let player_ticks = (ticks * f64::from(lock().joined)).max(1.0);
    report.generator_cpu_share = cpu.elapsed().as_secs_f64() / seconds;
    report.server = own_server.map(|server| server.end_measuring(player_ticks)).transpose()?;
    (report.seconds, report.ticks_per_second) = (seconds, ticks / seconds);
    report.frame_age_ms = Percentiles::of_micros(&window.frame_age_micros);
    report.order_ms = Percentiles::of_micros(&window.order_micros);
    (report.orders, report.refusals) = (window.order_micros.len(), window.refusals);
    report.bytes_per_player_tick = window.payload_bytes as f64 / player_ticks;
    report.udp_bytes_per_player_tick = window.udp_bytes as f64 / player_ticks;
    Ok(())
}

/// Waits until a count reaches its goal or stops rising, and says when it last rose.
fn await_count(stage: &'static str, goal: u32, count: impl Fn() -> u32) -> Instant {
    let (bar, mut rose_at) = (progress_bar(stage, goal.into()), Instant::now());
    while bar.position() < goal.into() && rose_at.elapsed() < JOIN_PATIENCE {
        std::thread::sleep(Duration::from_millis(20));
        let reached = count().into();
        if reached > bar.position() {
            bar.set_position(reached);
            rose_at = Instant::now();
        }
    }
    bar.finish_and_clear();
    rose_at
}

fn pass_time(stage: &'static str, seconds: u64) {
    let (bar, started) = (progress_bar(stage, seconds), Instant::now());
    for second in 1..=seconds {
        std::thread::sleep(Duration::from_secs(second).saturating_sub(started.elapsed()));
        bar.set_position(second);
    }
    bar.finish_and_clear();
}

fn progress_bar(stage: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:12} {wide_bar} {pos}/{len}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_message(stage)
}
