//! The four games, their server, its simulation, and their own commands and reports.

mod adapter;
mod card_game;
mod plant;
mod sets;
#[cfg(test)]
mod testing;

pub mod checkers;
pub mod cuatrola;
pub mod escoba;
pub mod online;
pub mod parts;
pub mod reports;
#[cfg(feature = "server")]
pub mod server;
pub mod shedding;
#[cfg(feature = "server")]
pub mod simulation;
pub mod spanish;
pub mod translations;

pub use adapter::BuiltIn;
pub use plant::{faults, plant};
