//! How long a match lasts, and how much room its target leaves for contracts.

use serde::Serialize;

use crate::base::jobs::Trials;
use crate::base::statistics::{Estimate, Histogram, Sample};
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::{Bid, Bidding, Bot, Move};

const CONTRACTS: [Bid; 3] = [Bid::Solo, Bid::Cuatrola, Bid::Quintola];
/// Shares are summed as whole millionths.
const SHARE_SCALE: u64 = 1_000_000;

#[derive(Serialize)]
pub struct Matches {
    pub target: u32,
    pub matches: u64,
    /// Matches given up because nobody could score. They count in no other figure.
    pub endless: u64,
    pub median_hands: Estimate,
    pub hands: Histogram,
    pub allowed: Vec<Allowed>,
}

/// The share of a match's hands in which the mano may bid a contract, averaged over matches.
#[derive(Serialize)]
pub struct Allowed {
    pub contract: Bid,
    pub share: Estimate,
}

impl Matches {
    pub fn measure(instruments: &Instruments, bot: Bot, target: u32, trials: Trials<'_>) -> Self {
        let (mut endless, mut hands) = (0, Histogram::default());
        let mut shares = [Sample::default(); CONTRACTS.len()];
        let trial = |(): &mut (), matches: &mut Vec<_>, seed| {
            matches.push(play(instruments, bot, target, seed));
        };
        trials.run(
            || (),
            trial,
            |matches| {
                for played in matches {
                    let Some((length, allowed)) = played else {
                        endless += 1;
                        continue;
                    };
                    hands.add(length);
                    for (sample, count) in shares.iter_mut().zip(allowed) {
                        sample.add((count * SHARE_SCALE / length) as i64);
                    }
                }
                true
            },
        );
        let allowed = CONTRACTS
            .into_iter()
            .zip(shares)
            .map(|(contract, sample)| Allowed {
                contract,
                share: sample
                    .mean()
                    .map(|share| (share / SHARE_SCALE as f64).clamp(0.0, 1.0)),
            });
        Self {
            target,
            matches: hands.total(),
            endless,
            median_hands: hands.median(),
            hands,
            allowed: allowed.collect(),
        }
    }
}

/// The hands that a match took, and in how many each contract was allowed. Throw-ins do not count.
fn play(instruments: &Instruments, bot: Bot, target: u32, seed: u64) -> Option<(u64, [u64; 3])> {
    let rules = &instruments.rules;
    let mut allowed = [0; CONTRACTS.len()];
    let hands = instruments
        .bots
        .play_match(rules, bot, target, seed, |deal, stakes| {
            let legal = Bidding::new(deal.dealer).legal(rules, stakes);
            for (count, contract) in allowed.iter_mut().zip(CONTRACTS) {
                *count += u64::from(legal.contains(Move::Bid(contract)));
            }
        })?;
    Some((hands, allowed))
}
