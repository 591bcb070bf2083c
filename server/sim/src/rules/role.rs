//! The `[roles]` section: what a player can be.

use hearsay_protocol::{KindId, RoleInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, Checker, Fault, WorldFile};
use crate::terrain::Tiles;

/// Something that a player can ask to be. The server picks the actor.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoleFile {
    /// A line for a menu.
    pub description: String,
    /// The kinds that the player may be given.
    pub kinds: Vec<String>,
    /// Where the actor comes from.
    pub gives: Gives,
    /// The point at which a new actor appears, or near which an existing one is sought.
    pub at: Option<[f64; 2]>,
    /// `[x, y, width, height]` to draw that point from. The whole map unless this or `at` is given.
    pub area: Option<[f64; 4]>,
    /// Whether the actor is the player's for good. It waits for them, and they cannot switch it.
    pub owned: bool,
    /// Whether the player may swap the actor for another.
    pub switch: bool,
    /// The least seconds between being given one actor and the next, so that switching and
    /// dying are no way to scan the map.
    pub cooldown: f64,
    /// Whether a player whose actor dies is given another.
    pub respawn: bool,
    /// What the actor does while its player is away.
    pub absent: Absent,
    /// Seconds for which an actor that is not owned waits for its player.
    pub hold: f64,
}

impl Default for RoleFile {
    fn default() -> Self {
        RoleFile {
            description: String::new(),
            kinds: Vec::new(),
            gives: Gives::Existing,
            at: None,
            area: None,
            owned: false,
            switch: true,
            cooldown: 10.0,
            respawn: true,
            absent: Absent::Mind,
            hold: 300.0,
        }
    }
}

/// Where a player's actor comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gives {
    /// One that lives in the world and has no player. It lives on when let go.
    Existing,
    /// One made for the player. Unless it is owned, it vanishes when let go.
    New,
}

/// What an actor does while its player is away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Absent {
    /// Its mind carries on.
    Mind,
    /// It stands still, and its pools do not drain or refill.
    Sleep,
    /// It leaves the map until the player returns.
    Leave,
}

/// A [`RoleFile`], compiled.
#[derive(Clone, Debug)]
pub struct Role {
    pub(crate) kinds: Vec<KindId>,
    pub(crate) gives: Gives,
    pub(crate) area: Area,
    pub(crate) owned: bool,
    pub(crate) switch: bool,
    pub(crate) cooldown_ticks: u32,
    pub(crate) respawn: bool,
    pub(crate) absent: Absent,
    pub(crate) hold_ticks: u32,
}

impl RoleFile {
    pub(super) fn compile(&self, tiles: &Tiles, check: &mut Checker) -> Role {
        if self.kinds.is_empty() {
            check
                .report(Fault::new("a role needs at least one kind").help("add `kinds = [\"…\"]`"));
        }
        Role {
            kinds: check.kinds("kinds", &self.kinds),
            gives: self.gives,
            area: Area::compile(self.at, self.area, &[], tiles, check),
            owned: self.owned,
            switch: self.switch && !self.owned,
            cooldown_ticks: check.ticks("cooldown", self.cooldown).max(1),
            respawn: self.respawn,
            absent: self.absent,
            hold_ticks: check.ticks("hold", self.hold),
        }
    }
}

impl Role {
    pub(super) fn info(&self, name: &str, file: &WorldFile) -> RoleInfo {
        RoleInfo {
            name: name.to_owned(),
            description: file.roles[name].description.clone(),
            switch_ticks: self.switch.then_some(self.cooldown_ticks),
        }
    }
}
