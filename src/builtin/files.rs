//! The built-in documents and pinned records.
//!
//! The binary embeds them in `main.rs`, so that an edit of one does not recompile this library.

use std::path::PathBuf;

use include_dir::Dir;

use crate::base::text;
use crate::spec::{DataFile, FOLDER, belongs_in_folder};

pub struct Files {
    pub(super) documents: Vec<DataFile>,
    pub(super) pinned: Vec<(PathBuf, &'static [u8])>,
}

impl Files {
    /// From the folders `spec` and `fixtures/pinned`.
    pub fn embedded(spec: &'static Dir<'_>, pinned: &'static Dir<'_>) -> Self {
        let (mut documents, mut folders) = (Vec::new(), vec![spec]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for entry in folder.files() {
                let path = entry.path().to_string_lossy().replace('\\', "/");
                if belongs_in_folder(&path) {
                    documents.push(DataFile {
                        file: format!("{FOLDER}/{path}"),
                        text: text::decode(entry.contents()),
                        path,
                    });
                }
            }
        }
        let pinned = pinned.dirs().flat_map(Dir::files);
        let pinned = pinned.map(|file| (file.path().to_owned(), file.contents()));
        Self {
            documents,
            pinned: pinned.collect(),
        }
    }

    /// The library is always given a project's own documents, and so runs no pinned record of ours.
    #[cfg(not(developed))]
    pub(super) fn of_library() -> Self {
        static SPEC: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/spec");
        static NO_RECORDS: Dir = Dir::new("", &[]);
        Self::embedded(&SPEC, &NO_RECORDS)
    }

    #[cfg(developed)]
    pub(super) fn of_library() -> Self {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER);
        let mut documents =
            crate::spec::files::in_folder(&folder).expect("the repository has its documents");
        for data in &mut documents {
            data.file = format!("{FOLDER}/{}", data.path);
        }
        Self {
            documents,
            pinned: Vec::new(),
        }
    }
}
