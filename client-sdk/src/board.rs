//! The party's [`Board`] as typed data, with the age of each entry.

use std::time::Duration;

use hearsay_protocol::{
    Custom, Fact, FactKey, Replica, Tick,
    board::{Claim, Entry, Known, PartyStatus, Quest, Report, Sighting},
};

/// What the player's party knows of its guild's board. Import [`Known`] to look up keys, free
/// quests and the latest word of a target, as the party's own mind does.
///
/// ```
/// use hearsay_client::{Board, protocol::{Replica, board::Known}};
///
/// fn print_board(view: &Replica) {
///     let Some(board) = Board::of(view) else { return };
///     for (quest, age) in board.quests() {
///         let holder = board.claimant(&quest.name).unwrap_or("nobody");
///         println!("{}: {} gold, held by {holder}, {age:?} old", quest.text, quest.bounty);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Board<'a> {
    view: &'a Replica,
    party: &'a PartyStatus,
    tick_rate: u32,
}

impl<'a> Board<'a> {
    /// The board in a player's view, or `None` if they are in no party.
    pub fn of(view: &'a Replica) -> Option<Board<'a>> {
        let Fact::Party(party) = view.facts().get(&FactKey::Party)? else { return None };
        Some(Board { view, party, tick_rate: view.setting()?.tick_rate })
    }

    /// The party's members, its quest, and whether it is in touch.
    pub fn party(self) -> &'a PartyStatus {
        self.party
    }

    /// How long before the latest frame an entry was true.
    pub fn age(self, entry: &Entry) -> Duration {
        Duration::from_secs(self.now().since(entry.time)) / self.tick_rate.max(1)
    }

    /// Every notice, open or withdrawn, with its age.
    pub fn quests(self) -> impl Iterator<Item = (&'a Quest, Duration)> {
        self.aged("quest:", Entry::quest)
    }

    /// Every claim, with the age of its latest renewal.
    pub fn claims(self) -> impl Iterator<Item = (&'a Claim, Duration)> {
        self.aged("claim:", Entry::claim)
    }

    /// Every sighting, with its age.
    pub fn sightings(self) -> impl Iterator<Item = (&'a Sighting, Duration)> {
        self.aged("sighting:", Entry::sighting)
    }

    /// Every report, with its age.
    pub fn reports(self) -> impl Iterator<Item = (&'a Report, Duration)> {
        self.aged("report:", Entry::report)
    }

    /// Players' notes and the game's own records, with their ages.
    pub fn customs(self) -> impl Iterator<Item = (&'a Custom, Duration)> {
        self.aged("", Entry::custom)
    }

    fn aged<T: 'a>(
        self,
        prefix: &str,
        pick: fn(&Entry) -> Option<&T>,
    ) -> impl Iterator<Item = (&'a T, Duration)> {
        self.entries(prefix).filter_map(move |entry| Some((pick(entry)?, self.age(entry))))
    }
}

impl<'a> Known<'a> for Board<'a> {
    fn now(self) -> Tick {
        self.view.tick()
    }

    fn get(self, key: &str) -> Option<&'a Entry> {
        self.view.facts().get(&FactKey::Board(key.into())).and_then(entry)
    }

    fn entries(self, prefix: &str) -> impl Iterator<Item = &'a Entry> {
        let facts = self.view.facts().range(FactKey::Board(prefix.into())..);
        facts.map_while(move |(_, fact)| entry(fact).filter(|entry| entry.key.starts_with(prefix)))
    }
}

fn entry(fact: &Fact) -> Option<&Entry> {
    if let Fact::Board(entry) = fact { Some(entry) } else { None }
}
