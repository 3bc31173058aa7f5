//! A record that tells what chance did: the game goes on from its word, if the rules allow that.

use serde_json::{Value, json};

use super::engine::{Engine, unless_refused};
use super::follower::{Judge, breach};
use super::link::Start;
use super::loading::contrast;
use crate::base::Seed;
use crate::code::{Machine, Position, RuleKind, ToldOutcome};
use crate::play::{Breach, GeneralCheck, Guess, Party, Rules, Stop, changed_moves, moves};
use crate::spec::pattern::{equal, includes};

/// With no code that says what is drawn, a record is played under so many other seeds: at first,
/// and if it has failed.
const OTHER_SEEDS: [u64; 2] = [2, 12];

/// The whole position that a record tells of after a move. None if the subject's `own` is as told.
pub fn outcome(
    machine: &Machine,
    (before, own): (&Position, &Position),
    made: &Value,
) -> Result<Option<Value>, Stop> {
    let Some(told) = moves::outcome_of(made) else {
        return Ok(None);
    };
    if machine.is_as_told(own, told)? {
        return Ok(None);
    }
    match machine.told_outcome((before, own), &moves::without_outcome(made), told)? {
        ToldOutcome::Possible(position) => Ok(Some(position)),
        ToldOutcome::Impossible(found) => {
            let mut breach = match found {
                Some(found) => breach(found.blamed.as_ref(), &found.mismatch),
                None => Breach::general(GeneralCheck::Record, "position", "no draw gives it"),
            };
            breach.cause = format!("the record's `position` cannot come: {}", breach.cause);
            Err(breach.by(Party::Record).into())
        }
        ToldOutcome::InDoubt => Err(Stop::bad_record(format!(
            "no draws were found that give the `position` after {}, though some may. \
             Let the record tell the drawn cards or dice themselves",
            moves::show(made)
        ))),
    }
}

/// The engine in the position that a record tells of, if it has got elsewhere by `made`.
pub fn engine_as_told<'a>(
    engine: &Engine<'a>,
    before: &Value,
    made: &Value,
) -> Result<Option<Engine<'a>>, Stop> {
    let (own, leader) = (&engine.now().position, engine.start.leader.as_deref());
    let machine = leader.map(|leader| leader.machine()).transpose()?;
    let told = moves::outcome_of(made).unwrap_or(&Value::Null);
    let position = match machine {
        Some(machine) => outcome(
            machine,
            (&machine.position(before)?, &machine.position(own)?),
            made,
        )?,
        None => (!includes(told, own)).then(|| with_told(own, told)),
    };
    let Some(position) = position else {
        return Ok(None);
    };
    let start = Start {
        state: None,
        position: Some(position.clone()),
        may_differ: true,
        chooses: false,
        ..Start::clone(&engine.start)
    };
    let loaded = unless_refused(Engine::start(engine.link, start, Some(&[])))?;
    let is_there = |loaded: &Engine<'_>| match machine {
        Some(machine) => (machine.contrast(&position, &loaded.now().position, true))
            .is_ok_and(|differences| differences.is_empty()),
        None => includes(told, &loaded.now().position),
    };
    let cause = || {
        format!(
            "the engine does not go on from the `position` after {}: give the adapter a `load` that takes it",
            moves::show(made)
        )
    };
    (loaded.filter(is_there).map(Some)).ok_or_else(|| Stop::bad_record(cause()))
}

/// An object may be told in part.
fn with_told(whole: &Value, told: &Value) -> Value {
    let (Some(fields), Value::Object(_)) = (told.as_object(), whole) else {
        return told.clone();
    };
    let mut whole = whole.clone();
    for (name, field) in fields {
        whole[name] = with_told(&whole[name], field);
    }
    whole
}

/// Of a move whose chance no seed decides.
pub fn guess(
    machine: &Machine,
    before: &Position,
    (number, made): (usize, &Value),
) -> Result<Option<Guess>, Stop> {
    let nothing = json!({});
    let told = moves::outcome_of(made).unwrap_or(&nothing);
    let is_open = machine.is_open(before, &moves::without_outcome(made), told)?;
    Ok(is_open.then(|| guess_of(number, made)))
}

fn guess_of(number: usize, made: &Value) -> Guess {
    match moves::outcome_of(made) {
        Some(_) => Guess::PartlyTold(number),
        None => Guess::Untold(number),
    }
}

/// `engines` are in each position of a game, and `history` has its moves as the record told them.
pub fn guesses_of_engine(
    judge: Option<&Judge>,
    (engines, history): (&[Engine<'_>], &[Value]),
    is_seeded: bool,
    has_failed: bool,
) -> Result<Vec<Guess>, Stop> {
    let machine = judge.map(Judge::spare).transpose()?;
    let mut guesses = Vec::new();
    for (number, (pair, made)) in (1..).zip(engines.windows(2).zip(history)) {
        let is_unseeded = !is_seeded || pair[1].is_reloaded;
        match machine.filter(|machine| machine.has(RuleKind::Effect)) {
            Some(machine) if is_unseeded => {
                let before = machine.position(&pair[0].now().position)?;
                guesses.extend(guess(machine, &before, (number, made))?);
            }
            None if pair[1].own_outcome.is_some() => guesses.push(Guess::Trusted(number)),
            _ => {}
        }
    }
    if !is_seeded
        && guesses
            .iter()
            .all(|guess| matches!(guess, Guess::Trusted(_)))
        && !machine.is_some_and(|machine| machine.has(RuleKind::Start))
    {
        let mut first = None;
        for seed in 1..=OTHER_SEEDS[usize::from(has_failed)] {
            let other = first_difference(judge, (engines, history), Seed(seed))?;
            first = first.into_iter().chain(other).min();
        }
        guesses.extend(first.map(|number| guess_of(number, &history[number - 1])));
    }
    Ok(guesses)
}

/// After how many moves the game is another under this seed.
fn first_difference(
    judge: Option<&Judge>,
    (engines, history): (&[Engine<'_>], &[Value]),
    seed: Seed,
) -> Result<Option<usize>, Stop> {
    let start = Start {
        seed,
        views: false,
        bots: false,
        ..Start::clone(&engines[0].start)
    };
    let Some(mut other) = unless_refused(Engine::start(engines[0].link, start, Some(history)))?
    else {
        return Ok(None);
    };
    for (number, (ours, made)) in (1..).zip(engines[1..].iter().zip(history)) {
        // With no code, a position may hold its generator or an id, so only play itself is compared.
        let is_same = unless_refused(other.apply(made))?.is_some()
            && changed_moves(ours.listed(), other.listed()).is_none()
            && equal(&ours.now().result, &other.now().result)
            && (judge.is_none()
                || contrast(judge, &ours.now().position, &other.now().position)?.is_none());
        if !is_same {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
