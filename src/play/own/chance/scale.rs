//! The test of fairness. `docs/chance.md` has the calculation.
//!
//! Each outcome of the engine is put in a group with some of the document's. If the engine is fair,
//! nothing tells which of them is its own, so no way of betting on that can expect to gain. The
//! engine is unfair if one of the ways below multiplies its stake by a great deal.

use rustc_hash::FxHashMap;

/// The outcomes in a group: the engine's, and then the document's.
pub const GROUP: usize = 4;

/// The most that a fair engine risks in one run, over all its scales.
const RISK: f64 = 0.5e-6;
const MAX_FEATURES: usize = 1 << 16;
/// The bets on a single feature: the logarithm of the odds on an outcome that has it.
const LEANS: [f64; 12] = [
    -4.0, -2.0, -1.0, -0.5, -0.25, -0.125, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0,
];
/// The bets on all features at once, which learn as they go: the variance of the leans that each expects.
const SPREADS: [f64; 3] = [0.003, 0.015, 0.1];

#[derive(Default)]
struct Count {
    /// The groups in which the engine's outcome had the feature.
    engine: u32,
    /// The groups by how many of their outcomes had it, from one up.
    groups: [u32; GROUP],
    leans: [f64; SPREADS.len()],
    information: f64,
}

impl Count {
    fn document(&self) -> u32 {
        let all = self
            .groups
            .iter()
            .zip(1..)
            .map(|(groups, had)| groups * had);
        all.sum::<u32>() - self.engine
    }

    /// The logarithm of what the best of the [`LEANS`] made of its stake.
    fn gain(&self) -> f64 {
        let gain = |lean: f64| {
            let price = |(&groups, had): (&u32, u32)| {
                f64::from(groups) * (f64::from(had) / GROUP as f64 * lean.exp_m1()).ln_1p()
            };
            lean * f64::from(self.engine) - self.groups.iter().zip(1..).map(price).sum::<f64>()
        };
        LEANS.map(gain).into_iter().fold(f64::MIN, f64::max)
    }

    /// One step of Newton's method towards the leans that would have gained most.
    fn learn(&mut self, has: [bool; GROUP], stakes: &[[f64; GROUP]; SPREADS.len()]) {
        let share = has.iter().filter(|&&has| has).count() as f64 / GROUP as f64;
        self.information += share * (1.0 - share);
        for ((lean, stakes), spread) in self.leans.iter_mut().zip(stakes).zip(SPREADS) {
            let staked: f64 = (0..GROUP).filter(|&at| has[at]).map(|at| stakes[at]).sum();
            *lean += (f64::from(u8::from(has[0])) - staked) / (1.0 / spread + self.information);
        }
    }
}

/// How far off a feature is.
pub struct Tilt {
    pub feature: u64,
    /// The shares of the outcomes that had it.
    pub engine: f64,
    pub document: f64,
    /// This alone shows the engine to be unfair.
    pub is_proof: bool,
}

#[derive(Default)]
pub struct Scale {
    groups: u32,
    counts: FxHashMap<u64, Count>,
    /// As logarithms, for each of the [`SPREADS`].
    gains: [f64; SPREADS.len()],
    greatest_gain: f64,
}

impl Scale {
    pub fn groups(&self) -> u32 {
        self.groups
    }

    pub fn is_full(&self) -> bool {
        self.counts.len() >= MAX_FEATURES
    }

    pub fn is_seen_in_document(&self, feature: u64) -> bool {
        (self.counts.get(&feature)).is_some_and(|count| count.document() > 0)
    }

    /// Takes the features of each outcome of a group.
    pub fn add(&mut self, outcomes: &[Vec<u64>; GROUP]) {
        self.groups += 1;
        let mut holders = FxHashMap::<u64, [bool; GROUP]>::default();
        for (outcome, features) in outcomes.iter().enumerate() {
            for &feature in features {
                holders.entry(feature).or_default()[outcome] = true;
            }
        }
        // Which features are taken on must not depend on which outcome is the engine's.
        let mut holders = Vec::from_iter(holders);
        if self.counts.len() + holders.len() > MAX_FEATURES {
            holders.sort_unstable();
        }

        let mut leans = [[0.0; GROUP]; SPREADS.len()];
        holders.retain(|(feature, has)| {
            if self.is_full() && !self.counts.contains_key(feature) {
                return false;
            }
            let count = self.counts.entry(*feature).or_default();
            let had = has.iter().filter(|&&has| has).count();
            count.engine += u32::from(has[0]);
            count.groups[had - 1] += 1;
            for outcome in (0..GROUP).filter(|&outcome| had < GROUP && has[outcome]) {
                for (sums, lean) in leans.iter_mut().zip(count.leans) {
                    sums[outcome] += lean;
                }
            }
            had < GROUP
        });

        let stakes = leans.map(shares);
        for (gain, stakes) in self.gains.iter_mut().zip(stakes) {
            *gain += (stakes[0] * GROUP as f64).ln();
            self.greatest_gain = self.greatest_gain.max(*gain);
        }
        for (feature, has) in holders {
            self.counts.entry(feature).or_default().learn(has, &stakes);
        }
    }

