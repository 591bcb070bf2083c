//! The words that every world's minds can use.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Length, Position};

use crate::{
    Aim, Fault, Seen, Viewpoint, Vocabulary, Word, World, chance::Purpose, crew, rules::Fit,
};

/// A list of seen actors holds only this many, the nearest.
const MOST_CANDIDATES: usize = 4;

pub(super) fn add(vocabulary: &mut Vocabulary) {
    add_own_inputs(vocabulary);
    add_surrounding_inputs(vocabulary);
    add_targets(vocabulary);
    add_deeds(vocabulary);
    add_blackboard_words(vocabulary);
}

fn share(part: Length, whole: Length) -> f32 {
    part.0 as f32 / whole.0 as f32
}

fn actor_of(aim: Aim) -> Handle {
    if let Aim::Actor(actor) = aim { actor } else { Handle::NOBODY }
}

fn add_own_inputs(vocabulary: &mut Vocabulary) {
    vocabulary.input("pool:POOL", |word| {
        let pool = word.names.pool(word.text(0))?;
        Ok(move |view: &Viewpoint| view.fullness(view.me().handle, pool).unwrap_or(0.0))
    });
    vocabulary.input("low:POOL", |word| {
        let pool = word.names.pool(word.text(0))?;
        Ok(move |view: &Viewpoint| 1.0 - view.fullness(view.me().handle, pool).unwrap_or(1.0))
    });
    vocabulary.input("effect:EFFECT", |word| {
        let effect = word.names.effect(word.text(0))?;
        Ok(move |view: &Viewpoint| view.shows_effect(view.me().handle, effect).into())
    });
    vocabulary.input("ready:ABILITY", |word| {
        let ability = word.names.ability(word.text(0))?;
        Ok(move |view: &Viewpoint| view.is_ready(ability).into())
    });
    vocabulary.input("affordable:ABILITY", |word| {
        let ability = word.names.ability(word.text(0))?;
        Ok(move |view: &Viewpoint| view.can_afford(ability).into())
    });
    vocabulary.input("age:SECONDS", |word| {
        let ticks = word.ticks(0)?;
        Ok(move |view: &Viewpoint| view.actor().age_ticks(view.tick()) as f32 / ticks as f32)
    });
    vocabulary.input("random:[NAME]", |word| {
        let purpose = Purpose::named(&format!("random:{}", word.text(0)));
        Ok(move |view: &Viewpoint| view.dice(purpose).fraction())
    });
}

fn add_surrounding_inputs(vocabulary: &mut Vocabulary) {
    vocabulary.input("enemy_distance:METRES", |word| {
        let far = word.metres(0)?;
        Ok(move |view: &Viewpoint| {
            view.enemies().next().map_or(1.0, |enemy| share(enemy.distance, far))
        })
    });
    vocabulary.input("threat_distance:METRES", |word| {
        let far = word.metres(0)?;
        Ok(move |view: &Viewpoint| {
            view.threats().next().map_or(1.0, |threat| share(threat.distance, far))
        })
    });
    vocabulary.input("enemies_within:METRES:COUNT", |word| {
        let count = counter(word)?;
        Ok(move |view: &Viewpoint| count(&mut view.enemies()))
    });
    vocabulary.input("allies_within:METRES:COUNT", |word| {
        let count = counter(word)?;
        Ok(move |view: &Viewpoint| count(&mut view.seen().iter().filter(|seen| seen.is_ally)))
    });
    vocabulary.input("kin_within:METRES:COUNT", |word| {
        let count = counter(word)?;
        Ok(move |view: &Viewpoint| {
            count(&mut view.seen().iter().filter(|seen| seen.kind == view.me().kind))
        })
    });
    vocabulary.target_input("distance:METRES", |word| {
        let far = word.metres(0)?;
        Ok(move |view: &Viewpoint, aim| {
            view.distance(aim).map_or(1.0, |distance| share(distance, far))
        })
    });
    vocabulary.target_input("target_pool:POOL", |word| {
        let pool = word.names.pool(word.text(0))?;
        Ok(move |view: &Viewpoint, aim| view.fullness(actor_of(aim), pool).unwrap_or(1.0))
    });
    vocabulary.target_input("target_effect:EFFECT", |word| {
        let effect = word.names.effect(word.text(0))?;
        Ok(move |view: &Viewpoint, aim| view.shows_effect(actor_of(aim), effect).into())
    });
}

/// For `METRES:COUNT`: how many of some seen actors are that near, as a share of that count.
fn counter(word: &Word) -> Result<impl Fn(&mut dyn Iterator<Item = &Seen>) -> f32 + use<>, Fault> {
    let (radius, full) = (word.metres(0)?, word.number(1)?.max(1.0) as f32);
    Ok(move |seen: &mut dyn Iterator<Item = &Seen>| {
        seen.take_while(|seen| seen.distance <= radius).count() as f32 / full
    })
}

/// Appends the first few of some seen actors as targets.
pub(crate) fn nearest<'a>(seen: impl Iterator<Item = &'a Seen>, targets: &mut Vec<Aim>) {
    targets.extend(seen.take(MOST_CANDIDATES).map(|seen| Aim::Actor(seen.handle)));
}

