//! How `prove` visits every input of a game's rules.

use serde_json::Value;

use super::Probe;

/// One operation's inputs, cut into slices that can be visited in any order, on any machine.
#[derive(Clone, Debug)]
pub struct Domain {
    pub op: &'static str,
    /// What the inputs are, for a reader.
    pub summary: &'static str,
    pub slices: u64,
}

pub trait Proof: Sync {
    /// The first domain is the one whose inputs the report calls positions.
    fn domains(&self) -> Vec<Domain>;

    /// Compares the built-in engine with the reference on one slice, and returns how many inputs it
    /// visited. For each that differs, `mismatch` gets a function that builds its request.
    fn compare(
        &self,
        domain: usize,
        slice: u64,
        quick: bool,
        mismatch: &mut dyn FnMut(&dyn Fn() -> Value),
    ) -> u64;

    /// The same inputs, as requests for an outside engine.
    fn probes(&self, domain: usize, slice: u64, quick: bool) -> Vec<Probe>;
}
