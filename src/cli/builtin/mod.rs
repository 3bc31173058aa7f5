//! The arguments of the commands that serve only what is built in.

pub mod adapter;
pub mod bench;
pub mod daily;
pub mod find_seed;
pub mod serve;
pub mod solve;
