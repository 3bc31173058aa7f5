//! A game under one set of rules.

use serde_json::{Value, json};

use super::dealer::Dealer;
use super::picture::Picture;
use super::proof::Proof;
use super::stop::Stop;
use super::study::Study;
use super::tree::Tree;
use crate::adapter::op_of;

/// A game under one [`Setting`](super::Setting). It must deal. If it also answers single
/// requests, an outside engine can be asked those, and a fault can be shrunk to one of them.
pub trait Table: Send + Sync {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop>;

    /// The reply of the engine or a bot. An error refuses the request.
    fn answer(&self, _request: &Value) -> Result<Value, String> {
        Err("this game answers no single request".to_owned())
    }

    /// The same as an adapter would send it: a refusal is a reply too.
    fn reply(&self, request: &Value) -> Value {
        (self.answer(request)).unwrap_or_else(|reason| json!({ "error": reason }))
    }

    /// The reply of the reference, or `None` for an operation on which it has no opinion.
    /// To `NAME.move` it replies `{"legal": [...]}`, the moves that a bot may choose from.
    fn referee(&self, _request: &Value) -> Result<Option<Value>, String> {
        Ok(None)
    }

    /// The decision broken by `actual`, a reply that differs from the reference's.
    /// For `NAME.move`, `actual` holds the illegal `move`.
    fn blame(&self, request: &Value, _actual: &Value) -> String {
        op_of(request).to_owned()
    }

    /// Whether a fault blamed on this decision may be a wider one, which shrinking then uncovers.
    /// Any other keeps its decision while it is shrunk, so that one fault cannot hide another.
    fn is_special_case(&self, _decision: &str) -> bool {
        false
    }

    /// Whether such a decision has a say in this position, and might have none if its cards lay
    /// in another order.
    fn shows_special_case(&self, _request: &Value) -> bool {
        false
    }

    /// The position in a request, for a report.
    fn draw(&self, _request: &Value) -> Option<Picture> {
        None
    }

    fn proof(&self) -> Option<&dyn Proof> {
        None
    }

    fn study(&self) -> Option<&dyn Study> {
        None
    }

    fn tree(&self) -> Option<&dyn Tree> {
        None
    }
}
