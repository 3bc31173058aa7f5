//! Where a test's files are: in the repository, or in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use super::run::{Run, paste};

/// The absolute path of a file of the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// An empty folder outside the repository, removed when dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// The absolute path of `name`, ready to pass as an argument.
    pub fn path(&self, name: &str) -> String {
        self.root().join(name).display().to_string()
    }

    /// Writes a file, and the folders above it. Returns its absolute path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = PathBuf::from(self.path(name));
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("folders are made");
        fs::write(&path, contents).expect("the file is written");
        self.path(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("the file is there")
    }

    /// Runs `renuncio WORDS` here, split as a shell would split them.
    pub fn shell(&self, words: &str) -> Run {
        paste(&format!("renuncio {words}"), self.root())
    }
}
