//! Runs the real binary as a user would.
//!
//! `renuncio(&["check", "--only", "play.*"]).exits(0).says("pass")` runs in the repository.
//! `Folder::new()` is an empty folder elsewhere, with `write`, `read` and its own `renuncio`.
//!
//! The files beside this one hold the part that the other two test programs use too.

mod binary;
mod folder;
mod run;

use std::fs;
use std::process::Command;

use serde_json::Value;

pub use binary::{BINARY, command};
pub use folder::{Folder, repo};
pub use run::{Run, paste, run};

/// An `--engine` command: our own binary as an adapter, with more flags after it.
pub fn adapter(flags: &str) -> String {
    format!("{} adapter {flags}", shell_words::quote(BINARY))
}

pub fn renuncio(args: &[&str]) -> Run {
    run(command(args), "")
}

/// Runs `renuncio WORDS`, split as a shell would split them.
pub fn shell(words: &str) -> Run {
    paste(&format!("renuncio {words}"), repo(""))
}

/// The strings at `field` of each item of a JSON list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().expect("a list").iter();
    items.filter_map(|item| item[field].as_str()).collect()
}

/// The first item of a JSON list that has `value` at `field`.
#[track_caller]
pub fn item<'a>(list: &'a Value, field: &str, value: &str) -> &'a Value {
    let found = list
        .as_array()
        .into_iter()
        .flatten()
        .find(|item| item[field] == value);
    found.unwrap_or_else(|| panic!("no {field} is {value} in {list}"))
}

impl Folder {
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = command(args);
        command.current_dir(self.root());
        command
    }

    /// Replaces text that a file must hold.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} does not hold {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Copies a file of the repository to the same path here.
    pub fn copy(&self, path: &str) {
        self.write(
            path,
            fs::read(repo(path)).expect("the file is in the repository"),
        );
    }

    pub fn renuncio(&self, args: &[&str]) -> Run {
        run(self.command(args), "")
    }
}
