//! Finds `[decision: ID]` in prose, and whatever is nearly that.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::brackets::{COLONS, SQUARE_CLOSERS, SQUARE_OPENERS, is_invisible};
use super::limits::MAX_ID_BYTES;
use crate::base::text::fold;

pub const KEYWORD: &str = "decision";
pub const MAX_TAG_BYTES: usize = 2 * MAX_ID_BYTES;
const MAX_SLUG_CHARS: usize = 80;

#[derive(Debug, PartialEq)]
pub struct Tag {
    /// `None` for a bare `[decision]`.
    pub id: Option<String>,
    pub range: Range<usize>,
}

/// The tag that opens at `start`, if one does. A near miss is an error that says how to mend it.
pub fn read(prose: &str, start: usize) -> Result<Option<Tag>, String> {
    let (opener, rest) = prose[start..].split_at(prose.ceil_char_boundary(start + 1) - start);
    let rest = &rest[..rest.floor_char_boundary(MAX_TAG_BYTES)];
    let is_bracket =
        |c| "(){}".contains(c) || SQUARE_OPENERS.contains(&c) || SQUARE_CLOSERS.contains(&c);
    let end = rest.find(is_bracket).unwrap_or(rest.len());
    let inside = rest[..end].replace(is_invisible, "");
    let inside = inside.trim();
    let closer = rest[end..].chars().next();
    let is_square = opener.starts_with(SQUARE_OPENERS);
    let closed = is_square && rest[end..].starts_with(SQUARE_CLOSERS);

    let word_end =
        inside.find(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || COLONS.contains(&c));
    let (word, tail) = inside.split_at(word_end.unwrap_or(inside.len()));
    if !(6..=12).contains(&word.chars().count()) {
        return Ok(None);
    }
    let word = fold(word);
    let tail = tail.trim_start();
    let id = tail.strip_prefix(COLONS).map(str::trim);

    if word == KEYWORD && closed && (id.is_some() || tail.is_empty()) {
        return Ok(Some(Tag {
            id: id.map(checked_id).transpose()?,
            range: start..start + opener.len() + end + closer.map_or(0, char::len_utf8),
        }));
    }
    let meant = id.unwrap_or_else(|| tail.trim_start_matches([' ', '=', '-', ';', '.', ',']));
    let one_id = meant.chars().all(is_id_char);
    let near_miss = match (is_square, strsim::osa_distance(&word, KEYWORD)) {
        (true, 0 | 1) => id.is_some() || (closed && one_id),
        (true, 2) => id.is_some() && word.starts_with("de"),
        // Round brackets are common in prose: "(decision: final)" is no tag.
        (_, 0) => id.is_some() && one_id && meant.trim_end_matches('.').contains(['.', '-']),
        _ => false,
    };
    if !near_miss {
        return Ok(None);
    }
    let meant = meant.split_whitespace().next().unwrap_or("ID");
    let closer = closer.filter(|c| ")}".contains(*c) || SQUARE_CLOSERS.contains(c));
    Err(format!(
        "`{opener}{inside}{}` is nearly a tag; write `[decision: {meant}]`, or put it in backticks if it is not one",
        closer.map(String::from).unwrap_or_default()
    ))
}

pub fn is_id_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | '/')
}

fn checked_id(written: &str) -> Result<String, String> {
    let mut id: String = written.to_lowercase().nfc().collect();
    // Whoever types a full-width dot means the usual one, and the usual letters around it.
    if !id.chars().all(is_id_char) {
        id = id.nfkc().collect();
    }
    if id.is_empty() {
        Err("the tag has a colon and no id; write `[decision: ID]` or `[decision]`".into())
    } else if id.len() > MAX_ID_BYTES {
        Err(format!(
            "the id is longer than the limit of {MAX_ID_BYTES} bytes"
        ))
    } else if !id.chars().all(is_id_char) {
        Err(format!(
            "`{written}` is not an id: use letters, digits and `. - _ /`, as in `{}`",
            slug(written)
        ))
    } else {
        Ok(id)
    }
}

/// The id that a heading lends to a bare tag: "The last trick" gives `the-last-trick`.
pub fn slug(heading: &str) -> String {
    let lower: String = heading
        .nfc()
        .take(MAX_SLUG_CHARS)
        .flat_map(char::to_lowercase)
        .collect();
    let words = lower.split(|c: char| !c.is_alphanumeric());
    let slug = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    if slug.is_empty() {
        KEYWORD.to_owned()
    } else {
        slug
    }
}
