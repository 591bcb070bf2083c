//! The [`Client`]: a [`Session`] joined to real sockets.

use std::{
    io,
    ops::Deref,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use hearsay_protocol::{CloseCode, Order, Question, Secret};
use tokio::{
    runtime::{Builder, Handle},
    sync::{mpsc, oneshot},
    time::sleep_until,
};

use crate::{
    Login, OrderError, OrderId, Output, QuestionId, Session, Traffic, Trust, Update,
    link::{self, Arrival, Route},
};

/// How many packets' worth of frames may wait for the next poll.
const MAX_ARRIVALS: usize = 1024;

/// Where to connect, and as whom.
#[derive(Clone)]
pub struct Config {
    /// The server's host and UDP port, such as `127.0.0.1:4433` or `play.example.com:4433`.
    pub address: String,
    /// What the server must prove.
    pub trust: Trust,
    /// Who is joining.
    pub login: Login,
}

impl Config {
    /// Joins as a new guest.
    pub fn new(address: impl ToString, trust: Trust) -> Config {
        Config { address: address.to_string(), trust, login: Login::default() }
    }
}

/// A player's connection to a server. It dereferences to its [`Session`], which has the view,
/// the positions and the state. Dropping it leaves the game.
pub struct Client {
    session: Session,
    route: Arc<Route>,
    link: Option<LinkEnds>,
    runtime: Handle,
    /// Comes after `link`, so that the link has been told to hang up by the time this is dropped.
    thread: Option<NetworkThread>,
}

struct LinkEnds {
    sends: mpsc::UnboundedSender<Vec<u8>>,
    arrivals: mpsc::Receiver<(Arrival, Instant)>,
}

impl Client {
    /// Starts connecting on a thread of its own, and returns at once.
    pub fn connect(config: Config) -> io::Result<Client> {
        let (runtime, thread) = NetworkThread::start()?;
        let mut client = Client::connect_on(runtime, config)?;
        client.thread = Some(thread);
        Ok(client)
    }

    /// Starts connecting on a tokio runtime, which thousands of clients can share.
    pub fn connect_on(runtime: Handle, config: Config) -> io::Result<Client> {
        if config.address.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()) {
            let cause = format!("the address {:?} is not of the form host:port", config.address);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let route = Arc::new(Route::new(config.address, config.trust)?);
        let session = Session::new(config.login, Secret(rand::random()), Instant::now());
        let mut client = Client { session, route, link: None, runtime, thread: None };
        client.carry_out(Instant::now());
        Ok(client)
    }

    /// Applies whatever has arrived and says what it did. It never blocks. Call it every frame.
    pub fn poll(&mut self) -> Vec<Update> {
        while let Some(Ok((arrival, at))) = self.link.as_mut().map(|link| link.arrivals.try_recv())
        {
            self.handle(arrival, at);
        }
        self.carry_out(Instant::now());
        self.session.take_updates()
    }

    /// Waits until [`Client::poll`] may have something to do, which after [`Update::Closed`] is
    /// never. It is safe to cancel.
    pub async fn ready(&mut self) {
        let wake_at = self.session.wake_at();
        let link = self.link.as_mut();
        let arrival = tokio::select! {
            biased;
            Some(arrival) = async { Some(link?.arrivals.recv().await) } => arrival,
            () = async { sleep_until(wake_at.expect("checked below").into()).await }, if wake_at.is_some() => return,
            else => std::future::pending().await,
        };
        let stopped = || Arrival::Close(CloseCode::Left.because("the runtime has stopped"));
        let (arrival, at) = arrival.unwrap_or_else(|| (stopped(), Instant::now()));
        self.handle(arrival, at);
    }

    /// Sends an order at once. An [`Update::Order`] with the same id will tell its fate.
    pub fn order(&mut self, order: Order) -> Result<OrderId, OrderError> {
        let now = Instant::now();
        let id = self.session.order(order, now)?;
        self.carry_out(now);
        Ok(id)
    }

    /// Asks a question at once. One [`Update::Reply`] with the same id will follow.
    pub fn ask(&mut self, question: Question) -> Result<QuestionId, OrderError> {
        let now = Instant::now();
        let id = self.session.ask(question, now)?;
        self.carry_out(now);
        Ok(id)
    }

    /// What has been sent and received so far.
    pub fn traffic(&self) -> Traffic {
        self.route.count(|traffic| *traffic)
    }

    fn handle(&mut self, arrival: Arrival, at: Instant) {
        let outcome = match arrival {
            Arrival::Stream(bytes) => self.session.handle_stream(&bytes, at).map_err(Into::into),
            Arrival::Datagram(bytes) => {
                self.session.handle_datagram(&bytes, at).map_err(Into::into)
            }
            Arrival::Close(close) => Err(close),
        };
        if let Err(close) = outcome {
            self.link = None;
            self.session.handle_close(close, at);
        }
    }

    fn carry_out(&mut self, now: Instant) {
        self.route.awaits_answer.store(self.session.is_waiting(), Relaxed);
        while let Some(output) = self.session.poll_output(now) {
            match (output, &self.link) {
                (Output::Dial, _) => self.dial(),
                // If the link has ended, its close is waiting among the arrivals.
                (Output::Send(bytes), Some(link)) => drop(link.sends.send(bytes)),
                (Output::Send(_), None) => {}
            }
        }
    }

    fn dial(&mut self) {
        let (sends, to_send) = mpsc::unbounded_channel();
        let (arrived, arrivals) = mpsc::channel(MAX_ARRIVALS);
        self.runtime.spawn(link::run(self.route.clone(), to_send, arrived));
        self.link = Some(LinkEnds { sends, arrivals });
    }
}

impl Deref for Client {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

/// A runtime on a thread of its own, which ends when this is dropped.
pub(crate) struct NetworkThread(Option<(oneshot::Sender<()>, std::thread::JoinHandle<()>)>);

impl NetworkThread {
    pub fn start() -> io::Result<(Handle, NetworkThread)> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (stop, stopped) = oneshot::channel();
        let thread =
            std::thread::Builder::new().name("hearsay-client".into()).spawn(move || {
                runtime.block_on(async {
                    stopped.await.ok();
                    // One more turn for the tasks, in which a link says goodbye.
                    tokio::time::sleep(Duration::from_millis(1)).await;
                });
                runtime.shutdown_background();
            })?;
        Ok((handle, NetworkThread(Some((stop, thread)))))
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
