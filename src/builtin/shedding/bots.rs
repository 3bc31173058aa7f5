//! The built-in players. They see a [`View`], which has no room for another's cards or the stock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::card::{Move, Suit};
use super::engine::Engine;
use super::position::{Position, SheddingRules, Situation};
use super::variant::Action;
use crate::base::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// Mostly plays a card when it can, since a hand of players who only draw would never end.
    Random,
    /// Always plays a card when it can.
    Easy,
    /// Keeps its wild cards, stays in its longest suit and hinders a neighbour who is nearly out.
    Normal,
}

impl Bot {
    pub const ALL: [Self; 3] = [Self::Random, Self::Easy, Self::Normal];
    pub const NAMES: [&str; 3] = ["random", "easy", "normal"];
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SheddingView")]
pub struct View {
    #[serde(flatten)]
    pub situation: Situation,
    /// How many cards the next player holds.
    #[serde(default)]
    pub next_holds: Option<usize>,
}

impl View {
    pub fn of(position: &Position, seat: usize) -> Self {
        let players = position.players();
        let step = if position.reversed { players - 1 } else { 1 };
        Self {
            situation: position.situation(seat),
            next_holds: Some(position.hands[(seat + step) % players].len()),
        }
    }
}

/// `Random` picks among all its moves once in this many turns.
const WHIM: usize = 4;
/// With this many cards or fewer, a player is nearly out.
const NEARLY_OUT: usize = 2;

/// The move of a bot. `moves` is scratch space.
pub fn choose(
    bot: Bot,
    engine: &Engine,
    view: &View,
    dice: &mut Dice,
    moves: &mut Vec<Move>,
) -> Move {
    let mut situation = view.situation;
    if engine.rules.planted.bot_ignores_penalty {
        situation.demand.owed = 0;
    }
    engine.legal(&situation, moves);
    let is_whim = bot == Bot::Random && dice.below(WHIM) == 0;
    if moves.len() > 1 && !is_whim {
        moves.retain(|candidate| candidate.card().is_some());
    }
    dice.shuffle(moves);
    if bot != Bot::Normal || moves.len() == 1 {
        return moves[0];
    }
    let best = (moves.iter().copied()).max_by_key(|&candidate| weigh(engine, view, candidate));
    best.unwrap_or(moves[0])
}

fn weigh(engine: &Engine, view: &View, candidate: Move) -> (i8, usize) {
    let Move::Play(card, named) = candidate else {
        return (i8::MIN, 0);
    };
    let is_threatened = view.next_holds.is_some_and(|cards| cards <= NEARLY_OUT);
    let urgency = match engine.action(card) {
        Action::ChangeColor => -1,
        Action::Draw(_) | Action::SkipTurn | Action::TakeAll if is_threatened => 1,
        _ => 0,
    };
    let suit: Option<Suit> = named.or(card.suit());
    let mut rest = view.situation.hand;
    rest.remove(card);
    (
        urgency,
        rest.iter().filter(|held| held.suit() == suit).count(),
    )
}
