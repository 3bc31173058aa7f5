//! Kills our children when we cannot, as after SIGKILL.
//!
//! A shell reads from a pipe that only we hold open, so its input ends when we do. It then kills
//! what the last line named. Linux's parent-death signal would not do: it reaches no grandchild,
//! and it fires when the thread that started the child ends.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use rustix::process::Pid;

use crate::base::process::orphans;

/// A word of a line is a group's leader, or `PID:START` for a descendant that left its group.
/// That one may have ended since, and its start time tells it from a later process of that number.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
targets=
while read -r line; do targets=$line; done
for target in $targets; do
  pid=${target%:*}
  if [ "$pid" != "$target" ]; then
    read -r stat < "/proc/$pid/stat" || continue
    set -- ${stat##*\) }
    [ "${20}" = "${target#*:}" ] || continue
  fi
  kill -s KILL -- "-$pid" "$pid"
done
"#;

/// How often we look for descendants that have left their group.
const SEARCH_INTERVAL: Duration = Duration::from_millis(100);

/// Dropping it ends the shell, and kills nothing else.
pub struct Watchdog {
    shell: Child,
    targets: Arc<Mutex<Targets>>,
}

struct Targets {
    pipe: PipeWriter,
    leaders: Vec<Pid>,
    /// Each as `PID:START`.
    strays: Vec<String>,
}

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let (input, pipe) = io::pipe()?;
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "watchdog"])
            .env_clear()
            .current_dir("/")
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Whoever kills us may kill our whole group, as `timeout` does.
            .process_group(0)
            .spawn()?;
        let targets = Arc::new(Mutex::new(Targets {
            pipe,
            leaders: Vec::new(),
            strays: Vec::new(),
        }));
        let (shell_pid, watched) = (Pid::from_child(&shell), Arc::downgrade(&targets));
        let watchdog = Self { shell, targets };
        std::thread::Builder::new()
            .name("watchdog".into())
            .spawn(move || follow_strays(&watched, shell_pid))?;
        Ok(watchdog)
    }

    /// Names the leaders of all the groups that are to die with us.
    pub fn watch(&self, leaders: &[Pid]) {
        let mut targets = lock(&self.targets);
        targets.leaders = leaders.to_vec();
        targets.send();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}

impl Targets {
    fn send(&mut self) {
        let leaders = self
            .leaders
            .iter()
            .map(|pid| pid.as_raw_nonzero().to_string());
        let words: Vec<_> = leaders.chain(self.strays.iter().cloned()).collect();
        // The run is sound without its watchdog, if somebody has killed that.
        let _ = self.pipe.write_all((words.join(" ") + "\n").as_bytes());
    }
}

fn lock(targets: &Mutex<Targets>) -> MutexGuard<'_, Targets> {
    targets.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the strays up to date, until the watchdog is dropped.
fn follow_strays(targets: &Weak<Mutex<Targets>>, shell: Pid) {
    loop {
        std::thread::sleep(SEARCH_INTERVAL);
        let Some(targets) = targets.upgrade() else {
            return;
        };
        let groups = [&lock(&targets).leaders[..], &[shell]].concat();
        let strays = orphans::strays(&groups).into_iter();
        let strays: Vec<_> = strays.filter_map(with_start_time).collect();
        let mut targets = lock(&targets);
        if targets.strays != strays {
            targets.strays = strays;
            targets.send();
        }
    }
}

fn with_start_time(pid: Pid) -> Option<String> {
    let pid = pid.as_raw_nonzero();
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // It is the twentieth field after the name, which may itself hold spaces and brackets.
    let start = stat.rsplit_once(") ")?.1.split(' ').nth(19)?;
    Some(format!("{pid}:{start}"))
}
