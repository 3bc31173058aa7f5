//! Rules documents into decisions, sources and rule values.
//!
//! [`Spec`] is what the documents say. [`Values`] is what one run plays by.

mod block;
mod brackets;
mod conditions;
mod cross_check;
mod decision;
mod defaults;
mod document;
mod fence;
pub mod files;
mod front_matter;
mod game;
mod limits;
mod lines;
mod markdown;
mod node;
pub mod pattern;
mod picture;
mod profile;
mod source;
mod tabs;
mod tag;
#[cfg(test)]
mod tests;
mod values;
pub mod variations;
mod variety;
mod yaml;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::base::text::{self, fold};
use document::Contents;

pub use crate::base::text::SpecError;
pub use {
    decision::{ANY_NUMBER, Decision, Example, Scenario, show},
    defaults::Defaults,
    files::{DataFile, FOLDER, belongs_beside_document, belongs_in_folder},
    game::GameBlock,
    limits::MAX_SPEC_BYTES,
    markdown::Document,
    node::{Content, Node, Style},
    picture::{CardNotation, PictureBlock},
    profile::Profile,
    source::{Citation, Source, Sources, Stance},
    values::{Fault, Values},
    variety::{Variety, show_setting},
};

/// A YAML block that belongs to no decision. `node` is the whole block, `server` key included.
#[derive(Clone, Debug)]
pub struct Block {
    pub file: String,
    pub node: Node,
}

/// A fence marked `js rule` or `ts rule`.
#[derive(Clone, Debug)]
pub struct CodeBlock {
    pub file: String,
    /// Of the first line of code. Each line of `text` is one line of the document.
    pub line: usize,
    /// The id of the decision that it stands under.
    pub decision: Option<String>,
    pub typescript: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub documents: Vec<Document>,
    pub decisions: Vec<Decision>,
    pub sources: Sources,
    pub server_blocks: Vec<Block>,
    /// The rule code, in document order.
    pub code: Vec<CodeBlock>,
    pub game: Option<GameBlock>,
    /// The tests, rule code, values and decisions that the files hold and nothing runs. Each fails `check`.
    pub unrun: Vec<SpecError>,
    /// The first piece of rule code that is not run, without which no engine can be judged.
    pub unrun_code: Option<SpecError>,
    /// The blocks that were not read, and test nothing.
    pub warnings: Vec<SpecError>,
    /// The YAML files: sources, profiles, variants.
    pub files: Vec<DataFile>,
    /// The folder that the files were read from. The defaults have none.
    pub root: Option<PathBuf>,
    /// The document or folder that was asked for.
    pub path: Option<PathBuf>,
    index: HashMap<String, usize>,
    pub fallback: &'static Defaults,
    /// Every file of the defaults is here unchanged, so they need not be parsed as well.
    pub holds_defaults: bool,
}

impl Spec {
    /// The document or folder at `path`; with none, `./spec`, or else the defaults.
    pub fn load(path: Option<&Path>, fallback: &'static Defaults) -> Result<Self, SpecError> {
        let local = Path::new(FOLDER);
        let Some(path) = path.or(local.is_dir().then_some(local)) else {
            return Self::from_files(fallback.files.clone(), fallback);
        };
        let (found, root) = if path.is_dir() {
            (files::in_folder(path)?, Some(path))
        } else {
            (files::around_document(path)?, path.parent())
        };
        let mut spec = Self::from_files(found, fallback)?;
        if path.is_dir() {
            spec.unrun.extend(strays(&files::unread_in_folder(path)));
        }
        if spec.decisions.is_empty() {
            let cause = "no decision found: tag a heading or paragraph of a Markdown document with `[decision: ID]`";
            let unread = spec.unrun.first().map(|unrun| format!(" ({unrun})"));
            let cause = format!("{cause}{}", unread.unwrap_or_default());
            return Err(SpecError::new(path.display().to_string(), 0, cause));
        }
        Ok(Self {
            root: root.map(Path::to_owned),
            path: Some(path.to_owned()),
            ..spec
        })
    }

