//! Cuts a failing trace down to the few actions that still break the same check.

use std::collections::BTreeSet;

use super::Simulation;
use super::action::{Act, Action, ClientId, Line};
use super::violation::Violation;
use super::world::World;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::builtin::online::protocol::Millis;

/// Counted in steps of the core, so that the result is the same on any machine.
const BUDGET_STEPS: u64 = 1_500_000;
/// What it costs to make a new world, in steps.
const WORLD_STEPS: u64 = 50;
/// How many of the suspects' latest beginnings are tried as the start of the story.
const OPENINGS_TRIED: usize = 60;

struct Shrinker<'a> {
    simulation: &'a Simulation,
    trace: Vec<Action>,
    violation: Violation,
    spent_steps: u64,
}

pub fn shrink(
    simulation: &Simulation,
    trace: Vec<Action>,
    violation: Violation,
) -> Result<(Vec<Action>, Violation), Error> {
    let mut shrinker = Shrinker {
        simulation,
        trace,
        violation,
        spent_steps: 0,
    };
    shrinker.keep_suspects()?;
    loop {
        let before = shrinker.trace.clone();
        shrinker.remove_clients()?;
        shrinker.use_autopilots()?;
        shrinker.remove_actions()?;
        shrinker.simplify()?;
        if shrinker.trace == before {
            return Ok((shrinker.trace, shrinker.violation));
        }
    }
}

impl Shrinker<'_> {
    /// Takes the candidate that `edit` makes, if it fails in the same way and no less visibly.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Action>)) -> Result<bool, Error> {
        if self.spent_steps > BUDGET_STEPS || interrupt::requested() {
            return Ok(false);
        }
        let mut candidate = self.trace.clone();
        edit(&mut candidate);
        if candidate == self.trace {
            return Ok(false);
        }
        let mut world = World::new(self.simulation)?;
        let failed = world.replay(&candidate);
        self.spent_steps += WORLD_STEPS + world.steps();
        let Some((begun, violation)) = failed.filter(|(_, found)| {
            found.check == self.violation.check
                && (found.proof.is_some() || self.violation.proof.is_none())
        }) else {
            return Ok(false);
        };
        candidate.truncate(begun);
        (self.trace, self.violation) = (candidate, *violation);
        Ok(true)
    }

    /// Matchmaking is chaotic: with any bystander gone, others meet. So the boldest cut comes first,
    /// to those who took part, from the moment when one of them last began something.
    fn keep_suspects(&mut self) -> Result<(), Error> {
        let suspects = self.violation.suspects.clone();
        let concerns =
            |action: &Action| suspects.contains(&action.client) || action.deed == Act::Restart;
        let openings = self.trace.iter().enumerate().rev().filter(|(_, action)| {
            concerns(action) && matches!(action.deed, Act::Reseed(_) | Act::Say(Line::Request(_)))
        });
        let openings: Vec<_> = openings
            .map(|(place, _)| place)
            .take(OPENINGS_TRIED)
            .collect();
        for opening in openings.into_iter().chain([0]) {
            if self.attempt(|trace| *trace = trace.drain(opening..).filter(concerns).collect())? {
                break;
            }
        }
        Ok(())
    }

    fn clients(&self) -> Vec<ClientId> {
        let actions = self
            .trace
            .iter()
            .filter(|action| action.deed != Act::Restart);
        Vec::from_iter(BTreeSet::from_iter(actions.map(|action| action.client)))
    }

    fn remove_clients(&mut self) -> Result<(), Error> {
        for size in halvings(self.clients().len()) {
            for group in self.clients().chunks(size) {
                self.attempt(|trace| {
                    trace.retain(|action| {
                        action.deed == Act::Restart || !group.contains(&action.client)
                    });
                })?;
            }
        }
        Ok(())
    }

    /// Puts one autopilot in the place of all the moves of a client.
    fn use_autopilots(&mut self) -> Result<(), Error> {
        for client in self.clients() {
            let is_move = |action: &Action| {
                action.client == client && matches!(action.deed, Act::Say(Line::Legal(_)))
            };
            self.attempt(|trace| {
                if trace.iter().filter(|action| is_move(action)).count() > 1
                    && let Some(first) = trace.iter().position(is_move)
                {
                    trace[first].deed = Act::Autopilot;
                    trace.retain(|action| !is_move(action));
                }
            })?;
        }
        Ok(())
    }

    fn remove_actions(&mut self) -> Result<(), Error> {
        for size in halvings(self.trace.len()) {
            let mut start = 0;
            while start < self.trace.len() {
                let end = self.trace.len().min(start + size);
                if !self.attempt(|trace| drop(trace.drain(start..end)))? {
                    start = end;
                }
            }
        }
        Ok(())
    }

    fn simplify(&mut self) -> Result<(), Error> {
        self.attempt(|trace| trace.iter_mut().for_each(|action| action.at_ms = 0))?;
        let mut place = 0;
        while place < self.trace.len() {
            let before_ms = self.trace[..place].last().map_or(0, |action| action.at_ms);
            let gap_ms = self.trace[place].at_ms - before_ms;
            let hasten = |by_ms: Millis| {
                move |trace: &mut Vec<Action>| {
                    trace[place..]
                        .iter_mut()
                        .for_each(|action| action.at_ms -= by_ms)
                }
            };
            if !self.attempt(hasten(gap_ms))? {
                self.attempt(hasten(gap_ms % 1000))?;
            }
            if let Some(Action {
                deed: Act::SayTwice(line),
                ..
            }) = self.trace.get(place).cloned()
            {
                self.attempt(|trace| trace[place].deed = Act::Say(line))?;
            }
            place += 1;
        }
        Ok(())
    }
}

/// Half of `count`, a quarter, and so on down to 1.
fn halvings(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(count.div_ceil(2).max(1)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    })
}
