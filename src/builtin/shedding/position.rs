//! The plain data of a hand, and the questions that the engine and the reference each answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::card::{Card, Cards, Move, Suit};
use super::variant::Action;

/// Puts the discards in the order of the new stock. A move calls it once at most.
pub type Shuffle<'a> = &'a mut dyn FnMut(&mut [Card]);

/// The rules, as the engine or the reference has them. Callers have checked that the input is a possible one.
pub trait SheddingRules: Send + Sync {
    fn action(&self, card: Card) -> Action;

    fn deal(&self, deck: &[Card], players: usize) -> Position;

    /// Replaces the contents of `moves`, in their sorted order.
    fn legal(&self, situation: &Situation, moves: &mut Vec<Move>) -> Reason;

    /// Plays a legal move and all that follows from it.
    fn play(&self, position: &mut Position, chosen: Move, shuffle: Shuffle<'_>);

    fn verdict(&self, position: &Position, moves_played: u32) -> Verdict;

    fn score(&self, hands: &[Cards], winner: Option<usize>) -> Vec<u32>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "SheddingPosition")]
pub struct Position {
    /// The seat to move, or null once the hand is over.
    pub turn: Option<usize>,
    pub hands: Vec<Cards>,
    #[serde(flatten)]
    pub demand: Demand,
    /// The cards under the top card, the lowest first.
    pub discards: Vec<Card>,
    /// The next card first.
    pub stock: Vec<Card>,
    /// Cleared cards that have left the game.
    pub out: Cards,
    /// Play goes down the seat numbers.
    pub reversed: bool,
    pub winner: Option<usize>,
}

/// What the seat on turn has to answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Demand {
    /// The card to match, or null after the table was cleared.
    pub top: Option<Card>,
    /// The suit that the top card named.
    pub suit: Option<Suit>,
    /// The penalty cards that are due.
    pub owed: u32,
    /// A skip is due, which may be passed on.
    pub skipped: bool,
    /// The card just drawn, which alone may be played.
    pub drawn: Option<Card>,
}

/// All that the legal moves depend on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Situation {
    pub hand: Cards,
    #[serde(flatten)]
    pub demand: Demand,
    #[serde(default)]
    pub stock_empty: bool,
    /// No card lies under the top card.
    #[serde(default)]
    pub discards_empty: bool,
}

impl Position {
    pub fn players(&self) -> usize {
        self.hands.len()
    }

    pub fn situation(&self, seat: usize) -> Situation {
        Situation {
            hand: self.hands[seat],
            demand: self.demand,
            stock_empty: self.stock.is_empty(),
            discards_empty: self.discards.is_empty(),
        }
    }

    /// Every card, wherever it lies.
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        let bags = self.hands.iter().chain([&self.out]);
        let piles = self.discards.iter().chain(&self.stock).copied();
        bags.flat_map(|bag| bag.iter())
            .chain(piles)
            .chain(self.demand.top)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "SheddingReason")]
pub enum Reason {
    MustPlay,
    MayDraw,
    MustDraw,
    MustPass,
    MayPlayDrawn,
    MustTakePenalty,
    MayStack,
    Skipped,
    MayPassSkipOn,
}

impl Reason {
    pub fn code(self) -> &'static str {
        match self {
            Self::MustPlay => "MUST_PLAY",
            Self::MayDraw => "MAY_DRAW",
            Self::MustDraw => "MUST_DRAW",
            Self::MustPass => "MUST_PASS",
            Self::MayPlayDrawn => "MAY_PLAY_DRAWN",
            Self::MustTakePenalty => "MUST_TAKE_PENALTY",
            Self::MayStack => "MAY_STACK",
            Self::Skipped => "SKIPPED",
            Self::MayPassSkipOn => "MAY_PASS_SKIP_ON",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "SheddingVerdict")]
pub enum Verdict {
    Playing,
    Over,
    /// Nobody can play or draw, and the variant does not say who wins.
    Deadlock,
    /// The hand has reached the bound on its length.
    Endless,
}
