//! How memory drives what an animal does.

use hearsay_knowledge::memory::Verdict::{Bad, Good};
use hearsay_server::protocol::Length;

use super::{Glade, at};

#[test]
fn a_hungry_animal_heads_for_remembered_food_past_a_false_rumour() {
    let mut glade = Glade::new(&[]);
    let [knowing, ignorant] = [[15, 55], [15, 85]].map(|point| glade.add("sheep", point));
    glade.add("herb", [105, 75]);
    for (point, verdict) in [([25, 25], Bad), ([55, 55], Good), ([105, 75], Good)] {
        glade.teach(knowing, glade.food_at(point), verdict);
    }
    glade.run(30.0);
    assert_eq!(glade.verdict(knowing, glade.food_at([55, 55])), Some(Bad));
    assert!(glade.pool(knowing, "energy") > 40);
    assert_eq!(glade.position(ignorant), at([15, 85]));
}

#[test]
fn a_lone_animal_heads_for_remembered_company() {
    let mut glade = Glade::new(&[]);
    let [lone, other] = [[15, 55], [95, 55]].map(|point| glade.add("sheep", point));
    glade.teach(lone, glade.company_at([15, 85]), Bad);
    glade.teach(lone, glade.company_at([95, 55]), Good);
    glade.run(20.0);
    assert!(glade.position(lone).is_within(Length::from_metres(10.0), glade.position(other)));
}

#[test]
fn an_animal_tries_poison_once_and_one_that_was_warned_never() {
    let mut glade = Glade::new(&[]);
    let [taster, warned] = [[55, 55], [155, 155]].map(|point| glade.add("sheep", point));
    glade.teach(warned, glade.as_food("bane"), Bad);
    glade.add("bane", [56, 55]);
    glade.add("bane", [156, 155]);
    glade.run(5.0);
    assert_eq!([taster, warned].map(|sheep| glade.pool(sheep, "health")), [29, 30]);
}

#[test]
fn an_animal_passes_over_food_in_a_bad_place() {
    let mut glade = Glade::new(&[]);
    let sheep = glade.add("sheep", [55, 55]);
    glade.teach(sheep, glade.food_at([61, 55]), Bad);
    let [near, far] = [[61, 55], [45, 55]].map(|point| glade.add("herb", point));
    glade.run(5.0);
    assert_eq!([near, far].map(|herb| glade.pool(herb, "leaves")), [4, 0]);
}

#[test]
fn an_explorer_never_sets_foot_in_a_bad_place() {
    let times_there = |verdict| {
        let mut glade = Glade::new(&[
            "minds.sheep.actions=[{name=\"explore\",does=\"explore:30\"}]",
            "map={size=[50,50]}",
        ]);
        let sheep = glade.add("sheep", [5, 5]);
        glade.teach(sheep, glade.company_at([25, 25]), verdict);
        let is_there = |_: &u32| {
            glade.teach(sheep, glade.company_at([25, 25]), verdict);
            glade.run(0.25);
            glade.position(sheep).is_within(Length::from_metres(4.5), at([25, 25]))
        };
        (0..2000).filter(is_there).count()
    };
    assert!(times_there(Good) > 0);
    assert_eq!(times_there(Bad), 0);
}
