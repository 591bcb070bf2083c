//! Which actor a player has: taking, switching, letting go, absence and death, as their role says.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Done, Length, Reason, Refusal};

use crate::{
    Body, PlayerId, Presence, World,
    chance::{Dice, Purpose},
    crew, guild,
    rules::{Absent, Gives, IDLE, MAX_ACTORS, Role, is_removed},
};

/// The first radius within which an existing actor is sought. It doubles until one is found.
const FIRST_SEARCH: Length = Length(32 * Length::METRE.0);

impl World {
    /// Takes control in a role, or switches.
    pub(crate) fn take(&mut self, id: PlayerId, name: &str) -> Result<Done<Handle>, Refusal> {
        let role = self.rules.names.roles.iter().position(|role| role == name && !is_removed(role));
        let role =
            role.ok_or_else(|| Reason::Invalid.because("this world has no such role"))? as u16;
        if !self.may_take(id, role) {
            return Err(Reason::NotAllowed.because("your token does not allow that role"));
        }
        let player = self.player_mut(id);
        if player.role == Some(role)
            && player.actor != Handle::NOBODY
            && !self.rules.roles[usize::from(role)].switch
        {
            return Err(Reason::NotAllowed.because("this role does not allow switching"));
        }
        Ok(Done { uses: 0, actors: vec![self.give_actor(id, role)?] })
    }

    fn may_take(&self, id: PlayerId, role: u16) -> bool {
        let allowed = self.player(id).and_then(|player| player.identity.roles.as_ref());
        allowed.is_none_or(|allowed| allowed.contains(&self.rules.names.roles[usize::from(role)]))
    }

    pub(crate) fn give_actor(&mut self, id: PlayerId, role: u16) -> Result<Handle, Refusal> {
        let (rules, now) = (self.rules.clone(), self.tick());
        let rule = &rules.roles[usize::from(role)];
        let player = self.player_mut(id);
        if now < player.ready {
            return Err(Reason::TooSoon.because(format!(
                "you can take an actor in {:.1} s",
                rules.seconds(player.ready.since(now))
            )));
        }
        let kept =
            player.kept.iter().find(|(kept_role, _)| *kept_role == role).map(|&(_, actor)| actor);
        let kept = kept.filter(|actor| !self.state.dead.contains(actor));
        // A search that finds nobody is costly, and its result is news: it waits a second too.
        self.player_mut(id).ready = now.after(rule.cooldown_ticks.min(rules.tick_rate));
        let actor = kept.or_else(|| self.pick_actor(id, rule)).ok_or_else(Refusal::not_now)?;
        self.release(id);
        self.rest_mut(actor).player = Some(id);
        let player = self.player_mut(id);
        (player.actor, player.role, player.ready) =
            (actor, Some(role), now.after(rule.cooldown_ticks));
        if kept.is_none() && !rule.switch {
            player.kept.push((role, actor));
        }
        self.wake(actor);
        if kept.is_none() {
            guild::actor_taken(self, id, actor);
            crew::actor_taken(self, id, actor);
            self.with_game(|game, world| game.actor_taken(world, id, actor));
        }
        Ok(actor)
    }

    /// The draw is the player's own, and the search local, so that nobody can aim it.
    fn pick_actor(&mut self, id: PlayerId, role: &Role) -> Option<Handle> {
        let dice = &mut Dice::new(
            self.state.seed,
            self.tick(),
            const { Purpose::named("role") }.number(id.0),
        );
        let at = self.draw_place(&role.area, dice)?;
        if role.gives == Gives::New {
            if self.actor_count() >= MAX_ACTORS {
                return None;
            }
            let actor =
                self.spawn(role.kinds[dice.below(role.kinds.len() as u32) as usize], at, dice);
            let name = self.player_mut(id).identity.name.clone();
            if role.owned {
                self.rename(actor, &name);
            }
            return Some(actor);
        }
        let extent = self.rules.tiles.extent();
        let radii = std::iter::successors(Some(FIRST_SEARCH), |radius| {
            (radius.0 < extent.x + extent.y).then(|| Length(radius.0 * 2))
        });
        let is_free = |body: &&Body| {
            role.kinds.contains(&body.kind) && self.rest_of(body.handle).player.is_none()
        };
        radii.into_iter().find_map(|radius| {
            let free = self.near_unordered(at, radius).filter(is_free);
            free.min_by_key(|body| (at.distance_squared(body.position), body.handle))
                .map(|body| body.handle)
        })
    }

