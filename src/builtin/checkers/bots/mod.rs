//! The built-in bots: one search at three depths, and a player that picks at random.

mod book;
mod evaluate;
mod search;
#[cfg(test)]
mod tests;

use evaluate::{Noise, Terms, weight};
use search::{Limits, Search};

use super::board::Position;
use super::decisions as id;
use super::engine::{Arbiter, Move};
use super::operations::{EvaluateReply, MoveReply, View};
use super::rules::number_within;
use crate::base::Dice;
use crate::spec::{SpecError, Values};

/// Only the grandmaster has a budget, so the depth of the others is what bounds their time.
const MAX_UNCAPPED_DEPTH: u32 = 10;
const MAX_CAPPED_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    Random,
    Novice,
    Strategist,
    Grandmaster,
}

impl Bot {
    /// From the weakest.
    pub const ALL: [Bot; 4] = [Bot::Random, Bot::Novice, Bot::Strategist, Bot::Grandmaster];
    pub const NAMES: [&str; 4] = ["random", "novice", "strategist", "grandmaster"];

    pub fn name(self) -> &'static str {
        Bot::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Result<Bot, String> {
        let known = Bot::ALL
            .into_iter()
            .find(|bot| bot.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!(
                "unknown bot `{name}`: the bots are {}",
                Bot::NAMES.join(", ")
            )
        })
    }
}

/// What ends the grandmaster's search early.
pub enum Allowance<'a> {
    /// The node budget alone, so that a seed always gives the same move.
    Nodes,
    /// The time cap alone, by a clock that gives the milliseconds spent.
    Time(&'a mut dyn FnMut() -> u64),
    /// Both, for an injected clock that may never advance.
    Both(&'a mut dyn FnMut() -> u64),
}

pub struct Choice {
    pub chosen: Move,
    from_book: bool,
    found: Option<search::Found>,
}

impl From<Choice> for MoveReply {
    fn from(
        Choice {
            chosen,
            from_book,
            found,
        }: Choice,
    ) -> MoveReply {
        MoveReply {
            chosen: (&chosen).into(),
            book: Some(from_book),
            depth: found.map(|found| found.depth),
            score: found.map(|found| found.score),
            nodes: found.map(|found| found.nodes),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Bots {
    arbiter: Arbiter,
    weights: Terms,
    /// In the order of [`Bot::ALL`].
    depths: [u32; 4],
    noise: i32,
    uses_book: bool,
    time_cap_ms: u64,
    node_budget: u64,
}

impl Bots {
    pub fn read(values: &Values, arbiter: Arbiter) -> Result<Bots, SpecError> {
        Ok(Bots {
            arbiter,
            weights: Terms::read(values)?,
            depths: [
                0,
                number_within(values, id::NOVICE_DEPTH, 1, MAX_UNCAPPED_DEPTH)?,
                number_within(values, id::STRATEGIST_DEPTH, 1, MAX_UNCAPPED_DEPTH)?,
                number_within(values, id::GRANDMASTER_DEPTH, 1, MAX_CAPPED_DEPTH)?,
            ],
            noise: weight(values, id::NOISE)?,
            uses_book: values.choice(id::BOOK, &[("grandmaster", true), ("nobody", false)])?,
            time_cap_ms: values.number(id::TIME_CAP)?.into(),
            node_budget: values.number(id::NODE_BUDGET)?.into(),
        })
    }

    /// `None` if there is no legal move.
    pub fn choose(
        &self,
        bot: Bot,
        view: &View,
        seed: u64,
        allowance: Allowance<'_>,
    ) -> Option<Choice> {
        let candidates = self.candidates(&view.fen, seed);
        let unsearched = |chosen: &Move, from_book| Choice {
            chosen: *chosen,
            from_book,
            found: None,
        };
        if bot == Bot::Random {
            return candidates.first().map(|chosen| unsearched(chosen, false));
        }
        if bot == Bot::Grandmaster
            && self.uses_book
            && let Some(chosen) = book::first_listed(&view.fen, &candidates)
        {
            return Some(unsearched(chosen, true));
        }

        let (nodes, mut clock) = match allowance {
            _ if bot != Bot::Grandmaster => (u64::MAX, None),
            Allowance::Nodes => (self.node_budget, None),
            Allowance::Time(clock) => (u64::MAX, Some(clock)),
            Allowance::Both(clock) => (self.node_budget, Some(clock)),
        };
        let heeds_clock = !self.arbiter.engine.planted.ignores_clock;
        let time_is_up = &mut || {
            heeds_clock
                && clock
                    .as_mut()
                    .is_some_and(|spent_ms| spent_ms() >= self.time_cap_ms)
        };
        let noise = Noise {
            reach: if bot == Bot::Novice { self.noise } else { 0 },
            seed,
        };
        let search = Search::new(self.arbiter, self.weights, noise);
        let found = search.deepen(
            view,
            &candidates,
            self.depths[bot as usize],
            Limits { nodes, time_is_up },
        )?;
        Some(Choice {
            chosen: found.chosen,
            from_book: false,
            found: Some(found),
        })
    }

    /// The legal moves, shuffled: whatever takes the first of equal moves then picks evenly.
    fn candidates(&self, position: &Position, seed: u64) -> Vec<Move> {
        let engine = self.arbiter.engine;
        let mut moves = engine.legal(position).moves;
        if engine.planted.bot_ignores_capture {
            let mut steps = engine.with_optional_capture().legal(position).moves;
            steps.retain(|step| !step.is_capture());
            if !steps.is_empty() {
                moves = steps;
            }
        }
        if !engine.planted.no_shuffle {
            Dice::new(seed).shuffle(&mut moves);
        }
        moves
    }

    pub fn evaluate(&self, position: &Position, noise_seed: Option<u64>) -> EvaluateReply {
        let Terms {
            men,
            kings,
            centre,
            back_row,
            mobility,
        } = self.weights.weigh(position);
        let noise = noise_seed.map_or(0, |seed| {
            Noise {
                reach: self.noise,
                seed,
            }
            .at(position)
        });
        EvaluateReply {
            men,
            kings,
            centre,
            back_row,
            mobility,
            noise,
        }
    }
}
