//! Bounds on what a document may hold. `docs/formats.md` states each of them.

use crate::base::text::{MIB, SpecError};

/// One document, and also all the files of a folder together.
pub const MAX_SPEC_BYTES: usize = 16 * MIB;
/// One YAML block or file.
pub const MAX_YAML_BYTES: usize = MIB;
pub const MAX_LINE_BYTES: usize = 100_000;
/// Levels of YAML, and levels of Markdown.
pub const MAX_DEPTH: usize = 64;
/// What aliases may copy, as a multiple of the size of their block.
pub const MAX_ALIAS_GROWTH: usize = 20;
/// YAML values in all the documents together, once aliases are expanded.
pub const MAX_VALUES: usize = 2_000_000;
pub const MAX_DECISIONS: usize = 100_000;
pub const MAX_ID_BYTES: usize = 200;

pub fn check_lines(text: &str, file: &str, first_line: usize) -> Result<(), SpecError> {
    if text.len() <= MAX_LINE_BYTES {
        return Ok(());
    }
    match text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        None => Ok(()),
        Some(index) => Err(SpecError::new(
            file,
            first_line + index,
            format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes"),
        )),
    }
}

pub fn too_deep() -> String {
    format!("nested deeper than the limit of {MAX_DEPTH} levels")
}
