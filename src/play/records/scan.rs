//! Finds the JSON of each record in a file as people save, join, paste and log it.
//!
//! Values stay slices of the text, so a list of any length takes no memory of its own.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::text::nearest;
use crate::play::RECORD_FORMAT;
use crate::spec::SpecError;

/// Of lists and `records` around a record. Each level reads its text again.
const MAX_DEPTH: usize = 8;
/// A record that is cut short is noticed at most this many lines on, in the records after it.
const OVERRUN_LINES: usize = 2;

/// What stands in the place of one record.
pub struct Found<'a> {
    pub line: usize,
    pub text: &'a str,
    /// The `moves` within `text`.
    pub moves: Option<&'a str>,
    /// The fingerprint of the rules, from the object around it.
    pub rules: Option<&'a str>,
}

/// A list that is being read.
struct List<'a> {
    /// The items still to come, and the closing bracket.
    rest: &'a str,
    rules: Option<&'a str>,
}

pub struct Scanner<'a> {
    file: &'a str,
    text: &'a str,
    /// Where the search goes on, once `lists` is empty.
    offset: usize,
    /// The line being searched has words on it, as that of a log has.
    after_prose: bool,
    lists: Vec<List<'a>>,
    lines: Lines<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self {
            file,
            text,
            offset: 0,
            after_prose: false,
            lists: Vec::new(),
            lines: Lines::new(text, 1),
        }
    }

    fn error(&mut self, at: &str, cause: impl Into<String>) -> SpecError {
        SpecError::new(self.file, self.lines.of(at), cause)
    }

    /// The next value that is in no list. Titles, fences and the prefixes of a log are passed over.
    fn outermost(&mut self) -> Option<Result<&'a str, SpecError>> {
        loop {
            let rest = Some(&self.text[self.offset..]).filter(|rest| !rest.is_empty())?;
            let (prose, starts_value) = prose_before_value(rest);
            self.offset += prose.len();
            if lists_moves(&rest[..prose.len() + usize::from(starts_value)]) {
                self.skip_line(starts_value);
                let cause = "this line lists `moves`, and is not JSON that can be read";
                return Some(Err(self.error(prose, cause)));
            }
            self.after_prose = starts_value
                && (self.after_prose || !prose.trim_start_matches(is_padding).is_empty());
            if !starts_value {
                continue;
            }
            let stands_alone = !self.after_prose;
            let rest = &rest[prose.len()..];
            match first_value(rest) {
                Ok(value) => {
                    self.offset += value.len();
                    // A log holds other JSON too.
                    if stands_alone || may_hold_record(value) {
                        return Some(Ok(value));
                    }
                }
                Err(error) => {
                    let broken = &rest[..broken_length(rest, error.line())];
                    self.offset += broken.len();
                    self.after_prose = false;
                    if stands_alone || has_record_key(broken) {
                        let within = error.line().clamp(1, broken.lines().count().max(1));
                        let line = self.lines.of(rest) + within - 1;
                        return Some(Err(SpecError::new(self.file, line, bad_json(&error))));
                    }
                }
            }
        }
    }

    fn skip_line(&mut self, is_within_line: bool) {
        self.after_prose = false;
        let rest = &self.text[self.offset..];
        if is_within_line {
            self.offset += rest.find('\n').map_or(rest.len(), |end| end + 1);
        }
    }

    /// A record, or `None` if the value holds records, which then come next.
    fn open(
        &mut self,
        value: &'a str,
        rules: Option<&'a str>,
    ) -> Result<Option<Found<'a>>, SpecError> {
        let fields: Fields<'a> = serde_json::from_str(value).unwrap_or_default();
        let format = fields.format.and_then(|format| format.parse::<f64>().ok());
        if let Some(format) = format.filter(|&format| format > RECORD_FORMAT.into()) {
            let cause = format!(
                "this is in format {format}, which a later version wrote: this version of renuncio reads format {RECORD_FORMAT}"
            );
            return Err(self.error(value, cause));
        }
        let Some(items) = fields.records.unwrap_or(value).strip_prefix('[') else {
            return Ok(Some(Found {
                line: self.lines.of(value),
                text: value,
                moves: fields.moves,
                rules,
            }));
        };
        if self.lists.len() == MAX_DEPTH {
            let cause = format!("records may lie at most {MAX_DEPTH} lists deep");
            return Err(self.error(value, cause));
        }
        if fields.moves.is_some_and(|moves| moves.starts_with('[')) {
            return Err(self.error(value, "give either `moves` or `records`, not both"));
        }
        self.lists.push(List {
            rest: items,
            rules: fields.rules.or(rules),
        });
        Ok(None)
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Result<Found<'a>, SpecError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (value, rules) = match self.lists.last_mut() {
                None => (self.outermost()?, None),
                Some(list) => match next_item(&mut list.rest) {
                    Some(item) => (Ok(item), list.rules),
                    None => {
                        self.lists.pop();
                        continue;
                    }
                },
            };
            if let Some(found) = value.and_then(|value| self.open(value, rules)).transpose() {
                return Some(found);
            }
        }
    }
}

