//! Which game a command measures or solves. A built-in one is measured on its built-in engine.

use super::testing::{EngineArgs, JobArgs};
use super::{Context, output};
use crate::base::error::Error;
use crate::builtin::cuatrola::instruments;
use crate::play;
use crate::project::choice::{GameChoice, SharedGame, USUAL_GAME};
use crate::project::harness::Harness;
use crate::spec::Values;

#[derive(clap::Args)]
pub struct GameArgs {
    /// The game, or GAME:VARIANT [default: yours, else a built-in one]
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    pub programs: EngineArgs,
}

#[derive(clap::Args)]
pub struct CuatrolaArgs {
    /// Write `cuatrola` in a project of another game
    #[arg(long)]
    game: Option<String>,
}

impl GameArgs {
    /// As [`Self::choose`], for a command that has no use for the engine of a built-in game.
    pub fn measured<'a>(
        &self,
        context: &'a Context,
        bot: Option<&str>,
        jobs: &JobArgs,
    ) -> Result<(Harness<'a>, GameChoice), Error> {
        let (harness, choice) = self.choose(context, USUAL_GAME, bot, jobs)?;
        self.refuse_unused_engine(context, &choice)?;
        Ok((harness, choice))
    }

    /// `usual` is the game where the documents are the built-in ones. The programs of
    /// `renuncio.toml` play the project's own game, and have no part in a built-in one.
    pub fn choose<'a>(
        &self,
        context: &'a Context,
        usual: &str,
        bot: Option<&str>,
        jobs: &JobArgs,
    ) -> Result<(Harness<'a>, GameChoice), Error> {
        let mut harness = self.programs.harness(context, bot, jobs)?;
        let (named, declared) = (self.game.as_deref(), context.spec.game.as_ref());
        let is_built_in = |name: &str| {
            GameChoice::built_in(name, &context.spec).is_ok()
                && declared.is_none_or(|own| !own.name.eq_ignore_ascii_case(name.trim()))
        };
        if named.is_some_and(is_built_in) {
            self.drop_configured_programs(&mut harness);
        }
        let choice = harness.game(named, usual)?;
        if matches!(choice.game, SharedGame::BuiltIn(_)) {
            self.drop_configured_programs(&mut harness);
        }
        Ok((harness, choice))
    }

    fn drop_configured_programs(&self, harness: &mut Harness<'_>) {
        for (flag, given, program) in [
            ("--engine", &self.programs.engine, &mut harness.engine),
            (
                "--reference",
                &self.programs.reference,
                &mut harness.reference,
            ),
        ] {
            if given.is_none() && program.take().is_some() {
                remove_flag(&mut harness.flags, flag);
            }
        }
    }

    pub fn refuse_unused_engine(
        &self,
        context: &Context,
        choice: &GameChoice,
    ) -> Result<(), Error> {
        let game = choice.label();
        match (&choice.game, &self.programs.engine) {
            (SharedGame::BuiltIn(_), Some(engine)) => {
                return Err(Error::new(format!(
                    "`{engine}` would not be used: `{game}` is measured on its built-in engine. \
                     To measure a game of your own, its engine must start, and offer `game.play`, \
                     or `game.new`, `game.legal` and `game.apply`"
                )));
            }
            (SharedGame::BuiltIn(_), None) if context.config.engine.is_some() => output::note(
                format!("`{game}` is measured on its built-in engine, and not on the project's"),
            ),
            _ => {}
        }
        Ok(())
    }
}

/// Takes a flag and its value out of a list of such pairs.
pub fn remove_flag(words: &mut Vec<String>, flag: &str) {
    let others = words.chunks(2).filter(|pair| pair[0] != flag);
    *words = others.flatten().cloned().collect();
}

pub fn is_cuatrola(choice: &GameChoice) -> bool {
    matches!(choice.game, SharedGame::BuiltIn(game) if game.name() == instruments::NAME)
}

/// In a maker's documents, a decision that has the id of one of Cuatrola's is not Cuatrola's.
pub fn built_in_values(harness: &Harness<'_>, choice: &GameChoice) -> Values {
    match play::is_subject_of(harness.spec, &*choice.game) {
        true => harness.planted.clone(),
        false => harness.planted.without_documents(harness.spec),
    }
}

impl CuatrolaArgs {
    /// Cuatrola's values, if that is the game meant.
    pub fn values(&self, context: &Context) -> Result<Values, Error> {
        let args = GameArgs {
            game: self.game.clone(),
            programs: EngineArgs::default(),
        };
        let other = match args.choose(context, USUAL_GAME, None, &JobArgs::default()) {
            Ok((harness, choice)) if is_cuatrola(&choice) => {
                return Ok(built_in_values(&harness, &choice));
            }
            Ok((
                _,
                GameChoice {
                    game: SharedGame::BuiltIn(game),
                    ..
                },
            )) => {
                format!("the game meant here is `{}`", game.name())
            }
            Err(error) if self.game.is_some() => return Err(error),
            _ => match &context.spec.game {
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
        let flag = |_| ["--game", instruments::NAME].map(str::to_owned);
        self.game.iter().flat_map(flag).collect()
    }
}
