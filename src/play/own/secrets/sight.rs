//! What `rule.view` lets one viewer know of one position.

use serde_json::Value;

use super::pieces::{Piece, altered};
use super::redeal::may_be_secret;
use crate::code::Machine;
use crate::spec::pattern::equal;

pub struct Sight<'a> {
    /// One that may be asked about made-up positions, which must not count as coverage.
    pub machine: &'a Machine,
    pub viewer: Option<usize>,
    pub position: &'a Value,
    pub allowed: &'a Value,
}

impl Sight<'_> {
    pub fn who(&self) -> String {
        (self.viewer).map_or("a spectator".to_owned(), |seat| format!("seat {seat}"))
    }

    /// The viewer's view of another position. None if the code cannot make sense of it.
    pub fn of(&self, other: &Value) -> Option<Value> {
        let other = self.machine.position(other).ok()?;
        self.machine.view(&other, self.viewer).ok()
    }

    /// Whether another position obeys every `rule.always`, and looks the same to the viewer.
    pub fn mistakes(&self, other: &Value) -> bool {
        let looks_alike = |other| {
            let view = self.machine.view(&other, self.viewer);
            view.is_ok_and(|view| view == *self.allowed)
                && matches!(self.machine.broken_always(&other), Ok(None))
        };
        self.machine.position(other).is_ok_and(looks_alike)
    }

    pub fn hides_any(&self, pieces: &[Piece<'_>]) -> bool {
        (pieces.iter()).any(|piece| may_be_secret(piece, self) && self.hides(piece, pieces))
    }

    /// A view may give a piece in other words. It is hidden only if changing it changes nothing.
    pub fn hides(&self, piece: &Piece<'_>, pieces: &[Piece<'_>]) -> bool {
        let is_copy = |other: &&Piece<'_>| match piece.is_distinctive() {
            true => other.value == piece.value,
            false => other.pointer == piece.pointer,
        };
        let mut other = self.position.clone();
        for copy in pieces.iter().filter(is_copy) {
            if let Some(value) = other.pointer_mut(&copy.pointer) {
                *value = altered(value);
            }
        }
        self.of(&other).as_ref() == Some(self.allowed)
    }
}

/// Whether a view has a plain value, such as a number, where the position has it.
pub fn stands_in_place(shown: &Value, piece: &Piece<'_>) -> bool {
    let is_same = |other: &Value| equal(other, piece.value);
    let is_there = match piece.list() {
        Some(list) => (shown.pointer(list).and_then(Value::as_array))
            .is_some_and(|items| items.iter().any(is_same)),
        None => shown.pointer(&piece.pointer).is_some_and(is_same),
    };
    is_there && !is_blank(piece.value)
}

/// What an engine may put in the place of something that it hides.
pub fn is_blank(value: &Value) -> bool {
    value == false || value == "" || matches!(value.as_f64(), Some(0.0 | -1.0))
}
