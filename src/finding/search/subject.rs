//! Has the engine, or a document that stands alone, play what the search asks, under the referee.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::step::{GameStart, Step, Voucher};
use crate::base::Seed;
use crate::code::{CodeError, Guide, Moment};
use crate::play::walk::{Case, FailedGame, GameRunner, Transcript};
use crate::play::{GeneralCheck, Origin, Party, Purpose, Record, RecordedMove, Seating, Stop};

/// What a game costs besides its moves, what each of those does, and what the blame for a fault
/// does, in moves of the search.
const WORK_OF_GAME: u64 = 6;
const WORK_OF_MOVE: u64 = 3;
const WORK_OF_FAILURE: u64 = 40;
/// And what it costs to ask where a move leads.
const WORK_OF_OUTCOME: u64 = 4;

/// A game for the subject to play.
#[derive(Clone, Default)]
pub struct GameToPlay {
    pub seed: u64,
    /// In place of the seed's deal.
    pub position: Option<Value>,
    pub moves: Vec<Value>,
    /// Who plays on after the moves, by seat. With an empty list it is the usual players.
    pub then: Option<Vec<usize>>,
}

impl GameToPlay {
    /// These steps, from the position of the first.
    pub fn of(steps: &[Rc<Step>], guide: &Guide, seed: u64) -> Result<Self, CodeError> {
        Ok(Self {
            position: Some(guide.position(&steps[0].node)?),
            seed,
            ..Self::of_moves(steps, guide)?
        })
    }

    /// All the game that an engine played up to a step.
    pub fn up_to(step: &Rc<Step>, guide: &Guide) -> Result<Self, CodeError> {
        Ok(Self {
            position: step.start.position.clone(),
            seed: step.start.seed,
            ..Self::of_moves(&step.last(step.depth), guide)?
        })
    }

    fn of_moves(steps: &[Rc<Step>], guide: &Guide) -> Result<Self, CodeError> {
        let moves = steps[1..].iter().map(|step| guide.last_move(&step.node));
        Ok(Self {
            moves: moves.collect::<Result<_, _>>()?,
            ..Self::default()
        })
    }

    pub fn start(&self, voucher: Option<Voucher>) -> Rc<GameStart> {
        Rc::new(GameStart {
            seed: self.seed,
            position: self.position.clone(),
            voucher,
        })
    }
}

/// A fault that the search found.
pub struct Find {
    pub seed: u64,
    pub failure: FailedGame,
    pub voucher: Option<Voucher>,
}

pub struct Subject<'a> {
    pub runner: GameRunner<'a>,
    pub game: String,
    /// Fields of the engine's that its `load` needs, and of which the rules know nothing.
    pub own_fields: Map<String, Value>,
    pub moves: u64,
    pub work: u64,
    /// The first of each fault.
    pub finds: Vec<Find>,
    /// The game that was begun last, in which the subject may have broken down.
    pub in_play: Option<Record>,
}

impl<'a> Subject<'a> {
    pub fn new(runner: GameRunner<'a>, game: &str) -> Self {
        Self {
            runner,
            game: game.to_owned(),
            own_fields: Map::new(),
            moves: 0,
            work: 0,
            finds: Vec::new(),
            in_play: None,
        }
    }

    /// The same subject in other processes.
    pub fn twin(&self, runner: GameRunner<'a>) -> Self {
        Self {
            own_fields: self.own_fields.clone(),
            ..Self::new(runner, &self.game)
        }
    }

    fn record_of(&mut self, script: &GameToPlay) -> Record {
        let mut setup = Map::new();
        if let Some(mut position) = script.position.clone() {
            for (name, field) in &self.own_fields {
                if let Some(fields) = position.as_object_mut() {
                    fields.entry(name).or_insert_with(|| field.clone());
                }
            }
            setup.insert("position".to_owned(), position);
        }
        let record = Record {
            seed: Some(Seed(script.seed)),
            moves: script
                .moves
                .iter()
                .cloned()
                .map(RecordedMove::bare)
                .collect(),
            ..Record::new(&self.game, setup)
        };
        self.in_play.insert(record).clone()
    }

