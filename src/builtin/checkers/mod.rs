//! Checkers under American rules, as spec/checkers.md states them.
//!
//! [`engine`] plays on bit sets, [`reference`] reads the document plainly, and [`sides`] puts both
//! under the referee. [`judge`] and [`blame`] name the decision behind a wrong move or reply.

mod answers;
mod blame;
mod board;
mod bots;
mod coverage;
mod decisions;
mod engine;
mod faults;
mod fen;
mod judge;
mod notation;
mod operations;
mod outcome;
mod pdn;
mod phrases;
mod picture;
mod play;
mod reference;
mod reference_replies;
mod rules;
mod setups;
mod sides;
mod table;
#[cfg(test)]
mod tests;

use self::table::CheckersTable;
use crate::adapter::Operation;
use crate::play::{Game, Imports, Record, Setting, Table};
use crate::spec::{Fault, SpecError};

const NAME: &str = "checkers";

pub struct Checkers;

impl Game for Checkers {
    fn name(&self) -> &'static str {
        NAME
    }

    fn operations(&self) -> Vec<Operation> {
        operations::all()
    }

    fn bots(&self) -> Vec<&str> {
        bots::Bot::NAMES.to_vec()
    }

    fn faults(&self) -> Vec<Fault> {
        faults::FAULTS.to_vec()
    }

    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        coverage::NAMES
    }

    fn messages(&self, language: &str) -> Option<&'static str> {
        phrases::messages(language)
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        Ok(Box::new(CheckersTable::new(setting)?))
    }

    fn check_hands(&self) -> u64 {
        200
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        &["fen", "quiet", "tags"]
    }

    fn extension(&self) -> Option<&'static str> {
        Some("pdn")
    }

    fn import<'a>(&self, file: &'a str, text: &'a str) -> Option<Imports<'a>> {
        pdn::is_pdn(file, text).then(|| Box::new(pdn::Games::new(file, text)) as Imports<'a>)
    }

    fn export(&self, record: &Record) -> Option<String> {
        Some(pdn::write(record))
    }
}
