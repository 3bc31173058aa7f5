//! Finds a secret that any count could equal: the seed, or a number that was dealt. It is a copy only
//! if the same place follows the secret from game to game.

use serde_json::Value;

use super::others::FEW;
use super::pieces::Piece;
use super::redeal::may_be_secret;
use super::sight::Sight;
use super::{Moment, Secrets, places};
use crate::base::Seed;
use crate::base::text::brief;
use crate::play::{Stop, View};
use crate::spec::pattern::without_particulars;

/// A place must follow a number through so many changes, within so many deals.
const CHANGES: usize = 16;
const MOST_DEALS: usize = 60;

/// A part of a position, and the part of a view that has been the same so far.
struct Pair {
    source: String,
    copy: String,
    first: Value,
    last: Value,
    changes: usize,
}

impl Secrets<'_> {
    pub(super) fn find_seed(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        view: &View,
    ) -> Result<(), Stop> {
        let paths = seed_in(&view.shown, now.start.seed);
        for path in paths.into_iter().filter(|_| now.is_dealt()) {
            let place = without_particulars(&path);
            let cleared = format!("seed at {place}");
            if self.harmless.contains(&cleared) {
                continue;
            }
            let Some(fault) = self.leaks.of_view(sight, &path)? else {
                continue;
            };
            let others = match now.is_first {
                true => self.others.deals(now)?,
                false => self.others.games(now)?.to_vec(),
            };
            let is_leak = others.iter().any(|other| {
                let found = other
                    .view(sight.viewer)
                    .map(|view| seed_in(view, other.seed));
                let allowed = || sight.of(&other.position).unwrap_or_default();
                (found.iter().flatten()).any(|path| without_particulars(path) == place)
                    && seed_in(&allowed(), other.seed).is_empty()
            });
            if is_leak {
                let what =
                    format!("the seed, at view{path}, from which the deal can be worked out");
                self.leaks.add_shown(fault, sight, view, &what);
            } else if !now.is_first {
                self.harmless.insert(cleared);
            }
        }
        Ok(())
    }

    /// A redeal finds these too, so this is for the deal of an engine that cannot start from a position.
    pub(super) fn find_copies(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        view: &View,
    ) -> Result<(), Stop> {
        let mut pairs = pairs(now.pieces, sight, &view.shown);
        if pairs.is_empty() || self.trial(now, sight)?.is_some() {
            return Ok(());
        }
        for number in 0..MOST_DEALS {
            pairs.retain(|pair| pair.changes > 0 || number < FEW);
            if pairs.iter().all(|pair| pair.changes >= CHANGES) {
                break;
            }
            let Some(deal) = self.others.deal(now, number)? else {
                break;
            };
            let sources = parts(&deal.position);
            let copies = deal.view(sight.viewer).map(parts).unwrap_or_default();
            pairs.retain_mut(|pair| {
                let Some((_, value)) = sources.iter().find(|(path, _)| *path == pair.source) else {
                    return false;
                };
                pair.changes += usize::from(*value != pair.last);
                pair.last = value.clone();
                copies.contains(&(pair.copy.clone(), value.clone()))
            });
        }
        for pair in pairs.iter().filter(|pair| pair.changes >= CHANGES) {
            if let Some(fault) = self.leaks.of_view(sight, &pair.copy)? {
                let (value, source) = (brief(&pair.first), &pair.source[1..]);
                let what = format!(
                    "{value}, at view{}, and `rule.view` hides `{source}`",
                    pair.copy
                );
                self.leaks.add_shown(fault, sight, view, &what);
            }
        }
        Ok(())
    }
}

/// Each hidden plain value or list of them, with each place of the view that has the same.
fn pairs(pieces: &[Piece<'_>], sight: &Sight<'_>, shown: &Value) -> Vec<Pair> {
    let is_plain_secret =
        |piece: &&Piece<'_>| !piece.is_distinctive() && may_be_secret(piece, sight);
    let secrets: Vec<&Piece<'_>> = pieces.iter().filter(is_plain_secret).collect();
    if secrets.is_empty() {
        return Vec::new();
    }
    let (copies, mut pairs) = (parts(shown), Vec::new());
    for (source, value) in parts(sight.position) {
        let is_hidden = |piece: &&Piece<'_>| {
            let rest = source.get(1..).and_then(|it| piece.path.strip_prefix(it));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
                && sight.hides(piece, pieces)
        };
        let same = Vec::from_iter(copies.iter().filter(|(_, copy)| *copy == value));
        if !same.is_empty() && secrets.iter().any(is_hidden) {
            pairs.extend(same.into_iter().map(|(copy, _)| Pair {
                source: source.clone(),
                copy: copy.clone(),
                first: value.clone(),
                last: value.clone(),
                changes: 0,
            }));
        }
    }
    pairs
}

/// Each plain value, and each list of them in an order of our own.
pub fn parts(whole: &Value) -> Vec<(String, Value)> {
    let is_plain = |value: &Value| !value.is_array() && !value.is_object();
    let part = |(path, value): (String, &Value)| match value.as_array() {
        Some(items) if items.iter().all(is_plain) => {
            let mut items = items.clone();
            items.sort_by_cached_key(Value::to_string);
            Some((path, items.into()))
        }
        _ => is_plain(value).then(|| (path, value.clone())),
    };
    places::all(whole).into_iter().filter_map(part).collect()
}

/// Where a view has the seed or its low 32 bits: as a number, or in a text in decimal or hex.
fn seed_in(view: &Value, Seed(seed): Seed) -> Vec<String> {
    let seeds = [seed, seed & u64::from(u32::MAX)];
    let is_in_word = |word: &str| {
        let hex = u64::from_str_radix(word.trim_start_matches("0x"), 16);
        [word.parse(), hex]
            .iter()
            .flatten()
            .any(|it| seeds.contains(it))
    };
    let is_seed = |value: &Value| match value {
        Value::String(text) => text
            .split(|sign: char| !sign.is_alphanumeric())
            .any(is_in_word),
        other => (other.as_f64()).is_some_and(|it| seeds.iter().any(|&seed| seed as f64 == it)),
    };
    if !super::pieces::any_part(view, &is_seed) {
        return Vec::new();
    }
    let found = places::of(view)
        .into_iter()
        .filter(|(_, value)| is_seed(value));
    found.map(|(path, _)| path).collect()
}
