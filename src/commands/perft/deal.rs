//! Counts the tree of any game by forking one deal. The referee checks each position on the way.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;
use serde_json::Value;

use super::Branch;
use crate::base::error::Error;
use crate::base::jobs::{Progress, in_order};
use crate::base::{Seed, interrupt};
use crate::commands::measuring::{Halt, distinct, move_text};
use crate::play::{Dealer, Origin, Party, Playout, Record, Seating, Stop, Table, moves};

const MOST_AMOUNTS: usize = 10_000;

pub struct Perft<'a> {
    pub table: &'a dyn Table,
    pub seed: Seed,
    /// Gives the first position, in place of the seed's deal.
    pub record: Option<&'a Record>,
    /// Made before the count starts. Text stands for the legal move that is written so.
    pub moves: &'a [Value],
    pub depth: u32,
    pub jobs: usize,
}

#[derive(Serialize)]
pub struct Level {
    pub depth: u32,
    pub nodes: u64,
}

#[derive(Default)]
pub struct Count {
    pub engine: Option<String>,
    pub reference: Option<String>,
    /// The depths that were counted in full, from 1.
    pub levels: Vec<Level>,
    /// The last of those, by first move.
    pub branches: Vec<Branch<Value>>,
    /// No shorter line of moves goes wrong.
    pub halt: Option<Halt>,
}

impl Perft<'_> {
    /// Each depth is finished before the next counts, and first moves are added in order, so the
    /// result is the same at any `jobs`. `begin` is told how many parts `advance` will count.
    pub fn count(&self, begin: Progress<'_>, advance: Progress<'_>) -> Result<Count, Error> {
        let mut count = Count::default();
        match self.first_moves(&mut count) {
            Ok(_) if self.depth == 0 => {}
            Ok(first) => {
                begin(u64::from(self.depth - 1) * first.len() as u64);
                self.deepen(&first, &mut count, advance);
            }
            Err(halt) => count.halt = Some(halt),
        }
        if interrupt::requested() {
            return Ok(Count {
                halt: None,
                ..count
            });
        }
        let explain = |halt: Halt| match halt.stop {
            Stop::BadRecord(cause) => Err(Error::new(format!("--position: {cause}"))),
            _ => Ok(halt.narrated(self.table, &self.origin())),
        };
        count.halt = count.halt.map(explain).transpose()?;
        Ok(count)
    }

    /// The random player has every seat, so that no bot is asked and no view is made.
    fn origin(&self) -> Origin<'_> {
        Origin {
            seating: Seating::Fixed(&[0]),
            record: self.record,
            script: Some(&[]),
            ..Origin::of_seed(self.seed.0)
        }
    }

    fn root<'d>(&self, dealer: &'d dyn Dealer) -> Result<Box<dyn Playout + 'd>, Halt> {
        let mut root = dealer.deal(&self.origin())?;
        root.check().map_err(|stop| Halt::at(&*root, stop))?;
        for (index, written) in self.moves.iter().enumerate() {
            let legal = root.legal();
            let is_meant = |listed: &&Value| written.as_str() == Some(&move_text(listed));
            let chosen = (root.judge(written, Party::Record)).or_else(|breach| {
                legal.iter().find(is_meant).cloned().ok_or_else(|| {
                    let (number, cause) = (index + 1, breach.cause);
                    Stop::from(Error::new(format!("--moves, move {number}: {cause}")))
                })
            })?;
            let played = root.play(&chosen, Party::Engine);
            played.map_err(|stop| Halt::at(&*root, stop))?;
        }
        Ok(root)
    }

    fn first_moves(&self, count: &mut Count) -> Result<Vec<Value>, Halt> {
        let dealer = self.table.dealer()?;
        let first = self.root(&*dealer).and_then(|root| every_move(&*root));
        (count.engine, count.reference) = (dealer.engine(), dealer.reference());
        first
    }

    /// One part of the work is one first move at one depth.
    fn deepen(&self, first: &[Value], count: &mut Count, advance: Progress<'_>) {
        let width = first.len() as u64;
        count.add_level(first, &vec![1; first.len()]);
        // The parts from this one on are not needed: one has failed, or every game is over.
        let unneeded = AtomicU64::new(u64::MAX);
        let work = |dealer: &mut Option<_>, part: u64| {
            let is_needed = || part < unneeded.load(Relaxed) && !interrupt::requested();
            let (chosen, depth) = (&first[(part % width) as usize], (part / width) as u32 + 1);
            let nodes = self.count_below(dealer, chosen, depth, &is_needed);
            if nodes.is_err() {
                unneeded.fetch_min(part, Relaxed);
            }
            advance(1);
            (matches!(nodes, Ok(Some(_))), nodes)
        };
        let mut row = Vec::new();
        let add = |nodes: Result<Option<u64>, Halt>| {
            match nodes {
                Ok(nodes) => row.extend(nodes),
                Err(halt) => count.halt = Some(halt),
            }
            if row.len() == first.len() && count.add_level(first, &std::mem::take(&mut row)) == 0 {
                unneeded.store(0, Relaxed);
            }
        };
        let parts = u64::from(self.depth - 1) * width;
        in_order(parts, self.jobs, || None, work, add);
        if count.levels.last().is_some_and(|last| last.nodes == 0) {
            let deeper = count.levels.len() as u32 + 1..=self.depth;
            (count.levels).extend(deeper.map(|depth| Level { depth, nodes: 0 }));
        }
    }

    fn count_below<'s>(
        &'s self,
        dealer: &mut Option<Box<dyn Dealer + 's>>,
        chosen: &Value,
        depth: u32,
        is_needed: &dyn Fn() -> bool,
    ) -> Result<Option<u64>, Halt> {
        let dealer = match dealer {
            Some(dealer) => dealer,
            None => dealer.insert(self.table.dealer()?),
        };
        leaves(&*self.root(&**dealer)?, chosen, depth, is_needed)
    }
}

