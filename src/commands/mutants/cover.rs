//! A few examples that between them kill the survivors of one decision.
//!
//! Each request that was found for one survivor is put to the others. The request that tells the most
//! from the rules becomes an example, and so on with those that are left.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::trial::Trial;
use crate::base::interrupt;
use crate::code::Change;
use crate::finding::contrast::{Contrast, joined};
use crate::spec::Values;

#[derive(Serialize)]
pub struct Suggestion {
    /// The decision whose `examples` it is for, and where that stands.
    pub id: String,
    pub file: String,
    pub line: usize,
    /// One line of YAML.
    pub example: String,
    /// The survivors that it was seen to kill and that no earlier example kills, by their index in
    /// the report's `mutants`.
    pub kills: Vec<usize>,
}

/// What the search found for one survivor.
pub struct Clues {
    pub(super) values: Values,
    /// The smallest first.
    pub(super) contrasts: Vec<Contrast>,
}

pub(super) struct Survivor<'a> {
    pub index: usize,
    pub change: &'a Change,
    pub clues: &'a Clues,
}

/// A request under some values, and the survivors, by place, that reply otherwise than the rules.
struct Candidate<'a> {
    values: &'a Values,
    ask: &'a Value,
    tells: BTreeSet<usize>,
}

/// Those that kill the most come first.
pub(super) fn cover(trial: &Trial, survivors: &[Survivor]) -> Vec<Suggestion> {
    let contrasts = survivors.iter().flat_map(|one| &one.clues.contrasts);
    let cover = Cover {
        trial,
        survivors,
        parts: contrasts.map(|contrast| contrast.part).collect(),
    };
    let (mut candidates, mut all) = (cover.candidates(), Vec::new());
    let mut left = BTreeSet::from_iter(0..survivors.len());
    while let Some(best) = (candidates.iter_mut())
        .filter(|one| !one.tells.is_empty() && !interrupt::requested())
        .min_by_key(|one| Reverse(one.tells.len()))
    {
        let Some((example, killed)) = cover.example(best, &left) else {
            best.tells.clear();
            continue;
        };
        left.retain(|place| !killed.contains(place));
        for candidate in &mut candidates {
            candidate.tells.retain(|place| left.contains(place));
        }
        all.push(Suggestion {
            id: trial.decision.id.clone(),
            file: trial.decision.file.clone(),
            line: trial.decision.line,
            example,
            kills: killed.iter().map(|&place| survivors[place].index).collect(),
        });
    }
    all
}

struct Cover<'a> {
    trial: &'a Trial<'a, 'a>,
    survivors: &'a [Survivor<'a>],
    /// The parts of a reply in which any survivor was found to differ.
    parts: BTreeSet<&'static str>,
}

impl<'a> Cover<'a> {
    /// The shortest first, within each set of values.
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let mut distinct = BTreeMap::new();
        for (place, Survivor { clues, .. }) in self.survivors.iter().enumerate() {
            for Contrast { ask, .. } in &clues.contrasts {
                let text = ask.to_string();
                let setting = self.trial.rank(&clues.values);
                let known = distinct.entry((setting, text.len(), text));
                let candidate = known.or_insert_with(|| Candidate {
                    values: &clues.values,
                    ask,
                    tells: BTreeSet::new(),
                });
                candidate.tells.insert(place);
            }
        }
        let mut all = Vec::from_iter(distinct.into_values());
        let is_same = |one: &Candidate, other: &Candidate| {
            one.values.fingerprint() == other.values.fingerprint()
        };
        for alike in all.chunk_by_mut(is_same) {
            for (place, survivor) in self.survivors.iter().enumerate() {
                // Code that only ever fails may do so by using up all its steps, each time.
                let is_slow = survivor.clues.contrasts[0].second_fails();
                let pair = (!is_slow && !interrupt::requested())
                    .then(|| self.trial.pair(alike[0].values, survivor.change));
                let Some(pair) = pair.flatten() else { continue };
                for candidate in alike.iter_mut() {
                    if pair.contrasts(candidate.ask, &self.parts).next().is_some() {
                        candidate.tells.insert(place);
                    }
                }
            }
        }
        all
    }

    /// An example that expects no more than it takes, and those of `left` that it kills.
    fn example(
        &self,
        candidate: &Candidate,
        left: &BTreeSet<usize>,
    ) -> Option<(String, Vec<usize>)> {
        let Candidate { values, ask, tells } = candidate;
        let change = |&place: &usize| self.survivors[place].change;
        let needs = tells.iter().map(change).filter_map(|change| {
            let pair = self.trial.pair(values, change)?;
            let expect =
                (pair.contrasts(ask, &self.parts)).find_map(|found| pair.expectation(&found))?;
            Some((expect, pair))
        });
        let mut needs = Vec::from_iter(needs);
        needs.sort_by_cached_key(|(expect, _)| expect.to_string().len());
        let mut needs = needs.into_iter();
        let mut expect = needs.next()?.0;
        for (more, pair) in needs {
            if !pair.is_told_by(ask, &expect) {
                expect = joined(expect, more);
            }
        }
        let is_killed = |place: &usize| self.trial.kills(change(place), values, ask, &expect);
        let killed = Vec::from_iter(left.iter().copied().filter(is_killed));
        let changes = Vec::from_iter(killed.iter().map(change));
        let example = self.trial.written(&changes, values, ask, &expect)?;
        (!killed.is_empty()).then_some((example, killed))
    }
}
