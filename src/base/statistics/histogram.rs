//! Counts of whole numbers, and the median that they give.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::interval::{Estimate, UPPER_QUANTILE};

/// How often each value was seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    pub fn add(&mut self, value: u64) {
        *self.0.entry(value).or_default() += 1;
    }

    /// Each value seen, rising, with its count.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn largest(&self) -> Option<u64> {
        self.0.keys().next_back().copied()
    }

    /// The median, between two order statistics: this interval assumes no distribution.
    pub fn median(&self) -> Estimate {
        let total = self.total();
        let value = (self.at_rank(total.div_ceil(2)) + self.at_rank(total / 2 + 1)) / 2.0;
        match lower_rank(total) {
            0 => Estimate::unbounded(value),
            rank => Estimate {
                value,
                low: self.at_rank(rank),
                high: self.at_rank(total + 1 - rank),
            },
        }
    }

    /// The value in place `rank`, counted from 1, of the sorted observations.
    fn at_rank(&self, rank: u64) -> f64 {
        let mut seen = 0;
        self.counts()
            .find(|&(_, count)| {
                seen += count;
                seen >= rank
            })
            .map_or(0.0, |(value, _)| value as f64)
    }
}

/// The highest rank that lies above the true median at most 2.5 % of the time; 0 if none does.
fn lower_rank(total: u64) -> u64 {
    let below_median = Binomial::new(0.5, total).expect("one half is a probability");
    (0..=total / 2)
        .rev()
        .find(|&count| below_median.cdf(count) <= 1.0 - UPPER_QUANTILE)
        .map_or(0, |count| count + 1)
}

impl FromIterator<u64> for Histogram {
    fn from_iter<I: IntoIterator<Item = u64>>(values: I) -> Self {
        let mut histogram = Self::default();
        values.into_iter().for_each(|value| histogram.add(value));
        histogram
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Expected ranks are those of SciPy's `quantile_test(..).confidence_interval()`.
    #[test]
    fn the_median_interval_matches_scipy() {
        let median = |last| Histogram::from_iter(1..=last).median().plain(1);
        assert_eq!(median(100), "50.5 (40.0 to 61.0)");
        assert_eq!(median(365), "183.0 (164.0 to 202.0)");
        assert_eq!(median(6), "3.5 (1.0 to 6.0)");
        assert_eq!(median(5), "3.0 (-inf to inf)");
    }

    #[test]
    fn repeated_values_keep_their_weight() {
        let histogram = Histogram::from_iter([2, 2, 2, 2, 7, 9]);
        assert_eq!(histogram.median().value, 2.0);
        assert_eq!((histogram.total(), histogram.largest()), (6, Some(9)));
    }
}
