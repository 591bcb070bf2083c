//! One guild's [`Board`]: its log, and the watermark and own entries of each of its parties.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use hearsay_protocol::Tick;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Entry, Known, Picture, Record, Retention, Version,
    log::Log,
    party::{PartyBoard, cut},
    retention::is_news,
};

/// Names one party of one [`Board`], and no other afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartyId(u64);

/// A guild's log and its readers. A clone shares the log until one of the two changes it.
///
/// Methods that take a [`PartyId`] panic if it was removed or comes from another board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    /// How long things are kept. A change applies to entries made from then on.
    pub retention: Retention,
    identity: u64,
    log: Arc<Log>,
    parties: BTreeMap<PartyId, PartyBoard>,
    parties_added: u64,
    /// The watermarks of the parties that have no snapshot, for which the log must answer.
    readers: BTreeSet<(Version, PartyId)>,
}

impl Board {
    /// An empty board. Give each board of a world another name, by which mirrors tell them apart.
    pub fn new(name: &str, retention: Retention) -> Board {
        Board {
            retention,
            identity: xxh3_64(name.as_bytes()),
            log: Arc::default(),
            parties: BTreeMap::new(),
            parties_added: 0,
            readers: BTreeSet::new(),
        }
    }

    /// Adds a party that has read nothing.
    pub fn add_party(&mut self) -> PartyId {
        self.parties_added += 1;
        let id = PartyId(self.parties_added);
        let identity = xxh3_64_with_seed(&id.0.to_le_bytes(), self.identity);
        self.parties.insert(id, PartyBoard::new(identity));
        self.readers.insert((Version(0), id));
        id
    }

    /// Removes a party, and with it whatever it had not posted.
    pub fn remove_party(&mut self, id: PartyId) {
        if let Some(party) = self.parties.remove(&id) {
            self.readers.remove(&(party.watermark, id));
        }
    }

    /// Whether any party reads this board.
    pub fn has_parties(&self) -> bool {
        !self.parties.is_empty()
    }

