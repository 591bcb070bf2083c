//! The same world, as different editors and people write it, loads the same.

use hearsay_server::{sim::Format, worlds};

use super::{STARTER, edited, load, load_as, starter_as_json};

#[test]
fn marks_line_ends_and_spellings_of_numbers_change_nothing() {
    let rules = |format, text: &str| load_as(format, text, &[]).unwrap().rules().file.to_json();
    let (json, plain) = (starter_as_json(), rules(Format::Toml, STARTER));
    for (format, text) in [(Format::Toml, STARTER), (Format::Json, &json)] {
        for saved in [
            text.to_owned(),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace(" 5", " 5.0").replace(" 100", " 1e2").replace(" 25", " 25.00"),
        ] {
            assert_eq!(rules(format, &saved), plain);
        }
    }
    assert_eq!(rules(Format::Json, &edited(&json, "{", "{ \"$schema\": \"w.json\",")), plain);
}

#[test]
fn json_is_known_by_its_extension_in_any_case_or_by_its_first_brace() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["WORLD.JSON", "world.txt"] {
        let path = folder.path().join(name);
        std::fs::write(&path, starter_as_json()).unwrap();
        assert_eq!(worlds::read(path.to_str().unwrap(), &[]).unwrap().name, "starter");
    }
}

#[test]
fn another_encoding_is_refused_by_name() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let utf16: Vec<u8> = STARTER.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, words) in [
        ([&[0xff, 0xfe], &utf16[..]].concat(), "UTF-16"),
        (utf16, "UTF-16"),
        (b"# one\nname = \"caf\xe9\"".to_vec(), "line 2 is not UTF-8"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        let faults = worlds::read(file.path().to_str().unwrap(), &[]).unwrap_err().to_string();
        assert!(faults.contains(words) && faults.contains("save it as UTF-8"), "{faults}");
    }
}

#[test]
fn settings_replace_values_and_add_items() {
    let settings = ["name=two words", "spawns.0.count = 2.0", "spawns.1={ kind = \"hero\" }"];
    let world = load(STARTER, &settings).unwrap();
    assert_eq!((world.rules().file.name.as_str(), world.actor_count()), ("two words", 3));
}
