//! Plays scenarios against a server, over real sockets.
//!
//! A [`Runner`] holds the server, and gives each scenario a [`Session`], which takes its steps. The
//! session has a `Network` of clients, and a `Pacer` that says when the server has caught up with
//! them. The network keeps the `Time`, and shows all that passes to the `Evidence`.

mod barrier;
mod client;
mod clock;
mod connect;
mod credentials;
mod evidence;
mod expect;
pub mod guards;
mod intake;
mod invariants;
mod lookout;
mod mask;
mod network;
mod onlooker;
mod order;
mod pacer;
mod runner;
mod schedule;
mod send;
mod session;
mod setting;
mod silences;
mod timeline;
mod topics;
mod wire;

pub use invariants::{Invariants, Log};
pub use mask::Mask;
pub use network::Network;
pub use onlooker::{Onlooker, seating};
pub use runner::{Ground, Runner};
pub use schedule::{Job, run_all};
pub use session::Session;
