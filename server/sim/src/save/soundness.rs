//! Whether a state that somebody has edited keeps the promises that the simulation relies on.
//!
//! The simulation indexes by handles and ids without looking first. Here each is looked at once.

use hearsay_knowledge::Handle;
use hearsay_protocol::{MAX_UNANSWERED_ORDERS, Position};
use serde_json::Value;

use crate::{
    Actor, Body, Player, PlayerId, Presence, Rules,
    rules::{NameList, Names},
    world::State,
};

/// Far beyond any map, and near enough that the difference of two points cannot overflow.
const FARTHEST: u64 = 1 << 28;

/// No count or tick comes near this, and JavaScript holds none larger.
const LARGEST_COUNT: u64 = 1 << 53;

/// What is wrong, if anything.
pub(super) type Verdict = Result<(), String>;

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

pub(super) fn check_names(names: &Names) -> Verdict {
    let Names { kinds, pools, effects, abilities, actions, roles, kind_pools, .. } = names;
    let is_distinct = |list: &NameList| is_distinct(list.iter());
    let mut lists =
        [kinds, pools, effects, abilities, actions, roles].into_iter().chain(kind_pools);
    require(lists.all(is_distinct), "a list in `names` holds a name twice")
}

pub(super) fn check(state: &State, rules: &Rules) -> Verdict {
    let tree = serde_json::to_value(state).map_err(|error| error.to_string())?;
    check_points(&tree)?;
    require(state.tick.0 < LARGEST_COUNT, "the tick is too large")?;
    check_doors(&tree["crews"], rules)?;
    check_parties(&tree["guilds"], &tree["sides"])?;
    check_slots(state)?;
    for (slot, (body, actor)) in state.actors.bodies.iter().zip(&state.actors.rest).enumerate() {
        let verdict = match body.handle {
            Handle::NOBODY => require(
                body.presence == Presence::Away && !body.has_effects && body.motion.speed == 0,
                "the slot is vacant, but not at rest",
            ),
            _ => {
                check_body(body, state, rules).and_then(|()| check_actor(body, actor, state, rules))
            }
        };
        verdict.map_err(|fault| format!("the actor in slot {slot}: {fault}"))?;
    }
    for (&id, side) in &state.sides {
        let belongs = |&member| state.actors.get(member).is_some_and(|body| body.side == Some(id));
        require(
            side.members.iter().all(belongs) && is_distinct(&side.members),
            "a member is not on it",
        )
        .map_err(|fault| format!("the side {:?}: {fault}", side.name))?;
    }
    for (&id, player) in &state.players {
        check_player(id, player, state, rules)
            .map_err(|fault| format!("the player {:?}: {fault}", player.identity.name))?;
    }
    let is_on_map = |&tile: &u32| (tile as usize) < rules.tiles.count();
    require(state.barred.iter().all(is_on_map), "a barred tile is off the map")
}

/// Goes by shape, so that it finds the points of every part of the state.
fn check_points(value: &Value) -> Verdict {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_points),
        Value::Object(fields) => match serde::Deserialize::deserialize(value) {
            Ok(Position { x, y })
                if u64::from(x.unsigned_abs().max(y.unsigned_abs())) > FARTHEST =>
            {
                Err(format!("the point {value} is far off the map"))
            }
            _ => fields.values().try_for_each(check_points),
        },
        _ => Ok(()),
    }
}

/// This and the next go by the saved form, which holds what their modules keep private.
fn check_doors(crews: &Value, rules: &Rules) -> Verdict {
    let count = rules.setting.map.layout.doors.len();
    let states = crews["doors"]["states"].as_array().map_or(0, Vec::len);
    require(states == count, "the doors are not those of the map")?;
    let crews = crews["by_side"].as_object().into_iter().flat_map(|crews| crews.values());
    let mut known = crews.filter_map(|crew| crew["knows"]["doors"].as_array()).flatten();
    require(
        known.all(|door| door[0].as_u64() < Some(count as u64)),
        "a crew knows of a door that is not on the map",
    )
}

