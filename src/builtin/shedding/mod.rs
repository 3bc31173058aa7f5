//! Shedding games: one engine, as spec/shedding.md rules it, and variants that are data.
//!
//! [`file`] reads a [`variant::Variant`]. The engine and the reference each implement
//! [`position::SheddingRules`] under that variant.

mod blame;
mod bots;
mod card;
mod decisions;
mod endless;
mod engine;
mod faults;
mod file;
mod narration;
mod play;
mod position;
mod protocol;
mod reference;
mod registry;
mod rules;
mod setup;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod variant;

use super::card_game::Listing;

pub const GAME: Listing = Listing {
    name: "shedding",
    operations: protocol::operations,
    bots: &bots::Bot::NAMES,
    faults: faults::FAULTS,
    coverage: &play::COVERAGE,
    messages: |language| super::parts::locales!(language),
    setup_keys: &["players", "hands", "top", "stock", "reshuffles"],
    table: |setting, variant| Ok(Box::new(table::SheddingTable::new(setting, variant)?)),
    variants: |spec| spec.variant_files().into_keys().collect(),
    check_hands: 2_000,
};
