//! The server under test: a child process that we start, or an address that we are given.

mod child;
mod output;
mod port;
mod preload;

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

pub use self::output::Traces;
pub use self::preload::Preload;

use self::child::Child;
use self::port::Port;
use super::Clock;
use super::run::Mask;
use super::socket::{Address, random_word};
use crate::base::error::Error;
use crate::base::sockets::raise_socket_limit;
use crate::base::{Seed, interrupt, process};

pub const TOKEN_VARIABLE: &str = "RENUNCIO_CONTROL_TOKEN";
const CLOSING_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub enum Server {
    /// `program serve`, under test control. `serve_args` holds the rule flags and `--plant`.
    BuiltIn {
        program: PathBuf,
        serve_args: Vec<String>,
    },
    /// A command that listens on `$PORT`, or on `{port}` among its arguments.
    Command(Outside),
    Url(Outside),
}

/// The user's own server, and the way to it.
#[derive(Clone, Debug)]
pub struct Outside {
    /// Its command or its URL.
    pub target: String,
    /// The command of a bridge.
    pub client: Option<String>,
    /// The base URL of HTTP requests.
    pub http: Option<String>,
}

/// A server that can be connected to. A child is killed when this is dropped.
pub struct Running {
    pub address: Address,
    child: Mutex<Option<Child>>,
    launch: Option<Launch>,
    death: OnceLock<String>,
    /// Of the processes before the last restart.
    traces: Mutex<Traces>,
}

/// How a `--server-cmd` server is started, the first time and after each restart.
struct Launch {
    line: String,
    clock: Clock,
    token: String,
    port: Port,
    /// Empty at first, and kept over a restart.
    data: TempDir,
    preload: Option<Preload>,
}

impl Server {
    /// This very program, under these rules and with these `ID=VALUE` planted.
    pub fn built_in(rule_flags: &[String], plants: &[String]) -> Result<Self, Error> {
        let plants = plants
            .iter()
            .flat_map(|plant| ["--plant".to_owned(), plant.clone()]);
        Ok(Self::BuiltIn {
            program: std::env::current_exe()?,
            serve_args: rule_flags.iter().cloned().chain(plants).collect(),
        })
    }

    pub fn outside(&self) -> Option<&Outside> {
        match self {
            Self::Command(outside) | Self::Url(outside) => Some(outside),
            Self::BuiltIn { .. } => None,
        }
    }

    /// `text`, without the credentials in the flags that name this server.
    pub fn hide(&self, text: &str) -> String {
        let mut mask = Mask::default();
        mask.learn_flags(self);
        mask.hide(text)
    }

    pub fn is_command(&self) -> bool {
        matches!(self, Self::Command(..))
    }

    pub fn start(&self, clock: Clock) -> Result<Running, Error> {
        raise_socket_limit();
        match self {
            Self::Url(Outside { target: url, .. }) => {
                let token = std::env::var(TOKEN_VARIABLE)
                    .ok()
                    .filter(|token| !token.is_empty());
                Ok(Running::new(Address::parse(url, token)?, None, None))
            }
            Self::BuiltIn {
                program,
                serve_args,
            } => {
                let mut command = Command::new(program);
                command.args(["serve", "--listen", "127.0.0.1:0", "--test-control"]);
                command.args((clock == Clock::Real).then_some("--realtime"));
                Running::spawn(command.args(serve_args), None)
            }
            Self::Command(command) => Running::launch(&command.target, clock, None),
        }
    }

    /// Starts the command under the preload, with its chance seeded. Fails if that does not take hold.
    pub fn start_preloaded(&self, seed: Seed) -> Result<Running, Error> {
        let Self::Command(Outside { target: line, .. }) = self else {
            return Err(Error::new("`clock: preload` needs --server-cmd"));
        };
        raise_socket_limit();
        // To the server the clock is the real one, so it must not switch on a virtual one of its own.
        Running::launch(line, Clock::Real, Some(Preload::unpack(seed)?))
    }
}

impl Running {
    fn new(address: Address, child: Option<Child>, launch: Option<Launch>) -> Self {
        Self {
            address,
            child: Mutex::new(child),
            launch,
            death: OnceLock::new(),
            traces: Mutex::default(),
        }
    }

    /// Starts a server, and waits until it prints a `ws://` address or listens on `port`.
    pub fn spawn(command: &mut Command, port: Option<u16>) -> Result<Self, Error> {
        let token = random_word(32)?;
        let (child, url) = Child::start(command.env(TOKEN_VARIABLE, &token), port)?;
        Ok(Self::new(
            Address::parse(&url, Some(token))?,
            Some(child),
            None,
        ))
    }

    fn launch(line: &str, clock: Clock, preload: Option<Preload>) -> Result<Self, Error> {
        let launch = Launch {
            line: line.to_owned(),
            clock,
            token: random_word(32)?,
            port: Port::reserve()?,
            data: TempDir::with_prefix("renuncio-data-")?,
            preload,
        };
        let (child, url) = launch.start()?;
        let address = Address::parse(&url, Some(launch.token.clone()))?;
        Ok(Self::new(address, Some(child), Some(launch)))
    }

