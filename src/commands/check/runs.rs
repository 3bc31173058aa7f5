//! The tests of `check` that belong to no one decision: the fuzz, and the pinned records.

use super::CheckOptions;
use super::plan::operation_id;
use super::programs::Programs;
use super::result::{Check, Run, Tested, Unrun};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::code::CodeCoverage;
use crate::commands::fuzz::{self, Fuzz, FuzzPlan, TimeLimit};
use crate::commands::inputs::Operations;
use crate::commands::replay::{
    OTHER_RULES, ReplayError, ReplayOptions, choice_of, divergence, locate, replay_entry,
};
use crate::finding::search::Searched;
use crate::finding::{Finding, Party, TestStatus};
use crate::play::records::{Entry, UNREADABLE, Warnings};
use crate::play::walk::offered_ops;
use crate::play::{GeneralCheck, Record, Table};
use crate::project::fixtures::{Fixtures, Pinned};
use crate::project::{GameChoice, Harness, Owner, Role};
use crate::spec::Values;

/// The fuzz of a maker's game goes on toward so many hands.
const FULL_HANDS: u64 = 10_000;

/// How many requests are drawn for each operation.
const USUAL_REQUESTS: u64 = 1000;

/// The later records of a file share one run for each status, so that the report stays small.
const MAX_RUNS_OF_FILE: usize = 1000;

/// Adds the last run to an earlier one of its status, among those from `first` on.
fn join_last_run(runs: &mut Vec<Run>, first: usize) {
    let Some([earlier @ .., last]) = runs.get_mut(first..) else {
        return;
    };
    let Some(run) = earlier.iter_mut().find(|run| run.status == last.status) else {
        return;
    };
    run.hands += last.hands;
    run.moves += last.moves;
    run.breaks.append(&mut last.breaks);
    run.breaks.sort_unstable();
    run.breaks.dedup();
    if run.hands > 0 {
        run.summary = "the later records of the file".to_owned();
    }
    runs.pop();
}

pub struct Runner<'a> {
    pub harness: &'a Harness<'a>,
    pub options: &'a CheckOptions<'a>,
    pub programs: &'a Programs<'a>,
}

