//! Looks for rare positions, guided by the rule code, and has the subject play them.
//!
//! The search runs in *rounds*, each of which follows from its seed alone. If the code is a whole
//! game and the engine has a `load`, the document leads: it plays by itself, and the engine is put
//! only to its notable moves. Otherwise the engine plays every game, and only the moves are changed.

mod changes;
mod explorer;
mod goals;
mod leads;
mod loading;
mod stairs;
mod starts;
mod step;
mod subject;

pub use starts::Starts;
pub use step::Voucher;
pub use subject::Find;

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::changes::Changes;
use self::explorer::Explorer;
use self::goals::Interest;
use self::leads::{Leads, Unreached};
use self::loading::Loading;
use self::step::Step;
use self::subject::{Script, Subject};
use super::Finding;
use crate::base::{Dice, interrupt};
use crate::code::{CodeError, RuleCode, RuleKind};
use crate::play::walk::GameRunner;
use crate::play::{Game, Record, Stop};

/// The stream of chance of a round.
const STREAM: u64 = 13;
/// In moves of simple rules, for each hand that a round stands for. Slow rules get a game's worth.
const WORK_FOR_HAND: u64 = 150;
/// After its search, a round edits positions for one part in so many of the work.
const SHARE_OF_EDITS: u64 = 12;
/// The games with which a round begins.
const FIRST_GAMES: usize = 4;
/// The bots play one game for so many hands.
const HANDS_FOR_BOT_GAME: u64 = 16;
/// The first of [`Game::bots`].
const RANDOM: usize = 0;

/// What the search did, as reports have it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Searched {
    /// The moves that were tried by the rule code, and those that the subject made.
    pub moves: u64,
    pub subject_moves: u64,
    /// The games that the engine's bots played, alone or among random players.
    pub bot_games: u64,
    /// Why it could change only the moves of the engine's own games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lack: Option<String>,
    /// Where the engine differs in an edited position, to which no way was found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreached: Vec<Unreached>,
}

impl Searched {
    /// Another round may have found the way that one missed.
    pub fn drop_reached(&mut self, failures: &[Finding]) {
        (self.unreached).retain(|one| failures.iter().all(|found| found.decision != one.decision));
    }

    pub fn join(sum: &mut Option<Self>, more: Option<Self>) {
        if let Some(more) = more {
            let sum = sum.get_or_insert_default();
            sum.moves = sum.moves.saturating_add(more.moves);
            sum.subject_moves = sum.subject_moves.saturating_add(more.subject_moves);
            sum.bot_games = sum.bot_games.saturating_add(more.bot_games);
            sum.lack = sum.lack.take().or(more.lack);
            for one in more.unreached {
                if sum.unreached.iter().all(|old| old.decision != one.decision) {
                    sum.unreached.push(one);
                }
            }
        }
    }
}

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

#[derive(Default)]
pub struct Outcome {
    pub searched: Searched,
    pub finds: Vec<Find>,
    /// The lowest value of each signal.
    pub lowest: Vec<f64>,
    /// What ended it, and in which game.
    pub stop: Option<(Stop, Option<Record>)>,
}

