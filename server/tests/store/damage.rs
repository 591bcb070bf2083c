//! A store that is damaged, newer or in use gives a clear error and is left as it was.

use std::{fs, path::Path};

use hearsay_protocol::Tick;
use hearsay_server::store::{Folder, Recording, Settings, Store, read_save};
use rusqlite::Connection;
use tempfile::TempDir;

use super::stage::{Ledger, Stage, complaint, ledger, resume, snapshot_path, stored_files};
use crate::network::rig::wait_for;

/// Snapshots at ticks 0 and 20, inputs up to 40, and the hash there.
fn crashed() -> (TempDir, u64) {
    let data = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<Ledger>("meadow").stored_in(data.path());
    stage.play(20);
    stage.stop();
    let mut stage = stage.stored_in(data.path());
    stage.play(20);
    stage.crash();
    (data, stage.world().hash())
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn edit_snapshot(data: &Path, old: &str, new: &str) {
    edit(&snapshot_path(data, Tick(20)), |bytes| {
        *bytes =
            zstd::encode_all(read_save(&bytes[..]).unwrap().replacen(old, new, 1).as_bytes(), 1)
                .unwrap();
    });
}

fn run_sql(data: &Path, sql: &str) {
    Connection::open(data.join("world/inputs.sqlite")).unwrap().execute_batch(sql).unwrap();
}

#[track_caller]
fn check(expected: &str, harm: impl FnOnce(&Path)) {
    let (data, _) = crashed();
    harm(data.path());
    let before = stored_files(data.path());
    let complaint = complaint(resume(data.path(), &ledger()));
    assert!(complaint.contains(expected), "{complaint}");
    assert!(stored_files(data.path()) == before, "the files were changed");
}

#[test]
fn a_damaged_snapshot_is_named() {
    let expected = "20.json.zst is damaged";
    check(expected, |data| edit(&snapshot_path(data, Tick(20)), |bytes| bytes.truncate(900)));
    check(expected, |data| edit(&snapshot_path(data, Tick(20)), |bytes| bytes[900] ^= 1));
    check(expected, |data| edit(&snapshot_path(data, Tick(20)), Vec::clear));
    check(expected, |data| edit_snapshot(data, "\"seed\":7", "\"seed\":8"));
}

#[test]
fn damaged_inputs_are_named() {
    let expected = "inputs.sqlite is damaged";
    check(expected, |data| edit(&data.join("world/inputs.sqlite"), |bytes| bytes.fill(7)));
    check(expected, |data| run_sql(data, "UPDATE ticks SET inputs = x'00' WHERE tick > 30"));
    check(expected, |data| run_sql(data, "DELETE FROM ticks WHERE tick = 30"));
}

#[test]
fn a_store_with_a_part_missing_does_not_pass_for_a_new_one() {
    check("lost some or all of its inputs", |data| {
        fs::remove_file(data.join("world/inputs.sqlite")).unwrap()
    });
    check("lost some or all of its inputs", |data| {
        edit(&data.join("world/inputs.sqlite"), Vec::clear)
    });
    check("lost some or all of its inputs", |data| {
        run_sql(data, "DELETE FROM ticks WHERE tick > 10")
    });
    check("lost its snapshots", |data| {
        [0, 20].iter().for_each(|&tick| fs::remove_file(snapshot_path(data, Tick(tick))).unwrap());
    });
}

#[test]
fn a_backup_that_fails_does_not_pass_for_a_new_folder() {
    for tick in [0, 30] {
        let ((data, _), copy) = (crashed(), tempfile::tempdir().unwrap());
        run_sql(data.path(), &format!("UPDATE ticks SET checksum = 1 WHERE tick = {tick}"));
        let folder = Folder::lock_empty(copy.path()).unwrap();
        assert!(Recording::open(data.path()).unwrap().copy_to(&folder, &ledger()).is_err());
        let opened = folder.resume(&ledger(), &Settings::default());
        assert!(complaint(opened).contains("lost its snapshots"));
    }
}

#[test]
fn a_store_from_a_later_release_is_refused_by_its_format() {
    check("format 99", |data| edit_snapshot(data, "\"format\": 1", "\"format\": 99"));
    check("format 99", |data| {
        edit_snapshot(data, "\"format\": 1", "\"format\": 99");
        edit_snapshot(data, "\"bodies\"", "\"shapes\"");
    });
    check("format 99", |data| run_sql(data, "PRAGMA user_version = 99"));
}

#[test]
fn moving_a_damaged_snapshot_away_loses_nothing() {
    let (data, hash) = crashed();
    fs::remove_file(snapshot_path(data.path(), Tick(20))).unwrap();
    assert_eq!(resume(data.path(), &ledger()).unwrap().hash(), hash);
}

/// A power cut can leave half a snapshot, and any unsynced end of the log torn off.
#[test]
fn a_torn_log_and_half_a_snapshot_leave_a_whole_world_from_a_little_earlier() {
    let (live, cut) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut stage = Stage::of::<Ledger>("meadow").stored_in(live.path());
    let mut hashes = vec![stage.world().hash()];
    for _ in 0..40 {
        stage.play(1);
        hashes.push(stage.world().hash());
    }
    let ticks = [10, 5000, 60_000].map(|lost_bytes| {
        let data = cut.path().join(lost_bytes.to_string());
        fs::create_dir_all(data.join("world")).unwrap();
        for (path, bytes) in stored_files(live.path()) {
            fs::write(data.join("world").join(path.file_name().unwrap()), bytes).unwrap();
        }
        fs::write(data.join("world/snapshot.partial"), "{").unwrap();
        edit(&data.join("world/inputs.sqlite-wal"), |log| log.truncate(log.len() - lost_bytes));
        let world = resume(&data, &ledger()).unwrap();
        assert_eq!(world.hash(), hashes[world.tick().0 as usize]);
        world.tick().0
    });
    assert!(ticks[0] == 39 && ticks[2] < ticks[1] && ticks[2] > 20, "{ticks:?}");
}

#[test]
fn a_folder_has_one_writer() {
    let data = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<Ledger>("meadow").stored_in(data.path());
    assert!(complaint(Folder::lock(data.path())).contains("another server is using"));
    stage.stop();
    Folder::lock(data.path()).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn a_snapshot_that_finds_the_disk_full_fails_clearly_and_loses_nothing() {
    use hearsay_server::serve::Keeper;

    let data = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<Ledger>("meadow").stored_in(data.path());
    stage.play(20);
    std::os::unix::fs::symlink("/dev/full", data.path().join("world/snapshot.partial")).unwrap();
    let complaint = complaint(stage.store.take().unwrap().finish(stage.test.realm()));
    assert!(complaint.contains("No space left"), "{complaint}");
    assert_eq!(resume(data.path(), &ledger()).unwrap().hash(), stage.world().hash());
}

#[test]
fn old_snapshots_and_inputs_are_deleted_and_the_rest_still_replays() {
    let data = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<Ledger>("meadow");
    let settings = Settings { snapshot_seconds: 0, history_seconds: 1, ..Settings::default() };
    stage.store =
        Some(Store::start(Folder::lock(data.path()).unwrap(), stage.world(), &settings).unwrap());
    wait_for(|| {
        stage.play(10);
        let table = Connection::open(data.path().join("world/inputs.sqlite")).unwrap();
        table.query_row("SELECT min(tick) > 200 FROM ticks", [], |row| row.get(0)).unwrap()
    });
    stage.stop();
    assert!(stored_files(data.path()).len() <= 5);
    let replayed = Recording::open(data.path()).unwrap().replay(&ledger()).unwrap();
    assert!(replayed.from > Tick(200));
    assert_eq!(replayed.world.hash(), stage.world().hash());
}
