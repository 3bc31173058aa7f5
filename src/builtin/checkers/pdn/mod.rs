//! Portable Draughts Notation: files of whole games, as records.

mod draft;
mod kinds;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

use draft::Draft;
use tokens::{Token, Tokens};
pub use write::write;

use crate::play::Imported;

/// The `GameType` of English draughts.
const ENGLISH: &str = "21";

const RESULT: &str = "Result";
/// The result of a game that both sides lost.
const DOUBLE_FORFEIT: &str = "0-0";

/// Whether a file is PDN, by its name or by a tag at the start of a line.
pub fn is_pdn(file: &str, text: &str) -> bool {
    file.to_lowercase().ends_with(".pdn") || text.lines().any(tokens::starts_with_tag)
}

/// The games of a file. Whether their moves are legal is for a replay to say.
pub struct Games<'a> {
    file: &'a str,
    tokens: Tokens<'a>,
    game: Draft,
}

impl<'a> Games<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self {
            file,
            tokens: Tokens::new(text),
            game: Draft::default(),
        }
    }

    fn finish(&mut self) -> Option<Imported> {
        std::mem::take(&mut self.game).finish(self.file)
    }

    /// Reads one token, and gives the game that it ends.
    fn read(&mut self, token: Token<'_>) -> Option<Imported> {
        let ended = match &token {
            Token::Tag { name, .. }
                if self.game.ends_before(name, self.tokens.after_blank_line) =>
            {
                self.finish()
            }
            Token::BadTag { is_attempt }
                if self.game.has_body && (*is_attempt || self.tokens.after_blank_line) =>
            {
                self.finish()
            }
            Token::SetUp(_) if self.game.has_body => {
                let sequel = self.game.sequel();
                std::mem::replace(&mut self.game, sequel).finish(self.file)
            }
            _ => None,
        };
        let is_end = matches!(token, Token::End(_));
        self.game.add(token, self.tokens.line);
        if is_end { self.finish() } else { ended }
    }
}

impl Iterator for Games<'_> {
    type Item = Imported;

    fn next(&mut self) -> Option<Imported> {
        loop {
            if self.game.is_blank() {
                self.tokens.skip_prose();
            }
            let Some(token) = self.tokens.next() else {
                return self.finish();
            };
            if let Some(game) = self.read(token) {
                return Some(game);
            }
        }
    }
}
