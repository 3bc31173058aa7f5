//! The bots. Each chooses from a [`View`], which cannot hold a hidden card.
//!
//! They bid, sing and load a partner's trick alike, as spec/bots.md rules, and differ in how they
//! play their other cards.

mod bidding;
mod deals;
mod expert;
mod simple;
mod strong;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use super::{Bid, Cante, Card, Cards, Hand, Move, Moves, Phase, Rules, Suit, View};
use crate::base::Dice;
use crate::spec::{SpecError, Values};
use bidding::Bidder;
use deals::PossibleDeals;

crate::builtin::parts::faults! {
    does_not_beat: "bot-does-not-beat", "bots.legal", "A bot follows suit with a low card when it must beat";
    ignores_cap: "bot-ignores-cap", "bots.legal", "A bot bids what its hand is worth, legal or not";
    forgets_voids: "bot-forgets-voids", "bots.voids", "A bot leads into a suit that a rival is known to ruff";
}

/// In the order of [`Bot::ALL`].
pub const NAMES: &[&str] = &["random", "easy", "normal", "strong", "expert"];

/// The default fuzz's mix, as indices into [`NAMES`]. The expert, who costs as much as a few
/// hundred of the others, has one seat in 129.
pub const USUAL_MIX: &[usize] = &{
    let mut mix = [Bot::Expert as usize; 129];
    let mut place = 0;
    while place < 128 {
        mix[place] = place % 4;
        place += 1;
    }
    mix
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    Random,
    Easy,
    Normal,
    Strong,
    Expert,
}

impl Bot {
    pub const ALL: [Self; 5] = [
        Self::Random,
        Self::Easy,
        Self::Normal,
        Self::Strong,
        Self::Expert,
    ];

    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |bot: &Self| text.trim().eq_ignore_ascii_case(bot.name());
        (Self::ALL.into_iter().find(named))
            .ok_or_else(|| format!("unknown bot `{text}`: the bots are {}", NAMES.join(", ")))
    }
}

/// What the documents say about how bots play.
#[derive(Clone, Debug)]
pub struct Bots {
    bidder: Bidder,
    sings: bool,
    loads: bool,
    planted: Planted,
}

