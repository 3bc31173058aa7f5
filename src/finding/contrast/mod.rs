//! Finds the smallest request to which two sets of rules reply differently.
//!
//! For a document's code, [`Positions`] come from play. [`Questions`] hold what the first version
//! says of each, so that many second versions can be tried. A [`Pair`] finds the first differences
//! and shrinks them.

mod example;
mod positions;
mod questions;
mod shrink;

pub use self::example::{example_line, joined};
pub use self::positions::{GAMES, Positions};
pub use self::questions::{Questions, requests};

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use self::questions::Subject;
use super::version::{Version, is_refusal};
use super::{Input, Oracle};
use crate::adapter::compare::agrees;
use crate::adapter::op_of;
use crate::base::interrupt;
use crate::code::TRY;
use crate::spec::pattern::equal;

/// So many differences are shrunk, to find a small one.
const ENOUGH_FOUND: usize = 4;
/// The same for a plain search of inputs, which has not put the shortest first.
const ENOUGH_INPUTS: usize = 12;

/// Stands for the reply of code that throws, or never ends.
const FAILS: &str = "the code fails";

/// A request, and the parts of the two replies that differ.
#[derive(Clone, Debug)]
pub struct Contrast {
    pub ask: Value,
    pub first: Value,
    pub second: Value,
    /// The field of a `game.try` that was asked for. Empty for any other operation.
    pub part: &'static str,
}

impl Contrast {
    pub fn second_fails(&self) -> bool {
        self.second.get(FAILS).is_some()
    }

    /// A wrong reply teaches more than an error does.
    fn size(&self) -> (bool, usize) {
        let length = self.ask.to_string().len() + self.first.to_string().len();
        (self.second_fails(), length)
    }
}

pub enum Search {
    /// At least one, and the smallest first.
    Found(Vec<Contrast>),
    /// The versions differ only after draws other than those that an example makes.
    OnlyByChance,
    Nothing,
}

/// Two sets of rules.
pub struct Pair<O> {
    pub first: O,
    pub second: O,
}

impl<O: Oracle> Pair<O> {
    /// Both whole replies, if they differ.
    pub fn replies(&self, ask: &Value) -> Option<Contrast> {
        let (first, second) = (self.first.answer(ask)?, self.second.answer(ask)?);
        let differs = !self.first.agrees(ask, &first, &second);
        differs.then(|| Contrast {
            ask: ask.clone(),
            first,
            second,
            part: "",
        })
    }

    /// The smallest request found, starting from these, that tells the two apart.
    pub fn search_inputs(&self, inputs: impl Iterator<Item = Input>) -> Option<Contrast> {
        let found = inputs.filter_map(|input| self.shrunk(&input, |ask| self.replies(ask)));
        found.take(ENOUGH_INPUTS).min_by_key(Contrast::size)
    }

    /// The contrast of an input's simplest form, if the input has one.
    fn shrunk(
        &self,
        input: &Input,
        contrast: impl Fn(&Value) -> Option<Contrast>,
    ) -> Option<Contrast> {
        contrast(&input.request)?;
        contrast(&self.first.shrink(input, &mut |ask| contrast(ask).is_some()))
    }
}

impl Pair<Version<'_>> {
    /// `questions` must be those of the first version.
    pub fn search(&self, questions: &Questions) -> Search {
        let mut differs_by_chance = false;
        let probes = questions
            .probes
            .iter()
            .take_while(|_| !interrupt::requested());
        let found = probes.filter_map(|probe| {
            let contrast = probe
                .answered_otherwise(&self.second)
                .into_iter()
                .find_map(|question| {
                    let example = probe.as_example(question);
                    differs_by_chance |= example.is_none();
                    example.and_then(|(ask, part)| self.contrast(ask, part))
                })?;
            Some(match &probe.subject {
                Subject::Position(_) => self.shrink_position(contrast, &questions.lists),
                Subject::Request(_, Some(choices)) => self.shrink_draws(contrast, choices),
                Subject::Request(_, None) | Subject::Deal => contrast,
            })
        });
        let mut found = Vec::from_iter(found.take(ENOUGH_FOUND));
        found.sort_by_cached_key(Contrast::size);
        match found.is_empty() {
            false => Search::Found(found),
            true if differs_by_chance => Search::OnlyByChance,
            true => Search::Nothing,
        }
    }

    /// How the replies to a request differ, in those of `parts` that its operation has.
    pub fn contrasts(
        &self,
        ask: &Value,
        parts: &BTreeSet<&'static str>,
    ) -> impl Iterator<Item = Contrast> {
        // After a move, the next seat may be one whose cards were cut away.
        let fits = move |part: &&&str| match op_of(ask) {
            TRY => **part != "legal" || ask["moves"].is_null(),
            _ => part.is_empty(),
        };
        let parts = parts.iter().filter(fits);
        parts.filter_map(|part| self.contrast(ask.clone(), part))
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