/// Each amount of a range is a move, so that the count is that of an engine which lists them all.
fn every_move(game: &dyn Playout) -> Result<Vec<Value>, Halt> {
    let legal = game.legal();
    if !legal.iter().any(moves::has_range) {
        return Ok(distinct(legal));
    }
    let all = Vec::from_iter(legal.iter().flat_map(moves::every).take(MOST_AMOUNTS + 1));
    if all.len() > MOST_AMOUNTS {
        let cause = format!(
            "the ranges of one position stand for more than {MOST_AMOUNTS} moves, which are too many \
             to count: make the amounts smaller with --set or --position"
        );
        return Err(Stop::from(Error::new(cause)).into());
    }
    Ok(distinct(all))
}

/// The sequences of `depth` moves, at least 1, that follow `chosen`. As is usual, the last move of
/// each is counted and not made. `None` once the count is no longer needed.
fn leaves(
    parent: &dyn Playout,
    chosen: &Value,
    depth: u32,
    is_needed: &dyn Fn() -> bool,
) -> Result<Option<u64>, Halt> {
    if !is_needed() {
        return Ok(None);
    }
    let mut game = parent.fork();
    let played = game.play(chosen, Party::Engine);
    played.map_err(|stop| Halt::at(&*game, stop))?;
    let moves = every_move(&*game)?;
    match depth {
        1 => Ok(Some(moves.len() as u64)),
        _ => (moves.iter())
            .map(|next| leaves(&*game, next, depth - 1, is_needed))
            .sum(),
    }
}

impl Count {
    /// Returns the level's nodes.
    fn add_level(&mut self, first: &[Value], below: &[u64]) -> u64 {
        let branch = |(played, &nodes): (&Value, &u64)| Branch {
            played: played.clone(),
            nodes,
        };
        self.branches = first.iter().zip(below).map(branch).collect();
        let (depth, nodes) = (self.levels.len() as u32 + 1, below.iter().sum());
        self.levels.push(Level { depth, nodes });
        nodes
    }
}
