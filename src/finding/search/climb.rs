//! The work on one signal: its game is changed again and again, and each change that loses nothing stays.

use std::rc::Rc;

use super::goals::Aim;
use super::step::Step;
use crate::code::Readings;

/// A climb ends once this much work and so many trials have gained nothing.
const PATIENCE: u64 = 100;
const FEWEST_TRIALS: u32 = 14;
/// It has as much patience again for each so much work that the signal has had.
const WORK_FOR_PATIENCE: u64 = 1000;

pub struct Climb {
    /// Its game is the one that is changed next, which may be worse than the best.
    pub aim: Aim,
    /// The step of the present trial that came furthest, after its value.
    pub reached: Option<(f64, Rc<Step>)>,
    /// How far the signal had come at first.
    pub first_value: f64,
    last_gain: u64,
    failures: u32,
}

impl Climb {
    /// `work` is all that has been done so far.
    pub fn new(aim: Aim, work: u64) -> Self {
        Self {
            first_value: aim.reading.value,
            aim,
            reached: None,
            last_gain: work,
            failures: 0,
        }
    }

    /// Below zero if a move goes further than the game does, and zero if it goes as far.
    pub fn shortfall(&self, readings: &Readings) -> Option<f64> {
        let reading = self.aim.reading;
        Some(readings.value(reading.signal)? - reading.value)
    }

    pub fn see(&mut self, readings: &Readings, step: &Rc<Step>) {
        if let Some(value) = readings.value(self.aim.reading.signal)
            && (self.reached.as_ref()).is_none_or(|(lowest, _)| value <= *lowest)
        {
            self.reached = Some((value, step.clone()));
        }
    }

    /// Whether the trial has gained.
    pub fn end_trial(&mut self, work: u64) -> bool {
        let old = self.aim.reading.value;
        self.reached = self.reached.take().filter(|(value, _)| *value <= old);
        self.take_reached();
        self.failures += 1;
        let gains = self.aim.reading.value < old;
        if gains {
            (self.last_gain, self.failures) = (work, 0);
        }
        gains
    }

    /// Goes on from the trial's game, however far that came.
    pub fn take_reached(&mut self) {
        if let Some(reached) = self.reached.take() {
            (self.aim.reading.value, self.aim.game) = reached;
        }
    }

    pub fn is_over(&self, work: u64) -> bool {
        let patience = PATIENCE + PATIENCE * self.aim.work / WORK_FOR_PATIENCE;
        let closed_gap = self.aim.is_gap && self.first_value > 0.0 && self.aim.reading.value == 0.0;
        closed_gap || (self.failures >= FEWEST_TRIALS && work >= self.last_gain + patience)
    }
}
