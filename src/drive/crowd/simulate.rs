//! Seeded runs: players act, stall, drop, race and return, under the watches and invariants.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::super::Clock;
use super::super::outcome::{ScenarioFailure, Status};
use super::super::run::Session;
use super::super::run::guards::Judged;
use super::super::script::{Body, Halt, Marks, SIGHTINGS_TO_BELIEVE, Sightings, Step, walk_on};
use super::choice::ActionChoice;
use super::{Driver, Fault};
use crate::base::error::Error;
use crate::base::jobs::{cores, try_map};
use crate::base::{Dice, Seed, interrupt};

/// One in this many of the players' actions races another.
const RACE_ODDS: usize = 4;
const DEBUT_RACE_ODDS: usize = 2;
/// An action is absent from one run in this many.
const ABSENCE_ODDS: usize = 3;
/// Divisible by every length up to 10, so that each item of a short list is as likely.
const PICKS: usize = 2520;
/// On the wall clock, an action that takes longer is left out.
const LONGEST_REAL_MS: u64 = 5000;
/// With no barrier, the time that frames get to arrive before the next choice.
const ARRIVAL_WAIT: Duration = Duration::from_millis(50);

/// One step of a run: an action, or two that race.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrowdStep {
    pub choices: Vec<ActionChoice>,
    /// The value of `$pick`.
    pub pick: u64,
}

pub struct CrowdRun {
    /// Those that were taken, the failing one included.
    pub steps: Vec<CrowdStep>,
    pub fault: Option<Fault>,
    judged: Judged,
    doubts: Option<Vec<Sightings>>,
}

#[derive(Serialize)]
pub struct Simulated {
    pub clock: &'static str,
    /// How often each action was taken.
    pub reached: BTreeMap<String, u64>,
    pub races: u64,
    /// The actions that this server or clock does not allow, with the reasons.
    pub left_out: BTreeMap<String, String>,
    /// The decisions of the watches and invariants that had something to judge, and of the others.
    pub checked: Vec<String>,
    pub unchecked: Vec<String>,
    /// Why each of `unchecked`, and each action that was never taken, is untested.
    pub untested: BTreeMap<String, String>,
    /// The stack traces that the server wrote.
    pub warnings: Vec<String>,
    pub failed_runs: u64,
    /// That of the lowest seed.
    pub failure: Option<Found>,
}

#[derive(Serialize)]
pub struct Found {
    pub seed: Seed,
    pub decision: Option<String>,
    #[serde(flatten)]
    pub failure: ScenarioFailure,
    pub actions: usize,
    pub shrunk_actions: usize,
    /// YAML, to paste under a decision.
    pub scenario: String,
    /// How often that scenario was played, and how often it failed.
    pub replays: usize,
    pub failed_replays: usize,
}

