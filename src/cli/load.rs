//! `renuncio load`

use std::time::Duration;

use clap::value_parser;

use super::servers::CrowdArgs;
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::drive::Clock;
use crate::drive::load::Load;
use crate::report;

const MOST_SECONDS: u64 = 3600;

/// Measure a server's latency, timers and memory under many tables
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio load --server-cmd 'node server.js'   Ten tables of the document's crowd, on your server
  renuncio load                                 The built-in server: 100 tables, then 1,000
  renuncio load --tables 50 --think-ms 100      A quick look")]
pub struct Args {
    #[command(flatten)]
    crowd: CrowdArgs,
    /// Tables playing at once; each number is a run on a new server [default: 10, and 100,1000 on the built-in server]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = value_parser!(u16).range(1..=10_000))]
    tables: Option<Vec<u16>>,
    /// The mean time that a player takes over a move
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(..=MOST_SECONDS * 1000))]
    think_ms: u64,
    /// No action begins after this long [default: 60, and 3600 on the built-in server]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_SECONDS))]
    seconds: Option<u64>,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let ((suite, server), tables, seconds) = match args.crowd.outside(context, &[])? {
        Some(outside) => (outside, vec![10], 60),
        None => (
            super::builtin::load_target(args.think_ms, context)?,
            vec![100, 1000],
            MOST_SECONDS,
        ),
    };
    let load = Load {
        think: Duration::from_millis(args.think_ms),
        limit: Duration::from_secs(args.seconds.unwrap_or(seconds)),
    };
    let measure = |tables: u16| {
        let driver = suite.crowd(&context.values, &server, Clock::Real)?;
        let bar = context.progress(tables.into());
        load.measure(&driver, tables.into(), || bar.inc(1))
    };
    let runs = args.tables.unwrap_or(tables).into_iter().map(measure);
    context.emit(&report::load::Load {
        think_ms: args.think_ms,
        runs: runs.collect::<Result<_, _>>()?,
        strict: args.crowd.is_strict(context),
    })
}
