//! The illegal moves that an engine is offered, and what it makes of them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::engine::Engine;
use super::loading::contrast;
use super::ruled_out::exclusion;
use super::trail::Trail;
use super::whole::Outcome;
use crate::base::Dice;
use crate::base::text::brief;
use crate::code::{Reason, RuleKind};
use crate::play::{Attempt, Exchange, Lapse, Rules, Stop, changed_moves};
use crate::spec::pattern::only_in;

/// The stream of chance that picks the attempts.
const STREAM: u64 = 12;

/// In so many positions of an inspected game, near misses and other seats' moves are made up.
const POSITIONS: usize = 4;

pub fn most(trail: &Trail<'_>) -> usize {
    let first = &trail.course.engines[0];
    // An engine that must play the game again for each attempt gets only a few.
    let is_cheap = !first.is_told_whole() || first.facts.takes_attempts;
    match (is_cheap, trail.is_inspected) {
        (true, true) => 96,
        (true, false) | (false, true) => 8,
        (false, false) => 1,
    }
}

/// What each `rule.forbid` rules out, from the one that does so least. An inspected game adds
/// near misses, and the moves of other seats.
pub fn moves(trail: &Trail<'_>) -> Result<Vec<Vec<Attempt>>, Stop> {
    let (mut dice, mut sorts) = (Dice::for_play(trail.start.seed.0, STREAM), Vec::new());
    if let Some(follower) = &*trail.follower()
        && follower.judge.machine.has(RuleKind::Forbid)
    {
        sorts = follower.machine().forbidden_moves(&follower.position)?;
        sorts.sort_by_key(Vec::len);
    }
    if trail.is_inspected {
        let mut turns = Vec::from_iter(trail.turns());
        dice.shuffle(&mut turns);
        let (mut near, mut foreign) = (Vec::new(), Vec::new());
        for (after, engine) in turns.into_iter().take(POSITIONS) {
            let listed = engine.listed();
            for place in [0, dice.below(listed.len()), listed.len() - 1] {
                near.extend(
                    near_misses(&listed[place])
                        .into_iter()
                        .map(|one| (after, one)),
                );
            }
            foreign.extend(
                of_another_seat(trail, after)?
                    .into_iter()
                    .map(|one| (after, one)),
            );
        }
        sorts.extend([near, foreign]);
    }
    // Another seat's moves may be thousands, and all of them legal here too.
    let mut legal = FxHashMap::<usize, FxHashSet<&Value>>::default();
    let attempts = |mut sort: Vec<(usize, Value)>| {
        dice.shuffle(&mut sort);
        let mut attempts = Vec::new();
        for (after, offer) in sort {
            let listed = trail.course.engines[after].listed();
            if legal
                .get(&after)
                .is_some_and(|legal| legal.contains(&offer))
            {
                continue;
            }
            let offer = only_in(&[offer], listed).pop();
            if offer.is_none() {
                legal
                    .entry(after)
                    .or_insert_with(|| listed.iter().collect());
            }
            let attempt = offer.map(|offer| Attempt { after, offer });
            attempts.extend(attempt.filter(|attempt| !attempts.contains(attempt)));
            if attempts.len() == most(trail) {
                break;
            }
        }
        attempts
    };
    Ok(sorts.into_iter().map(attempts).collect())
}

/// What the next other seat does when its turn comes, and what the code would let it do now.
fn of_another_seat(trail: &Trail<'_>, after: usize) -> Result<Vec<Value>, Stop> {
    let seat_of = |engine: &Engine<'_>| engine.turn().map(|turn| turn.seat);
    let (here, mut later) = (&trail.course.engines[after], trail.turns().skip(after));
    let Some((_, next)) = later.find(|(_, next)| seat_of(next) != seat_of(here)) else {
        return Ok(Vec::new());
    };
    let mut moves = next.listed().to_vec();
    if let Some(judge) = trail.judge.filter(|_| here.now().position.is_object()) {
        let (machine, mut position) = (judge.spare()?, here.now().position.clone());
        position["seat"] = seat_of(next).into();
        // No game has this position, so the code may well fail on it.
        moves.extend(
            machine
                .legal(&machine.position(&position)?)
                .unwrap_or_default(),
        );
    }
    Ok(moves)
}

/// A move with one of its numbers one off, with a half added, or as text. Of a move that is only
/// text, also a number in its place.
fn near_misses(legal: &Value) -> Vec<Value> {
    let mut misses = misses_of_numbers(legal);
    if let Value::String(text) = legal {
        let is_digit = |c: char| c.is_ascii_digit();
        let head = text.trim_end_matches(|c| !is_digit(c));
        let start = head.trim_end_matches(is_digit).len();
        let number = head[start..].parse::<u32>().ok().map(u64::from);
        let higher =
            |number: u64| format!("{}{}{}", &text[..start], number + 1, &text[head.len()..]);
        misses.extend(number.map(higher).map(Value::from));
        misses.push(
            number
                .filter(|_| start == 0 && head == text)
                .map_or((-1).into(), Value::from),
        );
    }
    misses
}

