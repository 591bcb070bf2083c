//! The words of adventurers' minds. Each reads the party's own picture and task, and no more.

use hearsay_knowledge::{
    Handle,
    board::{Goal, Known, Progress, Quest, Threat},
};
use hearsay_protocol::{Length, Position, Tick};

use super::{party::Party, task::Undertaking};
use crate::{Aim, SideId, Viewpoint, Vocabulary, World, crew, think::words::nearest};

/// A mind weighs only this many quests, the nearest.
const MOST_QUESTS: usize = 8;

/// Seconds for which a way around threats is kept.
const REPLAN_SECONDS: u32 = 5;

/// The extra cost of a tile with a threat of 1, in tenths of a tile's walk.
const TOLL: f32 = 60.0;

pub(crate) fn words(vocabulary: &mut Vocabulary) {
    add_party_inputs(vocabulary);
    add_task_inputs(vocabulary);
    add_target_inputs(vocabulary);
    add_targets(vocabulary);
    add_deeds(vocabulary);
}

fn party<'a>(view: &Viewpoint<'a>) -> Option<(SideId, &'a Party)> {
    let side = view.me().side?;
    Some((side, view.world.state.guilds.parties.get(&side)?))
}

fn task<'a>(view: &Viewpoint<'a>) -> Option<&'a Undertaking> {
    party(view)?.1.task.as_ref()
}

fn task_place(view: &Viewpoint) -> Option<Position> {
    Some(view.world.lead(view.me().side?)?.at)
}

/// Adds an input that rises from 0 to 1 over some seconds, counted from a moment if there is one.
fn add_clock(vocabulary: &mut Vocabulary, usage: &str, since: fn(&Viewpoint) -> Option<Tick>) {
    vocabulary.input(usage, move |word| {
        let ticks = word.ticks(0)? as f32;
        Ok(move |view: &Viewpoint| {
            since(view).map_or(0.0, |since| view.tick().since(since) as f32 / ticks)
        })
    });
}

fn add_flag(vocabulary: &mut Vocabulary, usage: &str, holds: fn(&Viewpoint) -> bool) {
    vocabulary.input(usage, move |_| Ok(move |view: &Viewpoint| holds(view).into()));
}

fn add_party_inputs(vocabulary: &mut Vocabulary) {
    add_flag(vocabulary, "leads", |view| {
        party(view).is_some_and(|(side, _)| view.world.leader(side) == Some(view.me().handle))
    });
    add_flag(vocabulary, "in_touch", |view| {
        party(view).is_some_and(|(_, party)| party.is_in_touch)
    });
    add_clock(vocabulary, "in_touch_for:SECONDS", |view| {
        party(view).filter(|(_, party)| party.is_in_touch).map(|(_, party)| party.touch_changed)
    });
    add_clock(vocabulary, "news_age:SECONDS", |view| {
        party(view).filter(|(_, party)| !party.is_in_touch).map(|(_, party)| party.touch_changed)
    });
}

fn add_task_inputs(vocabulary: &mut Vocabulary) {
    add_flag(vocabulary, "has_task", |view| task(view).is_some());
    add_flag(vocabulary, "task_reached", |view| {
        task(view).is_some_and(|taken| taken.task.progress >= Progress::Reached)
    });
    add_flag(vocabulary, "task_done", |view| {
        task(view).is_some_and(|taken| taken.task.progress == Progress::Finished)
    });
    add_flag(vocabulary, "owes_report", |view| {
        task(view).is_some_and(|taken| taken.reported < taken.task.progress)
    });
    add_clock(vocabulary, "task_age:SECONDS", |view| Some(task(view)?.since));
    add_clock(vocabulary, "searching:SECONDS", |view| task(view)?.searching_since);
    add_clock(vocabulary, "word_age:SECONDS", |view| {
        Some(Tick(view.tick().0 - view.world.lead(view.me().side?)?.age_ticks))
    });
}

fn add_target_inputs(vocabulary: &mut Vocabulary) {
    vocabulary.target_input("bounty:GOLD", |word| {
        let rich = word.number(0)?.max(1.0) as f32;
        Ok(move |view: &Viewpoint, aim| {
            let quest = party(view).and_then(|(side, _)| view.world.quest_at(side, aim));
            quest.map_or(0.0, |quest| quest.bounty as f32 / rich)
        })
    });
    vocabulary.target_input("cold_trail:SECONDS", |word| {
        let ticks = word.ticks(0)? as f32;
        Ok(move |view: &Viewpoint, aim| {
            let quest = party(view).and_then(|(side, _)| view.world.quest_at(side, aim));
            let hunt = quest.filter(|quest| quest.goal != Goal::Visit);
            let lead = hunt.and_then(|quest| view.board()?.lead(&quest.name, 0));
            lead.map_or(0.0, |lead| if lead.dead { 1.0 } else { lead.age_ticks as f32 / ticks })
        })
    });
    vocabulary.target_input("from_task:METRES", |word| {
        let far = word.metres(0)?.0 as f32;
        Ok(move |view: &Viewpoint, aim| {
            let places = task_place(view).zip(view.position(aim));
            places.map_or(0.0, |(task, at)| task.distance(at).0 as f32 / far)
        })
    });
    vocabulary.target_input("danger", |_| {
        Ok(|view: &Viewpoint, aim| {
            let map = party(view).and_then(|(side, _)| view.world.threat_map(side));
            map.zip(view.position(aim)).map_or(0.0, |(map, at)| map.at(at))
        })
    });
}

