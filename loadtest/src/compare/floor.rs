//! The floor: plain quinn endpoints and no game. The server writes 32 bytes to each connection on
//! each tick, and each player writes 8 bytes five times a second.
//!
//! Both ends talk to the comparison just as the Colyseus scripts do.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    sync::{Arc, Mutex},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use anyhow::Context;
use cpu_time::ProcessTime;
use hdrhistogram::Histogram;
use quinn::{
    ClientConfig, Connection, Endpoint, EndpointConfig, Incoming, RecvStream, SendStream,
    ServerConfig, TokioRuntime,
    rustls::{RootCertStore, pki_types::PrivatePkcs8KeyDer},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval, interval_at},
};

use super::TICK_RATE;
use crate::Percentiles;

const TICK: Duration = Duration::from_millis(1000 / TICK_RATE as u64);
const FRAME_BYTES: usize = 32;
const ORDER: [u8; 8] = [0; 8];
const ORDER_INTERVAL: Duration = Duration::from_millis(200);
/// What Hearsay's server asks for by default.
const UDP_BUFFER_BYTES: usize = 4 << 20;
/// Sharing sockets makes the players cheaper, so that more can be tried.
const PLAYERS_PER_SOCKET: usize = 50;
const LOOPBACK: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);

#[derive(Serialize, Deserialize)]
struct Address {
    socket: SocketAddr,
    certificate: Vec<u8>,
}

#[derive(Deserialize)]
struct Setup {
    players: usize,
    server: Address,
}

/// The comparison's requests. They end when it does.
struct Requests(UnboundedReceiver<String>);

impl Requests {
    fn open() -> Requests {
        let (sender, lines) = unbounded_channel();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Requests(lines)
    }

    async fn next<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        Ok(serde_json::from_str(&self.0.recv().await.context("the comparison has ended")?)?)
    }
}

/// Frames carry the time at which they were due by this clock, which processes agree on.
fn now_micros() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn serve() -> anyhow::Result<()> {
    let mut requests = Requests::open();
    let players = requests.next::<Value>().await?["players"].as_u64().context("no players")?;
    let endpoint = listen()?;
    let mut joining = JoinSet::new();
    for _ in 0..players {
        tokio::select! {
            Some(incoming) = endpoint.accept() => joining.spawn(admit(incoming)),
            _ = requests.next::<Value>() => anyhow::bail!("not all players joined"),
        };
    }
    let mut peers = joining.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?;
    requests.next::<Value>().await?;
    tick_until_asked(&mut peers, &mut requests).await?;

    let udp_bytes = |peers: &[(Connection, SendStream)]| -> u64 {
        peers.iter().map(|(connection, _)| connection.stats().udp_tx.bytes).sum()
    };
    let (bytes_before, started, cpu) = (udp_bytes(&peers), Instant::now(), ProcessTime::now());
    println!("null");
    let ticks = tick_until_asked(&mut peers, &mut requests).await?;
    let (seconds, cpu_seconds) = (started.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64());
    let player_ticks = (ticks * players).max(1) as f64;
    let memory = memory_stats::memory_stats().context("this system does not report memory use")?;
    let report = json!({
        "ticks_per_second": ticks as f64 / seconds,
        "bytes_per_player_tick": FRAME_BYTES,
        "udp_bytes_per_player_tick": (udp_bytes(&peers) - bytes_before) as f64 / player_ticks,
        "server_cpu_share": cpu_seconds / seconds,
        "server_cpu_us_per_player_tick": cpu_seconds * 1e6 / player_ticks,
        "server_rss_mib": memory.physical_mem as f64 / f64::from(1 << 20),
    });
    println!("{report}");
    // The players would count an earlier exit as lost connections.
    requests.0.recv().await;
    Ok(())
}

fn listen() -> anyhow::Result<Endpoint> {
    let made = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let config = ServerConfig::with_single_cert(vec![made.cert.der().clone()], key.into())?;
    let socket = UdpSocket::bind(LOOPBACK)?;
    socket2::SockRef::from(&socket).set_recv_buffer_size(UDP_BUFFER_BYTES)?;
    socket2::SockRef::from(&socket).set_send_buffer_size(UDP_BUFFER_BYTES)?;
    let address = Address { socket: socket.local_addr()?, certificate: made.cert.der().to_vec() };
    println!("{}", json!(address));
    Ok(Endpoint::new(EndpointConfig::default(), Some(config), socket, Arc::new(TokioRuntime))?)
}

