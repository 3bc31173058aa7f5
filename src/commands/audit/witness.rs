//! Who backs a value, and who is against it.

use serde::Serialize;
use serde_json::Value;

use crate::spec::{Citation, Decision, Profile, Source, Spec, Stance};

/// One independent voice: a source, together with any that copy it.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    pub source: String,
    pub copies: Vec<String>,
    /// The source through which it is known, if it is second-hand.
    pub reported_by: Option<String>,
    /// The other value that it supports, if it is against and names one.
    pub supports: Option<Value>,
    pub at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Agreed,
    Contested,
    /// No source backs it, and the decision says why it was ruled so.
    Ours,
    Unsupported,
}

#[derive(Clone, Debug, Serialize)]
pub struct Backing {
    pub value: Option<Value>,
    pub standing: Standing,
    #[serde(rename = "for")]
    pub in_favour: Vec<Witness>,
    pub against: Vec<Witness>,
    /// The decision's `override` or `ours`, if it was written for this value.
    pub reason: Option<String>,
}

impl Backing {
    pub fn is_outvoted(&self) -> bool {
        self.against.len() > self.in_favour.len()
    }
}

/// A decision's sources, ready to be asked about any value.
pub struct Hearing<'a> {
    pub spec: &'a Spec,
    pub decision: &'a Decision,
    /// The decision before an edit. A source that `agrees` in both agreed with that version.
    pub earlier: Option<&'a Decision>,
    /// The profile in force, whose sources back the values that it sets.
    pub profile: Option<&'a Profile>,
}

impl Hearing<'_> {
    pub fn on(&self, value: Option<&Value>) -> Backing {
        let (mut in_favour, mut against) = (Vec::new(), Vec::new());
        for citation in self
            .decision
            .sources
            .iter()
            .chain(&self.profile_citations())
        {
            let Some(source) = self.spec.sources.get(&citation.source) else {
                continue;
            };
            let subject = match &citation.stance {
                Stance::Supports(supported) => Some(supported),
                Stance::Agrees | Stance::Disagrees => self.value_when_cited(citation),
            };
            match (citation.stance == Stance::Disagrees, subject == value) {
                (false, true) => count(&mut in_favour, source, citation, None),
                (false, false) => count(&mut against, source, citation, subject),
                (true, true) => count(&mut against, source, citation, None),
                // To reject one value says nothing of another.
                (true, false) => {}
            }
        }
        let reason = self
            .override_for(value)
            .or_else(|| self.reason_for(value, |decision| &decision.ours));
        let standing = match (in_favour.is_empty(), against.is_empty()) {
            (false, true) => Standing::Agreed,
            (false, false) => Standing::Contested,
            (true, _) if reason.is_some() => Standing::Ours,
            (true, _) => Standing::Unsupported,
        };
        Backing {
            value: value.cloned(),
            standing,
            in_favour,
            against,
            reason: reason.cloned(),
        }
    }

    /// The override recorded for this value. One left over from an earlier value does not count.
    pub fn override_for(&self, value: Option<&Value>) -> Option<&String> {
        self.reason_for(value, |decision| &decision.override_reason)
    }

    fn reason_for(
        &self,
        value: Option<&Value>,
        reason: fn(&Decision) -> &Option<String>,
    ) -> Option<&String> {
        let unedited = self
            .earlier
            .filter(|earlier| reason(earlier) == reason(self.decision));
        let written_for = unedited.unwrap_or(self.decision).value.as_ref();
        let applies = written_for.is_none() || written_for == value;
        reason(self.decision).as_ref().filter(|_| applies)
    }

    fn value_when_cited(&self, citation: &Citation) -> Option<&Value> {
        let same = |old: &Citation| old.source == citation.source && old.stance == citation.stance;
        let unedited = self
            .earlier
            .filter(|earlier| earlier.value.is_some() && self.decision.value.is_some())
            .filter(|earlier| earlier.sources.iter().any(same));
        unedited.unwrap_or(self.decision).value.as_ref()
    }

    /// What the decision itself says of a source outranks the profile's list.
    fn profile_citations(&self) -> Vec<Citation> {
        let Some(profile) = self.profile else {
            return Vec::new();
        };
        let set = profile
            .values
            .iter()
            .find(|(id, _)| id.eq_ignore_ascii_case(&self.decision.id));
        let Some(value) = set.and_then(|(_, node)| self.decision.admit(&node.to_json()).ok())
        else {
            return Vec::new();
        };
        let cited = |id: &String| {
            self.decision
                .sources
                .iter()
                .any(|citation| citation.source == *id)
        };
        let uncited = profile.sources.iter().filter(|id| !cited(id));
        uncited
            .map(|id| Citation::new(id.clone(), 0, Stance::Supports(value.clone())))
            .collect()
    }
}

/// Adds a source to one side, as a new witness or as a copy of one that is there.
fn count(side: &mut Vec<Witness>, source: &Source, citation: &Citation, supports: Option<&Value>) {
    let original = source.copy_of.as_ref().unwrap_or(&source.id);
    let position = side.iter().position(|witness| witness.source == *original);
    let position = position.unwrap_or_else(|| {
        side.push(Witness {
            source: original.clone(),
            copies: Vec::new(),
            reported_by: citation.reporter(source).cloned(),
            supports: supports.cloned(),
            at: citation.at.clone(),
        });
        side.len() - 1
    });
    if source.copy_of.is_some() {
        side[position].copies.push(source.id.clone());
    }
}
