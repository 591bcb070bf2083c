//! A text save that was damaged or edited by hand is refused, or else runs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hearsay_server::{Harness, World, worlds::SHIPPED};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::stage::{Ledger, Stage, ledger};

fn save_of(world: &str) -> Value {
    let mut stage = Stage::of::<Ledger>(world);
    stage.play(100);
    serde_json::from_str(&stage.world().snapshot().to_text().unwrap()).unwrap()
}

#[test]
fn an_impossible_edit_is_refused_with_its_place_and_cause() {
    let save = save_of("meadow");
    for (pointer, value, expected) in [
        ("/actors/bodies/3/kind", json!(99), "slot 3: there is no such kind"),
        ("/actors/bodies/3/position/x", json!(-1), "slot 3: it is off the map"),
        ("/actors/bodies/3/handle", json!(1_u64 << 32 | 4), "slot 3 has another slot's handle"),
        ("/actors/bodies/3/pools/0", json!(-5), "slot 3: a pool is out of bounds"),
        ("/actors/bodies/3/presence", json!("Carried"), "slot 3: its carrier"),
        ("/actors/bodies/3/side", json!(8), "slot 3: its side"),
        ("/actors/vacant", json!([3]), "vacant"),
        ("/actors/rest", json!([]), "differ in length"),
        ("/tick", json!("soon"), "expected u64 at line"),
    ] {
        let mut edited = save.clone();
        *edited["world"]["state"].pointer_mut(pointer).unwrap() = value;
        let error =
            World::from_text(&edited.to_string(), &ledger()).err().expect(pointer).to_string();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

/// Goes down by random keys, so that a rare field is hit as often as a common one.
fn mutate(value: &mut Value, random: &mut StdRng, path: &mut String) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(random.random_range(0..fields.len())).unwrap().clone();
            *path += &format!("/{key}");
            if key.parse::<u64>().is_ok() && random.random_ratio(1, 10) {
                fields.remove(&key);
            } else {
                mutate(&mut fields[&key], random, path);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let index = random.random_range(0..items.len());
            *path += &format!("/{index}");
            match random.random_range(0..12) {
                0 => _ = items.remove(index),
                1 => items.push(items[index].clone()),
                _ => mutate(&mut items[index], random, path),
            }
        }
        Value::Bool(flag) => *flag ^= true,
        _ => {
            let numbers = [
                0,
                1,
                2,
                -1,
                255,
                65_535,
                i32::MIN.into(),
                i32::MAX.into(),
                u32::MAX.into(),
                i64::MAX,
            ];
            *value = json!(numbers.choose(random));
            *path += &format!(" = {value}");
        }
    }
}

/// `HEARSAY_EDITS=2000` tries more. Swarm and crowd have no state that meadow lacks.
#[test]
fn no_edit_makes_a_world_that_panics() {
    let edits = std::env::var("HEARSAY_EDITS").map_or(10, |count| count.parse().unwrap());
    let (mut panics, mut accepted) = (Vec::new(), 0);
    for (name, _) in SHIPPED.iter().filter(|(name, _)| !["swarm", "crowd"].contains(name)) {
        let (save, mut random) = (save_of(name), StdRng::seed_from_u64(1));
        for _ in 0..edits {
            let (mut edited, mut path) = (save.clone(), name.to_string());
            let part = if random.random_ratio(1, 10) { "names" } else { "state" };
            mutate(&mut edited["world"][part], &mut random, &mut path);
            let play = || {
                let Ok(saved) = World::from_text(&edited.to_string(), &ledger()) else { return };
                accepted += 1;
                Stage::with(Harness::new(saved.world)).play(25);
            };
            panics.extend(catch_unwind(AssertUnwindSafe(play)).is_err().then_some(path));
        }
    }
    assert!(panics.is_empty(), "{panics:#?}");
    assert!(accepted > 0, "every edit was refused, so none was played");
}
