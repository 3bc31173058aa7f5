//! Decides once which game, owner and programs a run is about.
//!
//! A [`Project`] is the documents, with the [`Role`] of each built-in game in them and the [`Owner`]
//! of each decision, test and operation. A [`Harness`] adds the values and the programs of one run.

mod built_ins;
mod choice;
pub mod fixtures;
mod focus;
mod guess;
mod harness;
pub mod logs;
mod native;
mod plant;
mod validate;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

pub use self::built_ins::BuiltIns;
#[cfg(feature = "builtin")]
pub use self::built_ins::Service;
pub use self::choice::GameChoice;
pub use self::focus::Focus;
pub use self::guess::Role;
pub use self::harness::{Harness, Notify, Rerun};
pub use self::native::NativeAdapter;
pub use self::validate::refuse_slips;
use crate::adapter::{Operation, op_of};
use crate::play::Game;
use crate::spec::{Decision, Example, Spec, SpecError, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Maker,
    /// A built-in game.
    Game,
    /// The built-in server.
    Server,
    /// It came with this program, and no game or server plays by it.
    Program,
}

pub struct Project {
    pub spec: Spec,
    pub built_ins: &'static BuiltIns,
    /// In the order of the built-in games.
    roles: Vec<Role>,
    /// By each decision's id, as it is written.
    owners: HashMap<String, Owner>,
}

impl Project {
    /// The document or folder at `path`; with none, `./spec`, or else the built-in documents.
    pub fn load(path: Option<&Path>, built_ins: &'static BuiltIns) -> Result<Self, SpecError> {
        Ok(Self::new(
            Spec::load(path, &built_ins.documents)?,
            built_ins,
        ))
    }

    pub fn new(spec: Spec, built_ins: &'static BuiltIns) -> Self {
        let role = |game: &Arc<dyn Game>| guess::role(&spec, built_ins, &**game);
        let mut project = Self {
            roles: built_ins.games.iter().map(role).collect(),
            spec,
            built_ins,
            owners: HashMap::new(),
        };
        let owned = |decision: &Decision| (decision.id.clone(), project.decide_owner(decision));
        project.owners = project.spec.decisions.iter().map(owned).collect();
        project
    }

    fn decide_owner(&self, decision: &Decision) -> Owner {
        let ours = self.spec.defaults().decision(&decision.id);
        let copied = ours.filter(|_| self.spec.game.is_none());
        let mut games = self.games_ruled_by(&decision.id);
        if copied.is_some_and(|ours| !ours.scenarios.is_empty() && !decision.scenarios.is_empty()) {
            Owner::Server
        } else if games.any(|game| self.role(game.name()) >= Role::Tuned) {
            Owner::Game
        } else if copied.is_some_and(|ours| ours.wording() == decision.wording()) {
            Owner::Program
        } else {
            Owner::Maker
        }
    }

    /// Of the built-in game of this name. Any other name is the maker's.
    pub fn role(&self, game: &str) -> Role {
        let mut games = self.built_ins.games.iter();
        let place = games.position(|known| known.name().eq_ignore_ascii_case(game));
        place.map_or(Role::Displaced, |place| self.roles[place])
    }

