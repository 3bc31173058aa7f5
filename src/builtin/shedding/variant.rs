//! A variant that has passed validation. docs/built-in.md describes each setting.

use std::fmt;

use super::card::{Card, Cards, Rank, Suit};

pub const MAX_SEATS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub players: Vec<usize>,
    pub deck: Cards,
    /// By the number of players.
    pub initial_cards: [usize; MAX_SEATS + 1],
    /// In the order written, which must not matter.
    pub special_cards: Vec<(Target, Action)>,
    pub draw: Drawing,
    pub draw_by_choice: bool,
    pub stack_draws: bool,
    pub stack_skips: bool,
    pub play_after_penalty: bool,
    pub wild_on_wild: bool,
    pub first_card_is_plain: bool,
    pub empty_stock: EmptyStock,
    pub fewest_cards_win_when_blocked: bool,
    pub special_finish_penalty: u32,
    /// By [`Card::index`].
    pub points: [u32; Card::KINDS],
}

impl Variant {
    /// The suits that a wild card may name.
    pub fn suits(&self) -> impl Iterator<Item = Suit> {
        let is_in_deck = |suit| self.deck.kinds().any(|card| card.suit() == Some(suit));
        Suit::ALL.into_iter().filter(move |&suit| is_in_deck(suit))
    }

    pub fn check_players(&self, players: usize) -> Result<(), String> {
        crate::builtin::parts::check_players(&self.players, players)
    }

    /// Refuses cards that could not all come from the deck.
    pub fn check_cards(&self, cards: impl IntoIterator<Item = Card>) -> Result<(), String> {
        let mut left = self.deck;
        for card in cards {
            if !left.contains(card) {
                return Err(match self.deck.count(card) {
                    0 => format!("the card {card} is not in this variant's deck"),
                    copies => format!("the card {card} appears too often: the deck holds {copies}"),
                });
            }
            left.remove(card);
        }
        Ok(())
    }
}

/// The cards that a rule speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Card(Card),
    Rank(Rank),
    Suit(Suit),
}

impl Target {
    pub fn covers(self, card: Card) -> bool {
        match self {
            Self::Card(only) => card == only,
            Self::Rank(rank) => card.rank() == Some(rank),
            Self::Suit(suit) => card.suit() == Some(suit),
        }
    }

    /// Of two rules that cover a card, the one with the higher precedence holds.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Card(_) => 2,
            Self::Rank(_) => 1,
            Self::Suit(_) => 0,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Card(card) => card.fmt(f),
            Self::Rank(rank) => rank.fmt(f),
            Self::Suit(suit) => f.write_str(suit.name()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    None,
    SkipTurn,
    Draw(u32),
    ChangeColor,
    Reverse,
    PlayAgain,
    TakeAll,
    ClearTable,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::SkipTurn => "skip_turn",
            Self::Draw(_) => "draw",
            Self::ChangeColor => "change_color",
            Self::Reverse => "reverse",
            Self::PlayAgain => "play_again",
            Self::TakeAll => "take_all",
            Self::ClearTable => "clear_table",
        }
    }

    /// How many cards it makes the next player draw.
    pub fn count(self) -> u32 {
        if let Self::Draw(count) = self {
            count
        } else {
            0
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    One,
    OneThenPlay,
    UntilPlayable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmptyStock {
    Reshuffle,
    TurnOver,
    StayEmpty,
}
