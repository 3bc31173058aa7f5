//! An adapter as a state machine, over whichever protocol it offers.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value;

use super::link::{Facts, Link, Snapshot, Start, Turn};
use super::stepwise::Stepwise;
use super::whole::{Whole, move_of_bot};
use crate::adapter::protocol;
use crate::play::{Exchange, Rules, Stop, View};

#[derive(Clone)]
pub struct Engine<'a> {
    pub link: &'a Link,
    pub facts: Facts,
    source: Source<'a>,
    /// The last bot that was asked in this position, and its move.
    advice: RefCell<Option<(String, Value)>>,
}

#[derive(Clone)]
enum Source<'a> {
    Whole(Whole<'a>),
    /// An engine that offers both is inspected step by step, on the moves that `game.play` chose.
    Stepwise(Box<Stepwise<'a>>, Option<Whole<'a>>),
}

impl<'a> Engine<'a> {
    /// `script` holds the moves that are going to be made, if they are known.
    pub fn start(link: &'a Link, start: Start, script: Option<&[Value]>) -> Result<Self, Stop> {
        let start = Rc::new(start);
        let chooses = start.chooses && link.offers(protocol::PLAY);
        let source = if !link.is_stepwise() || (chooses && !start.views) {
            Source::Whole(Whole::start(link, start, script)?)
        } else {
            let chooser = chooses.then(|| Whole::start(link, start.clone(), None));
            Source::Stepwise(
                Box::new(Stepwise::start(link, start)?),
                chooser.transpose()?,
            )
        };
        let facts = match &source {
            Source::Whole(whole) => whole.facts(),
            Source::Stepwise(stepwise, _) => stepwise.facts,
        };
        Ok(Self {
            link,
            facts,
            source,
            advice: RefCell::default(),
        })
    }

    /// The move of one of its own bots here, after `moves`. To ask a second time would take the
    /// bot's game back, and so to its start.
    pub fn move_of_bot(&self, start: &Start, moves: &[Value], bot: &str) -> Result<Value, Stop> {
        let mut advice = self.advice.borrow_mut();
        if let Some(known) = advice.as_ref().filter(|known| known.0 == bot) {
            return Ok(known.1.clone());
        }
        let made = move_of_bot(self.link, start, (moves, &self.now().position), bot)?;
        *advice = Some((bot.to_owned(), made.clone()));
        Ok(made)
    }

    pub fn now(&self) -> &Snapshot {
        match &self.source {
            Source::Whole(whole) => whole.now(),
            Source::Stepwise(stepwise, _) => &stepwise.now,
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
        turn.is_some_and(|turn| self.facts.seats.is_none_or(|seats| turn.seat < seats))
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

    fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        self.advice.take();
        match &mut self.source {
            Source::Whole(whole) => whole.apply(chosen),
            Source::Stepwise(stepwise, chooser) => {
                chooser.take_if(|chooser| chooser.own_move() != Some(chosen));
                chooser
                    .as_mut()
                    .map_or(Ok(()), |chooser| chooser.apply(chosen))?;
                stepwise.apply(chosen)
            }
        }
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
