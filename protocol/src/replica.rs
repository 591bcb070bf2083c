//! A client's copy of its view, the [`Replica`], kept current by applying frames.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;

use crate::{
    Actor, Answer, CopyHash, Custom, DecodeError, Event, Fact, FactKey, Label, Part, Reply, Seat,
    Setting, Tick, bits::BitReader, codec, frame::SKIP_ORDER, sight,
};

/// Everything that one player has been told and that still holds.
#[derive(Clone, Debug, Default)]
pub struct Replica {
    setting: Option<Arc<Setting>>,
    tick: Tick,
    seat: Option<Seat>,
    actors: Vec<Actor>,
    last_entered: Label,
    facts: BTreeMap<FactKey, Fact>,
    version: u64,
}

/// One thing that a frame did to a [`Replica`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Change {
    /// The copy was dropped and starts afresh. Forget every label.
    Reset,
    /// The map and catalogue arrived or were replaced.
    Setting,
    /// The player's actor, its pace or its steering changed.
    Seat,
    /// An actor came into sight.
    Entered(Label),
    /// A seen actor changed other than by keeping its motion.
    Changed(Label),
    /// An actor left sight.
    Left(Label),
    /// A fact was learnt or replaced.
    Learnt(FactKey),
    /// A fact was forgotten, or lapsed.
    Forgot(FactKey),
    /// An order was answered.
    Answer(Answer),
    /// A question was replied to.
    Reply(Reply),
    /// A row for the journal.
    Event(Event),
    /// Frames were skipped because this client read too slowly. See [`Part::Gap`].
    Gap {
        /// Orders up to this number that have no answer by now were not applied.
        ignored_through: u64,
    },
    /// The copy was compared with the server's hash of it.
    Checked {
        /// If false the copy is wrong: send [`ClientMessage::Resync`](crate::ClientMessage::Resync).
        matches: bool,
    },
}

impl Replica {
    /// The map and catalogue, once the first frame has come.
    pub fn setting(&self) -> Option<&Arc<Setting>> {
        self.setting.as_ref()
    }

    /// The tick of the latest frame.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whom the player controls.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The actors in sight, in the order that they entered.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// The actor in sight with this label.
    pub fn actor(&self, label: Label) -> Option<&Actor> {
        self.actors.iter().find(|actor| actor.label == label)
    }

    /// What the side knows beyond its sight.
    pub fn facts(&self) -> &BTreeMap<FactKey, Fact> {
        &self.facts
    }

    /// The game's own state of this name, if it was declared for this player, their side or everyone.
    pub fn note(&self, name: &str) -> Option<&Custom> {
        match self.facts.get(&FactKey::Note(name.to_owned()))? {
            Fact::Note(note) => Some(note),
            _ => None,
        }
    }

    /// The version of the latest change in knowledge.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Applies the body of the next frame, and appends what it did to `changes`.
    ///
    /// After an error the copy is unusable and the connection should end.
    pub fn apply(&mut self, frame: &[u8], changes: &mut Vec<Change>) -> Result<(), DecodeError> {
        let mut bits = BitReader::new(frame);
        match bits.number(1)? {
            0 => {
                *self = Replica { tick: Tick(bits.number(0)?), ..Replica::default() };
                changes.push(Change::Reset);
            }
            gap => self.tick.0 = self.tick.0.saturating_add(gap),
        }
        self.read_changes(&mut bits, changes)?;
        self.read_entries(&mut bits, changes)?;
        if !bits.aligned().is_empty() {
            for part in codec::decode_in_frame::<Vec<Part>>(bits.aligned())? {
                self.apply_part(part, changes);
            }
        }
        self.drop_expired(changes);
        Ok(())
    }

    fn read_changes(
        &mut self,
        bits: &mut BitReader,
        changes: &mut Vec<Change>,
    ) -> Result<(), DecodeError> {
        let (mut next, mut any_left) = (0, false);
        while let Some(skipped) = bits.number(SKIP_ORDER)?.checked_sub(1) {
            let index = usize::try_from(skipped).unwrap_or(usize::MAX).saturating_add(next);
            let held = self.actors.get_mut(index);
            let held =
                held.ok_or_else(|| DecodeError::malformed("a change names no held actor"))?;
            if sight::read_change(bits, held, self.tick)? {
                changes.push(Change::Changed(held.label));
            } else {
                changes.push(Change::Left(std::mem::replace(&mut held.label, Label::UNSEEN)));
                any_left = true;
            }
            next = index + 1;
        }
        if any_left {
            self.actors.retain(|actor| actor.label != Label::UNSEEN);
        }
        Ok(())
    }

    fn read_entries(
        &mut self,
        bits: &mut BitReader,
        changes: &mut Vec<Change>,
    ) -> Result<(), DecodeError> {
        while bits.flag()? {
            self.last_entered.0 = self.last_entered.0.wrapping_add_signed(bits.signed(0)? + 1);
            let mut actor = Actor { label: self.last_entered, ..Actor::default() };
            sight::read_entry(bits, &mut actor, self.tick)?;
            changes.push(Change::Entered(actor.label));
            self.actors.push(actor);
        }
        Ok(())
    }

    fn apply_part(&mut self, part: Part, changes: &mut Vec<Change>) {
        match part {
            Part::Setting(setting) => {
                self.setting = Some(setting);
                changes.push(Change::Setting);
            }
            Part::Seat(seat) => {
                self.seat = seat;
                changes.push(Change::Seat);
            }
            Part::Answer(answer) => changes.push(Change::Answer(answer)),
            Part::Reply(reply) => changes.push(Change::Reply(reply)),
            Part::Knowledge { version, clear_board, changes: facts } => {
                self.version = version;
                if clear_board {
                    self.forget(|fact| matches!(fact, Fact::Board(_)), changes);
                }
                facts.into_iter().for_each(|(key, fact)| self.set_fact(key, fact, changes));
            }
            Part::Event(event) => changes.push(Change::Event(event)),
            Part::Gap { ignored_through } => changes.push(Change::Gap { ignored_through }),
            Part::Hash(hash) => changes.push(Change::Checked { matches: self.hash().0 == hash }),
        }
    }

    fn set_fact(&mut self, key: FactKey, fact: Option<Fact>, changes: &mut Vec<Change>) {
        if let Some(fact) = fact {
            self.facts.insert(key.clone(), fact);
            changes.push(Change::Learnt(key));
        } else if self.facts.remove(&key).is_some() {
            changes.push(Change::Forgot(key));
        }
    }

    fn drop_expired(&mut self, changes: &mut Vec<Change>) {
        let now = self.tick;
        self.forget(|fact| fact.is_expired(now), changes);
    }

    fn forget(&mut self, is_gone: impl Fn(&Fact) -> bool, changes: &mut Vec<Change>) {
        let gone = self.facts.extract_if(.., |_, fact| is_gone(fact));
        changes.extend(gone.map(|(key, _)| Change::Forgot(key)));
    }

    /// The hash that the server's mirror of this copy has.
    pub fn hash(&self) -> CopyHash {
        let mut hash = CopyHash::default();
        self.actors.iter().for_each(|actor| hash.add_actor(actor, self.tick));
        let current = self.facts.values().filter(|fact| !fact.is_expired(self.tick));
        current.for_each(|fact| hash.add_fact(fact));
        hash
    }
}
