//! Puts the notable moves of the document's games to an engine, through its `load`.

use std::collections::HashMap;
use std::rc::Rc;

use super::Search;
use super::goals::Interest;
use super::step::Step;
use super::subject::GameToPlay;
use crate::base::interrupt;
use crate::base::text::brief;
use crate::play::walk::FailedGame;
use crate::play::{Breach, Stop};

/// Moves that are only odd are put while the subject has had under one part in so many of the work,
/// and those that only equal the best while it has had under one in so many.
const SHARE_OF_ODD: u64 = 7;
const SHARE_OF_EQUAL: u64 = 4;
/// What it costs the referee to find out what an engine has drawn, in moves of the search.
const WORK_OF_DRAW: u64 = 25;
/// A draw with more outcomes than this is left to the engine's own luck.
const LONGEST_ODDS: f64 = 216.0;
/// The engine is loaded in so many places of each of its own games.
const CUTS: usize = 3;
/// The games that `load` is tried on before a fault is believed.
const GAMES_TO_BE_SURE: usize = 12;

const NO_LOAD: &str = "the engine does not start from a position";

/// What is known of the engine's `load`.
#[derive(Default)]
pub struct Loading {
    /// By what a move draws: a seed with which the engine has drawn the same.
    seeds: HashMap<String, u64>,
    /// How often the seed of each was looked for.
    hunts: HashMap<String, u32>,
    is_sure: bool,
}

impl Search<'_, '_> {
    /// Finds out how far the engine can be started from positions.
    pub(super) fn try_load(&mut self, games: &[Rc<Step>]) -> Result<(), Stop> {
        self.lack = self.flaw_of_load(games)?;
        if self.lack.is_some() {
            let script = GameToPlay {
                then: None,
                ..self.new_game(Vec::new())
            };
            let deal = self
                .subject
                .play(script)?
                .and_then(|game| game.course.into_iter().next());
            let mut fields = deal
                .and_then(|deal| deal.position.as_object().cloned())
                .unwrap_or_default();
            fields.retain(|name, _| !self.explorer.guide.machine.script().mentions_field(name));
            self.subject.own_fields = fields;
            if !self.subject.own_fields.is_empty() && self.flaw_of_load(games)?.is_none() {
                self.lack = None;
            }
        }
        Ok(())
    }

    /// Why the engine cannot be judged from loaded positions, if it cannot. It plays on from places
    /// in its own games. A fault that those did not show, and that comes twice, is taken for `load`'s.
    fn flaw_of_load(&mut self, games: &[Rc<Step>]) -> Result<Option<String>, Stop> {
        let (mut refused, mut faults) = (0, Vec::<Breach>::new());
        let games = Vec::from_iter(games.iter().filter(|last| last.depth > 0));
        for last in games.iter().cycle().take(CUTS * games.len()) {
            let cut = last.earlier(1 + self.explorer.few(last.depth - 1));
            let script = GameToPlay {
                position: Some(self.explorer.guide.position(&cut.node)?),
                ..self.new_game(Vec::new())
            };
            let game = match self.subject.play(script) {
                Ok(game) => game,
                Err(Stop::Trouble(_, trouble)) if !interrupt::requested() => {
                    self.subject.runner = (self.round.open)()?;
                    return Ok(Some(goes_astray(&trouble.kind.to_string())));
                }
                Err(Stop::Error(error)) => return Ok(Some(goes_astray(&error.to_string()))),
                Err(stop) => return Err(stop),
            };
            refused += usize::from(game.is_none());
            let failures = game.into_iter().flat_map(|game| game.failures);
            for FailedGame { breach, .. } in failures.filter(|one| self.subject.is_news(one, None))
            {
                if faults.iter().any(|earlier| earlier.is_same_fault(&breach)) {
                    return Ok(Some(goes_astray(&breach.cause)));
                }
                faults.push(breach);
            }
        }
        Ok((2 * refused >= CUTS * games.len()).then(|| NO_LOAD.to_owned()))
    }

    /// Each notable move is put to the subject with those next to it.
    pub(super) fn put_notable(&mut self) -> Result<(), Stop> {
        let mut notable = std::mem::take(&mut self.explorer.notable);
        let affords = |share: u64| self.subject.work * share < self.work();
        notable.retain(|(_, interest)| match interest {
            Interest::Ordinary | Interest::Odd => affords(SHARE_OF_ODD),
            Interest::Equal => affords(SHARE_OF_EQUAL),
            Interest::Rare | Interest::Best => true,
        });
        while let Some((last, interest)) = notable.pop() {
            let mut moves = last.moves_since_chance().min(1);
            while let Some((earlier, _)) = notable.last()
                && let Some(gap @ ..=3) = (last.depth - moves).checked_sub(earlier.depth)
                && moves + gap < last.moves_since_chance()
                && Rc::ptr_eq(&last.earlier(moves + gap), earlier)
            {
                moves += gap + 1;
                notable.pop();
            }
            self.put(&last, moves, interest)?;
        }
        Ok(())
    }

