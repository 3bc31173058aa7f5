//! The built-in players. They see a [`View`], which has no room for another's hand or the stock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::card::{Card, Cards, Move};
use super::engine::Engine;
use super::position::{EscobaRules, Position};
use crate::base::Dice;
use crate::builtin::spanish::Suit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    Random,
    /// Takes as many cards as it can.
    Easy,
    /// Plays as `Normal` until its pile has the best residue, then takes nothing if it may.
    Staller,
    /// Weighs what it takes against what it leaves.
    Normal,
}

impl Bot {
    pub const ALL: [Self; 4] = [Self::Random, Self::Easy, Self::Staller, Self::Normal];
    pub const NAMES: [&str; 4] = ["random", "easy", "staller", "normal"];
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EscobaView")]
pub struct View {
    pub hand: Cards,
    pub table: Cards,
    /// The cards that this seat has taken.
    #[serde(default)]
    pub pile: Cards,
    /// The cards that the other seats have taken.
    #[serde(default)]
    pub taken_by_others: Cards,
    /// This seat's m, where cards score modulo m.
    #[serde(default)]
    pub modulus: Option<u32>,
}

impl View {
    pub fn of(position: &Position, seat: usize, modulus: Option<u32>) -> Self {
        let taken = position
            .piles
            .iter()
            .fold(Cards::NONE, |all, &pile| all | pile);
        Self {
            hand: position.hands[seat],
            table: position.table,
            pile: position.piles[seat],
            taken_by_others: taken - position.piles[seat],
            modulus,
        }
    }

    fn unseen(&self) -> Cards {
        let deck: Cards = Card::deck().into_iter().collect();
        deck - self.hand - self.table - self.pile - self.taken_by_others
    }
}

/// A point, in the units in which `Normal` weighs a move.
const POINT: i32 = 100;

/// The move of a bot, or `None` with an empty hand. `moves` is scratch space.
pub fn choose(
    bot: Bot,
    engine: &Engine,
    view: &View,
    dice: &mut Dice,
    moves: &mut Vec<Move>,
) -> Option<Move> {
    engine.legal(view.hand, view.table, moves);
    dice.shuffle(moves);
    let stalls = bot == Bot::Staller && view.modulus.is_some_and(|m| view.pile.len() % m == m - 1);
    let unseen = view.unseen();
    let candidates = moves.iter().copied();
    let mut chosen = match bot {
        Bot::Random => moves.first().copied(),
        Bot::Easy => candidates.max_by_key(|candidate| candidate.takes.len()),
        Bot::Normal | Bot::Staller => candidates.max_by_key(|&candidate| {
            (
                stalls && !candidate.captures(),
                weigh(engine, view, unseen, candidate),
            )
        }),
    }?;
    if engine.planted.bot_takes_all && chosen.captures() {
        chosen.takes = view.table;
    }
    Some(chosen)
}

fn weigh(engine: &Engine, view: &View, unseen: Cards, candidate: Move) -> i32 {
    let (gain, left) = if candidate.captures() {
        let left = view.table - candidate.takes;
        (
            worth(candidate.cards()) + POINT * i32::from(left.is_empty()),
            left,
        )
    } else {
        (
            -worth(candidate.cards()) / 2,
            view.table | candidate.cards(),
        )
    };
    // Each unseen card that would sweep what is left is a chance of an escoba for the next player.
    let missing = engine.rules.sum.saturating_sub(engine.total(left));
    let sweepers = unseen
        .iter()
        .filter(|&card| engine.total(Cards::only(card)) == missing);
    let risk = if left.is_empty() || missing == 0 {
        0
    } else {
        sweepers.count() as i32 * POINT / 8
    };
    // The residue is worth aiming at only when this may be the seat's last capture.
    let residue = match view.modulus {
        Some(m) if candidate.captures() && unseen.len() < 10 => {
            engine.residue((view.pile | candidate.cards()).len(), m) as i32
        }
        Some(m) if unseen.len() < 10 => engine.residue(view.pile.len(), m) as i32,
        _ => 0,
    };
    gain - risk + residue * POINT / 2
}

fn worth(cards: Cards) -> i32 {
    let count = |wanted: Cards| (cards & wanted).len() as i32;
    5 * count(cards)
        + 15 * count(Cards::of_suit(Suit::Oros))
        + 30 * count(Cards::SEVENS)
        + POINT * count(Cards::only(Card::SEVEN_OF_OROS))
}
