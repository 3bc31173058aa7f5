//! How `perft` walks a game's tree. Positions and moves cross this trait in the game's notation.

use serde_json::Value;

use super::Probe;

/// Far beyond any tree that can be counted, and a bound on the recursion.
pub const MAX_DEPTH: u32 = 64;

pub trait Tree: Sync {
    /// A position as a user wrote it, in standard notation. `None` is the start of the game.
    fn root(&self, position: Option<&str>) -> Result<String, String>;

    /// The engine's number of move sequences of this length. Every position that this trait takes
    /// is one that it gave.
    fn count(&self, position: &str, depth: u32) -> u64;

    /// Each of the engine's moves, with the position that it leads to.
    fn branches(&self, position: &str) -> Vec<(String, String)>;

    /// The request for [`Tree::count`], to which an engine replies `{"nodes": N}`.
    fn count_request(&self, position: &str, depth: u32) -> Value;

    /// What to ask an outside engine about the moves of one position.
    /// `wanted` says whether it offers an operation.
    fn probes(&self, position: &str, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe>;
}
