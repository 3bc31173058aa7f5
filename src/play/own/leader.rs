//! An engine that lists no moves is led by the documents' code.

use std::cell::OnceCell;

use crate::code::{CodeError, Machine, RuleCode};

pub struct Leader {
    code: RuleCode,
    /// Apart from the judge's, since choosing a move is no coverage.
    machine: OnceCell<Machine>,
}

impl Leader {
    pub fn new(code: &RuleCode) -> Self {
        Self {
            code: code.clone(),
            machine: OnceCell::new(),
        }
    }

    pub fn machine(&self) -> Result<&Machine, CodeError> {
        if let Some(machine) = self.machine.get() {
            return Ok(machine);
        }
        let machine = self.code.machine()?;
        machine.set_strict(false);
        Ok(self.machine.get_or_init(|| machine))
    }
}
