//! For each signal of the code, the game that has taken it furthest, and which to work on next.

use std::rc::Rc;

use super::sights::Sights;
use super::step::Step;
use crate::base::Dice;
use crate::code::{Reading, Readings, Signal};

/// An engine may be right in the first few positions of a kind, and wrong in the next.
const FEW_TIMES: u64 = 6;
/// An event is rare if it comes in under one of so many moves.
const RARE: u64 = 24;
/// A glance is not enough for a move with a branch that comes in under one of so many.
const WORTH_A_LOOK: u64 = 40;
/// So much work on a goal lowers its turn as far as one chance meeting with it does.
const WORK_OF_HIT: f64 = 1000.0;
/// The same for a signal that a lead wants, which nothing else lowers.
const WORK_OF_WANTED: f64 = 5000.0;
/// How much more work than others goes into a comparison that was never met exactly, and into any
/// other gauge of the code. The first game to meet one may hide a slip behind another cause.
const UNMET_COMPARISON: f64 = 9.0;
const GAUGE_OF_CODE: f64 = 2.5;
/// The same for making a number of the position or the result as high or as low as it can be, and
/// for making it zero.
const EXTREME_NUMBER: f64 = 3.0;
const UNMET_ZERO: f64 = 2.0;
/// A value that the turns of so many other signals have reached is taken for a limit.
const HITS_OF_LIMIT: u32 = 20;
/// Any other may be edited to three times the size, and so much more.
const LEAST_ROOM: f64 = 16.0;
/// An event that has come no oftener than this is worth a game in any new company.
const VERY_FEW_TIMES: u64 = 60;

/// How much an engine's answer to a move would tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Ordinary,
    /// Something seldom happens in it, or it shows a value that has not been seen.
    Odd,
    /// It is one of the first few to come as far as the best.
    Equal,
    /// It is one of the first few to do what it does.
    Rare,
    /// It takes a signal further than any move before.
    Best,
}

/// A signal to work on, and a game that has taken it so far.
#[derive(Clone)]
pub struct Aim {
    pub reading: Reading,
    /// Whether it can go no further than zero.
    pub is_gap: bool,
    pub game: Rc<Step>,
    /// What has gone into the signal since it last went much further.
    pub work: u64,
}

#[derive(Clone)]
struct Goal {
    lowest: f64,
    step: Option<Rc<Step>>,
    /// The trials that have come as far.
    equals: u64,
    last_trial: u64,
    /// The turns of other signals in which that happened.
    hits: u32,
    last_turn: u64,
    work: u64,
    /// The moves that have shown the signal at all, and those in which it was an event.
    moves: u64,
    events: u64,
}

const UNSEEN: Goal = Goal {
    lowest: f64::INFINITY,
    step: None,
    equals: 0,
    last_trial: 0,
    hits: 0,
    last_turn: 0,
    work: 0,
    moves: 0,
    events: 0,
};

pub struct Goals {
    /// By signal.
    goals: Vec<Goal>,
    sights: Sights,
    /// The signal whose turn it is.
    aim: Option<usize>,
    turn: u64,
    trial: u64,
    moves: u64,
    dice: Dice,
}

impl Goals {
    pub fn new(dice: Dice) -> Self {
        Self {
            goals: Vec::new(),
            sights: Sights::default(),
            aim: None,
            turn: 1,
            trial: 1,
            moves: 0,
            dice,
        }
    }

    pub fn lowest(&self) -> Vec<f64> {
        self.goals.iter().map(|goal| goal.lowest).collect()
    }

    fn goal(&self, signal: usize) -> &Goal {
        self.goals.get(signal).unwrap_or(&UNSEEN)
    }

    /// Lets go of every game. What was seen stays seen.
    pub fn forget_games(&mut self) {
        self.goals.iter_mut().for_each(|goal| goal.step = None);
    }

