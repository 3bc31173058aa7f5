//! A hand as a state machine. The engine and the reference are one each.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::adapter::to_reply;
use crate::builtin::listed::Listed;
use crate::play::{Phrase, Reasoning, Rules, Stop, Turn, View};

/// How a hand goes on, by the engine's rules or by the reference's.
pub trait Progress: Clone {
    type Move: Copy + PartialEq + Serialize;
    type Reason: Copy + PartialEq;
    type Position: Clone + PartialEq;
    type Outcome: PartialEq;
    type View: Serialize;

    fn position(&self) -> &Self::Position;

    fn seats(&self) -> usize;

    /// The seat to move, or `None` once the hand is over.
    fn seat(&self) -> Option<usize>;

    /// Replaces the contents of `moves`, in their sorted order.
    fn legal(&self, seat: usize, moves: &mut Vec<Self::Move>) -> Self::Reason;

    /// Plays a move that is legal for this reason.
    fn play(&mut self, chosen: Self::Move, reason: Self::Reason) -> Result<(), Stop>;

    fn outcome(&self) -> Self::Outcome;

    fn view(&self, seat: usize) -> Self::View;

    /// The cards that a seat must not know. `None` if it is given no view now.
    fn hidden_from(&self, seat: usize) -> Option<Vec<Value>>;
}

#[derive(Clone)]
pub struct Side<P: Progress> {
    pub state: P,
    turn: Option<Listed<P::Move, P::Reason>>,
}

impl<P: Progress> Side<P> {
    pub(super) fn new(state: P) -> Self {
        let turn = Self::turn_in(&state, Vec::new());
        Self { state, turn }
    }

    /// `moves` is only storage to use again.
    fn turn_in(state: &P, mut moves: Vec<P::Move>) -> Option<Listed<P::Move, P::Reason>> {
        let seat = state.seat()?;
        let reason = state.legal(seat, &mut moves);
        Some(Listed {
            seat,
            moves,
            reason,
        })
    }

    pub fn moves(&self) -> &[P::Move] {
        self.turn.as_ref().map_or(&[], |turn| &turn.moves)
    }

    /// `explain` gives a reason's code and its words.
    pub fn reasoning(
        &self,
        explain: impl FnOnce(P::Reason) -> (&'static str, Phrase),
    ) -> Option<Reasoning> {
        let (code, why) = explain(self.turn.as_ref()?.reason);
        Some(Reasoning {
            moves: self.moves().iter().map(to_reply).collect(),
            code: Some(code),
            why,
        })
    }
}

impl<P: Progress> Rules for Side<P> {
    type Move = P::Move;
    type Turn = Listed<P::Move, P::Reason>;
    type Position = P::Position;
    type Outcome = P::Outcome;

    fn turn(&self) -> Option<&Self::Turn> {
        self.turn.as_ref()
    }

    fn apply(&mut self, chosen: &P::Move) -> Result<(), Stop> {
        let turn = self.turn.take_if(|turn| turn.allows(chosen));
        let Listed { moves, reason, .. } = turn.ok_or(Stop::Refused)?;
        let played = self.state.play(*chosen, reason);
        self.turn = Self::turn_in(&self.state, moves);
        played
    }

    fn position(&self) -> Cow<'_, P::Position> {
        Cow::Borrowed(self.state.position())
    }

    fn result(&self) -> Option<P::Outcome> {
        self.turn.is_none().then(|| self.state.outcome())
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        Ok(seat.and_then(|seat| {
            Some(View {
                hidden: self.state.hidden_from(seat)?,
                shown: to_reply(&self.state.view(seat)),
                request: None,
            })
        }))
    }
}
