//! A game whose every fact is a constant.

use crate::adapter::Operation;
use crate::play::{Game, Setting, Table};
use crate::spec::{Fault, Spec, SpecError};

/// A variant's name, and the text of its file if the name is a path.
pub type VariantName<'a> = (&'a str, Option<&'a str>);
type ReadTable = fn(&Setting<'_>, Option<VariantName<'_>>) -> Result<Box<dyn Table>, SpecError>;

/// Each field is the method of [`Game`] that has its name.
pub struct Listing {
    pub name: &'static str,
    pub operations: fn() -> Vec<Operation>,
    pub bots: &'static [&'static str],
    pub faults: &'static [Fault],
    pub coverage: &'static [(&'static str, &'static str)],
    pub messages: fn(&str) -> Option<&'static str>,
    pub setup_keys: &'static [&'static str],
    pub table: ReadTable,
    pub variants: fn(&Spec) -> Vec<String>,
    pub check_hands: u64,
}

impl Game for Listing {
    fn name(&self) -> &str {
        self.name
    }

    fn operations(&self) -> Vec<Operation> {
        (self.operations)()
    }

    fn bots(&self) -> Vec<&str> {
        self.bots.to_vec()
    }

    fn faults(&self) -> Vec<Fault> {
        self.faults.to_vec()
    }

    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        self.coverage
    }

    fn messages(&self, language: &str) -> Option<&'static str> {
        (self.messages)(language)
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        (self.table)(setting, None)
    }

    fn variant_table(
        &self,
        setting: &Setting<'_>,
        name: &str,
        text: Option<&str>,
    ) -> Result<Box<dyn Table>, SpecError> {
        (self.table)(setting, Some((name, text)))
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        self.setup_keys
    }

    fn variants(&self, spec: &Spec) -> Vec<String> {
        (self.variants)(spec)
    }

    fn check_hands(&self) -> u64 {
        self.check_hands
    }
}
