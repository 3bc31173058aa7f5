//! What `audit` measures: how a hand goes, and the two claims made for Escoba in Z_m.

use super::bots::{self, Bot, View};
use super::position::{EscobaRules, Position, Score};
use super::setup::shuffled_deck;
use super::table::EscobaTable;
use crate::base::Dice;
use crate::play::study::{Observation, Study};

impl EscobaTable {
    /// Plays a seed's hand with `Normal` in every seat but the dealer's.
    fn trial(&self, seed: u64, moduli: &[u32], dealer_bot: Bot) -> (Position, Score) {
        let (engine, players) = (&self.engine, moduli.len());
        let dealer = players - 1;
        let deal = engine.deal(&shuffled_deck(seed), players, dealer);
        let mut position =
            Position::opened(&deal, dealer, engine.opening(deal.table, players, dealer));
        let (mut dice, mut scratch) = (Dice::for_play(seed, 0), Vec::new());
        while let Some(seat) = position.turn {
            let bot = if seat == dealer {
                dealer_bot
            } else {
                Bot::Normal
            };
            let view = View::of(
                &position,
                seat,
                engine.rules.cards_score_modulo.then(|| moduli[seat]),
            );
            let Some(chosen) = bots::choose(
                bot,
                engine,
                &view,
                &mut Dice::new(dice.roll()),
                &mut scratch,
            ) else {
                break;
            };
            engine.play(&mut position, chosen);
        }
        let score = engine.score(&position.piles, &position.escobas, moduli);
        (position, score)
    }
}

impl Study for EscobaTable {
    fn observe(&self, seed: u64) -> Vec<Observation> {
        let rules = &self.engine.rules;
        let players = rules.players.iter().copied().max().unwrap_or(2);
        let dealer = players - 1;
        let moduli = self.engine.moduli(players, dealer);
        let (position, score) = self.trial(seed, &moduli, Bot::Normal);

        let mut figures = vec![
            Observation::amount(
                "escobas in a hand",
                position.escobas.iter().sum::<u32>().into(),
            ),
            Observation::amount("points in a hand", score.points.iter().sum::<u32>().into()),
        ];
        if !rules.cards_score_modulo {
            return figures;
        }

        // The dealer has the last modulus, and the seat has an edge of its own. Playing the same
        // deal with the moduli in every other rotation tells the modulus from the seat.
        let mut by_modulus = vec![(0, 0); players];
        for turn in 0..players {
            let mut rotated = moduli.clone();
            rotated.rotate_right(turn);
            let (_, score) = self.trial(seed, &rotated, Bot::Normal);
            for (index, (cards, points)) in by_modulus.iter_mut().enumerate() {
                *cards += score.cards[(index + turn) % players];
                *points += score.points[(index + turn) % players];
            }
        }
        for (modulus, (cards, points)) in moduli.iter().zip(by_modulus) {
            figures.push(Observation::amount(
                format!("Z_{modulus}: points for cards"),
                f64::from(cards) / players as f64,
            ));
            figures.push(Observation::amount(
                format!("Z_{modulus}: all points"),
                f64::from(points) / players as f64,
            ));
        }

        let (_, stalled) = self.trial(seed, &moduli, Bot::Staller);
        for (style, score) in [("plays on", &score), ("stalls", &stalled)] {
            let has_best_residue = score.cards[dealer] + 1 == moduli[dealer];
            figures.push(Observation::share(
                format!("dealer {style}: ends on the best residue"),
                has_best_residue,
            ));
        }
        figures.push(Observation::amount(
            "dealer's gain by stalling: points for cards",
            f64::from(stalled.cards[dealer]) - f64::from(score.cards[dealer]),
        ));
        figures.push(Observation::amount(
            "dealer's gain by stalling: all points",
            f64::from(stalled.points[dealer]) - f64::from(score.points[dealer]),
        ));
        figures
    }
}
