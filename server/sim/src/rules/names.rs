//! The [`Names`] behind every index in a world's state.

use std::{collections::BTreeMap, ops::Deref};

use hearsay_knowledge::mind::{Property, PropertyError, Registry, Stored};
use hearsay_protocol::{AbilityId, ActionId, EffectId, KindId, MAX_POOLS};
use serde::{Deserialize, Serialize};

use super::{Edits, Fault, Faults, WorldFile, is_removed};

/// The most names in any one section of a world file.
pub const MAX_NAMES: usize = 1024;

/// The longest of those names, in bytes.
pub const MAX_NAME_BYTES: usize = 64;

/// The action of an actor that does nothing.
pub const IDLE: ActionId = ActionId(0);
/// The action of an actor that walks on its player's order.
pub const WALK: ActionId = ActionId(1);
/// The action of an actor in the tick of its death.
pub const DEAD: ActionId = ActionId(2);

/// An index into [`Names::pools`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolId(pub u16);

/// Every name that the state refers to by index. It is saved with the world, and an edited
/// world file gives each old name, or the name that replaces it, its old index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// Indexed by [`KindId`].
    pub kinds: NameList,
    /// Indexed by [`PoolId`].
    pub pools: NameList,
    /// For each kind, its pools in the order that its actors store them.
    pub kind_pools: Vec<NameList>,
    /// Indexed by [`EffectId`].
    pub effects: NameList,
    /// Indexed by [`AbilityId`].
    pub abilities: NameList,
    /// Indexed by [`ActionId`].
    pub actions: NameList,
    /// The choices that outcomes can offer. The state knows them by name, so they keep no index.
    pub choices: NameList,
    /// The roles.
    pub roles: NameList,
    /// The blackboard's properties.
    pub properties: Registry,
}

/// Names in the order of their indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NameList(Vec<String>);

impl Deref for NameList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl NameList {
    /// The index of a name, or a fault that calls it a `what`.
    pub fn find(&self, what: &str, name: &str) -> Result<u16, Fault> {
        let current = || self.iter().map(String::as_str).filter(|name| !is_removed(name));
        let index = self.iter().position(|known| known == name);
        index.map(|index| index as u16).ok_or_else(|| Fault::unknown(what, name, current()))
    }

    fn add(&mut self, name: &str, path: &[&str]) -> Result<(), Fault> {
        if self.iter().any(|known| known == name) {
            return Ok(());
        }
        check_new_name(name, self.len()).map_err(|fault| fault.at(path))?;
        self.0.push(name.to_owned());
        Ok(())
    }

    /// Applies a section's renames and removals, and adds its new names.
    fn follow<T>(&mut self, section: &BTreeMap<String, T>, edits: Edits, faults: &mut Vec<Fault>) {
        for index in 0..self.len() {
            if !section.contains_key(&self[index]) && !is_removed(&self[index]) {
                let is_new =
                    |name: &str| section.contains_key(name) && !self.contains(&name.into());
                match edits.successor(&self[index], index, is_new) {
                    Ok(name) => self.0[index] = name,
                    Err(fault) => faults.push(fault),
                }
            }
        }
        faults.extend(
            section.keys().try_for_each(|name| self.add(name, &[edits.section, name])).err(),
        );
    }
}

/// A colon would end the name inside a word of a mind.
fn check_new_name(name: &str, count: usize) -> Result<(), Fault> {
    if count >= MAX_NAMES {
        return Err(Fault::new(format!("there can be at most {MAX_NAMES} of these")));
    }
    let is_plain = name.trim() == name && !name.contains(|c: char| c == ':' || c.is_control());
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Err(Fault::new("this cannot be a name").help(format!(
            "use 1 to {MAX_NAME_BYTES} bytes, with no colon and no space at either end"
        )));
    }
    Ok(())
}

impl Names {
    /// These names as the file has edited them, and then its new ones.
    pub(super) fn extended_by(&self, file: &WorldFile) -> Result<Names, Faults> {
        let (mut names, mut faults) = (self.clone(), Vec::new());
        macro_rules! follow {
            ($($section:ident),*) => {$(
                let (renamed, removed) = (&file.renamed.$section, &file.removed.$section);
                let edits = Edits { section: stringify!($section), renamed, removed };
                names.$section.follow(&file.$section, edits, &mut faults);
            )*};
        }
        follow!(kinds, pools, effects, abilities, roles);
        names.choices = NameList::default();
        let mut choices = file.choices.keys();
        faults
            .extend(choices.try_for_each(|name| names.choices.add(name, &["choices", name])).err());
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        names.kind_pools.resize(names.kinds.len(), NameList::default());
        for kind in 0..names.kinds.len() {
            names.kind_pools[kind] = names.pools_of(kind, self, file)?;
        }
        names.add_actions(file)?;
        names.follow_blackboard(file)?;
        Ok(names)
    }

