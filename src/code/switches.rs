//! Finds the rules that a decision's value switches off. They say nothing, so they are not untested.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::blame::{Change, Suspects};
use super::error::CodeError;
use super::evidence::{Claim, Evidence};
use super::follow::Moment;
use super::machine::{Machine, Told};
use super::script::Origin;

/// What the rules behind one claim of a decision did in some positions.
struct Activity {
    origin: Origin,
    ever_looks: bool,
    always_looks: bool,
    decides: bool,
}

fn activities(
    machine: &Machine,
    moments: &[Moment],
) -> Result<BTreeMap<(String, Claim), Activity>, CodeError> {
    let mut all = BTreeMap::new();
    for moment in moments {
        let (position, moves) = (machine.position(&moment.position)?, json!(moment.moves));
        let calls: Vec<(Told, bool, bool)> =
            machine.ask("activity", &moves.to_string(), &[&position])?;
        for (rule, looks, decides) in calls {
            let origin = machine.origin(&rule);
            let Some(claim) = origin.decision.clone().zip(Claim::of(rule.kind)) else {
                continue;
            };
            let activity = all.entry(claim).or_insert(Activity {
                origin,
                ever_looks: false,
                always_looks: true,
                decides: false,
            });
            activity.ever_looks |= looks;
            activity.always_looks &= looks;
            activity.decides |= decides;
        }
    }
    Ok(all)
}

impl Suspects {
    /// A rule is switched off if it looks at these positions only under another value, or decides
    /// something only under another option of its own decision. A limit that play never reaches
    /// switches nothing off, so a number must keep the rule from looking whatever the move.
    pub fn switched_off(&self, moments: &[Moment]) -> Result<Evidence, CodeError> {
        self.machine.switch(&self.values, None)?;
        let (present, mut evidence) = (activities(&self.machine, moments)?, Evidence::default());
        for change in &self.changes {
            let Change::Value { decision, .. } = change else {
                continue;
            };
            let number = self.values.get(decision).and_then(Value::as_f64);
            let is_switch = number.is_none_or(|number| number == 0.0);
            let others = self.under(change, |machine| activities(machine, moments));
            for (claim, other) in others.unwrap_or_default() {
                let (looks, decides) = (present.get(&claim))
                    .map_or((false, false), |now| (now.ever_looks, now.decides));
                let would_look = other.always_looks || (is_switch && other.ever_looks);
                let would_decide = is_switch && other.decides && claim.0 == *decision;
                if !decides && (would_decide || (would_look && !looks)) {
                    evidence.switch_off(&other.origin, claim.1);
                }
            }
        }
        Ok(evidence)
    }
}
