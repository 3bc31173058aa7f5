//! Walks steps through their loops and sequences, for a real run and a dry run alike.

use std::time::Duration;

use serde_json::Value;

use super::super::outcome::{Stop, clip};
use super::protocol::{Protocol, Script, Sequence};
use super::step::{Act, Body, Moment, Span, Step, Wait};
use super::table::TableSetting;
use super::together::Together;
use crate::spec::pattern::{Locals, Pattern, Scope, Template, unknown};

const MAX_STEPS: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// Where steps take effect.
pub trait Stage {
    fn scope(&mut self) -> &mut Scope;
    /// The clients that `all` stands for.
    fn everyone(&self) -> Vec<String>;
    fn now_ms(&self) -> u64;
    /// Called as each scenario or sequence begins.
    fn enter(&mut self, _script: &Script) {}
    /// Called as a sequence ends.
    fn leave(&mut self) {}
    fn wait(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop>;
    /// Keeps back what clients send, until [`Self::release`].
    fn hold(&mut self) {}
    fn release(&mut self) -> Result<(), Stop> {
        Ok(())
    }
    fn restart(&mut self) -> Result<(), Stop>;
    /// A legal move at the table for a client, or else for whoever is on turn: who sends it, and the
    /// value of `$move`. None for nobody's once the game is over.
    fn choose_move(&mut self, _client: Option<&str>) -> Result<Option<(Value, Value)>, Stop> {
        Ok(None)
    }
    /// Called once that move has been sent.
    fn await_move(&mut self) -> Result<(), Stop> {
        Ok(())
    }
    /// `since_ms` is when the step began, which is the same for all of its clients.
    fn act(
        &mut self,
        client: Option<&str>,
        act: &Act,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop>;
}

/// The moments that a scenario has marked.
#[derive(Default)]
pub struct Marks {
    latest_ms: u64,
    named: Vec<(String, u64)>,
}

impl Marks {
    pub fn resolve(&self, moment: &Moment, scope: &Scope) -> Result<u64, String> {
        let from_ms = match &moment.mark {
            None => self.latest_ms,
            Some(mark) => match self.named.iter().rfind(|(name, _)| name == mark) {
                Some((_, at_ms)) => *at_ms,
                None => {
                    let known = self.named.iter().map(|(name, _)| name.as_str());
                    return Err(unknown("mark", mark, known));
                }
            },
        };
        Ok(from_ms + moment.span.millis(scope)?)
    }
}

/// A walk that ended early.
pub struct Halt<'a> {
    pub stop: Stop,
    /// The step that was running, then the step inside it, and so on.
    pub trail: Vec<&'a Step>,
}

impl From<Stop> for Halt<'_> {
    fn from(stop: Stop) -> Self {
        let trail = Vec::new();
        Self { stop, trail }
    }
}

impl From<String> for Stop {
    fn from(cause: String) -> Self {
        Self::Script(cause)
    }
}

pub fn walk<'a>(
    steps: &'a [Step],
    protocol: &'a Protocol,
    stage: &mut dyn Stage,
) -> Result<(), Halt<'a>> {
    let mut marks = Marks {
        latest_ms: stage.now_ms(),
        named: Vec::new(),
    };
    walk_on(steps, protocol, stage, &mut marks)
}

/// As [`walk`], with the marks of the steps that came before.
pub fn walk_on<'a>(
    steps: &'a [Step],
    protocol: &'a Protocol,
    stage: &mut dyn Stage,
    marks: &mut Marks,
) -> Result<(), Halt<'a>> {
    walk_by(protocol, stage, marks, |walker| walker.steps(steps))
}

/// Runs the table's `move` sequence for a client, with `wire` as `$move`.
pub fn walk_move<'a>(
    protocol: &'a Protocol,
    stage: &mut dyn Stage,
    marks: &mut Marks,
    client: Value,
    wire: Value,
) -> Result<(), Halt<'a>> {
    walk_by(protocol, stage, marks, |walker| {
        walker.send_move(client, wire)
    })
}

fn walk_by<'a>(
    protocol: &'a Protocol,
    stage: &mut dyn Stage,
    marks: &mut Marks,
    walk: impl FnOnce(&mut Walker<'a, '_>) -> Result<(), Stop>,
) -> Result<(), Halt<'a>> {
    let mut walker = Walker {
        protocol,
        stage,
        marks,
        trail: Vec::new(),
        steps_taken: 0,
        together: None,
    };
    walk(&mut walker).map_err(|stop| Halt {
        stop,
        trail: walker.trail,
    })
}

struct Walker<'a, 's> {
    protocol: &'a Protocol,
    stage: &'s mut dyn Stage,
    marks: &'s mut Marks,
    trail: Vec<&'a Step>,
    steps_taken: usize,
    together: Option<Together<'a>>,
}

