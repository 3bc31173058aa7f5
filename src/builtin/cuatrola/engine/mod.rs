//! The fast engine: bit sets and tables, with no allocation during play.
//!
//! [`Rules`] holds what the document says, and a [`Hand`] is played under it.

mod bidding;
mod cante;
mod faults;
mod hand;
mod public;
mod rules;
mod score;
mod trick;

pub use bidding::Bidding;
pub use cante::{Cante, CanteRound};
pub use faults::FAULTS;
pub use hand::{Hand, View};
pub use public::Public;
pub use rules::Rules;
pub use score::{Stakes, Takings};
pub use trick::Trick;
