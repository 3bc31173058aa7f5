//! The work behind each command. Nothing here prints.

pub mod arena;
pub mod audit;
pub mod check;
pub mod comparison;
pub mod decision_tests;
pub mod forecast;
pub mod fuzz;
pub mod init;
pub mod inputs;
pub mod measuring;
pub mod merge;
pub mod mutants;
pub mod perft;
pub mod prove;
pub mod replay;
pub mod stats;
