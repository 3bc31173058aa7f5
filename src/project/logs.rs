//! Files that hold none of our records: a built-in game's notation, or the log of a maker's game.

use std::sync::Arc;

use serde_json::json;

use super::{Harness, Role};
use crate::adapter::{Adapter, Program, protocol, refusal};
use crate::base::error::Error;
use crate::play::own::UNNAMED;
use crate::play::records::{self, Entry, JsonRecord};
use crate::play::{Game, Party, Stop, headline};

impl Harness<'_> {
    /// The built-in games in whose notation a file may be. A maker's own game keeps them out, as its
    /// logs may look alike.
    pub fn notations(&self) -> Vec<Arc<dyn Game>> {
        let has_own = self.own_game(None, None).is_ok_and(|own| own.is_some());
        let offers = self.engine.as_ref().and_then(Program::offers);
        let is_meant = |game: &&Arc<dyn Game>| {
            let is_played = |offers: &crate::adapter::Offers| {
                game.operations().iter().any(|known| offers.has(known.name))
            };
            !has_own
                || self.project.role(game.name()) >= Role::Tuned
                || offers.is_some_and(is_played)
        };
        let games = self.project.games(Role::Absent);
        games.filter(is_meant).cloned().collect()
    }
}

/// Has an engine's `read` turn logs into records.
pub struct LogReader {
    engine: Program,
    game: String,
    /// Started by the first log.
    adapter: Option<Box<dyn Adapter>>,
}

impl LogReader {
    /// None unless the engine offers that.
    pub fn of(harness: &Harness<'_>, game: Option<&str>) -> Option<Self> {
        let engine = harness.engine.as_ref()?;
        let declared = harness.spec.game.as_ref().map(|game| game.name.as_str());
        engine.offers()?.has(protocol::READ).then(|| Self {
            engine: engine.clone(),
            game: declared.or(game).unwrap_or(UNNAMED).to_owned(),
            adapter: None,
        })
    }

    /// The records as JSON lines, or why the engine finds none.
    pub fn read(&mut self, file: &str, text: &str) -> Result<Result<String, String>, Error> {
        // A parser may take it for a game with no moves, which would pass.
        if text.trim().is_empty() {
            return Ok(Err("it is empty".to_owned()));
        }
        let failed =
            |stop: Stop| Error::new(format!("while `read` had {file}, {}", stop.into_error()));
        let adapter = match &mut self.adapter {
            Some(adapter) => adapter,
            none => {
                let started = self.engine.start();
                none.insert(started.map_err(|error| failed(Stop::of_start(Party::Engine, error)))?)
            }
        };
        let text = text.replace("\r\n", "\n");
        let request = json!({"op": protocol::READ, "game": self.game, "text": text});
        let reply = adapter
            .ask(&request)
            .map_err(|trouble| failed(trouble.into()))?;
        let records = reply["records"].as_array().map_or(&[][..], Vec::as_slice);
        Ok(match refusal(&reply) {
            Some(_) => Err(format!(
                "the adapter's `read` refuses it: {}",
                headline(&reply["error"])
            )),
            None if records.is_empty() => {
                Err("the adapter's `read` finds no game in it".to_owned())
            }
            None => Ok(records.iter().map(|record| format!("{record}\n")).collect()),
        })
    }
}

/// Whether a file has a record of ours or a saved case. A game's own log may have `moves` too, but
/// then gives no start in our words.
pub fn holds_ours(file: &str, text: &str) -> bool {
    let has_start = |json: &JsonRecord| {
        let mut keys = ["format", "seed", "position", "state", "ask"].into_iter();
        keys.any(|key| json.fields.contains_key(key))
    };
    records::entries(file, text, &[]).any(|entry: Entry| entry.json().is_some_and(has_start))
}
