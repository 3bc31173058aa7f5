//! CommonMark into a flat run of headings, passages and YAML blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag as Element, TagEnd};

use super::brackets::SQUARE_OPENERS;
use super::cross_check::{CodeUse, Layout, Place, Region};
use super::fence::Label;
use super::front_matter;
use super::limits::{self, MAX_DEPTH};
use super::lines::Lines;
use super::tag::{self, Tag};
use crate::base::text::SpecError;

#[derive(Clone, Debug)]
pub struct Document {
    pub file: String,
    pub text: String,
}

/// Takes the pieces of a document, in order.
pub trait Visitor {
    /// A heading, paragraph, list item or table row, with its tags taken out of the text.
    fn prose(
        &mut self,
        is_heading: bool,
        text: &str,
        tags: Vec<PlacedTag>,
    ) -> Result<(), SpecError>;

    fn code(&mut self, code: Code) -> Result<CodeUse, SpecError>;
}

pub struct PlacedTag {
    pub id: Option<String>,
    pub line: usize,
}

pub struct Code {
    pub label: Label,
    pub text: String,
    pub first_line: usize,
}

/// Hands each piece of the document to `visitor`, and tells what became of the rest.
pub fn read(document: &Document, visitor: &mut impl Visitor) -> Result<Layout, SpecError> {
    limits::check_lines(&document.text, &document.file, 1)?;
    let body = front_matter::body_start(&document.text);
    let mut reader = Reader {
        document,
        visitor,
        lines: Lines::of(&document.text),
        layout: Layout::default(),
        passage: Passage::default(),
        code: None,
        depth: 0,
    };
    let events = Parser::new_ext(&document.text[body..], Options::ENABLE_TABLES).into_offset_iter();
    // `[decision: x]: word` is a link definition to CommonMark, and would vanish.
    let swallowed = events
        .reference_definitions()
        .iter()
        .filter_map(|(label, definition)| {
            let is_tag = matches!(tag::read(&format!("[{label}]"), 0), Ok(Some(_)));
            is_tag.then_some(body + definition.span.start)
        });
    if let Some(offset) = swallowed.min() {
        let cause = "a tag followed by a colon reads as a link definition; remove that colon";
        return Err(reader.error(offset, cause.to_owned()));
    }
    reader.note(0..body, Place::FrontMatter);
    for (_, definition) in events.reference_definitions().iter() {
        let Range { start, end } = definition.span;
        reader.note(body + start..body + end, Place::Link);
    }
    for (event, range) in events {
        reader.take(event, body + range.start..body + range.end)?;
    }
    reader.flush(false)?;
    Ok(reader.layout)
}

/// The text of one block as a reader sees it, and where its parts came from.
#[derive(Default)]
struct Passage {
    text: String,
    parts: Vec<Part>,
    /// Inside an HTML comment or `<code>` element: the text that ends it.
    hidden_until: Option<&'static str>,
    /// Each comment or element so far. The last is still open if `hidden_until` is set.
    hidden: Vec<Region>,
    link_is_tag: bool,
}

struct Part {
    start: usize,
    source: usize,
    is_code: bool,
}

impl Passage {
    fn push(&mut self, text: &str, source: usize, is_code: bool) {
        self.parts.push(Part {
            start: self.text.len(),
            source,
            is_code: is_code || self.hidden_until.is_some(),
        });
        self.text.push_str(text);
        self.hide_up_to(source + text.len());
    }

    fn hide_up_to(&mut self, end: usize) {
        if let Some(open) = self
            .hidden
            .last_mut()
            .filter(|_| self.hidden_until.is_some())
        {
            open.range.end = open.range.end.max(end);
        }
    }

    /// Raw HTML may hold a tag, unless it is a comment or code.
    fn push_html(&mut self, html: &str, source: usize) {
        const HIDING: [(&str, &str); 3] =
            [("<!--", "-->"), ("<code", "</code>"), ("<pre", "</pre>")];
        let mut at = source;
        for chunk in html.split_inclusive('>') {
            let (words, markup) = chunk.split_at(chunk.find('<').unwrap_or(chunk.len()));
            if self.hidden_until.is_none() {
                self.push(words, at, false);
                let hiding = HIDING.iter().find(|(opener, _)| markup.starts_with(opener));
                self.hidden_until = hiding.map(|&(_, closer)| closer);
                self.hidden.extend(self.hidden_until.map(|closer| Region {
                    range: at + words.len()..at + chunk.len(),
                    place: match closer {
                        "-->" => Place::Comment { closed: false },
                        _ => Place::HtmlCode { closed: false },
                    },
                }));
            }
            at += chunk.len();
            self.hide_up_to(at);
            if self
                .hidden_until
                .take_if(|closer| chunk.ends_with(*closer))
                .is_some()
                && let Some(Region {
                    place: Place::Comment { closed } | Place::HtmlCode { closed },
                    ..
                }) = self.hidden.last_mut()
            {
                *closed = true;
            }
        }
    }

    fn part_at(&self, offset: usize) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.start <= offset) - 1]
    }

    fn source_of(&self, offset: usize) -> usize {
        let part = self.part_at(offset);
        part.source + offset - part.start
    }
}

