//! The engine deals, and the document follows: each step of an engine's game, held to the code.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{CodeError, Lacking};
use super::lead::Answers;
use super::machine::{Machine, Told};
use super::moves::show;
use super::runtime::Position;
use super::script::Origin;
use crate::base::text::{self, SpecError};

/// What an engine says of a position.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Claims<'a> {
    pub seat: Option<usize>,
    pub moves: &'a [Value],
    /// Of a subject with no list. `moves` are then only those that it was seen to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<&'a [Value]>,
    /// Null while play goes on. None if the engine does not tell results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<&'a Value>,
}

/// One turn of an engine's game. The last has no move.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub position: &'a Value,
    pub claims: Claims<'a>,
    pub played: Option<&'a Value>,
}

/// A [`Step`] that is kept.
#[derive(Clone, Debug)]
pub struct Moment {
    pub position: Value,
    pub seat: Option<usize>,
    pub moves: Vec<Value>,
    /// Of a subject with no list. `moves` are then the code's own.
    pub answers: Option<Answers>,
    pub result: Option<Value>,
    pub played: Option<Value>,
}

impl Moment {
    pub fn step(&self) -> Step<'_> {
        Step {
            position: &self.position,
            claims: Claims {
                seat: self.seat,
                moves: (self.answers.as_ref()).map_or(&self.moves, |answers| &answers.taken),
                refused: self.answers.as_ref().map(|answers| &answers.refused[..]),
                result: self.result.as_ref(),
            },
            played: self.played.as_ref(),
        }
    }
}

/// `expected` is always the code's side, and `actual` the engine's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Mismatch {
    /// A `rule.always` does not hold.
    Always,
    Seat {
        expected: Value,
        actual: Value,
    },
    /// The engine lists a forbidden move. With no offers, `legal` has the engine's other moves.
    Forbidden {
        r#move: Value,
        legal: Vec<Value>,
    },
    NotOffered {
        r#move: Value,
        legal: Vec<Value>,
    },
    /// The engine does not list a legal move.
    Missing {
        r#move: Value,
        legal: Vec<Value>,
        /// It lists no move at all.
        stops: bool,
    },
    /// The engine lists a move when the game is over.
    AfterEnd {
        r#move: Value,
    },
    Result {
        expected: Value,
        actual: Value,
    },
    /// The effects do not lead to the engine's next position. If they draw, `differences` are
    /// those of the nearest outcome.
    Position {
        r#move: Value,
        drawn: bool,
        differences: Vec<Difference>,
        /// For each of those that an effect wrote, the block of the last one that did.
        writers: Vec<usize>,
    },
    /// No draws make `rule.start` give the engine's first position. `differences` are those of the
    /// nearest deal.
    Deal {
        /// None were found, but the search was not sure that there are none.
        in_doubt: bool,
        differences: Vec<Difference>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Such as `hands[1]`.
    pub field: String,
    pub expected: Value,
    pub actual: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Disagreement {
    pub mismatch: Mismatch,
    /// The rule that is nearest to it. [`super::Suspects`] may know better.
    pub blamed: Option<Origin>,
    lacking: Vec<Lacking>,
}

impl Machine {
    /// Checks the `always` rules, the result, the seat and the legal set. With the position
    /// `before`, the game is kept for [`Self::forbidden_moves`].
    pub fn judge_position(
        &self,
        position: &Position,
        claims: Claims,
        before: Option<&Position>,
    ) -> Result<Vec<Disagreement>, CodeError> {
        let claims = serde_json::to_string(&claims).unwrap_or_default();
        match before {
            Some(before) => self.disagreements("followPosition", &claims, &[position, before]),
            None => self.disagreements("followPosition", &claims, &[position]),
        }
    }

    /// Checks that the effects of a move lead to the engine's next position. If `is_quick`, it soon
    /// gives up looking for the engine's draws, and then answers no.
    pub fn judge_move(
        &self,
        position: &Position,
        played: &Value,
        next: &Position,
        is_quick: bool,
    ) -> Result<Vec<Disagreement>, CodeError> {
        let text = format!("[{played},{is_quick}]");
        self.disagreements("followMove", &text, &[position, next])
    }

    /// The first of [`Self::judge_position`].
    pub fn follow_position(
        &self,
        position: &Position,
        claims: Claims,
    ) -> Result<Option<Disagreement>, CodeError> {
        Ok(self
            .judge_position(position, claims, None)?
            .into_iter()
            .next())
    }

    /// The first of [`Self::judge_move`].
    pub fn follow_move(
        &self,
        position: &Position,
        played: &Value,
        next: &Position,
    ) -> Result<Option<Disagreement>, CodeError> {
        Ok(self
            .judge_move(position, played, next, false)?
            .into_iter()
            .next())
    }

    /// For each `rule.forbid`, the moves that it ruled out in the game that led to `last`, each
    /// with the number of moves before it. With no offers, those are moves of other turns.
    pub fn forbidden_moves(&self, last: &Position) -> Result<Vec<Vec<(usize, Value)>>, CodeError> {
        self.ask("forbiddenMoves", "", &[last])
    }

    /// Where two positions, or two views or results, differ in what the code mentions.
    pub fn contrast(
        &self,
        expected: &Value,
        actual: &Value,
        are_positions: bool,
    ) -> Result<Vec<Difference>, CodeError> {
        self.ask(
            "contrast",
            &format!("[{expected},{actual},{are_positions}]"),
            &[],
        )
    }

    /// The first step of a game that the code disagrees with, and how.
    #[cfg(test)]
    pub fn follow(&self, steps: &[Step]) -> Result<Option<(usize, Disagreement)>, CodeError> {
        let mut before = None;
        for (index, step) in steps.iter().enumerate() {
            let position = self.position(step.position)?;
            let mut found = None;
            if let Some((before, played)) = &before {
                found = self.follow_move(before, played, &position)?;
            }
            let (index, found) = match found {
                Some(found) => (index - 1, Some(found)),
                None => (index, self.follow_position(&position, step.claims)?),
            };
            if let Some(found) = found {
                self.require_fields(&found, steps, index)?;
                return Ok(Some((index, found)));
            }
            before = step.played.map(|played| (position, played.clone()));
        }
        Ok(None)
    }

    /// A disagreement over a field that no position of the game has is one of naming, and is not
    /// the engine's fault.
    pub fn require_fields(
        &self,
        found: &Disagreement,
        steps: &[Step],
        index: usize,
    ) -> Result<(), CodeError> {
        let never_present = |lacking: &&Lacking| {
            let mut values = steps.iter().map(|step| step.position);
            !values.any(|position| has_field(position, &lacking.name))
        };
        let Some(lacking) = found.lacking.iter().find(never_present) else {
            return Ok(());
        };
        let at = found.blamed.as_ref().unwrap_or(&self.script().blocks[0]);
        let error = SpecError::new(&at.file, at.line, lacking.describe("position"));
        let error = CodeError::from(error).with("Leads to", &found.mismatch);
        Err(self.seeded(error.with("Position", steps[index].position)))
    }

    pub(super) fn disagreement(
        &self,
        name: &str,
        text: &str,
        positions: &[&Position],
    ) -> Result<Option<Disagreement>, CodeError> {
        Ok(self
            .disagreements(name, text, positions)?
            .into_iter()
            .next())
    }

    fn disagreements(
        &self,
        name: &str,
        text: &str,
        positions: &[&Position],
    ) -> Result<Vec<Disagreement>, CodeError> {
        #[derive(Deserialize)]
        struct Found {
            mismatch: Value,
            rule: Option<Told>,
            lacking: Vec<Lacking>,
        }
        let ask = || self.ask::<Vec<Found>>(name, text, positions);
        let found = ask()?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let clearer = self.again_strictly(ask).transpose()?;
        let found = clearer.filter(|all| !all.is_empty()).unwrap_or(found);
        let disagreement = |found: Found| {
            Ok(Disagreement {
                mismatch: self.parse(&found.mismatch.to_string())?,
                blamed: found.rule.map(|rule| self.origin(&rule)),
                lacking: found.lacking,
            })
        };
        found.into_iter().map(disagreement).collect()
    }
}

impl Disagreement {
    /// Whether the same rule is broken in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.mismatch.kind(), &self.blamed) == (other.mismatch.kind(), &other.blamed)
    }
}

