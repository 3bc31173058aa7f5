//! The commands that serve only Cuatrola: `solve`, `daily`, `find-seed` and its own statistics.

pub mod find_seed;
pub mod solve;
pub mod stats;

/// As `--game` takes it.
pub const NAME: &str = "cuatrola";
