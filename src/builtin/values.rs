//! How the built-in games and server read their values.

use serde_json::Value;

use crate::spec::{SpecError, Values, show};

impl Values {
    pub fn planted(&self, fault_name: &str) -> bool {
        self.faults.iter().any(|name| name == fault_name)
    }

    fn read<T>(
        &self,
        id: &str,
        expected: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, SpecError> {
        let value = self
            .get(id)
            .ok_or_else(|| self.error(id, format!("no decision gives `{id}` a value")))?;
        convert(value).ok_or_else(|| {
            self.error(
                id,
                format!("`{id}` must be {expected}, not `{}`", show(value)),
            )
        })
    }

    pub fn number(&self, id: &str) -> Result<u32, SpecError> {
        self.read(id, "a whole number from 0 to 4294967295", whole)
    }

    pub fn numbers(&self, id: &str) -> Result<Vec<u32>, SpecError> {
        self.read(id, "a list of whole numbers", |value| {
            items(value).iter().map(whole).collect()
        })
    }

    pub fn words(&self, id: &str) -> Result<Vec<String>, SpecError> {
        self.read(id, "a list of words", |value| {
            Some(items(value).iter().map(show).collect())
        })
    }

    /// The meaning of the value, from a table of the words (or numbers) that the code knows.
    pub fn choice<T: Clone>(&self, id: &str, meanings: &[(&str, T)]) -> Result<T, SpecError> {
        let words: Vec<_> = meanings.iter().map(|(word, _)| *word).collect();
        self.read(id, &format!("one of {}", words.join(", ")), |value| {
            let written = show(value);
            let found = meanings
                .iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(&written));
            found.map(|(_, meaning)| meaning.clone())
        })
    }
}

fn whole(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}
