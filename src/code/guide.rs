//! The code with its gauges on, as the search plays it: a move at a time, with what each shows.

use std::cell::Ref;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::runtime::{Position, Readings, Returned, Text, Thrown};
use super::script::{Branch, Script};
use super::{CodeError, Machine, Moment, RuleCode};
use crate::base::Dice;

/// A position inside a [`Guide`], with the move and the draws that led to it.
#[derive(Clone)]
pub struct Node(Position);

/// How a move is chosen.
#[derive(Clone, Copy)]
pub enum Manner<'n> {
    Any,
    /// The next of the [plan](Guide::plan), with its draws. If it is not legal, none is made.
    Exact,
    /// One of the next few of the plan, or else any.
    Planned,
    /// Any but the next of the plan, with that one's draws.
    Other,
    /// The legal move with this number.
    Numbered(usize),
    /// The move and the draws of a model that came of the same position.
    Like(&'n Node),
}

/// How closely a move is watched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attention {
    Full,
    /// For a move on the way to another. The position is not measured, and only the move that is
    /// made next is put to the forbids.
    Glance,
}

/// What came of [`Guide::leap`].
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leap {
    /// The two games have run together again.
    Same,
    /// They differ in something that later moves change.
    Blocked,
    /// The readings are those of the plan's last move.
    Landed,
}

/// Each call that gives a [`Node`] leaves its [`Self::readings`].
pub struct Guide {
    pub machine: Machine,
}

type Played<T> = Result<T, CodeError>;

impl Guide {
    pub fn new(code: &RuleCode, dice: Dice) -> Played<Self> {
        let machine = code.machine()?;
        machine
            .runtime
            .load(Text::Gauged)
            .map_err(|thrown| thrown.error)?;
        machine.set_strict(false);
        machine.runtime.host.meter.borrow_mut().dice = dice;
        Ok(Self { machine })
    }

    /// Whether `rule.always` is asked. It is costly, and at first it is not.
    pub fn ask_always(&self, asks: bool) -> Played<()> {
        self.call("guideAsksAlways", &asks.to_string(), &[])
    }

    /// The moves that are picked from now on follow a new taste, or none.
    pub fn change_taste(&self) -> Played<()> {
        self.call("guideTaste", "", &[])
    }

    pub fn deal(&self) -> Played<Node> {
        self.call("guideStart", "", &[]).map(Node)
    }

    /// A start that `rule.positions` gives.
    pub fn vouched_start(&self) -> Played<Node> {
        self.call("guideStart", "vouched", &[]).map(Node)
    }

    pub fn start_like(&self, model: &Node) -> Played<Node> {
        self.call("guideStart", "", &[&model.0]).map(Node)
    }

    /// The next moves are to be the last so many that led to `goal`, or with the cards of `swapped`.
    pub fn plan(&self, goal: &Node, moves: usize, swapped: Option<&Node>) -> Played<()> {
        self.call("guidePlan", &moves.to_string(), &with(goal, swapped))
    }

    /// None if `from` has no such move.
    pub fn play(
        &self,
        from: &Node,
        manner: Manner<'_>,
        attention: Attention,
    ) -> Played<Option<Node>> {
        let name = match attention {
            Attention::Full => "guideMove",
            Attention::Glance => "guideGlance",
        };
        let word = match manner {
            Manner::Any => "any",
            Manner::Exact => "exact",
            Manner::Planned => "planned",
            Manner::Other => "other",
            Manner::Numbered(number) => &number.to_string(),
            Manner::Like(model) => return self.make(name, "", &[&from.0, &model.0]),
        };
        self.make(name, word, &[&from.0])
    }

    /// Gives full attention to the move that has just had a glance.
    pub fn look(&self, glanced: &Node) -> Played<()> {
        self.call("guideLook", "", &[&glanced.0])
    }

    /// Guesses what the plan's last move would show, without the moves before it. `old` is the
    /// position of the plan's game that stands where `changed` does.
    pub fn leap(&self, old: &Node, changed: &Node) -> Played<Leap> {
        self.machine
            .parse(&self.call::<String>("guideLeap", "", &[&old.0, &changed.0])?)
    }

    /// A position that is given, without the fields that the code never mentions.
    pub fn start_at(&self, position: &Value) -> Played<Node> {
        let given = self.machine.position(position)?;
        self.call("guideFollow", "[]", &[&given]).map(Node)
    }

