//! A [`Game`]: rules and state written in Rust, on top of what the world file describes.

use std::any::Any;

use hearsay_knowledge::Handle;
use hearsay_protocol::{Custom, Done, Reason, Refusal};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Chosen, PlayerId, Vocabulary, World, twin::AuditPlan};

/// A game's own state, and the rules that change it.
///
/// The state is hashed, saved and rolled back with the world. No player learns of it except
/// through [`World::declare`] and [`World::emit`]. The rules must be deterministic: no clock, no
/// I/O, no hash-map order, and chance only from [`World::dice`].
#[allow(unused_variables)]
pub trait Game: Clone + Default + Serialize + DeserializeOwned + Send + 'static {
    /// What the command line calls the game, and the name of its [`WORLD`](Self::WORLD).
    const NAME: &'static str = "hearsay";

    /// The world to use when a command names none, as TOML: `Some(include_str!("world.toml"))`.
    const WORLD: Option<&'static str> = None;

    /// The version of the state's saved form. Raise it when that changes, and write [`migrate`](Self::migrate).
    const VERSION: u32 = 1;

    /// Adds inputs, lists of targets and deeds that the world file's minds can name.
    fn words(vocabulary: &mut Vocabulary) {}

    /// Turns state saved at `version` into that of the next version.
    fn migrate(version: u32, state: Value) -> Result<Value, String> {
        Err(format!("the game cannot migrate its state from version {version}"))
    }

    /// Runs once, when a new world has made its first actors.
    fn begin(&mut self, world: &mut World) {}

    /// Runs every tick, after actors have moved and acted and before they think.
    fn tick(&mut self, world: &mut World) {}

    /// Carries out one of the game's own orders. Its fields come from the player: check them all.
    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        Err(Reason::Invalid.because("this game has no such order"))
    }

    /// Runs when a player connects, for the first time or again.
    fn player_joined(&mut self, world: &mut World, player: PlayerId) {}

    /// Runs when a player's connection ends.
    fn player_left(&mut self, world: &mut World, player: PlayerId) {}

    /// Runs when a player is given an actor that they did not have.
    fn actor_taken(&mut self, world: &mut World, player: PlayerId, actor: Handle) {}

    /// Runs when an open choice is made, by an order or by its deadline. See [`World::offer`].
    fn chosen(&mut self, world: &mut World, chosen: Chosen) {}

    /// The state as a player would guess it from their notes, for trying the game's orders in
    /// reply to a question. `sketch` holds only what they see. The real state is never used for
    /// this, and with `None` such questions are refused.
    fn imagine(sketch: &mut World, player: PlayerId, notes: &[Custom<Handle>]) -> Option<Self> {
        None
    }

    /// Tells `hearsay audit` the game's own secrets and orders.
    fn audit(plan: &mut AuditPlan) {}
}

/// The game that has no rules beyond its world file.
impl Game for () {}

/// Any [`Game`], so that the world and the server need no type parameter.
pub struct GameBox(Box<dyn AnyGame>);

impl GameBox {
    /// A game in its starting state.
    pub fn of<G: Game>() -> GameBox {
        GameBox(Box::new(G::default()))
    }

    /// The name and text of the world that the game carries, if it has one.
    pub fn own_world(&self) -> Option<(&'static str, &'static str)> {
        self.0.own_world()
    }

    /// The built-in words and the game's own.
    pub fn vocabulary(&self) -> Vocabulary {
        let mut vocabulary = Vocabulary::built_in();
        self.0.words(&mut vocabulary);
        vocabulary
    }

    pub(crate) fn imagine(
        &self,
        sketch: &mut World,
        player: PlayerId,
        notes: &[Custom<Handle>],
    ) -> Option<GameBox> {
        self.0.imagine(sketch, player, notes)
    }

    pub(crate) fn audit(&self, plan: &mut AuditPlan) {
        self.0.audit(plan);
    }

    /// The state's version and its saved form.
    pub(crate) fn save(&self) -> (u32, Value) {
        self.0.save()
    }

    /// The same game in a saved state.
    pub(crate) fn load(&self, version: u32, state: Value) -> Result<GameBox, String> {
        self.0.load(version, state)
    }
}

impl Default for GameBox {
    fn default() -> GameBox {
        GameBox::of::<()>()
    }
}

