//! A game, whatever its rules say.

use super::dealer::Sampling;
use super::record::{Imports, Record};
use super::table::Table;
use crate::adapter::{Adapter, Operation};
use crate::spec::{Fault, Spec, SpecError, Values};

/// What holds for a game whatever its rules say. It needs a name, bots and a table.
pub trait Game: Send + Sync {
    /// The name after `--game`, and the prefix of every operation.
    fn name(&self) -> &str;

    /// The single requests that its table answers. By convention `NAME.legal` lists the moves.
    fn operations(&self) -> Vec<Operation> {
        Vec::new()
    }

    /// An outside program, with the operations that this game can derive from those that it offers.
    fn complete(&self, adapter: Box<dyn Adapter>) -> Box<dyn Adapter> {
        adapter
    }

    /// The operation that asks a bot for a move.
    fn move_op(&self) -> String {
        format!("{}.move", self.name())
    }

    /// Its own bots, the weakest first. A seating holds indices into this list.
    fn bots(&self) -> Vec<&str>;

    /// The faults that `--plant` and `mutants` can switch on in the engine and the bots.
    fn faults(&self) -> Vec<Fault> {
        Vec::new()
    }

    /// What the fuzz hopes to reach, as (group, name).
    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The Fluent source for a language such as `en`. Every message id starts with the game's name.
    fn messages(&self, _language: &str) -> Option<&'static str> {
        None
    }

    fn sampling(&self) -> Sampling {
        Sampling::NATIVE
    }

    /// Whether its moves are text in a notation that we know, where letter case and padding mean
    /// nothing. Otherwise they are JSON, to be left exactly as it is.
    fn has_notation(&self) -> bool {
        true
    }

    /// Of a game that is played on a live server.
    fn served(&self) -> Option<Served> {
        None
    }

    /// The keys of a record that give its first position.
    fn setup_keys(&self) -> &'static [&'static str] {
        &["state", "position", "attempts"]
    }

    /// Reads the rules. A value that the game cannot play is an error at its line.
    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError>;

    /// The same for one of its variants. `text` is that of a maker's own file, if `name` is a path.
    fn variant_table(
        &self,
        setting: &Setting<'_>,
        _name: &str,
        _text: Option<&str>,
    ) -> Result<Box<dyn Table>, SpecError> {
        self.table(setting)
    }

    /// The variants that `check` fuzzes, each at a table of its own.
    fn variants(&self, _spec: &Spec) -> Vec<String> {
        Vec::new()
    }

    /// How many hands `check` fuzzes at each table.
    fn check_hands(&self) -> u64 {
        10_000
    }

    /// Of the files that are in the game's own notation.
    fn extension(&self) -> Option<&'static str> {
        None
    }

    /// Reads a file in the game's own notation. `None` if the file is not of that kind.
    fn import<'a>(&self, _file: &'a str, _text: &'a str) -> Option<Imports<'a>> {
        None
    }

    /// Writes a replayed record, with its `legal` lists, in the game's own notation, if it has one.
    fn export(&self, _record: &Record) -> Option<String> {
        None
    }
}

/// How a live server can be played on.
#[derive(Clone, Copy)]
pub struct Served {
    /// Its clock is virtual, so a game takes no longer than its moves do.
    pub is_virtual: bool,
    /// How many games go on at once, unless that is one for each job.
    pub tables: Option<usize>,
}

/// The rules in force at a table.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub spec: &'a Spec,
    /// What the rules say. The reference reads these.
    pub values: &'a Values,
    /// The same, with whatever `--plant` changed. The engine and the bots read these.
    pub planted: &'a Values,
}

impl<'a> Setting<'a> {
    /// With nothing planted.
    pub fn plain(spec: &'a Spec, values: &'a Values) -> Self {
        Self {
            spec,
            values,
            planted: values,
        }
    }
}