async fn admit(incoming: Incoming) -> anyhow::Result<(Connection, SendStream)> {
    let connection = incoming.await?;
    let (frames, mut orders) = connection.accept_bi().await?;
    tokio::spawn(async move { while orders.read_exact(&mut ORDER.clone()).await.is_ok() {} });
    Ok((connection, frames))
}

/// Gives the number of ticks.
async fn tick_until_asked(
    peers: &mut [(Connection, SendStream)],
    requests: &mut Requests,
) -> anyhow::Result<u64> {
    let (mut timetable, mut ticks) = (interval(TICK), 0);
    loop {
        let due = tokio::select! {
            due = timetable.tick() => due,
            request = requests.next::<Value>() => return request.map(|_| ticks),
        };
        let mut frame = [0; FRAME_BYTES];
        frame[..8]
            .copy_from_slice(&(now_micros() - due.elapsed().as_micros() as u64).to_le_bytes());
        for (_, stream) in &mut *peers {
            stream.write_all(&frame).await?;
        }
        ticks += 1;
    }
}

struct Counts {
    disconnects: u32,
    frame_age_micros: Histogram<u64>,
}

#[tokio::main]
pub(super) async fn play() -> anyhow::Result<()> {
    let mut requests = Requests::open();
    let Setup { players, server } = requests.next().await?;
    let mut roots = RootCertStore::empty();
    roots.add(server.certificate.into())?;
    let config = ClientConfig::with_root_certificates(Arc::new(roots))?;
    let groups = (0..players).step_by(PLAYERS_PER_SOCKET).map(|first| {
        connect(config.clone(), server.socket, PLAYERS_PER_SOCKET.min(players - first))
    });
    let groups = groups.collect::<JoinSet<_>>().join_all().await;
    let groups = groups.into_iter().collect::<Result<Vec<_>, _>>()?;
    let frame_age_micros = Histogram::new_with_max(600_000_000, 3)?;
    let counts = Arc::new(Mutex::new(Counts { disconnects: 0, frame_age_micros }));
    for (orders, frames) in groups.into_iter().flatten() {
        tokio::spawn(give_orders(orders));
        tokio::spawn(read_frames(frames, counts.clone()));
    }
    println!("null");

    requests.next::<Value>().await?;
    let lock = || counts.lock().expect("counting never panics");
    lock().frame_age_micros.reset();
    let (started, cpu) = (Instant::now(), ProcessTime::now());
    requests.next::<Value>().await?;
    let Counts { disconnects, frame_age_micros } = &*lock();
    let report = json!({
        "joined": players,
        "disconnects": disconnects,
        "frame_age_ms": Percentiles::of_micros(frame_age_micros),
        "generator_cpu_share": cpu.elapsed().div_duration_f64(started.elapsed()),
    });
    println!("{report}");
    Ok(())
}

async fn connect(
    config: ClientConfig,
    server: SocketAddr,
    players: usize,
) -> anyhow::Result<Vec<(SendStream, RecvStream)>> {
    let (endpoint, mut streams) = (Endpoint::client(LOOPBACK.into())?, Vec::new());
    for _ in 0..players {
        let connection = endpoint.connect_with(config.clone(), server, "localhost")?.await?;
        let (mut orders, frames) = connection.open_bi().await?;
        // The server learns of a stream from its first bytes.
        orders.write_all(&ORDER).await?;
        streams.push((orders, frames));
    }
    Ok(streams)
}

async fn give_orders(mut orders: SendStream) {
    let first = Instant::now() + ORDER_INTERVAL.mul_f64(rand::random());
    let mut turns = interval_at(first, ORDER_INTERVAL);
    turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        turns.tick().await;
        if orders.write_all(&ORDER).await.is_err() {
            return;
        }
    }
}

async fn read_frames(mut frames: RecvStream, counts: Arc<Mutex<Counts>>) {
    let lock = || counts.lock().expect("counting never panics");
    let mut frame = [0; FRAME_BYTES];
    while frames.read_exact(&mut frame).await.is_ok() {
        let due = u64::from_le_bytes(*frame.first_chunk().expect("a frame is longer"));
        lock().frame_age_micros.saturating_record(now_micros().saturating_sub(due));
    }
    lock().disconnects += 1;
}
