//! The document's values, turned into tables.

use super::faults::Planted;
use crate::builtin::cuatrola::card::{NUMBERS, RANKS};
use crate::builtin::cuatrola::{Bid, Card, Cards, Suit};
use crate::spec::{SpecError, Values};

/// No points value in the document may pass this, so that no sum overflows.
const MOST_POINTS: u32 = 1000;
/// Above this nearly every deal is thrown in, and a match would not end.
const HIGHEST_THROW_IN: u32 = 25;
/// The cards that `deck.points` lists values for, in its order.
const NUMBERS_WITH_POINTS: [u8; RANKS] = [1, 3, 12, 11, 10];

type ByCard<T> = [T; 32];

#[derive(Clone, Debug)]
pub struct Rules {
    strength: ByCard<u8>,
    points: ByCard<u32>,
    /// The points of each subset of one suit.
    suit_points: [u32; 1 << RANKS],
    above: ByCard<Cards>,
    /// By trump: the cards that take a trick from each card.
    overtakers: [ByCard<Cards>; 4],
    pub throw_in: Option<u32>,
    pub first_bid_ends_round: bool,
    pub capped: bool,
    pub(super) duties: Duties,
    pub must_beat_after_ruff: bool,
    pub partner_exempts: bool,
    pub cante_in_trumps: u32,
    pub cante_in_plain_suit: u32,
    /// By contract.
    pub cantes_allowed: [bool; 4],
    pub cantes_per_trick: u32,
    pub last_trick_bonus: u32,
    pub last_trick_breaks_tie: bool,
    /// By contract.
    pub match_points: [u32; 4],
    pub cuatrola_tricks: u32,
    pub quintola_tricks: u32,
    pub targets: Vec<u32>,
    pub(super) planted: Planted,
}

/// The whole deck for a duty that is in force, and no card for one that is not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Duties {
    pub beat: Cards,
    pub follow: Cards,
    pub overtrump: Cards,
    /// Before a ruff, and after one.
    pub trump: [Cards; 2],
}

impl Rules {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let planted = Planted::read(values);
        let strength = read_strength(values, planted)?;
        let points = by_card(&NUMBERS_WITH_POINTS, points_list(values, "deck.points")?);
        let above = table(|card| {
            let suit = Cards::of_suit(card.suit()).iter();
            suit.filter(|other| strength[other.index()] > strength[card.index()])
                .collect()
        });
        let either = |id, no, yes| values.choice(id, &[(no, false), (yes, true)]);
        let [cante_in_trumps, cante_in_plain_suit] = points_list(values, "cante.values")?;
        let undertrump = either("play.cannot-overtrump", "any-card", "must-trump")?;
        let duties = Duties {
            beat: Cards::DECK.when(either("play.must-beat", "optional", "required")?),
            follow: Cards::DECK.when(!planted.need_not_follow),
            overtrump: Cards::DECK.when(!planted.need_not_overtrump),
            trump: [true, undertrump]
                .map(|required| Cards::DECK.when(required && !planted.need_not_trump)),
        };
        Ok(Self {
            strength,
            points,
            suit_points: std::array::from_fn(|bits| {
                let cards = Cards::from_bits(bits as u32).iter();
                cards.map(|card| points[card.index()]).sum()
            }),
            above,
            overtakers: Suit::ALL
                .map(|trump| table(|best| overtakers(best, trump, &above, &strength, planted))),
            throw_in: read_throw_in(values)?,
            first_bid_ends_round: either("bid.round", "one-round", "first-bid-ends")?,
            capped: either("bid.cap", "none", "within-target")?,
            duties,
            must_beat_after_ruff: either("play.after-ruff", "follow-only", "must-beat")?,
            partner_exempts: either("play.partner-winning", "no-exception", "follow-only")?,
            cante_in_trumps,
            cante_in_plain_suit,
            cantes_allowed: read_cante_contracts(values)?,
            cantes_per_trick: values.number("cante.per-trick")?,
            last_trick_bonus: at_most(values, "score.last-trick", MOST_POINTS)?,
            last_trick_breaks_tie: either("score.tie", "nobody", "last-trick")?,
            match_points: read_match_points(values)?,
            cuatrola_tricks: values.number("contract.cuatrola")?,
            quintola_tricks: values.number("contract.quintola")?,
            targets: read_targets(values)?,
            planted,
        })
    }

    /// From 0, the weakest of a suit, to 4.
    #[inline]
    pub fn strength(&self, card: Card) -> u8 {
        self.strength[card.index()]
    }

    #[inline]
    pub fn points(&self, card: Card) -> u32 {
        self.points[card.index()]
    }

    #[inline]
    pub fn points_of(&self, cards: Cards) -> u32 {
        (0..4)
            .map(|suit| self.suit_points[(cards.bits() >> (suit * RANKS)) as usize % (1 << RANKS)])
            .sum()
    }

    /// The stronger cards of the same suit.
    #[inline]
    pub fn above(&self, card: Card) -> Cards {
        self.above[card.index()]
    }

    /// The cards that take the trick from `best`.
    #[inline]
    pub fn overtakers(&self, best: Card, trump: Suit) -> Cards {
        self.overtakers[trump.index()][best.index()]
    }

    #[inline]
    pub fn throws_in(&self, hand: Cards) -> bool {
        self.throw_in
            .is_some_and(|limit| self.points_of(hand) <= limit)
    }
}

