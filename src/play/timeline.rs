//! What passed between a server and its clients, as a report shows it.

use serde::{Deserialize, Serialize};

/// One line of a timeline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Since the scenario or the game began, on the clock that it ran on.
    pub at_ms: u64,
    pub client: String,
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Connected,
    Sent,
    Got,
    /// The client cut the connection.
    Dropped,
    /// The server did.
    Closed,
    /// The server did not let it connect.
    Refused,
    /// The client stopped reading and writing, and left the connection open.
    Silent,
    Restarted,
}
