//! YAML events into a [`Node`] tree, within limits. The only module that knows the parser.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Number;

use super::limits::{self, MAX_ALIAS_GROWTH, MAX_DEPTH, MAX_YAML_BYTES};
use super::node::{Content, Node, Style};
use super::tabs;
use crate::base::text::{MIB, SpecError};

impl Node {
    /// Parses YAML whose first line is line `first_line` of `file`, counting from 1.
    pub fn parse(text: &str, file: &str, first_line: usize) -> Result<Self, SpecError> {
        let root = Self::parse_with_repeats(text, file, first_line)?;
        match first_repeat(&root) {
            Some((key, node)) => Err(node.error(file, format!("the key `{key}` is given twice"))),
            None => Ok(root),
        }
    }

    /// As [`Node::parse`], but a mapping keeps each entry of a repeated key.
    pub fn parse_with_repeats(
        text: &str,
        file: &str,
        first_line: usize,
    ) -> Result<Self, SpecError> {
        parse(text, file, first_line)
    }
}

/// A line of the YAML text, from 1, and what is wrong there.
type Problem = (usize, String);

pub fn parse(text: &str, file: &str, first_line: usize) -> Result<Node, SpecError> {
    if text.len() > MAX_YAML_BYTES {
        let limit = MAX_YAML_BYTES / MIB;
        let cause = format!("the YAML is larger than the limit of {limit} MiB");
        return Err(SpecError::new(file, first_line, cause));
    }
    limits::check_lines(text, file, first_line)?;
    let text = &*as_if_typed(text);
    let lines_before = first_line.saturating_sub(1);
    let tree = match first_line_indented_with_tabs(text) {
        None => build(text, lines_before),
        Some(index) => build_with_tabs(text, lines_before).ok_or_else(|| {
            let cause = "bad YAML: this line is indented with a tab; indent with spaces";
            (index + 1, cause.to_owned())
        }),
    };
    // The parser blames the line after the last for whatever is left open.
    let last_line = || text.lines().count().max(1);
    tree.map_err(|(line, cause)| SpecError::new(file, lines_before + line.min(last_line()), cause))
}

/// Undoes a copy from a web page: a code fence around the whole, and no-break spaces where YAML
/// needs plain ones. Every line keeps its number.
fn as_if_typed(text: &str) -> Cow<'_, str> {
    const NO_BREAK: char = '\u{a0}';
    let is_fenced = text.trim_start().starts_with("```");
    if !is_fenced && !text.contains(NO_BREAK) {
        return Cow::Borrowed(text);
    }
    let mut typed = String::with_capacity(text.len());
    for line in text.lines() {
        let (mut in_margin, mut previous) = (true, ' ');
        for c in line
            .chars()
            .filter(|_| !(is_fenced && line.starts_with("```")))
        {
            in_margin &= matches!(c, ' ' | '-' | NO_BREAK);
            let is_layout = c == NO_BREAK && (in_margin || matches!(previous, ':' | ','));
            typed.push(if is_layout { ' ' } else { c });
            previous = c;
        }
        typed.push('\n');
    }
    Cow::Owned(typed)
}

fn first_line_indented_with_tabs(text: &str) -> Option<usize> {
    if !text.contains('\t') {
        return None;
    }
    let spaced = tabs::expand(text, 1);
    let mut lines = text.lines().zip(spaced.lines());
    lines.position(|(line, spaced)| line != spaced && !line.trim().is_empty())
}

/// YAML forbids tabs as indentation. They are read when every usual width that parses agrees.
fn build_with_tabs(text: &str, lines_before: usize) -> Option<Node> {
    let mut readings = [2, 4, 8]
        .into_iter()
        .filter_map(|width| build(&tabs::expand(text, width), lines_before).ok());
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}

fn build(text: &str, lines_before: usize) -> Result<Node, Problem> {
    let mut builder = Builder {
        lines_before,
        open: Vec::new(),
        anchors: HashMap::new(),
        copy_budget: (text.len() * MAX_ALIAS_GROWTH).min(MAX_YAML_BYTES),
        root: None,
    };
    let characters = LazyCell::new(|| text.chars().collect::<Vec<_>>());
    for step in Parser::new_from_str(text) {
        let (event, span) = step.map_err(|error| {
            let cause = match error.info() {
                info if info.contains("recursion") => limits::too_deep(),
                info => format!("bad YAML: {info}"),
            };
            (error.marker().line(), cause)
        })?;
        let style = match &event {
            Event::Scalar(text, ScalarStyle::Plain, _, None) if text.is_empty() => {
                // The parser puts a missing value at its colon, or else at what ends the entry.
                match characters.get(span.start.index()) {
                    Some(',' | '}') => Style::NoColon,
                    _ => Style::Blank,
                }
            }
            Event::Scalar(_, style, _, tag) if *style != ScalarStyle::Plain || tag.is_some() => {
                Style::Quoted
            }
            _ => Style::Plain,
        };
        builder.take(event, style, span.start.line())?;
    }
    Ok(builder.root.unwrap_or(Node {
        line: lines_before + 1,
        content: Content::Null,
        style: Style::Blank,
    }))
}

/// A list or mapping whose end has not come yet. A mapping's keys and values alternate.
struct Open {
    line: usize,
    anchor: usize,
    is_map: bool,
    items: Vec<Node>,
}

struct Builder {
    lines_before: usize,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    /// How many more bytes anchors and aliases may copy.
    copy_budget: usize,
    root: Option<Node>,
}

