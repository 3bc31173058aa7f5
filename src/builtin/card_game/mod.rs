//! What Escoba and the shedding games share: a hand whose moves are listed with a reason, which an
//! engine and a reference play side by side, and bots that move from a view.
//!
//! A game implements [`Progress`] and [`Refereed`] on its hand, and gives a [`Listing`].

mod hand;
mod listing;
pub mod protocol;
mod side;

pub use hand::{Hand, Refereed};
pub use listing::{Listing, VariantName};
pub use side::Progress;

/// The size of a seed's table: by arithmetic and not by dice, since a seed's deal must outlast releases.
pub fn players_of_seed(table_sizes: &[usize], seed: u64) -> usize {
    table_sizes[(seed % table_sizes.len() as u64) as usize]
}
