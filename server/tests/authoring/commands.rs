//! `new`, `check`, `schema` and `explain`, run as a user runs them.

use std::{path::Path, process::Command};

use hearsay_server::worlds::SHIPPED;
use serde_json::Value;

/// The exit code, stdout and stderr.
pub fn hearsay(folder: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hearsay"));
    let output = command.current_dir(folder).args(line.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(folder: &Path, line: &str) -> Value {
    serde_json::from_str(&hearsay(folder, &format!("{line} --json")).1).unwrap()
}

#[test]
fn a_new_world_runs_the_same_in_either_language_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let hashes = ["it's.toml", "it's.json"].map(|file| {
        assert_eq!(hearsay(folder.path(), &format!("new {file}")).0, 0);
        assert_eq!(json(folder.path(), &format!("check {file}"))["name"], "it's");
        std::fs::write(folder.path().join("mine"), "kept").unwrap();
        json(folder.path(), &format!("run {file} --seed 1 --seconds 5"))["hash"].to_string()
    });
    assert_eq!(hashes[0], hashes[1]);
    assert_eq!(hearsay(folder.path(), "new mine").0, 2);
    assert_eq!(std::fs::read(folder.path().join("mine")).unwrap(), b"kept");
}

#[test]
fn check_gives_faults_as_data_and_fails() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("w.toml"), "name = 'w'\nmap.sise = [9, 9]").unwrap();
    let report = json(folder.path(), "check w.toml");
    let fault =
        ["file", "line", "column", "path", "help"].map(|key| report["faults"][0][key].to_string());
    assert_eq!(fault, ["\"w.toml\"", "2", "5", "\"map.sise\"", "\"did you mean `size`?\""]);
    assert_eq!(report["ok"], false);

    for (line, code, words) in [
        ("check w.toml", 1, "error: there is no key named `sise`\n --> w.toml:2:5"),
        ("run w.toml", 2, "error: there is no key named `sise`\n --> w.toml:2:5"),
        ("check gone.toml", 2, "error: cannot read"),
        ("check lumberjak", 2, "error: there is no shipped world named `lumberjak`"),
    ] {
        let (exit, _, errors) = hearsay(folder.path(), line);
        assert!(exit == code && errors.starts_with(words), "{line}: {exit} {errors}");
    }
}

#[test]
fn check_warns_of_what_loads_but_cannot_be_meant() {
    let folder = tempfile::tempdir().unwrap();
    hearsay(folder.path(), "new w.toml");
    let warned = |arguments: &str| {
        let report = json(folder.path(), &format!("check {arguments}"));
        assert_eq!(report["ok"], true, "{arguments}: {report}");
        let warnings = report["warnings"].as_array().unwrap().iter();
        Vec::from_iter(warnings.map(|warning| warning["path"].as_str().unwrap().to_owned()))
    };
    for world in SHIPPED.iter().map(|(name, _)| *name).chain(["w.toml"]) {
        assert_eq!(warned(&format!("{world} --set players=30")), [""; 0], "{world}");
    }
    for (setting, path) in [
        ("minds={spare={},goblin={}}", "minds.spare"),
        ("kinds.goblin.sight=0", "kinds.goblin.mind"),
        ("kinds.goblin.speed=0", "kinds.goblin.mind"),
        ("kinds.hero.sight=0", "roles.hero.kinds"),
        ("roles.hero.gives=existing", "roles.hero.kinds"),
    ] {
        assert_eq!(warned(&format!("w.toml --set {setting}")), [path], "{setting}");
    }
    let guilds = include_str!("../guild/town.toml");
    std::fs::write(folder.path().join("town.toml"), guilds).unwrap();
    let clerk = "guilds.charters.rangers.clerk";
    let posting = |of| format!("town.toml --set {clerk}=[{{on='death',of='{of}',post='pelts'}}]");
    assert_eq!(warned("town.toml"), ["guilds.charters.rangers.quests.pelts"]);
    assert_eq!(warned(&posting("hero")), [clerk]);
    assert_eq!(warned(&format!("{} --set guilds.adventurers=[]", posting("wolf"))), ["guilds"]);

    let (exit, _, errors) = hearsay(folder.path(), "check w.toml --set kinds.goblin.speed=0");
    assert!(exit == 0 && errors.starts_with("warning: the action"), "{errors}");
}

#[test]
fn a_certificate_that_cannot_be_read_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    let (exit, _, errors) = hearsay(folder.path(), "serve troll --cert none.pem --key none.pem");
    assert!(exit == 2 && errors.contains("none.pem"), "{exit} {errors}");
}

#[test]
fn the_schema_describes_every_section_and_forbids_other_keys() {
    let schema = json(Path::new("."), "schema");
    let sections = schema["properties"].as_object().unwrap();
    assert!(sections.contains_key("kinds") && schema["additionalProperties"] == false);
    assert!(sections.values().all(|section| section["description"].is_string()));
}

#[test]
fn explain_shows_the_inputs_and_factors_behind_a_score() {
    let report = json(Path::new("."), "explain lumberjack lumberjack --seed 1 --until shotgun");
    let lines = report["actions"].as_array().unwrap();
    let chosen = lines.iter().find(|line| line["chosen"] == true).unwrap();
    let considerations = chosen["considerations"].as_array().unwrap();
    let product: f64 = considerations.iter().map(|each| each["factor"].as_f64().unwrap()).product();
    assert!(chosen["action"] == "shotgun" && considerations[1]["input"] == "enemies_within:10:3");
    assert!((chosen["score"].as_f64().unwrap() - product).abs() < 1e-6);
    assert!(hearsay(Path::new("."), "explain lumberjack wolv").2.contains("did you mean `wolf`?"));
    assert!(hearsay(Path::new("."), "explain vale oak").2.contains("`oak` has no mind"));
    let namesake = "explain vale oak --set players=30 --set spawns.5={kind='deer',name='oak'}";
    assert_eq!(json(Path::new("."), namesake)["actor"], "oak");
    assert!(hearsay(Path::new("."), "explain wolf").2.contains("The world comes first"));
}
