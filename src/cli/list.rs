//! `renuncio list`.

use super::{Context, Verdict};
use crate::base::error::Error;
use crate::drive::Suite;
use crate::report::list::List;

/// List the decisions of the documents, with their values and tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio list
  renuncio list --spec rules.md --format json")]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Verdict, Error> {
    // Only its engine knows the operations of a game that is not built in.
    let has_engine = context.config.engine.is_some();
    context.project.validate_for(&|_| has_engine, true)?;
    Suite::compile(&context.project.spec)?;
    context.emit(&List::new(&context.project.spec, &context.values))
}
