//! One table under load: the crowd's actions on the wall clock, with no barrier, and timed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::super::outcome::Stop;
use super::super::run::guards::Judged;
use super::super::run::{Log, Network, Session};
use super::super::script::{Halt, Marks, Stage, Step, walk_on};
use super::table::{Entrance, Table, Times};
use super::{Driver, Fault};
use crate::base::error::Error;
use crate::base::{Dice, Seed};

/// How long a table at which nobody can act may go without a frame.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Pace {
    /// The mean time that a player takes before acting.
    pub think: Duration,
    /// No action begins after this.
    pub deadline: Instant,
}

#[derive(Default)]
pub struct TableRun {
    pub times: Times,
    /// The frame of `until` came.
    pub is_played_out: bool,
    pub faults: Vec<Fault>,
    log: Option<Log>,
    /// Of the watches.
    judged: Judged,
}

impl Driver<'_> {
    pub fn players(&self) -> usize {
        self.crowd.players.len()
    }

    pub fn is_bridged(&self) -> bool {
        self.runner.is_bridged()
    }

    pub fn games_end(&self) -> bool {
        self.crowd.until.is_some()
    }

    /// The players' actions that a load cannot use, with the reasons.
    pub fn left_out_of_load(&self) -> BTreeMap<String, String> {
        let actions = self.crowd.actions.iter().zip(&self.demands.actions);
        let reasons =
            actions
                .filter(|(action, _)| action.is_players)
                .filter_map(|(action, demands)| {
                    let restarts = demands
                        .restarts
                        .then(|| "it restarts the server".to_owned());
                    Some((
                        action.name.clone(),
                        restarts.or(self.runner.obstacle(demands))?,
                    ))
                });
        reasons.collect()
    }

    /// `seated` is dropped once `start` is over.
    pub fn play_table(
        &self,
        number: u64,
        pace: Pace,
        entrance: &Entrance,
        seated: impl Sized,
    ) -> Result<TableRun, Error> {
        let play = |session: &mut Session| {
            session.network_mut().time_mut().lift_limit();
            session.pacer().ignore_order();
            let mut table = Table::new(session, entrance);
            let mut marks = Marks::default();
            let started = table
                .session
                .begin()
                .and_then(|()| self.take(&self.crowd.start, &mut table, &mut marks));
            drop(seated);
            table.times = Times::default();
            let played = started
                .and_then(|()| self.play_game(&mut table, &mut marks, pace, Dice::new(number)));
            let mut run = TableRun {
                times: std::mem::take(&mut table.times),
                is_played_out: table.session.network().intake().has_last_frame(),
                ..TableRun::default()
            };
            let mut finish = self.crowd.finish.iter().filter(|_| run.is_played_out);
            table.session.pacer().barriers().set_suspended(false);
            let played = played
                .and_then(|()| finish.try_for_each(|step| self.take(step, &mut table, &mut marks)));
            drop(table);
            let evidence = session.network_mut().evidence_mut();
            if played.is_ok() {
                evidence.finish_watches();
            }
            run.faults = Vec::from_iter(evidence.breaches(false)?.into_iter().map(Fault::of_guard));
            run.judged = evidence.judged(false)?;
            match played {
                Ok(()) => run.log = evidence.take_log(),
                Err(halt) => run.faults.extend(self.fault_of(halt, session)?),
            }
            Ok(run)
        };
        Ok(self.runner.with_session(false, Seed(number), play)?.0)
    }

    /// Afterwards, so that the code takes no time from the measurement. Gives the decisions whose
    /// watch or invariant had nothing to judge, with the reasons.
    pub fn judge_tables(&self, runs: &mut [TableRun]) -> Result<BTreeMap<String, String>, Error> {
        let mut judged: Judged = runs.iter().flat_map(|run| run.judged.clone()).collect();
        if let Some(invariants) = &self.runner.invariants {
            let (machine, watches) = (invariants.machine()?, self.runner.protocol.watches.len());
            for run in runs {
                let Some(log) = run.log.take() else { continue };
                let broken = log.breaks(&machine);
                let broken = broken.map_err(|it| Error::new(self.runner.hide(&it.to_string())))?;
                run.faults.extend(broken.into_iter().map(Fault::of_guard));
                if judged.range(watches..).count() < invariants.rules.len() {
                    judged.extend(invariants.judged(&log, &machine).map(|it| it + watches));
                }
            }
        }
        Ok(self.sort_guards(&judged).1)
    }

    fn take<'s>(
        &'s self,
        step: &'s Step,
        table: &mut Table,
        marks: &mut Marks,
    ) -> Result<(), Halt<'s>> {
        walk_on(
            std::slice::from_ref(step),
            self.runner.protocol,
            table,
            marks,
        )
    }

    fn play_game<'s>(
        &'s self,
        table: &mut Table,
        marks: &mut Marks,
        pace: Pace,
        mut dice: Dice,
    ) -> Result<(), Halt<'s>> {
        let network = table.session.network_mut();
        let until = self.crowd.until.as_ref().map(|it| it.fill(network.scope()));
        network
            .intake_mut()
            .look_for(until.transpose().map_err(Stop::from)?);
        table.session.pacer().barriers().set_suspended(true);
        let left_out = self.left_out_of_load();
        let actions = self.crowd.actions.iter();
        let is_usable: Vec<_> = actions
            .map(|it| it.is_players && !left_out.contains_key(&it.name))
            .collect();
        let mut taken = vec![0; is_usable.len()];
        while !table.session.network().intake().has_last_frame() {
            if Instant::now() >= pace.deadline {
                return Ok(());
            }
            table.scope().set("pick", dice.roll() >> 32);
            let Some(choice) = self.choose(
                &self.weights(&is_usable, &taken),
                None,
                table.session,
                &mut dice,
            ) else {
                await_change(table.session, pace.deadline)?;
                continue;
            };
            taken[choice.action] += 1;
            table.begin_action(pace.think * (50 + dice.below(101) as u32) / 100);
            self.take(self.step_of(choice), table, marks)?;
            // An action that sends nothing takes its time too, so that no table spins.
            table.think_now()?;
        }
        Ok(())
    }
}

/// Waits for a frame or a close, and takes those that come with it.
fn await_change(session: &mut Session, deadline: Instant) -> Result<(), Stop> {
    let network = session.network_mut();
    let state = |network: &Network| (network.intake().frames(), network.players().len());
    let (before, given_up) = (state(network), Instant::now() + PATIENCE);
    network.receive_until(deadline.min(given_up), |network| state(network) != before)?;
    if state(network) == before && given_up < deadline {
        let actual = format!("no frame for {PATIENCE:?}, and no player who can act");
        return Err(Stop::mismatch("the game to go on", actual));
    }
    network.receive_for(Duration::ZERO)?;
    session.send_replies()
}
