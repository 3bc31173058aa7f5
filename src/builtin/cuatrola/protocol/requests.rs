//! The requests. Their doc comments are the descriptions in the JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Sound;
use crate::base::Seed;
use crate::builtin::cuatrola::reference::{Contract, Count, Singing};
use crate::builtin::cuatrola::{Bid, Cante, Card, Cards, Seat, Stakes, Suit, Team};

pub const USUAL_TARGET: u16 = 11;

pub(super) fn usual_target() -> u16 {
    USUAL_TARGET
}

pub(super) fn first_dealer() -> Seat {
    Seat::new(3)
}

fn four() -> usize {
    4
}

pub fn stakes(score: [u16; 2], target: u16) -> Stakes {
    Stakes {
        score: score.map(u32::from),
        target: target.into(),
    }
}

pub(super) fn require(holds: bool, cause: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause.to_owned()) }
}

pub(super) fn check_bids(bids: &[Bid]) -> Result<(), String> {
    require(bids.len() <= 4, "`bids` holds at most four bids")?;
    let made = bids.iter().filter(|&&bid| bid != Bid::Pass);
    require(
        made.is_sorted_by(|a, b| a < b),
        "each bid in `bids` must be above the one before",
    )
}

pub(super) fn check_open_trick(trick: &[Card], players: usize) -> Result<(), String> {
    require(
        matches!(players, 3 | 4),
        "`players` is 4, or 3 under a contract",
    )?;
    require(
        trick.len() < players,
        "the trick is full, so nobody can play to it",
    )
}

pub(super) fn check_hand(hand: &[Card]) -> Result<(), String> {
    require(
        (1..=5).contains(&hand.len()),
        "a hand holds one to five cards",
    )
}

fn check_contract(contract: Bid, declarer: Option<Seat>) -> Result<(), String> {
    require(
        (contract == Bid::Pass) == declarer.is_none(),
        "give `declarer` under a contract, and only then",
    )
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    pub trump: Suit,
    /// The cards on the table, in the order played.
    #[serde(default)]
    pub trick: Vec<Card>,
    /// The cards of the seat on turn.
    pub hand: Vec<Card>,
    /// 4, or 3 under a contract.
    #[serde(default = "four")]
    pub players: usize,
}

impl Position {
    pub fn cards(&self) -> Cards {
        self.hand.as_slice().into()
    }
}

