//! Cuatrola, as spec/cuatrola.md rules it.

mod bits;
mod blame;
mod by_card;
mod card;
#[cfg(test)]
mod code_tests;
mod deal;
mod engine;
pub mod instruments;
mod match_play;
mod moves;
mod play;
mod proof;
mod protocol;
pub mod reference;
mod seat;
mod study;
mod table;
#[cfg(test)]
mod tests;

pub mod bots;
pub mod solver;

pub use super::spanish::Suit;
pub use bots::{Bot, Bots};
pub use card::{Card, Cards};
pub use deal::Deal;
pub use engine::{Bidding, Cante, Hand, Public, Rules, Stakes, Trick, View};
pub use moves::{Bid, Move, Moves, Outcome, Phase, Reason, Turn};
pub use seat::{Seat, Team};
pub use study::{PUBLISHED_WEAK_HAND_WINS, WEAK_HAND_POINTS};
pub use table::{Cuatrola, CuatrolaTable};
