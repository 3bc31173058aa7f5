//! A reading of the rules as a state machine. The engine and the reference are one each.

use std::borrow::Cow;
use std::rc::Rc;

use super::bots::View;
use super::card::Move;
use super::decisions as id;
use super::position::{Position, Reading, Reason};
use super::protocol::PlayRequest;
use super::setup::Setup;
use crate::adapter::to_reply;
use crate::play::{self, Breach, Listed, Party, Rules, Stop, Turn};

#[derive(Clone)]
pub struct Side<'a> {
    pub reading: &'a dyn Reading,
    pub setup: Rc<Setup>,
    pub position: Position,
    pub turn: Option<Listed<Move, Reason>>,
    pub last: Option<PlayRequest>,
    reshuffles: usize,
}

impl<'a> Side<'a> {
    pub fn start(reading: &'a dyn Reading, setup: Rc<Setup>) -> Self {
        let position = match &setup.deck {
            Some(deck) => reading.deal(deck, setup.start.players()),
            None => setup.start.clone(),
        };
        Self {
            reading,
            setup,
            turn: turn_in(reading, &position, Vec::new()),
            position,
            last: None,
            reshuffles: 0,
        }
    }

    pub fn points(&self) -> Vec<u32> {
        (self.reading).score(&self.position.hands, self.position.winner)
    }
}

/// `moves` is only storage to use again.
fn turn_in(
    reading: &dyn Reading,
    position: &Position,
    mut moves: Vec<Move>,
) -> Option<Listed<Move, Reason>> {
    let seat = position.turn?;
    let reason = reading.legal(&position.situation(seat), &mut moves);
    Some(Listed {
        seat,
        moves,
        reason,
    })
}

impl Rules for Side<'_> {
    type Move = Move;
    type Turn = Listed<Move, Reason>;
    type Position = Position;
    type Outcome = Vec<u32>;

    fn turn(&self) -> Option<&Self::Turn> {
        self.turn.as_ref()
    }

    fn apply(&mut self, &chosen: &Move) -> Result<(), Stop> {
        let turn = self.turn.take_if(|turn| turn.allows(&chosen));
        let (turn, before) = (turn.ok_or(Stop::Refused)?, self.position.clone());
        let mut reshuffle = None;
        self.reading.play(&mut self.position, chosen, &mut |cards| {
            let made = self.setup.reshuffle(self.reshuffles, cards);
            reshuffle = Some(made.map(|()| cards.to_vec()));
        });
        self.turn = turn_in(self.reading, &self.position, turn.moves);
        let shuffled = (reshuffle.transpose())
            .map_err(|cause| Breach::new(id::EMPTY_STOCK, cause).by(Party::Record))?;
        self.reshuffles += usize::from(shuffled.is_some());
        self.last = Some(PlayRequest {
            position: before,
            chosen,
            shuffled,
        });
        Ok(())
    }

    fn position(&self) -> Cow<'_, Position> {
        Cow::Borrowed(&self.position)
    }

    fn result(&self) -> Option<Vec<u32>> {
        self.turn.is_none().then(|| self.points())
    }

    /// Only the seat on turn is ever given a view. In a double deck, the twin of a card that it
    /// holds or must match is no secret.
    fn view(&self, seat: Option<usize>) -> Result<Option<play::View>, Stop> {
        let position = &self.position;
        Ok(seat.filter(|_| seat == position.turn).map(|seat| {
            let known = position.hands[seat].iter().chain(position.demand.top);
            let known: Vec<_> = known.collect();
            let held = position.hands.iter().flat_map(|hand| hand.iter());
            let unseen = held.chain(position.stock.iter().copied());
            let hidden = unseen.filter(|card| !known.contains(card));
            play::View {
                shown: to_reply(&View::of(position, seat)),
                hidden: hidden.map(|card| to_reply(&card)).collect(),
                request: None,
            }
        }))
    }
}
