//! Plays many seeded games under the referee. The result is the same for any number of jobs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::check::TestStatus;
use super::finding::{Breakdown, Examiner, Finding, Ledger, Mismatch, diagnose};
use super::forecast::Forecast;
use super::inputs::Compared;
use super::jobs::{Progress, Shard, in_order};
use super::known::Known;
use super::prove::Visited;
use super::registry::GameChoice;
use super::rule_code::CodeCoverage;
use super::setup::Harness;
use super::walk::{Case, Crew, Transcript};
use crate::code::{Coverage, Script};
use crate::error::Error;
use crate::games::{
    Breach, Counts, GeneralCheck, Origin, Purpose, Sampling, Seating, Seed, Stop, Table,
};
use crate::interrupt;

/// The most games that a job takes at once.
const LARGEST_BATCH: u64 = 256;

/// Which games are played, and by whom. Case `i` is the game of seed `seed + i`.
#[derive(Clone)]
pub struct FuzzPlan {
    pub choice: GameChoice,
    pub seed: Seed,
    pub hands: u64,
    /// The game's own bots, as places in its list. None gives its usual mix.
    pub bots: Vec<usize>,
    pub shard: Option<Shard>,
}

impl FuzzPlan {
    pub fn new(choice: GameChoice, seed: Seed, hands: u64) -> Self {
        Self {
            choice,
            seed,
            hands,
            bots: Vec::new(),
            shard: None,
        }
    }

