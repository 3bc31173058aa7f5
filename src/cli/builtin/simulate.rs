//! `renuncio simulate` on the built-in server.

use crate::base::error::Error;
use crate::base::jobs::{cores, try_map};
use crate::base::{Seed, command_line};
use crate::builtin::reports::simulate::{Reproducible, Simulated};
use crate::builtin::simulation::{Coverage, PROGRESS_MS, Simulation};
use crate::cli::simulate::{Args, MOST_PLAYER_HOURS};
use crate::cli::{Context, Verdict};

const HOUR_MS: f64 = 3_600_000.0;

pub fn simulate(args: &Args, context: &Context) -> Result<Verdict, Error> {
    if args.actions.is_some() {
        return Err(Error::new(
            "--actions is for your own server: the built-in one takes --hours",
        ));
    }
    let (players, hours, count) = (
        args.players.unwrap_or(200),
        args.hours.unwrap_or(1.0),
        args.runs.unwrap_or(1),
    );
    if f64::from(players) * hours > MOST_PLAYER_HOURS {
        return Err(Error::new(format!(
            "`--players` times `--hours` may be at most {MOST_PLAYER_HOURS}: use `--runs` for more"
        )));
    }
    let planted = context.project.plant(&context.values, &args.plant)?;
    let duration_ms = (hours * HOUR_MS) as u64;
    let simulation = Simulation::new(&context.values, &planted, players.into(), duration_ms)?;
    let bar = context.progress(u64::from(count) * (duration_ms / PROGRESS_MS));
    let jobs = args.jobs.map_or_else(cores, usize::from);
    let runs = try_map(&Vec::from_iter(0..count), jobs, |&run| {
        let seed = Seed(args.seed.0.wrapping_add(run.into()));
        simulation.run(seed, || bar.inc(1)).map(|run| (seed, run))
    })?;
    let mut reached = Coverage::default();
    runs.iter().for_each(|(_, run)| reached.add(&run.tally));
    let failed: Vec<_> = runs
        .iter()
        .filter(|(_, run)| run.has_failed)
        .map(|&(seed, _)| seed)
        .collect();
    let failure = failed
        .first()
        .map(|&seed| simulation.explain(seed))
        .transpose()?
        .flatten();
    drop(bar);
    context.emit(&Simulated {
        seed: args.seed,
        runs: count.into(),
        players: simulation.players,
        hours,
        longest_wait_ms: reached.longest_wait_ms,
        reached,
        failed_runs: failed.len() as u64,
        failure: failure.map(|failure| Reproducible {
            reproduce: reproduce(
                args,
                &format!(
                    "--seed {} --players {players} --hours {hours}",
                    failure.seed
                ),
                context,
            ),
            failure,
        }),
    })
}

fn reproduce(args: &Args, size: &str, context: &Context) -> String {
    let run = format!("simulate {size}");
    let rules = [args.crowd.words(None), context.rule_flags()].concat();
    let plants = args.plant.iter().flat_map(|plant| ["--plant", plant]);
    command_line::command(
        run.split(' ')
            .chain(rules.iter().map(String::as_str))
            .chain(plants),
    )
}
