//! The search's part in a fuzz: its rounds, and their finds as findings.

use super::{Fuzzer, Job, Totals};
use crate::adapter::to_reply;
use crate::base::error::Error;
use crate::finding::search::{Round, Voucher};
use crate::finding::{Breakdown, Finding, Mismatch, diagnose};
use crate::play::{RecordedMove, Stop};

impl<'a> Fuzzer<'a> {
    /// With no number of hands, time ends the round.
    pub(super) fn search(&self, job: &mut Option<Job<'a>>, at: u64, hands: Option<u64>) -> Totals {
        match self.variety.breadth() {
            1 => self.round(job, (at, self.plan.seed_of(at).0), hands, hands.is_none()),
            _ => self.search_each_setting(at, hands),
        }
    }

    /// `is_long` says that the round goes on for as long as there is time to search.
    pub(super) fn is_cut_short(&self, at: u64, is_long: bool, has_found: bool) -> bool {
        if self.is_sure(at) {
            return self.timer.is_stopped();
        }
        if has_found && (self.plan.time.as_ref()).is_some_and(|limit| !limit.goes_past_failures) {
            self.timer.run_out();
        }
        match is_long {
            true => self.timer.is_search_over(),
            false => self.timer.is_up(),
        }
    }

    /// Under one setting. Its finds have the cases from `at` on.
    pub(super) fn round(
        &self,
        job: &mut Option<Job<'a>>,
        (at, seed): (u64, u64),
        hands: Option<u64>,
        is_long: bool,
    ) -> Totals {
        let setting = self.variety.of_seed(seed);
        let mut totals = Totals::default();
        let started = job.take().map_or_else(|| self.start_job(), Ok);
        let (Some(starts), Ok((runner, examiner))) = (self.starts, started) else {
            // The games beside it report a program that does not start.
            return totals;
        };
        let round = Round {
            game: &*self.plan.choice.game,
            code: self.code,
            starts,
            has_engine: self.harness.engine.is_some(),
            seats_bots: self.harness.bot.is_none(),
            seed,
            hands,
            is_cut_short: &|has_found| self.is_cut_short(at, is_long, has_found),
            open: &|| self.start_job().map(|(runner, _)| runner),
        };
        let (runner, outcome) = round.run(runner);
        totals.code = runner
            .dealer
            .code_coverage()
            .map(|coverage| coverage.of_search());
        *job = Some((runner, examiner));
        (totals.report.search, totals.lowest) = (Some(outcome.searched), outcome.lowest);
        for (case, find) in (at..).zip(outcome.finds) {
            totals
                .vouchers
                .extend(find.voucher.clone().map(|voucher| (case, voucher)));
            totals
                .finds
                .note(Mismatch::of_find(self.table, case, find, &setting));
        }
        if let Some((stop, mut record)) = outcome.stop {
            if let (Stop::Trouble(_, trouble), Some(record)) = (&stop, &mut record)
                && trouble.moves.len() > record.moves.len()
            {
                record.moves = trouble
                    .moves
                    .iter()
                    .cloned()
                    .map(RecordedMove::bare)
                    .collect();
            }
            if let Some(record) = record.as_mut().filter(|_| !setting.is_empty()) {
                record.setup.insert("values".to_owned(), setting.into());
            }
            totals.stop_of_search = Some((stop, record));
        }
        totals
    }

    /// What only the search showed, shrunk. `found` is what the plain games did.
    pub(super) fn add_finds(
        &self,
        totals: &mut Totals,
        found: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let (harness, plan) = (self.harness, self.plan);
        for (case, mut finding) in diagnose(
            harness,
            &plan.choice,
            self.table,
            std::mem::take(&mut totals.finds),
        ) {
            if found
                .iter()
                .any(|old| (old.known_as(), old.party) == (finding.known_as(), finding.party))
            {
                continue;
            }
            match totals.vouchers.iter().find(|(other, _)| *other == case) {
                Some((_, Voucher::Example(place))) => {
                    finding.cause += &format!(
                        ". The game began at the example of {place}: if no game can reach that position, give it `engine: false`"
                    );
                }
                Some((_, Voucher::Positions)) => {
                    finding.cause += ". The game began at a position of `rule.positions`"
                }
                None => {}
            }
            (finding.count, finding.is_late) = (1, !self.is_sure(case));
            let record = finding.record.clone().unwrap_or_default();
            found.push(plan.locate_record(harness, &record, finding));
        }
        (totals.report.search.iter_mut()).for_each(|searched| searched.drop_reached(found));
        if let Some((stop, record)) = totals.stop_of_search.take() {
            let broken = Breakdown::of(stop, None)?.finding();
            found.extend(
                broken.map(|broken| plan.locate_record(harness, &to_reply(&record), broken)),
            );
        }
        Ok(())
    }
}