fn has_field(value: &Value, name: &str) -> bool {
    match value {
        Value::Object(fields) => {
            fields.contains_key(name) || fields.values().any(|inner| has_field(inner, name))
        }
        Value::Array(items) => items.iter().any(|item| has_field(item, name)),
        _ => false,
    }
}

impl Mismatch {
    /// One word, as in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Seat { .. } => "seat",
            Self::Forbidden { .. } => "forbidden",
            Self::NotOffered { .. } => "not-offered",
            Self::Missing { .. } => "missing",
            Self::AfterEnd { .. } => "after-end",
            Self::Result { .. } => "result",
            Self::Position { .. } => "position",
            Self::Deal { .. } => "deal",
        }
    }
}

fn both(expected: &Value, actual: &Value) -> String {
    // Quotes tell the text "5" from the number.
    let [expected, actual] = [expected, actual].map(|v| text::abridged(&v.to_string(), 120));
    format!("{actual}, and should be {expected}")
}

/// The first few, in words.
pub fn show_differences(differences: &[Difference]) -> String {
    let shown = (differences.iter().take(3))
        .map(|one| format!("`{}` is {}", one.field, both(&one.expected, &one.actual)));
    let more = differences.len().saturating_sub(3);
    let more = (more > 0).then(|| format!("and {more} more"));
    shown.chain(more).collect::<Vec<_>>().join("; ")
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always => write!(f, "the position breaks what must always hold"),
            Self::Seat { expected, actual } => {
                write!(f, "the seat on turn is {}", both(expected, actual))
            }
            Self::Forbidden { r#move, .. } => {
                write!(f, "the engine allows {}, which is forbidden", show(r#move))
            }
            Self::NotOffered { r#move, .. } => {
                write!(
                    f,
                    "the engine allows {}, which no rule offers",
                    show(r#move)
                )
            }
            Self::Missing {
                r#move,
                stops: true,
                ..
            } => write!(
                f,
                "the engine has no move, though no `rule.result` ends the game and {} is legal",
                show(r#move)
            ),
            Self::Missing { r#move, .. } => {
                write!(
                    f,
                    "the engine does not allow {}, which is legal",
                    show(r#move)
                )
            }
            Self::AfterEnd { r#move } => {
                write!(
                    f,
                    "the game is over, but the engine allows {}",
                    show(r#move)
                )
            }
            Self::Result { expected, actual } => {
                write!(f, "the result is {}", both(expected, actual))
            }
            Self::Position {
                r#move,
                drawn,
                differences,
                ..
            } => {
                let lead = if *drawn {
                    "no draw explains the position "
                } else {
                    ""
                };
                write!(
                    f,
                    "{lead}after {}: {}",
                    show(r#move),
                    show_differences(differences)
                )
            }
            Self::Deal {
                in_doubt,
                differences,
            } => {
                let lead = if *in_doubt {
                    "no draws were found with which `rule.start` gives"
                } else {
                    "`rule.start` cannot give"
                };
                let nearest = show_differences(differences);
                write!(
                    f,
                    "{lead} the engine's deal. Compared with the nearest deal, {nearest}"
                )
            }
        }
    }
}