impl<'a> Runner<'a> {
    /// The harness with only these of its programs.
    fn harness_with(&self, engine: bool, bot: bool) -> Harness<'a> {
        let mut harness = self.harness.clone();
        if !engine {
            (harness.engine, harness.rerun.engine) = (None, None);
        }
        if !bot {
            (harness.bot, harness.rerun.bot) = (None, None);
        }
        harness
    }

    /// Why nothing more can be run, if that is so.
    fn hindrance(&self, report: &Check) -> Option<&'static str> {
        if interrupt::requested() {
            Some("interrupted")
        } else {
            let broke_down = self.programs.trouble.is_some() || report.has_trouble();
            broke_down.then_some("a program had broken down")
        }
    }

    /// The harness without the programs that do not play this game, or why nothing of it can run.
    fn harness_for(
        &self,
        choice: &GameChoice,
        table: &dyn Table,
        report: &Check,
    ) -> Result<Harness<'a>, String> {
        let (engine, bot) = (
            self.programs.engine.as_deref(),
            self.programs.bot.as_deref(),
        );
        let harness = self.harness_with(
            engine.is_some_and(|adapter| plays(adapter, choice, table)),
            bot.is_some_and(|adapter| adapter.offers(&choice.game.move_op())),
        );
        if let Some(reason) = self.hindrance(report) {
            Err(reason.to_owned())
        } else if choice.game.served().is_some() {
            Ok(self.harness.at_table())
        } else if self.options.tests_built_in(self.harness) || harness.tests_outsiders() {
            Ok(harness)
        } else {
            Err(format!("{}{}", Run::UNPLAYED, choice.game.name()))
        }
    }

    fn time_limit(&self, choice: &GameChoice, report: &Check) -> Option<TimeLimit> {
        let CheckOptions {
            hands,
            time,
            known,
            strict,
            ..
        } = *self.options;
        let has_known = self.options.writes_known || !known.is_empty();
        let answered = |tested: &Tested| match self.harness.engine.is_some()
            || choice.game.served().is_some()
        {
            true => tested.passed - tested.passed_by_code,
            false => tested.passed,
        };
        let untested = report
            .decisions
            .iter()
            .filter(|tested| strict && answered(tested) == 0 && !known.lists(&tested.id));
        let is_red = !has_known
            && report
                .decisions
                .iter()
                .any(|tested| !tested.failures.is_empty());
        // On the wall clock one more game would take longer than all the time there is.
        let is_quick = choice.game.served().is_none_or(|served| served.is_virtual);
        (is_quick && hands.is_none() && !time.is_zero() && !is_red && choice.owner == Owner::Maker)
            .then(|| TimeLimit {
                time,
                untested: untested.map(|tested| tested.id.clone()).collect(),
                goes_past_failures: has_known,
            })
    }

    pub fn fuzz(&self, id: String, choice: GameChoice, report: &mut Check) -> Result<(), Error> {
        let hands = self.options.hands.unwrap_or(choice.game.check_hands());
        let harness = self.harness_for(&choice, self.harness.table(&choice)?.as_ref(), report);
        match harness.and_then(|harness| {
            if hands == 0 {
                Err("--hands is 0".to_owned())
            } else {
                Ok(harness)
            }
        }) {
            Ok(harness) => {
                let time = self.time_limit(&choice, report);
                let hands = if time.is_some() { FULL_HANDS } else { hands };
                let plan = FuzzPlan {
                    time,
                    fixtures: self.options.fixtures.to_vec(),
                    ..FuzzPlan::new(choice, self.options.seed, hands)
                };
                let mut fuzz = fuzz::fuzz(&harness, &plan, &|_| ())?;
                CodeCoverage::join(&mut report.code, fuzz.code.take());
                report
                    .general_checks
                    .extend(passed_checks(&fuzz).map(str::to_owned));
                report.add_run(
                    id,
                    unchecked(&fuzz, &plan.choice),
                    (fuzz.hands, fuzz.moves),
                    fuzz.failures,
                );
                Searched::join(&mut report.search, fuzz.search);
            }
            Err(reason) => report.runs.push(Run::skipped(id, reason)),
        }
        Ok(())
    }

    pub fn operations(&self, all: &Operations<'_>, report: &mut Check) -> Result<(), Error> {
        let requests = self.options.hands.unwrap_or(USUAL_REQUESTS);
        for op in &all.names {
            let id = operation_id(op);
            let hindrance = self
                .hindrance(report)
                .or((requests == 0).then_some("--hands is 0"));
            let Some(one) = all
                .clone()
                .keeping(|other| other == op)
                .filter(|_| hindrance.is_none())
            else {
                report
                    .runs
                    .push(Run::skipped(id, hindrance.unwrap_or_default()));
                continue;
            };
            let compared = one.fuzz(self.options.seed, 0..requests, &|_| ())?;
            if compared.domains.iter().all(|visited| visited.skipped) {
                report
                    .runs
                    .push(Run::skipped(id, format!("`{op}` is not offered")));
                continue;
            }
            CodeCoverage::join(&mut report.code, Some(all.coverage(&compared)));
            let asked: u64 = compared.domains.iter().map(|visited| visited.inputs).sum();
            report.add_run(
                id,
                format!("{asked} drawn requests"),
                (0, 0),
                compared.failures,
            );
        }
        Ok(())
    }

    pub fn pinned(&self, pinned: &Pinned, report: &mut Check) -> Result<(), Error> {
        // A record that names no game is of the engine's own.
        let own = pinned
            .game
            .is_empty()
            .then(|| self.harness.own_game(None, None));
        let own = own.transpose()?.flatten();
        self.each_record(pinned, report, |entry, report| {
            self.pinned_record(pinned, (entry, own.as_ref()), report)
        })
    }

    /// Gives each record of a file its own run. `replay` adds that, or says why it cannot.
    fn each_record(
        &self,
        pinned: &Pinned,
        report: &mut Check,
        mut replay: impl FnMut(&mut Entry, &mut Check) -> Result<(), ReplayError>,
    ) -> Result<(), Error> {
        let (mut warnings, first_run) = (Warnings::default(), report.runs.len());
        for mut entry in pinned.entries() {
            match replay(&mut entry, report) {
                Ok(()) => warnings.add(entry.line, entry.warnings),
                Err(ReplayError::Unreadable(error)) if pinned.is_collection => {
                    let cause = error.to_string();
                    let mut finding = Finding::new(self.harness, UNREADABLE, Party::Record, &cause);
                    finding.reproduce = self.options.rerun(self.harness, &pinned.id);
                    report.add_run(pinned.id.clone(), cause, (0, 0), vec![finding]);
                }
                Err(error) => return Err(Error::new(error.to_string())),
            }
            join_last_run(&mut report.runs, first_run + MAX_RUNS_OF_FILE);
            if interrupt::requested() {
                break;
            }
        }
        report.warnings.extend(warnings.lines(&pinned.file));
        Ok(())
    }

    fn pinned_record(
        &self,
        pinned: &Pinned,
        (entry, own): (&mut Entry, Option<&GameChoice>),
        report: &mut Check,
    ) -> Result<(), ReplayError> {
        let Pinned { id, file, .. } = pinned;
        // An engine of another game is not asked to play a record of one that the documents rule.
        let project = self.harness.project;
        let choice = match entry
            .game()
            .is_some_and(|game| project.role(game) >= Role::Tuned)
        {
            true => choice_of(&self.harness.without_engine(), entry, file, None)?,
            false => choice_of(self.harness, entry, file, own)?,
        };
        let record = entry.record(file, &*choice.game)?;
        let table = choice.table(
            self.harness.project,
            self.harness.values,
            self.harness.values,
        )?;
        let harness = self
            .harness_for(&choice, table.as_ref(), report)
            .and_then(|harness| match harness.engine {
                None if harness.bot.is_some() && choice.game.has_notation() => {
                    Err("a record asks nothing of a bot".to_owned())
                }
                _ if self.is_of_other_rules(&choice, table.as_ref(), &record) => {
                    Err("--profile or --set changes this hand".to_owned())
                }
                _ => Ok(harness),
            });
        let harness = match harness {
            Ok(harness) => harness,
            Err(reason) => {
                report.runs.push(Run::skipped(id.clone(), reason));
                return Ok(());
            }
        };
        let reading = ReplayOptions {
            file,
            viewer: None,
            strict: true,
        };
        let mut replay = replay_entry(&harness, entry, Some(&choice), reading)?;
        entry.warnings = replay.warnings;
        // A pinned record must hold under any rules.
        entry
            .warnings
            .retain(|warning| !warning.starts_with(OTHER_RULES));
        if pinned.is_collection {
            locate(&mut replay.failures, file, &entry.place(file));
        }
        for finding in &mut replay.failures {
            if !pinned.is_collection {
                finding.cause = format!("{file}: {}", finding.cause);
            }
            if !std::path::Path::new(file).exists() {
                finding.reproduce = self.options.rerun(&harness, id);
            }
        }
        let played = (1, replay.frames.len() as u64);
        report.add_run(
            id.clone(),
            record.title.unwrap_or_default(),
            played,
            replay.failures,
        );
        Ok(())
    }

    /// Names the tests and fixtures that nothing runs, unless `--only` asks for something else.
    pub fn name_unrun(&self, fixtures: &Fixtures, runs_own: bool, report: &mut Check) {
        let only = self.options.only;
        let mut unrun = Vec::new();
        if only.is_empty() {
            unrun.clone_from(&self.harness.spec.unrun);
        }
        if only.is_empty() || only.iter().any(|glob| glob.starts_with("pinned")) {
            report.warnings.extend(fixtures.passed_over());
            unrun.extend(fixtures.unrun(runs_own || self.programs.trouble.is_some()));
        }
        report.unrun.extend(unrun.into_iter().map(|error| Unrun {
            file: error.file,
            line: error.line,
            cause: error.cause,
        }));
    }

    /// The record holds under the documents' own values, and not under those of this run.
    fn is_of_other_rules(&self, choice: &GameChoice, table: &dyn Table, record: &Record) -> bool {
        let holds =
            |table: &dyn Table| matches!(divergence(&*choice.game, table, record, ""), Ok(None));
        let own = Values::of(self.harness.spec);
        own.fingerprint() != self.harness.values.fingerprint()
            && !holds(table)
            && choice
                .table(self.harness.project, &own, &own)
                .is_ok_and(|table| holds(table.as_ref()))
    }
}