    /// The built-in games that have at least this role.
    pub fn games(&self, least: Role) -> impl Iterator<Item = &'static Arc<dyn Game>> {
        let games = self.built_ins.games.iter().zip(&self.roles);
        games.filter_map(move |(game, &role)| (role >= least).then_some(game))
    }

    /// The built-in games that would play by a decision.
    pub fn games_ruled_by(&self, id: &str) -> impl Iterator<Item = &'static Arc<dyn Game>> {
        let games = self.games(Role::Absent);
        games.filter(move |game| guess::is_asked_in(&self.spec, id, &***game))
    }

    /// The ids of a built-in game's decisions, and the documents that say what values they may take.
    pub fn rulebook(&self, game: &dyn Game) -> (&Spec, Vec<&String>) {
        let spec = match self.role(game.name()) >= Role::Tuned {
            true => &self.spec,
            false => self.spec.defaults(),
        };
        let ids = spec.defaults().decisions.iter().map(|ours| &ours.id);
        (
            spec,
            ids.filter(|id| guess::is_asked_in(spec, id, game))
                .collect(),
        )
    }

    /// The built-in decisions of a game, each as these documents have it if they do.
    pub fn decisions_of(&self, game: &dyn Game) -> Vec<&Decision> {
        let ids = self.spec.defaults().decisions.iter().map(|ours| &ours.id);
        ids.filter(|id| {
            self.games_ruled_by(id)
                .any(|ruled| ruled.name() == game.name())
        })
        .filter_map(|id| self.decision(id))
        .collect()
    }

    /// Of the game that the documents are about.
    pub fn game_owner(&self) -> Owner {
        self.games(Role::Tuned)
            .next()
            .map_or(Owner::Maker, |_| Owner::Game)
    }

    /// Of the server that the documents are about.
    pub fn server_owner(&self) -> Owner {
        match guess::is_mostly_copied(&self.spec) {
            true => Owner::Server,
            false => Owner::Maker,
        }
    }

    /// A decision of these documents, or else of the built-in ones that they fall back on.
    pub fn decision(&self, id: &str) -> Option<&Decision> {
        self.spec
            .decision(id)
            .or_else(|| self.spec.defaults().decision(id))
    }

    /// Of a decision. One that the documents lack can only have come with this program.
    pub fn owner(&self, id: &str) -> Owner {
        let written = self.spec.decision(id);
        written.map_or(Owner::Program, |decision| self.owners[&decision.id])
    }

    /// A decision's value in force. A maker's that has none does not get that of our namesake.
    pub fn value<'v>(&self, values: &'v Values, id: &str) -> Option<&'v Value> {
        let has_none = self
            .spec
            .decision(id)
            .is_some_and(|own| own.value.is_none());
        values
            .get(id)
            .filter(|_| !has_none || self.owner(id) != Owner::Maker)
    }

    pub fn operation_owner(&self, op: &str) -> Owner {
        match (self.operation(op), self.built_ins.service(op)) {
            (Some(_), _) => Owner::Game,
            (_, Some(_)) => Owner::Program,
            _ => Owner::Maker,
        }
    }

    /// The description of an operation, if it is a built-in game's.
    pub fn operation(&self, op: &str) -> Option<&'static Operation> {
        Operation::named(&self.built_ins.operations, op).filter(|_| self.game_of(op).is_some())
    }

    /// The built-in game that an operation is named after, whether or not that has it.
    fn game_of(&self, op: &str) -> Option<&'static Arc<dyn Game>> {
        let game = self.built_ins.game_of(op);
        game.filter(|game| self.role(game.name()) >= Role::Absent)
    }

    /// Who wrote an example of this decision, or a saved case.
    pub fn example_owner(&self, id: &str, example: &Example) -> Owner {
        let built_in = self.spec.defaults().decision(id);
        let mut ours = built_in.into_iter().flat_map(|decision| &decision.examples);
        match example.node {
            None => self.operation_owner(op_of(&example.ask)),
            Some(_) if ours.any(|ours| ours.ask == example.ask) => Owner::Program,
            Some(_) => Owner::Maker,
        }
    }

    /// Who wrote the scenario or the watch at this line of a decision.
    pub fn scenario_owner(&self, id: &str, line: usize) -> Owner {
        let both = self
            .spec
            .decision(id)
            .zip(self.spec.defaults().decision(id));
        let is_copy = both.is_some_and(|(written, ours)| {
            match written
                .scenarios
                .iter()
                .find(|scenario| scenario.line == line)
            {
                Some(scenario) => (ours.scenarios.iter())
                    .any(|ours| ours.node.to_json() == scenario.node.to_json()),
                None => written.wording() == ours.wording(),
            }
        });
        if is_copy { Owner::Server } else { Owner::Maker }
    }

    /// An error that comes of taking the documents for a built-in game's. Where that was only a
    /// guess, it says how to correct us.
    pub fn with_advice(&self, game: &str, mut error: SpecError) -> SpecError {
        if (Role::Absent..Role::Ruled).contains(&self.role(game)) {
            error.cause += &format!(
                "; this was read as the built-in {game}: if the game is your own, add a block `game: NAME`"
            );
        }
        error
    }
}