    /// The same for one of an engine's game, with the position and the move before it.
    pub fn follow(&self, before: Option<(&Node, &Value)>, now: &Moment) -> Played<Node> {
        let given = self.machine.position(&now.position)?;
        let told = json!({"moves": now.moves, "result": now.result});
        match before {
            Some((from, played)) => self.call(
                "guideFollow",
                &format!("[{played},{told}]"),
                &[&given, &from.0],
            ),
            None => self.call("guideFollow", &format!("[null,{told}]"), &[&given]),
        }
        .map(Node)
    }

    /// The position with a few of its cards swapped, which no game may reach. None if it has none.
    pub fn swap_cards(&self, from: &Node) -> Played<Option<Node>> {
        self.make("guideSwap", "", &[&from.0])
    }

    /// The position before the move to `after`, with numbers changed or pieces moved, as no move
    /// would. `gap` may be added to one. That move is then the plan.
    pub fn stretch(&self, after: &Node, gap: f64) -> Played<Node> {
        self.plan(after, 1, None)?;
        self.call("guideStretch", &gap.to_string(), &[&after.0])
            .map(Node)
    }

    /// A model with one draw changed: at random, or so that the cards of `swapped` change places.
    /// None if it has no such draw.
    pub fn redraw(&self, model: &Node, swapped: Option<&Node>) -> Played<Option<Node>> {
        self.make("guideRedraw", "", &with(model, swapped))
    }

    pub fn position(&self, node: &Node) -> Played<Value> {
        self.machine.json(&node.0)
    }

    pub fn last_move(&self, node: &Node) -> Played<Value> {
        self.machine.ask("guideTell", "move", &[&node.0])
    }

    pub fn any_move(&self, node: &Node) -> Played<Option<Value>> {
        let moves: Vec<Value> = self.machine.ask("guideTell", "any", &[&node.0])?;
        Ok(moves.into_iter().next())
    }

    /// The same text for two moves that drew alike.
    pub fn last_draws(&self, node: &Node) -> Played<String> {
        self.call("guideTell", "draws", &[&node.0])
    }

    pub fn is_at(&self, node: &Node, position: &Value) -> Played<bool> {
        let given = self.machine.position(position)?;
        self.machine.ask("guideIsAt", "", &[&node.0, &given])
    }

    pub fn readings(&self) -> Ref<'_, Readings> {
        Ref::map(self.machine.runtime.host.meter.borrow(), |meter| {
            &meter.readings
        })
    }

    /// The calls and turns of loops so far. Unlike time, it is the same in every run.
    pub fn work(&self) -> u64 {
        self.machine.runtime.host.work.get()
    }

    pub fn bytes_in_use(&self) -> usize {
        self.machine.runtime.bytes_in_use()
    }

    fn make(&self, name: &str, text: &str, nodes: &[&Position]) -> Played<Option<Node>> {
        Ok(self.call::<Option<Position>>(name, text, nodes)?.map(Node))
    }

    fn call<T: Returned>(&self, name: &str, text: &str, nodes: &[&Position]) -> Played<T> {
        let runtime = &self.machine.runtime;
        runtime
            .call(name, text, nodes)
            .map_err(|Thrown { error, .. }| error)
    }
}

fn with<'n>(node: &'n Node, other: Option<&'n Node>) -> Vec<&'n Position> {
    [node]
        .into_iter()
        .chain(other)
        .map(|node| &node.0)
        .collect()
}

/// How near a comparison came to going the way that a branch needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearest {
    pub comparison: String,
    /// The least distance between its sides.
    pub gap: f64,
}

impl Nearest {
    pub fn of(some: impl IntoIterator<Item = Self>) -> Option<Self> {
        some.into_iter()
            .min_by(|one, other| one.gap.total_cmp(&other.gap))
    }
}

impl Script {
    /// `lowest` has the lowest value of each signal that a search saw, and is infinite for the rest.
    pub(super) fn nearest(&self, branch: &Branch, lowest: &[f64]) -> Option<Nearest> {
        let counters = self.blocks.len() + self.branches.len() + self.tallies;
        Nearest::of(branch.needs.iter().filter_map(|need| {
            let gaps = Readings::sides(counters, need.gauge)
                .map(|signal| lowest.get(signal).copied().filter(|gap| gap.is_finite()));
            let seen = [gaps[0].is_some(), gaps[1] == Some(0.0), gaps[2].is_some()];
            let is_met = (0..3).any(|side| need.sides[side] && seen[side]);
            gaps[1].filter(|_| !is_met).map(|gap| Nearest {
                comparison: need.comparison.clone(),
                gap,
            })
        }))
    }
}
