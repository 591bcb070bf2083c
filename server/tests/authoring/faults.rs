//! Each fault in a world file is reported at its line, with advice.

use hearsay_server::sim::Format;

use super::{STARTER, edited, load, load_as, starter_as_json};

/// Each row is an edit, the text that the report must point at, and words that it must hold.
fn check(format: Format, text: &str, rows: &[[&str; 4]]) {
    for [from, to, culprit, words] in rows {
        let text = edited(text, from, to);
        let faults = load_as(format, &text, &[]).err().unwrap_or_else(|| panic!("{to} loads"));
        let fault = &faults.0[0];
        let line = text.lines().nth(fault.line.expect("it has a line") - 1).unwrap();
        let pointed_at: String = line.chars().skip(fault.column.unwrap() - 1).collect();
        assert!(pointed_at.starts_with(culprit), "{to}\n{faults}");
        assert!(fault.rendered.contains(words), "{to}\n{faults}");
    }
}

#[test]
fn unknown_keys_and_names_get_a_suggestion() {
    check(
        Format::Toml,
        STARTER,
        &[
            ["speed = 4", "sped = 4", "sped", "did you mean `speed`?"],
            ["speed = 4", "Speed = 4", "Speed", "Case and spaces count"],
            ["[kinds.hero]", "[kind.hero]", "kind", "did you mean `kinds`?"],
            ["{ max = 100", "{ mx = 100", "mx", "did you mean `max`?"],
            ["{ damage =", "{ damge =", "damge", "did you mean `damage`?"],
            ["pools = { health", "pools = { helth", "helth", "did you mean `health`?"],
            ["[\"goblin\"]", "[\"goblin\", \"gobiln\"]", "\"gobiln", "did you mean `goblin`?"],
            ["\"enemy\"", "\"Enemy\"", "\"Enemy", "did you mean `enemy`?"],
            ["low:health", "lwo:health", "\"lwo", "there is no input named `lwo`"],
            ["targets = \"enemies\"", "targets = \"hero\"", "\"hero", "did you mean `kind:hero`?"],
            ["use:strike", "strike", "\"strike", "did you mean `use:strike`?"],
            ["low:health", "low", "\"low", "write it as `low:POOL`"],
            ["low:health", "flag:scared", "\"flag", "defines no blackboard property"],
            ["targets = \"threats\"\n", "", "\"flee", "give the action `targets`"],
            ["targets = \"enemies\"\n", "", "\"use:strike", "give the action `targets`"],
            [
                "[\"hero\"]\nabilities = [\"strike\"]",
                "[\"hero\"]",
                "\"use:strike",
                "no kind with this mind",
            ],
        ],
    );
}

#[test]
fn wrong_types_are_told_in_plain_words() {
    check(
        Format::Toml,
        STARTER,
        &[
            ["speed = 4", "speed = \"4\"", "\"4", "leave out the quotes"],
            ["cooldown = 1", "cooldown = \"1s\"", "\"1s", "durations are in seconds"],
            ["count = 5\n", "count = 2.5\n", "2.5", "expected a whole number, found 2.5"],
            ["[\"goblin\"]", "\"goblin\"", "\"goblin", "put it between [ and ]"],
            ["[[spawns]]", "[spawns]", "[spawns]", "double brackets"],
            ["[80, 60]", "[80, 60, 2]", "[80", "expected 2 items, found 3"],
            ["[4, 8]", "true", "true", "expected a list or a whole number"],
            ["kind = \"goblin\"\n", "", "[[spawns]]", "the key `kind` is missing"],
            ["{ polynomial = { exponent = 2 } }", "\"polynomial\"", "\"poly", "{ polynomial = … }"],
            ["\"starter\"", "2027-01-04", "2027", "put it in quotes"],
        ],
    );
}

#[test]
fn impossible_numbers_and_places_are_refused() {
    check(
        Format::Toml,
        STARTER,
        &[
            ["speed = 4", "speed = -4", "-4", "use a number from 0 to"],
            ["speed = 4", "speed = 400", "400", "raise `map.tile` or `tick_rate`"],
            ["count = 5\n", "count = -5\n", "-5", "use 0 or more"],
            ["count = 5\n", "count = 5e12\n", "5e12", "too large"],
            ["every = 30", "every = nan", "nan", "finite"],
            ["weight = 0.1", "weight = -inf", "-inf", "finite"],
            ["exponent = 2", "exponent = 1e300", "1e300", "finite"],
            ["[4, 8]", "[8, 4]", "[8", "write the least first"],
            ["at = [60, 30]", "at = [39, 30]", "[39", "inside a wall"],
            ["at = [10, 30]", "at = [100, 30]", "[100", "the map is 80 by 60 m"],
        ],
    );
}

