//! Text as people save and type it: encodings, line ends, accents and near misses.

mod write;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::write::write_atomically;

pub const MIB: usize = 1 << 20;
const MAX_FILE_BYTES: usize = 64 * MIB;
/// Comparing two words is quadratic, and nobody mistypes a longer one.
const MAX_SUGGESTION_BYTES: usize = 200;

/// What is wrong with a file, and where. Line 0 stands for the file as a whole.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}", printable(&self.place()), printable(.cause))]
pub struct SpecError {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

impl SpecError {
    pub fn new(file: impl Into<String>, line: usize, cause: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            line,
            cause: cause.into(),
        }
    }

    fn place(&self) -> String {
        match self.line {
            0 => self.file.clone(),
            line => format!("{}:{line}", self.file),
        }
    }
}

impl From<SpecError> for crate::base::error::Error {
    fn from(error: SpecError) -> Self {
        Self::new(error.to_string())
    }
}

/// Reads a text file of up to 64 MiB, in any encoding that [`decode`] knows.
pub fn read(path: &Path) -> Result<String, SpecError> {
    read_at_most(path, MAX_FILE_BYTES)
}

pub fn read_at_most(path: &Path, limit_bytes: usize) -> Result<String, SpecError> {
    let error = |cause: String| SpecError::new(path.display().to_string(), 0, cause);
    let unreadable = |cause: std::io::Error| error(format!("cannot be read: {cause}"));
    let too_large = || {
        let limit = limit_bytes / MIB;
        error(format!("the file is larger than the limit of {limit} MiB"))
    };

    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit_bytes as u64 {
        return Err(too_large());
    }
    // A pipe has no length, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(limit_bytes as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() > limit_bytes {
        return Err(too_large());
    }
    Ok(decode(&bytes))
}

/// Decodes UTF-8, UTF-16 or Latin-1. Every line ends in LF.
pub fn decode(bytes: &[u8]) -> String {
    // The library goes by a byte order mark, and takes this where there is none.
    let encoding = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8),
    };
    let (text, _, _) = encoding.decode(bytes);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// Escapes whatever could steer a terminal or reorder a line. Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut visible = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            visible.extend(c.escape_default());
        } else {
            visible.push(c);
        }
    }
    Cow::Owned(visible)
}

/// At most `width` characters of `text`. The middle goes, since two lists often differ at an end.
pub fn abridged(text: &str, width: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= width {
        return text.to_owned();
    }
    let (start, end) = (&chars[..width / 2], &chars[chars.len() - (width - 1) / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Lower case without accents: the form in which ids and quotes are compared.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text
        .bytes()
        .all(|b| b.is_ascii() && !b.is_ascii_uppercase())
    {
        return Cow::Borrowed(text);
    }
    text.nfkd()
        .filter(|&c| !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a, S: AsRef<str> + ?Sized + 'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> Option<&'a str> {
    if word.len() > MAX_SUGGESTION_BYTES {
        return None;
    }
    let word = fold(word);
    let tolerance = (word.chars().count() / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let edits = strsim::osa_distance(&word, &candidate);
        if word.len() >= 4 && candidate.contains(word.as_ref()) {
            edits.min(tolerance)
        } else {
            edits
        }
    };
    candidates
        .into_iter()
        .map(AsRef::as_ref)
        .filter(|candidate| candidate.len() <= MAX_SUGGESTION_BYTES)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(edits, _)| edits <= tolerance)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

/// The tail of an "unknown ..." message: "; did you mean `x`?", or nothing.
pub fn suggestion<'a, S: AsRef<str> + ?Sized + 'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a S>,
) -> String {
    nearest(word, candidates).map_or_else(String::new, |near| format!("; did you mean `{near}`?"))
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 300;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A move or any other value, short enough for a sentence.
pub fn brief(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => excerpt(text),
        other => excerpt(&other.to_string()),
    }
}
