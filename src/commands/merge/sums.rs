//! How each kind of report takes in that of a later shard.
//!
//! Each method names every field, so that a new one does not compile until it is merged too.

use crate::code::CodeCoverage;
use crate::commands::fuzz::Fuzz;
use crate::commands::prove::Prove;
use crate::finding::search::Searched;
use crate::finding::{Finding, TestStatus, Visited};

impl Fuzz {
    pub(super) fn merge(&mut self, later: Self) {
        let Self {
            game: _,
            seed: _,
            planned: _,
            shard: _,
            bots: _,
            interrupted: _,
            resume: _,
            settings: _,
            unplayed: _,
            is_table: _,
            engine,
            bot,
            reference,
            inspected,
            redeals,
            checks,
            complete,
            hands,
            moves,
            replies,
            skipped,
            coverage,
            code,
            search,
            operations,
            failures,
        } = later;
        CodeCoverage::join(&mut self.code, code);
        Searched::join(&mut self.search, search);
        join_operations(&mut self.operations, operations);
        self.engine = self.engine.take().or(engine);
        self.bot = self.bot.take().or(bot);
        add(&mut self.hands, hands);
        add(&mut self.moves, moves);
        add(&mut self.replies, replies);
        add(&mut self.inspected, inspected);
        self.add_redeals(redeals);
        self.reference = self.reference.take().or(reference);
        self.complete &= complete;
        join(
            &mut self.checks,
            checks,
            |one, other| one.check == other.check,
            |checked, later| {
                add(&mut checked.count, later.count);
                checked.status = std::cmp::max_by_key(checked.status, later.status, seriousness);
            },
        );
        join(&mut self.skipped, skipped, String::eq, |_, _| {});
        join(
            &mut self.coverage,
            coverage,
            |one, other| one.group == other.group && one.name == other.name,
            |point, later| add(&mut point.count, later.count),
        );
        join_failures(&mut self.failures, failures);
        self.search
            .iter_mut()
            .for_each(|searched| searched.drop_reached(&self.failures));
    }
}

impl Prove {
    pub(super) fn merge(&mut self, later: Self) {
        let Self {
            game: _,
            quick: _,
            shard: _,
            interrupted: _,
            engine,
            positions,
            mismatches,
            domains,
            code,
            failures,
            stale,
            stopped_early,
        } = later;
        CodeCoverage::join(&mut self.code, code);
        self.engine = self.engine.take().or(engine);
        add(&mut self.positions, positions);
        add(&mut self.mismatches, mismatches);
        join_operations(&mut self.domains, domains);
        join_failures(&mut self.failures, failures);
        join(
            &mut self.stale,
            stale,
            |one, other| one.id == other.id,
            |_, _| {},
        );
        self.stopped_early |= stopped_early;
    }
}

fn seriousness(status: &TestStatus) -> u8 {
    match status {
        TestStatus::Skip => 0,
        TestStatus::Pass => 1,
        TestStatus::Known => 2,
        TestStatus::Fail => 3,
    }
}

/// A failure keeps the position and seed of the first shard that has it. What the search found
/// yields to what a seed shows, as it does in one run.
fn join_failures(failures: &mut Vec<Finding>, later: Vec<Finding>) {
    join(
        failures,
        later,
        |one, other| {
            (&one.decision, one.party, &one.fault) == (&other.decision, other.party, &other.fault)
        },
        |failure, later| match (failure.searched, later.searched) {
            (true, false) => *failure = later,
            (_, true) => {}
            (false, false) => {
                add(&mut failure.count, later.count);
                failure.settings.add(&later.settings);
                failure.known &= later.known;
            }
        },
    );
}

fn join<Entry>(
    list: &mut Vec<Entry>,
    later: Vec<Entry>,
    is_same: impl Fn(&Entry, &Entry) -> bool,
    absorb: impl Fn(&mut Entry, Entry),
) {
    for entry in later {
        match list.iter_mut().find(|earlier| is_same(earlier, &entry)) {
            Some(earlier) => absorb(earlier, entry),
            None => list.push(entry),
        }
    }
}

/// The numbers come from a file, so they may be anything.
fn add(sum: &mut u64, more: u64) {
    *sum = sum.saturating_add(more);
}

fn join_operations(operations: &mut Vec<Visited>, later: Vec<Visited>) {
    join(
        operations,
        later,
        |one, other| one.op == other.op && one.summary == other.summary,
        |visited, later| {
            add(&mut visited.inputs, later.inputs);
            visited.skipped &= later.skipped;
        },
    );
}