/// Gives the lines of slices of one text, which are asked about in order.
pub struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self {
            rest: text,
            line: first_line,
        }
    }

    pub fn of(&mut self, slice: &str) -> usize {
        let ahead = slice.as_ptr().addr() - self.rest.as_ptr().addr();
        let (passed, rest) = self.rest.split_at(ahead);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        self.line
    }
}

/// Takes an item off the inside of a list that is known to be JSON.
pub fn next_item<'a>(rest: &mut &'a str) -> Option<&'a str> {
    *rest = rest.trim_start_matches(is_padding);
    let item = first_value(rest).ok()?;
    *rest = &rest[item.len()..];
    Some(item)
}

pub fn bad_json(error: &serde_json::Error) -> String {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    format!("bad JSON: {cause}")
}

fn first_value(text: &str) -> serde_json::Result<&str> {
    <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text)).map(RawValue::get)
}

/// Joined files leave a byte order mark in the middle.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || letter == ',' || letter == '\u{feff}'
}

/// The text up to the next value on this line or to the line's end, and whether a value follows.
fn prose_before_value(text: &str) -> (&str, bool) {
    let mut marks = text.match_indices(['{', '[', '\n']);
    let end = marks.find(|&(at, mark)| mark == "\n" || opens_object(&text[at..]));
    let line = match end {
        Some((at, "\n")) => &text[..=at],
        Some((at, _)) => return (&text[..at], true),
        None => text,
    };
    // No title starts with a brace, so this is JSON with a slip in it.
    let words = line.trim_start_matches(is_padding);
    match words.starts_with('{') {
        true => (&line[..line.len() - words.len()], true),
        false => (line, false),
    }
}

/// Whether this starts an object, or a list of them. `[INFO]` and `{main}` do not.
fn opens_object(text: &str) -> bool {
    let signs = text.chars().filter(|letter| !letter.is_whitespace());
    let mut signs = signs.take(MAX_DEPTH + 3).skip_while(|&sign| sign == '[');
    signs.next() == Some('{') && matches!(signs.next(), Some('"' | '}'))
}

/// How much of `text` belongs to the value that it starts with, which is broken at `error_line`.
fn broken_length(text: &str, error_line: usize) -> usize {
    let sound = match error_line {
        line if line <= 1 + OVERRUN_LINES => 1,
        line => line - 1,
    };
    let continues = |line: &str| line.starts_with([' ', '\t', '\n', '}', ']', '"']);
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .take_while(|&(index, line)| index < sound || continues(line))
        .map(|(_, line)| line.len())
        .sum()
}

/// Whether `moves` is given a list in any syntax: JSON inside a string, a Python dict, a JavaScript object.
fn lists_moves(text: &str) -> bool {
    text.match_indices('[').any(|(at, _)| {
        let key = text[..at].trim_end().strip_suffix([':', '=']);
        let key = key.map(|key| key.trim_end_matches([' ', '"', '\'', '\\']));
        key.and_then(|key| {
            key.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
        })
        .is_some_and(|key| key.eq_ignore_ascii_case("moves"))
    })
}

fn has_record_key(text: &str) -> bool {
    let keys = ["moves", "records", "format", "game", "seed"];
    text.split('"')
        .any(|word| keys.iter().any(|key| key.eq_ignore_ascii_case(word)))
}

fn may_hold_record(value: &str) -> bool {
    lists_moves(value)
        || serde_json::from_str(value).is_ok_and(|fields: Fields<'_>| fields.is_like_record)
}

/// What an object says of the records in it.
#[derive(Default)]
struct Fields<'a> {
    format: Option<&'a str>,
    rules: Option<&'a str>,
    records: Option<&'a str>,
    moves: Option<&'a str>,
    /// It has a list under a key that is nearly `moves`.
    is_like_record: bool,
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            let (value, is_list) = (value.get(), value.get().starts_with('['));
            match key.to_lowercase().as_str() {
                "format" => self.format = Some(value),
                "rules" => self.rules = Some(value),
                "records" if is_list => self.records = Some(value),
                "moves" => self.moves = Some(value),
                key => self.is_like_record |= is_list && nearest(key, ["moves"]).is_some(),
            }
        }
        Ok(self)
    }
}
