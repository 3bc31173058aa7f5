//! A virtual clock and seeded chance for an unchanged Node or Python server: see `docs/servers.md`.
//!
//! The scripts beside this file are unpacked into a folder, and the environment has the runtime load
//! them. The process that listens on a port then takes one JSON line at a time at `PORT.sock` in
//! that folder, and replies to each when it has nothing left to do.

mod seeds;

use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use self::seeds::{Keys, Seeds};
use crate::base::Seed;
use crate::base::error::Error;

macro_rules! scripts {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "node/activity.cjs",
    "node/chance.cjs",
    "node/contexts.cjs",
    "node/hook.cjs",
    "node/limits.cjs",
    "node/preload.cjs",
    "node/stores.cjs",
    "node/time.cjs",
    "node/timers.cjs",
    "python/renuncio_clock/__init__.py",
    "python/renuncio_clock/activity.py",
    "python/renuncio_clock/chance.py",
    "python/renuncio_clock/clock.py",
    "python/renuncio_clock/hook.py",
    "python/renuncio_clock/limits.py",
    "python/renuncio_clock/loops.py",
    "python/renuncio_clock/readings.py",
    "python/renuncio_clock/sqlite.py",
    "python/renuncio_clock/stores.py",
    "python/renuncio_clock/supervisors.py",
    "python/renuncio_clock/waits.py",
    "python/sitecustomize.py",
];

/// Lets `chance.cjs` take the place of functions that a package has already kept.
const EARLY_SCRIPT: &str = include_str!("../../../adapter/early.cjs");

/// From when the server listens until the preload does.
const ATTACH_TIMEOUT: Duration = Duration::from_secs(5);
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a server is watched, after a failure, for a frame that the clock did not cause.
const LINGER_MS: u64 = 250;
/// A timer this near may be what a failed step was waiting for.
const NEAR_MS: u64 = 1000;

pub struct Preload {
    folder: TempDir,
    /// The date at which the clock started, counted from 1970.
    start_ms: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    socket: Option<BufReader<UnixStream>>,
    /// When the present process started, and the present time, both counted from `start_ms`.
    launched_ms: u64,
    now_ms: u64,
    next_timer_ms: Option<u64>,
    /// Sentences on what the clock does not reach, and on what the preload changed to reach it.
    remarks: Vec<String>,
    /// The file that a second process leaves if it listens on the same port.
    sharing_mark: PathBuf,
    has_ended: bool,
    seeds: Seeds,
    is_seeded: bool,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    Settle,
    Advance { ms: u64 },
    Linger { ms: u64 },
    Seed(Keys),
}

#[derive(Deserialize)]
struct Reply {
    /// Since the process started.
    now: u64,
    /// How far off the next timer is.
    next: Option<u64>,
    /// Why the clock is not in force.
    lost: Option<String>,
    outside: Vec<String>,
    /// A server whose data outlives it is left to its own chance.
    is_seeded: bool,
    #[serde(default)]
    changes: Vec<String>,
}

fn not_in_force(cause: &str) -> Error {
    Error::new(format!(
        "no verdict, since the server is not under the virtual clock: {cause}. \
         --realtime runs the scenarios on the wall clock"
    ))
}

impl Preload {
    /// What the server takes for the present, in milliseconds since 1970.
    pub fn date_ms(&self) -> i64 {
        (self.start_ms + self.now_ms()) as i64
    }

    pub(super) fn unpack(seed: Seed) -> io::Result<Self> {
        let folder = TempDir::with_prefix("renuncio-")?;
        fs::create_dir(folder.path().join("node"))?;
        fs::create_dir_all(folder.path().join("python/renuncio_clock"))?;
        for (path, text) in SCRIPTS {
            fs::write(folder.path().join(path), text)?;
        }
        fs::write(folder.path().join("node/early.cjs"), EARLY_SCRIPT)?;
        Ok(Self {
            folder,
            // A whole second, so that a server that rounds to seconds does so alike in every run.
            start_ms: chrono::Utc::now().timestamp().unsigned_abs() * 1000,
            state: Mutex::new(State {
                seeds: Seeds::new(seed),
                ..State::default()
            }),
        })
    }

