//! The program at fault, asked again to confirm and to shrink what it got wrong.

use serde_json::{Value, json};

use super::Mismatch;
use crate::adapter::compare::agrees;
use crate::adapter::{Adapter, Program, op_of};
use crate::play::Table;

/// A request with a wrong reply.
#[derive(Clone)]
pub struct Shown {
    pub request: Value,
    pub actual: Value,
}

/// The program at fault, started afresh to be asked again.
pub struct Suspect<'a> {
    pub table: &'a dyn Table,
    program: Option<&'a Program>,
    adapter: Option<Option<Box<dyn Adapter>>>,
}

impl<'a> Suspect<'a> {
    /// With no program, it is the built-in engine.
    pub fn new(table: &'a dyn Table, program: Option<&'a Program>) -> Self {
        Self {
            table,
            program,
            adapter: None,
        }
    }

    /// `None` once the program has broken down. That is no new finding: a shrunk position may be
    /// one that no game reaches.
    pub fn ask(&mut self, request: &Value) -> Option<Value> {
        match self.program {
            Some(program) => self
                .adapter
                .get_or_insert_with(|| program.start().ok())
                .as_mut()?
                .ask(request)
                .ok(),
            None => Some(
                self.table
                    .answer(request)
                    .unwrap_or_else(|reason| json!({ "error": reason })),
            ),
        }
    }

    fn is_wrong(&self, request: &Value, reply: &Value) -> bool {
        matches!(self.table.referee(request), Ok(Some(expected)) if !agrees(op_of(request), &expected, reply))
    }

    /// Wrong in more than its reason. Such a position shows a fault better, so shrinking keeps to it.
    pub fn is_plainly_wrong(&self, request: &Value, reply: &Value) -> bool {
        let mut reply = reply.clone();
        reply.as_object_mut().map(|fields| fields.remove("reason"));
        self.is_wrong(request, &reply)
    }

    pub fn confirm(&mut self, mismatch: &Mismatch) -> Option<Shown> {
        let request = mismatch.request.clone()?;
        let actual = match &mismatch.actual {
            Some(actual) => actual.clone(),
            None => self
                .ask(&request)
                .filter(|reply| self.is_wrong(&request, reply))?,
        };
        Some(Shown { request, actual })
    }

    /// The smallest request whose reply is still wrong, and wrong in the way that `alike` wants.
    pub fn shrink(
        &mut self,
        shown: &Shown,
        mut alike: impl FnMut(&Value, &Value) -> bool,
    ) -> Shown {
        let mut actual = shown.actual.clone();
        let is_wrong = match self.is_plainly_wrong(&shown.request, &shown.actual) {
            true => Self::is_plainly_wrong,
            false => Self::is_wrong,
        };
        let request = shrink_request(self.table, &shown.request, |request| {
            let wrong = self
                .ask(request)
                .filter(|reply| is_wrong(self, request, reply) && alike(request, reply));
            wrong.map(|reply| actual = reply).is_some()
        });
        Shown { request, actual }
    }
}

/// The smallest request that still shows a fault.
pub fn shrink_request(
    table: &dyn Table,
    request: &Value,
    mut still_fails: impl FnMut(&Value) -> bool,
) -> Value {
    let simpler = |request: &Value| table.simpler(request);
    crate::base::shrink::shrink(request.clone(), simpler, |_, request| {
        still_fails(&request).then_some(request)
    })
}
