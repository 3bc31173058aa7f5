//! Plays scenarios against a server, over real sockets.
//!
//! A [`Runner`] holds the server, and gives each scenario a `Session`. `session.rs` has the
//! session's state, and the files beside it have its work.

mod addressing;
mod barrier;
mod clock;
mod connect;
mod credentials;
mod ending;
mod expect;
pub mod guards;
mod invariants;
mod mask;
mod order;
mod receive;
mod runner;
mod schedule;
mod send;
mod session;
mod timeline;
mod topics;
mod verdict;
mod wire;

pub use invariants::{Invariants, Log};
pub use mask::Mask;
pub use runner::Runner;
pub use schedule::{Job, run_all};
pub use session::Session;
