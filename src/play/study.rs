//! How `audit` measures a game under one set of rules.
//!
//! Every game gets paired play and a search for a differing position through its `Table` alone.
//! A [`Study`] adds what only the game knows.

use serde::Serialize;
use serde_json::Value;

use crate::spec::Values;

pub trait Study: Sync {
    /// Plays one trial. A figure that does not apply to it is left out.
    fn observe(&self, seed: u64) -> Vec<Observation>;

    /// Figures known from elsewhere, to show beside ours.
    fn benchmarks(&self) -> Vec<Benchmark> {
        Vec::new()
    }

    /// What a bot might deduce from the play of others, whether or not these rules justify it.
    fn inferences(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The inferences that the fuzz case of this seed shows to be false.
    fn refute(&self, _seed: u64) -> Vec<Refutation> {
        Vec::new()
    }

    /// Compares the legal moves under these rules and under `other`, on every input.
    fn census(&self, _other: &Values) -> Option<Census> {
        None
    }
}

/// One figure from one seeded trial. `audit` averages each name over many seeds.
#[derive(Clone, Debug)]
pub struct Observation {
    pub name: String,
    pub value: f64,
    /// The value is 0 or 1, and its mean is shown as a percentage.
    pub is_share: bool,
}

impl Observation {
    pub fn amount(name: impl Into<String>, value: f64) -> Self {
        Self {
            name: name.into(),
            value,
            is_share: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Benchmark {
    /// The name of the [`Observation`] that it belongs beside.
    pub figure: String,
    pub value: f64,
    /// Where it comes from: "published by baza", "exactly 500/15504".
    pub origin: String,
}

#[derive(Clone, Debug)]
pub struct Refutation {
    /// An index into [`Study::inferences`].
    pub inference: usize,
    /// Who played what, holding what.
    pub story: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Census {
    pub inputs: u64,
    /// Inputs on which the legal moves differ.
    pub differing: u64,
    pub differing_in_reason_only: u64,
    /// The request with the fewest cards or pieces among those that differ.
    #[serde(skip)]
    pub smallest: Option<Value>,
}
