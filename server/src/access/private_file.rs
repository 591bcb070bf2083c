//! Keys and tokens kept in files that only their owner can read.

use std::{io::Write, path::Path};

use anyhow::Context;

/// The text of a file, without the byte-order mark or final newline that an editor may have added.
pub fn read(path: &Path) -> anyhow::Result<String> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}

/// Reads a file, first making it if there is none. It appears whole or not at all, and of two
/// processes that race to make it, both read the winner's.
pub fn read_or_make(
    path: &Path,
    make: impl FnOnce() -> anyhow::Result<String>,
) -> anyhow::Result<String> {
    if !path.exists() {
        write_new(path, &make()?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    read(path)
}

/// Reads a shared secret, first making a random one if there is none.
pub fn secret(path: &Path) -> anyhow::Result<String> {
    const MIN_BYTES: usize = 32;
    let secret = read_or_make(path, || Ok(hex::encode(rand::random::<[u8; 32]>())))?;
    anyhow::ensure!(
        secret.len() >= MIN_BYTES,
        "{} holds fewer than {MIN_BYTES} characters; delete it to have a new one made",
        path.display()
    );
    Ok(secret)
}

fn write_new(path: &Path, text: &str) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)?;
    // A temporary file is private to its owner from the start.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", text.trim_end())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != std::io::ErrorKind::AlreadyExists => {
            Err(failed.error)
        }
        _ => Ok(()),
    }
}
