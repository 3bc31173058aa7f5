//! One hand under the referee: its players, what is asked about it, and which rule is blamed.

use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use serde_json::Value;

use super::protocol::MoveRequest;
use super::side::{Progress, Side};
use crate::base::{Dice, Seed};
use crate::builtin::parts;
use crate::builtin::parts::to_request;
use crate::play::{
    Aspect, Blame, Breach, LineUp, Party, Players, Probe, Probing, Referee, Stop, Table,
    USUAL_MAX_MOVES,
};

pub type Hand<'a, P> = Referee<&'a dyn Table, Side<P>, Side<P>>;

/// What the referee needs to know of a game, besides how its hands go on.
pub trait Refereed: Progress<Move: Display + FromStr<Err = String>> {
    const BOTS: &'static [&'static str];
    const MOVE_OP: &'static str;
    /// What an engine is asked about a position, causes before their effects.
    const PROBED_OPS: &'static [&'static str];
    /// Asked before those when the two sides differ.
    const ROOT_CAUSE_OP: Option<&'static str> = None;
    /// The decision that is blamed when nothing points to another.
    const USUAL_DECISION: &'static str;
    /// The decision that ends a hand.
    const END_DECISION: &'static str;
    const MAX_MOVES: usize = USUAL_MAX_MOVES;

    /// The move of a bot, by its place in [`Self::BOTS`].
    fn bot_move(&self, bot: usize, view: &Self::View, dice: &mut Dice) -> Option<Self::Move>;

    fn ask(&self, op: &str, fields: impl Serialize) -> Value {
        to_request(op, &fields)
    }

    /// The request of this operation about this point of the hand, if it has one.
    fn request(&self, op: &str, moves_played: usize) -> Option<Value>;

    /// The decision that forbids a move which is known to be illegal.
    fn forbidder(&self, seat: usize, chosen: Self::Move) -> &'static str;

    fn invariants(hand: &Hand<'_, Self>) -> Result<(), Breach>;
}

impl<'a, P: Refereed> Hand<'a, P> {
    pub fn dealt(table: &'a dyn Table, engine: P, reference: P, line_up: LineUp) -> Self {
        Self::new(table, Side::new(engine), Side::new(reference), line_up)
    }

    fn request(&self, op: &str) -> Option<Value> {
        self.reference.state.request(op, self.history.len())
    }
}

impl<P: Refereed> Players<P::Move> for Hand<'_, P> {
    fn bot_name(&self, bot: usize) -> &str {
        P::BOTS[bot]
    }

    fn bot_move(&self, bot: Option<usize>) -> Result<Option<P::Move>, Stop> {
        let state = &self.subject.state;
        Ok(bot.zip(state.seat()).and_then(|(bot, seat)| {
            state.bot_move(bot, &state.view(seat), &mut Dice::new(self.move_seed()))
        }))
    }
}

impl<P: Refereed> Blame<P::Move> for Hand<'_, P> {
    fn read_move(&self, written: &Value) -> Result<P::Move, Breach> {
        parts::read_move(written, P::USUAL_DECISION)
    }

    fn blame_move(&self, &chosen: &P::Move, _: Party) -> Breach {
        let state = &self.reference.state;
        match state.seat() {
            Some(seat) => Breach::new(
                state.forbidder(seat, chosen),
                format!("seat {seat} played {chosen}, which is not legal"),
            ),
            None => Breach::new(
                P::END_DECISION,
                format!("{chosen} comes after the hand has ended"),
            ),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        let ops = P::ROOT_CAUSE_OP.iter().chain(P::PROBED_OPS);
        let requests = ops.filter_map(|op| self.request(op));
        parts::disagreement(self.context, requests, aspect, P::USUAL_DECISION)
    }

    fn invariants(&self) -> Result<(), Breach> {
        P::invariants(self)
    }

    fn max_moves(&self) -> usize {
        P::MAX_MOVES
    }

    fn seat_count(&self) -> Option<usize> {
        Some(self.reference.state.seats())
    }
}

impl<P: Refereed> Probing for Hand<'_, P> {
    fn probes(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        let ops = P::PROBED_OPS.iter().filter(|op| wanted(op));
        parts::probes(
            self.context,
            ops.filter_map(|op| self.request(op)).collect(),
        )
    }

    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        let state = &self.reference.state;
        Ok(state.seat().map(|seat| {
            let (view, seed, bot) = (state.view(seat), Seed(self.move_seed()), None);
            state.ask(P::MOVE_OP, MoveRequest { view, seed, bot })
        }))
    }
}
