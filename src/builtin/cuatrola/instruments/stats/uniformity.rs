//! Pearson's chi-square test.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ChiSquare {
    pub statistic: f64,
    pub degrees_of_freedom: u64,
    /// The chance of a statistic at least this large from a uniform source.
    pub p_value: f64,
}

impl ChiSquare {
    /// Tests the counts of (item, place) over many shuffles of `size` items.
    ///
    /// One shuffle fills each row and each column once, so the cells are not independent:
    /// Pearson's sum is `size / (size - 1)` times a chi-square of `(size - 1)²` degrees.
    pub fn permutations(counts: &[u64], size: usize) -> Self {
        let free = size as u64 - 1;
        Self::new(pearson(counts) * free as f64 / size as f64, free * free)
    }

    fn new(statistic: f64, degrees_of_freedom: u64) -> Self {
        Self {
            statistic,
            degrees_of_freedom,
            p_value: ChiSquared::new(degrees_of_freedom as f64)
                .map_or(1.0, |distribution| distribution.sf(statistic)),
        }
    }
}

fn pearson(counts: &[u64]) -> f64 {
    let total: u64 = counts.iter().sum();
    if total == 0 {
        return 0.0;
    }
    let expected = total as f64 / counts.len() as f64;
    let squares = counts.iter().map(|&seen| (seen as f64 - expected).powi(2));
    squares.sum::<f64>() / expected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_scipy() {
        let test = ChiSquare::new(pearson(&[16, 18, 16, 14, 12, 12]), 5);
        assert!((test.statistic - 2.0).abs() < 1e-9);
        assert!((test.p_value - 0.849_145).abs() < 1e-6);
    }

    #[test]
    fn shuffles_of_two_items_are_tosses_of_a_coin() {
        let shuffles = ChiSquare::permutations(&[60, 40, 40, 60], 2);
        assert_eq!(shuffles, ChiSquare::new(4.0, 1));
    }
}
