//! The documents that come with the program. Their values, sources, profiles and variants hold
//! wherever a project's own documents give none.

use std::sync::OnceLock;

use super::{DataFile, Spec};

#[derive(Debug, Default)]
pub struct Defaults {
    pub(super) files: Vec<DataFile>,
    spec: OnceLock<Spec>,
}

impl Defaults {
    pub const fn new(files: Vec<DataFile>) -> Self {
        Self {
            files,
            spec: OnceLock::new(),
        }
    }

    /// For a document that stands by itself.
    pub fn none() -> &'static Self {
        static NONE: Defaults = Defaults::new(Vec::new());
        &NONE
    }

    pub fn spec(&'static self) -> &'static Spec {
        self.spec.get_or_init(|| {
            Spec::from_files(self.files.clone(), self)
                .unwrap_or_else(|error| panic!("the binary was built from a bad document: {error}"))
        })
    }

    /// Whether there are any, and each is among these files, unchanged.
    pub(super) fn are_among(&self, found: &[DataFile]) -> bool {
        let is_found = |ours: &DataFile| {
            found
                .iter()
                .any(|data| data.path == ours.path && data.text == ours.text)
        };
        !self.files.is_empty() && self.files.iter().all(is_found)
    }
}
