//! Bounds on rule code. `docs/rule-code.md` states each of them.

use std::time::Duration;

use crate::base::text::MIB;

pub const MAX_BLOCK_BYTES: usize = 64 << 10;
pub const MAX_CODE_BYTES: usize = MIB;
/// Levels of expressions and statements.
pub const MAX_NESTING: usize = 400;
/// Calls and turns of loops, in one call from the harness.
pub const MAX_STEPS: u64 = 20_000_000;
/// Mutants often loop without end, and there are hundreds to try.
pub const MAX_STEPS_OF_MUTANT: u64 = 1_000_000;
pub const MAX_MEMORY_BYTES: usize = 256 * MIB;
/// Well within the 2 MiB that a thread has.
pub const MAX_STACK_BYTES: usize = 768 << 10;
/// Steps do not measure the work of a built-in function, so a call has a time limit as well.
pub const MAX_CALL_TIME: Duration = Duration::from_secs(10);
pub const MAX_DRAWS: usize = 1_000_000;
pub const MAX_LOGGED_LINES: usize = 200;
