//! Cuts a failing trace down to the few actions that still break the same check.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::Simulation;
use super::action::{Act, Action, ClientId, Line};
use super::violation::Violation;
use super::world::World;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::shrink::{Edit, Shrinker, changing, dropping, replacing, runs};
use crate::builtin::online::protocol::Millis;

/// Counted in steps of the core, so that the result is the same on any machine.
const BUDGET_STEPS: u64 = 1_500_000;
/// What it costs to make a new world, in steps.
const WORLD_STEPS: u64 = 50;
/// How many of the suspects' latest beginnings are tried as the start of the story.
const OPENINGS_TRIED: usize = 60;

type Trace = Vec<Action>;

pub fn shrink(
    simulation: &Simulation,
    mut trace: Trace,
    mut violation: Violation,
) -> Result<(Trace, Violation), Error> {
    let (spent_steps, suspects) = (Cell::new(0), violation.suspects.clone());
    let has_time = || spent_steps.get() <= BUDGET_STEPS && !interrupt::requested();
    // A candidate must fail in the same way, and no less visibly.
    let mut still_fails = |_: &Trace, mut candidate: Trace| {
        if !has_time() {
            return Ok(None);
        }
        let mut world = World::new(simulation)?;
        let failed = world.replay(&candidate);
        spent_steps.set(spent_steps.get() + WORLD_STEPS + world.steps());
        let failed = failed.filter(|(_, found)| {
            found.check == violation.check && (found.proof.is_some() || violation.proof.is_none())
        });
        Ok::<_, Error>(failed.map(|(begun, found)| {
            violation = *found;
            candidate.truncate(begun);
            candidate
        }))
    };
    let story = stories(&trace, |client| suspects.contains(client))
        .find_map(|story| still_fails(&trace, story).transpose());
    trace = story.transpose()?.unwrap_or(trace);
    let edits = |trace: &Trace| edits(trace).take_while(|_| has_time());
    let smallest = Shrinker::in_rounds(usize::MAX).try_shrink(trace, edits, still_fails)?;
    Ok((smallest, violation))
}

/// Matchmaking is chaotic: with any bystander gone, others meet. So the boldest cut comes first,
/// to those who took part, from the moment when one of them last began something.
fn stories(
    trace: &[Action],
    is_suspect: impl Fn(&ClientId) -> bool + Copy,
) -> impl Iterator<Item = Trace> {
    let concerns = move |action: &&Action| is_suspect(&action.client) || action.act == Act::Restart;
    let openings = trace.iter().enumerate().rev().filter(move |(_, action)| {
        concerns(action) && matches!(action.act, Act::Reseed(_) | Act::Say(Line::Request(_)))
    });
    let openings = openings.map(|(place, _)| place).take(OPENINGS_TRIED);
    (openings.chain([0]))
        .map(move |opening| trace[opening..].iter().filter(concerns).cloned().collect())
}

/// Fewer clients, then fewer actions, then simpler ones.
fn edits(trace: &[Action]) -> impl Iterator<Item = Edit<'static, Trace>> + use<> {
    let by_clients = trace.iter().filter(|action| action.act != Act::Restart);
    let clients = Vec::from_iter(BTreeSet::from_iter(by_clients.map(|action| action.client)));
    let halves = |count: usize| runs(count, count.div_ceil(2));
    let groups = halves(clients.len()).map(|run| without_clients(clients[run].to_vec()));
    let of_clients = Vec::from_iter(groups.chain(clients.iter().copied().map(on_autopilot)));
    let at_once =
        changing(|trace: &mut Trace| trace.iter_mut().for_each(|action| action.at_ms = 0));
    let simpler = (0..trace.len()).flat_map(|place| {
        [
            sooner(place, |gap_ms| gap_ms),
            sooner(place, |gap_ms| gap_ms % 1000),
            said_once(place),
        ]
    });
    (of_clients.into_iter())
        .chain(halves(trace.len()).map(dropping))
        .chain([at_once])
        .chain(simpler)
}

fn without_clients(group: Vec<ClientId>) -> Edit<'static, Trace> {
    changing(move |trace: &mut Trace| {
        trace.retain(|action| action.act == Act::Restart || !group.contains(&action.client));
    })
}

/// Puts one autopilot in the place of all the moves of a client.
fn on_autopilot(client: ClientId) -> Edit<'static, Trace> {
    let is_move = move |action: &Action| {
        action.client == client && matches!(action.act, Act::Say(Line::Legal(_)))
    };
    changing(move |trace: &mut Trace| {
        if trace.iter().filter(|action| is_move(action)).count() > 1
            && let Some(first) = trace.iter().position(is_move)
        {
            trace[first].act = Act::Autopilot;
            trace.retain(|action| !is_move(action));
        }
    })
}

/// Takes a part out of the wait before an action.
fn sooner(place: usize, part: fn(Millis) -> Millis) -> Edit<'static, Trace> {
    Box::new(move |trace| {
        let at_ms = trace.get(place)?.at_ms;
        let by_ms = part(at_ms - trace[..place].last().map_or(0, |action| action.at_ms));
        let mut trace = (by_ms > 0).then(|| trace.clone())?;
        trace[place..]
            .iter_mut()
            .for_each(|action| action.at_ms -= by_ms);
        Some(trace)
    })
}

fn said_once(place: usize) -> Edit<'static, Trace> {
    replacing(place, |action: &Action| match &action.act {
        Act::SayTwice(line) => Some(vec![Action {
            act: Act::Say(line.clone()),
            ..*action
        }]),
        _ => None,
    })
}
