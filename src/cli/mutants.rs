//! `renuncio mutants`.

use super::{Context, Verdict, testing};
use crate::base::error::Error;
use crate::base::selection::Selection;
use crate::commands::mutants::MutantsPlan;
use crate::finding::contrast::GAMES;
use crate::project::Owner;

/// Make each value and line of rule code wrong, and see that its tests catch it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio mutants
  renuncio mutants --only 'online.*'
  renuncio mutants --game checkers --format json")]
pub struct Args {
    /// Mutate only the decisions whose ids match; may be repeated
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    only: Vec<String>,
    /// Mutate only the decisions of this game [default: all that the documents have]
    #[arg(long)]
    game: Option<String>,
    /// Where the rule code cannot deal, search this engine's games for what a survivor changes
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// Games to search for what a survivor in your rule code changes
    #[arg(long, value_name = "N", default_value_t = GAMES, value_parser = testing::positive_number)]
    hands: u64,
    /// How many cores try mutants [default: all]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=testing::MOST_JOBS))]
    jobs: Option<u16>,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let (project, spec) = (&context.project, &context.project.spec);
    project.validate()?;
    let selection = Selection::new(&args.only);
    selection.require_matches(spec.decisions.iter().map(|decision| &decision.id))?;
    let engine = args.engine.as_ref().or(context.config.engine.as_ref());
    let mut harness = context.harness();
    harness.jobs = args.jobs.map_or(harness.jobs, usize::from);
    harness.engine = engine.map(|command| context.program(command, None));
    harness.rerun.engine.clone_from(&args.engine);
    let focus = harness.focus(args.game.as_deref())?;
    let ruled = focus
        .built_in
        .as_ref()
        .map(|choice| project.decisions_of(&*choice.game));
    let decisions = spec.decisions.iter().filter(|decision| {
        let is_makers = project.owner(&decision.id) == Owner::Maker;
        let is_wanted = match &ruled {
            Some(ruled) => !is_makers && ruled.iter().any(|one| one.id == decision.id),
            None => args.game.is_none() || is_makers,
        };
        selection.selects(&decision.id) && is_wanted
    });
    let decisions = Vec::from_iter(decisions);
    let plan = MutantsPlan::new(&harness, focus, args.hands, &decisions)?;
    let bar = context.progress(plan.count());
    let report = plan.run(&|tried| bar.inc(tried))?;
    drop(bar);
    context.emit(&report)
}
