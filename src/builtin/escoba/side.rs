//! A reading of the rules as a state machine. The engine and the reference are one each.

use std::borrow::Cow;
use std::rc::Rc;

use super::bots::View;
use super::card::Move;
use super::position::{BySeat, MatchStatus, Position, Reading, Reason, Score};
use super::protocol::MatchRequest;
use super::setup::Setup;
use crate::adapter::to_reply;
use crate::play::{self, Listed, Rules, Stop, Turn};

#[derive(Clone)]
pub struct Side<'a> {
    reading: &'a dyn Reading,
    pub setup: Rc<Setup>,
    /// The cards, and each seat's modulus.
    pub layout: (Position, BySeat<u32>),
    pub turn: Option<Listed<Move, Reason>>,
    /// The last move, the position in which it was made, and the reason that held there.
    pub last: Option<(Position, Move, Reason)>,
}

impl<'a> Side<'a> {
    pub fn start(reading: &'a dyn Reading, setup: Rc<Setup>) -> Self {
        let (players, dealer) = (setup.deal.hands.len(), setup.dealer);
        let dealt = setup.deck.map(|deck| reading.deal(&deck, players, dealer));
        let deal = dealt.as_ref().unwrap_or(&setup.deal);
        let position = Position::opened(deal, dealer, reading.opening(deal.table, players, dealer));
        Self {
            reading,
            turn: turn_in(reading, &position, Vec::new()),
            layout: (position, reading.moduli(players, dealer)),
            setup,
            last: None,
        }
    }

    pub fn score(&self) -> Score {
        let (position, moduli) = &self.layout;
        (self.reading).score(&position.piles, &position.escobas, moduli)
    }

    pub fn match_after(&self, hand: &Score) -> MatchRequest {
        let score = self.setup.score.iter().zip(&hand.points);
        MatchRequest {
            score: score.map(|(had, won)| had + won).collect(),
            hands_played: self.setup.hands_played.saturating_add(1),
            dealer: self.setup.dealer,
        }
    }

    pub fn outcome(&self) -> (Score, MatchStatus) {
        let score = self.score();
        let after = self.match_after(&score);
        let standing = (self.reading).standing(&after.score, after.hands_played, after.dealer);
        (score, standing)
    }

    pub fn view_of(&self, seat: usize) -> View {
        let (position, moduli) = &self.layout;
        View::of(
            position,
            seat,
            self.setup.scores_modulo.then(|| moduli[seat]),
        )
    }
}

/// `moves` is only storage to use again.
fn turn_in(
    reading: &dyn Reading,
    position: &Position,
    mut moves: Vec<Move>,
) -> Option<Listed<Move, Reason>> {
    let seat = position.turn?;
    let reason = reading.legal(position.hands[seat], position.table, &mut moves);
    moves.sort_unstable();
    Some(Listed {
        seat,
        moves,
        reason,
    })
}

impl Rules for Side<'_> {
    type Move = Move;
    type Turn = Listed<Move, Reason>;
    type Position = (Position, BySeat<u32>);
    type Outcome = (Score, MatchStatus);

    fn turn(&self) -> Option<&Self::Turn> {
        self.turn.as_ref()
    }

    fn apply(&mut self, chosen: &Move) -> Result<(), Stop> {
        let turn = self.turn.take_if(|turn| turn.allows(chosen));
        let (turn, position) = (turn.ok_or(Stop::Refused)?, &mut self.layout.0);
        self.last = Some((position.clone(), *chosen, turn.reason));
        self.reading.play(position, *chosen);
        self.turn = turn_in(self.reading, position, turn.moves);
        Ok(())
    }

    fn position(&self) -> Cow<'_, Self::Position> {
        Cow::Borrowed(&self.layout)
    }

    fn result(&self) -> Option<Self::Outcome> {
        self.turn.is_none().then(|| self.outcome())
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<play::View>, Stop> {
        let position = &self.layout.0;
        Ok(seat.map(|seat| {
            let others = (0..position.players()).filter(|&other| other != seat);
            let held = others.flat_map(|other| position.hands[other].iter());
            let hidden = held.chain(position.stock.iter().copied());
            play::View {
                shown: to_reply(&self.view_of(seat)),
                hidden: hidden.map(|card| to_reply(&card)).collect(),
                request: None,
            }
        }))
    }
}
