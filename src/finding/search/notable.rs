//! The search with no subject, for whoever wants rare positions to ask about.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::Value;

use super::changes::Changes;
use super::explorer::Explorer;
use super::goals::Interest;
use super::step::Step;
use super::{STREAM, WORK_FOR_HAND};
use crate::base::{Dice, interrupt};
use crate::code::{CodeError, RuleCode};

/// A move of a game that the code can play, as JSON. The first position of a game has no move.
pub struct Notable {
    pub played: Option<(Value, Value)>,
    pub after: Value,
}

/// What a round with no subject would put to one, the latest first. The code must be a whole game.
pub fn notable_moves(
    code: &RuleCode,
    seed: u64,
    hands: u64,
    most: usize,
) -> Result<Vec<Notable>, CodeError> {
    let mut explorer = Explorer::new(code, Dice::for_play(seed, STREAM))?;
    let (mut changes, mut kept) = (Changes::default(), VecDeque::new());
    while explorer.plays_alone()
        && explorer.work() < hands.saturating_mul(WORK_FOR_HAND)
        && !(explorer.has_stalled() || interrupt::requested())
    {
        changes.try_one(&mut explorer, &[]);
        let notable = explorer
            .notable
            .drain(..)
            .filter(|(_, interest)| *interest > Interest::Odd);
        notable.for_each(|(step, _)| kept.push_front(step));
        kept.truncate(most);
    }
    let guide = &explorer.guide;
    let notable = |step: &Rc<Step>| {
        let played = |before: &Rc<Step>| {
            Ok::<_, CodeError>((guide.position(&before.node)?, guide.last_move(&step.node)?))
        };
        Ok(Notable {
            played: step.before.as_ref().map(played).transpose()?,
            after: guide.position(&step.node)?,
        })
    };
    kept.iter().map(notable).collect()
}
