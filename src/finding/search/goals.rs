//! For each signal of the code, the game that has taken it furthest, and which to work on next.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::stairs::Stairs;
use super::step::Step;
use crate::base::Dice;
use crate::code::{Reading, Readings, Signal};

/// An engine may be right in the first few positions of a kind, and wrong in the next.
const FEW_TIMES: u64 = 6;
/// An event is rare if it comes in under one of so many moves.
const RARE: u64 = 24;
/// Of the table in which each sight is marked. A collision only hides a sight.
const SIGHT_BITS: u32 = 22;
/// How many of the latest odd moves are kept to work on.
const ODDITIES: usize = 128;
/// So much work on a goal lowers its turn as far as one chance meeting with it does.
const WORK_OF_HIT: f64 = 100.0;
/// How much more work than others goes into a comparison that was never met exactly, and into making
/// a number of the position or the result as high or as low as it can be.
const UNMET_COMPARISON: f64 = 12.0;
const EXTREME_NUMBER: f64 = 3.0;
/// The same for one that has been met. The first game to do so may hide a slip behind another cause.
const MET_COMPARISON: f64 = 6.0;
/// An event that has come no oftener than this is worth a game in any new company.
const VERY_FEW_TIMES: u64 = 60;

/// How much an engine's answer to a move would tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Ordinary,
    /// Something seldom happens in it, or it shows a value that has not been seen.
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
    equals: u64,
    hits: u32,
    last_trial: u64,
    work: u64,
    /// The moves that have shown the signal at all.
    moves: u64,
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
    /// By signal, for the numbers that a lead wants.
    stairs: BTreeMap<usize, Stairs>,
    /// What is being worked on, and how far its game has come.
    aim: Option<Reading>,
    trial: u64,
    moves: u64,
    dice: Dice,
}

