//! One running scenario: what each of its steps does, and what it waits for.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::{STAYING_UP, ScenarioFailure, Status, Stop};
use super::super::script::{
    Act, CONTROL, Expectation, Halt, Marks, Stage, Step, Timing, Wait, walk,
};
use super::client::Client;
use super::clock::too_long;
use super::connect;
use super::expect::Wanted;
use super::network::{Backlog, Network};
use super::onlooker::Onlooker;
use super::pacer::Pacer;
use super::send::Output;
use super::setting::Setting;
use super::silences::Silences;
use crate::base::error::Error;
use crate::base::{Dice, interrupt};
use crate::play::USUAL_MAX_MOVES;
use crate::spec::pattern::{Scope, Template};

/// How long a failing step looks for a frame that the barrier should have waited for.
const STRAGGLER_WAIT: Duration = Duration::from_millis(50);

pub struct Session<'a> {
    setting: Setting<'a>,
    network: Network<'a>,
    pacer: Pacer<'a>,
    silences: Silences,
    /// A scenario says who is dropped. In a crowd anybody may be.
    is_scripted: bool,
    /// Made by the first step that goes through the table.
    onlooker: Option<Onlooker>,
}

impl<'a> Session<'a> {
    pub fn new(setting: Setting<'a>) -> std::io::Result<Self> {
        Ok(Self {
            setting,
            network: Network::new(setting)?,
            pacer: Pacer::new(setting),
            silences: Silences::default(),
            is_scripted: false,
            onlooker: None,
        })
    }

