//! Counts a game's own tree, and finds the first position where an engine that answers single
//! requests differs.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::Branch;
use crate::adapter::compare::agrees;
use crate::adapter::{Adapter, Operation, Trouble, op_of};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{PARTS_PER_JOB, try_map};
use crate::play::Probe;
use crate::play::tree::Tree;
use crate::project::Harness;

/// A subtree this deep is counted in one call, short enough for Ctrl-C to be felt.
const WHOLE_DEPTH: u32 = 7;

/// The most positions that a walk holds in memory.
const MAX_WALKED: usize = 2_000_000;

/// Positions whose requests are sent before the first reply is read.
const BATCH: usize = 256;

/// The count at `depth`, which is at least 1, for each first move. `None` if interrupted.
pub fn divide(
    tree: &dyn Tree,
    position: &str,
    depth: u32,
    jobs: usize,
) -> Option<Vec<Branch<String>>> {
    let (mut branches, mut subtrees) = (Vec::new(), Vec::new());
    for (played, next) in tree.branches(position) {
        subtrees.push((branches.len(), next));
        branches.push(Branch { played, nodes: 0 });
    }
    let mut depth = depth - 1;
    // The first moves alone are too few, and too uneven, to keep every thread busy.
    while depth > WHOLE_DEPTH && subtrees.len() < jobs * PARTS_PER_JOB {
        let below = |(first, position): (usize, String)| {
            let branches = tree.branches(&position).into_iter();
            branches.map(move |(_, next)| (first, next))
        };
        subtrees = subtrees.into_iter().flat_map(below).collect();
        depth -= 1;
    }
    let counts = try_map(&subtrees, jobs, |(_, position)| {
        count(tree, position, depth).ok_or(())
    });
    for ((first, _), nodes) in subtrees.iter().zip(counts.ok()?) {
        branches[*first].nodes += nodes;
    }
    Some(branches)
}

fn count(tree: &dyn Tree, position: &str, depth: u32) -> Option<u64> {
    if interrupt::requested() {
        None
    } else if depth <= WHOLE_DEPTH {
        Some(tree.count(position, depth))
    } else {
        let branches = tree.branches(position).into_iter();
        branches
            .map(|(_, next)| count(tree, &next, depth - 1))
            .sum()
    }
}

/// A position, and the moves from the root that lead to it.
#[derive(Clone, Serialize)]
pub struct Place {
    pub moves: Vec<String>,
    pub position: String,
}

/// A request to which the engine gave the wrong reply.
pub struct Difference {
    pub place: Place,
    pub probe: Probe,
    pub actual: Value,
    /// The depth, if the request is for a count and not about the moves.
    pub count_depth: Option<u32>,
}

/// Why a comparison ended before its depth.
pub enum Stop {
    Differs(Box<Difference>),
    Trouble(Trouble),
    Error(Error),
    Interrupted,
}

/// What was compared at one depth.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Level {
    Counted {
        depth: u32,
        nodes: u64,
        engine_nodes: Option<u64>,
    },
    /// The distinct positions that are first reached with one move left to make.
    Walked { depth: u32, positions: u64 },
}

pub struct Comparison<'a> {
    tree: &'a dyn Tree,
    engine: &'a mut dyn Adapter,
    operations: &'a [Operation],
    jobs: usize,
    pub levels: Vec<Level>,
}

impl<'a> Comparison<'a> {
    pub fn new(tree: &'a dyn Tree, engine: &'a mut dyn Adapter, harness: &Harness<'_>) -> Self {
        Self {
            operations: &harness.project.built_ins.operations,
            tree,
            engine,
            jobs: harness.jobs,
            levels: Vec::new(),
        }
    }

    /// Compares counts if the engine can count, and otherwise the moves of every position.
    /// Either way the shallowest depth comes first, so that a difference is as near as can be.
    pub fn run(&mut self, root: &str, depth: u32) -> Result<(), Stop> {
        let count_request = self.tree.count_request(root, depth);
        if self.engine.offers(op_of(&count_request)) {
            // Wrong moves can add up to the right count, and a reproduction starts at them.
            self.walk(root, 1)?;
            self.levels.clear();
            (1..=depth).try_for_each(|depth| self.compare_counts(root, depth))
        } else if self.probes(root).is_empty() {
            let (name, op) = (self.engine.name(), op_of(&count_request));
            Err(Stop::Error(Error::new(format!(
                "`{name}` offers neither `{op}` nor an operation that lists moves"
            ))))
        } else {
            self.walk(root, depth)
        }
    }

    fn compare_counts(&mut self, root: &str, depth: u32) -> Result<(), Stop> {
        let counted = self.count_both(
            Place {
                moves: Vec::new(),
                position: root.to_owned(),
            },
            depth,
        )?;
        let nodes = counted.probe.expected["nodes"].as_u64().unwrap_or_default();
        let engine_nodes = counted.actual["nodes"].as_u64();
        self.levels.push(Level::Counted {
            depth,
            nodes,
            engine_nodes,
        });
        if engine_nodes == Some(nodes) {
            return Ok(());
        }
        Err(Stop::Differs(Box::new(self.descend(counted, depth)?)))
    }

