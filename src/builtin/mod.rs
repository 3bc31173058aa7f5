//! The four games, their server, its simulation, and their own commands and reports.

mod by_card;
mod files;
mod sets;
#[cfg(test)]
mod testing;

pub mod checkers;
pub mod cuatrola;
pub mod escoba;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
pub mod online;
pub mod parts;
pub mod reports;
#[cfg(feature = "server")]
pub mod server;
pub mod shedding;
#[cfg(feature = "server")]
pub mod simulation;
pub mod spanish;
pub mod translations;

use std::sync::Arc;

pub use self::files::Files;
use crate::play::Game;
use crate::play::language::Messages;
use crate::project::{BuiltIns, Service};
use crate::spec::Defaults;

/// One line for each game.
pub fn games() -> Vec<Arc<dyn Game>> {
    [
        cuatrola::game(),
        checkers::game(),
        escoba::game(),
        shedding::game(),
    ]
    .into_iter()
    .flatten()
    .map(|game| Arc::new(Shim(game)) as _)
    .collect()
}

/// All of this folder, as the core knows it.
pub fn built_ins(files: Files) -> BuiltIns {
    let games = games();
    BuiltIns {
        documents: Defaults::new(files.documents),
        pinned: files.pinned,
        usual_game: "cuatrola",
        operations: games.iter().flat_map(|game| game.operations()).collect(),
        messages: Messages::of(&games),
        games,
        services: vec![Service {
            operations: &translations::OPERATIONS,
            answer: translations::answer,
        }],
        server_faults: online::FAULTS,
        validate_server: Some(online::validate),
    }
}

/// For a caller that has no files of its own to give.
pub fn of_library() -> &'static BuiltIns {
    static ALL: std::sync::LazyLock<BuiltIns> =
        std::sync::LazyLock::new(|| built_ins(Files::of_library()));
    &ALL
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_documents_hold_nothing_that_is_not_read() {
        let spec = super::of_library().documents.spec();
        assert!(spec.decision("play.cannot-overtrump").is_some());
        let said = [&spec.unrun[..], &spec.warnings].concat();
        assert!(said.is_empty(), "{said:?}");
    }
}

// SHIM
#[cfg(test)]
impl crate::spec::Spec {
    pub fn embedded() -> &'static Self {
        of_library().documents.spec()
    }
}
struct Shim(&'static dyn Game);
impl Game for Shim {
    fn name(&self) -> &str {
        self.0.name()
    }
    fn operations(&self) -> Vec<crate::adapter::Operation> {
        self.0.operations()
    }
    fn bots(&self) -> Vec<&str> {
        self.0.bots()
    }
    fn faults(&self) -> Vec<crate::spec::Fault> {
        self.0.faults()
    }
    fn coverage(&self) -> &'static [(&'static str, &'static str)] {
        self.0.coverage()
    }
    fn messages(&self, l: &str) -> Option<&'static str> {
        self.0.messages(l)
    }
    fn table(
        &self,
        s: &crate::play::Setting<'_>,
    ) -> Result<Box<dyn crate::play::Table>, crate::spec::SpecError> {
        self.0.table(s)
    }
    fn variants(&self, s: &crate::spec::Spec) -> Vec<String> {
        self.0.variants(s)
    }
    fn check_hands(&self) -> u64 {
        self.0.check_hands()
    }
    fn import<'a>(&self, f: &'a str, t: &'a str) -> Option<crate::play::Imports<'a>> {
        self.0.import(f, t)
    }
    fn export(&self, r: &crate::play::Record) -> Option<String> {
        self.0.export(r)
    }
    fn extension(&self) -> Option<&'static str> {
        (self.name() == "checkers").then_some("pdn")
    }
    fn complete(&self, a: Box<dyn crate::adapter::Adapter>) -> Box<dyn crate::adapter::Adapter> {
        if self.name() == "cuatrola" {
            by_card::with_legal(a)
        } else {
            a
        }
    }
    fn setup_keys(&self) -> &'static [&'static str] {
        match self.name() {
            "cuatrola" => &[
                "hand",
                "dealer",
                "trump",
                "trump_card",
                "target",
                "score",
                "hands",
            ],
            "checkers" => &["fen", "quiet", "tags"],
            "escoba" => &[
                "players",
                "dealer",
                "hands",
                "table",
                "stock",
                "score",
                "hands_played",
            ],
            "shedding" => &["players", "hands", "top", "stock", "reshuffles"],
            _ => &[],
        }
    }
}
