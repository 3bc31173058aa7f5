//! The words of a PDN file, with comments and annotations dropped.

use crate::builtin::checkers::notation::{CAPTURE_MARKS, STEP_MARKS};
use crate::builtin::checkers::operations::GameStatus;

const MAX_MOVE_BYTES: usize = 80;
/// How much of a line is looked at to tell a title from moves, or to find the end of a set-up.
const LOOKAHEAD_BYTES: usize = 1000;
const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Debug)]
pub enum Token<'a> {
    Tag {
        name: &'a str,
        value: String,
    },
    /// A `[` that starts no tag. `is_attempt` is whether a name and a quote follow it.
    BadTag {
        is_attempt: bool,
    },
    /// A new position in the middle of the moves: `/FEN "..."/`.
    SetUp(&'a str),
    /// Squares and marks, which may be those of another board.
    Move(&'a str),
    /// The end of a game. `*` and `0-0` name no winner.
    End(GameStatus),
    /// Text that was passed over, and may have been meant otherwise.
    Warning(String),
    /// Text among the moves that cannot be read. Reading goes on after it.
    Error(String),
}

/// The first number is Black's, as in the files of English draughts.
const RESULTS: [(&str, GameStatus); 10] = [
    ("1/2-1/2", GameStatus::Draw),
    ("½-½", GameStatus::Draw),
    ("1/2", GameStatus::Draw),
    ("1-0", GameStatus::Black),
    ("0-1", GameStatus::White),
    ("2-0", GameStatus::Black),
    ("0-2", GameStatus::White),
    ("1-1", GameStatus::Draw),
    ("0-0", GameStatus::Playing),
    ("*", GameStatus::Playing),
];

/// The result that `text` starts with, and its length in bytes.
pub fn result(text: &str) -> Option<(GameStatus, usize)> {
    RESULTS.iter().find_map(|&(spelling, standing)| {
        let rest = spelling
            .chars()
            .try_fold(text, |rest, expected| match expected {
                '-' => Some(
                    rest.trim_start_matches(' ')
                        .strip_prefix(STEP_MARKS)?
                        .trim_start_matches(' '),
                ),
                _ => rest.strip_prefix(expected),
            })?;
        let runs_on =
            standing != GameStatus::Playing && rest.starts_with(|next: char| next.is_ascii_digit());
        (!runs_on).then_some((standing, text.len() - rest.len()))
    })
}

fn is_mark(letter: char) -> bool {
    STEP_MARKS.contains(&letter) || CAPTURE_MARKS.contains(&letter)
}

/// The length in bytes of the square that `text` starts with, on a board of any size.
fn square_length(text: &str) -> Option<usize> {
    let number = text.strip_prefix(|file: char| matches!(file, 'a'..='j' | 'A'..='J'));
    let number = number.unwrap_or(text);
    let rest = number.trim_start_matches(|next: char| next.is_ascii_digit());
    (rest.len() < number.len()).then_some(text.len() - rest.len())
}

/// `a3b4`: lettered squares need no mark between them.
pub fn is_unmarked_move(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8']
    )
}

pub fn starts_with_tag(line: &str) -> bool {
    let Some(rest) = line
        .trim_start_matches([' ', '\t', '\u{feff}'])
        .strip_prefix('[')
    else {
        return false;
    };
    let rest = rest.trim_start_matches(' ');
    let value = rest.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
    rest.starts_with(char::is_alphabetic)
        && value.trim_start_matches([' ', '\t']).starts_with(QUOTES)
}

/// Where the first line of `text` starts that has a tag at its start.
fn first_tag_line(text: &str) -> Option<usize> {
    let mut starts = text.match_indices('\n').map(|(end, _)| end + 1);
    starts.find(|&start| starts_with_tag(&text[start..]))
}

/// Whether a line holds a tag, starts with a move or has several. A title may name one score.
fn holds_pdn(line: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    // A mistyped square must reach the reader as an error, and not be dropped as prose.
    let is_square = |name: &str| {
        (1..=2).contains(&name.len()) && name.ends_with(|last: char| last.is_ascii_digit())
    };
    let is_move = |word: &&str| {
        is_unmarked_move(word) || (word.contains(is_mark) && word.split(is_mark).all(is_square))
    };
    let opens_game = line
        .strip_prefix("1.")
        .and_then(|rest| square_length(rest.trim_start()));
    let line = line.replace(" - ", "-").replace(" x ", "x");
    let words = line.split(|next: char| !next.is_alphanumeric() && !is_mark(next));
    let words: Vec<&str> = words.filter(|word| !is_number(word)).collect();
    line.contains("\"]")
        || opens_game.is_some()
        || words.first().is_some_and(is_move)
        || words.into_iter().filter(is_move).count() > 1
}

