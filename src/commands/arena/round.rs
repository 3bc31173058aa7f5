//! One deal, played twice with the seats exchanged.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::Value;

use crate::adapter::{Adapter, Trouble, refusal};
use crate::base::Seed;
use crate::base::error::Error;
use crate::commands::measuring::{Finish, leaders};
use crate::finding::{Finding, PROTOCOL};
use crate::play::{Counts, Dealer, Origin, Party, Playout, Purpose, Seating, Stop, silent_bot};
use crate::project::Harness;

/// Two for each game won, one for each game drawn.
pub const ROUND_POINTS: usize = 4;

pub enum Player {
    Own(usize),
    Outside {
        command: String,
        adapter: Box<dyn Adapter>,
    },
}

/// How one side did against the other in one game.
#[derive(Clone, Copy)]
struct Lead {
    outcome: Ordering,
    /// In the game's own points, if the result has scores.
    margin: Option<f64>,
    /// The winners have the best score, so that a larger margin is a better game.
    is_by_score: bool,
}

impl Lead {
    /// That of the even seats over the odd ones, if the result compares two seats or more.
    fn of(Finish { scores, winners }: Finish) -> Option<Self> {
        let winners = winners.filter(|_| scores.as_ref().is_none_or(|all| all.len() >= 2))?;
        let margin = scores.as_ref().map(|scores| {
            let mean_of = |side: usize| {
                let seats = scores.iter().skip(side).step_by(2);
                seats.clone().sum::<f64>() / seats.count() as f64
            };
            mean_of(0) - mean_of(1)
        });
        let is_by_score = scores.is_some_and(|scores| leaders(&scores) == winners);
        let even = winners.iter().filter(|seat| seat.is_multiple_of(2)).count();
        let outcome = match margin.filter(|_| is_by_score) {
            Some(margin) => sign(margin),
            None => even.cmp(&(winners.len() - even)),
        };
        Some(Self {
            outcome,
            margin,
            is_by_score,
        })
    }

    fn reversed(self) -> Self {
        Self {
            outcome: self.outcome.reverse(),
            margin: self.margin.map(|margin| -margin),
            ..self
        }
    }
}

