//! What an edited charter does to the notices on a guild's board.

use std::collections::BTreeMap;

use hearsay_knowledge::board::{Entry, Payload, Quest};

use super::charter::{Posting, Site};
use crate::{Rules, World};

/// Posts the quests that a reload added, withdraws those that it removed, and corrects the rest.
pub(crate) fn reloaded(world: &mut World, old: &Rules) {
    let new = world.rules.clone();
    for guild in Vec::from_iter(world.state.guilds.guilds.keys().cloned()) {
        let (mut before, after) = (postings(old, &guild), postings(&new, &guild));
        for (name, posting) in after {
            world.amend(&guild, name, before.remove(name), posting);
        }
        for name in before.into_keys() {
            if world.open_notice(&guild, name).is_some() {
                world.withdraw(&guild, name);
            }
        }
    }
}

/// A guild's postings, by the name of each copy.
fn postings<'a>(rules: &'a Rules, guild: &str) -> BTreeMap<&'a str, &'a Posting> {
    let charter = rules.guilds.chartered.get(guild).map(|(_, charter)| charter);
    let postings = charter.into_iter().flat_map(|charter| charter.quests.values());
    postings.flat_map(|posting| posting.names.iter().map(move |name| (&**name, posting))).collect()
}

impl World {
    fn open_notice(&self, guild: &str, name: &str) -> Option<&Quest> {
        self.notice(guild, name).map(|(_, quest)| quest).filter(|quest| quest.open)
    }

    fn amend(&mut self, guild: &str, name: &str, old: Option<&Posting>, new: &Posting) {
        let Some((hall, _)) = self.charter(guild) else { return };
        let Some(notice) = self.open_notice(guild, name) else {
            if !new.is_follow_up && old.is_none_or(|old| old.is_follow_up) {
                self.post_copy(guild, new, name, hall);
            }
            return;
        };
        let Some(old) = old else { return };
        // The clerk's own edits stand, unless the file changed the same thing.
        let stays = old.site == new.site || new.is_follow_up && new.site == Site::Unsaid;
        let at = if stays { notice.at } else { self.draw_site(guild, new, name, hall) };
        let bounty =
            if old.quest.bounty == new.quest.bounty { notice.bounty } else { new.quest.bounty };
        let quest = Quest { name: name.into(), at, bounty, ..new.quest.clone() };
        if quest != *notice && (old.quest != new.quest || !stays) {
            self.post(guild, Entry::new(self.tick(), Payload::Quest(quest)));
        }
    }
}
