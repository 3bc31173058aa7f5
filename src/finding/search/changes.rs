//! The ways in which a kept game is changed.
//!
//! To play all of a game again is costly, so a change is first judged by a guess: cards are swapped
//! where they lie, or the moves between are leapt over. Only if that gains is the game really played.

use std::rc::Rc;

use super::climb::Climb;
use super::explorer::Explorer;
use super::step::Step;
use super::tactics::{Change, Tactics};
use crate::code::{Attention, Leap, Manner, Node};

/// A change that cannot be made counts as so much work, so that it does not take every turn.
const WORK_OF_MISS: u64 = 30;
/// With fewer moves left there is no room for the `SHORTEST` leap of `leaps.mjs`.
const SHORTEST_LEAP: usize = 4;
/// A guess that only equals the game is followed up as far as this much work allows, on average.
const WORK_FOR_EQUAL: usize = 12;
/// Only so many of a plan's last moves get more than a glance.
const WATCHED: usize = 2;
/// One turn in so many goes to a new game.
const TURNS_FOR_NEW_GAME: usize = 8;
/// The share of climbs that begin with a detour, once the signal has had so much work.
const DETOURS: f64 = 0.35;
const WORK_BEFORE_DETOUR: u64 = 100;
/// So many moves are tried from a position that goes further than any before.
const MOST_FOLLOW_UPS: usize = 16;

#[derive(Default)]
pub struct Changes(Tactics);

impl Changes {
    /// Changes one game. `wanted` are the signals to work on, if any are.
    pub fn try_one(&mut self, explorer: &mut Explorer, wanted: &[(usize, f64)]) {
        explorer.goals.next_trial();
        explorer.moves += 1;
        if explorer.climb.is_none() {
            let Some(game) = explorer.begin_climb(wanted) else {
                return explorer.play_anew();
            };
            self.0.fit_to(&game);
        }
        let Some(aim) = explorer.climb.as_ref().map(|climb| climb.aim.clone()) else {
            return;
        };
        let (signal, began) = (aim.reading.signal, explorer.work());
        let tactic = self.0.choose(signal, &mut explorer.dice);
        let made = tactic.and_then(|tactic| {
            let places = Vec::from_iter(tactic.places(&aim.game));
            let place = places.get(explorer.dice.below(places.len()))?;
            explorer.change(tactic.change, place, &aim.game)
        });
        let work = explorer.work();
        let gains = (explorer.climb.as_mut()).is_some_and(|climb| climb.end_trial(work));
        if let Some(tactic) = tactic {
            let spent = 1 + work - began + made.map_or(WORK_OF_MISS, |()| 0);
            self.0.note(signal, tactic, spent, gains);
        }
        if let Some(climb) = explorer.climb.take_if(|climb| climb.is_over(work)) {
            explorer.follow_up(&climb);
        }
    }
}

impl Explorer {
    /// Gives its game. None calls for a new one.
    fn begin_climb(&mut self, wanted: &[(usize, f64)]) -> Option<Rc<Step>> {
        let aim = self.aim(wanted)?;
        if self.dice.below(TURNS_FOR_NEW_GAME) == 0 {
            self.end_turn();
            return None;
        }
        let takes_detour = aim.work > WORK_BEFORE_DETOUR && self.dice.fraction() < DETOURS;
        self.climb = Some(Climb::new(aim.clone(), self.work()));
        if takes_detour {
            self.detour(&aim.game, aim.reading.value);
        }
        let climb = self.climb.as_mut()?;
        climb.take_reached();
        Some(climb.aim.game.clone())
    }

    /// The best game may be a dead end, or need one more round that at first makes it worse. So the
    /// climb begins with a game that goes another way from some earlier position, or goes on until
    /// the signal has another value.
    fn detour(&mut self, game: &Rc<Step>, value: f64) -> Option<()> {
        let goes_on = game.legal_moves > 0 && self.dice.below(2) == 0;
        let back = usize::from(!goes_on) * (1 + self.dice.below(game.depth));
        let mut step = self.wander(game.earlier(back), game.depth.saturating_sub(1));
        for made in 0..self.longest {
            let reached = self.climb.as_mut()?.reached.take();
            let attention = [Attention::Full, Attention::Glance][usize::from(made % 4 > 0)];
            let next = self.advance(&step, Manner::Any, attention);
            let climb = self.climb.as_mut()?;
            if next.is_none() {
                climb.reached = reached;
            }
            step = next?;
            if (climb.reached.as_ref()).is_some_and(|(other, _)| *other != value) {
                break;
            }
        }
        Some(())
    }

