//! `renuncio stats` of Cuatrola, which has figures of its own.

use clap::value_parser;

use super::cuatrola::is_cuatrola;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::Trials;
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::instruments::stats::{DailyYear, Matches, Shuffle, WeakHands};
use crate::builtin::cuatrola::{Bot, instruments};
use crate::builtin::reports::stats::CuatrolaReport;
use crate::cli::stats::{Args, MOST_TRIALS};
use crate::cli::{Context, Verdict};
use crate::project::{GameChoice, Harness};
use crate::spec::Values;

const CUATROLA_HANDS: u64 = 50_000;
const CUATROLA_MATCHES: u64 = 2_000;
const CUATROLA_TARGETS: [u32; 4] = [5, 7, 11, 21];
const CUATROLA_YEAR: i32 = 2026;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Cuatrola")]
pub struct StatsParts {
    /// Measure only these [default: all]
    #[arg(
        long,
        value_name = "PART,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    only: Vec<Part>,
    /// Matches to each target [default: 2000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_TRIALS))]
    matches: Option<u64>,
    /// The targets that matches are played to [default: 5,7,11,21]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = value_parser!(u32).range(1..=1000))]
    targets: Option<Vec<u32>>,
    /// The year of daily hands, whose bots follow `daily.bot` [default: 2026]
    #[arg(long, value_parser = value_parser!(i32).range(1000..=9999))]
    year: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    WeakHands,
    Matches,
    Daily,
    Shuffle,
}

impl StatsParts {
    /// None if another game is meant.
    pub fn run(
        &self,
        args: &Args,
        harness: &Harness<'_>,
        choice: &GameChoice,
        context: &Context,
    ) -> Result<Option<Verdict>, Error> {
        if is_cuatrola(choice) {
            let values = choice.values(harness.project, &harness.planted);
            let report = measure_cuatrola(args, self, &values, harness.jobs, context)?;
            return context.emit(&report).map(Some);
        }
        if *self != Self::default() {
            return Err(Error::new(format!(
                "--only, --matches, --targets and --year are for the built-in Cuatrola, and the game here is `{}`",
                choice.label()
            )));
        }
        Ok(None)
    }
}

fn measure_cuatrola(
    args: &Args,
    parts: &StatsParts,
    values: &Values,
    jobs: usize,
    context: &Context,
) -> Result<CuatrolaReport, Error> {
    let instruments = Instruments::read(values)?;
    let bot = args.bots.as_deref().map_or(Ok(Bot::Strong), str::parse);
    let bot = bot.map_err(Error::new)?;
    let hands = args.hands.unwrap_or(CUATROLA_HANDS);
    let matches = parts.matches.unwrap_or(CUATROLA_MATCHES);
    let year = parts.year.unwrap_or(CUATROLA_YEAR);
    let wanted = |part| parts.only.is_empty() || parts.only.contains(&part);
    let targets = match wanted(Part::Matches) {
        true => parts.targets.as_deref().unwrap_or(&CUATROLA_TARGETS),
        false => &[],
    };
    let runs_of_hands = u64::from(wanted(Part::WeakHands)) + u64::from(wanted(Part::Shuffle));
    let bar = context.progress(hands * runs_of_hands + matches * targets.len() as u64);
    let advance = |count| bar.inc(count);
    let trials = |count| Trials {
        first_seed: args.seed.0,
        count,
        jobs,
        progress: &advance,
    };
    Ok(CuatrolaReport {
        game: instruments::NAME,
        bot: bot.name(),
        seed: args.seed,
        weak_hands: wanted(Part::WeakHands)
            .then(|| WeakHands::measure(&instruments, bot, trials(hands))),
        matches: (targets.iter())
            .map(|&target| Matches::measure(&instruments, bot, target, trials(matches)))
            .collect(),
        daily: wanted(Part::Daily).then(|| DailyYear::measure(&instruments, year)),
        shuffle: wanted(Part::Shuffle).then(|| Shuffle::measure(trials(hands))),
        interrupted: interrupt::requested(),
    })
}
