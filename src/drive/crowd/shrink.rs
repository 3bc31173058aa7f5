//! Cuts a failing run down to the few actions that fail in the same way, and writes them as a scenario.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::outcome::Status;
use super::super::run::{Job, run_all};
use super::choice::ActionChoice;
use super::simulate::{CrowdStep, Found};
use super::{Driver, Fault};
use crate::base::Seed;
use crate::base::error::Error;
use crate::spec::Node;
use crate::spec::pattern::Yaml;

const MAX_ATTEMPTS: usize = 300;
const MAX_TIME: Duration = Duration::from_secs(120);
/// The values of `$pick` that are tried in place of a larger one.
const SMALL_PICKS: u64 = 6;
const REPLAYS: usize = 3;
const SCENARIO_FILE: &str = "the scenario that simulate found";

struct Shrinker<'d, 'a> {
    driver: &'d Driver<'a>,
    beats: Vec<CrowdStep>,
    fault: Fault,
    attempts: usize,
    started: Instant,
}

impl Fault {
    /// The same decision, or else the same innermost step, whoever took it.
    fn is_like(&self, other: &Self) -> bool {
        fn kind(fault: &Fault) -> (Option<&str>, Option<&str>) {
            (
                fault.decision.as_deref(),
                fault.failure.step.rsplit(" > ").next(),
            )
        }
        kind(self) == kind(other)
    }
}

impl Shrinker<'_, '_> {
    /// Takes the run that `edit` makes, if it still fails.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<CrowdStep>)) -> Result<bool, Error> {
        let mut beats = self.beats.clone();
        edit(&mut beats);
        let is_spent = self.attempts >= MAX_ATTEMPTS || self.started.elapsed() > MAX_TIME;
        // Nothing can be replayed on a shared server that has died.
        if beats == self.beats || is_spent || self.driver.death().is_some() {
            return Ok(false);
        }
        self.attempts += 1;
        let run = self.driver.replay(&beats)?;
        let Some(fault) = run.fault.filter(|fault| fault.is_like(&self.fault)) else {
            return Ok(false);
        };
        (self.beats, self.fault) = (run.steps, fault);
        Ok(true)
    }

    fn shrink(&mut self) -> Result<(), Error> {
        self.attempt(|beats| beats.iter_mut().for_each(|beat| beat.pick = 0))?;
        loop {
            let before = self.beats.clone();
            self.remove_beats()?;
            for index in 0..self.beats.len() {
                self.simplify(index)?;
            }
            if self.beats == before {
                return Ok(());
            }
        }
    }

    fn remove_beats(&mut self) -> Result<(), Error> {
        let mut size = self.beats.len().saturating_sub(1).max(1);
        loop {
            let mut start = 0;
            while start < self.beats.len() {
                let end = (start + size).min(self.beats.len());
                if !self.attempt(|beats| drop(beats.drain(start..end)))? {
                    start += size;
                }
            }
            if size == 1 {
                return Ok(());
            }
            size = (size / 2).min(self.beats.len()).max(1);
        }
    }

    fn simplify(&mut self, index: usize) -> Result<(), Error> {
        let Some(beat) = self.beats.get(index).cloned() else {
            return Ok(());
        };
        let single = |choice| CrowdStep {
            choices: vec![choice],
            ..beat
        };
        let mut simpler = Vec::new();
        if let [first, second] = beat.choices[..] {
            simpler.extend([
                vec![single(first)],
                vec![single(second)],
                vec![single(first), single(second)],
            ]);
        }
        let picks = 0..beat.pick.min(SMALL_PICKS);
        simpler.extend(picks.map(|pick| {
            vec![CrowdStep {
                pick,
                ..beat.clone()
            }]
        }));
        let (actions, demands) = (&self.driver.crowd.actions, &self.driver.demands.actions);
        let choice = beat.choices[0];
        let is_shorter_wait = |&action: &usize| {
            actions[choice.action].is_wait()
                && actions[action].is_wait()
                && demands[action].duration_ms < demands[choice.action].duration_ms
        };
        let waits = (0..actions.len()).filter(is_shorter_wait);
        simpler.extend(waits.map(|action| vec![single(ActionChoice { action, ..choice })]));
        for replacement in simpler {
            if self.attempt(|beats| drop(beats.splice(index..=index, replacement)))? {
                break;
            }
        }
        Ok(())
    }
}

impl Driver<'_> {
    pub(super) fn explain(
        &self,
        seed: Seed,
        beats: &[CrowdStep],
        fault: &Fault,
    ) -> Result<Found, Error> {
        let mut shrinker = Shrinker {
            driver: self,
            beats: beats.to_vec(),
            fault: fault.clone(),
            attempts: 0,
            started: Instant::now(),
        };
        shrinker.shrink()?;
        let scenario = self.scenario(seed, &shrinker.beats);
        let replays = if self.death().is_some() { 0 } else { REPLAYS };
        let count = |beats: &[CrowdStep]| beats.iter().map(|beat| beat.choices.len()).sum();
        let mut failure = shrinker.fault.failure;
        // The last words of a shared server may hold the credentials of any run.
        failure.actual = self.runner.hide(&failure.actual);
        Ok(Found {
            seed,
            decision: shrinker.fault.decision,
            failure,
            actions: count(beats),
            shrunk_actions: count(&shrinker.beats),
            failed_replays: self.failures_of(&scenario, replays)?,
            replays,
            scenario,
        })
    }

    fn scenario(&self, seed: Seed, beats: &[CrowdStep]) -> String {
        let mut steps = vec![format!("- {}", in_yaml(&self.crowd.start.phrase))];
        let mut pick = 0;
        for beat in beats {
            if std::mem::replace(&mut pick, beat.pick) != beat.pick {
                steps.push(format!("- let: {{pick: {pick}}}"));
            }
            let is_race = beat.choices.len() > 1;
            steps.extend(is_race.then(|| "- together:".to_owned()));
            let indent = if is_race { "    " } else { "" };
            let phrases = beat
                .choices
                .iter()
                .map(|&choice| in_yaml(&self.step_of(choice).phrase));
            steps.extend(phrases.map(|phrase| format!("{indent}- {phrase}")));
        }
        let steps: String = steps
            .iter()
            .flat_map(|step| ["      ", step, "\n"])
            .collect();
        format!("scenarios:\n  - name: found by simulate, from seed {seed}\n    steps:\n{steps}")
    }

    /// Plays the text itself, as `check` would.
    fn failures_of(&self, scenario: &str, times: usize) -> Result<usize, Error> {
        let node = Node::parse(scenario, SCENARIO_FILE, 1)?;
        let listed = Yaml::new(SCENARIO_FILE, &node).required("scenarios")?;
        // What was found is still worth showing if it does not stand as a scenario.
        let jobs = listed
            .each(|scenario| Job::read(self.runner.protocol, "", None, scenario))
            .unwrap_or_default();
        let mut failures = 0;
        for _ in 0..times {
            let (outcomes, _) = run_all(&Vec::from_iter(&jobs), &self.runner)?;
            failures += usize::from(
                outcomes
                    .iter()
                    .any(|it| matches!(it.status, Status::Fail(_))),
            );
        }
        Ok(failures)
    }
}

fn in_yaml(phrase: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " ,.$_-".contains(c);
    match phrase.starts_with(char::is_alphabetic)
        && phrase.contains(' ')
        && phrase.chars().all(is_plain)
    {
        true => phrase.to_owned(),
        false => Value::from(phrase).to_string(),
    }
}
