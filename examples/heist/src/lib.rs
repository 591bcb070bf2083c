//! Thieves, and guards who pass on what they saw.

mod chat;
mod leads;
mod theft;

use std::collections::BTreeMap;

use hearsay_server::prelude::*;
pub use leads::Lead;

/// The game's own state. It is hashed, saved and rolled back with the world, and no player is
/// sent any of it unless a rule declares it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "hearsay_server::serde")]
pub struct Heist {
    /// What each guard knows of thieves.
    pub leads: BTreeMap<Handle, Lead>,
    /// How many jewels each player has stolen.
    pub hauls: BTreeMap<PlayerId, u32>,
}

impl Game for Heist {
    const NAME: &str = "heist";
    const WORLD: Option<&str> = Some(include_str!("../world.toml"));

    fn words(vocabulary: &mut Vocabulary) {
        leads::add_words(vocabulary);
    }

    fn tick(&mut self, world: &mut World) {
        self.watch_and_tell(world);
        // The world forgets a player who stays away, and then so does the game.
        self.hauls.retain(|&player, _| world.player(player).is_some());
    }

    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        match order.name.as_str() {
            "chat" => chat::say(world, player, order)?,
            "steal" => self.steal(world, player, order)?,
            _ => return Err(Reason::Invalid.because("the orders are `chat` and `steal`")),
        }
        Ok(Done::default())
    }

    /// `heist audit` changes these secrets and gives these orders, to see whether a player can tell.
    fn audit(plan: &mut AuditPlan) {
        plan.discoverable_change("a guard's lead", |world, _, dice| {
            let leads = &mut world.game_mut::<Heist>()?.leads;
            let lead = leads.values_mut().next()?;
            lead.at = dice.near(lead.at, Length::from_metres(10.0));
            Some("a guard has the thief in another place".into())
        });
        plan.order(|_, _| Custom::new("chat").with("text", "psst"));
        plan.order(|held, dice| {
            let seen = held.actors().get(dice.below(held.actors().len() as u32) as usize);
            Custom::new("steal")
                .with("jewel", Value::Actor(seen.map(|actor| actor.label).unwrap_or_default()))
        });
    }
}

/// Compiles the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
