//! A party's [`Picture`] of its board: the one answer to what it knows, for minds, routes,
//! threat maps and players alike.

use hearsay_protocol::Tick;

use super::{Entry, Known, Notebook, Record, Version, log::Log, party::PartyBoard};

/// What one party knows at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub(super) log: &'a Log,
    pub(super) party: &'a PartyBoard,
    pub(super) now: Tick,
}

impl<'a> Known<'a> for Picture<'a> {
    fn now(self) -> Tick {
        self.now
    }

    /// What the party knows of a key: its own entry if that was true later, and otherwise the
    /// log's newest at or below its watermark.
    fn get(self, key: &str) -> Option<&'a Entry> {
        let entry = self.party.own.get(key).or_else(|| Some(&self.record(key)?.entry));
        entry.map(AsRef::as_ref).filter(|entry| !entry.is_expired(self.now))
    }

    fn entries(self, prefix: &str) -> impl Iterator<Item = &'a Entry> {
        let own = self.party.own.entries();
        let mut own = &own[own.partition_point(|entry| entry.key.as_str() < prefix)..];
        let mut read = self.records_from(prefix).map(|record| &record.entry).peekable();
        let merged = std::iter::from_fn(move || {
            let Some((next_own, rest)) = own.split_first() else { return read.next() };
            read.next_if(|entry| entry.key < next_own.key).or_else(|| {
                read.next_if(|entry| entry.key == next_own.key);
                own = rest;
                Some(next_own)
            })
        });
        merged
            .map(AsRef::as_ref)
            .take_while(move |entry| entry.key.starts_with(prefix))
            .filter(move |entry| !entry.is_expired(self.now))
    }
}

impl<'a> Picture<'a> {
    /// The version of the entry that the party has read on a key.
    pub fn version_of(self, key: &str) -> Option<Version> {
        let record = self.record(key).filter(|record| !record.entry.is_expired(self.now));
        record.map(|record| record.version)
    }

    /// The last version that the party read.
    pub fn watermark(self) -> Version {
        self.party.watermark
    }

    /// What the party has learnt since, and will post at its next reading.
    pub fn own(self) -> &'a Notebook {
        &self.party.own
    }

    /// The party's private snapshot, if the history cap has given it one.
    pub fn snapshot(self) -> Option<&'a [Record]> {
        self.party.snapshot.as_deref()
    }

    /// Changes whenever the party may have learnt something. It must stay on the server.
    #[inline]
    pub fn checksum(self) -> u64 {
        self.party.checksum
    }

    /// The records that the party has read and that are newer than `version`.
    pub(super) fn read_since(self, version: Version) -> impl Iterator<Item = &'a Record> {
        let frozen = self.snapshot().unwrap_or_default().iter();
        let live = self.snapshot().is_none().then(|| self.log.between(version, self.watermark()));
        frozen.filter(move |record| record.version > version).chain(live.into_iter().flatten())
    }

    fn record(self, key: &str) -> Option<&'a Record> {
        let Some(snapshot) = self.snapshot() else { return self.log.get(key, self.watermark()) };
        let index = snapshot.binary_search_by(|record| record.entry.key.as_str().cmp(key));
        index.ok().map(|index| &snapshot[index])
    }

    fn records_from(self, first: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        let frozen = self.snapshot().unwrap_or_default();
        let skipped = frozen.partition_point(|record| record.entry.key.as_str() < first);
        let live = self.snapshot().is_none().then(|| self.log.starting_at(first, self.watermark()));
        frozen[skipped..].iter().chain(live.into_iter().flatten())
    }
}
