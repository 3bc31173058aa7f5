//! Rule code: the `js rule` and `ts rule` blocks of a document, run in QuickJS.
//!
//! A [`Script`] is the compiled code, which threads share. A [`Machine`] runs it on one thread,
//! under some values. `docs/rule-code.md` is the maker's manual.

mod blame;
mod chance;
mod choices;
mod compile;
mod coverage;
mod error;
mod evidence;
mod examples;
mod follow;
mod guide;
pub mod lead;
mod limits;
mod logged;
mod machine;
pub mod moves;
mod rule_code;
mod runtime;
mod script;
mod switches;
pub mod table;
mod testimony;
#[cfg(test)]
mod tests;
mod watchdog;
mod witness;

pub use rule_code::{CodeCoverage, Exercised, MissedBranch, RuleCode};
pub use {
    blame::{Change, Suspects},
    choices::{Choices, Walk, estimate_outcomes, shrink_choices},
    coverage::Coverage,
    error::CodeError,
    evidence::{Claim, Evidence, Tally},
    examples::TRY,
    follow::{Claims, Difference, Disagreement, Mismatch, Moment, Step, show_differences},
    guide::{Attention, Guide, Leap, Manner, Nearest, Node},
    lead::Answers,
    logged::ToldOutcome,
    machine::{Exclusion, Machine, Reason, RuleKind},
    runtime::{Position, Reading, Readings, Signal},
    script::{Origin, Script},
    witness::{Account, Witness},
};
