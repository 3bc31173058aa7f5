//! The seeds of an audit, whose results are recorded one by one.

use indicatif::ProgressBar;

use crate::base::jobs;

pub struct Trials {
    pub first_seed: u64,
    pub count: u64,
    pub jobs: usize,
    pub progress: ProgressBar,
}

impl Trials {
    /// Hands `record` each seed and the result of its trial, in order of seed. A `Job` is what the
    /// trials of one thread need, and cannot share with another.
    pub fn run<Job, T: Send>(
        &self,
        new_job: impl Fn() -> Job + Sync,
        trial: impl Fn(&mut Job, u64) -> T + Sync,
        mut record: impl FnMut(u64, T) + Send,
    ) {
        self.progress.inc_length(self.count);
        let trials = jobs::Trials {
            first_seed: self.first_seed,
            count: self.count,
            jobs: self.jobs,
            progress: &|seeds| self.progress.inc(seeds),
        };
        let keep =
            |job: &mut Job, results: &mut Vec<_>, seed| results.push((seed, trial(job, seed)));
        trials.run(new_job, keep, |results| {
            for (seed, result) in results {
                record(seed, result);
            }
            true
        });
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.count).map(|index| self.first_seed.wrapping_add(index))
    }
}
