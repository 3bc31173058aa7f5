//! The game that is being read.

use serde_json::json;

use super::kinds::Clues;
use super::tokens::{self, Token};
use super::{DOUBLE_FORFEIT, RESULT, write};
use crate::builtin::checkers::NAME;
use crate::builtin::checkers::board::Position;
use crate::builtin::checkers::notation::Written;
use crate::builtin::checkers::operations::GameStatus;
use crate::play::{Imported, Record, RecordedMove};
use crate::spec::SpecError;

/// More than the longest game under any draw rule that a document may choose.
const MAX_MOVES: usize = 400_000;
const MAX_TAGS: usize = 1000;
const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub struct Draft {
    /// The line of its first token.
    line: Option<usize>,
    /// Its tags are over.
    pub has_body: bool,
    /// The tags that only describe the game, as they were written.
    tags: Vec<(String, String)>,
    has_fen: bool,
    position: Option<Position>,
    /// From `QuietMoves`, a tag of our own: a FEN has no place for the count toward a draw.
    quiet: Option<u32>,
    moves: Vec<RecordedMove>,
    result: Option<GameStatus>,
    clues: Clues,
    warnings: Vec<String>,
    /// The first one, with its line.
    error: Option<(usize, String)>,
}

impl Draft {
    pub fn is_blank(&self) -> bool {
        self.line.is_none()
    }

    /// Whether this tag belongs to the next game. A game may have tags and nothing else.
    pub fn ends_before(&self, name: &str, after_blank_line: bool) -> bool {
        self.has_body
            || (self.has_fen && name.eq_ignore_ascii_case("fen"))
            || (after_blank_line && (self.error.is_some() || self.tag(name).is_some()))
    }

    /// The game that goes on from a set-up among the moves. The result belongs to it.
    pub fn sequel(&mut self) -> Self {
        Self {
            result: self.result.take(),
            clues: self.clues.of_tags(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, token: Token<'_>, line: usize) {
        // A result often stands twice, as in `1-0 *`.
        if !matches!(token, Token::End(_)) {
            self.line.get_or_insert(line);
        }
        self.has_body |= matches!(token, Token::Move(_) | Token::Error(_));
        let added = match token {
            Token::Tag { name, value } => self.add_tag(name, value.trim()),
            Token::BadTag { .. } => {
                Err("a tag must look like [Name \"value\"], on one line".into())
            }
            Token::SetUp(fen) => self.set_position(fen),
            Token::Move(text) => self.add_move(text, line),
            Token::End(standing) => self.set_result(standing),
            Token::Warning(warning) => {
                self.warn(warning);
                Ok(())
            }
            Token::Error(cause) => Err(cause),
        };
        if let Err(cause) = added {
            self.error.get_or_insert((line, cause));
        }
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.clues.note_tag(name, value);
        match name.to_lowercase().as_str() {
            _ if value.is_empty() || value == "?" => {}
            "fen" => self.set_position(value)?,
            "quietmoves" => {
                let not_a_number = |_| format!("QuietMoves is `{value}`, and must be a number");
                self.quiet = Some(value.parse().map_err(not_a_number)?);
            }
            "result" if value == DOUBLE_FORFEIT => self.tags.push((RESULT.into(), value.into())),
            "result" => match tokens::result(value) {
                Some((standing, _)) => self.set_result(standing)?,
                None => self.warn(format!(
                    "the result `{value}` is unknown, and was not checked"
                )),
            },
            "gametype" | "setup" => {}
            _ if self.tags.len() >= MAX_TAGS => {
                return Err(format!("this game is past the limit of {MAX_TAGS} tags"));
            }
            _ => self.tags.push((name.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    fn set_position(&mut self, fen: &str) -> Result<(), String> {
        self.has_fen = true;
        self.clues.note_position(fen);
        self.position = Some(fen.parse()?);
        Ok(())
    }

    fn add_move(&mut self, text: &str, line: usize) -> Result<(), String> {
        let written = match tokens::is_unmarked_move(text) {
            true => format!("{}-{}", &text[..2], &text[2..]).parse::<Written>(),
            false => text.parse(),
        };
        self.clues.note_move(text, written.as_ref().ok());
        if self.moves.len() == MAX_MOVES {
            return Err(format!("this game is past the limit of {MAX_MOVES} moves"));
        }
        self.moves.push(RecordedMove {
            notation: written?.to_string().into(),
            line: Some(line),
            ..RecordedMove::default()
        });
        Ok(())
    }

    fn set_result(&mut self, standing: GameStatus) -> Result<(), String> {
        if standing != GameStatus::Playing
            && self
                .result
                .replace(standing)
                .is_some_and(|earlier| earlier != standing)
        {
            return Err("this result contradicts the game's Result tag".into());
        }
        Ok(())
    }

    pub fn finish(mut self, file: &str) -> Option<Imported> {
        let line = self.line?;
        let resembles = self.clues.resemblance();
        let error = match (self.clues.declared_kind(), self.error.take(), &resembles) {
            (Some(kind), ..) => Some((line, kind)),
            (None, Some((line, cause)), Some(kind)) => Some((line, format!("{cause}; {kind}"))),
            (None, error, _) => error,
        };
        Some(Imported {
            line,
            resembles,
            warnings: std::mem::take(&mut self.warnings),
            record: match error {
                Some((line, cause)) => Err(SpecError::new(file, line, cause)),
                None => Ok(self.into_record()),
            },
        })
    }

    fn tag(&self, wanted: &str) -> Option<&str> {
        let found = self
            .tags
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value.as_str())
    }

    fn into_record(mut self) -> Record {
        let title = match ["event", "black", "white"].map(|name| self.tag(name)) {
            [Some(event), Some(black), Some(white)] => Some(format!("{black} v. {white}, {event}")),
            [None, Some(black), Some(white)] => Some(format!("{black} v. {white}")),
            [event, ..] => event.map(str::to_owned),
        };
        let quiet = self.quiet.map(|quiet| ("quiet".to_owned(), json!(quiet)));
        let fen = self
            .position
            .map(|position| ("fen".to_owned(), json!(position)));
        // A replay keeps only a result that the rules reach, and most games end by agreement.
        self.tags.extend(
            self.result
                .map(|standing| (RESULT.to_owned(), write::spelling(standing).to_owned())),
        );
        let tags = (!self.tags.is_empty()).then(|| ("tags".to_owned(), json!(self.tags)));
        Record {
            title,
            moves: self.moves,
            result: self.result.map(|outcome| json!({ "outcome": outcome })),
            ..Record::new(NAME, fen.into_iter().chain(quiet).chain(tags).collect())
        }
    }
}
