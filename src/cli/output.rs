//! The two standard streams, and the files that a report is saved to.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;

use crate::base::error::Error;
use crate::base::text::{printable, write_atomically};
use crate::report::github;

/// Whether stdout is a terminal that wants colour. `NO_COLOR` and `CLICOLOR_FORCE` are obeyed.
pub fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes to stdout. A reader that has gone, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn error(message: impl Display) {
    diagnose(AnsiColor::Red, "error", message);
}

pub fn warning(message: impl Display) {
    diagnose(AnsiColor::Yellow, "warning", message);
}

pub fn note(message: impl Display) {
    diagnose(AnsiColor::Cyan, "note", message);
}

fn diagnose(colour: AnsiColor, label: &str, message: impl Display) {
    let style = colour.on_default().bold();
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(printable).collect();
    let mut message = lines.join("\n");
    if is_on_github() {
        message = github::disarm(&message);
    }
    // There is nowhere left to report a failure to write to stderr.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

/// Makes the folders above `path`, so that a long run does not end with nowhere to write.
pub fn prepare(path: &Path) -> Result<(), Error> {
    if path.is_dir() {
        return Err(cannot_write(path, "it is a folder"));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|error| cannot_write(path, error))
}

pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    prepare(path)?;
    write_atomically(path, contents).map_err(|error| cannot_write(path, error))
}

fn cannot_write(path: &Path, cause: impl Display) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Whether this run is a step of GitHub Actions.
pub fn is_on_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}