    pub fn cases(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).range(self.hands)
    }

    pub fn seed_of(&self, case: u64) -> Seed {
        Seed(self.seed.0.wrapping_add(case))
    }

    pub fn origin(&self, case: u64, purpose: Purpose) -> Origin<'_> {
        Origin {
            seating: match self.bots.as_slice() {
                [] => Seating::Usual,
                bots => Seating::Drawn(bots),
            },
            purpose,
            ..Origin::of_seed(self.seed_of(case).0)
        }
    }

    fn bot_names(&self) -> Vec<String> {
        let names = self.choice.game.bots();
        self.bots.iter().map(|&bot| names[bot].to_owned()).collect()
    }

    /// A command with this game and these bots.
    pub fn command(&self, harness: &Harness<'_>, words: &[&str]) -> String {
        let bots =
            (!self.bots.is_empty()).then(|| ["--bots".to_owned(), self.bot_names().join(",")]);
        let words = words.iter().map(|&word| word.to_owned());
        let words = words.chain(self.choice.flags(harness.spec));
        harness.command(words.chain(bots.into_iter().flatten()))
    }

    /// Gives a finding its seed, and the command that shows it again.
    pub fn locate(&self, harness: &Harness<'_>, case: u64, finding: Finding) -> Finding {
        let seed = self.seed_of(case);
        let reproduce = if finding.needs_earlier_games {
            let (first, hands) = (self.seed.to_string(), self.hands.to_string());
            let mut words = vec!["fuzz", "--seed", &first, "--hands", &hands, "--jobs", "1"];
            words.extend(harness.thorough.then_some("--thorough"));
            self.command(harness, &words)
        } else {
            self.command(harness, &["replay", &seed.to_string()])
        };
        Finding {
            seed: Some(seed),
            reproduce,
            ..finding
        }
    }

    /// The first game is a batch by itself, so that an engine whose games never end is soon found out.
    /// A game that `check` plays few of is a slow one, and must still stop soon on Ctrl-C.
    fn batches(&self) -> (u64, impl Fn(u64) -> Range<u64>) {
        let Range { start, end } = self.cases();
        let size = (self.choice.game.check_hands() / 16).clamp(1, LARGEST_BATCH);
        let edge = move |batch: u64| match batch.checked_sub(1) {
            Some(whole) => (start + 1)
                .saturating_add(whole.saturating_mul(size))
                .min(end),
            None => start,
        };
        (1 + (end - start - 1).div_ceil(size), move |batch| {
            edge(batch)..edge(batch + 1)
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fuzz {
    pub game: String,
    pub seed: Seed,
    /// The hands of the whole run, over all its shards.
    pub planned: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What `--bots` named.
    pub bots: Vec<String>,
    /// The names that the outside programs gave themselves.
    pub engine: Option<String>,
    pub bot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Hands, or whole games where a game has no hands.
    pub hands: u64,
    pub moves: u64,
    /// How many of them had the costly checks.
    pub inspected: u64,
    /// How often the secrets that `rule.view` hides were dealt anew, to find a leak that is encoded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redeals: Option<u64>,
    /// Replies of an engine that answers single requests.
    pub replies: u64,
    /// Operations that such an engine does not offer, and that went unchecked.
    pub skipped: Vec<String>,
    pub coverage: Vec<Reached>,
    /// What the run made of the documents' rule code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeCoverage>,
    /// The operations whose requests were drawn from `rule.inputs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Visited>,
    pub checks: Vec<Checked>,
    pub failures: Vec<Finding>,
    /// Every game asked for was played.
    pub complete: bool,
    pub interrupted: bool,
    /// The command that plays the rest of an interrupted run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reached {
    pub group: String,
    pub name: String,
    pub count: u64,
}

/// How one general check fared in a whole run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    #[serde(rename = "id")]
    pub check: GeneralCheck,
    pub status: TestStatus,
    /// How often it was made.
    pub count: u64,
}

impl Fuzz {
    pub fn add_redeals(&mut self, more: Option<u64>) {
        if let Some(more) = more {
            self.redeals = Some(more.saturating_add(self.redeals.unwrap_or(0)));
        }
    }

    /// Views passed, but only a secret that stood in one as it is written would have been found.
    pub fn lacks_redeals(&self) -> bool {
        let has_passed = |checked: &Checked| {
            checked.check == GeneralCheck::KeepsSecrets && checked.status == TestStatus::Pass
        };
        self.redeals == Some(0) && self.checks.iter().any(has_passed)
    }

    /// Adds what the drawn requests of the documents' operations showed.
    pub fn add_operations(&mut self, compared: Compared) {
        self.engine = self.engine.take().or(compared.engine);
        self.operations = compared.operations;
        self.complete &= !compared.is_cut_short;
        self.interrupted |= compared.is_cut_short && interrupt::requested();
        CodeCoverage::join(&mut self.code, compared.code);
        for found in compared.failures {
            match self
                .failures
                .iter_mut()
                .find(|other| other.known_as() == found.known_as())
            {
                // One request shows a fault better than a game does.
                Some(other) => {
                    *other = Finding {
                        count: other.count + found.count,
                        ..found
                    }
                }
                None => self.failures.push(found),
            }
        }
    }

    pub fn excuse(&mut self, known: &Known) {
        known.excuse(&mut self.failures);
        for checked in self
            .checks
            .iter_mut()
            .filter(|checked| checked.status == TestStatus::Fail)
        {
            let mut failures = self.failures.iter();
            if failures.all(|found| found.known || found.decision != checked.check.id()) {
                checked.status = TestStatus::Known;
            }
        }
    }
}

/// What a batch of games, or all of them, add up to.
#[derive(Default)]
struct Totals {
    /// The names and operations are those of the first batch.
    report: Fuzz,
    counts: Counts,
    checked: [u64; GeneralCheck::ALL.len()],
    code: Option<Coverage>,
    ledger: Ledger,
    /// Faults of chance, which no one game shows.
    unfair: Vec<Breach>,
    /// Each endless game takes very long to play, so one is enough.
    has_endless_game: bool,
    stop: Option<(Stop, Option<u64>)>,
}

impl Totals {
    fn ends_the_run(&self) -> bool {
        self.has_endless_game || self.stop.is_some()
    }

    fn add_game(&mut self, table: &dyn Table, origin: &Origin<'_>, case: u64, game: Transcript) {
        self.report.hands += 1;
        self.report.moves += game.moves_played;
        self.report.inspected += u64::from(origin.purpose != Purpose::Play);
        self.report.add_redeals(game.redeals);
        self.has_endless_game |= game.is_endless();
        self.checked[GeneralCheck::Ends as usize] += u64::from(game.is_whole || game.is_endless());
        add_counts(&mut self.checked, &game.checked);
        for failure in game.failures {
            self.ledger.note(Mismatch::of_failure(
                table,
                case,
                Some(origin.seed),
                failure,
            ));
        }
    }

    fn add(&mut self, later: Self) {
        let (ours, theirs) = (&mut self.report, later.report);
        ours.hands += theirs.hands;
        ours.moves += theirs.moves;
        ours.inspected += theirs.inspected;
        ours.add_redeals(theirs.redeals);
        ours.replies += theirs.replies;
        self.counts.bot_moves += later.counts.bot_moves;
        add_counts(&mut self.counts.reached, &later.counts.reached);
        add_counts(&mut self.checked, &later.checked);
        self.ledger.absorb(later.ledger);
        self.unfair.extend(later.unfair);
        if let Some(more) = later.code {
            self.code.get_or_insert_default().add(more);
        }
        (self.has_endless_game, self.stop) = (later.has_endless_game, later.stop);
    }

    fn checks(&self, failures: &[Finding], blamed: &[String]) -> Vec<Checked> {
        let checked = |check: GeneralCheck| {
            let count = self.checked[check as usize]
                + match check {
                    GeneralCheck::AcceptsLegal => self.report.moves,
                    GeneralCheck::BotIsLegal => self.counts.bot_moves,
                    GeneralCheck::SeatExists | GeneralCheck::Reference => {
                        self.report.moves + self.report.hands
                    }
                    _ => 0,
                };
            let status = match count {
                _ if failures.iter().any(|found| found.decision == check.id()) => TestStatus::Fail,
                _ if check == GeneralCheck::KeepsSecrets
                    && blamed.iter().any(|id| id == check.id()) =>
                {
                    TestStatus::Fail
                }
                0 => TestStatus::Skip,
                _ => TestStatus::Pass,
            };
            Checked {
                check,
                status,
                count,
            }
        };
        let is_listed = |checked: &Checked| match checked.check {
            GeneralCheck::Reference if self.report.reference.is_some() => true,
            GeneralCheck::SeatExists | GeneralCheck::Reference | GeneralCheck::Record => {
                checked.status == TestStatus::Fail
            }
            _ => true,
        };
        GeneralCheck::ALL
            .into_iter()
            .map(checked)
            .filter(is_listed)
            .collect()
    }
}

fn add_counts(counts: &mut [u64], more: &[u64]) {
    crate::games::parts::add_counts(counts, more.iter().copied());
}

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
    let run = Run {
        harness,
        plan,
        table,
        sampling,
        forecast: Forecast::new(harness, &sampling, cases.end - cases.start),
        progress,
    };
    let (batches, cases_of) = plan.batches();
    let mut all: Option<Totals> = None;
    in_order(
        batches,
        harness.jobs,
        || None,
        |job, batch| {
            let totals = run.play(job, cases_of(batch));
            (!totals.ends_the_run(), totals)
        },
        |totals| match &mut all {
            Some(all) => all.add(totals),
            None => all = Some(totals),
        },
    );
    run.conclude(all.unwrap_or_default())
}

struct Run<'a> {
    harness: &'a Harness<'a>,
    plan: &'a FuzzPlan,
    table: &'a dyn Table,
    sampling: Sampling,
    forecast: Forecast<'a>,
    progress: Progress<'a>,
}

