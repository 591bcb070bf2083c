//! A world past a stated limit is refused before the work that it asks for is begun.

use hearsay_server::{Harness, sim::Format, worlds};

use super::{STARTER, load, load_as};

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(8 << 30).unwrap();
    let faults = worlds::read(file.path().to_str().unwrap(), &[]).unwrap_err();
    assert!(faults.to_string().contains("at most 16 MiB"), "{faults}");
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let many = |key: &str, item: &str, count| format!("{key}=[{}]", vec![item; count].join(","));
    let specks = many("map.patches", "{ground='wall',size=[1,1],per_km2=1e6}", 20_000);
    let blankets = "map.patches=[{ground='open',size=[4000,4000],per_km2=1e4}]";
    let nowhere = many("spawns", "{kind='hero',on=['wall']}", 5000);
    for (settings, words) in [
        (vec!["map.size=[1e9,10]"], "to 16000"),
        (vec!["map.size=[16000,16000]"], "more than the limit of 16777216"),
        (vec!["spawns.0.sites=4000000000", "spawns.0.count=4000000000"], "the limit is 1000000"),
        (vec!["map.size=[1000,1000]", &specks], "at most 200000 patches"),
        (vec!["map.size=[4000,4000]", blankets], "patches together"),
        (vec!["map.size=[1000,1000]", "map.patches=[]", &nowhere], "too many tiles"),
        (vec![&format!("kinds.{}={{}}", "x".repeat(65))], "1 to 64 bytes"),
    ] {
        let faults = load(STARTER, &settings).err().expect(words).to_string();
        assert!(faults.contains(words), "{faults}");
    }
}

#[test]
fn deep_nesting_is_refused_and_does_not_overflow_the_stack() {
    for depth in [70, 100_000] {
        let (open, close, dots) = ("[".repeat(depth), "]".repeat(depth), "a.".repeat(depth));
        for (format, text) in [
            (Format::Json, format!("{{\"name\": {open}{close}}}")),
            (Format::Toml, format!("name = {open}{close}")),
            (Format::Toml, format!("{dots}a = 1")),
            (Format::Toml, format!("[{dots}a]")),
        ] {
            let faults = load_as(format, &text, &[]).err().unwrap().to_string();
            assert!(faults.contains("64 deep") || faults.contains("recurs"), "{faults}");
        }
        assert!(load(STARTER, &[&format!("{dots}a=1")]).is_err());
    }
}

#[test]
fn a_kind_that_spawns_itself_levels_off() {
    let mut test = Harness::from_toml::<()>(
        "name = 'mould'
         map.size = [10, 10]
         kinds.mould.whims = [{ every = 0.05, does = [{ spawn = 'mould' }] }]
         spawns = [{ kind = 'mould' }]",
        1,
    );
    for _ in 0..100 {
        test.tick();
        assert!(test.world().actor_count() <= 128);
    }
    assert!(test.world().actor_count() >= 64);
}
