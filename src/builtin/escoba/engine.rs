//! The fast engine, on bit sets.

use super::card::{Card, Cards, DECK_SIZE, Move};
use super::faults::Planted;
use super::position::{BySeat, Deal, EscobaRules, MatchStatus, Opening, Position, Reason, Score};
use super::rules::RuleValues;
use crate::builtin::spanish::Suit;

/// What each card of a suit is worth in the setenta, from the as to the rey.
const SETENTA: [u32; 10] = [16, 12, 13, 14, 15, 18, 21, 10, 10, 10];

pub struct Engine {
    pub rules: RuleValues,
    pub planted: Planted,
    values: [u32; DECK_SIZE],
    /// For each sum, the cards that count no more than it.
    at_most: Vec<Cards>,
}

impl Engine {
    pub fn new(rules: RuleValues, planted: Planted) -> Self {
        let values = Card::deck().map(|card| match card.number() {
            figure @ 10.. => rules.figures[usize::from(figure - 10)],
            number => u32::from(number),
        });
        let at_most = (0..=rules.sum)
            .map(|sum| {
                Card::deck()
                    .into_iter()
                    .filter(|card| values[card.index()] <= sum)
                    .collect()
            })
            .collect();
        Self {
            rules,
            planted,
            values,
            at_most,
        }
    }

    pub fn total(&self, cards: Cards) -> u32 {
        cards.iter().map(|card| self.values[card.index()]).sum()
    }

    /// Visits `taken` joined with each subset of `from` that adds up to `missing`.
    fn complete(&self, taken: Cards, from: Cards, missing: u32, visit: &mut impl FnMut(Cards)) {
        let mut candidates = from & self.at_most[missing as usize];
        while let Some(card) = candidates.pop() {
            let taken = taken | Cards::only(card);
            match missing - self.values[card.index()] {
                0 => visit(taken),
                missing => self.complete(taken, candidates, missing, visit),
            }
        }
    }

    fn fill_hands(&self, hands: &mut [Cards], stock: &mut Vec<Card>, dealer: usize) {
        let dealt = stock.len().min(self.rules.hand_size * hands.len());
        for (k, card) in stock.drain(..dealt).enumerate() {
            let seat = (dealer + 1 + k) % hands.len();
            hands[seat] |= Cards::only(card);
        }
    }

    fn award_last_cards(&self, position: &mut Position) {
        let taker = if self.planted.last_cards_to_dealer {
            Some(position.dealer)
        } else {
            position.last_capturer
        };
        if let Some(seat) = taker {
            position.piles[seat] |= std::mem::take(&mut position.table);
            position.escobas[seat] += u32::from(self.planted.last_cards_sweep);
        }
    }

    /// One point for the pile that measures most.
    fn majority(&self, piles: &[Cards], measure: impl Fn(Cards) -> u32) -> Vec<u32> {
        let measures: BySeat<u32> = piles.iter().map(|&pile| measure(pile)).collect();
        let (best, leaders) = lead(&measures);
        let scores = best > 0 && (leaders == 1 || self.rules.ties_score);
        measures
            .iter()
            .map(|&own| u32::from(scores && own == best))
            .collect()
    }
}

/// The highest number, and how many share it.
fn lead(numbers: &[u32]) -> (u32, usize) {
    let best = numbers.iter().copied().max().unwrap_or(0);
    (
        best,
        numbers.iter().filter(|&&number| number == best).count(),
    )
}

fn setenta(pile: Cards) -> u32 {
    let best_of = |suit| {
        (pile & Cards::of_suit(suit))
            .iter()
            .map(|card| SETENTA[card.index() % 10])
            .max()
    };
    Suit::ALL.into_iter().filter_map(best_of).sum()
}

impl EscobaRules for Engine {
    fn deal(&self, deck: &[Card], players: usize, dealer: usize) -> Deal {
        let (mut hands, mut stock) = (vec![Cards::NONE; players], deck.to_vec());
        self.fill_hands(&mut hands, &mut stock, dealer);
        let table = stock
            .drain(..stock.len().min(self.rules.table_size))
            .collect();
        Deal {
            hands,
            table,
            stock,
        }
    }

    fn opening(&self, table: Cards, players: usize, dealer: usize) -> Opening {
        let (total, sum) = (self.total(table), self.rules.sum);
        let mut escobas = u32::from(total == sum);
        if self.rules.opening_counts_two_groups && total == 2 * sum {
            self.complete(Cards::NONE, table, sum, &mut |_| escobas = 2);
        }
        let taker = (dealer + usize::from(!self.rules.opening_goes_to_dealer)) % players;
        Opening {
            escobas,
            seat: (escobas > 0).then_some(taker),
        }
    }

