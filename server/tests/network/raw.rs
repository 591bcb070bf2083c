//! A [`Raw`] QUIC client on stock quinn, which can send what the SDK never would.

use std::sync::Arc;

use hearsay_protocol::{Close, CloseCode, Hello, PROTOCOL_VERSION, Secret, codec};
use quinn::{
    ClientConfig, Connection, ConnectionError, Endpoint, RecvStream, SendStream, TransportConfig,
    crypto::rustls::QuicClientConfig,
};
use tokio::runtime::Runtime;

use super::rig::{PATIENCE, Rig};

pub fn hello() -> Hello {
    let secret = Secret(rand::random());
    Hello { version: PROTOCOL_VERSION, name: None, token: None, secret, returning: false }
}

pub fn message(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::write_message(value, &mut bytes);
    bytes
}

pub struct Raw {
    pub connection: Connection,
    runtime: Runtime,
}

impl Raw {
    pub fn connect(rig: &Rig) -> Raw {
        Raw::connect_with(rig, hearsay_protocol::ALPN, TransportConfig::default())
    }

    pub fn connect_with(rig: &Rig, protocol: &[u8], transport: TransportConfig) -> Raw {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let mut tls = rig.trust().tls_config().unwrap();
        tls.alpn_protocols = vec![protocol.to_vec()];
        let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
        config.transport_config(Arc::new(transport));
        let connection = runtime.block_on(async {
            let endpoint = Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
            endpoint.connect_with(config, rig.server.address(), "localhost").unwrap().await.unwrap()
        });
        Raw { connection, runtime }
    }

    pub fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime
            .block_on(async { tokio::time::timeout(PATIENCE, work).await.expect("gave up") })
    }

    /// Opens a stream and writes as much of `bytes` as the server will take.
    pub fn send(&self, bytes: &[u8]) -> (SendStream, RecvStream) {
        self.wait(async {
            let (mut send, receive) = self.connection.open_bi().await.unwrap();
            send.write_all(bytes).await.ok();
            (send, receive)
        })
    }

    /// Says hello, and then sends `bytes`.
    pub fn join(&self, bytes: &[u8]) -> (SendStream, RecvStream) {
        self.send(&[&message(&hello()), bytes].concat())
    }

    pub fn closed(&self) -> Close {
        match self.wait(self.connection.closed()) {
            ConnectionError::ApplicationClosed(close) => {
                CloseCode::from_number(close.error_code.into())
                    .because(String::from_utf8_lossy(&close.reason))
            }
            other => panic!("closed without a reason: {other}"),
        }
    }
}
