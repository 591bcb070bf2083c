//! A game's own state is part of the world, and secret unless it is declared.

use hearsay_server::{prelude::*, sim::GameBox};

use super::STARTER;

/// Counts ticks, and sends each order back as an event and as a note, to the audience that it names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Echo {
    secret: u64,
}

impl Game for Echo {
    const WORLD: Option<&str> = Some(STARTER);

    fn tick(&mut self, _: &mut World) {
        self.secret += 1;
    }

    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        let actor = world.active_actor(player)?;
        let audience = match order.name.as_str() {
            "player" => Audience::Player(player),
            "side" => Audience::Side(world.body(actor).unwrap().side.unwrap()),
            "witnesses" => Audience::Witnesses(actor),
            _ => Audience::Everyone,
        };
        world.emit(audience, order.clone());
        world.declare(audience, order.clone());
        Ok(Done::default())
    }
}

fn with_secret(secret: u64) -> Harness {
    let mut test = Harness::of::<Echo>(&[], 1);
    test.world_mut().game_mut::<Echo>().unwrap().secret = secret;
    test
}

#[test]
fn it_changes_the_hash_and_no_byte_that_a_player_gets() {
    let [one, other] = [1, 1000].map(|secret| {
        let mut test = with_secret(secret);
        let ada = test.join_as("ada", "hero");
        test.run_seconds(10.0);
        (test.world().hash(), test.client(ada).bytes.clone())
    });
    assert_ne!(one.0, other.0);
    assert!(one.1 == other.1 && !one.1.is_empty());
}

#[test]
fn it_is_rolled_back_and_saved_with_the_world() {
    let mut test = with_secret(40);
    let (snapshot, hash) = (test.world().snapshot(), test.world().hash());
    test.run_seconds(1.0);
    assert_eq!(test.world().game(), Some(&Echo { secret: 60 }));
    test.world_mut().roll_back(&snapshot);

    let text = snapshot.to_text().unwrap();
    let restored = World::from_text(&text, &GameBox::of::<Echo>()).unwrap().world;
    for world in [test.world(), &restored] {
        assert_eq!((world.game(), world.hash()), (Some(&Echo { secret: 40 }), hash));
    }
}

#[test]
fn events_and_notes_reach_their_audience_unchanged_and_nobody_else() {
    let mut test = with_secret(0);
    let players = ["speaker", "ally", "witness", "stranger"].map(|name| test.join_as(name, "hero"));
    let [speaker, ally, _, stranger] = players.map(|player| test.actor(player));
    let world = test.world_mut();
    let side = world.found_side(speaker, "pair");
    world.set_side(ally, side);
    world.teleport(stranger, Position::from_metres(78.0, 2.0));

    for (count, audience) in (1..).zip(["player", "side", "witnesses", "everyone"]) {
        let record = Custom::new(audience)
            .with("text", "naïve \"quote\"\n")
            .with("number", 0.1)
            .with("flag", true)
            .with("place", Position { x: -1, y: 7 });
        test.obey(players[0], Order::Custom(record.clone())).unwrap();
        for (index, &player) in players.iter().enumerate() {
            let client = test.client(player);
            let details = client.replica.actors().iter().filter_map(|actor| actor.details.as_ref());
            let on_actor =
                details.flat_map(|details| &details.notes).find(|note| note.name == audience);
            let expected = (index < count).then_some(&record);
            assert_eq!(client.replica.note(audience).or(on_actor), expected, "{audience}");
            assert_eq!(client.events(audience), expected.as_slice(), "{audience}");
        }
    }
}
