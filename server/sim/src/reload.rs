//! A [`Reload`]: new rules for a running world, and how its state is fitted to them.

use std::sync::Arc;

use hearsay_knowledge::Handle;

use crate::{
    Fault, Faults, GameBox, Input, Rules, World, WorldFile, crew, guild, movement::Steering,
    rules::is_removed,
};

/// How far an actor is moved to get it out of a new wall.
const WALL_REACH_TILES: i32 = 256;

/// An edited world file, checked and compiled. Making one needs no world, so the slow part of a
/// reload can run on another thread.
#[derive(Clone)]
pub struct Reload {
    json: String,
    old: Arc<Rules>,
    new: Arc<Rules>,
}

impl Reload {
    /// Compiles `file` as it would apply to a world of `game` that runs on `old`.
    pub fn new(old: &Arc<Rules>, file: WorldFile, game: &GameBox) -> Result<Reload, Faults> {
        if file.tick_rate != old.tick_rate {
            let message = format!("the world runs at {} ticks a second", old.tick_rate);
            let fault = Fault::new(message).help("only a new world can have another rate");
            return Err(fault.at(["tick_rate"]).into());
        }
        let json = file.to_json();
        let mut new = Rules::compile(file, &old.names, &game.vocabulary())?;
        // Players are sent the map and catalogue again only if these are a different `Arc`.
        if new.setting == old.setting {
            new.setting = old.setting.clone();
        }
        Ok(Reload { json, old: old.clone(), new: Arc::new(new) })
    }
}

impl World {
    /// The input that applies a reload. The world keeps the compiled rules for when it comes.
    pub fn prepare(&mut self, reload: Reload) -> Input {
        Input::Reload(self.prepared.insert(reload).json.clone())
    }

    /// The rules that the next edit will meet: those last prepared, or else those in force.
    pub fn coming_rules(&self) -> &Arc<Rules> {
        self.prepared.as_ref().map_or(&self.rules, |reload| &reload.new)
    }

    /// Rules that were not prepared, as in a replay, are compiled here to the same result.
    pub(crate) fn reload(&mut self, json: &str) {
        let prepared = self.prepared.take();
        let reload = prepared
            .filter(|reload| reload.json == json && Arc::ptr_eq(&reload.old, &self.rules))
            .or_else(|| {
                Reload::new(&self.rules, WorldFile::from_json(json).ok()?, &self.game).ok()
            });
        if let Some(Reload { old, new, .. }) = reload {
            self.drop_removed(&new);
            self.rules = new;
            self.fit_to_new_rules(&old);
        }
    }

    fn actors_in_order(&self) -> Vec<Handle> {
        let mut actors: Vec<_> = self.bodies().map(|body| body.handle).collect();
        actors.sort_unstable();
        actors
    }

    /// Runs under the old rules, which still say what a removed role does with its actors.
    fn drop_removed(&mut self, new: &Rules) {
        let names = &new.names;
        for player in Vec::from_iter(self.state.players.keys().copied()) {
            self.end_roles(player, |role| is_removed(&names.roles[usize::from(role)]));
        }
        for actor in self.actors_in_order() {
            self.end_effects(actor, |running| is_removed(&names.effects[running.effect.index()]));
            if is_removed(&names.kinds[self.body_of(actor).kind.index()]) {
                self.remove(actor);
            }
        }
    }

    fn fit_to_new_rules(&mut self, old: &Rules) {
        let barred = self.state.barred.iter();
        self.state.barred =
            barred.filter_map(|&tile| self.rules.tiles.tile_at(old.tiles.centre(tile))).collect();
        for actor in self.actors_in_order() {
            self.refit(actor, old);
        }
        self.reset_scene();
        crew::reloaded(self, old);
        guild::reloaded(self, old);
    }

    /// Fits an actor to new rules: its pools, its pace, its mind and any wall built over it.
    fn refit(&mut self, actor: Handle, old: &Rules) {
        let rules = self.rules.clone();
        let body = self.body_mut(actor);
        let kind = rules.kind(body.kind);
        let held = std::mem::take(&mut body.pools);
        for (amount, pool) in body.pools.iter_mut().zip(&kind.pools) {
            let slot = old.kind(body.kind).pool_slot(pool.pool);
            *amount = slot.map_or(pool.start, |slot| held[slot].min(pool.max));
        }
        body.position = rules
            .tiles
            .nearest_walkable(body.position, WALL_REACH_TILES)
            .unwrap_or(rules.tiles.clamp(body.position));
        body.think_in =
            kind.think_ticks.min(1) + (body.lineage % u64::from(kind.think_ticks.max(1))) as u16;
        body.errand_in = 0;
        if !body.is_steered && matches!(body.steering, Steering::To { .. }) {
            self.halt(actor);
        }
        self.rest_mut(actor).choice = None;
        self.apply_effects(actor);
    }
}
