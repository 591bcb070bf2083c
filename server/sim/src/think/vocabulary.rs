//! The [`Vocabulary`] of minds: the inputs, lists of targets and deeds that a world file can name.
//!
//! A word is a name and then its arguments, with colons between: `enemies_within:5:3`. Each is
//! read once, when the rules are compiled, into a function that needs no further look-up.

use std::collections::BTreeMap;

use hearsay_knowledge::Handle;
use hearsay_protocol::{Landmark, Length};

use crate::{
    Aim, Fault, Viewpoint, World, crew, ecology, guild,
    rules::{Checker, MAX_METRES, MAX_SECONDS, Names, in_range, ticks_in},
};

pub(crate) type InputFn = Box<dyn Fn(&Viewpoint, Option<Aim>) -> f32 + Send + Sync>;
pub(crate) type TargetsFn = Box<dyn Fn(&Viewpoint, &mut Vec<Aim>) + Send + Sync>;
pub(crate) type DeedFn = Box<dyn Fn(&mut World, Handle, Option<Aim>) + Send + Sync>;

/// A word, read.
pub(crate) struct Meaning<F> {
    pub run: F,
    pub needs_target: bool,
}

type Reader<F> = Box<dyn Fn(&Word) -> Result<Meaning<F>, Fault>>;

/// The words of one sort, by name, each with its usage and reader.
pub(crate) struct Words<F> {
    sort: &'static str,
    readers: BTreeMap<String, (String, Reader<F>)>,
}

/// Every word that minds can use.
///
/// Each method takes a usage such as `"low:POOL"` or `"wander:[METRES]"`, in which brackets mark
/// optional arguments, and a function that reads the arguments and returns what the word does.
/// A later word replaces an earlier one of the same name.
pub struct Vocabulary {
    pub(crate) inputs: Words<InputFn>,
    pub(crate) target_lists: Words<TargetsFn>,
    pub(crate) deeds: Words<DeedFn>,
}

impl Vocabulary {
    pub(crate) fn built_in() -> Vocabulary {
        let mut vocabulary = Vocabulary {
            inputs: Words::new("input"),
            target_lists: Words::new("list of targets"),
            deeds: Words::new("deed"),
        };
        for add in [super::words::add, ecology::words, guild::words, crew::words] {
            add(&mut vocabulary);
        }
        vocabulary
    }

    /// The usage of every input, list of targets and deed.
    pub fn usages(&self) -> [Vec<&str>; 3] {
        [self.inputs.usages(), self.target_lists.usages(), self.deeds.usages()]
    }

