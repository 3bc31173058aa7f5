//! Elo differences, and the sequential test that decides between two of them.
//!
//! The unit is a round: one deal, played from every seat. Games on one deal are not
//! independent, so the variance is taken between rounds.

use serde::Serialize;

use super::interval::{Estimate, bounded_mean};

/// The rating gap at which the odds are ten to one.
const ELO_SCALE: f64 = 400.0;
/// Rounds added at each extreme, so that the test does not take a short streak for certainty.
const PRIOR_ROUNDS: f64 = 0.5;

/// How many rounds ended on each score, from none of a round's points to all of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Scores(Vec<u64>);

impl Scores {
    /// For rounds that are worth `most_points` each.
    pub fn out_of(most_points: usize) -> Self {
        Self(vec![0; most_points + 1])
    }

    pub fn add(&mut self, points: usize) {
        self.0[points] += 1;
    }

    pub fn rounds(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The share of the points that was won.
    pub fn share(&self) -> Estimate {
        let (mean, variance) = self.mean_and_variance(0.0);
        match self.rounds() {
            0 => Estimate::UNMEASURED,
            rounds => bounded_mean(mean, variance, rounds),
        }
    }

    pub fn elo(&self) -> Estimate {
        self.share()
            .map(|share| ELO_SCALE * (share / (1.0 - share)).log10())
    }

    fn mean_and_variance(&self, prior_rounds: f64) -> (f64, f64) {
        let most_points = (self.0.len() - 1) as f64;
        let observed = (self.0.iter().enumerate())
            .map(|(points, &rounds)| (points as f64 / most_points, rounds as f64));
        let weighted = observed.chain([(0.0, prior_rounds), (1.0, prior_rounds)]);
        let total: f64 = weighted.clone().map(|(_, weight)| weight).sum();
        if total == 0.0 {
            return (0.5, 0.25);
        }
        let expectation = |of: &dyn Fn(f64) -> f64| {
            let terms = weighted.clone().map(|(share, weight)| of(share) * weight);
            terms.sum::<f64>() / total
        };
        let mean = expectation(&|share| share);
        (mean, expectation(&|share| (share - mean).powi(2)))
    }
}

/// The two Elo differences to decide between, and the error rates allowed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hypotheses {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting when the difference is `elo0`.
    pub alpha: f64,
    /// The chance of rejecting when the difference is `elo1`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Accepted,
    Rejected,
    Undecided,
}

/// The state of Wald's sequential probability ratio test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    /// The log-likelihood ratio, in the normal approximation.
    pub llr: f64,
    pub reject_at: f64,
    pub accept_at: f64,
    pub outcome: Outcome,
}

impl Hypotheses {
    pub fn test(self, scores: &Scores) -> Sprt {
        let (null, alternative) = (expected_share(self.elo0), expected_share(self.elo1));
        let (mean, variance) = scores.mean_and_variance(PRIOR_ROUNDS);
        let evidence = (alternative - null) * (2.0 * mean - null - alternative) / (2.0 * variance);
        let llr = scores.rounds() as f64 * evidence;
        let reject_at = (self.beta / (1.0 - self.alpha)).ln();
        let accept_at = ((1.0 - self.beta) / self.alpha).ln();
        let outcome = if llr >= accept_at {
            Outcome::Accepted
        } else if llr <= reject_at {
            Outcome::Rejected
        } else {
            Outcome::Undecided
        };
        Sprt {
            hypotheses: self,
            llr,
            reject_at,
            accept_at,
            outcome,
        }
    }
}

fn expected_share(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / ELO_SCALE))
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    const HYPOTHESES: Hypotheses = Hypotheses {
        elo0: 0.0,
        elo1: 100.0,
        alpha: 0.05,
        beta: 0.05,
    };

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let elo = Scores(vec![250, 750]).elo();
        assert_eq!(elo.plain(0), "191 (166 to 216)");
    }

    // Wilson's intervals, from n / (n + z²) and from the quadratic's two roots.
    #[test]
    fn wins_and_losses_alone_give_wilsons_interval() {
        let share = |lost, won| Scores(vec![lost, 0, 0, 0, won]).share().percent(1);
        assert_eq!(share(0, 30), "100.0 % (88.6 to 100.0)");
        assert_eq!(share(30, 0), "0.0 % (0.0 to 11.4)");
        assert_eq!(share(1, 29), "96.7 % (83.3 to 99.4)");
    }

    #[test]
    fn a_short_streak_decides_nothing() {
        let streak = Scores(vec![0, 0, 3]);
        assert_eq!(HYPOTHESES.test(&streak).outcome, Outcome::Undecided);
        assert!(streak.elo().contains(0.0));
    }

    #[test]
    fn a_bot_that_always_ties_is_rejected() {
        let ties = Scores(vec![0, 50, 0]);
        assert_eq!(HYPOTHESES.test(&ties).outcome, Outcome::Rejected);
    }

    /// Runs 400 tests on rounds of two games, each won with the given chance.
    fn accepted_of_400(chance: f64) -> usize {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut win = || usize::from(f64::from(random.next_u32()) < chance * 2_f64.powi(32));
        let mut accepts = || {
            let mut scores = Scores::out_of(2);
            while HYPOTHESES.test(&scores).outcome == Outcome::Undecided {
                scores.add(win() + win());
            }
            HYPOTHESES.test(&scores).outcome == Outcome::Accepted
        };
        (0..400).filter(|_| accepts()).count()
    }

    #[test]
    fn error_rates_are_near_the_stated_five_percent() {
        let (when_equal, when_better) = (accepted_of_400(0.5), accepted_of_400(0.64));
        assert!((5..=32).contains(&when_equal), "{when_equal}");
        assert!((368..=395).contains(&when_better), "{when_better}");
    }
}