fn table<T: Copy + Default>(entry: impl Fn(Card) -> T) -> ByCard<T> {
    let mut table = [T::default(); 32];
    for card in Cards::DECK {
        table[card.index()] = entry(card);
    }
    table
}

fn by_card<T: Copy + Default>(numbers: &[u8; RANKS], entries: [T; RANKS]) -> ByCard<T> {
    table(|card| {
        let place = numbers.iter().position(|&number| number == card.number());
        place.map_or_else(T::default, |place| entries[place])
    })
}

fn overtakers(
    best: Card,
    trump: Suit,
    above: &ByCard<Cards>,
    strength: &ByCard<u8>,
    planted: Planted,
) -> Cards {
    let plain = best.suit() != trump;
    let stronger = |card: &Card| strength[card.index()] > strength[best.index()];
    above[best.index()]
        | Cards::of_suit(trump).when(plain && !planted.trump_does_not_win)
        | Cards::of_suit(best.suit()).when(plain && planted.last_follower_wins)
        | Cards::from_iter(Cards::DECK.iter().filter(stronger)).when(plain && planted.discard_wins)
}

fn read_strength(values: &Values, planted: Planted) -> Result<ByCard<u8>, SpecError> {
    let listed = values.numbers("deck.order")?;
    let complete = NUMBERS
        .iter()
        .all(|&number| listed.contains(&number.into()));
    if !complete || listed.len() != RANKS {
        return Err(values.error("deck.order", "list 1, 3, 10, 11 and 12, once each"));
    }
    let order = std::array::from_fn(|place| match listed[place] {
        3 if planted.rey_above_three => 12,
        12 if planted.rey_above_three => 3,
        number => number as u8,
    });
    Ok(by_card(&order, [4, 3, 2, 1, 0]))
}

fn at_most(values: &Values, id: &str, most: u32) -> Result<u32, SpecError> {
    match values.number(id)? {
        number if number <= most => Ok(number),
        _ => Err(values.error(id, format!("the value may be at most {most}"))),
    }
}

fn points_list<const N: usize>(values: &Values, id: &str) -> Result<[u32; N], SpecError> {
    <[u32; N]>::try_from(values.numbers(id)?)
        .ok()
        .filter(|list| list.iter().all(|&points| points <= MOST_POINTS))
        .ok_or_else(|| values.error(id, format!("list {N} numbers from 0 to {MOST_POINTS}")))
}

fn read_throw_in(values: &Values) -> Result<Option<u32>, SpecError> {
    const ID: &str = "deal.throw-in";
    if values.get(ID).is_some_and(|value| value == "never") {
        return Ok(None);
    }
    at_most(values, ID, HIGHEST_THROW_IN).map(Some)
}

fn read_cante_contracts(values: &Values) -> Result<[bool; 4], SpecError> {
    const ID: &str = "cante.contracts";
    let mut allowed = [false; 4];
    for word in values.words(ID)? {
        let contract: Bid = word
            .parse()
            .map_err(|cause: String| values.error(ID, cause))?;
        allowed[contract.index()] = true;
    }
    Ok(allowed)
}

fn read_match_points(values: &Values) -> Result<[u32; 4], SpecError> {
    const ID: &str = "score.match-points";
    let points = points_list(values, ID)?;
    if points.contains(&0) {
        return Err(values.error(
            ID,
            "each hand must be worth a point, or a match may not end",
        ));
    }
    Ok(points)
}

fn read_targets(values: &Values) -> Result<Vec<u32>, SpecError> {
    const ID: &str = "match.targets";
    let targets = values.numbers(ID)?;
    if targets.is_empty()
        || !targets
            .iter()
            .all(|target| (1..=MOST_POINTS).contains(target))
    {
        return Err(values.error(
            ID,
            format!("list one or more numbers from 1 to {MOST_POINTS}"),
        ));
    }
    Ok(targets)
}
