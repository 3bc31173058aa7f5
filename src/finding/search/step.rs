//! The games that the search keeps. Those that begin alike share their steps.

use std::rc::Rc;

use serde_json::Value;

use crate::code::{Node, Readings};

/// Where a game began.
#[derive(Default)]
pub struct GameStart {
    /// For a game that the engine played: how it can start it again.
    pub seed: u64,
    pub position: Option<Value>,
    /// Who says that a game can reach it, if it is no deal.
    pub voucher: Option<Voucher>,
}

#[derive(Clone)]
pub enum Voucher {
    Positions,
    /// With its file and line.
    Example(String),
}

/// A position, with all the game before it.
pub struct Step {
    pub node: Node,
    pub before: Option<Rc<Step>>,
    pub start: Rc<GameStart>,
    /// How many moves led here.
    pub depth: usize,
    /// After a glance it may be too many.
    pub legal_moves: usize,
    /// One over the chance of what was drawn on the way from the position before.
    pub odds: f64,
    /// The same for positions with moves of one sort, such as bids.
    pub sort: i32,
}

impl Step {
    pub fn first(node: Node, readings: &Readings, start: Rc<GameStart>) -> Self {
        Self {
            node,
            before: None,
            start,
            depth: 0,
            legal_moves: readings.legal_moves,
            odds: readings.odds,
            sort: readings.sort,
        }
    }

    pub fn next(self: &Rc<Self>, node: Node, readings: &Readings) -> Self {
        Self {
            before: Some(self.clone()),
            depth: self.depth + 1,
            ..Self::first(node, readings, self.start.clone())
        }
    }

    pub fn drew(&self) -> bool {
        self.odds > 1.0
    }

    /// This one, and then each before it.
    pub fn backward(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |step| step.before.as_ref())
    }

    /// The position so many moves ago, or else the first.
    pub fn earlier(self: &Rc<Self>, moves: usize) -> Rc<Self> {
        self.backward()
            .take(moves + 1)
            .last()
            .unwrap_or(self)
            .clone()
    }

    /// The position so many moves ago, and then each up to this one.
    pub fn last(self: &Rc<Self>, moves: usize) -> Vec<Rc<Self>> {
        let mut steps = Vec::from_iter(self.backward().take(moves + 1).cloned());
        steps.reverse();
        steps
    }

    /// How many of the last moves an engine can be asked to make in a row. It draws for itself, so
    /// only the very last of them may draw.
    pub fn moves_since_chance(self: &Rc<Self>) -> usize {
        let certain = self.backward().skip(1).take_while(|step| !step.drew());
        (1 + certain.count()).min(self.depth)
    }
}
