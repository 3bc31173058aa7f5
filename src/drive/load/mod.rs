//! Loads a server with many tables of a document's crowd, over real sockets and on the wall clock.

mod usage;

use std::collections::BTreeMap;
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::usage::Usage;
use super::crowd::{Driver, Entrance, Fault, Pace, TableRun};
use crate::base::error::Error;
use crate::base::sockets::raise_socket_limit;

const MAX_CONNECTIONS: usize = 40_000;
/// There each connection is a process.
const MAX_BRIDGED_CONNECTIONS: usize = 200;
/// Descriptors that a table needs beside its players', and that the process needs for itself.
const FILES_PER_TABLE: usize = 4;
const SPARE_FILES: usize = 64;
/// More at once would overflow the queue of a listening socket.
const STARTING_AT_ONCE: usize = 32;

pub struct Load {
    /// The mean time that a player takes over an action.
    pub think: Duration,
    pub limit: Duration,
}

#[derive(Serialize)]
pub struct Measurement {
    pub tables: usize,
    pub connections: usize,
    /// The tables whose game ended in time, if the crowd says how one ends.
    pub played_out: Option<usize>,
    pub seconds: f64,
    /// From a send to the frame that is expected after it.
    pub move_latency: Spread,
    /// From the time that a timer is due to its frame.
    pub timer_lateness: Spread,
    /// Of a server that was started here. Known only where there is a `/proc`.
    pub idle_bytes: Option<u64>,
    pub peak_bytes: Option<u64>,
    pub cpu_seconds: Option<f64>,
    /// Each failed step, breached watch and broken invariant.
    pub problems: Vec<String>,
    /// The players' actions that could not be used, with the reasons.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub left_out: BTreeMap<String, String>,
    /// Those, and the decisions whose watch or invariant had nothing to judge, with the reasons.
    pub untested: BTreeMap<String, String>,
    /// The stack traces that the server wrote.
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Spread {
    pub count: usize,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
}

impl Spread {
    /// Percentiles by nearest rank.
    fn of(times_ms: impl Iterator<Item = f64>) -> Self {
        let mut times: Vec<_> = times_ms.collect();
        times.sort_unstable_by(f64::total_cmp);
        let at = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            times[..rank].last().copied().unwrap_or(0.0)
        };
        Self {
            count: times.len(),
            p50_ms: at(50),
            p99_ms: at(99),
            max_ms: at(100),
        }
    }
}

impl Load {
    /// `on_finish` is called as each table ends.
    pub fn measure(
        &self,
        driver: &Driver,
        tables: usize,
        on_finish: impl Fn() + Sync,
    ) -> Result<Measurement, Error> {
        let connections = tables * driver.players();
        require_room(tables, connections, driver.is_bridged())?;
        let usage = || driver.process_id().and_then(Usage::of);
        let (idle, started) = (usage(), Instant::now());
        let mut runs = self.play(driver, tables, &on_finish)?;
        let (busy, seconds) = (usage(), started.elapsed().as_secs_f64());
        let mut untested = driver.judge_tables(&mut runs)?;
        untested.extend(driver.left_out_of_load());
        driver.look_for_death();
        let faults = runs
            .iter()
            .zip(1..)
            .flat_map(|(run, table)| run.faults.iter().map(move |fault| problem(table, fault)));
        let measurement = Measurement {
            tables,
            connections,
            played_out: driver
                .games_end()
                .then(|| runs.iter().filter(|run| run.is_played_out).count()),
            seconds,
            move_latency: Spread::of(runs.iter().flat_map(|run| &run.times.latencies_ms).copied()),
            timer_lateness: Spread::of(runs.iter().flat_map(|run| &run.times.lateness_ms).copied()),
            idle_bytes: idle.map(|usage| usage.peak_bytes),
            peak_bytes: busy.map(|usage| usage.peak_bytes),
            cpu_seconds: busy.map(|usage| usage.cpu.as_secs_f64()),
            left_out: driver.left_out_of_load(),
            problems: driver.death().into_iter().chain(faults).collect(),
            untested,
            warnings: driver.finish(),
        };
        let timed = measurement.move_latency.count + measurement.timer_lateness.count;
        if timed == 0 && measurement.problems.is_empty() {
            return Err(Error::new(
                "nothing was timed: an action needs a `gets` after its `sends`, or an `after` step, and must be possible",
            ));
        }
        Ok(measurement)
    }

    /// Each table has a thread, which mostly sleeps.
    fn play(
        &self,
        driver: &Driver,
        tables: usize,
        on_finish: &(impl Fn() + Sync),
    ) -> Result<Vec<TableRun>, Error> {
        let pace = Pace {
            think: self.think,
            deadline: Instant::now() + self.limit,
        };
        let entrance = &Entrance::default();
        let (tell_seated, seated) = channel();
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for number in 0..tables {
                if number >= STARTING_AT_ONCE {
                    let _ = seated.recv();
                }
                if Instant::now() >= pace.deadline {
                    return Err(Error::new(format!(
                        "only {number} of {tables} tables were seated in time: raise --seconds"
                    )));
                }
                let seat = OnDrop(tell_seated.clone());
                let play = move || {
                    driver
                        .play_table(number as u64, pace, entrance, seat)
                        .inspect(|_| on_finish())
                };
                let thread = thread::Builder::new().spawn_scoped(scope, play);
                threads.push(thread.map_err(|cause| {
                    Error::new(format!("cannot start table {}: {cause}", number + 1))
                })?);
            }
            let ended = threads.into_iter().map(|thread| thread.join());
            ended
                .map(|run| run.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }
}

struct OnDrop(Sender<()>);

impl Drop for OnDrop {
    fn drop(&mut self) {
        let _ = self.0.send(());
    }
}

fn require_room(tables: usize, connections: usize, is_bridged: bool) -> Result<(), Error> {
    let most = if is_bridged {
        MAX_BRIDGED_CONNECTIONS
    } else {
        MAX_CONNECTIONS
    };
    if connections > most {
        return Err(Error::new(format!(
            "{tables} tables are {connections} connections, and this transport takes at most {most}"
        )));
    }
    let (files, allowed) = (
        connections + tables * FILES_PER_TABLE + SPARE_FILES,
        raise_socket_limit(),
    );
    if allowed < files as u64 {
        return Err(Error::new(format!(
            "{tables} tables need {files} open files, and the system allows {allowed}: raise `ulimit -Hn`"
        )));
    }
    Ok(())
}

fn problem(table: usize, Fault { decision, failure }: &Fault) -> String {
    format!(
        "table {table}: {} ({}:{}): expected {}; {}",
        decision.as_ref().unwrap_or(&failure.step),
        failure.file,
        failure.line,
        failure.expected,
        failure.actual
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=250).rev().map(f64::from));
        assert_eq!(
            (spread.p50_ms, spread.p99_ms, spread.max_ms),
            (125.0, 248.0, 250.0)
        );
        assert_eq!(Spread::of(std::iter::empty()).count, 0);
    }
}