fn check_parties(life: &Value, sides: &Value) -> Verdict {
    let has = |board: &Value, reader: &Value| board["parties"].get(reader.to_string()).is_some();
    for (side, party) in life["parties"].as_object().into_iter().flatten() {
        let board = &life["guilds"][party["guild"].as_str().unwrap_or_default()]["board"];
        require(sides.get(side).is_some(), "a party has no side")?;
        require(has(board, &party["reader"]), "a party is unknown to its guild")?;
    }
    let mut guilds = life["guilds"].as_object().into_iter().flat_map(|guilds| guilds.values());
    guilds.try_for_each(|guild| {
        let mut readers = guild["board"]["readers"].as_array().into_iter().flatten();
        require(
            readers.all(|reader| has(&guild["board"], &reader[1])),
            "a board has an unknown reader",
        )
    })
}

fn check_slots(state: &State) -> Verdict {
    let (actors, listed) = (&state.actors, &state.actors.vacant);
    require(actors.bodies.len() == actors.rest.len(), "`bodies` and `rest` differ in length")?;
    let mut vacant = 0;
    for (slot, body) in actors.bodies.iter().enumerate() {
        if body.handle == Handle::NOBODY {
            vacant += 1;
        } else if body.handle.slot() != slot {
            return Err(format!("the actor in slot {slot} has another slot's handle"));
        }
    }
    let is_vacant = |&slot: &u32| {
        actors.bodies.get(slot as usize).is_some_and(|body| body.handle == Handle::NOBODY)
    };
    require(
        listed.len() == vacant && listed.iter().all(is_vacant) && is_distinct(listed),
        "`vacant` does not list the vacant slots",
    )
}

fn check_body(body: &Body, state: &State, rules: &Rules) -> Verdict {
    let kind = rules.kinds.get(body.kind.index()).ok_or("there is no such kind")?;
    require(body.action.index() < rules.names.actions.len(), "there is no such action")?;
    require(rules.tiles.tile_at(body.position).is_some(), "it is off the map")?;
    let mut pools = kind.pools.iter().zip(body.pools);
    require(
        pools.all(|(pool, amount)| (0..=pool.max).contains(&amount)),
        "a pool is out of bounds",
    )?;
    require(body.think_in == 0 || kind.think_ticks > 0, "its kind does not think")?;
    let has_it =
        |side| state.sides.get(&side).is_some_and(|side| side.members.contains(&body.handle));
    require(body.side.is_none_or(has_it), "its side does not have it as a member")
}

fn check_actor(body: &Body, actor: &Actor, state: &State, rules: &Rules) -> Verdict {
    let rest_of = |other: Handle| state.actors.get(other).map(|_| &state.actors.rest[other.slot()]);
    let is_held =
        rest_of(actor.carrier).is_some_and(|carrier| carrier.carries.contains(&body.handle));
    require(is_held == (body.presence == Presence::Carried), "its carrier does not agree")?;
    let is_load = |&item| {
        rest_of(item).is_some_and(|item| item.carrier == body.handle && item.carries.is_empty())
    };
    require(
        actor.carries.iter().all(is_load) && is_distinct(&actor.carries),
        "its load does not agree",
    )?;
    require(
        actor.player.is_none_or(|id| state.players.contains_key(&id)),
        "its player is unknown",
    )?;
    require(
        actor.effects.iter().all(|running| running.effect.index() < rules.effects.len()),
        "there is no such effect",
    )?;
    let errand = actor.errand.map(|(ability, _)| ability);
    let mut abilities = actor.uses.iter().map(|used| used.ability).chain(errand);
    require(
        abilities.all(|ability| ability.index() < rules.abilities.len()),
        "there is no such ability",
    )
}

fn check_player(id: PlayerId, player: &Player, state: &State, rules: &Rules) -> Verdict {
    require(player.identity.id() == id, "their id is not their name's")?;
    require(player.joins.max(player.last_order) < LARGEST_COUNT, "a count is too large")?;
    require(player.answers.len() <= MAX_UNANSWERED_ORDERS as u64, "they have too many answers")?;
    let mut roles = player.kept.iter().map(|&(role, _)| role).chain(player.role);
    require(roles.all(|role| usize::from(role) < rules.roles.len()), "there is no such role")?;
    let own = Some(player.actor).filter(|&actor| actor != Handle::NOBODY);
    require(own.is_none() || player.role.is_some(), "they have an actor and no role")?;
    let is_theirs = |actor: Handle| {
        state.actors.get(actor).is_some() && state.actors.rest[actor.slot()].player == Some(id)
    };
    require(
        player.kept.iter().map(|&(_, actor)| actor).chain(own).all(is_theirs),
        "an actor is not theirs",
    )
}

fn is_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}
