//! What can be wrong with a world file: each [`Fault`] names its place and, if it can, the fix.

use std::{fmt, ops::Range};

/// The most faults that are reported at once.
pub const MAX_FAULTS: usize = 100;

/// One thing wrong with a world file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fault {
    /// The keys and list indices that lead to the value at fault.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The bytes at fault, in a text too broken to have paths.
    pub span: Option<Range<usize>>,
    /// Whether the world loads all the same.
    pub is_warning: bool,
}

impl Fault {
    /// A fault that has no place yet.
    pub fn new(message: impl ToString) -> Fault {
        Fault { message: message.to_string(), ..Fault::default() }
    }

    /// This fault with advice.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Fault {
        Fault { help: Some(help.into()), ..self }
    }

    /// This fault at the end of a path of keys.
    #[must_use]
    pub fn at(self, path: impl IntoIterator<Item = impl ToString>) -> Fault {
        Fault { path: path.into_iter().map(|key| key.to_string()).collect(), ..self }
    }

    /// The fault of naming a `what` that does not exist, with the nearest name that does.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        const MOST_LISTED: usize = 40;
        const MOST_QUOTED_BYTES: usize = 80;
        let name = &name[..name.floor_char_boundary(MOST_QUOTED_BYTES)];
        let known = Vec::from_iter(std::collections::BTreeSet::from_iter(known));
        let small = name.trim().to_lowercase();
        let likeness = |other: &str| strsim::jaro_winkler(&small, &other.to_lowercase());
        let nearest =
            known.iter().map(|&other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
        let help = match nearest {
            Some((1.0, nearest)) => format!("did you mean `{nearest}`? Case and spaces count"),
            Some((likeness, nearest))
                if likeness > 0.8 || strsim::osa_distance(name, nearest) == 1 =>
            {
                format!("did you mean `{nearest}`?")
            }
            Some(_) => format!("choose from: {}", known[..known.len().min(MOST_LISTED)].join(", ")),
            None => format!("this world defines no {what}"),
        };
        Fault::new(format!("there is no {what} named `{}`", name.escape_debug())).help(help)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.join("."))?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Everything found wrong with a world file. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Faults(pub Vec<Fault>);

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Faults {
        Faults(vec![fault])
    }
}
