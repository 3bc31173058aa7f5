//! A conformance harness for the rules, bots and servers of card and board games.
//!
//! Most of Renuncio is the `renuncio` command. This library runs its `check` from a Rust test.
//!
#![doc = include_str!("../docs/rust-api.md")]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod adapter;
mod api;
mod base;
#[cfg(feature = "builtin")]
mod builtin;
mod cli;
mod code;
mod commands;
mod drive;
mod finding;
mod play;
mod project;
mod report;
mod spec;

// Only a feature of it is needed: the cryptography for `wss://` servers.
use rustls as _;
// Only the binary chooses an allocator.
#[cfg(feature = "cli")]
use mimalloc as _;

pub use api::{Engine, Game, Report};
pub use base::error::Error;
#[cfg(all(feature = "builtin", any(test, fuzzing)))]
#[doc(hidden)]
pub use builtin::fuzzing;
#[doc(hidden)]
pub use cli::run_command_line;
