//! The model's own reading of spec/online.md. It shares no code with the server's.

use crate::builtin::cuatrola;
use crate::builtin::cuatrola::reference::Reference;
use crate::builtin::online::protocol::{Millis, Rating, Score};
use crate::spec::{SpecError, Values};

pub struct Law {
    pub reference: Reference,
    pub targets: [u32; 2],
    half_ways: [u32; 2],
    turn_ms: Millis,
    short_turn_ms: Millis,
    pub misses_to_kick: u32,
    pub hold_ms: Millis,
    pub free_leaves: usize,
    pub free_leave_window_ms: Millis,
    pub guest_expiry_ms: Millis,
    pub start_rating: Rating,
    win: [u32; 2],
    loss: [u32; 2],
}

/// What a person gains by a win, and pays for a loss.
#[derive(Clone, Copy)]
pub struct Wager {
    pub gain: Rating,
    pub cost: Rating,
}

impl Law {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let pair = |id| {
            let numbers = values.numbers(id)?.try_into();
            numbers.map_err(|_| values.error(id, "give a list of 2 numbers"))
        };
        let seconds =
            |id, each: Millis| Ok::<_, SpecError>(Millis::from(values.number(id)?) * each * 1000);
        // The reference takes the values on trust.
        cuatrola::Rules::read(values)?;
        Ok(Self {
            reference: Reference::read(values)?,
            targets: pair("online.targets")?,
            half_ways: pair("online.half-way")?,
            turn_ms: seconds("online.turn-seconds", 1)?,
            short_turn_ms: seconds("online.short-turn-seconds", 1)?,
            misses_to_kick: values.number("online.misses-to-kick")?,
            hold_ms: seconds("online.seat-hold-seconds", 1)?,
            free_leaves: values.number("online.free-leaves")? as usize,
            free_leave_window_ms: seconds("online.free-leave-minutes", 60)?,
            guest_expiry_ms: seconds("online.guest-expiry-days", 86_400)?,
            start_rating: values.number("online.start-rating")? as Rating,
            win: pair("online.win-range")?,
            loss: pair("online.loss-range")?,
        })
    }

    pub fn turn_ms(&self, misses: u32) -> Millis {
        if misses == 0 {
            self.turn_ms
        } else {
            self.short_turn_ms
        }
    }

    pub fn is_first_half(&self, target: u32, score: Score) -> bool {
        let half_way = self.half_ways[usize::from(target != self.targets[0])];
        score[0] < half_way && score[1] < half_way
    }

    /// `lead` is the sum of a pair's ratings, less that of the other pair.
    pub fn wager(&self, lead: Rating) -> Wager {
        let expected = 1.0 / (1.0 + 10f64.powf(f64::from(-lead) / 800.0));
        let within = |[least, most]: [u32; 2], surprise: f64| {
            let points = (f64::from(least + most) * surprise).round() as u32;
            points.max(least).min(most) as Rating
        };
        Wager {
            gain: within(self.win, 1.0 - expected),
            cost: within(self.loss, expected),
        }
    }
}
