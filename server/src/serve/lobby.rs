//! The [`Lobby`]: which of the network's peers is which of the realm's connections.

use std::collections::HashMap;

use hearsay_protocol::{Close, CloseCode, Greeting, codec};
use hearsay_sim::PlayerId;

use crate::{
    access::Applicant,
    net::{Delivery, Event, PeerId, Welcome},
    realm::{ConnectionId, Frames, Misconduct, Realm},
};

const MAX_QUEUED_INPUTS: usize = 20_000;

pub(super) struct Lobby {
    max_players: usize,
    connections: HashMap<PeerId, ConnectionId>,
    members: HashMap<PlayerId, PeerId>,
    welcomes: Vec<Welcome>,
    closes: Vec<(PeerId, Close)>,
}

impl Lobby {
    pub fn new(max_players: usize) -> Lobby {
        let (connections, members, welcomes, closes) = Default::default();
        Lobby { max_players, connections, members, welcomes, closes }
    }

    pub fn handle(&mut self, realm: &mut Realm, peer: PeerId, event: Event) {
        match (event, self.connections.get(&peer).copied()) {
            (Event::Join(applicant), _) => {
                if let Err(close) = self.join(realm, peer, *applicant) {
                    self.closes.push((peer, close));
                }
            }
            (Event::Message(message), Some(connection)) => {
                if let Err(misconduct) = realm.receive(connection, message) {
                    realm.disconnect(connection);
                    self.expel(connection, &misconduct);
                }
            }
            (Event::Leave, Some(connection)) => {
                realm.disconnect(connection);
                self.forget(connection);
                self.welcomes.retain(|welcome| welcome.peer != peer);
            }
            // The peer was refused or expelled, and has yet to hear of it.
            (_, None) => {}
        }
    }

    /// Closes a connection that the realm has already dropped.
    pub fn expel(&mut self, connection: ConnectionId, misconduct: &Misconduct) {
        let code = match misconduct {
            Misconduct::TooManyOrders
            | Misconduct::TooManyQuestions
            | Misconduct::TooManyResyncs => CloseCode::TooFast,
            Misconduct::ImpossibleProgress | Misconduct::ImpossibleOrderNumber => {
                CloseCode::Malformed
            }
            Misconduct::Expelled(_) => CloseCode::Kicked,
            Misconduct::Stalled => CloseCode::Stalled,
        };
        self.close(connection, code.because(misconduct));
    }

    /// All that is to be sent once a tick has been recorded.
    pub fn after_tick(&mut self, frames: Frames) -> Delivery {
        Delivery { welcomes: std::mem::take(&mut self.welcomes), frames, ..self.between_ticks() }
    }

    /// What can be sent while the world is paused.
    pub fn between_ticks(&mut self) -> Delivery {
        Delivery { closes: std::mem::take(&mut self.closes), ..Delivery::default() }
    }

    fn join(&mut self, realm: &mut Realm, peer: PeerId, applicant: Applicant) -> Result<(), Close> {
        let known = realm.identity(&applicant.name);
        let identity = applicant.admit(known)?;
        let (name, guest) = (identity.name.clone(), identity.guest);
        // A player whose old connection has yet to time out needs no second place.
        if self.members.len() >= self.max_players && !self.members.contains_key(&identity.id()) {
            let limit = self.max_players;
            return Err(
                CloseCode::Full.because(format!("the server has its limit of {limit} players"))
            );
        }
        // Only a tick empties the queue, so in a pause it would grow with every reconnection.
        if realm.queued_inputs().len() >= MAX_QUEUED_INPUTS {
            return Err(CloseCode::Full.because("the server is busy"));
        }
        let joined =
            realm.connect(identity).map_err(|refusal| CloseCode::Denied.because(refusal))?;
        if let Some(older) = joined.replaced {
            self.close(
                older,
                CloseCode::Replaced.because("this player joined on another connection"),
            );
        }
        let connection = joined.connection;
        self.connections.insert(peer, connection);
        self.members.insert(connection.player, peer);

        let mut greeting = Vec::new();
        let (last_order, answers) = (joined.last_order, joined.answers);
        codec::write_message(&Greeting { name: name.clone(), last_order, answers }, &mut greeting);
        self.welcomes.push(Welcome { peer, connection, name, guest, greeting });
        Ok(())
    }

    fn close(&mut self, connection: ConnectionId, close: Close) {
        let peer = self.forget(connection);
        self.closes.extend(peer.map(|peer| (peer, close)));
    }

    fn forget(&mut self, connection: ConnectionId) -> Option<PeerId> {
        let peer = self.members.remove(&connection.player)?;
        self.connections.remove(&peer);
        Some(peer)
    }
}
