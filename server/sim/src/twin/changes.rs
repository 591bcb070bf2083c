//! The built-in hidden changes. Each alters a few things in one [`Twin`] and says what it did.

use hearsay_knowledge::{
    Handle,
    board::{Claim, Entry, Goal, Known, Payload, Quest, Sighting},
    memory::{Memory, Piece, SLOTS, Topic, Verdict},
};
use hearsay_protocol::{
    EffectId, KindId, Order, PlaceCategory, Position, Relabel, Replica, Target,
    rooms::{DoorId, DoorState},
};

use super::{
    HiddenChange,
    picking::{MOST_ALTERED, Twin, list},
    reference,
    surroundings::Circles,
};
use crate::Body;

pub(super) fn built_in() -> Vec<HiddenChange> {
    let change = |name: &str, make: fn(&mut Twin) -> Option<String>| HiddenChange {
        name: name.to_owned(),
        is_games_own: false,
        is_distant: false,
        is_discoverable: true,
        make: Box::new(make),
    };
    vec![
        change("unseen births", births),
        change("unseen deaths", deaths),
        change("private pools", private_pools),
        change("private effects", private_effects),
        HiddenChange { is_distant: true, ..change("hidden draws", draws) },
        change("BAD memories", bad_memories),
        change("unread posts", unread_posts),
        change("moved loot", moved_loot),
        change("locked doors", locked_doors),
        change("others' choices", choices),
    ]
}

/// A kind that hides may be born in plain view, and a shield-bearer joins a side nearby.
fn births(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let kinds = (0..rules.kinds.len() as u16).map(KindId).filter(|&kind| !rules.kind(kind).public);
    let kinds: Vec<_> = kinds.collect();
    let births = (0..=twin.dice.below(MOST_ALTERED)).filter_map(|_| {
        let kind = twin.pick(&kinds)?;
        let at =
            if rules.kind(kind).hidden { twin.place(|_, _| true) } else { twin.unseen_place() }?;
        let others = twin.others().into_iter().filter(|body| body.side.is_some());
        let ward = others.min_by_key(|body| at.distance_squared(body.position));
        let born = twin.world.spawn(kind, at, twin.dice);
        if rules.kind(kind).shield.is_some() {
            twin.world.set_side(born, ward.and_then(|ward| ward.side));
        }
        let [x, y] = at.metres();
        Some(format!("{} born at ({x:.0}, {y:.0})", rules.kind(kind).info.name))
    });
    list(births)
}

fn deaths(twin: &mut Twin) -> Option<String> {
    twin.alter(twin.unseen(), |twin, body| {
        twin.world.kill(body.handle, None, "the audit");
        Some("dies".into())
    })
}

fn private_pools(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let private = |body: &Body| {
        let kind = rules.kind(body.kind);
        (0..kind.pools.len()).filter(|&slot| !kind.info.pools[slot].public).collect::<Vec<_>>()
    };
    let mut others = twin.others();
    others.retain(|body| !private(body).is_empty());
    twin.alter(others, |twin, body| {
        let (slot, kind) = (twin.pick(&private(&body))?, rules.kind(body.kind));
        let pool = &kind.pools[slot];
        let by = twin.dice.within(pool.fatal.into()..=pool.max) - body.pools[slot];
        let by = twin.world.change_pool(body.handle, pool.pool, by, None);
        (by != 0).then(|| format!("gets {by:+} {}", kind.info.pools[slot].name))
    })
}

fn private_effects(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let effects = (0..rules.effects.len() as u16).map(EffectId);
    let effect =
        twin.pick(&effects.filter(|&effect| !rules.effect(effect).public).collect::<Vec<_>>())?;
    let bodies = if rules.effect(effect).hides { twin.unseen() } else { twin.others() };
    twin.alter(bodies, |twin, body| {
        let ticks = twin.ticks();
        twin.world.start_effect(body.handle, effect, ticks, body.handle);
        Some(format!("gets the effect {}", rules.names.effects[effect.index()]))
    })
}

/// Far away where there is room, actors get other luck, double and act, and players give more
/// of the game's orders. Each of those would move a shared stream.
fn draws(twin: &mut Twin) -> Option<String> {
    let circles = Circles::around(twin.world, &twin.own, twin.plan);
    let (far, near): (Vec<_>, Vec<_>) =
        twin.unseen().into_iter().partition(|body| !circles.hold(body.position));
    for body in &far {
        if let Some(player) = twin.world.rest_of(body.handle).player
            && let Some(order) = twin.plan.draw_order(&Replica::default(), twin.dice)
        {
            _ = twin
                .world
                .carry_out(player, &Order::Custom(order.relabel(&mut |_| Handle::NOBODY)));
        }
    }
    twin.alter(if far.is_empty() { near } else { far }, |twin, body| {
        twin.world.body_mut(body.handle).lineage = twin.dice.bits();
        twin.world.spawn(body.kind, body.position, twin.dice);
        let abilities = twin.world.rules().kind(body.kind).info.abilities.clone();
        if let Some(ability) = twin.pick(&abilities) {
            _ = twin.world.use_ability(body.handle, ability, Target::Auto);
        }
        Some("draws more and differently".into())
    })
}

