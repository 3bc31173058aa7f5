//! The known-failures file: decisions that a team has not met yet.
//!
//! Each line is a decision's id. A command after it, such as `prove --quick`, is the one that found
//! the failure, and only that command can tell that it has gone. `#` starts a comment.
//!
//! A general check covers many faults, so its line names one: `game.ends(FAULT)`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Finding, REFUSAL};
use crate::base::error::Error;
use crate::base::text::{self, fold, suggestion};
use crate::project::Harness;
use crate::spec::SpecError;

pub const USUAL_FILE: &str = "renuncio-known.txt";
pub const CHECK: &str = "check";
const COMMANDS: [&str; 4] = [CHECK, "fuzz", "prove", "prove --quick"];
/// The ids of tests that are not decisions start with one of these.
const OTHER_TESTS: [&str; 4] = ["pinned.", "game.", "record.", REFUSAL];
const HEADER: &str =
    "# Decisions that are known to fail. One that passes fails the run until it is taken off.";

#[derive(Default)]
pub struct Known {
    path: PathBuf,
    lines: Vec<String>,
}

/// A known failure that now passes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stale {
    pub id: String,
    pub file: String,
    pub line: usize,
}

impl Stale {
    pub fn list(known: &Known, command: &str, passes: impl Fn(&str) -> bool) -> Vec<Self> {
        let stale = known.stale(command, passes).into_iter();
        stale
            .map(|(line, id)| Self {
                id,
                file: known.file(),
                line,
            })
            .collect()
    }
}

fn entry(line: &str) -> Option<(&str, String)> {
    let mut words = line
        .split('#')
        .next()?
        .split_whitespace()
        .skip_while(|&word| word == "-");
    let id = words.next()?;
    let command = words.collect::<Vec<_>>().join(" ").to_lowercase();
    Some((
        id,
        if command.is_empty() {
            CHECK.to_owned()
        } else {
            command
        },
    ))
}

/// A name without its fault.
fn id_of(name: &str) -> &str {
    // The name of a pinned record is that of its file, which may have brackets of its own.
    match name.strip_suffix(')').and_then(|name| name.split_once('(')) {
        Some((id, _)) if !fold(id).starts_with("pinned.") => id,
        _ => name,
    }
}

fn line_for(name: &str, command: &str) -> String {
    match command {
        CHECK => name.to_owned(),
        _ => format!("{name} {command}"),
    }
}

impl Known {
    /// Reads `given`, or else the usual file if it is there. `may_be_new` lets `given` be missing.
    pub fn load(
        harness: &Harness<'_>,
        given: Option<&Path>,
        may_be_new: bool,
    ) -> Result<Self, SpecError> {
        let path = given.unwrap_or(Path::new(USUAL_FILE)).to_owned();
        if !path.exists() && (given.is_none() || may_be_new) {
            return Ok(Self {
                path,
                lines: vec![HEADER.to_owned()],
            });
        }
        let known = Self {
            lines: text::read(&path)?.lines().map(str::to_owned).collect(),
            path,
        };
        for (number, name, command) in known.entries() {
            let id = id_of(name);
            let error = |cause: String| Err(SpecError::new(known.file(), number, cause));
            if harness.decision(id).is_none()
                && !OTHER_TESTS.iter().any(|start| fold(id).starts_with(start))
            {
                let hint = suggestion(
                    id,
                    harness.spec.decisions.iter().map(|decision| &decision.id),
                );
                return error(format!(
                    "unknown decision `{id}` (a comment starts with `#`){hint}"
                ));
            }
            if !COMMANDS.contains(&command.as_str()) {
                return error(format!(
                    "`{command}` is not one of {}: put a remark after `#`",
                    COMMANDS.join(", ")
                ));
            }
        }
        Ok(known)
    }

    pub fn file(&self) -> String {
        self.path.display().to_string()
    }

