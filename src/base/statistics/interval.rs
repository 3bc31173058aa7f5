//! Intervals for a proportion, a mean and a paired difference.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The share of a distribution that lies below the upper end of a 95 % interval.
pub(super) const UPPER_QUANTILE: f64 = 0.975;
/// The normal distribution's point at [`UPPER_QUANTILE`].
const Z: f64 = 1.959_963_984_540_054;
/// From this many values on, Student's t and [`Z`] agree to three decimals.
const LARGE_SAMPLE: u64 = 10_000;

/// A measured value and its 95 % confidence interval. What is unbounded or unmeasured is `null` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// What no observation gives.
    pub const UNMEASURED: Self = Self {
        value: f64::NAN,
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    pub fn is_measured(self) -> bool {
        !self.value.is_nan()
    }

    /// A value with no interval.
    pub fn unbounded(value: f64) -> Self {
        Self {
            value,
            low: f64::NEG_INFINITY,
            high: f64::INFINITY,
        }
    }

    #[cfg(any(test, feature = "builtin"))]
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The estimate on another scale. `rising` must keep the order of its inputs.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self {
            value: rising(self.value),
            low: rising(self.low),
            high: rising(self.high),
        }
    }

    /// A share as `38.7 % (37.5 to 39.9)`.
    pub fn percent(self, decimals: usize) -> String {
        self.map(|share| 100.0 * share).with_unit(decimals, " %")
    }

    /// As `16.2 (16.0 to 16.4)`.
    pub fn plain(self, decimals: usize) -> String {
        self.with_unit(decimals, "")
    }

    fn with_unit(self, decimals: usize, unit: &str) -> String {
        if !self.is_measured() {
            return "not measured".to_owned();
        }
        let [value, low, high] = [self.value, self.low, self.high].map(|number| {
            let is_nothing = number.abs() * 10_f64.powi(decimals as i32) < 0.5;
            format!("{:.decimals$}", if is_nothing { 0.0 } else { number })
        });
        format!("{value}{unit} ({low} to {high})")
    }
}

/// Wilson's score interval, which stays honest at 0 and at 100 %.
pub fn proportion(successes: u64, trials: u64) -> Estimate {
    match trials {
        0 => Estimate::UNMEASURED,
        _ => wilson(successes as f64 / trials as f64, trials as f64),
    }
}

/// Wilson's interval for the mean of `count` values that may lie anywhere from 0 to 1.
///
/// Each end allows for as many values at that extreme as chance could have kept out of the sample.
/// So values that are all alike give no certainty, and values that are 0 or 1 give [`proportion`].
pub(super) fn bounded_mean(mean: f64, variance: f64, count: u64) -> Estimate {
    // Values of 0 and of `height` have the same mean and variance.
    let least = |mean: f64| {
        if mean <= 0.0 {
            return 0.0;
        }
        let height = mean + variance / mean;
        height * wilson(mean / height, count as f64).low
    };
    Estimate {
        value: mean,
        low: least(mean),
        high: 1.0 - least(1.0 - mean),
    }
}

fn wilson(value: f64, count: f64) -> Estimate {
    let pull = Z * Z / count;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = Z * ((value * (1.0 - value) + pull / 4.0) / count).sqrt() / (1.0 + pull);
    Estimate {
        value,
        low: (centre - reach).clamp(0.0, value),
        high: (centre + reach).clamp(value, 1.0),
    }
}

/// Whole-number observations, reduced to what their mean and its interval need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    count: u64,
    sum: i128,
    sum_of_squares: i128,
}

impl Sample {
    pub fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.sum_of_squares += i128::from(value).pow(2);
    }

    /// Adds `after - before`, so that [`Self::mean`] is a paired difference.
    pub fn add_pair(&mut self, before: i64, after: i64) {
        self.add(after - before);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean, with Student's t interval.
    pub fn mean(&self) -> Estimate {
        let count = self.count as f64;
        let value = self.sum as f64 / count;
        if self.count < 2 {
            return Estimate::unbounded(value);
        }
        let reach = critical_value(self.count) * (self.variance() / (count - 1.0)).sqrt();
        Estimate {
            value,
            low: value - reach,
            high: value + reach,
        }
    }

    /// The mean of values that could have been anything from `least` to `most`. Student's interval
    /// is too narrow when nearly all are alike, so this one takes in [`bounded_mean`] too.
    pub fn mean_within(&self, least: f64, most: f64) -> Estimate {
        let (plain, width) = (self.mean(), most - least);
        if self.count == 0 || width <= 0.0 {
            return plain;
        }
        let (mean, variance) = (
            (plain.value - least) / width,
            self.variance() / width.powi(2),
        );
        let bounded = bounded_mean(mean, variance, self.count).map(|share| least + share * width);
        Estimate {
            value: plain.value,
            low: plain.low.min(bounded.low),
            high: plain.high.max(bounded.high),
        }
    }

    fn variance(&self) -> f64 {
        let spread = i128::from(self.count) * self.sum_of_squares - self.sum.pow(2);
        spread as f64 / (self.count as f64).powi(2)
    }
}

impl FromIterator<i64> for Sample {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

/// How many standard errors a 95 % interval reaches, for a mean of `count` values.
fn critical_value(count: u64) -> f64 {
    if count >= LARGE_SAMPLE {
        return Z;
    }
    StudentsT::new(0.0, 1.0, count as f64 - 1.0)
        .map_or(f64::INFINITY, |student| student.inverse_cdf(UPPER_QUANTILE))
}

#[cfg(test)]
mod tests {
    use super::*;

    // Expected values are SciPy's: `binomtest(..).proportion_ci(method="wilson")`, `ttest_rel`.
    #[test]
    fn wilson_matches_scipy() {
        assert_eq!(proportion(81, 263).plain(4), "0.3080 (0.2553 to 0.3662)");
        assert_eq!(proportion(0, 20).percent(2), "0.00 % (0.00 to 16.11)");
        assert_eq!(proportion(20, 20).percent(2), "100.00 % (83.89 to 100.00)");
    }

    #[test]
    fn a_paired_difference_matches_scipy() {
        let mut sample = Sample::default();
        for (before, after) in [(10, 12), (14, 15), (9, 13), (20, 19), (7, 11)] {
            sample.add_pair(before, after);
        }
        assert_eq!(sample.mean().plain(3), "2.000 (-0.634 to 4.634)");
    }

    #[test]
    fn values_that_are_all_alike_give_no_certainty() {
        let within = |value, least| Sample::from_iter([value; 20]).mean_within(least, 1.0);
        assert_eq!(within(1, 0.0).percent(2), "100.00 % (83.89 to 100.00)");
        assert_eq!(within(0, -1.0).percent(2), "0.00 % (-16.11 to 16.11)");
    }

    #[test]
    fn no_observation_is_not_zero() {
        assert_eq!(proportion(0, 0).percent(1), "not measured");
        assert_eq!(
            Sample::default().mean_within(0.0, 1.0).plain(1),
            "not measured"
        );
    }

    #[test]
    fn too_few_values_bound_nothing() {
        assert!(proportion(0, 0).contains(1.0));
        assert!(Sample::default().mean().contains(1e9));
        assert!(Sample::from_iter([3]).mean().contains(-1e9));
    }
}