    /// Of the features that are `wanted`, the one that is furthest off. `scales` is how many the run has.
    pub fn tilt(&self, scales: usize, wanted: impl Fn(u64) -> bool) -> Option<Tilt> {
        let counts = self.counts.iter().filter(|(feature, _)| wanted(**feature));
        let gains = counts.map(|(&feature, count)| (count.gain(), feature, count));
        let (gain, feature, count) =
            gains.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        let groups = f64::from(self.groups);
        Some(Tilt {
            feature,
            engine: f64::from(count.engine) / groups,
            document: f64::from(count.document()) / groups / (GROUP - 1) as f64,
            is_proof: gain >= needed_gain(scales, MAX_FEATURES * LEANS.len()),
        })
    }

    /// Whether the features together show the engine to be unfair.
    pub fn leans(&self, scales: usize) -> bool {
        self.greatest_gain >= needed_gain(scales, SPREADS.len())
    }
}

/// The scales share the [`RISK`]. Half of each share goes to each kind of bet, of which there are `bets`.
fn needed_gain(scales: usize, bets: usize) -> f64 {
    ((2 * scales * bets) as f64 / RISK).ln()
}

/// How a stake is spread over outcomes with these leans.
fn shares(leans: [f64; GROUP]) -> [f64; GROUP] {
    let most = leans.into_iter().fold(f64::MIN, f64::max);
    let odds = leans.map(|lean| (lean - most).exp());
    let sum: f64 = odds.iter().sum();
    odds.map(|odds| odds / sum)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Dice;

    fn weighed(groups: u32, mut outcome: impl FnMut(bool) -> Vec<u64>) -> Scale {
        let mut scale = Scale::default();
        for _ in 0..groups {
            scale.add(&std::array::from_fn(|at| outcome(at == 0)));
        }
        scale
    }

    fn proof_of(scale: &Scale, scales: usize) -> Option<(u64, f64, f64)> {
        let tilt = scale.tilt(scales, |_| true).filter(|tilt| tilt.is_proof)?;
        Some((tilt.feature, tilt.engine, tilt.document))
    }

    /// The bound rests on this. Whatever came before, the mean gain over the outcomes that could
    /// have been the engine's is 1.
    #[test]
    fn a_bet_on_a_fair_engine_can_expect_no_gain() {
        let past = || {
            let mut dice = Dice::new(1);
            weighed(50, |is_engine| {
                vec![dice.below(if is_engine { 2 } else { 4 }) as u64, 9]
            })
        };
        let mut group = [vec![0, 9], vec![1, 2], vec![3], vec![0, 7]];
        let mut sums = [0.0; SPREADS.len()];
        for _ in 0..GROUP {
            let mut scale = past();
            let before = scale.gains;
            scale.add(&group);
            assert_ne!(scale.gains, before);
            for (at, sum) in sums.iter_mut().enumerate() {
                *sum += (scale.gains[at] - before[at]).exp();
            }
            group.rotate_left(1);
        }
        assert!(sums.iter().all(|sum| (sum - 4.0).abs() < 1e-9), "{sums:?}");
    }

    /// Each group multiplies the stake by 4e⁴ / (e⁴ + 3) = 3.792, and 3.792²¹ < 3.15e12 < 3.792²².
    #[test]
    fn a_feature_of_the_engine_alone_is_proof_after_22_groups() {
        let tilt = |groups| weighed(groups, |is_engine| Vec::from_iter(is_engine.then_some(7)));
        assert_eq!(proof_of(&tilt(21), 1), None);
        assert_eq!(proof_of(&tilt(22), 1), Some((7, 1.0, 0.0)));
    }

    #[test]
    fn a_die_with_no_six_shows_in_the_fewest_draws_that_are_trusted() {
        for seed in 0..100 {
            let mut dice = Dice::new(seed);
            let mut rolled = |faces| {
                weighed(super::super::draws::FEWEST_DRAWS, |is_engine| {
                    vec![1 + dice.below(if is_engine { faces } else { 6 }) as u64]
                })
            };
            assert_eq!(proof_of(&rolled(5), 2).map(|proof| proof.0), Some(6));
            let fair = rolled(6);
            assert_eq!((proof_of(&fair, 2), fair.leans(2)), (None, false));
        }
    }
}
