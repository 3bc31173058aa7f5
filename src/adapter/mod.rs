//! The JSON-lines protocol of docs/adapters.md, and the [`Child`] that speaks it over a pipe.

mod child;
pub mod compare;
mod connection;
mod early;
mod operation;
mod pipes;
mod program;
mod schema;
mod serve;
mod tail;
#[cfg(test)]
mod tests;
mod trouble;

pub mod protocol;

use std::time::Duration;

use serde_json::Value;

pub use crate::base::text::excerpt;
pub use child::{Child, Greeting};
pub use operation::{Operation, op_of, parse_request, to_reply};
pub use program::{Offers, Program};
pub use schema::schema;
pub use serve::serve;
pub use trouble::{StartError, Trouble, TroubleKind};

/// How long a reply may take, unless `--timeout` says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

/// An implementation under test. Requests hold `op` and no `id`, and replies hold no `id`.
pub trait Adapter: Send {
    fn name(&self) -> &str;

    /// The operations that it implements.
    fn ops(&self) -> &[String];

    fn offers(&self, op: &str) -> bool {
        self.ops().iter().any(|listed| listed == op)
    }

    /// The bots that a `NAME.move` request may ask for in its `bot` field.
    fn bots(&self) -> &[String];

    /// Whether its `game.play` takes `players`.
    fn seats_players(&self) -> bool {
        false
    }

    /// Queues a request. Never blocks, however many are waiting.
    fn submit(&mut self, request: &Value);

    /// The oldest reply not yet collected. A refusal is a reply: see [`refusal`].
    /// After one trouble the adapter is shut, and every later call gives the same trouble.
    ///
    /// # Panics
    /// If no request is waiting for its reply.
    fn collect(&mut self) -> Result<Value, Trouble>;

    /// One round trip. Every earlier reply must have been collected.
    fn ask(&mut self, request: &Value) -> Result<Value, Trouble> {
        self.submit(request);
        self.collect()
    }
}

/// The reason given, if this reply refuses its request.
pub fn refusal(reply: &Value) -> Option<&str> {
    reply.get("error").and_then(Value::as_str)
}
