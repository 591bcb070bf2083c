//! The header, and C programs that play against a real server.

use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_matches_the_source() {
    let (root, mut generated) = (Path::new(ROOT), Vec::new());
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let header = root.join("include/hearsay.h");
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert!(std::fs::read(header).unwrap() == generated, "run this test with REGENERATE=1");
}

#[cfg(unix)]
mod programs {
    use std::process::{Command, Output};

    use hearsay_server::{
        Harness,
        realm::Realm,
        serve::{Options, Server},
    };

    use super::ROOT;

    /// Builds the library as a user would, and gives its folder. Cargo does not tell a test where
    /// its own build of a `cdylib` is, and a second target folder leaves that build alone.
    fn build_library() -> String {
        let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/c-sdk");
        let built = Command::new(env!("CARGO"))
            .current_dir(ROOT)
            .args([
                "build",
                "--quiet",
                "--config",
                "profile.dev.opt-level=0",
                "--target-dir",
                target,
            ])
            .status();
        assert!(built.unwrap().success());
        format!("{target}/debug")
    }

    /// Compiles a C file against the library, and runs it with a new server's address and pin.
    fn play(source: &str, arguments: &[&str]) -> Output {
        let folder = tempfile::tempdir().unwrap();
        let (program, libraries) = (folder.path().join("program"), build_library());
        let compiled = Command::new("cc")
            .current_dir(ROOT)
            .args([
                "-std=c11",
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Werror",
                "-Iinclude",
                source,
                "-lhearsay_c",
                "-lm",
            ])
            .args([
                format!("-L{libraries}"),
                format!("-Wl,-rpath,{libraries}"),
                format!("-o{}", program.display()),
            ])
            .status();
        assert!(compiled.unwrap().success());
        let world =
            Harness::shipped::<()>("meadow", &["players=15"], 1).world().snapshot().into_world();
        let server =
            Server::start(Realm::new(world), Options::local(folder.path().join("data"))).unwrap();
        Command::new(program)
            // Cargo's search path would win over the program's, and may hold an older build.
            .env_remove("LD_LIBRARY_PATH")
            .args([server.address().to_string(), server.certificates().pin()])
            .args(arguments)
            .output()
            .unwrap()
    }

    #[test]
    fn the_example_takes_a_role_and_walks() {
        let output = play("examples/walk.c", &["scout"]);
        assert!(
            output.status.success() && output.stdout.starts_with(b"a scout walked to"),
            "{output:?}"
        );
    }

    #[test]
    fn bad_arguments_fail_with_a_cause_and_json_reaches_everything_else() {
        let output = play("tests/json.c", &[]);
        assert!(output.status.success(), "{output:?}");
    }
}
