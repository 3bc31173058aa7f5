//! Finds what a reader would take for a tag, a test or rule code, with no help from the parser.

use crate::base::text::fold;
use crate::spec::brackets::{COLONS, OTHER_OPENERS, SQUARE_CLOSERS, SQUARE_OPENERS};
use crate::spec::fence::{self, Fence, Label};
use crate::spec::{block, tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tag,
    /// A tag with the wrong brackets, or without its first.
    BrokenTag,
    /// The fence of a YAML block that opens with one of our keys.
    YamlBlock,
    /// An `ask` with its `expect`, or the `steps` of a scenario.
    Test,
    /// An `ask` with an `op` and no `expect`, or the reverse.
    HalfTest,
    /// A fence marked as rule code, or nearly so.
    RuleFence,
    /// A line that opens with a call such as `rule.forbid(`.
    RuleCall,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub kind: Kind,
    pub offset: usize,
    /// An odd number of backticks come before it on its line.
    pub in_backticks: bool,
    /// Its line opens with one of a test's keys, as a line of YAML would and a sentence would not.
    pub on_yaml_line: bool,
}

const TEST_KEYS: [&str; 8] = [
    "examples",
    "scenarios",
    "ask",
    "expect",
    "op",
    "steps",
    "sends",
    "gets",
];
const RULE_CALLS: [&str; 10] = [
    "always(", "offer(", "forbid(", "effect(", "result(", "start(", "view(", "answer(", "inputs(",
    "frames(",
];
/// How far apart the keys of one test may stand, in keys of `TEST_KEYS`.
const NEARBY_KEYS: usize = 3;
/// Room for a scenario's name and needs, between `scenarios` and its first `steps`.
const NEARBY_BYTES: usize = 300;

/// Every mark in the text, in order.
pub fn find(text: &str) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut keys = Vec::new();
    let mut open_yaml = None;
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let content = fence::past_margin(line);
        let start = line_start + line.len() - content.len();
        line_start += line.len();
        let head = fence::key_of(content);
        let mark = |kind, offset, in_backticks| Mark {
            kind,
            offset,
            in_backticks,
            on_yaml_line: head.is_some_and(|(key, _)| test_key(key).is_some()),
        };

        if !content.is_empty()
            && !content.starts_with('#')
            && let Some(offset) = open_yaml.take()
            && head.is_some_and(opens_our_block)
        {
            marks.push(mark(Kind::YamlBlock, offset, false));
        }
        match Fence::on(content).map(|fence| (Label::of(fence.info), fence.info)) {
            Some((Label::Yaml, _)) => open_yaml = Some(start),
            Some((Label::RuleCode { .. } | Label::NearlyRuleCode, info))
                if fence::names_a_script(info) =>
            {
                marks.push(mark(Kind::RuleFence, start, false));
            }
            _ => {}
        }
        if let Some(call) = content.strip_prefix("rule.")
            && RULE_CALLS.iter().any(|known| call.starts_with(known))
        {
            marks.push(mark(Kind::RuleCall, start, false));
        }

        let mut in_backticks = false;
        for (at, symbol) in content.match_indices(is_symbol) {
            if symbol.starts_with(COLONS)
                && is_broken_tag(&content[..at], &content[at + symbol.len()..])
            {
                marks.push(mark(Kind::BrokenTag, start + at, in_backticks));
            }
            match symbol {
                "`" if content[..at].ends_with('`') => {}
                "`" => in_backticks = !in_backticks,
                _ if symbol.starts_with(SQUARE_OPENERS) && opens_tag(&text[start + at..]) => {
                    marks.push(mark(Kind::Tag, start + at, in_backticks));
                }
                ":" => keys.extend(
                    test_key(word_before(&content[..at]))
                        .filter(|key| may_follow(key, content[at + 1..].trim_start()))
                        .map(|key| (key, mark(Kind::Test, start + at, in_backticks))),
                ),
                _ => {}
            }
        }
    }
    marks.extend(tests_among(&keys));
    marks.sort_by_key(|mark| (mark.offset, mark.kind));
    marks
}

