//! Runs one trial for each seed, on all cores, with the same result on any number of them.

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::base::interrupt;

/// Seeds between two looks at Ctrl-C, and the most results held at once.
const BATCH: u64 = 2_000;

pub struct Trials {
    pub first_seed: u64,
    pub count: u64,
    pub progress: ProgressBar,
}

impl Trials {
    /// Hands `record` each seed and the result of its trial, in order of seed.
    pub fn run<T: Send>(&self, trial: impl Fn(u64) -> T + Sync, record: impl FnMut(u64, T)) {
        self.run_with(|| (), |(), seed| trial(seed), record);
    }

    /// The same, for trials that need something which is costly to make and cannot be shared.
    pub fn run_with<Job, T: Send>(
        &self,
        new_job: impl Fn() -> Job + Sync,
        trial: impl Fn(&mut Job, u64) -> T + Sync,
        mut record: impl FnMut(u64, T),
    ) {
        self.progress.inc_length(self.count);
        for start in (0..self.count).step_by(BATCH as usize) {
            if interrupt::requested() {
                return;
            }
            let batch = start..self.count.min(start.saturating_add(BATCH));
            let results: Vec<_> = batch
                .into_par_iter()
                .map(|index| self.first_seed.wrapping_add(index))
                .map_init(&new_job, |job, seed| (seed, trial(job, seed)))
                .collect();
            self.progress.inc(results.len() as u64);
            results
                .into_iter()
                .for_each(|(seed, result)| record(seed, result));
        }
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.count).map(|index| self.first_seed.wrapping_add(index))
    }
}
