//! `renuncio.toml`: what a project would otherwise repeat on every command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use crate::base::text;
use crate::spec::{self, SpecError};

pub const FILE_NAME: &str = "renuncio.toml";

const FORMAT: i64 = 1;

const KEYS: [&str; 11] = [
    "format",
    "spec",
    "profile",
    "engine",
    "reference",
    "bot",
    "client",
    "server",
    "server_cmd",
    "known",
    "strict",
];

/// A flag on the command line wins over its key here.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub spec: Option<PathBuf>,
    pub profile: Option<String>,
    pub engine: Option<String>,
    pub reference: Option<String>,
    pub bot: Option<String>,
    pub client: Option<String>,
    pub server: Option<String>,
    pub server_cmd: Option<String>,
    pub known: Option<PathBuf>,
    /// `strict = false`
    pub no_strict: bool,
}

impl Config {
    /// Reads `given`, or else `./renuncio.toml` if it is there.
    pub fn load(given: Option<&Path>) -> Result<Self, SpecError> {
        let path = given.unwrap_or(Path::new(FILE_NAME));
        if given.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        let text = text::read_at_most(path, text::MIB)?;
        let mut settings = settings(&text, &path.display().to_string())?;
        let mut take = |key: &str| settings.remove(key);
        let folder = path.parent().unwrap_or(Path::new(""));
        // Settings from another folder must not be tried on the built-in rules.
        let beside = Some(folder.join(spec::FOLDER))
            .filter(|beside| beside.is_dir() && !Path::new(spec::FOLDER).is_dir());
        Ok(Self {
            spec: take("spec").map(|path| folder.join(path)).or(beside),
            // A profile is a name unless there is such a file.
            profile: take("profile").map(|name| match folder.join(&name) {
                file if file.is_file() => file.display().to_string(),
                _ => name,
            }),
            engine: take("engine"),
            reference: take("reference"),
            bot: take("bot"),
            client: take("client"),
            server: take("server"),
            server_cmd: take("server_cmd"),
            known: take("known").map(|path| folder.join(path)),
            no_strict: take("strict").is_some_and(|flag| flag == "false"),
        })
    }
}

/// The text of each key, whatever its letter case.
fn settings(text: &str, file: &str) -> Result<BTreeMap<String, String>, SpecError> {
    let lines_before = |offset| {
        text.bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    };
    let refuse = |offset, cause: String| SpecError::new(file, lines_before(offset) + 1, cause);
    let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(lines_before(offset));
        let cause = match line.unwrap_or_default() {
            line if line.starts_with("```") => "this fence is no part of the settings: remove it",
            line if line.contains('\u{a0}') => "this line has a no-break space: type a plain one",
            _ => error.message(),
        };
        refuse(offset, cause.to_owned())
    })?;
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by_key(|(written, _)| written.span().start);
    let mut settings = BTreeMap::new();
    for (written, value) in entries {
        let key = written.get_ref().to_lowercase().replace('-', "_");
        add(&mut settings, key, value).map_err(|cause| refuse(written.span().start, cause))?;
    }
    Ok(settings)
}

fn add(settings: &mut BTreeMap<String, String>, key: String, value: Value) -> Result<(), String> {
    if !KEYS.contains(&key.as_str()) {
        return Err(match text::suggestion(&key, KEYS) {
            hint if hint.is_empty() => {
                format!("unknown key `{key}`: the keys are {}", KEYS.join(", "))
            }
            hint => format!("unknown key `{key}`{hint}"),
        });
    }
    if key == "format" {
        return match value.as_integer().or_else(|| value.as_str()?.parse().ok()) {
            Some(FORMAT) => Ok(()),
            _ => Err(format!(
                "this version of renuncio reads only `format = {FORMAT}`"
            )),
        };
    }
    let text = match (key.as_str(), value) {
        ("strict", Value::Boolean(flag)) => flag.to_string(),
        ("strict", _) => {
            return Err("`strict` must be `true` or `false`, without quotes".to_owned());
        }
        (_, Value::String(text)) => text,
        _ => return Err(format!("`{key}` must be text in quotes")),
    };
    if settings.insert(key.clone(), text).is_some() {
        return Err(format!("`{key}` is given twice"));
    }
    if settings.contains_key("server") && settings.contains_key("server_cmd") {
        return Err("give `server` or `server_cmd`, not both".to_owned());
    }
    Ok(())
}
