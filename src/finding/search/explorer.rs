//! Plays the document alone, and changes the games that have gone furthest.
//!
//! Every game that is kept is one that the rules can play from its start. A swap of cards in
//! mid-game is only a hint: it counts once the game has been played again from a draw that gives it.

use std::rc::Rc;

use super::goals::{Goals, Interest};
use super::step::{Start, Step, Voucher};
use crate::base::Dice;
use crate::code::{CodeError, Guide, Likeness, Moment, Node, RuleCode, RuleKind};
use crate::play::USUAL_MAX_MOVES;

/// Work is counted in moves of simple rules. So many calls and turns of loops are one more.
const STEPS_OF_MOVE: u64 = 1000;
/// The heap is looked at after so much work, and the games are dropped if it is larger than this.
const WORK_BETWEEN_LOOKS: u64 = 10_000;
const MOST_BYTES: usize = 64 << 20;
/// A game may be so many times as long as the longest that was played from a start.
const STRETCH: usize = 3;
const LONGEST_HORIZON: usize = 32;

pub struct Explorer {
    pub guide: Guide,
    pub goals: Goals,
    pub dice: Dice,
    /// The steps of interest since this was last emptied, in the order of play.
    pub notable: Vec<(Rc<Step>, Interest)>,
    /// A start that only the search plays from, on which the code failed.
    pub fault: Option<CodeError>,
    pub moves: u64,
    /// The work that had been done when a signal was last taken further.
    pub last_gain: u64,
    longest: usize,
    trial_began: u64,
    next_look: u64,
}

impl Explorer {
    pub fn new(code: &RuleCode, mut dice: Dice) -> Result<Self, CodeError> {
        Ok(Self {
            guide: Guide::new(code, Dice::new(dice.roll()))?,
            goals: Goals::new(Dice::new(dice.roll())),
            dice,
            notable: Vec::new(),
            fault: None,
            moves: 0,
            last_gain: 0,
            longest: LONGEST_HORIZON,
            trial_began: 0,
            next_look: WORK_BETWEEN_LOOKS,
        })
    }

    /// Whether the code can play with no engine.
    pub fn plays_alone(&self) -> bool {
        let kinds = [RuleKind::Start, RuleKind::Offer, RuleKind::Effect];
        kinds.into_iter().all(|kind| self.guide.machine.has(kind))
    }

    /// Unlike time, it is the same in every run.
    pub fn work(&self) -> u64 {
        self.moves + self.guide.work() / STEPS_OF_MOVE
    }

    /// From 0 to `most`, with each order of size as likely as the others.
    pub fn few(&mut self, most: usize) -> usize {
        let fraction = self.dice.roll() as f64 / u64::MAX as f64;
        (((most + 2) as f64).powf(fraction) as usize - 1).min(most)
    }

    /// The game to change next. None calls for a new one.
    pub fn aim(&mut self) -> Option<Rc<Step>> {
        let work = self.work();
        if work >= self.next_look {
            self.next_look = work + WORK_BETWEEN_LOOKS;
            if self.guide.bytes_in_use() > MOST_BYTES {
                self.goals.forget_games();
            }
        }
        let spent = work - std::mem::replace(&mut self.trial_began, work);
        self.goals.next(spent, &self.guide.readings())
    }

    fn keep(&mut self, step: Step) -> Rc<Step> {
        let (step, readings) = (Rc::new(step), self.guide.readings());
        let mut interest = self.goals.add(&readings, &step);
        if interest == Interest::Best {
            self.last_gain = self.work();
        }
        if readings.is_amiss {
            interest = interest.max(Interest::Rare);
        }
        if interest > Interest::Ordinary {
            self.notable.push((step.clone(), interest));
        }
        self.moves += 1;
        step
    }

    fn begin(&mut self, node: Node, start: Rc<Start>) -> Rc<Step> {
        let step = Step::first(node, &self.guide.readings(), start);
        self.keep(step)
    }

    /// A deal, or now and then a start of `rule.positions`.
    fn new_start(&mut self) -> Option<Rc<Step>> {
        let is_vouched = self.guide.machine.has(RuleKind::Positions) && self.dice.below(2) == 0;
        let dealt = match is_vouched {
            true => self.guide.vouched_start(),
            false => self.guide.deal(),
        };
        let start = Start {
            voucher: is_vouched.then_some(Voucher::Positions),
            ..Start::default()
        };
        let node = dealt.map_err(|error| self.fault = Some(error)).ok()?;
        Some(self.begin(node, start.into()))
    }

    /// Takes in a game that was played elsewhere, or what follows `known` of it. Gives its last step.
    pub fn follow(
        &mut self,
        course: &[Moment],
        start: Rc<Start>,
        known: Option<Rc<Step>>,
    ) -> Option<Rc<Step>> {
        let mut step = match known {
            Some(known) => known,
            None => {
                let node = self.guide.follow(None, course.first()?).ok()?;
                self.longest = self.longest.max(course.len());
                self.begin(node, start)
            }
        };
        for pair in course.windows(2).skip(step.depth) {
            let before = pair[0].played.as_ref().map(|played| (&step.node, played));
            let Ok(node) = self.guide.follow(before, &pair[1]) else {
                break;
            };
            let next = step.next(node, &self.guide.readings());
            step = self.keep(next);
        }
        Some(step)
    }

    /// None if no move is made. Where the code fails, the subject is to play on, and say so.
    fn advance(&mut self, from: &Rc<Step>, model: Option<(&Node, Likeness)>) -> Option<Rc<Step>> {
        if from.legal_moves == 0 || from.depth + 1 >= USUAL_MAX_MOVES {
            return None;
        }
        let Ok(node) = self.guide.play(&from.node, model) else {
            self.moves += 1;
            self.notable.push((from.clone(), Interest::Best));
            return None;
        };
        let next = from.next(node?, &self.guide.readings());
        Some(self.keep(next))
    }

