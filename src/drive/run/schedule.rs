//! Runs the scenarios that a server can take, side by side where they may.

use std::time::{Duration, Instant};

use super::super::outcome::{Outcome, ScenarioFailure, Status, Stop};
use super::super::script::{Demands, Protocol, SIGHTINGS_TO_BELIEVE, Script, Sightings, dry_run};
use super::guards::Judged;
use super::runner::Runner;
use super::session::Session;
use crate::base::error::Error;
use crate::base::jobs::try_map;
use crate::base::{Seed, interrupt};
use crate::spec::SpecError;
use crate::spec::pattern::{Yaml, text_of};

/// Of the scenarios that are played again, each on a new process.
const APART_SIDE_BY_SIDE: usize = 8;
/// Of a scenario with a `suppose`. What comes about once in five is missed once in 5 billion.
const MAX_TRIES: u64 = 100;
const MAX_TRYING_TIME: Duration = Duration::from_secs(300);

/// A scenario that is ready to run.
#[derive(Debug)]
pub struct Job {
    pub decision: String,
    pub name: String,
    pub file: String,
    pub line: usize,
    pub script: Script,
    pub demands: Demands,
    /// Of the server's chance. With none, each play has a new one.
    seed: Option<Seed>,
}

/// A scenario's own outcome, and one for each watch that it saw breached.
struct Played {
    own: Outcome,
    breaches: Vec<Outcome>,
    judged: Judged,
    /// The server process that it had to itself ended.
    has_killed: bool,
    /// It ended at a `suppose`.
    is_unsuited: bool,
    doubts: Option<Vec<Sightings>>,
}

impl Played {
    fn has_failed(&self) -> bool {
        matches!(self.own.status, Status::Fail(_))
    }

    /// Takes what the watches and invariants made of another play of the scenario.
    fn keep_findings_of(&mut self, other: Self) {
        self.judged.extend(other.judged);
        for breach in other.breaches {
            if (self.breaches.iter()).all(|seen| seen.decision != breach.decision) {
                self.breaches.push(breach);
            }
        }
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
        let read_seed = |at: Yaml| (text_of(&at.json()).parse()).map_err(|it: String| at.error(it));
        Ok(Self {
            seed: yaml.get("seed").map(read_seed).transpose()?,
            decision: decision.to_owned(),
            name: name.map_or_else(|| format!("line {}", yaml.line), str::to_owned),
            file: yaml.file.to_owned(),
            line: yaml.line,
            demands: dry_run(&script, protocol)?,
            script,
        })
    }

    /// Plays under one seed after another, until chance suits the scenario's `suppose` steps.
    fn play(&self, runner: &Runner, is_apart: bool) -> Result<Played, Error> {
        let any = || getrandom::u32().map_err(|it| Error::new(it.to_string()));
        let seed = (self.seed).map_or_else(|| any().map(|it| Seed(it.into())), Ok)?;
        let (started, mut tries) = (Instant::now(), 1);
        let mut played = self.play_past_doubt(runner, is_apart, seed)?;
        while let (true, Status::Skip(last)) = (played.is_unsuited, &mut played.own.status) {
            if tries == MAX_TRIES || started.elapsed() > MAX_TRYING_TIME {
                *last = format!("its `suppose` held in none of {tries} tries; the last {last}");
                break;
            }
            let seed = Seed(seed.0.wrapping_add(tries));
            let earlier =
                std::mem::replace(&mut played, self.play_past_doubt(runner, is_apart, seed)?);
            played.keep_findings_of(earlier);
            tries += 1;
        }
        Ok(played)
    }

    /// Plays again while a watch cannot tell a leak from chance. Only breaches are kept of that.
    fn play_past_doubt(
        &self,
        runner: &Runner,
        is_apart: bool,
        seed: Seed,
    ) -> Result<Played, Error> {
        let mut played = self.play_once(runner, is_apart, seed, Vec::new())?;
        for again in 1..SIGHTINGS_TO_BELIEVE {
            let Some(doubts) = played.doubts.take().filter(|_| !played.is_unsuited) else {
                break;
            };
            let seed = Seed(seed.0.wrapping_add(again as u64));
            let mut again = self.play_once(runner, is_apart, seed, doubts)?;
            played.doubts = again.doubts.take();
            played.keep_findings_of(again);
        }
        for outcome in played.breaches.iter_mut().chain([&mut played.own]) {
            let has_failed = matches!(outcome.status, Status::Fail(_));
            outcome.seed = (has_failed && runner.is_seeded()).then_some(seed);
        }
        Ok(played)
    }

    fn play_once(
        &self,
        runner: &Runner,
        is_apart: bool,
        seed: Seed,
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
        match runner.with_session(is_apart || self.demands.restarts, seed, play) {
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
        let walked = session.play(&self.script.steps);
        let is_unsuited = (walked.as_ref()).is_err_and(|it| matches!(it.stop, Stop::Unsuited(_)));
        let status = match walked {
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
            is_unsuited,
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
            seed: None,
            status,
        }
    }

    fn skipped(&self, reason: String) -> Played {
        Played {
            own: self.outcome(Status::Skip(reason)),
            breaches: Vec::new(),
            judged: Judged::new(),
            has_killed: false,
            is_unsuited: false,
            doubts: None,
        }
    }
}