    /// Has `command` load the preload, with the clock where it now stands.
    pub(super) fn prepare(&self, command: &mut Command) -> io::Result<()> {
        let folder = self.folder.path();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == "sock") {
                fs::remove_file(path)?;
            }
        }
        let mut state = self.state();
        state.launched_ms = state.now_ms;
        let start_ms = self.start_ms + state.now_ms;
        let quoted = |name| serde_json::to_string(&folder.join("node").join(name));
        let (early, script) = (quoted("early.cjs")?, quoted("preload.cjs")?);
        let node_options = ahead_of(
            "NODE_OPTIONS",
            format!("--require {early} --require {script}"),
            " ",
        );
        command
            .env("RENUNCIO_CLOCK_FOLDER", folder)
            .env("RENUNCIO_CLOCK_START", start_ms.to_string())
            .env("RENUNCIO_CHANCE", state.seeds.for_launch())
            .env("NODE_OPTIONS", node_options)
            // Node's file work must go through its thread pool, where the preload can wait for it.
            .env("UV_USE_IO_URING", "0")
            .env(
                "PYTHONPATH",
                ahead_of("PYTHONPATH", folder.join("python"), ":"),
            );
        Ok(())
    }

    /// Takes over the clock of the process that listens on `port`.
    pub(super) fn attach(&self, port: u16) -> Result<(), Error> {
        let path = self.folder.path().join(format!("{port}.sock"));
        let listened = Instant::now();
        let socket = loop {
            match UnixStream::connect(&path) {
                Ok(socket) => break socket,
                Err(error) if error.kind() == ErrorKind::InvalidInput => {
                    return Err(not_in_force("the path in $TMPDIR is too long for a socket"));
                }
                Err(_) if listened.elapsed() > ATTACH_TIMEOUT => {
                    return Err(not_in_force(
                        "the preload is not in the process that listens. That must be Node or \
                         Python, must be handed NODE_OPTIONS or PYTHONPATH as they are set, and \
                         must not listen from native code, as Granian and uWebSockets.js do",
                    ));
                }
                Err(_) => std::thread::sleep(Duration::from_millis(5)),
            }
        };
        socket.set_read_timeout(Some(REPLY_TIMEOUT))?;
        self.state().socket = Some(BufReader::new(socket));
        self.state().sharing_mark = path.with_extension("shared");
        let keys = self.state().seeds.for_listening();
        self.ask(&Request::Seed(keys))
    }

    /// Lets the server's work end, and then starts its chance afresh.
    pub(super) fn reseed(&self, seed: Seed) -> Result<(), Error> {
        let keys = self.state().seeds.for_game(seed);
        self.ask(&Request::Seed(keys))
    }

    /// Returns when the server has read its sockets, and can do no more until time passes.
    pub fn settle(&self) -> Result<(), Error> {
        self.ask(&Request::Settle)
    }

    /// Lets up to `ms` pass, and says how many did. Stops at a timer that writes to a client.
    pub fn advance(&self, ms: u64) -> Result<u64, Error> {
        let before_ms = self.now_ms();
        self.ask(&Request::Advance { ms })?;
        Ok(self.now_ms().saturating_sub(before_ms))
    }

    /// Makes sure that the clock is in force, before a failure is laid to the server.
    pub fn confirm(&self) -> Result<(), Error> {
        self.ask(&Request::Linger { ms: LINGER_MS })
    }

    pub fn has_timer_within(&self, ms: u64) -> bool {
        self.state()
            .next_timer_ms
            .is_some_and(|due_ms| due_ms <= ms)
    }

    /// A sentence on a timer that a failed step may have missed by little.
    pub fn near_timer(&self) -> Option<String> {
        let ms = self.state().next_timer_ms.filter(|&ms| ms <= NEAR_MS)?;
        Some(format!(
            "the virtual clock stands {ms} ms before the server's next timer"
        ))
    }

    /// Whether the process that listened has hung up, which it does only by ending.
    pub(super) fn has_ended(&self) -> bool {
        self.state().has_ended
    }

    pub(super) fn is_seeded(&self) -> bool {
        self.state().is_seeded
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.state().now_ms
    }

    pub(super) fn outside(&self) -> Option<String> {
        Some(self.state().remarks.join("; ")).filter(|remarks| !remarks.is_empty())
    }

    fn ask(&self, request: &Request) -> Result<(), Error> {
        let mut state = self.state();
        // After an error a late reply could pass for the next one, so the socket is not put back.
        let mut socket = (state.socket.take())
            .ok_or_else(|| not_in_force("the preload has stopped answering"))?;
        let reply = exchange(&mut socket, request).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => not_in_force(&format!(
                "it was still busy after {REPLY_TIMEOUT:?}. The clock stands while the server \
                 works, so a loop that waits for it to move never ends"
            )),
            _ => {
                state.has_ended = true;
                Error::new("the process that listened has ended")
            }
        })?;
        state.socket = Some(socket);
        state.now_ms = state.launched_ms + reply.now;
        state.next_timer_ms = reply.next;
        state.is_seeded = reply.is_seeded;
        state.remarks = reply.changes;
        if !reply.outside.is_empty() {
            let outside = reply.outside.join(" and ");
            (state.remarks).push(format!("the virtual clock does not reach {outside}"));
        }
        match reply.lost {
            Some(cause) => Err(not_in_force(&cause)),
            None if state.sharing_mark.exists() => Err(not_in_force(
                "several processes listen on its port, each with a clock of its own",
            )),
            None => Ok(()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn exchange(socket: &mut BufReader<UnixStream>, request: &Request) -> io::Result<Reply> {
    let line = serde_json::to_string(request)? + "\n";
    socket.get_mut().write_all(line.as_bytes())?;
    let mut line = String::new();
    socket.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// `ours`, and then what the user has in `variable`.
fn ahead_of(variable: &str, ours: impl Into<OsString>, separator: &str) -> OsString {
    let mut value = ours.into();
    if let Some(theirs) = std::env::var_os(variable).filter(|theirs| !theirs.is_empty()) {
        value.push(separator);
        value.push(theirs);
    }
    value
}
