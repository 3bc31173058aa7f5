//! With no redeal, a secret that is encoded or worked out cannot be recognised. What can be seen is
//! a place where one could be: it follows the deal, and nothing that the viewer may know explains it.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::others::{FEW, Glimpse};
use super::pieces::{self, holds, is_named_as_id};
use super::sight::Sight;
use super::{Moment, Secrets, places};
use crate::play::Stop;
use crate::spec::pattern::secret::Pack;

const DEALS: usize = 12;

/// What one deal gives the viewer.
struct Seen {
    /// Who is on turn, and the plain fields that the viewer may know.
    facts: Vec<Value>,
    allowed: Value,
    /// Without the cards.
    shown: HashMap<String, Value>,
}

impl Secrets<'_> {
    /// The path to such a place, in the first position of an engine that cannot start from one.
    pub(super) fn find_unexplained(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
    ) -> Result<Option<String>, Stop> {
        let (mut deals, mut paths) = (Vec::new(), BTreeSet::new());
        for number in 0..DEALS {
            let deal = self.others.deal(now, number)?;
            deals.push(deal.and_then(|deal| Seen::of(&deal, sight, &self.reader.pack)));
            if number + 1 == FEW || number + 1 == DEALS {
                paths = unexplained(&Vec::from_iter(deals.iter().flatten()));
                if paths.is_empty() || self.trial(now, sight)?.is_some() {
                    return Ok(None);
                }
            }
        }
        // What differs when a seed is dealt again is a clock or a stray generator.
        for (number, first) in deals.iter().enumerate() {
            let again = self.others.deal_anew(now, number)?;
            let again = again.and_then(|deal| Seen::of(&deal, sight, &self.reader.pack));
            if let Some((first, again)) = first.as_ref().zip(again) {
                paths.retain(|path| first.shown.get(path) == again.shown.get(path));
            }
        }
        Ok(paths.pop_first())
    }
}

impl Seen {
    fn of(deal: &Glimpse, sight: &Sight<'_>, pack: &Pack) -> Option<Self> {
        let (view, allowed) = (deal.view(sight.viewer)?, sight.of(&deal.position)?);
        let is_card = |value| pack.place_of(value).is_some_and(|it| pack.is_card(it));
        let fields = pieces::of(&allowed).into_iter();
        let fields = fields.filter(|piece| !piece.path.contains('[') && !is_card(piece.value));
        let facts = fields
            .map(|piece| piece.value)
            .chain([&deal.position["seat"]]);
        let facts = facts.cloned().collect();
        let mut cards = Vec::new();
        pack.search_cards(view, &mut |mention| cards.push(mention.path()));
        let is_left_out = |path: &str| {
            let is_under = |card: &String| {
                (path.strip_prefix(card))
                    .is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
            };
            is_named_as_id(path) || cards.iter().any(is_under)
        };
        let shown = places::of(view)
            .into_iter()
            .filter(|(path, _)| !is_left_out(path));
        Some(Self {
            facts,
            shown: shown.map(|(path, value)| (path, value.clone())).collect(),
            allowed,
        })
    }
}

fn unexplained(deals: &[&Seen]) -> BTreeSet<String> {
    let is_open = |path: &String| {
        let may_know = |deal: &&Seen| {
            deal.shown
                .get(path)
                .is_none_or(|it| holds(&deal.allowed, it))
        };
        deals.iter().all(may_know)
    };
    let varies = |path: &String| {
        let differ = |one: &Seen, other: &Seen| {
            let values = one.shown.get(path).zip(other.shown.get(path));
            one.facts == other.facts && values.is_some_and(|(one, other)| one != other)
        };
        (deals.iter()).any(|one| deals.iter().any(|other| differ(one, other)))
    };
    let paths = BTreeSet::from_iter(deals.iter().flat_map(|deal| deal.shown.keys()));
    let paths = paths
        .into_iter()
        .filter(|path| varies(path) && !is_open(path));
    paths.cloned().collect()
}
