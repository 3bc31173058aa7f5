//! A YAML node that knows its file, so that any part of a test can point at itself.

use serde_json::Value;

use crate::base::text;
use crate::spec::{Node, SpecError, Style};

const TYPOGRAPHIC_QUOTES: [char; 12] =
    ['“', '”', '„', '‘', '’', '‚', '«', '»', '‹', '›', '＂', '´'];

#[derive(Clone, Copy)]
pub struct Yaml<'a> {
    pub file: &'a str,
    node: &'a Node,
    pub line: usize,
}

impl<'a> Yaml<'a> {
    pub fn new(file: &'a str, node: &'a Node) -> Self {
        let line = node.line;
        Self { file, node, line }
    }

    pub fn error(self, cause: impl Into<String>) -> SpecError {
        SpecError::new(self.file, self.line, cause)
    }

    pub fn json(self) -> Value {
        self.node.to_json()
    }

    pub fn style(self) -> Style {
        self.node.style
    }

    /// Refuses what YAML accepts but nobody means, at any depth. Each of these turns a test into one
    /// that cannot fail.
    pub fn refuse_slips(self) -> Result<(), SpecError> {
        if let Some(text) = self.as_str().filter(|_| self.style() == Style::Plain) {
            self.refuse_typographic_quotes(text)?;
        }
        for (key, value) in self.as_map().unwrap_or_default() {
            value.refuse_typographic_quotes(key)?;
            if value.style() == Style::NoColon {
                return Err(value.error(key_without_value(key)));
            }
            value.refuse_slips()?;
        }
        let mut items = self.as_list().into_iter().flatten();
        items.try_for_each(Self::refuse_slips)
    }

    fn refuse_typographic_quotes(self, text: &str) -> Result<(), SpecError> {
        let is_quoted = text.chars().count() > 1
            && text.starts_with(TYPOGRAPHIC_QUOTES)
            && (text.ends_with(TYPOGRAPHIC_QUOTES) || text.ends_with(['"', '\'']));
        if !is_quoted {
            return Ok(());
        }
        Err(self.error(format!(
            "`{text}` is in typographic quotes, which YAML reads as part of the text: \
             use straight quotes"
        )))
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.node.as_str()
    }

    pub fn as_list(self) -> Option<Vec<Self>> {
        let items = self.node.as_list()?.iter();
        Some(items.map(|item| Self::new(self.file, item)).collect())
    }

    pub fn as_map(self) -> Option<Vec<(&'a str, Self)>> {
        let fields = self.node.as_map()?.iter();
        Some(
            fields
                .map(|(key, value)| (key.as_str(), Self::new(self.file, value)))
                .collect(),
        )
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.node.get(key).map(|value| Self::new(self.file, value))
    }

    pub fn required(self, key: &str) -> Result<Self, SpecError> {
        self.get(key)
            .ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    pub fn text(self) -> Result<&'a str, SpecError> {
        self.as_str().ok_or_else(|| self.error("expected text"))
    }

    pub fn flag(self) -> Result<bool, SpecError> {
        let flag = self.node.as_bool();
        flag.ok_or_else(|| self.error("expected `true` or `false`"))
    }

    pub fn map(self) -> Result<Vec<(&'a str, Self)>, SpecError> {
        self.as_map()
            .ok_or_else(|| self.error("expected keys and values"))
    }

    /// Reads each item of a list.
    pub fn each<T>(
        self,
        read: impl FnMut(Self) -> Result<T, SpecError>,
    ) -> Result<Vec<T>, SpecError> {
        let items = self.as_list().ok_or_else(|| self.error("expected a list"));
        items?.into_iter().map(read).collect()
    }

    /// Reads each item of the list under `key`. A missing list is an empty one.
    pub fn each_under<T>(
        self,
        key: &str,
        read: impl FnMut(Self) -> Result<T, SpecError>,
    ) -> Result<Vec<T>, SpecError> {
        self.get(key).map_or(Ok(Vec::new()), |list| list.each(read))
    }

    pub fn words_under(self, key: &str) -> Result<Vec<String>, SpecError> {
        self.each_under(key, |word| {
            word.refuse_slips()?;
            word.text().map(str::to_owned)
        })
    }

    /// Refuses anything but a mapping with keys among `known`.
    pub fn only(self, known: &[&str]) -> Result<(), SpecError> {
        match self.map()?.iter().find(|(key, _)| !known.contains(key)) {
            Some((key, value)) => Err(value.error(unknown("key", key, known.iter().copied()))),
            None => Ok(()),
        }
    }
}

fn key_without_value(key: &str) -> String {
    let advice = match key.split_once([':', '=', '：', ' ']) {
        Some((name, value)) => format!("write `{name}: {}`", value.trim_start_matches([' ', '='])),
        None if key.bytes().all(|byte| byte.is_ascii_digit()) => {
            "write a number without commas, and a list in `[ ]`".to_owned()
        }
        None => {
            format!("write `{key}: VALUE`; a list needs `[ ]`, and text with a comma needs quotes")
        }
    };
    format!("YAML reads `{key}` as a key with no value: {advice}")
}

/// "unknown `what` `word`", with the nearest of `known` if one is close.
pub fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    format!("unknown {what} `{word}`{}", text::suggestion(word, known))
}
