//! The referee: spec/escoba.md read line by line, on lists. It shares no rule code with the engine.

use super::card::{Card, Cards, Move};
use super::position::{BySeat, Deal, EscobaRules, MatchStatus, Opening, Position, Reason, Score};
use super::rules::RuleValues;
use crate::builtin::spanish::Suit;

pub struct Reference {
    pub rules: RuleValues,
}

impl Reference {
    fn value(&self, card: Card) -> u32 {
        let [sota, caballo, rey] = self.rules.figures;
        match card.number() {
            10 => sota,
            11 => caballo,
            12 => rey,
            number => number.into(),
        }
    }

    pub fn total(&self, cards: Cards) -> u32 {
        cards.iter().map(|card| self.value(card)).sum()
    }

    /// Every group of these cards that does not pass the sum, the empty one too, with its total.
    fn groups(&self, cards: Cards) -> Vec<(Cards, u32)> {
        let mut groups = vec![(Cards::NONE, 0)];
        for card in cards.iter() {
            for index in 0..groups.len() {
                let (group, total) = groups[index];
                if total + self.value(card) <= self.rules.sum {
                    groups.push((group | Cards::only(card), total + self.value(card)));
                }
            }
        }
        groups
    }

    /// Deals round the table, a card at a time, for as long as the stock lasts.
    fn deal_round(&self, hands: &mut [Cards], stock: &mut Vec<Card>, dealer: usize) {
        for _ in 0..self.rules.hand_size {
            for seat in seats_after(dealer, hands.len()) {
                if !stock.is_empty() {
                    hands[seat] |= Cards::only(stock.remove(0));
                }
            }
        }
    }

    fn point_for_most(&self, amounts: &[u32]) -> Vec<u32> {
        let wins = |seat: usize| {
            let mut others = (0..amounts.len()).filter(|&other| other != seat);
            if self.rules.ties_score {
                amounts[seat] > 0 && others.all(|other| amounts[seat] >= amounts[other])
            } else {
                others.all(|other| amounts[seat] > amounts[other])
            }
        };
        (0..amounts.len()).map(|seat| wins(seat).into()).collect()
    }
}

/// Once round the table, ending with `seat` itself.
fn seats_after(seat: usize, players: usize) -> impl Iterator<Item = usize> {
    (seat + 1..players).chain(0..=seat)
}

fn setenta(pile: Cards) -> u32 {
    let mut best_by_suit = [0; 4];
    for card in pile.iter() {
        let worth = match card.number() {
            7 => 21,
            6 => 18,
            1 => 16,
            number @ 2..=5 => 10 + u32::from(number),
            _ => 10,
        };
        let best = &mut best_by_suit[card.suit().index()];
        *best = worth.max(*best);
    }
    best_by_suit.iter().sum()
}

impl EscobaRules for Reference {
    fn deal(&self, deck: &[Card], players: usize, dealer: usize) -> Deal {
        let mut deal = Deal {
            hands: vec![Cards::NONE; players],
            table: Cards::NONE,
            stock: deck.to_vec(),
        };
        self.deal_round(&mut deal.hands, &mut deal.stock, dealer);
        while (deal.table.len() as usize) < self.rules.table_size && !deal.stock.is_empty() {
            deal.table |= Cards::only(deal.stock.remove(0));
        }
        deal
    }

    fn opening(&self, table: Cards, players: usize, dealer: usize) -> Opening {
        let makes_sum = |cards| self.total(cards) == self.rules.sum;
        let splits_in_two = || {
            self.groups(table)
                .iter()
                .any(|&(group, _)| makes_sum(group) && makes_sum(table - group))
        };
        let escobas = if makes_sum(table) {
            1
        } else if self.rules.opening_counts_two_groups && splits_in_two() {
            2
        } else {
            return Opening {
                escobas: 0,
                seat: None,
            };
        };
        let seat = if self.rules.opening_goes_to_dealer {
            Some(dealer)
        } else {
            seats_after(dealer, players).next()
        };
        Opening { escobas, seat }
    }

