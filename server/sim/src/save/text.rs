//! A world as JSON text: the one form in which it is stored, exported and imported.
//!
//! Fields go by name, so a later release reads an earlier one's text as long as each field that it
//! adds has `#[serde(default)]` and each that it renames has `#[serde(alias)]`.

use std::{
    io::{self, BufWriter, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, ser::Formatter};
use xxhash_rust::xxh3::Xxh3;

use super::{Snapshot, soundness};
use crate::{Faults, GameBox, Rules, World, WorldFile, rules::Names, world::State};

/// The version of the text's format. Raise it when an earlier release would misread the text.
const SAVE_FORMAT: u32 = 1;

/// Begins the last field, which holds a hash of the text before it.
const CHECKSUM_KEY: &str = "\"checksum\": \"";

#[derive(Deserialize)]
struct Text<W> {
    format: u32,
    release: String,
    hash: String,
    world: W,
}

#[derive(Serialize, Deserialize)]
struct Contents<R, N, S> {
    rules: R,
    names: N,
    game_version: u32,
    game: Value,
    state: S,
}

/// A world that was read from text.
pub struct Save {
    /// The world.
    pub world: World,
    /// Its hash when it was written. A release whose state has other fields hashes it otherwise.
    pub hash: u64,
    /// The release that wrote it.
    pub release: String,
}

/// Why a text cannot become a world.
#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    /// A later release wrote it.
    #[error(
        "it was saved by release {release} in format {format}, and this program reads formats up to {SAVE_FORMAT}: use that release or a later one"
    )]
    Newer {
        /// Its format.
        format: u32,
        /// The release.
        release: String,
    },
    /// It does not have the shape of a save.
    #[error("it is not a whole save: {0}")]
    Malformed(String),
    /// Its rules do not compile with this program.
    #[error("its rules do not load: {0}")]
    Rules(#[from] Faults),
    /// The game's own state does not fit this program.
    #[error("its game does not load: {0}")]
    Game(String),
    /// No run of its rules could have led to its state.
    #[error("its state is impossible: {0}")]
    Unsound(String),
}

impl Snapshot {
    /// What [`write_text`](Self::write_text) writes. It fails only if a game's state does not suit JSON.
    pub fn to_text(&self) -> io::Result<String> {
        let mut text = Vec::new();
        self.write_text(&mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    }

    /// Writes the world and its rules as JSON, with a line for each actor.
    pub fn write_text(&self, out: impl Write) -> io::Result<()> {
        let (game_version, game) = self.game.save();
        // JSON has no NaN, for one. It is better to fail now than when the save is needed.
        self.game.load(game_version, game.clone()).map_err(|error| {
            io::Error::other(format!("the game's state would not load again: {error}"))
        })?;
        let Rules { file, names, .. } = &*self.rules;
        let world = Contents { rules: file, names, game_version, game, state: &self.state };

        let mut text = BufWriter::with_capacity(1 << 16, Summed { out, sum: Xxh3::new() });
        writeln!(text, "{{\n\"format\": {SAVE_FORMAT},")?;
        writeln!(text, "\"release\": \"{}\",", env!("CARGO_PKG_VERSION"))?;
        write!(text, "\"hash\": \"{:016x}\",\n\"world\": ", self.hash())?;
        world
            .serialize(&mut serde_json::Serializer::with_formatter(&mut text, Lines::default()))?;
        writeln!(text, ",")?;
        let Summed { mut out, sum } = text.into_inner().map_err(|failed| failed.into_error())?;
        writeln!(out, "{CHECKSUM_KEY}{:016x}\"\n}}", sum.digest())
    }
}

impl World {
    /// Reads what [`Snapshot::write_text`] wrote, for the game that it was saved from.
    pub fn from_text(text: &str, game: &GameBox) -> Result<Save, RestoreError> {
        let text = text.trim_start_matches('\u{feff}');
        let Text { release, hash, world, .. } = parse(text)?;
        let hash = u64::from_str_radix(&hash, 16)
            .map_err(|_| RestoreError::Malformed("`hash` is not a hexadecimal number".into()))?;
        let game = game.load(world.game_version, world.game).map_err(RestoreError::Game)?;
        let file = WorldFile::from_json(&world.rules.to_string())?;
        // What a server wrote is a true world, and must never be refused for looking odd.
        let is_edited = !Save::is_intact(text);
        if is_edited {
            soundness::check_names(&world.names).map_err(RestoreError::Unsound)?;
        }
        let rules = Rules::compile(file, &world.names, &game.vocabulary())?;
        if is_edited {
            soundness::check(&world.state, &rules).map_err(RestoreError::Unsound)?;
        }
        let world = World::assemble(Arc::new(rules), world.state, game);
        Ok(Save { world, hash, release })
    }
}

fn parse(text: &str) -> Result<Text<Contents<Value, Names, State>>, RestoreError> {
    match serde_json::from_str::<Text<_>>(text) {
        Ok(whole) if whole.format <= SAVE_FORMAT => Ok(whole),
        Ok(Text { format, release, .. }) => Err(RestoreError::Newer { format, release }),
        Err(error) => Err(match serde_json::from_str::<Text<serde::de::IgnoredAny>>(text) {
            Ok(Text { format, release, .. }) if format > SAVE_FORMAT => {
                RestoreError::Newer { format, release }
            }
            _ => RestoreError::Malformed(error.to_string()),
        }),
    }
}

impl Save {
    /// Whether a text is as it was written, apart from line endings and a byte-order mark.
    pub fn is_intact(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').rsplit_once(CHECKSUM_KEY).is_some_and(
            |(before, after)| {
                let mut sum = Xxh3::new();
                before.split('\r').for_each(|part| sum.update(part.as_bytes()));
                after.starts_with(&format!("{:016x}", sum.digest()))
            },
        )
    }
}

/// Hashes what passes through it.
struct Summed<W> {
    out: W,
    sum: Xxh3,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.sum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Gives each item a line of its own down to the depth of one actor, and packs what is deeper.
#[derive(Default)]
struct Lines {
    depth: usize,
}

impl Lines {
    #[inline]
    fn item<W: Write + ?Sized>(&self, out: &mut W, is_first: bool) -> io::Result<()> {
        const BREAK: &[u8] = b"\n        ";
        if !is_first {
            out.write_all(b",")?;
        }
        BREAK.get(..1 + 2 * self.depth).map_or(Ok(()), |indented| out.write_all(indented))
    }
}

impl Formatter for Lines {
    #[inline]
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    #[inline]
    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(b"]")
    }

    #[inline]
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    #[inline]
    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(b"}")
    }

    #[inline]
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    #[inline]
    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }
}
