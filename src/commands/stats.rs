//! `stats` for any game: how long it is, how many moves a turn offers, and which seat does best.

use serde::Serialize;

use super::measuring::{Decimals, Finish, Halt, Span, distinct};
use crate::base::Seed;
use crate::base::jobs::{Progress, in_order};
use crate::base::statistics::{Estimate, Histogram, Sample, proportion};
use crate::play::{Dealer, Origin, Party, Playout, Record, Seating, Stop, Table, moves};

/// The same player in every seat, on one seed after another.
pub struct Trial<'a> {
    pub table: &'a dyn Table,
    pub seating: Seating<'a>,
    /// Gives the first position, in place of each seed's deal.
    pub record: Option<&'a Record>,
    pub first_seed: Seed,
    pub games: u64,
    pub jobs: usize,
}

/// Turns of one game are not independent, so every interval takes a game as one observation.
#[derive(Serialize)]
pub struct Figures {
    pub games: u64,
    pub length: Length,
    pub branching: Branching,
    /// The games whose result gave scores.
    pub scored: u64,
    /// The games whose result gave scores or named its winners.
    pub decided: u64,
    /// The share of those in which, of two seats or more, none came out ahead.
    pub draws: Option<Estimate>,
    pub seats: Vec<SeatFigures>,
}

/// In moves.
#[derive(Serialize)]
pub struct Length {
    pub mean: Estimate,
    pub median: Estimate,
    pub counts: Histogram,
}

/// The legal moves at a turn.
#[derive(Serialize)]
pub struct Branching {
    /// Over the games, of each game's own mean.
    pub mean: Estimate,
    pub most: usize,
}

#[derive(Serialize)]
pub struct SeatFigures {
    pub seat: usize,
    /// The number of seats may differ from seed to seed.
    pub games: u64,
    /// The share of games that it won, alone or with others.
    pub wins: Estimate,
    pub score: Estimate,
    /// Its score less the mean of all seats in the same game.
    pub advantage: Estimate,
}

pub struct Measured {
    pub figures: Figures,
    /// The first game that could not be finished. The figures are of those before it.
    pub halt: Option<(Seed, Halt)>,
}

/// What is kept of one game.
struct Played {
    /// How many moves each turn offered.
    choices: Vec<usize>,
    /// The highest seat that had a turn, plus one.
    seats: usize,
    /// How many the game says that it has, or 0.
    stated_seats: usize,
    finish: Finish,
}

impl Trial<'_> {
    /// Games are added in the order of their seeds, so the result is the same at any `jobs`.
    pub fn measure(&self, advance: Progress<'_>) -> Measured {
        let (mut sums, mut halt) = (Sums::default(), None);
        let work = |dealer: &mut Option<_>, number: u64| {
            let seed = Seed(self.first_seed.0.wrapping_add(number));
            let played = self.play(dealer, seed).map_err(|halt| (seed, halt));
            advance(1);
            (played.is_ok(), played)
        };
        let add = |played: Result<Played, (Seed, Halt)>| match played {
            Ok(played) => sums.add(&played),
            Err(first) => halt = Some(first),
        };
        in_order(self.games, self.jobs, || None, work, add);
        Measured {
            figures: sums.figures(),
            halt: halt.map(|(seed, halt)| (seed, halt.narrated(self.table, &self.origin(seed)))),
        }
    }

    fn origin(&self, seed: Seed) -> Origin<'_> {
        Origin {
            seating: self.seating,
            record: self.record,
            ..Origin::of_seed(seed.0)
        }
    }

    fn play<'s>(
        &'s self,
        dealer: &mut Option<Box<dyn Dealer + 's>>,
        seed: Seed,
    ) -> Result<Played, Halt> {
        let dealer = match dealer {
            Some(dealer) => dealer,
            None => dealer.insert(self.table.dealer()?),
        };
        let mut game = dealer.deal(&self.origin(seed))?;
        play_to_end(&mut *game).map_err(|stop| Halt::at(&*game, stop))
    }
}

fn play_to_end(game: &mut dyn Playout) -> Result<Played, Stop> {
    let (mut choices, mut seats) = (Vec::new(), 0);
    game.check()?;
    while let Some(seat) = game.seat() {
        seats = seats.max(seat + 1);
        choices.push(distinct(moves::of_seat(seat, &game.legal())).len());
        game.play(&game.choose()?, Party::Bot)?;
    }
    Ok(Played {
        choices,
        seats,
        stated_seats: game.seats(),
        finish: Finish::of(game)?,
    })
}

