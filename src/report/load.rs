//! What a server did under load.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Case, Outline, Report, Status, Table, count, plural, scenario};
use crate::drive::load::{Measurement, Spread};
use crate::play::language::Language;

const PROBLEMS_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Load {
    pub think_ms: u64,
    pub runs: Vec<Measurement>,
    /// What is untested fails the run.
    pub strict: bool,
}

type Figure = fn(&Measurement) -> Option<String>;

const FIGURES: [(&str, Figure); 14] = [
    ("Connections", |run| Some(count(run.connections as u64))),
    ("Games played out", |run| {
        Some(count(run.played_out? as u64))
    }),
    ("Seconds", |run| Some(format!("{:.1}", run.seconds))),
    ("Moves", |run| Some(count(run.move_latency.count as u64))),
    ("Move latency, p50 (ms)", |run| {
        millis(&run.move_latency, |spread| spread.p50_ms)
    }),
    ("Move latency, p99 (ms)", |run| {
        millis(&run.move_latency, |spread| spread.p99_ms)
    }),
    ("Move latency, max (ms)", |run| {
        millis(&run.move_latency, |spread| spread.max_ms)
    }),
    ("Timers left to run out", |run| {
        Some(count(run.timer_lateness.count as u64))
    }),
    ("Timer lateness, p50 (ms)", |run| {
        millis(&run.timer_lateness, |spread| spread.p50_ms)
    }),
    ("Timer lateness, p99 (ms)", |run| {
        millis(&run.timer_lateness, |spread| spread.p99_ms)
    }),
    ("Timer lateness, max (ms)", |run| {
        millis(&run.timer_lateness, |spread| spread.max_ms)
    }),
    ("Server CPU (s)", |run| {
        Some(format!("{:.1}", run.cpu_seconds?))
    }),
    ("Peak memory (MB)", |run| {
        Some(format!("{:.1}", run.peak_bytes? as f64 / 1e6))
    }),
    ("Above idle, per table (kB)", |run| {
        let added = run.peak_bytes?.saturating_sub(run.idle_bytes?);
        Some(count(added / run.tables as u64 / 1000))
    }),
];

fn millis(spread: &Spread, pick: fn(&Spread) -> f64) -> Option<String> {
    (spread.count > 0).then(|| format!("{:.1}", pick(spread)))
}

fn title(run: &Measurement) -> String {
    plural(run.tables as u64, "table")
}

fn case(run: &Measurement) -> Case {
    if run.problems.is_empty() {
        return Case::new(Status::Pass, title(run)).quiet();
    }
    let mut body = Outline::new();
    body.bullets(run.problems.iter().take(PROBLEMS_SHOWN));
    Case::new(Status::Fail, title(run))
        .summary(plural(run.problems.len() as u64, "problem"))
        .body(body)
}

impl Report for Load {
    fn outline(&self, _: Language) -> Outline {
        let mut table = Table::new(
            ["Figure".to_owned()]
                .into_iter()
                .chain(self.runs.iter().map(title)),
        );
        for (name, figure) in FIGURES {
            let cells = self
                .runs
                .iter()
                .map(|run| figure(run).unwrap_or("-".into()));
            table.push([name.to_owned()].into_iter().chain(cells));
        }
        let mut outline = Outline::new();
        outline.table(table).note(format!(
            "Players take {} ms over a move. Times are as they saw them.",
            self.think_ms
        ));
        let untested = BTreeMap::from_iter(self.runs.iter().flat_map(|run| &run.untested));
        for (name, reason) in &untested {
            outline.case(scenario::untested(name, reason, self.strict));
        }
        for warning in BTreeSet::from_iter(self.runs.iter().flat_map(|run| &run.warnings)) {
            outline.warning(warning);
        }
        for run in &self.runs {
            outline.case(case(run));
        }
        let is_played_out = |run: &Measurement| run.played_out == Some(run.tables);
        let has_held = self.runs.iter().all(|run| run.problems.is_empty());
        let verdict = match (has_held, self.runs.iter().all(is_played_out)) {
            (false, _) => "A check failed under load",
            _ if !untested.is_empty() => "No check failed",
            (true, true) => "Every game was played out, and every check held",
            (true, false) => "Every check held until the time was up",
        };
        outline.verdict(verdict.to_owned() + &scenario::count_untested(untested.len()));
        outline
    }

    fn passed(&self) -> bool {
        let is_tested = |run: &Measurement| run.untested.is_empty() || !self.strict;
        (self.runs.iter()).all(|run| run.problems.is_empty() && is_tested(run))
    }
}
