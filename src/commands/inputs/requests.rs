//! The requests of an operation: drawn from seeds, or walked.

use std::ops::Range;

use serde_json::Value;

use crate::base::{Dice, Seed};
use crate::code::{Choices, CodeError, Machine, Walk};

/// The stream of chance from which a request is drawn.
const STREAM: u64 = 5;

/// One part of an operation's requests.
pub enum Requests {
    Drawn(Seed, Range<u64>),
    Walked(Walk),
}

pub struct Request {
    pub json: Value,
    pub choices: Vec<u64>,
    pub seed: Option<Seed>,
}

impl Requests {
    pub fn next(&mut self, machine: &Machine, op: &str) -> Result<Option<Request>, CodeError> {
        let request = |choices: &mut Choices, seed: Option<Seed>| {
            machine.set_seed(seed.map(|seed| seed.0));
            let json = machine.inputs(op, choices)?;
            Ok(Request {
                json,
                choices: choices.made(),
                seed,
            })
        };
        match self {
            Self::Walked(walk) => walk.next(|choices| request(choices, None)),
            Self::Drawn(first, cases) => {
                let seed = cases.next().map(|case| first.0.wrapping_add(case));
                let drawn = |seed| {
                    request(
                        &mut Choices::random(Dice::for_play(seed, STREAM)),
                        Some(Seed(seed)),
                    )
                };
                seed.map(drawn).transpose()
            }
        }
    }
}
