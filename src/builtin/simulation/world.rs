//! The core, its database and the clients, stepped together under the model's eye.
//!
//! The core is driven as a server under test control drives it, so a run can be repeated over
//! WebSocket, frame for frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde_json::{Value, json};

use super::Simulation;
use super::action::{Act, Action, ClientId, Line, Meaning, Said};
use super::client::{Client, State};
use super::coverage::{Coverage, Topic};
use super::model::{Model, WITNESS};
use super::script::Script;
use super::violation::{Check, Judged, Violation};
use crate::base::error::Error;
use crate::builtin::online::protocol::{ConnectionId, Event, Millis};
use crate::builtin::online::{Core, Done, Effects, Input, Job, Rules, Seeded, TestControl};
use crate::builtin::server::Database;

const CONTROL: ConnectionId = ConnectionId(u64::MAX - 1);
const TOKEN: &str = "simulation";

pub struct World<'a> {
    core: Core,
    rules: &'a Rules,
    database: Database,
    model: Model<'a>,
    /// Each one's connection has its number.
    clients: Vec<Client>,
    /// The clients that have heard something to act on.
    stirred: Vec<ClientId>,
    script: Option<Script>,
    steps: u64,
}

impl<'a> World<'a> {
    pub fn new(simulation: &'a Simulation) -> Result<Self, Error> {
        let mut database = Database::open(None)?;
        let control = TestControl::new(TOKEN, true);
        let entropy = Box::new(Seeded::new(0));
        let mut core = Core::new(
            Arc::clone(&simulation.rules),
            database.load()?,
            entropy,
            Some(control),
            0,
        );
        core.witness = Some(WITNESS);
        let _ = core.step(0, Input::Opened(CONTROL));
        Ok(Self {
            core,
            rules: &simulation.rules,
            database,
            model: Model::new(&simulation.law, simulation.players),
            clients: vec![Client::default(); simulation.players],
            stirred: Vec::new(),
            script: None,
            steps: 0,
        })
    }

    pub fn with_script(mut self) -> Self {
        self.script = Some(Script::default());
        self.write(|script| script.control(&reseed(0)));
        self
    }

    pub fn into_script(self) -> Option<Script> {
        self.script
    }

    pub fn into_tally(self) -> Coverage {
        self.model.tally
    }

