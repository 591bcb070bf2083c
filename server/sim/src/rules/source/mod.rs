//! From a world file's text to a [`WorldFile`], and from a [`Fault`] back to the text.

mod diagnostic;
mod outline;
mod setting;
mod shape;
mod tree;

pub use diagnostic::{Diagnostic, Diagnostics};
use serde::Deserialize;
use serde_json::{Value, json};
pub use tree::MAX_DEPTH;

use super::{Fault, Faults, WorldFile};

/// The largest world file, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The key by which a JSON file tells an editor of its schema. It means nothing to the world.
const SCHEMA_KEY: &str = "$schema";

/// The languages that a world file can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// TOML.
    Toml,
    /// JSON.
    Json,
}

/// A world file as written, kept so that faults can be shown in it.
#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in messages, such as its path.
    pub name: String,
    format: Format,
    text: String,
    settings: Vec<String>,
}

impl Source {
    /// A text, and each `path=value` to apply to it.
    pub fn new(name: &str, text: &str, format: Format, settings: &[String]) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Source { name: name.to_owned(), format, text, settings: settings.to_vec() }
    }

    /// Reads the text and applies the settings.
    pub fn parse(&self) -> Result<WorldFile, Faults> {
        if self.text.len() > MAX_FILE_BYTES {
            return Err(Fault::too_large().into());
        }
        let mut tree = tree::parse(&self.text, self.format)?;
        if let Some(table) = tree.as_object_mut() {
            table.remove(SCHEMA_KEY);
        }
        self.settings.iter().try_for_each(|text| setting::apply(text, &mut tree))?;
        // The schema finds every fault at once and words them better, but costs more than serde.
        WorldFile::deserialize(&tree).map_err(|error| {
            let faults = shape::faults(&tree, &WorldFile::schema());
            Faults(if faults.is_empty() { vec![serde_fault(&tree, error)] } else { faults })
        })
    }
}

/// For a rule of some type's own that its schema does not express.
fn serde_fault(tree: &Value, error: serde_json::Error) -> Fault {
    let placed = serde_path_to_error::deserialize::<_, WorldFile>(tree).err();
    let keys = placed.iter().flat_map(|placed| placed.path());
    Fault::new(error).at(keys.map(|key| key.to_string().replace(['[', ']'], "")))
}

impl Fault {
    /// The fault of a file over [`MAX_FILE_BYTES`].
    pub fn too_large() -> Fault {
        Fault::new(format!("a world file can have at most {} MiB", MAX_FILE_BYTES >> 20))
    }
}

impl WorldFile {
    /// Reads a world file, and then applies each `path=value` in `settings`.
    pub fn parse(text: &str, format: Format, settings: &[String]) -> Result<WorldFile, Faults> {
        Source::new("", text, format, settings).parse()
    }

    /// This file as JSON, which is how saves and reloads carry it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.clone().without_stand_ins())
            .expect("a world file is plain data")
    }

    /// Reads what [`to_json`](Self::to_json) wrote. That spells out every default and every
    /// drawing, so it may be larger than a written file can be.
    pub(crate) fn from_json(json: &str) -> Result<WorldFile, Faults> {
        serde_json::from_str(json).map_err(|error| Fault::new(error).into())
    }

    /// The JSON Schema of world files. Editors apply it to TOML as well.
    pub fn schema() -> Value {
        let settings = schemars::generate::SchemaSettings::draft07();
        let mut schema = settings.into_generator().into_root_schema_for::<WorldFile>().to_value();
        schema["properties"][SCHEMA_KEY] =
            json!({ "type": "string", "description": "Where an editor finds this schema." });
        schema
    }
}
