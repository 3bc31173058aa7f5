//! An adapter as a state machine, over whichever protocol it offers.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value;

use super::leader::Leader;
use super::link::{Facts, Link, Snapshot, Start, Turn};
use super::logged::engine_as_told;
use super::stepwise::Stepwise;
use super::weights::Weights;
use super::whole::{Whole, move_of_bot};
use crate::adapter::protocol;
use crate::base::Dice;
use crate::play::{Exchange, LineUp, Rules, Stop, Turn as _, USUAL_MAX_MOVES, View, moves};

/// The stream of chance from which the moves of a led game are chosen.
const LEADING: u64 = 14;

#[derive(Clone)]
pub struct Engine<'a> {
    pub link: &'a Link,
    pub facts: Facts,
    pub start: Rc<Start>,
    source: Source<'a>,
    /// With the code's list of moves, if it gives none of its own.
    led: Option<Rc<Snapshot>>,
    /// The position that it made of the last move, if a record has put it in another.
    pub own_outcome: Option<Rc<Value>>,
    /// That has happened in this game, so it has not come here by its seed and its moves.
    pub is_reloaded: bool,
    /// The last players that were asked in this position, and their move.
    advice: RefCell<Option<(Vec<String>, Value)>>,
}

#[derive(Clone)]
enum Source<'a> {
    Whole(Whole<'a>),
    /// An engine that offers both is inspected step by step, on the moves that `game.play` chose.
    Stepwise(Box<Stepwise<'a>>, Option<Whole<'a>>),
}

impl<'a> Engine<'a> {
    /// `script` holds the moves that are going to be made, if they are known.
    pub fn start(link: &'a Link, mut start: Start, script: Option<&[Value]>) -> Result<Self, Stop> {
        // Where a record tells what chance did, the engine may have to start again.
        let is_told = |made: &Value| moves::outcome_of(made).is_some();
        let first_told = script.and_then(|script| script.iter().position(is_told));
        start.positions |= first_told.is_some();
        let script = script.map(|script| &script[..first_told.unwrap_or(script.len())]);
        let engine = Self::open(link, start, script)?;
        if !engine.facts.is_led || !engine.is_told_whole() {
            return Ok(engine);
        }
        // A bot that moves from a view is asked by us, as only we know the legal moves.
        let start = Start {
            views: engine.start.views
                || (link.offers(protocol::MOVE)
                    && (engine.start.bots || !engine.start.players.is_empty())),
            ..Start::clone(&engine.start)
        };
        match start.chooses && start.players.is_empty() {
            true => {
                let script = Self::lead(link, &start, script.unwrap_or_default())?;
                Self::open(
                    link,
                    Start {
                        chooses: false,
                        ..start
                    },
                    Some(&script),
                )
            }
            false if start.views != engine.start.views => Self::open(link, start, script),
            false => Ok(engine),
        }
    }

    /// The moves of a random game, up to one that the engine refuses. Knowing them, we can ask for
    /// the game with its views and bots in one request, as of an engine that chooses for itself.
    fn lead(link: &'a Link, start: &Start, opening: &[Value]) -> Result<Vec<Value>, Stop> {
        let plain = Start {
            views: false,
            bots: false,
            ..start.clone()
        };
        let mut engine = Self::open(link, plain, Some(opening))?;
        let line_up = LineUp::new(Vec::new(), Dice::for_play(start.seed.0, LEADING));
        let (weights, mut script) = (Weights::of_seed(start.seed.0), Vec::new());
        while script.len() < engine.facts.max_moves.unwrap_or(USUAL_MAX_MOVES)
            && let Some(chosen) = (opening.get(script.len()).cloned())
                .or_else(|| engine.pick(weights, &line_up, script.len()))
        {
            let is_taken = unless_refused(engine.apply(&chosen))?.is_some();
            script.push(chosen);
            if !is_taken {
                break;
            }
        }
        Ok(script)
    }

    fn open(link: &'a Link, start: Start, script: Option<&[Value]>) -> Result<Self, Stop> {
        let start = Rc::new(start);
        let chooses = start.chooses && link.offers(protocol::PLAY);
        let source = if !link.is_stepwise() || (chooses && !start.views) {
            Source::Whole(Whole::start(link, start.clone(), script)?)
        } else {
            let chooser = chooses.then(|| Whole::start(link, start.clone(), None));
            Source::Stepwise(
                Box::new(Stepwise::start(link, start.clone())?),
                chooser.transpose()?,
            )
        };
        let facts = match &source {
            Source::Whole(whole) => whole.facts(),
            Source::Stepwise(stepwise, _) => stepwise.facts,
        };
        let mut engine = Self {
            link,
            facts,
            start,
            source,
            led: None,
            own_outcome: None,
            is_reloaded: false,
            advice: RefCell::default(),
        };
        engine.list_for_it().map(|()| engine)
    }

    fn list_for_it(&mut self) -> Result<(), Stop> {
        if self.facts.is_led {
            self.led = None;
            let (leader, told) = (Leader::required(self.start.leader.as_deref())?, self.now());
            let turn = told.result.is_null().then(|| leader.turn(&told.position));
            self.led = Some(Rc::new(Snapshot {
                turn: turn.flatten(),
                ..told.clone()
            }));
        }
        Ok(())
    }

