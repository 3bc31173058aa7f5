//! The text of a block, and changes to it that keep its lines.

use oxc_span::Span;

use crate::base::text::{self, SpecError};
use crate::code::script::Origin;
use crate::spec::CodeBlock;

const MAX_QUOTED_CHARS: usize = 70;

pub struct Source<'a> {
    pub block: &'a CodeBlock,
    /// The block's text, with any types blanked out. Offsets in the two are the same.
    pub code: String,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(block: &'a CodeBlock) -> Self {
        let breaks = block.text.trim_end().match_indices('\n');
        Self {
            block,
            code: block.text.clone(),
            line_starts: breaks.map(|(at, _)| at + 1).collect(),
        }
    }

    pub fn line(&self, offset: u32) -> usize {
        let passed = |&start: &usize| start <= offset as usize;
        self.block.line + self.line_starts.partition_point(passed)
    }

    pub fn origin(&self, offset: u32) -> Origin {
        Origin {
            decision: self.block.decision.clone(),
            file: self.block.file.clone(),
            line: self.line(offset),
        }
    }

    pub fn error(&self, offset: u32, cause: impl Into<String>) -> SpecError {
        SpecError::new(&self.block.file, self.line(offset), cause)
    }

    /// As the maker wrote it, on one line and between backticks.
    pub fn quote(&self, span: Span) -> String {
        let words: Vec<_> = span
            .source_text(&self.block.text)
            .split_whitespace()
            .collect();
        format!("`{}`", text::abridged(&words.join(" "), MAX_QUOTED_CHARS))
    }
}

/// Edits at one offset are made in the order in which they were added.
#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    span: Span,
    text: String,
    is_optional: bool,
}

impl Edits {
    pub fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.replace(Span::empty(offset), text);
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.add(span, text.into(), false);
    }

    /// An edit that only [`Self::apply_all`] makes.
    pub fn optional(&mut self, span: Span, text: impl Into<String>) {
        self.add(span, text.into(), true);
    }

    fn add(&mut self, span: Span, text: String, is_optional: bool) {
        self.0.push(Edit {
            span,
            text,
            is_optional,
        });
    }

    pub fn apply(&self, code: &str) -> String {
        splice(code, self.0.iter().filter(|edit| !edit.is_optional))
    }

    pub fn apply_all(&self, code: &str) -> String {
        splice(code, self.0.iter())
    }
}

fn splice<'e>(code: &str, edits: impl Iterator<Item = &'e Edit>) -> String {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| edit.span.start);
    let mut edited = String::new();
    let mut done = 0;
    for Edit { span, text, .. } in edits {
        edited.push_str(&code[done..done.max(span.start as usize)]);
        edited.push_str(text);
        edited.extend(span.source_text(code).matches('\n'));
        done = done.max(span.end as usize);
    }
    edited + &code[done..]
}
