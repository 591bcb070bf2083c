//! Players who leave and return, among a stream of guests who are never seen again.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use indicatif::ProgressIterator;

use super::{
    Crowd, Stage,
    host::{ANY_PORT, Host},
    levels::{Levels, SAMPLES},
    witness::Witness,
};

const MEAN_STAY: Duration = Duration::from_secs(15);
const GUEST_INTERVAL: Duration = Duration::from_secs(1);
const GUESTS_AT_ONCE: usize = 5;

pub(super) fn run(stage: &Stage, minutes: u32) -> anyhow::Result<Levels> {
    let data = tempfile::tempdir()?;
    let mut host = Host::spawn(stage, data.path(), ANY_PORT)?;
    let config = host.ready()?;
    let crowd = Crowd::start(stage, &config, MEAN_STAY)?;
    let (mut guests, mut levels) = (VecDeque::new(), Levels::default());
    let (began, length) = (Instant::now(), Duration::from_secs(60) * minutes);
    let mut next_guest = began;
    for sample in (1..SAMPLES + 1).progress() {
        while began.elapsed() < length * sample / SAMPLES {
            if Instant::now() >= next_guest {
                next_guest += GUEST_INTERVAL;
                guests.push_back(Witness::dial(&crowd, &config)?);
            }
            if guests.len() > GUESTS_AT_ONCE {
                levels.visits += guests.pop_front().map_or(0, |guest| guest.joins);
            }
            guests.iter_mut().try_for_each(Witness::play)?;
            std::thread::sleep(Duration::from_millis(200));
        }
        crowd.verdict()?;
        levels.samples.push(host.sample()?);
    }
    levels.visits += crowd.count(|tally| tally.joined + tally.returns);
    anyhow::ensure!(levels.visits > stage.players, "hardly anybody joined");
    Ok(levels)
}
