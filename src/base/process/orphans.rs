//! Descendants that left their process group, as a `detached` Node child or a daemon does.
//!
//! Linux can hand such a process to us when its parent dies. Elsewhere it is out of reach.

use std::fmt::Display;
use std::sync::OnceLock;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpgid, getpgrp, kill_process, waitid,
    waitpid,
};

/// The children that we had before we started any: a shell's `exec` passes its own on.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// The most generations of descendants that one sweep follows.
const MAX_GENERATIONS: usize = 64;

/// Asks to become the parent of every descendant whose own parent dies.
pub fn adopt() {
    INHERITED.get_or_init(|| {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        children_of("self")
    });
}

/// Kills the adopted processes. `leaders` were just killed, and are left for their owners to reap.
pub fn stop(leaders: &[Pid]) {
    if INHERITED.get().is_none() {
        return;
    }
    for &leader in leaders {
        // Its children become ours only once it has died.
        let _ = kill_process(leader, Signal::KILL);
        let _ = waitid(
            WaitId::Pid(leader),
            WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
        );
    }
    for _ in 0..MAX_GENERATIONS {
        let mut orphans = children_in_our_care();
        orphans.retain(|pid| !leaders.contains(pid));
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            if kill_process(orphan, Signal::KILL).is_ok() {
                let _ = waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }
}

/// The descendants that are in none of the groups of these `leaders`.
pub fn strays(leaders: &[Pid]) -> Vec<Pid> {
    let (mut generation, mut strays) = (children_in_our_care(), Vec::new());
    for _ in 0..MAX_GENERATIONS {
        let has_left =
            |pid: &&Pid| getpgid(Some(**pid)).is_ok_and(|group| !leaders.contains(&group));
        strays.extend(generation.iter().filter(has_left));
        let next = generation
            .iter()
            .map(|pid| children_of(pid.as_raw_nonzero()));
        generation = next.flatten().collect();
    }
    strays
}

fn children_in_our_care() -> Vec<Pid> {
    let mut children = children_of("self");
    children.retain(|pid| {
        // A child in our own group is a plain command, such as `git`, that somebody awaits.
        let is_plain = getpgid(Some(*pid)).is_ok_and(|group| group == getpgrp());
        !is_plain
            && INHERITED
                .get()
                .is_some_and(|inherited| !inherited.contains(pid))
    });
    children
}

fn children_of(process: impl Display) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task"));
    let threads = threads.into_iter().flatten();
    let lists: String = threads
        .flatten()
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists
        .split_whitespace()
        .filter_map(|number| Pid::from_raw(number.parse().ok()?))
        .collect()
}
