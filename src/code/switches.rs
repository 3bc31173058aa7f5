//! Finds the rules that a decision's value switches off. They say nothing, so they are not untested.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::blame::{Change, Suspects};
use super::choices::Choices;
use super::error::CodeError;
use super::evidence::{Claim, Evidence};
use super::follow::Moment;
use super::machine::{Machine, RuleKind, Told};
use super::runtime::Position;
use super::script::Origin;
use crate::base::Dice;

/// What the rules behind one claim of a decision did in some positions.
struct Activity {
    origin: Origin,
    ever_looks: bool,
    always_looks: bool,
    decides: bool,
}

/// A position, and its legal moves.
type Turn = (Position, Vec<Value>);

const MOST_MOVES_TRIED: usize = 16;
const TURNS_PLAYED: usize = 400;

/// Another option may lead to positions that the engine never has, so the code plays by itself too.
fn own_turns(machine: &Machine) -> Result<Vec<Turn>, CodeError> {
    let (mut turns, choices) = (Vec::new(), &mut Choices::random(Dice::new(0)));
    let mut next = None;
    while machine.has(RuleKind::Start) && turns.len() < TURNS_PLAYED {
        let position = next.map_or_else(|| machine.start(choices), Ok)?;
        let moves = machine.legal(&position)?;
        let chosen = moves.get(choices.below(moves.len().max(1) as u64) as usize);
        next = chosen
            .map(|chosen| machine.apply(&position, chosen, choices))
            .transpose()?;
        turns.push((position, moves));
    }
    Ok(turns)
}

fn activities(
    machine: &Machine,
    blocks: &[usize],
    sample: &[Turn],
) -> Result<BTreeMap<(String, Claim), Activity>, CodeError> {
    let mut all = BTreeMap::new();
    for (position, moves) in sample.iter().chain(&own_turns(machine).unwrap_or_default()) {
        let text = json!([blocks, &moves[..moves.len().min(MOST_MOVES_TRIED)]]).to_string();
        let calls: Vec<(Told, bool, bool)> = machine.ask("activity", &text, &[position])?;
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
    pub fn switched_off(
        &self,
        untested: &[&str],
        moments: &[Moment],
    ) -> Result<Evidence, CodeError> {
        let machine = &self.machine;
        machine.switch(&self.values, None)?;
        let blocks = machine.script().blocks.iter().enumerate();
        let is_untested = |at: &Origin| {
            at.decision
                .as_deref()
                .is_some_and(|id| untested.contains(&id))
        };
        let blocks = Vec::from_iter(
            blocks
                .filter(|(_, at)| is_untested(at))
                .map(|(block, _)| block),
        );
        let turn = |one: &Moment| Ok((machine.position(&one.position)?, one.moves.clone()));
        let sample: Vec<Turn> = moments.iter().map(turn).collect::<Result<_, CodeError>>()?;
        let (present, mut evidence) = (activities(machine, &blocks, &sample)?, Evidence::default());
        for change in &self.changes {
            let Change::Value { decision, .. } = change else {
                continue;
            };
            let number = self.values.get(decision).and_then(Value::as_f64);
            let is_switch = number.is_none_or(|number| number == 0.0);
            let others = self.under(change, |machine| activities(machine, &blocks, &sample));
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
