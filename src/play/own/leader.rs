//! An engine that lists no moves is led by the documents' code.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::turn::Turn;
use crate::base::error::Error;
use crate::code::{CodeError, Machine, RuleCode, RuleKind};
use crate::play::Stop;

/// A game is played once to choose its moves and again to judge it, and more often to shrink it.
const KEPT_TURNS: usize = 1024;

pub struct Leader {
    code: RuleCode,
    /// Apart from the judge's, since choosing a move is no coverage.
    machine: OnceCell<Machine>,
    turns: RefCell<FxHashMap<String, Option<Turn>>>,
}

impl Leader {
    pub fn new(code: &RuleCode) -> Self {
        Self {
            code: code.clone(),
            machine: OnceCell::new(),
            turns: RefCell::default(),
        }
    }

    /// For an engine that needs one.
    pub fn required(leader: Option<&Self>) -> Result<&Self, Stop> {
        match leader {
            Some(leader) if leader.machine()?.has(RuleKind::Offer) => Ok(leader),
            _ => Err(Error::new(
                "nothing could be checked: the engine lists no moves, and the documents have no \
                 `rule.offer` to choose them. Write one, or let the adapter list its moves (`legal`, or `game.legal`)",
            )
            .into()),
        }
    }

    pub fn machine(&self) -> Result<&Machine, CodeError> {
        if let Some(machine) = self.machine.get() {
            return Ok(machine);
        }
        let machine = self.code.machine()?;
        machine.set_strict(false);
        Ok(self.machine.get_or_init(|| machine))
    }

    /// None once play is over, or if the code fails here. The judge tells of that, and knows
    /// whether the engine has gone wrong first.
    pub fn turn(&self, position: &Value) -> Option<Turn> {
        let mut turns = self.turns.borrow_mut();
        if turns.len() == KEPT_TURNS {
            turns.clear();
        }
        let turn = turns.entry(position.to_string()).or_insert_with(|| {
            let machine = self.machine().ok()?;
            let position = machine.position(position).ok()?;
            let seat = machine.seat(&position).ok()?;
            Turn::of(seat.unwrap_or(0), machine.legal(&position).ok()?)
        });
        turn.clone()
    }

    /// None unless the code has ranges, which a list of moves does not tell in full.
    pub fn allows(&self, position: &Value, chosen: &Value) -> Option<bool> {
        let machine = self.machine().ok().filter(|it| it.offers_ranges())?;
        machine
            .allows(&machine.position(position).ok()?, chosen)
            .ok()
    }
}
