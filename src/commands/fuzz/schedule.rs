//! Hands the parts of a fuzz to its jobs, for as long as there is time.

use super::parts::{Part, Parts};
use super::{Fuzzer, Job, TimeLimit, Totals};
use crate::base::jobs::in_order;
use crate::code::{CodeCoverage, Evidence};
use crate::finding::verdict;

impl<'a> Fuzzer<'a> {
    /// Whether a case is played however long it takes.
    pub(super) fn is_sure(&self, case: u64) -> bool {
        self.plan.time.is_none() || case < self.plan.choice.game.check_hands()
    }

    pub(super) fn play_parts(&self, parts: &Parts) -> Totals {
        let work = |job: &mut Option<Job<'a>>, number| {
            let Some(part) = parts.get(number) else {
                return (true, None);
            };
            let is_sure = self.is_sure(part.first_case());
            if self.timer.is_stopped() || (!is_sure && self.timer.is_up()) {
                // A later part may have found a fault already, and must still be added.
                return (true, None);
            }
            let totals = match part {
                Part::Games(cases) => self.play(job, cases),
                Part::Round { .. } if !(is_sure || self.timer.has_room_for_round()) => {
                    return (true, None);
                }
                Part::Round { at, hands } => self.search(job, at, Some(hands)),
                Part::LongRound { at } => self.search(job, at, None),
            };
            (!totals.ends_the_run(), Some((is_sure, totals)))
        };
        let (mut all, mut switched_off): (Option<Totals>, _) = (None, None);
        let add = |part: Option<(bool, Totals)>| {
            let Some((is_sure, totals)) = part.filter(|_| !self.timer.is_stopped()) else {
                return;
            };
            let all = match &mut all {
                Some(all) => {
                    all.add(totals);
                    all
                }
                None => all.insert(totals),
            };
            let is_past_sure = !is_sure || !self.is_sure(all.report.hands);
            if let Some(limit) = &self.plan.time {
                if is_past_sure && all.has_failures() && !limit.goes_past_failures {
                    self.timer.stop();
                } else if self.timer.is_search_over() {
                    self.timer
                        .set_untested(self.has_untested(limit, all, &mut switched_off));
                }
            }
            if all.ends_the_run() {
                self.timer.stop();
            }
        };
        let jobs = match self
            .plan
            .choice
            .game
            .served()
            .and_then(|served| served.tables)
        {
            Some(tables) if self.harness.jobs > 1 => tables,
            _ => self.harness.jobs,
        };
        in_order(parts.count(), jobs, || None, work, add);
        all.unwrap_or_default()
    }

    /// Whether more games could test a decision that is untested so far.
    fn has_untested(
        &self,
        limit: &TimeLimit,
        totals: &Totals,
        switched_off: &mut Option<Evidence>,
    ) -> bool {
        let Some((code, counts)) = self.code.zip(totals.code.clone()) else {
            return false;
        };
        let (spec, subject) = (self.harness.spec, self.subject());
        let mut coverage = CodeCoverage::of(spec, &code.script, counts);
        let awaits_games = |coverage: &CodeCoverage| {
            (limit.untested.iter()).any(|id| verdict::awaits_games(id, subject, coverage))
        };
        if switched_off.is_none() && awaits_games(&coverage) {
            let _ = self.look_again(code, &mut coverage);
            *switched_off = Some(coverage.evidence.clone());
        }
        coverage
            .evidence
            .add(switched_off.clone().unwrap_or_default());
        awaits_games(&coverage)
    }
}
