//! Looks for rare positions, guided by the rule code, and has the subject play them.
//!
//! The search runs in *rounds*, each of which follows from its seed alone. If the code is a whole
//! game and the engine has a `load`, the document leads: it plays by itself, and the engine is put
//! only to its notable moves. Otherwise the engine plays every game, and only the moves are changed.

mod changes;
mod climb;
mod explorer;
mod goals;
mod leads;
mod loading;
mod notable;
mod result;
mod round;
mod sights;
mod starts;
mod step;
mod subject;
mod tactics;

pub use notable::{Notable, notable_moves};
pub use result::Searched;
pub use round::Round;
pub use starts::Starts;
pub use step::Voucher;
pub use subject::Find;

use std::rc::Rc;

use self::changes::Changes;
use self::explorer::Explorer;
use self::leads::Leads;
use self::loading::Loading;
use self::step::Step;
use self::subject::{GameToPlay, Subject};
use crate::base::Dice;
use crate::code::RuleKind;
use crate::play::Stop;

/// The stream of chance of a round.
const STREAM: u64 = 13;
/// In moves of simple rules, for each hand that a round stands for. Slow rules get a game's worth.
const WORK_FOR_HAND: u64 = 150;
/// After its search, a round edits positions for one part in so many of the work.
const SHARE_OF_EDITS: u64 = 8;
/// A round that only time ends does that each time that it has searched for so much work.
const WORK_BEFORE_EDITS: u64 = 30_000;
/// To find the way to an edited position, it may take so many times its own work.
const LONGER_FOR_LEADS: u64 = 2;
/// The games with which a round begins.
const FIRST_GAMES: usize = 4;

/// Its seed has 31 bits, which any language can hold.
fn new_game(dice: &mut Dice, players: Vec<usize>) -> GameToPlay {
    GameToPlay {
        seed: dice.roll() >> 33,
        then: Some(players),
        ..GameToPlay::default()
    }
}

/// A round of a game that has rule code.
struct Search<'s, 'a> {
    round: &'s Round<'s, 'a>,
    subject: &'s mut Subject<'a>,
    explorer: Explorer,
    tables: Vec<Vec<usize>>,
    loading: Loading,
    leads: Leads<'a>,
    changes: Changes,
    /// Why the engine is not started from positions.
    lack: Option<String>,
}

impl Search<'_, '_> {
    fn work(&self) -> u64 {
        self.explorer.work() + self.subject.work + self.leads.work_of_subject()
    }

    fn seed(&mut self) -> u64 {
        self.new_game(Vec::new()).seed
    }

    fn new_game(&mut self, players: Vec<usize>) -> GameToPlay {
        new_game(&mut self.explorer.dice, players)
    }

    /// Gives the last step of the game's sound part.
    fn test_and_follow(
        &mut self,
        script: GameToPlay,
        voucher: Option<Voucher>,
    ) -> Result<Option<Rc<Step>>, Stop> {
        let start = script.start(voucher);
        let game = self.subject.test(script, start.voucher.as_ref())?;
        Ok(game.and_then(|game| self.explorer.follow(&game.course, start, None)))
    }

    fn own_games(&mut self, count: usize) -> Result<Vec<Rc<Step>>, Stop> {
        let (mut games, notable) = (Vec::new(), self.explorer.notable.len());
        for _ in 0..count {
            let script = self.new_game(Vec::new());
            games.extend(self.test_and_follow(script, None)?);
        }
        // The subject has made those moves already.
        self.explorer.notable.truncate(notable);
        Ok(games)
    }

