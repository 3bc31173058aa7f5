//! Every input of `legal()`, every trick and every state of the bidding.

mod inputs;

use serde_json::Value;

pub use inputs::{hands, trick_count, trick_number};

use super::protocol::{Ask, BidsRequest, Position, WinnerRequest};
use super::table::CuatrolaTable;
use super::{Bid, Bidding, Card, Cards, Seat, Stakes, Suit, Trick};
use crate::play::Probe;
use crate::play::proof::{Domain, Proof};

/// Told of each input: whether the engine and the reference agree on it, and how to ask about it.
trait Visitor: FnMut(bool, &dyn Fn() -> Ask) {}
impl<F: FnMut(bool, &dyn Fn() -> Ask)> Visitor for F {}

impl Proof for CuatrolaTable {
    fn domains(&self) -> Vec<Domain> {
        let domain = |op, summary, slices| Domain {
            op,
            summary,
            slices,
        };
        vec![
            domain(
                "cuatrola.legal",
                "positions with four players",
                4 * trick_count(3),
            ),
            domain(
                "cuatrola.legal",
                "positions with three players",
                4 * trick_count(2),
            ),
            domain("cuatrola.winner", "tricks", 4 * trick_count(2)),
            domain(
                "cuatrola.bids",
                "states of the bidding",
                self.reference
                    .targets
                    .iter()
                    .map(|&target| u64::from(target))
                    .sum(),
            ),
        ]
    }

    fn compare(
        &self,
        domain: usize,
        slice: u64,
        quick: bool,
        mismatch: &mut dyn FnMut(&dyn Fn() -> Value),
    ) -> u64 {
        let mut visited = 0;
        self.visit(
            domain,
            slice,
            quick,
            &mut |agree: bool, ask: &dyn Fn() -> Ask| {
                visited += 1;
                if !agree {
                    mismatch(&|| ask().to_value());
                }
            },
        );
        visited
    }

    fn probes(&self, domain: usize, slice: u64, quick: bool) -> Vec<Probe> {
        let mut probes = Vec::new();
        self.visit(
            domain,
            slice,
            quick,
            &mut |_: bool, ask: &dyn Fn() -> Ask| probes.extend(self.probe(&ask())),
        );
        probes
    }
}

impl CuatrolaTable {
    fn visit(&self, domain: usize, slice: u64, quick: bool, visitor: &mut impl Visitor) {
        let (trump, trick) = (Suit::ALL[(slice % 4) as usize], || trick_number(slice / 4));
        match domain {
            0 => self.visit_hands(trump, &trick(), 4, quick, visitor),
            1 => self.visit_hands(trump, &trick(), 3, quick, visitor),
            2 => self.visit_tricks(trump, &mut trick(), quick, visitor),
            _ => self.visit_scores(slice, visitor),
        }
    }

    fn visit_hands(
        &self,
        trump: Suit,
        trick: &[Card],
        players: usize,
        quick: bool,
        visitor: &mut impl Visitor,
    ) {
        let hands = match quick {
            true => inputs::telling_hands(&self.reference, trump, trick),
            false => hands(trick.into()),
        };
        // With a trick of known length, the compiler works its winner out once and not for each hand.
        match *trick {
            [a, b, c] => self.visit_each(trump, &[a, b, c], players, &hands, visitor),
            _ => self.visit_each(trump, trick, players, &hands, visitor),
        }
    }

    #[inline(always)]
    fn visit_each(
        &self,
        trump: Suit,
        trick: &[Card],
        players: usize,
        hands: &[Cards],
        visitor: &mut impl Visitor,
    ) {
        let engine = Trick::of(&self.rules, trump, players, trick);
        for &hand in hands {
            let agree = engine.legal(hand) == self.reference.legal(trump, trick, hand, players);
            visitor(agree, &|| {
                Ask::Legal(Position {
                    trump,
                    trick: trick.to_vec(),
                    hand: hand.to_vec(),
                    players,
                })
            });
        }
    }

    /// A trick of two cards stands for the full tricks, of three cards and of four, that it begins.
    fn visit_tricks(
        &self,
        trump: Suit,
        trick: &mut Vec<Card>,
        quick: bool,
        visitor: &mut impl Visitor,
    ) {
        if trick.len() >= 3 {
            let agree = Trick::of(&self.rules, trump, 4, trick).winning_index()
                == self.reference.winner(trump, trick);
            visitor(agree, &|| {
                Ask::Winner(WinnerRequest {
                    trump,
                    trick: trick.clone(),
                })
            });
        }
        let next = match trick.len() {
            3 if quick => inputs::telling_cards(&self.reference, trump, trick),
            2 | 3 => !Cards::from(&trick[..]),
            _ => Cards::NONE,
        };
        for card in next {
            trick.push(card);
            self.visit_tricks(trump, trick, quick, visitor);
            trick.pop();
        }
    }

    /// A slice is one target and one score of team 0.
    fn visit_scores(&self, slice: u64, visitor: &mut impl Visitor) {
        let targets = self.reference.targets.iter();
        let mut slices = targets.flat_map(|&target| (0..target).map(move |ours| (target, ours)));
        let Some((target, ours)) = slices.nth(slice as usize) else {
            return;
        };
        for theirs in 0..target {
            for dealer in Seat::ALL {
                self.visit_bids(
                    dealer,
                    &mut Vec::new(),
                    Stakes {
                        score: [ours, theirs],
                        target,
                    },
                    visitor,
                );
            }
        }
    }

    fn visit_bids(
        &self,
        dealer: Seat,
        bids: &mut Vec<Bid>,
        stakes: Stakes,
        visitor: &mut impl Visitor,
    ) {
        let engine = Bidding::of(dealer, bids);
        let actual = engine
            .turn(&self.rules)
            .map(|seat| (seat, engine.legal(&self.rules, stakes)));
        let expected = self.reference.bidder(dealer, bids, stakes);
        visitor(actual == expected, &|| {
            let (score, target) = (
                stakes.score.map(|points| points as u16),
                stakes.target as u16,
            );
            Ask::Bids(BidsRequest {
                dealer,
                bids: bids.clone(),
                score,
                target,
            })
        });
        for bid in expected.iter().flat_map(|(_, moves)| moves.bids()) {
            bids.push(bid);
            self.visit_bids(dealer, bids, stakes, visitor);
            bids.pop();
        }
    }
}
