//! A run joined from its shards, shown as `fuzz` or `prove` would have shown it.

use super::{Outline, Report};
use crate::commands::merge::{Merged, ShardReport};
use crate::play::language::Language;

impl Report for Merged {
    fn outline(&self, language: Language) -> Outline {
        match &self.run {
            ShardReport::Fuzz(fuzz) => fuzz.outline(language),
            ShardReport::Prove(prove) => prove.outline(language),
        }
    }

    fn passed(&self) -> bool {
        self.passed
    }
}
