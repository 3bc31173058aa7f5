//! `perft`: counts the move sequences of one length, and finds the first position that is wrong.
//!
//! Any game can be counted from a [`deal`]. One that has a [`tree`] is counted far faster there.

pub mod deal;
pub mod tree;

use serde::Serialize;

/// The leaves below one of the first moves.
#[derive(Serialize)]
pub struct Branch<Move> {
    #[serde(rename = "move")]
    pub played: Move,
    pub nodes: u64,
}