    /// The signals that a move takes further than any game has.
    pub fn bettered_by(&self, readings: &Readings) -> impl Iterator<Item = usize> {
        let better = (readings.all.iter()).filter(|one| one.value < self.goal(one.signal).lowest);
        better.map(|reading| reading.signal)
    }

    /// Whether a move would be kept.
    pub fn is_bettered_by(&self, readings: &Readings) -> bool {
        let rarest = self
            .rarest_event(readings)
            .filter(|&(moves, _)| moves <= VERY_FEW_TIMES);
        let is_new_company =
            |(_, event)| (readings.all.iter()).any(|&one| self.sights.lacks(Some(event), one));
        self.bettered_by(readings).next().is_some() || rarest.is_some_and(is_new_company)
    }

    /// Whether a number of a position lies far beyond those of any game, or past a limit that many
    /// games reach and none passes. That is likely to be a rule, such as how many tricks there are.
    pub fn is_absurd(&self, readings: &Readings) -> bool {
        readings.all.iter().any(|&Reading { signal, value }| {
            let goal = self.goal(signal);
            let room = match goal.hits {
                ..HITS_OF_LIMIT => 2.0 * goal.lowest.abs() + LEAST_ROOM,
                _ => 0.0,
            };
            matches!(readings.kind(signal), Signal::Extreme { is_of_code: false })
                && value < goal.lowest - room
        })
    }

    /// Of a move that has had a glance.
    pub fn is_worth_a_look(&self, readings: &Readings) -> bool {
        let is_rare = |one: &Reading| self.goal(one.signal).moves * WORTH_A_LOOK < self.moves;
        readings.legal_moves == 0 || readings.counts().any(is_rare)
    }

    /// The event of a move that has come in the fewest moves, if it is rare, after their number.
    fn rarest_event(&self, readings: &Readings) -> Option<(u64, usize)> {
        let events = readings.all.iter().filter(|one| readings.is_event(one));
        let counted = events.map(|one| (self.goal(one.signal).events, one.signal));
        counted.min().filter(|(moves, _)| moves * RARE < self.moves)
    }

    pub fn add(&mut self, readings: &Readings, step: &Rc<Step>) -> Interest {
        self.moves += 1;
        let mut interest = Interest::Ordinary;
        for reading in &readings.all {
            // The aim is a gap itself, so its sides need no game.
            let is_aim = !matches!(readings.kind(reading.signal), Signal::Side { .. });
            interest = interest.max(self.compete(*reading, is_aim.then_some(step)));
            self.goals[reading.signal].events += u64::from(readings.is_event(reading));
        }
        let rarest = self.rarest_event(readings);
        interest = interest.max(match rarest {
            Some((moves, _)) if moves <= 4 * FEW_TIMES => Interest::Rare,
            Some((moves, _)) if moves * 2 * RARE < self.moves => Interest::Odd,
            _ => Interest::Ordinary,
        });
        for &reading in &readings.all {
            let in_company = rarest.is_some_and(|(_, event)| self.sights.add(Some(event), reading));
            if self.sights.add(None, reading) || in_company {
                interest = interest.max(Interest::Odd);
            }
        }
        interest
    }

    fn compete(&mut self, Reading { signal, value }: Reading, step: Option<&Rc<Step>>) -> Interest {
        if self.goals.len() <= signal {
            self.goals.resize(signal + 1, UNSEEN);
        }
        let goal = &mut self.goals[signal];
        goal.moves += 1;
        if value < goal.lowest {
            *goal = Goal {
                lowest: value,
                step: step.cloned(),
                equals: 0,
                last_trial: self.trial,
                hits: 0,
                last_turn: self.turn,
                // A count that can rise without end must not take every turn.
                work: goal.work / 2,
                ..*goal
            };
            return Interest::Best;
        }
        if value > goal.lowest || goal.last_trial == self.trial {
            return Interest::Ordinary;
        }
        goal.last_trial = self.trial;
        goal.equals += 1;
        if std::mem::replace(&mut goal.last_turn, self.turn) != self.turn {
            goal.hits += u32::from(self.aim != Some(signal));
            // Another game that is as good may lead further, and a shorter one is cheaper to change.
            if let Some(step) = step
                && ((goal.step.as_ref()).is_none_or(|kept| step.depth <= kept.depth)
                    || self.dice.below(4) == 0)
            {
                goal.step = Some(step.clone());
            }
        }
        match goal.equals {
            ..FEW_TIMES => Interest::Equal,
            _ => Interest::Ordinary,
        }
    }

