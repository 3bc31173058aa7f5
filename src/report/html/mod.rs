//! An outline as one page that needs no other file and no network.

mod charts;
mod documents;
mod pictures;
mod prose;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::{Block, Case, Outline, Sheet, Status, Table, clean_lines, one_line};
use crate::play::language::Language;
use crate::spec::{Spec, Values};

pub fn render(sheet: &Sheet, spec: &Spec, values: &Values) -> String {
    let page = Page {
        sheet,
        spec,
        values,
    };
    let title = format!("renuncio {}", one_line(&sheet.stamp.command));
    let status = Status::of(sheet.passed);
    let body = html! {
        header {
            h1 { (title) }
            @if let Some(verdict) = sheet.outline.verdict_text() {
                p class={ "verdict " (class_of(status)) } {
                    span.sign aria-hidden="true" { (sign_of(status)) }
                    span { (inline(verdict)) }
                }
            }
            p.note { (one_line(&sheet.stamp.to_string())) }
        }
        main { (page.outline(&sheet.outline)) }
    };
    // A second guard behind the escaping: no text in the body can know the body's own hash.
    let digest = Sha256::digest(body.0.as_bytes());
    let nonce: String = digest[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; \
         style-src 'unsafe-inline'; script-src 'nonce-{nonce}'"
    );
    let whole = html! {
        (DOCTYPE)
        html lang=(sheet.language.locale.code()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (sign_of(status)) " " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (PreEscaped(include_str!("suits.svg")))
                (body)
                script nonce=(nonce) { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    whole.into_string()
}

struct Page<'a> {
    sheet: &'a Sheet,
    spec: &'a Spec,
    values: &'a Values,
}

impl Page<'_> {
    fn language(&self) -> Language {
        self.sheet.language
    }

    fn outline(&self, outline: &Outline) -> Markup {
        // A replay's first frame draws the same table.
        let is_repeated = |place: usize| {
            matches!(
                outline.blocks[place..],
                [Block::Picture(_), Block::Replay(_), ..]
            )
        };
        html! {
            @for (place, block) in outline.blocks.iter().enumerate() {
                @if !is_repeated(place) { (self.block(block)) }
            }
        }
    }

    fn block(&self, block: &Block) -> Markup {
        match block {
            Block::Heading(text) => html! { h2 { (inline(text)) } },
            Block::Paragraph(text) => html! { p { (inline(text)) } },
            Block::Note(text) => html! { p.note { (inline(text)) } },
            Block::Warning(text) => {
                html! { p.line { (badge(Status::Warn)) span { (inline(text)) } } }
            }
            Block::Quote(text) => html! { blockquote { (inline(text)) } },
            Block::Bullets(items) => html! { ul { @for item in items { li { (inline(item)) } } } },
            Block::Facts(facts) => html! {
                dl { @for (label, value) in facts { dt { (inline(label)) } dd { (fact(value)) } } }
            },
            Block::Code(text) => code(text),
            Block::Command { label, command } => html! {
                div.command { span.note { (inline(label)) } (code(command)) }
            },
            Block::Status(status, text) => {
                html! { p.line { (badge(*status)) span { (inline(text)) } } }
            }
            Block::Case(case) if case.quiet => html! {},
            Block::Case(case) => self.case(case),
            Block::Table(each) => table(each),
            Block::Histogram(chart) => charts::histogram(chart),
            Block::Intervals(title, intervals) => charts::intervals(title, intervals),
            Block::Picture(picture) => pictures::picture(picture, self.language()),
            Block::Replay(steps) => pictures::replay(steps, self.language()),
            Block::Timeline(events) => charts::timeline(events),
            Block::Details(title, body) => html! {
                details { summary { (inline(title)) } (self.outline(body)) }
            },
            Block::Documents => documents::render(self),
            Block::Data(_) | Block::Verdict(_) => html! {},
        }
    }

    fn case(&self, case: &Case) -> Markup {
        let in_documents =
            self.spec.decision(&case.name).is_some() && self.sheet.outline.shows_documents();
        let head = html! {
            strong { (one_line(&case.name)) }
            @if let Some(location) = case.location() {
                " "
                @if in_documents {
                    a.place href={ "#" (anchor("rule", &case.name)) } { (one_line(&location)) }
                } @else {
                    span.place { (one_line(&location)) }
                }
            }
        };
        let id = anchor("case", &case.name);
        html! {
            @if case.body.is_empty() {
                p.line id=(id) { (badge(case.status)) span { (head) " " (inline(&case.summary)) } }
            } @else {
                article id=(id) class={ "case " (class_of(case.status)) } {
                    p.line { (badge(case.status)) span { (head) } }
                    @if !case.summary.is_empty() { p { (inline(&case.summary)) } }
                    (self.outline(&case.body))
                }
            }
        }
    }
}

fn class_of(status: Status) -> String {
    status.word().to_lowercase()
}

/// Each status has a shape and a word as well as a colour.
fn sign_of(status: Status) -> &'static str {
    match status {
        Status::Pass => "✓",
        Status::Skip => "–",
        Status::Known => "◆",
        Status::Warn => "!",
        Status::Fail => "✗",
    }
}

fn badge(status: Status) -> Markup {
    html! {
        span class={ "badge " (class_of(status)) } {
            span aria-hidden="true" { (sign_of(status)) " " } (class_of(status))
        }
    }
}

fn anchor(kind: &str, name: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    format!("{kind}-{name}")
}

/// Text in which only `code spans` have a meaning.
fn inline(text: &str) -> Markup {
    let text = clean_lines(text).collect::<Vec<_>>().join("\n");
    let paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if paired {
            @for (index, piece) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        } @else { (text) }
    }
}

fn fact(value: &str) -> Markup {
    match value.starts_with(['{', '[']) {
        true => html! { code { (one_line(value)) } },
        false => inline(value),
    }
}

fn code(text: &str) -> Markup {
    html! { pre { code { (clean_lines(text).collect::<Vec<_>>().join("\n")) } } }
}

fn table(table: &Table) -> Markup {
    let numeric = table.numeric_columns();
    html! {
        div.scroll tabindex="0" { table {
            thead { tr {
                @for (cell, numeric) in table.header.iter().zip(&numeric) {
                    th.number[*numeric] scope="col" { (inline(cell)) }
                }
            } }
            tbody { @for row in &table.rows { tr {
                @for (cell, numeric) in row.iter().zip(&numeric) {
                    td.number[*numeric] { (inline(cell)) }
                }
            } } }
        } }
    }
}
