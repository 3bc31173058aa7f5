//! What the model checks, and what it says when a check fails.

use serde::Serialize;
use serde_json::Value;

use super::action::ClientId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Check {
    LegalMoves,
    HiddenCards,
    Waiting,
    LeavingCost,
    LeavingNeverGains,
    SettledOnce,
    RatingSum,
    OneSeat,
    TablesEnd,
    Replies,
    Survives,
}

impl Check {
    pub const ALL: [Self; 11] = [
        Self::LegalMoves,
        Self::HiddenCards,
        Self::Waiting,
        Self::LeavingCost,
        Self::LeavingNeverGains,
        Self::SettledOnce,
        Self::RatingSum,
        Self::OneSeat,
        Self::TablesEnd,
        Self::Replies,
        Self::Survives,
    ];

    /// Its id, and what it claims.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::LegalMoves => ("legal-moves", "every move is legal, and its own seat's"),
            Self::HiddenCards => (
                "hidden-cards",
                "no frame holds a hidden card or a live seed",
            ),
            Self::Waiting => ("waiting", "turns and held seats end on the millisecond"),
            Self::LeavingCost => (
                "leaving-cost",
                "a kick, a leave and its quote cost the same",
            ),
            Self::LeavingNeverGains => {
                ("leaving-never-gains", "nobody gains from a match they left")
            }
            Self::SettledOnce => ("settled-once", "each seat gets one result, told and stored"),
            Self::RatingSum => ("rating-sum", "a rating is its start plus its changes"),
            Self::OneSeat => ("one-seat", "an account has at most one seat or search"),
            Self::TablesEnd => ("tables-end", "every table ends, when and as the rules say"),
            Self::Replies => (
                "replies",
                "one reply to each request; a refusal changes nothing",
            ),
            Self::Survives => (
                "survives",
                "the core never panics, and the database takes its changes",
            ),
        }
    }

    pub fn broken(self, detail: impl Into<String>) -> Box<Violation> {
        Box::new(Violation {
            check: self,
            detail: detail.into(),
            proof: None,
            suspects: Vec::new(),
        })
    }
}

impl From<Check> for &str {
    fn from(check: Check) -> Self {
        check.words().0
    }
}

pub type Judged<T = ()> = Result<T, Box<Violation>>;

#[derive(Debug)]
pub struct Violation {
    pub check: Check,
    pub detail: String,
    /// How a client can tell, if one can.
    pub proof: Option<(ClientId, Proof)>,
    /// Those who took part, which is where shrinking starts.
    pub suspects: Vec<ClientId>,
}

/// What a client sees on a sound server, and does not on this one. Each holds a pattern.
#[derive(Debug)]
pub enum Proof {
    Gets(Value),
    GetsNo(Value),
    /// The reply to a `profile` request.
    Profile(Value),
}

impl Violation {
    pub fn seen_by(
        mut self: Box<Self>,
        client: impl Into<Option<ClientId>>,
        proof: Proof,
    ) -> Box<Self> {
        self.proof = client.into().map(|client| (client, proof));
        self
    }
}

/// A frame as a pattern, with its type and these fields alone.
pub fn pattern(frame: &impl Serialize, fields: &[&str]) -> Value {
    pattern_where(frame, |key, _| fields.contains(&key))
}

pub fn pattern_where(frame: &impl Serialize, keep: impl Fn(&str, &Value) -> bool) -> Value {
    let mut pattern = serde_json::to_value(frame).expect("a frame is JSON");
    if let Some(fields) = pattern.as_object_mut() {
        fields.retain(|key, value| key == "type" || keep(key, value));
    }
    pattern
}
