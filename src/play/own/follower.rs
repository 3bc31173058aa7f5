//! The documents' rule code as the reference. The engine deals, and the code follows it.

use std::cell::{OnceCell, RefCell};

use serde_json::{Value, json};

use super::engine::Engine;
use crate::base::error::Error;
use crate::code::{
    Account, Answers, Claims, CodeError, Coverage, Disagreement, Evidence, Machine, Mismatch,
    Origin, Position, RuleCode, Step, TRY, Witness,
};
use crate::play::sample::sample_games;
use crate::play::{
    self, Breach, Dealer, Exchange, Explanation, GeneralCheck, Purpose, Rules, Stop,
};

/// So many like disagreements of one game are looked at, since they are nearly always one fault.
const MOST_ALIKE: usize = 6;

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
    /// Made by the first failure that needs it.
    witness: OnceCell<Witness>,
    pub evidence: RefCell<Evidence>,
}

impl Judge {
    pub fn new(code: &RuleCode) -> Result<Self, CodeError> {
        Ok(Self {
            code: code.clone(),
            machine: code.machine()?,
            spare: OnceCell::new(),
            witness: OnceCell::new(),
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

    pub fn witness(&self, dealer: &dyn Dealer) -> Result<&Witness, Stop> {
        if let Some(witness) = self.witness.get() {
            return Ok(witness);
        }
        let witness = Witness::new(self.code.suspects()?, sample_games(dealer)?);
        Ok(self.witness.get_or_init(|| witness))
    }
}

/// Each breach of one step, with whether the game can be judged on after it.
pub type Judged = Result<Vec<(Breach, bool)>, Stop>;

/// The engine in each position of a game so far, and the moves between those.
#[derive(Clone)]
pub struct Course<'a> {
    pub engines: Vec<Engine<'a>>,
    pub moves: Vec<Value>,
    /// What an engine with no list has refused in the last position.
    refused: Vec<Value>,
}

impl<'a> Course<'a> {
    pub fn from(first: Engine<'a>) -> Self {
        Self {
            engines: vec![first],
            moves: Vec::new(),
            refused: Vec::new(),
        }
    }

    pub fn refusing(&self, chosen: Value) -> Self {
        Self {
            refused: vec![chosen],
            ..self.clone()
        }
    }

    /// With as much of the rest as the engine has told already.
    fn whole(&self) -> Self {
        let Self {
            mut engines,
            mut moves,
            refused,
        } = self.clone();
        while refused.is_empty()
            && let Some(mut next) = engines.last().filter(|last| last.is_told_whole()).cloned()
            && let Some(made) = next.told().and_then(|told| told.own_move()).cloned()
            && next.apply(&made).is_ok()
        {
            engines.push(next);
            moves.push(made);
        }
        Self {
            engines,
            moves,
            refused,
        }
    }

    /// From `first` on. After a move that went wrong at `index` stands what the engine made of it,
    /// and not what a record then put in its place.
    fn steps(&self, first: usize, (index, found): (usize, &Disagreement)) -> Vec<Step<'_>> {
        let mut steps = Vec::from_iter((first..self.engines.len()).map(|at| self.step(at)));
        let own = self
            .engines
            .get(index + 1)
            .and_then(|next| next.own_outcome.as_deref());
        if let Some(position) = own.filter(|_| matches!(found.mismatch, Mismatch::Position { .. }))
        {
            steps.truncate(index + 1 - first);
            steps.push(Step {
                position,
                claims: Claims {
                    seat: None,
                    moves: &[],
                    refused: Some(&[]),
                    result: None,
                },
                played: None,
            });
        }
        steps
    }

    fn step(&self, index: usize) -> Step<'_> {
        let (engine, played) = (&self.engines[index], self.moves.get(index));
        let (moves, refused) = match (engine.facts.is_led, played) {
            (false, _) => (engine.listed(), None),
            (true, Some(taken)) => (std::slice::from_ref(taken), Some(&[][..])),
            (true, None) => (&[][..], Some(&self.refused[..])),
        };
        let now = engine.now();
        Step {
            position: &now.position,
            claims: Claims {
                seat: now.turn.as_ref().map(|turn| turn.seat),
                moves,
                refused,
                result: engine.gives_results().then_some(&now.result),
            },
            played,
        }
    }
}

