//! Making a game: world files and their faults, minds, reloading, the library and its manual.

mod commands;
mod faults;
mod game_state;
mod limits;
mod lumberjack;
mod manual;
mod reload;
mod saved_forms;
mod tick_rate;
mod tutorial;
mod watching;

use hearsay_server::sim::{Diagnostics, Format, GameBox, Source, World};

const STARTER: &str = include_str!("../../worlds/starter.toml");

fn load_as(format: Format, text: &str, settings: &[&str]) -> Result<World, Diagnostics> {
    let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
    let source = Source::new("world", text, format, &settings);
    let world = source.parse().and_then(|file| World::new(file, 1, GameBox::default()));
    world.map_err(|faults| source.diagnose(&faults))
}

fn load(text: &str, settings: &[&str]) -> Result<World, Diagnostics> {
    load_as(Format::Toml, text, settings)
}

/// A text with the first `from` replaced.
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "there is no {from:?} to edit");
    text.replacen(from, to, 1)
}

fn starter_as_json() -> String {
    serde_json::to_string_pretty(&STARTER.parse::<toml::Table>().unwrap()).unwrap()
}
