//! The troll story, second by second, against the boards alone.

use super::*;

const BRIDGE: i32 = 200;
const FORD: i32 = 300;

struct Story {
    board: Board,
    a: PartyId,
    b: PartyId,
    /// Whether B is in touch at a second, besides its visits to the hall, the bridge and the ford.
    b_also_reads: fn(u64) -> bool,
    now: u64,
    b_stale_seconds: u32,
}

impl Story {
    fn new(b_also_reads: fn(u64) -> bool) -> Story {
        let mut board = board();
        let (a, b) = (board.add_party(), board.add_party());
        let mut story = Story { board, a, b, b_also_reads, now: 0, b_stale_seconds: 0 };
        story.play_second();
        story
    }

    fn until(&mut self, second: u64) -> &mut Story {
        while self.now < second {
            self.now += 1;
            self.play_second();
        }
        self
    }

    fn play_second(&mut self) {
        let (board, a, b, now) = (&mut self.board, self.a, self.b, Tick(self.now));
        match now.0 {
            0 => {
                board.post(notice(0, quest("troll", BRIDGE, 60, 3)), now);
                board.post(notice(0, quest("goblins", 500, 30, 1)), now);
                assert!(board.claim(a, "A", 2, "troll", now).is_err());
                board.claim(a, "A", 2, "goblins", now).unwrap();
                board.claim(b, "B", 3, "troll", now).unwrap();
                board.read(a, now);
            }
            30 => drop(board.note(a, sighting(30, "goblins", 500), now)),
            40 => {
                board.read(a, now);
                board.note(a, report(40, "goblins", "A", Progress::Reached), now);
                board.read(a, now);
            }
            42 => {
                board.note(a, sighting(42, "troll", FORD), now);
                board.read(a, now);
                board.post(notice(42, quest("troll", FORD, 80, 3)), now);
                board.note(a, sighting(42, "wolves", 400), now);
                board.read(a, now);
            }
            65 => assert_eq!(board.read(b, now), [], "B has nothing to post"),
            87 => drop(board.note(a, sighting(87, "troll", FORD + 20), now)),
            92 => {
                board.note(b, death(92, "troll"), now);
                board.note(b, report(92, "troll", "B", Progress::Finished), now);
            }
            104 => {
                board.read(b, now);
                board.post(withdrawal(104, "troll"), now);
            }
            107 => assert_eq!(board.read(a, now), [], "A's sighting is older than the death"),
            _ => {}
        }
        if (self.b_also_reads)(now.0) {
            self.board.read(b, now);
        }
        self.board.tidy(now);
        let current = self.board.latest("quest:troll", now).map(|record| record.version);
        let is_stale = self.picture(b).version_of("quest:troll") != current;
        self.b_stale_seconds += u32::from(is_stale && now.0 < 92);
    }

    fn picture(&self, party: PartyId) -> Picture<'_> {
        self.board.picture(party, Tick(self.now))
    }

    fn age_of_b_word(&self) -> u64 {
        self.picture(self.b).lead("troll", 3).unwrap().age_ticks
    }

    fn keys(&self) -> Vec<&str> {
        self.board.records().map(|record| record.entry.key.as_str()).collect()
    }
}

#[test]
fn the_troll_story_has_its_exact_figures() {
    let mut story = Story::new(|_| false);
    let (a, b) = (story.a, story.b);
    assert_eq!(story.keys(), ["quest:troll", "quest:goblins", "claim:goblins", "claim:troll"]);
    assert_eq!([a, b].map(|party| story.picture(party).watermark()), [Version(4); 2]);

    story.until(42);
    assert_eq!(
        story.keys()[4..],
        [
            "sighting:goblins",
            "report:goblins:A",
            "sighting:troll",
            "quest:troll",
            "sighting:wolves"
        ]
    );
    assert_eq!(story.picture(a).watermark(), Version(9));

    story.until(64);
    assert_eq!((story.picture(b).watermark(), story.board.head()), (Version(4), Version(9)));
    assert_eq!(story.picture(b).quest("troll").unwrap().bounty, 60);
    assert_eq!(story.age_of_b_word(), 64);
    assert_eq!(versions(&story.board), [1, 2, 3, 4, 5, 6, 7, 8, 9]);

    story.until(65);
    assert_eq!(story.picture(b).lead("troll", 3).unwrap().at, east(FORD));
    assert_eq!(story.b_stale_seconds, 23);
    assert_eq!(versions(&story.board), [2, 3, 4, 5, 6, 7, 8, 9]);

    story.until(92);
    assert!(story.picture(b).lead("troll", 3).unwrap().dead);
    let on_board = |story: &Story| {
        let entry = &story.board.latest("sighting:troll", Tick(story.now)).unwrap().entry;
        (entry.time.0, entry.sighting().unwrap().dead)
    };
    assert_eq!(on_board(&story), (42, false));

    story.until(107);
    assert_eq!(on_board(&story), (92, true));
    assert!(!story.picture(a).quest("troll").unwrap().open);
    assert_eq!(story.b_stale_seconds, 23);
}

#[test]
fn a_party_that_reads_anywhere_loses_no_time() {
    let mut story = Story::new(|_| true);
    assert_eq!(story.until(64).age_of_b_word(), 22);
    assert_eq!(story.until(107).b_stale_seconds, 0);
}

#[test]
fn a_waystone_on_the_north_road_cuts_the_loss_to_seven_seconds() {
    assert_eq!(Story::new(|second| second == 49).until(107).b_stale_seconds, 7);
}

#[test]
fn in_town_a_twenty_second_cap_gives_b_a_snapshot_of_five_records_at_0_35() {
    let mut story = Story::new(|second| second == 49);
    story.board.retention.history_cap_ticks = Some(20);
    story.board.post(notice(0, quest("rats", 20, 15, 1)), Tick(0));
    story.board.read(story.b, Tick(0));
    let d = story.board.add_party();
    story.until(15).board.claim(d, "D", 1, "rats", Tick(15)).unwrap();

    let snapshot_len = |story: &mut Story| story.picture(story.b).snapshot().map(<[_]>::len);
    assert_eq!(snapshot_len(story.until(34)), None);
    assert_eq!(snapshot_len(story.until(35)), Some(5));
    assert_eq!(snapshot_len(story.until(49)), None);
    assert_eq!(story.until(107).b_stale_seconds, 7);
}
