//! Averages a game's observations over seeds, before and after a change.

use serde::Serialize;

use crate::base::statistics::{Estimate, Sample, proportion};
use crate::commands::measuring::Span;
use crate::play::study::{Benchmark, Observation};

/// A `Sample` holds whole numbers, so values are counted in these parts of one.
const PARTS: f64 = 10_000.0;

#[derive(Debug, Serialize)]
pub struct Figure {
    pub name: String,
    pub is_share: bool,
    pub old: Option<Estimate>,
    pub new: Option<Estimate>,
    pub change: Option<Estimate>,
    /// The figure as known from elsewhere.
    pub benchmark: Option<f64>,
    pub benchmark_origin: Option<String>,
}

#[derive(Default)]
pub struct Figures(Vec<FigureSums>);

#[derive(Default)]
struct FigureSums {
    name: String,
    is_share: bool,
    old: Sample,
    new: Sample,
    differences: Sample,
    /// Of the values on both sides.
    span: Span,
}

impl Figures {
    /// Adds what one seed showed under each set of rules.
    pub fn add(&mut self, mut old: Vec<Observation>, new: Vec<Observation>) {
        let parts = |observation: &Observation| (observation.value * PARTS).round() as i64;
        let mut next_row = 0;
        for after in &new {
            let tally = self.tally(after, &mut next_row);
            tally.new.add(parts(after));
            tally.span.add(parts(after) as f64);
            if let Some(position) = old.iter().position(|before| before.name == after.name) {
                let before = parts(&old.remove(position));
                tally.old.add(before);
                tally.span.add(before as f64);
                tally.differences.add_pair(before, parts(after));
            }
        }
        for before in &old {
            let tally = self.tally(before, &mut next_row);
            tally.old.add(parts(before));
            tally.span.add(parts(before) as f64);
        }
    }

    /// A figure that is new goes after the one observed before it, so that the game decides the order.
    fn tally(&mut self, observation: &Observation, next_row: &mut usize) -> &mut FigureSums {
        let position = self
            .0
            .iter()
            .position(|tally| tally.name == observation.name);
        let position = position.unwrap_or_else(|| {
            self.0.insert(
                *next_row,
                FigureSums {
                    name: observation.name.clone(),
                    is_share: observation.is_share,
                    ..FigureSums::default()
                },
            );
            *next_row
        });
        *next_row = position + 1;
        &mut self.0[position]
    }

    pub fn finish(self, benchmarks: &[Benchmark]) -> Vec<Figure> {
        let figure = |tally: FigureSums| {
            let benchmark = benchmarks
                .iter()
                .find(|benchmark| benchmark.figure == tally.name);
            Figure {
                is_share: tally.is_share,
                old: tally.estimate(&tally.old),
                new: tally.estimate(&tally.new),
                change: tally.change(),
                benchmark: benchmark.map(|benchmark| benchmark.value),
                benchmark_origin: benchmark.map(|benchmark| benchmark.origin.clone()),
                name: tally.name,
            }
        };
        self.0.into_iter().map(figure).collect()
    }
}

impl FigureSums {
    fn estimate(&self, sample: &Sample) -> Option<Estimate> {
        let count = sample.count();
        let mean = sample.mean_within(self.span.least(), self.span.most());
        (count > 0).then(|| match mean.map(|parts| parts / PARTS) {
            share if self.is_share => {
                proportion((share.value * count as f64).round() as u64, count)
            }
            amount => amount,
        })
    }

    /// Paired where every seed gave the figure on both sides, which narrows the interval.
    fn change(&self) -> Option<Estimate> {
        let (old, new) = (self.estimate(&self.old)?, self.estimate(&self.new)?);
        let pairs = self.differences.count();
        if pairs == self.old.count() && pairs == self.new.count() {
            let reach = if self.is_share {
                PARTS
            } else {
                self.span.most() - self.span.least()
            };
            let change = self.differences.mean_within(-reach, reach);
            return Some(change.map(|parts| parts / PARTS));
        }
        let value = new.value - old.value;
        Some(Estimate {
            value,
            low: value - (new.value - new.low).hypot(old.high - old.value),
            high: value + (new.high - new.value).hypot(old.value - old.low),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_seen_on_every_seed_has_a_paired_change() {
        let mut figures = Figures::default();
        for (old, new) in [
            (10.0, 12.0),
            (14.0, 15.0),
            (9.0, 13.0),
            (20.0, 19.0),
            (7.0, 11.0),
        ] {
            figures.add(
                vec![Observation::amount("x", old)],
                vec![Observation::amount("x", new)],
            );
        }
        // It takes in the interval of SciPy's `ttest_rel`, and no change can be past 20 - 7.
        let change = figures.finish(&[])[0].change.unwrap();
        assert_eq!(change.value, 2.0);
        assert!(change.contains(-0.634) && change.contains(4.634) && change.high < 13.0);
    }

    #[test]
    fn a_share_that_never_changed_may_yet_do_so() {
        let mut figures = Figures::default();
        for seed in 0..20 {
            let seen = || vec![Observation::share("x", seed < 5)];
            figures.add(seen(), seen());
        }
        // Wilson's interval for none of 20, either way.
        assert_eq!(
            figures.finish(&[])[0].change.unwrap().percent(2),
            "0.00 % (-16.11 to 16.11)"
        );
    }

    #[test]
    fn a_figure_seen_on_other_seeds_is_compared_as_two_samples() {
        let mut figures = Figures::default();
        for seed in 0..70 {
            figures.add(Vec::new(), vec![Observation::share("x", seed < 56)]);
        }
        for seed in 0..80 {
            figures.add(vec![Observation::share("x", seed < 48)], Vec::new());
        }
        // Newcombe's hybrid score interval for 56/70 - 48/80.
        assert_eq!(
            figures.finish(&[])[0].change.unwrap().plain(4),
            "0.2000 (0.0524 to 0.3339)"
        );
    }

    #[test]
    fn a_figure_seen_on_one_side_has_no_change() {
        let mut figures = Figures::default();
        figures.add(Vec::new(), vec![Observation::share("x", true)]);
        let figure = &figures.finish(&[])[0];
        assert!(figure.old.is_none() && figure.change.is_none());
        assert_eq!(figure.new.unwrap().value, 1.0);
    }
}
