//! What a simulated client can do.
//!
//! An action names things by their role ("my second legal move", "the table of client 7"), and
//! whoever speaks is signed in first. So any part of a trace can be run without the rest.

use serde_json::{Value, json};

use super::client::Client;
use crate::builtin::cuatrola::Move;
use crate::builtin::online::protocol::Millis;

/// An index into the clients of a world.
pub type ClientId = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub at_ms: Millis,
    pub client: ClientId,
    pub act: Act,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Connects and signs in, if it has not.
    Arrive,
    Drop,
    Say(Line),
    /// Sends one frame twice, as a client does that retries too soon.
    SayTwice(Line),
    /// Plays the first legal move at once, on every turn, until it drops.
    Autopilot,
    /// Fixes the next deal, so that it stays the same when earlier actions are taken away.
    Reseed(u64),
    /// The server forgets all but its database.
    Restart,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// One of the moves on offer, counting around.
    Legal(usize),
    /// Whether it is legal or not, and whoever is on turn.
    Blunder(Move),
    Request(Box<Value>),
    /// A request with one more field, which holds something of another client's.
    About(Box<Value>, Belonging, ClientId),
    Garbage(&'static str),
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Belonging {
    Player,
    /// The one that it last sat at.
    Table,
    RoomCode,
}

/// A frame on its way to the server, with what the model must know of it.
#[derive(Clone)]
pub struct Said {
    pub text: String,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Play { chosen: Move, turn: Option<u32> },
    Leave,
    Search,
    Resume,
    Request,
    Garbage,
    Binary,
}

impl Said {
    pub fn request(request: &Value) -> Self {
        let meaning = match request["type"].as_str() {
            Some("leave") => Meaning::Leave,
            Some("search") => Meaning::Search,
            Some("resume") => Meaning::Resume,
            _ => Meaning::Request,
        };
        Self {
            text: request.to_string(),
            meaning,
        }
    }

    fn play(chosen: Move, turn: Option<u32>) -> Self {
        let text = match turn {
            Some(turn) => format!(r#"{{"type":"play","move":"{chosen}","turn":{turn}}}"#),
            None => format!(r#"{{"type":"play","move":"{chosen}"}}"#),
        };
        Self {
            text,
            meaning: Meaning::Play { chosen, turn },
        }
    }
}

impl Line {
    pub fn request(request: Value) -> Self {
        Self::Request(Box::new(request))
    }

    /// A request with no field but its type.
    pub fn bare(kind: &str) -> Self {
        Self::request(json!({"type": kind}))
    }

    /// `None` if what it names does not exist.
    pub fn spell(&self, me: ClientId, clients: &[Client]) -> Option<Said> {
        Some(match self {
            Self::Legal(place) => {
                let turn = clients[me].turn.as_ref()?;
                Said::play(
                    turn.legal[place.checked_rem(turn.legal.len())?],
                    Some(turn.number),
                )
            }
            Self::Blunder(chosen) => Said::play(*chosen, None),
            Self::Request(request) => Said::request(request),
            Self::About(request, what, owner) => {
                let (mut request, owner) = (request.clone(), &clients[*owner]);
                match what {
                    Belonging::Player => request["player"] = json!(owner.player?),
                    Belonging::Table => request["table"] = json!(owner.table?),
                    Belonging::RoomCode => request["code"] = json!(owner.room_code.as_ref()?),
                }
                Said::request(&request)
            }
            Self::Garbage(text) => Said {
                text: (*text).to_owned(),
                meaning: Meaning::Garbage,
            },
            Self::Binary => Said {
                text: "bytes".to_owned(),
                meaning: Meaning::Binary,
            },
        })
    }
}
