//! The preloaded clock, and the rulebook that `init --server` writes.

mod deaths;
mod preload;
mod rulebook;

use serde_json::Value;

/// The ids of the decisions that have `status` in a JSON report.
fn decisions_that<'a>(status: &str, report: &'a Value) -> Vec<&'a str> {
    let decisions = report["decisions"].as_array().expect("a list").iter();
    decisions
        .filter(|decision| decision["status"] == status)
        .filter_map(|decision| decision["id"].as_str())
        .collect()
}