    fn legal(&self, hand: Cards, table: Cards, moves: &mut Vec<Move>) -> Reason {
        moves.clear();
        for (takes, total) in self.groups(table) {
            for card in hand.iter() {
                if takes.is_empty() || total + self.value(card) == self.rules.sum {
                    moves.push(Move { card, takes });
                }
            }
        }
        if !moves.iter().any(|candidate| candidate.captures()) {
            Reason::NoCapture
        } else if self.rules.capture_is_compulsory {
            moves.retain(|candidate| candidate.captures());
            Reason::MustCapture
        } else {
            Reason::MayCapture
        }
    }

    fn play(&self, position: &mut Position, chosen: Move) {
        let Position {
            turn,
            dealer,
            hands,
            table,
            stock,
            piles,
            escobas,
            last_capturer,
        } = position;
        let Some(seat) = *turn else { return };
        let played = Cards::only(chosen.card);
        hands[seat] -= played;
        if chosen.takes.is_empty() {
            *table |= played;
        } else {
            if chosen.takes == *table {
                escobas[seat] += 1;
            }
            *table -= chosen.takes;
            piles[seat] = piles[seat] | played | chosen.takes;
            *last_capturer = Some(seat);
        }

        let holder_after = |seat, hands: &[Cards]| {
            seats_after(seat, hands.len()).find(|&next| !hands[next].is_empty())
        };
        *turn = holder_after(seat, hands);
        if turn.is_some() {
            return;
        }
        if !stock.is_empty() {
            self.deal_round(hands, stock, *dealer);
            *turn = holder_after(*dealer, hands);
        } else if let Some(taker) = *last_capturer {
            piles[taker] |= *table;
            *table = Cards::NONE;
        }
    }

    fn moduli(&self, players: usize, dealer: usize) -> BySeat<u32> {
        let mut moduli: BySeat<u32> = (0..players).map(|_| 0).collect();
        for (seat, modulus) in seats_after(dealer, players).zip(self.rules.moduli) {
            moduli[seat] = modulus;
        }
        moduli
    }

    fn residue(&self, count: u32, modulus: u32) -> u32 {
        count - count / modulus * modulus
    }

    fn score(&self, piles: &[Cards], escobas: &[u32], moduli: &[u32]) -> Score {
        let count = |wanted: fn(&Card) -> bool| -> Vec<u32> {
            piles
                .iter()
                .map(|pile| pile.iter().filter(wanted).count() as u32)
                .collect()
        };
        let taken = count(|_| true);
        let cards = if self.rules.cards_score_modulo {
            (0..piles.len())
                .map(|seat| self.residue(taken[seat], moduli[seat]))
                .collect()
        } else {
            self.point_for_most(&taken)
        };
        let sevens = if self.rules.setenta {
            piles.iter().map(|&pile| setenta(pile)).collect()
        } else {
            count(|card| card.number() == 7)
        };
        let mut score = Score {
            cards,
            oros: self.point_for_most(&count(|card| card.suit() == Suit::Oros)),
            sevens: self.point_for_most(&sevens),
            seven_of_oros: count(|card| card.number() == 7 && card.suit() == Suit::Oros),
            escobas: escobas.to_vec(),
            points: vec![0; piles.len()],
        };
        for category in [
            &score.cards,
            &score.oros,
            &score.sevens,
            &score.seven_of_oros,
            &score.escobas,
        ] {
            for (total, points) in score.points.iter_mut().zip(category) {
                *total += points;
            }
        }
        score
    }

    fn standing(&self, score: &[u32], hands_played: u32, dealer: usize) -> MatchStatus {
        let players = score.len();
        let leads_alone =
            |seat: usize| (0..players).all(|other| other == seat || score[other] < score[seat]);
        let has_finished = |seat: usize| {
            if self.rules.match_is_one_rotation {
                hands_played as usize >= players && (hands_played as usize).is_multiple_of(players)
            } else {
                score[seat] >= self.rules.target
            }
        };
        MatchStatus {
            winner: (0..players).find(|&seat| leads_alone(seat) && has_finished(seat)),
            next_dealer: if dealer + 1 == players { 0 } else { dealer + 1 },
        }
    }
}