#[derive(Clone)]
pub struct Follower<'a> {
    pub judge: &'a Judge,
    dealer: &'a dyn Dealer,
    seed: Option<u64>,
    purpose: Purpose,
    is_explained: bool,
    pub position: Position,
    before: Option<Position>,
    /// What has been found in this game, and whether each was recognised as a habit.
    found: Vec<(Disagreement, bool)>,
    /// The engine's list of moves was wrong here, so the move that it makes may be illegal.
    is_list_wrong: bool,
}

impl<'a> Follower<'a> {
    pub fn start(
        judge: &'a Judge,
        dealer: &'a dyn Dealer,
        engine: &Engine<'a>,
        seed: Option<u64>,
        origin: &play::Origin<'_>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            judge,
            dealer,
            seed,
            purpose: origin.purpose,
            is_explained: origin.is_explained,
            position: judge.machine.position(&engine.now().position)?,
            before: None,
            found: Vec::new(),
            is_list_wrong: false,
        })
    }

    /// Games may be played side by side, so the machine is told each time which one this is.
    pub fn machine(&self) -> &'a Machine {
        let machine = &self.judge.machine;
        machine.set_seed(self.seed);
        machine.set_strict(self.purpose != Purpose::Play);
        machine
    }

    /// Catches up with the last move of `course`.
    pub fn judge_move(&mut self, course: &Course<'_>) -> Judged {
        let (machine, index) = (self.machine(), course.moves.len() - 1);
        let next = machine.position(course.step(index + 1).position)?;
        let before = self
            .before
            .insert(std::mem::replace(&mut self.position, next));
        let chosen = &course.moves[index];
        // The effects say nothing of a move that is not legal.
        if self.is_list_wrong && machine.refusal(before, chosen)?.is_some() {
            return Ok(Vec::new());
        }
        // A list is compared at only some amounts of each range, which this one may not be among.
        if machine.offers_ranges() && !machine.allows(before, chosen)? {
            let claims = Claims {
                moves: std::slice::from_ref(chosen),
                refused: Some(&[]),
                ..course.step(index).claims
            };
            let found = machine.judge_position(before, claims, None)?;
            if !found.is_empty() {
                return self.breaches(found, course, index);
            }
        }
        let engine = &course.engines[index + 1];
        if engine.facts.is_led {
            let taken = vec![chosen.clone()];
            machine.hold_answers(
                before,
                &Answers {
                    taken,
                    refused: Vec::new(),
                },
            )?;
        }
        let own = engine.own_outcome.as_ref().map(|own| machine.position(own));
        let own = own.transpose()?;
        let found = machine.judge_move(
            before,
            chosen,
            own.as_ref().unwrap_or(&self.position),
            !self.is_explained,
        )?;
        self.breaches(found, course, index)
    }

    /// Of an engine with no list, which has refused a move in the last position of `course`.
    pub fn judge_refusal(&mut self, course: &Course<'_>) -> Result<Option<Breach>, Stop> {
        let index = course.moves.len();
        let found = (self.machine()).judge_position(
            &self.position,
            course.step(index).claims,
            self.before.as_ref(),
        )?;
        let is_missing = |one: &Disagreement| matches!(one.mismatch, Mismatch::Missing { .. });
        match found.into_iter().find(is_missing) {
            Some(found) => self.blame(found, course, index),
            None => Ok(None),
        }
    }

    pub fn judge_position(&mut self, course: &Course<'_>) -> Judged {
        let (index, before) = (course.moves.len(), self.before.as_ref());
        let claims = course.step(index).claims;
        let found = self
            .machine()
            .judge_position(&self.position, claims, before)?;
        self.is_list_wrong = !found.is_empty();
        self.breaches(found, course, index)
    }

    fn breaches(&mut self, all: Vec<Disagreement>, course: &Course<'_>, index: usize) -> Judged {
        let mut breaches = Vec::new();
        for found in all {
            let goes_on = !matches!(found.mismatch, Mismatch::AfterEnd { .. });
            breaches.extend(
                self.blame(found, course, index)?
                    .map(|breach| (breach, goes_on)),
            );
        }
        Ok(breaches)
    }

    /// None for a fault that this game has shown already.
    #[cold]
    fn blame(
        &mut self,
        found: Disagreement,
        course: &Course<'_>,
        index: usize,
    ) -> Result<Option<Breach>, Stop> {
        if !self.is_explained {
            return Ok(Some(breach(found.blamed.as_ref(), &found.mismatch)));
        }
        let alike = self.found.iter().filter(|(other, _)| other.is_like(&found));
        let alike: Vec<bool> = alike.map(|(_, is_habit)| *is_habit).collect();
        if alike.len() >= MOST_ALIKE {
            return Ok(None);
        }
        let witness = self.judge.witness(self.dealer)?;
        let here = course.steps(index, (index, &found));
        let habit = witness.recognise(&here, &found);
        self.found.push((found.clone(), habit.is_some()));
        if alike.contains(&habit.is_some()) {
            return Ok(None);
        }
        let whole = course.whole();
        let steps = whole.steps(0, (index, &found));
        self.machine().require_fields(&found, &steps, index)?;
        let is_narrated = self.purpose == Purpose::Narrate;
        Ok(Some(blame(
            witness,
            &found,
            (&steps, index),
            habit,
            is_narrated,
        )))
    }
}

