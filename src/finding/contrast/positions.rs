//! Positions from play, in which the code's rare paths count as much as its common ones.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;

use crate::adapter::op_of;
use crate::base::Dice;
use crate::base::error::Error;
use crate::base::jobs::in_order;
use crate::code::{RuleCode, TRY};
use crate::finding::search::{Notable, notable_moves};
use crate::play::{Dealer, Origin, Playout, Stop, Table};
use crate::spec::Spec;

/// The games of a search, unless the user gives another number.
pub const GAMES: u64 = 500;
/// Long games are fewer: none is begun after so many moves for each that was wanted.
const MOVES_PER_GAME: usize = 40;
/// Nor after so much JSON.
const MOST_BYTES: usize = 128 << 20;
/// Each job holds a game, so a game's positions are kept only up to this.
const MOST_BYTES_OF_GAME: usize = 32 << 20;
/// A move is kept with the position before it and the one after.
const MOVES_KEPT_PER_GAME: usize = 2;

#[derive(Clone, Default)]
pub struct Positions(pub(super) Vec<Seen>);

#[derive(Clone)]
pub(super) struct Seen {
    pub json: Arc<str>,
    pub use_for: Use,
    /// None if no game is known to reach it, as for the position of an example.
    pub seed: Option<u64>,
}

#[derive(Clone)]
pub(super) enum Use {
    /// The legal moves, the result and the views.
    Looking,
    Playing(Value),
    /// Looking, and playing each legal move.
    Everything,
}

impl Positions {
    /// The positions of the documents' examples, for code that cannot deal its own.
    pub fn of_examples(spec: &Spec) -> Self {
        let mut all = Vec::new();
        let examples = spec.decisions.iter().flat_map(|one| &one.examples);
        for ask in examples.map(|example| &example.ask) {
            if op_of(ask) == TRY && !ask["position"].is_null() {
                let json: Arc<str> = ask["position"].to_string().into();
                let played = ask["moves"].get(0).cloned().map(Use::Playing);
                let uses = [Use::Everything].into_iter().chain(played);
                all.extend(uses.map(|use_for| Seen {
                    json: json.clone(),
                    use_for,
                    seed: None,
                }));
            }
        }
        Self(all)
    }

    /// Adds the moves that [the search](crate::finding::search) finds notable in a whole game's code.
    pub fn add_rare(&mut self, code: &RuleCode, games: u64) -> Result<(), Error> {
        let notable = notable_moves(code, 0, games, games as usize)?;
        // Each is of a game of its own, which no seed gives.
        for (game, Notable { played, after }) in (0..=u64::MAX).rev().zip(notable) {
            let seen = |position: Value, use_for| Seen {
                json: position.to_string().into(),
                use_for,
                seed: Some(game),
            };
            self.0
                .extend(played.map(|(before, played)| seen(before, Use::Playing(played))));
            self.0.push(seen(after, Use::Looking));
        }
        Ok(())
    }

    /// Plays the fuzz cases of `count` seeds in a row, and keeps as much as `games` of usual length
    /// call for.
    pub fn add_games(
        &mut self,
        table: &dyn Table,
        (first_seed, count): (u64, u64),
        games: u64,
        jobs: usize,
    ) -> Result<(), Error> {
        let games = games as usize;
        let (mut steps, mut bytes, mut failure) = (Vec::new(), 0, None);
        let is_enough = AtomicBool::new(false);
        let play = |dealer: &mut Result<Box<dyn Dealer + '_>, String>, number: u64| {
            let dealer = dealer.as_deref().map_err(|cause| Error::new(cause.clone()));
            let game = dealer.and_then(|dealer| steps_of(dealer, first_seed.wrapping_add(number)));
            (game.is_ok() && !is_enough.load(Relaxed), game)
        };
        // Other jobs may have begun further games by then, which are left out.
        let add = |game: Result<Vec<Step>, Error>| match game {
            _ if is_enough.load(Relaxed) => {}
            Err(error) => failure = Some(error),
            Ok(game) => {
                bytes += game.iter().map(|step| step.after.len()).sum::<usize>();
                steps.extend(game);
                let has_moves = steps.len() / MOVES_PER_GAME >= games;
                is_enough.store(has_moves || bytes >= MOST_BYTES, Relaxed);
            }
        };
        let dealer = || table.dealer().map_err(|stop| stop.into_error().to_string());
        in_order(count, jobs, dealer, play, add);
        failure.map_or(Ok(()), Err)?;
        for step in evenly_by_path(steps).take(games.saturating_mul(MOVES_KEPT_PER_GAME)) {
            let seen = |json, use_for| Seen {
                json,
                use_for,
                seed: Some(step.seed),
            };
            let played = step.before.zip(step.played);
            self.0
                .extend(played.map(|(json, played)| seen(json, Use::Playing(played))));
            self.0.push(seen(step.after, Use::Looking));
        }
        Ok(())
    }
}

struct Step {
    path: u64,
    seed: u64,
    before: Option<Arc<str>>,
    played: Option<Value>,
    after: Arc<str>,
}

/// A game that breaks a rule counts as far as it went.
fn steps_of(dealer: &dyn Dealer, seed: u64) -> Result<Vec<Step>, Error> {
    let (mut steps, mut bytes, mut before) = (Vec::new(), 0, None);
    // What is left from this job's last game must not count towards the first path.
    dealer.code_coverage();
    let mut look = |playout: &dyn Playout| {
        let path = dealer.code_coverage().unwrap_or_default().path();
        let Some(position) = playout.position().filter(|_| bytes < MOST_BYTES_OF_GAME) else {
            return;
        };
        let after: Arc<str> = position.to_string().into();
        bytes += after.len();
        steps.push(Step {
            path,
            seed,
            before: before.replace(after.clone()),
            after,
            played: playout.history().pop(),
        });
    };
    (dealer.visit(&Origin::of_seed(seed), &mut look))
        .or_else(Stop::unless_breach)
        .map_err(Stop::into_error)?;
    Ok(steps)
}

/// One step of each path, then a second of each, and so on.
fn evenly_by_path(mut steps: Vec<Step>) -> impl Iterator<Item = Step> {
    Dice::new(0).shuffle(&mut steps);
    let mut taken = HashMap::<u64, usize>::new();
    let ranked = steps.into_iter().map(|step| {
        let rank = taken.entry(step.path).or_default();
        *rank += 1;
        (*rank, step)
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, step)| step)
}
