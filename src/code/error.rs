//! A fault in the rule code itself. It ends the run, and is never blamed on an engine.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use crate::base::error::Error;
use crate::base::text::{self, SpecError};

const MAX_SHOWN_CHARS: usize = 2000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct CodeError(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    at: SpecError,
    /// Such as the position, the move and the seed.
    circumstances: Vec<(&'static str, String)>,
}

impl CodeError {
    /// The document, line and cause.
    pub fn at(&self) -> &SpecError {
        &self.0.at
    }

    /// Adds a line such as "Seed 7", unless there is one with this label.
    pub fn with(mut self, label: &'static str, value: impl fmt::Display) -> Self {
        let lines = &mut self.0.circumstances;
        if lines.iter().all(|(other, _)| *other != label) {
            lines.push((label, text::abridged(&value.to_string(), MAX_SHOWN_CHARS)));
        }
        self
    }

    pub(super) fn with_json(self, label: &'static str, value: &Value) -> Self {
        match value {
            Value::Null => self,
            value => self.with(label, value),
        }
    }
}

impl fmt::Display for CodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.at)?;
        for (label, value) in &self.0.circumstances {
            write!(f, "\n  {label:<9} {}", text::printable(value))?;
        }
        Ok(())
    }
}

impl From<SpecError> for CodeError {
    fn from(at: SpecError) -> Self {
        let circumstances = Vec::new();
        Self(Box::new(Details { at, circumstances }))
    }
}

impl From<CodeError> for Error {
    fn from(error: CodeError) -> Self {
        Self::new(error.to_string())
    }
}

/// A field that the code read from an object without it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct Lacking {
    pub name: String,
    pub present: Vec<String>,
}

impl Lacking {
    /// `whole` is what the object is a part of.
    pub fn describe(&self, whole: &str) -> String {
        let hint = text::suggestion(&self.name, &self.present);
        let present = match self.present.join(", ") {
            none if none.is_empty() => "no fields".to_owned(),
            names => text::abridged(&names, 200),
        };
        let name = &self.name;
        format!(
            "the code uses the field `{name}`, which the {whole} lacks (it has {present}){hint}"
        )
    }
}
