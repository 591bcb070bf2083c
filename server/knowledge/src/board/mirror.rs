//! The [`BoardMirror`]: what one player's client holds of a board, without a copy of it.

use super::{Entry, Known, Notebook, Picture, Version};

/// The watermark and own entries that a party had when its player was last sent its board.
#[derive(Clone, Debug, Default)]
pub struct BoardMirror {
    checksum: Option<u64>,
    identity: u64,
    watermark: Version,
    own: Notebook,
    cuts: u64,
}

/// What a client must do to its copy of the board. It drops lapsed entries unasked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoardChanges {
    /// Whether to drop every entry first.
    pub clear: bool,
    /// New and replaced entries in the order of keys, since the log's order is not theirs to know.
    pub entries: Vec<Entry>,
}

impl BoardMirror {
    /// Brings the mirror up to the picture of the player's party, if they have one, and returns
    /// what to send. On a quiet tick this is one comparison.
    #[inline]
    pub fn update(&mut self, picture: Option<Picture>) -> Option<BoardChanges> {
        if self.checksum == picture.map(Picture::checksum) { None } else { self.catch_up(picture) }
    }

    fn catch_up(&mut self, picture: Option<Picture>) -> Option<BoardChanges> {
        let Some(picture) = picture else {
            *self = BoardMirror::default();
            return Some(BoardChanges { clear: true, entries: Vec::new() });
        };
        let changes = if self.can_follow(picture) {
            BoardChanges { clear: false, entries: self.learnt(picture) }
        } else {
            let entries = picture.entries("").cloned().collect();
            BoardChanges { clear: self.checksum.is_some(), entries }
        };
        *self = BoardMirror {
            checksum: Some(picture.checksum()),
            identity: picture.party.identity,
            watermark: picture.watermark(),
            own: picture.own().clone(),
            cuts: picture.party.cuts.count,
        };
        (changes.clear || !changes.entries.is_empty()).then_some(changes)
    }

    /// Whether additions alone make the client's copy right. They do not if it holds an entry
    /// whose replacement lapsed before it could be sent, for then no trace of the key is left.
    fn can_follow(&self, picture: Picture) -> bool {
        let cuts = picture.party.cuts;
        self.checksum.is_some()
            && self.identity == picture.party.identity
            && self.watermark <= picture.watermark()
            && (cuts.count == self.cuts || cuts.count == self.cuts + 1 && picture.now < cuts.lapses)
    }

    fn learnt(&self, picture: Picture) -> Vec<Entry> {
        let read = picture.read_since(self.watermark).map(|record| &record.entry);
        let touched = read.chain(self.own.entries()).chain(picture.own().entries());
        let mut learnt: Vec<_> = touched
            .filter_map(|entry| picture.get(&entry.key))
            .filter(|&entry| self.own.get(&entry.key).is_none_or(|held| **held != *entry))
            .collect();
        learnt.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        learnt.dedup_by(|a, b| a.key == b.key);
        learnt.into_iter().cloned().collect()
    }
}