impl Goals {
    pub fn new(dice: Dice) -> Self {
        Self {
            goals: Vec::new(),
            sights: vec![0; 1 << (SIGHT_BITS - 6)],
            oddities: Vec::new(),
            stairs: BTreeMap::new(),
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
        self.stairs.clear();
    }

    /// The signals that a move takes further than any game has.
    pub fn bettered_by(&self, readings: &Readings) -> impl Iterator<Item = usize> {
        let lowest = |signal: usize| self.goals.get(signal).unwrap_or(&UNSEEN).lowest;
        let better = readings
            .all
            .iter()
            .filter(move |reading| reading.value < lowest(reading.signal));
        better.map(|reading| reading.signal)
    }

    /// How far the signal that is being worked on has come.
    pub fn value_of_aim(&self) -> Option<f64> {
        self.aim.map(|aim| aim.value)
    }

    /// Whether a move comes as far as the game that is being worked on did.
    pub fn is_equalled_by(&self, readings: &Readings) -> bool {
        self.aim.is_some_and(|aim| readings.all.contains(&aim))
    }

    /// Whether a move would be kept, in a game that has used each counter so often.
    pub fn is_bettered_by(&self, readings: &Readings, uses: &[u8]) -> bool {
        let climbs = |(&signal, stairs): (&usize, &Stairs)| {
            let value = readings.value(signal);
            value.is_some_and(|value| {
                stairs.is_bettered_by(value, uses, uncommon(&self.goals, self.moves))
            })
        };
        let rarest = self
            .rarest_event(readings)
            .filter(|&(moves, _)| moves <= VERY_FEW_TIMES);
        let is_new_company = |(_, event)| {
            let mut sights = readings
                .all
                .iter()
                .map(|&reading| sight(Some(event), reading));
            sights.any(|(word, bit)| self.sights[word] & bit == 0)
        };
        self.bettered_by(readings).next().is_some()
            || self.stairs.iter().any(climbs)
            || rarest.is_some_and(is_new_company)
    }

    /// The event of a move that has come in the fewest moves, if it is rare, after their number.
    fn rarest_event(&self, readings: &Readings) -> Option<(u64, usize)> {
        let events = readings
            .all
            .iter()
            .filter(|reading| readings.is_event(reading.signal));
        let counted = events
            .filter_map(|reading| Some((self.goals.get(reading.signal)?.moves, reading.signal)));
        counted.min().filter(|(moves, _)| moves * RARE < self.moves)
    }

    pub fn add(&mut self, readings: &Readings, step: &Rc<Step>) -> Interest {
        self.moves += 1;
        let mut interest = Interest::Ordinary;
        for reading in &readings.all {
            interest = interest.max(self.compete(*reading, step));
        }
        let rarest = self.rarest_event(readings);
        interest = interest.max(match rarest {
            Some((moves, _)) if moves <= 4 * FEW_TIMES => Interest::Rare,
            Some((moves, _)) if moves * 2 * RARE < self.moves => Interest::Odd,
            _ => Interest::Ordinary,
        });
        for (&signal, stairs) in &mut self.stairs {
            let counts = uncommon(&self.goals, self.moves);
            if (readings.value(signal))
                .is_some_and(|value| stairs.add(value, step, counts, &mut self.dice))
            {
                interest = Interest::Best;
            }
        }
        let mut is_odd = false;
        for &reading in &readings.all {
            is_odd |= self.is_first(sight(None, reading));
            if let Some((_, event)) = rarest {
                is_odd |= self.is_first(sight(Some(event), reading));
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
                work: goal.work / 3,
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
        goal.hits += u32::from(self.aim.is_none_or(|aim| aim.signal != signal));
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

    fn is_first(&mut self, (word, bit): (usize, u64)) -> bool {
        let is_first = self.sights[word] & bit == 0;
        self.sights[word] |= bit;
        is_first
    }

    /// Ends a trial that took so much work, and gives the game to change in the next. If `wanted`
    /// has signals, each with a weight, it is the game of one of those. `layout` is any readings.
    pub fn next(
        &mut self,
        work: u64,
        layout: &Readings,
        wanted: &[(usize, f64)],
    ) -> Option<Rc<Step>> {
        if let Some(aim) = self.aim.take() {
            self.goals[aim.signal].work += work;
        }
        self.trial += 1;
        let mut weights = self.toward(wanted, layout);
        if let Some(signal) = most_wanted_number(&weights, layout)
            && let Some((value, step)) = self.stairs.entry(signal).or_default().pick(&mut self.dice)
            && self.dice.below(5) > 0
        {
            self.aim = Some(Reading { signal, value });
            return Some(step);
        }
        if weights.is_empty() {
            if !self.oddities.is_empty() && self.dice.below(12) == 0 {
                return Some(self.oddities[self.dice.below(self.oddities.len())].clone());
            }
            let signals = (0..self.goals.len()).filter(|&signal| self.has_game(signal));
            weights.extend(signals.map(|signal| (signal, self.weight(signal, layout))));
        }
        let mut left = weights.iter().map(|(_, weight)| weight).sum::<f64>() * self.dice.fraction();
        let (signal, _) = weights.into_iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        })?;
        let value = self.goals[signal].lowest;
        self.aim = Some(Reading { signal, value });
        self.goals[signal].step.clone()
    }

    fn has_game(&self, signal: usize) -> bool {
        self.goals
            .get(signal)
            .is_some_and(|goal| goal.step.is_some())
    }

    /// A signal that has never come is approached through its gauge's distance from zero.
    fn toward(&self, wanted: &[(usize, f64)], layout: &Readings) -> Vec<(usize, f64)> {
        let toward = |&(signal, weight): &(usize, f64)| {
            let signals = match layout.kind(signal) {
                _ if self.has_game(signal) => vec![signal],
                Signal::Count => Vec::new(),
                Signal::Zero { .. } => vec![signal - 1, signal + 1],
                Signal::Near { zero, .. } | Signal::Far { zero, .. } => vec![zero - 1, zero + 1],
            };
            signals
                .into_iter()
                .filter(|&signal| self.has_game(signal))
                .map(move |signal| (signal, weight))
        };
        wanted.iter().flat_map(toward).collect()
    }

    fn weight(&self, signal: usize, layout: &Readings) -> f64 {
        let urge = match layout.kind(signal) {
            Signal::Near { zero, is_of_code } if !self.has_game(zero) => match is_of_code {
                true => UNMET_COMPARISON,
                false => EXTREME_NUMBER,
            },
            Signal::Far {
                is_of_code: false, ..
            } => EXTREME_NUMBER,
            Signal::Zero { is_of_code: true } => MET_COMPARISON,
            _ => 1.0,
        };
        let goal = &self.goals[signal];
        (urge / (1.0 + f64::from(goal.hits) + goal.work as f64 / WORK_OF_HIT)).powi(2)
    }
}

/// Whether a counter counts in some moves, and not in many.
fn uncommon(goals: &[Goal], moves: u64) -> impl Fn(usize) -> bool {
    move |counter| {
        goals
            .get(counter)
            .is_some_and(|goal| (1..moves / 8).contains(&goal.moves))
    }
}

/// Of the position's own numbers, which a game builds up. It must weigh half as much as any signal.
fn most_wanted_number(weights: &[(usize, f64)], layout: &Readings) -> Option<usize> {
    let most = weights
        .iter()
        .map(|&(_, weight)| weight)
        .fold(0.0, f64::max);
    let is_number = |signal| {
        matches!(
            layout.kind(signal),
            Signal::Far {
                is_of_code: false,
                ..
            }
        )
    };
    let numbers = weights
        .iter()
        .filter(|&&(signal, weight)| is_number(signal) && 2.0 * weight >= most);
    numbers
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map(|&(signal, _)| signal)
}

/// The word and the bit that mark a reading as seen, alone or together with an event. Two values
/// are one sight if they agree in their sign, their size and a few more bits.
fn sight(event: Option<usize>, Reading { signal, value }: Reading) -> (usize, u64) {
    let bits = if event.is_some() { 1 } else { 7 };
    let rough = value.to_bits() >> (f64::MANTISSA_DIGITS - 1 - bits);
    let parts = [
        event.map_or(0, |event| event as u64 + 1),
        signal as u64,
        rough,
    ];
    let mix =
        |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let place = parts.into_iter().fold(1, mix) >> (64 - SIGHT_BITS);
    (place as usize / 64, 1 << (place % 64))
}
