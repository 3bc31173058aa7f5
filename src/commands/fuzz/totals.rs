//! Adds games up.

use super::result::{Checked, Fuzz};
use crate::base::statistics::add_counts;
use crate::code::Coverage;
use crate::finding::search::{Searched, Voucher};
use crate::finding::{Finding, Ledger, Mismatch, TestStatus};
use crate::play::walk::Transcript;
use crate::play::{Breach, Consulted, Counts, GeneralCheck, Origin, Purpose, Record, Stop, Table};
use crate::spec::Variety;

/// What a batch of games, or all of them, add up to.
#[derive(Default)]
pub struct Totals {
    /// The names and operations are those of the first batch.
    pub report: Fuzz,
    pub counts: Counts,
    pub checked: [u64; GeneralCheck::ALL.len()],
    pub code: Option<Coverage>,
    pub ledger: Ledger,
    /// Faults of chance, which no one game shows.
    pub unfair: Vec<Breach>,
    pub bots: Vec<Consulted>,
    pub failed_load: Option<Breach>,
    /// Each endless game takes very long to play, so one is enough.
    pub has_endless_game: bool,
    pub stop: Option<(Stop, Option<u64>)>,
    /// The rest is of the search. A find's case is of the stretch that its round stands for.
    pub finds: Ledger,
    pub vouchers: Vec<(u64, Voucher)>,
    /// The lowest value of each signal.
    pub lowest: Vec<f64>,
    pub stop_of_search: Option<(Stop, Option<Record>)>,
}

impl Totals {
    pub fn ends_the_run(&self) -> bool {
        self.has_endless_game || self.stop.is_some() || self.stop_of_search.is_some()
    }

    pub fn has_failures(&self) -> bool {
        self.ledger.count() + self.finds.count() > 0 || !self.unfair.is_empty()
    }

    pub fn add_game(
        &mut self,
        (table, variety): (&dyn Table, &Variety),
        origin: &Origin<'_>,
        case: u64,
        game: Transcript,
    ) {
        self.report.hands += 1;
        self.report.moves += game.moves_played;
        self.report.inspected += u64::from(origin.purpose != Purpose::Play);
        self.report.add_redeals(game.redeals);
        self.has_endless_game |= game.is_endless();
        self.checked[GeneralCheck::Ends as usize] += u64::from(game.is_whole || game.is_endless());
        add_counts(&mut self.checked, &game.checked);
        self.add_review(game.bots, game.failed_load);
        for failure in game.failures {
            let mismatch = Mismatch::of_failure(table, case, Some(origin.seed), failure);
            self.ledger
                .note(mismatch.under(|| variety.of_seed(origin.seed)));
        }
    }

    fn add_review(&mut self, bots: Vec<Consulted>, failed_load: Option<Breach>) {
        self.failed_load = self.failed_load.take().or(failed_load);
        for bot in bots {
            match self.bots.iter_mut().find(|other| other.name == bot.name) {
                Some(sum) => {
                    sum.answers += bot.answers;
                    sum.missed += bot.missed;
                }
                None => self.bots.push(bot),
            }
        }
    }

    pub fn add(&mut self, later: Self) {
        let (ours, theirs) = (&mut self.report, later.report);
        ours.hands += theirs.hands;
        ours.moves += theirs.moves;
        ours.inspected += theirs.inspected;
        ours.add_redeals(theirs.redeals);
        ours.replies += theirs.replies;
        Searched::join(&mut ours.search, theirs.search);
        self.counts.bot_moves += later.counts.bot_moves;
        add_counts(&mut self.counts.reached, &later.counts.reached);
        add_counts(&mut self.checked, &later.checked);
        self.ledger.absorb(later.ledger);
        self.unfair.extend(later.unfair);
        self.finds.absorb(later.finds);
        self.vouchers.extend(later.vouchers);
        let signals = self.lowest.len().max(later.lowest.len());
        self.lowest.resize(signals, f64::INFINITY);
        for (lowest, value) in self.lowest.iter_mut().zip(later.lowest) {
            *lowest = lowest.min(value);
        }
        self.stop_of_search = later.stop_of_search;
        self.add_review(later.bots, later.failed_load);
        if let Some(more) = later.code {
            self.code.get_or_insert_default().add(more);
        }
        (self.has_endless_game, self.stop) = (later.has_endless_game, later.stop);
    }

    pub fn checks(&self, failures: &[Finding], blamed: &[String]) -> Vec<Checked> {
        let checked = |check: GeneralCheck| {
            let count = self.checked[check as usize]
                + match check {
                    GeneralCheck::AcceptsLegal => self.report.moves,
                    GeneralCheck::BotIsLegal => self.counts.bot_moves,
                    GeneralCheck::SeatExists | GeneralCheck::Reference => {
                        self.report.moves + self.report.hands
                    }
                    _ => 0,
                };
            let status = match count {
                _ if failures.iter().any(|found| found.decision == check.id()) => TestStatus::Fail,
                _ if check == GeneralCheck::KeepsSecrets
                    && blamed.iter().any(|id| id == check.id()) =>
                {
                    TestStatus::Fail
                }
                0 => TestStatus::Skip,
                _ => TestStatus::Pass,
            };
            Checked {
                check,
                status,
                count,
            }
        };
        let is_listed = |checked: &Checked| match checked.check {
            GeneralCheck::Reference if self.report.reference.is_some() => true,
            GeneralCheck::TimerMoves | GeneralCheck::Resumes => checked.status != TestStatus::Skip,
            GeneralCheck::BotIsLegal | GeneralCheck::SameSeed => !self.report.is_table,
            GeneralCheck::LoadsPosition => self.report.engine.is_some() && self.report.replies == 0,
            GeneralCheck::SeatExists | GeneralCheck::Reference | GeneralCheck::Record => {
                checked.status == TestStatus::Fail
            }
            _ => true,
        };
        GeneralCheck::ALL
            .into_iter()
            .map(checked)
            .filter(is_listed)
            .collect()
    }
}
