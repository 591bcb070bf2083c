//! Items, containers and stations: placing, searching, taking, dropping and using them.

use hearsay_knowledge::Handle;
use hearsay_protocol::{KindId, Length, Position, Reason, Refusal, Tick};

use super::rules::Thing;
use crate::{
    Body, Rules, World,
    chance::{Dice, Purpose},
};

impl World {
    /// How many there are in a pile, as anybody can see. Anything else is one.
    pub(super) fn pile_size(&self, body: &Body) -> i32 {
        let slot =
            self.rules.crews.count_pool.and_then(|pool| self.rules.kind(body.kind).pool_slot(pool));
        slot.and_then(|slot| self.look(None, body).pools.get(slot)).unwrap_or(1)
    }

    /// What an actor carries of one kind.
    pub(super) fn carried(&self, actor: Handle, kind: KindId) -> impl Iterator<Item = &Body> {
        let load = self.rest_of(actor).carries.iter().map(|&item| self.body_of(item));
        load.filter(move |item| item.kind == kind)
    }

    pub(super) fn refuse_beyond(
        &self,
        reach: Length,
        actor: Handle,
        at: Position,
    ) -> Result<(), Refusal> {
        let distance = self.body_of(actor).position.distance(at);
        if distance <= reach {
            return Ok(());
        }
        let (reach, distance) = (reach.metres(), distance.metres());
        Err(Reason::TooFar.because(format!("you reach {reach:.1} m, it is {distance:.1} m away")))
    }

    /// A member and their room, for the story.
    pub(super) fn whereabouts(&self, member: Handle) -> String {
        let room = self.rules.crews.plan.room_at(self.body_of(member).position);
        match self.rules.setting.map.layout.room(room) {
            Some(room) => format!("{}, in {},", self.name_of(member), room.name),
            None => format!("{}, outside,", self.name_of(member)),
        }
    }

    fn spawn_pile(&mut self, kind: KindId, count: i32, at: Position, dice: &mut Dice) -> Handle {
        let pile = self.spawn(kind, at, dice);
        self.grow_pile(pile, count - self.pile_size(self.body_of(pile)));
        pile
    }

    fn grow_pile(&mut self, pile: Handle, more: i32) {
        if let Some(pool) = self.rules.crews.count_pool {
            self.change_pool(pile, pool, more, None);
        }
    }
}

/// Makes whatever the drawings show.
pub(super) fn place(world: &mut World) {
    for &(at, kind, count) in &world.rules.clone().crews.placed {
        let spot = (at.x as u64) << 32 | at.y as u64;
        let purpose = const { Purpose::named("drawn thing") }.number(spot);
        world.spawn_pile(kind, count, at, &mut Dice::new(world.seed(), world.tick(), purpose));
    }
}

/// Now and then drops the records of containers that are gone, so that they cannot pile up.
pub(super) fn tidy(world: &mut World) {
    const EVERY_TICKS: u64 = 1024;
    let state = &mut world.state;
    if state.tick.0.is_multiple_of(EVERY_TICKS) {
        state.crews.emptied.retain(|&container, _| state.actors.get(container).is_some());
    }
}

/// Turns out what a container holds, and returns it.
pub(super) fn search(
    world: &mut World,
    actor: Handle,
    container: Handle,
) -> Result<Vec<Handle>, Refusal> {
    let (rules, now) = (world.rules.clone(), world.tick());
    let Some(Thing::Container { loot, restock_ticks }) = seen(world, &rules, actor, container)?
    else {
        return Err(Reason::Invalid.because("that cannot be searched"));
    };
    let at = reach(world, actor, container)?;
    super::awareness::notice(world, actor, container);
    world.learn(actor, |knows| knows.search(container, now));
    world.tally.crews.searches += 1;

    let full = world.state.crews.emptied.entry(container).or_insert(now);
    if now < *full {
        return Ok(Vec::new());
    }
    *full = restock_ticks.map_or(Tick(u64::MAX), |ticks| now.after(ticks));
    let dice = &mut world.dice(container, const { Purpose::named("loot") });
    let found = loot.iter().filter_map(|loot| {
        let count = dice.within(loot.count.clone());
        (dice.happens(loot.odds) && count > 0).then(|| world.spawn_pile(loot.item, count, at, dice))
    });
    Ok(found.collect())
}