    pub fn now(&self) -> Millis {
        self.model.now
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    pub fn take_stirred(&mut self) -> Vec<ClientId> {
        std::mem::take(&mut self.stirred)
    }

    /// Runs a trace and the calm after it. A violation comes with the number of actions begun.
    pub fn replay(&mut self, trace: &[Action]) -> Option<(usize, Box<Violation>)> {
        let mut actions = trace.iter().zip(1..);
        let failed = actions.find_map(|(action, begun)| Some((begun, self.perform(action).err()?)));
        failed.or_else(|| Some((trace.len(), self.calm().err()?)))
    }

    /// Nobody acts until every table has ended. The model lets no table wait without a deadline.
    pub fn calm(&mut self) -> Judged {
        while let Some(deadline) = self.model.deadline_by(Millis::MAX) {
            self.tick_by(deadline)?;
            self.fly()?;
        }
        Ok(())
    }

    /// Steps to the next deadline of the core or of the model, if there is one by `limit`.
    pub fn tick_by(&mut self, limit: Millis) -> Judged<bool> {
        let deadlines = [self.core.next_deadline(), self.model.deadline_by(limit)];
        let Some(deadline) = deadlines
            .into_iter()
            .flatten()
            .min()
            .filter(|&at| at <= limit)
        else {
            return Ok(false);
        };
        self.set_clock(deadline);
        self.step(Input::Tick, None)?;
        self.model.nothing_is_overdue()?;
        Ok(true)
    }

    pub fn perform(&mut self, Action { at_ms, client, act }: &Action) -> Judged {
        let client = *client;
        while self.tick_by(*at_ms)? {
            self.fly()?;
        }
        self.set_clock(*at_ms);
        match act {
            Act::Arrive => self.arrive(client)?,
            Act::Drop => self.hang_up(client)?,
            Act::Say(line) => self.speak(client, line, 1)?,
            Act::SayTwice(line) => self.speak(client, line, 2)?,
            Act::Autopilot => self.start_autopilot(client)?,
            Act::Reseed(seed) => self.command(reseed(*seed))?,
            Act::Restart => {
                self.model.restart();
                self.command(json!({"type": "test.restart"}))?;
            }
        }
        self.fly()
    }

    fn set_clock(&mut self, time: Millis) {
        let waited_ms = time.saturating_sub(self.model.now);
        self.model.now += waited_ms;
        self.write(|script| script.wait(waited_ms));
    }

    fn write(&mut self, write: impl FnOnce(&mut Script)) {
        self.script.as_mut().map(write);
    }

    fn is_online(&self, client: ClientId) -> bool {
        self.clients[client].state != State::Offline
    }

    fn arrive(&mut self, client: ClientId) -> Judged {
        if self.is_online(client) {
            return Ok(());
        }
        self.write(|script| script.connect(client));
        self.step(Input::Opened(ConnectionId(client as u64)), None)?;
        if let Some(token) = &self.clients[client].token {
            self.say(
                client,
                &Said::request(&json!({"type": "resume", "token": token})),
            )?;
        }
        // A guest who was away for too long starts again.
        if !self.is_online(client) {
            self.say(client, &Said::request(&json!({"type": "guest"})))?;
        }
        Ok(())
    }

    fn hang_up(&mut self, client: ClientId) -> Judged {
        if !self.is_online(client) {
            return Ok(());
        }
        self.write(|script| script.hang_up(client));
        self.clients[client].go_offline();
        self.stirred.push(client);
        self.model.disconnect(client);
        self.step(Input::Closed(ConnectionId(client as u64)), None)
    }

    fn speak(&mut self, client: ClientId, line: &Line, times: usize) -> Judged {
        self.arrive(client)?;
        let Some(said) = line.spell(client, &self.clients) else {
            return Ok(());
        };
        self.say(client, &said)?;
        if times > 1 && self.is_online(client) {
            self.model.tally.note(Topic::Duplicate);
            self.say(client, &said)?;
        }
        Ok(())
    }

    fn say(&mut self, client: ClientId, said: &Said) -> Judged {
        self.write(|script| script.send(client, said));
        self.transmit(client, said)
    }

    fn transmit(&mut self, client: ClientId, said: &Said) -> Judged {
        let connection = ConnectionId(client as u64);
        let input = match said.meaning {
            Meaning::Binary => Input::Binary(connection),
            _ => Input::Text(connection, &said.text),
        };
        self.step(input, Some((client, said)))
    }

    fn command(&mut self, mut order: Value) -> Judged {
        self.write(|script| script.control(&order));
        order["token"] = TOKEN.into();
        self.step(Input::Text(CONTROL, &order.to_string()), None)
    }

    fn start_autopilot(&mut self, client: ClientId) -> Judged {
        self.arrive(client)?;
        if !std::mem::replace(&mut self.clients[client].is_on_autopilot, true) {
            self.write(|script| script.autopilot(client));
            self.stirred.push(client);
        }
        Ok(())
    }

    /// Lets the clients on autopilot move, until none of them is on turn.
    fn fly(&mut self) -> Judged {
        let flies = |clients: &[Client], client: ClientId| clients[client].is_on_autopilot;
        while let Some(place) = self
            .stirred
            .iter()
            .position(|&one| flies(&self.clients, one))
        {
            let client = self.stirred.swap_remove(place);
            if let Some(said) = Line::Legal(0).spell(client, &self.clients) {
                self.transmit(client, &said)?;
            }
        }
        Ok(())
    }

    /// One input, with the job that it may start: judged by the model, then heard by the clients.
    fn step(&mut self, input: Input, sent: Option<(ClientId, &Said)>) -> Judged {
        self.steps += 1;
        let mut effects = self.step_core(input)?;
        if let Some(job) = effects.job.take() {
            let connection = sent.map_or(CONTROL, |(client, _)| ConnectionId(client as u64));
            self.store(&effects)?;
            let done = self
                .work(job)
                .map_err(|error| Check::Survives.broken(error.to_string()))?;
            let later = self.step_core(Input::Done(connection, done))?;
            self.store(&later)?;
            effects.frames.extend(later.frames);
            effects.changes.extend(later.changes);
            self.model.judge(&effects, sent, &self.core)?;
        } else {
            // The model words a fault better than the constraint that it breaks.
            self.model.judge(&effects, sent, &self.core)?;
            self.store(&effects)?;
        }
        for (ConnectionId(number), frame) in effects.frames {
            let number = number as usize;
            let Some(client) = self.clients.get_mut(number) else {
                continue;
            };
            if let Some(script) = &mut self.script {
                script.hear(number, &frame.event);
            }
            if matches!(
                (&frame.event, frame.re.as_deref()),
                (Event::Ok, Some("leave" | "leave_room"))
            ) {
                client.note_withdrawal();
            }
            if client.hear(frame.event) && !self.stirred.contains(&number) {
                self.stirred.push(number);
            }
        }
        Ok(())
    }

    fn step_core(&mut self, input: Input) -> Judged<Effects> {
        // A world whose core has panicked is not stepped again.
        let step = AssertUnwindSafe(|| self.core.step(self.model.now, input));
        catch_unwind(step).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            Check::Survives.broken(format!("the core panicked: {}", text.unwrap_or_default()))
        })
    }

    fn store(&mut self, effects: &Effects) -> Judged {
        if effects.changes.is_empty() {
            return Ok(());
        }
        let stored = self.database.apply(&effects.changes);
        stored.map_err(|error| Check::Survives.broken(error.to_string()))
    }

    fn work(&mut self, job: Job) -> Result<Done, Error> {
        match job {
            Job::Query(query) => self.database.answer(query, self.rules).map(Done::Answered),
            Job::Reload => self.database.load().map(Done::Reloaded),
            Job::Hash { .. } | Job::Verify { .. } => {
                Err(Error::new("a password was hashed, and no client sent one"))
            }
        }
    }
}

