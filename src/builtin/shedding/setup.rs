//! Where a hand starts, from a seed or a record, and the order of each reshuffle.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::card::{Card, Cards};
use super::position::{Demand, Position, SheddingRules};
use super::protocol::reorder;
use super::reference::Reference;
use crate::adapter::parse_request;
use crate::builtin::card_game::players_of_seed;
use crate::builtin::chance::Chance;
use crate::builtin::parts::to_fields;
use crate::play::Record;

/// Reshuffle `n`, from 0, uses this stream plus `n`, far from those of deals and of bots.
const FIRST_RESHUFFLE_STREAM: u64 = 1 << 32;

const NEEDS_CARDS: &str = "a record needs a `seed`, or `hands`, `top` and `stock`";

pub struct Setup {
    pub start: Position,
    /// The shuffled deck, when the hand came from a seed.
    pub deck: Option<Vec<Card>>,
    seed: Option<u64>,
    reshuffles: Vec<Vec<Card>>,
}

/// The game's own fields of a record.
#[derive(Deserialize)]
struct Written {
    players: Option<usize>,
    hands: Option<Vec<Cards>>,
    top: Option<Card>,
    #[serde(default)]
    stock: Vec<Card>,
    #[serde(default)]
    reshuffles: Vec<Vec<Card>>,
}

impl Setup {
    /// Without `players`, the seed picks the table size.
    pub fn of_seed(reference: &Reference, seed: u64, players: Option<usize>) -> Self {
        let players = players.unwrap_or(players_of_seed(&reference.variant.players, seed));
        let mut deck: Vec<Card> = reference.variant.deck.iter().collect();
        Chance::for_deal(seed, 0).shuffle(&mut deck);
        Self {
            start: reference.deal(&deck, players),
            deck: Some(deck),
            seed: Some(seed),
            reshuffles: Vec::new(),
        }
    }

    pub fn of_record(reference: &Reference, record: &Record) -> Result<Self, String> {
        let written: Written = parse_request(&Value::Object(record.setup.clone()))?;
        let players = written.hands.as_ref().map(Vec::len).or(written.players);
        players.map_or(Ok(()), |players| reference.variant.check_players(players))?;
        let seeded = (record.seed).map(|seed| Self::of_seed(reference, seed.0, players));
        let given = written.hands.map(|hands| Position {
            turn: Some(0),
            hands,
            demand: Demand {
                top: written.top,
                ..Demand::default()
            },
            stock: written.stock,
            ..Position::default()
        });
        let setup = match (seeded, given) {
            (Some(seeded), Some(given)) if seeded.start != given => {
                return Err("`hands`, `top` and `stock` are not what `seed` deals".into());
            }
            (Some(seeded), _) => seeded,
            (None, given) => Self {
                start: checked(reference, given.ok_or(NEEDS_CARDS)?)?,
                deck: None,
                seed: None,
                reshuffles: Vec::new(),
            },
        };
        Ok(Self {
            reshuffles: written.reshuffles,
            ..setup
        })
    }

    pub fn fields(&self) -> Map<String, Value> {
        let Position {
            hands,
            demand,
            stock,
            ..
        } = &self.start;
        let mut fields = to_fields(&json!({ "hands": hands, "top": demand.top, "stock": stock }));
        if !self.reshuffles.is_empty() {
            fields.insert("reshuffles".into(), json!(self.reshuffles));
        }
        fields
    }

    /// Makes reshuffle `index`: as the record lists it, or else from the seed.
    pub fn reshuffle(&self, index: usize, cards: &mut [Card]) -> Result<(), String> {
        match (self.reshuffles.get(index), self.seed) {
            (Some(order), _) => return reorder(cards, order),
            (None, Some(seed)) => {
                Chance::for_deal(seed, FIRST_RESHUFFLE_STREAM + index as u64).shuffle(cards);
            }
            // One card has only one order.
            (None, None) if cards.len() == 1 => {}
            (None, None) => {
                return Err(format!(
                    "the discards are reshuffled, and the record has no `seed` and no entry {} in `reshuffles`",
                    index + 1
                ));
            }
        }
        Ok(())
    }
}

fn checked(reference: &Reference, start: Position) -> Result<Position, String> {
    let variant = &reference.variant;
    let each = variant.initial_cards[start.players()];
    variant.check_cards(start.cards())?;
    let given = Cards::gather(start.cards())?;
    let is_missing = |&card: &Card| given.count(card) < variant.deck.count(card);
    if start.demand.top.is_none() {
        Err(NEEDS_CARDS.into())
    } else if let Some(card) = variant.deck.kinds().find(is_missing) {
        Err(format!(
            "the card {card} is not in `hands`, `top` or `stock`"
        ))
    } else if start.hands.iter().any(|hand| hand.len() != each) {
        Err(format!("a deal gives {each} cards to each seat"))
    } else {
        Ok(start)
    }
}
