//! Leaks planted between the world and the bytes.

use std::sync::Arc;

use hearsay_server::{
    Handle, Harness, World,
    knowledge::{Slot, Touched, View, board::Picture, memory::Verdict},
    protocol::{rooms::*, *},
    realm::{Draft, Teller},
    sim::{Body, DryRun, Input, PlayerView},
};

use super::{assert_caught, audit, camps};

/// Ways to tell more than the view does.
struct Leak {
    look: fn(&World, Handle, Look) -> Look,
    facts: fn(&World, &Body, &mut Vec<Fact<Handle>>),
    events: fn(&World) -> Vec<Event<Handle>>,
}

const NONE: Leak = Leak { look: |_, _, look| look, facts: |_, _, _| {}, events: |_| Vec::new() };

struct Leaky<'a> {
    world: &'a World,
    view: &'a PlayerView<'a>,
    leak: &'a Leak,
}

impl Teller for Leak {
    fn frame(&self, world: &World, view: &PlayerView, draft: Draft) -> bool {
        let leaky = Leaky { world, view, leak: self };
        draft.replicator.frame(draft.last_sent, &leaky, draft.budget_bytes, draft.out)
    }
}

macro_rules! unchanged {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> $result {
            self.view.$name($($argument),*)
        }
    )*};
}

impl View for Leaky<'_> {
    unchanged! {
        tick() -> Tick;
        setting() -> &Arc<Setting>;
        standpoint() -> u64;
        seat() -> Option<Seat<Handle>>;
        seen() -> &[Slot];
        touched() -> &[Touched];
        handle(slot: Slot) -> Handle;
        details(slot: Slot) -> Option<Details<Handle>>;
        board() -> Option<Picture<'_>>;
        answers_after(order: u64, answer: impl FnMut(Answer<Handle>)) -> ();
    }

    fn look(&self, slot: Slot) -> Look {
        (self.leak.look)(self.world, self.handle(slot), self.view.look(slot))
    }

    fn knowledge_checksum(&self) -> u64 {
        self.tick().0
    }

    fn facts(&self, facts: &mut Vec<Fact<Handle>>) {
        self.view.facts(facts);
        if let Some(own) = self.seat().and_then(|seat| self.world.body(seat.actor)) {
            (self.leak.facts)(self.world, own, facts);
        }
    }

    fn events(&self, mut witness: impl FnMut(Event<Handle>)) {
        self.view.events(&mut witness);
        (self.leak.events)(self.world).into_iter().for_each(witness);
    }
}

fn derelict() -> Harness {
    Harness::shipped::<()>("derelict", &[], 1)
}

#[test]
fn the_wrapper_that_plants_leaks_is_itself_honest() {
    let report = audit::<()>(&camps::<()>(), 100, &NONE);
    assert_eq!(report.failure(), None, "{report}");
}

#[test]
fn a_real_id_as_a_label_is_caught() {
    struct SlotsAsLabels;

    impl Teller for SlotsAsLabels {
        fn frame(&self, _: &World, view: &PlayerView, draft: Draft) -> bool {
            let (mut writer, mut previous) = (FrameWriter::default(), Label::UNSEEN);
            let mut seen = view.seen().to_vec();
            seen.sort_by_key(|&slot| (view.look(slot), view.handle(slot)));
            writer.begin(None, view.tick());
            writer.end_changes();
            for slot in seen {
                let entry =
                    Difference::between(&Actor::default(), view.look(slot), None, view.tick());
                previous = writer.enter(previous, Label(u64::from(slot) + 1), entry).label;
            }
            writer.finish(&[], draft.out);
            true
        }
    }

    assert_caught(&audit::<()>(&camps::<()>(), 30, &SlotsAsLabels), "unseen births", "label");
}

#[test]
fn a_frame_sent_for_a_private_change_is_caught() {
    struct Eager;

    impl Teller for Eager {
        fn frame(&self, _: &World, view: &PlayerView, draft: Draft) -> bool {
            if view.seen().iter().any(|&slot| view.touched()[slot as usize] != Touched::No) {
                draft.last_sent.mark_gap(0);
            }
            draft.replicator.frame(draft.last_sent, view, draft.budget_bytes, draft.out)
        }
    }

    assert_caught(&audit::<()>(&camps::<()>(), 100, &Eager), "private pools", "Gap");
}

