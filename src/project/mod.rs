//! Decides once which game, owner and programs a run is about.

pub mod choice;
pub mod fixtures;
pub mod harness;
pub mod own_tests;
