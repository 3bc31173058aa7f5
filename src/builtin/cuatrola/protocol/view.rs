//! What a bot is told, and how the engine's view is rebuilt from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Sound;
use super::requests::{
    check_bids, check_hand, check_open_trick, first_dealer, require, stakes, usual_target,
};
use crate::base::Seed;
use crate::builtin::cuatrola::reference::{Contract, Singing, next_player};
use crate::builtin::cuatrola::{Bid, Cante, Card, Cards, Phase, Public, Rules, Seat, Suit};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MoveRequest {
    pub view: SeatView,
    /// The only chance that the bot may use.
    #[serde(default)]
    pub seed: Seed,
    /// One of the names that `hello` listed in `bots`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
}

/// One seat's cards, and all that is public.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaView")]
pub struct SeatView {
    pub seat: Seat,
    pub phase: Phase,
    pub hand: Vec<Card>,
    pub trump: Suit,
    /// The cards on the table, in the order played.
    #[serde(default)]
    pub trick: Vec<Card>,
    /// 4, or 3 under a contract. It follows from `bids`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
    #[serde(default = "first_dealer")]
    pub dealer: Seat,
    /// The card that the dealer showed.
    #[serde(default)]
    pub trump_card: Option<Card>,
    /// The match points of each team.
    #[serde(default)]
    pub score: [u16; 2],
    #[serde(default = "usual_target")]
    pub target: u16,
    /// What has been said, starting with the seat after the dealer.
    #[serde(default)]
    pub bids: Vec<Bid>,
    /// The finished tricks, in order.
    #[serde(default)]
    pub tricks: Vec<FinishedTrick>,
    #[serde(default)]
    pub cantes: Vec<Cante>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaFinishedTrick")]
pub struct FinishedTrick {
    pub leader: Seat,
    /// In the order played.
    pub cards: Vec<Card>,
    /// It follows from the cards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<Seat>,
}

impl SeatView {
    /// While the seat is still to bid, its place in the round says who dealt.
    pub fn dealer(&self) -> Seat {
        match self.phase {
            Phase::Bid => self.seat.after(3 * (1 + self.bids.len())),
            _ => self.dealer,
        }
    }

    /// The bids, with the passes that a view of the play may leave out. Three players and no bid
    /// are read as a solo by the seat itself.
    fn all_bids(&self) -> Vec<Bid> {
        let mut bids = self.bids.clone();
        if self.phase != Phase::Bid {
            let own_place = (self.seat.index() + 3 - self.dealer.index()) % 4;
            bids.resize(4, Bid::Pass);
            if self.bids.is_empty() && self.players == Some(3) {
                bids[own_place] = Bid::Solo;
            }
        }
        bids
    }

    pub fn contract(&self) -> Contract {
        Contract::after(self.dealer(), &self.all_bids())
    }

    pub fn cards(&self) -> Cards {
        self.hand.as_slice().into()
    }

    /// The table as this seat knows it, when it is asked for a cante.
    pub fn singing(&self) -> Singing {
        let mut hands = [Cards::NONE; 4];
        hands[self.seat] = self.cards();
        Singing {
            trump: self.trump,
            contract: self.contract(),
            winner: self.seat,
            hands,
            sung: Suit::ALL.map(|suit| self.cantes.iter().any(|cante| cante.suit == suit)),
            sung_this_trick: 0,
            declined: [false; 4],
        }
    }

    fn leader(&self) -> Seat {
        let contract = self.contract();
        let still_to_play = contract.players() - self.trick.len();
        (0..still_to_play).fold(self.seat, |seat, _| next_player(contract, seat))
    }

    /// The engine's record of what is public, rebuilt by playing the history.
    pub fn public(&self, rules: &Rules) -> Public {
        let stakes = stakes(self.score, self.target);
        let mut public = Public::new(self.dealer(), self.trump, self.trump_card, stakes);
        self.all_bids()
            .into_iter()
            .for_each(|bid| public.bidding.add(bid));
        if self.phase == Phase::Bid {
            return public;
        }
        let finished = self.tricks.iter().map(|trick| (trick.leader, &trick.cards));
        let open = (self.phase == Phase::Play || self.tricks.is_empty())
            .then(|| (self.leader(), &self.trick));
        for (leader, cards) in finished.chain(open) {
            public.lead_from(rules, leader);
            for &card in cards {
                public.play_card(rules, card);
            }
        }
        self.cantes
            .iter()
            .for_each(|&cante| public.sing(rules, cante));
        public
    }
}

impl Sound for MoveRequest {
    fn check(&self) -> Result<(), String> {
        let view = &self.view;
        check_hand(&view.hand)?;
        check_bids(&view.bids)?;
        let played = view.tricks.iter().flat_map(|trick| &trick.cards);
        Cards::distinct(played.chain(&view.trick).chain(&view.hand))?;
        require(view.cantes.len() <= 4, "a hand has at most four cantes")?;
        require(
            view.phase == Phase::Play || view.trick.is_empty(),
            "bids and cantes come when no card is on the table",
        )?;
        if view.phase == Phase::Bid {
            return require(
                view.bids.len() < 4 && view.tricks.is_empty(),
                "the bidding is over",
            );
        }
        let contract = view.contract();
        let players = contract.players();
        require(
            view.players.is_none_or(|given| given == players),
            "`players` does not fit `bids`",
        )?;
        require(
            contract.sitting_out() != Some(view.seat),
            "this seat sits out",
        )?;
        require(
            view.tricks.len() + view.hand.len() <= 5,
            "the seat has more cards than tricks are left",
        )?;
        require(
            view.tricks.iter().all(|trick| trick.cards.len() == players),
            "a finished trick holds one card from each player",
        )?;
        check_open_trick(&view.trick, players)
    }
}