#[derive(Default)]
struct Sums {
    length: Sample,
    lengths: Histogram,
    branching: Decimals,
    most_choices: usize,
    scored: u64,
    /// The games that named their winners and gave no scores.
    unscored: u64,
    /// Those of them whose number of seats is unknown, and which count for every seat.
    unsized_games: u64,
    draws: u64,
    scores: Span,
    advantages: Span,
    seats: Vec<SeatSums>,
}

#[derive(Clone, Default)]
struct SeatSums {
    scored: u64,
    unscored: u64,
    wins: u64,
    score: Decimals,
    advantage: Decimals,
}

impl Sums {
    fn add(
        &mut self,
        Played {
            choices,
            seats,
            stated_seats,
            finish,
        }: &Played,
    ) {
        self.length.add(choices.len() as i64);
        self.lengths.add(choices.len() as u64);
        if let Some(&most) = choices.iter().max() {
            self.most_choices = self.most_choices.max(most);
            let total: usize = choices.iter().sum();
            self.branching.add(total as f64 / choices.len() as f64);
        }
        let Some(winners) = &finish.winners else {
            return;
        };
        let seats = match &finish.scores {
            Some(scores) => scores.len(),
            None => winners
                .last()
                .map_or(0, |last| last + 1)
                .max(*seats)
                .max(*stated_seats),
        };
        self.seats
            .resize(self.seats.len().max(seats), SeatSums::default());
        self.draws += u64::from(winners.is_empty());
        for &winner in winners {
            self.seats[winner].wins += 1;
        }
        match &finish.scores {
            Some(scores) => self.add_scores(scores),
            None => {
                self.unscored += 1;
                match stated_seats {
                    0 => self.unsized_games += 1,
                    _ => self.seats[..seats]
                        .iter_mut()
                        .for_each(|seat| seat.unscored += 1),
                }
            }
        }
    }

    fn add_scores(&mut self, scores: &[f64]) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        self.scored += 1;
        for (seat, &score) in self.seats.iter_mut().zip(scores) {
            seat.scored += 1;
            seat.score.add(score);
            seat.advantage.add(score - mean);
            self.scores.add(score);
            self.advantages.add(score - mean);
        }
    }

    fn figures(self) -> Figures {
        let games = |sums: &SeatSums| sums.scored + sums.unscored + self.unsized_games;
        let seats = self.seats.iter().enumerate();
        let seats = seats.map(|(seat, sums)| SeatFigures {
            seat,
            games: games(sums),
            wins: proportion(sums.wins, games(sums)),
            score: sums.score.mean_within(self.scores),
            advantage: sums.advantage.mean_within(self.advantages),
        });
        let decided = self.scored + self.unscored;
        Figures {
            games: self.length.count(),
            scored: self.scored,
            decided,
            draws: (self.seats.len() > 1).then(|| proportion(self.draws, decided)),
            seats: seats.collect(),
            branching: Branching {
                mean: self.branching.mean(),
                most: self.most_choices,
            },
            length: Length {
                mean: self.length.mean(),
                median: self.lengths.median(),
                counts: self.lengths,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partners_share_a_win_and_a_draw_is_nobodys() {
        let mut sums = Sums::default();
        for (choices, scores, winners) in [
            (vec![3, 1], vec![4.0, 0.0, 4.0, 0.0], vec![0, 2]),
            (vec![5, 5, 5, 1], vec![1.0, 1.0, 1.0, 1.0], vec![]),
        ] {
            let (scores, winners) = (Some(scores), Some(winners));
            let finish = Finish { scores, winners };
            sums.add(&Played {
                choices,
                seats: 2,
                stated_seats: 0,
                finish,
            });
        }
        let figures = sums.figures();
        let by_seat = |of: fn(&SeatFigures) -> f64| Vec::from_iter(figures.seats.iter().map(of));
        assert_eq!(by_seat(|seat| seat.wins.value), [0.5, 0.0, 0.5, 0.0]);
        assert_eq!(by_seat(|seat| seat.score.value), [2.5, 0.5, 2.5, 0.5]);
        assert_eq!(by_seat(|seat| seat.advantage.value), [1.0, -1.0, 1.0, -1.0]);
        assert_eq!(figures.draws.unwrap().value, 0.5);
        assert_eq!(figures.length.mean.value, 3.0);
        let Branching { mean, most } = figures.branching;
        assert_eq!((mean.value, most), (3.0, 5));
    }
}
