//! The little of HTTP/3 that stands between a [`Browser`] and the game's stream.
//!
//! The server sends its settings, accepts one CONNECT request, and takes the session's first
//! stream as the game's. From there a browser is served like any other client.

use hearsay_protocol::{Close, CloseCode};
use quinn_proto::{Connection, Dir, StreamId};
use web_transport_proto::{
    Capsule, ConnectError, ConnectRequest, ConnectResponse, Frame, Settings, VarInt, http,
};

use super::peer::read_stream;

const MAX_REQUEST_BYTES: usize = 8 << 10;
const MAX_REASON_BYTES: usize = 512;

/// The pages that may open a session. Any other site's could otherwise use its visitors' browsers
/// to join a server on their own machine or network.
pub struct Origins {
    /// Whether the server listens on loopback, where a page's own host name proves nothing:
    /// its owner can point that name at 127.0.0.1.
    pub is_local: bool,
    /// Origins that the operator has named.
    pub allowed: Vec<String>,
}

impl Origins {
    fn permit(&self, origin: &str, server_host: Option<&str>) -> bool {
        let uri = origin.parse::<http::Uri>().ok();
        let host = uri.as_ref().and_then(|uri| uri.host());
        matches!(host, Some("localhost" | "127.0.0.1" | "[::1]"))
            || (!self.is_local && host.is_some() && host == server_host)
            || self
                .allowed
                .iter()
                .any(|named| named.trim_end_matches('/').eq_ignore_ascii_case(origin))
    }
}

/// One browser's WebTransport session.
#[derive(Default)]
pub struct Browser {
    /// The stream of the CONNECT request, whose id also names the session.
    session: Option<StreamId>,
    is_accepted: bool,
    stream: Option<StreamId>,
    has_stream_header: bool,
    /// The start of the request, and later of the game's stream.
    unread: Vec<u8>,
    datagram_header: Vec<u8>,
}

impl Browser {
    /// HTTP/3's code for an orderly close.
    pub const NO_ERROR: u32 = 0x100;

    pub fn new(connection: &mut Connection) -> Result<Browser, Close> {
        let (mut settings, mut bytes) = (Settings::default(), Vec::new());
        settings.enable_webtransport(1);
        settings.encode(&mut bytes);
        let control = connection.streams().open(Dir::Uni);
        write(
            connection,
            control.ok_or_else(|| malformed("no control stream is allowed"))?,
            &bytes,
        )?;
        Ok(Browser::default())
    }

    /// What each datagram of this session begins with.
    pub fn datagram_header(&self) -> &[u8] {
        &self.datagram_header
    }

    /// Reads what has arrived. Once the game's stream is open, gives it, with whatever had to be
    /// read of it in `first_bytes`.
    pub fn advance(
        &mut self,
        connection: &mut Connection,
        origins: &Origins,
        first_bytes: &mut Vec<u8>,
    ) -> Result<Option<StreamId>, Close> {
        self.session = self.session.or_else(|| connection.streams().accept(Dir::Bi));
        let Some(session) = self.session else { return Ok(None) };
        if !self.is_accepted {
            read_stream(connection, session, &mut self.unread)?;
            self.answer_request(connection, session, origins)?;
        }
        if !self.is_accepted {
            return Ok(None);
        }
        // Nothing more that comes on the session's stream matters, except its end.
        read_stream(connection, session, &mut Vec::new())?;

        self.stream = self.stream.or_else(|| connection.streams().accept(Dir::Bi));
        if let Some(stream) = self.stream.filter(|_| !self.has_stream_header) {
            read_stream(connection, stream, &mut self.unread)?;
            let mut rest = &self.unread[..];
            if let (Ok(kind), Ok(owner)) = (Frame::decode(&mut rest), VarInt::decode(&mut rest)) {
                if kind != Frame::WEBTRANSPORT || owner.into_inner() != u64::from(session) {
                    return Err(malformed("the stream is not the session's"));
                }
                first_bytes.extend_from_slice(rest);
                (self.has_stream_header, self.unread) = (true, Vec::new());
            }
        }
        Ok(self.stream.filter(|_| self.has_stream_header))
    }

    /// Tells the page why its session is over, and says whether there was one to tell.
    pub fn close(&mut self, close: &Close, connection: &mut Connection) -> bool {
        let Some(session) = self.session.filter(|_| self.is_accepted) else { return false };
        let reason = close.text[..close.text.floor_char_boundary(MAX_REASON_BYTES)].to_owned();
        let (mut capsule, mut frame) = (Vec::new(), Vec::new());
        Capsule::CloseWebTransportSession { code: close.code as u32, reason }.encode(&mut capsule);
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
        frame.append(&mut capsule);
        !connection.is_closed()
            && write(connection, session, &frame).is_ok()
            && connection.send_stream(session).finish().is_ok()
    }

    fn answer_request(
        &mut self,
        connection: &mut Connection,
        session: StreamId,
        origins: &Origins,
    ) -> Result<(), Close> {
        let request = match ConnectRequest::decode(&mut &self.unread[..]) {
            Err(ConnectError::UnexpectedEnd) if self.unread.len() < MAX_REQUEST_BYTES => {
                return Ok(());
            }
            request => request.map_err(malformed)?,
        };
        if let Some(origin) = request.headers.get(http::header::ORIGIN)
            && !origins.permit(origin.to_str().unwrap_or_default(), request.url.host_str())
        {
            let cause = format!("pages from {origin:?} may not connect; see --allow-origin");
            return Err(CloseCode::Denied.because(cause));
        }
        let mut response = Vec::new();
        ConnectResponse::new(http::StatusCode::OK).encode(&mut response).map_err(malformed)?;
        write(connection, session, &response)?;
        // A datagram names its session by a quarter of the stream's id, which is its index.
        VarInt::from_u32(session.index() as u32).encode(&mut self.datagram_header);
        (self.is_accepted, self.unread) = (true, Vec::new());
        Ok(())
    }
}

fn write(connection: &mut Connection, stream: StreamId, bytes: &[u8]) -> Result<(), Close> {
    let is_whole = connection.send_stream(stream).write(bytes) == Ok(bytes.len());
    is_whole.then_some(()).ok_or_else(|| malformed("the client's window is too small"))
}

fn malformed(cause: impl std::fmt::Display) -> Close {
    CloseCode::Malformed.because(format!("not a WebTransport session: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_named_and_the_servers_own_pages_may_connect() {
        let origins =
            |is_local| Origins { is_local, allowed: vec!["https://Game.example/".into()] };
        let permit = |is_local, origin| origins(is_local).permit(origin, Some("realm.example"));
        assert!(permit(true, "http://localhost:4480") && permit(true, "https://game.example"));
        assert!(permit(false, "https://realm.example:4480"));
        assert!(!permit(true, "https://realm.example"));
        assert!(!permit(false, "https://other.example") && !permit(false, "null"));
    }
}
