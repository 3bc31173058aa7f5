//! Solving a hand and grading a line, as spec/daily.md rules it.

mod lines;
mod open;
mod operations;
mod story;
#[cfg(test)]
mod tests;

use chrono::{Datelike, NaiveDate};

use super::{Bot, Deal, Hand, Rules, Stakes};
use crate::spec::{SpecError, Values};
pub use lines::{Grade, Line, Mistake, Worth};
pub use open::OpenSolution;
pub use operations::operations;
pub use story::{Moment, Story};

crate::builtin::parts::faults! {
    player_never_bids: "player-never-bids", "daily.lines", "Only the lines that begin with a pass are counted";
    margin_before_swing: "margin-before-swing", "daily.order", "Card points outrank match points";
    ties_rank_ahead: "ties-rank-ahead", "daily.score", "A line that ties with others is placed below them";
    any_deviation_is_a_mistake: "any-deviation-is-a-mistake", "daily.mistake", "Leaving the first best line is a mistake, even for one that ties";
    open_never_bids: "open-never-bids", "daily.open", "With the cards face up, nobody bids";
}

/// What the documents say about solving and scoring a hand.
#[derive(Clone, Debug)]
pub struct Solver {
    /// Who sits in the other three seats.
    pub bot: Bot,
    pub tutorial_seed: u64,
    planted: Planted,
}

impl Solver {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let steady = [Bot::Easy, Bot::Normal, Bot::Strong].map(|bot| (bot.name(), bot));
        Ok(Self {
            bot: values.choice("daily.bot", &steady)?,
            tutorial_seed: values.number("tutorial.seed")?.into(),
            planted: Planted::read(values),
        })
    }
}

/// The first hand of a seed's match, played to the first of the targets.
#[inline(always)]
pub fn opening_hand(rules: &Rules, seed: u64) -> Hand {
    Hand::new(
        rules,
        &Deal::from_seed(seed, 0),
        Stakes::opening(rules.targets[0]),
    )
}

/// The date's digits: 2026-08-23 gives 20260823.
pub fn daily_seed(date: NaiveDate) -> u64 {
    u64::from(date.year().unsigned_abs()) * 10_000 + u64::from(date.month() * 100 + date.day())
}

pub fn parse_date(text: &str) -> Result<NaiveDate, String> {
    let date = NaiveDate::parse_from_str(text.trim(), "%Y-%m-%d").ok();
    date.filter(|date| (1000..=9999).contains(&date.year()))
        .ok_or_else(|| format!("`{text}` is not a date: write year-month-day, such as 2026-08-23"))
}
