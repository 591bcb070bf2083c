//! What a shared log saves over a copy of the board for each party, what a reading costs, and
//! where the history cap pays. One tick is one second.

use std::{collections::BTreeMap, hint::black_box, time::Instant};

use hearsay_knowledge::board::*;
use hearsay_protocol::{Position, Tick};

const CHANGES_A_SECOND: u64 = 3;

/// A guild in which each party reads every one to two minutes, unless it is lost.
struct Guild {
    board: Board,
    parties: Vec<PartyId>,
    keys: u64,
    changes: u64,
    now: Tick,
}

impl Guild {
    fn new(parties: usize, keys: u64, history_cap_ticks: Option<u32>) -> Guild {
        let retention = Retention { history_cap_ticks, ..Retention::at_tick_rate(1) };
        let mut board = Board::new("guild", retention);
        let parties = (0..parties).map(|_| board.add_party()).collect();
        let mut guild = Guild { board, parties, keys, changes: 0, now: Tick(0) };
        guild.change(keys);
        guild.parties.iter().for_each(|party| drop(guild.board.read(*party, guild.now)));
        guild
    }

    fn change(&mut self, count: u64) {
        for _ in 0..count {
            self.changes += 1;
            let name = format!("job-{}", self.changes * 7 % self.keys);
            let quest = Quest {
                text: format!("Clear the road of whatever waits at {name}"),
                goal: Goal::Slay { target: "wolf".into(), count: 3 },
                name,
                at: Position::default(),
                bounty: self.changes as u32,
                level: 1,
                open: true,
            };
            self.board.post(Entry::new(self.now, Payload::Quest(quest)), self.now);
        }
    }

    /// Runs for an hour. The first `lost` parties stop reading, each at another second.
    fn live(mut self, lost: usize) -> Guild {
        for second in 1..=3600 {
            self.now = Tick(second as u64);
            self.change(CHANGES_A_SECOND);
            for (index, party) in self.parties.iter().enumerate() {
                let is_lost = index < lost && second > 120 + 7 * index;
                if !is_lost && (second + index) % (60 + index % 61) == 0 {
                    self.board.read(*party, self.now);
                }
            }
            self.board.tidy(self.now);
        }
        self
    }

    fn pictures(&self) -> impl Iterator<Item = Picture<'_>> {
        self.parties.iter().map(|party| self.board.picture(*party, self.now))
    }
}

/// Builds something, and returns it with the KiB that it holds on the heap.
fn weigh<T>(build: impl FnOnce() -> T) -> (T, f64) {
    let mut built = None;
    let bytes = allocation_counter::measure(|| built = Some(build())).bytes_current;
    (built.expect("the closure ran"), bytes as f64 / 1024.0)
}

fn memory(parties: usize, keys: u64) {
    let (guild, shared_kib) = weigh(|| Guild::new(parties, keys, None).live(0));
    // One copy is weighed, since each party's is the same size.
    let picture = guild.pictures().next().expect("there are parties");
    let entries = || picture.entries("");
    let (_, copy_kib) = weigh(|| entries().cloned().collect::<Vec<_>>());
    let (_, index_kib) = weigh(|| {
        let pointers = entries().map(|entry| (entry.key.as_str(), entry));
        pointers.collect::<BTreeMap<_, _>>()
    });
    let ratio = |each_kib: f64| each_kib * parties as f64 / shared_kib;
    println!(
        "{parties:>7} {keys:>5} {shared_kib:>11.0} {:>13.0}x {:>23.0}x",
        ratio(copy_kib),
        ratio(index_kib)
    );
}

/// The median time for a party to read and for its player's changes to be found.
fn reading_ns(keys: u64, unread: u64) -> u128 {
    let mut guild = Guild::new(1000, keys, None);
    let mut mirrors = vec![BoardMirror::default(); 1000];
    let mut rounds: Vec<_> = (0..9)
        .map(|_| {
            guild.now.0 += 1;
            guild.change(unread);
            let start = Instant::now();
            for (party, mirror) in guild.parties.iter().zip(&mut mirrors) {
                guild.board.read(*party, guild.now);
                black_box(mirror.update(Some(guild.board.picture(*party, guild.now))));
            }
            let each_ns = start.elapsed().as_nanos() / 1000;
            guild.board.tidy(guild.now);
            each_ns
        })
        .collect();
    rounds.sort_unstable();
    rounds[rounds.len() / 2]
}

fn cap(lost: usize, cap_seconds: Option<u32>) {
    let (guild, kib) = weigh(|| Guild::new(1000, 500, cap_seconds).live(lost));
    let snapshots = guild.pictures().filter(|picture| picture.snapshot().is_some()).count();
    let cap = cap_seconds.map_or("none".into(), |seconds| format!("{seconds} s"));
    let records = guild.board.records().count();
    println!("{lost:>12} {cap:>6} {records:>8} {snapshots:>15} {kib:>7.0}");
}

fn main() {
    println!("Memory after an hour of {CHANGES_A_SECOND} changes a second, and the saving over");
    println!("parties  keys  shared KiB    a copy each  an index of pointers each");
    memory(1000, 500);
    memory(10_000, 5000);

    println!("\nOne reading with its player's changes, in ns");
    println!("unread  500 keys  5,000 keys");
    for unread in [0, 1, 10, 100] {
        println!("{unread:>6} {:>9} {:>11}", reading_ns(500, unread), reading_ns(5000, unread));
    }

    println!("\nThe history cap after an hour, with 1,000 parties and 500 keys");
    println!("lost parties    cap  records  frozen parties     KiB");
    for lost in [0, 1, 10, 100] {
        [None, Some(300), Some(20)].into_iter().for_each(|seconds| cap(lost, seconds));
    }
}
