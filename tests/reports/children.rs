//! What a run has started dies with it, even when the run gets no chance to clean up.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::project;
use crate::support::Folder;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

fn is_running(pid: &Pid) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero()));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

/// A wrapper that never answers, with a child, a child in a session of its own, and a daemon.
const WRAPPER: &str = "\
sleep 300 & echo $! >> pids
setsid sleep 300 & echo $! >> pids
(setsid sleep 300 & echo $! >> pids)
sleep 2
echo $$ >> pids
wait
";

fn kill_leaves_nothing(folder: &Folder, args: &[&str]) {
    folder.write("wrapper.sh", WRAPPER);
    folder.write("pids", "");
    let mut command = folder.command(args);
    let mut run = command
        .stdout(Stdio::null())
        .process_group(0)
        .spawn()
        .unwrap();
    let has_started = eventually(|| folder.read("pids").lines().count() == 4);
    let pid = |line: &str| Pid::from_raw(line.parse().unwrap()).unwrap();
    let pids: Vec<_> = folder.read("pids").lines().map(pid).collect();
    let all_ran = pids.iter().all(is_running);

    kill_process_group(Pid::from_child(&run), Signal::KILL).unwrap();
    run.wait().unwrap();

    let all_died = eventually(|| !pids.iter().any(is_running));
    for survivor in pids.into_iter().filter(is_running) {
        let _ = kill_process(survivor, Signal::KILL);
    }
    assert_eq!((has_started, all_ran, all_died), (true, true, true));
}

#[test]
fn an_engine_and_its_descendants_die_with_a_killed_run() {
    let args = ["check", "--engine", "sh wrapper.sh", "--timeout", "100"];
    kill_leaves_nothing(&project(), &args);
}

#[test]
fn a_server_and_its_descendants_die_with_a_killed_run() {
    let args = [
        "check",
        "--only",
        "online.turn-seconds",
        "--server-cmd",
        "sh wrapper.sh",
    ];
    kill_leaves_nothing(&Folder::new(), &args);
}
