//! `renuncio stats`.

use clap::value_parser;
use serde_json::Map;

use super::game::{GameArgs, built_in_values, is_cuatrola};
use super::testing::{self, JobArgs};
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::instruments::stats::{
    DailyYear, Matches, Shuffle, Trials, WeakHands,
};
use crate::builtin::cuatrola::{Bot, instruments};
use crate::builtin::reports::stats::CuatrolaReport;
use crate::commands::measuring::thread_pool;
use crate::commands::stats::{Measured, Trial};
use crate::play::{Record, Seating};
use crate::project::choice::GameChoice;
use crate::project::harness::Harness;
use crate::report::stats::PlayReport;
use crate::spec::Values;

const MOST_TRIALS: u64 = 1_000_000_000;
const CUATROLA_HANDS: u64 = 50_000;
const CUATROLA_MATCHES: u64 = 2_000;
const CUATROLA_TARGETS: [u32; 4] = [5, 7, 11, 21];
const CUATROLA_YEAR: i32 = 2026;

/// Measure a game: its length, its branching and each seat's advantage
#[derive(clap::Args)]
#[command(after_help = "\
Cuatrola has figures of its own: weak hands, the length of a match, the daily hands and the shuffle.

Examples:
  renuncio stats
  renuncio stats --engine 'node adapter.js' --games 5000
  renuncio stats --game escoba --bots normal
  renuncio stats --profile tournament --only matches --targets 11,21
  renuncio stats --format csv > stats.csv")]
pub struct Args {
    /// How many games [default: 200 through an adapter, else more; 50000 deals of Cuatrola]
    #[arg(long, visible_alias = "games", value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_TRIALS))]
    hands: Option<u64>,
    /// The game's own bot that takes every seat [default: random, or what `game.play` chooses; strong in Cuatrola]
    #[arg(long, value_name = "NAME")]
    bots: Option<String>,
    /// The first seed, or `random`
    #[arg(long, default_value = "0", value_parser = testing::seed)]
    seed: Seed,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    jobs: JobArgs,
    #[command(flatten)]
    cuatrola: CuatrolaParts,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Cuatrola")]
struct CuatrolaParts {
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

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let (harness, choice) = args.game.measured(context, None, &args.jobs)?;
    if is_cuatrola(&choice) {
        let values = built_in_values(&harness, &choice);
        let measure = || measure_cuatrola(&args, &values, context);
        return context.emit(&thread_pool(harness.jobs)?.install(measure)?);
    }
    if args.cuatrola != CuatrolaParts::default() {
        return Err(Error::new(format!(
            "--only, --matches, --targets and --year are for the built-in Cuatrola, and the game here is `{}`",
            choice.label()
        )));
    }
    context.emit(&measure_play(&args, &harness, &choice, context)?)
}

fn measure_play(
    args: &Args,
    harness: &Harness<'_>,
    choice: &GameChoice,
    context: &Context,
) -> Result<PlayReport, Error> {
    let (game, table) = (&*choice.game, harness.table(choice)?);
    // Through `game.play` alone, a move of our choosing has the engine start its game again.
    let offers = harness.engine.as_ref().and_then(|engine| engine.offers());
    let chooses_alone = offers.is_some_and(|it| !it.is_stepwise() && !it.seats_players);
    let bots = match &args.bots {
        None if chooses_alone => Vec::new(),
        None => vec![0],
        Some(_) => choice.bots(args.bots.as_slice())?,
    };
    let start = Record {
        variant: choice.variant.clone(),
        ..Record::new(game.name(), Map::new())
    };
    let trial = Trial {
        table: table.as_ref(),
        seating: match bots.is_empty() {
            true => Seating::Usual,
            false => Seating::Fixed(&bots),
        },
        // A game with a tree has one opening, though some seeds scatter its pieces for the fuzz.
        record: table.tree().map(|_| &start),
        first_seed: args.seed,
        games: args.hands.unwrap_or(game.check_hands()),
        jobs: harness.jobs,
    };
    let bar = context.progress(trial.games);
    let Measured { figures, halt } = trial.measure(&|games| bar.inc(games));
    drop(bar);
    let failure = halt.map(|(seed, halt)| {
        let words = ["stats", "--seed", &seed.to_string(), "--games", "1"].map(str::to_owned);
        let bots = (args.bots.iter()).flat_map(|bot| ["--bots".to_owned(), bot.clone()]);
        let words = words.into_iter().chain(bots);
        let reproduce = harness.command(words.chain(choice.flags(harness.spec)));
        let start = Record {
            seed: Some(seed),
            ..start.clone()
        };
        halt.finding(harness, start, reproduce)
    });
    Ok(PlayReport {
        game: game.name().to_owned(),
        variant: choice.variant.clone(),
        bot: bots.first().map(|&bot| game.bots()[bot].to_owned()),
        seed: args.seed,
        figures,
        failures: Vec::from_iter(failure.transpose()?.flatten()),
        interrupted: interrupt::requested(),
    })
}

fn measure_cuatrola(
    args: &Args,
    values: &Values,
    context: &Context,
) -> Result<CuatrolaReport, Error> {
    let (instruments, parts) = (Instruments::read(values)?, &args.cuatrola);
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
        advance: &advance,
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
