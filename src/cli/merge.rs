//! `renuncio merge`

use std::path::PathBuf;

use super::{Context, Verdict};
use crate::base::error::Error;
use crate::commands::merge::{Part, merge};
use crate::play::Setting;

/// Join the JSON reports of a run's shards, refusing a missing or mismatched one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio fuzz --shard 1/2 --format json > shard-1.json
  renuncio fuzz --shard 2/2 --format json > shard-2.json
  renuncio merge shard-*.json --html report.html")]
pub struct Args {
    /// What `fuzz` or `prove` printed with `--format json`, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let parts = args.files.iter().map(|file| Part::read(file));
    let mut whole = merge(parts.collect::<Result<_, _>>()?)?;
    // JSON holds no pictures, so they are drawn again. Under other rules they would dim the wrong cards.
    let table = context
        .project
        .built_ins
        .game(whole.run.game())
        .filter(|_| whole.rules == context.values.fingerprint())
        .and_then(|game| {
            game.table(&Setting::plain(&context.project.spec, &context.values))
                .ok()
        });
    if let Some(table) = table {
        for failure in whole.run.failures_mut() {
            failure.picture = (failure.request.as_ref()).and_then(|request| table.draw(request));
        }
    }
    context.emit(&whole)
}
