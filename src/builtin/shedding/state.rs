//! A hand in progress, by the engine's rules or by the reference's.

use std::rc::Rc;

use serde_json::Value;

use super::bots::View;
use super::card::Move;
use super::decisions as id;
use super::position::{Position, Reason, SheddingRules};
use super::protocol::PlayRequest;
use super::registry::VariantRules;
use super::setup::Setup;
use crate::adapter::to_reply;
use crate::builtin::card_game::Progress;
use crate::play::{Breach, Party, Stop};

#[derive(Clone)]
pub struct State<'a> {
    pub variant: &'a VariantRules,
    rules: &'a dyn SheddingRules,
    pub setup: Rc<Setup>,
    pub position: Position,
    pub last: Option<PlayRequest>,
    reshuffles: usize,
}

impl<'a> State<'a> {
    pub fn start(
        variant: &'a VariantRules,
        rules: &'a dyn SheddingRules,
        setup: Rc<Setup>,
    ) -> Self {
        let position = match &setup.deck {
            Some(deck) => rules.deal(deck, setup.start.players()),
            None => setup.start.clone(),
        };
        Self {
            variant,
            rules,
            setup,
            position,
            last: None,
            reshuffles: 0,
        }
    }
}

impl Progress for State<'_> {
    type Move = Move;
    type Reason = Reason;
    type Position = Position;
    type Outcome = Vec<u32>;
    type View = View;

    fn position(&self) -> &Position {
        &self.position
    }

    fn seats(&self) -> usize {
        self.position.players()
    }

    fn seat(&self) -> Option<usize> {
        self.position.turn
    }

    fn legal(&self, seat: usize, moves: &mut Vec<Move>) -> Reason {
        self.rules.legal(&self.position.situation(seat), moves)
    }

    fn play(&mut self, chosen: Move, _: Reason) -> Result<(), Stop> {
        let (before, mut reshuffle) = (self.position.clone(), None);
        self.rules.play(&mut self.position, chosen, &mut |cards| {
            let made = self.setup.reshuffle(self.reshuffles, cards);
            reshuffle = Some(made.map(|()| cards.to_vec()));
        });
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

    fn outcome(&self) -> Vec<u32> {
        self.rules.score(&self.position.hands, self.position.winner)
    }

    fn view(&self, seat: usize) -> View {
        View::of(&self.position, seat)
    }

    /// Only the seat on turn is ever given a view. In a double deck, the twin of a card that it
    /// holds or must match is no secret.
    fn hidden_from(&self, seat: usize) -> Option<Vec<Value>> {
        let position = &self.position;
        (position.turn == Some(seat)).then(|| {
            let known = Vec::from_iter(position.hands[seat].iter().chain(position.demand.top));
            let held = position.hands.iter().flat_map(|hand| hand.iter());
            let unseen = held.chain(position.stock.iter().copied());
            let hidden = unseen.filter(|card| !known.contains(card));
            hidden.map(|card| to_reply(&card)).collect()
        })
    }
}
