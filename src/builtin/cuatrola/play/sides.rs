//! The engine and the reference as state machines.

use std::borrow::Cow;

use serde_json::json;

use crate::adapter::to_reply;
use crate::builtin::cuatrola::reference::{Reference, Round};
use crate::builtin::cuatrola::{self, Cards, Hand, Move, Outcome, Seat, Turn};
use crate::play::{self, Rules, Stop, View};

/// The cards that each seat holds, and who took the last trick.
type Position = ([Cards; 4], Option<Seat>);

impl play::Turn<Move> for Turn {
    #[inline]
    fn seat(&self) -> usize {
        self.seat.index()
    }

    #[inline]
    fn allows(&self, chosen: &Move) -> bool {
        self.legal.contains(*chosen)
    }

    fn moves(&self) -> Vec<Move> {
        self.legal.iter().collect()
    }
}

#[derive(Clone)]
pub struct EngineSide<'a> {
    pub rules: &'a cuatrola::Rules,
    pub hand: Hand,
}

impl Rules for EngineSide<'_> {
    type Move = Move;
    type Turn = Turn;
    type Position = Position;
    type Outcome = Outcome;

    #[inline]
    fn turn(&self) -> Option<&Turn> {
        self.hand.turn_ref()
    }

    #[inline(always)]
    fn apply(&mut self, chosen: &Move) -> Result<(), Stop> {
        match self.hand.play(self.rules, *chosen) {
            true => Ok(()),
            false => Err(Stop::Refused),
        }
    }

    #[inline]
    fn position(&self) -> Cow<'_, Position> {
        let hands = Seat::ALL.map(|seat| self.hand.cards_of(seat));
        Cow::Owned((hands, self.hand.public().winners().last().copied()))
    }

    #[inline]
    fn result(&self) -> Option<Outcome> {
        self.hand.outcome(self.rules)
    }

    /// Every card that the bots' view names.
    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        let Some(seat) = seat.map(Seat::new) else {
            return Ok(None);
        };
        let view = self.hand.view(self.rules, seat);
        let shown = Seat::ALL.map(|other| view.public.shown_by(other));
        let others = Seat::ALL.into_iter().filter(|&other| other != seat);
        let hidden = others.flat_map(|other| self.hand.cards_of(other) - shown[other]);
        Ok(Some(View {
            shown: json!({
                "hand": view.hand.to_vec(),
                "played": view.public.played.to_vec(),
                "shown": shown.map(Cards::to_vec),
            }),
            hidden: hidden.map(|card| to_reply(&card)).collect(),
            request: None,
        }))
    }
}

#[derive(Clone)]
pub struct ReferenceSide<'a> {
    pub rules: &'a Reference,
    pub round: Round,
    /// The last move, and the turn in which it was made.
    pub last: Option<(Turn, Move)>,
    /// Several checks ask for it, so it is counted once, when the hand ends.
    outcome: Option<Outcome>,
}

impl<'a> ReferenceSide<'a> {
    #[inline]
    pub fn new(rules: &'a Reference, round: Round) -> Self {
        Self {
            rules,
            outcome: round.turn.is_none().then(|| round.outcome(rules)),
            round,
            last: None,
        }
    }
}

impl Rules for ReferenceSide<'_> {
    type Move = Move;
    type Turn = Turn;
    type Position = Position;
    type Outcome = Outcome;

    #[inline]
    fn turn(&self) -> Option<&Turn> {
        self.round.turn.as_ref()
    }

    #[inline(always)]
    fn apply(&mut self, &chosen: &Move) -> Result<(), Stop> {
        let Some(turn) = self.round.turn.filter(|turn| turn.legal.contains(chosen)) else {
            return Err(Stop::Refused);
        };
        self.round.play(self.rules, turn, chosen);
        self.last = Some((turn, chosen));
        if self.round.turn.is_none() {
            self.outcome = Some(self.round.outcome(self.rules));
        }
        Ok(())
    }

    #[inline]
    fn position(&self) -> Cow<'_, Position> {
        let winner = self.round.tricks.last().map(|trick| trick.winner);
        Cow::Owned((self.round.hands, winner))
    }

    #[inline]
    fn result(&self) -> Option<Outcome> {
        self.outcome
    }
}