    /// Adds an input: a number from 0 to 1 about the one who thinks.
    pub fn input<F>(&mut self, usage: &str, read: impl Fn(&Word) -> Result<F, Fault> + 'static)
    where
        F: Fn(&Viewpoint) -> f32 + Send + Sync + 'static,
    {
        self.inputs.add(usage, false, read, |input| Box::new(move |viewpoint, _| input(viewpoint)));
    }

    /// Adds an input about a candidate target.
    pub fn target_input<F>(
        &mut self,
        usage: &str,
        read: impl Fn(&Word) -> Result<F, Fault> + 'static,
    ) where
        F: Fn(&Viewpoint, Aim) -> f32 + Send + Sync + 'static,
    {
        self.inputs.add(usage, true, read, |input| {
            Box::new(move |viewpoint, aim| aim.map_or(0.0, |aim| input(viewpoint, aim)))
        });
    }

    /// Adds a list of candidate targets. It should append a few, the likeliest first.
    pub fn targets<F>(&mut self, usage: &str, read: impl Fn(&Word) -> Result<F, Fault> + 'static)
    where
        F: Fn(&Viewpoint, &mut Vec<Aim>) + Send + Sync + 'static,
    {
        self.target_lists.add(usage, false, read, |list| Box::new(list));
    }

    /// Adds a deed, which runs each time that a mind chooses it. It gets the action's target if
    /// there is one.
    pub fn deed<F>(&mut self, usage: &str, read: impl Fn(&Word) -> Result<F, Fault> + 'static)
    where
        F: Fn(&mut World, Handle, Option<Aim>) + Send + Sync + 'static,
    {
        self.deeds.add(usage, false, read, |deed| Box::new(deed));
    }

    /// Adds a deed that needs a target.
    pub fn target_deed<F>(
        &mut self,
        usage: &str,
        read: impl Fn(&Word) -> Result<F, Fault> + 'static,
    ) where
        F: Fn(&mut World, Handle, Aim) + Send + Sync + 'static,
    {
        self.deeds.add(usage, true, read, |deed| {
            Box::new(move |world, actor, aim| {
                aim.into_iter().for_each(|aim| deed(world, actor, aim))
            })
        });
    }
}

impl<F: 'static> Words<F> {
    fn new(sort: &'static str) -> Self {
        Words { sort, readers: BTreeMap::new() }
    }

    fn usages(&self) -> Vec<&str> {
        self.readers.values().map(|(usage, _)| usage.as_str()).collect()
    }

    fn add<T: 'static>(
        &mut self,
        usage: &str,
        needs_target: bool,
        read: impl Fn(&Word) -> Result<T, Fault> + 'static,
        erase: fn(T) -> F,
    ) {
        let name = usage.split(':').next().unwrap_or_default();
        let reader =
            Box::new(move |word: &Word| Ok(Meaning { run: erase(read(word)?), needs_target }));
        self.readers.insert(name.to_owned(), (usage.to_owned(), reader));
    }

    /// People write a kind's or an ability's bare name for the word that takes it.
    fn unknown(&self, name: &str, check: &Checker) -> Fault {
        let fault = Fault::unknown(self.sort, name, self.readers.keys().map(String::as_str));
        let takers =
            [("kind", check.names.kind(name).is_ok()), ("use", check.names.ability(name).is_ok())];
        match takers.iter().find(|(word, fits)| *fits && self.readers.contains_key(*word)) {
            Some((word, _)) => fault.help(format!("did you mean `{word}:{name}`?")),
            None => fault,
        }
    }

    pub fn read(&self, text: &str, check: &Checker) -> Result<Meaning<F>, Fault> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let (usage, read) = self.readers.get(name).ok_or_else(|| self.unknown(name, check))?;
        let arguments: Vec<_> = parts.collect();
        let most = usage.matches(':').count();
        if !(most - usage.matches('[').count()..=most).contains(&arguments.len()) {
            return Err(Fault::new(format!(
                "`{}` has the wrong number of arguments",
                text.escape_debug()
            ))
            .help(format!("write it as `{usage}`")));
        }
        read(&Word {
            names: check.names,
            tick_rate: check.tick_rate,
            landmarks: check.landmarks,
            arguments,
        })
    }
}

/// The arguments of a word in a world file.
pub struct Word<'a> {
    /// The world's names, to look arguments up in.
    pub names: &'a Names,
    tick_rate: u32,
    landmarks: &'a [Landmark],
    arguments: Vec<&'a str>,
}

impl Word<'_> {
    /// Whether an optional argument was given. The first is 0.
    pub fn has(&self, index: usize) -> bool {
        index < self.arguments.len()
    }

    /// An argument as written, or nothing if it was not given.
    pub fn text(&self, index: usize) -> &str {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    /// Checks that an argument is the name or the kind of a landmark.
    pub fn landmark(&self, index: usize) -> Result<(), Fault> {
        let known = || {
            self.landmarks
                .iter()
                .flat_map(|landmark| [landmark.kind.as_str(), landmark.name.as_str()])
        };
        let name = self.text(index);
        if known().any(|known| known == name) {
            Ok(())
        } else {
            Err(Fault::unknown("landmark", name, known()))
        }
    }

    /// An argument that is a number.
    pub fn number(&self, index: usize) -> Result<f64, Fault> {
        let number = self.text(index).parse().ok().filter(|number: &f64| number.abs() <= 1e9);
        number.ok_or_else(|| {
            Fault::new(format!("`{}` is not a number", self.text(index).escape_debug()))
        })
    }

    /// An argument that is a distance in metres, above 0.
    pub fn metres(&self, index: usize) -> Result<Length, Fault> {
        in_range(self.number(index)?, &(0.001..=MAX_METRES)).map(Length::from_metres)
    }

    /// An argument that is a duration in seconds, above 0, as ticks.
    pub fn ticks(&self, index: usize) -> Result<u32, Fault> {
        in_range(self.number(index)?, &(0.001..=MAX_SECONDS))
            .map(|seconds| ticks_in(seconds, self.tick_rate))
    }
}
