//! Runs the scenarios that a server can take, side by side where they may.

use std::time::Instant;

use super::super::outcome::{Outcome, ScenarioFailure, Status, Stop};
use super::super::script::{Demands, Protocol, SIGHTINGS_TO_BELIEVE, Script, Sightings, dry_run};
use super::guards::Judged;
use super::runner::Runner;
use super::session::Session;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::try_map;
use crate::spec::SpecError;
use crate::spec::pattern::Yaml;

/// Of the scenarios that are played again, each on a new process.
const APART_SIDE_BY_SIDE: usize = 8;

/// A scenario that is ready to run.
#[derive(Debug)]
pub struct Job {
    pub decision: String,
    pub name: String,
    pub file: String,
    pub line: usize,
    pub script: Script,
    pub demands: Demands,
}

/// A scenario's own outcome, and one for each watch that it saw breached.
struct Played {
    own: Outcome,
    breaches: Vec<Outcome>,
    judged: Judged,
    /// The server process that it had to itself ended.
    has_killed: bool,
    doubts: Option<Vec<Sightings>>,
}

impl Played {
    fn has_failed(&self) -> bool {
        matches!(self.own.status, Status::Fail(_))
    }
}

/// The outcome of each job in order, and then those of the breaches.
pub fn run_all(jobs: &[&Job], runner: &Runner) -> Result<(Vec<Outcome>, Judged), Error> {
    let (alone, others): (Vec<_>, Vec<_>) =
        (0..jobs.len()).partition(|&job| jobs[job].demands.alone && !runner.isolates());
    let play = |&number: &usize| Ok::<_, Error>((number, jobs[number].play(runner, false)?));
    let mut played = try_map(&others, runner.width(), play)?;
    played.extend(try_map(&alone, 1, play)?);
    played.sort_by_key(|(number, _)| *number);
    let mut played = Vec::from_iter(played.into_iter().map(|(_, played)| played));
    if played.iter().any(Played::has_failed) {
        runner.look_for_death();
    }
    let mut death = runner.death();
    if death.is_some() && find_killers(jobs, &mut played, runner)? {
        death = None;
    }
    let judged = played.iter().flat_map(|it| it.judged.clone()).collect();
    let mut outcomes = gather(played.into_iter());
    if let Some(death) = death {
        blame_death(&mut outcomes[..jobs.len()], &death);
    }
    Ok((outcomes, judged))
}

/// A shared server takes every scenario down with it. So those that failed are played again, each
/// on a process of its own. If that kills one, these plays stand.
fn find_killers(jobs: &[&Job], played: &mut [Played], runner: &Runner) -> Result<bool, Error> {
    let failed = Vec::from_iter((0..jobs.len()).filter(|&number| played[number].has_failed()));
    if failed.len() < 2 || !runner.can_start_another() {
        return Ok(false);
    }
    let play = |&number: &usize| Ok::<_, Error>((number, jobs[number].play(runner, true)?));
    let again = try_map(&failed, APART_SIDE_BY_SIDE, play)?;
    let is_found = again.iter().any(|(_, it)| it.has_killed);
    for (number, apart) in again.into_iter().filter(|_| is_found) {
        played[number] = apart;
    }
    Ok(is_found)
}

/// One leak shows in most scenarios, so only the first breach of each watch is reported.
fn gather(played: impl Iterator<Item = Played>) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let mut breaches: Vec<Outcome> = Vec::new();
    for played in played {
        let mut own = played.own;
        for breach in played.breaches {
            if breach.decision == own.decision && matches!(own.status, Status::Pass) {
                own = breach;
            } else if breaches.iter().all(|seen| seen.decision != breach.decision) {
                breaches.push(breach);
            }
        }
        outcomes.push(own);
    }
    outcomes.extend(breaches);
    outcomes
}

