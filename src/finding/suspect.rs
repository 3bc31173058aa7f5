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
        let (table, mut smallest) = (self.table, shown.clone());
        let is_wrong = match self.is_plainly_wrong(&shown.request, &shown.actual) {
            true => Self::is_plainly_wrong,
            false => Self::is_wrong,
        };
        let mut wrong_reply = |request: &Value| {
            let reply = self.ask(request);
            reply.filter(|reply| is_wrong(self, request, reply))
        };
        let is_special =
            |request: &Value, reply: &Value| table.is_special_case(&table.blame(request, reply));
        loop {
            smallest.request = shrink_request(table, &smallest.request, |request| {
                let reply = wrong_reply(request).filter(|reply| alike(request, reply));
                reply.map(|reply| smallest.actual = reply).is_some()
            });
            if !is_special(&smallest.request, &smallest.actual) {
                return smallest;
            }
            // The same items in another order may show that the fault is a wider one.
            let wider = reordered(table, &smallest.request).find_map(|request| {
                let actual = wrong_reply(&request)?;
                (!is_special(&request, &actual) && alike(&request, &actual))
                    .then_some(Shown { request, actual })
            });
            match wider {
                Some(wider) => smallest = wider,
                None => return smallest,
            }
        }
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
        |_, request| (is_sound(table, &request) && still_fails(&request)).then_some(request),
    )
}

fn is_sound(table: &dyn Table, request: &Value) -> bool {
    matches!(table.referee(request), Ok(Some(_)))
}

fn edits(table: &dyn Table, request: &Value) -> Vec<Edit<'static, Value>> {
    let lists = piles(request);
    let mut edits = Vec::from_iter(lists.iter().flat_map(|list| list.shorter_lists(0)));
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
    edits
}

fn reordered(table: &dyn Table, request: &Value) -> impl Iterator<Item = Value> {
    let exchanges = piles(request).into_iter().flat_map(|list| list.exchanges());
    (exchanges.filter_map(|exchange| exchange(request))).filter(|other| is_sound(table, other))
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
