//! French cards and jokers, bags of them, and moves: `7h`, `Jh:s` (naming spades), `draw`, `pass`.

use std::fmt;
use std::str::FromStr;

use crate::builtin::sets::{json_as_list, set_operators};
use crate::builtin::spanish::json_as_text;

/// How often one card can be in a deck.
pub const MAX_COPIES: u32 = 3;
pub const MAX_JOKERS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

impl Suit {
    /// In the order of a new deck.
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];

    pub fn name(self) -> &'static str {
        ["clubs", "diamonds", "hearts", "spades"][self as usize]
    }
}

impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name()[..1])
    }
}

impl FromStr for Suit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.trim().to_lowercase().as_str() {
            "c" | "club" | "clubs" | "♣" => Self::Clubs,
            "d" | "diamond" | "diamonds" | "♦" => Self::Diamonds,
            "h" | "heart" | "hearts" | "♥" => Self::Hearts,
            "s" | "spade" | "spades" | "♠" => Self::Spades,
            _ => {
                return Err(format!(
                    "unknown suit `{text}`: the suits are clubs, diamonds, hearts and spades"
                ));
            }
        })
    }
}

json_as_text!(Suit, "SheddingSuit", {
    "description": "Clubs, diamonds, hearts or spades.",
    "enum": ["c", "d", "h", "s"],
});

const RANKS: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank(u8);

impl Rank {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..RANKS.len() as u8).map(Self)
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(RANKS[usize::from(self.0)])
    }
}

impl FromStr for Rank {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim();
        let initial = ["ace", "jack", "queen", "king"]
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case(word))
            .map_or(word, |name| &name[..1]);
        Self::all()
            .find(|rank| RANKS[usize::from(rank.0)].eq_ignore_ascii_case(initial))
            .ok_or_else(|| format!("unknown rank `{text}`: the ranks are A, 2 to 10, J, Q and K"))
    }
}

/// A card, by its place in a new deck. Jokers are all alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Card(u8);

impl Card {
    pub const JOKER: Self = Self(52);
    pub const KINDS: usize = 53;

    pub fn new(rank: Rank, suit: Suit) -> Self {
        Self(13 * suit as u8 + rank.0)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::KINDS as u8).map(Self)
    }

    pub fn rank(self) -> Option<Rank> {
        (self != Self::JOKER).then_some(Rank(self.0 % 13))
    }

    pub fn suit(self) -> Option<Suit> {
        Suit::ALL.get(self.index() / 13).copied()
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rank().zip(self.suit()) {
            Some((rank, suit)) => write!(f, "{rank}{suit}"),
            None => f.write_str("joker"),
        }
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim();
        if word.eq_ignore_ascii_case("joker") {
            return Ok(Self::JOKER);
        }
        let (rank, suit) = word.split_at(word.char_indices().last().map_or(0, |(at, _)| at));
        match (rank.parse(), suit.parse()) {
            (Ok(rank), Ok(suit)) => Ok(Self::new(rank, suit)),
            _ => Err(format!(
                "unknown card `{text}`: write A, 2 to 10, J, Q or K and then c, d, h or s, or `joker`"
            )),
        }
    }
}

json_as_text!(Card, "SheddingCard", {
    "description": "The rank and the suit's initial, or a joker.",
    "type": "string",
    "pattern": "^(([2-9AJQK]|10)[cdhs]|joker)$",
});

/// Cards in no order, with repeats: a count of two bits for each card, and the jokers' count on
/// top. JSON holds it as a list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cards(u128);

const JOKERS_SHIFT: u32 = 2 * Card::JOKER.0 as u32;
/// The low bit of each count but the jokers'.
const LOW_BITS: u128 = ((1 << JOKERS_SHIFT) - 1) / 3;

impl Cards {
    pub const NONE: Self = Self(0);
    /// A filter that lets every card through `&`.
    pub const ANY: Self = Self(u128::MAX);

    /// A filter that lets every copy of this card through `&`.
    pub fn every(card: Card) -> Self {
        let lane = if card == Card::JOKER { 0xff } else { 0b11 };
        Self(lane << (2 * card.0))
    }

    /// Refuses more copies of a card than any deck holds.
    pub fn gather(cards: impl IntoIterator<Item = Card>) -> Result<Self, String> {
        let mut bag = Self::NONE;
        for card in cards {
            let is_joker = card == Card::JOKER;
            if bag.count(card) == if is_joker { MAX_JOKERS } else { MAX_COPIES } {
                return Err(format!("no deck holds the card {card} that often"));
            }
            bag.add(card);
        }
        Ok(bag)
    }

    pub fn count(self, card: Card) -> u32 {
        ((self & Self::every(card)).0 >> (2 * card.0)) as u32
    }

    pub fn contains(self, card: Card) -> bool {
        !(self & Self::every(card)).is_empty()
    }

    /// The card must come from the same deck as the others, or its count could overflow.
    pub fn add(&mut self, card: Card) {
        self.0 += 1 << (2 * card.0);
    }

    /// Removes one copy, if there is one.
    pub fn remove(&mut self, card: Card) {
        self.0 -= u128::from(self.contains(card)) << (2 * card.0);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        let suited = (self.0 & LOW_BITS).count_ones() + 2 * (self.0 >> 1 & LOW_BITS).count_ones();
        (suited + self.count(Card::JOKER)) as usize
    }

    fn first(self) -> Option<Card> {
        (self.0 != 0).then(|| Card((self.0.trailing_zeros() / 2) as u8).min(Card::JOKER))
    }

    /// In the order of a new deck, with repeats.
    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || self.first().inspect(|card| self.0 -= 1 << (2 * card.0)))
    }

    /// In the order of a new deck, each card once.
    pub fn kinds(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || self.first().inspect(|&card| self.0 &= !Self::every(card).0))
    }
}

// A card may be held several times, so there is no `-` on bits.
set_operators!(Cards, BitAnd bitand, BitAndAssign bitand_assign, &);
set_operators!(Cards, BitOr bitor, BitOrAssign bitor_assign, |);

impl std::ops::Not for Cards {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().collect::<Vec<_>>().fmt(f)
    }
}

json_as_list!(Cards of Card, "SheddingCards", Cards::gather);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// A card, and the suit that it names if it is wild.
    Play(Card, Option<Suit>),
    Draw,
    Pass,
}

impl Move {
    pub fn card(self) -> Option<Card> {
        match self {
            Self::Play(card, _) => Some(card),
            Self::Draw | Self::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(card, None) => card.fmt(f),
            Self::Play(card, Some(suit)) => write!(f, "{card}:{suit}"),
            Self::Draw => f.write_str("draw"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.split_once(':') {
            Some((card, suit)) => Self::Play(card.parse()?, Some(suit.parse()?)),
            None if text.trim().eq_ignore_ascii_case("draw") => Self::Draw,
            None if text.trim().eq_ignore_ascii_case("pass") => Self::Pass,
            None => Self::Play(text.parse()?, None),
        })
    }
}

json_as_text!(Move, "SheddingMove", {
    "description": "A card, a wild card with `:` and the suit that it names, `draw` or `pass`.",
    "type": "string",
});
