//! Makes up a position that a viewer cannot tell from a given one, by dealing its secrets anew.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::pieces::{self, Piece, any_part};
use super::sight::Sight;
use crate::base::Dice;
use crate::base::text::brief;

/// How often the code is asked whether the viewer would notice some changes.
const TRIES: usize = 24;

/// No two changes of one redeal touch the same piece, so each can be left out.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Swap(&'a Piece<'a>, &'a Piece<'a>),
    Put(&'a Piece<'a>, &'a Value),
}

impl<'a> Change<'a> {
    /// Each piece that it touches, with what stands there afterwards.
    pub fn writes(self) -> Vec<(&'a Piece<'a>, &'a Value)> {
        match self {
            Self::Swap(one, other) => vec![(one, other.value), (other, one.value)],
            Self::Put(piece, value) => vec![(piece, value)],
        }
    }

    pub fn describe(self) -> String {
        let named = |piece: &Piece<'_>| format!("{} in `{}`", brief(piece.value), piece.path);
        match self {
            Self::Swap(one, other) => format!("{} is swapped with {}", named(one), named(other)),
            Self::Put(piece, value) => format!("{} becomes {}", named(piece), brief(value)),
        }
    }
}

pub fn changed(position: &Value, changes: &[Change<'_>]) -> Value {
    let mut position = position.clone();
    for (piece, value) in changes.iter().flat_map(|change| change.writes()) {
        if let Some(place) = position.pointer_mut(&piece.pointer) {
            *place = value.clone();
        }
    }
    position
}

/// What may stand where in one position, as other deals of the same game show.
pub struct Redealer<'a> {
    pieces: &'a [Piece<'a>],
    /// Pairs of shapes that have held one value, such as those of a hand and of the stock.
    akin: FxHashSet<(&'a str, &'a str)>,
    /// The pieces of the other deals.
    dealt: &'a [Piece<'a>],
    /// Those of them that may be dealt here.
    spare: Vec<&'a Piece<'a>>,
    unordered: &'a [String],
}

