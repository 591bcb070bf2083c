//! A [`Witness`]: a guest who walks about and remembers what the server has told them.

use anyhow::{Context, bail, ensure};
use hearsay_client::{
    Client, Config, Fate, State, Update,
    protocol::{Change, Heading, Order, Tick},
};
use hearsay_server::{World, sim::PlayerId};

use super::Crowd;

pub(super) struct Witness {
    client: Client,
    shown: Tick,
    last_answered: u64,
    pub answers: u64,
    pub joins: u32,
}

impl Witness {
    pub fn dial(crowd: &Crowd, config: &Config) -> anyhow::Result<Witness> {
        let client = Client::connect_on(crowd.runtime.handle().clone(), config.clone())?;
        Ok(Witness { client, shown: Tick(0), last_answered: 0, answers: 0, joins: 0 })
    }

    /// Takes in what has come, and gives another order as soon as the last has its answer.
    pub fn play(&mut self) -> anyhow::Result<()> {
        for update in self.client.poll() {
            match update {
                Update::Joined => self.joins += 1,
                Update::Order(id, Fate::Done(_) | Fate::Refused(_)) => {
                    (self.last_answered, self.answers) = (id.0, self.answers + 1);
                }
                Update::View(Change::Checked { matches: false }) => bail!("a copy failed its hash"),
                Update::Closed(cause) => bail!("a player was lost for good: {cause}"),
                _ => {}
            }
        }
        let (before, now) = (self.shown, self.client.view().tick());
        ensure!(now >= before, "a player was shown tick {} after {}", now.0, before.0);
        self.shown = now;
        if *self.client.state() == State::Playing && self.client.unanswered() == 0 {
            self.client.order(self.next_order()?).ok();
        }
        Ok(())
    }

    /// Only a role that can switch: a character of the guest's own would be kept for good.
    fn next_order(&self) -> anyhow::Result<Order> {
        let view = self.client.view();
        if view.seat().is_some() {
            return Ok(Order::Walk(Heading((self.answers / 8 * 37) as u8)));
        }
        let mut roles = view.setting().into_iter().flat_map(|setting| &setting.catalogue.roles);
        Ok(roles
            .find(|role| role.switch_ticks.is_some())
            .map_or(Order::Stop, |role| Order::Take { role: role.name.clone() }))
    }

    /// Requires that a world holds all that this player was told. Returns whether they were shown
    /// its very last tick, so that their actor's position could be compared too.
    pub fn testify(&self, world: &World) -> anyhow::Result<bool> {
        let Some(resume) = self.client.resume() else { return Ok(false) };
        let player =
            world.player(PlayerId::named(&resume.name)).context("a player is forgotten")?;
        ensure!(player.last_order >= self.last_answered, "an answered order is undone");
        ensure!(world.tick() >= self.shown, "tick {} was shown and is undone", self.shown.0);
        let Some(own) = self.client.own_actor().filter(|_| world.tick() == self.shown) else {
            return Ok(false);
        };
        let stored = world.body(player.actor()).map(|body| body.position);
        ensure!(stored == Some(own.position_at(self.shown)), "an actor is not where it was shown");
        Ok(true)
    }
}
