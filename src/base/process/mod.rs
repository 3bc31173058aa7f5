//! Child processes that do not outlive the run.
//!
//! Each child leads a process group of its own, and the whole group is killed when its
//! [`Process`] is dropped or Ctrl-C is pressed. If we are killed ourselves, a watchdog does it.

mod orphans;
mod watchdog;

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use self::watchdog::Watchdog;
use crate::base::error::Error;

static GROUPS: Mutex<Groups> = Mutex::new(Groups {
    leaders: Vec::new(),
    watchdog: None,
});

/// The process groups that are running.
struct Groups {
    leaders: Vec<Pid>,
    /// Runs while there is a group to watch, if it can be started.
    watchdog: Option<Watchdog>,
}

fn groups() -> MutexGuard<'static, Groups> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Groups {
    fn note_change(&mut self) {
        if self.leaders.is_empty() {
            self.watchdog = None;
        } else if let Some(watchdog) = &self.watchdog {
            watchdog.watch(&self.leaders);
        }
    }
}

/// Kills every child and all that it started. For the Ctrl-C handler.
pub fn stop_all() {
    let mut groups = groups();
    for &leader in &groups.leaders {
        let _ = kill_process_group(leader, Signal::KILL);
    }
    groups.watchdog = None;
    orphans::stop(&groups.leaders);
}

/// Splits `line` as a shell would. The command runs without a shell.
pub fn command(line: &str) -> Result<Command, Error> {
    let words = shell_words::split(line)
        .map_err(|cause| Error::new(format!("cannot read the command `{line}`: {cause}")))?;
    let (program, arguments) = words
        .split_first()
        .ok_or_else(|| Error::new("the command to run is empty"))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Code(i32),
    Signal(i32),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Code(code) => write!(out, "exited with code {code}"),
            Self::Signal(signal) => write!(out, "was killed by signal {signal}"),
        }
    }
}

/// A running child. The streams are there if the command piped them.
#[derive(Debug)]
pub struct Process {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    child: std::process::Child,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // Held across the spawn, so that Ctrl-C cannot miss a child that is just starting.
        let mut groups = groups();
        orphans::adopt();
        if groups.watchdog.is_none() {
            groups.watchdog = Watchdog::start().ok();
        }
        let spawned = command.process_group(0).spawn();
        groups.leaders.extend(spawned.iter().map(Pid::from_child));
        groups.note_change();
        let mut child = spawned?;
        Ok(Self {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            child,
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How the process ended, or `None` while it runs.
    pub fn ending(&self) -> Option<Ending> {
        // Not reaped until the drop: its number must stay taken while we may still signal it.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), peek).ok()??;
        let signal = status.terminating_signal().map(Ending::Signal);
        signal.or(status.exit_status().map(Ending::Code))
    }

    /// Waits at most `patience` for the process to end by itself.
    pub fn wait_for(&self, patience: Duration) -> Option<Ending> {
        let start = Instant::now();
        loop {
            let ending = self.ending();
            if ending.is_some() || start.elapsed() >= patience {
                return ending;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Kills the process and its group at once, as a power cut would.
    pub fn kill(&self) {
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let leader = Pid::from_child(&self.child);
        let mut groups = groups();
        // The child itself may have moved to another group.
        let _ = self.child.kill();
        let _ = self.child.wait();
        groups.leaders.retain(|&other| other != leader);
        groups.note_change();
        // An orphan does not say whose it was, so it is spared while any child may need it.
        if groups.leaders.is_empty() {
            orphans::stop(&[]);
        }
    }
}
