//! Whether a command that serves only Cuatrola is meant to.

use crate::base::error::Error;
use crate::builtin::cuatrola::instruments::NAME;
use crate::cli::Context;
use crate::cli::game::GameArgs;
use crate::cli::testing::{EngineArgs, JobArgs};
use crate::project::{GameChoice, Owner};
use crate::spec::Values;

#[derive(clap::Args)]
pub struct CuatrolaArgs {
    /// Write `cuatrola` in a project of another game
    #[arg(long)]
    game: Option<String>,
}

pub fn is_cuatrola(choice: &GameChoice) -> bool {
    choice.owner == Owner::Game && choice.game.name() == NAME
}

impl CuatrolaArgs {
    /// Cuatrola's values, if that is the game meant.
    pub fn values(&self, context: &Context) -> Result<Values, Error> {
        let args = GameArgs {
            game: self.game.clone(),
            programs: EngineArgs::default(),
        };
        let other = match args.choose(context, NAME, None, &JobArgs::default()) {
            Ok((harness, choice)) if is_cuatrola(&choice) => {
                return Ok(choice.values(harness.project, &harness.planted));
            }
            Ok((_, choice)) if choice.owner == Owner::Game => {
                format!("the game meant here is `{}`", choice.game.name())
            }
            Err(error) if self.game.is_some() => return Err(error),
            _ => match &context.project.spec.game {
                Some(own) => format!("this project's game is `{}`", own.name),
                None => "this project is of another game".to_owned(),
            },
        };
        Err(Error::new(format!(
            "this command is only for the built-in Cuatrola, and {other}: \
             add `--game cuatrola` if you mean that"
        )))
    }

    /// The words that make another command choose Cuatrola too.
    pub fn flags(&self) -> Vec<String> {
        let flag = |_| ["--game", NAME].map(str::to_owned);
        self.game.iter().flat_map(flag).collect()
    }
}
