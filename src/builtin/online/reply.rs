//! What a handler of a request gives back.

use super::Job;
use super::entropy::SecretDigest;
use super::protocol::{Event, PlayerId, Refusal};
use super::storage::Query;

/// A handler checks all that could refuse the request before it changes anything.
pub type Handled = Result<Reply, Refusal>;

pub enum Reply {
    Now(Event),
    /// The reply follows when the job is done.
    After(Job, Pending),
}

pub const OK: Handled = Ok(Reply::Now(Event::Ok));

pub fn ask_database(query: Query) -> Handled {
    Ok(Reply::After(Job::Query(query), Pending::Answer))
}

/// What to do with the result of a job.
pub enum Pending {
    Answer,
    Register(Registration),
    Login { player: PlayerId, hash: String },
    Reset { code: SecretDigest },
}

pub struct Registration {
    pub username: Option<String>,
    pub email: Option<String>,
    pub name: Option<String>,
}