    /// A kind's pools: those that it had under `earlier` and keeps, and then its new ones.
    fn pools_of(&self, kind: usize, earlier: &Names, file: &WorldFile) -> Result<NameList, Fault> {
        let (name, mut pools) = (self.kinds[kind].as_str(), NameList::default());
        let Some(written) = file.kinds.get(name) else { return Ok(pools) };
        let path = ["kinds", name, "pools"];
        if written.pools.len() > MAX_POOLS {
            return Err(Fault::new(format!("a kind can have at most {MAX_POOLS} pools")).at(path));
        }
        for old in self.kind_pools[kind].iter() {
            let pool = &self.pools[usize::from(earlier.pool(old)?.0)];
            let own = format!("{name}.{pool}");
            if written.pools.contains_key(pool) {
                pools.add(pool, &path)?;
            } else if !is_removed(pool) && !file.removed.pools.contains(&own) {
                let fault =
                    Fault::new(format!("`{pool}` is gone from `{name}`, whose actors have it"));
                let help = format!("put it back, or add `pools = [\"{own}\"]` under [removed]");
                return Err(fault.help(help).at(path));
            }
        }
        written.pools.keys().try_for_each(|pool| pools.add(pool, &path))?;
        Ok(pools)
    }

    fn add_actions(&mut self, file: &WorldFile) -> Result<(), Fault> {
        ["idle", "walk", "dead"].iter().try_for_each(|action| self.actions.add(action, &[]))?;
        for (name, mind) in &file.minds {
            for (index, action) in mind.actions.iter().enumerate() {
                let path = ["minds", name, "actions", &index.to_string(), "name"];
                self.actions.add(&action.name, &path)?;
            }
        }
        Ok(())
    }

    fn follow_blackboard(&mut self, file: &WorldFile) -> Result<(), Fault> {
        let (renamed, removed) = (&file.renamed.blackboard, &file.removed.blackboard);
        let edits = Edits { section: "blackboard", renamed, removed };
        let (section, properties) = (&file.blackboard, &mut self.properties);
        let gone = properties.iter().map(|(name, _)| name.to_owned());
        let gone = gone.filter(|name| !section.contains_key(name) && !is_removed(name));
        for name in Vec::from_iter(gone) {
            let is_new = |new: &str| {
                section.contains_key(new) && properties.iter().all(|(old, _)| old != new)
            };
            let removals = properties.iter().filter(|(name, _)| is_removed(name)).count();
            let successor = edits.successor(&name, removals, is_new)?;
            properties.rename(&name, &successor);
        }
        section.iter().enumerate().try_for_each(|(count, (name, &is))| {
            check_new_name(name, count)
                .and_then(|()| properties.declare(name, is).map_err(Fault::new))
                .map_err(|fault| fault.at(["blackboard", name]))
        })
    }

    /// The kind with this name.
    pub fn kind(&self, name: &str) -> Result<KindId, Fault> {
        self.kinds.find("kind", name).map(KindId)
    }

    /// The pool with this name.
    pub fn pool(&self, name: &str) -> Result<PoolId, Fault> {
        self.pools.find("pool", name).map(PoolId)
    }

    /// The effect with this name.
    pub fn effect(&self, name: &str) -> Result<EffectId, Fault> {
        self.effects.find("effect", name).map(EffectId)
    }

    /// The ability with this name.
    pub fn ability(&self, name: &str) -> Result<AbilityId, Fault> {
        self.abilities.find("ability", name).map(AbilityId)
    }

    /// The blackboard property with this name and type.
    pub fn property<T: Stored>(&self, name: &str) -> Result<Property<T>, Fault> {
        self.properties.property(name).map_err(|error| match error {
            PropertyError::Unknown(_) => Fault::unknown(
                "blackboard property",
                name,
                self.properties.iter().map(|(name, _)| name).filter(|name| !is_removed(name)),
            ),
            wrong_type => Fault::new(wrong_type),
        })
    }
}