    /// A verdict on the defaults would be taken for one on a document in the working folder.
    pub fn require_none_here(fallback: &'static Defaults) -> Result<(), SpecError> {
        let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
        let is_document = |path: &PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("md"))
                && path.is_file()
                && Self::load(Some(path), fallback).is_ok()
        };
        let names = entries.map(|entry| PathBuf::from(entry.file_name()));
        let Some(document) = names.filter(is_document).min() else {
            return Ok(());
        };
        let cause = "its decisions would not be read: name it with `--spec` or in renuncio.toml, or move it into `spec/`";
        Err(SpecError::new(document.display().to_string(), 0, cause))
    }

    /// Whether a folder holds a rules document. Other tools have a `spec` folder too.
    pub fn is_in(folder: &Path) -> bool {
        let is_tagged = |data: &DataFile| !data.is_yaml() && cross_check::has_tag(&data.text);
        folder.is_dir() && files::in_folder(folder).is_ok_and(|found| found.iter().any(is_tagged))
    }

    /// One document held in memory.
    #[cfg(test)]
    pub fn parse(file: &str, text: &str) -> Result<Self, SpecError> {
        Self::from_files(
            vec![DataFile {
                path: file.into(),
                file: file.into(),
                text: text.into(),
            }],
            Defaults::none(),
        )
    }

    /// Files from anywhere, such as a git revision. Those that are not YAML are documents.
    pub fn from_files(
        mut found: Vec<DataFile>,
        fallback: &'static Defaults,
    ) -> Result<Self, SpecError> {
        found.sort_by(|left, right| left.stem().cmp(right.stem()));
        let holds_defaults = fallback.are_among(&found);
        let (files, documents): (Vec<_>, Vec<_>) = found.into_iter().partition(DataFile::is_yaml);
        let documents: Vec<_> = documents
            .into_iter()
            .map(|DataFile { file, text, .. }| Document { file, text })
            .collect();
        let mut contents = Contents::of(&documents)?;
        // A document on its own may cite the built-in sources.
        let sources = if files.iter().any(DataFile::lists_sources) {
            Sources::read(&files)?
        } else {
            Sources::read(&fallback.files)?
        };
        for decision in &mut contents.decisions {
            for citation in &mut decision.sources {
                for id in std::iter::once(&mut citation.source).chain(&mut citation.reported_by) {
                    sources.respell(id, &decision.file, citation.line)?;
                }
            }
        }
        contents.unread.unrun.extend(strays(&files));
        let mut spec = Self {
            documents,
            decisions: contents.decisions,
            sources,
            server_blocks: contents.server_blocks,
            code: contents.code,
            game: contents.game,
            unrun: contents.unread.unrun,
            unrun_code: contents.unread.code,
            warnings: contents.unread.warnings,
            files,
            root: None,
            path: None,
            index: contents.index,
            fallback,
            holds_defaults,
        };
        spec.settle_game()?;
        spec.settle_conditions()?;
        Ok(spec)
    }

    /// The decision with this id, whatever its letter case and accents.
    pub fn decision(&self, id: &str) -> Option<&Decision> {
        self.index
            .get(fold(id).as_ref())
            .map(|&position| &self.decisions[position])
    }

    /// Whether a file of these documents lists the sources, rather than the built-in one.
    pub fn lists_sources(&self) -> bool {
        self.files.iter().any(DataFile::lists_sources)
    }

    /// The documents whose values hold wherever these give none.
    pub fn defaults(&self) -> &Self {
        if self.holds_defaults {
            self
        } else {
            self.fallback.spec()
        }
    }

    /// The files under `variants/`, by name. A spec's own takes the place of the built-in one.
    pub fn variant_files(&self) -> BTreeMap<String, &DataFile> {
        let all = self.defaults().files.iter().chain(&self.files);
        all.filter_map(|data| {
            let (name, _) = data.path.strip_prefix("variants/")?.rsplit_once('.')?;
            Some((fold(name).into_owned(), data))
        })
        .collect()
    }

    /// The decision that says which values `id` may take, or why it takes none.
    pub fn valued(&self, id: &str) -> Result<&Decision, String> {
        let own = self.decision(id);
        if let Some(decision) = own.filter(|decision| !decision.options.is_empty()) {
            return Ok(decision);
        }
        // A maker's decision may have the id of one of ours, and another kind of value.
        let is_makers = |ours: &Decision| {
            let value = own.and_then(|own| own.value.as_ref());
            self.game.is_some()
                || own.is_some_and(|own| own.has_code)
                || value.is_some_and(|value| ours.admit(value).is_err())
        };
        let ours = self.defaults().decision(id).filter(|ours| !is_makers(ours));
        let candidates = [ours, own];
        if let Some(decision) = candidates
            .into_iter()
            .flatten()
            .find(|decision| decision.value.is_some())
        {
            return Ok(decision);
        }
        if candidates.iter().any(Option::is_some) {
            return Err(format!("`{id}` has no value to change"));
        }
        let ours = self
            .defaults()
            .decisions
            .iter()
            .filter(|ours| !is_makers(ours));
        let all = self.decisions.iter().chain(ours);
        let hint = text::suggestion(id, all.map(|decision| &decision.id));
        Err(format!("unknown decision `{id}`{hint}"))
    }

    /// Twelve hex digits that change with whatever states the rules besides their values.
    pub fn code_fingerprint(&self) -> String {
        let code = (self.code.iter()).map(|block| format!("{:?}\n{}", block.decision, block.text));
        let game = self.game.iter().map(|game| game.node.to_json().to_string());
        let variants = self
            .variant_files()
            .into_values()
            .map(|data| data.text.clone());
        values::fingerprint(
            code.chain(game)
                .chain(variants)
                .map(|text| text.replace('\r', "")),
        )
    }
}

fn strays(files: &[DataFile]) -> impl Iterator<Item = SpecError> {
    (files.iter()).filter_map(|data| cross_check::stray(&data.file, &data.text))
}
