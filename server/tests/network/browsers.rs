//! WebTransport, on the same port and protocol, with an independent client.

use std::time::Instant;

use hearsay_client::{Faults, Login, Output, Session, State};
use hearsay_protocol::{CloseCode, Heading, Order, Secret};
use web_transport_quinn::{
    ClientBuilder, ClientError, SessionError, WebTransportError,
    proto::{ConnectRequest, http::header::ORIGIN},
};

use super::rig::{PATIENCE, Rig};

async fn open(
    rig: &Rig,
    address: std::net::SocketAddr,
    origin: &str,
) -> Result<web_transport_quinn::Session, ClientError> {
    let hash = hex::decode(rig.server.certificates().hash()).unwrap();
    let client = ClientBuilder::new().with_server_certificate_hashes(vec![hash])?;
    let request = ConnectRequest::new(url::Url::parse(&format!("https://{address}/")).unwrap());
    client.connect(request.with_header(ORIGIN, origin.parse().unwrap())).await
}

fn run(test: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { tokio::time::timeout(PATIENCE, test).await.expect("gave up") });
}

#[test]
fn a_browser_plays_takes_frames_from_repeats_and_is_told_why_its_session_ends() {
    let rig = Rig::start();
    rig.hurry();
    let link = rig.link(Faults::default(), 5);
    run(async {
        let transport = open(&rig, link.address(), "http://localhost:4480").await.unwrap();
        let (mut send, mut receive) = transport.open_bi().await.unwrap();
        let mut session = Session::new(Login::default(), Secret([1; 32]), Instant::now());
        link.set_faults(Faults { loss: 0.1, ..Faults::default() });
        let (mut buffer, mut repeated_frames) = ([0; 4096], 0);
        while repeated_frames < 5 || session.view().seat().is_none() {
            while let Some(output) = session.poll_output(Instant::now()) {
                if let Output::Send(bytes) = output {
                    send.write_all(&bytes).await.unwrap();
                }
            }
            let tick = session.view().tick();
            tokio::select! {
                biased;
                repeat = transport.read_datagram() => {
                    session.handle_datagram(&repeat.unwrap(), Instant::now()).unwrap();
                    repeated_frames += u32::from(session.view().tick() > tick);
                }
                len = receive.read(&mut buffer) => {
                    session.handle_stream(&buffer[..len.unwrap().unwrap()], Instant::now()).unwrap();
                }
            }
            if *session.state() == State::Playing && session.unanswered() == 0 {
                let take = Order::Take { role: "walker".into() };
                let order =
                    session.view().seat().map_or(take, |_| Order::Walk(Heading(tick.0 as u8)));
                session.order(order, Instant::now()).unwrap();
            }
        }
        assert!(rig.server.players().iter().all(|player| player.browser));

        link.set_faults(Faults::default());
        rig.server.stop();
        let closed = transport.closed().await;
        let SessionError::WebTransportError(WebTransportError::Closed(code, reason)) = closed
        else {
            panic!("{closed:?}");
        };
        assert_eq!((code, &*reason), (CloseCode::Stopping as u32, "the server is stopping"));
    });
}

#[test]
fn another_sites_page_cannot_open_a_session() {
    let rig = Rig::start();
    run(async {
        assert!(open(&rig, rig.server.address(), "https://other.example").await.is_err())
    });
    assert_eq!(rig.server.counters().closes(CloseCode::Denied).get(), 1);
}
