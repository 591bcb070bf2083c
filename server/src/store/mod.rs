//! A world that lasts: every tick's inputs in SQLite, and snapshots in files beside them.
//!
//! A [`Recording`] reads a data folder, even that of a running server. A [`Store`] writes one:
//!
//! ```
//! # use hearsay_server::{realm::Realm, serve::{Options, Server}, sim::{GameBox, World}, worlds};
//! use hearsay_server::store::{Folder, Settings, Store};
//!
//! # let data = tempfile::tempdir()?;
//! # let (data, game) = (data.path(), GameBox::default());
//! let (folder, settings) = (Folder::lock(data)?, Settings::default());
//! let world = match folder.resume(&game, &settings)? {
//!     Some(world) => world,
//!     None => World::new(worlds::read("meadow", &["players=5".into()])?, 7, game)?,
//! };
//! let store = Store::start(folder, &world, &settings)?;
//! let server = Server::start_with(Realm::new(world), Options::local(data), Some(Box::new(store)))?;
//! # anyhow::Ok(())
//! ```

mod folder;
mod gauges;
mod inputs;
mod recording;
mod settings;
mod snapshots;
mod writer;

pub use folder::Folder;
pub use gauges::Gauges;
pub use recording::{Divergence, Recording, Replayed};
pub use settings::Settings;
pub use snapshots::read_save;
pub use writer::Store;
