//! The pattern language of `expect`, of scenario steps and of watches: see `docs/rules-documents.md`.
//!
//! [`Pattern::read`] takes YAML, [`Pattern::fill`] puts saved values in, and [`Pattern::matches`]
//! judges. [`difference()`] compares two pieces of plain JSON, and [`secret`] searches one for cards.

mod difference;
mod matching;
mod read;
mod scope;
pub mod secret;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod values;
mod yaml;

pub use difference::{Difference, without_particulars};
pub use matching::children;
pub use read::is_matcher;
pub use scope::{Locals, Reference, Saves, Scope};
pub use template::{Template, text_of};
pub use tree::{Comparison, Grouping, Pattern, Place};
pub use values::{difference, equal, includes, only_in};
pub use yaml::{Yaml, unknown};
