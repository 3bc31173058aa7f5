//! `renuncio fuzz`.

use std::io::IsTerminal;
use std::time::Instant;

use super::servers::ServerArgs;
use super::testing::{
    self, BotArgs, EngineArgs, FailureArgs, JobArgs, SampleArgs, broken_decisions,
};
use super::{Context, Verdict, output};
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::jobs::Shard;
use crate::commands::fuzz::{Fuzz, FuzzPlan, fuzz};
use crate::commands::inputs::{NO_REQUEST, Operations, Subjects};
use crate::report::{count, duration};

const USUAL_HANDS: u64 = 10_000;

/// Play seeded games, checking every move against the rules
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio fuzz
  renuncio fuzz --hands 1000000 --seed random
  renuncio fuzz --engine 'node adapter.js' --save fixtures/found
  renuncio fuzz --server-cmd 'node server.js' --hands 500
  renuncio fuzz --bot 'python3 bot.py' --shard 2/8 --format json")]
pub struct Args {
    /// The game, or GAME:VARIANT [default: yours, else cuatrola]
    #[arg(long)]
    game: Option<String>,
    /// Play no games, and ask only this operation's `rule.inputs`; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["game", "bots"])]
    op: Vec<String>,
    /// How many hands, or whole games where a game has no hands [default: 10000, and fewer on a server]
    #[arg(long, value_name = "N", value_parser = testing::number)]
    hands: Option<u64>,
    /// The first seed, or `random`
    #[arg(long, default_value = "0", value_parser = testing::seed)]
    seed: Seed,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    server: ServerArgs,
    /// The game's own bots that seats are drawn from; with --bot, they take the odd seats
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    bots: Vec<String>,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    jobs: JobArgs,
    /// Play only the seeds' own games, and do not search for rare positions
    #[arg(long)]
    no_search: bool,
    /// Play only part I of N, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    failures: FailureArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let mut harness = args
        .engine
        .harness(context, args.bot.command(context), &args.jobs)?;
    let mut known = args.failures.known(context, &harness)?;
    args.sample.apply(&mut harness);
    let is_for_table = args.op.is_empty() && (args.game.is_none() || args.server.is_flagged());
    let table = is_for_table.then(|| args.server.table(context, &harness));
    let table = table.transpose()?.flatten();
    let subjects = match table.is_some() && !harness.tests_outsiders() {
        true => Subjects {
            game: None,
            operations: None,
        },
        false => Subjects::choose(&harness, args.game.as_deref(), &args.op)?,
    };
    let hands = args.hands.unwrap_or(USUAL_HANDS);

    let start = Instant::now();
    let cases = args.shard.unwrap_or(Shard::WHOLE).range(hands);
    let mut report = match subjects.game {
        Some(choice) => {
            let plan = FuzzPlan {
                bots: choice.bots(&args.bots)?,
                shard: args.shard,
                searches: !args.no_search,
                ..FuzzPlan::new(choice, args.seed, hands)
            };
            let bar = context.progress(cases.end - cases.start);
            fuzz(&harness, &plan, &|hands| bar.inc(hands))?
        }
        None => Fuzz {
            game: subjects.operations.iter().map(Operations::game).collect(),
            seed: args.seed,
            planned: hands,
            shard: args.shard,
            complete: true,
            ..Fuzz::default()
        },
    };
    if let Some(operations) = subjects.operations.filter(|_| report.complete) {
        let requests = (cases.end - cases.start).saturating_mul(operations.names.len() as u64);
        let bar = context.progress(requests);
        let compared = operations.fuzz(args.seed, cases, &|requests| bar.inc(requests))?;
        if report.hands == 0 {
            compared.require_some(NO_REQUEST)?;
        }
        let code = operations.coverage(&compared);
        report.add_operations(compared, code);
    }
    if let Some(choice) = table.filter(|_| report.complete) {
        let is_virtual = choice.game.served().is_some_and(|served| served.is_virtual);
        let usual = if is_virtual {
            USUAL_HANDS / 10
        } else {
            choice.game.check_hands()
        };
        let plan = FuzzPlan {
            shard: args.shard,
            ..FuzzPlan::new(choice, args.seed, args.hands.unwrap_or(usual))
        };
        let bar = context.progress(plan.cases().end - plan.cases().start);
        report.add_table(fuzz(&harness.at_table(), &plan, &|hands| bar.inc(hands))?);
    }
    // The report holds no time, so that two runs of the same seeds print the same.
    if std::io::stderr().is_terminal() && report.hands > 0 {
        let rate = report.hands as f64 / start.elapsed().as_secs_f64();
        output::note(format!(
            "{}, {} hands a second",
            duration(start.elapsed()),
            count(rate as u64)
        ));
    }
    let failing = broken_decisions(&report.failures);
    args.failures
        .update(&mut known, "fuzz", &failing, |_| false)?;
    args.failures.save(context, &report.failures)?;
    report.excuse(&known);
    known
        .too_wide(&report.failures)
        .iter()
        .for_each(|warning| context.warn(warning));
    context.emit(&report)
}
