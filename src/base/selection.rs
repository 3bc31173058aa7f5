//! `--only`: globs over ids, in any letter case.

use wildmatch::WildMatch;

use crate::base::error::Error;
use crate::base::text::{fold, suggestion};

/// The words that select one id on a command line, whatever it holds.
pub fn only_words(id: &str) -> Vec<String> {
    // A comma would part two globs, and the space around a glob is dropped.
    let glob = id.replace(|c: char| matches!(c, ',' | '*') || c.is_whitespace(), "?");
    match glob.starts_with('-') {
        true => vec![format!("--only={glob}")],
        false => vec!["--only".to_owned(), glob],
    }
}

/// With no glob, it selects everything.
pub struct Selection<'a>(Vec<(&'a str, WildMatch)>);

impl<'a> Selection<'a> {
    pub fn new(globs: &'a [String]) -> Self {
        let compile = |glob: &'a String| (glob.as_str(), WildMatch::new(&fold(glob.trim())));
        Self(globs.iter().map(compile).collect())
    }

    pub fn selects(&self, id: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|(_, glob)| glob.matches(&fold(id)))
    }

    /// A glob that matches none of `ids` is a slip, even if another matches.
    pub fn require_matches<'i>(
        &self,
        ids: impl Iterator<Item = &'i String> + Clone,
    ) -> Result<(), Error> {
        let is_idle = |glob: &WildMatch| !ids.clone().any(|id| glob.matches(&fold(id)));
        match self.0.iter().find(|(_, glob)| is_idle(glob)) {
            Some((written, _)) => Err(Error::new(format!(
                "nothing matches `{written}`{}",
                suggestion(written, ids)
            ))),
            None => Ok(()),
        }
    }
}
