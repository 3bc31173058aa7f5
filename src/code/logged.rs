//! A record tells some fields of the position after a move, and the code finds the draws behind them.

use serde_json::Value;

use super::error::CodeError;
use super::follow::Disagreement;
use super::machine::Machine;
use super::runtime::Position;

pub enum ToldOutcome {
    /// The whole position.
    Possible(Value),
    Impossible(Option<Disagreement>),
    /// No draws were found that give it, nor were all tried.
    InDoubt,
}

impl Machine {
    pub fn is_as_told(&self, position: &Position, told: &Value) -> Result<bool, CodeError> {
        self.ask("isAsTold", &told.to_string(), &[position])
    }

    /// `own` is what the subject made of the move. It gives the fields of which the code says nothing.
    pub fn told_outcome(
        &self,
        (before, own): (&Position, &Position),
        played: &Value,
        told: &Value,
    ) -> Result<ToldOutcome, CodeError> {
        let text = format!("[{played},{told}]");
        Ok(match self.ask("toldOutcome", &text, &[before, own])? {
            (position, Some(true)) => ToldOutcome::Possible(position),
            (_, Some(false)) => {
                ToldOutcome::Impossible(self.disagreement("blameOutcome", &text, &[before])?)
            }
            (_, None) => ToldOutcome::InDoubt,
        })
    }

    /// Whether a move has several outcomes that agree with what is told.
    pub fn is_open(
        &self,
        position: &Position,
        played: &Value,
        told: &Value,
    ) -> Result<bool, CodeError> {
        self.ask("isOpen", &format!("[{played},{told}]"), &[position])
    }
}
