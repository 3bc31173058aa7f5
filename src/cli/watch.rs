//! `check --watch`: runs again when a file changes. It polls, which also works on network folders
//! and in containers.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::config::{self, Config};
use super::flags::Flags;
use super::{Verdict, output};
use crate::base::error::Error;
use crate::base::interrupt;

const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The most files and folders that one look takes in, the shallowest first.
const MAX_ENTRIES: usize = 20_000;

const IGNORED_FOLDERS: [&str; 4] = ["target", "node_modules", "__pycache__", "venv"];

/// Runs until interrupted. An error, such as a half-written document, is shown and waited out.
pub fn run(flags: &Flags, check: impl Fn() -> Result<Verdict, Error>) -> Result<Verdict, Error> {
    loop {
        // The rules are looked at before the run, so that an edit during it is not lost. The
        // folder is looked at after it, so that what the run itself writes does not start another.
        let rule_paths = rule_paths(flags);
        let rules = Snapshot::of(&rule_paths, flags);
        if let Err(error) = check() {
            output::error(error);
        }
        let here = [PathBuf::from(".")];
        let folder = Snapshot::of(&here, flags);
        output::note("waiting for a change; Ctrl-C stops");
        let changed = loop {
            if interrupt::requested() {
                return Ok(Verdict::Holds);
            }
            std::thread::sleep(POLL_INTERVAL);
            let change = rules.first_change(&Snapshot::of(&rule_paths, flags));
            if let Some(path) = change.or_else(|| folder.first_change(&Snapshot::of(&here, flags)))
            {
                break path;
            }
        };
        output::note(format!("{} changed", changed.display()));
    }
}

fn rule_paths(flags: &Flags) -> Vec<PathBuf> {
    let config = Config::load(flags.config.as_deref()).unwrap_or_default();
    let spec = flags.rules.spec.clone().or(config.spec);
    let profile = flags.rules.profile.clone().or(config.profile);
    let mut paths = vec![
        spec.unwrap_or_else(|| crate::spec::FOLDER.into()),
        flags
            .config
            .clone()
            .unwrap_or_else(|| config::FILE_NAME.into()),
    ];
    paths.extend(profile.map(PathBuf::from));
    paths
}

/// When each file was last written, and its size.
struct Snapshot(BTreeMap<PathBuf, (Option<SystemTime>, u64)>);

impl Snapshot {
    fn of(roots: &[PathBuf], flags: &Flags) -> Self {
        let reports = flags.html.iter().chain(&flags.junit);
        let reports: Vec<_> = reports.filter_map(|path| path.file_name()).collect();
        let mut files = BTreeMap::new();
        let mut queue: VecDeque<PathBuf> = roots.iter().cloned().collect();
        for _ in 0..MAX_ENTRIES {
            let Some(path) = queue.pop_front() else { break };
            let Ok(metadata) = path.metadata() else {
                continue;
            };
            if metadata.is_dir() {
                let entries = path.read_dir().into_iter().flatten().flatten();
                queue.extend(
                    entries
                        .map(|entry| entry.path())
                        .filter(|path| is_source(path)),
                );
            } else if !path.file_name().is_some_and(|name| reports.contains(&name)) {
                files.insert(path, (metadata.modified().ok(), metadata.len()));
            }
        }
        Self(files)
    }

    fn first_change(&self, later: &Self) -> Option<PathBuf> {
        let mut paths = self.0.keys().chain(later.0.keys());
        paths
            .find(|path| self.0.get(*path) != later.0.get(*path))
            .cloned()
    }
}

/// Not hidden, not a log, and not a folder of dependencies or build output.
fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && !name.ends_with(".log") && !IGNORED_FOLDERS.contains(&&*name)
}
