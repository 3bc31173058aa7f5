//! Has Node load `early.cjs` before an adapter's own code. Other programs take no notice.

use std::io::Write;
use std::process::Command;

use tempfile::NamedTempFile;

const VARIABLE: &str = "NODE_OPTIONS";

/// The file must last as long as the adapter does, whose own children load it too.
pub struct EarlyScript {
    _file: NamedTempFile,
}

impl EarlyScript {
    /// None if no file can be written. Few adapters need the script, so they are run without it.
    pub fn give_to(command: &mut Command) -> Option<Self> {
        let mut file = NamedTempFile::with_suffix("-renuncio.cjs").ok()?;
        file.write_all(include_bytes!("early.cjs")).ok()?;
        let path = file.path().to_str()?;
        let path = path.replace('\\', "\\\\").replace('"', "\\\"");
        let given = command.get_envs().find(|(name, _)| *name == VARIABLE);
        let given = given.map_or_else(
            || std::env::var_os(VARIABLE),
            |(_, set)| set.map(Into::into),
        );
        let mut options = std::ffi::OsString::from(format!("--require \"{path}\" "));
        options.push(given.unwrap_or_default());
        command.env(VARIABLE, options);
        Some(Self { _file: file })
    }
}
