//! Cuatrola as the harness knows it.

use serde_json::Value;

use super::play::{COVERAGE, RefereedHand, draw};
use super::protocol::{self, Ask, answer, referee};
use super::reference::Reference;
use super::solver::{self, Solver};
use super::{Bots, Rules, blame, bots, by_card, engine};
use crate::adapter::{Adapter, Operation, op_of};
use crate::play::proof::Proof;
use crate::play::study::Study;
use crate::play::{Dealer, Game, Origin, Picture, Playout, Probe, Setting, Stop, Table};
use crate::spec::{Fault, SpecError};

pub struct Cuatrola;

impl Game for Cuatrola {
    fn name(&self) -> &'static str {
        "cuatrola"
    }

    fn operations(&self) -> Vec<Operation> {
        [protocol::operations(), solver::operations()].concat()
    }

    fn complete(&self, adapter: Box<dyn Adapter>) -> Box<dyn Adapter> {
        by_card::with_legal(adapter)
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        &[
            "hand",
            "dealer",
            "trump",
            "trump_card",
            "target",
            "score",
            "hands",
        ]
    }

    fn bots(&self) -> Vec<&str> {
        bots::NAMES.to_vec()
    }

    fn faults(&self) -> Vec<Fault> {
        [engine::FAULTS, bots::FAULTS, solver::FAULTS].concat()
    }

    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        COVERAGE
    }

    fn messages(&self, language: &str) -> Option<&'static str> {
        crate::builtin::parts::locales!(language)
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        Ok(Box::new(CuatrolaTable::read(setting)?))
    }
}

pub struct CuatrolaTable {
    pub rules: Rules,
    pub reference: Reference,
    pub bots: Bots,
    solver: Solver,
}

impl CuatrolaTable {
    pub fn read(setting: &Setting<'_>) -> Result<Self, SpecError> {
        // The engine's reader names what is wrong with a value, before the reference trusts it.
        Rules::read(setting.values)?;
        Ok(Self {
            rules: Rules::read(setting.planted)?,
            reference: Reference::read(setting.values)?,
            bots: Bots::read(setting.planted)?,
            solver: Solver::read(setting.planted)?,
        })
    }

    pub fn probe(&self, ask: &Ask) -> Option<Probe> {
        Some(Probe {
            expected: referee(&self.reference, ask)?,
            request: ask.to_value(),
        })
    }
}

impl Dealer for &CuatrolaTable {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        Ok(Box::new(match origin.record {
            Some(record) => RefereedHand::resumed(self, record).map_err(Stop::bad_record)?,
            None => RefereedHand::dealt(self, origin.seed, origin.seating),
        }))
    }
}

impl Table for CuatrolaTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        Ok(Box::new(self))
    }

    fn answer(&self, request: &Value) -> Result<Value, String> {
        self.solver
            .answer(&self.rules, &self.bots, request)
            .unwrap_or_else(|| answer(&self.rules, &self.bots, &Ask::parse(request)?))
    }

    fn referee(&self, request: &Value) -> Result<Option<Value>, String> {
        match Ask::parse(request) {
            Ok(ask) => Ok(referee(&self.reference, &ask)),
            Err(_)
                if solver::operations()
                    .iter()
                    .any(|known| known.name == op_of(request)) =>
            {
                Ok(None)
            }
            Err(cause) => Err(cause),
        }
    }

    fn blame(&self, request: &Value, actual: &Value) -> String {
        match Ask::parse(request) {
            Ok(ask) => blame::blame(&self.reference, &ask, actual),
            Err(_) => op_of(request),
        }
        .to_owned()
    }

    fn is_special_case(&self, decision: &str) -> bool {
        decision == blame::PARTNER_WINNING
    }

    fn shows_special_case(&self, request: &Value) -> bool {
        match Ask::parse(request) {
            Ok(Ask::Legal(at)) => blame::partner_is_winning(&self.reference, &at),
            Ok(Ask::Allows(ask)) => blame::partner_is_winning(&self.reference, &ask.position),
            _ => false,
        }
    }

    fn draw(&self, request: &Value) -> Option<Picture> {
        draw(&self.reference, &Ask::parse(request).ok()?)
    }

    fn proof(&self) -> Option<&dyn Proof> {
        Some(self)
    }

    fn study(&self) -> Option<&dyn Study> {
        Some(self)
    }
}
