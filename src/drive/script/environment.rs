//! `$env.NAME`: values from the environment, such as the password of a test account.

use serde_json::{Map, Value};

use crate::spec::SpecError;
use crate::spec::pattern::Yaml;

pub const ENVIRONMENT: &str = "env";

/// A place where a document reads a variable. A scenario can see no other.
#[derive(Debug)]
pub struct Variable {
    name: String,
    file: String,
    line: usize,
}

pub fn variables_in(yaml: Yaml) -> Vec<Variable> {
    let fields = yaml.as_map().unwrap_or_default();
    let texts = fields
        .iter()
        .copied()
        .chain(yaml.as_str().map(|text| (text, yaml)));
    let own = texts.flat_map(|(text, at)| {
        names_in(text).into_iter().map(move |name| Variable {
            name,
            file: at.file.to_owned(),
            line: at.line,
        })
    });
    let inner = fields
        .iter()
        .map(|(_, value)| *value)
        .chain(yaml.as_list().unwrap_or_default());
    own.chain(inner.flat_map(variables_in)).collect()
}

/// A name with a small letter in it is a field of a value that was saved as `$env`.
fn names_in(text: &str) -> Vec<String> {
    let text = text.replace("$$", "");
    let name = |after_dollar: &str| {
        let rest = after_dollar
            .trim_start_matches('{')
            .strip_prefix(ENVIRONMENT)?;
        let mut words = rest
            .strip_prefix('.')?
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words
            .next()
            .filter(|name| !name.is_empty() && !name.contains(char::is_lowercase));
        name.map(str::to_owned)
    };
    text.split('$').skip(1).filter_map(name).collect()
}

pub fn read_environment<'a>(
    variables: impl Iterator<Item = &'a Variable>,
) -> Result<Map<String, Value>, SpecError> {
    let read = |Variable { name, file, line }: &Variable| match std::env::var(name) {
        Ok(value) if !value.is_empty() => Ok((name.clone(), value.into())),
        // A CI service gives an empty value for a secret that it does not have.
        _ => Err(SpecError::new(
            file,
            *line,
            format!("the environment variable {name} is not set"),
        )),
    };
    variables.map(read).collect()
}
