//! What `audit` measures of Cuatrola.

mod census;
mod inferences;

use super::protocol::USUAL_TARGET;
use super::{Bot, CuatrolaTable, Deal, Hand, Rules, Seat, Stakes};
use crate::base::Dice;
use crate::play::study::{Benchmark, Census, Observation, Refutation, Study};
use crate::spec::Values;

/// The hands that some tournaments throw in have this many points, or fewer.
pub const WEAK_HAND_POINTS: u32 = 15;
/// How often the pair of such a hand wins when it is played, as Baza's maker measured it.
pub const PUBLISHED_WEAK_HAND_WINS: f64 = 0.387;

const WINS_ANYWAY: &str = "that seat's pair wins anyway";

fn weak_seat(limit: u32) -> String {
    format!("a seat holds {limit} points or fewer")
}

impl CuatrolaTable {
    fn play_opening(&self, rules: &Rules, seed: u64) -> Hand {
        let stakes = Stakes::opening(USUAL_TARGET.into());
        let hand = Hand::new(rules, &Deal::from_seed(seed, 0), stakes);
        self.bots
            .finish(rules, hand, Bot::Strong, &mut Dice::for_play(seed, 0))
    }

    /// How often each seat could throw the deal in, and how its pair fares if it may not.
    fn observe_weak_hands(&self, limit: u32, seed: u64, seen: &mut Vec<Observation>) {
        let hands = Deal::from_seed(seed, 0).sets();
        for seat in Seat::ALL {
            let is_weak = self.rules.throws_in(hands[seat]);
            seen.push(Observation::share(weak_seat(limit), is_weak));
            if is_weak {
                let mut played_out = self.rules.clone();
                played_out.throw_in = None;
                let outcome = self.play_opening(&played_out, seed).outcome(&played_out);
                let won = outcome.is_some_and(|outcome| outcome.match_points[seat.team()] > 0);
                seen.push(Observation::share(WINS_ANYWAY, won));
            }
        }
    }
}

/// Every figure is of four `strong` bots, at the start of a match to the usual target.
impl Study for CuatrolaTable {
    fn observe(&self, seed: u64) -> Vec<Observation> {
        let hand = self.play_opening(&self.rules, seed);
        let mut seen = Vec::new();
        if let Some(outcome) = hand.outcome(&self.rules).filter(|_| !hand.is_thrown_in()) {
            let declarer = hand.public().bidding.declarer;
            seen.push(Observation::share("a contract is bid", declarer.is_some()));
            seen.extend(declarer.map(|seat| {
                Observation::share(
                    "a bid contract is made",
                    outcome.match_points[seat.team()] > 0,
                )
            }));
            let cantes = hand.public().cantes().count();
            seen.push(Observation::amount("cantes in a hand", cantes as f64));
        }
        let target = USUAL_TARGET.into();
        let length = (self.bots).play_match(&self.rules, Bot::Strong, target, seed, |_, _| ());
        seen.extend(length.map(|hands| {
            Observation::amount(format!("hands in a match to {target}"), hands as f64)
        }));
        if let Some(limit) = self.rules.throw_in {
            seen.push(Observation::share(
                "the deal is thrown in",
                hand.is_thrown_in(),
            ));
            self.observe_weak_hands(limit, seed, &mut seen);
        }
        seen
    }

    fn benchmarks(&self) -> Vec<Benchmark> {
        let Some(limit) = self.rules.throw_in else {
            return Vec::new();
        };
        let (weak, all) = census::hands_thrown_in(&self.rules);
        let counted = Benchmark {
            figure: weak_seat(limit),
            value: weak as f64 / all as f64,
            origin: format!("exactly {weak}/{all}"),
        };
        let published = (limit == WEAK_HAND_POINTS).then(|| Benchmark {
            figure: WINS_ANYWAY.to_owned(),
            value: PUBLISHED_WEAK_HAND_WINS,
            origin: "published by baza, with its own bots".to_owned(),
        });
        std::iter::once(counted).chain(published).collect()
    }

    fn inferences(&self) -> Vec<&'static str> {
        inferences::claims()
    }

    fn refute(&self, seed: u64) -> Vec<Refutation> {
        inferences::refute(self, seed)
    }

    fn census(&self, other: &Values) -> Option<Census> {
        Some(census::compare(&self.rules, &Rules::read(other).ok()?))
    }
}
