//! `renuncio arena`.

use std::num::NonZeroUsize;

use super::game::GameArgs;
use super::testing::{JobArgs, MOST_JOBS};
use super::{Context, Verdict};
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::statistics::Hypotheses;
use crate::commands::arena::{Arena, Entrant};
use crate::finding::Settings;
use crate::play::Stop;
use crate::project::{GameChoice, Harness};
use crate::report::arena::{ArenaReport, Entry};

const MOST_SEQUENTIAL_DEALS: u64 = 200_000;

/// Rank bots on the same deals, with the seats exchanged
#[derive(clap::Args)]
#[command(after_help = "\
Each entrant plays the next: those of --bot first, then those of --bots.
A single --bot with no --bots plays each of the game's own bots in turn.

Examples:
  renuncio arena
  renuncio arena --bot 'node bot.js' --bots normal
  renuncio arena --bot 'node new.js' --bot 'node old.js' --sprt 0,10
  renuncio arena --engine 'node adapter.js' --bots greedy,random
  renuncio arena --game checkers --deals 200")]
pub struct Args {
    /// An outside bot; may be repeated
    #[arg(long = "bot", value_name = "CMD")]
    commands: Vec<String>,
    /// The game's own bots [default: all, from the strongest]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    bots: Vec<String>,
    /// Deals for each pairing, each played twice [default: 10000, fewer for a slow game or your own; with --sprt, up to 200000]
    #[arg(long, visible_alias = "hands", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    deals: Option<u64>,
    /// Play until the first bot is shown to lead by ELO1 rather than ELO0; else exit 1
    #[arg(
        long,
        value_name = "ELO0,ELO1",
        num_args = 0..=1,
        default_missing_value = "0,10",
        allow_hyphen_values = true,
        value_parser = elo_bounds
    )]
    sprt: Option<(f64, f64)>,
    /// The chance that --sprt passes a bot that leads by only ELO0
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_parser = error_rate)]
    alpha: f64,
    /// The chance that --sprt fails a bot that leads by ELO1
    #[arg(long, default_value_t = 0.05, requires = "sprt", value_parser = error_rate)]
    beta: f64,
    /// The first seed, or `random`
    #[arg(long, default_value = "0", value_parser = super::testing::seed)]
    seed: Seed,
    #[command(flatten)]
    game: GameArgs,
    /// How many threads, each with its own copy of an engine or bot [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    // A game is to know that outside bots will ask for views.
    let any_bot = args.commands.first().map(String::as_str);
    let (mut harness, choice) = args.game.measured(context, any_bot, &JobArgs::default())?;
    harness.rerun.bot = None;
    let (game, table) = (&*choice.game, harness.table(&choice)?);
    let enter = |command: &String| {
        Entrant::Command(
            command.clone(),
            context.program(command, args.game.programs.timeout),
        )
    };
    let outside = args.commands.iter().map(enter).collect();
    let (elo0, elo1) = args.sprt.unwrap_or_default();
    let arena = Arena {
        game,
        table: table.as_ref(),
        first_seed: args.seed.0,
        deals: args.deals.unwrap_or(match args.sprt {
            Some(_) => MOST_SEQUENTIAL_DEALS,
            None => game.check_hands(),
        }),
        hypotheses: Hypotheses {
            elo0,
            elo1,
            alpha: args.alpha,
            beta: args.beta,
        },
        sequential: args.sprt.is_some(),
        jobs: (args.jobs).map_or(harness.jobs, |jobs| jobs.get().min(MOST_JOBS as usize)),
    };
    // An engine that does not start lists no bots.
    let pairs = pairs(&choice, outside, &args.bots)
        .map_err(|error| table.dealer().err().map_or(error, Stop::into_error))?;
    let (mut pairings, mut failures) = (Vec::new(), Vec::new());
    let variety = choice.variety(&harness);
    for [first, second] in &pairs {
        let bar = context.progress(arena.deals);
        let pairing = arena.play([first, second], &|deals| bar.inc(deals))?;
        let failed_seed = pairing.failure.as_ref().and_then(|failure| failure.seed);
        let reproduce = failed_seed.map(|seed| reproduce(&choice, [first, second], seed, &harness));
        let found = pairing.failure.as_ref();
        let setting = failed_seed
            .map(|seed| variety.of_seed(seed.0))
            .unwrap_or_default();
        let found = found.map(|failure| failure.finding(&harness, reproduce.clone()));
        failures.extend(found.map(|finding| finding.under(&setting)));
        pairings.push(Entry { pairing, reproduce });
    }
    context.emit(&ArenaReport {
        game: game.name().to_owned(),
        variant: choice.variant.clone(),
        seed: args.seed,
        settings: Settings::of_seeds(&variety, args.seed, arena.deals),
        pairings,
        failures,
        interrupted: crate::base::interrupt::requested(),
    })
}

fn reproduce(
    choice: &GameChoice,
    pair: [&Entrant; 2],
    seed: Seed,
    harness: &Harness<'_>,
) -> String {
    let (seed, names) = (seed.to_string(), choice.game.bots());
    let entrants = pair.iter().flat_map(|entrant| match entrant {
        Entrant::Own(index) => ["--bots", names[*index]],
        Entrant::Command(command, _) => ["--bot", command],
    });
    let words = ["arena", "--seed", &seed, "--deals", "1"]
        .into_iter()
        .chain(entrants);
    // A project's engine may play another game, so this one is always named.
    let game = choice.label();
    harness.command(words.chain(["--game", &game]))
}

fn elo_bounds(text: &str) -> Result<(f64, f64), String> {
    let elo = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|elo: &f64| elo.abs() <= 1000.0)
    };
    (text.split_once(','))
        .and_then(|(low, high)| Some((elo(low)?, elo(high)?)))
        .filter(|(low, high)| low < high)
        .ok_or_else(|| "write two rising numbers from -1000 to 1000, such as 0,10".to_owned())
}

fn error_rate(text: &str) -> Result<f64, String> {
    (text.parse().ok())
        .filter(|&rate| 0.0 < rate && rate < 0.5)
        .ok_or_else(|| "write a number above 0 and below 0.5".to_owned())
}

/// Who plays whom.
fn pairs(
    choice: &GameChoice,
    mut entrants: Vec<Entrant>,
    names: &[String],
) -> Result<Vec<[Entrant; 2]>, Error> {
    let strongest_first = (0..choice.game.bots().len()).rev().map(Entrant::Own);
    entrants.extend(choice.bots(names)?.into_iter().map(Entrant::Own));
    match entrants.as_slice() {
        [] => entrants.extend(strongest_first),
        [outside @ Entrant::Command(..)] => {
            return Ok(strongest_first.map(|bot| [outside.clone(), bot]).collect());
        }
        _ => {}
    }
    if entrants.len() < 2 {
        return Err(Error::new(match choice.game.bots().as_slice() {
            [only] => format!(
                "an arena needs two bots, and `{}` has only `{only}`: enter one with --bot, \
                 or let an engine offer `{}`",
                choice.label(),
                choice.game.move_op()
            ),
            _ => "an arena needs two bots: name them with --bots and --bot".to_owned(),
        }));
    }
    Ok(entrants.array_windows().cloned().collect())
}
