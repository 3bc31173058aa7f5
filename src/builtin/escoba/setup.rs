//! Where a hand starts: from a seed, or from the fields of a record.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::card::{Card, Cards, DECK_SIZE};
use super::position::{Deal, EscobaRules, Position};
use super::protocol::{self, Seats};
use super::reference::Reference;
use super::rules::RuleValues;
use crate::adapter::parse_request;
use crate::base::Dice;
use crate::builtin::card_game::players_of_seed;
use crate::builtin::chance::Chance;
use crate::play::{Record, Seating};

/// Indices into [`Bot::ALL`](super::bots::Bot::ALL).
const USUAL_BOTS: [usize; 6] = [0, 0, 1, 2, 3, 3];

/// The fields of a record that say where a hand starts.
#[derive(Clone, Debug, Serialize)]
pub struct Setup {
    pub dealer: usize,
    #[serde(flatten)]
    pub deal: Deal,
    /// The match before this hand.
    pub score: Vec<u32>,
    pub hands_played: u32,
    /// The shuffled deck, when the hand came from one.
    #[serde(skip)]
    pub deck: Option<[Card; DECK_SIZE]>,
    #[serde(skip)]
    pub scores_modulo: bool,
}

/// A [`Setup`] as a record may give it: the cards can be left to the seed.
#[derive(Deserialize)]
struct WrittenSetup {
    players: Option<usize>,
    dealer: Option<usize>,
    hands: Option<Vec<Cards>>,
    #[serde(default)]
    table: Cards,
    #[serde(default)]
    stock: Vec<Card>,
    score: Option<Vec<u32>>,
    #[serde(default)]
    hands_played: u32,
}

pub fn shuffled_deck(seed: u64) -> [Card; DECK_SIZE] {
    let mut deck = Card::deck();
    Chance::for_deal(seed, 0).shuffle(&mut deck);
    deck
}

impl Setup {
    /// The hand of a seed, and its bots.
    pub fn of_seed(
        reference: &Reference,
        seed: u64,
        seating: Seating<'_>,
        dice: &mut Dice,
    ) -> (Self, Vec<Option<usize>>) {
        let players = players_of_seed(&reference.rules.players, seed);
        let (dealer, deck) = (players - 1, shuffled_deck(seed));
        let bots = seating.bots(players, &USUAL_BOTS, dice);
        let target = reference.rules.target as usize;
        let setup = Self {
            dealer,
            deal: reference.deal(&deck, players, dealer),
            score: (0..players).map(|_| dice.below(target) as u32).collect(),
            hands_played: dice.below(2 * players) as u32,
            deck: Some(deck),
            scores_modulo: reference.rules.cards_score_modulo,
        };
        (setup, bots)
    }

    pub fn of_record(reference: &Reference, record: &Record) -> Result<Self, String> {
        let written: WrittenSetup = parse_request(&Value::Object(record.setup.clone()))?;
        let seed = record.seed.map(|seed| seed.0);
        let players = (written.hands.as_ref().map(Vec::len))
            .or(written.players)
            .or(seed.map(|seed| players_of_seed(&reference.rules.players, seed)))
            .ok_or("a record needs a `seed`, or `hands`, `table` and `stock`")?;
        let dealer = written.dealer.unwrap_or(players.saturating_sub(1));
        Seats { players, dealer }.check(&reference.rules)?;
        let seeded = seed.map(|seed| reference.deal(&shuffled_deck(seed), players, dealer));
        let given = written.hands.map(|hands| Deal {
            hands,
            table: written.table,
            stock: written.stock,
        });
        if given.is_some() && seeded.is_some() && given != seeded {
            return Err("`hands`, `table` and `stock` are not what `seed` deals".into());
        }
        let deal = given
            .or(seeded)
            .ok_or("a record needs a `seed`, or `hands`, `table` and `stock`")?;
        Self::check_deal(reference, &deal, dealer)?;
        let score = written.score.unwrap_or_else(|| vec![0; players]);
        protocol::check_by_seat("score", &score, players, 0)?;
        Ok(Self {
            deck: None,
            scores_modulo: reference.rules.cards_score_modulo,
            dealer,
            deal,
            score,
            hands_played: written.hands_played,
        })
    }

    fn check_deal(reference: &Reference, deal: &Deal, dealer: usize) -> Result<(), String> {
        let no_opening = reference.opening(Cards::NONE, deal.hands.len(), dealer);
        let cards = Cards::distinct(Position::opened(deal, dealer, no_opening).cards())?;
        if let Some(missing) = Card::deck().into_iter().find(|&card| !cards.contains(card)) {
            return Err(format!(
                "the card {missing} is not in `hands`, `table` or `stock`"
            ));
        }
        let RuleValues {
            hand_size,
            table_size,
            ..
        } = reference.rules;
        if deal.table.len() as usize != table_size
            || deal
                .hands
                .iter()
                .any(|hand| hand.len() as usize != hand_size)
        {
            return Err(format!(
                "a deal gives {hand_size} cards to each seat and {table_size} to the table"
            ));
        }
        Ok(())
    }
}
