//! Which shard a packet belongs to.
//!
//! The kernel picks a socket by the sender's address, which changes when a router hands out a new
//! port or a phone leaves Wi-Fi. So each connection id begins with the number of its shard.

use std::time::Duration;

use quinn_proto::{ConnectionId, ConnectionIdGenerator};

/// The shard's number and five random bytes. Every packet from a client carries one.
const ID_BYTES: usize = 6;

pub struct ShardIds(pub u8);

impl ConnectionIdGenerator for ShardIds {
    fn generate_cid(&mut self) -> ConnectionId {
        let mut id: [u8; ID_BYTES] = rand::random();
        id[0] = self.0;
        ConnectionId::new(&id)
    }

    fn cid_len(&self) -> usize {
        ID_BYTES
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}

/// The shard that a packet names. Packets of a handshake have a long header and stay where they land.
pub fn owner(packet: &[u8]) -> Option<u8> {
    const LONG_HEADER: u8 = 0x80;
    let &[flags, shard] = packet.first_chunk()?;
    (flags & LONG_HEADER == 0).then_some(shard)
}
