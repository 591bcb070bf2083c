//! Being in touch with the board, and what a party does while it is.

use std::sync::Arc;

use hearsay_knowledge::board::Entry;
use hearsay_protocol::Landmark;

use super::{NO_GUILD, tally::describe};
use crate::{Presence, SideId, World};

impl World {
    /// Sets a party's flag for this tick, and has it read if the flag is set.
    pub(super) fn keep_in_touch(&mut self, side: SideId) {
        let party = self.party(side);
        let is_in_touch = party.guild != NO_GUILD
            && (party.has_beacon || self.waystone_of(side).is_some() || self.is_due_to_read(side));
        let has_changed = is_in_touch != party.is_in_touch;
        if has_changed {
            let now = self.tick();
            let party = self.party_mut(side);
            (party.is_in_touch, party.touch_changed) = (is_in_touch, now);
            if is_in_touch
                && let Some(stone) = self.waystone_of(side).map(|stone| stone.name.clone())
            {
                self.tell(|world| format!("{} reads at {stone}", world.party_name(side)));
            }
        }
        // A claim can lapse, or come due for renewal, on a board where nothing is written.
        let is_on_the_second = self.tick().0.is_multiple_of(self.rules.tick_rate.into());
        if is_in_touch && (has_changed || is_on_the_second || self.has_news(side)) {
            self.read_board(side);
        }
    }

    /// The party posts and reads, looks to its task, and the clerk answers what it posted.
    pub(super) fn read_board(&mut self, side: SideId) {
        let (now, guild) = (self.tick(), self.party(side).guild.clone());
        self.members(side).to_vec().into_iter().for_each(|member| self.collect_refunds(member));
        let offered = self.worth_telling(side);
        let (board, reader) = self.board_mut(side);
        let posted = board.read(reader, now);
        for entry in offered {
            self.tell(|world| world.posting_line(side, &entry, posted.contains(&entry)));
        }
        // The task comes first, or word of the kill could withdraw the quest before it is paid.
        self.review_task(side, !posted.is_empty());
        posted.iter().for_each(|entry| self.run_clerk(&guild, entry));
        if self.has_news(side) {
            let (board, reader) = self.board_mut(side);
            board.read(reader, now);
            self.review_task(side, false);
        }
    }

    /// A party's own entries, less fresh sightings of what the board heard of moments ago.
    fn worth_telling(&self, side: SideId) -> Vec<Arc<Entry>> {
        let (party, now) = (self.party(side), self.tick());
        let board = &self.guild(&party.guild).board;
        let is_recent = |entry: &Entry| {
            entry.sighting().is_some_and(|seen| !seen.dead)
                && now
                    <= entry.time.after(2 * self.rules.guilds.sighting_ticks + self.rules.tick_rate)
        };
        let is_repeat = |entry: &Entry| {
            is_recent(entry)
                && board.latest(&entry.key, now).is_some_and(|old| is_recent(&old.entry))
        };
        let own = board.picture(party.reader, now).own().entries().iter();
        own.filter(|entry| !entry.is_expired(now) && !is_repeat(entry)).cloned().collect()
    }

    fn posting_line(&self, side: SideId, entry: &Entry, is_posted: bool) -> String {
        let (party, news) = (self.party_name(side), describe(entry));
        let age = self.rules.seconds(self.tick().since(entry.time));
        match is_posted {
            true if age < 1.0 => format!("{party} posts {news}"),
            true => format!("{party} posts {news}, {age:.0} s old"),
            false => {
                format!("{party} does not post {news}, {age:.0} s old: the board has later word")
            }
        }
    }

    fn has_news(&self, side: SideId) -> bool {
        let party = self.party(side);
        let board = &self.guild(&party.guild).board;
        let picture = board.picture(party.reader, self.tick());
        picture.watermark() != board.head() || !picture.own().entries().is_empty()
    }

    fn waystone_of(&self, side: SideId) -> Option<&Landmark> {
        (self.members(side).iter().map(|member| self.body_of(*member)))
            .filter(|body| body.presence == Presence::Active)
            .find_map(|body| self.rules.guilds.waystones.at(body.position).next())
    }

    /// Each party has its own beat, so that they do not all read in one tick.
    fn is_due_to_read(&self, side: SideId) -> bool {
        let file = &self.rules.file.guilds;
        let written =
            file.parties.get(self.party_name(side)).filter(|_| !self.party(side).is_players);
        written.and_then(|party| party.read_every).or(file.read_every).is_some_and(|seconds| {
            let beat = self.tick().0 + u64::from(side.0.get());
            beat.is_multiple_of(self.rules.ticks(seconds).max(1).into())
        })
    }
}