    fn count_both(&mut self, place: Place, depth: u32) -> Result<Difference, Stop> {
        let request = self.tree.count_request(&place.position, depth);
        let actual = self.engine.ask(&request).map_err(Stop::Trouble)?;
        let branches =
            divide(self.tree, &place.position, depth, self.jobs).ok_or(Stop::Interrupted)?;
        let nodes: u64 = branches.iter().map(|branch| branch.nodes).sum();
        Ok(Difference {
            place,
            probe: Probe {
                request,
                expected: json!({ "nodes": nodes }),
            },
            actual,
            count_depth: Some(depth),
        })
    }

    /// Follows a wrong count down to the move list behind it, or else to the smallest wrong count.
    fn descend(&mut self, wrong: Difference, depth: u32) -> Result<Difference, Stop> {
        let Place { moves, position } = &wrong.place;
        if let Some((_, probe, actual)) = self.first_wrong_reply(&[position])? {
            return Ok(Difference {
                place: wrong.place,
                probe,
                actual,
                count_depth: None,
            });
        }
        if depth > 1 {
            for (played, position) in self.tree.branches(position) {
                let moves = [moves.as_slice(), &[played]].concat();
                let below = self.count_both(Place { moves, position }, depth - 1)?;
                if !self.is_right(&below.probe, &below.actual) {
                    return self.descend(below, depth - 1);
                }
            }
        }
        Ok(wrong)
    }

    /// Asks about each distinct position once, breadth first.
    fn walk(&mut self, root: &str, depth: u32) -> Result<(), Stop> {
        let mut seen = HashSet::from([root.to_owned()]);
        // Each position, with the index of the one before it.
        let mut reached = vec![(root.to_owned(), 0)];
        let mut level = 0..1;
        for ply in 1..=depth {
            for first in level.clone().step_by(BATCH) {
                let batch = &reached[first..level.end.min(first + BATCH)];
                let positions: Vec<&String> = batch.iter().map(|(position, _)| position).collect();
                if let Some((index, probe, actual)) = self.first_wrong_reply(&positions)? {
                    let place = self.retrace(&reached, first + index);
                    return Err(Stop::Differs(Box::new(Difference {
                        place,
                        probe,
                        actual,
                        count_depth: None,
                    })));
                }
            }
            self.levels.push(Level::Walked {
                depth: ply,
                positions: level.len() as u64,
            });
            for parent in level.clone().filter(|_| ply < depth) {
                let next = self
                    .tree
                    .branches(&reached[parent].0)
                    .into_iter()
                    .map(|(_, position)| position);
                reached.extend(
                    next.filter(|position| seen.insert(position.clone()))
                        .map(|position| (position, parent)),
                );
                if reached.len() > MAX_WALKED {
                    return Err(Stop::Error(Error::new(format!(
                        "the engine agrees to depth {ply}, and the next has over {MAX_WALKED} positions to ask about: \
                         to go deeper, let it offer `{}`",
                        op_of(&self.tree.count_request(root, depth))
                    ))));
                }
            }
            level = level.end..reached.len();
        }
        Ok(())
    }

    fn retrace(&self, reached: &[(String, usize)], last: usize) -> Place {
        let line = std::iter::successors(Some(last), |&index| Some(reached[index].1))
            .take_while(|&index| index > 0);
        let move_to = |index: usize| {
            let (position, parent) = &reached[index];
            let mut branches = self.tree.branches(&reached[*parent].0).into_iter();
            branches.find_map(|(played, next)| (next == *position).then_some(played))
        };
        let mut moves: Vec<String> = line.filter_map(move_to).collect();
        moves.reverse();
        Place {
            moves,
            position: reached[last].0.clone(),
        }
    }

    fn probes(&self, position: &str) -> Vec<Probe> {
        self.tree.probes(position, &|op| self.engine.offers(op))
    }

    /// The first wrong reply about these positions, with the index of its position.
    fn first_wrong_reply(
        &mut self,
        positions: &[&String],
    ) -> Result<Option<(usize, Probe, Value)>, Stop> {
        if interrupt::requested() {
            return Err(Stop::Interrupted);
        }
        let mut asked = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            for probe in self.probes(position) {
                self.engine.submit(&probe.request);
                asked.push((index, probe));
            }
        }
        let mut first = None;
        for (index, probe) in asked {
            match self.engine.collect() {
                Ok(actual) if first.is_none() && !self.is_right(&probe, &actual) => {
                    first = Some((index, probe, actual))
                }
                Err(trouble) if first.is_none() => return Err(Stop::Trouble(trouble)),
                _ => {}
            }
        }
        Ok(first)
    }

    fn is_right(&self, probe: &Probe, actual: &Value) -> bool {
        agrees(self.operations, &probe.request, &probe.expected, actual)
    }
}
