//! `--plant`: a wrong value or a named fault, given only to the implementation under test.

use super::Project;
use crate::spec::{SpecError, Values};

impl Project {
    /// `values` with each `ID=VALUE` or `ID=FAULT` applied.
    pub fn plant(&self, values: &Values, plants: &[String]) -> Result<Values, SpecError> {
        let faults = self.built_ins.faults();
        plants.iter().try_fold(values.clone(), |values, plant| {
            let (id, value) = plant.split_once('=').unwrap_or((plant, ""));
            let names: Vec<&str> = faults
                .iter()
                .filter(|fault| fault.decision.eq_ignore_ascii_case(id.trim()))
                .map(|fault| fault.name)
                .collect();
            match names.iter().find(|n| n.eq_ignore_ascii_case(value.trim())) {
                Some(name) => Ok(values.with_fault(name)),
                None => values.with(&self.spec, plant).map_err(|mut error| {
                    if !names.is_empty() {
                        error.cause += &format!("; its named faults are {}", names.join(", "));
                    }
                    error
                }),
            }
        })
    }
}
