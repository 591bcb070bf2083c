//! The [`Scene`]: where everybody is and who has changed, indexed for sight. All of it is cache.

use hearsay_knowledge::{Handle, Slot, Touched};
use hearsay_protocol::{Length, Position};

use crate::{
    Actor, Body, Presence, World,
    grid::{Grid, Point},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub visible: Grid,
    hidden: Grid,
    /// Actors that every side sees.
    pub public: Vec<Slot>,
    /// What changed in the latest whole tick, or just before it.
    pub touched: Vec<Touched>,
    /// The same for the tick in progress.
    touching: Vec<Touched>,
    /// Counts the times that the state or the rules were replaced, when anything may have changed.
    pub epoch: u32,
    /// Whether an actor has appeared, gone, moved or hidden since the grids were built.
    pub is_stale: bool,
    /// Those who took over a freed slot since then.
    pub newcomers: Vec<Handle>,
    points: [Vec<Point>; 2],
}

impl Scene {
    #[inline]
    pub fn touch(&mut self, slot: usize) {
        self.touching[slot] = self.touching[slot].max(Touched::Look);
    }

    pub fn cover(&mut self, slots: usize) {
        self.touched.resize(slots, Touched::No);
        self.touching.resize(slots, Touched::No);
    }

    pub fn end_tick(&mut self) {
        std::mem::swap(&mut self.touched, &mut self.touching);
        self.touching.fill(Touched::No);
    }
}

impl World {
    /// For changing an actor's motion, action or pools.
    #[inline]
    pub(crate) fn edit_look(&mut self, actor: Handle) -> &mut Body {
        self.scene.touch(actor.slot());
        self.body_mut(actor)
    }

    /// For changing an actor's position, presence or hiding.
    pub(crate) fn edit_place(&mut self, actor: Handle) -> &mut Body {
        self.scene.is_stale = true;
        self.edit_look(actor)
    }

    /// For changing an actor's name, side, load, effects or notes.
    pub(crate) fn edit_details(&mut self, actor: Handle) -> &mut Actor {
        self.scene.touching[actor.slot()] = Touched::Details;
        self.rest_mut(actor)
    }

    /// Rebuilds the scene after the state or the rules were replaced.
    pub(crate) fn reset_scene(&mut self) {
        self.scene.cover(self.state.actors.bodies.len());
        self.scene.epoch = self.scene.epoch.wrapping_add(1);
        self.scene.is_stale = true;
        self.index();
    }

    /// Brings the grids up to date, if they are not.
    pub(crate) fn index(&mut self) {
        let scene = &mut self.scene;
        if !std::mem::take(&mut scene.is_stale) {
            return;
        }
        scene.points.iter_mut().for_each(Vec::clear);
        scene.public.clear();
        scene.newcomers.clear();
        for (slot, body) in (0..).zip(&self.state.actors.bodies) {
            if !matches!(body.presence, Presence::Carried | Presence::Away) {
                scene.points[usize::from(body.is_hidden)].push(Point { at: body.position, slot });
                if self.rules.kind(body.kind).public && !body.is_hidden {
                    scene.public.push(slot);
                }
            }
        }
        scene.visible.rebuild(&scene.points[0], self.rules.tiles.extent());
        scene.hidden.rebuild(&scene.points[1], self.rules.tiles.extent());
    }

    /// The living actors truly within `radius` of a point, hidden ones too, in handle order.
    /// One that appeared or was moved in the present stage of the tick may be missed.
    pub fn near(&self, centre: Position, radius: Length) -> Vec<Handle> {
        let mut near: Vec<_> =
            self.near_unordered(centre, radius).map(|body| body.handle).collect();
        near.sort_unstable();
        near
    }

    pub(crate) fn near_unordered(
        &self,
        centre: Position,
        radius: Length,
    ) -> impl Iterator<Item = &Body> {
        let mut slots = Vec::new();
        self.scene.visible.gather(centre, radius, &mut slots);
        self.scene.hidden.gather(centre, radius, &mut slots);
        let bodies = slots.into_iter().map(|slot| &self.state.actors.bodies[slot as usize]);
        // A slot that was freed or refilled since the grids were built is not to be trusted: whether
        // a newcomer got it depends on births elsewhere.
        let is_indexed = move |body: &Body| !self.scene.newcomers.contains(&body.handle);
        bodies.filter(move |body| {
            body.is_standing() && centre.is_within(radius, body.position) && is_indexed(body)
        })
    }
}
