//! The reports of the commands that serve only what is built in.

pub mod find_seed;
pub mod simulate;
pub mod solve;
pub mod stats;