    fn put(&mut self, last: &Rc<Step>, moves: usize, interest: Interest) -> Result<(), Stop> {
        let is_drawn = moves > 0 && last.drew();
        if !is_drawn {
            return self.put_once(last, moves, None, true).map(drop);
        }
        if last.legal_moves > 0 {
            self.put_once(last, 0, None, true)?;
        }
        if last.odds > LONGEST_ODDS {
            return self.put_once(last, moves, None, false).map(drop);
        }
        // Most engines roll the same first dice from one seed, whatever the position.
        let draws = self.explorer.guide.last_draws(&last.node)?;
        let known = self.loading.seeds.get(&draws).copied();
        let mut right = self.put_once(last, moves, known, false)?;
        let hunts = self.loading.hunts.get(&draws).copied().unwrap_or(0);
        if right.is_none()
            && interest > Interest::Odd
            && self.explorer.dice.below(1 + hunts.pow(2) as usize) == 0
        {
            self.loading.hunts.insert(draws.clone(), hunts + 1);
            right = self.hunt(last)?;
        }
        (self.loading.seeds).extend(right.map(|seed| (draws, seed)));
        Ok(())
    }

    /// Looks for a seed with which the engine draws as the document did. If none leads to the
    /// document's position, one of the outcomes may be what a wrong engine makes of that draw.
    fn hunt(&mut self, last: &Rc<Step>) -> Result<Option<u64>, Stop> {
        let mut script = GameToPlay::of(&last.last(1), &self.explorer.guide, 0)?;
        let mut outcomes = Vec::new();
        for _ in 0..3 * last.odds as u32 {
            script.seed = self.seed();
            let outcome = self.subject.outcome_of(&script)?;
            if outcomes.iter().any(|(other, _)| *other == outcome) {
                continue;
            }
            if let Some(position) = &outcome
                && self.explorer.guide.is_at(&last.node, position)?
            {
                return self.put_once(last, 1, Some(script.seed), false);
            }
            outcomes.push((outcome, script.seed));
        }
        for (_, seed) in outcomes {
            self.put_once(last, 1, Some(seed), false)?;
        }
        Ok(None)
    }

    /// Gives the seed if the subject drew as the document did. With `goes_on`, it makes one more move.
    fn put_once(
        &mut self,
        last: &Rc<Step>,
        moves: usize,
        seed: Option<u64>,
        goes_on: bool,
    ) -> Result<Option<u64>, Stop> {
        let seed = seed.unwrap_or_else(|| self.seed());
        self.subject.work += WORK_OF_DRAW * u64::from(moves > 0 && last.drew());
        let guide = &self.explorer.guide;
        let mut script = GameToPlay::of(&last.last(moves), guide, seed)?;
        if goes_on && last.legal_moves > 0 {
            script.moves.extend(guide.any_move(&last.node)?);
        }
        let Some(game) = self.subject.play(script.clone())? else {
            return Ok(None);
        };
        let arrived = game.course.get(moves).filter(|_| !goes_on);
        let is_there = arrived.map(|there| guide.is_at(&last.node, &there.position));
        for failure in &game.failures {
            if self.subject.is_news(failure, last.start.voucher.as_ref()) {
                self.confirm(failure, &script, &last.earlier(moves))?;
            }
        }
        Ok((is_there.transpose()? == Some(true)).then_some(seed))
    }

    /// A fault counts only if it is none of `load`'s: that must be sound in many games of the
    /// engine's own, and the fault must still show when the game is played from further back.
    fn confirm(
        &mut self,
        failure: &FailedGame,
        script: &GameToPlay,
        first: &Rc<Step>,
    ) -> Result<(), Stop> {
        if self.round.has_engine && !std::mem::replace(&mut self.loading.is_sure, true) {
            let games = self.own_games(GAMES_TO_BE_SURE)?;
            self.lack = self.flaw_of_load(&games)?;
        }
        if self.lack.is_some() {
            return Ok(());
        }
        if first.depth > 0 && !first.drew() {
            let earlier = first.last(first.moves_since_chance());
            let mut longer = GameToPlay::of(&earlier, &self.explorer.guide, script.seed)?;
            longer.moves.extend(script.moves.iter().cloned());
            let is_same = |other: &FailedGame| other.breach.is_same_fault(&failure.breach);
            // A longer game is offered other illegal moves.
            let is_refuted =
                (self.subject.play(longer)?).is_some_and(|game| !game.failures.iter().any(is_same));
            if is_refuted && failure.attempt.is_none() {
                return Ok(());
            }
        }
        self.subject
            .note(script.seed, failure, first.start.voucher.as_ref());
        Ok(())
    }
}

fn goes_astray(cause: &str) -> String {
    let cause = brief(&cause.lines().next().into());
    format!(
        "started from a position of one of its own games, the engine does not go on as it did ({cause})"
    )
}