    /// A signal may tell of a move that has yet to be made, such as a long chain that is on offer.
    fn follow_up(&mut self, climb: &Climb) {
        let game = &climb.aim.game;
        if climb.aim.reading.value < climb.first_value {
            for number in 0..game.legal_moves.min(MOST_FOLLOW_UPS) {
                self.advance(game, Manner::Numbered(number), Attention::Full);
            }
        }
    }

    /// None if the change cannot be made at that place of the game.
    fn change(&mut self, change: Change, place: &Rc<Step>, game: &Rc<Step>) -> Option<()> {
        let back = game.depth - place.depth;
        match change {
            Change::SwapCards => return self.swap_cards(game, place),
            Change::OtherDraw { .. } => {
                let model = self.guide.redraw(&place.node, None).ok()??;
                let changed = self.draw_like(place, &model)?;
                self.guide.plan(&game.node, back, None).ok()?;
                self.follow_plan(changed, game);
            }
            Change::OtherMove { .. } => {
                self.guide.plan(&game.node, back, None).ok()?;
                let changed = self.advance(place, Manner::Other, attention(back))?;
                self.follow_plan(changed, game);
            }
            Change::PlayOn => {
                let step = self.wander(place.clone(), game.depth.saturating_sub(WATCHED));
                self.play_on(step, WATCHED + 1);
            }
        }
        Some(())
    }

    /// Plays to a new taste until the game has so many moves, or ends.
    fn wander(&mut self, mut step: Rc<Step>, depth: usize) -> Rc<Step> {
        let _ = self.guide.change_taste();
        while step.depth < depth
            && let Some(next) = self.advance(&step, Manner::Any, Attention::Glance)
        {
            step = next;
        }
        step
    }

    /// Whether the readings are worth a game of so many moves.
    fn is_promising(&mut self, moves: usize) -> bool {
        let readings = self.guide.readings();
        let shortfall = (self.climb.as_ref()).and_then(|climb| climb.shortfall(&readings));
        shortfall
            .is_some_and(|by| by < 0.0 || (by == 0.0 && self.dice.below(moves) < WORK_FOR_EQUAL))
            || self.goals.is_bettered_by(&readings)
    }

    /// In the place of `old`, a step with the draws of `model`.
    fn draw_like(&mut self, old: &Rc<Step>, model: &Node) -> Option<Rc<Step>> {
        match &old.before {
            Some(before) => self.advance(before, Manner::Like(model), Attention::Full),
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
            if leaps && left >= SHORTEST_LEAP && (made < 4 || made % 4 == 0) {
                self.moves += 1;
                match self.guide.leap(&old.node, &step.node).ok()? {
                    Leap::Blocked => {}
                    Leap::Landed if self.is_promising(left) => leaps = false,
                    Leap::Landed | Leap::Same => return None,
                }
            }
            step = self.advance(&step, Manner::Planned, attention(left))?;
        }
        self.play_on(step, 0);
        Some(())
    }

    /// Swaps cards in an earlier position, and tries the later moves from there.
    fn swap_cards(&mut self, goal: &Rc<Step>, base: &Rc<Step>) -> Option<()> {
        let back = goal.depth - base.depth;
        let swapped = self.guide.swap_cards(&base.node).ok()??;
        self.guide.plan(&goal.node, back, Some(&swapped)).ok()?;
        let (mut node, most) = (swapped.clone(), back + self.few(3));
        for made in 0..=most {
            self.moves += 1;
            if self.is_promising(base.depth) {
                self.find_way(base, &swapped, (&node, made));
                break;
            }
            if made == most || self.guide.readings().legal_moves == 0 {
                break;
            }
            let attention = attention(back.saturating_sub(made));
            node = self.play(&node, Manner::Planned, attention).ok()??;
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
            let left = base.depth - step.depth + moves;
            step = self.advance(&step, Manner::Exact, attention(left))?;
        }
        self.guide.plan(reached, moves, None).ok()?;
        for left in (1..=moves).rev() {
            step = self.advance(&step, Manner::Planned, attention(left))?;
        }
        self.play_on(step, 0);
        Some(())
    }
}

/// For the first of so many moves that a plan has left.
fn attention(left: usize) -> Attention {
    match left {
        ..=WATCHED => Attention::Full,
        _ => Attention::Glance,
    }
}
