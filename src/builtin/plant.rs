//! `--plant`: a wrong value or a named fault, given only to the implementation under test.

use crate::play;
use crate::spec::{Fault, Spec, SpecError, Values};

/// Every game's faults, and `more` from the layers above.
pub fn faults(more: &[Fault]) -> Vec<Fault> {
    let of_games = play::all().flat_map(|game| game.faults());
    of_games.chain(more.iter().copied()).collect()
}

/// `values` with each `ID=VALUE` or `ID=FAULT` applied.
pub fn plant(
    spec: &Spec,
    values: &Values,
    plants: &[String],
    more_faults: &[Fault],
) -> Result<Values, SpecError> {
    let faults = faults(more_faults);
    plants.iter().try_fold(values.clone(), |values, plant| {
        let (id, value) = plant.split_once('=').unwrap_or((plant, ""));
        let names: Vec<&str> = faults
            .iter()
            .filter(|fault| fault.decision.eq_ignore_ascii_case(id.trim()))
            .map(|fault| fault.name)
            .collect();
        match names.iter().find(|n| n.eq_ignore_ascii_case(value.trim())) {
            Some(name) => Ok(values.with_fault(name)),
            None => values.with(spec, plant).map_err(|mut error| {
                if !names.is_empty() {
                    error.cause += &format!("; its named faults are {}", names.join(", "));
                }
                error
            }),
        }
    })
}