    pub fn next_trial(&mut self) {
        self.trial += 1;
    }

    /// Ends a turn that took so much work. Many signals tell of the same thing, such as a high
    /// score, so it counts against each that has the same game.
    pub fn end_turn(&mut self, work: u64) {
        self.turn += 1;
        let Some(game) = self.aim.take().and_then(|aim| self.goal(aim).step.clone()) else {
            return;
        };
        for goal in &mut self.goals {
            if (goal.step.as_ref()).is_some_and(|step| Rc::ptr_eq(step, &game)) {
                goal.work += work;
            }
        }
    }

    /// Begins a turn. If `wanted` has signals, each with a weight, it is that of one of those.
    /// `layout` is any readings.
    pub fn begin_turn(&mut self, layout: &Readings, wanted: &[(usize, f64)]) -> Option<Aim> {
        let mut weights = self.toward(wanted, layout);
        if weights.is_empty() {
            weights.extend(self.with_games().map(|one| (one, self.weight(one, layout))));
        }
        self.aim = self.dice.weighted(weights);
        self.aim_at(self.aim?, layout)
    }

    /// Takes no account of the work that a signal has had, and begins no turn.
    pub fn any_aim(&mut self, layout: &Readings) -> Option<Aim> {
        let weight = |signal| {
            let hits = f64::from(self.goal(signal).hits);
            (signal, self.urge(signal, layout) / (1.0 + hits))
        };
        let weights = self.with_games().map(weight).collect();
        let signal = self.dice.weighted(weights)?;
        self.aim_at(signal, layout)
    }

    fn aim_at(&self, signal: usize, layout: &Readings) -> Option<Aim> {
        let goal = self.goal(signal);
        Some(Aim {
            reading: Reading {
                signal,
                value: goal.lowest,
            },
            is_gap: matches!(layout.kind(signal), Signal::Gap { .. }),
            game: goal.step.clone()?,
            work: goal.work,
        })
    }

    fn with_games(&self) -> impl Iterator<Item = usize> {
        (0..self.goals.len()).filter(|&signal| self.goals[signal].step.is_some())
    }

    fn toward(&self, wanted: &[(usize, f64)], layout: &Readings) -> Vec<(usize, f64)> {
        let toward = |&(signal, votes): &(usize, f64)| {
            let signal = match layout.kind(signal) {
                Signal::Side { gap } => gap,
                _ => signal,
            };
            let goal = self.goal(signal);
            let weight = (votes / (1.0 + goal.work as f64 / WORK_OF_WANTED)).powi(2);
            goal.step.is_some().then_some((signal, weight))
        };
        wanted.iter().filter_map(toward).collect()
    }

    fn weight(&self, signal: usize, layout: &Readings) -> f64 {
        let goal = &self.goals[signal];
        let had = f64::from(goal.hits) + goal.work as f64 / WORK_OF_HIT;
        (self.urge(signal, layout) / (1.0 + had)).powi(2)
    }

    fn urge(&self, signal: usize, layout: &Readings) -> f64 {
        match (layout.kind(signal), self.goal(signal).lowest > 0.0) {
            (Signal::Gap { is_of_code: true }, true) => UNMET_COMPARISON,
            (Signal::Gap { is_of_code: false }, true) => UNMET_ZERO,
            (Signal::Gap { is_of_code: true } | Signal::Extreme { is_of_code: true }, _) => {
                GAUGE_OF_CODE
            }
            (Signal::Extreme { .. }, _) => EXTREME_NUMBER,
            _ => 1.0,
        }
    }
}
