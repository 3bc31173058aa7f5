//! The reports of `stats`.

mod play;

pub use play::PlayReport;

use super::Chart;
use crate::base::statistics::{Estimate, Histogram};

const MOST_BINS: u64 = 12;

/// The first cells of a row of CSV. An unbounded end is empty.
pub fn data_cells(name: &str, estimate: Estimate, trials: u64) -> [String; 5] {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(data_number);
    [name.to_owned(), value, low, high, trials.to_string()]
}

pub fn data_number(value: f64) -> String {
    match value.is_finite() {
        true => ((value * 1e6).round() / 1e6).to_string(),
        false => String::new(),
    }
}

/// Bins of equal width, from the least value seen to the greatest.
pub fn binned(title: String, histogram: &Histogram) -> Chart {
    let least = histogram.counts().next().map_or(0, |(value, _)| value);
    let span = histogram.largest().unwrap_or(0) + 1 - least;
    let width = span.div_ceil(MOST_BINS);
    let bins = (0..span.div_ceil(width)).map(|bin| {
        let (low, high) = (least + bin * width, least + (bin + 1) * width - 1);
        let inside = histogram
            .counts()
            .filter(|(value, _)| (low..=high).contains(value));
        let label = if width == 1 {
            low.to_string()
        } else {
            format!("{low}-{high}")
        };
        (label, inside.map(|(_, count)| count).sum())
    });
    Chart::counts(title, bins)
}
