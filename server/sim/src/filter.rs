//! The one filter between the truth and a player: [`PlayerView`].
//!
//! Whatever a player is sent passes through this file. Review any change here as a possible leak.

use std::sync::Arc;

use hearsay_knowledge::{Handle, Slot, Touched, View, board::Picture, memory::Verdict, prefetch};
use hearsay_protocol::{
    Answer, Custom, Details, Effect, Event, Fact, Look, Pools, Seat, Setting, Tick,
};

use crate::{
    Audience, Body, GameBox, Player, PlayerId, Rules, World, actor::AbilityUse, crew,
    ecology::Barren, guild, movement::Steering, notes::Notes, route::Route,
};

/// What one player may know of a world, between two ticks.
pub struct PlayerView<'a> {
    world: &'a World,
    id: PlayerId,
    player: &'a Player,
    /// The actor that the player controls.
    own: Option<&'a Body>,
    seen: &'a [Slot],
}

/// A player and their actor, looked up and ready to be given a view.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    /// Who it is.
    pub id: PlayerId,
    player: &'a Player,
    /// Kept here, so that a prefetch need not wait for the player's record.
    actor: Handle,
    own: Option<&'a Body>,
}

impl Viewer<'_> {
    /// Viewers in this order stand near each other, and so read the same memory.
    #[inline]
    pub fn locality(&self) -> u32 {
        /// Bands of the map are 128 m deep.
        const BAND_SHIFT: u32 = 17;
        self.own
            .map_or(0, |own| (own.position.y as u32 >> BAND_SHIFT) << 24 | own.position.x as u32)
    }
}

impl World {
    /// Every known player, in the order of their ids.
    #[inline]
    pub fn viewers(&self) -> impl Iterator<Item = Viewer<'_>> {
        self.players().map(|(id, player)| self.viewer(id, player))
    }

    #[inline]
    fn viewer<'a>(&'a self, id: PlayerId, player: &'a Player) -> Viewer<'a> {
        Viewer { id, player, actor: player.actor(), own: self.body(player.actor()) }
    }

    /// A player's view. `slots` is working memory, which can be reused for the next.
    pub fn view<'a>(&'a self, id: PlayerId, slots: &'a mut Vec<Slot>) -> Option<PlayerView<'a>> {
        let player = self.player(id)?;
        Some(self.view_for(self.viewer(id, player), slots))
    }

    /// [`view`](Self::view) for a player who has been looked up.
    #[inline]
    pub fn view_for<'a>(&'a self, viewer: Viewer<'a>, slots: &'a mut Vec<Slot>) -> PlayerView<'a> {
        let Viewer { id, player, own, .. } = viewer;
        match own {
            Some(own) => self.gather_seen(own, slots),
            None => slots.clear(),
        }
        PlayerView { world: self, id, player, own, seen: slots }
    }

    /// Starts loading what this viewer's view will read.
    #[inline]
    pub fn prefetch(&self, viewer: &Viewer) {
        prefetch(viewer.player);
        if let Some(own) = viewer.own {
            let actor = self.rest_of(viewer.actor);
            prefetch(own);
            prefetch(&actor.memory);
            prefetch(&actor.carries);
        }
    }

    /// How `body` looks to the side of `viewer`.
    #[inline]
    pub(crate) fn look(&self, viewer: Option<&Body>, body: &Body) -> Look {
        let kind = self.rules.kind(body.kind);
        let is_ours = viewer.is_some_and(|viewer| self.is_on_side_of(viewer, body));
        Look {
            position: body.position,
            kind: body.kind,
            motion: body.motion,
            action: body.action,
            pools: Pools::showing(
                if is_ours { kind.all_pools } else { kind.public_pools },
                &body.pools,
            ),
        }
    }

    /// The details of `body` that the side of `viewer` may know.
    pub(crate) fn details(&self, viewer: Option<&Body>, body: &Body) -> Option<Details<Handle>> {
        let actor = self.rest_of(body.handle);
        let ally = viewer.is_some_and(|viewer| self.is_on_side_of(viewer, body));
        let shown =
            actor.effects.iter().filter(|running| ally || self.rules.effect(running.effect).public);
        // The order in which they began may date from before the actor was seen.
        let mut shown: Vec<_> = shown.collect();
        shown.sort_unstable_by_key(|running| running.effect);
        // A walker's load shows, though not what it is. What lies in a chest does not show at all.
        let shows_load = ally || self.rules.kind(body.kind).pace > 0;
        let details = Details {
            ally,
            name: actor.name.as_deref().map(str::to_owned),
            member_of: body.side.and_then(|side| self.side(side)).map(|side| side.name.clone()),
            carries: if shows_load { actor.carries.clone() } else { Vec::new() },
            effects: shown
                .into_iter()
                .map(|running| Effect {
                    effect: running.effect,
                    source: running.source,
                    until: ally.then_some(running.until),
                })
                .collect(),
            notes: actor.notes.clone(),
        };
        let is_plain = !ally
            && details.name.is_none()
            && details.member_of.is_none()
            && details.carries.is_empty()
            && details.effects.is_empty()
            && details.notes.is_empty();
        (!is_plain).then_some(details)
    }
}

