//! A guild's charter in the world file: its hall, its quests and its clerk's rules.

use std::collections::BTreeMap;

use hearsay_knowledge::board::{Goal, Quest};
use hearsay_protocol::{Landmark, Length, Position};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{orders::check_name, rules::MAX_LEVEL, waystones::HALL};
use crate::{
    Fault, WorldFile,
    rules::{Checker, one, point_on},
    terrain::Tiles,
};

/// The most notices that one charter can have open.
const MAX_NOTICES: u32 = 4096;

/// A guild, or one at each of several halls.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CharterFile {
    /// The name of its hall. Without it there is a guild at every landmark of the kind `hall`.
    pub hall: Option<String>,
    /// Its quests, by name.
    #[serde(default)]
    pub quests: BTreeMap<String, QuestFile>,
    /// What its clerk does as news comes in. Each rule that fits is applied, in order.
    #[serde(default)]
    pub clerk: Vec<ClerkRuleFile>,
}

/// A notice that a guild posts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QuestFile {
    /// A line for people.
    #[serde(default)]
    pub text: String,
    /// The name or kind of what must be killed. Without it, reaching the place is enough.
    pub slay: Option<String>,
    /// How many must be killed.
    #[serde(default = "one::<u32>")]
    pub count: u32,
    /// Its place. Without this or `near`: the hall, or for a follow-up the place of the news.
    pub at: Option<[f64; 2]>,
    /// The name or kind of a landmark. One within `range` of the hall is drawn, or else the nearest.
    pub near: Option<String>,
    /// How far from the hall that landmark may be.
    #[serde(default)]
    pub range: f64,
    /// Gold paid on the last report.
    pub bounty: u32,
    /// The lowest level of party that may claim it.
    #[serde(default = "one::<u32>")]
    pub level: u32,
    /// How many can be open at once. They are numbered.
    #[serde(default = "one::<u32>")]
    pub copies: u32,
    /// Whether only a clerk's rule posts it.
    #[serde(default)]
    pub follow_up: bool,
    /// Seconds after its withdrawal at which it is posted again, at most `news_lasts`.
    pub again: Option<f64>,
    /// Seconds after its last change at which it is withdrawn, if nobody holds it.
    pub lasts: Option<f64>,
}

/// One thing that a clerk does.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClerkRuleFile {
    /// The news that it answers.
    pub on: Occasion,
    /// For a sighting or a death, the creature's name or kind.
    pub of: Option<String>,
    /// The quest reported on, or the one to edit. Of several open copies, the nearest is meant.
    pub quest: Option<String>,
    /// Only if the news is from more than this far from that notice's place.
    #[serde(default)]
    pub beyond: f64,
    /// Moves the notice to the place of the news.
    #[serde(default, rename = "move")]
    pub moves: bool,
    /// Sets its bounty.
    pub bounty: Option<u32>,
    /// Withdraws it.
    #[serde(default)]
    pub withdraw: bool,
    /// Posts this quest, unless a copy is open near its place or none is free.
    pub post: Option<String>,
}

/// News that a clerk can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// A creature was seen alive.
    Sighting,
    /// A creature was seen to die.
    Death,
    /// A party reached its target.
    Reached,
    /// A party finished its quest.
    Finished,
}

/// A [`CharterFile`], compiled.
pub(super) struct Charter {
    pub quests: BTreeMap<String, Posting>,
    pub clerk: Vec<ClerkRuleFile>,
}

/// A [`QuestFile`], compiled.
pub(super) struct Posting {
    /// The name of each copy.
    pub names: Vec<String>,
    /// The notice, but for its name and perhaps its place.
    pub quest: Quest,
    pub site: Site,
    pub is_follow_up: bool,
    pub again_ticks: Option<u32>,
    pub lasts_ticks: Option<u32>,
}

#[derive(PartialEq)]
pub(super) enum Site {
    Unsaid,
    At(Position),
    Among { places: Vec<Position>, range: Length },
}

/// Whether `name` is `stem`, perhaps with a number after it.
pub(super) fn is_copy_of(name: &str, stem: &str) -> bool {
    let is_number = |rest: &str| rest.strip_prefix(' ').is_some_and(|n| n.parse::<u32>().is_ok());
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || is_number(rest))
}

/// Checks that something in the world can bear this name or kind.
pub(super) fn check_creature(name: &str, file: &WorldFile) -> Result<(), Fault> {
    let named = file.spawns.iter().filter_map(|spawn| spawn.name.as_ref());
    let known = file.kinds.keys().chain(named).map(String::as_str);
    if known.clone().any(|known| known == name) {
        Ok(())
    } else {
        Err(Fault::unknown("creature", name, known))
    }
}

