//! `renuncio simulate`

use clap::value_parser;

use super::servers::CrowdArgs;
use super::testing::{MOST_JOBS, seed};
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::base::{Seed, command_line};
use crate::drive::{Server, Suite};
use crate::report::simulate::Crowded;

/// A run keeps its database in memory.
pub const MOST_PLAYER_HOURS: f64 = 24_000.0;

/// Send unruly simulated players to a server, and shrink a failure to a scenario
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio simulate --server-cmd 'node server.js'   The document's crowd, on your server
  renuncio simulate --runs 500 --seed random        A longer search
  renuncio simulate --players 100 --hours 24        A whole day on the built-in server
  renuncio simulate --plant online.kick-costs-as-leaving=cheap-kick")]
pub struct Args {
    #[command(flatten)]
    pub crowd: CrowdArgs,
    /// On your server: how many actions a run has [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    pub actions: Option<u16>,
    /// On the built-in server: how many clients [default: 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=2000))]
    pub players: Option<u16>,
    /// On the built-in server: how long each run lasts on the virtual clock [default: 1]
    #[arg(long, value_name = "H", value_parser = hours)]
    pub hours: Option<f64>,
    /// The seed of the first run, or `random`
    #[arg(long, value_name = "S", default_value = "0", value_parser = seed)]
    pub seed: Seed,
    /// How many seeds to run, counting up [default: 20, and 1 on the built-in server]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub runs: Option<u32>,
    /// The most runs at once [default: as many as the cores and the server allow]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    pub jobs: Option<u16>,
    /// Give the built-in server alone another value, or a named fault; may be repeated
    #[arg(long, value_name = "ID=VALUE")]
    pub plant: Vec<String>,
}

fn hours(text: &str) -> Result<f64, String> {
    let hours = text
        .parse()
        .ok()
        .filter(|hours| (0.05..=MOST_PLAYER_HOURS).contains(hours));
    hours.ok_or_else(|| format!("give a number from 0.05 to {MOST_PLAYER_HOURS}"))
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    match args.crowd.outside(context, &args.plant)? {
        Some((suite, server)) => outside(&args, &suite, &server, context),
        None => super::builtin::simulate(&args, context),
    }
}

fn outside(
    args: &Args,
    suite: &Suite,
    server: &Server,
    context: &Context,
) -> Result<Verdict, Error> {
    if args.players.is_some() || args.hours.is_some() {
        return Err(Error::new(
            "--players and --hours are for the built-in server: yours gets the `players` of the document's crowd, for --actions",
        ));
    }
    let (runs, actions) = (
        args.runs.unwrap_or(20).into(),
        args.actions.unwrap_or(30).into(),
    );
    let seeds: Vec<_> = (0..runs)
        .map(|run| Seed(args.seed.0.wrapping_add(run)))
        .collect();
    let driver = suite.crowd(&context.values, server, args.crowd.server.clock())?;
    let bar = context.progress(runs);
    let jobs = args.jobs.map_or(usize::MAX, usize::from);
    let found = driver.simulate(&seeds, actions, jobs, || bar.inc(1))?;
    drop(bar);
    let reproduce = found.failure.as_ref().map(|failure| {
        let run = format!(
            "simulate --seed {} --runs 1 --actions {actions} --no-strict",
            failure.seed
        );
        let flags = [args.crowd.words(Some(server)), context.rule_flags()].concat();
        command_line::command(run.split(' ').chain(flags.iter().map(String::as_str)))
    });
    context.emit(&Crowded {
        seed: args.seed,
        runs,
        actions,
        found,
        reproduce,
        strict: args.crowd.is_strict(context),
    })
}