impl Bots {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        Ok(Self {
            bidder: Bidder::read(values)?,
            sings: values.choice("bots.cante", &[("always", true), ("never", false)])?,
            loads: values.choice("bots.load", &[("richest", true), ("cheapest", false)])?,
            planted: Planted::read(values),
        })
    }

    /// The move of a bot that is on turn. The same view and seed give the same move, and only
    /// `random` and `expert` use the seed.
    #[inline]
    pub fn choose(&self, bot: Bot, view: &View<'_>, seed: u64) -> Move {
        self.choose_among(bot, view, view.turn().legal, seed)
    }

    /// The same as [`Self::choose`], for a caller that already has the engine's legal moves.
    #[inline(always)]
    pub fn choose_among(&self, bot: Bot, view: &View<'_>, legal: Moves, seed: u64) -> Move {
        match view.phase {
            Phase::Play => Move::Card(self.card(bot, view, legal.cards(), || seed)),
            Phase::Bid => Move::Bid(self.bid(bot, view, legal, || seed)),
            Phase::Cante if bot == Bot::Random => at_random(legal, seed),
            Phase::Cante => {
                let offered = legal.cantes().next().filter(|_| self.sings);
                offered.map_or(Move::PASS, Move::Cante)
            }
        }
    }

    #[inline(always)]
    pub fn bid(&self, bot: Bot, view: &View<'_>, legal: Moves, seed: impl Fn() -> u64) -> Bid {
        let chosen = match bot {
            Bot::Random => at_random(legal, seed()),
            Bot::Expert => expert::bid(self, view, legal, seed()),
            _ if self.planted.ignores_cap => {
                let any = Bid::ALL.map(Move::Bid).into_iter().collect();
                return self.bidder.bid(view, any);
            }
            _ => return self.bidder.bid(view, legal),
        };
        match chosen {
            Move::Bid(bid) => bid,
            _ => Bid::Pass,
        }
    }

    /// What a hand counts for bidding.
    pub fn count(&self, hand: Cards, trump: Suit) -> u32 {
        self.bidder.count(hand, trump)
    }

    /// Plays a hand to its end with this bot in every seat, or until a planted fault breaks a rule.
    #[inline(always)]
    pub fn finish(&self, rules: &Rules, mut hand: Hand, bot: Bot, dice: &mut Dice) -> Hand {
        if bot == Bot::Random {
            return hand.finish_at_random(rules, dice);
        }
        while let Some(turn) = hand.turn() {
            let chosen =
                self.choose_among(bot, &hand.view(rules, turn.seat), turn.legal, dice.roll());
            if !hand.play(rules, chosen) {
                break;
            }
        }
        hand
    }

    #[inline(always)]
    pub fn card(&self, bot: Bot, view: &View<'_>, legal: Cards, seed: impl Fn() -> u64) -> Card {
        if self.planted.does_not_beat
            && bot != Bot::Random
            && let Some(card) = lowest_follower(view)
        {
            return card;
        }
        match legal.sole() {
            Some(card) => card,
            None if bot == Bot::Random => legal.pick(|count| Dice::new(seed()).below(count)),
            None => self.one_of_several(bot, view, legal, seed),
        }
    }

    #[inline(always)]
    fn one_of_several(
        &self,
        bot: Bot,
        view: &View<'_>,
        legal: Cards,
        seed: impl Fn() -> u64,
    ) -> Card {
        if closes_partners_trick(view) {
            return self.load(view, legal);
        }
        match bot {
            Bot::Random | Bot::Easy => simple::easy(view, legal),
            Bot::Normal => simple::normal(view, legal, self.voids(view)),
            Bot::Strong => strong::card(view, legal, self.voids(view)),
            Bot::Expert => expert::card(self, view, legal, seed()),
        }
    }

    #[inline]
    fn load(&self, view: &View<'_>, legal: Cards) -> Card {
        if !self.loads {
            return simple::cheapest(view, legal);
        }
        let plain = legal - Cards::of_suit(view.public.trump);
        let spare = if plain.is_empty() { legal } else { plain };
        best_by(spare, |card| view.rules.points(card) as i32)
    }

    /// By seat, the cards that its play has ruled out.
    #[inline]
    fn voids<'a>(&self, view: &View<'a>) -> &'a [Cards; 4] {
        if self.planted.forgets_voids {
            &[Cards::NONE; 4]
        } else {
            &view.public.ruled_out
        }
    }
}

fn at_random(legal: Moves, seed: u64) -> Move {
    legal.pick(|count| Dice::new(seed).below(count))
}

/// Under a cuatrola or a quintola only tricks count.
#[inline]
fn points_decide(view: &View<'_>) -> bool {
    view.public.bidding.contract <= Bid::Solo
}

#[inline]
fn closes_partners_trick(view: &View<'_>) -> bool {
    let public = view.public;
    let last = public.trick.place() + 1 == public.trick.players();
    last & (public.winning == view.seat.partner()) & points_decide(view)
}

/// Each rey and caballo that the seat holds together and could still sing.
#[inline]
fn cards_to_sing(view: &View<'_>) -> Cards {
    let View { rules, public, .. } = *view;
    let may_sing = rules.cantes_allowed[public.bidding.contract.index()];
    Cante::pairs_in(view.hand - public.sung[view.seat]).when(may_sing)
}

#[cold]
fn lowest_follower(view: &View<'_>) -> Option<Card> {
    let led = view.public.trick.cards().first()?.suit();
    let followers = (view.hand & Cards::of_suit(led)).iter();
    followers.min_by_key(|&card| view.rules.strength(card))
}

/// The card with the highest merit. Of equals, the first in the order oros, copas, espadas, bastos.
#[inline]
fn best_by(cards: Cards, merit: impl Fn(Card) -> i32) -> Card {
    let mut best = (i32::MIN, Card::at(Suit::Oros, 0));
    for card in cards {
        let merit = merit(card);
        best = std::hint::select_unpredictable(merit > best.0, (merit, card), best);
    }
    best.1
}