    /// What a party knows.
    #[inline]
    pub fn picture(&self, party: PartyId, now: Tick) -> Picture<'_> {
        Picture { log: &self.log, party: &self.parties[&party], now }
    }

    /// The version of the latest entry.
    pub fn head(&self) -> Version {
        self.log.head()
    }

    /// The records that the log still holds, oldest first.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.log.records()
    }

    /// What the board itself says on a key.
    pub fn latest(&self, key: &str, now: Tick) -> Option<&Record> {
        self.log.get(key, self.head()).filter(|record| !record.entry.is_expired(now))
    }

    /// What the board itself says under keys that start with `prefix`, in the order of keys.
    pub fn entries(&self, prefix: &str, now: Tick) -> impl Iterator<Item = &Entry> {
        (self.log.starting_at(prefix, self.head()).map(|record| &*record.entry))
            .take_while(move |entry| entry.key.starts_with(prefix))
            .filter(move |entry| !entry.is_expired(now))
    }

    /// Writes straight to the log, as a clerk does. Returns false, having done nothing, if the
    /// entry has lapsed or the board has later word.
    pub fn post(&mut self, entry: Entry, now: Tick) -> bool {
        self.append(&Arc::new(self.retention.stamp(entry)), now)
    }

    /// Tells a party something, which it will post at its next reading. Returns the entry as
    /// kept, or `None` if it has lapsed or the party has later word.
    pub fn note(&mut self, id: PartyId, entry: Entry, now: Tick) -> Option<Arc<Entry>> {
        let entry = self.retention.stamp(entry);
        let picture = self.picture(id, now);
        let known = picture.get(&entry.key);
        if !is_news(&entry, known, now) {
            return None;
        }
        let lapses = known.and_then(|known| cut(known, Some(&entry), now));
        // A lapsed entry stays for as long as it hides an older one that has not lapsed.
        let is_spent = |own: &Entry| own.is_expired(now) && picture.version_of(&own.key).is_none();
        let spent: Vec<_> =
            picture.own().entries().iter().filter(|own| is_spent(own)).cloned().collect();

        let (party, entry) = (self.party_mut(id), Arc::new(entry));
        spent.iter().for_each(|gone| party.erase(gone));
        party.record_cut(lapses);
        party.write(Arc::clone(&entry));
        Some(entry)
    }

    /// A party in touch posts what the board lacks, then reads to the head. Returns what it posted.
    pub fn read(&mut self, id: PartyId, now: Tick) -> Vec<Arc<Entry>> {
        let party = &self.parties[&id];
        let watermark = party.watermark;
        if watermark == self.head() && party.own.entries().is_empty() {
            return Vec::new();
        }
        let mut posted = party.own.entries().to_vec();
        posted.retain(|entry| self.append(entry, now));

        let (lapses, head) = (self.soonest_cut(self.picture(id, now)), self.head());
        let party = self.party_mut(id);
        party.record_cut(lapses);
        party.catch_up(head);
        self.readers.remove(&(watermark, id));
        self.readers.insert((head, id));
        posted
    }

    /// Applies the history cap, then drops what nobody needs. Call it once a tick. It changes
    /// nothing that any party knows.
    pub fn tidy(&mut self, now: Tick) {
        while let Some(watermark) = self.overdue_watermark(now) {
            self.freeze(watermark, now);
        }
        let lowest = self.readers.first().map_or(self.head(), |(watermark, _)| *watermark);
        if self.log.needs_pruning(lowest, now) {
            let has_reader = |versions: Range<Version>| {
                let readers = (versions.start, PartyId(0))..(versions.end, PartyId(0));
                self.readers.range(readers).next().is_some()
            };
            Arc::make_mut(&mut self.log).prune(lowest, has_reader, now);
        }
    }

    fn append(&mut self, entry: &Arc<Entry>, now: Tick) -> bool {
        let latest = self.latest(&entry.key, now).map(|record| record.entry.as_ref());
        let is_news = is_news(entry, latest, now);
        if is_news {
            Arc::make_mut(&mut self.log).append(Arc::clone(entry), now);
        }
        is_news
    }

    /// The first tick at which a key will lapse early, for a party about to read to the head.
    fn soonest_cut(&self, picture: Picture) -> Option<Tick> {
        let now = picture.now;
        let cut_by = |key: &str, new: Option<&Record>| {
            cut(picture.get(key)?, new.map(|record| record.entry.as_ref()), now)
        };
        if picture.snapshot().is_some() {
            let known = picture.entries("");
            return known.filter_map(|old| cut_by(&old.key, self.latest(&old.key, now))).min();
        }
        let unread = self.log.between(picture.watermark(), self.head());
        unread.filter_map(|new| cut_by(&new.entry.key, Some(new))).min()
    }

    fn overdue_watermark(&self, now: Tick) -> Option<Version> {
        let cap_ticks = self.retention.history_cap_ticks?;
        let (lowest, _) = *self.readers.first()?;
        (self.log.first_posted_after(lowest)?.after(cap_ticks) <= now).then_some(lowest)
    }

    /// Gives the parties at one watermark a snapshot, which they share.
    fn freeze(&mut self, watermark: Version, now: Tick) {
        let records = self.log.starting_at("", watermark);
        let snapshot: Arc<[Record]> =
            records.filter(|record| !record.entry.is_expired(now)).cloned().collect();
        let frozen: Vec<_> =
            self.readers.extract_if(..=(watermark, PartyId(u64::MAX)), |_| true).collect();
        for (_, id) in frozen {
            self.party_mut(id).snapshot = Some(Arc::clone(&snapshot));
        }
    }

    fn party_mut(&mut self, id: PartyId) -> &mut PartyBoard {
        self.parties.get_mut(&id).expect("the party is on this board")
    }
}
