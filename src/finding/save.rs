//! `--save`: a finding as a fixture that `check` runs.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Finding;
use crate::adapter::{op_of, to_reply};
use crate::base::error::Error;
use crate::base::text;
use crate::play::RECORD_FORMAT;
use crate::project::BuiltIns;
use crate::project::fixtures::SavedCase;

/// A finding as a record or a case, if it has a record or one request that shows it.
fn fixture_of(built_ins: &BuiltIns, finding: &Finding) -> Option<Value> {
    finding.record.clone().or_else(|| {
        let ask = finding.request.clone()?;
        let game = built_ins
            .game_of(op_of(&ask))
            .map_or("", |game| game.name());
        Some(to_reply(&SavedCase {
            format: RECORD_FORMAT,
            game: game.to_owned(),
            decision: finding.decision.clone(),
            ask,
            expect: finding.expected.clone()?,
            file: String::new(),
        }))
    })
}

/// Writes a finding as a fixture, named by its decision and its content. None if it makes none.
pub fn save(
    built_ins: &BuiltIns,
    folder: &Path,
    finding: &Finding,
) -> Result<Option<PathBuf>, Error> {
    let Some(fixture) = fixture_of(built_ins, finding) else {
        return Ok(None);
    };
    let text = format!("{fixture:#}\n");
    let hash = Sha256::digest(&text);
    let name = finding
        .decision
        .replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    let path = folder.join(format!(
        "{name}-{:02x}{:02x}{:02x}.json",
        hash[0], hash[1], hash[2]
    ));
    let written =
        std::fs::create_dir_all(folder).and_then(|()| text::write_atomically(&path, text));
    written.map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))?;
    Ok(Some(path))
}