impl<'a> Redealer<'a> {
    /// `used` are the values that some list has held in this game, which must not be dealt again.
    pub fn new(
        pieces: &'a [Piece<'a>],
        dealt: &'a [Piece<'a>],
        used: &FxHashSet<Value>,
        unordered: &'a [String],
    ) -> Self {
        let mut homes: FxHashMap<&Value, FxHashSet<&str>> = FxHashMap::default();
        for piece in pieces.iter().chain(dealt) {
            homes.entry(piece.value).or_default().insert(&piece.shape);
        }
        let mut akin = FxHashSet::default();
        for shapes in homes.values() {
            for &one in shapes {
                akin.extend(shapes.iter().map(|&other| (one, other)));
            }
        }
        let is_spare =
            |other: &&Piece<'_>| !other.path.contains('[') || !used.contains(other.value);
        Self {
            pieces,
            akin,
            dealt,
            spare: dealt.iter().filter(is_spare).collect(),
            unordered,
        }
    }

    /// What a player chose in secret is in no deal, so the game's earlier choices stand in for it.
    pub fn with_choices(mut self, earlier: &'a [Piece<'a>]) -> Self {
        let is_dealt = |piece: &Piece<'_>| {
            (self.dealt.iter()).any(|dealt| {
                dealt.shape == piece.shape || (piece.is_distinctive() && dealt.value == piece.value)
            })
        };
        let chosen = Vec::from_iter(earlier.iter().filter(|piece| !is_dealt(piece)));
        self.spare.extend(chosen);
        self
    }

    /// As many changes as were found that the viewer cannot notice. There may be none.
    pub fn redeal(&self, sight: &Sight<'_>, dice: &mut Dice) -> Vec<Change<'a>> {
        let proposed = self.propose(sight, dice);
        let (mut kept, mut untried) = (Vec::new(), vec![proposed.as_slice()]);
        for _ in 0..TRIES {
            let Some(some) = untried.pop().filter(|some| !some.is_empty()) else {
                break;
            };
            let together = [kept.as_slice(), some].concat();
            if sight.mistakes(&changed(sight.position, &together)) {
                kept = together;
            } else if some.len() > 1 {
                let (first, second) = some.split_at(some.len() / 2);
                untried.extend([second, first]);
            }
        }
        kept
    }

    /// Gives the engine's generator its state in another deal, if the viewer cannot notice.
    pub fn reseed(&self, sight: &Sight<'_>) -> Vec<Change<'a>> {
        let state = |piece: &&Piece<'_>| piece.is_generator() && may_be_secret(piece, sight);
        let changes = self.pieces.iter().filter(state).filter_map(|piece| {
            let other = (self.dealt.iter()).find(|other| other.pointer == piece.pointer)?;
            (other.value != piece.value).then_some(Change::Put(piece, other.value))
        });
        let changes: Vec<_> = changes.collect();
        match changes.is_empty() || sight.mistakes(&changed(sight.position, &changes)) {
            true => changes,
            false => Vec::new(),
        }
    }

    fn propose(&self, sight: &Sight<'_>, dice: &mut Dice) -> Vec<Change<'a>> {
        let mut free: Vec<usize> = (0..self.pieces.len()).collect();
        free.retain(|&at| {
            may_be_secret(&self.pieces[at], sight) && !self.pieces[at].is_generator()
        });
        dice.shuffle(&mut free);
        let mut spare = self.spare.clone();
        dice.shuffle(&mut spare);
        let mut changes = Vec::new();
        while let Some(at) = free.pop() {
            let piece = &self.pieces[at];
            let partner = self.partner(at, &free);
            let replaces = partner.is_none() || dice.below(2) == 0;
            let fits = |other: &&&Piece<'_>| {
                replaces && other.value != piece.value && other.shape == piece.shape
            };
            if let Some(&other) = spare.iter().find(fits) {
                spare.retain(|left| left.value != other.value);
                changes.push(Change::Put(piece, other.value));
            } else if let Some(place) = partner {
                changes.push(Change::Swap(piece, &self.pieces[free.swap_remove(place)]));
            }
        }
        changes
    }

    /// The place in `free` of a piece to swap with: one of another list, if there is one.
    fn partner(&self, at: usize, free: &[usize]) -> Option<usize> {
        let piece = &self.pieces[at];
        let fits = |other: usize| {
            let other = &self.pieces[other];
            // Two counters are not of one kind just because both have stood at 3.
            let may_mix = piece.is_distinctive() || piece.list().and(other.list()).is_some();
            let is_akin = || may_mix && self.akin.contains(&(&*piece.shape, &*other.shape));
            other.value != piece.value && (piece.shape == other.shape || is_akin())
        };
        let is_beside =
            |other: usize| piece.list().is_some() && self.pieces[other].list() == piece.list();
        let elsewhere = free
            .iter()
            .position(|&other| !is_beside(other) && fits(other));
        elsewhere.or_else(|| {
            let has_order = !piece.is_under(self.unordered);
            free.iter().position(|&other| has_order && fits(other))
        })
    }
}

/// False for what the view plainly shows, which saves asking the code.
pub fn may_be_secret(piece: &Piece<'_>, sight: &Sight<'_>) -> bool {
    let list = piece.list().and_then(|list| sight.position.pointer(list));
    let is_shown = match list.and_then(Value::as_array) {
        Some(items) => any_part(sight.allowed, &|part| {
            part.as_array().is_some_and(|shown| {
                shown.len() == items.len() && items.iter().all(|item| shown.contains(item))
            })
        }),
        None if piece.is_distinctive() && !piece.path.contains('[') => {
            pieces::holds(sight.allowed, piece.value)
        }
        None => sight.allowed.pointer(&piece.pointer) == Some(piece.value),
    };
    !is_shown
}
