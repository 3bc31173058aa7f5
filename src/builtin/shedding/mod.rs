//! Shedding games: one engine, as spec/shedding.md rules it, and variants that are data.
//!
//! [`file`] reads a [`variant::Variant`]. The engine and the reference are two
//! [`position::Reading`]s of the document under that variant.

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
mod side;
mod table;
#[cfg(test)]
mod tests;
mod variant;

use crate::adapter::Operation;
use crate::play::{Game, Setting, Table};
use crate::spec::{Fault, Spec, SpecError};

struct Shedding;

pub fn game() -> Option<&'static dyn Game> {
    Some(&Shedding)
}

impl Game for Shedding {
    fn name(&self) -> &'static str {
        "shedding"
    }

    fn operations(&self) -> Vec<Operation> {
        protocol::operations()
    }

    fn bots(&self) -> Vec<&str> {
        bots::Bot::NAMES.to_vec()
    }

    fn faults(&self) -> Vec<Fault> {
        faults::FAULTS.to_vec()
    }

    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        &play::COVERAGE
    }

    fn messages(&self, language: &str) -> Option<&'static str> {
        super::parts::locales!(language)
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        Ok(Box::new(table::SheddingTable::new(setting)?))
    }

    fn variants(&self, spec: &Spec) -> Vec<String> {
        spec.variant_files().into_keys().collect()
    }

    fn check_hands(&self) -> u64 {
        2_000
    }
}
