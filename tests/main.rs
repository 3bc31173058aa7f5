//! The tests that run the real binary. They are one program, so that it is linked only once.
//!
//! `decisions.rs` and `own_game/` stand apart, since each needs a `main` of its own.

mod support;

mod adapters;
mod audit;
mod cards;
mod checkers;
mod checking;
mod clock;
mod code;
mod cuatrola;
mod documents;
mod games;
mod layers;
mod live;
mod measuring;
mod records;
mod reports;
mod scenarios;
mod seeded;
mod server;
mod shapes;
mod table;
mod varies;