    pub fn setting(&self) -> Setting<'a> {
        self.setting
    }

    pub fn network(&self) -> &Network<'a> {
        &self.network
    }

    pub fn network_mut(&mut self) -> &mut Network<'a> {
        &mut self.network
    }

    pub fn pacer(&mut self) -> &mut Pacer<'a> {
        &mut self.pacer
    }

    /// When the frame that a step last read had arrived.
    pub fn last_read(&self) -> Option<Instant> {
        self.pacer.order().last_read()
    }

    pub fn take_what_is_due(&mut self, patience: Duration) -> Result<(), Stop> {
        self.pacer.take_what_is_due(&mut self.network, patience)
    }

    pub fn send_replies(&mut self) -> Result<(), Stop> {
        self.pacer.send_replies(&mut self.network).map(drop)
    }

    /// Takes the steps of a scenario, with what comes before and after them.
    pub fn play<'s>(&mut self, steps: &'s [Step]) -> Result<(), Halt<'s>>
    where
        'a: 's,
    {
        self.is_scripted = true;
        self.begin()?;
        walk(steps, self.setting.protocol, self)?;
        Ok(self.finish()?)
    }

    /// What comes before a first step: the document's `values`, and test control.
    pub fn begin(&mut self) -> Result<(), Halt<'a>> {
        let protocol = self.setting.protocol;
        walk(&protocol.values, protocol, self)?;
        Ok(self.open_control()?)
    }

    /// A little more time, and a look at whether the server lives.
    fn finish(&mut self) -> Result<(), Stop> {
        let silences = std::mem::take(&mut self.silences);
        self.network.resume_watches();
        // The watches must also see the frames that no step asked for. With no barrier, this waits.
        self.pacer.settle(&mut self.network)?;
        let more_ms = self.setting.protocol.tolerance.as_millis() as u64;
        let is_preloaded = self.setting.server.preload().is_some();
        if is_preloaded || (self.pacer.barriers().exist() && !silences.is_empty()) {
            match self.setting.clock {
                Clock::Virtual => self.pass_time(self.now_ms() + more_ms, |_| false)?,
                Clock::Real => self
                    .pacer
                    .listen_for(&mut self.network, more_ms, |_| false)?,
            }
        }
        silences.require_kept(self.network.clients(), more_ms)?;
        self.network.require_life()
    }

    /// Connects `control` and leads it through `open`.
    fn open_control(&mut self) -> Result<(), Stop> {
        let protocol = self.setting.protocol;
        let Some(control) = protocol.control().filter(|_| self.setting.under_control) else {
            return Ok(());
        };
        self.connect(CONTROL, None, false)?;
        walk(&control.open, protocol, self).map_err(|halt| halt.stop)
    }

    fn connect(
        &mut self,
        name: &str,
        how: Option<&Template>,
        may_be_refused: bool,
    ) -> Result<(), Stop> {
        connect::open(&mut self.network, name, how, may_be_refused)?;
        self.pacer.barriers().after_writing(&mut self.network, &[])
    }

    /// Lets the table's `pause` pass, or any other, and then the server catch up.
    pub fn pause(&mut self, ms: u64) -> Result<(), Stop> {
        let until_ms = self.now_ms() + ms;
        let Some(preload) = self.setting.server.preload() else {
            self.pass_time(until_ms, |_| false)?;
            let has_waited =
                ms >= self.network.time().tolerance_ms() && !self.pacer.barriers().exist();
            return if has_waited {
                Ok(())
            } else {
                self.pacer.settle(&mut self.network)
            };
        };
        // No step looks at when a frame came, and a table pauses thousands of times.
        self.pacer.settle(&mut self.network)?;
        while let left_ms @ 1.. = until_ms.saturating_sub(self.now_ms()) {
            let stride_ms = left_ms.min(self.network.keep_alive().unwrap_or(left_ms));
            let is_quiet = stride_ms == left_ms && !preload.has_timer_within(stride_ms);
            self.advance(stride_ms)?;
            if !is_quiet {
                self.network.add_backlog(Backlog::Frames);
                self.pacer.settle(&mut self.network)?;
            }
        }
        Ok(())
    }

    /// The game as far as its frames have come.
    fn look_on(&mut self) -> Result<&mut Onlooker, Stop> {
        let mut onlooker = match (
            self.onlooker.take(),
            &self.setting.protocol.table,
            self.setting.code,
        ) {
            (Some(onlooker), ..) => onlooker,
            (None, Some(table), Some(code)) => Onlooker::new(&self.network, table, code)?,
            _ => {
                return Err("this step needs a `table` and its rule code"
                    .to_owned()
                    .into());
            }
        };
        onlooker.catch_up(&mut self.network)?;
        Ok(self.onlooker.insert(onlooker))
    }

    /// Waits for as long as the server may take to finish a move, unless the game is clear at once.
    fn await_game(&mut self) -> Result<(), Stop> {
        let pause_ms = (self.setting.protocol.table.as_ref()).map_or(0, |table| table.pause_ms);
        let until_ms = self.now_ms() + pause_ms + self.setting.protocol.timeout.as_millis() as u64;
        while !self.look_on()?.is_clear() {
            if self.now_ms() >= until_ms {
                return Err(self.look_on()?.mismatch());
            }
            self.pass_time(until_ms, |network| network.has_heard())?;
            self.pause(0)?;
        }
        Ok(())
    }

    /// By the frames that have come. It is false before the deal, and after the end.
    pub fn is_on_turn(&mut self, name: &str) -> Result<bool, Stop> {
        let Some(client) = self.network.number_of(name) else {
            return Ok(false);
        };
        Ok(self.look_on()?.is_on_turn(client))
    }

    pub fn is_game_over(&mut self) -> Result<bool, Stop> {
        Ok(self.look_on()?.is_over())
    }

    /// Lets time pass until `until_ms`, or until `done`.
    pub fn pass_time(
        &mut self,
        until_ms: u64,
        done: impl Fn(&Network) -> bool,
    ) -> Result<(), Stop> {
        let is_over = |network: &Network| done(network) || network.time().now_ms() >= until_ms;
        if self.setting.clock == Clock::Real {
            let deadline = self.network.time().deadline(until_ms);
            self.pacer
                .listen_until(&mut self.network, deadline, &done)?;
            return match is_over(&self.network) {
                true => Ok(()),
                false => Err(Stop::Skip(too_long())),
            };
        }
        let from_ms = self.now_ms();
        self.pacer.settle(&mut self.network)?;
        while !is_over(&self.network) {
            let stride_ms = self.network.time().stride_ms(from_ms, until_ms);
            let heartbeat_ms = self.network.keep_alive().unwrap_or(stride_ms);
            self.advance(stride_ms.min(heartbeat_ms))?;
            self.network.add_backlog(Backlog::Frames);
            self.pacer.settle(&mut self.network)?;
        }
        Ok(())
    }

    /// Asks the server to move its clock on.
    fn advance(&mut self, ms: u64) -> Result<(), Stop> {
        if let Some(preload) = self.setting.server.preload() {
            self.network.time_mut().pass(preload.advance(ms)?);
            return Ok(());
        }
        let protocol = self.setting.protocol;
        let steps = protocol
            .control()
            .map_or(&[][..], |control| &control.advance);
        // `$passed` is made a local, so that it cannot overwrite a value of the scenario's.
        let locals = [
            ("ms".to_owned(), ms.into()),
            ("passed".to_owned(), "all".into()),
        ];
        let outer = std::mem::replace(&mut self.scope().locals, locals.into());
        self.network.set_backstage(true);
        let walked = walk(steps, protocol, self);
        self.network.set_backstage(false);
        let locals = std::mem::replace(&mut self.scope().locals, outer);
        walked.map_err(|halt| halt.stop)?;
        self.network.time_mut().pass_as_told(ms, &locals["passed"])
    }

    fn expect(&mut self, number: usize, timing: &Timing, wanted: Wanted) -> Result<(), Stop> {
        let has_come = |network: &Network| wanted.has_come(&network.clients()[number]);
        let decided = |network: &Network| has_come(network) || !network.is_open(number);
        match timing {
            Timing::Now => self.await_now(number, wanted.what(), decided)?,
            Timing::For(_) => {
                self.silences.note_wait(false);
                self.pass_time(wanted.due_ms(), decided)?;
            }
            _ => self.pass_time(wanted.latest_ms(), decided)?,
        }
        if let Expectation::Silence(_) = wanted.what() {
            wanted.judge_silence(
                &self.network.clients()[number],
                self.network.is_open(number),
            )?;
            self.silences.add(number, wanted.into_pattern());
            return Ok(());
        }
        if !has_come(&self.network) && self.pacer.barriers().are_relied_on() {
            self.network
                .receive_until(Instant::now() + STRAGGLER_WAIT, decided)?;
            if let Some(stop) = wanted.straggler(&self.network.clients()[number]) {
                self.network.evidence_mut().show_barriers();
                return Err(stop);
            }
        }
        let (arrived, saves) = wanted.read(self.network.client_mut(number))?;
        self.pacer.order_mut().set_last_read(Some(arrived));
        Ok(self.network.save(number, saves)?)
    }

    /// Waits for what needs no time to pass on the server's clock.
    fn await_now(
        &mut self,
        client: usize,
        what: &Expectation,
        decided: impl Fn(&Network) -> bool,
    ) -> Result<(), Stop> {
        let (network, pacer) = (&mut self.network, &mut self.pacer);
        match what {
            // To wait one more tolerance would be to reach the moment that the scenario stopped short of.
            Expectation::Silence(_)
                if self.silences.is_just_before() && !pacer.barriers().exist() =>
            {
                return pacer.keep_order(network, None);
            }
            Expectation::Silence(_) => return pacer.settle(network),
            Expectation::Refusal(_) => return Ok(()),
            Expectation::LastFrame(_) => pacer.take_what_is_due(network, Duration::ZERO)?,
            _ => {}
        }
        let timeout_ms = self.setting.protocol.timeout.as_millis() as u64;
        let is_control = network.clients()[client].is_control();
        match self.setting.clock {
            _ if decided(network) => Ok(()),
            Clock::Real => pacer.listen_for(network, timeout_ms, decided),
            // No barrier orders `control`, or a close that follows the barrier's answer.
            Clock::Virtual if is_control || matches!(what, Expectation::Closing(_)) => {
                network.wait_for(decided)
            }
            Clock::Virtual => pacer.settle(network),
        }
    }

    /// Of a session that ended early. `file` and `line` are blamed if no step is.
    pub fn status_after(&self, halt: Halt, file: &str, line: usize) -> Result<Status, Error> {
        let (server, evidence) = (self.setting.server, self.network.evidence());
        if !matches!(halt.stop, Stop::Skip(_) | Stop::Unsuited(_)) {
            self.network.look_for_death();
        }
        let (expected, mut actual) = match halt.stop {
            // Ctrl-C also kills a child server, which is no fault of its own.
            _ if interrupt::requested() => {
                return Ok(Status::Skip(Stop::interrupted().to_string()));
            }
            Stop::Skip(reason) | Stop::Unsuited(reason) => return Ok(Status::Skip(reason)),
            Stop::NoVerdict(cause) if server.death().is_none() => {
                return Err(Error::new(evidence.mask().hide(&cause)));
            }
            Stop::NoVerdict(_) => (STAYING_UP.into(), "it stopped".into()),
            Stop::Mismatch { expected, actual } => (expected, actual),
            Stop::Script(cause) => ("a step that can be taken".into(), cause),
        };
        // A failure says nothing if the virtual clock was not in force.
        if let Some(Err(error)) = server.preload().map(|preload| preload.confirm())
            && server.death().is_none()
        {
            return Err(error);
        }
        let near_timer = server.preload().and_then(|preload| preload.near_timer());
        let remarks = [
            near_timer,
            server.outside_the_clock(),
            self.pacer.order().remark(),
        ];
        let remarks = remarks.into_iter().flatten();
        for sentence in remarks.filter(|_| server.death().is_none()) {
            actual += &format!("; {sentence}");
        }
        let (file, line) =
            (halt.trail.first()).map_or((file, line), |step| (&step.file, step.line));
        let phrases: Vec<_> = halt.trail.iter().map(|step| step.phrase.as_str()).collect();
        Ok(Status::Fail(Box::new(ScenarioFailure {
            file: file.to_owned(),
            line,
            step: phrases.join(" > "),
            expected: evidence.mask().hide(&expected),
            actual: evidence.mask().hide(&actual),
            timeline: evidence.timeline(),
        })))
    }
}

