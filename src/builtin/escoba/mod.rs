//! Escoba, traditional and in Z_m, as spec/escoba.md rules it.
//!
//! The engine and the reference each implement [`position::EscobaRules`].

mod blame;
mod bots;
mod card;
mod decisions;
mod engine;
mod faults;
mod narration;
mod play;
mod position;
mod protocol;
mod reference;
mod rules;
mod setup;
mod state;
mod study;
mod table;
#[cfg(test)]
mod tests;

use super::card_game::Listing;

pub const GAME: Listing = Listing {
    name: "escoba",
    operations: protocol::operations,
    bots: &bots::Bot::NAMES,
    faults: faults::FAULTS,
    coverage: &play::COVERAGE,
    messages: |language| super::parts::locales!(language),
    setup_keys: &[
        "players",
        "dealer",
        "hands",
        "table",
        "stock",
        "score",
        "hands_played",
    ],
    table: |setting, _| Ok(Box::new(table::EscobaTable::new(setting)?)),
    variants: |_| Vec::new(),
    check_hands: 5_000,
};
