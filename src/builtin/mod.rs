//! The four games, their server, its simulation, and their own commands and reports.

mod card_game;
mod chance;
mod files;
mod sets;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod values;

pub mod checkers;
pub mod cuatrola;
pub mod escoba;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod listed;
pub mod online;
pub mod parts;
pub mod reports;
pub mod server;
pub mod shedding;
pub mod simulation;
pub mod spanish;
pub mod translations;

use std::sync::Arc;

pub use self::files::Files;
use crate::play::Game;
use crate::play::language::Messages;
use crate::project::{BuiltIns, Service};
use crate::spec::Defaults;

/// The built-in games.
pub fn games() -> Vec<Arc<dyn Game>> {
    vec![
        Arc::new(cuatrola::Cuatrola),
        Arc::new(checkers::Checkers),
        Arc::new(escoba::GAME),
        Arc::new(shedding::GAME),
    ]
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
fn documents() -> &'static crate::spec::Spec {
    of_library().documents.spec()
}