impl Stage for Session<'_> {
    fn scope(&mut self) -> &mut Scope {
        self.network.scope_mut()
    }

    fn everyone(&self) -> Vec<String> {
        // Or else a server would meet `all get no` by throwing a player out.
        let is_among = |&(number, client): &(usize, &Client)| {
            !client.is_control()
                && (self.network.is_open(number) || (client.is_missed() && self.is_scripted))
        };
        let clients = self.network.clients().iter().enumerate().filter(is_among);
        clients
            .map(|(_, client)| client.name().to_owned())
            .collect()
    }

    fn now_ms(&self) -> u64 {
        self.network.time().now_ms()
    }

    fn wait(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop> {
        self.silences
            .note_wait(matches!(wait, Wait::UntilJustBefore(_)));
        if !matches!(wait, Wait::For(_)) {
            self.network.time_mut().note_timing();
        }
        let until_ms = self
            .network
            .time()
            .end_of(wait, marks, self.network.scope())?;
        self.pass_time(until_ms, |_| false)
    }

    fn hold(&mut self) {
        self.pacer.hold();
    }

    fn release(&mut self) -> Result<(), Stop> {
        self.pacer.release(&mut self.network)?;
        self.pacer.let_clients_answer(&mut self.network)
    }

    fn choose_move(&mut self, name: Option<&str>) -> Result<Option<(Value, Value)>, Stop> {
        self.silences.lift();
        let pause_ms = (self.setting.protocol.table.as_ref()).map_or(0, |table| table.pause_ms);
        // A step that has just read the last frame of a move has not waited for what follows it.
        let is_fresh = self.onlooker.is_none() || self.network.has_heard();
        if is_fresh && self.is_scripted {
            self.pause(if name.is_none() { pause_ms } else { 0 })?;
        }
        if !name.map_or(Ok(false), |name| self.is_on_turn(name))? {
            self.await_game()?;
        }
        let client = name.map(|name| {
            self.network
                .number_of(name)
                .ok_or_else(|| format!("`{name}` has not connected"))
        });
        let (client, pick) = (
            client.transpose()?,
            self.scope().get("pick").and_then(Value::as_u64),
        );
        let onlooker = self.look_on()?;
        let (made, is_over) = (onlooker.moves_made(), onlooker.is_over());
        if made >= USUAL_MAX_MOVES {
            return Err(Stop::mismatch(
                "a game that ends",
                format!("one of over {made} moves"),
            ));
        }
        // The first move each time might never end a game.
        let any = || Dice::new(pick.unwrap_or(0)).skip(made as u64).roll();
        match (
            onlooker.choose(client, name.map_or_else(any, |_| pick.unwrap_or(0)))?,
            name,
        ) {
            (Some((client, wire)), _) => {
                Ok(Some((self.network.clients()[client].name().into(), wire)))
            }
            (None, None) if is_over => Ok(None),
            (None, name) => Err(Stop::mismatch(
                format!("{} to have a legal move", name.unwrap_or("somebody")),
                if is_over {
                    "a game that is over"
                } else {
                    "none that can be sent"
                },
            )),
        }
    }

    /// The last move of a game has no pause after it, so that a step can time what follows the end.
    fn await_move(&mut self) -> Result<(), Stop> {
        let began_ms = self.now_ms();
        self.pause(0)?;
        self.await_game()?;
        let pause_ms = (self.setting.protocol.table.as_ref()).map_or(0, |table| table.pause_ms);
        if !self.is_game_over()? && pause_ms > 0 {
            self.pause((began_ms + pause_ms).saturating_sub(self.now_ms()))?;
            self.await_game()?;
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Stop> {
        self.pacer.keep_order(&mut self.network, None)?;
        self.take_what_is_due(Duration::ZERO)?;
        // Or else the new process would hide the death of the old.
        self.network.require_life()?;
        self.silences.lift();
        connect::restart_server(&mut self.network)?;
        self.open_control()
    }

    fn act(
        &mut self,
        name: Option<&str>,
        act: &Act,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop> {
        let (network, pacer) = (&mut self.network, &mut self.pacer);
        network.resume_watches();
        let name = name.unwrap_or_default();
        let client = match network.number_of(name) {
            Some(client) if network.clients()[client].is_silent() => {
                Err(format!("`{name}` has gone silent, and must connect again"))
            }
            known => known.ok_or_else(|| format!("`{name}` has not connected")),
        };
        if !matches!(act, Act::Expect(Timing::Now, _)) {
            self.silences.lift();
        }
        match act {
            Act::Connect {
                how,
                may_be_refused,
            } => {
                pacer.keep_order(network, None)?;
                self.connect(name, how.as_ref(), *may_be_refused)?;
            }
            Act::Request(template) => {
                let client = network.enrol(name);
                network.client_mut(client).end_silence();
                let step = template.fill(network.scope())?;
                network.evidence_mut().mask_mut().learn(&step);
                let request = Box::new(self.setting.request(&step)?);
                pacer.emit(network, client, Output::Request(request))?;
            }
            Act::Drop => pacer.emit(network, client?, Output::Drop)?,
            Act::GoSilent => {
                let client = client?;
                // What was sent to it so far is still watched.
                pacer.take_what_is_due(network, Duration::ZERO)?;
                connect::go_silent(network, client)?;
            }
            Act::Send(framing, template) => {
                let client = client?;
                connect::require_open(network, client)?;
                let message = Output::message(*framing, template.fill(network.scope())?)?;
                pacer.emit(network, client, message)?;
                // A control request is left to its own `gets`, as no barrier orders it.
                if name == CONTROL {
                    return Ok(());
                }
            }
            Act::Expect(timing, what) => {
                let client = client?;
                let wanted = Wanted::new(what, timing, marks, since_ms, network)?;
                if !matches!(timing, Timing::Now) {
                    network.time_mut().note_timing();
                }
                self.expect(client, timing, wanted)?;
            }
            Act::CatchUp => {
                pacer.settle(network)?;
                network.client_mut(client?).catch_up();
            }
            Act::Answer { on, with } => {
                let client = client?;
                pacer.settle(network)?;
                network.start_answering(client, on, with)?;
            }
            Act::StopAnswering => network.client_mut(client?).stop_answering(),
        }
        self.pacer.let_clients_answer(&mut self.network)
    }
}
