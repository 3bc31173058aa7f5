//! Why a game cannot go on.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::general::GeneralCheck;
use super::timeline::Entry;
use crate::adapter::{StartError, Trouble};
use crate::base::error::Error;
use crate::spec::SpecError;

#[derive(Debug)]
pub enum Stop {
    /// A reading of the rules does not allow the move that it was given.
    Refused,
    Breach(Box<Breach>),
    /// A program crashed, hung or talked nonsense.
    Trouble(Party, Box<Trouble>),
    /// A record gives no position to start from, for this reason.
    BadRecord(Box<str>),
    /// The run cannot be made, through no fault of what is under test.
    Error(Box<Error>),
}

impl Stop {
    pub fn of_start(party: Party, error: StartError) -> Self {
        match error {
            StartError::NotFound(error) => error.into(),
            StartError::Broke(trouble) => Self::Trouble(party, Box::new(trouble)),
        }
    }

    pub fn bad_record(cause: String) -> Self {
        Self::BadRecord(cause.into())
    }

    /// For a caller to whom a broken rule is one more way for a game to end.
    pub fn unless_breach(self) -> Result<(), Self> {
        match self {
            Self::Breach(_) => Ok(()),
            other => Err(other),
        }
    }

    /// For a caller that cannot go on, whatever the reason.
    pub fn into_error(self) -> Error {
        match self {
            Self::Error(error) => *error,
            Self::Refused => Error::new("a move was refused"),
            Self::Breach(breach) => Error::new(format!("{}: {}", breach.decision, breach.cause)),
            Self::Trouble(party, trouble) => {
                Error::new(format!("the {} broke down: {trouble}", party.name()))
            }
            Self::BadRecord(cause) => Error::new(cause),
        }
    }
}

impl From<Breach> for Stop {
    #[cold]
    fn from(breach: Breach) -> Self {
        Self::Breach(Box::new(breach))
    }
}

/// Where a party is not named, it is the engine that broke down.
impl From<Trouble> for Stop {
    #[cold]
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(Party::Engine, Box::new(trouble))
    }
}

impl From<SpecError> for Stop {
    fn from(error: SpecError) -> Self {
        Error::from(error).into()
    }
}

impl From<Error> for Stop {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Error(Box::new(error))
    }
}

/// Who is at fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    #[default]
    Engine,
    Bot,
    /// What a record says happened.
    Record,
    /// The second adapter, which `--reference` names.
    Reference,
    /// At a live table.
    Server,
}

impl Party {
    pub fn name(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Bot => "bot",
            Self::Record => "record",
            Self::Reference => "reference",
            Self::Server => "server",
        }
    }
}

/// A rule broken during play.
#[derive(Clone, Debug)]
pub struct Breach {
    /// The id of a decision, or of a [`GeneralCheck`].
    pub decision: String,
    /// Which fault of a general check this is, in one word that is the same in every game.
    pub fault: Option<String>,
    /// Sets apart faults of one decision that have different explanations.
    pub variety: Option<u32>,
    pub party: Party,
    pub cause: String,
    pub exchange: Box<Exchange>,
    pub explanation: Option<Box<Explanation>>,
    /// At a live table, those of the move that shows it.
    pub frames: Box<[Entry]>,
}

/// A closer account of a breach, which is too costly to work out in every game that shows it.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// It may be another than the one that was first blamed.
    pub decision: String,
    pub cause: String,
    /// Another value of the decision, by which the engine plays.
    pub plays: Option<Value>,
}

/// The request that shows a breach, and the right and the wrong reply, as far as they are known.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub request: Option<Value>,
    pub expected: Option<Value>,
    pub actual: Option<Value>,
}

impl Exchange {
    pub fn of(request: Value, actual: Value) -> Self {
        Self {
            request: Some(request),
            expected: None,
            actual: Some(actual),
        }
    }
}

impl Breach {
    #[cold]
    pub fn new(decision: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            decision: decision.into(),
            fault: None,
            variety: None,
            party: Party::Engine,
            cause: cause.into(),
            exchange: Box::default(),
            explanation: None,
            frames: Box::default(),
        }
    }

    #[cold]
    pub fn general(check: GeneralCheck, fault: &str, cause: impl Into<String>) -> Self {
        let breaks_word = |c: char| c.is_whitespace() || "#()".contains(c);
        Self {
            fault: Some(fault.replace(breaks_word, "-")),
            ..Self::new(check.id(), cause)
        }
    }

    #[must_use]
    pub fn by(self, party: Party) -> Self {
        Self { party, ..self }
    }

    #[must_use]
    pub fn shown_by(mut self, request: Value) -> Self {
        self.exchange.request = Some(request);
        self
    }

    #[must_use]
    pub fn with(mut self, exchange: Exchange) -> Self {
        *self.exchange = exchange;
        self
    }

    pub fn is_same_fault(&self, other: &Self) -> bool {
        (&self.decision, &self.fault, self.variety)
            == (&other.decision, &other.fault, other.variety)
    }
}