/// A game with no single requests is the engine's own.
fn plays(adapter: &dyn crate::adapter::Adapter, choice: &GameChoice, table: &dyn Table) -> bool {
    let operations = choice.game.operations();
    operations.is_empty()
        || (operations
            .iter()
            .any(|operation| adapter.offers(operation.name))
            && !offered_ops(table, adapter).0.is_empty())
}

/// What a fuzz could not check for want of something that the engine might offer.
fn unchecked(fuzz: &Fuzz, choice: &GameChoice) -> String {
    let skipped = fuzz
        .checks
        .iter()
        .filter(|checked| checked.status == TestStatus::Skip);
    let mut skipped: Vec<&str> = skipped.map(|checked| checked.check.id()).collect();
    skipped.extend(fuzz.lacks_redeals().then_some("encoded leaks"));
    if !fuzz.skipped.is_empty() {
        format!("not offered: {}", fuzz.skipped.join(", "))
    } else if !skipped.is_empty() && !choice.game.has_notation() {
        format!("skipped: {}", skipped.join(", "))
    } else {
        String::new()
    }
}

fn passed_checks(fuzz: &Fuzz) -> impl Iterator<Item = &'static str> {
    let passed = fuzz
        .checks
        .iter()
        .filter(|checked| checked.status == TestStatus::Pass);
    let passed = passed
        .map(|checked| checked.check)
        .chain([GeneralCheck::SeatExists]);
    passed.filter(|_| fuzz.complete).map(GeneralCheck::id)
}
