//! What the thing under test was held to, decision by decision. That code ran is no evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::script::Origin;

/// One thing that a decision's code says of a game. Each needs evidence of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Always,
    Offer,
    Forbid,
    Effect,
    Result,
    Answer,
    /// The outcomes of a `start`, or of an effect that draws, and how often each comes.
    Chance,
    View,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Answers that were compared, and that could have gone the other way.
    pub held: u64,
    /// What would test the claim, if nothing has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lack: Option<String>,
    /// Why the claim is untested however much else was held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

/// By decision. It adds up over jobs and shards, to the same sum however the work was split.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence(BTreeMap<String, BTreeMap<Claim, Tally>>);

impl Evidence {
    pub fn hold(&mut self, rule: &Origin, claim: Claim, held: u64) {
        self.note(
            rule,
            claim,
            Tally {
                held,
                ..Tally::default()
            },
        );
    }

    /// `advice` is shown if the claim is never held. It says what would test it.
    pub fn lack(&mut self, rule: &Origin, claim: Claim, advice: impl Into<String>) {
        let lack = Some(advice.into());
        self.note(
            rule,
            claim,
            Tally {
                lack,
                ..Tally::default()
            },
        );
    }

    /// A wrong engine could hide here, so the decision is untested. `advice` says what to do.
    pub fn doubt(&mut self, rule: &Origin, claim: Claim, advice: impl Into<String>) {
        let doubt = Some(advice.into());
        self.note(
            rule,
            claim,
            Tally {
                doubt,
                ..Tally::default()
            },
        );
    }

    fn note(&mut self, rule: &Origin, claim: Claim, more: Tally) {
        if let Some(decision) = &rule.decision {
            self.add_tally(decision.clone(), claim, more);
        }
    }

    fn add_tally(&mut self, decision: String, claim: Claim, more: Tally) {
        let tally = self
            .0
            .entry(decision)
            .or_default()
            .entry(claim)
            .or_default();
        let least = |one: Option<String>, other| one.into_iter().chain(other).min();
        tally.held += more.held;
        tally.lack = least(tally.lack.take(), more.lack);
        tally.doubt = least(tally.doubt.take(), more.doubt);
    }

    pub fn add(&mut self, other: Self) {
        for (decision, claims) in other.0 {
            for (claim, tally) in claims {
                self.add_tally(decision.clone(), claim, tally);
            }
        }
    }

    pub fn of(&self, decision: &str) -> BTreeMap<Claim, Tally> {
        self.0.get(decision).cloned().unwrap_or_default()
    }
}
