//! Plays the gauged code, and keeps the games that go furthest. Each is one that the rules can play
//! from its start.

use std::rc::Rc;

use super::climb::Climb;
use super::goals::{Aim, Goals, Interest};
use super::step::{GameStart, Step, Voucher};
use crate::base::Dice;
use crate::code::{Attention, CodeError, Guide, Manner, Moment, Node, RuleCode, RuleKind};
use crate::play::USUAL_MAX_MOVES;

/// Work is counted in moves of simple rules. So many calls and turns of loops are one more.
const STEPS_OF_MOVE: u64 = 1000;
/// The heap is looked at after so much work, and the games are dropped if it is larger than this.
const WORK_BETWEEN_LOOKS: u64 = 25_000;
const MOST_BYTES: usize = 64 << 20;
/// A game may be so many times as long as the longest that was played from a start.
const STRETCH: usize = 3;
const PATIENCE: u64 = 3000;
/// Until a longer game has been played, one is taken to have so many moves.
const SHORT_GAME: usize = 32;
/// A changed game may go on for so many moves more.
const HORIZON: usize = 4;

pub struct Explorer {
    pub guide: Guide,
    pub goals: Goals,
    pub climb: Option<Climb>,
    pub dice: Dice,
    /// The steps of interest since this was last emptied, in the order of play.
    pub notable: Vec<(Rc<Step>, Interest)>,
    /// A start that only the search plays from, on which the code failed.
    pub fault: Option<CodeError>,
    pub moves: u64,
    /// The work that had been done when a signal was last taken further.
    pub last_gain: u64,
    /// Of the games that were played from a start.
    pub longest: usize,
    /// The moves that had only a glance, each of which is half the work.
    glances: u64,
    turn_began: u64,
    next_look: u64,
}

impl Explorer {
    pub fn new(code: &RuleCode, mut dice: Dice) -> Result<Self, CodeError> {
        Ok(Self {
            guide: Guide::new(code, Dice::new(dice.roll()))?,
            goals: Goals::new(Dice::new(dice.roll())),
            climb: None,
            dice,
            notable: Vec::new(),
            fault: None,
            moves: 0,
            last_gain: 0,
            longest: SHORT_GAME,
            glances: 0,
            turn_began: 0,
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
        self.moves - self.glances / 2 + self.guide.work() / STEPS_OF_MOVE
    }

    /// Whether most of the work so far has gained nothing.
    pub fn has_stalled(&self) -> bool {
        self.work() > 3 * self.last_gain + PATIENCE
    }

    /// From 0 to `most`, with each order of size as likely as the others.
    pub fn few(&mut self, most: usize) -> usize {
        (((most + 2) as f64).powf(self.dice.fraction()) as usize - 1).min(most)
    }

    /// Gives another signal its turn.
    pub fn aim(&mut self, wanted: &[(usize, f64)]) -> Option<Aim> {
        let work = self.work();
        if work >= self.next_look {
            self.next_look = work + WORK_BETWEEN_LOOKS;
            if self.guide.bytes_in_use() > MOST_BYTES {
                self.goals.forget_games();
            }
        }
        self.end_turn();
        let _ = self.guide.change_taste();
        self.goals.begin_turn(&self.guide.readings(), wanted)
    }

    pub fn end_turn(&mut self) {
        let work = self.work();
        self.climb = None;
        (self.goals).end_turn(work - std::mem::replace(&mut self.turn_began, work));
    }

    fn keep(&mut self, step: Step) -> Rc<Step> {
        let (step, readings) = (Rc::new(step), self.guide.readings());
        let mut interest = self.goals.add(&readings, &step);
        if interest == Interest::Best {
            self.last_gain = self.work();
        }
        if let Some(climb) = &mut self.climb {
            climb.see(&readings, &step);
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

    pub fn begin(&mut self, node: Node, start: Rc<GameStart>) -> Rc<Step> {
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
        let start = GameStart {
            voucher: is_vouched.then_some(Voucher::Positions),
            ..GameStart::default()
        };
        let node = dealt.map_err(|error| self.fault = Some(error)).ok()?;
        Some(self.begin(node, start.into()))
    }

    /// Takes in a game that was played elsewhere, or what follows `known` of it. Gives its last step.
    pub fn follow(
        &mut self,
        course: &[Moment],
        start: Rc<GameStart>,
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

    /// A move whose glance shows something rare gets full attention after all. Its caller counts it.
    pub fn play(
        &mut self,
        from: &Node,
        manner: Manner<'_>,
        attention: Attention,
    ) -> Result<Option<Node>, CodeError> {
        let node = self.guide.play(from, manner, attention)?;
        if let Some(glanced) = node.as_ref().filter(|_| attention == Attention::Glance) {
            if self.goals.is_worth_a_look(&self.guide.readings()) {
                self.guide.look(glanced)?;
            } else {
                self.glances += 1;
            }
        }
        Ok(node)
    }

    /// None if no move is made. Where the code fails or has no move, the subject is to play on, and
    /// say so.
    pub fn advance(
        &mut self,
        from: &Rc<Step>,
        manner: Manner<'_>,
        attention: Attention,
    ) -> Option<Rc<Step>> {
        if from.legal_moves == 0 || from.depth + 1 >= USUAL_MAX_MOVES {
            return None;
        }
        let takes_any = matches!(manner, Manner::Any | Manner::Planned);
        let played = self.play(&from.node, manner, attention).ok();
        let Some(node) = played.filter(|node| node.is_some() || !takes_any) else {
            self.moves += 1;
            self.notable.push((from.clone(), Interest::Best));
            return None;
        };
        let next = from.next(node?, &self.guide.readings());
        Some(self.keep(next))
    }

    fn play_out(&mut self, mut step: Rc<Step>) {
        while let Some(next) = self.advance(&step, Manner::Any, Attention::Full) {
            step = next;
        }
        self.longest = self.longest.max(step.depth);
    }

    pub fn play_from(&mut self, position: &serde_json::Value, start: GameStart) {
        if let Ok(node) = self.guide.start_at(position) {
            let first = self.begin(node, start.into());
            self.play_out(first);
        }
    }

    /// Plays so many moves and a few more, and goes on for as long as that gains something.
    pub fn play_on(&mut self, mut step: Rc<Step>, moves: usize) {
        let mut left = moves + self.few(HORIZON);
        while left > 0 && step.depth < STRETCH * self.longest {
            let gain = self.last_gain;
            let Some(next) = self.advance(&step, Manner::Any, Attention::Full) else {
                return;
            };
            (step, left) = (
                next,
                if self.last_gain > gain {
                    left.max(HORIZON)
                } else {
                    left - 1
                },
            );
        }
    }

    /// A new game, from its start to its end.
    pub fn play_anew(&mut self) {
        self.goals.next_trial();
        if let Some(first) = self.new_start() {
            self.play_out(first);
        }
    }
}
