//! `renuncio stats`.

use clap::value_parser;
use serde_json::Map;

use super::builtin::StatsParts;
use super::game::GameArgs;
use super::testing::{self, JobArgs};
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::commands::stats::{Measured, Trial};
use crate::finding::Settings;
use crate::play::{Record, Seating};
use crate::project::{GameChoice, Harness};
use crate::report::stats::PlayReport;

pub const MOST_TRIALS: u64 = 1_000_000_000;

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
    pub hands: Option<u64>,
    /// The game's own bot that takes every seat [default: random, or what `game.play` chooses; strong in Cuatrola]
    #[arg(long, value_name = "NAME")]
    pub bots: Option<String>,
    /// The first seed, or `random`
    #[arg(long, default_value = "0", value_parser = testing::seed)]
    pub seed: Seed,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    jobs: JobArgs,
    #[command(flatten)]
    parts: StatsParts,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let (harness, choice) = args.game.measured(context, None, &args.jobs)?;
    if let Some(verdict) = args.parts.run(&args, &harness, &choice, context)? {
        return Ok(verdict);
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
    let variety = choice.variety(harness);
    let failure = halt.map(|(seed, halt)| {
        let words = ["stats", "--seed", &seed.to_string(), "--games", "1"].map(str::to_owned);
        let bots = (args.bots.iter()).flat_map(|bot| ["--bots".to_owned(), bot.clone()]);
        let words = words.into_iter().chain(bots);
        let reproduce = harness.command(words.chain(choice.flags(harness.project)));
        let start = Record {
            seed: Some(seed),
            ..start.clone()
        };
        halt.finding(harness, start, &variety.of_seed(seed.0), reproduce)
    });
    Ok(PlayReport {
        game: game.name().to_owned(),
        variant: choice.variant.clone(),
        bot: bots.first().map(|&bot| game.bots()[bot].to_owned()),
        seed: args.seed,
        settings: Settings::of_seeds(&variety, args.seed, figures.games),
        figures,
        failures: Vec::from_iter(failure.transpose()?.flatten()),
        interrupted: interrupt::requested(),
    })
}