impl PlayerView<'_> {
    #[inline]
    fn body(&self, slot: Slot) -> &Body {
        &self.world.state.actors.bodies[slot as usize]
    }

    /// The player's own, their side's and everyone's.
    #[inline]
    fn notes(&self) -> impl Iterator<Item = &Notes> {
        let side = self.own.and_then(|own| self.world.side(own.side?));
        [Some(&self.player.notes), side.map(|side| &side.notes), Some(&self.world.state.notes)]
            .into_iter()
            .flatten()
    }
}

/// What a dry run may read besides the [`View`].
impl PlayerView<'_> {
    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.world.rules
    }

    pub(crate) fn name(&self) -> &str {
        &self.player.identity.name
    }

    /// The player's own counts and cooldowns, which answers and refusals tell anyway.
    pub(crate) fn own_uses(&self) -> &[AbilityUse] {
        self.own.map_or(&[], |own| &self.world.rest_of(own.handle).uses)
    }

    /// Where the player has sent their actor. What a mind intends is not theirs to know.
    pub(crate) fn own_steering(&self) -> Option<(Steering, Option<Box<Route>>)> {
        let own = self.own.filter(|own| own.is_steered)?;
        Some((own.steering, self.world.rest_of(own.handle).route.clone()))
    }

    /// The same for a member of a crew.
    pub(crate) fn own_commitments(&self) -> Option<crew::Commitments> {
        crew::commitments(self.world, self.own?)
    }

    /// Whether the player's actor is too young to breed, which a refusal tells anyway.
    pub(crate) fn is_own_young(&self) -> bool {
        matches!(self.own.and_then(|own| self.world.barren(own)), Some(Barren::Young))
    }

    /// Takes only the type of the world's game, and none of its state.
    pub(crate) fn imagine_game(
        &self,
        sketch: &mut World,
        notes: &[Custom<Handle>],
    ) -> Option<GameBox> {
        self.world.game.imagine(sketch, self.id, notes)
    }
}

impl View for PlayerView<'_> {
    #[inline]
    fn tick(&self) -> Tick {
        self.world.tick()
    }

    #[inline]
    fn setting(&self) -> &Arc<Setting> {
        &self.world.rules.setting
    }

    #[inline]
    fn standpoint(&self) -> u64 {
        let side = self.own.and_then(|own| own.side).map_or(0, |side| side.0.get());
        u64::from(self.player.actor().tag()) << 32
            | u64::from(side.wrapping_add(self.world.scene.epoch))
    }

    #[inline]
    fn seat(&self) -> Option<Seat<Handle>> {
        let own = self.own?;
        Some(Seat {
            actor: own.handle,
            role: self.player.role?,
            pace: own.pace,
            automatic: !own.is_steered,
        })
    }

    #[inline]
    fn seen(&self) -> &[Slot] {
        self.seen
    }

    #[inline]
    fn touched(&self) -> &[Touched] {
        &self.world.scene.touched
    }

    #[inline]
    fn handle(&self, slot: Slot) -> Handle {
        self.body(slot).handle
    }

    #[inline]
    fn look(&self, slot: Slot) -> Look {
        self.world.look(self.own, self.body(slot))
    }

    fn details(&self, slot: Slot) -> Option<Details<Handle>> {
        self.world.details(self.own, self.body(slot))
    }

    #[inline]
    fn knowledge_checksum(&self) -> u64 {
        let notes = self.notes().fold(0, |sum: u64, notes| sum.rotate_left(1) ^ notes.checksum);
        let Some(own) = self.own else { return notes };
        let shared = own.side.map_or(0, |side| {
            guild::checksum(self.world, side).wrapping_add(crew::checksum(self.world, side))
        });
        let shared = shared.wrapping_add(self.world.choices_checksum(own));
        notes.wrapping_add(shared).wrapping_add(self.world.rest_of(own.handle).memory.checksum())
    }

    fn facts(&self, facts: &mut Vec<Fact<Handle>>) {
        let mut notes: Vec<_> = self.notes().flat_map(|notes| &notes.list).collect();
        notes.sort_by_key(|note| &note.name);
        notes.dedup_by_key(|note| &note.name);
        facts.extend(notes.into_iter().cloned().map(Fact::Note));
        let Some(own) = self.own else { return };
        facts.extend(self.world.open_choices(own).cloned().map(Fact::Choice));
        let memory = &self.world.rest_of(own.handle).memory;
        facts.extend(memory.places(Verdict::Good, self.world.rules.ecology.grain).map(Fact::Place));
        if let Some(side) = own.side {
            guild::facts(self.world, side, facts);
            crew::facts(self.world, side, facts);
        }
    }

    #[inline]
    fn board(&self) -> Option<Picture<'_>> {
        self.world.picture(self.own?.side?)
    }

    #[inline]
    fn events(&self, witness: impl FnMut(Event<Handle>)) {
        let is_for = |audience| match audience {
            // The slot was seen, but it may have had another tenant earlier in the tick.
            Audience::Witnesses(subject) => self.world.body(subject).is_some(),
            Audience::Side(side) => self.own.is_some_and(|own| own.side == Some(side)),
            Audience::Player(player) => player == self.id,
            Audience::Everyone => true,
        };
        self.world.journal.witnessed(self.seen, is_for, witness);
    }

    #[inline]
    fn answers_after(&self, order: u64, answer: impl FnMut(Answer<Handle>)) {
        if self.player.last_order > order {
            self.player.answers.after(order).for_each(answer);
        }
    }
}