#[test]
fn slips_of_syntax_name_their_cause() {
    check(
        Format::Toml,
        STARTER,
        &[
            ["\"starter\"", "“starter”", "“", "straight quotes"],
            ["speed = 4", "speed =\u{a0}4", "\u{a0}", "no-break"],
            ["public = true,", "public = True,", "True", "small letters"],
            ["speed = 4\n", "speed = 4\r", "", "bare carriage return"],
            ["name =", "```toml\nname =", "", "fence"],
            ["speed = 4", "speed = NaN", "NaN", "finite"],
            ["speed = 4", "speed = 4\nspeed = 5", "speed = 5", "duplicate key"],
        ],
    );
}

#[test]
fn json_is_reported_like_toml() {
    check(
        Format::Json,
        &starter_as_json(),
        &[
            ["\"sight\": 25", "\"sihgt\": 25", "\"sihgt", "did you mean `sight`?"],
            ["\"sight\": 25", "\"sight\": -25", "-25", "use a number from 0 to"],
            ["\"sight\": 25", "\"sight\": 25, \"sight\": 2", "\": 2", "duplicate key `sight`"],
            ["\"sight\": 25", "// far\n\"sight\": 25", "//", "JSON has no comments"],
            ["\"low:health\"", "\"low:hëalth\"", "\"low", "did you mean `health`?"],
        ],
    );
}

#[test]
fn a_report_has_the_file_the_line_a_pointer_and_advice() {
    let text = "name = \"w\"\n[map]\nsize = [9, 9]\n[kinds.deer]\nsped = 4\n";
    let expected = "\
error: there is no key named `sped`
 --> world:5:1
  |
5 | sped = 4
  | ^^^^ kinds.deer.sped
  |
  = help: did you mean `speed`?";
    assert_eq!(load(text, &[]).err().unwrap().to_string(), expected);
}

#[test]
fn one_run_finds_many_faults_in_the_order_of_their_lines() {
    let text = edited(&edited(STARTER, "sight = 12", "sigt = 12"), "speed = 4", "speed = true");
    let paths: Vec<_> =
        load(&text, &[]).err().unwrap().0.into_iter().map(|each| each.path).collect();
    assert_eq!(paths, ["kinds.hero.speed", "kinds.goblin.sigt"]);
}

#[test]
fn a_fault_in_a_setting_is_shown_in_the_setting() {
    for [setting, words] in [
        ["kinds.hero.sped=4", "did you mean `speed`?"],
        ["kinds.hero.speed=fast", "expected a number, found text"],
        ["kinds.hero.speed=nan", "finite"],
        ["kinds.hero.speed=-1", "out of range"],
        ["kinds.hreo.speed=1", "did you mean `hero`?"],
        ["kind.hero.speed=1", "did you mean `kinds`?"],
        ["kinds.hero.speed.x=1", "4 has no part `x`"],
        ["spawns.7.count=1", "it has 1, counted from 0"],
        ["speed", "PATH=VALUE"],
    ] {
        let faults = load(STARTER, &["name=fine", setting]).err().expect(setting);
        let shown = faults.to_string();
        assert!(
            faults.0[0].file == "--set" && shown.contains(setting) && shown.contains(words),
            "{shown}"
        );
    }
}

#[test]
fn no_cut_of_a_file_makes_the_report_panic() {
    let json = starter_as_json().replace("starter", "é☃").replace([' ', '\n'], "");
    for (format, text) in [(Format::Toml, STARTER.replace("starter", "é☃")), (Format::Json, json)]
    {
        for (at, c) in text.char_indices().step_by(7) {
            for damaged in
                [text[..at].to_owned(), text[..at].to_owned() + &text[at + c.len_utf8()..]]
            {
                assert!(
                    load_as(format, &damaged, &[]).err().is_none_or(|faults| !faults.0.is_empty())
                );
            }
        }
    }
}
