//! An engine that is started from a position must give that position, and its moves, back.

use serde_json::{Value, json};

use super::engine::Engine;
use super::follower::Judge;
use super::link::{Link, Start};
use super::trail::Trail;
use crate::base::Dice;
use crate::base::text::brief;
use crate::play::{Breach, Exchange, GeneralCheck, Review, Stop, changed_moves, headline};
use crate::spec::pattern::{self, Difference};

/// The stream of chance that picks the positions.
const STREAM: u64 = 11;
const LOADS: u64 = 3;
/// An engine may be unable to hold some positions, so others are tried in their place.
const MOST_TRIES: usize = 8;

/// The first place in which two of an engine's positions differ.
pub fn contrast(
    judge: Option<&Judge>,
    expected: &Value,
    actual: &Value,
) -> Result<Option<Difference>, Stop> {
    difference(judge, expected, actual, true)
}

/// With rule code, a field that it never mentions does not count.
pub fn difference(
    judge: Option<&Judge>,
    expected: &Value,
    actual: &Value,
    are_positions: bool,
) -> Result<Option<Difference>, Stop> {
    let Some(judge) = judge else {
        return Ok(pattern::difference(expected, actual, &[]));
    };
    let found = judge
        .spare()?
        .contrast(expected, actual, are_positions)?
        .into_iter()
        .next();
    Ok(found.map(|found| Difference {
        path: found.field,
        expected: found.expected,
        actual: Some(found.actual),
    }))
}

/// How the engine's first position differs from the one that it was given, in the fields given.
/// With no rule code, nothing says which fields matter besides the seat.
pub fn departure(
    judge: Option<&Judge>,
    given: &Value,
    engine: &Engine<'_>,
) -> Result<Option<String>, Stop> {
    let counts = |name: &str| judge.is_some() || name == "seat";
    let [given, taken] = [given, &engine.now().position].map(|position| {
        let fields = position.as_object().into_iter().flatten();
        let fields = fields.filter(|(name, _)| counts(name) && given.get(name).is_some());
        Value::from_iter(fields.map(|(name, value)| (name.clone(), value.clone())))
    });
    Ok(contrast(judge, &given, &taken)?.map(|found| {
        let (expected, actual) = (
            brief(&found.expected),
            brief(&found.actual.unwrap_or_default()),
        );
        format!("`{}` is {actual}, and should be {expected}", found.path)
    }))
}

pub fn starts_elsewhere(departure: &str) -> Breach {
    let cause = format!("started from a position, the engine is somewhere else: {departure}");
    Breach::general(GeneralCheck::LoadsPosition, "starts-elsewhere", cause)
}

/// The engine in a position, or its reason for not starting there. `first` gives the seed and the values.
pub fn load<'a>(
    link: &'a Link,
    first: &Start,
    position: &Value,
    script: &[Value],
) -> Result<Result<Engine<'a>, String>, Stop> {
    let start = Start {
        seed: first.seed,
        position: Some(position.clone()),
        may_differ: true,
        positions: true,
        results: true,
        ..first.alike()
    };
    match Engine::start(link, start, Some(script)) {
        Ok(engine) => Ok(Ok(engine)),
        Err(Stop::BadRecord(cause)) => {
            let reason = cause.split_once(": ").map_or(&*cause, |(_, reason)| reason);
            Ok(Err(reason.to_owned()))
        }
        Err(Stop::Breach(breach)) => Ok(Err(breach.cause)),
        Err(stop) => Err(stop),
    }
}

/// Whether an engine that is somewhere else has merely dealt, as one with no way to load does.
fn has_dealt(loaded: &Engine<'_>, first: &Start, judge: Option<&Judge>) -> Result<bool, Stop> {
    if let Some(told) = loaded.told() {
        return Ok(!told.is_from_position());
    }
    let start = Start {
        seed: first.seed,
        positions: true,
        ..first.alike()
    };
    let dealt = Engine::start(loaded.link, start, Some(&[]))?;
    Ok(contrast(judge, &dealt.now().position, &loaded.now().position)?.is_none())
}

pub fn check(trail: &Trail<'_>, review: &mut Review) -> Result<(), Stop> {
    let (first, seed) = (&trail.course.engines[0], trail.start.seed);
    if first.facts.loads == Some(false) {
        return Ok(());
    }
    let mut turns = Vec::from_iter(
        trail
            .turns()
            .filter(|(_, engine)| !engine.now().position.is_null()),
    );
    Dice::for_play(seed.0, STREAM).shuffle(&mut turns);
    // A game that is being shrunk or shown is tried in its last position, where the fault was.
    let last = turns.iter().map(|(after, _)| *after).max();
    turns.sort_by_key(|(after, _)| trail.start.chooses || Some(*after) != last);
    let mut loads = 0;
    for (after, engine) in turns.into_iter().take(MOST_TRIES) {
        let position = &engine.now().position;
        let loaded = match load(first.link, &trail.start, position, &[])? {
            Ok(loaded) => loaded,
            Err(reason) if first.facts.loads == Some(true) => {
                let cause = format!(
                    "`load` refuses every position: {}",
                    headline(&json!(reason))
                );
                let breach = Breach::general(GeneralCheck::LoadsPosition, "refuses", cause);
                review.failed_load = Some(breach.with(Exchange {
                    actual: Some(json!({ "error": reason })),
                    ..Exchange::default()
                }));
                continue;
            }
            Err(_) => continue,
        };
        let departure = departure(trail.judge, position, &loaded)?.or_else(|| {
            changed_moves(engine.listed(), loaded.listed())
                .map(|change| format!("the legal moves {change}"))
        });
        // An engine that ignores a position is in the first one by luck.
        if (departure.is_some() || after == 0) && has_dealt(&loaded, &trail.start, trail.judge)? {
            continue;
        }
        let breach = departure.as_deref().map(starts_elsewhere);
        review
            .breaches
            .extend(breach.map(|breach| trail.at(after, breach)));
        loads += 1;
        if loads == LOADS {
            break;
        }
    }
    review.checked.push((GeneralCheck::LoadsPosition, loads));
    Ok(())
}
