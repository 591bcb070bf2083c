//! The worlds that ship with the server, and reading any other from a file.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use hearsay_sim::{
    Diagnostics, Fault, Faults, Format, GameBox, Reload, Rules, Source, World, WorldFile,
    rules::MAX_FILE_BYTES,
};

/// The name and text of each shipped world.
pub const SHIPPED: &[(&str, &str)] = &[
    ("derelict", include_str!("../worlds/derelict.toml")),
    ("vale", include_str!("../worlds/vale.toml")),
    ("lumberjack", include_str!("../worlds/lumberjack.toml")),
    ("troll", include_str!("../worlds/troll.toml")),
    ("troll-town", include_str!("../worlds/troll-town.toml")),
    ("meadow", include_str!("../worlds/meadow.toml")),
    ("swarm", include_str!("../worlds/swarm.toml")),
    ("crowd", include_str!("../worlds/crowd.toml")),
];

/// A world file that has been read, with its text, in which later faults are shown.
pub struct Written {
    /// What it says.
    pub file: WorldFile,
    /// The files that it was read from.
    pub paths: Vec<PathBuf>,
    source: Source,
}

impl Written {
    /// Reads a text that names no other file.
    pub fn parse(source: Source) -> Result<Written, Diagnostics> {
        let file = source.parse().map_err(|faults| source.diagnose(&faults))?;
        Ok(Written { file, paths: Vec::new(), source })
    }

    /// Makes a new world of it.
    pub fn create(self, seed: u64, game: GameBox) -> Result<World, Diagnostics> {
        World::new(self.file, seed, game).map_err(|faults| self.source.diagnose(&faults))
    }

    /// Makes a new world of it, and finds what is allowed in it but probably a slip.
    pub fn check(self, seed: u64, game: GameBox) -> Result<(World, Diagnostics), Diagnostics> {
        let source = self.source.clone();
        let world = self.create(seed, game)?;
        let warnings = source.diagnose(&Faults(world.warnings()));
        Ok((world, warnings))
    }

    /// Compiles it to replace a world's rules, unless it says the same as they do.
    pub fn reload(self, old: &Arc<Rules>, game: &GameBox) -> Result<Option<Reload>, Diagnostics> {
        let is_edited = self.file.to_json() != old.file.to_json();
        let reload = is_edited.then(|| Reload::new(old, self.file, game)).transpose();
        reload.map_err(|faults| self.source.diagnose(&faults))
    }
}

/// The name of the world to use when none is named.
pub fn default_for(game: &GameBox) -> &'static str {
    game.own_world().map_or("vale", |(name, _)| name)
}

/// The text of the game's own world or a shipped one.
pub(crate) fn built_in(world: &str, game: &GameBox) -> Option<&'static str> {
    all_built_in(game).find(|(name, _)| *name == world).map(|(_, text)| text)
}

fn all_built_in(game: &GameBox) -> impl Iterator<Item = (&'static str, &'static str)> {
    game.own_world().into_iter().chain(SHIPPED.iter().copied())
}

/// [`open`] for a game with no world of its own, when only the contents are wanted.
pub fn read(world: &str, settings: &[String]) -> Result<WorldFile, Diagnostics> {
    open(world, settings, &GameBox::default()).map(|written| written.file)
}

/// Reads the built-in world of this name, or else the TOML or JSON file at this path, and applies
/// each `path=value` in `settings`.
pub fn open(world: &str, settings: &[String], game: &GameBox) -> Result<Written, Diagnostics> {
    if let Some(text) = built_in(world, game) {
        return Written::parse(Source::new(world, text, Format::Toml, settings));
    }
    let path = Path::new(world);
    let bytes = read_within_limit(path).map_err(|error| match path.extension() {
        None if !path.exists() => {
            Fault::unknown("shipped world", world, all_built_in(game).map(|(name, _)| name))
        }
        _ if path.is_dir() => Fault::new("this is a folder, not a world file")
            .help("to serve a data folder or a backup, give it as --data"),
        _ => Fault::new(format!("cannot read the file: {error}")),
    });
    let text = bytes.and_then(decode).map_err(|fault| Diagnostics::unread(world, &fault))?;
    let Written { mut file, source, .. } =
        Written::parse(Source::new(world, &text, format_of(path, &text), settings))?;
    let paths = RefCell::new(vec![path.to_owned()]);
    let read_beside = |map: &Path| {
        let map = path.with_file_name("").join(map);
        paths.borrow_mut().push(map.clone());
        read_within_limit(&map)
    };
    file.read_tiled(&read_beside).map_err(|faults| source.diagnose(&faults))?;
    Ok(Written { file, paths: paths.into_inner(), source })
}

/// No TOML file starts with a brace.
pub(crate) fn format_of(path: &Path, text: &str) -> Format {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        || text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
    if is_json { Format::Json } else { Format::Toml }
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length to ask for.
    if file.metadata()?.len() > MAX_FILE_BYTES as u64
        || file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES
    {
        return Err(io::Error::other(Fault::too_large().message));
    }
    Ok(bytes)
}

fn decode(bytes: Vec<u8>) -> Result<String, Fault> {
    let text = if bytes.contains(&0) {
        Err("the file is UTF-16, or not text".to_owned())
    } else {
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            format!("line {} is not UTF-8", valid.split(|&byte| byte == b'\n').count())
        })
    };
    text.map_err(|message| Fault::new(message).help("save it as UTF-8"))
}
