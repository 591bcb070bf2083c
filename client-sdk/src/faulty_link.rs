//! A [`FaultyLink`]: a UDP relay on loopback that behaves like a bad network, to test a game on.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::{Arc, Mutex},
    time::Duration,
};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tokio::{net::UdpSocket, runtime::Handle, sync::watch, time::timeout};

use crate::client::NetworkThread;

/// A client's path is forgotten after the server has sent nothing along it for this long.
const PATH_LIFETIME: Duration = Duration::from_secs(30);
const MAX_PACKET_BYTES: usize = 1500;

/// What happens to each packet, in each direction. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// The chance, from 0 to 1, that it is lost.
    pub loss: f64,
    /// The chance that it arrives twice.
    pub duplicates: f64,
    /// How long it takes: half the round trip.
    pub delay: Duration,
    /// Up to this much more, at random, which reorders packets.
    pub jitter: Duration,
}

/// Clients that connect to [`FaultyLink::address`] reach the server through it until it is dropped.
pub struct FaultyLink {
    address: SocketAddr,
    relay: Arc<Relay>,
    _running: watch::Sender<()>,
    _thread: Option<NetworkThread>,
}

struct Relay {
    server: SocketAddr,
    front: Arc<UdpSocket>,
    /// The socket that stands for each client at the server.
    paths: Mutex<HashMap<SocketAddr, Arc<UdpSocket>>>,
    chance: Mutex<(Faults, ChaCha8Rng)>,
    stopped: watch::Receiver<()>,
}

impl FaultyLink {
    /// Starts a link on a thread of its own. The seed decides which packets suffer.
    pub fn start(server: SocketAddr, faults: Faults, seed: u64) -> io::Result<FaultyLink> {
        let (runtime, thread) = NetworkThread::start()?;
        Ok(FaultyLink { _thread: Some(thread), ..Self::start_on(&runtime, server, faults, seed)? })
    }

    /// Starts a link on a tokio runtime.
    pub fn start_on(
        runtime: &Handle,
        server: SocketAddr,
        faults: Faults,
        seed: u64,
    ) -> io::Result<FaultyLink> {
        let _entered = runtime.enter();
        let front = bind(Ipv4Addr::LOCALHOST.into())?;
        let address = front.local_addr()?;
        let (running, stopped) = watch::channel(());
        let chance = Mutex::new((faults, ChaCha8Rng::seed_from_u64(seed)));
        let relay = Arc::new(Relay { server, front, paths: Mutex::default(), chance, stopped });
        relay.spawn(relay.clone().carry_from_clients());
        Ok(FaultyLink { address, relay, _running: running, _thread: None })
    }

    /// Where clients should connect.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Changes the faults from now on.
    pub fn set_faults(&self, faults: Faults) {
        self.relay.chance.lock().expect("the relay never panics").0 = faults;
    }

    /// Gives every client a new port as the server sees it, as a home router sometimes does.
    pub fn rebind(&self) {
        self.relay.paths.lock().expect("the relay never panics").clear();
    }
}

impl Relay {
    fn spawn(&self, work: impl Future<Output = io::Result<()>> + Send + 'static) {
        let mut stopped = self.stopped.clone();
        tokio::spawn(async move {
            tokio::select! { _ = work => {}, _ = stopped.changed() => {} }
        });
    }

    async fn carry_from_clients(self: Arc<Self>) -> io::Result<()> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        loop {
            // Windows reports here that an earlier packet found nobody listening.
            let Ok((len, client)) = self.front.recv_from(&mut buffer).await else { continue };
            self.pass(&buffer[..len], &self.path(client)?, self.server);
        }
    }

    fn path(self: &Arc<Self>, client: SocketAddr) -> io::Result<Arc<UdpSocket>> {
        let mut paths = self.paths.lock().expect("the relay never panics");
        if let Some(path) = paths.get(&client) {
            return Ok(path.clone());
        }
        let path = bind(match self.server {
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        })?;
        paths.insert(client, path.clone());
        self.spawn(self.clone().carry_to(client, path.clone()));
        Ok(path)
    }

    async fn carry_to(self: Arc<Self>, client: SocketAddr, path: Arc<UdpSocket>) -> io::Result<()> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok(Ok(len)) = timeout(PATH_LIFETIME, path.recv(&mut buffer)).await {
            self.pass(&buffer[..len], &self.front, client);
        }
        self.paths
            .lock()
            .expect("the relay never panics")
            .retain(|_, kept| !Arc::ptr_eq(kept, &path));
        Ok(())
    }

    fn pass(&self, packet: &[u8], from: &Arc<UdpSocket>, to: SocketAddr) {
        let (faults, random) = &mut *self.chance.lock().expect("the relay never panics");
        if random.random::<f64>() < faults.loss {
            return;
        }
        for _ in 0..=u8::from(random.random::<f64>() < faults.duplicates) {
            let delay = faults.delay + faults.jitter.mul_f64(random.random());
            let (packet, from) = (packet.to_vec(), from.clone());
            tokio::spawn(async move {
                if !delay.is_zero() {
                    tokio::time::sleep(delay).await;
                }
                from.send_to(&packet, to).await
            });
        }
    }
}

fn bind(ip: IpAddr) -> io::Result<Arc<UdpSocket>> {
    let socket = std::net::UdpSocket::bind((ip, 0))?;
    socket.set_nonblocking(true)?;
    Ok(Arc::new(UdpSocket::from_std(socket)?))
}