impl Builder {
    fn take(&mut self, event: Event, style: Style, line: usize) -> Result<(), Problem> {
        match event {
            Event::Scalar(text, quoting, anchor, tag) => {
                let typed = match tag.as_ref().map(|tag| tag.suffix.as_str()) {
                    _ if quoting != ScalarStyle::Plain || self.expects_key() => None,
                    Some("str") => None,
                    Some("int") => text
                        .parse()
                        .ok()
                        .map(Content::Number)
                        .or_else(|| typed(&text)),
                    _ => typed(&text),
                };
                let content = typed.unwrap_or_else(|| Content::Text(text.into_owned()));
                self.add(content, style, anchor, line)
            }
            Event::SequenceStart(anchor, _) => self.start(false, anchor, line),
            Event::MappingStart(anchor, _) => self.start(true, anchor, line),
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            Event::Alias(anchor) => {
                let Some(target) = self.anchors.get(&anchor).cloned() else {
                    return Err((line, "an alias cannot be used inside its own anchor".into()));
                };
                self.pay_for_copy(&target, line)?;
                if self.open.len() + target.depth() > MAX_DEPTH {
                    return Err((line, limits::too_deep()));
                }
                self.add(target.content, target.style, 0, line)
            }
            _ => Ok(()),
        }
    }

    fn expects_key(&self) -> bool {
        let innermost = self.open.last();
        innermost.is_some_and(|open| open.is_map && open.items.len().is_multiple_of(2))
    }

    fn start(&mut self, is_map: bool, anchor: usize, line: usize) -> Result<(), Problem> {
        if self.open.len() == MAX_DEPTH {
            return Err((line, limits::too_deep()));
        }
        self.open.push(Open {
            line,
            anchor,
            is_map,
            items: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), Problem> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let content = if open.is_map {
            let entries = pair_up(open.items);
            Content::Map(entries.map_err(|(line, cause)| (line - self.lines_before, cause))?)
        } else {
            Content::List(open.items)
        };
        self.add(content, Style::Plain, open.anchor, open.line)
    }

    fn add(
        &mut self,
        content: Content,
        style: Style,
        anchor: usize,
        line: usize,
    ) -> Result<(), Problem> {
        let node = Node {
            line: self.lines_before + line,
            content,
            style,
        };
        if anchor != 0 {
            self.pay_for_copy(&node, line)?;
            self.anchors.insert(anchor, node.clone());
        }
        match (self.open.last_mut(), &self.root) {
            (Some(parent), _) => parent.items.push(node),
            (None, _) if node.content == Content::Null => {}
            (None, None) => self.root = Some(node),
            (None, Some(_)) => {
                return Err((line, "a second YAML document; remove the `---`".into()));
            }
        }
        Ok(())
    }

    fn pay_for_copy(&mut self, node: &Node, line: usize) -> Result<(), Problem> {
        self.copy_budget = self.copy_budget.checked_sub(node.weight()).ok_or_else(|| {
            let limit = format!(
                "{MAX_ALIAS_GROWTH} times its size, or {} MiB",
                MAX_YAML_BYTES / MIB
            );
            (
                line,
                format!("aliases expand this YAML past the limit of {limit}"),
            )
        })?;
        Ok(())
    }
}

/// Makes a mapping's entries, following `<<` merge keys. Each value takes its key's line.
fn pair_up(items: Vec<Node>) -> Result<Vec<(String, Node)>, Problem> {
    let mut entries = Vec::with_capacity(items.len() / 2);
    let mut inherited = Vec::new();
    let mut items = items.into_iter();
    while let (
        Some(Node {
            line, content: key, ..
        }),
        Some(value),
    ) = (items.next(), items.next())
    {
        let Content::Text(key) = key else {
            return Err((line, "a key must be a word, not a list or a mapping".into()));
        };
        if key != "<<" {
            entries.push((key, Node { line, ..value }));
            continue;
        }
        for parent in value.as_list().unwrap_or(std::slice::from_ref(&value)) {
            let fields = parent.as_map();
            inherited.extend_from_slice(fields.ok_or((line, "`<<` needs a mapping".to_owned()))?);
        }
    }
    if !inherited.is_empty() {
        let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
        entries.extend(
            inherited
                .into_iter()
                .filter(|(key, _)| taken.insert(key.clone())),
        );
    }
    Ok(entries)
}

/// The first entry, anywhere in the tree, whose key its mapping already has.
pub fn first_repeat(node: &Node) -> Option<&(String, Node)> {
    let own = node.as_map().and_then(repeated_key);
    own.or_else(|| node.children().find_map(first_repeat))
}

fn repeated_key(entries: &[(String, Node)]) -> Option<&(String, Node)> {
    // Nearly every mapping is small, and is cheaper to search than to hash.
    if entries.len() <= 16 {
        let repeats = |&index: &usize| {
            entries[..index]
                .iter()
                .any(|(key, _)| *key == entries[index].0)
        };
        return (1..entries.len())
            .find(repeats)
            .map(|index| &entries[index]);
    }
    let mut seen = HashSet::new();
    entries.iter().find(|(key, _)| !seen.insert(key))
}

/// Only plain decimals are numbers: YAML's other forms would swallow cards and moves.
fn typed(text: &str) -> Option<Content> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return Some(Content::Null),
        "true" | "True" | "TRUE" => return Some(Content::Bool(true)),
        "false" | "False" | "FALSE" => return Some(Content::Bool(false)),
        _ => {}
    }
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    if !unsigned
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
    {
        return None;
    }
    let number: Number = unsigned.parse().ok()?;
    if text.contains('.') {
        // One spelling for each value, so that `1.50` is `1.5` in options and fingerprints.
        return Number::from_f64(number.as_f64()?).map(Content::Number);
    }
    // Digits too many for 64 bits stay text, such as a board, unless they are tagged `!!int`.
    ((number.is_u64() || number.is_i64()) && unsigned != "-0").then_some(Content::Number(number))
}
