//! Counts of what a simulation reached, so that a quiet run cannot pass for a thorough one.

use serde::{Serialize, Serializer};

use crate::base::statistics::add_counts;
use crate::builtin::online::protocol::Millis;

macro_rules! topics {
    ($($topic:ident: $words:literal,)+) => {
        #[derive(Clone, Copy)]
        pub enum Topic { $($topic,)+ }

        const WORDS: &[&str] = &[$($words,)+];
    };
}

topics! {
    Request: "requests",
    Refusal: "requests refused",
    Garbage: "garbage frames",
    Duplicate: "duplicate frames",
    Frame: "frames checked",
    Move: "moves",
    Timeout: "automatic moves",
    Cante: "cantes",
    Played: "matches played out",
    Forfeit: "matches forfeited",
    Cancelled: "matches cancelled",
    Interrupted: "matches cut by a restart",
    Private: "private matches",
    Left: "seats left",
    Inactive: "seats lost by missed turns",
    Disconnected: "seats lost while away",
    FreeLeave: "free early leaves",
    PaidEarlyLeave: "early leaves over the limit",
    GroupLeave: "groups taken along by a leader",
    LateLeave: "leaves at match point",
    Return: "returns to a held seat",
    RatedJoin: "rated joins",
    UnratedJoin: "unrated joins",
    Spectator: "spectators",
    ReturningSpectator: "spectators of a table they left",
    Restart: "restarts",
}

#[derive(Clone, Default)]
pub struct Coverage {
    counts: [u64; WORDS.len()],
    /// The longest that a table waited for one person who made no move.
    pub longest_wait_ms: Millis,
}

impl Coverage {
    pub fn note(&mut self, topic: Topic) {
        self.counts[topic as usize] += 1;
    }

    pub fn of(&self, topic: Topic) -> u64 {
        self.counts[topic as usize]
    }

    pub fn add(&mut self, other: &Self) {
        add_counts(&mut self.counts, &other.counts);
        self.longest_wait_ms = self.longest_wait_ms.max(other.longest_wait_ms);
    }

    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        WORDS.iter().copied().zip(self.counts)
    }
}

impl Serialize for Coverage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.counts()
                .map(|(words, count)| (words.replace(' ', "_"), count)),
        )
    }
}
