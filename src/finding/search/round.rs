//! One round: the bots' games, and then the search that the rule code guides.

use super::changes::Changes;
use super::explorer::Explorer;
use super::leads::Leads;
use super::loading::Loading;
use super::result::RoundResult;
use super::starts::Starts;
use super::subject::Subject;
use super::{STREAM, Search, new_game};
use crate::base::{Dice, interrupt};
use crate::code::RuleCode;
use crate::play::walk::GameRunner;
use crate::play::{Game, Stop};

/// The bots play one game for so many hands.
const HANDS_FOR_BOT_GAME: u64 = 16;
/// The first of [`Game::bots`].
const RANDOM: usize = 0;

pub struct Round<'r, 'a> {
    pub game: &'r dyn Game,
    pub code: Option<&'r RuleCode>,
    pub starts: &'r Starts,
    pub has_engine: bool,
    pub seats_bots: bool,
    pub seed: u64,
    /// Its work is in proportion to this. With none, it goes on until it stalls or is cut short.
    pub hands: Option<u64>,
    /// It is told whether a fault has been found.
    pub is_cut_short: &'r dyn Fn(bool) -> bool,
    /// Starts the subject's programs anew.
    pub open: &'r dyn Fn() -> Result<GameRunner<'a>, Stop>,
}

impl<'a> Round<'_, 'a> {
    /// Gives the runner back, or another in its place.
    pub fn run(&self, runner: GameRunner<'a>) -> (GameRunner<'a>, RoundResult) {
        let mut subject = Subject::new(runner, self.game.name());
        let mut outcome = RoundResult::default();
        let ending = self.run_with(&mut subject, &mut outcome);
        outcome.searched.subject_moves = subject.moves;
        outcome.finds = subject.finds;
        outcome.stop = ending.err().map(|stop| (stop, subject.in_play));
        (subject.runner, outcome)
    }

    fn run_with(&self, subject: &mut Subject<'a>, outcome: &mut RoundResult) -> Result<(), Stop> {
        let mut dice = Dice::for_play(self.seed, STREAM);
        let explorer = self
            .code
            .map(|code| Explorer::new(code, Dice::new(dice.roll())));
        let mut explorer = explorer.transpose()?;
        let tables = self.tables(subject, &mut dice)?;
        let games =
            (self.hands).map_or(tables.len(), |hands| (hands / HANDS_FOR_BOT_GAME) as usize);
        for players in tables.iter().cycle().take(games) {
            if self.must_stop(subject) {
                break;
            }
            let script = new_game(&mut dice, players.clone());
            let start = script.start(None);
            if let Some((game, explorer)) = subject.test(script, None)?.zip(explorer.as_mut()) {
                explorer.follow(&game.course, start, None);
            }
            outcome.searched.bot_games += 1;
        }
        let Some(explorer) = explorer else {
            return Ok(());
        };
        let mut search = Search {
            round: self,
            subject,
            explorer,
            tables,
            loading: Loading::default(),
            leads: Leads::default(),
            changes: Changes::default(),
            lack: None,
        };
        let ending = search.run();
        outcome.searched.unreached = search.unreached();
        (outcome.searched.moves, outcome.searched.lack) = (search.explorer.moves, search.lack);
        outcome.lowest = search.explorer.goals.lowest();
        ending
    }

    /// For each bot that is asked at every turn, and so is quick: alone, and beside random players.
    fn tables(&self, subject: &mut Subject<'a>, dice: &mut Dice) -> Result<Vec<Vec<usize>>, Stop> {
        let names = self.game.bots();
        if !self.seats_bots || names.len() < 2 {
            return Ok(Vec::new());
        }
        let game = subject.test(new_game(dice, Vec::new()), None)?;
        let asked = game.into_iter().flat_map(|game| game.bots);
        let quick = asked.filter(|bot| bot.answers > 0 && bot.missed == 0);
        let bots =
            Vec::from_iter(quick.filter_map(|bot| names.iter().position(|&name| name == bot.name)));
        let seatings = |&bot: &usize| [vec![bot], vec![bot, RANDOM], vec![bot], vec![RANDOM, bot]];
        Ok(bots.iter().rev().flat_map(seatings).collect())
    }

    pub(super) fn must_stop(&self, subject: &Subject<'_>) -> bool {
        interrupt::requested() || (self.is_cut_short)(!subject.finds.is_empty())
    }
}
