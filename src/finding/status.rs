//! The parts of a result that several commands share.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestStatus {
    Pass,
    Fail,
    Skip,
    Known,
}

/// The inputs of one operation that a run compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visited {
    pub op: String,
    pub summary: String,
    pub inputs: u64,
    /// The engine does not offer the operation.
    pub skipped: bool,
}
