//! The ways in which a kept game is changed.
//!
//! To play all of a game again is costly, so a change is first judged by a guess: cards are swapped
//! where they lie, or the moves between are leapt over. Only if that gains is the game really played.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::explorer::Explorer;
use super::step::Step;
use crate::code::{Leap, Manner, Node};

const CHANGES: [Change; 4] = [
    Change::SwapCards,
    Change::OtherDraw,
    Change::OtherMove,
    Change::PlayOn,
];
/// Each one's share of the work. Late in a round the moves are much as they should be, and what a
/// lead still needs is other cards.
const SHARES: [u64; 4] = [6, 4, 5, 5];
const SHARES_FOR_LEAD: [u64; 4] = [10, 3, 3, 3];
/// A change that cannot be made counts as so much work, so that it does not take every turn.
const WORK_OF_MISS: u64 = 30;
/// A leap over fewer moves saves nothing.
const SHORTEST_LEAP: usize = 4;
/// A guess that only equals the best is followed up as far as this much work allows, on average.
const WORK_FOR_EQUAL: usize = 4;

#[derive(Clone, Copy)]
enum Change {
    SwapCards,
    OtherDraw,
    OtherMove,
    PlayOn,
}

/// The work that has gone into each of [`CHANGES`].
#[derive(Default)]
pub struct Changes([u64; CHANGES.len()]);

impl Changes {
    /// Changes one game. `wanted` are the signals to work on, if any are.
    pub fn try_one(&mut self, explorer: &mut Explorer, wanted: &[(usize, f64)]) {
        let aim = explorer.aim(wanted);
        let Some(goal) = aim.filter(|_| explorer.dice.below(explorer.longest) > 0) else {
            explorer.moves += 1;
            return explorer.play_anew();
        };
        let shares = if wanted.is_empty() {
            SHARES
        } else {
            SHARES_FOR_LEAD
        };
        let due = (0..CHANGES.len()).min_by_key(|&place| self.0[place] / shares[place]);
        let (due, began) = (due.unwrap_or(0), explorer.work());
        let back = match explorer.dice.below(3) {
            0 => explorer.back_to_any_sort(&goal),
            _ => explorer.few(goal.depth),
        };
        let made = match CHANGES[due] {
            Change::SwapCards => explorer.swap_cards(&goal, back),
            Change::OtherDraw => explorer.while_cheap(back, |explorer| explorer.other_draw(&goal)),
            Change::OtherMove => explorer.while_cheap(back, |explorer| {
                let near = (back + explorer.dice.below(7)).saturating_sub(3);
                explorer.other_move(&goal, near)
            }),
            Change::PlayOn => {
                // A game that is over can only go otherwise from an earlier position.
                let back = back.max(usize::from(goal.legal_moves == 0));
                explorer.play_on(goal.earlier(back), back.max(1));
                Some(())
            }
        };
        explorer.moves += 1;
        self.0[due] += explorer.work() - began + made.map_or(WORK_OF_MISS, |()| 0);
    }
}

impl Explorer {
    /// How far back a move lies that is one of the last of its sort. A bid is one move of fifty, and
    /// may matter as much as all the cards.
    fn back_to_any_sort(&mut self, goal: &Rc<Step>) -> usize {
        let mut sorts = BTreeMap::<u64, Vec<usize>>::new();
        for (back, step) in (1..=goal.depth).zip(goal.backward()) {
            sorts.entry(step.sort).or_default().push(back);
        }
        let sort = sorts.values().nth(self.dice.below(sorts.len()));
        sort.map_or(0, |places| places[self.few(places.len() - 1)])
    }

