//! A game as a state machine, and what it takes to be the reference for another.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::stop::{Exchange, Stop};

/// One reading of a game's rules, in one position. A game starts when such a value is made, and
/// branches when it is cloned. The associated types keep a native game's loop free of JSON.
pub trait Rules: Clone {
    type Move: Clone + Serialize;
    type Turn: Turn<Self::Move>;
    /// All that two readings must agree on between moves, besides the turn.
    type Position: Clone + PartialEq;
    type Outcome: PartialEq;

    /// Who moves and what is legal, or `None` once play is over.
    fn turn(&self) -> Option<&Self::Turn>;

    #[inline]
    fn allows(&self, chosen: &Self::Move) -> bool {
        self.turn().is_some_and(|turn| turn.allows(chosen))
    }

    /// Plays a move of the seat on turn. One that is not legal is [`Stop::Refused`].
    fn apply(&mut self, chosen: &Self::Move) -> Result<(), Stop>;

    fn position(&self) -> Cow<'_, Self::Position>;

    /// `None` while play goes on.
    fn result(&self) -> Option<Self::Outcome>;

    /// What a seat is shown. A spectator has no seat.
    fn view(&self, _seat: Option<usize>) -> Result<Option<View>, Stop> {
        Ok(None)
    }

    /// Whether it has said that it does not check its moves.
    fn trusts_moves(&self) -> bool {
        false
    }

    /// Offers a move and stays in this position. `None` if the move is refused.
    fn attempt(&self, chosen: &Self::Move) -> Result<Option<Exchange>, Stop> {
        match self.clone().apply(chosen) {
            Ok(()) => Ok(Some(Exchange::default())),
            Err(Stop::Refused) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}

/// The seat that is to move, and its legal moves.
pub trait Turn<Move>: PartialEq {
    /// The lowest, if several are on turn.
    fn seat(&self) -> usize;

    fn seats(&self) -> Vec<usize> {
        vec![self.seat()]
    }

    #[inline]
    fn last_seat(&self) -> usize {
        self.seat()
    }

    fn allows(&self, chosen: &Move) -> bool;

    fn moves(&self) -> Vec<Move>;
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub shown: Value,
    /// What the viewer must not know, such as the cards of the others.
    pub hidden: Vec<Value>,
    /// The request that asked an adapter for it.
    pub request: Option<Value>,
}

/// What two readings can disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Position,
    Turn,
    Result,
}

impl Aspect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Turn => "turn",
            Self::Result => "result",
        }
    }

    pub fn cause(self) -> String {
        format!("the engine and the reference differ on the {}", self.name())
    }
}

/// What a subject is held to. Any [`Rules`] of the same game will do: it makes the same moves, and
/// the two must agree. A reference that cannot make the subject's draws implements this itself.
pub trait Reference<Subject: Rules>: Clone {
    /// Catches up with a subject that has just made this move.
    fn follow(&mut self, chosen: &Subject::Move, subject: &Subject) -> Result<(), Stop>;

    fn compare(&self, subject: &Subject) -> Result<Option<Aspect>, Stop>;
}

impl<S, R> Reference<S> for R
where
    S: Rules,
    R: Rules<Move = S::Move, Turn = S::Turn, Position = S::Position, Outcome = S::Outcome>,
{
    #[inline(always)]
    fn follow(&mut self, chosen: &S::Move, _: &S) -> Result<(), Stop> {
        self.apply(chosen)
    }

    #[inline(always)]
    fn compare(&self, subject: &S) -> Result<Option<Aspect>, Stop> {
        Ok(if self.position() != subject.position() {
            Some(Aspect::Position)
        } else if self.turn() != subject.turn() {
            Some(Aspect::Turn)
        } else {
            (self.result() != subject.result()).then_some(Aspect::Result)
        })
    }
}

/// Two references at once. The first is asked first.
impl<S: Rules, A: Reference<S>, B: Reference<S>> Reference<S> for (A, B) {
    fn follow(&mut self, chosen: &S::Move, subject: &S) -> Result<(), Stop> {
        self.0.follow(chosen, subject)?;
        self.1.follow(chosen, subject)
    }

    fn compare(&self, subject: &S) -> Result<Option<Aspect>, Stop> {
        match self.0.compare(subject)? {
            None => self.1.compare(subject),
            found => Ok(found),
        }
    }
}

/// With no reference, a subject is held only to its own word.
impl<S: Rules, R: Reference<S>> Reference<S> for Option<R> {
    fn follow(&mut self, chosen: &S::Move, subject: &S) -> Result<(), Stop> {
        self.as_mut()
            .map_or(Ok(()), |reference| reference.follow(chosen, subject))
    }

    fn compare(&self, subject: &S) -> Result<Option<Aspect>, Stop> {
        self.as_ref()
            .map_or(Ok(None), |reference| reference.compare(subject))
    }
}
