//! Plays many seeded games under the referee, and searches for rare ones. Unless it has a time limit,
//! the result is the same for any number of jobs.

mod bots;
mod parts;
mod plan;
mod result;
mod rounds;
mod schedule;
mod settings;
mod time_limit;
mod totals;

pub use plan::FuzzPlan;
pub use result::{Checked, Fuzz, Reached};
pub use time_limit::TimeLimit;

use std::ops::Range;
use std::time::Instant;

use self::parts::{FEWEST_HANDS, Part, Parts};
use self::time_limit::Timer;
use self::totals::Totals;
use super::forecast::Forecast;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::Progress;
use crate::code::{CodeCoverage, Machine, RuleCode};
use crate::finding::search::Starts;
use crate::finding::verdict::Subject;
use crate::finding::{Breakdown, Examiner, Finding, Settings, diagnose};
use crate::play::walk::{Case, GameRunner};
use crate::play::{Breach, Counts, GeneralCheck, Party, Purpose, Sampling, Stop, Table};
use crate::project::{Harness, Owner};
use crate::spec::Variety;

pub fn fuzz(harness: &Harness<'_>, plan: &FuzzPlan, progress: Progress<'_>) -> Result<Fuzz, Error> {
    let table = harness.table(&plan.choice)?;
    let (table, cases) = (table.as_ref(), plan.cases());
    if cases.is_empty() {
        return Err(Error::new(
            "nothing could be checked: there is no hand to play",
        ));
    }
    let mut sampling = plan.choice.game.sampling();
    if harness.thorough {
        sampling.one_in = 1;
    }
    let is_makers = plan.choice.owner == Owner::Maker;
    let (values, variety) = (harness.played(), plan.choice.variety(harness));
    if variety.breadth() > 1 {
        // So many seeds in a row have every option, wherever they start.
        sampling.first = sampling.first.max(2 * variety.breadth() as u64 - 1);
    }
    let code = is_makers.then(|| RuleCode::that(harness.spec, values, Machine::judges_games));
    let code = code.transpose()?.flatten();
    let has_bots = is_makers && plan.choice.game.bots().len() > 1;
    let is_served = plan.choice.game.served().is_some();
    let searches = plan.searches && !is_served && (code.is_some() || has_bots);
    let starts = searches.then(|| Starts::of(harness, &plan.choice, &plan.fixtures));
    let sure_hands = match plan.time {
        Some(_) => plan.choice.game.check_hands(),
        None => cases.end - cases.start,
    };
    let fuzzer = Fuzzer {
        harness,
        plan,
        table,
        sampling,
        code: code.as_ref(),
        starts: starts.as_ref(),
        variety: &variety,
        timer: &Timer::start(plan.time.as_ref()),
        forecast: Forecast::new(
            harness,
            &sampling,
            sure_hands,
            searches && code.is_some() && sure_hands >= FEWEST_HANDS,
        ),
        progress,
        weighs_chance: !is_served,
    };
    let long_rounds = if plan.time.is_some() && code.is_some() && !is_served {
        harness.jobs
    } else {
        0
    };
    fuzzer.conclude(fuzzer.play_parts(&Parts::of(plan, searches, long_rounds)))
}

struct Fuzzer<'a> {
    harness: &'a Harness<'a>,
    plan: &'a FuzzPlan,
    table: &'a dyn Table,
    sampling: Sampling,
    /// Of a maker's game.
    code: Option<&'a RuleCode>,
    starts: Option<&'a Starts>,
    variety: &'a Variety,
    timer: &'a Timer,
    forecast: Forecast<'a>,
    progress: Progress<'a>,
    weighs_chance: bool,
}

/// One thread's programs.
type Job<'a> = (GameRunner<'a>, Option<Examiner<'a>>);

impl<'a> Fuzzer<'a> {
    fn subject(&self) -> Subject {
        match (self.plan.choice.game.served(), &self.harness.engine) {
            (Some(_), _) => Subject::Table,
            (None, Some(_)) => Subject::Games,
            (None, None) => Subject::Nothing,
        }
    }

    /// A server's deals cost a game each, so those of the games that were played are weighed.
    fn weigh_played(&self, totals: &mut Totals) -> Result<(), Stop> {
        let dealer = self.table.dealer()?;
        totals.unfair = dealer.weigh_chance(self.plan.seed)?;
        if let Some((sum, more)) = totals.code.as_mut().zip(dealer.code_coverage()) {
            sum.add(more);
        }
        Ok(())
    }

