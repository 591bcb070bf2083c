//! A [`CoreSplit`]: one core for a server, and the others for its players.

use std::process::{Child, Command};

/// While it lasts, this thread and all that it starts keep off the server's core.
pub(crate) struct CoreSplit {
    /// The server's comes first.
    cores: Vec<usize>,
}

impl CoreSplit {
    pub fn new() -> anyhow::Result<CoreSplit> {
        let cores = affinity::get()?;
        anyhow::ensure!(cores.len() > 1, "giving the server a core of its own takes two cores");
        affinity::set(&cores[1..])?;
        Ok(CoreSplit { cores })
    }
}

impl Drop for CoreSplit {
    fn drop(&mut self) {
        affinity::set(&self.cores).ok();
    }
}

/// Starts a process, on the server's core if a split is given.
pub(crate) fn spawn(command: &mut Command, split: Option<&CoreSplit>) -> anyhow::Result<Child> {
    let Some(CoreSplit { cores }) = split else { return Ok(command.spawn()?) };
    // A process inherits the cores of the thread that starts it.
    affinity::set(&cores[..1])?;
    let child = command.spawn();
    affinity::set(&cores[1..])?;
    Ok(child?)
}

/// How many cores this thread may use.
pub(crate) fn available() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

#[cfg(target_os = "linux")]
mod affinity {
    use nix::{
        sched::{CpuSet, sched_getaffinity, sched_setaffinity},
        unistd::Pid,
    };

    const THIS_THREAD: Pid = Pid::from_raw(0);

    pub fn get() -> anyhow::Result<Vec<usize>> {
        let set = sched_getaffinity(THIS_THREAD)?;
        Ok((0..CpuSet::count()).filter(|&core| set.is_set(core) == Ok(true)).collect())
    }

    pub fn set(cores: &[usize]) -> anyhow::Result<()> {
        let mut set = CpuSet::new();
        cores.iter().try_for_each(|&core| set.set(core))?;
        Ok(sched_setaffinity(THIS_THREAD, &set)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod affinity {
    pub fn get() -> anyhow::Result<Vec<usize>> {
        anyhow::bail!("giving the server a core of its own takes Linux")
    }

    pub fn set(_: &[usize]) -> anyhow::Result<()> {
        get().map(drop)
    }
}
