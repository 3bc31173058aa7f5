//! Starts the server under test, finds out what it can do, and gives out sessions on it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value, json};
use url::Url;

use super::super::Clock;
use super::super::script::{CONTROL, Demands, ENVIRONMENT, Protocol, Variable, read_environment};
use super::super::server::{Running, Server, TOKEN_VARIABLE, Traces};
use super::super::socket::{http_base, runtime};
use super::super::transport::{ConnectError, Transport, connect_stream};
use super::clock::{REAL_LIMIT_MS, too_long};
use super::guards::{self, Guard};
use super::invariants::Invariants;
use super::mask::Mask;
use super::onlooker::TableCode;
use super::session::Session;
use super::setting::Setting;
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::jobs::cores;
use crate::spec::pattern::{Scope, text_of};

/// On the wall clock a scenario mostly sleeps.
const MAX_SIDE_BY_SIDE: usize = 200;
/// There each connection is a process.
const MAX_BRIDGED_SIDE_BY_SIDE: usize = 8;

/// The words that a server's test control offers (`None` if it lists none), or why it has none.
type Offers = Result<Option<Vec<String>>, String>;

pub struct Runner<'a> {
    pub protocol: &'a Protocol,
    pub invariants: Option<Invariants>,
    pub code: Option<TableCode>,
    pub clock: Clock,
    server: &'a Server,
    /// `None` under the preload, where each session has a process of its own.
    shared: Option<Running>,
    transport: Transport,
    http: Option<Url>,
    environment: Map<String, Value>,
    offers: Offers,
    /// Of the credentials that are known before any scenario.
    mask: Mask,
    remains: Mutex<Remains>,
}

/// What the sessions that have ended leave behind.
#[derive(Default)]
struct Remains {
    /// A server that they share may write the credentials of any.
    mask: Mask,
    traces: Traces,
    /// A server that was started under the preload kept its own chance.
    has_gone_unseeded: bool,
}

/// What a runner has found out, for a live table, which outlives it and keeps its own processes.
pub struct Ground {
    pub clock: Clock,
    pub is_preloaded: bool,
    pub mask: Mask,
    transport: Transport,
    http: Option<Url>,
    environment: Map<String, Value>,
    under_control: bool,
}

impl Ground {
    pub fn setting<'a>(
        &'a self,
        protocol: &'a Protocol,
        server: &'a Running,
        seed: Seed,
    ) -> Setting<'a> {
        Setting {
            protocol,
            server,
            transport: &self.transport,
            http: self.http.as_ref(),
            environment: &self.environment,
            invariants: None,
            code: None,
            seed,
            clock: self.clock,
            under_control: self.under_control,
            mask: &self.mask,
        }
    }
}

impl<'a> Runner<'a> {
    /// `variables` are those that the scenarios read. `clock` is a wish: see the field.
    pub fn start(
        protocol: &'a Protocol,
        variables: impl IntoIterator<Item = &'a Variable>,
        invariants: Option<Invariants>,
        server: &'a Server,
        clock: Clock,
    ) -> Result<Self, Error> {
        let environment = read_environment(protocol.environment.iter().chain(variables))?;
        let mut mask = Mask::default();
        for (name, value) in &environment {
            mask.add(&text_of(value), &format!("${ENVIRONMENT}.{name}"));
        }
        mask.learn_flags(server);
        let outside = server.outside();
        let client = outside.and_then(|outside| outside.client.as_deref());
        let transport = match (client, &protocol.transport) {
            (Some("colyseus"), _) => Transport::Colyseus,
            (Some(command), _) => Transport::Bridge(Some(command.to_owned())),
            (None, Transport::Bridge(_)) => {
                return Err(Error::new(
                    "the document says `transport: bridge`: name the bridge with `--client CMD`",
                ));
            }
            (None, transport) => transport.clone(),
        };
        let flagged = outside.and_then(|outside| outside.http.as_deref());
        let flagged = flagged.map(http_base).transpose();
        let is_preloaded =
            protocol.preloads_clock && server.is_command() && clock == Clock::Virtual;
        let http = flagged.map_err(|cause| Error::new(mask.hide(&cause)))?;
        let shared = (!is_preloaded).then(|| server.start(clock)).transpose();
        let mut runner = Self {
            protocol,
            invariants,
            code: None,
            clock,
            server,
            transport,
            http: http.or(protocol.http.clone()),
            environment,
            shared: shared.map_err(|error| mask.hide_error(error))?,
            offers: Ok(None),
            mask,
            remains: Mutex::default(),
        };
        runner.offers = runner.probe()?;
        let can_advance = (protocol.control()).is_some_and(|control| !control.advance.is_empty());
        if !(is_preloaded || can_advance && runner.is_offered("clock")) {
            runner.clock = Clock::Real;
        }
        Ok(runner)
    }

