//! Shrinks a request to a game's table as plain JSON. The reference says which forms are sound.

use serde_json::Value;

use crate::adapter::{Operation, op_of};
use crate::base::shrink::json::{Part, parts, without_shared_items};
use crate::base::shrink::{Edit, Shrinker};
use crate::play::Table;

const SHRINKER: Shrinker = Shrinker::in_rounds(2_000);

/// The smallest request that the reference answers, and that still shows a fault.
pub fn shrink_request(
    table: &dyn Table,
    operations: &[Operation],
    request: &Value,
    mut still_fails: impl FnMut(&Value) -> bool,
) -> Value {
    SHRINKER.shrink(
        request.clone(),
        |request| edits(table, operations, request),
        |_, request| {
            let is_sound = matches!(table.referee(&request), Ok(Some(_)));
            (is_sound && still_fails(&request)).then_some(request)
        },
    )
}

fn edits<'a>(
    table: &'a dyn Table,
    operations: &[Operation],
    request: &Value,
) -> Vec<Edit<'a, Value>> {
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
        if let Some(usual) = default_of(operations, request, &number) {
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
fn default_of(operations: &[Operation], request: &Value, number: &Part<'_>) -> Option<u64> {
    let field = number
        .pointer
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '/');
    let (owner, name) = field.rsplit_once('/')?;
    let mut without = request.clone();
    without.pointer_mut(owner)?.as_object_mut()?.remove(name);
    let operation = Operation::named(operations, op_of(request))?;
    let in_full = (operation.tidy_request)(&without).ok()?;
    in_full.pointer(&number.pointer)?.as_u64()
}
