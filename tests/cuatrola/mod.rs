//! Cuatrola through the real commands, with a planted fault for each detector.

mod adoption;
mod check;
mod fuzz;
mod instruments;
mod replay;
mod requests;

use crate::support;

/// Our engine behind a pipe, made to force a lower trump.
fn undertrumping_engine() -> String {
    let engine = support::adapter("--set play.cannot-overtrump=must-trump");
    format!("--engine {}", shell_words::quote(&engine))
}
