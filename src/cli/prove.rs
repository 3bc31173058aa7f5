//! `renuncio prove`.

use super::testing::{EngineArgs, FailureArgs, JobArgs, broken_decisions};
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::base::jobs::Shard;
use crate::commands::inputs::Subjects;
use crate::commands::prove::{ProofPlan, prove};
use crate::finding::known::Stale;

/// Compare an engine with the rules on every request of an operation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio prove
  renuncio prove --quick --engine 'python3 adapter.py'
  renuncio prove --engine 'node adapter.js' --shard 3/16")]
pub struct Args {
    /// Try every trick with only the hands at its boundaries; not the full proof
    #[arg(long)]
    quick: bool,
    /// The game [default: yours, else cuatrola]
    #[arg(long)]
    game: Option<String>,
    /// Prove only this operation, over its `rule.inputs`; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "game")]
    op: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    jobs: JobArgs,
    /// Visit only part I of N, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    failures: FailureArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let harness = args.engine.harness(context, None, &args.jobs)?;
    let mut known = args.failures.known(context, &harness)?;
    let bar = context.progress(0);
    let begin = |steps| {
        bar.set_length(steps);
        bar.reset();
    };
    let progress = |steps| bar.inc(steps);
    let mut report = match Subjects::choose(&harness, args.game.as_deref(), &args.op)? {
        Subjects {
            game: Some(choice),
            operations: None,
        } => {
            let plan = ProofPlan {
                choice,
                quick: args.quick,
                shard: args.shard,
                is_known: &|id| known.lists(id),
                begin: &begin,
                progress: &progress,
            };
            prove(&harness, &plan)?
        }
        Subjects {
            operations: Some(operations),
            ..
        } if !args.quick => operations.prove(args.shard, &begin, &progress)?,
        _ => {
            return Err(Error::new(
                "--quick is for a built-in game: `fuzz` asks a sample of `rule.inputs`",
            ));
        }
    };
    drop(bar);

    let command = if args.quick { "prove --quick" } else { "prove" };
    let failing = broken_decisions(&report.failures);
    let is_whole =
        args.shard.is_none() && args.op.is_empty() && !report.stopped_early && !report.interrupted;
    let passes = |id: &str| is_whole && !failing.iter().any(|failed| failed == id);
    args.failures
        .update(&mut known, command, &failing, passes)?;
    args.failures.save(context, &report.failures)?;
    report.stale = Stale::list(&known, command, passes);
    known.excuse(&mut report.failures);
    context.emit(&report)
}
