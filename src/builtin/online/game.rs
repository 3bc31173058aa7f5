//! The cards of one match: its deals, its score, and the record of each hand.

use serde_json::{Map, json};

use super::Rules;
use super::protocol::{DealView, Score, SeatMove};
use super::rules::Length;
use crate::base::{Dice, Seed};
use crate::builtin::cuatrola::{Bot, Deal, Hand, Move, Outcome, Seat, Stakes, Team, Turn};
use crate::play::{Record, RecordedMove};

/// The bot that takes every seat without a person, and plays every missed turn.
const BOT: Bot = Bot::Normal;

pub struct Match {
    pub length: Length,
    pub score: Score,
    /// Secret until the match ends, since it gives every deal.
    pub seed: Seed,
    pub hand: Hand,
    /// The moves of this hand that the table was told of.
    pub announced: Vec<SeatMove>,
    current: PlayedHand,
    finished: Vec<PlayedHand>,
    deals: u32,
    dice: Dice,
}

/// A hand as far as it went, kept small until it is stored.
#[derive(Clone, Debug)]
pub struct PlayedHand {
    index: u32,
    deal: Deal,
    stakes: Stakes,
    moves: Vec<SeatMove>,
    outcome: Option<Outcome>,
}

impl Match {
    /// `first_deal` takes the place of the one that the seed gives.
    pub fn new(rules: &Rules, length: Length, seed: Seed, first_deal: Option<Deal>) -> Self {
        let deal = first_deal.unwrap_or_else(|| Deal::from_seed(seed.0, 0));
        let stakes = Stakes::opening(length.target);
        Self {
            length,
            score: stakes.score,
            seed,
            hand: Hand::new(&rules.game, &deal, stakes),
            announced: Vec::new(),
            current: PlayedHand::new(0, deal, stakes),
            finished: Vec::new(),
            deals: 1,
            dice: Dice::for_play(seed.0, 0),
        }
    }

    fn stakes(&self) -> Stakes {
        Stakes {
            score: self.score,
            target: self.length.target,
        }
    }

    pub fn in_first_half(&self) -> bool {
        self.length.in_first_half(self.score)
    }

    pub fn winner(&self, rules: &Rules) -> Option<Team> {
        rules.game.match_winner(self.stakes())
    }

    pub fn bot_move(&mut self, rules: &Rules, seat: Seat) -> Move {
        rules
            .bots
            .choose(BOT, &self.hand.view(&rules.game, seat), self.dice.roll())
    }

    /// Plays a move of `turn.legal`, and gives the winner of the trick if it ends one.
    pub fn play(&mut self, rules: &Rules, turn: Turn, chosen: Move) -> Option<Seat> {
        let tricks_before = self.hand.public().winners().len();
        assert!(self.hand.play(&rules.game, chosen), "{chosen} is not legal");
        self.current.moves.push(SeatMove {
            seat: turn.seat,
            r#move: chosen,
        });
        self.hand.public().winners().get(tricks_before).copied()
    }

    /// Adds a finished hand's points to the score, and gives them.
    pub fn score_hand(&mut self, rules: &Rules) -> Score {
        self.current.outcome = self.hand.outcome(&rules.game);
        let points = self.current.outcome.unwrap_or_default().match_points;
        self.score = Team::ALL.map(|team| self.score[team] + points[team]);
        points
    }

    pub fn deal_next(&mut self, rules: &Rules) {
        let index = self.current.index + 1;
        let last = self.deal(rules, index, Deal::from_seed(self.seed.0, index.into()));
        self.finished.push(last);
    }

    /// Starts this hand again with the same cards, at another score.
    pub fn deal_again(&mut self, rules: &Rules, score: Score) {
        self.score = score;
        self.deal(rules, self.current.index, self.current.deal);
    }

    fn deal(&mut self, rules: &Rules, index: u32, deal: Deal) -> PlayedHand {
        let stakes = self.stakes();
        self.hand = Hand::new(&rules.game, &deal, stakes);
        self.announced.clear();
        self.deals += 1;
        std::mem::replace(&mut self.current, PlayedHand::new(index, deal, stakes))
    }

    pub fn view(&self, seat: Option<Seat>) -> DealView {
        let PlayedHand { index, deal, .. } = &self.current;
        DealView {
            deal: self.deals,
            hand_index: *index,
            dealer: deal.dealer,
            trump: deal.trump,
            trump_card: deal.trump_card,
            seat,
            hand: seat.map_or_else(Vec::new, |seat| self.hand.cards_of(seat).to_vec()),
        }
    }

    pub fn into_hands(mut self) -> Vec<PlayedHand> {
        self.finished.push(self.current);
        self.finished
    }
}

impl PlayedHand {
    fn new(index: u32, deal: Deal, stakes: Stakes) -> Self {
        Self {
            index,
            deal,
            stakes,
            moves: Vec::new(),
            outcome: None,
        }
    }

    /// The hand as `replay` reads it. A deal that test control set has no seed.
    pub fn record(&self, seed: Seed) -> Record {
        let Self {
            index,
            deal,
            stakes,
            ..
        } = *self;
        let setup = [
            ("hand", json!(index)),
            ("dealer", json!(deal.dealer)),
            ("trump", json!(deal.trump)),
            ("trump_card", json!(deal.trump_card)),
            ("target", json!(stakes.target)),
            ("score", json!(stakes.score)),
            ("hands", json!(deal.hands)),
        ];
        let setup = Map::from_iter(setup.map(|(key, value)| (key.to_owned(), value)));
        let recorded = |made: &SeatMove| RecordedMove {
            seat: Some(made.seat.index()),
            notation: made.r#move.to_string().into(),
            ..RecordedMove::default()
        };
        Record {
            seed: (deal == Deal::from_seed(seed.0, index.into())).then_some(seed),
            moves: self.moves.iter().map(recorded).collect(),
            result: self.outcome.map(|outcome| json!(outcome)),
            ..Record::new("cuatrola", setup)
        }
    }
}
