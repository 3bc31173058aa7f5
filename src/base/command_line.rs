//! How to call this program, in a command that a report prints for pasting.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

const NAME: &str = "renuncio";

/// Before a folder and a command, this runs the one in the other.
const IN_FOLDER: &str = r#"sh -c 'cd "./$0" && exec "$@"' "#;

/// The way from the folder of the user's shell to the working folder, if they differ.
static MOVE: OnceLock<PathBuf> = OnceLock::new();

/// From now on, printed commands say where they are to run.
pub fn note_move(folder: PathBuf) {
    MOVE.get_or_init(|| folder);
}

/// Another program's command line, made to run in a folder below the working one.
pub fn in_folder(folder: &Path, line: &str) -> String {
    format!("{IN_FOLDER}{} {line}", quote(&folder.to_string_lossy()))
}

/// A command line without what [`in_folder`] put before it.
pub fn as_typed(line: &str) -> String {
    let words = line.strip_prefix(IN_FOLDER).map(shell_words::split);
    match words {
        Some(Ok(words)) => shell_words::join(words.iter().skip(1)),
        _ => line.to_owned(),
    }
}

/// `renuncio` if a shell would find this very program by that name, else the path that started it.
pub fn name() -> &'static str {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| {
        let started = env::args_os().next()?.into_string().ok()?;
        let this = env::current_exe().ok()?.canonicalize().ok()?;
        let folders = env::var_os("PATH").unwrap_or_default();
        let on_path =
            env::split_paths(&folders).find_map(|folder| folder.join(NAME).canonicalize().ok());
        let is_ours = Path::new(&started)
            .file_stem()
            .is_some_and(|stem| stem == NAME);
        (is_ours && on_path != Some(this)).then_some(started)
    });
    CHOSEN.as_deref().unwrap_or(NAME)
}

/// This program with these arguments, quoted for a shell.
pub fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let arguments = arguments.into_iter().map(|word| quote(word.as_ref()));
    let moved = MOVE.get().map(|folder| quote(&folder.to_string_lossy()));
    std::iter::once(quote(name()))
        .chain(moved.map(|folder| format!("-C {folder}")))
        .chain(arguments)
        .collect::<Vec<_>>()
        .join(" ")
}

/// `ID=VALUE` needs no quotes after a command's name, and reads better without.
fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:/@+=".contains(c);
    if !word.starts_with('=') && !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shell_reads_back_every_word() {
        let words = [
            "a=b", "", "it's", "$(x) `y`", "*", "a\nb", "#1", "~", "{a,b}", "[1,2]",
        ];
        let line = super::command(words);
        assert!(line.starts_with("renuncio a=b '' "), "{line}");
        assert_eq!(shell_words::split(&line).unwrap()[1..], words);
    }
}
