//! An outline as text for a terminal. Only quotations are wrapped, so that `grep` finds the rest.

use anstyle::{AnsiColor, Style};

use super::figures::Axis;
use super::{
    Block, Case, Chart, Event, EventKind, Interval, Outline, Sheet, Status, Step, Table,
    clean_lines, one_line, picture,
};
use crate::play::Picture;
use crate::play::language::Language;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

const QUOTE_WIDTH: usize = 88;
const BAR_WIDTH: usize = 32;
/// A longer cell pushes the rest of its row aside, and does not widen its column.
const MAX_COLUMN_WIDTH: usize = 48;
/// The width of a status word and the space after it.
const STATUS_WIDTH: usize = 6;

pub fn render(sheet: &Sheet, colour: bool) -> String {
    let mut pen = Pen::new(sheet.language, colour);
    pen.outline(&sheet.outline);
    pen.gap();
    pen.lines(DIM, "", &sheet.stamp.to_string());
    if let Some(verdict) = sheet.outline.verdict_text() {
        pen.lines(style_of(Status::of(sheet.passed)).bold(), "", verdict);
    }
    pen.output
}

/// Blocks without colour, for formats that embed text.
pub fn plain<'a>(blocks: impl IntoIterator<Item = &'a Block>, language: Language) -> String {
    let mut pen = Pen::new(language, false);
    blocks.into_iter().for_each(|block| pen.block(block));
    pen.output
}

fn style_of(status: Status) -> Style {
    match status {
        Status::Pass => AnsiColor::Green.on_default(),
        Status::Skip => AnsiColor::Cyan.on_default(),
        Status::Known | Status::Warn => AnsiColor::Yellow.on_default(),
        Status::Fail => AnsiColor::Red.on_default().bold(),
    }
}

struct Pen {
    output: String,
    language: Language,
    colour: bool,
    indent: usize,
    /// A blank line is owed before the next line.
    gap: bool,
    /// The last line opened something, so no blank line follows it.
    opening: bool,
}

impl Pen {
    fn new(language: Language, colour: bool) -> Self {
        Self {
            output: String::new(),
            language,
            colour,
            indent: 0,
            gap: false,
            opening: true,
        }
    }

    fn gap(&mut self) {
        self.gap = !self.opening;
    }

    /// The only way into the output: every part is cleaned here.
    fn line(&mut self, parts: &[(Style, &str)]) {
        if std::mem::take(&mut self.gap) {
            self.output.push('\n');
        }
        self.opening = false;
        let mut line = " ".repeat(self.indent);
        for (style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            let style = if self.colour { *style } else { PLAIN };
            line.push_str(&format!("{style}{}{style:#}", one_line(text)));
        }
        self.output.push_str(line.trim_end());
        self.output.push('\n');
    }

    fn lines(&mut self, style: Style, margin: &str, text: &str) {
        for line in clean_lines(text) {
            self.line(&[(DIM, margin), (style, &line)]);
        }
    }

    /// Text whose first line follows `lead`, and whose other lines stand under the first.
    fn hanging(&mut self, style: Style, lead: &str, text: &str) {
        let mut lines = clean_lines(text);
        self.line(&[(style, lead), (PLAIN, &lines.next().unwrap_or_default())]);
        let margin = " ".repeat(width(lead));
        lines.for_each(|line| self.line(&[(PLAIN, &margin), (PLAIN, &line)]));
    }

    fn indented(&mut self, by: usize, draw: impl FnOnce(&mut Self)) {
        self.indent += by;
        draw(self);
        self.indent -= by;
    }

    /// Sets a figure apart with blank lines, except inside a case, where room is short.
    fn apart(&mut self, draw: impl FnOnce(&mut Self)) {
        let top_level = self.indent == 0;
        if top_level {
            self.gap();
        }
        draw(self);
        if top_level {
            self.gap();
        }
    }

