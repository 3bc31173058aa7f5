//! Two bots play the same deals, and then change seats.

mod round;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use super::measuring::{Decimals, Span};
use crate::adapter::{Program, TroubleKind};
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::jobs::{Progress, in_order};
use crate::base::statistics::{Estimate, Hypotheses, Outcome, Scores, Sprt};
use crate::play::{Dealer, Game, Party, Stop, Table};

pub use round::FailedPairing;
use round::{Halt, Player, ROUND_POINTS, Round};

/// The most rounds that a job takes at once.
const LARGEST_BATCH: u64 = 64;

#[derive(Clone)]
pub enum Entrant {
    /// An index into [`Game::bots`].
    Own(usize),
    Command(String, Program),
}

pub struct Arena<'a> {
    pub game: &'a dyn Game,
    pub table: &'a dyn Table,
    pub first_seed: u64,
    pub deals: u64,
    pub hypotheses: Hypotheses,
    /// Stop as soon as the sequential test decides.
    pub sequential: bool,
    pub jobs: usize,
}

/// How `first` did against `second`.
#[derive(Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    pub deals: u64,
    /// How many deals gave `first` 0, 1, 2, 3 and 4 quarters of their worth.
    pub quarters: Scores,
    pub score: Estimate,
    pub elo: Estimate,
    /// The game's own points that `first` gains on `second` in one hand.
    pub margin: Estimate,
    /// Only for a sequential run: after a fixed number of deals, its error rates would not hold.
    pub sprt: Option<Sprt>,
    pub failure: Option<FailedPairing>,
}

impl Arena<'_> {
    /// Rounds are counted in the order of their seeds, so the result is the same at any `jobs`.
    /// `advance` is told of each batch of deals played.
    pub fn play(&self, pair: [&Entrant; 2], advance: Progress<'_>) -> Result<Pairing, Error> {
        let (mut results, mut stopped) = (Results::new(), None);
        let is_decided = AtomicBool::new(false);
        let batch = (self.game.check_hands() / 200).clamp(1, LARGEST_BATCH);
        let play = |seated: &mut Option<_>, number: u64| {
            let deals = number * batch..self.deals.min((number + 1) * batch);
            let rounds = self.play_batch(seated, pair, deals);
            let goes_on = rounds.iter().all(Result::is_ok) && !is_decided.load(Relaxed);
            advance(rounds.len() as u64);
            (goes_on, rounds)
        };
        let add = |rounds: Vec<Result<Round, Halt>>| {
            for round in rounds.into_iter().take_while(|_| !is_decided.load(Relaxed)) {
                match round {
                    Ok(round) => results.add(&round),
                    Err(halt) => stopped = Some(halt),
                }
                let has_verdict = self.sequential
                    && self.hypotheses.test(&results.scores).outcome != Outcome::Undecided;
                is_decided.store(has_verdict, Relaxed);
            }
        };
        in_order(self.deals.div_ceil(batch), self.jobs, || None, play, add);
        let failure = stopped.map(FailedPairing::of).transpose()?;
        let interrupted = |failure: &FailedPairing| {
            (failure.trouble.as_ref()).is_some_and(|it| it.kind == TroubleKind::Interrupted)
        };
        Ok(Pairing {
            first: self.name(pair[0]),
            second: self.name(pair[1]),
            deals: results.scores.rounds(),
            score: results.scores.share(),
            elo: results.scores.elo(),
            margin: results.margins.mean_within(results.reach),
            sprt: self
                .sequential
                .then(|| self.hypotheses.test(&results.scores)),
            quarters: results.scores,
            failure: failure.filter(|failure| !interrupted(failure)),
        })
    }

    pub fn name(&self, entrant: &Entrant) -> String {
        match entrant {
            Entrant::Own(index) => self.game.bots()[*index].to_owned(),
            Entrant::Command(command, _) => crate::base::command_line::as_typed(command),
        }
    }

    /// The rounds up to the first that cannot be finished.
    fn play_batch<'s>(
        &'s self,
        seated: &mut Option<(Box<dyn Dealer + 's>, [Player; 2])>,
        pair: [&Entrant; 2],
        deals: Range<u64>,
    ) -> Vec<Result<Round, Halt>> {
        let seat_both = || {
            Ok((
                self.table.dealer()?,
                [self.seat(pair[0])?, self.seat(pair[1])?],
            ))
        };
        let (dealer, players) = match seated.take().map_or_else(seat_both, Ok) {
            Ok(both) => seated.insert(both),
            Err(stop) => return vec![Err(Halt::new(None, stop))],
        };
        let mut rounds = Vec::new();
        for deal in deals {
            let seed = Seed(self.first_seed.wrapping_add(deal));
            rounds.push(round::play(dealer.as_ref(), players, seed));
            if rounds.last().is_some_and(Result::is_err) {
                break;
            }
        }
        rounds
    }

    fn seat(&self, entrant: &Entrant) -> Result<Player, Stop> {
        let (command, program) = match entrant {
            Entrant::Own(index) => return Ok(Player::Own(*index)),
            Entrant::Command(command, program) => (command.clone(), program),
        };
        let adapter = program
            .start()
            .map_err(|error| Stop::of_start(Party::Bot, error))?;
        let op = self.game.move_op();
        if !adapter.offers(&op) {
            let cause =
                format!("`{command}` is no bot for this game: its hello does not list {op}");
            return Err(Error::new(cause).into());
        }
        Ok(Player::Outside { command, adapter })
    }
}

struct Results {
    scores: Scores,
    margins: Decimals,
    /// Of the margins, had either side won by them.
    reach: Span,
}

impl Results {
    fn new() -> Self {
        Self {
            scores: Scores::out_of(ROUND_POINTS),
            margins: Decimals::default(),
            reach: Span::default(),
        }
    }

    fn add(&mut self, round: &Round) {
        self.scores.add(round.points());
        if let Some(margin) = round.mean_margin() {
            self.margins.add(margin);
            self.reach.add(margin);
            self.reach.add(-margin);
        }
    }
}
