//! The witnesses that decisions cite: `sources.yaml` and `sources/*.yaml`.

use std::collections::HashMap;

use serde_json::Value;

use super::node::optional_words;
use super::{DataFile, Node};
use crate::base::text::{self, SpecError, fold};

#[derive(Clone, Debug)]
pub struct Source {
    pub id: String,
    pub file: String,
    pub line: usize,
    pub title: String,
    pub url: Option<String>,
    /// How much of it was read, and anything else that bears on its weight.
    pub note: Option<String>,
    /// The source that this one copies. The two count as one witness.
    pub copy_of: Option<String>,
    /// The source through which this one is known, if it is second-hand.
    pub reported_by: Option<String>,
    /// A local copy, relative to the file that lists the source.
    pub local_copy: Option<String>,
    /// The SHA-256 of the local copy's text when it was cited.
    pub sha256: Option<String>,
}

/// What one source says about one decision.
#[derive(Clone, Debug)]
pub struct Citation {
    pub source: String,
    pub line: usize,
    pub stance: Stance,
    /// Where in the source: a section, a page.
    pub at: Option<String>,
    pub quote: Option<String>,
    /// The source through which this one point is known, if the rest was read at first hand.
    pub reported_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stance {
    Supports(Value),
    /// With the decision as it is written.
    Agrees,
    Disagrees,
}

impl Citation {
    pub fn new(source: String, line: usize, stance: Stance) -> Self {
        Self {
            source,
            line,
            stance,
            at: None,
            quote: None,
            reported_by: None,
        }
    }

    /// The source through which it is known, if it is second-hand. `cited` is the one that it cites.
    pub fn reporter<'a>(&'a self, cited: &'a Source) -> Option<&'a String> {
        self.reported_by.as_ref().or(cited.reported_by.as_ref())
    }
}

/// Every source of a set of documents, in the order listed.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    list: Vec<Source>,
    index: HashMap<String, usize>,
}

impl Sources {
    pub(super) fn read(files: &[DataFile]) -> Result<Self, SpecError> {
        let mut sources = Self::default();
        for data in files.iter().filter(|data| data.lists_sources()) {
            let root = Node::parse(&data.text, &data.file, 1)?;
            if root.as_map().is_none() && !root.is_null() {
                return Err(root.error(
                    &data.file,
                    "sources are a mapping from each id to its `title` and `url`",
                ));
            }
            for (id, node) in root.as_map().unwrap_or_default() {
                sources.add(source(id, node, &data.file)?)?;
            }
        }
        for place in 0..sources.list.len() {
            let mut source = sources.list[place].clone();
            for id in source.copy_of.iter_mut().chain(&mut source.reported_by) {
                sources.respell(id, &source.file, source.line)?;
            }
            sources.check_original(&source)?;
            sources.list[place] = source;
        }
        Ok(sources)
    }

    fn add(&mut self, source: Source) -> Result<(), SpecError> {
        if let Some(Source { id, file, line, .. }) = self.get(&source.id) {
            let cause = format!("duplicate source `{id}`: it is already at {file}:{line}");
            return Err(SpecError::new(source.file, source.line, cause));
        }
        self.index
            .insert(fold(&source.id).into_owned(), self.list.len());
        self.list.push(source);
        Ok(())
    }

    fn check_original(&self, source: &Source) -> Result<(), SpecError> {
        let original = source.copy_of.as_deref().and_then(|id| self.get(id));
        if let Some(copy) = original.filter(|original| original.copy_of.is_some()) {
            let cause = format!(
                "`copy_of` must name the original, and `{}` is itself a copy",
                copy.id
            );
            return Err(SpecError::new(&source.file, source.line, cause));
        }
        Ok(())
    }

    /// The source with this id, whatever its letter case and accents.
    pub fn get(&self, id: &str) -> Option<&Source> {
        self.index
            .get(fold(id).as_ref())
            .map(|&position| &self.list[position])
    }

    /// The source that `file` names at `line`.
    pub(super) fn require(&self, id: &str, file: &str, line: usize) -> Result<&Source, SpecError> {
        self.get(id).ok_or_else(|| {
            let hint = text::suggestion(id, self.list.iter().map(|source| &source.id));
            SpecError::new(
                file,
                line,
                format!("unknown source `{id}`: it is not in sources.yaml{hint}"),
            )
        })
    }

    /// Writes an id that `file` names at `line` as the list of sources has it.
    pub(super) fn respell(
        &self,
        id: &mut String,
        file: &str,
        line: usize,
    ) -> Result<(), SpecError> {
        *id = self.require(id, file, line)?.id.clone();
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.list.iter()
    }
}

fn source(id: &str, node: &Node, file: &str) -> Result<Source, SpecError> {
    const KEYS: [&str; 7] = [
        "title",
        "url",
        "note",
        "copy_of",
        "reported_by",
        "file",
        "sha256",
    ];
    let [title, url, note, copy_of, reported_by, local_copy, sha256] = match node.as_str() {
        Some(_) => [Some(node), None, None, None, None, None, None],
        None => node.fields(file, "a source", KEYS)?,
    };
    Ok(Source {
        id: id.to_owned(),
        file: file.to_owned(),
        line: node.line,
        title: optional_words(title, file, "title")?.unwrap_or_else(|| id.to_owned()),
        url: optional_words(url, file, "url")?,
        note: optional_words(note, file, "note")?,
        copy_of: optional_words(copy_of, file, "copy_of")?,
        reported_by: optional_words(reported_by, file, "reported_by")?,
        local_copy: optional_words(local_copy, file, "file")?,
        sha256: optional_words(sha256, file, "sha256")?,
    })
}
