//! The outcomes of one source of chance, beside the document's own.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::breach_of;
use super::features::{Notes, Place, Reader, key_of};
use super::scale::{GROUP, Scale, Tilt};
use crate::code::Origin;
use crate::play::Breach;

/// The feature of an outcome that the engine has given before.
const REPEAT: u64 = 0;

struct Name {
    /// Such as "`dice[0]` is 6".
    words: String,
    field: String,
    is_in_order: bool,
}

#[derive(Default)]
pub struct Weighing {
    pub scale: Scale,
    /// What the document's outcomes have changed so far. Any other place is the engine's own affair.
    places: FxHashSet<u64>,
    names: FxHashMap<u64, Name>,
    given: FxHashSet<u64>,
}

/// The places that an outcome changes, and whether wholly.
#[derive(Default)]
struct Changes(FxHashMap<u64, bool>);

impl Notes for Changes {
    fn counts(&self, _: &Place<'_>) -> bool {
        false
    }

    fn change(&mut self, place: &Place<'_>, wholly: bool) {
        self.0.insert(place.key, wholly);
    }

    fn feature(&mut self, _: &Place<'_>, _: u64, _: &dyn Fn() -> String) {}
}

/// The features of one outcome in some places.
struct Features<'a> {
    places: &'a FxHashSet<u64>,
    names: Option<&'a mut FxHashMap<u64, Name>>,
    keys: Vec<u64>,
    new_places: Vec<u64>,
}

impl Notes for Features<'_> {
    fn counts(&self, place: &Place<'_>) -> bool {
        self.places.contains(&place.key)
    }

    fn change(&mut self, place: &Place<'_>, _: bool) {
        if !self.counts(place) {
            self.new_places.push(place.key);
        }
    }

    fn feature(&mut self, place: &Place<'_>, key: u64, words: &dyn Fn() -> String) {
        if !self.counts(place) {
            return;
        }
        let key = key_of((place.key, key));
        self.keys.push(key);
        if let Some(names) = &mut self.names {
            names.entry(key).or_insert_with(|| {
                let field = place.outermost_field();
                Name {
                    words: field.map_or_else(words, |_| format!("`{place}` {}", words())),
                    field: field.unwrap_or_default().to_owned(),
                    is_in_order: place.is_item,
                }
            });
        }
    }
}

impl Weighing {
    /// Learns the places to look at from an outcome of the document's that is in no group.
    pub fn prepare(&mut self, reader: &Reader<'_>, outcome: &Value) {
        let mut changes = Changes::default();
        reader.read(outcome, &mut changes);
        self.places.extend(changes.0.into_keys());
    }

    /// Adds a group, with the engine's outcome first, and returns the features of that.
    ///
    /// Code that is no whole game leaves much to the engine. For that, only what one more of its
    /// outcomes has `written` is counted.
    pub fn add(
        &mut self,
        reader: &Reader<'_>,
        outcomes: &[Value; GROUP],
        written: Option<&Value>,
    ) -> Vec<u64> {
        let written = written.map(|outcome| {
            let mut changes = Changes::default();
            reader.read(outcome, &mut changes);
            changes.0.retain(|_, wholly| *wholly);
            changes.0.into_keys().collect()
        });
        let mut new_places = Vec::new();
        let mut wholes = [0; GROUP];
        let mut group: [Vec<u64>; GROUP] = std::array::from_fn(|at| {
            let mut features = Features {
                places: written.as_ref().unwrap_or(&self.places),
                names: (!self.scale.is_full()).then_some(&mut self.names),
                keys: Vec::new(),
                new_places: Vec::new(),
            };
            reader.read(&outcomes[at], &mut features);
            new_places.extend(features.new_places.into_iter().filter(|_| at > 0));
            wholes[at] = features.keys.iter().copied().fold(0, u64::wrapping_add);
            (features.keys).extend(self.given.contains(&wholes[at]).then_some(REPEAT));
            features.keys
        });
        self.scale.add(&group);
        self.given.insert(wholes[0]);
        self.places.extend(new_places);
        std::mem::take(&mut group[0])
    }

    /// They are the "deals" or "draws" of the "engine" or the "server". Of the `rules`, the first that has the field that is off is
    /// blamed. The `ignored` fields are known to be wrong for another reason.
    pub fn unfairness(
        &self,
        scales: usize,
        (whose, what): (&str, &str),
        rules: &[&(Origin, Vec<String>)],
        ignored: &[String],
    ) -> Option<Breach> {
        let name = |feature| self.names.get(&feature);
        // A feature of no field is one of all fields.
        let is_judged = |Name { field, .. }: &Name| {
            ignored.is_empty() || !(field.is_empty() || ignored.contains(field))
        };
        let tilt = (self.scale).tilt(scales, |feature| name(feature).is_some_and(is_judged))?;
        let repeats = (self.scale.tilt(scales, |feature| feature == REPEAT))
            .filter(|repeats| repeats.is_proof && ignored.is_empty());
        let Name {
            words,
            field,
            is_in_order,
        } = name(tilt.feature)?;

        let groups = self.scale.groups();
        let rates = |words: &str, tilt: &Tilt| {
            let [engine, document] = [tilt.engine, tilt.document].map(|share| 100.0 * share);
            format!(
                "{words} in {engine:.1} % of {groups} {what}, and in {document:.1} % of the document's"
            )
        };
        let repeats = repeats.map(|tilt| rates("an earlier outcome comes again", &tilt));
        let found = match (tilt.is_proof, repeats) {
            (true, Some(repeats)) => format!("{}; {repeats}", rates(words, &tilt)),
            (false, Some(repeats)) => repeats,
            // A list that the engine sorts has its lowest item in the first place too often.
            (true, None) if *is_in_order && tilt.engine > tilt.document => format!(
                "{}. If the order within `{field}` means nothing, list it under `unordered`",
                rates(words, &tilt)
            ),
            (true, None) => rates(words, &tilt),
            (false, None) if ignored.is_empty() && self.scale.leans(scales) => format!(
                "many outcomes are a little off, and this the most: {}",
                rates(words, &tilt)
            ),
            (false, None) => return None,
        };
        let giver = rules.iter().find(|(_, fields)| fields.contains(field));
        let (rule, _) = giver.or(rules.first())?;
        Some(breach_of(
            rule,
            format!("the {whose}'s {what} are not fair: {found}"),
        ))
    }
}
