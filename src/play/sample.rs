//! A few of the subject's games, against which a change to the rule code can be tried.

use crate::code::Moment;
use crate::play::{Dealer, Origin, Party, Playout, Purpose, Stop};

pub const MOST_GAMES: u64 = 40;
const MOST_MOVES_OF_GAME: u64 = 150;
pub const ENOUGH_MOMENTS: usize = 400;

/// The same games in every run, so that a fault is blamed alike wherever it shows.
pub fn sample_games(dealer: &dyn Dealer) -> Result<Vec<Moment>, Stop> {
    if let Some(sample) = dealer.own_sample() {
        return sample;
    }
    let mut moments = Vec::new();
    for seed in 0..MOST_GAMES {
        if moments.len() < ENOUGH_MOMENTS {
            add_game(dealer, seed, &mut moments).or_else(Stop::unless_breach)?;
        }
    }
    Ok(moments)
}

fn add_game(dealer: &dyn Dealer, seed: u64, moments: &mut Vec<Moment>) -> Result<(), Stop> {
    let mut game = dealer.deal(&Origin {
        purpose: Purpose::Observe,
        ..Origin::of_seed(seed)
    })?;
    loop {
        moments.push(Moment {
            answers: game.answers()?,
            ..moment(game.as_ref())
        });
        if game.seat().is_none() || game.moves_played() == MOST_MOVES_OF_GAME {
            return Ok(());
        }
        let chosen = game.choose()?;
        game.play(&chosen, Party::Engine)?;
        if let Some(last) = moments.last_mut() {
            last.played = Some(chosen);
        }
    }
}

/// The present position, with no move made in it yet.
pub fn moment(game: &dyn Playout) -> Moment {
    let (seat, result) = (game.seat(), game.result());
    Moment {
        position: game.position().unwrap_or_default(),
        seat,
        moves: game.legal(),
        answers: None,
        result: (seat.is_some() || !result.is_null()).then_some(result),
        played: None,
    }
}
