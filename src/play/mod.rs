//! The games, and the traits through which the harness knows them.
//!
//! Nothing here does I/O or reads a clock or a global source of chance. Learn [`Rules`] first, and
//! then the [`Referee`], which holds one reading of them to another. A [`Game`] reads the documents'
//! values into a [`Table`], whose [`Dealer`] starts a referee for each seed or record.

mod data;
mod dealer;
pub mod drawing;
mod game;
mod general;
mod line_up;
pub mod own;
mod phrase;
mod picture;
mod playout;
mod record;
pub mod records;
mod referee;
mod review;
mod rules;
pub mod sample;
mod stop;
mod table;
pub mod walk;

pub mod proof;
pub mod study;
pub mod tree;

pub use data::{Contrast, but_legal, changed_moves, headline, kind_of_move, scores_of, silent_bot};
pub use dealer::{Dealer, Origin, Purpose, Sampling};
pub use game::{Game, Setting};
pub use general::{ENDLESS, GeneralCheck};
pub use line_up::{LineUp, Seating};
pub use phrase::{Argument, Phrase};
pub use picture::{Board, Face, Picture, Row, Square};
pub use playout::{Counting, Counts, Narration, Playout, Probe, Probing, Reasoning, Recording};
pub use record::{Imported, Imports, RECORD_FORMAT, Record, RecordedMove};
pub use referee::{Blame, Players, Referee, USUAL_MAX_MOVES};
pub use review::{Attempt, Consulted, Lapse, Noted, Review, Reviewed, Secrecy};
pub use rules::{Aspect, Listed, Reference, Rules, Turn, View};
pub use stop::{Breach, Exchange, Explanation, Party, Stop};
pub use table::Table;

use crate::adapter::{Operation, op_of};
use crate::builtin::{checkers, cuatrola, escoba, shedding};
use crate::spec::{Decision, Spec};

/// The built-in games: one line for each.
pub fn all() -> impl Iterator<Item = &'static dyn Game> {
    [
        cuatrola::game(),
        checkers::game(),
        escoba::game(),
        shedding::game(),
    ]
    .into_iter()
    .flatten()
}

pub fn named(name: &str) -> Option<&'static dyn Game> {
    all().find(|game| game.name().eq_ignore_ascii_case(name))
}

/// The game that an operation such as `cuatrola.legal` belongs to.
pub fn owner_of(op: &str) -> Option<&'static dyn Game> {
    named(op.split_once('.')?.0)
}

/// Whether a game plays by a built-in decision: whether its examples ask about that game. A maker's
/// own game may happen to use the same id, and then its examples ask about something else.
pub fn plays_by(game: &dyn Game, spec: &Spec, id: &str) -> bool {
    let Some(built_in) = spec.defaults().decision(id) else {
        return false;
    };
    let own = spec.decision(id).filter(|own| !own.examples.is_empty());
    let examples = own.unwrap_or(built_in).examples.iter();
    let mut owners = examples.filter_map(|example| owner_of(op_of(&example.ask)));
    owners.any(|owner| owner.name() == game.name()) && is_ours(spec, game)
}

pub fn ruled_by(spec: &Spec, id: &str) -> impl Iterator<Item = &'static dyn Game> {
    all().filter(move |&game| plays_by(game, spec, id))
}

/// The description of an operation of any registered game.
pub fn operation(op: &str) -> Option<&'static Operation> {
    static OPERATIONS: std::sync::LazyLock<Vec<Operation>> =
        std::sync::LazyLock::new(|| all().flat_map(|game| game.operations()).collect());
    OPERATIONS.iter().find(|operation| operation.name == op)
}

/// The requests of a decision's examples that bear this game's name.
fn asks<'a>(decision: &'a Decision, game: &'a str) -> impl Iterator<Item = &'a serde_json::Value> {
    let asks = decision.examples.iter().map(|example| &example.ask);
    asks.filter(move |ask| op_of(ask).split('.').next() == Some(game))
}

/// Whether an operation such as `checkers.legal` means this built-in game in these documents. It is
/// the maker's own if they name a game, or if most of their requests are not of our shape.
pub fn is_ours(spec: &Spec, game: &dyn Game) -> bool {
    let (name, defaults) = (game.name(), spec.defaults());
    if std::ptr::eq(spec, defaults) || spec.game.is_some() {
        return std::ptr::eq(spec, defaults);
    }
    let asks_about_it = |decision: &Decision| asks(decision, name).next().is_some();
    let is_shared = |own: &Decision| {
        asks_about_it(own) && defaults.decision(&own.id).is_some_and(asks_about_it)
    };
    // A wrong card is a slip in one of our requests. Other fields make it another request.
    let lacks_field = |cause: String| cause.contains("missing field");
    let fits =
        |ask| operation(op_of(ask)).map(|known| !(known.tidy_request)(ask).is_err_and(lacks_field));
    let balance = |fits: bool| if fits { 1 } else { -1 };
    spec.decisions.iter().any(is_shared) || {
        let requests = spec
            .decisions
            .iter()
            .flat_map(|decision| asks(decision, name));
        requests.filter_map(fits).map(balance).sum::<i64>() >= 0
    }
}

/// Whether some example asks about this built-in game.
pub fn is_mentioned(spec: &Spec, game: &str) -> bool {
    let mut requests = spec
        .decisions
        .iter()
        .flat_map(|decision| asks(decision, game));
    requests.any(|ask| operation(op_of(ask)).is_some())
        && named(game).is_some_and(|game| is_ours(spec, game))
}

/// Whether the documents are about this built-in game: they ask about it, or only change its values.
pub fn is_subject_of(spec: &Spec, game: &dyn Game) -> bool {
    let changes_value = |own: &Decision| {
        own.value.is_some()
            && own.examples.is_empty()
            && !own.has_code
            && plays_by(game, spec, &own.id)
    };
    std::ptr::eq(spec, spec.defaults())
        || is_mentioned(spec, game.name())
        || (spec.game.is_none() && spec.decisions.iter().any(changes_value))
}