    fn legal(&self, hand: Cards, table: Cards, moves: &mut Vec<Move>) -> Reason {
        moves.clear();
        for card in hand.iter() {
            let missing = self.rules.sum.saturating_sub(self.values[card.index()]);
            self.complete(Cards::NONE, table, missing, &mut |takes| {
                moves.push(Move { card, takes })
            });
        }
        if self.planted.one_card_captures {
            moves.retain(|capture| capture.takes.len() == 1);
        }
        let reason = match (moves.is_empty(), self.rules.capture_is_compulsory) {
            (true, _) => Reason::NoCapture,
            (false, false) => Reason::MayCapture,
            (false, true) => return Reason::MustCapture,
        };
        moves.extend(hand.iter().map(Move::lay));
        reason
    }

    fn play(&self, position: &mut Position, chosen: Move) {
        let Some(seat) = position.turn else { return };
        let players = position.players();
        let mut next = seat + 1;
        position.hands[seat] -= chosen.cards();
        if chosen.captures() {
            position.table -= chosen.takes;
            position.piles[seat] |= chosen.cards();
            position.last_capturer = Some(seat);
            let swept = position.table.len() <= u32::from(self.planted.sweep_leaves_one);
            position.escobas[seat] += u32::from(swept);
            next -= usize::from(self.planted.capture_keeps_turn);
        } else {
            position.table |= chosen.cards();
        }
        if position.hands.iter().all(|hand| hand.is_empty()) {
            if self.planted.deal_feeds_table {
                position.table |= position.stock.pop().into_iter().collect();
            }
            self.fill_hands(&mut position.hands, &mut position.stock, position.dealer);
            next = position.dealer + 1;
        }
        position.turn = (next..next + players)
            .map(|seat| seat % players)
            .find(|&seat| !position.hands[seat].is_empty());
        if position.turn.is_none() {
            self.award_last_cards(position);
        }
    }

    fn moduli(&self, players: usize, dealer: usize) -> BySeat<u32> {
        let mut moduli: BySeat<u32> = self.rules.moduli[..players].iter().copied().collect();
        moduli.rotate_right((dealer + 1) % players);
        moduli
    }

    fn residue(&self, count: u32, modulus: u32) -> u32 {
        match count % modulus {
            0 if self.planted.residue_from_one => modulus,
            residue => residue,
        }
    }

    fn score(&self, piles: &[Cards], escobas: &[u32], moduli: &[u32]) -> Score {
        let suit_unless =
            |is_planted| Cards::of_suit(if is_planted { Suit::Copas } else { Suit::Oros });
        let most_of = |wanted: Cards| self.majority(piles, |pile| (pile & wanted).len());
        let cards = if self.rules.cards_score_modulo {
            piles
                .iter()
                .zip(moduli)
                .map(|(pile, &m)| self.residue(pile.len(), m))
                .collect()
        } else {
            self.majority(piles, Cards::len)
        };
        let oros = most_of(suit_unless(self.planted.copas_for_oros));
        let sevens = if self.rules.setenta {
            self.majority(piles, setenta)
        } else {
            most_of(Cards::SEVENS)
        };
        let seven_of_oros = most_of(Cards::SEVENS & suit_unless(self.planted.seven_of_copas));
        let cap = if self.planted.escobas_count_once {
            1
        } else {
            u32::MAX
        };
        let escobas: Vec<u32> = escobas.iter().map(|&made| made.min(cap)).collect();
        let points = (0..piles.len())
            .map(|seat| {
                cards[seat] + oros[seat] + sevens[seat] + seven_of_oros[seat] + escobas[seat]
            })
            .collect();
        Score {
            cards,
            oros,
            sevens,
            seven_of_oros,
            escobas,
            points,
        }
    }

    fn standing(&self, score: &[u32], hands_played: u32, dealer: usize) -> MatchStatus {
        let (best, leaders) = lead(score);
        let may_end = if self.rules.match_is_one_rotation {
            hands_played > 0 && hands_played.is_multiple_of(score.len() as u32)
        } else {
            best >= self.rules.target
        };
        let ends = may_end && (leaders == 1 || self.planted.tie_to_first_seat);
        MatchStatus {
            winner: score.iter().position(|&points| ends && points == best),
            next_dealer: (dealer + usize::from(!self.planted.dealer_stays)) % score.len(),
        }
    }
}
