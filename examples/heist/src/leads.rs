//! A guard's [`Lead`]: the newest word that he has of a thief, his own or another guard's.

use hearsay_server::prelude::*;

use crate::Heist;

const LOOK_EVERY_SECONDS: f64 = 0.25;
const EARSHOT_METRES: f64 = 6.0;
const COLD_AFTER_SECONDS: f64 = 30.0;

/// Where a thief was seen, and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(crate = "hearsay_server::serde")]
pub struct Lead {
    /// Where the thief stood. They may have left since.
    pub at: Position,
    /// When they stood there.
    pub seen: Tick,
}

impl Heist {
    /// Each guard keeps the newest of what he knew, what he sees, and what he is told.
    pub(crate) fn watch_and_tell(&mut self, world: &mut World) {
        if !world.every(LOOK_EVERY_SECONDS) {
            return;
        }
        // Guards tell what they knew before this round, so their order does not matter.
        let known = std::mem::take(&mut self.leads);
        for guard in world.all_of("guard") {
            let own = sighting(world, guard).into_iter().chain(known.get(&guard).copied());
            let told = companions(world, guard).filter_map(|other| known.get(&other).copied());
            let newest = own.chain(told).max_by_key(|lead| lead.seen);
            match newest.filter(|lead| world.seconds_since(lead.seen) < COLD_AFTER_SECONDS) {
                Some(lead) => self.take_up(world, guard, lead, known.contains_key(&guard)),
                None => world.retract(Audience::Witnesses(guard), "alert"),
            }
        }
    }

    /// Anybody can see that a guard is alert. What he knows stays hidden.
    fn take_up(&mut self, world: &mut World, guard: Handle, lead: Lead, was_alert: bool) {
        self.leads.insert(guard, lead);
        if !was_alert {
            world.declare(Audience::Witnesses(guard), Custom::new("alert"));
            let how = if lead.seen == world.tick() { "sees" } else { "hears of" };
            world.tell(|_| format!("a guard {how} a thief at {:.0?}", lead.at.metres()));
        }
    }
}

fn sighting(world: &World, guard: Handle) -> Option<Lead> {
    let thief = world.seen_by(guard).into_iter().find(|seen| world.is_a(seen.handle, "thief"))?;
    Some(Lead { at: thief.position, seen: world.tick() })
}

fn companions(world: &World, guard: Handle) -> impl Iterator<Item = Handle> {
    let seen = world.seen_by(guard).into_iter();
    seen.take_while(|seen| seen.distance.metres() <= EARSHOT_METRES).map(|seen| seen.handle)
}

/// The thinker's own lead, and nobody else's.
fn own_lead(view: &Viewpoint) -> Option<Lead> {
    view.game::<Heist>()?.leads.get(&view.me().handle).copied()
}

pub fn add_words(vocabulary: &mut Vocabulary) {
    vocabulary.input("lead_age:SECONDS", |word| {
        let oldest = word.ticks(0)? as f32;
        Ok(move |view: &Viewpoint| {
            own_lead(view).map_or(1.0, |lead| view.tick().since(lead.seen) as f32 / oldest)
        })
    });
    vocabulary.targets("lead", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            targets.extend(own_lead(view).map(|lead| Aim::Place(lead.at)));
        })
    });
    vocabulary.target_deed("search", |_| Ok(search));
}

/// Goes to the place, and then looks in one spot after another around it.
fn search(world: &mut World, guard: Handle, aim: Aim) {
    let radius = Length::from_metres(5.0);
    let (Some(place), Some(body)) = (world.locate(guard, aim), world.body(guard)) else { return };
    if !body.position.is_within(radius, place) {
        world.go_to(guard, place, Length::METRE);
    } else if !world.is_travelling(guard) {
        let corner = world.dice(guard, Purpose::named("search")).near(place, radius);
        world.go_to(guard, corner, Length::METRE);
    }
}