fn sign(margin: f64) -> Ordering {
    margin.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The first player's lead in each of the two games.
pub struct Round([Lead; 2]);

impl Round {
    /// A game each is no tie when one was won by more, as when a contract was made in it.
    pub fn points(&self) -> usize {
        let points = |outcome| match outcome {
            Ordering::Greater => 2,
            Ordering::Less => 0,
            Ordering::Equal => 1,
        };
        let [one, other] = self.0;
        match (
            points(one.outcome) + points(other.outcome),
            self.mean_margin(),
        ) {
            (2, Some(margin)) if one.is_by_score && other.is_by_score => 1 + points(sign(margin)),
            (decided, _) => decided,
        }
    }

    pub fn mean_margin(&self) -> Option<f64> {
        Some((self.0[0].margin? + self.0[1].margin?) / 2.0)
    }
}

/// What ends a pairing with no result: an illegal move, or a bot that stops answering.
#[derive(Debug, Serialize)]
pub struct FailedPairing {
    /// `None` if the bot broke before the first deal.
    pub seed: Option<Seed>,
    pub party: Party,
    /// The outside bot that is at fault.
    pub bot: Option<String>,
    pub decision: Option<String>,
    pub cause: String,
    pub request: Option<Box<Value>>,
    pub trouble: Option<Box<Trouble>>,
}

/// Why a round could not be finished.
pub struct Halt {
    seed: Option<Seed>,
    /// The outside bot that was on turn, and what it was asked.
    asked: Option<Box<(String, Value)>>,
    stop: Stop,
}

impl Halt {
    pub fn new(seed: Option<Seed>, stop: Stop) -> Self {
        Self {
            seed,
            asked: None,
            stop,
        }
    }
}

impl FailedPairing {
    pub fn of(Halt { seed, asked, stop }: Halt) -> Result<Self, Error> {
        let party = match &stop {
            Stop::Breach(breach) => breach.party,
            Stop::Trouble(party, _) => *party,
            _ => Party::Engine,
        };
        // The engine may go wrong on a bot's legal move.
        let asked = asked.filter(|_| party == Party::Bot);
        let (bot, request) = asked.map(|asked| *asked).unzip();
        let (decision, cause, request, trouble) = match stop {
            Stop::Breach(breach) => (
                Some(breach.decision),
                breach.cause,
                request.or(breach.exchange.request),
                None,
            ),
            Stop::Trouble(_, trouble) => (
                None,
                format!("{}: {}", trouble.kind, trouble.cause),
                None,
                Some(trouble),
            ),
            other => return Err(other.into_error()),
        };
        Ok(Self {
            seed,
            party,
            bot,
            decision,
            cause,
            request: request.map(Box::new),
            trouble,
        })
    }

    pub fn finding(&self, harness: &Harness<'_>, reproduce: Option<String>) -> Finding {
        let decision = self.decision.as_deref().unwrap_or(PROTOCOL);
        Finding {
            seed: self.seed,
            request: self.request.as_deref().cloned(),
            trouble: self.trouble.as_deref().cloned(),
            reproduce: reproduce.unwrap_or_default(),
            ..Finding::new(harness, decision, self.party, &self.cause)
        }
    }
}

pub fn play(dealer: &dyn Dealer, players: &mut [Player; 2], seed: Seed) -> Result<Round, Halt> {
    let [first, second] = players;
    let from_even_seats = play_game(dealer, [&mut *first, &mut *second], seed)?;
    let from_odd_seats = play_game(dealer, [second, first], seed)?.reversed();
    Ok(Round([from_even_seats, from_odd_seats]))
}

/// The lead of the even seats over the odd ones.
fn play_game(dealer: &dyn Dealer, sides: [&mut Player; 2], seed: Seed) -> Result<Lead, Halt> {
    let halt = |stop| Halt::new(Some(seed), stop);
    let own = sides.each_ref().map(|player| match player {
        Player::Own(index) => Some(*index),
        Player::Outside { .. } => None,
    });
    let bots = own.map(Option::unwrap_or_default);
    let has_outsider = own.contains(&None);
    let origin = Origin {
        // An engine that plays whole games tells its views only in a game that is inspected.
        purpose: if has_outsider {
            Purpose::Inspect
        } else {
            Purpose::Play
        },
        seating: Seating::Fixed(&bots),
        ..Origin::of_seed(seed.0)
    };
    let mut playout = dealer.deal(&origin).map_err(halt)?;
    match has_outsider {
        false => playout.play_out(&mut Counts::default()).map_err(halt)?,
        true => playout.check().map_err(halt)?,
    }
    while let Some(seat) = playout.seat() {
        let Player::Outside { command, adapter } = sides[seat % 2] else {
            let chosen = playout.choose().map_err(halt)?;
            playout.play(&chosen, Party::Bot).map_err(halt)?;
            continue;
        };
        let no_view = || {
            Error::new("a bot needs a view to move from, and this game gives none: let the engine give views, or the documents a `rule.view`").into()
        };
        let request = playout
            .bot_request()
            .and_then(|request| request.ok_or_else(no_view));
        let request = request.map_err(halt)?;
        play_outside(playout.as_mut(), adapter.as_mut(), &request).map_err(|stop| Halt {
            asked: Some(Box::new((command.clone(), request))),
            ..halt(stop)
        })?;
    }
    let finish = Finish::of(playout.as_ref()).map_err(|error| halt(error.into()))?;
    Lead::of(finish).ok_or_else(|| {
        let cause = format!(
            "an arena needs a result that compares two seats or more, and that of seed {seed} is {}: \
             make it a list of numbers, or give it `scores`, or a seat as its `winner`",
            crate::base::text::brief(&playout.result())
        );
        halt(Error::new(cause).into())
    })
}

fn play_outside(
    playout: &mut dyn Playout,
    adapter: &mut dyn Adapter,
    request: &Value,
) -> Result<(), Stop> {
    let reply = adapter.ask(request);
    let reply = reply.map_err(|trouble| Stop::Trouble(Party::Bot, Box::new(trouble)))?;
    match refusal(&reply) {
        Some(_) => Err(silent_bot(request.clone(), reply).into()),
        None => playout.play(&reply["move"], Party::Bot),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_each_goes_to_the_larger_win() {
        let lead = |margin| {
            let scores = vec![margin, 0.0];
            let (winners, scores) = (Some(leaders(&scores)), Some(scores));
            Lead::of(Finish { scores, winners }).unwrap()
        };
        let points = |margins: [f64; 2]| Round(margins.map(lead)).points();
        assert_eq!(points([1.0, 1.0]), 4);
        assert_eq!(points([1.0, 0.0]), 3);
        assert_eq!(points([4.0, -1.0]), 3);
        assert_eq!(points([1.0, -1.0]), 2);
        assert_eq!(points([0.0, 0.0]), 2);
        assert_eq!(points([1.0, -5.0]), 1);
        assert_eq!(points([-1.0, -1.0]), 0);
    }
}
