//! Finds the smallest request to which two versions of a document's code reply differently.
//!
//! [`Positions`] come from play. [`Questions`] hold what the first version says of each, so that
//! many second versions can be tried. A [`Pair`] finds the first differences and shrinks them.

mod example;
mod positions;
mod questions;
mod shrink;

pub use self::positions::{GAMES, Positions};
pub use self::questions::{Questions, requests};

use serde_json::{Map, Value, json};

use self::questions::Subject;
use super::version::{Version, is_refusal};
use crate::adapter::compare::agrees;
use crate::base::interrupt;
use crate::spec::pattern::equal;

/// So many differences are shrunk, and the smallest result is kept.
const ENOUGH_FOUND: usize = 4;

/// Stands for the reply of code that throws, or never ends.
const FAILS: &str = "the code fails";

/// A request, and the parts of the two replies that differ.
#[derive(Clone, Debug)]
pub struct Contrast {
    pub ask: Value,
    pub first: Value,
    pub second: Value,
    /// The field of a `game.try` that was asked for.
    part: &'static str,
}

impl Contrast {
    fn second_fails(&self) -> bool {
        self.second.get(FAILS).is_some()
    }

    /// A wrong reply teaches more than an error does.
    fn size(&self) -> (bool, usize) {
        let length = self.ask.to_string().len() + self.first.to_string().len();
        (self.second_fails(), length)
    }
}

pub enum Search {
    Found(Box<Contrast>),
    /// The versions differ only after draws other than those that an example makes.
    OnlyByChance,
    Nothing,
}

pub struct Pair<'a> {
    pub first: Version<'a>,
    pub second: Version<'a>,
}

impl Pair<'_> {
    /// `questions` must be those of the first version.
    pub fn search(&self, questions: &Questions) -> Search {
        let (mut found, mut differs_by_chance) = (Vec::new(), false);
        for probe in &questions.probes {
            if found.len() >= ENOUGH_FOUND || interrupt::requested() {
                break;
            }
            for question in probe.answered_otherwise(&self.second) {
                let Some((ask, part)) = probe.as_example(question) else {
                    differs_by_chance = true;
                    continue;
                };
                if let Some(contrast) = self.contrast(ask, part) {
                    found.push(match &probe.subject {
                        Subject::Position(_) => self.shrink_position(contrast, &questions.lists),
                        Subject::Request(_, Some(choices)) => self.shrink_draws(contrast, choices),
                        Subject::Request(_, None) | Subject::Deal => contrast,
                    });
                    break;
                }
            }
        }
        match found.into_iter().min_by_key(Contrast::size) {
            Some(smallest) => Search::Found(Box::new(smallest)),
            None if differs_by_chance => Search::OnlyByChance,
            None => Search::Nothing,
        }
    }

    /// None if the replies mean the same, or the first version has none.
    fn contrast(&self, ask: Value, part: &'static str) -> Option<Contrast> {
        let first = self.first.reply(&ask, part).ok()?;
        let (first, second) = match self.second.reply(&ask, part) {
            Err(cause) => (first, json!({ FAILS: cause })),
            Ok(second) => {
                let second = self.first.machine.script().aligned(&first, second);

                match [&first, &second].map(is_refusal) {
                    [true, true] => return None,
                    [false, false]
                        if agrees(&[], &ask, &first, &second)
                            && agrees(&[], &ask, &second, &first) =>
                    {
                        return None;
                    }
                    [false, false] => differing(&first, &second)?,
                    _ => (first, second),
                }
            }
        };
        Some(Contrast {
            ask,
            first,
            second,
            part,
        })
    }
}

/// Both values without the fields that they share. A field that one lacks is null there.
fn differing(first: &Value, second: &Value) -> Option<(Value, Value)> {
    let (Value::Object(ours), Value::Object(theirs)) = (first, second) else {
        return (!equal(first, second)).then(|| (first.clone(), second.clone()));
    };
    let added = theirs.keys().filter(|name| !ours.contains_key(*name));
    let fields = ours.keys().chain(added).filter_map(|name| {
        let (one, other) = differing(&first[name], &second[name])?;
        Some(((name.clone(), one), (name.clone(), other)))
    });
    let (ours, theirs): (Map<_, _>, Map<_, _>) = fields.unzip();
    (!ours.is_empty()).then(|| (ours.into(), theirs.into()))
}
