//! What crosses a connection, as docs/built-in.md describes it.

mod event;
mod refusal;
mod request;

use serde::{Deserialize, Serialize};

pub use event::*;
pub use refusal::Refusal;
pub use request::{Control, Incoming, Message, RankingOrder, Request, Tag};

/// Milliseconds: since 1970 on the wall clock, since the start on a virtual one.
pub type Millis = u64;

pub type Rating = i32;

/// Points by team.
pub type Score = [u32; 2];

/// The most entries that a list in a reply holds.
pub const PAGE: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

/// A table is one match: a rematch has a new number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TableId(pub u32);

/// One frame from the server.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Frame {
    #[serde(flatten)]
    pub event: Event,
    /// The type of the request that this frame answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub re: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
}

impl Frame {
    pub fn reply(tag: Tag, event: Event) -> Self {
        Self {
            event,
            re: tag.re,
            id: tag.id,
        }
    }

    /// Whether the frame may tell of stored state, and so must not overtake a write to disk.
    /// The flow of play never does.
    pub fn waits_for_disk(&self) -> bool {
        match self.event {
            Event::Pong
            | Event::Dealt { .. }
            | Event::Turn { .. }
            | Event::Played { .. }
            | Event::Trick { .. }
            | Event::HandOver { .. }
            | Event::Warning { .. }
            | Event::Connection { .. }
            | Event::Spectators { .. }
            | Event::Chat { .. } => false,
            _ => !matches!(self.re.as_deref(), Some("play" | "chat")),
        }
    }
}

impl From<Event> for Frame {
    fn from(event: Event) -> Self {
        Self::reply(Tag::default(), event)
    }
}
