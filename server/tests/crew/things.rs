//! Searching, taking, dropping and using, and the refusals that each can get.

use hearsay_protocol::{Label, Order, Reason, Refusal, rooms::CrewOrder};

use super::Ship;

#[test]
fn what_the_crew_picks_up_loses_its_tracker_at_once_and_gets_another_where_it_is_dropped() {
    let mut ship = Ship::new();
    let bullets = ship.the("bullets");
    ship.walk_to(ship.position(bullets));
    let label = ship.label(bullets);
    ship.order(CrewOrder::Take(label)).unwrap();
    assert_eq!(ship.told().tracker(label), None);
    assert_eq!(
        ship.test.client(ship.ada).own().unwrap().details.as_ref().unwrap().carries,
        [label]
    );

    ship.visit(2);
    ship.order(CrewOrder::Drop(label)).unwrap();
    ship.test.run_seconds(0.3);
    assert_eq!(ship.told().tracker(label).unwrap().room, ship.room(2));
}

#[test]
fn a_search_turns_a_container_out_until_it_is_restocked() {
    let mut ship = Ship::new();
    let locker = ship.label(ship.the("locker"));
    ship.walk_to(ship.position(ship.the("locker")));
    assert_eq!(ship.told().tracker(locker).unwrap().searched, None);
    let found = ship.order(CrewOrder::Search(locker)).unwrap().actors;
    assert_eq!(ship.told().tracker(locker).unwrap().searched, Some(ship.test.world().tick()));
    assert_eq!(ship.order(CrewOrder::Search(locker)).unwrap().actors, []);
    ship.test.run_seconds(60.0);
    assert_eq!(ship.told().tracker(found[0]).unwrap().count, 7);
    assert_eq!(ship.order(CrewOrder::Search(locker)).unwrap().actors.len(), 1);
}

#[test]
fn using_a_pile_takes_from_it_until_it_is_gone() {
    let mut ship = Ship::new();
    let (ada, bullets) = (ship.test.actor(ship.ada), ship.the("bullets"));
    ship.walk_to(ship.position(bullets));
    let label = ship.label(bullets);
    ship.order(CrewOrder::Take(label)).unwrap();
    ship.order(CrewOrder::Use(label)).unwrap();
    assert_eq!((ship.pool(ada, "ammunition"), ship.pool(bullets, "count")), (12, 8));
    assert_eq!(ship.order(CrewOrder::Use(label)).unwrap_err().reason, Reason::TooSoon);
    ship.test.run_seconds(1.0);
    ship.order(CrewOrder::Use(label)).unwrap();
    assert_eq!((ship.pool(ada, "ammunition"), ship.test.label(ship.ada, bullets)), (20, None));
}

#[test]
fn a_remembered_thing_is_refused_like_an_invented_one_whether_or_not_it_is_there() {
    let mut ship = Ship::new();
    ship.visit(3);
    let [bullets, medkit] = ["bullets", "medkit"].map(|kind| ship.the(kind));
    ship.visit(1);
    ship.test.run_seconds(3.0);
    ship.test.world_mut().remove(medkit);
    for label in [ship.label(bullets), ship.label(medkit), Label(12345), Label::UNSEEN] {
        for order in [CrewOrder::Take, CrewOrder::Drop, CrewOrder::Search, CrewOrder::Use] {
            assert_eq!(ship.order(order(label)), Err(Refusal::unknown_target()));
        }
    }
}

#[test]
fn each_impossible_order_gets_its_reason() {
    let mut ship = Ship::new();
    let spares = [ship.spawn("medkit", 1), ship.spawn("bullets", 1), ship.spawn("keycard", 1)];
    ship.visit(1);
    let [first, second, third] = spares.map(|item| ship.label(item));
    let (locker, own) = (ship.label(ship.the("locker")), ship.label(ship.test.actor(ship.ada)));
    ship.order(CrewOrder::Take(first)).unwrap();
    ship.order(CrewOrder::Take(third)).unwrap();
    for (order, reason) in [
        (CrewOrder::Take(second), Reason::TooCostly),
        (CrewOrder::Search(locker), Reason::TooFar),
        (CrewOrder::Take(locker), Reason::Invalid),
        (CrewOrder::Take(own), Reason::Invalid),
        (CrewOrder::Search(second), Reason::Invalid),
        (CrewOrder::Drop(second), Reason::Invalid),
        (CrewOrder::Use(second), Reason::Invalid),
        (CrewOrder::Use(third), Reason::Invalid),
    ] {
        assert_eq!(ship.order(order).unwrap_err().reason, reason, "{order:?}");
    }
    let stranger = ship.test.join_as("eve", "lurker");
    let refusal = ship.test.obey(stranger, Order::Crew(CrewOrder::Take(Label(1)))).unwrap_err();
    assert_eq!(refusal.reason, Reason::NotAllowed);
}
