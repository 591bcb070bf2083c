//! The [`Maker`] of random orders and questions, of every sort and invalid ones too.

use hearsay_protocol::{
    AbilityId, Custom, Fact, Label, Length, MAX_FORECAST_SECONDS, Order, Position, Question,
    Relabel, Replica, Target, Value,
    board::{Goal, GuildOrder, Quest},
    rooms::{CrewOrder, DoorId},
};
use hearsay_sim::{Body, World, chance::Dice, twin::AuditPlan};

/// Makes up one order or question. It may read the unchanged twin's truth, as a cheat would.
pub(super) struct Maker<'a> {
    pub world: &'a World,
    pub own: Option<&'a Body>,
    pub held: &'a Replica,
    pub lost: &'a [Label],
    pub plan: &'a AuditPlan,
    pub dice: &'a mut Dice,
}

impl Maker<'_> {
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<_> = items.into_iter().collect();
        let index = self.dice.below(items.len() as u32);
        items.into_iter().nth(index as usize)
    }

    /// One of some names, or now and then one that is invented.
    fn name(&mut self, names: impl IntoIterator<Item = String>) -> String {
        let name = self.pick(names).filter(|_| self.dice.below(8) > 0);
        name.unwrap_or_else(|| format!("name {}", self.dice.below(3)))
    }

    pub fn question(&mut self) -> Question {
        let most_ticks = MAX_FORECAST_SECONDS * self.world.rules().tick_rate;
        match self.dice.below(8) {
            0 => Question::Check(self.order()),
            1 => Question::Price(self.deed()),
            2..=4 => Question::Preview(self.deed()),
            5 | 6 => Question::Forecast {
                order: (self.dice.below(2) == 0).then(|| self.order()),
                ticks: self.dice.below(most_ticks + 4),
            },
            _ => Question::Choices(self.ability()),
        }
    }

    pub fn order(&mut self) -> Order {
        match self.dice.below(200) {
            0 => Order::Release,
            1..=2 => Order::Take { role: self.name(self.world.rules().names.roles.to_vec()) },
            3..=8 => Order::Stop,
            9..=14 => Order::Auto,
            15..=34 => Order::Walk(self.dice.heading()),
            35..=69 => Order::GoTo(self.place()),
            _ => self.deed(),
        }
    }

    /// An order that does not steer.
    pub fn deed(&mut self) -> Order {
        match self.dice.below(10) {
            0 => self.choice(),
            1 | 2 => Order::Guild(self.guild_order()),
            3 | 4 => Order::Crew(self.crew_order()),
            5 | 6 => {
                Order::Custom(self.plan.draw_order(self.held, self.dice).unwrap_or_else(|| {
                    Custom::new("nothing").with("actor", Value::Actor(self.label()))
                }))
            }
            7 => Order::Act { ability: self.ability(), target: Target::Auto },
            _ => Order::Act { ability: self.ability(), target: Target::Actor(self.label()) },
        }
    }

    /// Mostly one of the nearest in sight. Otherwise one that is remembered, lost or invented.
    fn label(&mut self) -> Label {
        let (held, own) = (self.held, self.own.map(|own| own.position).unwrap_or_default());
        let label = match self.dice.below(8) {
            0 => self.pick(self.lost.iter().copied()),
            1 => {
                let mut remembered = Vec::new();
                held.facts().values().cloned().for_each(|fact| {
                    fact.relabel(&mut |label| remembered.push(label));
                });
                self.pick(remembered)
            }
            2 => {
                held.actors().last().map(|last| Label(last.label.0 + u64::from(self.dice.below(4))))
            }
            _ => {
                let mut seen: Vec<_> = held.actors().iter().collect();
                seen.sort_by_key(|actor| own.distance_squared(actor.position_at(held.tick())));
                self.pick(seen.into_iter().take(4).map(|actor| actor.label))
            }
        };
        label.unwrap_or_else(|| Label(self.dice.below(4).into()))
    }

    fn ability(&mut self) -> AbilityId {
        let rules = self.world.rules();
        let own = self.own.iter().flat_map(|own| &rules.kind(own.kind).info.abilities).copied();
        let own = self.pick(own.collect::<Vec<_>>()).filter(|_| self.dice.below(8) > 0);
        own.unwrap_or_else(|| AbilityId(self.dice.below(rules.abilities.len() as u32 + 1) as u16))
    }

    /// A landmark, somebody's place, or any point nearby, which may be off the map.
    fn place(&mut self) -> Position {
        let (world, own) = (self.world, self.own.map(|own| own.position).unwrap_or_default());
        let place = match self.dice.below(3) {
            0 => self.pick(world.rules().setting.map.landmarks.iter().map(|mark| mark.at)),
            1 => self.pick(self.held.actors().iter().map(|actor| actor.look.position)),
            _ => None,
        };
        place.unwrap_or_else(|| self.dice.near(own, Length::from_metres(40.0)))
    }

    fn choice(&mut self) -> Order {
        let open = self.held.facts().values().filter_map(|fact| match fact {
            Fact::Choice(open) => Some(open.clone()),
            _ => None,
        });
        match self.pick(open) {
            Some(open) => Order::Choose {
                actor: open.actor,
                choice: open.name,
                option: self.name(open.options),
            },
            None => {
                let names =
                    self.world.rules().names.choices.iter().cloned().chain(["audit".into()]);
                Order::Choose {
                    actor: self.label(),
                    choice: self.name(names),
                    option: "yes".into(),
                }
            }
        }
    }

    fn crew_order(&mut self) -> CrewOrder {
        let doors = self.world.rules().setting.map.layout.doors.len() as u32;
        let (door, thing) = (DoorId(self.dice.below(doors + 1) as _), self.label());
        match self.dice.below(6) {
            0 => CrewOrder::Open(door),
            1 => CrewOrder::Shut(door),
            2 => CrewOrder::Search(thing),
            3 => CrewOrder::Take(thing),
            4 => CrewOrder::Drop(thing),
            _ => CrewOrder::Use(thing),
        }
    }

    fn guild_order(&mut self) -> GuildOrder {
        let entries = self.held.facts().values().filter_map(|fact| match fact {
            Fact::Board(entry) => Some(entry.quest()?.name.clone()),
            _ => None,
        });
        let quest = self.name(entries);
        let side = self.name(self.world.sides().map(|(_, side)| side.name.clone()));
        let guild = self.name(self.world.guilds().map(|(name, _)| name.to_owned()));
        match self.dice.below(24) {
            0 => GuildOrder::GiveUp,
            1 => GuildOrder::FoundParty(side),
            2 => GuildOrder::LeaveParty,
            3 => GuildOrder::SetOpen(self.dice.below(2) == 0),
            4 => GuildOrder::FoundGuild(guild),
            5 => GuildOrder::LeaveGuild,
            6..=9 => GuildOrder::JoinGuild(guild),
            10..=12 => GuildOrder::JoinParty(side),
            13 | 14 => GuildOrder::Note(quest),
            15 | 16 => GuildOrder::WithdrawQuest(quest),
            17 | 18 => GuildOrder::PostQuest(Quest {
                name: quest,
                text: String::new(),
                goal: Goal::Visit,
                at: self.place(),
                bounty: self.dice.below(20),
                level: 1,
                open: true,
            }),
            _ => GuildOrder::Claim(quest),
        }
    }
}
