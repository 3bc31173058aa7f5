//! Runs the examples that are written for other options of the decisions that vary.

use serde_json::{Map, Value};

use super::programs::Programs;
use super::result::{Check, Failure};
use crate::adapter::DEFAULT_TIMEOUT;
use crate::base::error::Error;
use crate::project::{GameChoice, Harness};
use crate::spec::{Decision, Example, Variety, show_setting};

/// The examples of one setting, each with the place of its decision in the report.
type Group<'a> = (Map<String, Value>, Vec<(usize, &'a Decision, &'a Example)>);

fn groups<'a>(harness: &Harness<'a>, report: &Check) -> Vec<Group<'a>> {
    let (variety, mut groups) = (
        Variety::of(harness.spec, harness.values),
        Vec::<Group>::new(),
    );
    let tested = report.decisions.iter().enumerate();
    let decisions = tested.filter_map(|(place, it)| Some((place, harness.spec.decision(&it.id)?)));
    for (place, decision) in decisions {
        for example in &decision.examples {
            let mut setting = decision.conditions(example);
            setting.retain(|id, value| harness.values.get(id) != Some(value));
            let is_open = |id: &String| {
                let named = harness.spec.decision(id);
                named.is_some_and(|named| variety.open().any(|(open, _)| open == named.id))
            };
            if setting.is_empty() || !setting.keys().all(is_open) {
                continue;
            }
            match groups.iter_mut().find(|(other, _)| *other == setting) {
                Some((_, examples)) => examples.push((place, decision, example)),
                None => groups.push((setting, vec![(place, decision, example)])),
            }
        }
    }
    groups
}

/// An operation knows only the values of `hello`, so each setting has programs of its own.
pub fn test_varied_examples(
    harness: &Harness<'_>,
    own: Option<&GameChoice>,
    usual: &mut Programs<'_>,
    report: &mut Check,
) -> Result<(), Error> {
    for (setting, examples) in groups(harness, report) {
        if usual.trouble.is_some() {
            break;
        }
        let (values, rerun) = (harness.values.with_all(&setting), &harness.rerun);
        let anew = |command: &Option<String>| {
            let timeout = rerun.timeout.unwrap_or(DEFAULT_TIMEOUT);
            Some(harness.project.program(command.as_ref()?, timeout, &values))
        };
        let harness = Harness {
            engine: anew(&rerun.engine).or(harness.engine.clone()),
            bot: anew(&rerun.bot).or(harness.bot.clone()),
            ..harness.under(&values)
        };
        let mut programs = Programs::open(&harness, false)?;
        programs.try_examples_in(own)?;
        for (place, decision, example) in examples {
            let tested = &mut report.decisions[place];
            let earlier = tested.failures.len();
            programs.test(tested, &decision.file, example)?;
            for failure in &mut tested.failures[earlier..] {
                if let Failure::Example(wrong) = failure {
                    wrong.cause = format!("with {}, {}", show_setting(&setting), wrong.cause);
                    wrong.setting = setting.clone();
                }
            }
        }
        usual.trouble = programs.trouble;
    }
    Ok(())
}
