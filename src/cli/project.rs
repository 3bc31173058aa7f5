//! Finds the project around the working folder, and runs from its root.
//!
//! The documents, fixtures, known failures and the commands of `renuncio.toml` are then found as
//! they are there. What was typed is rewritten, so that it still means what it did.

use std::any::TypeId;
use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use clap::builder::{PathBufValueParser, StringValueParser, TypedValueParser};
use clap::{Arg, Command};

use super::config::{self, Config};
use super::flags::Flags;
use super::output;
use crate::base::command_line;
use crate::base::error::Error;
use crate::spec::{self, Spec};

/// The value of `--client` that names our own bridge, and no command.
const BUILT_IN_BRIDGE: &str = "colyseus";

/// Obeys `-C`, and goes up to the project's root if `seeks_root`. Gives the way back down, if it went up.
pub fn enter(flags: &Flags, seeks_root: bool) -> Result<Option<PathBuf>, Error> {
    let go = |folder: &Path| {
        env::set_current_dir(folder)
            .map_err(|cause| Error::new(format!("cannot enter {}: {cause}", folder.display())))
    };
    flags.directory.as_deref().map(go).transpose()?;
    let below = match env::current_dir() {
        Ok(here) if seeks_root && flags.config.is_none() => {
            let root = root_of(&here, flags.rules.spec.as_deref())?;
            let below = root.and_then(|root| here.strip_prefix(root).ok());
            below.filter(|below| *below != "").map(Path::to_owned)
        }
        _ => None,
    };
    let mut moved = flags.directory.clone();
    if let Some(below) = &below {
        let up: PathBuf = below.iter().map(|_| Component::ParentDir).collect();
        go(&up)?;
        let root = moved.insert(moved.clone().unwrap_or_default().join(up));
        output::note(format!(
            "the project is in {}/, and paths are shown from there",
            root.display()
        ));
    }
    moved.into_iter().for_each(command_line::note_move);
    Ok(below)
}

/// The nearest folder with a `renuncio.toml`, or else with a `spec` that holds decisions.
///
/// Documents that are `given`, or lie nearer, leave out a project above that has other ones.
fn root_of<'a>(here: &'a Path, given: Option<&Path>) -> Result<Option<&'a Path>, Error> {
    let (mut documents, mut nearer) = (given.map(Path::to_owned), None);
    for folder in here.ancestors() {
        let (settings, usual) = (folder.join(config::FILE_NAME), folder.join(spec::FOLDER));
        if settings.is_file() {
            if folder == here {
                return Ok(Some(here));
            }
            let is_meant = |documents: &PathBuf| {
                let config = Config::load(Some(&settings));
                // Settings that cannot be read are reported, unless the documents lie elsewhere.
                let theirs = config.ok().and_then(|config| config.spec);
                lies_in(documents, &theirs.unwrap_or(usual))
            };
            if !documents.as_ref().is_none_or(is_meant) {
                break;
            }
            require_trusted(&settings, here)?;
            return Ok(Some(folder));
        }
        let is_meant = || match given {
            Some(given) => lies_in(given, &usual),
            None => Spec::is_in(&usual),
        };
        if nearer.is_none() && is_meant() {
            nearer = Some(folder);
            documents.get_or_insert(usual);
        }
    }
    Ok(nearer)
}

fn lies_in(path: &Path, place: &Path) -> bool {
    let both = path.canonicalize().ok().zip(place.canonicalize().ok());
    both.is_some_and(|(path, place)| path.starts_with(place))
}

/// Settings name commands to run, and anybody can leave a file in a folder such as `/tmp`.
fn require_trusted(settings: &Path, here: &Path) -> Result<(), Error> {
    let trusted = [rustix::process::geteuid().as_raw(), here.metadata()?.uid()];
    if trusted.contains(&settings.metadata()?.uid()) {
        return Ok(());
    }
    Err(Error::new(format!(
        "{} belongs to another user: if you trust the commands in it, name its folder with -C",
        settings.display()
    )))
}

/// The command line as it reads from the root, when it was typed in the folder `below` that.
pub fn typed_in(below: &Path, definition: Command) -> Command {
    let rewrite = |command: Command| command.mut_args(|arg| rewritten(below.to_owned(), arg));
    rewrite(definition).mut_subcommands(rewrite)
}

/// The type of an argument, and the name of its value, say whether it is a path or a command.
fn rewritten(below: PathBuf, arg: Arg) -> Arg {
    let takes = |kind: &str| {
        let mut names = arg.get_value_names().into_iter().flatten();
        names.any(|name| name.split('|').any(|part| part == kind))
    };
    let (parsed, text) = (arg.get_value_parser().type_id(), StringValueParser::new());
    if parsed == TypeId::of::<PathBuf>() {
        arg.value_parser(PathBufValueParser::new().map(move |path| from_root(&below, &path)))
    } else if parsed != TypeId::of::<String>() {
        arg
    } else if takes("CMD") {
        arg.value_parser(text.map(move |line| match line.trim() {
            "" | BUILT_IN_BRIDGE => line,
            _ => command_line::in_folder(&below, &line),
        }))
    } else if takes("FILE") {
        arg.value_parser(text.map(move |word| file_from_root(&below, &word)))
    } else if arg.get_id() == "game" {
        arg.value_parser(text.map(move |game| match game.split_once(':') {
            Some((name, variant)) => format!("{name}:{}", file_from_root(&below, variant)),
            None => game,
        }))
    } else {
        arg
    }
}

/// `below` has no links in it, so each leading `..` takes one folder off.
fn from_root(below: &Path, typed: &Path) -> PathBuf {
    let (mut folder, mut rest) = (below.to_owned(), typed.strip_prefix(".").unwrap_or(typed));
    while let Ok(higher) = rest.strip_prefix("..")
        && folder.pop()
    {
        rest = higher;
    }
    let path: PathBuf = folder.join(rest).components().collect();
    if path == Path::new("") {
        ".".into()
    } else {
        path
    }
}

/// A word that names a file only if there is one.
fn file_from_root(below: &Path, word: &str) -> String {
    match from_root(below, Path::new(word)) {
        file if file.is_file() => file.display().to_string(),
        _ => word.to_owned(),
    }
}
