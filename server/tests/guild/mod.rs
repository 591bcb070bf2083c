//! Guild life, through the real tick and frame path.

mod clerk;
mod custom_rules;
mod minds;
mod orders;
mod parties;
mod troll;
mod vale;
mod world_file;

use hearsay_client::Board;
use hearsay_knowledge::Handle;
use hearsay_protocol::{
    Order, Position, Reason,
    board::{GuildOrder, Known, PartyStatus},
};
use hearsay_server::{Harness, realm::ConnectionId};
use hearsay_sim::{
    Faults, Format, Game, GameBox, SideId, World, WorldFile,
    chance::{Dice, Purpose},
};

const HALL: [f64; 2] = [20.0, 20.0];
const STONE: [f64; 2] = [200.0, 20.0];
const WILDS: [f64; 2] = [100.0, 150.0];
const WELL: [f64; 2] = [20.0, 100.0];

fn town_world<G: Game>(settings: &[&str]) -> Result<World, Faults> {
    let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
    let file = WorldFile::parse(include_str!("town.toml"), Format::Toml, &settings)?;
    World::new(file, 1, GameBox::of::<G>())
}

/// A small world in which players' adventurers stand still unless moved.
struct Town(Harness);

impl Town {
    fn new(settings: &[&str]) -> Town {
        Town(Harness::new(town_world::<()>(settings).unwrap()))
    }

    /// A player whose adventurer has read the board at the hall.
    fn arrive(&mut self, name: &str) -> ConnectionId {
        self.0.join_as(name, "adventurer")
    }

    /// Puts a player's adventurer somewhere, for long enough to look around.
    fn visit(&mut self, player: ConnectionId, [x, y]: [f64; 2]) {
        let actor = self.0.actor(player);
        assert!(self.0.world_mut().teleport(actor, Position::from_metres(x, y)));
        self.0.run_seconds(0.5);
        self.0.verify(player).unwrap();
    }

    fn spawn(&mut self, kind: &str, [x, y]: [f64; 2]) -> Handle {
        let world = self.0.world_mut();
        let dice = &mut Dice::new(world.actor_count() as u64, world.tick(), Purpose::named("test"));
        world.spawn(world.rules().names.kind(kind).unwrap(), Position::from_metres(x, y), dice)
    }

    #[track_caller]
    fn obey(&mut self, player: ConnectionId, order: GuildOrder) {
        self.0.obey(player, Order::Guild(order)).unwrap();
        self.0.verify(player).unwrap();
    }

    #[track_caller]
    fn refusal(&mut self, player: ConnectionId, order: GuildOrder) -> (Reason, String) {
        let refusal = self.0.obey(player, Order::Guild(order)).unwrap_err();
        (refusal.reason, refusal.text)
    }

    /// The board as the player's client holds it.
    fn board(&mut self, player: ConnectionId) -> Board<'_> {
        Board::of(&self.0.client(player).replica).unwrap()
    }

    fn party(&mut self, player: ConnectionId) -> PartyStatus {
        self.board(player).party().clone()
    }

    fn keys(&mut self, player: ConnectionId, prefix: &str) -> Vec<String> {
        self.board(player).entries(prefix).map(|entry| entry.key.clone()).collect()
    }

    fn side(&self, player: ConnectionId) -> SideId {
        self.0.world().body(self.0.actor(player)).unwrap().side.unwrap()
    }
}

fn claim(quest: &str) -> GuildOrder {
    GuildOrder::Claim(quest.into())
}