/// A server that ended by itself explains the failures that followed, and is one if none did.
fn blame_death(outcomes: &mut [Outcome], death: &str) {
    let mut explained = false;
    for outcome in outcomes.iter_mut() {
        if let Status::Fail(failure) = &mut outcome.status {
            failure.actual += &format!("; {death}");
            explained = true;
        }
    }
    if let (false, Some(last)) = (explained, outcomes.last_mut()) {
        last.status = Status::Fail(Box::new(ScenarioFailure::of_death(
            &last.file, last.line, death,
        )));
    }
}

impl Job {
    pub fn read(
        protocol: &Protocol,
        decision: &str,
        name: Option<&str>,
        yaml: Yaml,
    ) -> Result<Self, SpecError> {
        let script = protocol.scenario(yaml)?;
        Ok(Self {
            decision: decision.to_owned(),
            name: name.map_or_else(|| format!("line {}", yaml.line), str::to_owned),
            file: yaml.file.to_owned(),
            line: yaml.line,
            demands: dry_run(&script, protocol)?,
            script,
        })
    }

    /// Plays again while a watch cannot tell a leak from chance. Only breaches are kept of that.
    fn play(&self, runner: &Runner, is_apart: bool) -> Result<Played, Error> {
        let mut played = self.play_once(runner, is_apart, Vec::new())?;
        for _ in 1..SIGHTINGS_TO_BELIEVE {
            let Some(doubts) = played.doubts.take() else {
                break;
            };
            let again = self.play_once(runner, is_apart, doubts)?;
            played.doubts = again.doubts;
            played.judged.extend(again.judged);
            for breach in again.breaches {
                if (played.breaches.iter()).all(|seen| seen.decision != breach.decision) {
                    played.breaches.push(breach);
                }
            }
        }
        Ok(played)
    }

    fn play_once(
        &self,
        runner: &Runner,
        is_apart: bool,
        doubts: Vec<Sightings>,
    ) -> Result<Played, Error> {
        let interrupted = || interrupt::requested().then(|| Stop::interrupted().to_string());
        if let Some(reason) = runner.obstacle(&self.demands).or_else(interrupted) {
            return Ok(self.skipped(reason));
        }
        let play = |session: &mut Session| {
            session.network_mut().evidence_mut().carry_on(doubts);
            self.play_in(session)
        };
        match runner.with_session(is_apart || self.demands.restarts, play) {
            Ok((mut played, death)) => {
                if let Some(death) = death {
                    played.has_killed = true;
                    blame_death(std::slice::from_mut(&mut played.own), &death);
                }
                Ok(played)
            }
            Err(error) => interrupted()
                .map(|reason| self.skipped(reason))
                .ok_or(error),
        }
    }

    fn play_in(&self, session: &mut Session) -> Result<Played, Error> {
        let started = Instant::now();
        let status = match session.play(&self.script.steps) {
            Ok(()) => Status::Pass,
            Err(halt) => session.status_after(halt, &self.file, self.line)?,
        };
        let is_at_rest = matches!(status, Status::Pass);
        let evidence = session.network().evidence();
        let breaches = evidence
            .breaches(is_at_rest)?
            .into_iter()
            .map(|(decision, failure)| Outcome {
                decision,
                ..self.outcome(Status::Fail(Box::new(failure)))
            });
        Ok(Played {
            breaches: breaches.collect(),
            judged: evidence.judged(is_at_rest)?,
            has_killed: false,
            doubts: evidence.doubts(),
            own: Outcome {
                millis: started.elapsed().as_millis() as u64,
                warning: session.setting().server.outside_the_clock(),
                tolerance_ms: session.network().time().tolerance_used_ms(),
                ..self.outcome(status)
            },
        })
    }

    fn outcome(&self, status: Status) -> Outcome {
        Outcome {
            decision: self.decision.clone(),
            scenario: self.name.clone(),
            file: self.file.clone(),
            line: self.line,
            millis: 0,
            tolerance_ms: None,
            warning: None,
            status,
        }
    }

    fn skipped(&self, reason: String) -> Played {
        Played {
            own: self.outcome(Status::Skip(reason)),
            breaches: Vec::new(),
            judged: Judged::new(),
            has_killed: false,
            doubts: None,
        }
    }
}