#[test]
fn a_forecast_on_the_true_world_is_caught() {
    struct Oracle;

    impl Teller for Oracle {
        fn reply(
            &self,
            world: &World,
            view: &PlayerView,
            question: &Question<Handle>,
            dry_run: &mut DryRun,
        ) -> Result<Finding<Handle>, Refusal> {
            let mut finding = dry_run.reply(view, question)?;
            if let (Question::Forecast { order, ticks }, Finding::Prospects(prospects)) =
                (question, &mut finding)
            {
                let player = view.seat().and_then(|seat| world.actor(seat.actor)?.player).unwrap();
                let order =
                    order.clone().map(|order| Input::Order { player, number: u64::MAX, order });
                let mut future = world.snapshot().into_world();
                future.step(order.as_slice());
                (1..*ticks).for_each(|_| future.step(&[]));
                let movers = future.bodies().filter(|body| body.motion.speed > 0);
                *prospects = Vec::from_iter(movers.map(|body| Prospect {
                    actor: body.handle,
                    at: body.position,
                    pools: Vec::new(),
                    effects: Vec::new(),
                    dies: false,
                }));
            }
            Ok(finding)
        }
    }

    assert_caught(&audit::<()>(&camps::<()>(), 20, &Oracle), "unseen deaths", "Prospect");
}

#[test]
fn a_memory_slot_number_is_caught() {
    let facts = |world: &World, own: &Body, facts: &mut Vec<_>| {
        let pieces = world.actor(own.handle).unwrap().memory.pieces();
        let slot = pieces.iter().position(|piece| piece.verdict() == Verdict::Good);
        facts.extend(
            slot.map(|slot| Fact::Note(Custom::new("first place").with("slot", slot as u32))),
        );
    };
    assert_caught(
        &audit::<()>(&camps::<()>(), 100, &Leak { facts, ..NONE }),
        "BAD memories",
        "slot",
    );
}

#[test]
fn a_log_version_is_caught() {
    let facts = |world: &World, _: &Body, facts: &mut Vec<_>| {
        let heads = world
            .guilds()
            .map(|(name, board)| Custom::new(name).with("version", board.head().0 as u32));
        facts.extend(heads.map(Fact::Note));
    };
    let troll = Harness::shipped::<()>("troll", &[], 1);
    assert_caught(&audit::<()>(&troll, 20, &Leak { facts, ..NONE }), "unread posts", "version");
}

#[test]
fn a_private_pool_is_caught() {
    let look = |world: &World, actor, look| Look {
        pools: Pools::showing(3, &world.body(actor).unwrap().pools),
        ..look
    };
    assert_caught(
        &audit::<()>(&camps::<()>(), 30, &Leak { look, ..NONE }),
        "private pools",
        "the pool of",
    );
}

#[test]
fn a_journal_of_unseen_events_is_caught() {
    let events = |world: &World| world.events().map(|(_, event)| event.clone()).collect();
    assert_caught(
        &audit::<()>(&camps::<()>(), 30, &Leak { events, ..NONE }),
        "unseen births",
        "Died",
    );
}

#[test]
fn anothers_open_choice_is_caught() {
    let facts = |world: &World, own: &Body, facts: &mut Vec<_>| {
        let others = world
            .bodies()
            .filter(|body| !own.is_ally_of(body) && world.sees(own.handle, body.handle));
        facts.extend(others.flat_map(|body| world.open_choices(body)).cloned().map(Fact::Choice));
    };
    assert_caught(
        &audit::<()>(&camps::<()>(), 30, &Leak { facts, ..NONE }),
        "others' choices",
        "OpenChoice",
    );
}

#[test]
fn a_lock_that_the_crew_never_tried_is_caught() {
    let facts = |world: &World, _: &Body, facts: &mut Vec<_>| {
        for fact in facts {
            if let Fact::Crew(CrewFact::Door(door, state)) = fact {
                *state = world.door(*door).unwrap();
            }
        }
    };
    assert_caught(&audit::<()>(&derelict(), 20, &Leak { facts, ..NONE }), "locked doors", "Locked");
}

#[test]
fn a_tracker_that_follows_moved_loot_is_caught() {
    let facts = |world: &World, _: &Body, facts: &mut Vec<_>| {
        for fact in facts {
            if let Fact::Crew(CrewFact::Tracker(
                thing,
                tracker @ Tracker { sort: Sort::Item, .. },
            )) = fact
            {
                tracker.at = world.body(*thing).map_or(tracker.at, |body| body.position);
            }
        }
    };
    assert_caught(&audit::<()>(&derelict(), 50, &Leak { facts, ..NONE }), "moved loot", "Tracker");
}
