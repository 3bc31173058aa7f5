//! Walks a scenario with no server, to find its mistakes and what it will need before it runs.

use std::collections::BTreeSet;

use serde_json::Value;

use super::super::outcome::Stop;
use super::super::transport::Transport;
use super::crowd::Crowd;
use super::environment::ENVIRONMENT;
use super::flow::{Halt, Marks, Stage, walk, walk_move, walk_on};
use super::protocol::{CONTROL, Located, Protocol, SOCKET_ID, Script};
use super::step::{Act, Expectation, Step, Timing, Wait};
use super::table::TableSetting;
use crate::spec::SpecError;
use crate::spec::pattern::{Scope, unknown};

/// What a scenario asks of a server, with the sequences that it calls.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    pub needs: BTreeSet<String>,
    pub control: bool,
    pub alone: bool,
    pub restarts: bool,
    /// The least time that it takes on the wall clock.
    pub duration_ms: u64,
    /// Of a player's action: it connects the player before anything is sent on their connection.
    pub connects: bool,
    /// It sends on the player's connection, or ends that.
    pub uses_line: bool,
    pub leaves: bool,
}

#[derive(Debug)]
pub struct CrowdDemands {
    pub start: Demands,
    pub actions: Vec<Demands>,
}

impl CrowdDemands {
    pub fn all(&self) -> impl Iterator<Item = &Demands> {
        self.actions.iter().chain([&self.start])
    }
}

struct DryRun {
    scope: Scope,
    demands: Demands,
    connected: Vec<String>,
    silent: BTreeSet<String>,
    /// The player whose action is walked.
    player: Option<String>,
    /// A client connected under a name that only a server can give, so any name may be right.
    has_strangers: bool,
    has_socket_ids: bool,
}

pub fn dry_run(script: &Script, protocol: &Protocol) -> Result<Demands, SpecError> {
    let mut dry_run = DryRun::opened(protocol)?;
    dry_run.demands = Demands::default();
    dry_run.enter(script);
    walk(&script.steps, protocol, &mut dry_run).map_err(blame)?;
    Ok(dry_run.demands)
}

/// Tries each action by itself after `start`, since they may come in any order.
pub fn dry_run_crowd(crowd: &Crowd, protocol: &Protocol) -> Result<CrowdDemands, SpecError> {
    let after_start = |step: Option<&Step>, player: Option<&String>| {
        let (mut dry_run, mut marks) = (DryRun::opened(protocol)?, Marks::default());
        dry_run.demands = Demands::default();
        walk_on(
            std::slice::from_ref(&crowd.start),
            protocol,
            &mut dry_run,
            &mut marks,
        )
        .map_err(blame)?;
        if let Some(until) = &crowd.until {
            let at_start = |cause| {
                SpecError::new(
                    &crowd.start.file,
                    crowd.start.line,
                    format!("in `until`: {cause}"),
                )
            };
            until.fill(&dry_run.scope).map_err(at_start)?;
        }
        if let Some(step) = step {
            (dry_run.demands, dry_run.player) = (Demands::default(), player.cloned());
            walk_on(
                std::slice::from_ref(step),
                protocol,
                &mut dry_run,
                &mut marks,
            )
            .map_err(blame)?;
        }
        Ok(dry_run.demands)
    };
    after_start(crowd.finish.as_ref(), None)?;
    let actions = crowd.actions.iter().map(|action| {
        let mut each = action.steps.iter().zip(&crowd.players);
        each.try_fold(Demands::default(), |_, (step, player)| {
            after_start(Some(step), Some(player))
        })
    });
    Ok(CrowdDemands {
        start: after_start(None, None)?,
        actions: actions.collect::<Result<_, SpecError>>()?,
    })
}