impl<'a> Walker<'a, '_> {
    fn steps(&mut self, steps: &'a [Step]) -> Result<(), Stop> {
        for (index, step) in steps.iter().enumerate() {
            if let Some(together) = &mut self.together {
                match together.put_off(&steps[index..], &self.stage.scope().locals, &self.trail) {
                    0 => {}
                    1 => continue,
                    _ => break,
                }
            }
            self.trail.push(step);
            self.steps_taken += 1;
            if self.steps_taken > MAX_STEPS {
                return Err(format!("a scenario may take at most {MAX_STEPS} steps").into());
            }
            if self.trail.len() > MAX_DEPTH {
                let cause =
                    format!("steps nest over {MAX_DEPTH} deep; does a sequence call itself?");
                return Err(cause.into());
            }
            self.step(&step.body)?;
            self.trail.pop();
        }
        Ok(())
    }

    fn step(&mut self, body: &'a Body) -> Result<(), Stop> {
        match body {
            Body::Let(values) => values.iter().try_for_each(|(target, template)| {
                let value = self.fill(template)?;
                Ok(self.stage.scope().save(target, value)?)
            }),
            Body::Check(value, pattern) => self.check(value, pattern),
            Body::Suppose(value, pattern) => {
                self.check(value, pattern).map_err(|stop| match stop {
                    Stop::Mismatch { .. } => Stop::Unsuited(stop.to_string()),
                    stop => stop,
                })
            }
            Body::Repeat(times, steps) => {
                let times = match self.fill(times)? {
                    times if self.stage.scope().is_unknown(&times) => 1,
                    times => times
                        .as_u64()
                        .ok_or_else(|| format!("cannot repeat {times} times"))?,
                };
                (0..times).try_for_each(|_| self.steps(steps))
            }
            Body::For { name, items, steps } => self
                .items(items)?
                .into_iter()
                .try_for_each(|item| self.with_local(name, item, |walker| walker.steps(steps))),
            Body::Mark(name) => {
                let now_ms = self.stage.now_ms();
                self.marks.latest_ms = now_ms;
                self.marks
                    .named
                    .extend(name.clone().map(|name| (name, now_ms)));
                Ok(())
            }
            Body::Wait(wait) => self.stage.wait(wait, self.marks),
            Body::Together(steps) if self.together.is_some() => self.steps(steps),
            Body::Together(steps) => self.together(steps),
            Body::Restart => self.stage.restart(),
            Body::LegalMove(who) => (self.clients(who)?.iter())
                .try_for_each(|client| self.legal_move(client.as_str()).map(drop)),
            Body::PlayOut if self.together.is_some() => {
                Err("a whole game cannot be played inside `together`"
                    .to_owned()
                    .into())
            }
            Body::PlayOut => {
                while self.legal_move(None)? {}
                Ok(())
            }
            Body::Act(who, act) => {
                let since_ms = self.stage.now_ms();
                self.clients(who)?.into_iter().try_for_each(|client| {
                    self.acting_for(client.clone(), |walker| {
                        walker
                            .stage
                            .act(client.as_str(), act, walker.marks, since_ms)
                    })
                })
            }
            Body::Call {
                who,
                sequence,
                arguments,
            } => {
                let sequence = &self.protocol.sequences[sequence];
                if who.is_empty() {
                    return self.call(sequence, arguments.as_ref(), None);
                }
                self.clients(who)?.into_iter().try_for_each(|client| {
                    self.acting_for(client.clone(), |walker| {
                        walker.call(sequence, arguments.as_ref(), Some(client))
                    })
                })
            }
        }
    }

    fn table(&self) -> Result<&'a TableSetting, String> {
        let lacks =
            || "this step needs a `table` in the server block, as docs/tables.md shows".to_owned();
        self.protocol.table.as_ref().ok_or_else(lacks)
    }

    /// False if there was none to make.
    fn legal_move(&mut self, client: Option<&str>) -> Result<bool, Stop> {
        self.table()?;
        let Some((client, wire)) = self.stage.choose_move(client)? else {
            return Ok(false);
        };
        self.send_move(client, wire)?;
        // A move that loses a race may rightly be refused.
        match &mut self.together {
            Some(together) => together.has_move = true,
            None => self.stage.await_move()?,
        }
        Ok(true)
    }

    /// A `gets` that fails only ends the sequence, since the move may have been refused.
    fn send_move(&mut self, client: Value, wire: Value) -> Result<(), Stop> {
        let sequence = &self.protocol.sequences[&self.table()?.moves_by];
        let (depth, locals) = (self.trail.len(), self.stage.scope().locals.clone());
        let takes_it = sequence
            .parameters
            .first()
            .is_some_and(|(_, default)| default.is_none());
        let argument = takes_it.then(|| Template::Literal(wire.clone()));
        self.stage.scope().set("move", wire);
        let sent = self.call(sequence, argument.as_ref(), Some(client));
        let is_unmet = matches!(sent, Err(Stop::Mismatch { .. }))
            && (self.trail[depth..].last())
                .is_some_and(|step| matches!(step.body, Body::Act(_, Act::Expect(..))));
        if !is_unmet {
            return sent;
        }
        self.trail.truncate(depth);
        self.stage.scope().locals = locals;
        self.stage.leave();
        Ok(())
    }

    fn together(&mut self, steps: &'a [Step]) -> Result<(), Stop> {
        self.together = Some(Together::default());
        self.stage.hold();
        self.steps(steps)?;
        let has_move = self.together.as_ref().is_some_and(|it| it.has_move);
        let rests = self.together.take().map(Together::into_rests);
        self.stage.release()?;
        for rest in rests.into_iter().flatten() {
            let trail = std::mem::replace(&mut self.trail, rest.trail);
            let locals = std::mem::replace(&mut self.stage.scope().locals, rest.locals);
            self.steps(rest.steps)?;
            (self.trail, self.stage.scope().locals) = (trail, locals);
        }
        if has_move {
            let pause = Span::of(Duration::from_millis(self.table()?.pause_ms));
            self.stage.wait(&Wait::For(pause), &Marks::default())?;
        }
        Ok(())
    }

    fn fill(&mut self, template: &Template) -> Result<Value, String> {
        template.fill(self.stage.scope())
    }

    fn check(&mut self, value: &Template, pattern: &Pattern) -> Result<(), Stop> {
        let scope = self.stage.scope();
        let (value, pattern) = (value.fill(scope)?, pattern.fill(scope)?);
        if scope.is_dry_run() {
            return Ok(scope.save_unknown(pattern.targets())?);
        }
        let saves = pattern.matches(&value).ok_or_else(|| {
            Stop::mismatch(
                clip(&pattern.to_json().to_string()),
                clip(&value.to_string()),
            )
        })?;
        Ok(scope.save_all(saves)?)
    }

    /// The values of `a, $b, c`, where a list stands for its items.
    fn items(&mut self, templates: &[Template]) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        for template in templates {
            match self.fill(template)? {
                Value::Array(list) => items.extend(list),
                Value::String(word) if word == "all" => {
                    items.extend(self.stage.everyone().into_iter().map(Value::from));
                }
                item => items.push(item),
            }
        }
        Ok(items)
    }

    /// Names, or in a dry run null for a name that only a server can give.
    fn clients(&mut self, who: &[Template]) -> Result<Vec<Value>, Stop> {
        let clients = self.items(who)?;
        let scope = self.stage.scope();
        let is_name = |name: &Value| {
            name.as_str().is_some_and(|name| !name.is_empty()) || scope.is_unknown(name)
        };
        match clients.iter().find(|name| !is_name(name)) {
            Some(odd) => Err(format!("{odd} is not the name of a client").into()),
            None if clients.is_empty() && !scope.is_dry_run() => {
                Err(Stop::mismatch("a client to take this step", "none"))
            }
            None => Ok(clients),
        }
    }

    /// Inside a sequence that was called for a client, `$me` stays that client.
    fn acting_for(
        &mut self,
        client: Value,
        act: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.stage.scope().locals.contains_key("me") {
            act(self)
        } else {
            self.with_local("me", client, act)
        }
    }

    fn with_local(
        &mut self,
        name: &str,
        value: Value,
        act: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let shadowed = self.stage.scope().locals.insert(name.to_owned(), value);
        act(self)?;
        let locals = &mut self.stage.scope().locals;
        match shadowed {
            Some(value) => locals.insert(name.to_owned(), value),
            None => locals.remove(name),
        };
        Ok(())
    }

    fn call(
        &mut self,
        sequence: &'a Sequence,
        arguments: Option<&Template>,
        client: Option<Value>,
    ) -> Result<(), Stop> {
        let names = || sequence.parameters.iter().map(|(name, _)| name.as_str());
        let mut locals = Locals::new();
        match (arguments, names().next()) {
            (None, _) => {}
            (Some(_), None) => return Err("this sequence takes no value".to_owned().into()),
            (Some(Template::Object(fields)), _) => {
                for (name, value) in fields {
                    if !names().any(|known| known == name) {
                        return Err(unknown("parameter", name, names()).into());
                    }
                    locals.insert(name.clone(), self.fill(value)?);
                }
            }
            (Some(value), Some(first)) => locals.extend([(first.to_owned(), self.fill(value)?)]),
        }
        locals.extend(client.map(|client| ("me".to_owned(), client)));
        let callers = std::mem::replace(&mut self.stage.scope().locals, locals);
        for (name, default) in &sequence.parameters {
            if !self.stage.scope().locals.contains_key(name) {
                let missing = || format!("this sequence needs a value for `{name}`");
                let value = self.fill(default.as_ref().ok_or_else(missing)?)?;
                self.stage.scope().locals.insert(name.clone(), value);
            }
        }
        self.stage.enter(&sequence.script);
        self.together.iter_mut().for_each(Together::enter_sequence);
        self.steps(&sequence.script.steps)?;
        self.together.iter_mut().for_each(Together::leave_sequence);
        self.stage.leave();
        self.stage.scope().locals = callers;
        Ok(())
    }
}