/// One key alone proves nothing: a CI workflow has `steps` too.
fn tests_among(keys: &[(&str, Mark)]) -> impl Iterator<Item = Mark> {
    keys.iter().enumerate().filter_map(|(index, &(key, mark))| {
        let end = keys.len().min(index + NEARBY_KEYS + 1);
        let among = |from: usize, wanted| keys[from..end].iter().any(|(key, _)| *key == wanted);
        let before = index.saturating_sub(NEARBY_KEYS);
        let next = keys.get(index + 1).map(|(key, _)| *key);
        let is_test = match key {
            "ask" => next == Some("op") && among(before, "expect"),
            "steps" => {
                matches!(next, Some("sends" | "gets"))
                    || keys[..index].last().is_some_and(|(key, list)| {
                        *key == "scenarios" && mark.offset - list.offset < NEARBY_BYTES
                    })
            }
            _ => false,
        };
        let is_half = match key {
            "ask" => next == Some("op"),
            "expect" => among(before, "op") && !among(before, "ask"),
            _ => false,
        };
        let half = Mark {
            kind: Kind::HalfTest,
            ..mark
        };
        is_test.then_some(mark).or(is_half.then_some(half))
    })
}

/// Only in lower case: "Steps:" opens a list in many a rule book.
fn test_key(word: &str) -> Option<&'static str> {
    TEST_KEYS.into_iter().find(|key| *key == word)
}

/// Whether `value` is what YAML has after this key, and not the rest of a sentence.
fn may_follow(key: &str, value: &str) -> bool {
    match key {
        "op" => true,
        "sends" | "gets" => value.starts_with('{'),
        _ => value.is_empty() || value.starts_with(['{', '[', '&', '*', '#']),
    }
}

fn word_before(text: &str) -> &str {
    let text = text.trim_end_matches(['"', '\'', ' ']);
    &text[text.trim_end_matches(char::is_alphanumeric).len()..]
}

/// `game: NAME` opens a profile, which a document may well show.
fn opens_our_block((key, value): (&str, &str)) -> bool {
    let is = |known: &str| key.eq_ignore_ascii_case(known);
    let is_mapping = value.is_empty() || value.starts_with('{');
    block::KEYS.into_iter().any(is) || is("server") || (is("game") && is_mapping)
}

fn is_symbol(letter: char) -> bool {
    letter == '`' || COLONS.contains(&letter) || SQUARE_OPENERS.contains(&letter)
}

/// Whether `text`, which opens with a square bracket, opens with a tag once its emphasis is taken off.
fn opens_tag(text: &str) -> bool {
    let mut brackets = text[..text.floor_char_boundary(tag::MAX_TAG_BYTES)]
        .match_indices(|c| SQUARE_OPENERS.contains(&c) || SQUARE_CLOSERS.contains(&c));
    let Some((at, closer)) = brackets
        .nth(1)
        .filter(|(_, it)| it.starts_with(SQUARE_CLOSERS))
    else {
        return false;
    };
    let (tag, rest) = text.split_at(at + closer.len());
    let plain = tag.replace(['*', '`', '\\', '>'], "");
    let is_link = closer == "]" && rest.starts_with(['(', '[']);
    matches!(tag::read(&plain, 0), Ok(Some(tag)) if tag.id.is_some() || !is_link)
}

/// Whether the text on both sides of a colon is `decision` and an id, in brackets that make no tag.
fn is_broken_tag(before: &str, after: &str) -> bool {
    let before =
        &before[before.ceil_char_boundary(before.len().saturating_sub(tag::MAX_TAG_BYTES))..];
    let before = before.trim_end();
    let lead = before.trim_end_matches(char::is_alphanumeric);
    if fold(&before[lead.len()..]) != tag::KEYWORD {
        return false;
    }
    let after = after.trim_start();
    let rest = after.trim_start_matches(tag::is_id_char);
    let id = after[..after.len() - rest.len()].trim_end_matches('.');
    let is_in_square = lead.rfind(SQUARE_OPENERS) > lead.rfind(SQUARE_CLOSERS);
    match lead.trim_end().ends_with(OTHER_OPENERS) {
        // As in round brackets, a plain word is prose.
        true if lead.ends_with('（') => id.contains(['.', '-']),
        true => !id.is_empty() && !rest.trim_start().starts_with(char::is_alphanumeric),
        false => !id.is_empty() && !is_in_square && rest.starts_with(SQUARE_CLOSERS),
    }
}