    fn play_out(&mut self, mut step: Rc<Step>) {
        while let Some(next) = self.advance(&step, None) {
            step = next;
        }
        self.longest = self.longest.max(step.depth);
    }

    pub fn play_from(&mut self, position: &serde_json::Value, start: Start) {
        if let Ok(node) = self.guide.start_at(position) {
            let first = self.begin(node, start.into());
            self.play_out(first);
        }
    }

    /// Plays so many moves and a few more, and goes on for as long as that gains something.
    fn play_on(&mut self, mut step: Rc<Step>, moves: usize) {
        let mut left = moves + self.few(LONGEST_HORIZON);
        while left > 0 && step.depth < STRETCH * self.longest {
            let gain = self.last_gain;
            let Some(next) = self.advance(&step, None) else {
                return;
            };
            (step, left) = (
                next,
                if self.last_gain > gain {
                    left.max(4)
                } else {
                    left - 1
                },
            );
        }
    }

    /// Makes the moves and the draws of these steps again, as far as they can be, and plays on.
    fn replay(&mut self, mut step: Rc<Step>, models: &[Rc<Step>]) {
        for model in models {
            match self.advance(&step, Some((&model.node, Likeness::Loose))) {
                Some(next) => step = next,
                None => return,
            }
        }
        self.play_on(step, 0);
    }

    /// Changes one game.
    pub fn trial(&mut self) {
        let _ = self.guide.change_taste();
        let aim = self.aim();
        let Some(goal) = aim.filter(|_| self.dice.below(self.longest) > 0) else {
            if let Some(first) = self.new_start() {
                self.play_out(first);
            }
            return;
        };
        let rewound = self.few(goal.depth);
        let steps = goal.last(rewound);
        let is_changed = match self.dice.below(8) {
            0..3 => self.swap_cards(&steps),
            3..5 => self.change_draw(&goal),
            5 => self.change_move(&steps),
            _ => None,
        };
        if is_changed.is_none() {
            // A game that is over can only go otherwise from an earlier position.
            let rewound = rewound.max(usize::from(goal.legal_moves == 0));
            self.play_on(goal.last(rewound).swap_remove(0), rewound.max(1));
        }
        self.moves += 1;
    }

    fn change_move(&mut self, steps: &[Rc<Step>]) -> Option<()> {
        let place = steps.iter().position(|step| step.legal_moves > 1)?;
        let (old, later) = steps[place + 1..].split_first()?;
        let changed = self.advance(&steps[place], Some((&old.node, Likeness::Draws)))?;
        // The new move may stand in the old one's place, or come before it.
        let later = if self.dice.below(4) == 0 {
            &steps[place + 1..]
        } else {
            later
        };
        self.replay(changed, later);
        Some(())
    }

    fn change_draw(&mut self, goal: &Rc<Step>) -> Option<()> {
        let drawing = Vec::from_iter(goal.backward().filter(|step| step.drew()));
        let old = drawing[self.few(drawing.len().checked_sub(1)?)];
        // All that follows is played again, which a long game cannot often afford.
        let later = goal.depth - old.depth;
        if self.dice.below(1 + later / LONGEST_HORIZON) > 0 {
            return None;
        }
        let model = self.guide.redraw(&old.node, None).ok()??;
        let changed = self.draw_like(old, &model)?;
        self.replay(changed, &goal.last(later)[1..]);
        Some(())
    }

    /// In the place of `old`, a step with the draws of `model`.
    fn draw_like(&mut self, old: &Rc<Step>, model: &Node) -> Option<Rc<Step>> {
        match &old.before {
            Some(before) => self.advance(before, Some((model, Likeness::Exact))),
            None => {
                let node = self.guide.start_like(model).ok()?;
                Some(self.begin(node, old.start.clone()))
            }
        }
    }

    /// Swaps cards in the first of these positions, and tries the later moves from there.
    fn swap_cards(&mut self, steps: &[Rc<Step>]) -> Option<()> {
        let (base, later) = steps.split_first()?;
        let swapped = self.guide.swap_cards(&base.node).ok()??;
        // A game that is only as good is worth the way to it now and then.
        let takes_equal = self.dice.below(1 + base.depth / 2) == 0;
        let (mut node, mut tried) = (swapped.clone(), Vec::new());
        for place in 0..=later.len() + self.few(4) {
            self.moves += 1;
            let readings = self.guide.readings();
            if self.goals.is_bettered_by(&readings)
                || (takes_equal && self.goals.is_equalled_by(&readings))
            {
                drop(readings);
                self.find_way(base, &swapped, &tried);
                break;
            }
            if readings.legal_moves == 0 || place > later.len() + 3 {
                break;
            }
            drop(readings);
            let model = later.get(place).map(|old| (&old.node, Likeness::Loose));
            let Ok(Some(next)) = self.guide.play(&node, model) else {
                break;
            };
            tried.push(next.clone());
            node = next;
        }
        Some(())
    }

    /// Swaps the same cards in the last draw that held them, and plays the game again from there.
    fn find_way(&mut self, base: &Rc<Step>, swapped: &Node, then: &[Node]) -> Option<()> {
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
        for model in &base.last(base.depth - old.depth)[1..] {
            step = self.advance(&step, Some((&model.node, Likeness::Exact)))?;
        }
        for model in then {
            step = self.advance(&step, Some((model, Likeness::Loose)))?;
        }
        self.play_on(step, 0);
        Some(())
    }
}
