//! What documents with no `game` block are about. They may be an edited copy of some of ours, or a
//! maker's own that happen to share a name or an id with ours. Nothing else guesses this.

use serde_json::Value;

use super::BuiltIns;
use crate::adapter::{Operation, op_of};
use crate::play::Game;
use crate::spec::{Decision, Spec};

/// A maker's own rulebook may share this many ids with ours.
const A_FEW_DECISIONS: usize = 20;

/// What a built-in game is to a project. Each role includes those between it and `Absent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// An operation with its name is the maker's own.
    Displaced,
    /// The documents say nothing of it.
    Absent,
    /// They give one of its decisions a value.
    Tuned,
    /// Their examples ask its operations.
    Asked,
    /// They hold most of its rulebook, so `check` fuzzes it.
    Ruled,
}

pub fn role(spec: &Spec, built_ins: &BuiltIns, game: &dyn Game) -> Role {
    if spec.holds_defaults {
        return Role::Ruled;
    }
    if spec.game.is_some() {
        return Role::Displaced;
    }
    let (name, defaults) = (game.name(), spec.defaults());
    let asks_about_it = |decision: &Decision| asks(decision, name).next().is_some();
    let is_shared = |own: &Decision| {
        asks_about_it(own) && defaults.decision(&own.id).is_some_and(asks_about_it)
    };
    // A wrong card is a slip in one of our requests. Other fields make it another request.
    let fits = |ask| Some(Operation::named(&built_ins.operations, op_of(ask))?.has_fields_of(ask));
    let requests = spec
        .decisions
        .iter()
        .flat_map(|decision| asks(decision, name));
    let (fitting, other): (Vec<_>, Vec<_>) = requests.filter_map(fits).partition(|&fits| fits);
    let is_tuned = |own: &Decision| {
        own.value.is_some()
            && own.examples.is_empty()
            && !own.has_code
            && is_asked_in(spec, &own.id, game)
    };
    if fitting.len() < other.len() && !spec.decisions.iter().any(is_shared) {
        Role::Displaced
    } else if fitting.len() + other.len() > 0 {
        match holds_rulebook(spec, name) {
            true => Role::Ruled,
            false => Role::Asked,
        }
    } else if spec.decisions.iter().any(is_tuned) {
        Role::Tuned
    } else {
        Role::Absent
    }
}

/// Whether a built-in decision's examples ask about a game. A maker's own decision may happen to
/// have the same id, and then its examples ask about something else.
pub fn is_asked_in(spec: &Spec, id: &str, game: &dyn Game) -> bool {
    spec.defaults().decision(id).is_some_and(|built_in| {
        let own = spec.decision(id).filter(|own| !own.examples.is_empty());
        asks(own.unwrap_or(built_in), game.name()).next().is_some()
    })
}

/// Whether the documents are the built-in ones, or an edited copy of some of them.
pub fn is_mostly_copied(spec: &Spec) -> bool {
    let is_copied = |own: &&Decision| spec.fallback.spec().decision(&own.id).is_some();
    let copied = spec.decisions.iter().filter(is_copied).count();
    spec.path.is_none() || (copied > A_FEW_DECISIONS && 2 * copied > spec.decisions.len())
}

fn holds_rulebook(spec: &Spec, game: &str) -> bool {
    let document = format!("{game}.md");
    let built_in = spec.defaults().decisions.iter();
    let rulebook = built_in.filter(|decision| decision.file.ends_with(&document));
    let (present, absent): (Vec<_>, Vec<_>) =
        rulebook.partition(|decision| spec.decision(&decision.id).is_some());
    present.len() > absent.len()
}

/// The requests of a decision's examples that bear this game's name.
fn asks<'a>(decision: &'a Decision, game: &'a str) -> impl Iterator<Item = &'a Value> {
    let asks = decision.examples.iter().map(|example| &example.ask);
    asks.filter(move |ask| op_of(ask).split('.').next() == Some(game))
}
