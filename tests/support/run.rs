//! Runs a command to its end, and asserts on what it printed.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use super::binary::{BINARY, command};

/// Long enough for a loaded machine: it only turns a hang into a failure.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Runs any command to its end, with `input` on its stdin.
pub fn run(command: Command, input: impl Into<Vec<u8>>) -> Run {
    let shown = format!("{:?}", command.get_args().collect::<Vec<_>>());
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .timeout(TIME_LIMIT)
        .output()
        .expect("the command starts");
    Run {
        command: shown,
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Runs a command that a report printed, such as `renuncio replay 7`, as if pasted in `folder`.
pub fn paste(line: &str, folder: impl AsRef<Path>) -> Run {
    let words = shell_words::split(line).expect("a shell can split the command");
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_ours = ["renuncio", BINARY].contains(&words[0]);
    assert!(is_ours, "not our command: {line}");
    let mut command = command(&words[1..]);
    command.current_dir(folder);
    run(command, "")
}

/// A finished run. Each assertion prints all of its output when it fails.
pub struct Run {
    command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == Some(code), "expected exit {code}\n{self}");
        self
    }

    /// Stdout holds `text`, however its lines are wrapped or its columns padded.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(holds(&self.stdout, text), "no {text:?} on stdout\n{self}");
        self
    }

    /// Stderr holds `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(holds(&self.stderr, text), "no {text:?} on stderr\n{self}");
        self
    }

    /// Neither stream holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let said = holds(&self.stdout, text) || holds(&self.stderr, text);
        assert!(!said, "unexpected {text:?}\n{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not one JSON value: {error}\n{self}"),
        }
    }
}

fn holds(output: &str, text: &str) -> bool {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    squeeze(output).contains(&squeeze(text))
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} ended with {:?}", self.command, self.code)?;
        write!(f, "--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}
