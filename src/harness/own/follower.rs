//! The documents' rule code as the reference. The engine deals, and the code follows it.

use std::cell::{OnceCell, RefCell};

use serde_json::{Value, json};

use super::engine::Engine;
use crate::code::{
    Change, Claims, CodeError, Coverage, Disagreement, Evidence, Machine, Mismatch, Origin,
    Position, Step, Suspects, TRY,
};
use crate::error::Error;
use crate::games::{
    Aspect, Breach, Exchange, Explanation, GeneralCheck, Purpose, Reference, Rules, Stop,
};
use crate::harness::rule_code::RuleCode;

impl From<CodeError> for Stop {
    fn from(error: CodeError) -> Self {
        Error::from(error).into()
    }
}

/// The code as one job runs it.
pub struct Judge {
    code: RuleCode,
    pub machine: Machine,
    spare: OnceCell<Machine>,
    /// Made by the first failure that needs them.
    suspects: OnceCell<Option<Suspects>>,
    pub evidence: RefCell<Evidence>,
}

impl Judge {
    pub fn new(code: &RuleCode) -> Result<Self, CodeError> {
        Ok(Self {
            code: code.clone(),
            machine: code.machine()?,
            spare: OnceCell::new(),
            suspects: OnceCell::new(),
            evidence: RefCell::default(),
        })
    }

    pub fn take_coverage(&self) -> Result<Coverage, CodeError> {
        let mut coverage = self.machine.take_coverage()?;
        coverage.evidence.add(self.evidence.take());
        Ok(coverage)
    }

    /// A machine for made-up positions and moves, which must not count as coverage.
    pub fn spare(&self) -> Result<&Machine, CodeError> {
        if let Some(spare) = self.spare.get() {
            return Ok(spare);
        }
        let spare = self.code.machine()?;
        spare.set_strict(false);
        Ok(self.spare.get_or_init(|| spare))
    }
}

#[derive(Clone)]
pub struct Follower<'a> {
    judge: &'a Judge,
    seed: Option<u64>,
    purpose: Purpose,
    pub position: Position,
    /// The engine in each position so far, and the moves between those.
    engines: Vec<Engine<'a>>,
    moves: Vec<Value>,
}

impl<'a> Follower<'a> {
    pub fn start(
        judge: &'a Judge,
        engine: &Engine<'a>,
        seed: Option<u64>,
        purpose: Purpose,
    ) -> Result<Self, Stop> {
        Ok(Self {
            judge,
            seed,
            purpose,
            position: judge.machine.position(&engine.now().position)?,
            engines: vec![engine.clone()],
            moves: Vec::new(),
        })
    }

