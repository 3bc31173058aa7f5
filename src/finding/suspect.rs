//! The program at fault, asked again to confirm and to shrink what it got wrong.

use serde_json::{Value, json};

use super::Mismatch;
use crate::adapter::compare::agrees;
use crate::adapter::{Adapter, Program, op_of};
use crate::base::shrink::json::{Part, parts, without_shared_items};
use crate::base::shrink::{Edit, Shrinker};
use crate::play::Table;

const SHRINKER: Shrinker = Shrinker::in_rounds(2_000);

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

/// The smallest request that the reference answers, and that still shows a fault.
pub fn shrink_request(
    table: &dyn Table,
    request: &Value,
    mut still_fails: impl FnMut(&Value) -> bool,
) -> Value {
    SHRINKER.shrink(
        request.clone(),
        |request| edits(table, request),
        |_, request| {
            let is_sound = matches!(table.referee(&request), Ok(Some(_)));
            (is_sound && still_fails(&request)).then_some(request)
        },
    )
}

fn edits<'a>(table: &'a dyn Table, request: &Value) -> Vec<Edit<'a, Value>> {
    let lists = piles(request);
    let mut edits: Vec<_> = lists
        .iter()
        .flat_map(|list| list.shorter_lists(0))
        .collect();
    edits.extend(without_shared_items(&lists));
    edits.extend(
        open_parts(request, Value::is_string)
            .iter()
            .flat_map(Part::shorter_texts),
    );
    for number in open_parts(request, Value::is_number) {
        if let Some(usual) = default_of(table, request, &number) {
            edits.extend(number.plainer_numbers(usual));
        }
    }
    let mut edits: Vec<Edit<'a, Value>> = edits;
    // The same items in another order may show that the fault is a wider one.
    for exchange in lists.iter().flat_map(Part::exchanges) {
        edits.push(Box::new(move |request| {
            let other = exchange(request).filter(|_| table.shows_special_case(request))?;
            (!table.shows_special_case(&other)).then_some(other)
        }));
    }
    edits
}

/// All but the variant, which says by which rules the rest is asked.
fn open_parts(request: &Value, is_wanted: fn(&Value) -> bool) -> Vec<Part<'_>> {
    let mut parts = parts(request, is_wanted);
    parts.retain(|part| !part.field.starts_with("/variant"));
    parts
}

/// The lists of such things as cards and moves. One of numbers or of lists has an item for each seat.
fn piles(request: &Value) -> Vec<Part<'_>> {
    open_parts(request, |value| {
        value[0].is_string() || value[0].is_object()
    })
}

/// What a number would be if its field were left out. One that must be given is left as it is:
/// nothing says that another value is simpler, or that a game can reach it.
fn default_of(table: &dyn Table, request: &Value, number: &Part<'_>) -> Option<u64> {
    let field = number
        .pointer
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '/');
    let (owner, name) = field.rsplit_once('/')?;
    let mut without = request.clone();
    without.pointer_mut(owner)?.as_object_mut()?.remove(name);
    let operation = table
        .operations()
        .into_iter()
        .find(|known| known.name == op_of(request))?;
    let in_full = (operation.tidy_request)(&without).ok()?;
    in_full.pointer(&number.pointer)?.as_u64()
}