fn add_targets(vocabulary: &mut Vocabulary) {
    vocabulary.targets("quests", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            let Some((side, _)) = party(view) else { return };
            let mut places: Vec<_> =
                view.world.available_quests(side).map(|quest| quest.at).collect();
            places.sort_by_key(|at| (at.distance_squared(view.me().position), *at));
            places.dedup();
            targets.extend(places.into_iter().take(MOST_QUESTS).map(Aim::Place));
        })
    });
    vocabulary.targets("task", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            targets.extend(task_place(view).map(Aim::Place))
        })
    });
    vocabulary.targets("quarry", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            let Some((side, _)) = party(view) else { return };
            let strangers = view.seen().iter().filter(|seen| !seen.is_ally);
            nearest(strangers.filter(|seen| view.world.is_quarry(side, seen.handle)), targets);
        })
    });
    vocabulary.targets("waystones", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            let places = [Some(view.me().position), task_place(view)].into_iter().flatten();
            targets.extend(
                places.filter_map(|at| view.rules().guilds.waystones.nearest(at)).map(Aim::Place),
            );
        })
    });
    vocabulary.targets("leader", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            let leader = party(view).and_then(|(side, _)| view.world.leader(side));
            targets.extend(leader.filter(|leader| *leader != view.me().handle).map(Aim::Actor));
        })
    });
}

fn add_deeds(vocabulary: &mut Vocabulary) {
    vocabulary.target_deed("claim", |_| {
        Ok(|world: &mut World, actor, aim| {
            let Some(side) =
                world.led_in_touch(actor).filter(|side| world.party(*side).task.is_none())
            else {
                return;
            };
            if let Some(quest) = world.quest_at(side, aim).map(|quest| quest.name.clone()) {
                // The loser of a race has read the winner's claim, and chooses anew next time.
                _ = world.claim(side, &quest);
            }
        })
    });
    vocabulary.deed("give_up", |_| {
        Ok(|world: &mut World, actor, _| {
            world.led_in_touch(actor).into_iter().for_each(|side| world.give_up(side))
        })
    });
    vocabulary.target_deed("journey", |_| {
        Ok(|world: &mut World, actor, aim| {
            world.locate(actor, aim).into_iter().for_each(|goal| world.journey(actor, goal));
        })
    });
}

/// Sends an actor to a point, around any threats that its party believes to lie on the way.
pub(crate) fn go_to(world: &mut World, actor: Handle, goal: Position, within: Length) {
    let body = *world.body_of(actor);
    let mut map = body.side.and_then(|side| world.threat_map(side)).unwrap_or_default();
    // A threat counts if a path through its centre is less than its width longer than the line.
    let line = body.position.distance(goal).0;
    map.threats.retain(|&Threat { centre, radius, peak }| {
        let through =
            i64::from(body.position.distance(centre).0) + i64::from(centre.distance(goal).0);
        peak * TOLL >= 1.0 && through < i64::from(line) + 2 * i64::from(radius.0)
    });
    if map.threats.is_empty() {
        return crew::go_to(world, actor, goal, within);
    }
    let points =
        world.find_route(body.position, goal, Some(&|at| Some((map.at(at) * TOLL) as u32)));
    world.follow(actor, goal, points, within);
}

impl World {
    fn available_quests(&self, side: SideId) -> impl Iterator<Item = &Quest> {
        let level = self.party_level(side);
        self.picture(side).into_iter().flat_map(move |picture| picture.available(level))
    }

    /// A mind aims at places, so of the free quests at one it means the best paid.
    fn quest_at(&self, side: SideId, aim: Aim) -> Option<&Quest> {
        let (picture, level) = (self.picture(side)?, self.party_level(side));
        let there = picture
            .entries("quest:")
            .filter_map(|entry| entry.quest())
            .filter(|quest| Aim::Place(quest.at) == aim);
        there.filter(|quest| picture.check(quest, level).is_ok()).max_by_key(|quest| quest.bounty)
    }

    /// The party that an actor leads, if it is in touch.
    fn led_in_touch(&mut self, actor: Handle) -> Option<SideId> {
        self.enrol(actor)
            .filter(|side| self.leader(*side) == Some(actor) && self.party(*side).is_in_touch)
    }

    /// A search is costly, so a way is kept for some seconds unless its goal moves far.
    fn journey(&mut self, actor: Handle, goal: Position) {
        let (now, at) = (self.tick(), self.body_of(actor).position);
        let (is_travelling, tick_rate) = (self.is_travelling(actor), self.rules.tick_rate);
        if let Some(adventurer) = self.state.guilds.adventurers.get_mut(&actor) {
            let (planned_goal, planned) = adventurer.plan;
            let keep_ticks = if is_travelling { REPLAN_SECONDS * tick_rate } else { tick_rate };
            let slack = Length(at.distance(goal).0 / 8);
            if now < planned.after(keep_ticks) && planned_goal.is_within(slack, goal) {
                return;
            }
            adventurer.plan = (goal, now);
        }
        go_to(self, actor, goal, Length::METRE);
    }
}
