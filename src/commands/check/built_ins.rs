//! Which built-in games an example's operation may belong to.

use crate::adapter::Operation;
use crate::play::{self, Game};
use crate::spec::Spec;

/// The built-in games that are meant. Any other operation is the maker's, whatever its name.
pub struct BuiltIns(Vec<&'static dyn Game>);

impl BuiltIns {
    pub fn all() -> Self {
        Self(play::all().collect())
    }

    pub fn meant_by(spec: &Spec) -> Self {
        Self(
            play::all()
                .filter(|&game| play::is_ours(spec, game))
                .collect(),
        )
    }

    pub fn games(&self) -> impl Iterator<Item = &'static dyn Game> {
        self.0.iter().copied()
    }

    /// Whether the operation's name starts with that of one of these games.
    pub fn owns(&self, op: &str) -> bool {
        play::owner_of(op).is_some_and(|owner| self.games().any(|game| game.name() == owner.name()))
    }

    /// Whether the maker's operation has the name of a built-in game that is not meant.
    pub fn is_namesake(&self, op: &str) -> bool {
        play::owner_of(op).is_some() && !self.owns(op)
    }

    pub fn operation(&self, op: &str) -> Option<&'static Operation> {
        play::operation(op).filter(|_| self.owns(op))
    }
}
