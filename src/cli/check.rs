//! `renuncio check`.

use std::path::PathBuf;
use std::time::Duration;

use super::servers::ServerArgs;
use super::testing::{self, BotArgs, EngineArgs, FailureArgs, JobArgs, SampleArgs};
use super::{Context, Verdict};
use crate::base::Seed;
use crate::base::error::Error;
use crate::commands::check::{CheckOptions, USUAL_TIME, check};
use crate::finding::known::CHECK;

/// Test every decision, fuzz each game, replay the pinned records and drive the server
#[derive(clap::Args)]
#[command(after_help = "\
With --engine, --bot or --server, only what is named is tested.
A decision that nothing held it to is untested, and fails.

Examples:
  renuncio check
  renuncio check --only 'play.*'
  renuncio check --engine 'node adapter.js' --write-known
  renuncio check --only online.turn-seconds --plant online.turn-seconds=21")]
pub struct Args {
    /// Run only the ids that match, `fuzz.GAME` and `pinned.GAME.NAME` among them; may be repeated
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    server: ServerArgs,
    /// Hands to fuzz in each game; 0 for none [default: 200 to 10000, as time allows]
    #[arg(long, value_name = "N", value_parser = testing::number)]
    hands: Option<u64>,
    /// For how long your game is fuzzed and searched [default: 10, or $RENUNCIO_SECONDS]
    #[arg(long, value_name = "N", value_parser = testing::number, conflicts_with = "hands")]
    seconds: Option<u64>,
    /// The fuzz's first seed, or `random`
    #[arg(long, default_value = "0", value_parser = testing::seed)]
    seed: Seed,
    /// Also run the records and saved cases in this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    fixtures: Vec<PathBuf>,
    /// Fail a decision that is untested, whatever renuncio.toml says [default]
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Let an untested decision be skipped, and not fail
    #[arg(long)]
    no_strict: bool,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    failures: FailureArgs,
    #[command(flatten)]
    jobs: JobArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let mut harness = args
        .engine
        .harness(context, args.bot.command(context), &args.jobs)?;
    args.sample.apply(&mut harness);
    let mut known = args.failures.known(context, &harness)?;
    let server = args.server.server(context, &harness, &args.engine.plant)?;
    let server_flags = args.server.words(server.as_ref());
    let mut flags = server_flags.clone();
    flags.extend(
        args.fixtures
            .iter()
            .flat_map(|folder| ["--fixtures".to_owned(), folder.display().to_string()]),
    );
    let strict = args.strict || !(args.no_strict || context.config.no_strict);
    if args.strict || args.no_strict {
        flags.push(if strict { "--strict" } else { "--no-strict" }.to_owned());
    }
    let options = CheckOptions {
        only: &args.only,
        server,
        clock: args.server.clock(),
        seed: args.seed,
        hands: args.hands,
        time: time(args.seconds)?,
        known: &known,
        writes_known: args.failures.write_known,
        fixtures: &args.fixtures,
        strict,
        flags,
        server_flags,
    };
    let mut report = check(&harness, &options)?;
    if args.failures.write_known {
        known.rewrite("fuzz", &report.failing_late(), |_| false)?;
    }
    args.failures
        .update(&mut known, CHECK, &report.failing(), |id| report.clears(id))?;
    args.failures.save(context, &report.failures)?;
    report.excuse(&known);
    context.emit(&report)
}

fn time(seconds: Option<u64>) -> Result<Duration, Error> {
    const VARIABLE: &str = "RENUNCIO_SECONDS";
    let set = std::env::var(VARIABLE)
        .ok()
        .map(|text| testing::number(&text));
    let set = set
        .transpose()
        .map_err(|cause| Error::new(format!("{VARIABLE}: {cause}")))?;
    Ok(seconds.or(set).map_or(USUAL_TIME, Duration::from_secs))
}