impl Clone for GameBox {
    fn clone(&self) -> GameBox {
        self.0.duplicate()
    }
}

pub(crate) trait AnyGame: Any + Send {
    fn duplicate(&self) -> GameBox;
    fn own_world(&self) -> Option<(&'static str, &'static str)>;
    fn words(&self, vocabulary: &mut Vocabulary);
    fn save(&self) -> (u32, Value);
    fn load(&self, version: u32, state: Value) -> Result<GameBox, String>;
    fn begin(&mut self, world: &mut World);
    fn tick(&mut self, world: &mut World);
    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal>;
    fn player_joined(&mut self, world: &mut World, player: PlayerId);
    fn player_left(&mut self, world: &mut World, player: PlayerId);
    fn actor_taken(&mut self, world: &mut World, player: PlayerId, actor: Handle);
    fn chosen(&mut self, world: &mut World, chosen: Chosen);
    fn imagine(
        &self,
        sketch: &mut World,
        player: PlayerId,
        notes: &[Custom<Handle>],
    ) -> Option<GameBox>;
    fn audit(&self, plan: &mut AuditPlan);
}

impl<G: Game> AnyGame for G {
    fn duplicate(&self) -> GameBox {
        GameBox(Box::new(self.clone()))
    }

    fn own_world(&self) -> Option<(&'static str, &'static str)> {
        G::WORLD.map(|text| (G::NAME, text))
    }

    fn words(&self, vocabulary: &mut Vocabulary) {
        G::words(vocabulary);
    }

    fn save(&self) -> (u32, Value) {
        let state = serde_json::to_value(self)
            .expect("a game's state must have a JSON form: map keys are text or whole numbers");
        (G::VERSION, state)
    }

    fn load(&self, version: u32, state: Value) -> Result<GameBox, String> {
        if version > G::VERSION {
            return Err(format!(
                "its state has version {version}, and this program knows only up to {}",
                G::VERSION
            ));
        }
        let state =
            (version..G::VERSION).try_fold(state, |state, version| G::migrate(version, state))?;
        Ok(GameBox(Box::new(
            serde_json::from_value::<G>(state).map_err(|error| format!("{error}: give a new field `#[serde(default)]`, or raise `Game::VERSION` and migrate"))?,
        )))
    }

    fn begin(&mut self, world: &mut World) {
        Game::begin(self, world);
    }

    fn tick(&mut self, world: &mut World) {
        Game::tick(self, world);
    }

    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        Game::order(self, world, player, order)
    }

    fn player_joined(&mut self, world: &mut World, player: PlayerId) {
        Game::player_joined(self, world, player);
    }

    fn player_left(&mut self, world: &mut World, player: PlayerId) {
        Game::player_left(self, world, player);
    }

    fn actor_taken(&mut self, world: &mut World, player: PlayerId, actor: Handle) {
        Game::actor_taken(self, world, player, actor);
    }

    fn chosen(&mut self, world: &mut World, chosen: Chosen) {
        Game::chosen(self, world, chosen);
    }

    fn imagine(
        &self,
        sketch: &mut World,
        player: PlayerId,
        notes: &[Custom<Handle>],
    ) -> Option<GameBox> {
        G::imagine(sketch, player, notes).map(|game| GameBox(Box::new(game)))
    }

    fn audit(&self, plan: &mut AuditPlan) {
        G::audit(plan);
    }
}

impl World {
    /// The game's state, for inputs, deeds and tests. It is `None` for another type, and inside
    /// the methods of [`Game`], which have it as `self`.
    pub fn game<G: Game>(&self) -> Option<&G> {
        (&*self.game.0 as &dyn Any).downcast_ref()
    }

    /// The game's state, to change. See [`game`](Self::game).
    pub fn game_mut<G: Game>(&mut self) -> Option<&mut G> {
        (&mut *self.game.0 as &mut dyn Any).downcast_mut()
    }

    /// The game, whatever its type.
    pub fn game_box(&self) -> &GameBox {
        &self.game
    }

    pub(crate) fn with_game<T>(
        &mut self,
        hook: impl FnOnce(&mut dyn AnyGame, &mut World) -> T,
    ) -> T {
        let mut game = std::mem::take(&mut self.game);
        let result = hook(&mut *game.0, self);
        self.game = game;
        result
    }
}