    fn start_job(&self) -> Result<Job<'a>, Stop> {
        let (harness, choice) = (self.harness, &self.plan.choice);
        let examiner = Examiner::open(harness, choice, self.table)?;
        let mut runner = GameRunner::open(harness.bot.as_ref(), &*choice.game, self.table)?;
        runner.outside.offered = examiner
            .iter()
            .flat_map(|engine| engine.offered.clone())
            .collect();
        Ok((runner, examiner))
    }

    fn play(&self, job: &mut Option<Job<'a>>, cases: Range<u64>) -> Totals {
        let mut totals = Totals {
            counts: Counts::reaching(self.plan.choice.game.coverage().len()),
            ..Totals::default()
        };
        let (runner, examiner) = match job.take().map_or_else(|| self.start_job(), Ok) {
            Ok(started) => job.insert(started),
            Err(stop) => {
                return Totals {
                    stop: Some((stop, None)),
                    ..totals
                };
            }
        };
        let played = self.play_batch(runner, examiner.as_mut(), cases.clone(), &mut totals);
        let culprit = examiner.as_ref().and_then(|engine| engine.culprit);
        let in_play = runner.seed.get().wrapping_sub(self.plan.seed.0);
        totals.stop = played.err().map(|stop| (stop, culprit.or(Some(in_play))));
        totals.code = runner.dealer.code_coverage();
        let report = &mut totals.report;
        (report.engine, report.bot) = (runner.dealer.engine(), runner.outside.bot_name());
        report.reference = runner.dealer.reference();
        if let Some(engine) = examiner {
            (report.engine, report.skipped) = (Some(engine.name()), engine.lacking.clone());
            report.replies = std::mem::take(&mut engine.answered);
            totals.ledger.absorb(std::mem::take(&mut engine.ledger));
        }
        self.forecast.name_slow_decisions(
            || runner.dealer.time_by_decision(),
            runner.inspected_moves.get(),
        );
        (self.progress)(report.hands);
        totals
    }

    fn play_batch(
        &self,
        runner: &GameRunner<'a>,
        mut examiner: Option<&mut Examiner<'a>>,
        cases: Range<u64>,
        totals: &mut Totals,
    ) -> Result<(), Stop> {
        let origin = |case| {
            let is_inspected = self.sampling.inspects(case, self.plan.seed_of(case).0);
            self.plan.reviewed(
                case,
                if is_inspected {
                    Purpose::Inspect
                } else {
                    Purpose::Play
                },
            )
        };
        let (mut counts, mut inspected) = (totals.counts.clone(), Vec::new());
        let mut lap = Instant::now();
        let games = cases.clone().map(|case| Case::of(origin(case)));
        let played = runner.play(games, &mut counts, &mut |place, mut game| {
            let case = cases.start + place as u64;
            if let Some(engine) = &mut examiner {
                game.probes
                    .drain(..)
                    .try_for_each(|probes| engine.submit(case, probes))?;
            }
            let (origin, goes_on) = (origin(case), !game.is_endless());
            self.forecast.add(origin.purpose, &mut lap);
            match origin.purpose {
                Purpose::Play => totals.add_game((self.table, self.variety), &origin, case, game),
                _ => inspected.push((case, game)),
            }
            Ok(goes_on)
        });
        totals.counts = counts;
        played?;
        // In reverse, so that the second process has played other games before each.
        for (case, mut game) in inspected.into_iter().rev() {
            runner.repeat(Case::of(origin(case)), &mut game)?;
            self.forecast.add(Purpose::Repeat, &mut lap);
            totals.add_game((self.table, self.variety), &origin(case), case, game);
        }
        if self.weighs_chance && cases.start == 0 && !totals.has_endless_game {
            totals.unfair = runner.dealer.weigh_chance(self.plan.seed)?;
        }
        examiner.map_or(Ok(()), Examiner::finish)
    }

    /// What the games showed, shrunk.
    fn findings(&self, totals: &mut Totals) -> Result<Vec<Finding>, Error> {
        let (harness, plan) = (self.harness, self.plan);
        let breakdown = (totals.stop.take()).map(|(stop, case)| Breakdown::of(stop, case));
        let broken = (breakdown.transpose()?).and_then(|broken| {
            Some((broken.case.unwrap_or(plan.cases().start), broken.finding()?))
        });
        let ledger = std::mem::take(&mut totals.ledger);
        totals.finds.drop_those_of(&ledger);
        let found = diagnose(harness, &plan.choice, self.table, ledger).into_iter();
        let locate = |(case, finding)| Finding {
            is_late: !self.is_sure(case),
            ..plan.locate(harness, case, finding)
        };
        let mut found = found.chain(broken).map(locate).collect();
        self.add_finds(totals, &mut found)?;
        Ok(found)
    }

    /// A breach that no one game shows. It is found again by a run of so many hands.
    fn finding(&self, breach: Breach, hands: u64) -> Finding {
        let (seed, hands) = (self.plan.seed.to_string(), hands.to_string());
        let words = ["fuzz", "--seed", &seed, "--hands", &hands];
        Finding {
            expected: breach.exchange.expected,
            actual: breach.exchange.actual,
            fault: breach.fault,
            reproduce: self.plan.command(self.harness, &words),
            ..Finding::new(self.harness, &breach.decision, breach.party, breach.cause)
        }
    }

    /// What the run made of the rule code. Each slip in the code is added to `failures`.
    fn code_coverage(
        &self,
        totals: &mut Totals,
        failures: &mut Vec<Finding>,
        is_whole: bool,
    ) -> Result<Option<CodeCoverage>, Error> {
        let Harness { spec, values, .. } = self.harness;
        let Some(counts) = totals.code.take() else {
            return Ok(None);
        };
        let Some(code) = RuleCode::of(spec, values)? else {
            return Ok(None);
        };
        let slips = counts.slips(&code.script);
        let mut coverage = CodeCoverage::after_search(spec, &code.script, counts, &totals.lowest);
        if is_whole {
            self.look_again(&code, &mut coverage)
                .map_err(Stop::into_error)?;
            self.weigh_options(&code, &totals.report, &mut coverage.evidence);
            for (origin, cause) in slips {
                let cause = format!("line {}: {cause}", origin.line);
                let breach = match origin.decision {
                    Some(decision) => Breach::new(decision, cause),
                    None => Breach::general(GeneralCheck::Reference, "slip", cause),
                };
                failures
                    .push(self.finding(breach.by(Party::Reference), totals.report.hands.max(1)));
            }
        }
        Ok(Some(coverage))
    }

    fn conclude(&self, mut totals: Totals) -> Result<Fuzz, Error> {
        let (harness, plan, cases) = (self.harness, self.plan, self.plan.cases());
        // A leak is reported under the decision of its `rule.view`, and fails its general check too.
        let blamed: Vec<String> = totals.ledger.decisions().map(str::to_owned).collect();
        let is_whole = !totals.ends_the_run() && !interrupt::requested();
        let is_served = self.subject() == Subject::Table;
        if is_served && is_whole {
            self.weigh_played(&mut totals).map_err(Stop::into_error)?;
        }
        let mut failures = self.findings(&mut totals)?;
        let never_loads = totals.checked[GeneralCheck::LoadsPosition as usize] == 0;
        let failed_load = totals.failed_load.take().filter(|_| never_loads);
        for breach in std::mem::take(&mut totals.unfair)
            .into_iter()
            .chain(failed_load)
        {
            if failures
                .iter()
                .all(|found| found.decision != breach.decision)
            {
                failures
                    .push(self.finding(breach, if is_served { totals.report.hands } else { 1 }));
            }
        }
        if is_whole && cases.start == 0 {
            self.seat_unasked_bots(&mut totals, &mut failures)?;
        }
        totals.report.settings = Settings::of_seeds(self.variety, plan.seed, plan.hands);
        totals.report.unplayed = totals.report.settings.lacking(self.variety);
        let code = self.code_coverage(&mut totals, &mut failures, is_whole)?;

        let left = cases.end - cases.start - totals.report.hands;
        let interrupted = interrupt::requested() && (left > 0 || totals.report.search.is_some());
        totals.report.is_table = is_served;
        let checks = totals.checks(&failures, &blamed);
        if failures.is_empty() && !interrupted {
            require_checks(harness, &totals.report, &checks)?;
        }
        let coverage = plan
            .choice
            .game
            .coverage()
            .iter()
            .zip(totals.counts.reached);
        let reached = |(&(group, name), count): (&(&str, &str), u64)| Reached {
            group: group.into(),
            name: name.into(),
            count,
        };
        Ok(Fuzz {
            game: plan.choice.label(),
            code,
            seed: plan.seed,
            planned: plan.hands,
            shard: plan.shard,
            bots: plan.bot_names(),
            coverage: coverage.map(reached).collect(),
            checks,
            failures,
            complete: left == 0 || (is_whole && plan.time.is_some()),
            interrupted,
            resume: (interrupted && left > 0).then(|| {
                // A batch that was cut short is played again whole.
                let (parts, reached) =
                    (Parts::of(plan, self.starts.is_some(), 0), cases.end - left);
                let next = (0..parts.count()).find_map(|number| match parts.get(number)? {
                    Part::Games(batch) if batch.end > reached => Some(batch.start),
                    _ => None,
                });
                let next = next.unwrap_or(reached);
                let (seed, left) = (
                    plan.seed_of(next).to_string(),
                    (cases.end - next).to_string(),
                );
                plan.command(harness, &["fuzz", "--seed", &seed, "--hands", &left])
            }),
            ..totals.report
        })
    }
}

/// A run that asked nothing of a program under test must not pass.
fn require_checks(harness: &Harness<'_>, report: &Fuzz, checks: &[Checked]) -> Result<(), Error> {
    let is_unasked =
        |checked: &Checked| checked.check == GeneralCheck::BotIsLegal && checked.count == 0;
    let cause = if report.moves == 0
        && report.replies == 0
        && (harness.tests_outsiders() || report.is_table)
    {
        "no move was played"
    } else if harness.bot.is_some() && checks.iter().any(is_unasked) {
        "the bot was never asked, as the engine gives no view to ask it with"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("nothing could be checked: {cause}")))
}
