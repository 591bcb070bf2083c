//! The HTTP [`Thread`]: a bounded number of connections, over TLS if the operator gave a
//! certificate. It also keeps that certificate fresh.

use std::{
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, SystemTime},
};

use axum::Router;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;

use super::Tokens;
use crate::{net::Certificates, serve::Handle};

const MAX_CONNECTIONS: usize = 256;
/// For a TLS handshake, and then for the head of each request.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 << 10;
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

/// Serves until it is dropped, so that health checks are answered while the world is being saved.
pub struct Thread(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Thread {
    pub fn spawn(
        listener: std::net::TcpListener,
        tokens: Tokens,
        server: Handle,
    ) -> anyhow::Result<Thread> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _entered = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let certificates = server.certificates().clone();
        let tls = Arc::new(certificates.tls_config(&[b"http/1.1"])?);
        let tls = (!certificates.is_self_made()).then(|| TlsAcceptor::from(tls));
        runtime.spawn(accept(listener, tls, super::router(tokens, server)));
        runtime.spawn(keep_fresh(certificates));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("hearsay-http".into());
        Ok(Thread(Some((stop, thread.spawn(move || drop(runtime.block_on(stopped)))?))))
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

/// When there are too many connections the oldest gives way, so idle ones cannot keep out a
/// health check.
async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>, router: Router) {
    let (mut tasks, mut oldest_first) = (JoinSet::new(), std::collections::VecDeque::new());
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                oldest_first.push_back(tasks.spawn(open(stream, tls.clone(), router.clone())))
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept an HTTP connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
        while tasks.try_join_next().is_some() {}
        oldest_first.retain(|task| !task.is_finished());
        if oldest_first.len() > MAX_CONNECTIONS {
            oldest_first.pop_front().inspect(|task| task.abort());
        }
    }
}

async fn open(stream: TcpStream, tls: Option<TlsAcceptor>, router: Router) {
    stream.set_nodelay(true).ok();
    let Some(tls) = tls else { return serve(stream, router).await };
    if is_plain_and_local(&stream).await {
        return serve(stream, router).await;
    }
    if let Ok(Ok(stream)) = timeout(PATIENCE, tls.accept(stream)).await {
        serve(stream, router).await;
    }
}

/// `hearsay health` asks over loopback, where no name on the certificate would match.
async fn is_plain_and_local(stream: &TcpStream) -> bool {
    const TLS_HANDSHAKE: u8 = 22;
    let mut first = [0];
    stream.peer_addr().is_ok_and(|peer| peer.ip().to_canonical().is_loopback())
        && matches!(timeout(PATIENCE, stream.peek(&mut first)).await, Ok(Ok(1)))
        && first != [TLS_HANDSHAKE]
}

async fn serve(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router) {
    let served = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .await;
    served.unwrap_or_else(|error| tracing::trace!(%error, "an HTTP connection failed"));
}

async fn keep_fresh(certificates: Arc<Certificates>) {
    let mut last_fault = None;
    loop {
        sleep(REFRESH_INTERVAL).await;
        let fault = certificates.refresh(SystemTime::now()).err().map(|error| format!("{error:#}"));
        if let Some(fault) = fault.as_ref().filter(|_| fault != last_fault) {
            tracing::warn!("keeping the old certificate: {fault}");
        }
        last_fault = fault;
    }
}