    /// The position to which the moves lead, with nothing judged. None if the subject refuses.
    pub fn outcome_of(&mut self, script: &GameToPlay) -> Result<Option<Value>, Stop> {
        let record = self.record_of(script);
        self.work += WORK_OF_OUTCOME;
        let played = self.runner.dealer.deal(&Origin {
            purpose: Purpose::Observe,
            ..Origin::of_record(&record, &script.moves)
        });
        let position = played.and_then(|mut game| {
            (script.moves.iter()).try_for_each(|made| game.play(made, Party::Record))?;
            Ok(game.position())
        });
        match position {
            Err(Stop::BadRecord(_) | Stop::Breach(_)) => Ok(None),
            position => position,
        }
    }

    /// None if the subject does not start from the position.
    pub fn play(&mut self, script: GameToPlay) -> Result<Option<Transcript>, Stop> {
        self.play_as(script, true)
    }

    /// The same in haste: see [`Origin::is_explained`].
    pub fn play_unexplained(&mut self, script: GameToPlay) -> Result<Option<Transcript>, Stop> {
        self.play_as(script, false)
    }

    fn play_as(
        &mut self,
        script: GameToPlay,
        is_explained: bool,
    ) -> Result<Option<Transcript>, Stop> {
        let record = self.record_of(&script);
        let origin = Origin {
            seating: match script.then.as_deref() {
                None | Some([]) => Seating::Usual,
                Some(players) => Seating::Fixed(players),
            },
            record: Some(&record).filter(|record| !record.setup.is_empty()),
            script: Some(&script.moves),
            plays_on: script.then.is_some(),
            is_reviewed: true,
            is_explained,
            ..Origin::of_seed(script.seed)
        };
        self.work += WORK_OF_GAME;
        let mut game = match self.runner.play_one(Case {
            keeps_course: true,
            ..Case::of(origin)
        }) {
            Err(Stop::BadRecord(_)) => return Ok(None),
            played => played?,
        };
        self.moves += game.moves_played;
        let explained = u64::from(is_explained) * game.failures.len() as u64;
        self.work += WORK_OF_MOVE * game.moves_played + WORK_OF_FAILURE * explained;
        let starts_elsewhere =
            |failure: &FailedGame| failure.check() == Some(GeneralCheck::LoadsPosition);
        if game.failures.iter().any(starts_elsewhere) {
            return Ok(None);
        }
        // Play need not end if the players are set on going on, and a move that the engine does
        // not list has been blamed already.
        (game.failures)
            .retain(|failure| !failure.is_endless() && failure.breach.party != Party::Record);
        Ok(Some(game))
    }

    /// Plays a game, and notes its faults. Gives the part of it that came before any.
    pub fn test(
        &mut self,
        script: GameToPlay,
        voucher: Option<&Voucher>,
    ) -> Result<Option<Transcript>, Stop> {
        let seed = script.seed;
        let mut game = self.play(script)?;
        if let Some(game) = &mut game {
            for failure in &game.failures {
                cut_at(&mut game.course, failure);
                self.note(seed, failure, voucher);
            }
        }
        Ok(game)
    }

    pub fn is_news(&self, failure: &FailedGame, voucher: Option<&Voucher>) -> bool {
        // An example may leave out whatever its own moves do not need, such as a bot's memory.
        let counts = failure.check().is_none() || !matches!(voucher, Some(Voucher::Example(_)));
        counts
            && !self
                .finds
                .iter()
                .any(|find| find.failure.breach.is_same_fault(&failure.breach))
    }

    pub fn note(&mut self, seed: u64, failure: &FailedGame, voucher: Option<&Voucher>) {
        if self.is_news(failure, voucher) {
            self.finds.push(Find {
                seed,
                failure: failure.clone(),
                voucher: voucher.cloned(),
            });
        }
    }
}

/// After a wrong move the engine may be where no game leads. An attempt or a bot's answer moves nothing.
fn cut_at(course: &mut Vec<Moment>, failure: &FailedGame) {
    if failure.attempt.is_none() && failure.breach.party != Party::Bot {
        course.truncate(failure.moves.len());
    }
}
