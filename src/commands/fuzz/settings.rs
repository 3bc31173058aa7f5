//! What a fuzz does under one setting at a time, in a game whose decisions vary.

use serde_json::{Map, Value};

use super::{Fuzz, Fuzzer, Totals};
use crate::code::{Claim, CodeCoverage, Evidence, Machine, Origin, RuleCode};
use crate::commands::forecast::Forecast;
use crate::finding::search::Starts;
use crate::finding::verdict::SecondLook;
use crate::play::Stop;
use crate::project::Harness;

/// A round with a number of hands shares them among so many settings at most.
const SETTINGS_OF_ROUND: usize = 8;
/// Against the clock, each setting gets the work of so many hands, and then twice as much each time.
const FIRST_SHARE: u64 = 100;

impl Fuzzer<'_> {
    /// Does some work with every decision pinned as `setting` has it.
    fn under<T>(
        &self,
        setting: &Map<String, Value>,
        work: impl FnOnce(&Fuzzer<'_>) -> T,
    ) -> Result<T, Stop> {
        let values = self.harness.values.with_all(setting);
        let harness = Harness {
            planted: self.harness.planted.with_all(setting),
            ..self.harness.under(&values)
        };
        let code = RuleCode::that(harness.spec, harness.played(), Machine::judges_games)?;
        Ok(work(&Fuzzer {
            table: harness.table(&self.plan.choice)?.as_ref(),
            code: code.as_ref(),
            starts: Some(&Starts::of(
                &harness,
                &self.plan.choice,
                &self.plan.fixtures,
            )),
            variety: &self.plan.choice.variety(&harness),
            forecast: Forecast::new(&harness, &self.sampling, 0, false),
            harness: &harness,
            ..*self
        }))
    }

    /// A round in parts, each under another setting: a position of one is none of another.
    pub(super) fn search_each_setting(&self, at: u64, hands: Option<u64>) -> Totals {
        let (mut totals, mut moves_of_last_pass) = (Totals::default(), 0);
        let mut seed = self.plan.seed_of(at).0;
        let moves = |totals: &Totals| totals.report.search.as_ref().map_or(0, |it| it.moves);
        for pass in 0..u32::BITS {
            let (mut settings, before) = (self.variety.cover(seed), moves(&totals));
            settings.truncate(hands.map_or(usize::MAX, |_| SETTINGS_OF_ROUND));
            let share = hands.map_or(FIRST_SHARE << pass, |all| all / settings.len() as u64);
            for setting in &settings {
                if totals.ends_the_run() || self.is_cut_short(at, hands.is_none(), false) {
                    return totals;
                }
                let case = at + totals.finds.count();
                let round = |fuzzer: &Fuzzer<'_>| {
                    fuzzer.round(&mut None, (case, seed), Some(share), hands.is_none())
                };
                // The games beside it report rules that do not start.
                totals.add(self.under(setting, round).unwrap_or_default());
                seed = seed.wrapping_add(1);
            }
            let made = moves(&totals) - before;
            // With twice the work, only a search that has stalled makes hardly more moves.
            if hands.is_some() || made <= moves_of_last_pass / 4 * 5 {
                break;
            }
            moves_of_last_pass = made;
        }
        totals
    }

    /// A decision is untested while an option of its is unplayed. In a document that stands alone,
    /// one that the code reads is tested by their all being played.
    pub(super) fn weigh_options(&self, code: &RuleCode, report: &Fuzz, evidence: &mut Evidence) {
        let spec = self.harness.spec;
        let is_alone = self.harness.engine.is_none() && self.plan.choice.game.served().is_none();
        let listed = self.variety.usual(self.harness.values);
        for decision in listed.keys().filter_map(|id| spec.decision(id)) {
            let (id, rule) = (&decision.id, &Origin::of(decision));
            if report.unplayed.names(id) {
                let advice = "not all of its options were played: play more hands";
                evidence.doubt(rule, Claim::Value, advice);
            } else if is_alone && !decision.has_code {
                let is_read =
                    code.script.valued().contains(id) || spec.seats_decision() == Some(id);
                evidence.hold(rule, Claim::Value, is_read.into());
            }
        }
    }

    /// Tests the values that only other decisions read, and finds the rules that are switched off.
    pub(super) fn look_again(
        &self,
        code: &RuleCode,
        coverage: &mut CodeCoverage,
    ) -> Result<(), Stop> {
        let spec = self.harness.spec;
        let mut look = SecondLook::new(spec, code, self.subject(), coverage);
        for setting in self.variety.cover(0) {
            if look.is_done() {
                break;
            }
            let values = code.values.with_all(&setting);
            let code = RuleCode::of(spec, &values)?.unwrap_or_else(|| code.clone());
            self.under(&setting, |fuzzer| look.add(&code, fuzzer.table))??;
        }
        coverage.evidence.add(look.evidence());
        Ok(())
    }
}
