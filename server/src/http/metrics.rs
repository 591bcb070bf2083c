//! `/metrics`: the server's totals and levels for Prometheus, read afresh for each scrape.

use std::{collections::BTreeMap, fmt, time::Duration};

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use hearsay_protocol::{CloseCode, Reason};
use prometheus_client::{
    collector::Collector,
    encoding::{DescriptorEncoder, NoLabelSet, text},
    metrics::MetricType,
    registry::Registry,
};

use crate::{
    net::Counters,
    serve::{Handle, TickStats},
};

/// A scrape must still be answered when the tick thread is stuck.
const WORLD_PATIENCE: Duration = Duration::from_secs(1);

const TICK_BUCKETS_MICROS: [u64; 10] =
    [250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 1_000_000];

pub(super) async fn scrape(State(server): State<Handle>) -> Result<impl IntoResponse, StatusCode> {
    let counts = server.with_realm(|realm| {
        let world = realm.world();
        WorldCounts {
            actors: world.actor_count(),
            known_players: world.players().count(),
            log_entries: world.guilds().map(|(_, board)| board.records().count()).sum(),
            refusals: world.refusals().clone(),
        }
    });
    let world = tokio::time::timeout(WORLD_PATIENCE, counts).await.ok().and_then(Result::ok);
    let (mut registry, mut body) = (Registry::with_prefix("hearsay"), String::new());
    registry.register_collector(Box::new(Scrape { server, world }));
    text::encode(&mut body, &registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok((
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        body,
    ))
}

struct WorldCounts {
    actors: usize,
    known_players: usize,
    log_entries: usize,
    refusals: BTreeMap<Reason, u64>,
}

struct Scrape {
    server: Handle,
    world: Option<WorldCounts>,
}

impl fmt::Debug for Scrape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Scrape")
    }
}

impl Collector for Scrape {
    fn encode(&self, encoder: DescriptorEncoder) -> fmt::Result {
        let out = &mut Series(encoder);
        let stats = self.server.stats();
        encode_ticks(&stats, out)?;
        encode_stages(&stats, self.server.counters(), out)?;
        out.gauge(
            "paused",
            "1 while an operator has paused the world",
            u8::from(self.server.pace().paused).into(),
        )?;
        encode_network(&self.server, out)?;
        if let Some(storage) = self.server.storage() {
            out.gauge(
                "save_lag_seconds",
                "Age of the newest tick that a power cut would keep",
                storage.save_lag().as_secs_f64(),
            )?;
            out.gauge(
                "snapshot_age_seconds",
                "Age of the newest snapshot",
                storage.snapshot_age().as_secs_f64(),
            )?;
            out.gauge("store_bytes", "Size of the stored world", storage.bytes() as f64)?;
        }
        let Some(world) = &self.world else { return Ok(()) };
        out.gauge("actors", "Actors in the world", world.actors as f64)?;
        out.gauge(
            "known_players",
            "Players that the world keeps, connected or not",
            world.known_players as f64,
        )?;
        out.gauge("guild_log_entries", "Entries in all guilds' logs", world.log_entries as f64)?;
        let refusals =
            world.refusals.iter().map(|(reason, count)| (format!("{reason:?}"), *count as f64));
        // A series that exists from the start can be graphed and alerted on.
        let mut refusals: BTreeMap<_, _> = refusals.collect();
        refusals.entry(format!("{:?}", Reason::Invalid)).or_default();
        out.counters("refused_orders", "Orders that the world refused", "reason", refusals)
    }
}

fn encode_ticks(stats: &TickStats, out: &mut Series) -> fmt::Result {
    let ticks = &stats.tick_micros;
    let mut counted = 0;
    let mut buckets = Vec::from(TICK_BUCKETS_MICROS.map(|micros| {
        let total = ticks.count_between(0, micros);
        (micros as f64 / 1e6, total - std::mem::replace(&mut counted, total))
    }));
    buckets.push((f64::INFINITY, ticks.len() - counted));
    let help = "Time from reading a tick's inputs to handing over its frames";
    let mut histogram =
        out.0.encode_descriptor("tick_seconds", help, None, MetricType::Histogram)?;
    histogram.encode_histogram::<NoLabelSet>(
        ticks.mean() * ticks.len() as f64 / 1e6,
        ticks.len(),
        &buckets,
        None,
    )?;
    out.gauge("tick", "The world's latest tick", stats.tick.0 as f64)?;
    out.counter("late_ticks", "Ticks that ended after the next was due", stats.late_ticks)?;
    out.counter("skipped_ticks", "Ticks whose time was given up after a stall", stats.skipped_ticks)
}

fn encode_stages(stats: &TickStats, counters: &Counters, out: &mut Series) -> fmt::Result {
    let stages = [
        ("inputs", stats.inputs),
        ("simulate", stats.stages.simulate),
        ("replicate", stats.stages.replicate),
        ("snapshot", stats.keeping),
        ("record", Duration::from_micros(counters.record_micros.get())),
        ("send", Duration::from_micros(counters.send_micros.get())),
    ];
    let stages = stages.map(|(stage, time)| (stage.to_owned(), time.as_secs_f64()));
    out.counters("stage_seconds", "Time spent in each stage of a tick", "stage", stages)
}

fn encode_network(server: &Handle, out: &mut Series) -> fmt::Result {
    out.gauge("players", "Connected players", server.players().len() as f64)?;
    out.gauge("max_players", "The most players allowed", server.options().max_players as f64)?;
    let net = server.counters();
    for (name, help, counter) in [
        ("frame_bytes", "Bytes of frames, without repeats", &net.frame_bytes),
        ("sent_udp_bytes", "UDP payload sent", &net.udp_bytes_sent),
        ("received_udp_bytes", "UDP payload received", &net.udp_bytes_received),
        ("sent_packets", "UDP datagrams sent", &net.packets_sent),
        ("received_packets", "UDP datagrams received", &net.packets_received),
        ("lost_packets", "Packets lost on the way to a client", &net.packets_lost),
        ("messages", "Messages from players", &net.messages),
        ("handshakes", "TLS handshakes begun", &net.handshakes),
        ("address_checks", "Clients made to prove their address first", &net.address_checks),
        ("turned_away", "Clients turned away before a handshake", &net.turned_away),
        ("joins", "Players let in", &net.joins),
    ] {
        out.counter(name, help, counter.get())?;
    }
    let closes = CloseCode::ALL.map(|code| (format!("{code:?}"), net.closes(code).get() as f64));
    out.counters(
        "closed_connections",
        "Connections ended, refused joins among them",
        "cause",
        closes,
    )
}

struct Series<'a>(DescriptorEncoder<'a>);

impl Series<'_> {
    fn gauge(&mut self, name: &str, help: &str, value: f64) -> fmt::Result {
        self.0.encode_descriptor(name, help, None, MetricType::Gauge)?.encode_gauge(&value)
    }

    fn counter(&mut self, name: &str, help: &str, total: u64) -> fmt::Result {
        self.0
            .encode_descriptor(name, help, None, MetricType::Counter)?
            .encode_counter::<NoLabelSet, _, u64>(&total, None)
    }

    fn counters(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        totals: impl IntoIterator<Item = (String, f64)>,
    ) -> fmt::Result {
        let mut family = self.0.encode_descriptor(name, help, None, MetricType::Counter)?;
        totals.into_iter().try_for_each(|(value, total)| {
            family
                .encode_family(&[(label, value)])?
                .encode_counter::<NoLabelSet, _, u64>(&total, None)
        })
    }
}
