//! A *guard* is a watch or an invariant. It has no steps, and passes only if it had something to judge.

use std::collections::BTreeSet;

use super::super::script::Protocol;
use super::invariants::Invariants;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guard {
    pub decision: String,
    pub file: String,
    pub line: usize,
    /// Why it is untested if it judged nothing, and what would test it.
    pub lack: String,
}

/// The guards that had something to judge, by their numbers in [`all`].
pub type Judged = BTreeSet<usize>;

/// The watches, and then the invariants.
pub fn all(protocol: &Protocol, invariants: Option<&Invariants>) -> Vec<Guard> {
    let watches = protocol.watches.iter().map(|watch| Guard {
        decision: watch.decision.clone(),
        file: watch.file.clone(),
        line: watch.line,
        lack: format!(
            "its watch saw no frame, or none with any of its `secrets`: play until they are \
             dealt, and spell them as the server does{}",
            match watch.has_values() {
                true => "; or no step saved a value that it names",
                false => "",
            }
        ),
    });
    let rules = invariants.into_iter().flat_map(|it| &it.rules);
    let rules = rules.map(|rule| Guard {
        decision: rule.origin.decision.clone().unwrap_or_default(),
        file: rule.origin.file.clone(),
        line: rule.origin.line,
        lack: format!(
            "its `rule.frames` saw no frame{}: play on until the server sends one",
            rule.topics.in_words()
        ),
    });
    watches.chain(rules).collect()
}
