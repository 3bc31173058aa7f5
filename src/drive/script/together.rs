//! Inside `together`: which steps are taken at once, and which wait until the sends have gone out.
//!
//! Each sequence that is called runs as far as the first step that waits for the server after
//! a send. The rest of it is put off.

use super::step::{Act, Body, Step};
use crate::spec::pattern::Locals;

#[derive(Default)]
pub struct Together<'a> {
    rests: Vec<Rest<'a>>,
    /// A legal move was sent, so the table's pause follows.
    pub has_move: bool,
    /// How many sequences deep the walk is, counted from `together`.
    depth: usize,
    anyone_has_sent: bool,
    sequence_has_sent: bool,
    sequence_is_put_off: bool,
}

/// Steps that were put off, with what they need to go on.
pub struct Rest<'a> {
    pub steps: &'a [Step],
    pub locals: Locals,
    pub trail: Vec<&'a Step>,
}

impl<'a> Together<'a> {
    pub fn enter_sequence(&mut self) {
        if self.depth == 0 {
            (self.sequence_has_sent, self.sequence_is_put_off) = (false, false);
        }
        self.depth += 1;
    }

    pub fn leave_sequence(&mut self) {
        self.depth -= 1;
    }

    /// How many of `steps` are put off: none, the first, or all.
    pub fn put_off(&mut self, steps: &'a [Step], locals: &Locals, trail: &[&'a Step]) -> usize {
        let body = &steps[0].body;
        let sends = matches!(
            body,
            Body::Act(_, Act::Send(..) | Act::Request(_) | Act::Drop) | Body::LegalMove(_)
        );
        let waits = !sends
            && matches!(
                body,
                Body::Act(..) | Body::Wait(_) | Body::Restart | Body::PlayOut
            );
        let count = match (self.depth, body) {
            (0, Body::Act(_, Act::Connect { .. })) => 0,
            (0, Body::Check(..) | Body::Suppose(..)) => usize::from(self.anyone_has_sent),
            (0, _) => usize::from(self.anyone_has_sent && waits),
            _ => {
                self.sequence_is_put_off |= self.sequence_has_sent && waits;
                if self.sequence_is_put_off {
                    steps.len()
                } else {
                    0
                }
            }
        };
        self.anyone_has_sent |= sends;
        self.sequence_has_sent |= sends;
        if count > 0 {
            self.rests.push(Rest {
                steps: &steps[..count],
                locals: locals.clone(),
                trail: trail.to_vec(),
            });
        }
        count
    }

    pub fn into_rests(self) -> Vec<Rest<'a>> {
        self.rests
    }
}
