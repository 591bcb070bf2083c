//! The words with which minds ask their crew's knowledge, and deal with doors and things.

use hearsay_knowledge::{
    Handle,
    rooms::{Caution, CrewKnowledge},
};
use hearsay_protocol::{
    Length, Position, Reason, Tick,
    rooms::{CrewOrder, RoomId, Sort, Tracker},
};

use super::{obey, travel::travel};
use crate::{Aim, Fault, Viewpoint, Vocabulary, Word, World};

pub(crate) fn words(vocabulary: &mut Vocabulary) {
    add_inputs(vocabulary);
    add_targets(vocabulary);
    add_deeds(vocabulary);
}

impl<'a> Viewpoint<'a> {
    /// What this actor's crew believes, if it is in one.
    pub fn crew(&self) -> Option<&'a CrewKnowledge> {
        self.world.crew_knowledge(self.me().handle)
    }

    /// The room that this actor is in.
    pub fn room(&self) -> RoomId {
        self.rules().crews.plan.room_at(self.me().position)
    }

    /// Whether a teammate is on the way to a point.
    fn is_claimed(&self, at: Position) -> bool {
        let me = self.me().handle;
        let mut journeys = self.world.crew(me).into_iter().flat_map(|crew| &crew.journeys);
        journeys.any(|(&mate, journey)| {
            mate != me && journey.goal == at && self.world.is_travelling(mate)
        })
    }

    /// Whether a trip to a thing would settle anything. If it were gone from a room that is not
    /// due a check, the member would stand at the spot until it was.
    fn is_worth_a_trip(&self, crew: &CrewKnowledge, tracker: &Tracker) -> bool {
        tracker.last_seen.is_none()
            || crew.is_due_a_check(tracker.room, &self.rules().crews.habits, self.tick())
    }

    /// The wanted thing that is fewest rooms away: itself if in sight, or else where it is believed to be.
    fn nearest_tracked(
        &self,
        sort: Sort,
        caution: Caution,
        is_wanted: impl Fn(&CrewKnowledge, &Tracker) -> bool,
    ) -> Option<Aim> {
        let (crew, plan) = (self.crew()?, &self.rules().crews.plan);
        let (thing, _) = crew.nearest_thing(plan, self.room(), caution, sort, |_, tracker| {
            is_wanted(crew, tracker)
        })?;
        let is_seen = self.seen().iter().any(|seen| seen.handle == thing);
        Some(if is_seen { Aim::Actor(thing) } else { Aim::Place(crew.tracker(thing)?.at) })
    }

    fn ticks_ago(&self, ticks: u32) -> Tick {
        Tick(self.tick().0.saturating_sub(ticks.into()))
    }
}

/// Reads the optional argument `safely`.
fn caution(word: &Word, index: usize) -> Result<Caution, Fault> {
    match word.text(index) {
        "" => Ok(Caution::Bold),
        "safely" => Ok(Caution::AvoidEnemies),
        other => Err(Fault::unknown("manner", other, ["safely"])),
    }
}

fn add_inputs(vocabulary: &mut Vocabulary) {
    vocabulary.input("carrying:KIND:[COUNT]", |word| {
        let kind = word.names.kind(word.text(0))?;
        let full = if word.has(1) { word.number(1)?.max(1.0) as f32 } else { 1.0 };
        Ok(move |view: &Viewpoint| {
            let piles = view.world.carried(view.me().handle, kind);
            piles.map(|pile| view.world.pile_size(pile) as f32).sum::<f32>() / full
        })
    });
    vocabulary.input("laden", |_| {
        Ok(|view: &Viewpoint| (view.actor().carries.len() >= view.rules().crews.load).into())
    });
    vocabulary.input("checking_room", |_| {
        Ok(|view: &Viewpoint| {
            view.crew().is_some_and(|crew| !crew.sought_by(view.me().handle).is_empty()).into()
        })
    });
    vocabulary.target_input("room_enemies:COUNT", |word| {
        let full = word.number(0)?.max(1.0) as f32;
        Ok(move |view: &Viewpoint, aim| {
            let room = view.position(aim).map(|at| view.rules().crews.plan.room_at(at));
            view.crew().zip(room).map_or(0.0, |(crew, room)| crew.room(room).enemies as f32 / full)
        })
    });
}

/// Makes a list of targets from a question with one answer.
fn the_one(
    question: impl Fn(&Viewpoint) -> Option<Aim> + Send + Sync + 'static,
) -> Result<impl Fn(&Viewpoint, &mut Vec<Aim>) + Send + Sync + 'static, Fault> {
    Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| targets.extend(question(view)))
}

