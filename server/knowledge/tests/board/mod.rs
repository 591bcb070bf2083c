//! Guild boards, without a server. One tick is one second throughout.

mod full_copy;
mod mirror;
mod news;
mod quests;
mod retention;
mod troll_story;

use hearsay_knowledge::board::*;
use hearsay_protocol::{Motion, Position, Tick};

fn board() -> Board {
    Board::new("guild", Retention::at_tick_rate(1))
}

fn east(metres: i32) -> Position {
    Position::from_metres(metres.into(), 0.0)
}

fn quest(name: &str, x: i32, bounty: u32, level: u32) -> Quest {
    let goal = Goal::Slay { target: name.into(), count: 1 };
    Quest { name: name.into(), text: String::new(), goal, at: east(x), bounty, level, open: true }
}

fn notice(time: u64, quest: Quest) -> Entry {
    Entry::new(Tick(time), Payload::Quest(quest))
}

fn withdrawal(time: u64, name: &str) -> Entry {
    notice(time, Quest { open: false, ..quest(name, 0, 0, 1) })
}

fn creature(name: &str, x: i32) -> Sighting {
    let (kind, name) = ("monster".into(), Some(name.into()));
    Sighting { dead: false, count: 1, kind, name, at: east(x), motion: Motion::default() }
}

fn seen(time: u64, sighting: Sighting) -> Entry {
    Entry::new(Tick(time), Payload::Sighting(sighting))
}

fn sighting(time: u64, name: &str, x: i32) -> Entry {
    seen(time, creature(name, x))
}

fn death(time: u64, name: &str) -> Entry {
    seen(time, Sighting { dead: true, ..creature(name, 0) })
}

fn report(time: u64, quest: &str, party: &str, progress: Progress) -> Entry {
    let report = Report { quest: quest.into(), party: party.into(), progress };
    Entry::new(Tick(time), Payload::Report(report))
}

fn versions(board: &Board) -> Vec<u64> {
    board.records().map(|record| record.version.0).collect()
}
