//! What a response that is no Engine.IO payload means.

use super::super::ConnectError;
use super::super::http::Response;

#[derive(Clone, Copy, PartialEq)]
pub enum Complaint {
    Transport,
    Version,
    /// The process that answered does not know the session.
    Session,
    /// Whatever answered is not Engine.IO.
    Absent,
    /// The application has turned the client away.
    Refusal,
    Unclear,
}

impl Complaint {
    /// By the words of Node's `engine.io` and of `python-engineio`.
    pub fn of(response: &Response) -> Self {
        let body = String::from_utf8_lossy(&response.body);
        let says = |phrases: [&str; 2]| phrases.iter().any(|phrase| body.contains(phrase));
        match response.status {
            400 if says(["Transport unknown", "Invalid transport"]) => Self::Transport,
            400 if says(["Unsupported protocol version", "unsupported version"]) => Self::Version,
            400 if says(["Session ID unknown", "Invalid session"]) => Self::Session,
            400 if says([r#""code":3"#, "accepted origin"]) => Self::Refusal,
            401 | 403 | 429 => Self::Refusal,
            200..300 | 404 => Self::Absent,
            _ => Self::Unclear,
        }
    }

    pub fn in_error(error: &ConnectError) -> Option<Self> {
        match error {
            ConnectError::Refused(response) => Some(Self::of(response)),
            _ => None,
        }
    }
}
