//! Checkers through the command line.

mod perft;
mod play;
mod records;
