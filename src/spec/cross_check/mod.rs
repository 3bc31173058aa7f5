//! Holds a document's raw text against what was parsed, so that nothing vanishes from it.
//!
//! [`marks`] finds whatever looks like a tag, a test or rule code. Each must have been read, or
//! stand where it is plainly an illustration. Any other is reported, so a way of losing text that
//! nobody foresaw is an error too.

mod layout;
mod marks;

use std::cmp::Reverse;

use super::Document;
use super::fence::{Fence, Label, Shape};
use super::lines::Lines;
use crate::base::text::SpecError;
use marks::{Kind, Mark};

pub use layout::{CodeUse, Layout, Place, Region};

/// Of each kind, for one document.
const MAX_REPORTS: usize = 20;

/// What a document holds and was not read, though the document can be used.
#[derive(Default)]
pub struct Unread {
    /// Tests, rule code, values and decisions.
    pub unrun: Vec<SpecError>,
    /// The first piece of rule code that is not run.
    pub code: Option<SpecError>,
    /// Blocks that test nothing.
    pub warnings: Vec<SpecError>,
}

/// What to say of a mark that was not read, and why it was not.
enum Verdict {
    Illustration,
    Harmless(&'static str),
    /// It may have been meant so, and the rest of the document can be trusted.
    Unrun(&'static str),
    Error(&'static str),
}

const ORPHAN: &str = "belongs to no decision, so it would never run: a decision takes only the first \
                      YAML block after its `[decision: ID]`, with no heading between them";
const NOT_YAML: &str = "is not marked as YAML, so it would never run; open it with ```yaml, \
                        or with ```markdown if it is an illustration";
const INDENTED: &str = "is indented by four spaces, which makes it an illustration; \
                        indent it less, and fence tests with ```yaml";
const NOT_RULE_CODE: &str = "would never run: rule code opens with ```js rule or ```ts rule";

/// What was not read of a document, or the first sign that its markup has gone wrong.
pub fn check(document: &Document, mut layout: Layout) -> Result<Unread, SpecError> {
    let text = document.text.as_str();
    let lines = Lines::of(text);
    layout
        .regions
        .sort_by_key(|region| (region.range.start, Reverse(region.range.end)));
    let stretches = Stretch::all(text, &layout.regions);
    let mut marks = marks::find(text);
    marks.extend(stretches.iter().filter_map(Stretch::whole_block));
    marks.sort_by_key(|mark| mark.offset);

    let mut coming = stretches.iter().peekable();
    let mut entered: Vec<&Stretch> = Vec::new();
    let mut tag_lines = layout.tag_lines.into_iter().peekable();
    let mut unread = Unread {
        unrun: layout.near_tags,
        ..Unread::default()
    };
    unread.unrun.truncate(MAX_REPORTS);
    let (mut last_unrun, mut last_warned) = (None, None);
    for mark in marks {
        while let Some(next) = coming.next_if(|next| next.region.range.start <= mark.offset) {
            entered.push(next);
        }
        while entered
            .pop_if(|last| last.region.range.end <= mark.offset)
            .is_some()
        {}
        let stretch = entered.last().copied();
        let line = lines.at(mark.offset);
        if mark.kind == Kind::Tag && stretch.is_none_or(Stretch::may_hold_tags) {
            while tag_lines.next_if(|&read| read < line).is_some() {}
            if tag_lines.next_if_eq(&line).is_some() {
                continue;
            }
        }
        let opening = stretch.map(|stretch| stretch.region.range.start);
        let report = |why: &str| {
            let what = match mark.kind {
                Kind::Tag | Kind::BrokenTag => "tag",
                Kind::Test | Kind::HalfTest => "test",
                Kind::YamlBlock => "block",
                Kind::RuleFence | Kind::RuleCall => "code",
            };
            let why = why.replace("LINE", &lines.at(opening.unwrap_or(0)).to_string());
            // A block is known by the first line inside it.
            let is_fenced =
                mark.kind == Kind::YamlBlock && Fence::on(&text[mark.offset..]).is_some();
            let line = line + usize::from(is_fenced);
            SpecError::new(&document.file, line, format!("this {what} {why}"))
        };
        let verdict = stretch.map_or_else(|| in_prose(mark), |stretch| stretch.judge(text, mark));
        let (list, last, found) = match verdict {
            Verdict::Illustration => continue,
            Verdict::Error(why) => return Err(report(why)),
            Verdict::Harmless(why) => (&mut unread.warnings, &mut last_warned, report(why)),
            Verdict::Unrun(why) => {
                let way_out = match mark.kind {
                    _ if why == NOT_YAML => "",
                    Kind::Tag | Kind::BrokenTag => ". To only show it, put it in backticks",
                    _ => ". To only show it, fence it with ```markdown",
                };
                let found = report(&format!("{why}{way_out}"));
                if matches!(mark.kind, Kind::RuleFence | Kind::RuleCall) {
                    unread.code.get_or_insert_with(|| found.clone());
                }
                (&mut unread.unrun, &mut last_unrun, found)
            }
        };
        let is_repeat = opening.is_some() && opening == *last;
        if !is_repeat && list.len() < MAX_REPORTS {
            list.push(found);
        }
        *last = opening;
    }
    Ok(unread)
}

/// The first test or tag in a file that is not read as a document.
pub fn stray(file: &str, text: &str) -> Option<SpecError> {
    let is_yaml = super::files::is_yaml(file);
    let wanted = if is_yaml { Kind::Test } else { Kind::Tag };
    let mut marks = marks::find(text).into_iter();
    let mark = marks.find(|mark| mark.kind == wanted && !mark.in_backticks)?;
    let cause = match is_yaml {
        true => {
            "this test is in a YAML file, so it would never run; move it into its decision's block"
        }
        false => "this tag is not read, since only `.md` files are documents; rename the file",
    };
    Some(SpecError::new(file, Lines::of(text).at(mark.offset), cause))
}

pub fn has_tag(text: &str) -> bool {
    marks::find(text).iter().any(|mark| mark.kind == Kind::Tag)
}

/// Whether some words, such as a decision's `ours`, have swallowed a test.
pub fn holds_test(words: &str) -> bool {
    let is_test = |mark: &Mark| mark.kind == Kind::Test && !mark.in_backticks;
    marks::find(words).iter().any(is_test)
}

fn in_prose(mark: Mark) -> Verdict {
    match mark.kind {
        _ if mark.in_backticks => Verdict::Illustration,
        Kind::Test if !mark.on_yaml_line => Verdict::Illustration,
        Kind::HalfTest => Verdict::Illustration,
        Kind::BrokenTag => {
            Verdict::Unrun("has the wrong brackets, so it is not read; write `[decision: ID]`")
        }
        Kind::Test => {
            Verdict::Error("stands in no block, so it would never run; fence it with ```yaml")
        }
        Kind::RuleCall => Verdict::Unrun(NOT_RULE_CODE),
        Kind::Tag => Verdict::Error("is lost in the markup around it; move it into plain text"),
        Kind::YamlBlock | Kind::RuleFence => Verdict::Error(
            "is read as prose; leave a blank line before its fence, and indent it no further than the text above",
        ),
    }
}

/// A region, with what its own text says of it.
struct Stretch<'a> {
    region: &'a Region,
    shape: Shape,
    /// It ends where its writer meant it to.
    closed: bool,
}

impl<'a> Stretch<'a> {
    fn all(text: &str, regions: &'a [Region]) -> Vec<Self> {
        // A bare fence that nothing closes was meant to close one. Since then every fence above may
        // have been taken the wrong way round, back to the last that has a label.
        let mut is_inverted = false;
        let mut stretches: Vec<_> = regions
            .iter()
            .rev()
            .map(|region| {
                let source = text.get(region.range.clone()).unwrap_or_default();
                let mut shape = Shape::default();
                let closed = match region.place {
                    Place::Comment { closed } => closed && source.matches("<!--").count() < 2,
                    Place::HtmlCode { closed } => closed,
                    Place::InlineCode => {
                        !text[..region.range.start].ends_with(char::is_alphanumeric)
                    }
                    Place::Block(CodeUse { label, .. }) if label != Label::Indented => {
                        shape = Shape::of(source);
                        let is_document = label == Label::Markdown;
                        let closed = shape.has_closer && (is_document || !shape.swallows_fence);
                        let trusted = closed && (is_document || !is_inverted);
                        let is_bare = Fence::on(source).is_some_and(|fence| fence.info.is_empty());
                        is_inverted = is_bare && (is_inverted || !closed);
                        trusted
                    }
                    Place::Block(_) => {
                        shape = Shape::of_indented(source);
                        true
                    }
                    _ => true,
                };
                Self {
                    region,
                    shape,
                    closed,
                }
            })
            .collect();
        stretches.reverse();
        stretches
    }

    fn may_hold_tags(&self) -> bool {
        matches!(self.region.place, Place::Table | Place::Html | Place::Link)
    }

    /// A block whose outer keys are a decision's counts even if no test in it is well formed.
    fn whole_block(&self) -> Option<Mark> {
        let is_unread = matches!(self.region.place, Place::Block(code) if !code.read);
        (is_unread && (self.shape.lists_tests || self.shape.sets_value)).then_some(Mark {
            kind: Kind::YamlBlock,
            offset: self.region.range.start,
            in_backticks: false,
            on_yaml_line: true,
        })
    }

    fn judge(&self, text: &str, mark: Mark) -> Verdict {
        use Verdict::{Error, Illustration, Unrun};
        let is_tag = mark.kind == Kind::Tag;
        match self.region.place {
            Place::Table | Place::Html | Place::Link if mark.kind == Kind::BrokenTag => {
                in_prose(mark)
            }
            Place::Block(CodeUse {
                label: Label::Yaml | Label::Unclear,
                read: false,
                ..
            }) if mark.kind == Kind::HalfTest && !self.shape.shows_fence => Unrun(ORPHAN),
            _ if matches!(mark.kind, Kind::BrokenTag | Kind::HalfTest) => Illustration,
            Place::Block(code) => self.judge_block(code, mark),
            Place::Comment { .. } if !self.closed => {
                Error("is inside the comment that opens at line LINE; close that with `-->`")
            }
            Place::Comment { .. } => {
                Unrun("is commented out, so it is not checked; bring it back or delete it")
            }
            Place::HtmlCode { .. } if !self.closed => {
                Error("is inside the `<code>` or `<pre>` at line LINE, which is never closed")
            }
            Place::HtmlCode { .. } if is_tag => Illustration,
            Place::HtmlCode { .. } => Unrun("is in HTML, and is not run; fence it to have it run"),
            Place::InlineCode if is_tag && !self.closed => {
                Unrun("is not read, since a stray backtick at line LINE makes it code")
            }
            Place::InlineCode
                if mark.kind == Kind::RuleFence
                    || (!is_tag && mark.on_yaml_line && !mark.in_backticks) =>
            {
                Error(
                    "is inline code, from line LINE on; a fence is three backticks on a line of their own",
                )
            }
            Place::InlineCode => Illustration,
            _ if mark.in_backticks => Illustration,
            Place::FrontMatter if is_tag && is_field(text, mark.offset) => {
                Unrun("is in the front matter, which is not read")
            }
            Place::FrontMatter => Error(
                "is not read, since the text between the first two rulers counts as front matter; \
                 remove the first line, or close the front matter above this line",
            ),
            Place::Table if is_tag => Error(
                "is in a cell beyond its table's last column; write a `|` within a cell as `\\|`",
            ),
            Place::Link if is_tag => Unrun("is in a link's address or title, which is not read"),
            Place::Html if is_tag => Unrun("is inside an HTML element's `<…>`, which is not read"),
            Place::Html if mark.kind != Kind::Test || mark.on_yaml_line => Error(
                "is part of the HTML that opens at line LINE, so it would never run; \
                 leave a blank line between the HTML and the fence",
            ),
            Place::Html | Place::Table | Place::Link => in_prose(mark),
        }
    }

    fn judge_block(&self, code: CodeUse, mark: Mark) -> Verdict {
        use Verdict::{Error, Harmless, Illustration, Unrun};
        let Shape {
            lists_tests,
            sets_value,
            has_setting,
            ..
        } = self.shape;
        let on_fence = mark.offset < self.region.range.start + self.shape.fence_line_bytes;
        let is_content = matches!(mark.kind, Kind::Test | Kind::RuleCall);
        // Under a decision a reader takes a test for that decision's.
        let is_meant = lists_tests || (mark.kind == Kind::Test && code.under_decision);
        let unread = |why| match mark.kind {
            Kind::YamlBlock if !lists_tests && !has_setting => Harmless(why),
            _ => Unrun(why),
        };
        match (code.label, mark.kind) {
            (_, Kind::Tag) if on_fence && code.read => {
                Error("is on the line of a fence; move it into the text above")
            }
            _ if code.read && (on_fence || is_content) => Illustration,
            _ if !self.closed && !on_fence => {
                Error("is inside the block that opens at line LINE, whose closing fence is missing")
            }
            _ if code.read => Illustration,
            (Label::Indented, Kind::RuleFence) => Error(INDENTED),
            (Label::Indented, _) if is_meant => Error(INDENTED),
            (Label::Indented, _) => unread(INDENTED),
            (_, Kind::Tag) | (Label::Markdown, _) => Illustration,
            (Label::Yaml, Kind::Test | Kind::YamlBlock) if is_meant || sets_value => Error(ORPHAN),
            (Label::Yaml, Kind::Test | Kind::YamlBlock) => unread(ORPHAN),
            _ if self.shape.shows_fence => Illustration,
            (Label::NearlyRuleCode, Kind::RuleFence | Kind::RuleCall) => Error(NOT_RULE_CODE),
            (Label::Text, _) if !code.under_decision => Illustration,
            (_, Kind::RuleFence | Kind::RuleCall) => Unrun(NOT_RULE_CODE),
            (Label::Unclear, _) if is_meant => Error(NOT_YAML),
            (Label::Unclear, _) => unread(NOT_YAML),
            (Label::Text, _) if is_meant => {
                Unrun("is marked as text, so it is not run; open it with ```yaml")
            }
            (_, Kind::Test) if code.under_decision && lists_tests => Error(NOT_YAML),
            (_, Kind::Test) => Unrun(NOT_YAML),
            _ => Illustration,
        }
    }
}

/// Whether the line around `offset` is a field of front matter, or goes on with one.
fn is_field(text: &str, offset: usize) -> bool {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    line.starts_with([' ', '\t']) || super::front_matter::is_key(line)
}
