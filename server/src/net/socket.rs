//! A UDP [`Socket`] that moves many connections' packets in each system call.

use std::{
    io::{self, IoSliceMut},
    net::SocketAddr,
};

use bytes::BytesMut;
use quinn::udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use quinn_proto::Transmit;
use socket2::{Domain, Type};
use tokio::{io::Interest, net::UdpSocket};

use super::Counters;

/// The kernel may join packets from one sender up to this size.
const SLOT_BYTES: usize = 1 << 16;
const SEND_BATCH: usize = 64;

/// Binds a socket for each shard, all on one port. Only Linux spreads packets over such sockets,
/// so other systems get one.
pub fn bind(
    mut address: SocketAddr,
    shards: u8,
    buffer_bytes: usize,
) -> io::Result<Vec<std::net::UdpSocket>> {
    let shards = if cfg!(target_os = "linux") { shards } else { 1 };
    let mut sockets = Vec::new();
    for index in 0..shards {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        socket.set_recv_buffer_size(buffer_bytes)?;
        socket.set_send_buffer_size(buffer_bytes)?;
        // The first socket shares its port only once it is bound. Otherwise a second server would
        // start without complaint and take half the packets.
        #[cfg(target_os = "linux")]
        socket.set_reuse_port(index > 0)?;
        socket.bind(&address.into())?;
        #[cfg(target_os = "linux")]
        socket.set_reuse_port(shards > 1)?;
        if index == 0 {
            let (receive_bytes, send_bytes) =
                (socket.recv_buffer_size()?, socket.send_buffer_size()?);
            tracing::info!(
                shards,
                asked_bytes = buffer_bytes,
                receive_bytes,
                send_bytes,
                "UDP buffers"
            );
        }
        let socket = std::net::UdpSocket::from(socket);
        address = socket.local_addr()?;
        sockets.push(socket);
    }
    Ok(sockets)
}

/// A datagram as it was received.
pub struct Packet {
    pub bytes: BytesMut,
    pub meta: RecvMeta,
}

/// Packets that wait to be sent together.
#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    packets: Vec<(usize, Transmit)>,
    /// Where quinn writes a packet, which must be at the start of a buffer.
    pub draft: Vec<u8>,
}

impl Outbox {
    /// Adds the packet in `draft`.
    pub fn post(&mut self, transmit: Transmit) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&self.draft[..transmit.size]);
        self.packets.push((start, transmit));
        self.draft.clear();
    }

    pub fn is_full(&self) -> bool {
        self.packets.len() >= SEND_BATCH
    }

    fn packet(&self, (start, transmit): &(usize, Transmit)) -> &[u8] {
        &self.bytes[*start..][..transmit.size]
    }
}

pub struct Socket {
    io: UdpSocket,
    state: UdpSocketState,
    slots: Vec<u8>,
}

impl Socket {
    pub fn new(socket: std::net::UdpSocket) -> io::Result<Socket> {
        let state = UdpSocketState::new((&socket).into())?;
        Ok(Socket {
            io: UdpSocket::from_std(socket)?,
            state,
            slots: vec![0; BATCH_SIZE * SLOT_BYTES],
        })
    }

    pub async fn readable(&self) {
        // An error would come up again in `receive`.
        self.io.readable().await.ok();
    }

    /// Takes one batch of what has arrived, and says whether more may be waiting.
    pub fn receive(&mut self, counters: &Counters, mut handle: impl FnMut(Packet)) -> bool {
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut slots = self.slots.chunks_mut(SLOT_BYTES);
        let mut slots: [IoSliceMut; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(slots.next().unwrap_or_default()));
        // This asks the kernel and not tokio, which learns of packets only when the thread idles.
        let count = match self.state.recv((&self.io).into(), &mut slots, &mut metas) {
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                self.io.try_io(Interest::READABLE, || Err::<(), _>(error)).ok();
                0
            }
            // Other errors are echoes of packets that went astray, which anybody can forge.
            Err(_) => return true,
        };
        for (slot, meta) in slots.iter().zip(metas).take(count) {
            counters.udp_bytes_received.add(meta.len);
            for bytes in slot[..meta.len].chunks(meta.stride.max(1)) {
                counters.packets_received.add(1);
                handle(Packet { bytes: bytes.into(), meta });
            }
        }
        count > 0
    }

    /// Sends everything in the outbox. It waits only if the kernel's buffer is full.
    pub async fn flush(&self, outbox: &mut Outbox, counters: &Counters) {
        counters.packets_sent.add(outbox.packets.len());
        counters.udp_bytes_sent.add(outbox.bytes.len());
        for mut rest in outbox.packets.chunk_by(|a, b| a.1.src_ip == b.1.src_ip) {
            while !rest.is_empty() {
                let sent = self.io.async_io(Interest::WRITABLE, || self.send(outbox, rest)).await;
                // A packet that the system refuses is as good as lost, and holds up no others.
                let sent =
                    sent.inspect_err(|error| tracing::debug!(%error, "cannot send a packet"));
                rest = &rest[sent.unwrap_or(1)..];
            }
        }
        outbox.bytes.clear();
        outbox.packets.clear();
    }

    /// Sends some packets that share a source address, and says how many.
    #[cfg(target_os = "linux")]
    fn send(&self, outbox: &Outbox, packets: &[(usize, Transmit)]) -> io::Result<usize> {
        use std::{io::IoSlice, net::IpAddr, os::fd::AsRawFd};

        use nix::{
            libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo},
            sys::socket::{ControlMessage, MsgFlags, MultiHeaders, SockaddrStorage, sendmmsg},
        };

        // A host with several addresses must reply from the one that the client wrote to.
        let (v4, v6);
        let (source, room) = match packets[0].1.src_ip {
            Some(IpAddr::V4(ip)) => {
                let ip = in_addr { s_addr: u32::from_ne_bytes(ip.octets()) };
                v4 = in_pktinfo { ipi_ifindex: 0, ipi_spec_dst: ip, ipi_addr: ip };
                (Some(ControlMessage::Ipv4PacketInfo(&v4)), Some(nix::cmsg_space!(in_pktinfo)))
            }
            Some(IpAddr::V6(ip)) => {
                v6 = in6_pktinfo { ipi6_ifindex: 0, ipi6_addr: in6_addr { s6_addr: ip.octets() } };
                (Some(ControlMessage::Ipv6PacketInfo(&v6)), Some(nix::cmsg_space!(in6_pktinfo)))
            }
            None => (None, None),
        };
        let (slices, targets): (Vec<_>, Vec<_>) = (packets.iter().take(SEND_BATCH))
            .map(|packet| {
                let target = SockaddrStorage::from(packet.1.destination);
                ([IoSlice::new(outbox.packet(packet))], Some(target))
            })
            .unzip();
        let mut headers = MultiHeaders::preallocate(slices.len(), room);
        let socket = self.io.as_raw_fd();
        let sent =
            sendmmsg(socket, &mut headers, &slices, &targets, source.as_slice(), MsgFlags::empty());
        Ok(sent?.count())
    }

    /// Sends the first of some packets.
    #[cfg(not(target_os = "linux"))]
    fn send(&self, outbox: &Outbox, packets: &[(usize, Transmit)]) -> io::Result<usize> {
        let Transmit { destination, src_ip, .. } = packets[0].1;
        let contents = outbox.packet(&packets[0]);
        let packet =
            quinn::udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        self.state.try_send((&self.io).into(), &packet).map(|()| 1)
    }
}
