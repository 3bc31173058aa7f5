//! An engine's game as it was played, with all that was found wrong on the way.

use std::cell::{Ref, RefCell};

use serde_json::Value;

use super::engine::Engine;
use super::follower::{Course, Follower, Judge, Judged};
use super::link::Start;
use super::{bots, illegal, loading};
use crate::code::{Claim, RuleKind};
use crate::play::{
    Aspect, Attempt, Breach, Lapse, LineUp, Noted, Reference, Review, Reviewed, Rules, Stop, moves,
};

/// The first of an engine's references. It holds the engine to the documents' code, if there is any.
#[derive(Clone)]
pub struct Trail<'a> {
    pub course: Course<'a>,
    pub judge: Option<&'a Judge>,
    pub start: Start,
    pub line_up: LineUp,
    pub is_inspected: bool,
    /// `--bot` stands in for the engine's bots, or they are seated and judged as they move.
    pub asks_bots: bool,
    /// A breach is noted, and play goes on.
    pub is_reviewed: bool,
    pub follower: RefCell<Option<Follower<'a>>>,
    pub noted: RefCell<Vec<(usize, Breach)>>,
}

impl<'a> Trail<'a> {
    pub fn note(&self, breach: Breach, goes_on: bool) -> Result<(), Stop> {
        if !(self.is_reviewed && goes_on) {
            return Err(breach.into());
        }
        self.noted
            .borrow_mut()
            .push((self.course.moves.len(), breach));
        Ok(())
    }

    fn judge_by(&self, judge: fn(&mut Follower<'a>, &Course<'_>) -> Judged) -> Result<(), Stop> {
        let mut follower = self.follower.borrow_mut();
        let found = follower
            .as_mut()
            .map(|follower| judge(follower, &self.course));
        match found.transpose() {
            // The code need not cope with a position that it has already found wrong.
            Err(Stop::Error(_)) if !self.noted.borrow().is_empty() => *follower = None,
            found => {
                for (breach, goes_on) in found?.unwrap_or_default() {
                    self.note(breach, goes_on)?;
                }
            }
        }
        Ok(())
    }

    /// An engine with no list has refused a move that the code gave it.
    pub fn blame_refusal(&self, chosen: &Value, refusal: Breach) -> Stop {
        let mut follower = self.follower.borrow_mut();
        let course = self
            .course
            .refusing(moves::without_outcome(chosen).into_owned());
        match follower
            .as_mut()
            .map(|follower| follower.judge_refusal(&course))
        {
            Some(Ok(Some(breach))) => breach.with(*refusal.exchange).into(),
            Some(Err(stop)) => stop,
            _ => refusal.into(),
        }
    }

    pub fn follower(&self) -> Ref<'_, Option<Follower<'a>>> {
        self.follower.borrow()
    }

    pub fn at(&self, after: usize, breach: Breach) -> Noted {
        Noted {
            after,
            position: self.course.engines[after].known_position(),
            breach,
        }
    }

    /// The positions in which a seat was on turn, each after so many moves.
    pub fn turns(&self) -> impl Iterator<Item = (usize, &Engine<'a>)> {
        let engines = self.course.engines.iter().enumerate();
        engines.filter(|(_, engine)| engine.has_seat_on_turn())
    }

    /// Says what the engine would have to give for a result or a view to be tested.
    fn note_what_lacks(&self, judge: &Judge) -> Result<(), Stop> {
        let first = &self.course.engines[0];
        for rule in judge.machine.rules() {
            let (claim, advice) = match rule.kind {
                RuleKind::Result if !first.gives_results() => (
                    Claim::Result,
                    "the engine was never asked for a result: let the adapter offer `game.result`",
                ),
                RuleKind::View if first.view(Some(0))?.is_none() => (
                    Claim::View,
                    "the engine gives no views: give the adapter a `view`",
                ),
                _ => continue,
            };
            judge
                .evidence
                .borrow_mut()
                .lack(&rule.origin, claim, advice);
        }
        Ok(())
    }
}

impl<'a> Reference<Engine<'a>> for Trail<'a> {
    fn follow(&mut self, chosen: &Value, subject: &Engine<'a>) -> Result<(), Stop> {
        self.course.engines.push(subject.clone());
        (self.course.moves).push(moves::without_outcome(chosen).into_owned());
        self.judge_by(Follower::judge_move)
    }

    fn compare(&self, _: &Engine<'a>) -> Result<Option<Aspect>, Stop> {
        self.judge_by(Follower::judge_position).map(|()| None)
    }
}

impl Reviewed for Trail<'_> {
    fn noted(&self) -> Vec<Noted> {
        let noted = self.noted.borrow();
        let noted = noted.iter();
        noted
            .map(|(after, breach)| self.at(*after, breach.clone()))
            .collect()
    }

    fn review(&self) -> Result<Review, Stop> {
        let mut review = Review::default();
        if self.asks_bots {
            bots::consult(self, &mut review).or_else(Stop::unless_breach)?;
        }
        if self.is_inspected {
            loading::check(self, &mut review)?;
            let lacks = self.judge.map(|judge| self.note_what_lacks(judge));
            lacks.transpose().map(drop).or_else(Stop::unless_breach)?;
        }
        Ok(review)
    }

    fn illegal_moves(&self) -> Result<Vec<Vec<Attempt>>, Stop> {
        illegal::moves(self)
    }

    fn fitted(&self, attempt: Attempt) -> Option<Attempt> {
        illegal::fitted(self, attempt)
    }

    fn most_attempts(&self) -> usize {
        illegal::most(self)
    }

    fn attempt_all(&self, attempts: &[Attempt]) -> Result<Vec<Lapse>, Stop> {
        illegal::attempt_all(self, attempts)
    }
}
