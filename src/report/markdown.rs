//! An outline as GitHub-flavoured Markdown, for a pull-request comment or a step summary.

mod cut;

use super::{Block, Case, Outline, Sheet, Status, Table, clean_lines, one_line, text};
use crate::base::text::abridged;
use crate::play::language::Language;

/// GitHub refuses a comment of more than 65,536 characters. Whoever posts ours may add a few lines.
pub const MAX_COMMENT_BYTES: usize = 64_000;
/// A verdict may quote an engine's name, which may be of any length.
const MAX_VERDICT_CHARS: usize = 1_000;

/// The report, cut to `max_bytes` if it is longer. The verdict and the stamp always stay.
pub fn render(sheet: &Sheet, max_bytes: usize) -> String {
    let whole = framed(sheet, outline(&sheet.outline, sheet.language));
    if whole.len() <= max_bytes {
        return whole;
    }
    let room = max_bytes.saturating_sub(framed(sheet, String::new()).len());
    framed(sheet, cut::report(&sheet.outline, sheet.language, room))
}

/// `body` between the report's verdict and its stamp.
fn framed(sheet: &Sheet, body: String) -> String {
    let mut parts = vec![format!("## renuncio {}", escape(&sheet.stamp.command))];
    if let Some(verdict) = sheet.outline.verdict_text() {
        parts.push(format!(
            "{} **{}**",
            sign(Status::of(sheet.passed)),
            escape(&abridged(verdict.trim(), MAX_VERDICT_CHARS))
        ));
    }
    parts.push(body);
    parts.push(format!("<sub>{}</sub>", escape(&sheet.stamp.to_string())));
    paragraphs(parts) + "\n"
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join("\n\n")
}

fn outline(outline: &Outline, language: Language) -> String {
    paragraphs(outline.blocks.iter().map(|each| block(each, language)))
}

fn block(block: &Block, language: Language) -> String {
    match block {
        Block::Heading(text) => format!("### {}", escape(text)),
        Block::Paragraph(text) | Block::Note(text) => escape(text),
        Block::Warning(text) => format!("{} {}", sign(Status::Warn), escape(text)),
        Block::Quote(text) => format!("> {}", escape(text)),
        Block::Bullets(items) => list(items.iter().map(|item| escape(item))),
        Block::Facts(facts) => list(facts.iter().map(|(label, value)| match label.trim() {
            "" => escape(value),
            label => format!("**{}**: {}", escape(label), escape(value)),
        })),
        Block::Code(text) => fenced("text", text),
        Block::Command { label, command } => {
            format!("{}:\n\n{}", escape(label), fenced("sh", command))
        }
        Block::Status(status, text) => format!("{} {}", sign(*status), escape(text)),
        Block::Case(each) => case(each, language),
        Block::Table(each) => table(each),
        Block::Histogram(_)
        | Block::Intervals(..)
        | Block::Picture(_)
        | Block::Replay(_)
        | Block::Timeline(_) => fenced("text", &text::plain([block], language)),
        Block::Details(title, body) => format!(
            "<details><summary>{}</summary>\n\n{}\n\n</details>",
            maud::html!((one_line(title))).into_string(),
            outline(body, language)
        ),
        Block::Data(_) | Block::Documents | Block::Verdict(_) => String::new(),
    }
}

fn sign(status: Status) -> &'static str {
    match status {
        Status::Pass => "✅",
        Status::Skip => "⏭️ skipped:",
        Status::Known => "📌 known:",
        Status::Warn => "⚠️",
        Status::Fail => "❌",
    }
}

fn case(case: &Case, language: Language) -> String {
    if case.quiet {
        return String::new();
    }
    paragraphs([head(case), outline(&case.body, language)])
}

fn head(case: &Case) -> String {
    let mut head = format!("{} **{}**", sign(case.status), escape(&case.name));
    if let Some(location) = case.location() {
        head += &format!(" ({})", escape(&location));
    }
    if !case.summary.is_empty() {
        head += &format!(": {}", escape(&case.summary));
    }
    head
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.map(|item| format!("- {item}")).collect();
    items.join("\n")
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |cells: &Vec<String>| line(cells.iter().map(|cell| escape(cell)).collect());
    let rule = |numeric| if numeric { "--:" } else { "---" }.to_owned();
    let mut lines = vec![
        row(&table.header),
        line(table.numeric_columns().into_iter().map(rule).collect()),
    ];
    lines.extend(table.rows.iter().map(row));
    lines.join("\n")
}

/// A code block whose fence is longer than any run of backticks inside it.
fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = clean_lines(text).map(|line| line + "\n").collect();
    format!("{fence}{language}\n{body}{fence}")
}

/// One line that shows as it was written. Only `code spans` keep their meaning.
fn escape(text: &str) -> String {
    let line = one_line(text);
    let pieces: Vec<&str> = line.trim().split('`').collect();
    let is_code = |index: usize| index % 2 == 1;
    // An empty piece would make a run of backticks, and a pipe would end a table's cell.
    let inner = pieces.get(1..pieces.len() - 1).unwrap_or_default();
    let spans_are_sound = pieces.len() % 2 == 1
        && inner.iter().all(|piece| !piece.is_empty())
        && inner.iter().step_by(2).all(|code| !code.contains('|'));
    if !spans_are_sound {
        return escape_start(escape_inline(line.trim()));
    }
    let pieces: Vec<String> = (pieces.iter().enumerate())
        .map(|(index, piece)| match is_code(index) {
            true => (*piece).to_owned(),
            false => escape_inline(piece),
        })
        .collect();
    escape_start(pieces.join("`"))
}

fn escape_inline(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\`*_[]<>|~&#$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    // GitHub finds mentions and bare addresses after unescaping. A word joiner hides them.
    escaped
        .replace('@', "@&#8288;")
        .replace("://", ":&#8288;//")
        .replace("www.", "www&#8288;.")
}

/// Keeps the start of a line from opening a list or drawing a rule.
fn escape_start(mut line: String) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut rest = line[digits..].chars();
    let opens_block = matches!(
        (digits, rest.next(), rest.next()),
        (0, Some('-' | '+'), None | Some(' ' | '-')) | (1.., Some('.' | ')'), None | Some(' '))
    );
    if opens_block {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    /// What a reader sees, with code spans in backticks. Any other markup panics.
    fn shown(markdown: &str) -> String {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        let pieces = Parser::new_ext(markdown, options).map(|event| match event {
            Event::Text(text) => text.replace('\u{2060}', ""),
            Event::Code(code) => format!("`{code}`"),
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
            other => panic!("{markdown:?} holds {other:?}"),
        });
        pieces.collect()
    }

    #[test]
    fn links_html_and_mentions_stay_text() {
        for text in [
            "[a](b)",
            "<img src=x>",
            "# a",
            "- a",
            "1. a",
            "---",
            "a `<b>` c",
            "&lt;",
        ] {
            assert_eq!(shown(&escape(text)), text);
        }
        assert_eq!(escape("@team"), "@&#8288;team");
        assert_eq!(
            escape("plays `must-trump`, -3.5"),
            "plays `must-trump`, -3.5"
        );
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(fenced("text", "```\n# a"), "````text\n```\n# a\n````");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_shows_as_it_was_written(text in r"[-+=1.)a `*_<>!#&;|~@:/\\\[\](\n]{0,12}") {
            let squeezed = |text: &str| text.replace([' ', '\n'], "");
            prop_assert_eq!(squeezed(&shown(&escape(&text))), squeezed(&text));
        }
    }
}
