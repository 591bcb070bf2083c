//! Doors, and locks that stay hidden until they are tried.

use hearsay_protocol::{
    Heading, Order, Position, Reason,
    rooms::{CrewOrder, DoorId, DoorState},
};

use super::{SHIP, Ship};

impl Ship {
    fn door_between(&self, first: u32, second: u32) -> DoorId {
        let doors = &self.test.world().rules().setting.map.layout.doors;
        let rooms = [self.room(first), self.room(second)];
        DoorId(doors.iter().position(|door| door.rooms == rooms).unwrap() as u32)
    }
}

#[test]
fn a_shut_door_stops_walking_and_sight_until_it_is_opened() {
    let mut ship = Ship::new();
    let (door, lurker) = (ship.door_between(1, 2), ship.spawn("lurker", 2));
    ship.visit(1);
    assert_eq!(ship.order(CrewOrder::Open(door)).unwrap_err().reason, Reason::TooFar);
    assert_eq!(ship.order(CrewOrder::Open(DoorId(999))).unwrap_err().reason, Reason::Invalid);
    ship.test.order(ship.ada, Order::Walk(Heading(0)));
    ship.test.run_seconds(2.0);
    assert!(ship.position(ship.test.actor(ship.ada)).metres()[0] < 6.0);
    assert_eq!(ship.test.label(ship.ada, lurker), None);

    ship.test.order(ship.ada, Order::Stop);
    let at = ship.position(ship.test.actor(ship.ada));
    assert_eq!(ship.told().nearest_door(at), Some(door));
    ship.order(CrewOrder::Open(door)).unwrap();
    assert_eq!(ship.told().door(door), Some(DoorState::Open));
    assert!(ship.test.label(ship.ada, lurker).is_some());
    ship.order(CrewOrder::Shut(door)).unwrap();
    assert_eq!(ship.told().door(door), Some(DoorState::Shut));
    assert!(!ship.test.world().sees(ship.test.actor(ship.ada), lurker));
}

#[test]
fn a_door_that_swings_shut_pushes_out_whoever_stands_in_it() {
    let mut ship = Ship::new();
    ship.walk_to(Position::from_metres(6.5, 2.5));
    ship.test.run_seconds(3.0);
    assert_eq!(ship.test.world().door(ship.door_between(1, 2)), Some(DoorState::Shut));
    assert!(ship.test.world().is_walkable(ship.position(ship.test.actor(ship.ada))));
}

#[test]
fn a_route_leads_up_to_an_untried_lock_and_only_then_around_it() {
    let mut ships = [Ship::new(), Ship::from_toml(&SHIP.replace("###L###", "###+###"))];
    let door = ships[0].door_between(1, 6);
    ships.iter_mut().for_each(|ship| _ = ship.test.order(ship.ada, Order::GoTo(ship.centre(6))));
    while ships[1].test.world().door(door) == Some(DoorState::Shut) {
        let [locked, unlocked] =
            ships.each_mut().map(|ship| ship.test.client(ship.ada).bytes.clone());
        assert_eq!(locked, unlocked, "the lock showed before it was tried");
        ships.iter_mut().for_each(|ship| _ = ship.test.tick());
    }
    let [ship, _] = &mut ships;
    assert_eq!(ship.told().door(door), Some(DoorState::Locked));
    ship.run_until(|ship| ship.room_of(ship.ada) == ship.room(7));
    ship.run_until(|ship| ship.room_of(ship.ada) == ship.room(6));

    ship.visit(1);
    assert_eq!(ship.test.world().stats()["crews"]["locks_found"], 1);
}

#[test]
fn a_lock_opens_only_to_its_key() {
    let mut ship = Ship::new();
    let (door, key) = (ship.door_between(1, 6), ship.the("keycard"));
    ship.walk_to(Position::from_metres(4.3, 3.5));
    assert_eq!(ship.told().door(door), Some(DoorState::Shut));
    let refusal = ship.order(CrewOrder::Open(door)).unwrap_err();
    assert_eq!(refusal.text, "it is locked, and needs: keycard");
    ship.order(CrewOrder::Take(ship.label(key))).unwrap();
    ship.order(CrewOrder::Open(door)).unwrap();
    assert_eq!(ship.knows().locked_doors().count(), 0);
}
