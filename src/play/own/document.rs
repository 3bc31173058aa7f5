//! A document with a `rule.start` is a whole game, and plays with no engine.

use std::sync::Arc;
use std::time::Duration;

use super::varying::{Rulebook, Ruleset};
use super::{RANDOM, SETUP_KEYS, alone, line_up};
use crate::adapter::protocol;
use crate::code::{Coverage, Machine, RuleKind};
use crate::play::{Dealer, Game, Origin, Playout, Sampling, Setting, Stop, Table};
use crate::spec::SpecError;

pub struct DocumentGame {
    pub name: String,
    pub has_outside_bot: bool,
}

impl Game for DocumentGame {
    fn name(&self) -> &str {
        &self.name
    }

    fn move_op(&self) -> String {
        protocol::MOVE.to_owned()
    }

    fn bots(&self) -> Vec<&str> {
        vec![RANDOM]
    }

    /// Whatever `--plant` changed is played: there is nothing else to hold it to.
    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        let rulebook = Rulebook::new(setting.spec, setting.planted, |code| {
            code.has(RuleKind::Start)
        })?;
        if rulebook.usual.code.is_none() {
            return Err(SpecError::new(
                &self.name,
                0,
                "the documents have no `rule.start`",
            ));
        }
        Ok(Box::new(DocumentTable {
            rulebook,
            has_outside_bot: self.has_outside_bot,
        }))
    }

    fn check_hands(&self) -> u64 {
        1000
    }

    fn sampling(&self) -> Sampling {
        Sampling {
            first: 4,
            one_in: 512,
            inspects_records: true,
            consults_bot: self.has_outside_bot,
            branches_cheaply: true,
        }
    }

    fn has_notation(&self) -> bool {
        false
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        &SETUP_KEYS
    }
}

struct DocumentTable {
    rulebook: Rulebook,
    has_outside_bot: bool,
}

impl Table for DocumentTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        self.rulebook.dealer(|rules| {
            let code = rules.code.as_ref().expect("the table was made of code");
            Ok(Box::new(DocumentDealer {
                table: self,
                machine: code.machine()?,
                rules,
            }))
        })
    }
}

struct DocumentDealer<'a> {
    table: &'a DocumentTable,
    rules: Arc<Ruleset>,
    machine: Machine,
}

impl Dealer for DocumentDealer<'_> {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        let line_up = line_up(origin, self.table.has_outside_bot);
        let Ruleset { seats, values, .. } = &*self.rules;
        alone::deal(&self.machine, origin, line_up, *seats, values.clone())
    }

    fn code_coverage(&self) -> Option<Coverage> {
        self.machine.take_coverage().ok()
    }

    fn time_by_decision(&self) -> Vec<(String, Duration)> {
        self.machine.time_by_decision()
    }
}