    /// Lets go of the player's actor, if they have one.
    pub(crate) fn release(&mut self, id: PlayerId) {
        let player = self.player_mut(id);
        let (actor, role) = (std::mem::take(&mut player.actor), player.role.take());
        let is_kept = player.kept.iter().any(|&(_, kept)| kept == actor);
        match role {
            Some(role) if is_kept => self.leave_alone(actor, role),
            Some(role) => self.set_free(actor, role),
            None => {}
        }
    }

    /// Takes from a player every actor that they have in some roles, owned ones too.
    pub(crate) fn end_roles(&mut self, id: PlayerId, is_ended: impl Fn(u16) -> bool) {
        let player = self.player_mut(id);
        let ended: Vec<_> = player.kept.extract_if(.., |(role, _)| is_ended(*role)).collect();
        if player.role.is_some_and(is_ended) {
            self.release(id);
        }
        ended.into_iter().for_each(|(role, actor)| self.set_free(actor, role));
    }

    fn set_free(&mut self, actor: Handle, role: u16) {
        if self.body(actor).is_none() {
            return;
        }
        self.rest_mut(actor).player = None;
        if self.rules.roles[usize::from(role)].gives == Gives::New {
            self.remove(actor);
        } else {
            self.wake(actor);
            self.hand_to_mind(actor);
        }
    }

    /// Does with an actor what its role says while its player is elsewhere.
    pub(crate) fn leave_alone(&mut self, actor: Handle, role: u16) {
        if self.body(actor).is_some_and(|body| body.presence == Presence::Active) {
            self.hand_to_mind(actor);
            self.edit_place(actor).presence = match self.rules.roles[usize::from(role)].absent {
                Absent::Mind => Presence::Active,
                Absent::Sleep => Presence::Asleep,
                Absent::Leave => Presence::Away,
            };
        }
    }

    /// Gives a returning player their actor back, unless their new token no longer allows it.
    pub(crate) fn resume_seat(&mut self, id: PlayerId) {
        let player = self.player_mut(id);
        let (actor, role) = (player.actor, player.role);
        if role.is_some_and(|role| !self.may_take(id, role)) {
            self.release(id);
        } else {
            self.wake(actor);
        }
    }

    fn wake(&mut self, actor: Handle) {
        let is_dormant = self
            .body(actor)
            .is_some_and(|body| matches!(body.presence, Presence::Asleep | Presence::Away));
        if is_dormant && !self.state.dead.contains(&actor) {
            self.edit_place(actor).presence = Presence::Active;
        }
    }

    /// Ends a player's steering. The mind takes over at its next decision.
    pub(crate) fn hand_to_mind(&mut self, actor: Handle) {
        if std::mem::take(&mut self.body_mut(actor).is_steered) {
            self.halt(actor);
            if self.body_of(actor).is_standing() {
                self.edit_look(actor).action = IDLE;
            }
        }
    }

    pub(crate) fn unseat_dead(&mut self, actor: Handle) {
        let Some(player) =
            self.rest_of(actor).player.and_then(|id| self.state.players.get_mut(&id))
        else {
            return;
        };
        player.kept.retain(|&(_, kept)| kept != actor);
        if player.actor == actor {
            player.actor = Handle::NOBODY;
            player.role = player.role.filter(|&role| self.rules.roles[usize::from(role)].respawn);
        }
    }

    /// Whether an actor is some player's for good.
    pub(crate) fn is_owned(&self, actor: Handle) -> bool {
        let player = self.rest_of(actor).player.and_then(|id| self.player(id));
        player.is_some_and(|player| {
            player
                .kept
                .iter()
                .any(|&(role, kept)| kept == actor && self.rules.roles[usize::from(role)].owned)
        })
    }

    pub(crate) fn forget_unless_owner(&mut self, id: PlayerId) {
        let kept = self.player_mut(id).kept.clone();
        if kept.iter().all(|&(_, actor)| !self.is_owned(actor)) {
            kept.into_iter().for_each(|(role, actor)| self.set_free(actor, role));
            self.state.players.remove(&id);
        }
    }
}
