//! The rules that `init` starts from: the maker's own, a finished example, or the starter game.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::error::Error;
use crate::base::text::{self, fold};
use crate::spec::{DataFile, Defaults, Spec};

pub const STARTER: &str = include_str!("templates/rules.md");

/// Words in the name of a rulebook, in the languages that Renuncio speaks.
const RULEBOOK_WORDS: [&str; 6] = ["rule", "regla", "regel", "regle", "regol", "regra"];

/// How far below a folder of documents they are looked for.
const MAX_DEPTH: usize = 4;

pub struct Example {
    pub name: &'static str,
    pub rules: &'static str,
    pub sources: Option<&'static str>,
}

const EXAMPLES: [Example; 4] = [
    Example {
        name: "hearts",
        rules: include_str!("../../../examples/hearts/spec/rules.md"),
        sources: Some(include_str!("../../../examples/hearts/spec/sources.yaml")),
    },
    Example {
        name: "uno",
        rules: include_str!("../../../examples/uno/spec/rules.md"),
        sources: Some(include_str!("../../../examples/uno/spec/sources.yaml")),
    },
    Example {
        name: "holdem",
        rules: include_str!("../../../examples/holdem/spec/rules.md"),
        sources: Some(include_str!("../../../examples/holdem/spec/sources.yaml")),
    },
    Example {
        name: "tic-tac-toe",
        rules: include_str!("../../../examples/java/spec/rules.md"),
        sources: None,
    },
];

pub enum Rules {
    Starter,
    Example(&'static Example),
    Own(Box<OwnRules>),
}

/// A document of the maker's, or a folder of them.
pub struct OwnRules {
    /// From the project's folder, if it lies within it.
    pub path: String,
    /// None while no passage is tagged as a decision.
    pub spec: Option<Spec>,
}

impl Rules {
    /// `from` is an example's name or a path. Without it, `folder` is searched.
    pub fn choose(
        folder: &Path,
        from: Option<&Path>,
        defaults: &'static Defaults,
    ) -> Result<Self, Error> {
        let Some(from) = from else {
            return Self::find(folder, defaults);
        };
        let name = from.to_string_lossy();
        let is_named = |example: &&Example| example.name == fold(&name).replace('\'', "");
        match EXAMPLES.iter().find(is_named) {
            Some(example) => Self::of_example(folder, example),
            None if from.exists() => OwnRules::read(folder, from, defaults)
                .map(Box::new)
                .map(Self::Own),
            None => Err(Error::new(format!(
                "`{name}` is neither a file nor an example: the examples are {}",
                EXAMPLES.map(|example| example.name).join(", ")
            ))),
        }
    }

    fn of_example(folder: &Path, example: &'static Example) -> Result<Self, Error> {
        let mut documents = game_documents(folder).into_iter();
        match documents.find(|document| !holds(document, example.rules)) {
            None => Ok(Self::Example(example)),
            Some(other) => Err(Error::new(format!(
                "{} holds other rules: name a new folder, as in `renuncio init --from {1} {1}`",
                other.display(),
                example.name
            ))),
        }
    }

    fn find(folder: &Path, defaults: &'static Defaults) -> Result<Self, Error> {
        if holds(&folder.join("spec/rules.md"), STARTER) {
            return Ok(Self::Starter);
        }
        if !game_documents(folder).is_empty() {
            return OwnRules::read(folder, &folder.join("spec"), defaults)
                .map(Box::new)
                .map(Self::Own);
        }
        let documents = [folder, &folder.join("docs")].map(|one| documents_under(one, 0));
        let documents = documents.concat();
        let tagged = documents.iter().find(|document| is_tagged(document));
        match tagged.or_else(|| documents.iter().find(|one| has_rulebook_name(one))) {
            Some(document) => OwnRules::read(folder, document, defaults)
                .map(Box::new)
                .map(Self::Own),
            None => Ok(Self::Starter),
        }
    }
}

impl OwnRules {
    fn read(folder: &Path, path: &Path, defaults: &'static Defaults) -> Result<Self, Error> {
        let documents = match path.is_dir() {
            true => documents_under(path, MAX_DEPTH),
            false => vec![path.to_owned()],
        };
        let is_the_game = |document: &&PathBuf| !document.ends_with(super::server::PATH);
        let spec = match documents
            .iter()
            .filter(is_the_game)
            .any(|one| is_tagged(one))
        {
            true => Some(Spec::load(Some(path), defaults)?),
            false => None,
        };
        let (whole, root) = (path.canonicalize()?, folder.canonicalize());
        let within = root.ok().and_then(|root| whole.strip_prefix(root).ok());
        let path = within.unwrap_or(&whole).display().to_string();
        Ok(Self { path, spec })
    }

    /// The operations that its examples ask, apart from those of the protocol.
    pub fn operations(&self) -> Vec<&str> {
        let decisions = self.spec.iter().flat_map(|spec| &spec.decisions);
        let examples = decisions.flat_map(|decision| &decision.examples);
        let mut ops: Vec<&str> = examples
            .filter_map(|example| example.ask["op"].as_str())
            .filter(|op| !op.starts_with("game."))
            .collect();
        ops.sort_unstable();
        ops.dedup();
        ops
    }

    /// Whether there is rule code, and it names each operation that an example asks.
    pub fn answers_examples(&self) -> bool {
        let code = self.spec.iter().flat_map(|spec| &spec.code);
        let code: String = code.map(|block| block.text.as_str()).collect();
        let is_named = |op: &&str| {
            ['\'', '"', '`']
                .iter()
                .any(|q| code.contains(&format!("{q}{op}{q}")))
        };
        !code.is_empty() && self.operations().iter().all(is_named)
    }
}

/// The Markdown files of a folder, and of those up to `depth` below it, by name.
fn documents_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut documents = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_file() && is_document(&path) {
            documents.push(path);
        } else if depth > 0 && entry.file_name() != "node_modules" {
            documents.extend(documents_under(&path, depth - 1));
        }
    }
    documents.sort();
    documents
}

pub fn is_document(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}

/// The documents in `spec/`, apart from the one that `init --server` writes.
fn game_documents(folder: &Path) -> Vec<PathBuf> {
    let mut documents = documents_under(&folder.join("spec"), MAX_DEPTH);
    documents.retain(|document| !document.ends_with(super::server::PATH));
    documents
}

fn holds(document: &Path, expected: &str) -> bool {
    text::read(document).is_ok_and(|text| text == expected)
}

fn has_rulebook_name(document: &Path) -> bool {
    let name = document.file_stem().unwrap_or_default().to_string_lossy();
    RULEBOOK_WORDS.iter().any(|word| fold(&name).contains(word))
}

/// A document that is refused counts too, so that its mistake is reported.
fn is_tagged(document: &Path) -> bool {
    let Ok(text) = text::read(document) else {
        return false;
    };
    let may_have_tag = fold(&text).contains("[decision");
    let file = "rules.md".to_owned();
    let path = file.clone();
    may_have_tag
        && !Spec::from_files(vec![DataFile { path, file, text }], Defaults::none())
            .is_ok_and(|spec| spec.decisions.is_empty())
}
