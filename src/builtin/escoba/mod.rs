//! Escoba, traditional and in Z_m, as spec/escoba.md rules it.
//!
//! The engine and the reference are two [`position::Reading`]s of that document.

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
mod side;
mod study;
mod table;
#[cfg(test)]
mod tests;

use crate::adapter::Operation;
use crate::play::{Game, Setting, Table};
use crate::spec::{Fault, SpecError};

struct Escoba;

pub fn game() -> Option<&'static dyn Game> {
    Some(&Escoba)
}

impl Game for Escoba {
    fn name(&self) -> &'static str {
        "escoba"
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
        Ok(Box::new(table::EscobaTable::new(setting)?))
    }

    fn check_hands(&self) -> u64 {
        5_000
    }
}
