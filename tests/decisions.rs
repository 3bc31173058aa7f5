//! One test for each decision in `spec/`, named by its id. A new decision needs no Rust.
//!
//! One run of `check` takes all the decisions that the filter leaves, and each test reads its own.

#[path = "support/binary.rs"]
mod binary;

use std::process::{ExitCode, Output};
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let listed = renuncio(&["list", "--format", "json"]);
    assert!(listed.status.success(), "{}", printed(&listed));
    let ids: Vec<String> = decisions(&listed)
        .iter()
        .map(|decision| decision["id"].as_str().expect("an id").to_owned())
        .collect();
    assert!(!ids.is_empty(), "no decision is listed");

    let mut chosen = ids.clone();
    chosen.retain(|id| !arguments.is_filtered_out(&Trial::test(id, || Ok(()))));
    let check = Arc::new(LazyLock::new(move || Check::run(&chosen)));
    let trials = ids.into_iter().map(|id| {
        let check = Arc::clone(&check);
        Trial::test(id.clone(), move || check.verdict(&id))
    });
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}

struct Check {
    output: Output,
    decisions: Vec<Value>,
}

impl Check {
    fn run(ids: &[String]) -> Self {
        let mut args = vec!["check", "--format", "json"];
        args.extend(ids.iter().flat_map(|id| ["--only", id]));
        let output = renuncio(&args);
        Self {
            decisions: decisions(&output),
            output,
        }
    }

    /// A decision that was skipped, untested or left out of the report has not passed.
    fn verdict(&self, id: &str) -> Result<(), Failed> {
        let passed = |decision: &Value| decision["status"] == "pass";
        let own = self.decisions.iter().find(|decision| decision["id"] == id);
        // A run may fail with no decision to blame, and then none has passed.
        let is_unexplained = !self.output.status.success() && self.decisions.iter().all(passed);
        if own.is_some_and(passed) && !is_unexplained {
            return Ok(());
        }
        // The text report is the one that a person can read.
        Err(printed(&renuncio(&["check", "--only", id])).into())
    }
}

fn renuncio(args: &[&str]) -> Output {
    binary::command(args).output().expect("the binary starts")
}

/// Those of a JSON report, and none if the command gave no report.
fn decisions(output: &Output) -> Vec<Value> {
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    report["decisions"].as_array().cloned().unwrap_or_default()
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}
