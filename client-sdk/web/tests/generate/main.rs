//! Writes what the JavaScript SDK takes from the Rust types: its schema, its types and its test
//! vectors. Each test fails if the committed file is stale.

mod schema;
mod story;
mod wire;

use std::{fs, path::Path};

use serde_json::Value;

const REGENERATE: &str = "REGENERATE=1 cargo test -p hearsay-web";

fn keep_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("REGENERATE").is_some() {
        fs::write(&path, text).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == text, "{file} is stale: run `{REGENERATE}` and commit the result");
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

#[test]
fn the_schema_and_the_types_follow_the_protocol() {
    keep_current("src/wire.js", &wire::module(&schema::trace().registry));
}

#[test]
fn the_vectors_hold_every_variant_of_every_message() {
    keep_current("test/values.jsonl", &lines(&schema::trace().samples));
}

#[test]
fn the_vectors_hold_a_session_as_the_rust_sdk_lives_it() {
    keep_current("test/story.jsonl", &lines(&story::tell()));
}
