//! The code chooses the moves for a subject that lists none, and judges its answers to them.

use serde_json::{Value, json};

use super::error::CodeError;
use super::machine::{Machine, Told};
use super::runtime::Position;
use super::script::Origin;

/// The moves to put to a subject in one position, with some amounts in place of each range.
pub struct Lead {
    pub legal: Vec<Value>,
    /// Each with the first rule against it. Those that only one decision forbids come first.
    pub forbidden: Vec<(Value, Origin)>,
}

/// What a subject with no list made of the moves that it was given in one position.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub taken: Vec<Value>,
    pub refused: Vec<Value>,
}

impl Machine {
    /// Nothing once the game is over.
    pub fn lead(&self, position: &Position) -> Result<Lead, CodeError> {
        let (legal, mut all): (_, Vec<(Value, Told, bool)>) = self.ask("lead", "", &[position])?;
        all.sort_by_key(|(.., is_sole)| !is_sole);
        let forbidden = (all.into_iter()).map(|(made, rule, _)| (made, self.origin(&rule)));
        Ok(Lead {
            legal,
            forbidden: forbidden.collect(),
        })
    }

    /// A list with ranges cannot tell this for sure, since a rule may forbid any one amount.
    pub fn allows(&self, position: &Position, played: &Value) -> Result<bool, CodeError> {
        self.ask("allows", &played.to_string(), &[position])
    }

    pub fn offers_ranges(&self) -> bool {
        self.script().speaks_of("$min")
    }

    pub fn holds_every_forbid(&self) -> Result<bool, CodeError> {
        self.ask("holdsEveryForbid", "", &[])
    }

    /// Counts some answers as evidence, where they are right.
    pub fn hold_answers(&self, position: &Position, answers: &Answers) -> Result<(), CodeError> {
        let text = json!([answers.taken, answers.refused]).to_string();
        self.ask("holdAnswers", &text, &[position])
    }
}
