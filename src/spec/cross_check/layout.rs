//! What the parser made of each stretch of a document.

use std::ops::Range;

use crate::base::text::SpecError;
use crate::spec::fence::Label;

#[derive(Default)]
pub struct Layout {
    /// Everything that is not plain prose. Two regions are apart, or one holds the other.
    pub regions: Vec<Region>,
    /// The line of each tag that was read, in order.
    pub tag_lines: Vec<usize>,
    /// What is nearly a tag, in the brackets of another keyboard.
    pub near_tags: Vec<SpecError>,
}

pub struct Region {
    pub range: Range<usize>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    FrontMatter,
    Table,
    /// Raw HTML, in which a tag is read and a fence is not.
    Html,
    Comment {
        closed: bool,
    },
    /// A `<code>` or `<pre>` element.
    HtmlCode {
        closed: bool,
    },
    InlineCode,
    /// A link, with its address and title.
    Link,
    Block(CodeUse),
}

/// A fenced or indented block, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodeUse {
    pub label: Label,
    pub read: bool,
    pub under_decision: bool,
}
