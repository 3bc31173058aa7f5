//! Reads files of records, one record at a time. Nothing here judges a move.
//!
//! [`entries`] gives an [`Entry`] for whatever stands in a record's place, whether or not it can be
//! read, so that one bad record costs no other and none is passed over in silence.

mod json;
mod keys;
mod scan;
#[cfg(test)]
mod tests;
mod warnings;

pub use json::JsonRecord;
pub use warnings::{UNCHECKED_RESULT, Warnings};

use std::sync::Arc;

use crate::play::{Game, Record};
use crate::spec::SpecError;

/// Stands in for a decision when one record among several cannot be read.
pub const UNREADABLE: &str = "record.readable";

/// One record of a file, as it was written.
pub struct Entry {
    /// Where it starts, or 0 in a game's own log.
    pub line: usize,
    /// Its place among the records of such a log, from 1.
    pub number: Option<usize>,
    pub content: Result<Content, SpecError>,
    pub warnings: Vec<String>,
    /// The other game that it may be of. If it breaks a rule, it is refused and not blamed.
    pub resembles: Option<String>,
}

pub enum Content {
    Json(JsonRecord),
    /// From a game's own notation.
    Imported(Box<Record>),
}

/// The entries of a file: one record, a list of them, one on each line, a match's `records`, or
/// the notation of one of `games`. A file with none gives one error.
pub fn entries<'a>(
    file: &'a str,
    text: &'a str,
    games: &[Arc<dyn Game>],
) -> impl Iterator<Item = Entry> + use<'a> {
    let found: Box<dyn Iterator<Item = Entry>> =
        match games.iter().find_map(|game| game.import(file, text)) {
            Some(imported) => Box::new(imported.map(|game| Entry {
                line: game.line,
                number: None,
                content: game.record.map(Box::new).map(Content::Imported),
                warnings: game.warnings,
                resembles: game.resembles,
            })),
            None => Box::new(
                scan::Scanner::new(file, text).map(move |found| match found {
                    Ok(found) => json::entry(file, found),
                    Err(error) => Entry::unreadable(error),
                }),
            ),
        };
    let mut found = found.peekable();
    let none = found.peek().is_none().then(|| {
        let cause = "the file holds no record: `replay SEED --format json` prints one";
        Entry::unreadable(SpecError::new(file, 0, cause))
    });
    found.chain(none)
}

/// The entries that an adapter made of a game's own log, one on each of `lines`. They have no place
/// in that file.
pub fn entries_of_log<'a>(file: &'a str, lines: &'a str) -> impl Iterator<Item = Entry> + use<'a> {
    (1..)
        .zip(entries(file, lines, &[]))
        .map(move |(number, mut entry)| {
            match &mut entry.content {
                Ok(Content::Json(json)) => json.move_lines.clear(),
                Ok(Content::Imported(_)) => {}
                Err(error) => {
                    let cause =
                        format!("record {number} from the adapter's `read`: {}", error.cause);
                    *error = SpecError::new(file, 0, cause);
                }
            }
            Entry {
                line: 0,
                number: Some(number),
                ..entry
            }
        })
}

impl Entry {
    /// Such as `log.json:12`.
    pub fn place(&self, file: &str) -> String {
        match self.number {
            Some(number) => format!("{file}, game {number}"),
            None => format!("{file}:{}", self.line),
        }
    }

    fn unreadable(error: SpecError) -> Self {
        Self {
            line: error.line,
            number: None,
            content: Err(error),
            warnings: Vec::new(),
            resembles: None,
        }
    }

    /// The game that it names.
    pub fn game(&self) -> Option<&str> {
        match self.content.as_ref().ok()? {
            Content::Json(json) => json.game(),
            Content::Imported(record) => Some(&record.game),
        }
    }

    pub fn variant(&self) -> Option<&str> {
        match self.content.as_ref().ok()? {
            Content::Json(json) => json.fields.get("variant")?.as_str().map(str::trim),
            Content::Imported(record) => record.variant.as_deref(),
        }
    }

    pub fn json(&self) -> Option<&JsonRecord> {
        match &self.content {
            Ok(Content::Json(json)) => Some(json),
            _ => None,
        }
    }

    /// As a record of a game with a notation, in which letter case and padding mean nothing.
    pub fn tidied(&self, file: &str) -> Result<Record, SpecError> {
        match self.content.as_ref().map_err(SpecError::clone)? {
            Content::Imported(record) => Ok(Record::clone(record)),
            Content::Json(json) => json
                .tidied()
                .map_err(|cause| SpecError::new(file, self.line, cause)),
        }
    }

    /// Warns of the keys that are nearly those of this game's records.
    pub fn check_keys(&mut self, game: &dyn Game) {
        if let Ok(Content::Json(json)) = &self.content {
            self.warnings.extend(keys::slips(&json.fields, game));
        }
    }

    /// As a record of this game. Unless it has a notation, its moves, states and results are exactly
    /// as written.
    pub fn record(&self, file: &str, game: &dyn Game) -> Result<Record, SpecError> {
        let record = match self.content.as_ref().map_err(SpecError::clone)? {
            _ if game.has_notation() => return self.tidied(file),
            Content::Json(json) => json.exact(),
            Content::Imported(record) => Err(format!(
                "this is a game of {}, which the engine does not play",
                record.game
            )),
        };
        record.map_err(|cause| SpecError::new(file, self.line, cause))
    }
}