/// The breach that was found at one of a game's steps. `habit` is what the witness recognised there.
pub fn blame(
    witness: &Witness,
    found: &Disagreement,
    (steps, index): (&[Step], usize),
    habit: Option<Account>,
    is_narrated: bool,
) -> Breach {
    let mut breach = breach(found.blamed.as_ref(), &found.mismatch);
    *breach.exchange = exchange(&found.mismatch, &steps[index]);
    breach.variety = habit.as_ref().map(|habit| habit.number as u32);

    // Trying every mutant is slow, so it waits for the shrunk game, unless nothing else tells
    // one fault from another.
    let is_vague = matches!(
        found.mismatch,
        Mismatch::Missing { .. } | Mismatch::NotOffered { .. }
    );
    let is_due = is_vague || is_narrated;
    let account = habit
        .clone()
        .or_else(|| is_due.then(|| witness.explain(steps, index, found))?);
    breach.explanation = account.map(|account| Box::new(explanation(&account, &found.mismatch)));
    if let Some(explained) = (breach.explanation.as_ref()).filter(|_| is_vague || habit.is_some()) {
        (breach.decision, breach.fault) = (explained.decision.clone(), None);
    } else if let Some(decision) = match found.mismatch {
        Mismatch::Missing { .. } => witness.nearest_to_forbidding(steps[index]),
        _ => witness.likelier_writer(found),
    } {
        (breach.decision, breach.fault) = (decision, None);
        breach.cause = found.mismatch.to_string();
    }
    breach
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

fn explanation(account: &Account, mismatch: &Mismatch) -> Explanation {
    let plays = account.plays();
    Explanation {
        decision: account.change.decision().unwrap_or_default().to_owned(),
        cause: match plays {
            Some(_) => mismatch.to_string(),
            None => format!("{mismatch}; {}", account.likeness()),
        },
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
        Mismatch::Forbidden { legal, .. }
        | Mismatch::NotOffered { legal, .. }
        | Mismatch::Missing { legal, .. } => (Some(json!({"moves": legal})), Some(listed())),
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
