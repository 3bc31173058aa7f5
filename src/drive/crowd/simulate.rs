//! Seeded runs: players act, stall, drop, race and return, under the watches and invariants.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::super::Clock;
use super::super::outcome::{Failure, Status, Stop};
use super::super::run::Session;
use super::super::run::guards::Judged;
use super::super::script::{Body, Halt, Marks, SIGHTINGS_TO_BELIEVE, Sightings, Step, walk_on};
use super::choice::Deed;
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

/// One step of a run: a deed, or two that race.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub deeds: Vec<Deed>,
    /// The value of `$pick`.
    pub pick: u64,
}

pub struct Run {
    /// Those that were taken, the failing one included.
    pub beats: Vec<Beat>,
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
    pub failure: Failure,
    pub actions: usize,
    pub shrunk_actions: usize,
    /// YAML, to paste under a decision.
    pub scenario: String,
    /// How often that scenario was played, and how often it failed.
    pub replays: usize,
    pub failed_replays: usize,
}

impl Driver<'_> {
    /// `on_finish` is called as each run ends.
    pub fn simulate(
        &self,
        seeds: &[Seed],
        length: usize,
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
        let runs = try_map(seeds, width, |&seed| {
            self.generate(seed, length, &is_usable)
                .inspect(|_| on_finish())
        })?;

        let beats = || runs.iter().flat_map(|run| &run.beats);
        let mut taken = vec![0; actions.len()];
        beats()
            .flat_map(|beat| &beat.deeds)
            .for_each(|deed| taken[deed.action] += 1);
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
        let failure = failure.map(|(seed, run, fault)| self.explain(seed, &run.beats, fault));
        Ok(Simulated {
            clock: self.runner.clock.name(),
            reached,
            races: beats().filter(|beat| beat.deeds.len() > 1).count() as u64,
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

    fn generate(&self, seed: Seed, length: usize, is_usable: &[bool]) -> Result<Run, Error> {
        let actions = &self.crowd.actions;
        let mut dice = Dice::for_play(seed.0, 0);
        // A run ends with its longest wait, in which what is still under way can finish.
        let waits =
            (0..actions.len()).filter(|&action| actions[action].is_wait() && is_usable[action]);
        let rest = waits.max_by_key(|&action| self.demands.actions[action].duration_ms);
        let mut rest = rest.map(|action| Deed { action, player: 0 });
        let is_usable = &self.subset(is_usable, &mut dice);
        let (mut taken, mut left) = (vec![0; actions.len()], length);
        self.play(|session| {
            let weights = self.weights(is_usable, &taken);
            let first = (left > 0)
                .then(|| self.choose(&weights, None, session, &mut dice))
                .flatten();
            let Some(first) = first else {
                left = 0;
                return rest.take().map(|deed| Beat {
                    deeds: vec![deed],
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
            second.iter().for_each(|deed| taken[deed.action] += 1);
            Some(Beat {
                deeds: [first].into_iter().chain(second).collect(),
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
        first: Deed,
        is_debut: bool,
        weights: Vec<u64>,
        session: &Session,
        dice: &mut Dice,
    ) -> Option<Deed> {
        if dice.below(if is_debut { DEBUT_RACE_ODDS } else { RACE_ODDS }) > 0 {
            return None;
        }
        let mut same = vec![0; weights.len()];
        same[first.action] = weights[first.action] * u64::from(is_debut || dice.below(2) == 0);
        let mut twin = || self.choose(&same, Some(first), session, dice);
        let twin = twin()
            .filter(|deed| deed.player != first.player)
            .or_else(twin);
        twin.or_else(|| self.choose(&weights, Some(first), session, dice))
    }

    pub(super) fn replay(&self, beats: &[Beat]) -> Result<Run, Error> {
        self.play(self.follow(beats))
    }

    /// Leaves out the beats that are not possible when their turn comes.
    fn follow(&self, beats: &[Beat]) -> impl FnMut(&Session) -> Option<Beat> {
        let mut beats = beats.iter();
        move |session| {
            beats
                .find(|beat| self.are_possible(&beat.deeds, session))
                .cloned()
        }
    }

    /// Plays the same beats again while a watch cannot tell a leak from chance.
    fn play(&self, next: impl FnMut(&Session) -> Option<Beat>) -> Result<Run, Error> {
        let mut run = self.play_once(next, Vec::new())?;
        for _ in 1..SIGHTINGS_TO_BELIEVE {
            let Some(doubts) = run.doubts.take().filter(|_| run.fault.is_none()) else {
                break;
            };
            let again = self.play_once(self.follow(&run.beats), doubts)?;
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
        mut next: impl FnMut(&Session) -> Option<Beat>,
        doubts: Vec<Sightings>,
    ) -> Result<Run, Error> {
        let (mut run, death) = self.runner.with_session(self.restarts(), |session| {
            session.carry_on(doubts);
            let mut beats = Vec::new();
            let fault = self.play_in(session, |session| {
                next(session).inspect(|beat| beats.push(beat.clone()))
            })?;
            Ok(Run {
                beats,
                judged: session.judged(fault.is_none())?,
                fault,
                doubts: session.doubts(),
            })
        })?;
        if let Some(death) = death.or_else(|| self.runner.death()) {
            let failure = Failure {
                timeline: run.fault.map(|it| it.failure.timeline).unwrap_or_default(),
                ..Failure::of_death(&self.crowd.start.file, self.crowd.start.line, &death)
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
        mut next: impl FnMut(&Session) -> Option<Beat>,
    ) -> Result<Option<Fault>, Error> {
        if let Err(halt) = session.begin() {
            return self.fault_of(halt, session);
        }
        let (mut steps, mut marks) = (vec![self.crowd.start.clone()], Marks::default());
        loop {
            let walked = walk_on(&steps, self.runner.protocol, session, &mut marks);
            let walked = walked.and_then(|()| Ok(await_frames(session)?));
            if let Some((decision, failure)) = session.breaches(walked.is_ok())?.into_iter().next()
            {
                let decision = Some(decision);
                return Ok(Some(Fault { decision, failure }));
            }
            if let Err(halt) = walked {
                return self.fault_of(halt, session);
            }
            match next(session) {
                Some(beat) => steps = self.steps_of(&beat),
                None => {
                    let halt = session.require_life().err().map(Halt::from);
                    return halt.map_or(Ok(None), |halt| self.fault_of(halt, session));
                }
            }
        }
    }

    fn steps_of(&self, beat: &Beat) -> Vec<Step> {
        let mut steps: Vec<_> = beat
            .deeds
            .iter()
            .map(|&deed| self.step_of(deed).clone())
            .collect();
        if steps.len() > 1 {
            steps = vec![self.crowd.step("together", Body::Together(steps))];
        }
        steps.insert(0, self.crowd.pick(beat.pick));
        steps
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

fn await_frames(session: &mut Session) -> Result<(), Stop> {
    match session.has_barrier() {
        true => session.settle(),
        false => session.receive_until(Instant::now() + ARRIVAL_WAIT, |_| false),
    }
}
