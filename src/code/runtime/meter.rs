//! Takes down what the gauges of `gauges.mjs` show during one move.

use std::rc::Rc;

use rquickjs::{Array, Ctx, Function, Object, Result};

use super::Host;
use crate::base::Dice;

/// One thing that a move showed. Of two with one `signal`, the lower `value` is the more notable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub signal: usize,
    pub value: f64,
}

/// All that one move showed, with the position that it led to.
#[derive(Clone, Debug, Default)]
pub struct Readings {
    /// The signals of the counters come first, and then five for each gauge.
    pub all: Vec<Reading>,
    counters: usize,
    code_gauges: usize,
    /// After a glance, these are the offered moves.
    pub legal_moves: usize,
    /// One over the chance of what it drew, and 1 if it drew nothing.
    pub odds: f64,
    /// The same for two positions in which the same rules offer moves.
    pub sort: i32,
    /// A `rule.always` is broken, or there is neither a move nor a result.
    pub is_amiss: bool,
}

/// The gauges are those of the code, and then those of the position's and the result's numbers.
#[derive(Clone, Copy)]
pub enum Signal {
    Count,
    /// How near a gauge came to zero.
    Gap {
        is_of_code: bool,
    },
    /// The same from one side, with the signal of the gap.
    Side {
        gap: usize,
    },
    /// How low a gauge went, or how high.
    Extreme {
        is_of_code: bool,
    },
}

impl Readings {
    /// A gauge's signals: how near to zero it came from below, from either side and from above,
    /// its least value, and its greatest with the sign turned.
    const PER_GAUGE: usize = 5;

    /// The first three of those.
    pub fn sides(counters: usize, gauge: usize) -> [usize; 3] {
        [0, 1, 2].map(|side| counters + gauge * Self::PER_GAUGE + side)
    }

    /// What was counted in this move.
    pub fn counts(&self) -> impl Iterator<Item = &Reading> {
        (self.all.iter()).take_while(|reading| reading.signal < self.counters)
    }

    pub fn value(&self, signal: usize) -> Option<f64> {
        let reading = self.all.iter().find(|reading| reading.signal == signal);
        reading.map(|reading| reading.value)
    }

    /// What a signal tells.
    pub fn kind(&self, signal: usize) -> Signal {
        let Some(place) = signal.checked_sub(self.counters) else {
            return Signal::Count;
        };
        let (gauge, part) = (place / Self::PER_GAUGE, place % Self::PER_GAUGE);
        let is_of_code = gauge < self.code_gauges;
        match part {
            1 => Signal::Gap { is_of_code },
            0 | 2 => Signal::Side {
                gap: signal - part + 1,
            },
            _ => Signal::Extreme { is_of_code },
        }
    }

    /// Whether it tells of something that either comes or stays away: a branch, or a gap that closed.
    pub fn is_event(&self, reading: &Reading) -> bool {
        match self.kind(reading.signal) {
            Signal::Count => true,
            Signal::Gap { .. } => reading.value == 0.0,
            _ => false,
        }
    }
}

pub struct Meter {
    pub dice: Dice,
    pub readings: Readings,
    /// Of the gauges' signals in the present move. Infinite for those that have not come.
    lowest: Vec<f64>,
    come: Vec<usize>,
}

impl Default for Meter {
    fn default() -> Self {
        Self {
            dice: Dice::new(0),
            readings: Readings::default(),
            lowest: Vec::new(),
            come: Vec::new(),
        }
    }
}

impl Meter {
    fn clear(&mut self) {
        for place in self.come.drain(..) {
            self.lowest[place] = f64::INFINITY;
        }
    }

    fn note(&mut self, gauge: usize, value: f64) {
        let first = gauge * Readings::PER_GAUGE;
        if self.lowest.len() <= first {
            self.lowest
                .resize(first + Readings::PER_GAUGE, f64::INFINITY);
        }
        let mut lower = |place: usize, value: f64| {
            let lowest = &mut self.lowest[first + place];
            if lowest.is_infinite() {
                self.come.push(first + place);
            }
            *lowest = lowest.min(value);
        };
        if value.is_finite() {
            if value != 0.0 {
                lower(if value < 0.0 { 0 } else { 2 }, value.abs());
            }
            // Adding to zero keeps a negative zero out.
            lower(1, value.abs());
            lower(3, 0.0 + value);
            lower(4, 0.0 - value);
        }
    }

    fn conclude(&mut self, counters: [Array<'_>; 2]) -> Result<()> {
        let Readings {
            all,
            counters: first,
            ..
        } = &mut self.readings;
        all.clear();
        *first = 0;
        for count in counters.iter().flat_map(Array::iter::<f64>) {
            let (signal, value) = (*first, -count?);
            all.extend((value < 0.0).then_some(Reading { signal, value }));
            *first += 1;
        }
        all.extend(self.come.iter().map(|&place| Reading {
            signal: *first + place,
            value: self.lowest[place],
        }));
        Ok(())
    }
}

/// The `meter` of `gauges.mjs`.
pub fn lend<'js>(ctx: &Ctx<'js>, host: &Rc<Host>) -> Result<Object<'js>> {
    let lent = Object::new(ctx.clone())?;
    let [clearing, noting, rolling, concluding] = [(); 4].map(|()| host.clone());
    let clear = move || clearing.meter.borrow_mut().clear();
    lent.set("clear", Function::new(ctx.clone(), clear)?)?;
    let note = move |gauge: u32, value: f64| noting.meter.borrow_mut().note(gauge as usize, value);
    lent.set("note", Function::new(ctx.clone(), note)?)?;
    let below = move |bound: f64| rolling.meter.borrow_mut().dice.below(bound as usize) as f64;
    lent.set("below", Function::new(ctx.clone(), below)?)?;
    let conclude =
        move |counts: Array<'js>, tallies: Array<'js>, legal: u32, sort, odds, is_amiss| {
            let meter = &mut *concluding.meter.borrow_mut();
            meter.readings.code_gauges = concluding.script.gauges;
            (meter.readings.legal_moves, meter.readings.sort) = (legal as usize, sort);
            (meter.readings.odds, meter.readings.is_amiss) = (odds, is_amiss);
            meter.conclude([counts, tallies])
        };
    lent.set("conclude", Function::new(ctx.clone(), conclude)?)?;
    Ok(lent)
}
