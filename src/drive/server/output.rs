//! What a server writes: its last lines, and the stack traces on its stderr.

use std::collections::VecDeque;

const LAST_LINES: usize = 20;
/// Node writes the place, the source line, a caret and the message before a stack.
const LEAD_LINES: usize = 7;
const HEAD_LINES: usize = 14;
/// Python names the error after the stack.
const TAIL_LINES: usize = 4;
const MOST_TRACES: usize = 5;
/// How Python's `websockets` ends the traces of the empty connection that asks whether it listens.
const KNOCKS: [&str; 3] = ["HTTP request", "ends after 0 bytes", "line without CRLF"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// The message, and then a line for each call: Node, Java, .NET and Ruby.
    MessageFirst,
    Python,
    /// Go and Rust, where nothing marks the end.
    Panic,
}

impl Style {
    fn begun_by(line: &str) -> Option<Self> {
        let is_call = is_indented(line) && line.trim_start().starts_with("at ");
        let panics = [
            "panic: ",
            "panic serving ",
            "fatal error: ",
            " panicked at ",
        ];
        if line.contains("Traceback (most recent call last)") {
            Some(Self::Python)
        } else if panics.iter().any(|words| line.contains(words)) {
            Some(Self::Panic)
        } else {
            (is_call || line.contains(":in `") || line.contains(":in '"))
                .then_some(Self::MessageFirst)
        }
    }
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

/// The start and the end of one stack trace.
#[derive(Clone)]
pub struct Trace {
    style: Style,
    head: Vec<String>,
    tail: VecDeque<String>,
    is_cut: bool,
}

impl Trace {
    fn push(&mut self, line: String) {
        if self.head.len() < HEAD_LINES {
            return self.head.push(line);
        }
        self.is_cut |= self.tail.len() == TAIL_LINES;
        keep(&mut self.tail, line, TAIL_LINES);
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        let (head, tail) = (self.head.iter(), self.tail.iter());
        let cut = self.is_cut.then_some("...");
        (head.map(String::as_str).chain(cut)).chain(tail.map(String::as_str))
    }

    /// Messages hold names and times, so only the calls are compared.
    fn is_like(&self, other: &Self) -> bool {
        let calls = |trace| Self::lines(trace).filter(|line| is_indented(line));
        calls(self).eq(calls(other))
    }

    fn is_of_a_knock(&self) -> bool {
        let error = self.lines().last().unwrap_or_default();
        self.style == Style::Python && KNOCKS.iter().any(|words| error.contains(words))
    }
}

/// The first few traces that differ.
#[derive(Default)]
pub struct Traces(Vec<Trace>);

impl Traces {
    fn add(&mut self, trace: Trace) {
        if self.0.len() < MOST_TRACES && !self.0.iter().any(|seen| seen.is_like(&trace)) {
            self.0.push(trace);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|trace| self.add(trace));
    }

    /// Each as a warning.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let words = |trace: &Trace| indented(trace.lines());
        (self.0.iter()).map(move |trace| format!("the server wrote a stack trace:{}", words(trace)))
    }
}

#[derive(Default)]
pub struct Output {
    /// Of both streams, since the latest trace.
    last_lines: VecDeque<String>,
    /// Of stderr alone.
    lead: VecDeque<String>,
    latest: Option<Trace>,
    is_in_trace: bool,
    earlier: Traces,
}

impl Output {
    pub fn take_stdout(&mut self, line: String) {
        keep(&mut self.last_lines, line, LAST_LINES);
    }

    pub fn take_stderr(&mut self, line: String) {
        if line.is_empty() {
            return;
        }
        if let Some(trace) = self.latest.as_mut().filter(|_| self.is_in_trace) {
            let (belongs, is_last) = match trace.style {
                Style::MessageFirst => (is_indented(&line) || line.starts_with("Caused by"), false),
                Style::Python => (true, !is_indented(&line)),
                Style::Panic => (
                    Style::begun_by(&line) != Some(Style::Panic),
                    trace.head.len() + 1 == HEAD_LINES,
                ),
            };
            self.is_in_trace = belongs && !is_last;
            if belongs {
                return trace.push(line);
            }
        }
        match Style::begun_by(&line) {
            Some(style) => self.begin_trace(style, line),
            None => {
                keep(&mut self.lead, line.clone(), LEAD_LINES);
                keep(&mut self.last_lines, line, LAST_LINES);
            }
        }
    }

    fn begin_trace(&mut self, style: Style, line: String) {
        self.file_latest();
        let lead = std::mem::take(&mut self.lead).into_iter();
        let lead = lead.filter(|_| style == Style::MessageFirst);
        self.latest = Some(Trace {
            style,
            head: lead.chain([line]).collect(),
            tail: VecDeque::new(),
            is_cut: false,
        });
        self.is_in_trace = true;
        self.last_lines.clear();
    }

    fn file_latest(&mut self) {
        if let Some(trace) = self.latest.take().filter(|it| !it.is_of_a_knock()) {
            self.earlier.add(trace);
        }
    }

    /// The latest trace, which is then no longer among the others, and the last lines since.
    pub fn take_last_words(&mut self) -> String {
        let trace = self.latest.take().filter(|it| !it.is_of_a_knock());
        let lines = trace.iter().flat_map(Trace::lines);
        indented(lines.chain(self.last_lines.iter().map(String::as_str)))
    }

    pub fn take_traces(&mut self) -> Traces {
        self.file_latest();
        std::mem::take(&mut self.earlier)
    }
}

fn keep(lines: &mut VecDeque<String>, line: String, most: usize) {
    if lines.len() == most {
        lines.pop_front();
    }
    lines.push_back(line);
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| ["\n  ", line]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(stderr: &str) -> Output {
        let mut output = Output::default();
        (stderr.lines()).for_each(|line| output.take_stderr(line.to_owned()));
        output
    }

    #[test]
    fn the_error_is_kept_however_long_its_stack_and_whatever_came_before() {
        let earlier =
            "Error: harmless\n    at log (a.js:1:1)\n".to_owned() + &"chatter\n".repeat(50);
        for (start, call, end) in [
            (
                "b.js:7\n  f();\n  ^\n\nTypeError: no seat\n",
                "    at f (b.js:7:3)\n",
                "\nNode.js v22\n",
            ),
            (
                "Traceback (most recent call last):\n",
                "  File \"b.py\", line 7\n    f()\n",
                "KeyError: no seat\n",
            ),
            (
                "panic: no seat\n\ngoroutine 1 [running]:\n",
                "main.f()\n\tb.go:7\n",
                "",
            ),
            (
                "b.rb:7:in 'f': no seat (KeyError)\n",
                "\tfrom b.rb:9:in 'g'\n",
                "",
            ),
        ] {
            let mut output = after(&[&earlier, start, &call.repeat(200), end].concat());
            let words = output.take_last_words();
            assert!(
                words.contains("no seat") && words.lines().count() < 45,
                "{words}"
            );
            let others = Vec::from_iter(output.take_traces().warnings());
            assert!(
                matches!(&others[..], [one] if one.contains("harmless")),
                "{others:?}"
            );
        }
    }

    #[test]
    fn a_trace_that_repeats_is_shown_once_and_plain_lines_never() {
        let count = |stderr: &str| after(stderr).take_traces().warnings().count();
        assert_eq!(count("listening\n  port: 1\nat 5 tables\n"), 0);
        assert_eq!(
            count("Error: 1\n  at f\nError: 2\n  at f\nError: 3\n  at g\n"),
            2
        );
    }
}