fn add_targets(vocabulary: &mut Vocabulary) {
    vocabulary.targets("station:[safely]", |word| {
        let caution = caution(word, 0)?;
        the_one(move |view| view.nearest_tracked(Sort::Station, caution, |_, _| true))
    });
    vocabulary.targets("item:KIND:[safely]", |word| {
        let (kind, caution) = (word.names.kind(word.text(0))?, caution(word, 1)?);
        the_one(move |view| {
            view.nearest_tracked(Sort::Item, caution, |crew, item| {
                item.kind == kind && view.is_worth_a_trip(crew, item) && !view.is_claimed(item.at)
            })
        })
    });
    vocabulary.targets("container:SECONDS:[safely]", |word| {
        let (ticks, caution) = (word.ticks(0)?, caution(word, 1)?);
        the_one(move |view| {
            view.nearest_tracked(Sort::Container, caution, |_, container| {
                container.searched.is_none_or(|searched| searched < view.ticks_ago(ticks))
                    && !view.is_claimed(container.at)
            })
        })
    });
    vocabulary.targets("tracked_enemy", |_| {
        the_one(|view| {
            view.nearest_tracked(Sort::Enemy, Caution::Bold, |crew, enemy| {
                view.is_worth_a_trip(crew, enemy)
            })
        })
    });
    vocabulary.targets("unexplored:SECONDS:[safely]", |word| {
        let (ticks, caution) = (word.ticks(0)?, caution(word, 1)?);
        the_one(move |view| {
            let (plan, layout) = (&view.rules().crews.plan, &view.rules().setting.map.layout);
            let centre = |room| layout.room(room).map(|room| room.centre);
            let is_free = |room| centre(room).is_some_and(|centre| !view.is_claimed(centre));
            let way = view.crew()?.room_to_explore(
                plan,
                view.room(),
                caution,
                view.ticks_ago(ticks),
                is_free,
            )?;
            centre(way.room).map(Aim::Place)
        })
    });
    vocabulary.targets("unlockable_door", |_| {
        the_one(|view| {
            let doors = view
                .crew()?
                .locked_doors()
                .filter(|&door| view.world.has_key(view.me().handle, door));
            let places =
                doors.filter_map(|door| Some(view.rules().setting.map.layout.door(door)?.at));
            places.min_by_key(|at| at.distance_squared(view.me().position)).map(Aim::Place)
        })
    });
}

/// An order, waiting for the thing that it is about.
type Act = fn(Handle) -> CrewOrder<Handle>;

fn add_deeds(vocabulary: &mut Vocabulary) {
    let on_seen: [(&str, Act); 3] = [
        ("take:[safely]", CrewOrder::Take),
        ("search:[safely]", CrewOrder::Search),
        ("use_station:[safely]", CrewOrder::Use),
    ];
    for (usage, act) in on_seen {
        vocabulary.target_deed(usage, move |word| {
            let caution = caution(word, 0)?;
            Ok(move |world: &mut World, actor, aim| {
                act_or_approach(world, actor, aim, act, caution)
            })
        });
    }
    let on_carried: [(&str, Act); 2] =
        [("use_item:KIND", CrewOrder::Use), ("drop:KIND", CrewOrder::Drop)];
    for (usage, act) in on_carried {
        vocabulary.deed(usage, move |word| {
            let kind = word.names.kind(word.text(0))?;
            Ok(move |world: &mut World, actor, _| {
                let item = world.carried(actor, kind).next().map(|item| item.handle);
                // A mind has no use for a refusal: it decides again in a moment.
                _ = item.map(|item| obey(world, actor, &act(item)));
            })
        });
    }
    vocabulary.target_deed("travel:[safely]", |word| {
        let caution = caution(word, 0)?;
        Ok(move |world: &mut World, actor, aim| approach(world, actor, aim, caution))
    });
    vocabulary.deed("look_around", |_| {
        Ok(|world: &mut World, actor, _| {
            let room = world.rules.crews.plan.room_at(world.body_of(actor).position);
            if let Some(centre) = world.rules.setting.map.layout.room(room).map(|room| room.centre)
            {
                approach(world, actor, Aim::Place(centre), Caution::Bold);
            }
        })
    });
}

fn act_or_approach(world: &mut World, actor: Handle, aim: Aim, act: Act, caution: Caution) {
    let has_arrived = matches!(aim, Aim::Actor(thing)
        if !obey(world, actor, &act(thing)).is_err_and(|refusal| refusal.reason == Reason::TooFar));
    if has_arrived {
        world.halt(actor);
    } else {
        approach(world, actor, aim, caution);
    }
}

fn approach(world: &mut World, actor: Handle, aim: Aim, caution: Caution) {
    if let Some(at) = world.locate(actor, aim) {
        travel(world, actor, at, Length(world.rules.crews.reach.0 / 4), caution);
    }
}