pub(super) fn take(world: &mut World, actor: Handle, item: Handle) -> Result<(), Refusal> {
    let rules = world.rules.clone();
    let Some(Thing::Item { .. }) = seen(world, &rules, actor, item)? else {
        return Err(Reason::Invalid.because("that cannot be taken"));
    };
    reach(world, actor, item)?;
    if world.rest_of(actor).carries.len() >= rules.crews.load {
        return Err(Reason::TooCostly.because(format!("you can carry {} things", rules.crews.load)));
    }
    if !world.pick_up(actor, item) {
        return Err(Refusal::not_now());
    }
    world.learn(actor, |knows| knows.forget(item));
    world.tally.crews.items_taken += 1;
    world.tell(|world| format!("{} takes the {}", world.whereabouts(actor), world.name_of(item)));
    Ok(())
}

pub(super) fn drop(world: &mut World, actor: Handle, item: Handle) -> Result<(), Refusal> {
    if world.rest_of(actor).carries.contains(&item) {
        world.put_down(item);
        Ok(())
    } else if world.sees(actor, item) {
        Err(Reason::Invalid.because("you do not carry that"))
    } else {
        Err(Refusal::unknown_target())
    }
}

/// Uses a station, or uses up some of a carried item.
pub(super) fn use_thing(world: &mut World, actor: Handle, thing: Handle) -> Result<(), Refusal> {
    let rules = world.rules.clone();
    let is_carried = world.rest_of(actor).carries.contains(&thing);
    let rule = match is_carried {
        true => rules.crews.things.get(&world.body_of(thing).kind),
        false => seen(world, &rules, actor, thing)?,
    };
    let (does, times) = match rule {
        Some(Thing::Item { does, per_use }) if is_carried && !does.is_empty() => {
            take_turn(world, actor)?;
            (does, use_up(world, thing, *per_use))
        }
        Some(Thing::Station { does }) => {
            reach(world, actor, thing)?;
            take_turn(world, actor)?;
            world.tally.crews.station_uses += 1;
            (does, 1)
        }
        Some(Thing::Item { .. }) if !is_carried => {
            return Err(Reason::Invalid.because("take it first"));
        }
        _ => return Err(Reason::Invalid.because("that cannot be used")),
    };
    let dice = &mut world.dice(actor, const { Purpose::named("use") });
    (0..times).for_each(|_| world.befall(does, actor, actor, dice, &mut Vec::new()));
    Ok(())
}

/// Takes up to `most` from a pile, and returns how many that was.
fn use_up(world: &mut World, pile: Handle, most: i32) -> i32 {
    let held = world.pile_size(world.body_of(pile));
    if held > most {
        world.grow_pile(pile, -most);
    } else {
        world.remove(pile);
    }
    world.tally.crews.items_used += 1;
    held.min(most)
}

fn take_turn(world: &mut World, actor: Handle) -> Result<(), Refusal> {
    let (rules, now) = (world.rules.clone(), world.tick());
    let crew = world.crew_mut(actor).ok_or_else(Refusal::not_now)?;
    crew.ready.retain(|_, ready| now < *ready);
    if let Some(ready) = crew.ready.get(&actor) {
        return Err(
            Reason::TooSoon.because(format!("ready in {:.2} s", rules.seconds(ready.since(now))))
        );
    }
    crew.ready.insert(actor, now.after(rules.crews.use_ticks));
    Ok(())
}

/// What a seen actor is to crews, if anything.
fn seen<'a>(
    world: &World,
    rules: &'a Rules,
    actor: Handle,
    thing: Handle,
) -> Result<Option<&'a Thing>, Refusal> {
    let body = world.seen_target(actor, thing).ok_or_else(Refusal::unknown_target)?;
    Ok(rules.crews.things.get(&body.kind))
}

/// Where a thing lies, if it is within an actor's reach.
fn reach(world: &World, actor: Handle, thing: Handle) -> Result<Position, Refusal> {
    let at = world.body_of(thing).position;
    world.refuse_beyond(world.rules.crews.reach, actor, at)?;
    if !world.terrain().is_in_line_of_sight(world.body_of(actor).position, at) {
        return Err(Reason::TooFar.because("something is in the way"));
    }
    Ok(at)
}