fn misses_of_numbers(value: &Value) -> Vec<Value> {
    let within = |inner: &Value, put: &dyn Fn(&mut Value, Value)| {
        let with = |miss| {
            let mut whole = value.clone();
            put(&mut whole, miss);
            whole
        };
        Vec::from_iter(misses_of_numbers(inner).into_iter().map(with))
    };
    match value {
        Value::Number(number) => {
            match number.as_i64().and_then(|whole| i32::try_from(whole).ok()) {
                Some(whole) => vec![
                    (i64::from(whole) + 1).into(),
                    (i64::from(whole) - 1).into(),
                    (f64::from(whole) + 0.5).into(),
                    whole.to_string().into(),
                ],
                None => Vec::new(),
            }
        }
        Value::Array(items) => (items.iter().enumerate())
            .flat_map(|(place, item)| within(item, &|whole, miss| whole[place] = miss))
            .collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(name, field)| within(field, &|whole, miss| whole[name] = miss))
            .collect(),
        _ => Vec::new(),
    }
}

pub fn attempt_all(trail: &Trail<'_>, attempts: &[Attempt]) -> Result<Vec<Lapse>, Stop> {
    let engines = &trail.course.engines;
    let last = &engines[engines.len() - 1];
    let together = last
        .told()
        .filter(|_| last.is_told_whole() && last.facts.takes_attempts);
    let outcomes = match together {
        Some(told) => told.attempt_all(attempts)?,
        None => {
            let outcome = |one: &Attempt| {
                let accepted = engines[one.after].attempt(&one.offer)?;
                Ok(accepted.map_or(Outcome::Refused, Outcome::Accepted))
            };
            attempts.iter().map(outcome).collect::<Result<_, Stop>>()?
        }
    };
    let mut lapses = Vec::new();
    for (attempt, outcome) in attempts.iter().zip(outcomes) {
        let engine = &engines[attempt.after];
        let position = &engine.now().position;
        let (change, exchange) = match outcome {
            Outcome::Refused => continue,
            Outcome::Accepted(exchange) => (None, exchange),
            Outcome::Changed { before, after } => match change(trail, position, before, after)? {
                None => continue,
                change => (change, Exchange::default()),
            },
        };
        let machine = trail.judge.map(|judge| judge.spare()).transpose()?;
        let excluded = machine.and_then(|machine| exclusion(machine, position, &attempt.offer));
        let forbidden = excluded.filter(|excluded| excluded.reason == Reason::Forbidden);
        lapses.push(Lapse {
            attempt: attempt.clone(),
            change,
            forbidder: forbidden.and_then(|forbidden| forbidden.origin.decision),
            seat: engine.turn().map(|turn| turn.seat),
            legal: engine.listed().to_vec(),
            position: engine.known_position(),
            exchange,
        });
    }
    Ok(lapses)
}

/// What a refusal changed. A field that differs from the first playing's anyway, such as the time, is no change.
fn change(
    trail: &Trail<'_>,
    played: &Value,
    before: Value,
    mut after: Value,
) -> Result<Option<String>, Stop> {
    if let Some(error) = after["error"].as_str() {
        return Ok(Some(format!(
            "the game is then broken: {}",
            brief(&error.into())
        )));
    }
    if trail.judge.is_none() && after["position"].is_object() {
        let fields = before["position"].as_object().into_iter().flatten();
        for (name, field) in fields.filter(|(name, field)| played.get(name) != Some(field)) {
            after["position"][name] = field.clone();
        }
    }
    if let Some(found) = contrast(trail.judge, &before["position"], &after["position"])? {
        let (was, is) = (
            brief(&found.expected),
            brief(&found.actual.unwrap_or_default()),
        );
        return Ok(Some(format!("`{}` changes from {was} to {is}", found.path)));
    }
    let [was, is] =
        [&before, &after].map(|one| one["moves"].as_array().map_or(&[][..], Vec::as_slice));
    Ok(changed_moves(was, is).map(|change| format!("the legal moves {change}")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_near_miss_is_one_off_a_fraction_or_of_another_type() {
        for (legal, misses) in [
            (json!(2), json!([3, 1, 2.5, "2"])),
            (json!("raise 99"), json!(["raise 100", -1])),
            (json!("9h"), json!(["10h", -1])),
            (json!("7"), json!(["8", 7])),
            (
                json!(["a", {"n": 0}]),
                json!([["a", {"n": 1}], ["a", {"n": -1}], ["a", {"n": 0.5}], ["a", {"n": "0"}]]),
            ),
        ] {
            assert_eq!(Value::from(near_misses(&legal)), misses);
        }
    }
}