    fn entries(&self) -> impl Iterator<Item = (usize, &str, String)> {
        (1..)
            .zip(&self.lines)
            .filter_map(|(number, line)| entry(line).map(|(id, command)| (number, id, command)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// Whether a line has this name. One with no fault stands for every fault of its check.
    pub fn lists(&self, name: &str) -> bool {
        let names = [fold(name), fold(id_of(name))];
        self.entries()
            .any(|(_, listed, _)| names.contains(&fold(listed)))
    }

    /// A warning for each line that excuses a whole general check, where it could name the fault.
    pub fn too_wide(&self, findings: &[Finding]) -> Vec<String> {
        let warn = |(number, listed, command): (usize, &str, String)| {
            let mut narrower = findings.iter().filter(|finding| finding.fault.is_some());
            let finding = narrower.find(|finding| fold(&finding.decision) == fold(listed))?;
            Some(format!(
                "{}:{number}: `{listed}` excuses every later fault of that check too: write `{}`, \
                 or run `{command} --write-known`",
                self.file(),
                finding.known_as()
            ))
        };
        self.entries().filter_map(warn).collect()
    }

    /// A program that crashes or hangs has no excuse.
    pub fn excuse(&self, findings: &mut [Finding]) {
        for finding in findings {
            finding.known = finding.trouble.is_none() && self.lists(&finding.known_as());
        }
    }

    /// The entries of `command` that now pass, each with its line. One fault can hide another, so
    /// a fault has gone only when its whole check passes.
    pub fn stale(&self, command: &str, passes: impl Fn(&str) -> bool) -> Vec<(usize, String)> {
        let stale = self
            .entries()
            .filter(|(_, id, found_by)| found_by == command && passes(&fold(id_of(id))));
        stale
            .map(|(number, id, _)| (number, id.to_owned()))
            .collect()
    }

    /// Takes off what now passes, adds what fails, and saves. Comments stay.
    pub fn rewrite(
        &mut self,
        command: &str,
        failing: &[String],
        passes: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        for (number, _) in self.stale(command, passes).into_iter().rev() {
            self.lines.remove(number - 1);
        }
        for name in failing {
            self.narrow(name, command, failing);
            if !self.lists(name) {
                self.lines.push(line_for(name, command));
            }
        }
        text::write_atomically(&self.path, self.lines.join("\n") + "\n")
            .map_err(|error| Error::new(format!("cannot write {}: {error}", self.file())))
    }

    /// Makes this command's line for a whole check into a line for the one fault `name`.
    fn narrow(&mut self, name: &str, command: &str, failing: &[String]) {
        let id = fold(id_of(name));
        if failing.iter().any(|other| fold(other) == id) {
            return;
        }
        let wide = self
            .entries()
            .find(|(_, listed, found_by)| fold(listed) == id && found_by == command);
        if let Some((number, listed)) = wide.map(|(number, listed, _)| (number, listed.to_owned()))
        {
            self.lines[number - 1] = self.lines[number - 1].replacen(&listed, name, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(decision: &str, fault: &str) -> Finding {
        Finding {
            decision: decision.to_owned(),
            fault: Some(fault.to_owned()),
            ..Finding::default()
        }
    }

    fn known(folder: &Path, text: &str) -> Known {
        Known {
            path: folder.join(USUAL_FILE),
            lines: text.lines().map(str::to_owned).collect(),
        }
    }

    #[test]
    fn a_line_excuses_only_the_fault_that_it_names() {
        let mut found = [
            finding("game.keeps-secrets", "leak:my hand#"),
            finding("game.keeps-secrets", "leak:stock"),
        ];
        let known = known(
            Path::new(""),
            "Game.Keeps-Secrets(leak:my_hand_) fuzz # since 1.2",
        );
        known.excuse(&mut found);
        assert_eq!(found.each_ref().map(|finding| finding.known), [true, false]);
        assert!(known.too_wide(&found).is_empty());
        assert_eq!(
            known.stale("fuzz", |id| id == "game.keeps-secrets").len(),
            1
        );
    }

    #[test]
    fn a_line_for_a_whole_check_still_excuses_it_and_is_narrowed_when_rewritten() {
        let folder = tempfile::tempdir().unwrap();
        let mut known = known(folder.path(), "game.ends  # slow\ngame.same-seed fuzz");
        let mut found = [
            finding("game.ends", "a"),
            finding("game.ends", "b"),
            finding("game.same-seed", "c"),
        ];
        known.excuse(&mut found);
        assert!(found.iter().all(|finding| finding.known));
        assert!(known.too_wide(&found)[0].contains(":1: `game.ends` excuses every later fault"));

        known
            .rewrite(CHECK, &found.each_ref().map(Finding::known_as), |_| false)
            .unwrap();
        let written = std::fs::read_to_string(&known.path).unwrap();
        assert_eq!(
            written,
            "game.ends(a)  # slow\ngame.same-seed fuzz\ngame.ends(b)\n"
        );
        assert!(!known.lists("game.ends(later)"));
    }
}