impl CharterFile {
    pub(super) fn compile(
        &self,
        name: &str,
        file: &WorldFile,
        tiles: &Tiles,
        check: &mut Checker,
    ) -> (Vec<Landmark>, Charter) {
        check_name(name).unwrap_or_else(|refusal| check.report(Fault::new(refusal)));
        let halls = check.ok("hall", self.halls(check.landmarks));
        let notices =
            self.quests.values().fold(0, |sum: u32, quest| sum.saturating_add(quest.copies));
        let quests = self.quests.iter().take(if notices > MAX_NOTICES { 0 } else { usize::MAX });
        check.within("quests", notices, 0..=MAX_NOTICES);
        let quests = check.at("quests", |check| {
            let compile = |(name, quest): (&String, &QuestFile)| {
                (name.clone(), check.at(name, |check| quest.compile(name, file, tiles, check)))
            };
            quests.map(compile).collect()
        });
        check.each("clerk", &self.clerk, |rule, check| rule.check(self, file, check));
        (halls, Charter { quests, clerk: self.clerk.clone() })
    }

    fn halls(&self, landmarks: &[Landmark]) -> Result<Vec<Landmark>, Fault> {
        let all = landmarks.iter().filter(|mark| mark.kind == HALL);
        let is_meant = |hall: &&Landmark| self.hall.as_ref().is_none_or(|name| *name == hall.name);
        let halls: Vec<_> = all.clone().filter(is_meant).cloned().collect();
        match &self.hall {
            _ if !halls.is_empty() => Ok(halls),
            Some(name) => Err(Fault::unknown(HALL, name, all.map(|hall| hall.name.as_str()))),
            None => {
                Err(Fault::new("a guild needs a hall")
                    .help("add a landmark with `kind = \"hall\"`"))
            }
        }
    }
}

impl QuestFile {
    fn compile(&self, name: &str, file: &WorldFile, tiles: &Tiles, check: &mut Checker) -> Posting {
        check_name(name).unwrap_or_else(|refusal| check.report(Fault::new(refusal)));
        let goal = self.slay.as_ref().map_or(Goal::Visit, |target| {
            check.ok("slay", check_creature(target, file));
            Goal::Slay {
                target: target.clone(),
                count: check.within("count", self.count, 1..=u32::MAX),
            }
        });
        let quest = Quest {
            name: name.into(),
            text: self.text.clone(),
            goal,
            at: Position::default(),
            bounty: self.bounty,
            level: check.within("level", self.level, 1..=MAX_LEVEL),
            open: true,
        };
        let numbered = |copy| if self.copies > 1 { format!("{name} {copy}") } else { name.into() };
        // The withdrawn notice is the only record of when that was.
        let again =
            self.again.map(|again| check.within("again", again, 0.0..=file.guilds.news_lasts));
        Posting {
            names: (1..=self.copies).map(numbered).collect(),
            quest,
            site: self.site(tiles, check),
            is_follow_up: self.follow_up,
            again_ticks: again.map(|seconds| check.ticks("again", seconds)),
            lasts_ticks: self.lasts.map(|seconds| check.ticks("lasts", seconds)),
        }
    }

    fn site(&self, tiles: &Tiles, check: &mut Checker) -> Site {
        match (self.at, &self.near) {
            (None, None) => Site::Unsaid,
            (Some(at), None) => Site::At(check.ok("at", point_on(tiles.extent(), at))),
            (at, Some(near)) => {
                let marks = check.landmarks.iter();
                let fitting = marks.clone().filter(|mark| mark.name == *near || mark.kind == *near);
                let places: Vec<_> = fitting.map(|mark| mark.at).collect();
                if at.is_some() {
                    check.fault("near", Fault::new("give `at` or `near`, not both"));
                } else if places.is_empty() {
                    let known = marks.flat_map(|mark| [mark.kind.as_str(), mark.name.as_str()]);
                    check.fault("near", Fault::unknown("landmark", near, known));
                }
                Site::Among { places, range: check.metres("range", self.range) }
            }
        }
    }
}

impl ClerkRuleFile {
    fn check(&self, charter: &CharterFile, file: &WorldFile, check: &mut Checker) {
        for (key, quest) in [("quest", &self.quest), ("post", &self.post)] {
            if let Some(quest) = quest.as_ref().filter(|quest| !charter.quests.contains_key(*quest))
            {
                let known = charter.quests.keys().map(String::as_str);
                check.fault(key, Fault::unknown("quest", quest, known));
            }
        }
        check.metres("beyond", self.beyond);
        let is_of_creature = matches!(self.on, Occasion::Sighting | Occasion::Death);
        let edits = self.moves || self.withdraw || self.bounty.is_some();
        match &self.of {
            Some(creature) if is_of_creature => check.ok("of", check_creature(creature, file)),
            Some(_) => check.fault("of", Fault::new("a report is of a `quest`, not of a creature")),
            None if is_of_creature => check.report(Fault::new("this rule needs `of`, a creature")),
            None => {}
        }
        if self.quest.is_none() && (edits || !is_of_creature) {
            check.report(Fault::new("this rule needs a `quest`"));
        } else if !edits && self.post.is_none() {
            let fault = Fault::new("this rule does nothing");
            check.report(fault.help("add `move`, `bounty`, `withdraw` or `post`"));
        }
    }
}
