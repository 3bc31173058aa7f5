//! A profile: the values that one table plays by, with its sources.

use std::path::Path;

use super::node::optional_words;
use super::{DataFile, Node, Spec};
use crate::base::text::{self, SpecError};

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub file: String,
    pub title: Option<String>,
    /// The game that it is for, where its values do not say.
    pub game: Option<String>,
    pub sources: Vec<String>,
    pub values: Vec<(String, Node)>,
}

impl Profile {
    /// The profile in the file `wanted`, or the one of that name under `profiles/`.
    pub fn find(spec: &Spec, wanted: &str) -> Result<Self, SpecError> {
        let named = |spec: &Spec| {
            let mut files = profile_files(spec);
            let found = files.find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(name, data)| Self::read(name, &data.file, &data.text, spec))
        };
        let path = Path::new(wanted);
        if let Some(profile) = named(spec) {
            profile
        } else if path.is_file() {
            Self::read(wanted, wanted, &text::read(path)?, spec)
        } else {
            named(spec.fallback.spec()).unwrap_or_else(|| Err(unknown(spec, wanted)))
        }
    }

    /// The spec's own profiles, then the built-in ones that they do not replace.
    pub fn all(spec: &Spec) -> Result<Vec<Self>, SpecError> {
        names(spec)
            .into_iter()
            .map(|name| Self::find(spec, name))
            .collect()
    }

    /// Only those that stand beside the documents.
    pub fn own(spec: &Spec) -> Result<Vec<Self>, SpecError> {
        profile_files(spec)
            .map(|(name, data)| Self::read(name, &data.file, &data.text, spec))
            .collect()
    }

    fn read(name: &str, file: &str, text: &str, spec: &Spec) -> Result<Self, SpecError> {
        const KEYS: [&str; 5] = ["title", "note", "game", "sources", "values"];
        let root = Node::parse(text, file, 1)?;
        let is_key = |key: &str| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
        let only_values = root
            .as_map()
            .is_some_and(|entries| !entries.iter().any(|(key, _)| is_key(key)));
        let [title, _, game, sources, values] = if only_values {
            [None, None, None, None, Some(&root)]
        } else {
            root.fields(file, "a profile", KEYS)?
        };
        let Some(values) = values.and_then(Node::as_map) else {
            let cause = "a profile needs `values`: a mapping from decision ids to their values";
            return Err(values.unwrap_or(&root).error(file, cause));
        };
        let cited = sources.map_or(&[][..], |node| {
            node.as_list().unwrap_or(std::slice::from_ref(node))
        });
        let known_source = |node: &Node| {
            let id = node.words(file, "sources")?;
            spec.sources
                .require(&id, file, node.line)
                .map(|source| source.id.clone())
        };
        Ok(Self {
            name: name.to_owned(),
            file: file.to_owned(),
            title: optional_words(title, file, "title")?,
            game: optional_words(game, file, "game")?,
            sources: cited.iter().map(known_source).collect::<Result<_, _>>()?,
            values: values.to_vec(),
        })
    }
}

fn profile_files(spec: &Spec) -> impl Iterator<Item = (&str, &DataFile)> {
    spec.files
        .iter()
        .filter_map(|data| Some((data.stem().strip_prefix("profiles/")?, data)))
}

fn names(spec: &Spec) -> Vec<&str> {
    let mut names = Vec::new();
    for (name, _) in profile_files(spec).chain(profile_files(spec.defaults())) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn unknown(spec: &Spec, wanted: &str) -> SpecError {
    let names = names(spec);
    let hint = text::suggestion(wanted, &names);
    let cause = format!(
        "no such profile or file (profiles: {}){hint}",
        names.join(", ")
    );
    SpecError::new(format!("--profile {wanted}"), 0, cause)
}
