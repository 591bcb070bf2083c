//! Claiming a quest on a [`Board`].

use hearsay_protocol::Tick;

use super::{Board, Claim, ClaimError, Entry, Known, PartyId, Payload};

impl Board {
    /// Claims a quest for a party that is in touch. The party reads first, so of two that want
    /// one quest the second sees the first's claim.
    pub fn claim(
        &mut self,
        party: PartyId,
        party_name: &str,
        level: u32,
        quest: &str,
        now: Tick,
    ) -> Result<(), ClaimError> {
        self.read(party, now);
        let picture = self.picture(party, now);
        picture.check(picture.quest(quest).ok_or(ClaimError::Unknown)?, level)?;
        self.set_claimant(quest, Some(party_name), now);
        self.read(party, now);
        Ok(())
    }

    /// Posts who holds a quest, with no checks: to renew a claim, or with `None` to end one.
    pub fn set_claimant(&mut self, quest: &str, party_name: Option<&str>, now: Tick) {
        let claim = Claim { quest: quest.into(), party: party_name.map(String::from) };
        self.post(Entry::new(now, Payload::Claim(claim)), now);
    }
}