    fn outline(&mut self, outline: &Outline) {
        outline.blocks.iter().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Heading(text) => self.heading(BOLD.underline(), text),
            Block::Paragraph(text) => self.lines(PLAIN, "", text),
            Block::Note(text) => self.lines(DIM, "", text),
            Block::Warning(text) => self.hanging(style_of(Status::Warn), "warning: ", text),
            Block::Quote(text) => self.lines(PLAIN, "| ", &wrap(text)),
            Block::Bullets(items) => items.iter().for_each(|item| self.hanging(DIM, "- ", item)),
            Block::Facts(facts) => self.facts(facts),
            Block::Code(text) => self.lines(PLAIN, "  ", text),
            Block::Command { label, command } => self.hanging(BOLD, &format!("{label}: "), command),
            Block::Status(status, text) => {
                self.hanging(style_of(*status), &pad(status.word(), STATUS_WIDTH), text);
            }
            Block::Case(case) => self.case(case),
            Block::Table(table) => self.apart(|pen| pen.table(table)),
            Block::Histogram(chart) => self.apart(|pen| pen.chart(chart)),
            Block::Intervals(title, all) => self.apart(|pen| pen.intervals(title, all)),
            Block::Picture(picture) => self.apart(|pen| pen.picture(picture)),
            Block::Replay(steps) => self.apart(|pen| pen.replay(steps)),
            Block::Timeline(events) => self.apart(|pen| pen.timeline(events)),
            Block::Data(_) | Block::Details(..) | Block::Documents | Block::Verdict(_) => {}
        }
    }

    fn heading(&mut self, style: Style, text: &str) {
        self.gap();
        self.line(&[(style, text)]);
        self.opening = true;
    }

    fn facts(&mut self, facts: &[(String, String)]) {
        let labels = widest(facts.iter().map(|(label, _)| label));
        for (label, value) in facts {
            self.hanging(DIM, &format!("{}  ", pad(label, labels)), value);
        }
    }

    fn case(&mut self, case: &Case) {
        if case.quiet {
            return;
        }
        let has_body = !case.body.is_empty();
        if has_body {
            self.gap();
        }
        let spaced = |text: &str| match text {
            "" => String::new(),
            _ => format!("  {text}"),
        };
        let beside = if has_body { "" } else { &case.summary };
        self.line(&[
            (
                style_of(case.status),
                &pad(case.status.word(), STATUS_WIDTH),
            ),
            (if has_body { BOLD } else { PLAIN }, &case.name),
            (DIM, &spaced(&case.location().unwrap_or_default())),
            (PLAIN, &spaced(beside)),
        ]);
        if has_body {
            self.indented(STATUS_WIDTH, |pen| {
                pen.lines(PLAIN, "", &case.summary);
                pen.outline(&case.body);
            });
            self.gap();
        }
    }

    fn table(&mut self, table: &Table) {
        let all_rows = || std::iter::once(&table.header).chain(&table.rows);
        let columns: Vec<(usize, bool)> = (0..table.header.len())
            .map(|column| widest(all_rows().map(|row| &row[column])))
            .zip(table.numeric_columns())
            .collect();
        for (index, row) in all_rows().enumerate() {
            let cells: Vec<String> = (row.iter().zip(&columns))
                .map(|(cell, &(width, numeric))| match numeric {
                    true => format!("{cell:>width$}"),
                    false => pad(cell, width),
                })
                .collect();
            let style = if index == 0 { BOLD } else { PLAIN };
            self.line(&[(style, cells.join("  ").trim_end())]);
        }
    }

    fn chart(&mut self, chart: &Chart) {
        self.lines(BOLD, "", &chart.title);
        let labels = widest(chart.bars.iter().map(|bar| &bar.label));
        let texts = widest(chart.bars.iter().map(|bar| &bar.text));
        for (bar, share) in chart.scaled() {
            let figures = format!("  {}  {:>texts$}  ", pad(&bar.label, labels), bar.text);
            self.line(&[
                (PLAIN, &figures),
                (AnsiColor::Blue.on_default(), &draw_bar(share)),
            ]);
        }
    }

    fn intervals(&mut self, title: &str, intervals: &[Interval]) {
        self.lines(BOLD, "", title);
        let axis = Axis::around(intervals);
        let column = |value| (axis.place(value) * (BAR_WIDTH - 1) as f64).round() as usize;
        let labels = widest(intervals.iter().map(|interval| &interval.label));
        for interval in intervals {
            let mut track = [' '; BAR_WIDTH];
            (column(interval.low)..=column(interval.high)).for_each(|at| track[at] = '─');
            if let Some(reference) = interval.reference {
                track[column(reference)] = '│';
            }
            track[column(interval.estimate)] = '●';
            self.line(&[
                (PLAIN, &format!("  {}  ", pad(&interval.label, labels))),
                (AnsiColor::Blue.on_default(), &String::from_iter(track)),
                (PLAIN, &format!("  {}", interval.text)),
            ]);
        }
    }

    fn picture(&mut self, drawn: &Picture) {
        for rank in drawn.board.iter().flat_map(picture::ranks) {
            self.line(&[(PLAIN, &rank)]);
        }
        self.facts(&picture::rows(drawn, self.language));
    }

    fn replay(&mut self, steps: &[Step]) {
        let legal = |step: &Step| match step.legal.as_slice() {
            [] => String::new(),
            moves => format!("[{}]", moves.join(" ")),
        };
        let actors = widest(steps.iter().map(|step| &step.actor));
        let actions = widest(steps.iter().map(|step| &step.action));
        let legals = widest(steps.iter().map(legal));
        for step in steps {
            if let Some(section) = &step.section {
                self.heading(BOLD, section);
            }
            let (sign, style) = match step.broken {
                true => ("! ", style_of(Status::Fail)),
                false => ("  ", BOLD),
            };
            self.line(&[
                (style, sign),
                (PLAIN, &format!("{}  ", pad(&step.actor, actors))),
                (style, &pad(&step.action, actions)),
                (DIM, &format!("  {}  ", pad(&legal(step), legals))),
                (PLAIN, &step.reason),
            ]);
            for remark in &step.remarks {
                self.lines(PLAIN.italic(), "  ", remark);
            }
        }
    }

    fn timeline(&mut self, events: &[Event]) {
        let times = widest(events.iter().map(Event::time));
        let lanes = widest(events.iter().map(|event| &event.lane));
        for event in events {
            let style = match event.kind {
                EventKind::Sent => BOLD,
                EventKind::Received => PLAIN,
                EventKind::Note => DIM,
                EventKind::Failure => style_of(Status::Fail),
            };
            self.line(&[
                (DIM, &format!("{:>times$}  ", event.time())),
                (PLAIN, &pad(&event.lane, lanes)),
                (style, &format!(" {} {}", event.kind.sign(), event.text)),
            ]);
        }
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn widest(texts: impl Iterator<Item = impl AsRef<str>>) -> usize {
    let widths = texts.map(|text| width(text.as_ref()));
    widths
        .filter(|&width| width <= MAX_COLUMN_WIDTH)
        .max()
        .unwrap_or(0)
}

fn pad(text: &str, width: usize) -> String {
    format!("{text:<width$}")
}

/// A bar in eighths of a character. Anything above zero shows.
fn draw_bar(share: f64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * (BAR_WIDTH * 8) as f64).ceil() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

fn wrap(text: &str) -> String {
    let mut lines = Vec::new();
    for paragraph in text.lines().filter(|line| !line.trim().is_empty()) {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && width(&line) + 1 + width(word) > QUOTE_WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    lines.join("\n")
}