    /// A session that `is_apart` has a server process of its own, as all have under the preload.
    /// There `seed` decides its chance. Also returns how such a process ended, if it did so by itself.
    pub fn with_session<T>(
        &self,
        is_apart: bool,
        seed: Seed,
        work: impl FnOnce(&mut Session) -> Result<T, Error>,
    ) -> Result<(T, Option<String>), Error> {
        let own = match &self.shared {
            None => Some(self.server.start_preloaded(seed)),
            Some(_) => is_apart.then(|| self.server.start(self.clock)),
        };
        let own = own.transpose().map_err(|it| self.mask.hide_error(it))?;
        let server = own.as_ref().or(self.shared.as_ref());
        let mut session = Session::new(Setting {
            protocol: self.protocol,
            server: server.expect("there is a shared server, or else one of its own"),
            transport: &self.transport,
            http: self.http.as_ref(),
            environment: &self.environment,
            invariants: self.invariants.as_ref(),
            code: self.code.as_ref(),
            seed,
            clock: self.clock,
            under_control: self.offers.is_ok(),
            mask: &self.mask,
        })?;
        let result = work(&mut session);
        let mask = session.network().evidence().mask();
        let result = result.map_err(|it| mask.hide_error(it))?;
        let is_seeded = own.as_ref().is_some_and(Running::is_seeded);
        let death = own.as_ref().and_then(Running::death);
        let traces = own.as_ref().map(Running::stop).unwrap_or_default();
        let mut remains = self.remains();
        remains.has_gone_unseeded |= !is_seeded;
        remains.mask.absorb(mask);
        remains.traces.absorb(traces);
        Ok((result, death.map(|death| mask.hide(&death))))
    }

    fn remains(&self) -> MutexGuard<'_, Remains> {
        self.remains.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `text`, without the credentials of any session that has ended.
    pub fn hide(&self, text: &str) -> String {
        self.remains().mask.hide(text)
    }

    /// Stops the server, and gives a warning for each stack trace that it wrote.
    pub fn finish(&self) -> Vec<String> {
        let mut remains = self.remains();
        let traces = self.shared.as_ref().map(Running::stop);
        remains.traces.absorb(traces.unwrap_or_default());
        let warnings = remains.traces.warnings();
        warnings.map(|it| remains.mask.hide(&it)).collect()
    }

    pub fn guards(&self) -> Vec<Guard> {
        guards::all(self.protocol, self.invariants.as_ref())
    }

    /// Whether a seed decides the server's own chance.
    pub fn is_seeded(&self) -> bool {
        self.shared.is_none() && !self.remains().has_gone_unseeded
    }

    /// With the server that it has running.
    pub fn into_ground(self) -> (Ground, Option<Running>) {
        let ground = Ground {
            clock: self.clock,
            is_preloaded: self.shared.is_none(),
            mask: self.mask,
            transport: self.transport,
            http: self.http,
            environment: self.environment,
            under_control: self.offers.is_ok(),
        };
        (ground, self.shared)
    }

    pub fn can_start_another(&self) -> bool {
        self.server.is_command()
    }

    pub fn process_id(&self) -> Option<u32> {
        self.shared.as_ref()?.process_id()
    }

    pub fn is_bridged(&self) -> bool {
        self.transport.is_bridge()
    }

    /// How the shared server ended, if it did so by itself.
    pub fn death(&self) -> Option<String> {
        Some(self.hide(&self.shared.as_ref()?.death()?))
    }

    pub fn look_for_death(&self) {
        self.shared.iter().for_each(Running::look_for_death);
    }