/// Swaps the BAD pieces of the player's own actor for others in other slots, and keeps the rest
/// in their order.
fn bad_memories(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let old = twin.world.rest_of(twin.own.handle).memory;
    let mut pieces: Vec<_> =
        old.pieces().iter().copied().filter(|piece| piece.verdict() == Verdict::Good).collect();
    for _ in 0..=twin.dice.below(MOST_ALTERED) {
        let spot =
            rules.ecology.grain.spot(twin.dice.point(Position::default(), rules.tiles.extent()));
        let kind = KindId(twin.dice.below(rules.kinds.len() as u32) as u16);
        let topic = twin.pick(&[
            Topic::Place(PlaceCategory::Food, spot),
            Topic::Place(PlaceCategory::Company, spot),
            Topic::Food(kind),
        ])?;
        if pieces.len() < SLOTS && pieces.iter().all(|piece| piece.topic() != topic) {
            pieces.insert(
                twin.dice.below(pieces.len() as u32 + 1) as usize,
                Piece::new(topic, Verdict::Bad),
            );
        }
    }
    let memory = &mut twin.world.rest_mut(twin.own.handle).memory;
    *memory = Memory::default();
    pieces.iter().for_each(|&piece| _ = memory.learn(piece));
    (pieces != old.pieces()).then(|| "the player's own actor remembers other BAD things".into())
}

/// New and altered notices, claims and sightings, on the board of a party that is out of touch.
fn unread_posts(twin: &mut Twin) -> Option<String> {
    let side = twin.own.side?;
    let status =
        twin.world.party_status(side).filter(|status| status.out_of_touch_since.is_some())?;
    let known =
        twin.world.picture(side)?.entries("quest:").filter_map(|entry| entry.quest().cloned());
    let (guild, known): (_, Vec<_>) = (status.guild?, known.collect());
    list((0..=twin.dice.below(MOST_ALTERED)).filter_map(|_| {
        let (at, old) = (twin.place(|_, _| true)?, twin.pick(&known.iter().collect::<Vec<_>>()));
        let payload = match (twin.dice.below(4), old) {
            (0, Some(old)) => {
                Payload::Quest(Quest { at, open: twin.dice.below(2) == 0, ..old.clone() })
            }
            (1, Some(old)) => {
                Payload::Claim(Claim { quest: old.name.clone(), party: Some("strangers".into()) })
            }
            (2, _) => {
                let name = format!("errand {}", twin.dice.below(1000));
                Payload::Quest(Quest {
                    name,
                    text: String::new(),
                    goal: Goal::Visit,
                    at,
                    bounty: 1,
                    level: 1,
                    open: true,
                })
            }
            _ => {
                let kind = twin.pick(&twin.others())?.kind;
                let kind = twin.world.rules().kind(kind).info.name.clone();
                Payload::Sighting(Sighting {
                    dead: false,
                    count: 3,
                    kind,
                    name: None,
                    at,
                    motion: Default::default(),
                })
            }
        };
        let entry = Entry::new(twin.world.tick(), payload);
        let said = format!("{} is posted", entry.key);
        twin.world.post(&guild, entry).then_some(said)
    }))
}

fn moved_loot(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let mut loot = twin.unseen();
    loot.retain(|body| rules.file.crews.items.contains_key(&rules.kind(body.kind).info.name));
    twin.alter(loot, |twin, body| {
        let to = twin.unseen_place()?;
        let [x, y] = to.metres();
        twin.world.teleport(body.handle, to).then(|| format!("is moved to ({x:.0}, {y:.0})"))
    })
}

/// A lock does not show, so a shut door can be changed in plain view.
fn locked_doors(twin: &mut Twin) -> Option<String> {
    let rules = twin.world.rules().clone();
    let eyes: Vec<Body> = reference::eyes(twin.world, &twin.own).into_iter().copied().collect();
    let doors =
        (0..).map(DoorId).zip(&rules.setting.map.layout.doors).filter(|(_, door)| door.shuts);
    let said = doors.filter_map(|(id, door)| {
        let state = match twin.world.door(id).filter(|_| twin.dice.below(2) == 0)? {
            DoorState::Locked => DoorState::Shut,
            DoorState::Open
                if reference::is_in_view(twin.world, &eyes.iter().collect::<Vec<_>>(), door.at) =>
            {
                return None;
            }
            _ => DoorState::Locked,
        };
        twin.world.set_door(id, state);
        Some(format!("door {} is {state:?}", id.0))
    });
    list(said)
}

fn choices(twin: &mut Twin) -> Option<String> {
    twin.alter(twin.others(), |twin, body| {
        let (written, ticks) = (twin.world.rules().choices.len() as u32, twin.ticks());
        match twin.dice.below(written + 1).checked_sub(1) {
            Some(choice) => twin.world.offer_written(body.handle, body.handle, choice as usize),
            None => twin.world.offer(body.handle, body.handle, "audit", &["no", "yes"], ticks),
        }
        Some("has a choice to make".into())
    })
}
