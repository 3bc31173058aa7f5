//! `renuncio perft`.

mod tree;

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};

use super::game::GameArgs;
use super::testing::{self, JobArgs};
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::base::{Seed, interrupt, text};
use crate::commands::perft::deal::Perft;
use crate::finding::Settings;
use crate::play::tree::MAX_DEPTH;
use crate::play::{Record, Table};
use crate::project::{GameChoice, Harness};
use crate::report::perft::DealReport;

const USUAL_GAME: &str = "checkers";

/// One reply can be a whole count.
const USUAL_TIMEOUT: Duration = Duration::from_secs(600);

/// Count the move sequences of one length, or find where an engine's moves go wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio perft --depth 4 --engine 'node adapter.js' --seed 7
  renuncio perft --depth 4 --engine 'node adapter.js' --reference 'python3 other.py'
  renuncio perft --depth 2 --position endgame.json --moves 'e2e4 e7e5'
  renuncio perft --game checkers --depth 9
  renuncio perft --game checkers --depth 4 --fen 'B:W6,7,14,15,32:BK2'
  renuncio perft --game checkers --depth 7 --engine 'node adapter.js'")]
#[command(mut_arg("timeout", |flag| flag.help(
    "How long an engine may take over one reply, which can be a whole count [default: 600]"
)))]
pub struct Args {
    /// The length of the sequences, in turns
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// The deal to count from, or `random` [default: 0]
    #[arg(long, value_parser = testing::seed)]
    seed: Option<Seed>,
    /// The position to count from, in place of a deal
    #[arg(long, value_name = "JSON|FILE")]
    position: Option<String>,
    /// Make these moves first: words, or a JSON list
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, value_parser = moves)]
    moves: Option<Moves>,
    /// The position of checkers to count from [default: the start of the game]
    #[arg(long, conflicts_with_all = ["seed", "position", "moves"])]
    fen: Option<String>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    jobs: JobArgs,
}

#[derive(Clone)]
struct Moves(Vec<Value>);

fn moves(text: &str) -> Result<Moves, serde_json::Error> {
    match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text).map(Moves),
        false => Ok(Moves(text.split_whitespace().map(Value::from).collect())),
    }
}

pub fn run(mut args: Args, context: &Context) -> Result<Verdict, Error> {
    let timeout = &mut args.game.programs.timeout;
    let is_usual = timeout.get_or_insert(USUAL_TIMEOUT) == &USUAL_TIMEOUT;
    let (mut harness, choice) = args.game.choose(context, USUAL_GAME, None, &args.jobs)?;
    if is_usual {
        harness.rerun.timeout = None;
    }
    let (table, game) = (harness.table(&choice)?, choice.label());
    let command = args.game.programs.engine.as_deref();
    if table.tree().is_none() || command.is_none() {
        args.game.refuse_unused_engine(context, &choice)?;
    }
    match table.tree() {
        Some(_) if args.seed.is_some() || args.position.is_some() || args.moves.is_some() => {
            Err(Error::new(format!(
                "`{game}` takes no --seed, --position or --moves: give its position with --fen"
            )))
        }
        Some(tree) => {
            let request = tree::Request {
                game: choice.game.name(),
                table: table.as_ref(),
                tree,
                fen: args.fen.as_deref(),
                depth: args.depth,
                command,
            };
            request.run(&harness, context)
        }
        None if args.fen.is_some() => Err(Error::new(format!(
            "--fen is for the built-in checkers: give a position of `{game}` with --position"
        ))),
        None => context.emit(&count_deal(&args, &harness, &choice, &*table, context)?),
    }
}

fn count_deal(
    args: &Args,
    harness: &Harness<'_>,
    choice: &GameChoice,
    table: &dyn Table,
    context: &Context,
) -> Result<DealReport, Error> {
    let (seed, position) = (args.seed.unwrap_or_default(), args.position.as_deref());
    let position = position.map(read_position).transpose()?;
    let start = start_record(choice, seed, position.clone())?;
    let after = args.moves.as_ref().map_or(&[][..], |moves| &moves.0);
    let perft = Perft {
        table,
        seed,
        record: position.is_some().then_some(&start),
        moves: after,
        depth: args.depth,
        jobs: harness.jobs,
    };
    let bar = context.progress(0);
    let mut count = perft.count(&|parts| bar.set_length(parts), &|parts| bar.inc(parts))?;
    drop(bar);
    let variety = choice.variety(harness);
    let setting = match position {
        Some(_) => variety.usual(harness.played()),
        None => variety.of_seed(seed.0),
    };
    let failure = count.halt.take().map(|halt| {
        let flags = [
            ("--game", Some(choice.label())),
            ("--seed", Some(seed.to_string())),
            ("--position", args.position.clone()),
            ("--moves", Some(Value::from(halt.moves()).to_string())),
            ("--depth", Some("1".to_owned())),
        ];
        let flags = (flags.into_iter()).filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let reproduce = harness.command(std::iter::once("perft".to_owned()).chain(flags.flatten()));
        halt.finding(harness, start.clone(), &setting, reproduce)
    });
    let failures = Vec::from_iter(failure.transpose()?.flatten());
    let is_whole = failures.is_empty() && count.levels.len() == args.depth as usize;
    Ok(DealReport {
        game: choice.game.name().to_owned(),
        variant: choice.variant.clone(),
        seed,
        settings: Settings::of(&setting),
        position,
        after: after.to_vec(),
        depth: args.depth,
        engine: count.engine,
        reference: count.reference,
        nodes: is_whole.then(|| count.levels.last().map_or(1, |level| level.nodes)),
        levels: count.levels,
        moves: if is_whole { count.branches } else { Vec::new() },
        failures,
        interrupted: interrupt::requested(),
    })
}

/// A file of that name wins, since a position may be as short as `5`.
fn read_position(written: &str) -> Result<Value, Error> {
    let path = Path::new(written);
    let position = match path.is_file() {
        true => serde_json::from_str(&text::read(path)?)
            .map_err(|error| format!("{written}:{}: this is not JSON: {error}", error.line())),
        false => serde_json::from_str(written)
            .map_err(|error| format!("--position is neither a file nor JSON: {error}")),
    };
    match position.map_err(Error::new)? {
        Value::Null => Err(Error::new("--position is null, which is no position")),
        position => Ok(position),
    }
}

/// A built-in game's position is the fields that its records start with, such as `hands`.
fn start_record(choice: &GameChoice, seed: Seed, position: Option<Value>) -> Result<Record, Error> {
    // With a seed to fall back on, a built-in game would pass over a mistyped field.
    let is_seeded = position.is_none() || !choice.game.has_notation();
    let setup = match position {
        None => Map::new(),
        Some(position) if !choice.game.has_notation() => {
            Map::from_iter([("position".to_owned(), position)])
        }
        Some(Value::Object(fields)) => fields,
        Some(_) => {
            return Err(Error::new(format!(
                "--position: a position of `{}` is an object with the opening fields of a record",
                choice.label()
            )));
        }
    };
    Ok(Record {
        seed: is_seeded.then_some(seed),
        variant: choice.variant.clone(),
        ..Record::new(choice.game.name(), setup)
    })
}
