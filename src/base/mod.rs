//! What knows nothing of rules or games: text, errors, chance, jobs, shrinking and child processes.

mod dice;
mod seed;

pub mod command_line;
pub mod error;
pub mod interrupt;
pub mod jobs;
pub mod process;
pub mod selection;
pub mod shrink;
pub mod sockets;
pub mod statistics;
pub mod text;

pub use dice::Dice;
#[cfg(feature = "builtin")]
pub use dice::stream;
pub use seed::Seed;
