//! What comes with the program, as the core knows it. The command line and the API hand it over.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use crate::adapter::Operation;
use crate::play::Game;
use crate::play::language::Messages;
use crate::spec::{Defaults, Fault, SpecError, Values};

/// By default there is nothing, and every game and server is the maker's.
#[derive(Default)]
pub struct BuiltIns {
    pub documents: Defaults,
    /// Each record's path below `fixtures/pinned`, and what it holds.
    pub pinned: Vec<(PathBuf, &'static [u8])>,
    pub games: Vec<Arc<dyn Game>>,
    /// The game of most commands, where the documents are about several.
    pub usual_game: &'static str,
    /// Those of all the games.
    pub operations: Vec<Operation>,
    pub services: Vec<Service>,
    pub messages: Messages,
    pub server_faults: &'static [Fault],
    pub validate_server: Option<Validation>,
}

type Validation = fn(&Values) -> Result<(), SpecError>;

/// Operations that belong to no game, and that only this program answers.
pub struct Service {
    pub operations: &'static [&'static str],
    pub answer: fn(&Value) -> Result<Value, String>,
}

impl BuiltIns {
    pub fn game(&self, name: &str) -> Option<&Arc<dyn Game>> {
        self.games
            .iter()
            .find(|game| game.name().eq_ignore_ascii_case(name))
    }

    /// The game whose name an operation starts with.
    pub fn game_of(&self, op: &str) -> Option<&Arc<dyn Game>> {
        self.game(op.split_once('.')?.0)
    }

    pub fn service(&self, op: &str) -> Option<&Service> {
        self.services
            .iter()
            .find(|service| service.operations.contains(&op))
    }

    /// Every fault that can be planted in a game or in the server.
    pub fn faults(&self) -> Vec<Fault> {
        let of_games = self.games.iter().flat_map(|game| game.faults());
        of_games.chain(self.server_faults.iter().copied()).collect()
    }

    /// Refuses values that the server cannot start with.
    pub fn validate_server(&self, values: &Values) -> Result<(), SpecError> {
        self.validate_server
            .map_or(Ok(()), |validate| validate(values))
    }
}
