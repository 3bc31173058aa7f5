//! For each signal of the code, the game that has taken it furthest, and which to work on next.

use std::rc::Rc;

use super::step::Step;
use crate::base::Dice;
use crate::code::{Reading, Readings};

/// An engine may be right in the first few positions of a kind, and wrong in the next.
const FEW_TIMES: u32 = 6;
/// An event is rare if it comes in under one of so many moves.
const RARE: u32 = 24;
/// Of the table in which each sight is marked. A collision only hides a sight.
const SIGHT_BITS: u32 = 22;
/// How many of the latest odd moves are kept to work on.
const ODDITIES: usize = 128;
/// So much work on a goal lowers its turn as far as one chance meeting with it does.
const WORK_OF_HIT: f64 = 24.0;
/// A comparison that has never been met exactly is worked on so many times as much.
const UNMET: f64 = 3.0;

/// How much an engine's answer to a move would tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Ordinary,
    /// A value, or a rare event together with a value, has not been seen before.
    Odd,
    /// It is one of the first few to do what it does.
    Rare,
    /// It takes a signal further than any move before.
    Best,
}

#[derive(Clone)]
struct Goal {
    lowest: f64,
    step: Option<Rc<Step>>,
    /// The trials that have come as far, and those of them that were not aimed at it.
    equals: u32,
    hits: u32,
    last_trial: u32,
    work: u64,
    /// The moves that have shown the signal at all.
    moves: u32,
}

const UNSEEN: Goal = Goal {
    lowest: f64::INFINITY,
    step: None,
    equals: 0,
    hits: 0,
    last_trial: 0,
    work: 0,
    moves: 0,
};

pub struct Goals {
    /// By signal.
    goals: Vec<Goal>,
    sights: Vec<u64>,
    oddities: Vec<Rc<Step>>,
    aim: Option<usize>,
    trial: u32,
    moves: u32,
    dice: Dice,
}

impl Goals {
    pub fn new(dice: Dice) -> Self {
        Self {
            goals: Vec::new(),
            sights: vec![0; 1 << (SIGHT_BITS - 6)],
            oddities: Vec::new(),
            aim: None,
            trial: 1,
            moves: 0,
            dice,
        }
    }

    pub fn lowest(&self) -> Vec<f64> {
        self.goals.iter().map(|goal| goal.lowest).collect()
    }

    /// Lets go of every game. What was seen stays seen.
    pub fn forget_games(&mut self) {
        self.goals.iter_mut().for_each(|goal| goal.step = None);
        self.oddities.clear();
    }

    pub fn is_bettered_by(&self, readings: &Readings) -> bool {
        let lowest = |signal: usize| self.goals.get(signal).unwrap_or(&UNSEEN).lowest;
        (readings.all.iter()).any(|reading| reading.value < lowest(reading.signal))
    }

    /// Whether a move comes as far as the game that is being worked on did.
    pub fn is_equalled_by(&self, readings: &Readings) -> bool {
        self.aim.is_some_and(|signal| {
            let value = self.goals[signal].lowest;
            readings.all.contains(&Reading { signal, value })
        })
    }

    pub fn add(&mut self, readings: &Readings, step: &Rc<Step>) -> Interest {
        self.moves += 1;
        let (mut interest, mut rarest) = (Interest::Ordinary, None);
        for reading in &readings.all {
            interest = interest.max(self.compete(*reading, step));
            let moves = self.goals[reading.signal].moves;
            if readings.is_event(reading.signal) && moves * RARE < self.moves {
                rarest = rarest.into_iter().chain([(moves, reading.signal)]).min();
            }
        }
        if rarest.is_some_and(|(moves, _)| moves <= 4 * FEW_TIMES) {
            interest = interest.max(Interest::Rare);
        }
        let mut is_odd = false;
        for &Reading { signal, value } in &readings.all {
            is_odd |= self.is_first_sight([0, signal, roughly(value, 7)]);
            if let Some((_, event)) = rarest {
                is_odd |= self.is_first_sight([event + 1, signal, roughly(value, 1)]);
            }
        }
        if is_odd {
            match self.oddities.len() {
                ..ODDITIES => self.oddities.push(step.clone()),
                _ => self.oddities[self.dice.below(ODDITIES)] = step.clone(),
            }
            interest = interest.max(Interest::Odd);
        }
        interest
    }

    fn compete(&mut self, Reading { signal, value }: Reading, step: &Rc<Step>) -> Interest {
        if self.goals.len() <= signal {
            self.goals.resize(signal + 1, UNSEEN);
        }
        let goal = &mut self.goals[signal];
        goal.moves += 1;
        if value < goal.lowest {
            *goal = Goal {
                lowest: value,
                step: Some(step.clone()),
                last_trial: self.trial,
                // A count that can rise without end must not take every turn.
                work: goal.work / 2,
                moves: goal.moves,
                ..UNSEEN
            };
            return Interest::Best;
        }
        if value > goal.lowest || goal.last_trial == self.trial {
            return Interest::Ordinary;
        }
        goal.last_trial = self.trial;
        goal.equals += 1;
        goal.hits += u32::from(self.aim != Some(signal));
        // Another game that is as good may lead further, and a shorter one is cheaper to change.
        let is_shorter = goal
            .step
            .as_ref()
            .is_none_or(|kept| step.depth <= kept.depth);
        if is_shorter || self.dice.below(4) == 0 {
            goal.step = Some(step.clone());
        }
        match goal.equals {
            ..FEW_TIMES => Interest::Rare,
            _ => Interest::Ordinary,
        }
    }

    fn is_first_sight(&mut self, sight: [usize; 3]) -> bool {
        let mix = |hash: u64, part: usize| {
            (hash.rotate_left(23) ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let place = (sight.into_iter().fold(1, mix) >> (64 - SIGHT_BITS)) as usize;
        let (word, bit) = (&mut self.sights[place / 64], 1 << (place % 64));
        let is_first = *word & bit == 0;
        *word |= bit;
        is_first
    }

    /// Ends a trial that took so much work, and gives the game to change in the next. `layout` is
    /// any readings.
    pub fn next(&mut self, work: u64, layout: &Readings) -> Option<Rc<Step>> {
        if let Some(signal) = self.aim.take() {
            self.goals[signal].work += work;
        }
        self.trial += 1;
        if !self.oddities.is_empty() && self.dice.below(6) == 0 {
            return Some(self.oddities[self.dice.below(self.oddities.len())].clone());
        }
        let weight = |(signal, goal): (usize, &Goal)| {
            if goal.step.is_none() {
                return 0.0;
            }
            let is_unseen = |zero: usize| self.goals.get(zero).is_none_or(|zero| zero.moves == 0);
            let urge = if layout.zero_of(signal).is_some_and(is_unseen) {
                UNMET
            } else {
                1.0
            };
            (urge / (1.0 + f64::from(goal.hits) + goal.work as f64 / WORK_OF_HIT)).powi(2)
        };
        let weights = Vec::from_iter(self.goals.iter().enumerate().map(weight));
        let mut left = weights.iter().sum::<f64>() * (self.dice.roll() as f64 / u64::MAX as f64);
        self.aim = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        self.goals[self.aim?].step.clone()
    }
}

/// The same for two numbers that agree in their sign, their size and so many more bits.
fn roughly(value: f64, bits: u32) -> usize {
    (value.to_bits() >> (f64::MANTISSA_DIGITS - 1 - bits)) as usize
}