/// One thread's programs.
type Job<'a> = (Crew<'a>, Option<Examiner<'a>>);

impl<'a> Run<'a> {
    fn start_job(&self) -> Result<Job<'a>, Stop> {
        let (harness, choice) = (self.harness, &self.plan.choice);
        let examiner = Examiner::open(harness, choice, self.table)?;
        let mut crew = Crew::open(harness.bot.as_ref(), &*choice.game, self.table)?;
        crew.outside.offered = examiner
            .iter()
            .flat_map(|engine| engine.offered.clone())
            .collect();
        Ok((crew, examiner))
    }

    fn play(&self, job: &mut Option<Job<'a>>, cases: Range<u64>) -> Totals {
        let mut totals = Totals {
            counts: Counts::reaching(self.plan.choice.game.coverage().len()),
            ..Totals::default()
        };
        let (crew, examiner) = match job.take().map_or_else(|| self.start_job(), Ok) {
            Ok(started) => job.insert(started),
            Err(stop) => {
                return Totals {
                    stop: Some((stop, None)),
                    ..totals
                };
            }
        };
        let played = self.play_batch(crew, examiner.as_mut(), cases.clone(), &mut totals);
        let culprit = examiner.as_ref().and_then(|engine| engine.culprit);
        let in_play = crew.seed.get().wrapping_sub(self.plan.seed.0);
        totals.stop = played.err().map(|stop| (stop, culprit.or(Some(in_play))));
        totals.code = crew
            .dealer
            .code_coverage()
            .and_then(|json| serde_json::from_value(json).ok());
        let report = &mut totals.report;
        (report.engine, report.bot) = (crew.dealer.engine(), crew.outside.bot_name());
        report.reference = crew.dealer.reference();
        if let Some(engine) = examiner {
            (report.engine, report.skipped) = (Some(engine.name()), engine.lacking.clone());
            report.replies = std::mem::take(&mut engine.answered);
            totals.ledger.absorb(std::mem::take(&mut engine.ledger));
        }
        (self.progress)(report.hands);
        totals
    }

    fn play_batch(
        &self,
        crew: &Crew<'a>,
        mut examiner: Option<&mut Examiner<'a>>,
        cases: Range<u64>,
        totals: &mut Totals,
    ) -> Result<(), Stop> {
        let origin = |case| {
            let is_inspected = self.sampling.inspects(case, self.plan.seed_of(case).0);
            self.plan.origin(
                case,
                if is_inspected {
                    Purpose::Inspect
                } else {
                    Purpose::Play
                },
            )
        };
        let (mut counts, mut inspected) = (totals.counts.clone(), Vec::new());
        let games = cases.clone().map(|case| Case::of(origin(case)));
        let played = crew.play(games, &mut counts, &mut |place, mut game| {
            let case = cases.start + place as u64;
            if let Some(engine) = &mut examiner {
                game.probes
                    .drain(..)
                    .try_for_each(|probes| engine.submit(case, probes))?;
            }
            let (origin, goes_on) = (origin(case), !game.is_endless());
            self.forecast.add(origin.purpose);
            match origin.purpose {
                Purpose::Play => totals.add_game(self.table, &origin, case, game),
                _ => inspected.push((case, game)),
            }
            Ok(goes_on)
        });
        totals.counts = counts;
        played?;
        // In reverse, so that the second process has played other games before each.
        for (case, mut game) in inspected.into_iter().rev() {
            crew.repeat(Case::of(origin(case)), &mut game)?;
            self.forecast.add(Purpose::Repeat);
            totals.add_game(self.table, &origin(case), case, game);
        }
        if cases.start == 0 && !totals.has_endless_game {
            totals.unfair = crew.dealer.weigh_chance(self.plan.seed)?;
        }
        examiner.map_or(Ok(()), Examiner::finish)
    }

    fn conclude(&self, mut totals: Totals) -> Result<Fuzz, Error> {
        let (harness, plan, cases) = (self.harness, self.plan, self.plan.cases());
        let breakdown = totals
            .stop
            .take()
            .map(|(stop, case)| Breakdown::of(stop, case));
        let breakdown = breakdown.transpose()?;
        // A leak is reported under the decision of its `rule.view`, and fails its general check too.
        let blamed: Vec<String> = totals.ledger.decisions().map(str::to_owned).collect();
        let found = diagnose(
            harness,
            &plan.choice,
            self.table,
            std::mem::take(&mut totals.ledger),
        );
        let broken = breakdown
            .and_then(|broken| Some((broken.case.unwrap_or(cases.start), broken.finding()?)));
        let mut failures: Vec<Finding> = (found.into_iter().chain(broken))
            .map(|(case, finding)| plan.locate(harness, case, finding))
            .collect();
        for breach in std::mem::take(&mut totals.unfair) {
            if failures
                .iter()
                .all(|found| found.decision != breach.decision)
            {
                let words = ["fuzz", "--seed", &plan.seed.to_string(), "--hands", "1"];
                failures.push(Finding {
                    expected: breach.exchange.expected,
                    actual: breach.exchange.actual,
                    fault: breach.fault,
                    reproduce: plan.command(harness, &words),
                    ..Finding::new(harness, &breach.decision, breach.party, breach.cause)
                });
            }
        }

        let left = cases.end - cases.start - totals.report.hands;
        let interrupted = interrupt::requested() && left > 0;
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
        let script = totals.code.as_ref().map(|_| Script::compile(harness.spec));
        let code = script.transpose()?.flatten().zip(totals.code);
        Ok(Fuzz {
            game: plan.choice.label(),
            code: code.map(|(script, counts)| CodeCoverage::of(harness.spec, &script, counts)),
            seed: plan.seed,
            planned: plan.hands,
            shard: plan.shard,
            bots: plan.bot_names(),
            coverage: coverage.map(reached).collect(),
            checks,
            failures,
            complete: left == 0,
            interrupted,
            resume: interrupted.then(|| {
                // A batch that was cut short is played again whole.
                let (batches, cases_of) = plan.batches();
                let reached = cases.end - left;
                let next = (0..batches).map(cases_of).find(|batch| batch.end > reached);
                let next = next.map_or(reached, |batch| batch.start);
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
    let cause = if report.moves == 0 && report.replies == 0 && harness.tests_outsiders() {
        "no move was played"
    } else if harness.bot.is_some() && checks.iter().any(is_unasked) {
        "the bot was never asked, as the engine gives no view to ask it with"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("nothing could be checked: {cause}")))
}
