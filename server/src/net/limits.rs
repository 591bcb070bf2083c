//! Every bound on what a client can make the server hold or do. quinn's defaults are far looser.

use std::{sync::Arc, time::Duration};

use hearsay_protocol::{ALPN, MAX_MESSAGE_BYTES, Rate};
use quinn::{AckFrequencyConfig, ServerConfig, TransportConfig, crypto::rustls::QuicServerConfig};

use super::{Certificates, congestion};

/// From a connection's first packet to its hello.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// With this many connections on a shard yet to say hello, new ones must prove their address.
pub const VALIDATE_ABOVE_HANDSHAKES: usize = 64;
/// With this many, new ones are turned away.
pub const MAX_HANDSHAKES: usize = 2048;
/// Connections from one address other than loopback, unless the operator gives another limit.
pub const MAX_PER_ADDRESS: u32 = 256;
/// An address with this many connections must prove itself for more, so that forged packets
/// cannot use up somebody else's share.
pub const VALIDATE_ABOVE_PER_ADDRESS: u32 = 8;
/// How much may wait for a client that does not read, beyond its largest frame and the send window.
pub const MAX_BACKLOG_BYTES: usize = 128 << 10;
/// Events that may wait for the tick thread.
pub const MAX_INBOX_EVENTS: usize = 1 << 17;
/// Ticks that may wait for a shard.
pub const MAX_DELIVERIES: usize = 256;
/// Packets that other shards may have passed to it.
pub const MAX_STRAYS: usize = 256;

/// Packets of any kind, which cost time even when they carry no message.
pub const PACKETS: Rate = Rate { per_second: 2000, burst: 4000 };

const RECEIVE_WINDOW_BYTES: u32 = 4 * MAX_MESSAGE_BYTES as u32;
const SEND_WINDOW_BYTES: u64 = 256 << 10;

pub fn server_config(
    certificates: &Arc<Certificates>,
    idle_timeout: Duration,
) -> anyhow::Result<ServerConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(8u8.into()).reordering_threshold(1u8.into());
    let mut transport = TransportConfig::default();
    transport
        // The game's stream, and for a browser the session's and HTTP/3's own.
        .max_concurrent_bidi_streams(2u8.into())
        .max_concurrent_uni_streams(4u8.into())
        .stream_receive_window(RECEIVE_WINDOW_BYTES.into())
        .receive_window((2 * RECEIVE_WINDOW_BYTES).into())
        .send_window(SEND_WINDOW_BYTES)
        // Clients send no datagrams, but browsers insist on being allowed to.
        .datagram_receive_buffer_size(Some(1500))
        .datagram_send_buffer_size(4096)
        .max_idle_timeout(Some(idle_timeout.try_into()?))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(congestion::Factory::default()));

    let tls = certificates.tls_config(&[ALPN, b"h3"])?;
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config
        .transport_config(Arc::new(transport))
        .max_incoming(2 * MAX_HANDSHAKES)
        .incoming_buffer_size(8 << 10)
        .incoming_buffer_size_total(8 << 20);
    Ok(config)
}