impl Sound for Position {
    fn check(&self) -> Result<(), String> {
        check_open_trick(&self.trick, self.players)?;
        check_hand(&self.hand)?;
        Cards::distinct(self.trick.iter().chain(&self.hand)).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AllowsRequest {
    #[serde(flatten)]
    pub position: Position,
    pub card: Card,
}

impl Sound for AllowsRequest {
    fn check(&self) -> Result<(), String> {
        self.position.check()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WinnerRequest {
    pub trump: Suit,
    /// One to four cards, in the order played.
    pub trick: Vec<Card>,
}

impl Sound for WinnerRequest {
    fn check(&self) -> Result<(), String> {
        require(
            (1..=4).contains(&self.trick.len()),
            "a trick holds one to four cards",
        )?;
        Cards::distinct(&self.trick).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BidsRequest {
    #[serde(default = "first_dealer")]
    pub dealer: Seat,
    /// What has been said, starting with the seat after the dealer.
    #[serde(default)]
    pub bids: Vec<Bid>,
    /// The match points of each team.
    #[serde(default)]
    pub score: [u16; 2],
    #[serde(default = "usual_target")]
    pub target: u16,
}

impl Sound for BidsRequest {
    fn check(&self) -> Result<(), String> {
        check_bids(&self.bids)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CantesRequest {
    pub trump: Suit,
    /// `pass` when nobody bid.
    #[serde(default)]
    pub contract: Bid,
    #[serde(default)]
    pub declarer: Option<Seat>,
    /// The seat that has just won a trick.
    pub winner: Seat,
    /// The cards that each seat still holds.
    pub hands: [Vec<Card>; 4],
    /// The suits already sung in this hand.
    #[serde(default)]
    pub sung: Vec<Suit>,
    /// How many of those were sung after this trick.
    #[serde(default)]
    pub sung_this_trick: u32,
    /// The seats that have passed after this trick.
    #[serde(default)]
    pub declined: Vec<Seat>,
}

impl CantesRequest {
    pub fn of(table: &Singing) -> Self {
        Self {
            trump: table.trump,
            contract: table.contract.bid,
            declarer: table.contract.declarer,
            winner: table.winner,
            hands: table.hands.map(Cards::to_vec),
            sung: Suit::ALL
                .into_iter()
                .filter(|suit| table.sung[suit.index()])
                .collect(),
            sung_this_trick: table.sung_this_trick,
            declined: Seat::ALL
                .into_iter()
                .filter(|&seat| table.declined[seat])
                .collect(),
        }
    }

    pub fn singing(&self) -> Singing {
        Singing {
            trump: self.trump,
            contract: Contract {
                bid: self.contract,
                declarer: self.declarer,
            },
            winner: self.winner,
            hands: self.hands.each_ref().map(|hand| hand.as_slice().into()),
            sung: Suit::ALL.map(|suit| self.sung.contains(&suit)),
            sung_this_trick: self.sung_this_trick,
            declined: Seat::ALL.map(|seat| self.declined.contains(&seat)),
        }
    }
}

impl Sound for CantesRequest {
    fn check(&self) -> Result<(), String> {
        check_contract(self.contract, self.declarer)?;
        Cards::distinct(self.hands.iter().flatten()).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NextRequest {
    pub trump: Suit,
    #[serde(default = "first_dealer")]
    pub dealer: Seat,
    /// The finished bidding, starting with the seat after the dealer.
    #[serde(default)]
    pub bids: Vec<Bid>,
    /// Who led `trick`. Null for the first trick.
    #[serde(default)]
    pub leader: Option<Seat>,
    /// The cards on the table. After a full trick, the reply names who leads the next.
    #[serde(default)]
    pub trick: Vec<Card>,
}

impl Sound for NextRequest {
    fn check(&self) -> Result<(), String> {
        check_bids(&self.bids)?;
        let players = Contract::after(self.dealer, &self.bids).players();
        require(
            self.trick.len() <= players,
            "the trick holds more cards than there are players",
        )?;
        Cards::distinct(&self.trick).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PointsRequest {
    pub cards: Vec<Card>,
}

impl Sound for PointsRequest {
    fn check(&self) -> Result<(), String> {
        Cards::distinct(&self.cards).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScoreRequest {
    pub trump: Suit,
    /// `pass` when nobody bid.
    #[serde(default)]
    pub contract: Bid,
    #[serde(default)]
    pub declarer: Option<Seat>,
    /// How many tricks each team took.
    pub tricks: [u8; 2],
    /// What the cards in those tricks are worth, without the last trick's bonus.
    pub points: [u16; 2],
    /// The team that took the last trick.
    pub last_trick: Team,
    #[serde(default)]
    pub cantes: Vec<Cante>,
}

impl ScoreRequest {
    pub fn of(count: &Count<'_>) -> Self {
        Self {
            trump: count.trump,
            contract: count.contract.bid,
            declarer: count.contract.declarer,
            tricks: count.tricks.map(|tricks| tricks as u8),
            points: count.points.map(|points| points as u16),
            last_trick: count.last_trick,
            cantes: count.cantes.to_vec(),
        }
    }

    pub fn count(&self) -> Count<'_> {
        Count {
            trump: self.trump,
            contract: Contract {
                bid: self.contract,
                declarer: self.declarer,
            },
            tricks: self.tricks.map(u32::from),
            points: self.points.map(u32::from),
            last_trick: self.last_trick,
            cantes: &self.cantes,
        }
    }
}

impl Sound for ScoreRequest {
    fn check(&self) -> Result<(), String> {
        check_contract(self.contract, self.declarer)?;
        require(
            self.tricks[0].checked_add(self.tricks[1]) == Some(5),
            "`tricks` must add up to five",
        )?;
        require(self.cantes.len() <= 4, "a hand has at most four cantes")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MatchRequest {
    /// The match points of each team.
    pub score: [u16; 2],
    pub target: u16,
}

impl Sound for MatchRequest {}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConstantsRequest {}

impl Sound for ConstantsRequest {}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DealRequest {
    /// All twenty cards, the top one first.
    pub deck: [Card; 20],
    #[serde(default = "first_dealer")]
    pub dealer: Seat,
}

impl Sound for DealRequest {
    fn check(&self) -> Result<(), String> {
        Cards::distinct(&self.deck).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShuffleRequest {
    pub seed: Seed,
    /// The hand's index in its match, from 0.
    #[serde(default)]
    pub hand: u32,
}

impl Sound for ShuffleRequest {}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ThrowInRequest {
    /// The five cards dealt to one seat.
    pub hand: [Card; 5],
}

impl Sound for ThrowInRequest {
    fn check(&self) -> Result<(), String> {
        Cards::distinct(&self.hand).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InferRequest {
    pub trump: Suit,
    /// The cards on the table before `card`.
    #[serde(default)]
    pub trick: Vec<Card>,
    /// The card that another seat has played, legally.
    pub card: Card,
    /// 4, or 3 under a contract.
    #[serde(default = "four")]
    pub players: usize,
}

impl InferRequest {
    /// The cards that the seat might have held.
    pub fn elsewhere(&self) -> Cards {
        !(Cards::from(self.trick.as_slice()) | Cards::only(self.card))
    }
}

impl Sound for InferRequest {
    fn check(&self) -> Result<(), String> {
        check_open_trick(&self.trick, self.players)?;
        Cards::distinct(self.trick.iter().chain([&self.card])).map(drop)
    }
}
