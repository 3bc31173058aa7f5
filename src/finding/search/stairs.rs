//! The games that take one signal furthest while they use some branch seldom or not at all.
//!
//! The best game has often spent every easy gain first, and can go no further. One that has saved
//! them is worse for now, and may end better.

use std::rc::Rc;

use super::step::Step;
use crate::base::Dice;

/// There is a stair for each number of uses below this.
const STAIRS: usize = 4;
/// The games with so many of the best values are worked on.
const BEST_VALUES: usize = 8;

/// By counter, and then by the most uses.
#[derive(Default)]
pub struct Stairs(Vec<Option<(f64, Rc<Step>)>>);

/// The places of a game that has used each counter so often, of the counters that `counts`.
fn places(uses: &[u8], counts: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let counters = uses
        .iter()
        .enumerate()
        .filter(move |&(counter, _)| counts(counter));
    counters
        .flat_map(|(counter, &uses)| (uses.into()..STAIRS).map(move |most| counter * STAIRS + most))
}

impl Stairs {
    pub fn is_bettered_by(&self, value: f64, uses: &[u8], counts: impl Fn(usize) -> bool) -> bool {
        let kept = |place: usize| self.0.get(place).and_then(Option::as_ref);
        places(uses, counts).any(|place| kept(place).is_none_or(|(lowest, _)| value < *lowest))
    }

    /// Whether it is better than some game that was kept.
    pub fn add(
        &mut self,
        value: f64,
        step: &Rc<Step>,
        counts: impl Fn(usize) -> bool,
        dice: &mut Dice,
    ) -> bool {
        self.0.resize(step.uses.len() * STAIRS, None);
        let (mut is_better, drifts) = (false, dice.below(4) == 0);
        for place in places(&step.uses, counts) {
            let (lowest, depth) = (self.0[place].as_ref())
                .map_or((f64::INFINITY, 0), |(lowest, kept)| (*lowest, kept.depth));
            is_better |= value < lowest;
            if value < lowest || (value == lowest && (drifts || step.depth <= depth)) {
                self.0[place] = Some((value, step.clone()));
            }
        }
        is_better
    }

    /// Each of the best values is as likely as the others.
    pub fn pick(&self, dice: &mut Dice) -> Option<(f64, Rc<Step>)> {
        let mut kept = Vec::from_iter(self.0.iter().flatten());
        kept.sort_by(|one, other| one.0.total_cmp(&other.0));
        let values = Vec::from_iter(
            kept.chunk_by(|one, other| one.0 == other.0)
                .take(BEST_VALUES),
        );
        let alike = values.get(dice.below(values.len()))?;
        Some(alike[dice.below(alike.len())].clone())
    }
}