    /// Games may be played side by side, so the machine is told each time which one this is.
    fn machine(&self) -> &'a Machine {
        let machine = &self.judge.machine;
        machine.set_seed(self.seed);
        machine.set_strict(self.purpose != Purpose::Play);
        machine
    }

    /// The game so far, and as much of the rest as the engine has told already.
    fn whole_game(&self) -> (Vec<Engine<'a>>, Vec<Value>) {
        let (mut engines, mut moves) = (self.engines.clone(), self.moves.clone());
        while let Some(mut next) = engines.last().filter(|last| last.is_told_whole()).cloned()
            && let Some(made) = next.told().and_then(|told| told.own_move()).cloned()
            && next.apply(&made).is_ok()
        {
            engines.push(next);
            moves.push(made);
        }
        (engines, moves)
    }

    #[cold]
    fn stop(&self, found: &Disagreement, index: usize) -> Stop {
        let (engines, moves) = self.whole_game();
        let steps = engines.iter().enumerate().map(|(index, engine)| Step {
            position: &engine.now().position,
            claims: claims(engine),
            played: moves.get(index),
        });
        let steps: Vec<Step> = steps.collect();
        if let Err(error) = self.machine().require_fields(found, &steps, index) {
            return error.into();
        }
        let mut breach = breach(found.blamed.as_ref(), &found.mismatch);
        *breach.exchange = exchange(&found.mismatch, &steps[index]);

        // Trying every mutant is slow, so it waits for the shrunk game, unless nothing else tells
        // one fault from another.
        let is_vague = matches!(
            found.mismatch,
            Mismatch::Missing { .. } | Mismatch::NotOffered { .. }
        );
        if is_vague || self.purpose == Purpose::Narrate {
            let Judge { code, suspects, .. } = self.judge;
            let suspects = suspects.get_or_init(|| code.suspects().ok()).as_ref();
            let change = suspects.and_then(|suspects| suspects.explain(&steps, index, found));
            breach.explanation =
                change.map(|change| Box::new(explanation(change, &found.mismatch)));
            if let Some(explained) = breach.explanation.as_ref().filter(|_| is_vague) {
                (breach.decision, breach.fault) = (explained.decision.clone(), None);
            } else if let Mismatch::Missing { r#move, .. } = &found.mismatch
                && let Some(decision) =
                    suspects.and_then(|all| all.nearest_to_forbidding(&steps, index, r#move))
            {
                (breach.decision, breach.fault) = (decision.to_owned(), None);
                breach.cause = found.mismatch.to_string();
            }
        }
        breach.into()
    }
}

fn claims<'e>(engine: &'e Engine<'_>) -> Claims<'e> {
    let now = engine.now();
    Claims {
        seat: now.turn.as_ref().map(|turn| turn.seat),
        moves: now.turn.as_ref().map_or(&[], |turn| &turn.moves),
        result: engine.gives_results().then_some(&now.result),
    }
}

/// A rule that stands under no decision is broken in the name of the reference.
pub fn breach(blamed: Option<&Origin>, mismatch: &Mismatch) -> Breach {
    let cause = match blamed {
        Some(at) => format!("{mismatch} (the rule at line {})", at.line),
        None => mismatch.to_string(),
    };
    match blamed.and_then(|at| at.decision.as_ref()) {
        Some(decision) => Breach::new(decision, cause),
        None => Breach::general(GeneralCheck::Reference, mismatch.kind(), cause),
    }
}

fn explanation(change: &Change, mismatch: &Mismatch) -> Explanation {
    let (cause, plays) = match change {
        Change::Value { value, .. } => (mismatch.to_string(), Some(value.clone())),
        Change::Code { .. } => (format!("{mismatch}; {}", change.likeness()), None),
    };
    Explanation {
        decision: change.decision().unwrap_or_default().to_owned(),
        cause,
        plays,
    }
}

fn exchange(mismatch: &Mismatch, step: &Step) -> Exchange {
    let listed = || json!({"moves": step.claims.moves});
    let (expected, actual) = match mismatch {
        Mismatch::Always => (None, None),
        Mismatch::Seat { expected, actual } => (
            Some(json!({"seat": expected})),
            Some(json!({"seat": actual})),
        ),
        Mismatch::Result { expected, actual } => (
            Some(json!({"result": expected})),
            Some(json!({"result": actual})),
        ),
        Mismatch::Forbidden { legal, .. } => (
            legal.as_ref().map(|legal| json!({"moves": legal})),
            Some(listed()),
        ),
        Mismatch::NotOffered { legal, .. } | Mismatch::Missing { legal, .. } => {
            (Some(json!({"moves": legal})), Some(listed()))
        }
        Mismatch::AfterEnd { .. } => (Some(json!({"moves": []})), Some(listed())),
        Mismatch::Position { differences, .. } | Mismatch::Deal { differences, .. } => {
            let sides = differences.iter().map(|one| {
                let field = |value: &Value| (one.field.clone(), value.clone());
                (field(&one.expected), field(&one.actual))
            });
            let (expected, actual) = sides.unzip();
            (Some(Value::Object(expected)), Some(Value::Object(actual)))
        }
    };
    // A report shows the position after the move, so the one before it goes here.
    let request = matches!(mismatch, Mismatch::Position { .. })
        .then(|| json!({"op": TRY, "position": step.position, "moves": [step.played]}));
    Exchange {
        request,
        expected,
        actual,
    }
}

impl<'a> Reference<Engine<'a>> for Follower<'a> {
    fn follow(&mut self, chosen: &Value, subject: &Engine<'a>) -> Result<(), Stop> {
        let machine = self.machine();
        let next = machine.position(&subject.now().position)?;
        let found = machine.follow_move(&self.position, chosen, &next)?;
        self.position = next;
        self.engines.push(subject.clone());
        self.moves.push(chosen.clone());
        found.map_or(Ok(()), |found| Err(self.stop(&found, self.moves.len() - 1)))
    }

    fn compare(&self, subject: &Engine<'a>) -> Result<Option<Aspect>, Stop> {
        match self
            .machine()
            .follow_position(&self.position, claims(subject))?
        {
            Some(found) => Err(self.stop(&found, self.moves.len())),
            None => Ok(None),
        }
    }
}
