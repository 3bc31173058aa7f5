//! A year of daily hands, solved.

use chrono::{Datelike, NaiveDate};
use serde::Serialize;

use crate::base::statistics::{Estimate, Histogram, proportion};
use crate::builtin::cuatrola::Seat;
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::solver::{daily_seed, opening_hand};

#[derive(Serialize)]
pub struct DailyYear {
    pub year: i32,
    /// The days whose hand is not thrown in.
    pub days: u64,
    pub median_lines: Estimate,
    pub most_lines: u64,
    pub lines: Histogram,
    /// The share of days on which even the best line loses.
    pub lost: Estimate,
}

impl DailyYear {
    pub fn measure(instruments: &Instruments, year: i32) -> Self {
        let Instruments {
            rules,
            bots,
            solver,
        } = instruments;
        let from_new_year = NaiveDate::from_yo_opt(year, 1)
            .into_iter()
            .flat_map(|day| day.iter_days());
        let hands = from_new_year
            .take_while(|date| date.year() == year)
            .map(|date| opening_hand(rules, daily_seed(date)));
        let (mut lines, mut lost) = (Histogram::default(), 0);
        for hand in hands.filter(|hand| !hand.is_thrown_in()) {
            let solved = solver.lines(rules, bots, hand, Seat::new(0));
            lines.add(solved.len() as u64);
            lost += u64::from(solved.first().is_some_and(|best| best.worth.swing < 0));
        }
        Self {
            year,
            days: lines.total(),
            median_lines: lines.median(),
            most_lines: lines.largest().unwrap_or(0),
            lost: proportion(lost, lines.total()),
            lines,
        }
    }
}
