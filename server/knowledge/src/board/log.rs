//! A guild's append-only [`Log`], which can answer for any version that somebody still stands at.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::{Bound, Range},
    sync::Arc,
};

use hearsay_protocol::Tick;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Entry;

/// A place in one guild's log. It counts every party's writes, so no player may be told one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub u64);

/// An entry as the log holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Its place in the log.
    pub version: Version,
    /// The version of the next entry on its key.
    pub replaced_by: Option<Version>,
    /// What it says.
    pub entry: Arc<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Log {
    head: Version,
    /// Each key's records, oldest first. The newest is the last to be dropped, so that a reader
    /// of an older one always finds the key among those unread.
    histories: BTreeMap<Arc<str>, History>,
    /// The key of each record, and when it was posted.
    postings: BTreeMap<Version, (Arc<str>, Tick)>,
    /// The versions of each replacement and of what it replaced, oldest first.
    replacements: VecDeque<(Version, Version)>,
    expiries: BTreeSet<(Tick, Version)>,
}

type History = SmallVec<Record, 1>;

fn record_at(history: &History, watermark: Version) -> Option<&Record> {
    let read = &history[..history.partition_point(|record| record.version <= watermark)];
    read.last().filter(|record| record.replaced_by.is_none_or(|next| next > watermark))
}

impl Log {
    pub fn head(&self) -> Version {
        self.head
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.postings.iter().filter_map(|(&version, (key, _))| self.get(key, version))
    }

    /// The newest record on a key at or below a watermark.
    pub fn get(&self, key: &str, watermark: Version) -> Option<&Record> {
        record_at(self.histories.get(key)?, watermark)
    }

    /// The newest record at or below a watermark on each key from `first` on.
    pub fn starting_at<'a>(
        &'a self,
        first: &str,
        watermark: Version,
    ) -> impl Iterator<Item = &'a Record> + use<'a> {
        let histories = self.histories.range::<str, _>((Bound::Included(first), Bound::Unbounded));
        histories.filter_map(move |(_, history)| record_at(history, watermark))
    }

    /// The records above `from` that are the newest on their key at `to`.
    pub fn between(&self, from: Version, to: Version) -> impl Iterator<Item = &Record> {
        let postings = self.postings.range(Version(from.0 + 1)..);
        postings.take_while(move |(version, _)| **version <= to).filter_map(
            move |(&version, (key, _))| self.get(key, to).filter(|found| found.version == version),
        )
    }

    /// When the oldest record above a watermark was posted.
    pub fn first_posted_after(&self, watermark: Version) -> Option<Tick> {
        self.postings.range(Version(watermark.0 + 1)..).next().map(|(_, (_, posted))| *posted)
    }

    pub fn append(&mut self, entry: Arc<Entry>, now: Tick) {
        self.head.0 += 1;
        let version = self.head;
        let known = self.histories.get_key_value(entry.key.as_str());
        let key = known.map_or_else(|| entry.key.as_str().into(), |(key, _)| Arc::clone(key));
        let history = self.histories.entry(Arc::clone(&key)).or_default();
        if let Some(previous) = history.last_mut() {
            previous.replaced_by = Some(version);
            self.replacements.push_back((version, previous.version));
        }
        self.expiries.extend(entry.expires.map(|expires| (expires, version)));
        self.postings.insert(version, (key, now));
        history.push(Record { version, replaced_by: None, entry });
    }

    /// Whether [`prune`](Self::prune) has anything to do.
    pub fn needs_pruning(&self, lowest_watermark: Version, now: Tick) -> bool {
        self.replacements.front().is_some_and(|(by, _)| *by <= lowest_watermark)
            || self.expiries.first().is_some_and(|(expires, _)| *expires <= now)
    }

    /// Drops what has lapsed, and what everybody has read the replacement of. `has_reader` says
    /// whether any party's watermark lies in a range.
    pub fn prune(
        &mut self,
        lowest_watermark: Version,
        has_reader: impl Fn(Range<Version>) -> bool,
        now: Tick,
    ) {
        let read = self.replacements.partition_point(|(by, _)| *by <= lowest_watermark);
        let replaced = self.replacements.drain(..read).map(|(_, replaced)| replaced);
        let lapsed = self.expiries.extract_if(..=(now, Version(u64::MAX)), |_| true);
        let due = replaced.chain(lapsed.map(|(_, version)| version));
        let keys: BTreeSet<_> =
            due.filter_map(|version| Some(Arc::clone(&self.postings.get(&version)?.0))).collect();
        for key in keys {
            self.prune_key(&key, lowest_watermark, &has_reader, now);
        }
        // A party that never reads would otherwise let this queue grow for ever.
        if self.replacements.len() > 2 * self.postings.len() {
            self.replacements.retain(|(_, replaced)| self.postings.contains_key(replaced));
        }
    }

    fn prune_key(
        &mut self,
        key: &str,
        lowest_watermark: Version,
        has_reader: impl Fn(Range<Version>) -> bool,
        now: Tick,
    ) {
        let Some(history) = self.histories.get_mut(key) else { return };
        let is_over = history.last().is_some_and(|newest| newest.entry.is_expired(now));
        let mut any_kept = false;
        history.retain(|record| {
            let keep = match record.replaced_by {
                Some(by) if by <= lowest_watermark || record.entry.is_expired(now) => false,
                // Open notices never lapse, so those of a finished key go unless somebody knows them.
                Some(by) => !is_over || has_reader(record.version..by),
                None => !is_over || any_kept,
            };
            any_kept |= keep;
            if !keep {
                self.postings.remove(&record.version);
                if let Some(expires) = record.entry.expires {
                    self.expiries.remove(&(expires, record.version));
                }
            }
            keep
        });
        if history.is_empty() {
            self.histories.remove(key);
        } else if history.len() * 4 <= history.capacity() {
            history.shrink_to_fit();
        }
    }
}