    fn make(&mut self, chosen: &Value) -> Result<(), Stop> {
        self.advice.take();
        self.own_outcome = None;
        match &mut self.source {
            Source::Whole(whole) => whole.apply(chosen)?,
            Source::Stepwise(stepwise, chooser) => {
                chooser.take_if(|chooser| chooser.own_move() != Some(chosen));
                if let Some(chooser) = chooser {
                    chooser.apply(chosen)?;
                }
                stepwise.apply(chosen)?;
            }
        }
        self.list_for_it()
    }

    /// The move of a random player, unless play is over.
    pub fn pick(&self, weights: Weights, line_up: &LineUp, moves_played: usize) -> Option<Value> {
        let turn = self.turn()?;
        Some(turn.pick(weights, (line_up, moves_played), |made| self.allows(made)))
    }

    /// The move of its own `players` here, after `moves`. To ask a second time would take the
    /// bot's game back, and so to its start.
    pub fn move_of_bot(&self, moves: &[Value], players: Vec<String>) -> Result<Value, Stop> {
        let mut advice = self.advice.borrow_mut();
        if let Some(known) = advice.as_ref().filter(|known| known.0 == players) {
            return Ok(known.1.clone());
        }
        let made = move_of_bot(
            self.link,
            &self.start,
            (moves, &self.now().position),
            &players,
        )?;
        *advice = Some((players, made.clone()));
        Ok(made)
    }

    pub fn now(&self) -> &Snapshot {
        match (&self.led, &self.source) {
            (Some(led), _) => led,
            (None, Source::Whole(whole)) => whole.now(),
            (None, Source::Stepwise(stepwise, _)) => &stepwise.now,
        }
    }

    /// The game as `game.play` told it, if it was asked.
    pub fn told(&self) -> Option<&Whole<'a>> {
        match &self.source {
            Source::Whole(whole) => Some(whole),
            Source::Stepwise(_, chooser) => chooser.as_ref(),
        }
    }

    /// The legal moves, of which there are none once play is over.
    pub fn listed(&self) -> &[Value] {
        self.now().turn.as_ref().map_or(&[], |turn| &turn.moves)
    }

    /// The position, if the engine was asked for it.
    pub fn known_position(&self) -> Option<Value> {
        Some(&self.now().position)
            .filter(|position| !position.is_null())
            .cloned()
    }

    /// Whether one of the game's seats is on turn. The referee reports any other.
    pub fn has_seat_on_turn(&self) -> bool {
        let turn = self.now().turn.as_ref();
        turn.is_some_and(|turn| {
            self.facts
                .seats
                .is_none_or(|seats| turn.last_seat() < seats)
        })
    }

    /// Whether its own moves can be made with no further request.
    pub fn is_told_whole(&self) -> bool {
        matches!(self.source, Source::Whole(_))
    }

    pub fn gives_results(&self) -> bool {
        matches!(self.source, Source::Whole(_)) || self.link.offers(protocol::RESULT)
    }
}

/// None if the engine refuses what it was asked.
pub fn unless_refused<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(Stop::BadRecord(_) | Stop::Breach(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Rules for Engine<'_> {
    type Move = Value;
    type Turn = Turn;
    type Position = Value;
    type Outcome = Value;

    fn turn(&self) -> Option<&Turn> {
        self.now().turn.as_ref()
    }

    fn trusts_moves(&self) -> bool {
        self.facts.trusts_moves
    }

    fn allows(&self, chosen: &Value) -> bool {
        let Some(turn) = self.turn() else {
            return false;
        };
        let leader = self.start.leader.as_ref().filter(|_| self.facts.is_led);
        let exact =
            leader.and_then(|it| it.allows(&self.now().position, &moves::without_outcome(chosen)));
        exact.unwrap_or_else(|| turn.allows(chosen))
    }

    fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        if moves::outcome_of(chosen).is_none() {
            return self.make(chosen);
        }
        let before = self.now().position.clone();
        self.make(&moves::without_outcome(chosen))?;
        if let Some(loaded) = engine_as_told(self, &before, chosen)? {
            *self = Self {
                own_outcome: Some(Rc::new(self.now().position.clone())),
                is_reloaded: true,
                ..loaded
            };
        }
        Ok(())
    }

    fn position(&self) -> Cow<'_, Value> {
        Cow::Borrowed(&self.now().position)
    }

    fn result(&self) -> Option<Value> {
        Some(&self.now().result)
            .filter(|result| !result.is_null())
            .cloned()
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        let told = || self.told().and_then(|whole| whole.view(seat));
        Ok(match &self.source {
            Source::Whole(_) => told(),
            Source::Stepwise(stepwise, _) => stepwise.view(seat)?.or_else(told),
        })
    }

    fn attempt(&self, chosen: &Value) -> Result<Option<Exchange>, Stop> {
        match &self.source {
            Source::Whole(whole) => whole.attempt(chosen),
            Source::Stepwise(stepwise, _) => stepwise.attempt(chosen),
        }
    }
}
