//! Whether a decision was tested. It was if the subject gave an answer that could have gone the other
//! way, at a step where the decision made a difference, and that answer was compared.

use crate::code::{Claim, CodeCoverage, Evidence, Origin, RuleCode, Tally, Witness};
use crate::play::sample::sample_games;
use crate::play::{Stop, Table};
use crate::spec::Spec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Tested,
    /// Under the values of this run its code says nothing, so there is nothing to test.
    SwitchedOff,
    /// With what would test it.
    Untested(String),
}

/// What the rule code is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The document is checked alone, and its code has only to decide something.
    Nothing,
    /// An engine, whose games were played.
    Games,
    /// An engine that played no game.
    Answers,
    /// A server, whose scenarios and watches say what they can.
    Server,
    /// A server whose games were played at a live table.
    Table,
}

/// How many of a decision's own examples and scenarios passed.
#[derive(Clone, Copy, Default)]
pub struct Passed {
    pub by_subject: usize,
    pub by_code: usize,
}

pub fn verdict(id: &str, passed: Passed, subject: Subject, code: &CodeCoverage) -> Verdict {
    let claims = code.evidence.of(id);
    let decided = code.decision(id).map_or(0, |one| one.decided);
    let is_off = |tally: &Tally| tally.switched_off;
    if subject == Subject::Nothing {
        match claims.get(&Claim::Value) {
            Some(Tally {
                doubt: Some(doubt), ..
            }) => return untested(doubt),
            Some(Tally { held: true, .. }) => return Verdict::Tested,
            Some(_) => return untested("no code reads its value: use it with `rule.value`"),
            None => {}
        }
        return match passed.by_subject + passed.by_code {
            0 if decided == 0 && claims.values().any(is_off) => Verdict::SwitchedOff,
            0 if decided == 0 => {
                untested("its code never decided anything: add an example in which it does")
            }
            _ => Verdict::Tested,
        };
    }
    if let Some(doubt) = claims.values().find_map(|tally| tally.doubt.as_deref()) {
        return untested(doubt);
    }
    // No example can show that a view keeps its secrets, or that a draw is fair.
    let is_answered = |claim: Claim, tally: &Tally| {
        let needs_games = matches!(claim, Claim::View | Claim::Chance) || tally.lack.is_some();
        passed.by_subject > 0
            && (!needs_games || matches!(subject, Subject::Server | Subject::Table))
    };
    let mut open = claims
        .iter()
        .filter(|(_, tally)| !tally.held && !is_off(tally));
    if let Some((&claim, tally)) = open.find(|&(&claim, tally)| !is_answered(claim, tally)) {
        return untested(tally.lack.as_deref().unwrap_or(advice(claim, subject)));
    }
    if passed.by_subject > 0 || claims.values().any(|tally| tally.held) {
        Verdict::Tested
    } else if !claims.is_empty() {
        Verdict::SwitchedOff
    } else if decided > 0 && serves_a_held_rule(id, code, &mut Vec::new()) {
        Verdict::Tested
    } else {
        untested(match subject {
            Subject::Table => "no rule that the server was held to used it: add a scenario",
            _ => {
                "no rule that the engine was held to used it: add an example that the engine answers"
            }
        })
    }
}

/// Whether a decision is untested for want of a position that more games might reach.
pub fn awaits_games(id: &str, subject: Subject, code: &CodeCoverage) -> bool {
    let is_open = |(claim, tally): (&Claim, &Tally)| {
        let is_of_play = matches!(
            claim,
            Claim::Offer | Claim::Forbid | Claim::Effect | Claim::Result
        );
        is_of_play && !tally.held && !tally.switched_off && tally.lack.is_none()
    };
    let claims = code.evidence.of(id);
    matches!(
        verdict(id, Passed::default(), subject, code),
        Verdict::Untested(_)
    ) && (claims.iter().any(is_open) || (claims.is_empty() && code.decision(id).is_some()))
}

fn untested(advice: &str) -> Verdict {
    Verdict::Untested(advice.to_owned())
}

/// For a decision that only defines a function or a constant. `seen` ends a circle of uses.
fn serves_a_held_rule<'c>(id: &str, code: &'c CodeCoverage, seen: &mut Vec<&'c str>) -> bool {
    let is_held = |id: &str| code.evidence.of(id).values().any(|tally| tally.held);
    let users = code.decision(id).into_iter().flat_map(|one| &one.used_by);
    users.into_iter().any(|user| match user.as_deref() {
        None => code.decisions.iter().any(|one| is_held(&one.decision)),
        Some(user) if seen.contains(&user) => false,
        Some(user) => {
            seen.push(user);
            is_held(user) || serves_a_held_rule(user, code, seen)
        }
    })
}

