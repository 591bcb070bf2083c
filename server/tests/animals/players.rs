//! What an animal's player is told of its memory.

use hearsay_knowledge::memory::Verdict::{Bad, Good};
use hearsay_server::{
    Handle,
    protocol::{Fact, Order, Position},
    realm::ConnectionId,
};

use super::{Glade, at};

fn played_goat() -> (Glade, ConnectionId, Handle) {
    let mut glade = Glade::new(&[]);
    let goat = glade.add("goat", [55, 55]);
    let ada = glade.0.join_as("ada", "goat");
    glade.0.tick();
    (glade, ada, goat)
}

/// After a tick, the places that a player holds and their version.
fn told(glade: &mut Glade, player: ConnectionId) -> (Vec<Position>, u64) {
    glade.0.tick();
    let replica = &glade.0.client(player).replica;
    let places = replica.facts().values().map(|fact| match fact {
        Fact::Place(place) => place.at,
        other => panic!("an animal's player was told {other:?}"),
    });
    (places.collect(), replica.version())
}

#[test]
fn a_player_is_sent_the_good_places_and_each_real_change_has_the_next_version() {
    let (mut glade, ada, goat) = played_goat();
    let (pasture, (_, first)) = (glade.food_at([101, 109]), told(&mut glade, ada));
    glade.teach(goat, pasture, Good);
    assert_eq!(told(&mut glade, ada), (vec![at([105, 105])], first + 1));
    glade.teach(goat, pasture, Good);
    glade.teach(goat, glade.company_at([5, 5]), Bad);
    assert_eq!(told(&mut glade, ada), (vec![at([105, 105])], first + 1));
    glade.teach(goat, pasture, Bad);
    assert_eq!(told(&mut glade, ada), (vec![], first + 2));
}

#[test]
fn bad_things_kinds_and_the_order_of_slots_change_no_byte() {
    let bytes = |has_secrets: bool| {
        let (mut glade, ada, goat) = played_goat();
        let mut pastures = [[5, 5], [15, 5], [25, 5]];
        if has_secrets {
            glade.teach(goat, glade.food_at([95, 95]), Bad);
            glade.teach(goat, glade.as_food("herb"), Good);
            glade.teach(goat, glade.as_food("bane"), Bad);
            pastures.reverse();
        }
        glade.0.tick();
        pastures.into_iter().for_each(|point| glade.teach(goat, glade.food_at(point), Good));
        glade.run(12.0);
        std::mem::take(&mut glade.0.client(ada).bytes)
    };
    assert_eq!(bytes(true), bytes(false));
}

#[test]
fn a_bad_thing_shows_only_by_pushing_out_a_good_place() {
    let (mut glade, ada, goat) = played_goat();
    glade.teach(goat, glade.food_at([5, 5]), Good);
    let (_, version) = told(&mut glade, ada);
    for step in 0..24 {
        glade.teach(goat, glade.food_at([step % 12 * 10, 100 + step / 12 * 10]), Bad);
    }
    assert_eq!(told(&mut glade, ada), (vec![at([5, 5])], version));
    glade.teach(goat, glade.as_food("bane"), Bad);
    assert_eq!(told(&mut glade, ada), (vec![], version + 1));
}

#[test]
fn switching_replaces_what_a_player_holds_and_letting_go_removes_it() {
    let (mut glade, ada, first) = played_goat();
    let second = glade.add("goat", [155, 155]);
    glade.teach(first, glade.food_at([5, 5]), Good);
    glade.teach(second, glade.food_at([15, 5]), Good);
    assert_eq!(told(&mut glade, ada).0, [at([5, 5])]);
    glade.0.obey(ada, Order::Take { role: "goat".into() }).unwrap();
    assert_eq!(told(&mut glade, ada).0, [at([15, 5])]);
    glade.0.obey(ada, Order::Release).unwrap();
    assert_eq!(told(&mut glade, ada).0, []);
}

#[test]
fn a_player_who_reconnects_is_sent_everything_afresh() {
    let (mut glade, ada, goat) = played_goat();
    glade.teach(goat, glade.food_at([5, 5]), Good);
    glade.0.tick();
    glade.0.leave(ada);
    glade.0.tick();
    let ada = glade.0.join("ada");
    assert_eq!(told(&mut glade, ada), (vec![at([5, 5])], 1));
}