/// Seats the players, and has each of them move and return.
pub fn dry_run_table(table: &TableSetting, protocol: &Protocol) -> Result<Demands, SpecError> {
    let (mut dry_run, marks) = (DryRun::opened(protocol)?, &mut Marks::default());
    dry_run.demands = Demands::default();
    walk_on(
        std::slice::from_ref(&table.start),
        protocol,
        &mut dry_run,
        marks,
    )
    .map_err(blame)?;
    for player in &table.players {
        if !dry_run.has_strangers && dry_run.scope.client_names().all(|name| name != player) {
            return Err(table.error(format!("the table's `start` never lets `{player}` connect")));
        }
        let moved = walk_move(
            protocol,
            &mut dry_run,
            marks,
            player.as_str().into(),
            Value::Null,
        );
        moved.map_err(|halt| match halt.trail.is_empty() {
            true => table.error(format!("in `move`: {}", halt.stop)),
            false => blame(halt),
        })?;
    }
    for steps in &table.returns {
        walk_on(steps, protocol, &mut dry_run, marks).map_err(blame)?;
    }
    // A game takes as long as it takes.
    Ok(Demands {
        duration_ms: 0,
        ..dry_run.demands
    })
}

/// Tries the parts of the server block that no scenario's steps lead to.
pub fn dry_run_protocol(protocol: &Protocol) -> Result<(), SpecError> {
    fn at<T>(place: &Located<T>) -> impl Fn(String) -> SpecError {
        |cause| SpecError::new(&place.file, place.line, cause)
    }
    let mut dry_run = DryRun::opened(protocol)?;
    let scope = &mut dry_run.scope;
    scope.set("me", Value::Null);
    if let Some(path) = &protocol.path {
        path.it.fill(scope).map_err(at(path))?;
    }
    for watch in &protocol.watches {
        watch.try_values(scope)?;
    }
    if let Some(barrier) = &protocol.barrier {
        let mut scope = Scope::for_dry_run();
        scope.set("n", Value::Null);
        barrier.it.send.fill(&scope).map_err(at(barrier))?;
        barrier.it.get.fill(&scope).map_err(at(barrier))?;
    }
    if let Some(control) = &protocol.control {
        for path in control.it.path.iter().chain(&control.it.client_path) {
            path.fill(scope).map_err(at(control))?;
        }
        scope.set("ms", Value::Null);
        walk(&control.it.advance, protocol, &mut dry_run).map_err(blame)?;
        if dry_run.demands.duration_ms > 0 {
            return Err(at(control)("`open` and `advance` cannot wait".into()));
        }
    }
    Ok(())
}

/// Points at the step that is wrong, and at the scenario's step that led there.
fn blame(halt: Halt) -> SpecError {
    let (outer, inner) = (halt.trail[0], halt.trail[halt.trail.len() - 1]);
    let mut cause = halt.stop.to_string();
    if halt.trail.len() > 1 {
        cause += &format!(" (reached from {}:{})", outer.file, outer.line);
    }
    SpecError::new(&inner.file, inner.line, cause)
}

impl DryRun {
    fn opened(protocol: &Protocol) -> Result<Self, SpecError> {
        let mut scope = Scope::for_dry_run();
        for name in ["world", "seed", "token", "clock", ENVIRONMENT] {
            scope.set(name, Value::Null);
        }
        let mut dry_run = Self {
            scope,
            demands: Demands::default(),
            connected: Vec::new(),
            silent: BTreeSet::new(),
            player: None,
            has_strangers: false,
            has_socket_ids: protocol.transport == Transport::SocketIo,
        };
        walk(&protocol.values, protocol, &mut dry_run).map_err(blame)?;
        if let Some(control) = protocol.control() {
            dry_run.scope.introduce(CONTROL);
            walk(&control.open, protocol, &mut dry_run).map_err(blame)?;
        }
        Ok(dry_run)
    }

    fn reach(&mut self, time_ms: u64) {
        self.demands.duration_ms = self.demands.duration_ms.max(time_ms);
    }

