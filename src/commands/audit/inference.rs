//! Finds the deductions of bots that a change of rule breaks, or newly allows.

use serde::Serialize;

use super::trials::Trials;
use crate::base::Seed;
use crate::play::Table;
use crate::play::study::Study;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Soundness {
    Unsound,
    /// The old rules had a counter-example, and no seed gives one under the new.
    NewlySound,
}

#[derive(Debug, Serialize)]
pub struct InferenceChange {
    pub inference: &'static str,
    pub becomes: Soundness,
    /// A hand in which it is false: under the new rules if unsound, else under the old.
    pub seed: Seed,
    pub story: String,
    /// None if that hand is of documents that are not on disk.
    pub reproduce: Option<String>,
}

/// `None` if the game lists no inferences.
pub fn compare(old: &dyn Table, new: &dyn Table, trials: &Trials) -> Option<Vec<InferenceChange>> {
    let (old, new) = (old.study()?, new.study()?);
    if new.inferences().is_empty() {
        return None;
    }
    let refuted = counter_examples(old, trials)
        .into_iter()
        .zip(counter_examples(new, trials));
    let changes = new
        .inferences()
        .into_iter()
        .zip(refuted)
        .filter_map(|(inference, refuted)| {
            let (becomes, (seed, story)) = match refuted {
                (None, Some(shown)) => (Soundness::Unsound, shown),
                (Some(shown), None) => (Soundness::NewlySound, shown),
                _ => return None,
            };
            Some(InferenceChange {
                inference,
                becomes,
                seed,
                story,
                reproduce: None,
            })
        });
    Some(changes.collect())
}

/// For each inference, the first seed that refutes it.
fn counter_examples(study: &dyn Study, trials: &Trials) -> Vec<Option<(Seed, String)>> {
    let mut first = vec![None; study.inferences().len()];
    trials.run(
        || (),
        |(), seed| study.refute(seed),
        |seed, refutations| {
            for refutation in refutations {
                first[refutation.inference].get_or_insert((Seed(seed), refutation.story));
            }
        },
    );
    first
}