impl Driver<'_> {
    /// No more than `jobs` runs are under way at once. `on_finish` is called as each ends.
    pub fn simulate(
        &self,
        seeds: &[Seed],
        length: usize,
        jobs: usize,
        on_finish: impl Fn() + Sync,
    ) -> Result<Simulated, Error> {
        let actions = &self.crowd.actions;
        let obstacles = Vec::from_iter((0..actions.len()).map(|action| self.obstacle(action)));
        let is_usable = Vec::from_iter(obstacles.iter().map(Option::is_none));
        let is_alone = self.demands.all().any(|it| it.alone) && !self.runner.isolates();
        let width = match (is_alone, self.restarts()) {
            (true, _) => 1,
            (_, true) => self.runner.width().min(cores()),
            _ => self.runner.width(),
        };
        let runs = try_map(seeds, width.min(jobs), |&seed| {
            self.generate(seed, length, &is_usable)
                .inspect(|_| on_finish())
        })?;

        let steps = || runs.iter().flat_map(|run| &run.steps);
        let mut taken = vec![0; actions.len()];
        steps()
            .flat_map(|step| &step.choices)
            .for_each(|choice| taken[choice.action] += 1);
        let mut failed = seeds
            .iter()
            .zip(&runs)
            .filter_map(|(&seed, run)| Some((seed, run, run.fault.as_ref()?)));
        let failed_runs = failed.clone().count() as u64;
        let has_played = actions
            .iter()
            .zip(&taken)
            .any(|(action, &taken)| action.is_players && taken > 0);
        if failed_runs == 0 && !has_played {
            return Err(Error::new(
                "no player could take any action, so nothing was tested: see the `gets` that each sequence begins with",
            ));
        }
        let names = || actions.iter().map(|action| action.name.clone());
        let is_chosen = |action: usize| is_usable[action] && actions[action].weight > 0;
        let judged = runs.iter().flat_map(|run| run.judged.clone());
        let (checked, mut untested) = self.sort_guards(&judged.collect());
        let unchecked = untested.keys().cloned().collect();
        let reached: BTreeMap<_, _> = (names().zip(taken).enumerate())
            .filter_map(|(action, row)| is_chosen(action).then_some(row))
            .collect();
        let left_out: BTreeMap<_, _> = (names().zip(obstacles))
            .filter_map(|(name, why)| Some((name, why?)))
            .collect();
        for (name, _) in reached.iter().filter(|&(_, &times)| times == 0) {
            let lack =
                "it was never taken: give more --runs, or see the `gets` that it begins with";
            untested.insert(name.clone(), lack.into());
        }
        untested.extend(left_out.clone());
        let failure = failed.next();
        let failure = failure.map(|(seed, run, fault)| self.explain(seed, &run.steps, fault));
        Ok(Simulated {
            clock: self.runner.clock.name(),
            reached,
            races: steps().filter(|step| step.choices.len() > 1).count() as u64,
            left_out,
            checked,
            unchecked,
            untested,
            failed_runs,
            failure: failure.transpose()?,
            warnings: self.finish(),
        })
    }

    fn obstacle(&self, action: usize) -> Option<String> {
        let demands = &self.demands.actions[action];
        let is_slow = self.runner.clock == Clock::Real && demands.duration_ms > LONGEST_REAL_MS;
        let slow =
            || is_slow.then(|| "it takes over 5 s, and the server has no virtual clock".into());
        slow().or_else(|| self.runner.obstacle(demands))
    }

    fn restarts(&self) -> bool {
        self.demands
            .all()
            .any(|it| it.restarts && self.runner.obstacle(it).is_none())
    }

    fn generate(&self, seed: Seed, length: usize, is_usable: &[bool]) -> Result<CrowdRun, Error> {
        let actions = &self.crowd.actions;
        let mut dice = Dice::for_play(seed.0, 0);
        // A run ends with its longest wait, in which what is still under way can finish.
        let waits =
            (0..actions.len()).filter(|&action| actions[action].is_wait() && is_usable[action]);
        let rest = waits.max_by_key(|&action| self.demands.actions[action].duration_ms);
        let mut rest = rest.map(|action| ActionChoice { action, player: 0 });
        let is_usable = &self.subset(is_usable, &mut dice);
        let (mut taken, mut left) = (vec![0; actions.len()], length);
        self.play(seed, |session| {
            let weights = self.weights(is_usable, &taken);
            let first = (left > 0)
                .then(|| self.choose(&weights, None, session, &mut dice))
                .flatten();
            let Some(first) = first else {
                left = 0;
                return rest.take().map(|choice| CrowdStep {
                    choices: vec![choice],
                    pick: 0,
                });
            };
            left -= 1;
            taken[first.action] += 1;
            let second = self.rival(
                first,
                taken[first.action] == 1,
                self.weights(is_usable, &taken),
                session,
                &mut dice,
            );
            second.iter().for_each(|choice| taken[choice.action] += 1);
            Some(CrowdStep {
                choices: [first].into_iter().chain(second).collect(),
                pick: dice.below(PICKS) as u64,
            })
        })
    }

    /// Each run does without some actions, since one can keep another from ever mattering, as a
    /// resignation does to the late game. The players' main action and their ways back stay.
    fn subset(&self, is_usable: &[bool], dice: &mut Dice) -> Vec<bool> {
        let actions = &self.crowd.actions;
        let is_return = |action: usize| self.demands.actions[action].connects;
        let main = (0..actions.len())
            .filter(|&action| is_usable[action] && actions[action].is_players && !is_return(action))
            .max_by_key(|&action| actions[action].weight);
        let mut is_kept =
            |action| dice.below(ABSENCE_ODDS) > 0 || Some(action) == main || is_return(action);
        (0..actions.len())
            .map(|action| is_kept(action) && is_usable[action])
            .collect()
    }

    /// What races `first`, if anything does. Most races are two players after one thing, and many
    /// things can happen only once, so an action's debut in a run is the likeliest to meet its twin.
    fn rival(
        &self,
        first: ActionChoice,
        is_debut: bool,
        weights: Vec<u64>,
        session: &Session,
        dice: &mut Dice,
    ) -> Option<ActionChoice> {
        if dice.below(if is_debut { DEBUT_RACE_ODDS } else { RACE_ODDS }) > 0 {
            return None;
        }
        let mut same = vec![0; weights.len()];
        same[first.action] = weights[first.action] * u64::from(is_debut || dice.below(2) == 0);
        let mut twin = || self.choose(&same, Some(first), session, dice);
        let twin = twin()
            .filter(|choice| choice.player != first.player)
            .or_else(twin);
        twin.or_else(|| self.choose(&weights, Some(first), session, dice))
    }

    pub(super) fn replay(&self, seed: Seed, steps: &[CrowdStep]) -> Result<CrowdRun, Error> {
        self.play(seed, self.follow(steps))
    }

    /// Leaves out the steps that are not possible when their turn comes.
    fn follow(&self, steps: &[CrowdStep]) -> impl FnMut(&Session) -> Option<CrowdStep> {
        let mut steps = steps.iter();
        move |session| {
            steps
                .find(|step| self.are_possible(&step.choices, session))
                .cloned()
        }
    }

    /// Plays the same steps again, under the next seeds, while a watch cannot tell a leak from chance.
    fn play(
        &self,
        seed: Seed,
        next: impl FnMut(&Session) -> Option<CrowdStep>,
    ) -> Result<CrowdRun, Error> {
        let mut run = self.play_once(seed, next, Vec::new())?;
        for again in 1..SIGHTINGS_TO_BELIEVE {
            let Some(doubts) = run.doubts.take().filter(|_| run.fault.is_none()) else {
                break;
            };
            let seed = Seed(seed.0.wrapping_add(again as u64));
            let again = self.play_once(seed, self.follow(&run.steps), doubts)?;
            if (again.fault.as_ref()).is_some_and(|fault| fault.decision.is_some()) {
                return Ok(again);
            }
            run.doubts = again.doubts;
            run.judged.extend(again.judged);
        }
        Ok(run)
    }

    fn play_once(
        &self,
        seed: Seed,
        mut next: impl FnMut(&Session) -> Option<CrowdStep>,
        doubts: Vec<Sightings>,
    ) -> Result<CrowdRun, Error> {
        let (mut run, death) = self.runner.with_session(self.restarts(), seed, |session| {
            session.network_mut().evidence_mut().carry_on(doubts);
            let mut steps = Vec::new();
            let fault = self.play_in(session, |session| {
                next(session).inspect(|step| steps.push(step.clone()))
            })?;
            let evidence = session.network().evidence();
            Ok(CrowdRun {
                steps,
                judged: evidence.judged(fault.is_none())?,
                fault,
                doubts: evidence.doubts(),
            })
        })?;
        if let Some(death) = death.or_else(|| self.runner.death()) {
            let failure = ScenarioFailure {
                timeline: run.fault.map(|it| it.failure.timeline).unwrap_or_default(),
                ..ScenarioFailure::of_death(&self.crowd.start.file, self.crowd.start.line, &death)
            };
            run.fault = Some(Fault {
                decision: None,
                failure,
            });
        }
        Ok(run)
    }

    fn play_in(
        &self,
        session: &mut Session,
        mut next: impl FnMut(&Session) -> Option<CrowdStep>,
    ) -> Result<Option<Fault>, Error> {
        if let Err(halt) = session.begin() {
            return self.fault_of(halt, session);
        }
        let (mut script, mut marks) = (vec![self.crowd.start.clone()], Marks::default());
        loop {
            let walked = walk_on(&script, self.runner.protocol, session, &mut marks);
            let walked = walked.and_then(|()| Ok(session.take_what_is_due(ARRIVAL_WAIT)?));
            let breaches = session.network().evidence().breaches(walked.is_ok())?;
            if let Some(breach) = breaches.into_iter().next() {
                return Ok(Some(Fault::of_guard(breach)));
            }
            if let Err(halt) = walked {
                return self.fault_of(halt, session);
            }
            match next(session) {
                Some(step) => script = self.script_of(&step),
                None => {
                    let halt = session.network().require_life().err().map(Halt::from);
                    return halt.map_or(Ok(None), |halt| self.fault_of(halt, session));
                }
            }
        }
    }

    fn script_of(&self, step: &CrowdStep) -> Vec<Step> {
        let mut script: Vec<_> = step
            .choices
            .iter()
            .map(|&choice| self.step_of(choice).clone())
            .collect();
        if script.len() > 1 {
            script = vec![self.crowd.step("together", Body::Together(script))];
        }
        script.insert(0, self.crowd.pick(step.pick));
        script
    }

    /// `None` for a run that has used up its time on the wall clock.
    pub(super) fn fault_of(&self, halt: Halt, session: &Session) -> Result<Option<Fault>, Error> {
        match session.status_after(halt, &self.crowd.start.file, self.crowd.start.line)? {
            Status::Fail(failure) => Ok(Some(Fault {
                decision: None,
                failure: *failure,
            })),
            _ if interrupt::requested() => Err(Error::new("interrupted")),
            _ => Ok(None),
        }
    }
}
