//! What the thing under test was held to, decision by decision. That code ran is no evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::machine::RuleKind;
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
    /// A value that the code of other decisions reads.
    Value,
}

impl Claim {
    /// Positions and requests are no claim, and frames are held in a scenario.
    pub fn of(kind: RuleKind) -> Option<Self> {
        Some(match kind {
            RuleKind::Always => Self::Always,
            RuleKind::Offer => Self::Offer,
            RuleKind::Forbid => Self::Forbid,
            RuleKind::Effect => Self::Effect,
            RuleKind::Result => Self::Result,
            RuleKind::Start => Self::Chance,
            RuleKind::View => Self::View,
            RuleKind::Answer => Self::Answer,
            RuleKind::Positions
            | RuleKind::Inputs
            | RuleKind::Frames
            | RuleKind::Sees
            | RuleKind::Sends => return None,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// An answer was compared that could have gone the other way.
    pub held: bool,
    /// Under the values of this run, the claim says nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub switched_off: bool,
    /// What the subject lacks for the claim to be tested, if it never was.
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
    /// So many answers were compared. With none, it says only that the rule makes this claim.
    pub fn hold(&mut self, rule: &Origin, claim: Claim, answers: u64) {
        self.note(rule, claim, |tally| tally.held = answers > 0);
    }

    /// `advice` is shown if the claim is never held. It says what would test it.
    pub fn lack(&mut self, rule: &Origin, claim: Claim, advice: impl Into<String>) {
        self.note(rule, claim, |tally| tally.lack = Some(advice.into()));
    }

    /// A wrong engine could hide here, so the decision is untested. `advice` says what to do.
    pub fn doubt(&mut self, rule: &Origin, claim: Claim, advice: impl Into<String>) {
        self.note(rule, claim, |tally| tally.doubt = Some(advice.into()));
    }

    pub fn switch_off(&mut self, rule: &Origin, claim: Claim) {
        self.note(rule, claim, |tally| tally.switched_off = true);
    }

    fn note(&mut self, rule: &Origin, claim: Claim, fill: impl FnOnce(&mut Tally)) {
        if let Some(decision) = &rule.decision {
            let mut more = Tally::default();
            fill(&mut more);
            self.add_tally(decision.clone(), claim, more);
        }
    }

    fn add_tally(&mut self, decision: String, claim: Claim, more: Tally) {
        let claims = self.0.entry(decision).or_default();
        let tally = claims.entry(claim).or_default();
        let least = |one: Option<String>, other| one.into_iter().chain(other).min();
        tally.held |= more.held;
        tally.switched_off = (tally.switched_off || more.switched_off) && !tally.held;
        tally.lack = least(tally.lack.take(), more.lack).filter(|_| !tally.held);
        tally.doubt = least(tally.doubt.take(), more.doubt);
    }

    pub fn add(&mut self, other: Self) {
        for (decision, claims) in other.0 {
            for (claim, tally) in claims {
                self.add_tally(decision.clone(), claim, tally);
            }
        }
    }

    /// Without what it says of chance.
    pub fn forget_chance(&mut self) {
        for claims in self.0.values_mut() {
            claims.remove(&Claim::Chance);
        }
    }

    pub fn of(&self, decision: &str) -> BTreeMap<Claim, Tally> {
        self.0.get(decision).cloned().unwrap_or_default()
    }
}
