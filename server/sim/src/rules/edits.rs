//! The `[renamed]` and `[removed]` sections, which carry a running or saved world over an edit.
//!
//! State refers to names by index, so a removed name keeps its index, under a stand-in that does
//! nothing and that no world file can name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fault, NameList, Names, RoleFile, WorldFile};

const STAND_IN: &str = "removed:";

/// Something for each section whose names a world's state refers to.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BySection<T: Default> {
    /// For `[kinds]`.
    pub kinds: T,
    /// For `[pools]`. To remove a pool from one kind only, write `KIND.POOL`.
    pub pools: T,
    /// For `[effects]`.
    pub effects: T,
    /// For `[abilities]`.
    pub abilities: T,
    /// For `[roles]`.
    pub roles: T,
    /// For `[blackboard]`.
    pub blackboard: T,
}

/// Whether a name in [`Names`] only holds the index of one that was removed.
pub fn is_removed(name: &str) -> bool {
    name.starts_with(STAND_IN)
}

/// What a world file says of the names that are gone from one of its sections.
pub(super) struct Edits<'a> {
    pub section: &'static str,
    pub renamed: &'a BTreeMap<String, String>,
    pub removed: &'a [String],
}

impl Edits<'_> {
    /// The name that takes over the index of one that is gone. `is_new` tells the names that are
    /// in the section and have no index yet.
    pub fn successor(
        &self,
        gone: &str,
        index: usize,
        is_new: impl Fn(&str) -> bool,
    ) -> Result<String, Fault> {
        let section = self.section;
        match self.renamed.get(gone) {
            Some(new) if is_new(new) => Ok(new.clone()),
            Some(new) => {
                Err(Fault::new(format!("`{}` is not new in `{section}`", new.escape_debug()))
                    .help("a rename must lead to a name that this file has and the world does not")
                    .at(["renamed", section, gone]))
            }
            None if self.removed.iter().any(|name| name == gone) => {
                Ok(format!("{STAND_IN}{index}"))
            }
            None => Err(Fault::new(format!(
                "`{gone}` is gone from `{section}`, but the world has it"
            ))
            .help(format!(
                "put it back, or add `{section} = {{ {gone} = \"NEW_NAME\" }}` under [renamed] \
                     or `{section} = [\"{gone}\"]` under [removed]"
            ))
            .at([section])),
        }
    }
}

impl WorldFile {
    /// Gives every removed name an entry, so that each index has rules.
    pub(super) fn add_stand_ins(&mut self, names: &Names) {
        fn add<T: Clone>(section: &mut BTreeMap<String, T>, names: &NameList, stand_in: T) {
            let removed = names.iter().filter(|name| is_removed(name));
            section.extend(removed.map(|name| (name.clone(), stand_in.clone())));
        }
        add(&mut self.kinds, &names.kinds, Default::default());
        add(&mut self.pools, &names.pools, Default::default());
        add(&mut self.effects, &names.effects, Default::default());
        add(&mut self.abilities, &names.abilities, Default::default());
        let kinds = names.kinds.iter().take(1).cloned().collect();
        add(&mut self.roles, &names.roles, RoleFile { kinds, ..RoleFile::default() });
    }

    /// The file as its author wrote it.
    pub(super) fn without_stand_ins(mut self) -> WorldFile {
        self.kinds.retain(|name, _| !is_removed(name));
        self.pools.retain(|name, _| !is_removed(name));
        self.effects.retain(|name, _| !is_removed(name));
        self.abilities.retain(|name, _| !is_removed(name));
        self.roles.retain(|name, _| !is_removed(name));
        self
    }
}