    fn attend(&mut self, client: &str, act: &Act) -> Result<(), String> {
        self.demands.control |= client == CONTROL;
        let is_known = self.scope.client_names().any(|name| name == client);
        if self.player.as_deref() == Some(client) {
            let demands = &mut self.demands;
            demands.connects |= matches!(act, Act::Connect { .. }) && !demands.uses_line;
            demands.leaves |= matches!(
                act,
                Act::Drop | Act::GoSilent | Act::Expect(_, Expectation::Closing(_))
            );
            demands.uses_line |= demands.leaves || matches!(act, Act::Send(..));
        }
        let was_silent = self.silent.remove(client);
        match act {
            Act::Request(_) => self.scope.introduce(client),
            Act::Connect { .. } if !self.connected.iter().any(|name| name == client) => {
                self.scope.introduce(client);
                self.connected.push(client.to_owned());
            }
            _ if !is_known && !self.has_strangers => {
                let cause = unknown("client", client, self.scope.client_names());
                return Err(format!(
                    "{cause} (a client begins with `connects` or `requests`)"
                ));
            }
            _ if was_silent => {
                return Err(format!(
                    "`{client}` has gone silent, and must connect again"
                ));
            }
            Act::GoSilent => {
                self.silent.insert(client.to_owned());
                self.connected.retain(|name| name != client);
            }
            Act::Drop | Act::Expect(_, Expectation::Closing(_) | Expectation::Refusal(_)) => {
                self.connected.retain(|name| name != client);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Stage for DryRun {
    fn scope(&mut self) -> &mut Scope {
        &mut self.scope
    }

    fn everyone(&self) -> Vec<String> {
        self.connected.clone()
    }

    fn now_ms(&self) -> u64 {
        self.demands.duration_ms
    }

    fn enter(&mut self, script: &Script) {
        self.demands.needs.extend(script.needs.iter().cloned());
        self.demands.alone |= script.alone;
    }

    fn wait(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop> {
        self.reach(match wait {
            Wait::For(span) => self.now_ms() + span.millis(&self.scope)?,
            Wait::Until(moment) | Wait::UntilJustBefore(moment) => {
                marks.resolve(moment, &self.scope)?
            }
        });
        Ok(())
    }

    fn choose_move(&mut self, client: Option<&str>) -> Result<Option<(Value, Value)>, Stop> {
        Ok(client.map(|client| (client.into(), Value::Null)))
    }

    fn restart(&mut self) -> Result<(), Stop> {
        self.demands.restarts = true;
        self.connected.clear();
        Ok(())
    }

    fn act(
        &mut self,
        client: Option<&str>,
        act: &Act,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop> {
        match client {
            Some(client) => self.attend(client, act)?,
            None => self.has_strangers |= matches!(act, Act::Connect { .. } | Act::Request(_)),
        }
        match act {
            Act::Connect {
                how: Some(template),
                ..
            }
            | Act::Request(template)
            | Act::Send(_, template) => {
                template.fill(&self.scope)?;
            }
            Act::Answer { on, with } => {
                let mut scope = self.scope.clone();
                scope.save_unknown(on.fill(&self.scope)?.targets())?;
                with.fill(&scope)?;
            }
            Act::Expect(timing, expectation) => {
                self.reach(match timing {
                    Timing::Now => since_ms,
                    // It may be over at once.
                    Timing::Within(span) => span.millis(&self.scope).map(|_| since_ms)?,
                    Timing::At(moment) => marks.resolve(moment, &self.scope)?,
                    Timing::After(span) | Timing::For(span) => {
                        since_ms + span.millis(&self.scope)?
                    }
                });
                if let Some(pattern) = expectation.pattern() {
                    self.scope
                        .save_unknown(pattern.fill(&self.scope)?.targets())?;
                }
            }
            Act::Connect { .. } | Act::Drop | Act::GoSilent | Act::CatchUp | Act::StopAnswering => {
            }
        }
        if self.has_socket_ids && matches!(act, Act::Connect { .. }) {
            self.scope.save_unknown_field(client, SOCKET_ID);
        }
        Ok(())
    }
}
