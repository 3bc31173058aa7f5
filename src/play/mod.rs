//! How any game is played and judged. The built-in ones are elsewhere.
//!
//! Learn [`Rules`] first, and then the [`Referee`], which holds one reading of them to another. A
//! [`Game`] reads the documents' values into a [`Table`], whose [`Dealer`] starts a referee for each
//! seed or record.

mod data;
mod dealer;
pub mod drawing;
mod game;
mod general;
pub mod language;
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
pub mod timeline;
pub mod walk;

pub mod proof;
pub mod study;
pub mod tree;

pub use crate::code::moves;
pub use data::{but_legal, changed_moves, headline, kind_of_move, scores_of, silent_bot};
pub use dealer::{Dealer, Origin, Purpose, Sampling};
pub use game::{Game, Served, Setting};
pub use general::{ENDLESS, GUESSED, GeneralCheck};
pub use line_up::{LineUp, Seating};
pub use phrase::{Argument, Phrase};
pub use picture::{Board, Face, Picture, Row, Square};
pub use playout::{Counting, Counts, Guess, Narration, Playout, Probe, Probing, Recording};
pub use record::{RECORD_FORMAT, Record, RecordedMove};
pub use referee::{Blame, Players, Referee, USUAL_MAX_MOVES};
pub use review::{Attempt, Consulted, Lapse, Noted, Review, Reviewed, Secrecy};
pub use rules::{Aspect, Reference, Rules, Turn, View};
pub use stop::{Breach, Exchange, Explanation, Party, Stop};
pub use table::Table;
#[cfg(feature = "builtin")]
pub use {
    playout::Reasoning,
    record::{Imported, Imports},
};