    /// Kills the server as a power cut would, and starts it again. Gives the milliseconds of the
    /// preloaded clock that it slept through while it started.
    pub fn restart(&self) -> Result<u64, Error> {
        let Some(launch) = &self.launch else {
            return Err(Error::new("`server restarts` needs --server-cmd"));
        };
        let now_ms = || self.preload().map_or(0, Preload::now_ms);
        let stopped_ms = now_ms();
        let mut child = self.child();
        self.keep_traces(child.take());
        launch.port.await_silence();
        let (started, url) = launch.start()?;
        *child = Some(started);
        if port::of(&url) != port::of(self.address.url(None).as_str()) {
            return Err(Error::new(
                "after a restart the server listens on another port; have it listen on $PORT",
            ));
        }
        Ok(now_ms() - stopped_ms)
    }

    /// Runs `work` while a `--server-cmd` server is stopped, so that it finds all of it at once.
    pub fn while_paused<T>(&self, work: impl FnOnce() -> T) -> T {
        let leader = self.launch.as_ref().and(self.process_id());
        let leader = leader.and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let signal = |signal| leader.map(|leader| kill_process_group(leader, signal));
        signal(Signal::STOP);
        let result = work();
        signal(Signal::CONT);
        result
    }

    /// Seeds the server's chance for its next game, and says whether it could. Games must then
    /// come one after another.
    pub fn reseed(&self, seed: Seed) -> Result<bool, Error> {
        self.preload().map(|it| it.reseed(seed)).transpose()?;
        Ok(self.is_seeded())
    }

    /// Only a process that we started under the preload is, and only if its data ends with it.
    pub fn is_seeded(&self) -> bool {
        self.preload().is_some_and(Preload::is_seeded)
    }

    pub fn preload(&self) -> Option<&Preload> {
        self.launch.as_ref()?.preload.as_ref()
    }

    /// A sentence on what the server has used that the preloaded clock does not reach, or replaces.
    pub fn outside_the_clock(&self) -> Option<String> {
        self.preload()?.outside()
    }

    pub fn process_id(&self) -> Option<u32> {
        self.child().as_ref().map(|child| child.process.id())
    }

    /// How it ended, with its last words, if it is known to have ended by itself.
    pub fn death(&self) -> Option<String> {
        self.note_death(self.preload().is_some_and(Preload::has_ended));
        self.death
            .get()
            .filter(|_| !interrupt::requested())
            .cloned()
    }

    /// A dying server closes its connections a moment before its port, and before it has ended.
    pub fn let_it_end(&self) {
        if !self.is_built_in() && self.preload().is_none() && self.death().is_none() {
            std::thread::sleep(CLOSING_TIME);
        }
    }

    /// Finds a death that [`Self::death`] would miss: one under way, one behind a wrapper, and that
    /// of a server which is not our child.
    pub fn look_for_death(&self) {
        if !self.is_built_in() && self.death().is_none() {
            self.note_death(port::is_closed(&self.address.url(None)));
        }
    }

    fn is_built_in(&self) -> bool {
        self.launch.is_none() && self.child().is_some()
    }

    fn note_death(&self, is_gone: bool) {
        let child = self.child();
        let death = match child.as_ref() {
            _ if self.death.get().is_some() || interrupt::requested() => None,
            Some(child) => child.death(is_gone),
            None => is_gone.then(|| "the server stopped listening".to_owned()),
        };
        if let Some(death) = death {
            let _ = self.death.set(death);
        }
    }

    /// Kills a child, and gives the stack traces that it wrote, other than that of its death.
    pub fn stop(&self) -> Traces {
        self.keep_traces(self.child().take());
        std::mem::take(&mut self.traces())
    }

    fn keep_traces(&self, child: Option<Child>) {
        self.traces()
            .absorb(child.map(Child::into_traces).unwrap_or_default());
    }

    fn traces(&self) -> MutexGuard<'_, Traces> {
        self.traces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn child(&self) -> MutexGuard<'_, Option<Child>> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Launch {
    fn start(&self) -> Result<(Child, String), Error> {
        let port = self.port.number();
        let data = self.data.path().to_string_lossy();
        let line = self.line.replace("{port}", &port.to_string());
        let mut command = process::command(&line.replace("{data}", &shell_words::quote(&data)))?;
        command
            .env("PORT", port.to_string())
            .env("RENUNCIO_DATA", self.data.path())
            .env("RENUNCIO_CLOCK", self.clock.name())
            .env(TOKEN_VARIABLE, &self.token);
        if let Some(preload) = &self.preload {
            preload.prepare(&mut command)?;
        }
        let (child, url) = Child::start(&mut command, Some(port))?;
        if let Some(preload) = &self.preload {
            let attached = preload.attach(port::of(&url).unwrap_or(port));
            attached.map_err(|error| match child.death(preload.has_ended()) {
                Some(death) => Error::new(format!("as soon as it listened, {death}")),
                None => Error::new(format!("{error}{}", child.last_words())),
            })?;
        }
        Ok((child, url))
    }
}
