//! A hand in progress, by the engine's rules or by the reference's.

use std::rc::Rc;

use serde_json::Value;

use super::bots::View;
use super::card::Move;
use super::position::{BySeat, EscobaRules, MatchStatus, Position, Reason, Score};
use super::protocol::MatchRequest;
use super::setup::Setup;
use super::table::EscobaTable;
use crate::adapter::to_reply;
use crate::builtin::card_game::Progress;
use crate::play::Stop;

#[derive(Clone)]
pub struct State<'a> {
    pub table: &'a EscobaTable,
    rules: &'a dyn EscobaRules,
    pub setup: Rc<Setup>,
    /// The cards, and each seat's modulus.
    pub layout: (Position, BySeat<u32>),
    /// The last move, the position in which it was made, and the reason that held there.
    pub last: Option<(Position, Move, Reason)>,
}

impl<'a> State<'a> {
    pub fn start(table: &'a EscobaTable, rules: &'a dyn EscobaRules, setup: Rc<Setup>) -> Self {
        let (players, dealer) = (setup.deal.hands.len(), setup.dealer);
        let dealt = setup.deck.map(|deck| rules.deal(&deck, players, dealer));
        let deal = dealt.as_ref().unwrap_or(&setup.deal);
        let position = Position::opened(deal, dealer, rules.opening(deal.table, players, dealer));
        Self {
            table,
            rules,
            layout: (position, rules.moduli(players, dealer)),
            setup,
            last: None,
        }
    }

    pub fn score(&self) -> Score {
        let (position, moduli) = &self.layout;
        self.rules.score(&position.piles, &position.escobas, moduli)
    }

    pub fn match_after(&self, hand: &Score) -> MatchRequest {
        let score = self.setup.score.iter().zip(&hand.points);
        MatchRequest {
            score: score.map(|(had, won)| had + won).collect(),
            hands_played: self.setup.hands_played.saturating_add(1),
            dealer: self.setup.dealer,
        }
    }
}

impl Progress for State<'_> {
    type Move = Move;
    type Reason = Reason;
    type Position = (Position, BySeat<u32>);
    type Outcome = (Score, MatchStatus);
    type View = View;

    fn position(&self) -> &Self::Position {
        &self.layout
    }

    fn seats(&self) -> usize {
        self.layout.0.players()
    }

    fn seat(&self) -> Option<usize> {
        self.layout.0.turn
    }

    fn legal(&self, seat: usize, moves: &mut Vec<Move>) -> Reason {
        let position = &self.layout.0;
        let reason = (self.rules).legal(position.hands[seat], position.table, moves);
        moves.sort_unstable();
        reason
    }

    fn play(&mut self, chosen: Move, reason: Reason) -> Result<(), Stop> {
        self.last = Some((self.layout.0.clone(), chosen, reason));
        self.rules.play(&mut self.layout.0, chosen);
        Ok(())
    }

    fn outcome(&self) -> (Score, MatchStatus) {
        let score = self.score();
        let after = self.match_after(&score);
        let standing = (self.rules).standing(&after.score, after.hands_played, after.dealer);
        (score, standing)
    }

    fn view(&self, seat: usize) -> View {
        let (position, moduli) = &self.layout;
        let modulus = self.setup.scores_modulo.then(|| moduli[seat]);
        View::of(position, seat, modulus)
    }

    fn hidden_from(&self, seat: usize) -> Option<Vec<Value>> {
        let position = &self.layout.0;
        let others = (0..position.players()).filter(|&other| other != seat);
        let held = others.flat_map(|other| position.hands[other].iter());
        let hidden = held.chain(position.stock.iter().copied());
        Some(hidden.map(|card| to_reply(&card)).collect())
    }
}
