//! Confidence intervals and tests. Every interval is at 95 %.
//!
//! The accumulators hold whole numbers, so a result does not depend on how work was split.

mod histogram;
mod interval;
mod rating;

pub use histogram::Histogram;
pub use interval::{Estimate, Sample, proportion};
pub use rating::{Hypotheses, Outcome, Scores, Sprt};

/// Adds one row of counters to another, place by place.
pub fn add_counts(counts: &mut [u64], more: &[u64]) {
    for (count, more) in counts.iter_mut().zip(more) {
        *count += more;
    }
}
