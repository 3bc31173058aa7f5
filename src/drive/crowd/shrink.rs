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
use crate::base::shrink::{Edit, Shrinker, changing, dropping, replacing, runs};
use crate::spec::Node;
use crate::spec::pattern::Yaml;

const SHRINKER: Shrinker = Shrinker::in_rounds(300);
const MAX_TIME: Duration = Duration::from_secs(120);
/// The values of `$pick` that are tried in place of a larger one.
const SMALL_PICKS: u64 = 6;
const REPLAYS: usize = 3;
const SCENARIO_FILE: &str = "the scenario that simulate found";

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

impl Driver<'_> {
    /// The fewest and simplest steps found that fail in the same way, and how they fail.
    fn shrink(
        &self,
        seed: Seed,
        steps: &[CrowdStep],
        mut fault: Fault,
    ) -> Result<(Vec<CrowdStep>, Fault), Error> {
        let started = Instant::now();
        let still_fails = |smallest: &Vec<CrowdStep>, steps: Vec<CrowdStep>| {
            // Nothing can be replayed on a shared server that has died.
            if started.elapsed() > MAX_TIME || self.death().is_some() {
                return Ok(None);
            }
            let run = self.replay(seed, &steps)?;
            let is_progress = |found: &Fault| found.is_like(&fault) && run.steps != *smallest;
            Ok::<_, Error>(run.fault.filter(is_progress).map(|found| {
                fault = found;
                run.steps
            }))
        };
        let edits = |steps: &Vec<CrowdStep>| {
            let length = steps.len();
            let no_picks = changing(|steps: &mut Vec<CrowdStep>| {
                steps.iter_mut().for_each(|step| step.pick = 0)
            });
            let shorter = runs(length, length.saturating_sub(1).max(1)).map(dropping);
            let simpler = (0..length).flat_map(|place| self.simpler(place));
            std::iter::once(no_picks).chain(shorter).chain(simpler)
        };
        Ok((
            SHRINKER.try_shrink(steps.to_vec(), edits, still_fails)?,
            fault,
        ))
    }

    /// A race taken apart, a smaller `$pick`, or a shorter wait.
    fn simpler(&self, place: usize) -> Vec<Edit<'_, Vec<CrowdStep>>> {
        let alone = |choice, step: &CrowdStep| CrowdStep {
            choices: vec![choice],
            ..*step
        };
        let apart = [0..1, 1..2, 0..2].map(|kept| {
            replacing(place, move |step: &CrowdStep| {
                let choices = (step.choices.len() == 2).then(|| &step.choices[kept.clone()])?;
                Some(choices.iter().map(|&choice| alone(choice, step)).collect())
            })
        });
        let picks = (0..SMALL_PICKS).map(|pick| {
            replacing(place, move |step: &CrowdStep| {
                (pick < step.pick).then(|| {
                    vec![CrowdStep {
                        pick,
                        ..step.clone()
                    }]
                })
            })
        });
        let (actions, demands) = (&self.crowd.actions, &self.demands.actions);
        let waits = (0..actions.len()).filter(|&action| actions[action].is_wait());
        let waits = waits.map(|action| {
            replacing(place, move |step: &CrowdStep| {
                let choice = step.choices[0];
                let is_shorter = actions[choice.action].is_wait()
                    && demands[action].duration_ms < demands[choice.action].duration_ms;
                is_shorter.then(|| vec![alone(ActionChoice { action, ..choice }, step)])
            })
        });
        apart.into_iter().chain(picks).chain(waits).collect()
    }

    pub(super) fn explain(
        &self,
        seed: Seed,
        steps: &[CrowdStep],
        fault: &Fault,
    ) -> Result<Found, Error> {
        let (smallest, fault) = self.shrink(seed, steps, fault.clone())?;
        let scenario = self.scenario(seed, &smallest);
        let replays = if self.death().is_some() { 0 } else { REPLAYS };
        let count = |steps: &[CrowdStep]| steps.iter().map(|step| step.choices.len()).sum();
        let mut failure = fault.failure;
        // The last words of a shared server may hold the credentials of any run.
        failure.actual = self.runner.hide(&failure.actual);
        Ok(Found {
            seed,
            decision: fault.decision,
            failure,
            actions: count(steps),
            shrunk_actions: count(&smallest),
            failed_replays: self.failures_of(&scenario, replays)?,
            replays,
            scenario,
        })
    }

    fn scenario(&self, seed: Seed, steps: &[CrowdStep]) -> String {
        let mut lines = vec![format!("- {}", in_yaml(&self.crowd.start.phrase))];
        let mut pick = 0;
        for step in steps {
            if std::mem::replace(&mut pick, step.pick) != step.pick {
                lines.push(format!("- let: {{pick: {pick}}}"));
            }
            let is_race = step.choices.len() > 1;
            lines.extend(is_race.then(|| "- together:".to_owned()));
            let indent = if is_race { "    " } else { "" };
            let phrases = step
                .choices
                .iter()
                .map(|&choice| in_yaml(&self.step_of(choice).phrase));
            lines.extend(phrases.map(|phrase| format!("{indent}- {phrase}")));
        }
        let steps: String = lines
            .iter()
            .flat_map(|step| ["      ", step, "\n"])
            .collect();
        let key = match self.runner.is_seeded() {
            true => format!("    seed: {seed}\n"),
            false => String::new(),
        };
        format!(
            "scenarios:\n  - name: found by simulate, from seed {seed}\n{key}    steps:\n{steps}"
        )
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
