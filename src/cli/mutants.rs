//! `renuncio mutants`.

use super::{Context, Verdict, testing};
use crate::adapter::{DEFAULT_TIMEOUT, Program};
use crate::base::error::Error;
use crate::base::selection::Selection;
use crate::commands::check::validate_built_in;
use crate::commands::mutants::{MutantsPlan, mutants};
use crate::finding::contrast::GAMES;
use crate::play;
use crate::project::choice::GameChoice;
use crate::project::harness::{Harness, greeting};
use crate::project::own_tests::{Meant, is_makers};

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
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let spec = &context.spec;
    validate_built_in(spec)?;
    let selection = Selection::new(&args.only);
    selection.require_matches(spec.decisions.iter().map(|decision| &decision.id))?;
    let named_engine = args.engine.iter();
    let flags = named_engine.flat_map(|command| ["--engine".to_owned(), command.clone()]);
    let engine = args.engine.as_ref().or(context.config.engine.as_ref());
    let program = |command: &String| {
        Program::command(command, DEFAULT_TIMEOUT, greeting(spec, &context.values))
    };
    let harness = Harness {
        engine: engine.map(program),
        flags: flags.chain(context.rule_flags()).collect(),
        ..Harness::plain(spec, &context.values)
    };
    let meant = Meant::choose(&harness, args.game.as_deref())?;
    let decisions = spec.decisions.iter().filter(|decision| {
        let is_of = |choice: &GameChoice| {
            play::plays_by(&*choice.game, spec, &decision.id) && !is_makers(spec, decision)
        };
        let is_wanted = match &meant.built_in {
            Some(choice) => is_of(choice),
            None => args.game.is_none() || is_makers(spec, decision),
        };
        selection.selects(&decision.id) && is_wanted
    });
    let decisions = decisions.collect();
    let plan = MutantsPlan::new(&harness, meant, args.hands, decisions)?;
    let bar = context.progress(plan.count());
    let report = mutants(&harness, plan, &|tried| bar.inc(tried))?;
    drop(bar);
    context.emit(&report)
}