    fn run(&mut self) -> Result<(), Stop> {
        let has_engine = self.round.has_engine;
        let before = self.explorer.work();
        let games = self.own_games(FIRST_GAMES)?;
        let work_of_game = (self.explorer.work() - before) / FIRST_GAMES as u64;
        let (plays_alone, machine) = (self.explorer.plays_alone(), &self.explorer.guide.machine);
        let has_starts =
            plays_alone || machine.has(RuleKind::Positions) || self.round.starts.has_positions();
        if has_engine && has_starts {
            self.try_load(&games)?;
        }
        self.take_records()?;
        self.explorer.notable.clear();
        if self.lack.is_none() {
            self.take_examples(&games)?;
        }
        if let Some(hands) = self.round.hands {
            return self.search(hands * WORK_FOR_HAND.max(work_of_game));
        }
        while !(self.explorer.has_stalled() || self.round.must_stop(self.subject)) {
            self.search(WORK_BEFORE_EDITS)?;
        }
        Ok(())
    }

    /// Changes games for so much work, and then edits positions.
    fn search(&mut self, budget: u64) -> Result<(), Stop> {
        let began = self.work();
        self.spend(budget, |search| {
            search.trial(&[])?;
            Ok(!search.explorer.has_stalled())
        })?;
        if self.round.has_engine && self.document_leads() {
            self.explorer.end_turn();
            self.explorer.guide.ask_always(true)?;
            self.spend((self.work() - began) / SHARE_OF_EDITS, |search| {
                search.edit();
                Ok(search.takes_edits())
            })?;
            self.follow_leads(budget.saturating_mul(LONGER_FOR_LEADS))?;
        }
        Ok(())
    }

    /// Repeats some work until it says that it is done, or has had its budget.
    fn spend(
        &mut self,
        budget: u64,
        work: impl Fn(&mut Self) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let began = self.work();
        while self.work() - began < budget && !self.round.must_stop(self.subject) && work(self)? {}
        Ok(())
    }

    fn document_leads(&self) -> bool {
        self.explorer.plays_alone() && self.lack.is_none()
    }

    /// `wanted` are the signals to work on, if any are.
    fn trial(&mut self, wanted: &[(usize, f64)]) -> Result<(), Stop> {
        let document_leads = self.document_leads();
        (self.explorer.guide).ask_always(!(self.round.has_engine && document_leads))?;
        if document_leads {
            self.changes.try_one(&mut self.explorer, wanted);
            self.put_notable()?;
        } else {
            self.let_engine_play()?;
            self.explorer.notable.clear();
        }
        self.explorer
            .fault
            .take()
            .map_or(Ok(()), |error| Err(error.into()))
    }

    /// The engine plays a kept game again up to some position, then another move, and then on.
    fn let_engine_play(&mut self) -> Result<(), Stop> {
        let (aim, explorer) = (self.explorer.aim(&[]), &mut self.explorer);
        let players = self
            .tables
            .get(explorer.dice.below(2 * self.tables.len().max(1)));
        let players = players.cloned().unwrap_or_default();
        let fork = aim.filter(|_| explorer.dice.below(4) > 0).and_then(|aim| {
            let goal = aim.game;
            let mut earlier = goal.backward().skip(explorer.few(goal.depth));
            earlier.find(|step| step.legal_moves > 1).cloned()
        });
        explorer.goals.next_trial();
        explorer.moves += 1;
        let Some(fork) = fork.filter(|fork| fork.start.position.is_none() || self.lack.is_none())
        else {
            let is_vouched = explorer.guide.machine.has(RuleKind::Positions) && self.lack.is_none();
            let vouched =
                (is_vouched && explorer.dice.below(2) == 0).then(|| explorer.guide.vouched_start());
            let position = vouched
                .map(|node| explorer.guide.position(&node?))
                .transpose()?;
            let voucher = position.is_some().then_some(Voucher::Positions);
            let script = GameToPlay {
                position,
                ..self.new_game(players)
            };
            return self.test_and_follow(script, voucher).map(drop);
        };
        let mut script = GameToPlay::up_to(&fork, &explorer.guide)?;
        script.moves.extend(explorer.guide.any_move(&fork.node)?);
        script.then = Some(players);
        if let Some(game) = self.subject.test(script, fork.start.voucher.as_ref())? {
            explorer.follow(&game.course, fork.start.clone(), Some(fork));
        }
        Ok(())
    }
}
