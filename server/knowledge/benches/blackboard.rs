//! What reading a property costs: from a blackboard, from a plain array, and from a map keyed by name.
//!
//! Each reads 8 of the 32 numbers of each of 1,000 actors. Which 8 is known only at run time, as
//! it is for a mind that came from a world file.

use std::{collections::HashMap, hint::black_box};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use hearsay_knowledge::mind::{Blackboard, Property, PropertyType, Registry};

const ACTORS: usize = 1000;
const PROPERTIES: usize = 32;
const READ: [usize; 8] = [3, 30, 11, 0, 19, 7, 26, 14];

/// Adds bits and not floats, whose slow chain of sums would hide the reads.
fn read_all<A, K>(actors: &[A], keys: &[K], read: impl Fn(&A, &K) -> f32) -> u32 {
    let mut sum = 0u32;
    for actor in black_box(actors) {
        for key in black_box(keys) {
            sum = sum.wrapping_add(read(actor, key).to_bits());
        }
    }
    sum
}

fn reads(criterion: &mut Criterion) {
    let names: Vec<_> = (0..PROPERTIES).map(|index| format!("property_{index}")).collect();
    let mut registry = Registry::default();
    names.iter().for_each(|name| registry.declare(name, PropertyType::Number).unwrap());
    let property = |name: &String| -> Property<f32> { registry.property(name).unwrap() };

    let arrays: Vec<[f32; PROPERTIES]> =
        (0..ACTORS).map(|actor| std::array::from_fn(|index| (actor + index) as f32)).collect();
    let maps: Vec<HashMap<_, _>> =
        arrays.iter().map(|&values| names.iter().cloned().zip(values).collect()).collect();
    let mut blackboards = vec![Blackboard::default(); ACTORS];
    for (blackboard, values) in blackboards.iter_mut().zip(&arrays) {
        names.iter().zip(values).for_each(|(name, &value)| blackboard.set(property(name), value));
    }

    let read_names = READ.map(|index| names[index].clone());
    let read_properties = read_names.each_ref().map(property);
    let from_blackboard = || read_all(&blackboards, &read_properties, |board, &key| board.get(key));
    let from_array = || read_all(&arrays, &READ, |array, &index| array[index]);
    let from_map = || read_all(&maps, &read_names, |map, name| map[name]);
    assert_eq!([from_blackboard(), from_map()], [from_array(); 2]);

    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Elements((ACTORS * READ.len()) as u64));
    group.bench_function("blackboard", |bench| bench.iter(from_blackboard));
    group.bench_function("array", |bench| bench.iter(from_array));
    group.bench_function("map keyed by strings", |bench| bench.iter(from_map));
}

criterion_group!(benches, reads);
criterion_main!(benches);
