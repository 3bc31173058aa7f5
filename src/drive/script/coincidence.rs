//! Tells a secret that a frame spells by chance from one that the server put there.
//!
//! About one base64 id in a thousand holds a card of a 52-card pack between its dashes, as
//! `V1StGXR8_Z5jdHi6B-9H` does. A card's own id, such as `9H-V1StGXR8`, looks just the same. The
//! difference is that chance does not repeat itself. With a sentence it is the other way round: one
//! that states a rule names the same card each time, and one that leaks names another.

use std::collections::{HashMap, HashSet};

use crate::spec::pattern::secret::Doubt;

/// So many ids with a secret in the same place are no chance. It is also the most plays that it
/// takes to see a leak which shows once in each.
pub const SIGHTINGS_TO_BELIEVE: usize = 3;
const CARDS_TO_BELIEVE_A_SENTENCE: usize = 2;

/// Where a secret was seen, as far as chance would have to repeat that.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place(Doubt, String);

impl Place {
    pub fn of(doubt: &Doubt, path: &str) -> Self {
        // One id comes in many fields.
        let path = if matches!(doubt, Doubt::Id(..)) {
            ""
        } else {
            path
        };
        Self(doubt.clone(), path.to_owned())
    }

    fn is_sentence(&self) -> bool {
        matches!(self.0, Doubt::Prose(_))
    }
}

/// The secrets that were seen where they may be none.
#[derive(Clone, Default)]
pub struct Sightings {
    counts: HashMap<Place, usize>,
    /// One id comes in many frames, and counts once in a play.
    counted: HashSet<(Place, String)>,
    /// A secret was put down to chance in this play.
    pub has_doubt: bool,
}

impl Sightings {
    pub fn count(&mut self, place: &Place, word: &str) {
        if self.counted.insert((place.clone(), word.to_owned())) {
            *self.counts.entry(place.clone()).or_default() += 1;
        }
    }

    pub fn is_chance(&self, place: &Place) -> bool {
        let needed = match place.is_sentence() {
            true => CARDS_TO_BELIEVE_A_SENTENCE,
            false => SIGHTINGS_TO_BELIEVE,
        };
        self.counts.get(place).copied().unwrap_or(0) < needed
    }

    pub fn for_next_play(&self) -> Self {
        let sentences = self.counted.iter().filter(|(place, _)| place.is_sentence());
        Self {
            counts: self.counts.clone(),
            counted: sentences.cloned().collect(),
            has_doubt: false,
        }
    }
}
