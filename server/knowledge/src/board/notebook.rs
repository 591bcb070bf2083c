//! A [`Notebook`]: the latest first-hand entry on each key, kept by a party or an adventurer.

use std::sync::Arc;

use hearsay_protocol::Tick;
use serde::{Deserialize, Serialize};

use super::{Entry, retention::is_news};

/// One entry for each key, in the order of keys. Clones share their entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notebook(Vec<Arc<Entry>>);

impl Notebook {
    /// The entry on a key, whether or not it has lapsed.
    pub fn get(&self, key: &str) -> Option<&Arc<Entry>> {
        self.find(key).ok().map(|index| &self.0[index])
    }

    /// Every entry, whether or not it has lapsed.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.0
    }

    /// Keeps `entry` if it is the latest word on its key, and forgets what has lapsed.
    pub fn learn(&mut self, entry: Arc<Entry>, now: Tick) {
        if is_news(&entry, self.get(&entry.key).map(Arc::as_ref), now) {
            self.retain(|old| !old.is_expired(now));
            self.replace(entry);
        }
    }

    pub(super) fn replace(&mut self, entry: Arc<Entry>) -> Option<Arc<Entry>> {
        match self.find(&entry.key) {
            Ok(index) => Some(std::mem::replace(&mut self.0[index], entry)),
            Err(index) => {
                self.0.insert(index, entry);
                None
            }
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Entry) -> bool) {
        self.0.retain(|entry| keep(entry));
    }

    fn find(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.key.as_str().cmp(key))
    }
}