struct Reader<'a, V> {
    document: &'a Document,
    visitor: &'a mut V,
    lines: Lines,
    layout: Layout,
    passage: Passage,
    code: Option<Code>,
    depth: usize,
}

impl<V: Visitor> Reader<'_, V> {
    fn note(&mut self, range: Range<usize>, place: Place) {
        self.layout.regions.push(Region { range, place });
    }

    fn error(&self, offset: usize, cause: String) -> SpecError {
        SpecError::new(&self.document.file, self.lines.at(offset), cause)
    }

    fn take(&mut self, event: Event, range: Range<usize>) -> Result<(), SpecError> {
        let place = match event {
            Event::Start(Element::Table(_)) => Some(Place::Table),
            Event::Start(Element::HtmlBlock) | Event::InlineHtml(_) => Some(Place::Html),
            Event::Start(Element::Link { .. } | Element::Image { .. }) => Some(Place::Link),
            Event::Code(_) => Some(Place::InlineCode),
            _ => None,
        };
        if let Some(place) = place {
            self.note(range.clone(), place);
        }
        match event {
            Event::Start(element) => return self.start(element, range),
            Event::End(element) => return self.end(element, range),
            Event::Text(text) => match &mut self.code {
                Some(code) => code.text.push_str(&text),
                None => self.passage.push(&text, range.start, false),
            },
            Event::Code(text) => self.passage.push(&text, range.start, true),
            Event::Html(html) | Event::InlineHtml(html) => {
                self.passage.push_html(&html, range.start)
            }
            _ => self.passage.push(" ", range.start, false),
        }
        Ok(())
    }

    fn start(&mut self, element: Element, range: Range<usize>) -> Result<(), SpecError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.error(range.start, limits::too_deep()));
        }
        match element {
            Element::Emphasis | Element::Strong | Element::Image { .. } => {}
            Element::TableCell => self.passage.push(" ", range.start, false),
            // "[decision: x](a remark)" parses as a link, which would drop its brackets.
            Element::Link {
                link_type: LinkType::Inline | LinkType::Reference,
                ..
            } => {
                let tag = tag::read(&self.document.text, range.start);
                if matches!(tag, Ok(Some(Tag { id: Some(_), .. }))) {
                    self.passage.link_is_tag = true;
                    self.passage.push("[", range.start, false);
                }
            }
            Element::Link { .. } => {}
            Element::CodeBlock(kind) => {
                self.flush(false)?;
                let line = self.lines.at(range.start);
                let (label, first_line) = match kind {
                    CodeBlockKind::Fenced(info) => (Label::of(&info), line + 1),
                    CodeBlockKind::Indented => (Label::Indented, line),
                };
                self.code = Some(Code {
                    label,
                    text: String::new(),
                    first_line,
                });
            }
            _ => self.flush(false)?,
        }
        Ok(())
    }

    fn end(&mut self, element: TagEnd, range: Range<usize>) -> Result<(), SpecError> {
        self.depth -= 1;
        match element {
            TagEnd::Link if std::mem::take(&mut self.passage.link_is_tag) => {
                self.passage.push("]", range.end - 1, false);
                Ok(())
            }
            TagEnd::Emphasis
            | TagEnd::Strong
            | TagEnd::Image
            | TagEnd::Link
            | TagEnd::TableCell => Ok(()),
            TagEnd::CodeBlock => {
                if let Some(code) = self.code.take() {
                    let used = self.visitor.code(code)?;
                    self.note(range, Place::Block(used));
                }
                Ok(())
            }
            element => self.flush(matches!(element, TagEnd::Heading(_))),
        }
    }

    fn flush(&mut self, is_heading: bool) -> Result<(), SpecError> {
        let mut passage = std::mem::take(&mut self.passage);
        self.layout.regions.append(&mut passage.hidden);
        if passage.text.is_empty() && !is_heading {
            return Ok(());
        }
        let mut tags = Vec::new();
        let mut untagged = String::with_capacity(passage.text.len());
        let mut copied = 0;
        let is_opener = |c| c == '(' || c == '{' || SQUARE_OPENERS.contains(&c);
        for (start, opener) in passage.text.match_indices(is_opener) {
            if passage.part_at(start).is_code {
                continue;
            }
            let source = passage.source_of(start);
            let tag = match tag::read(&passage.text, start) {
                Err(cause) if !opener.is_ascii() => {
                    self.layout.near_tags.push(self.error(source, cause));
                    continue;
                }
                tag => tag.map_err(|cause| self.error(source, cause))?,
            };
            let Some(Tag { id, range }) = tag else {
                continue;
            };
            untagged.push_str(passage.text[copied..range.start].trim_end());
            copied = range.end;
            tags.push(PlacedTag {
                id,
                line: self.lines.at(source),
            });
        }
        untagged.push_str(&passage.text[copied..]);
        let text = untagged.split_whitespace().collect::<Vec<_>>().join(" ");
        self.layout
            .tag_lines
            .extend(tags.iter().map(|tag| tag.line));
        self.visitor.prose(is_heading, &text, tags)
    }
}
