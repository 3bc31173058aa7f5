//! From thousands of wrong replies to a few findings that a person can act on.
//!
//! A run notes each [`Mismatch`] in a [`Ledger`]. [`diagnose()`] then shrinks a few of each kind, and
//! gives one [`Finding`] for each decision that is broken.

pub mod contrast;
mod diagnose;
mod examiner;
pub mod example;
mod fit;
pub mod known;
mod ledger;
mod line;
mod oracle;
mod replies;
pub mod request;
mod save;
pub mod search;
mod settings;
mod status;
mod table_oracle;
pub mod verdict;
mod version;

pub use crate::play::Party;
pub use diagnose::{diagnose, diagnose_replies};
pub use examiner::Examiner;
pub use fit::Fit;
pub use ledger::{Ledger, Mismatch};
pub use oracle::{Input, Oracle};
pub use replies::Blames;
pub use save::save;
pub use settings::Settings;
pub use status::{TestStatus, Visited};
pub use table_oracle::TableOracle;
pub use version::Version;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::adapter::{Trouble, TroubleKind};
use crate::base::Seed;
use crate::base::error::Error;
use crate::play::timeline::Entry;
use crate::play::{Picture, Stop};
use crate::project::Harness;

/// Stands in for a decision when a program crashes, hangs or talks nonsense.
pub const PROTOCOL: &str = "adapter.protocol";
/// Stands in for a decision when a program refuses a sound request.
pub const REFUSAL: &str = "adapter.refusal";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub decision: String,
    pub party: Party,
    /// Which fault of a general check this is, the same for every seed and move, such as
    /// `seat-out-of-range`. A known failure excuses only the fault that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Where the decision stands, and its words.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub rule: Option<String>,
    pub cause: String,
    /// How often it was seen.
    pub count: u64,
    /// The options of the varying decisions with which it was.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    /// The first hand that shows it.
    pub seed: Option<Seed>,
    /// Where no one request shows it: a record of the fewest moves found that lead to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Value>,
    /// Where those moves lead, in a game that is known as data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Value>,
    /// The smallest request found that shows it.
    pub request: Option<Value>,
    pub expected: Option<Value>,
    pub actual: Option<Value>,
    /// Another value of the decision, by which the engine plays.
    pub plays: Option<Value>,
    pub trouble: Option<Trouble>,
    /// At a live table, those of the move that shows it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Entry>,
    /// The server does not play this game again from its seed, so only the record has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unseeded: bool,
    /// The search found it, in a game that no seed alone gives.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub searched: bool,
    /// The known-failures file lists it.
    pub known: bool,
    pub reproduce: String,
    #[serde(skip)]
    pub picture: Option<Picture>,
    /// It shows only after other games have been played.
    #[serde(skip)]
    pub needs_earlier_games: bool,
    /// It was found in the time left over, so another run may miss it.
    #[serde(skip)]
    pub is_late: bool,
}

impl Finding {
    pub fn new(harness: &Harness<'_>, id: &str, party: Party, cause: impl Into<String>) -> Self {
        let decision = harness.decision(id);
        Self {
            decision: id.to_owned(),
            party,
            file: decision.map(|decision| decision.file.clone()),
            line: decision.map(|decision| decision.line),
            rule: harness.rule(id),
            cause: cause.into(),
            count: 1,
            ..Self::default()
        }
    }

    /// Says which setting its game had, unless that is known already.
    #[must_use]
    pub fn under(mut self, setting: &Map<String, Value>) -> Self {
        if self.settings.is_empty() {
            self.settings = Settings::of(setting);
        }
        if let Some(Value::Object(record)) = self.record.as_mut().filter(|_| !setting.is_empty()) {
            record
                .entry("values")
                .or_insert_with(|| setting.clone().into());
        }
        self
    }

    /// Its name in the known-failures file: `decision`, or `decision(fault)`.
    pub fn known_as(&self) -> String {
        match &self.fault {
            Some(fault) => {
                let word = fault.replace(
                    |c: char| c.is_whitespace() || c.is_control() || c == '#',
                    "_",
                );
                format!("{}({word})", self.decision)
            }
            None => self.decision.clone(),
        }
    }

    pub fn of_trouble(party: Party, trouble: Trouble, reproduce: String) -> Self {
        Self {
            decision: PROTOCOL.to_owned(),
            party,
            cause: format!("{}: {}", trouble.kind, trouble.cause),
            count: 1,
            trouble: Some(trouble),
            reproduce,
            ..Self::default()
        }
    }
}

/// A program stopped answering.
#[derive(Debug)]
pub struct Breakdown {
    pub party: Party,
    pub trouble: Trouble,
    /// The case that did it. None if the program never became ready.
    pub case: Option<u64>,
}

impl Breakdown {
    /// Any other stop that ends a whole run is an error.
    pub fn of(stop: Stop, case: Option<u64>) -> Result<Self, Error> {
        match stop {
            Stop::Trouble(party, trouble) => Ok(Self {
                party,
                trouble: *trouble,
                case,
            }),
            other => Err(other.into_error()),
        }
    }

    /// Ctrl-C is nobody's fault.
    pub fn finding(self) -> Option<Finding> {
        let is_fault = self.trouble.kind != TroubleKind::Interrupted;
        is_fault.then(|| Finding::of_trouble(self.party, self.trouble, String::new()))
    }
}