impl<'a> Round<'_, 'a> {
    /// Gives the runner back, or another in its place.
    pub fn run(&self, runner: GameRunner<'a>) -> (GameRunner<'a>, Outcome) {
        let mut subject = Subject::new(runner, self.game.name());
        let mut outcome = Outcome::default();
        let ending = self.run_with(&mut subject, &mut outcome);
        outcome.searched.subject_moves = subject.moves;
        outcome.finds = subject.finds;
        outcome.stop = ending.err().map(|stop| (stop, subject.in_play));
        (subject.runner, outcome)
    }

    fn run_with(&self, subject: &mut Subject<'a>, outcome: &mut Outcome) -> Result<(), Stop> {
        let mut dice = Dice::for_play(self.seed, STREAM);
        let explorer = self
            .code
            .map(|code| Explorer::new(code, Dice::new(dice.roll())));
        let mut explorer = explorer.transpose()?;
        let tables = self.tables(subject, &mut dice)?;
        for players in tables.iter().cycle().take(
            self.hands
                .map_or(tables.len(), |hands| (hands / HANDS_FOR_BOT_GAME) as usize),
        ) {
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

    fn must_stop(&self, subject: &Subject<'_>) -> bool {
        interrupt::requested() || (self.is_cut_short)(!subject.finds.is_empty())
    }
}

/// A move of a game that the code can play, as JSON. The first position of a game has no move.
pub struct Notable {
    pub played: Option<(Value, Value)>,
    pub after: Value,
}

/// What a round with no subject would put to one, the latest first. The code must be a whole game.
pub fn notable_moves(
    code: &RuleCode,
    seed: u64,
    hands: u64,
    most: usize,
) -> Result<Vec<Notable>, CodeError> {
    let mut explorer = Explorer::new(code, Dice::for_play(seed, STREAM))?;
    let (mut changes, mut kept) = (Changes::default(), VecDeque::new());
    while explorer.plays_alone()
        && explorer.work() < hands.saturating_mul(WORK_FOR_HAND)
        && !(explorer.has_stalled() || interrupt::requested())
    {
        changes.try_one(&mut explorer, &[]);
        let notable = explorer
            .notable
            .drain(..)
            .filter(|(_, interest)| *interest > Interest::Odd);
        notable.for_each(|(step, _)| kept.push_front(step));
        kept.truncate(most);
    }
    let guide = &explorer.guide;
    let notable = |step: &Rc<Step>| {
        let played = |before: &Rc<Step>| {
            Ok::<_, CodeError>((guide.position(&before.node)?, guide.last_move(&step.node)?))
        };
        Ok(Notable {
            played: step.before.as_ref().map(played).transpose()?,
            after: guide.position(&step.node)?,
        })
    };
    kept.iter().map(notable).collect()
}

/// Its seed has 31 bits, which any language can hold.
fn new_game(dice: &mut Dice, players: Vec<usize>) -> Script {
    Script {
        seed: dice.roll() >> 33,
        then: Some(players),
        ..Script::default()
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

    fn new_game(&mut self, players: Vec<usize>) -> Script {
        new_game(&mut self.explorer.dice, players)
    }

    /// Gives the last step of the game's sound part.
    fn test_and_follow(
        &mut self,
        script: Script,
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

    /// Finds out how far the engine can be started from positions.
    fn try_load(&mut self, games: &[Rc<Step>]) -> Result<(), Stop> {
        self.lack = self.flaw_of_load(games)?;
        if self.lack.is_some() {
            let script = Script {
                then: None,
                ..self.new_game(Vec::new())
            };
            let deal = self
                .subject
                .play(script)?
                .and_then(|game| game.course.into_iter().next());
            let mut fields = deal
                .and_then(|deal| deal.position.as_object().cloned())
                .unwrap_or_default();
            fields.retain(|name, _| !self.explorer.guide.machine.script().mentions_field(name));
            self.subject.own_fields = fields;
            if !self.subject.own_fields.is_empty() && self.flaw_of_load(games)?.is_none() {
                self.lack = None;
            }
        }
        Ok(())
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
        let budget =
            (self.round.hands).map_or(u64::MAX, |hands| hands * WORK_FOR_HAND.max(work_of_game));
        let began = self.work();
        self.spend(budget, |search| {
            search.trial(&[])?;
            Ok(!search.explorer.has_stalled())
        })?;
        if has_engine && self.document_leads() {
            self.spend((self.work() - began) / SHARE_OF_EDITS, |search| {
                search.edit()?;
                Ok(search.takes_edits())
            })?;
            self.explorer.last_gain = self.explorer.work();
            self.spend(budget, |search| {
                let wanted = search.wanted();
                search.trial(&wanted)?;
                Ok(search.has_lead() && !search.explorer.has_stalled())
            })?;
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
        let fork = aim.filter(|_| explorer.dice.below(4) > 0).and_then(|goal| {
            let mut earlier = goal.backward().skip(explorer.few(goal.depth));
            earlier.find(|step| step.legal_moves > 1).cloned()
        });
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
            let script = Script {
                position,
                ..self.new_game(players)
            };
            return self.test_and_follow(script, voucher).map(drop);
        };
        let mut script = Script::up_to(&fork, &explorer.guide)?;
        script.moves.push(explorer.guide.any_move(&fork.node)?);
        script.then = Some(players);
        if let Some(game) = self.subject.test(script, fork.start.voucher.as_ref())? {
            explorer.follow(&game.course, fork.start.clone(), Some(fork));
        }
        Ok(())
    }
}
