//! What a load test found: its [`Report`].

use std::{collections::BTreeMap, fmt};

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

use crate::Verdict;

/// The middle, the tail and the end of a distribution, in milliseconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl Percentiles {
    pub(crate) fn of_micros(histogram: &Histogram<u64>) -> Percentiles {
        let at = |quantile| histogram.value_at_quantile(quantile) as f64 / 1000.0;
        Percentiles { p50: at(0.5), p99: at(0.99), max: at(1.0) }
    }
}

/// Counts cover the whole run. Rates and timings cover the measured time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// Players who tried to join.
    pub players: u32,
    /// Those who did.
    pub joined: u32,
    /// Seconds until the last of them had their first frame.
    pub join_seconds: f64,
    /// Those who came to control an actor.
    pub seated: u32,
    /// Players who were lost for good, or were still trying to get back at the end.
    pub disconnects: u32,
    /// Times that a player lost their connection and came back.
    pub reconnects: u32,
    /// Times that a player left on purpose and came back.
    pub returns: u32,
    /// Quests that players in parties were paid for.
    pub quests_finished: u32,
    /// Times that a player's copy was compared with the server's hash of it.
    pub checks: u64,
    /// Times that it differed.
    pub mismatches: u64,
    /// How often each cause ended a connection or an attempt at one.
    pub causes: BTreeMap<String, u64>,
    /// The measured time.
    pub seconds: f64,
    /// The world's rate.
    pub tick_rate: u32,
    /// The rate that players saw.
    pub ticks_per_second: f64,
    /// From when a tick was due until a player had applied its frame.
    pub frame_age_ms: Percentiles,
    /// From giving an order until its answer.
    pub order_ms: Percentiles,
    /// Orders answered.
    pub orders: u64,
    /// Those that were refused.
    pub refusals: u64,
    /// Bytes of frames.
    pub bytes_per_player_tick: f64,
    /// Bytes of UDP payload from the server, QUIC's own included.
    pub udp_bytes_per_player_tick: f64,
    /// The CPU time of the players themselves. 1.0 is one core.
    pub generator_cpu_share: f64,
    /// The cores that they could use.
    pub generator_cores: u32,
    /// Whether the server had one other core to itself.
    pub one_core: bool,
    /// Whether the rate was held, and if not, which side was the limit.
    pub verdict: Verdict,
    /// Known only of the load test's own server.
    #[serde(flatten)]
    pub server: Option<ServerReport>,
}

/// What the load test's own server measured of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerReport {
    /// The time that the tick thread took over each tick.
    pub tick_ms: Percentiles,
    /// Ticks that ended after the next was due.
    pub late_ticks: u64,
    /// The whole process's CPU time. 1.0 is one core.
    pub server_cpu_share: f64,
    /// The same for each player and tick.
    pub server_cpu_us_per_player_tick: f64,
    /// The process's resident memory at the end.
    pub server_rss_mib: f64,
    /// UDP datagrams from the server.
    pub packets_out_per_player_tick: f64,
    /// UDP datagrams to it.
    pub packets_in_per_player_tick: f64,
}

impl Report {
    /// Whether everybody joined, stayed, and held a true copy.
    pub fn has_passed(&self) -> bool {
        self.joined == self.players && self.disconnects == 0 && self.mismatches == 0
    }
}

impl fmt::Display for Percentiles {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{:.2} ms at the median, {:.2} at p99, {:.2} at most",
            self.p50, self.p99, self.max
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Report {
            players, joined, join_seconds, seated, disconnects, reconnects, returns, ..
        } = self;
        writeln!(
            out,
            "players    {joined} of {players} joined in {join_seconds:.1} s, {seated} took an actor"
        )?;
        writeln!(
            out,
            "           {disconnects} lost, {reconnects} reconnected, {returns} left and returned"
        )?;
        writeln!(out, "copies     {} mismatches in {} checks", self.mismatches, self.checks)?;
        writeln!(out, "ticks      {:.1} a second, of {}", self.ticks_per_second, self.tick_rate)?;
        writeln!(out, "frame age  {}", self.frame_age_ms)?;
        writeln!(
            out,
            "orders     {} ({} refused), answered in {}",
            self.orders, self.refusals, self.order_ms
        )?;
        if self.quests_finished > 0 {
            writeln!(out, "quests     {} finished", self.quests_finished)?;
        }
        let (payload, udp) = (self.bytes_per_player_tick, self.udp_bytes_per_player_tick);
        writeln!(out, "bytes      {payload:.1} for each player and tick, {udp:.1} over UDP")?;
        writeln!(out, "generator  {:.2} cores", self.generator_cpu_share)?;
        if let Some(server) = &self.server {
            write!(out, "{server}")?;
        }
        writeln!(out, "rate       {}", self.verdict)?;
        self.causes
            .iter()
            .try_for_each(|(cause, count)| writeln!(out, "ended      {count} times: {cause:?}"))
    }
}

impl fmt::Display for ServerReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (cores, micros, mib) =
            (self.server_cpu_share, self.server_cpu_us_per_player_tick, self.server_rss_mib);
        writeln!(
            out,
            "server     {cores:.2} cores, {micros:.1} µs for each player and tick, {mib:.0} MiB"
        )?;
        writeln!(out, "tick       {}, {} late", self.tick_ms, self.late_ticks)?;
        let (sent, received) = (self.packets_out_per_player_tick, self.packets_in_per_player_tick);
        writeln!(out, "packets    {sent:.2} out and {received:.2} in for each player and tick")
    }
}