fn advice(claim: Claim, subject: Subject) -> &'static str {
    match claim {
        Claim::Answer => {
            "the engine was never asked its `rule.answer`: offer the operation, and give it an example or a `rule.inputs`"
        }
        _ if subject == Subject::Server => {
            "no game was played by its code: give the server block a `table`, or name an engine that plays whole games with --engine"
        }
        _ if subject == Subject::Table => advice_at_table(claim),
        _ if subject != Subject::Games => {
            "no engine played a game by its code: name one that plays whole games with --engine, and play some hands"
        }
        Claim::Forbid => {
            "its `rule.forbid` never ruled out a move that nothing else does: add a `game.try` example in which it does and give the adapter a `load`, or play more hands"
        }
        Claim::Offer => {
            "the engine never listed a move of its `rule.offer`: add a `game.try` example that has one and give the adapter a `load`, or play more hands"
        }
        Claim::Effect => {
            "its `rule.effect` never made a difference: add a `game.try` example in which it does and give the adapter a `load`, or play more hands"
        }
        Claim::Result => {
            "its `rule.result` never ended a game: add a `game.try` example in which it does and give the adapter a `load`, or play more hands"
        }
        Claim::Always => "no position of the engine's was seen to keep its `rule.always`",
        Claim::Chance => {
            "too few of its draws were seen to weigh them: give the adapter a `load`, so that they can be repeated"
        }
        Claim::View => {
            "no view of the engine's was searched for a secret that could have been recognised"
        }
        Claim::Value => {
            "no other value would have changed a game: add an example that the engine answers"
        }
    }
}

fn advice_at_table(claim: Claim) -> &'static str {
    match claim {
        Claim::Forbid => {
            "the server never refused a move that only its `rule.forbid` rules out: let `rule.sends` send one, play more hands, or add a scenario"
        }
        Claim::Offer => {
            "the server never took a move of its `rule.offer`: play more hands, or add a scenario"
        }
        Claim::Effect => {
            "its `rule.effect` never made a difference: play more hands, or add a scenario"
        }
        Claim::Result => "its `rule.result` never ended a game: play more hands, or add a scenario",
        Claim::Always => "no position of the server's was seen to keep its `rule.always`",
        Claim::Chance => "too few of its draws were seen to weigh them: play more hands",
        Claim::View => "no frame was searched for a secret that could have been recognised",
        Claim::Value | Claim::Answer => {
            "no other value would have changed what `rule.sees` tells: let it tell more, or add a scenario"
        }
    }
}

/// Tries the other values of the decisions on a few more games. That tests a value which only other
/// decisions' code reads, and finds the untested rules that a value switches off.
pub struct SecondLook {
    /// The decisions that have a value and no code, until each is held.
    values: Vec<Origin>,
    held: Evidence,
    /// The untested decisions, with the claims that were switched off in every look so far.
    untested: Vec<(Origin, Option<Vec<Claim>>)>,
}

impl SecondLook {
    pub fn new(spec: &Spec, code: &RuleCode, subject: Subject, coverage: &CodeCoverage) -> Self {
        let valued = code.script.valued();
        let values = valued.iter().filter_map(|id| spec.decision(id));
        let values = values.filter(|decision| subject == Subject::Games && !decision.has_code);
        let mut untested = code.script.decisions();
        untested.retain(|id| {
            !valued.is_empty()
                && verdict(id, Passed::default(), subject, coverage) != Verdict::Tested
        });
        let untested = untested.into_iter().filter_map(|id| spec.decision(id));
        Self {
            values: values.map(Origin::of).collect(),
            held: Evidence::default(),
            untested: untested
                .map(|decision| (Origin::of(decision), None))
                .collect(),
        }
    }

    /// No other setting could change what was found.
    pub fn is_done(&self) -> bool {
        self.values.is_empty() && self.untested.is_empty()
    }

    /// Looks under one setting, which is that of both the code and the table.
    pub fn add(&mut self, code: &RuleCode, table: &dyn Table) -> Result<(), Stop> {
        fn id(origin: &Origin) -> &str {
            origin.decision.as_deref().unwrap_or_default()
        }
        let (suspects, sample) = (code.suspects()?, sample_games(table.dealer()?.as_ref())?);
        if !self.untested.is_empty() {
            let ids = Vec::from_iter(self.untested.iter().map(|(origin, _)| id(origin)));
            let off = suspects.switched_off(&ids, &sample)?;
            self.untested.retain_mut(|(origin, claims)| {
                let off = off.of(id(origin));
                let claims = claims.get_or_insert_with(|| off.keys().copied().collect());
                claims.retain(|claim| off.contains_key(claim));
                !claims.is_empty()
            });
        }
        if !self.values.is_empty() {
            Witness::new(suspects, sample).hold_values(&self.values, &mut self.held);
            let is_held = |origin: &Origin| self.held.of(id(origin)).values().any(|it| it.held);
            self.values.retain(|origin| !is_held(origin));
        }
        Ok(())
    }

    pub fn evidence(mut self) -> Evidence {
        for (origin, claims) in &self.untested {
            for &claim in claims.iter().flatten() {
                self.held.switch_off(origin, claim);
            }
        }
        self.held
    }
}