    /// A change that leaps make cheap is tried again, for as many moves as it would otherwise take.
    fn while_cheap(
        &mut self,
        moves: usize,
        change: impl Fn(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (began, gain) = (self.moves, self.last_gain);
        change(self)?;
        for tries in 1..moves {
            let spent = (self.moves - began) as usize;
            if spent >= moves.min(SHORTEST_LEAP * tries) || self.last_gain > gain {
                break;
            }
            change(self);
        }
        Some(())
    }

    /// Whether the readings are worth a game of so many moves.
    fn is_promising(&mut self, moves: usize, uses: &[u8]) -> bool {
        let readings = self.guide.readings();
        self.goals.is_bettered_by(&readings, uses)
            || (self.dice.below(moves) < WORK_FOR_EQUAL && self.goals.is_equalled_by(&readings))
    }

    fn other_move(&mut self, goal: &Rc<Step>, back: usize) -> Option<()> {
        let fork = goal
            .backward()
            .skip(back.clamp(1, goal.depth.max(1)))
            .find(|step| step.legal_moves > 1)?;
        self.guide
            .plan(&goal.node, goal.depth - fork.depth, None)
            .ok()?;
        let changed = self.advance(fork, Manner::Other)?;
        self.follow_plan(changed, goal);
        Some(())
    }

    fn other_draw(&mut self, goal: &Rc<Step>) -> Option<()> {
        let drawing = Vec::from_iter(goal.backward().filter(|step| step.drew()));
        let most = drawing.len().checked_sub(1)?;
        let old = drawing[if self.dice.below(2) == 0 {
            self.few(most)
        } else {
            self.dice.below(most + 1)
        }];
        let model = self.guide.redraw(&old.node, None).ok()??;
        let changed = self.draw_like(old, &model)?;
        self.guide
            .plan(&goal.node, goal.depth - old.depth, None)
            .ok()?;
        self.follow_plan(changed, goal);
        Some(())
    }

    /// In the place of `old`, a step with the draws of `model`.
    fn draw_like(&mut self, old: &Rc<Step>, model: &Node) -> Option<Rc<Step>> {
        match &old.before {
            Some(before) => self.advance(before, Manner::Like(model)),
            None => {
                let node = self.guide.start_like(model).ok()?;
                Some(self.begin(node, old.start.clone()))
            }
        }
    }

    /// Makes the rest of the moves that led to `goal`, unless a leap shows that they gain nothing.
    fn follow_plan(&mut self, mut step: Rc<Step>, goal: &Rc<Step>) -> Option<()> {
        let (olds, mut leaps) = (goal.last(goal.depth - step.depth), true);
        for (made, old) in olds[..olds.len() - 1].iter().enumerate() {
            let left = goal.depth - old.depth;
            if leaps && left >= SHORTEST_LEAP && (made < 6 || made % 4 == 0) {
                match self.guide.leap(&old.node, &step.node).ok()? {
                    Leap::Blocked => {}
                    Leap::Landed if self.is_promising(left, &goal.uses) => leaps = false,
                    Leap::Landed | Leap::Same => return None,
                }
            }
            step = self.advance(&step, Manner::Planned)?;
        }
        self.play_on(step, 0);
        Some(())
    }

    /// Swaps cards in the position so many moves back, and tries the later moves from there.
    fn swap_cards(&mut self, goal: &Rc<Step>, back: usize) -> Option<()> {
        let base = goal.earlier(back);
        let swapped = self.guide.swap_cards(&base.node).ok()??;
        self.guide.plan(&goal.node, back, Some(&swapped)).ok()?;
        let (mut node, most) = (swapped.clone(), back + self.few(4));
        let mut uses = base.uses.clone();
        for made in 0..=most {
            self.moves += 1;
            if self.is_promising(base.depth, &uses) {
                self.find_way(&base, &swapped, (&node, made));
                break;
            }
            if made == most || self.guide.readings().legal_moves == 0 {
                break;
            }
            node = self.guide.play(&node, Manner::Planned).ok()??;
            uses = self.guide.readings().add_uses(uses);
        }
        Some(())
    }

    /// Swaps the same cards in the last draw that held them, and plays the game again from there:
    /// up to `base`, and then the moves that led from `swapped` to `reached`.
    fn find_way(
        &mut self,
        base: &Rc<Step>,
        swapped: &Node,
        (reached, moves): (&Node, usize),
    ) -> Option<()> {
        let redrawn = |old: &Rc<Step>| {
            Some((
                old.clone(),
                self.guide.redraw(&old.node, Some(swapped)).ok()??,
            ))
        };
        let (old, model) = base
            .backward()
            .filter(|step| step.drew())
            .find_map(redrawn)?;
        let mut step = self.draw_like(&old, &model)?;
        self.guide
            .plan(&base.node, base.depth - old.depth, Some(swapped))
            .ok()?;
        while step.depth < base.depth {
            step = self.advance(&step, Manner::Exact)?;
        }
        self.guide.plan(reached, moves, None).ok()?;
        for _ in 0..moves {
            step = self.advance(&step, Manner::Planned)?;
        }
        self.play_on(step, 0);
        Some(())
    }
}
