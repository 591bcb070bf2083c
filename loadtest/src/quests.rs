//! How a simulated player in a party takes part in quests, from the SDK's typed board alone.

use hearsay_client::{
    Board, Client,
    protocol::{
        Actor, Length, Order, Position, Setting, Target,
        board::{Goal, GuildOrder, Known, Progress, Quest, Task},
    },
};
use rand::{Rng, seq::IteratorRandom};

/// A creature not heard of for this long is not worth claiming, and after twice that is given up.
const PATIENCE_SECONDS: u64 = 90;

/// How near counts as having arrived.
const NEAR: Length = Length(3 * Length::METRE.0);

/// The player's next order, or `None` if they are in no guild or it has nothing for them.
pub(crate) fn next_order(client: &Client, random: &mut impl Rng) -> Option<Order> {
    let (board, setting) = (Board::of(client.view())?, client.view().setting()?);
    let (party, own) = (board.party(), client.own_actor()?);
    party.guild.as_ref()?;
    let at = own.position_at(board.now());
    let at_board = |order: Option<GuildOrder>| match party.out_of_touch_since {
        Some(_) => nearest_waystone(setting, at).map(Order::GoTo),
        None => order.map(Order::Guild),
    };
    let is_cold = |quest: &Quest, seconds: u64| {
        let lead = board.lead(&quest.name, 0).filter(|_| quest.goal != Goal::Visit);
        lead.is_some_and(|lead| {
            lead.dead || lead.age_ticks > seconds * u64::from(setting.tick_rate)
        })
    };
    let Some(task) = &party.task else {
        let free = board.available(party.level());
        let quest = free.filter(|quest| !is_cold(quest, PATIENCE_SECONDS)).choose(random);
        return at_board(quest.map(|quest| GuildOrder::Claim(quest.name.clone())));
    };
    if task.progress == Progress::Finished {
        return at_board(None);
    }
    if let Some(order) = attack(client, setting, own, task) {
        return Some(order);
    }
    if is_cold(&task.quest, 2 * PATIENCE_SECONDS) {
        return at_board(Some(GuildOrder::GiveUp));
    }
    let lead = board.lead(&task.quest.name, 0)?;
    (!at.is_within(NEAR, lead.at)).then_some(Order::GoTo(lead.at))
}

/// The gold of the player's party. These players spend none, so each rise is a bounty.
pub(crate) fn gold(client: &Client) -> Option<u64> {
    let members = &Board::of(client.view())?.party().members;
    Some(members.iter().map(|member| u64::from(member.gold)).sum())
}

fn nearest_waystone(setting: &Setting, from: Position) -> Option<Position> {
    let stones =
        setting.map.landmarks.iter().filter(|mark| ["hall", "waystone"].contains(&&*mark.kind));
    stones.map(|stone| stone.at).min_by_key(|at| at.distance_squared(from))
}

/// Closes on the nearest target in sight, and strikes with the ability that reaches furthest.
fn attack(client: &Client, setting: &Setting, own: &Actor, task: &Task) -> Option<Order> {
    let Goal::Slay { target, .. } = &task.quest.goal else { return None };
    let (catalogue, now) = (&setting.catalogue, client.view().tick());
    let is_target = |actor: &&Actor| {
        catalogue.kind(target) == Some(actor.look.kind)
            || actor.details.as_ref().is_some_and(|details| details.name.as_ref() == Some(target))
    };
    let distance = |actor: &Actor| actor.position_at(now).distance(own.position_at(now));
    let quarry =
        client.view().actors().iter().filter(is_target).min_by_key(|actor| distance(actor))?;
    let abilities = catalogue.kinds.get(own.look.kind.index())?.abilities.iter();
    let ranges = abilities.filter_map(|id| Some((catalogue.abilities.get(id.index())?.range, *id)));
    let (range, ability) = ranges.max()?;
    Some(if distance(quarry) <= range {
        Order::Act { ability, target: Target::Actor(quarry.label) }
    } else {
        Order::GoTo(quarry.position_at(now))
    })
}
