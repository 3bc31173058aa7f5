//! Splits numbered work between threads, and between machines.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::base::interrupt;

/// Told how much more work is done.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// The most seeds of one part of [`Trials`], and so between two looks at Ctrl-C.
const LARGEST_BATCH: u64 = 256;
/// With this many parts each, threads end together though some parts take longer than others.
pub const PARTS_PER_JOB: usize = 64;

/// How many threads can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Works through numbered parts on `jobs` threads, and adds their results in the order of their
/// numbers, so that the sum is the same for any number of jobs. Each thread has a `Job` of its own.
/// `work` also says whether the parts after this one are wanted.
pub fn in_order<Job, Part: Send>(
    parts: u64,
    jobs: usize,
    new_job: impl Fn() -> Job + Sync,
    work: impl Fn(&mut Job, u64) -> (bool, Part) + Sync,
    add: impl FnMut(Part) + Send,
) {
    let (taken, is_stopped) = (AtomicU64::new(0), AtomicBool::new(false));
    let waiting = Mutex::new((Some(0), BTreeMap::new(), add));
    let run = || {
        let mut job = new_job();
        while !is_stopped.load(Relaxed) && !interrupt::requested() {
            let number = taken.fetch_add(1, Relaxed);
            if number >= parts {
                break;
            }
            let (goes_on, part) = work(&mut job, number);
            is_stopped.fetch_or(!goes_on, Relaxed);
            let (next, early, add) = &mut *waiting.lock().expect("no job panicked");
            early.insert(number, (goes_on, part));
            while let Some((number, (goes_on, part))) =
                next.and_then(|next| early.remove_entry(&next))
            {
                add(part);
                *next = goes_on.then_some(number + 1);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..parts.min(jobs as u64) {
            scope.spawn(run);
        }
        run();
    });
}

/// The result of each item in order, or the first error, after which no item is begun. Ctrl-C leaves
/// none out, so `work` must look for it, and say what it means for an item.
pub fn try_map<Item: Sync, T: Send, E: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&Item) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let mut results = Vec::new();
    let work_on = |(): &mut (), number| {
        let result = work(&items[number as usize]);
        (result.is_ok(), result)
    };
    let add = |result| results.push(result);
    in_order(items.len() as u64, jobs, || (), work_on, add);
    let interrupted = items[results.len()..].iter().map(work);
    results.into_iter().chain(interrupted).collect()
}

/// One trial for each of a row of seeds.
#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub first_seed: u64,
    pub count: u64,
    pub jobs: usize,
    pub progress: Progress<'a>,
}

impl Trials<'_> {
    /// The trials of a batch of seeds share a `Tally`, so that quick ones need not queue for `add`.
    /// That gets the tallies in order of seed, and says whether more are wanted.
    pub fn run<Job, Tally: Default + Send>(
        self,
        new_job: impl Fn() -> Job + Sync,
        trial: impl Fn(&mut Job, &mut Tally, u64) + Sync,
        mut add: impl FnMut(Tally) -> bool + Send,
    ) {
        let batch = (self.count / (self.jobs * PARTS_PER_JOB) as u64).clamp(1, LARGEST_BATCH);
        let wants_more = AtomicBool::new(true);
        let work = |job: &mut Job, part: u64| {
            let (mut tally, start) = (Tally::default(), part * batch);
            let size = batch.min(self.count - start);
            for index in start..start + size {
                trial(job, &mut tally, self.first_seed.wrapping_add(index));
            }
            (self.progress)(size);
            (wants_more.load(Relaxed), tally)
        };
        let add = |tally| wants_more.store(wants_more.load(Relaxed) && add(tally), Relaxed);
        in_order(self.count.div_ceil(batch), self.jobs, new_job, work, add);
    }
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// This shard's part of `0..total`, in one piece.
    pub fn range(self, total: u64) -> Range<u64> {
        let edge =
            |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index - 1)..edge(self.index)
    }

    /// This shard's part of `0..total`, dealt out in turn, for work whose cost drifts along the range.
    pub fn dealt(self, total: u64) -> impl Iterator<Item = u64> {
        (self.index - 1..total).step_by(usize::try_from(self.count).unwrap_or(usize::MAX))
    }

    /// The number at this place among those that are [`dealt`](Self::dealt).
    pub fn nth_dealt(self, place: u64) -> u64 {
        self.index - 1 + place * self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self {
                index: index.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        };
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| format!("`{text}` is not a shard: write I/N, with I from 1 to N"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_together_hold_every_number_once() {
        for (total, count) in [(10, 3), (2, 5), (7, 7), (0, 2)] {
            let shards = || (1..=count).map(|index| Shard { index, count });
            let all: Vec<u64> = (0..total).collect();
            assert_eq!(
                shards()
                    .flat_map(|shard| shard.range(total))
                    .collect::<Vec<_>>(),
                all
            );
            let mut dealt: Vec<u64> = shards().flat_map(|shard| shard.dealt(total)).collect();
            dealt.sort_unstable();
            assert_eq!(dealt, all);
        }
    }

    #[test]
    fn a_shard_outside_its_count_is_refused() {
        for text in ["0/2", "3/2", "1/0", "1", "a/b", "-1/2"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }

    #[test]
    fn parts_are_added_in_order_up_to_the_first_that_ends_the_run() {
        for jobs in [1, 4] {
            let mut added = Vec::new();
            in_order(
                100,
                jobs,
                || (),
                |(), part| (part % 7 != 6, part),
                |part| added.push(part),
            );
            assert_eq!(added, [0, 1, 2, 3, 4, 5, 6]);
        }
    }

    #[test]
    fn a_map_keeps_its_order_and_gives_the_first_error() {
        let items = Vec::from_iter(0..100);
        for jobs in [1, 4] {
            assert_eq!(
                try_map(&items, jobs, |&it| Ok::<_, ()>(it)),
                Ok(items.clone())
            );
            let fails = |&it: &u32| if it % 7 == 6 { Err(it) } else { Ok(it) };
            assert_eq!(try_map(&items, jobs, fails), Err(6));
        }
    }

    fn keep((): &mut (), tally: &mut Vec<u64>, seed: u64) {
        tally.push(seed);
    }

    fn trials(first_seed: u64, count: u64, jobs: usize) -> Trials<'static> {
        Trials {
            first_seed,
            count,
            jobs,
            progress: &|_| {},
        }
    }

    #[test]
    fn each_seed_is_tried_once_and_the_largest_is_followed_by_zero() {
        let expected = Vec::from_iter([u64::MAX].into_iter().chain(0..1000));
        for jobs in [1, 4] {
            let mut seeds = Vec::new();
            let add = |tally: Vec<u64>| {
                seeds.extend(tally);
                true
            };
            trials(u64::MAX, 1001, jobs).run(|| (), keep, add);
            assert_eq!(seeds, expected);
        }
    }

    #[test]
    fn no_tally_is_added_once_there_are_enough() {
        for jobs in [1, 4] {
            let mut seeds = Vec::new();
            let add = |tally: Vec<u64>| {
                seeds.extend(tally);
                false
            };
            trials(0, u64::MAX, jobs).run(|| (), keep, add);
            assert_eq!(seeds, Vec::from_iter(0..LARGEST_BATCH));
        }
    }
}
