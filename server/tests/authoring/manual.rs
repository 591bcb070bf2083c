//! The manual's examples load, and its lists are complete.

use std::{collections::BTreeSet, path::Path};

use hearsay_server::sim::{GameBox, WorldFile};
use serde_json::Value;

use super::load;

fn page(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// A page's code blocks in one language.
pub fn blocks(name: &str, language: &str) -> Vec<String> {
    let (page, opening) = (page(name), format!("{language}\n"));
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(&opening)).map(Into::into).collect()
}

#[test]
fn the_examples_of_the_world_file_and_of_minds_make_one_world() {
    let text = [blocks("world-file.md", "toml"), blocks("minds.md", "toml")].concat().concat();
    let mut world = load(&text, &[]).unwrap_or_else(|faults| panic!("{faults}"));
    (0..100).for_each(|_| world.step(&[]));
    assert!(world.stats()["actions"]["patrol"].is_u64());
}

#[test]
fn every_word_of_minds_is_listed() {
    let (page, vocabulary) = (page("minds.md"), GameBox::default().vocabulary());
    let usages = vocabulary.usages().concat();
    let missing = usages.iter().filter(|usage| !page.contains(&format!("`{usage}`")));
    assert_eq!(Vec::from_iter(missing), [&""; 0], "add these to docs/minds.md");
}

#[test]
fn every_key_of_the_general_sections_is_described() {
    let (pages, schema) = (page("world-file.md") + &page("minds.md"), WorldFile::schema());
    let sections = "Map Ground Patch Landmark Pool Effect Ability Kind Spawn Role Mind Action";
    let sections = sections.split(' ').map(|name| &schema["definitions"][format!("{name}File")]);
    let variants = ["OutcomeFile", "Curve"].map(|name| &schema["definitions"][name]["oneOf"]);
    let tables = sections
        .chain([&schema])
        .chain(variants.into_iter().flat_map(|list| list.as_array().unwrap()));
    let keys = tables
        .map(|table| &table["properties"])
        .filter_map(Value::as_object)
        .flat_map(|table| table.keys());
    let missing = BTreeSet::from_iter(keys.filter(|key| !pages.contains(&format!("`{key}`"))));
    assert!(missing.is_empty(), "add these to docs/world-file.md: {missing:?}");
}