    /// Tries test control once. Fails if the server cannot be reached at all.
    fn probe(&self) -> Result<Offers, Error> {
        const UNDESCRIBED: &str = "the document describes none";
        if self.shared.is_none() && self.protocol.control.is_none() {
            return Ok(Err(UNDESCRIBED.into()));
        }
        let probe = |session: &mut Session| {
            let token = &session.setting().server.address.token;
            let offers = match (self.protocol.control(), token) {
                (None, _) => Err(UNDESCRIBED.to_owned()),
                (_, None) => Err(format!("{TOKEN_VARIABLE} is not set")),
                _ => match session.begin() {
                    Ok(()) => Ok(session
                        .network()
                        .scope()
                        .get("offers")
                        .and_then(Value::as_array)),
                    Err(halt) => {
                        let mask = session.network().evidence().mask();
                        Err(mask.hide(&halt.stop.to_string()))
                    }
                },
            };
            if offers.is_err() {
                reach(session.setting(), self.server.is_command())?;
            }
            Ok(offers.map(|words| words.map(|words| words.iter().map(text_of).collect())))
        };
        Ok(self.with_session(false, Seed::default(), probe)?.0)
    }

    fn is_offered(&self, word: &str) -> bool {
        let listed = |words: &Vec<String>| words.iter().any(|offer| offer == word);
        (self.offers.as_ref()).is_ok_and(|words| words.as_ref().is_none_or(listed))
    }

    /// Whether each session has a server state of its own.
    pub fn isolates(&self) -> bool {
        let path_in = |world: &str| {
            let mut scope = Scope::for_dry_run();
            for (name, value) in [("world", world), ("token", ""), ("clock", ""), ("me", "")] {
                scope.set(name, value);
            }
            let usual = self.protocol.path.as_ref().map(|path| &path.it);
            let path = self.protocol.special_path(CONTROL).or(usual);
            path.map(|path| path.fill(&scope))
        };
        self.shared.is_none() || (self.offers.is_ok() && path_in("one") != path_in("another"))
    }

    /// How many sessions may run side by side.
    pub fn width(&self) -> usize {
        match self.clock {
            Clock::Real if self.transport.is_bridge() => MAX_BRIDGED_SIDE_BY_SIDE,
            Clock::Real => MAX_SIDE_BY_SIDE,
            Clock::Virtual if self.shared.is_none() => cores(),
            Clock::Virtual if self.isolates() => 2 * cores(),
            Clock::Virtual => 1,
        }
    }

    /// Why steps with these demands cannot run on this server.
    pub fn obstacle(&self, demands: &Demands) -> Option<String> {
        if self.clock == Clock::Real && demands.needs.contains("clock") {
            return Some("it needs a virtual clock".into());
        }
        if demands.restarts && !self.server.is_command() {
            return Some("it restarts the server, which only `--server-cmd` allows".into());
        }
        let mut needs = demands
            .needs
            .iter()
            .filter(|word| *word != "clock")
            .peekable();
        if let (true, Err(cause)) = (demands.control || needs.peek().is_some(), &self.offers) {
            return Some(format!("it needs test control: {cause}"));
        }
        if let Some(word) = needs.find(|word| !self.is_offered(word)) {
            return Some(format!(
                "it needs `{word}`, which the server's test control does not offer"
            ));
        }
        (self.clock == Clock::Real && demands.duration_ms > REAL_LIMIT_MS).then(too_long)
    }
}

/// Fails if nothing answers at the address. A server that turns this path away has answered.
/// One that `was_started` here is spared a handshake, whose sudden end it might log as an error.
fn reach(setting: Setting, was_started: bool) -> Result<(), Error> {
    let handshake = setting.handshake(&json!({}), None).map_err(Error::new)?;
    let (url, timeout) = (handshake.url.clone(), setting.protocol.timeout);
    let attempt = async {
        if was_started || *setting.transport != Transport::WebSocket {
            return connect_stream(&url)
                .await
                .err()
                .map(|cause| cause.to_string());
        }
        match setting
            .transport
            .open(handshake, setting.protocol.codec)
            .await
        {
            Err(ConnectError::Unreachable(cause)) => Some(cause),
            _ => None,
        }
    };
    let attempt = runtime()?.block_on(async { tokio::time::timeout(timeout, attempt).await });
    match attempt.unwrap_or(Some(format!("no answer in {timeout:?}"))) {
        Some(cause) => Err(Error::new(format!(
            "cannot connect to {}: {cause}",
            url.origin().ascii_serialization()
        ))),
        None => Ok(()),
    }
}
