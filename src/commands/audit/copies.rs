//! Holds citations to the local copies of their sources.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::base::text::{self, fold};
use crate::spec::{Profile, Source, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    QuoteNotFound,
    CopyUnreadable,
    CopyChanged,
    CopyNotPinned,
    Uncited,
}

impl Flaw {
    pub fn fails(self) -> bool {
        matches!(self, Self::QuoteNotFound | Self::CopyUnreadable)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SourceProblem {
    pub kind: Flaw,
    pub source: String,
    pub file: String,
    pub line: usize,
    pub cause: String,
}

impl SourceProblem {
    fn of(source: &Source, kind: Flaw, cause: String) -> Self {
        Self {
            kind,
            source: source.id.clone(),
            file: source.file.clone(),
            line: source.line,
            cause,
        }
    }
}

/// Local copies that changed or are gone, and quotes that are not in them.
pub fn check_copies(spec: &Spec) -> Vec<SourceProblem> {
    let mut problems = Vec::new();
    let mut copies = HashMap::new();
    for source in spec.sources.iter() {
        let Some(name) = &source.local_copy else {
            continue;
        };
        match text::read(&Path::new(&source.file).with_file_name("").join(name)) {
            Ok(copy) => {
                problems.extend(check_digest(source, name, &copy));
                copies.insert(&source.id, (name, comparable(&copy)));
            }
            Err(error) => problems.push(SourceProblem::of(
                source,
                Flaw::CopyUnreadable,
                error.to_string(),
            )),
        }
    }
    for decision in &spec.decisions {
        for citation in &decision.sources {
            let (Some(quote), Some((name, copy))) = (&citation.quote, copies.get(&citation.source))
            else {
                continue;
            };
            if !copy.contains(&comparable(quote)) {
                problems.push(SourceProblem {
                    kind: Flaw::QuoteNotFound,
                    source: citation.source.clone(),
                    file: decision.file.clone(),
                    line: citation.line,
                    cause: format!(
                        "`{}` quotes \"{quote}\", which is not in {name}",
                        decision.id
                    ),
                });
            }
        }
    }
    problems
}

/// The digest is of the decoded text, so a checkout with other line ends has the same one.
fn check_digest(source: &Source, name: &str, copy: &str) -> Option<SourceProblem> {
    let digest: String = Sha256::digest(copy)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let (kind, cause) = match &source.sha256 {
        Some(pinned) if pinned.eq_ignore_ascii_case(&digest) => return None,
        Some(_) => (
            Flaw::CopyChanged,
            "has changed since it was cited; reread it, then write",
        ),
        None => (Flaw::CopyNotPinned, "could change unnoticed; add"),
    };
    Some(SourceProblem::of(
        source,
        kind,
        format!("{name} {cause} `sha256: {digest}`"),
    ))
}

/// Text without its spacing, case and accents, and with plain quotation marks and dashes.
fn comparable(text: &str) -> String {
    let plain = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' | '«' | '»' => '"',
        '‐' | '–' | '—' => '-',
        other => other,
    };
    fold(text)
        .chars()
        .filter(|&c| !c.is_whitespace() && c != '\u{ad}')
        .map(plain)
        .collect()
}

/// The sources that no decision or profile cites.
pub fn uncited(spec: &Spec, profiles: &[Profile]) -> Vec<SourceProblem> {
    // One document may share its folder's sources with others that were not read.
    let whole_folder = spec.path.as_deref().is_none_or(Path::is_dir);
    if !spec.lists_sources() || !(whole_folder || is_only_document(spec)) {
        return Vec::new();
    }
    let citations = spec.decisions.iter().flat_map(|decision| &decision.sources);
    let mut cited: HashSet<&String> = citations
        .flat_map(|citation| citation.reported_by.iter().chain([&citation.source]))
        .collect();
    cited.extend(profiles.iter().flat_map(|profile| &profile.sources));
    let relied_on: Vec<_> = cited
        .iter()
        .filter_map(|id| spec.sources.get(id))
        .flat_map(|source| source.copy_of.iter().chain(&source.reported_by))
        .collect();
    cited.extend(relied_on);
    spec.sources
        .iter()
        .filter(|source| !cited.contains(&source.id))
        .map(|source| SourceProblem::of(source, Flaw::Uncited, "nothing cites this source".into()))
        .collect()
}

fn is_only_document(spec: &Spec) -> bool {
    let folder = Path::new(".").join(spec.root.as_deref().unwrap_or(Path::new("")));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "md")
        })
        .count()
        <= 1
}