fn add_targets(vocabulary: &mut Vocabulary) {
    vocabulary.targets("enemies", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| nearest(view.enemies(), targets))
    });
    vocabulary.targets("threats", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| nearest(view.threats(), targets))
    });
    vocabulary.targets("allies", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            nearest(view.seen().iter().filter(|seen| seen.is_ally), targets)
        })
    });
    vocabulary.targets("kin", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            nearest(view.seen().iter().filter(|seen| seen.kind == view.me().kind), targets)
        })
    });
    vocabulary.targets("kind:KIND", |word| {
        let kind = word.names.kind(word.text(0))?;
        Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| {
            nearest(view.seen().iter().filter(|seen| seen.kind == kind), targets)
        })
    });
    vocabulary.targets("landmark:NAME_OR_KIND", |word| {
        let wanted = word.text(0).to_owned();
        word.landmark(0)?;
        Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| {
            let landmarks = view
                .rules()
                .setting
                .map
                .landmarks
                .iter()
                .filter(|mark| mark.kind == wanted || mark.name == wanted);
            targets.extend(
                landmarks
                    .map(|mark| mark.at)
                    .min_by_key(|at| at.distance_squared(view.me().position))
                    .map(Aim::Place),
            );
        })
    });
}

fn add_deeds(vocabulary: &mut Vocabulary) {
    vocabulary.deed("idle", |_| Ok(|world: &mut World, actor, _| world.halt(actor)));
    vocabulary.deed("wander:[METRES]", |word| {
        let radius = if word.has(0) { word.metres(0)? } else { Length::from_metres(20.0) };
        Ok(move |world: &mut World, actor, aim| world.wander(actor, aim, radius))
    });
    vocabulary.target_deed("go:[METRES]", |word| {
        let within = if word.has(0) { word.metres(0)? } else { Length::METRE };
        Ok(move |world: &mut World, actor, aim| {
            if let Some(at) = world.locate(actor, aim) {
                crew::go_to(world, actor, at, within);
            }
        })
    });
    vocabulary.target_deed("flee", |_| Ok(|world: &mut World, actor, aim| world.flee(actor, aim)));
    vocabulary.deed("use:ABILITY", |word| {
        let ability = word.names.ability(word.text(0))?;
        Ok(move |world: &mut World, actor, aim: Option<Aim>| {
            let is_own = world.rules.ability(ability).fit == Fit::User;
            world.pursue(actor, ability, aim.filter(|_| !is_own).map_or(actor, actor_of));
        })
    });
}

fn add_blackboard_words(vocabulary: &mut Vocabulary) {
    vocabulary.input("flag:PROPERTY", |word| {
        let flag = word.names.property::<bool>(word.text(0))?;
        Ok(move |view: &Viewpoint| view.property(flag).into())
    });
    vocabulary.input("number:PROPERTY", |word| {
        let number = word.names.property::<f32>(word.text(0))?;
        Ok(move |view: &Viewpoint| view.property(number))
    });
    vocabulary.targets("place:PROPERTY", |word| {
        let place = word.names.property::<Option<Position>>(word.text(0))?;
        Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| {
            targets.extend(view.property(place).map(Aim::Place))
        })
    });
    vocabulary.targets("actor:PROPERTY", |word| {
        let actor = word.names.property::<Handle>(word.text(0))?;
        Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| {
            nearest(view.seen().iter().filter(|seen| seen.handle == view.property(actor)), targets);
        })
    });
    vocabulary.deed("set_flag:PROPERTY:[0_OR_1]", |word| {
        let (flag, value) =
            (word.names.property(word.text(0))?, !word.has(1) || word.number(1)? != 0.0);
        Ok(move |world: &mut World, actor, _| world.set_property(actor, flag, value))
    });
    vocabulary.deed("set_number:PROPERTY:NUMBER", |word| {
        let (number, value) = (word.names.property(word.text(0))?, word.number(1)? as f32);
        Ok(move |world: &mut World, actor, _| world.set_property(actor, number, value))
    });
    vocabulary.deed("set_place:PROPERTY", |word| {
        let place = word.names.property(word.text(0))?;
        Ok(move |world: &mut World, actor, aim: Option<Aim>| {
            world.set_property(actor, place, world.locate(actor, aim.unwrap_or(Aim::Actor(actor))));
        })
    });
    vocabulary.target_deed("set_actor:PROPERTY", |word| {
        let property = word.names.property(word.text(0))?;
        Ok(move |world: &mut World, actor, aim| world.set_property(actor, property, actor_of(aim)))
    });
}

impl World {
    /// Where a place is, or an actor if the side of `viewer` sees it.
    pub fn locate(&self, viewer: Handle, aim: Aim) -> Option<Position> {
        match aim {
            Aim::Place(at) => Some(at),
            Aim::Actor(actor) => self.seen_target(viewer, actor).map(|body| body.position),
        }
    }

    /// Strolls to one point after another, around the target if there is one.
    fn wander(&mut self, actor: Handle, around: Option<Aim>, radius: Length) {
        let body = self.body_of(actor);
        if self.is_travelling(actor) && body.motion.speed > 0 {
            return;
        }
        let centre = around.and_then(|aim| self.locate(actor, aim));
        let goal = self.rules.tiles.clamp(
            self.dice(actor, const { Purpose::named("wander") })
                .near(centre.unwrap_or(body.position), radius),
        );
        // An aimless stroll is not worth a search for a route.
        if centre.is_some() || self.is_straight_walk(body.position, goal) {
            crew::go_to(self, actor, goal, Length::METRE);
        }
    }

    /// Runs straight away, or as near to that as walls allow.
    fn flee(&mut self, actor: Handle, from: Aim) {
        const LOOK_AHEAD: Length = Length(6 * Length::METRE.0);
        let Some(danger) = self.locate(actor, from) else { return };
        let at = self.body_of(actor).position;
        let away = danger.heading_to(at);
        let mut headings = [0, 32, -32, 64, -64, 96, -96].into_iter().map(|turn| away.turned(turn));
        let open =
            headings.find(|&heading| self.is_straight_walk(at, at.toward(heading, LOOK_AHEAD)));
        self.walk_along(actor, open.unwrap_or(away));
    }
}
