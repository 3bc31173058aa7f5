//! Which game a command measures or solves. A built-in one is measured on its built-in engine.

use super::testing::{EngineArgs, JobArgs};
use super::{Context, output};
use crate::base::error::Error;
use crate::project::{GameChoice, Harness, Owner};

#[derive(clap::Args)]
pub struct GameArgs {
    /// The game, or GAME:VARIANT [default: yours, else a built-in one]
    #[arg(long)]
    pub game: Option<String>,
    #[command(flatten)]
    pub programs: EngineArgs,
}

impl GameArgs {
    /// As [`Self::choose`], for a command that has no use for the engine of a built-in game.
    pub fn measured<'a>(
        &self,
        context: &'a Context,
        bot: Option<&str>,
        jobs: &JobArgs,
    ) -> Result<(Harness<'a>, GameChoice), Error> {
        let (harness, choice) =
            self.choose(context, context.project.built_ins.usual_game, bot, jobs)?;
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
        let (named, declared) = (self.game.as_deref(), context.project.spec.game.as_ref());
        let is_built_in = |name: &str| {
            context.project.built_in_game(name).is_ok()
                && declared.is_none_or(|own| !own.name.eq_ignore_ascii_case(name.trim()))
        };
        if named.is_some_and(is_built_in) {
            self.drop_configured_programs(&mut harness);
        }
        let choice = harness.game_or(named, usual)?;
        if choice.owner == Owner::Game {
            self.drop_configured_programs(&mut harness);
        }
        Ok((harness, choice))
    }

    fn drop_configured_programs(&self, harness: &mut Harness<'_>) {
        if self.programs.engine.is_none() {
            (harness.engine, harness.rerun.engine) = (None, None);
        }
        if self.programs.reference.is_none() {
            (harness.reference, harness.rerun.reference) = (None, None);
        }
    }

    pub fn refuse_unused_engine(
        &self,
        context: &Context,
        choice: &GameChoice,
    ) -> Result<(), Error> {
        let game = choice.label();
        match (choice.owner, &self.programs.engine) {
            (Owner::Game, Some(engine)) => {
                return Err(Error::new(format!(
                    "`{engine}` would not be used: `{game}` is measured on its built-in engine. \
                     To measure a game of your own, its engine must start, and offer `game.play`, \
                     or `game.new`, `game.legal` and `game.apply`"
                )));
            }
            (Owner::Game, None) if context.config.engine.is_some() => output::note(format!(
                "`{game}` is measured on its built-in engine, and not on the project's"
            )),
            _ => {}
        }
        Ok(())
    }
}