pub struct Tokens<'a> {
    rest: &'a str,
    /// The line on which `rest` starts.
    at_line: usize,
    /// The line on which the latest token starts.
    pub line: usize,
    /// A blank line came before the latest token.
    pub after_blank_line: bool,
    /// The latest token was a move, and nothing has been read since.
    after_move: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Tokens {
            rest: text,
            at_line: 1,
            line: 1,
            after_blank_line: false,
            after_move: false,
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.at_line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(
            self.rest
                .find(|next| !keep(next))
                .unwrap_or(self.rest.len()),
        )
    }

    fn line_ahead(&self) -> &'a str {
        let ahead = &self.rest[..self.rest.floor_char_boundary(LOOKAHEAD_BYTES)];
        ahead.lines().next().unwrap_or_default()
    }

    /// Drops the titles and notes that stand between games: lines with no PDN in them.
    pub fn skip_prose(&mut self) {
        loop {
            self.take_while(|next| next.is_whitespace() || next == '\u{feff}');
            let line = self.line_ahead();
            let is_words = |first: char| first.is_alphanumeric() || "#=-_`~\"".contains(first);
            if !line.starts_with(is_words) || holds_pdn(line) {
                return;
            }
            self.take(line.len());
        }
    }

    /// The next token of the main line. Variations are passed over.
    pub fn next(&mut self) -> Option<Token<'a>> {
        if std::mem::take(&mut self.after_move) && self.rest.starts_with(char::is_alphabetic) {
            return Some(self.note());
        }
        loop {
            let before = self.at_line;
            // Old DOS files end in a control-Z.
            self.take_while(|next| next.is_whitespace() || "!?.…,\u{1a}\u{feff}".contains(next));
            (self.line, self.after_blank_line) = (self.at_line, self.at_line > before + 1);
            let first = self.rest.chars().next()?;
            if let Some((standing, length)) = result(self.rest) {
                self.take(length);
                return Some(Token::End(standing));
            }
            let after_digits = self
                .rest
                .trim_start_matches(|next: char| next.is_ascii_digit());
            let token = match first {
                '[' => Some(self.tag()),
                '/' => Some(self.set_up()),
                '{' => self.comment(),
                '(' => self.variation(),
                '%' | ';' => {
                    self.take_while(|next| next != '\n');
                    None
                }
                // The colours of a game that was copied from a terminal.
                '\u{1b}' if self.rest[1..].starts_with('[') => {
                    self.take(2);
                    self.take_while(|next| next.is_ascii_digit() || next == ';');
                    self.take(usize::from(self.rest.starts_with('m')));
                    None
                }
                '$' => {
                    self.take(1);
                    self.take_while(|next| next.is_ascii_digit());
                    None
                }
                '0'..='9' if after_digits.starts_with(['.', '…']) => {
                    self.take(self.rest.len() - after_digits.len());
                    None
                }
                _ => Some(self.written_move()),
            };
            if token.is_some() {
                return token;
            }
        }
    }

    /// The text up to the next brace, and that brace.
    fn text_of_comment(&self) -> (&'a str, Option<char>) {
        let end = self.rest.find(['{', '}']).unwrap_or(self.rest.len());
        (&self.rest[..end], self.rest[end..].chars().next())
    }

    /// The standard ends a comment at the first `}`, which after a forgotten one is in a later game.
    fn comment(&mut self) -> Option<Token<'a>> {
        self.take(1);
        let mut inner = 0_usize;
        loop {
            let (text, brace) = self.text_of_comment();
            let next_game = first_tag_line(text);
            if brace.is_none() || (next_game.is_some() && (inner > 0 || brace == Some('{'))) {
                self.take(next_game.unwrap_or(text.len()));
                return Some(Token::Error("this comment has no closing `}`".into()));
            }
            self.take(text.len() + 1);
            let doubt = match brace {
                Some('{') => {
                    inner += 1;
                    continue;
                }
                _ if next_game.is_some() => "a tag",
                _ if inner == 0 => return None,
                _ if self.text_of_comment().1 == Some('}') => {
                    inner -= 1;
                    continue;
                }
                _ => "another `{`",
            };
            return Some(Token::Warning(format!(
                "the comment from line {} to line {} holds {doubt}: if a `}}` is missing, moves were not read",
                self.line, self.at_line
            )));
        }
    }

    fn variation(&mut self) -> Option<Token<'a>> {
        let (mut depth, mut warning) = (0_usize, None);
        loop {
            self.take_while(|next| !"(){[".contains(next));
            match self.rest.chars().next() {
                Some('{') => {
                    match self.comment() {
                        error @ Some(Token::Error(_)) => return error,
                        other => warning = warning.or(other),
                    }
                    continue;
                }
                Some('(') => depth += 1,
                Some(')') => depth -= 1,
                Some(_) if !starts_with_tag(self.rest) => {}
                _ => return Some(Token::Error("this variation has no closing `)`".into())),
            }
            self.take(1);
            if depth == 0 {
                return warning;
            }
        }
    }

    fn tag(&mut self) -> Token<'a> {
        let is_attempt = starts_with_tag(self.rest);
        self.take(1);
        self.take_while(|next| next == ' ');
        let name = self.take_while(|next| next.is_alphanumeric() || next == '_');
        self.take_while(|next| next == ' ' || next == '\t');
        match self.tag_value().filter(|_| !name.is_empty()) {
            Some(value) => Token::Tag { name, value },
            None => {
                self.take_while(|next| next != '\n');
                Token::BadTag { is_attempt }
            }
        }
    }

    /// Quotes inside a value are often left unescaped, so only one before `]` ends it.
    fn tag_value(&mut self) -> Option<String> {
        let mut value = String::new();
        let mut letters = self.rest.strip_prefix(QUOTES)?.chars();
        loop {
            let letter = letters.next().filter(|letter| *letter != '\n')?;
            let after = letters.as_str();
            if QUOTES.contains(&letter)
                && let Some(rest) = after.trim_start_matches([' ', '\t']).strip_prefix(']')
            {
                self.rest = rest;
                return Some(value);
            }
            // A folder's name may end in a backslash, which then escapes nothing.
            let ends_line = after.starts_with("\"]\n");
            let escaped = letter == '\\' && after.starts_with(['"', '\\']) && !ends_line;
            value.extend(if escaped {
                letters.next()
            } else {
                Some(letter)
            });
        }
    }

    fn set_up(&mut self) -> Token<'a> {
        self.take(1);
        let ahead = &self.rest[..self.rest.floor_char_boundary(LOOKAHEAD_BYTES)];
        match ahead
            .find(['/', '['])
            .filter(|&end| ahead[end..].starts_with('/'))
        {
            Some(end) => {
                let command = self.take(end + 1).trim_end_matches('/').trim();
                Token::SetUp(command.strip_prefix("FEN").unwrap_or(command))
            }
            None => Token::Error("this set-up has no closing `/`".into()),
        }
    }

    fn written_move(&mut self) -> Token<'a> {
        let mut length = square_length(self.rest).unwrap_or(0);
        let first_square = length;
        while length > 0 {
            let rest = &self.rest[length..];
            let marked = rest.trim_start_matches(' ').strip_prefix(is_mark);
            let next = marked.map(|next| next.trim_start_matches([' ', '\n']));
            match next.and_then(|next| Some(&next[square_length(next)?..])) {
                // The number of the next move, after a capture that was left unfinished.
                Some(after) if after.starts_with('.') && rest.starts_with("x ") => break,
                Some(after) => length = self.rest.len() - after.len(),
                None => break,
            }
        }
        if length == first_square && self.rest.get(..4).is_some_and(is_unmarked_move) {
            length = 4;
        }
        let (text, after) = self.rest.split_at(length);
        if length == first_square || length > MAX_MOVE_BYTES || !ends_move(after) {
            let start = self.rest;
            let first = start.chars().next().map_or(0, char::len_utf8);
            self.take(length.max(first));
            self.take_while(|next| !next.is_whitespace() && !"{([".contains(next));
            let word = &start[..start.len() - self.rest.len()];
            return Token::Error(not_a_move(word));
        }
        self.take(length);
        // Books mark the only good move with a star, which is not the star that ends a game.
        self.take_while(|next| "*!?".contains(next));
        self.after_move = true;
        Token::Move(text)
    }

    /// Words stuck to a move, as in `22-17Flag fell`.
    fn note(&mut self) -> Token<'a> {
        let start = self.rest;
        loop {
            self.take_while(char::is_alphabetic);
            let next = self.rest.trim_start_matches([' ', ',', '\'']);
            if !next.starts_with(char::is_alphabetic) || square_length(next).is_some() {
                break;
            }
            self.take(self.rest.len() - next.len());
        }
        let words = shortened(&start[..start.len() - self.rest.len()]);
        Token::Warning(format!(
            "`{words}` is stuck to a move on line {}, and was taken for a comment",
            self.line
        ))
    }
}

/// Whether what follows a move is no part of it. A word is not, and `x` or `xx26` is.
fn ends_move(after: &str) -> bool {
    let rest = after.trim_start_matches(char::is_alphabetic);
    let word = &after[..after.len() - rest.len()];
    let goes_on = rest.starts_with(|next: char| next.is_ascii_digit() || is_mark(next));
    !goes_on && (word.is_empty() || !word.chars().all(is_mark))
}

fn shortened(text: &str) -> String {
    match text.len() > MAX_MOVE_BYTES {
        true => format!("{}...", &text[..text.floor_char_boundary(20)]),
        false => text.to_owned(),
    }
}

fn not_a_move(word: &str) -> String {
    let hint = match word {
        "e4" | "d4" | "c4" | "Nf3" => ": this looks like chess",
        _ => " such as 11-15 or 10x19x26",
    };
    format!("`{}` is not a move{hint}", shortened(word))
}
