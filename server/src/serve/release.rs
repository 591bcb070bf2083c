//! The release stage, which records each tick before any player is shown it.

use std::{
    sync::{Arc, mpsc::Receiver},
    time::Instant,
};

use hearsay_protocol::Tick;
use hearsay_sim::Input;

use crate::{
    net::{Counters, Delivery, Network},
    realm::Realm,
    store::Gauges,
};

/// Work that must succeed before a tick's greetings and frames are sent. It runs on the release
/// thread, in the order of the ticks. An error stops the server.
pub type Record = Box<dyn FnOnce() -> anyhow::Result<()> + Send>;

/// Makes a realm last. `after_tick` and `finish` are called on the tick thread.
pub trait Keeper: Send + 'static {
    /// Takes what it needs from the realm just after a tick, and leaves the slow work for later.
    fn after_tick(&mut self, realm: &Realm, tick: Tick, inputs: Vec<Input>) -> Record;

    /// Called once on an orderly stop, after every record has run.
    fn finish(&mut self, realm: &Realm) -> anyhow::Result<()>;

    /// How far behind it is, for [`Handle::storage`](super::Handle::storage).
    fn gauges(&self) -> Option<Arc<Gauges>> {
        None
    }
}

/// What the tick thread hands over.
pub(super) struct Release {
    pub record: Option<Record>,
    pub delivery: Delivery,
}

/// Runs until the tick thread stops, and then takes the network down.
pub(super) fn run(
    releases: Receiver<Release>,
    network: Network,
    counters: &Counters,
) -> anyhow::Result<()> {
    for Release { record, delivery } in releases {
        let started = Instant::now();
        record.map_or(Ok(()), |record| record())?;
        counters.record_micros.add_micros_since(started);
        network.deliver(delivery)?;
    }
    Ok(())
}
