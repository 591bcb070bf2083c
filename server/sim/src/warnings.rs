//! What a world file may say and is probably a slip, such as a mind that no kind has.

use crate::{
    Fault, World,
    guild::CharterFile,
    rules::{ActionFile, Gives, KindFile, MAX_FAULTS, RoleFile},
};

/// The common lists of targets that hold only what is seen, and deeds that are only a walk.
const SEEN_TARGETS: [&str; 5] = ["allies", "enemies", "kin", "kind", "threats"];
const WALKING_DEEDS: [&str; 3] = ["flee", "go", "wander"];

impl World {
    /// What looks amiss in a new world. A game's own rules can make any of it right, so none of it
    /// keeps the world from loading.
    pub fn warnings(&self) -> Vec<Fault> {
        let file = &self.rules.file;
        let is_used = |mind| file.kinds.values().any(|kind| kind.mind.as_ref() == Some(mind));
        let minds = file.minds.keys().filter(|&mind| !is_used(mind)).map(|mind| {
            let fault = Fault::new(format!("no kind has the mind `{mind}`"));
            fault.help(format!("give a kind `mind = \"{mind}\"`")).at(["minds", mind])
        });
        let kinds = file.kinds.iter().flat_map(|(name, kind)| {
            self.unequipped(kind).map(move |fault| fault.at(["kinds", name, "mind"]))
        });
        let roles = file
            .roles
            .iter()
            .filter_map(|(name, role)| Some(self.unplayable(role)?.at(["roles", name, "kinds"])));
        let all = minds.chain(kinds).chain(roles).chain(self.idle_guilds()).take(MAX_FAULTS);
        all.map(|fault| Fault { is_warning: true, ..fault }).collect()
    }

    fn unequipped(&self, kind: &KindFile) -> impl Iterator<Item = Fault> {
        let mind = kind.mind.as_ref().map(|mind| &self.rules.file.minds[mind]);
        let actions = || mind.iter().flat_map(|mind| &mind.actions);
        let is_among = |word: &str, names: &[&str]| {
            word.split(':').next().is_some_and(|name| names.contains(&name.trim()))
        };
        let looks = actions().find(|action| {
            action.targets.as_ref().is_some_and(|list| is_among(list, &SEEN_TARGETS))
        });
        let walks = actions().find(|action| is_among(&action.does, &WALKING_DEEDS));
        let lack = |action: Option<&ActionFile>, key: &str, value: f64| {
            let name = &action.filter(|_| value == 0.0)?.name;
            let fault =
                Fault::new(format!("the action `{name}` needs {key}, and this kind has none"));
            Some(fault.help(format!("give the kind a `{key}`")))
        };
        lack(looks, "sight", kind.sight).into_iter().chain(lack(walks, "speed", kind.speed))
    }

    fn idle_guilds(&self) -> Vec<Fault> {
        let (file, mut faults) = (&self.rules.file, Vec::new());
        if file.guilds.adventurers.is_empty() && !file.guilds.charters.is_empty() {
            let fault = Fault::new("no kind forms parties, so nobody will read a board");
            faults.push(fault.help("list a kind under `adventurers`").at(["guilds"]));
        }
        let is_reported = |creature: &String| {
            let named = file.spawns.iter().filter(|spawn| spawn.name.as_ref() == Some(creature));
            let mut kinds = named.map(|spawn| &spawn.kind).chain([creature]);
            kinds.any(|kind| file.guilds.dangers.contains_key(kind))
        };
        for (name, CharterFile { clerk, quests, .. }) in &file.guilds.charters {
            for of in clerk.iter().flat_map(|rule| &rule.of).filter(|of| !is_reported(of)) {
                let fault = Fault::new(format!("adventurers never report `{of}`"));
                let fault = fault.help("list its kind under `dangers`");
                faults.push(fault.at(["guilds", "charters", name, "clerk"]));
            }
            let is_posted = |quest| clerk.iter().any(|rule| rule.post.as_ref() == Some(quest));
            for (quest, _) in quests.iter().filter(|(name, it)| it.follow_up && !is_posted(name)) {
                let fault = Fault::new(format!("no rule of the clerk's posts `{quest}`"));
                faults.push(fault.at(["guilds", "charters", name, "quests", quest]));
            }
        }
        faults
    }

    fn unplayable(&self, role: &RoleFile) -> Option<Fault> {
        let file = &self.rules.file;
        let is_to_be_had = |kind: &String| {
            file.spawns.iter().any(|spawn| spawn.kind == *kind && spawn.count > 0)
                || !self.all_of(kind).is_empty()
        };
        if role.gives == Gives::Existing && !role.kinds.iter().any(is_to_be_had) {
            let fault = Fault::new("the world has no actor that this role could give");
            return Some(fault.help("add `gives = \"new\"`, or a spawn of one of these kinds"));
        }
        let blind = role.kinds.iter().find(|kind| file.kinds[*kind].sight == 0.0)?;
        let fault = Fault::new(format!("the player of a `{blind}` would see nothing around them"));
        Some(fault.help("give the kind a `sight`"))
    }
}
