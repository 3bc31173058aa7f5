//! Finds the files of a spec on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::limits::MAX_SPEC_BYTES;
use crate::base::text::{self, MIB, SpecError};

/// Where a project keeps its documents, unless it says otherwise.
pub const FOLDER: &str = "spec";

/// What is read beside a single document. The rest of its folder may be anything.
const COMPANIONS: [&str; 5] = [
    "sources.yaml",
    "sources.yml",
    "sources",
    "profiles",
    "variants",
];

#[derive(Clone, Debug)]
pub struct DataFile {
    /// Relative to the spec's folder, with `/`: `variants/macao.yaml`.
    pub path: String,
    /// The name to show in messages.
    pub file: String,
    pub text: String,
}

impl DataFile {
    pub(super) fn is_yaml(&self) -> bool {
        is_yaml(&self.path)
    }

    pub(super) fn lists_sources(&self) -> bool {
        self.is_yaml() && (self.stem() == "sources" || self.path.starts_with("sources/"))
    }

    /// The path without its extension.
    pub(super) fn stem(&self) -> &str {
        self.path
            .rsplit_once('.')
            .map_or(&self.path, |(stem, _)| stem)
    }
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let written = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions
        .iter()
        .any(|known| known.eq_ignore_ascii_case(written))
}

pub(super) fn is_yaml(path: &str) -> bool {
    has_extension(path, &["yaml", "yml"])
}

fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// Whether the file at `path` within a spec's folder is part of the spec.
/// Markdown under `sources/` is a local copy of a source, not a rules document.
pub fn belongs_in_folder(path: &str) -> bool {
    let is_document = has_extension(path, &["md", "markdown"]) && !path.starts_with("sources/");
    (is_document || is_yaml(path)) && !path.split('/').any(is_skipped)
}

/// Whether the file at `path` within the folder of a single document is read with it.
pub fn belongs_beside_document(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or(path);
    COMPANIONS.contains(&top) && is_yaml(path) && belongs_in_folder(path)
}

pub fn in_folder(root: &Path) -> Result<Vec<DataFile>, SpecError> {
    let mut walk = Walk::new(root, belongs_in_folder);
    walk.enter("")?;
    Ok(walk.found)
}

/// The text files of a spec's folder that a writer might take for documents.
pub fn unread_in_folder(root: &Path) -> Vec<DataFile> {
    let mut walk = Walk::new(root, |path| {
        has_extension(
            path,
            &["mdx", "mdown", "mkd", "rmd", "qmd", "txt", "rst", "adoc"],
        ) && !path.starts_with("sources/")
    });
    // These are no part of the spec, so one that cannot be read does not stop the run.
    let _ = walk.enter("");
    walk.found
}

pub fn around_document(document: &Path) -> Result<Vec<DataFile>, SpecError> {
    let root = document.parent().unwrap_or(Path::new(""));
    let mut walk = Walk::new(root, belongs_beside_document);
    let name = document.file_name().unwrap_or_default().to_string_lossy();
    walk.read(document, name.into_owned())?;
    for companion in COMPANIONS
        .into_iter()
        .filter(|name| root.join(name).exists())
    {
        walk.visit(companion.to_owned())?;
    }
    Ok(walk.found)
}

struct Walk<'a> {
    root: &'a Path,
    belongs: fn(&str) -> bool,
    found: Vec<DataFile>,
    bytes: usize,
    /// Folders already entered, so that a symbolic link cannot lead in a circle.
    entered: HashSet<PathBuf>,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Path, belongs: fn(&str) -> bool) -> Self {
        Self {
            root,
            belongs,
            found: Vec::new(),
            bytes: 0,
            entered: HashSet::new(),
        }
    }

    fn visit(&mut self, path: String) -> Result<(), SpecError> {
        let on_disk = self.root.join(&path);
        if on_disk.is_dir() {
            self.enter(&format!("{path}/"))
        } else if (self.belongs)(&path) {
            self.read(&on_disk, path)
        } else {
            Ok(())
        }
    }

    fn enter(&mut self, prefix: &str) -> Result<(), SpecError> {
        let folder = self.root.join(prefix);
        let unreadable = |cause| {
            SpecError::new(
                folder.display().to_string(),
                0,
                format!("cannot be read: {cause}"),
            )
        };
        if !self
            .entered
            .insert(folder.canonicalize().map_err(unreadable)?)
        {
            return Ok(());
        }
        for entry in folder.read_dir().map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name();
            let name = name.to_string_lossy();
            if !is_skipped(&name) {
                self.visit(format!("{prefix}{name}"))?;
            }
        }
        Ok(())
    }

    fn read(&mut self, on_disk: &Path, path: String) -> Result<(), SpecError> {
        let text = text::read_at_most(on_disk, MAX_SPEC_BYTES)?;
        let file = on_disk
            .strip_prefix(".")
            .unwrap_or(on_disk)
            .display()
            .to_string();
        self.bytes += text.len();
        if self.bytes > MAX_SPEC_BYTES {
            let cause = format!(
                "the files together are larger than the limit of {} MiB",
                MAX_SPEC_BYTES / MIB
            );
            return Err(SpecError::new(file, 0, cause));
        }
        self.found.push(DataFile { path, file, text });
        Ok(())
    }
}
