//! Boards and mirrors against a plain reference, in which every party copies the whole board.

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const PARTIES: usize = 4;
const RETENTION: Retention = Retention { news_ticks: 25, claim_ticks: 12, history_cap_ticks: None };

#[derive(Clone, Default)]
struct FullCopy(BTreeMap<String, Entry>);

impl FullCopy {
    /// Every entry in these tests has its own time, so the later word is always plain.
    fn learn(&mut self, entry: &Entry, now: Tick) -> bool {
        let is_beaten = |old: &Entry| old.is_expired(now) || old.time < entry.time;
        let is_news = !entry.is_expired(now) && self.0.get(&entry.key).is_none_or(is_beaten);
        is_news && self.0.insert(entry.key.clone(), entry.clone()).as_ref() != Some(entry)
    }

    fn known(&self, now: Tick) -> Vec<Entry> {
        self.0.values().filter(|entry| !entry.is_expired(now)).cloned().collect()
    }
}

#[derive(Clone, Debug)]
enum Step {
    Post(News),
    Note(usize, News),
    Read(usize),
    Replace(usize),
    Send(usize),
    Wait(u64),
    SaveAndLoad,
}

#[derive(Clone, Debug)]
struct News {
    kind: u8,
    key: u8,
    age: u64,
    life: Option<u32>,
}

fn step() -> impl Strategy<Value = Step> {
    let news = || {
        (0..5u8, 0..3u8, 0..30u64, prop::option::weighted(0.1, 1..60u32))
            .prop_map(|(kind, key, age, life)| News { kind, key, age: age * age / 30, life })
    };
    prop_oneof![
        8 => news().prop_map(Step::Post),
        8 => (0..PARTIES, news()).prop_map(|(party, news)| Step::Note(party, news)),
        // The first parties read more often than the last.
        6 => (0..PARTIES, 0..PARTIES).prop_map(|(a, b)| Step::Read(a.min(b))),
        1 => (0..PARTIES).prop_map(Step::Replace),
        8 => (0..PARTIES).prop_map(Step::Send),
        6 => (1..8u64).prop_map(Step::Wait),
        1 => Just(Step::SaveAndLoad),
    ]
}

#[derive(Default)]
struct Reference {
    copy: FullCopy,
    unposted: FullCopy,
}

#[derive(Default)]
struct Client {
    mirror: BoardMirror,
    copy: FullCopy,
}

/// Plays the steps, checking each party after each, and returns all that the clients were sent.
fn play(steps: &[Step], prunes: bool, cap: Option<u32>) -> Vec<Option<BoardChanges>> {
    let mut board = Board::new("guild", Retention { history_cap_ticks: cap, ..RETENTION });
    let mut ids: [_; PARTIES] = std::array::from_fn(|_| board.add_party());
    let mut references: [Reference; PARTIES] = Default::default();
    let mut clients: [Client; PARTIES] = Default::default();
    let (mut master, mut now, mut sent) = (FullCopy::default(), Tick(100), Vec::new());
    let mut used_times = std::collections::BTreeSet::new();
    let mut entry_of = |news: &News, now: Tick| {
        let (name, time) = (format!("k{}", news.key), now.0 - news.age);
        let mut entry = match news.kind {
            0 => notice(time, quest(&name, 0, 1, 1)),
            1 => withdrawal(time, &name),
            2 => sighting(time, &name, 0),
            3 => death(time, &name),
            _ => Entry::new(Tick(time), Payload::Claim(Claim { quest: name, party: None })),
        };
        entry.expires = news.life.map(|life| entry.time.after(life));
        used_times.insert((entry.key.clone(), time)).then(|| RETENTION.stamp(entry))
    };
    for step in steps {
        match *step {
            Step::Post(ref news) => {
                let Some(entry) = entry_of(news, now) else { continue };
                assert_eq!(board.post(entry.clone(), now), master.learn(&entry, now));
            }
            Step::Note(party, ref news) => {
                let Some(entry) = entry_of(news, now) else { continue };
                if references[party].copy.learn(&entry, now) {
                    references[party].unposted.0.insert(entry.key.clone(), entry.clone());
                }
                board.note(ids[party], entry, now);
            }
            Step::Read(party) => {
                let mut posted = references[party].unposted.known(now);
                posted.retain(|entry| master.learn(entry, now));
                references[party] = Reference { copy: master.clone(), ..Default::default() };
                assert!(board.read(ids[party], now).iter().map(AsRef::as_ref).eq(&posted));
            }
            Step::Replace(party) => {
                board.remove_party(ids[party]);
                (ids[party], references[party]) = (board.add_party(), Reference::default());
            }
            Step::Send(party) => {
                sent.push(send(&mut clients[party], board.picture(ids[party], now)));
                assert_eq!(clients[party].copy.known(now), references[party].copy.known(now));
            }
            Step::Wait(ticks) => now.0 += ticks,
            Step::SaveAndLoad => {
                board = serde_json::from_str(&serde_json::to_string(&board).unwrap()).unwrap();
            }
        }
        if prunes {
            board.tidy(now);
        }
        for (id, reference) in ids.iter().zip(&references) {
            assert_knows(board.picture(*id, now), &reference.copy);
        }
    }
    sent
}

fn send(client: &mut Client, picture: Picture) -> Option<BoardChanges> {
    let changes = client.mirror.update(Some(picture))?;
    if changes.clear {
        client.copy = FullCopy::default();
    }
    for entry in &changes.entries {
        let held = client.copy.0.insert(entry.key.clone(), entry.clone());
        assert_ne!(held.as_ref(), Some(entry), "an entry was sent twice");
    }
    Some(changes)
}

fn assert_knows(picture: Picture, copy: &FullCopy) {
    let known = copy.known(picture.now());
    assert_eq!(picture.entries("").cloned().collect::<Vec<_>>(), known);
    let quests = known.iter().filter(|entry| entry.quest().is_some());
    assert!(picture.entries("quest:").eq(quests));
    for (key, entry) in &copy.0 {
        let expected = Some(entry).filter(|entry| !entry.is_expired(picture.now()));
        assert_eq!(picture.get(key), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn parties_and_players_know_what_a_full_copy_would_with_and_without_pruning_and_a_cap(
        steps in prop::collection::vec(step(), 0..200),
        cap in 0..20u32,
    ) {
        let sent = play(&steps, false, None);
        prop_assert_eq!(&play(&steps, true, None), &sent);
        prop_assert_eq!(&play(&steps, true, Some(cap)), &sent);
    }
}
