//! What a game is replayed with, kept from one record to the next.

use std::sync::OnceLock;

use crate::finding::Examiner;
use crate::play::walk::GameRunner;
use crate::play::{Stop, Table};
use crate::project::{GameChoice, Harness};

/// So many games of one file are kept set up. A record of any other starts its programs anew.
pub const KEPT_GAMES: usize = 8;

/// One game under the rules and the programs of a run. All jobs share it.
pub struct Setup<'h> {
    pub harness: Harness<'h>,
    pub choice: GameChoice,
    pub table: Box<dyn Table>,
}

impl<'h> Setup<'h> {
    pub fn new(harness: &Harness<'h>, choice: &GameChoice) -> Result<Self, Stop> {
        Ok(Self {
            table: harness.table(choice)?,
            harness: harness.clone(),
            choice: choice.clone(),
        })
    }

    fn is_for(&self, harness: &Harness<'_>, choice: &GameChoice) -> bool {
        self.choice.game.name() == choice.game.name()
            && self.choice.variant == choice.variant
            && self.choice.owner == choice.owner
            && self.harness.engine.is_some() == harness.engine.is_some()
    }
}

#[derive(Default)]
pub struct Setups<'h>([OnceLock<Setup<'h>>; KEPT_GAMES]);

impl<'h> Setups<'h> {
    /// The setup of a game with its place, unless other games have taken every place.
    pub fn find(
        &self,
        harness: &Harness<'h>,
        choice: &GameChoice,
    ) -> Result<Option<(usize, &Setup<'h>)>, Stop> {
        for (place, slot) in self.0.iter().enumerate() {
            if slot.get().is_none() {
                let _ = slot.set(Setup::new(harness, choice)?);
            }
            if let Some(setup) = slot.get().filter(|setup| setup.is_for(harness, choice)) {
                return Ok(Some((place, setup)));
            }
        }
        Ok(None)
    }
}

/// One job's copies of the programs and of the rule code.
pub struct Programs<'s> {
    pub examiner: Option<Examiner<'s>>,
    pub runner: GameRunner<'s>,
}

impl<'s> Programs<'s> {
    pub fn start(setup: &'s Setup<'_>, asks_bot: bool) -> Result<Self, Stop> {
        let (harness, choice, table) = (&setup.harness, &setup.choice, setup.table.as_ref());
        let examiner = Examiner::open(harness, choice, table)?;
        let bot = harness.bot.as_ref().filter(|_| asks_bot);
        let mut runner = GameRunner::open(bot, &*choice.game, table)?;
        if let Some(engine) = &examiner {
            runner.outside.offered.clone_from(&engine.offered);
        }
        Ok(Self { examiner, runner })
    }
}