fn reseed(seed: u64) -> Value {
    json!({"type": "test.reseed", "seed": seed.to_string()})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::online::protocol::{Frame, Kind, Refusal, TableId};
    use crate::builtin::online::storage::Change;
    use crate::spec::Values;

    /// The check that fails when client 0, seated with bots, is told what `forge` makes up.
    fn verdict_on(forge: impl Fn(&World) -> Effects) -> Option<Check> {
        let values = Values::of(crate::builtin::documents());
        let simulation = Simulation::new(&values, &values, 1, 0).unwrap();
        let mut world = World::new(&simulation).unwrap();
        for (at_ms, request) in [
            (0, json!({"type": "search", "target": 11})),
            (4000, json!({"type": "play_now"})),
        ] {
            let act = Act::Say(Line::request(request));
            world
                .perform(&Action {
                    at_ms,
                    client: 0,
                    act,
                })
                .unwrap();
        }
        let (effects, said) = (forge(&world), Said::request(&json!({"type": "ping"})));
        let judged = world.model.judge(&effects, Some((0, &said)), &world.core);
        Some(judged.and_then(|()| world.store(&effects)).err()?.check)
    }

    fn replies(events: &[Event]) -> Effects {
        let reply = |event: &Event| Frame {
            re: Some("ping".into()),
            ..event.clone().into()
        };
        let frames = events
            .iter()
            .map(|event| (ConnectionId(0), reply(event)))
            .collect();
        Effects {
            frames,
            ..Effects::default()
        }
    }

    #[test]
    fn the_checks_that_no_named_fault_breaks_can_fail_too() {
        let started_again = |event: Event| {
            let change = Change::MatchStarted {
                table: TableId(1),
                kind: Kind::Ranked,
                target: 11,
                at: 0,
            };
            Effects {
                changes: vec![change],
                ..replies(&[event])
            }
        };
        let seed_in_prose = |world: &World| {
            let detail = format!("seed {}", world.core.match_seed(TableId(1)).unwrap());
            replies(&[Refusal::BadRequest { detail }.into()])
        };
        assert_eq!(verdict_on(|_| replies(&[Event::Pong])), None);
        assert_eq!(verdict_on(|_| replies(&[])), Some(Check::Replies));
        assert_eq!(
            verdict_on(|_| replies(&[Event::Pong, Event::Ok])),
            Some(Check::Replies)
        );
        assert_eq!(
            verdict_on(|_| started_again(Refusal::Forbidden.into())),
            Some(Check::Replies)
        );
        assert_eq!(
            verdict_on(|_| started_again(Event::Pong)),
            Some(Check::Survives)
        );
        assert_eq!(verdict_on(seed_in_prose), Some(Check::HiddenCards));
    }
}
