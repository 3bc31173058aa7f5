//! Knows the pieces of one game, what each viewer has been told of them, and whether the search
//! understands the engine's way of writing them.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::pieces::{self, Piece, holds};
use super::sight::{Sight, is_blank};
use crate::play::View;
use crate::spec::pattern::secret::Pack;

#[derive(Default)]
pub struct Reader {
    pub pack: Pack,
    /// Those of the pack that some position has held. The rest were not dealt.
    met: BTreeSet<usize>,
    has_deck: bool,
    told: HashMap<Option<usize>, Told>,
    /// Whether the viewers' own secrets were found in their views, when they first had any.
    finds_own: Option<bool>,
    finds_open_cards: bool,
}

/// What a viewer has rightly been told. It is searched only when that matters.
#[derive(Default)]
struct Told {
    values: Vec<Value>,
    searched: usize,
    pack_size: usize,
    known: BTreeSet<usize>,
}

impl Reader {
    pub fn meet(&mut self, piece: &Piece<'_>) {
        if piece.is_distinctive() || piece.is_generator_state() {
            self.met.insert(self.pack.add(piece.value));
        }
    }

    pub fn lacks_deck(&self) -> bool {
        !self.has_deck
    }

    /// `dealt` are the pieces of other deals.
    pub fn learn_deck(&mut self, dealt: &[Piece<'_>]) {
        for piece in dealt.iter().filter(|piece| piece.is_distinctive()) {
            self.pack.add(piece.value);
        }
        self.pack.complete();
        self.has_deck = true;
    }

    pub fn tell(&mut self, viewer: Option<usize>, value: Value) {
        self.told.entry(viewer).or_default().values.push(value);
    }

    pub fn knows(&mut self, viewer: Option<usize>, secret: usize) -> bool {
        let told = self.told.entry(viewer).or_default();
        if told.pack_size != self.pack.len() {
            (told.searched, told.pack_size) = (0, self.pack.len());
        }
        for value in &told.values[told.searched..] {
            told.known.extend(named_in(&self.pack, value));
        }
        told.searched = told.values.len();
        told.known.contains(&secret)
    }

    /// Whether no position, view or move of the game has had it so far.
    pub fn is_undealt(&mut self, secret: usize) -> bool {
        let viewers: Vec<_> = self.told.keys().copied().collect();
        !self.met.contains(&secret) && !viewers.into_iter().any(|it| self.knows(it, secret))
    }

    /// A secret that the engine wrote as it writes the viewer's own would be found.
    pub fn reads(&self) -> bool {
        self.finds_own.unwrap_or(self.finds_open_cards)
    }

    /// What looks like one card may be another, as when the engine counts its ranks from 0.
    pub fn misreads(&self) -> bool {
        self.finds_own == Some(false)
    }

    /// `views` are those of the first `sights`.
    pub fn learn_spelling(
        &mut self,
        sights: &[Sight<'_>],
        views: &[(Option<usize>, View)],
        pieces: &[Piece<'_>],
    ) {
        if self.finds_own.is_some() {
            return;
        }
        let pack = &self.pack;
        let allowed = sights.iter().map(|sight| named_in(pack, sight.allowed));
        let allowed: Vec<BTreeSet<usize>> = allowed.collect();
        let (mut cards, mut numbers) = (Vec::new(), Vec::new());
        for ((sight, (_, view)), may_see) in sights.iter().zip(views).zip(&allowed) {
            let shown = named_in(pack, &view.shown);
            let is_own = |secret: &&usize| allowed.iter().any(|other| !other.contains(secret));
            cards.extend(may_see.iter().filter(is_own).map(|own| shown.contains(own)));
            let own = own_numbers(sight, sights, pieces);
            numbers.extend(own.into_iter().map(|own| holds(&view.shown, own)));
            self.finds_open_cards |= may_see.intersection(&shown).any(|&it| pack.is_card(it));
        }
        let found = [cards, numbers].into_iter().find(|found| !found.is_empty());
        self.finds_own = found.map(|found| !found.contains(&false));
    }
}

/// All that a value may mean, so that what a viewer is allowed is read generously.
pub fn named_in(pack: &Pack, value: &Value) -> BTreeSet<usize> {
    let mut named = BTreeSet::new();
    pack.search_cards(value, &mut |mention| named.extend([mention.secret]));
    named
}

/// The plain values of the position that this viewer may see and another may not.
fn own_numbers<'s>(sight: &Sight<'s>, all: &[Sight<'_>], pieces: &[Piece<'_>]) -> Vec<&'s Value> {
    let is_own = |own: &Piece<'_>| {
        let is_seat = own.value.as_u64() == sight.viewer.map(|seat| seat as u64);
        !(own.is_distinctive() || own.value.is_boolean() || is_blank(own.value) || is_seat)
            && (all.iter()).any(|other| other.allowed.pointer(&own.pointer) != Some(own.value))
            && pieces.iter().any(|piece| piece.value == own.value)
    };
    let own = pieces::of(sight.allowed).into_iter().filter(is_own);
    own.map(|piece| piece.value).collect()
}
