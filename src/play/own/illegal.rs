//! The illegal moves that an engine is offered, and what it makes of them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::engine::Engine;
use super::leader::Leader;
use super::loading::contrast;
use super::ruled_out::exclusion;
use super::trail::Trail;
use super::whole::Outcome;
use crate::base::Dice;
use crate::base::text::brief;
use crate::code::{Answers, Reason, RuleKind};
use crate::play::{Attempt, Exchange, Lapse, Rules, Stop, Turn, changed_moves, moves};

/// The stream of chance that picks the attempts.
const STREAM: u64 = 12;

/// In so many positions of an inspected game, near misses and other seats' moves are made up.
const POSITIONS: usize = 4;

/// So many turns of each game are looked through for ranges.
const TURNS_WITH_RANGES: usize = 16;

/// So many legal moves of one position are put to an engine with no list, and as many forbidden ones.
const PROBES: usize = 6;

pub fn most(trail: &Trail<'_>) -> usize {
    let first = &trail.course.engines[0];
    // An engine that must play the game again for each attempt gets only a few.
    let is_cheap = !first.is_told_whole() || first.facts.takes_attempts;
    // One with no list is held to what is forbidden by these alone.
    match (is_cheap, trail.is_inspected || first.facts.is_led) {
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
    let mut turns = Vec::from_iter(trail.turns());
    if trail.is_inspected || trail.course.engines[0].facts.is_led {
        dice.shuffle(&mut turns);
        let (mut near, mut foreign) = (Vec::new(), Vec::new());
        for &(after, engine) in turns.iter().take(POSITIONS) {
            let listed = engine.listed();
            let places = [0, dice.below(listed.len()), listed.len() - 1];
            let ranged = listed
                .iter()
                .filter(|one| moves::has_range(one))
                .take(POSITIONS);
            let legal = places.iter().map(|&place| &listed[place]).chain(ranged);
            for legal in legal.flat_map(moves::ends) {
                let misses = near_misses(moves::bare(&legal)).into_iter();
                near.extend(misses.map(|miss| (after, moves::in_place_of(&legal, miss))));
            }
            let others = match engine.facts.any_seat {
                true => out_of_turn(trail, after)?,
                false => of_another_seat(trail, after)?,
            };
            foreign.extend(others.iter().map(|one| (after, moves::least(one))));
        }
        sorts.extend([near, foreign]);
    }
    sorts.push(beyond_ranges(&turns));
    if trail.course.engines[0].facts.is_led {
        sorts.push(of_other_turns(&turns, &mut dice));
    }
    // Another seat's moves may be thousands, and all of them legal here too.
    let mut legal = FxHashMap::<usize, FxHashSet<&Value>>::default();
    let attempts = |mut sort: Vec<(usize, Value)>| {
        dice.shuffle(&mut sort);
        let mut attempts = Vec::new();
        for (after, offer) in sort {
            if legal
                .get(&after)
                .is_some_and(|legal| legal.contains(&offer))
            {
                continue;
            }
            let attempt = fitted(trail, Attempt { after, offer });
            if attempt.is_none() {
                let listed = trail.course.engines[after].listed();
                legal
                    .entry(after)
                    .or_insert_with(|| listed.iter().collect());
            }
            attempts.extend(attempt.filter(|attempt| !attempts.contains(attempt)));
            if attempts.len() == most(trail) {
                break;
            }
        }
        attempts
    };
    Ok(sorts.into_iter().map(attempts).collect())
}

pub fn fitted(trail: &Trail<'_>, Attempt { after, offer }: Attempt) -> Option<Attempt> {
    let engine = trail.course.engines.get(after)?;
    let offer = match (engine.turn(), moves::seat_of(&offer)) {
        (Some(turn), None) if turn.names_seats() => return None,
        (Some(turn), Some(seat)) => turn.spelled(&offer, seat),
        _ => offer,
    };
    (!engine.allows(&offer)).then_some(Attempt { after, offer })
}

fn beyond_ranges(turns: &[(usize, &Engine<'_>)]) -> Vec<(usize, Value)> {
    let of_turn = |&(after, engine): &(usize, &Engine<'_>)| {
        let ranged = engine.listed().iter().filter(|one| moves::has_range(one));
        Vec::from_iter(ranged.flat_map(moves::beyond).map(|one| (after, one)))
    };
    turns
        .iter()
        .take(TURNS_WITH_RANGES)
        .flat_map(of_turn)
        .collect()
}

/// For each turn, a move that was legal in another.
fn of_other_turns(turns: &[(usize, &Engine<'_>)], dice: &mut Dice) -> Vec<(usize, Value)> {
    let other = |&(after, _): &(usize, _)| {
        let listed = turns[dice.below(turns.len())].1.listed();
        (after, moves::least(&listed[dice.below(listed.len())]))
    };
    turns.iter().map(other).collect()
}

/// What the next other seat does when its turn comes, and what the code would let it do now.
fn of_another_seat(trail: &Trail<'_>, after: usize) -> Result<Vec<Value>, Stop> {
    let seat_of = |engine: &Engine<'_>| engine.turn().map(|turn| turn.seat);
    let (here, mut later) = (&trail.course.engines[after], trail.turns().skip(after));
    let Some((_, next)) = later.find(|(_, next)| seat_of(next) != seat_of(here)) else {
        return Ok(Vec::new());
    };
    Ok([next.listed(), &if_on_turn(trail, here, seat_of(next))?].concat())
}

/// The same for an engine that is told who moves, from each seat that is not on turn.
fn out_of_turn(trail: &Trail<'_>, after: usize) -> Result<Vec<Value>, Stop> {
    let (here, mut all) = (&trail.course.engines[after], Vec::new());
    let Some(turn) = here.turn() else {
        return Ok(all);
    };
    let seats = 0..here.facts.seats.unwrap_or(turn.last_seat() + 1);
    for seat in seats.filter(|&seat| !turn.has_seat(seat)) {
        let mut later = trail
            .turns()
            .skip(after)
            .filter_map(|(_, next)| next.turn());
        let next = later.find(|next| next.has_seat(seat));
        let likely = [
            next.map_or(Vec::new(), |next| moves::of_seat(seat, &next.moves)),
            if_on_turn(trail, here, Some(seat))?,
            moves::of_seat(turn.seat, &turn.moves),
        ];
        all.extend(likely.iter().flatten().map(|made| moves::wrap(seat, made)));
    }
    Ok(all)
}

fn if_on_turn(
    trail: &Trail<'_>,
    here: &Engine<'_>,
    seat: Option<usize>,
) -> Result<Vec<Value>, Stop> {
    let Some(judge) = trail.judge.filter(|_| here.now().position.is_object()) else {
        return Ok(Vec::new());
    };
    let (machine, mut position) = (judge.spare()?, here.now().position.clone());
    position["seat"] = match position["seat"].is_array() {
        true => vec![seat].into(),
        false => seat.into(),
    };
    // No game has this position, so the code may well fail on it.
    Ok(machine
        .legal(&machine.position(&position)?)
        .unwrap_or_default())
}

/// What an engine with no list makes of some legal moves and some forbidden ones.
pub fn answers(engine: &Engine<'_>, seed: u64) -> Result<Answers, Stop> {
    let mut answers = Answers::default();
    let machine = Leader::required(engine.start.leader.as_deref())?.machine()?;
    let lead = machine
        .position(&engine.now().position)
        .and_then(|at| machine.lead(&at));
    let Some(mut lead) = lead.ok().filter(|_| engine.turn().is_some()) else {
        return Ok(answers);
    };
    Dice::new(seed).shuffle(&mut lead.legal);
    let forbidden = lead.forbidden.into_iter().map(|(made, _)| made);
    for made in lead
        .legal
        .into_iter()
        .take(PROBES)
        .chain(forbidden.take(PROBES))
    {
        match engine.attempt(&made)? {
            Some(_) => answers.taken.push(made),
            None => answers.refused.push(made),
        }
    }
    Ok(answers)
}

/// A move with one of its numbers one off, with a half added, or as text. Of a move that is only
/// text, also a number in its place.
fn near_misses(legal: &Value) -> Vec<Value> {
    let mut misses = moves::with_one_number_changed(legal, &misses_of_number);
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

fn misses_of_number(number: i64) -> Vec<Value> {
    match i32::try_from(number) {
        Ok(whole) => vec![
            (number + 1).into(),
            (number - 1).into(),
            (f64::from(whole) + 0.5).into(),
            number.to_string().into(),
        ],
        Err(_) => Vec::new(),
    }
}

pub fn attempt_all(trail: &Trail<'_>, attempts: &[Attempt]) -> Result<Vec<Lapse>, Stop> {
    let engines = &trail.course.engines;
    let last = &engines[engines.len() - 1];
    let together = last
        .told()
        .filter(|_| last.is_told_whole() && last.facts.takes_attempts && !last.is_reloaded);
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
    hold_refusals(trail, attempts, &outcomes)?;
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

/// An engine with no list is held to a `rule.forbid` by refusing what it forbids.
fn hold_refusals(
    trail: &Trail<'_>,
    attempts: &[Attempt],
    outcomes: &[Outcome],
) -> Result<(), Stop> {
    let follower = trail.follower();
    let Some(follower) = follower
        .as_ref()
        .filter(|_| trail.course.engines[0].facts.is_led)
    else {
        return Ok(());
    };
    let (machine, pairs) = (follower.machine(), attempts.iter().zip(outcomes));
    let refused = pairs.filter(|(_, outcome)| matches!(outcome, Outcome::Refused));
    let refused = Vec::from_iter(refused.map(|(attempt, _)| attempt));
    for here in refused.chunk_by(|one, other| one.after == other.after) {
        if machine.holds_every_forbid()? {
            break;
        }
        let answers = Answers {
            taken: Vec::new(),
            refused: here.iter().map(|attempt| attempt.offer.clone()).collect(),
        };
        let position = machine.position(&trail.course.engines[here[0].after].now().position)?;
        // The code need not cope with a position that it has already found wrong.
        let _ = machine.hold_answers(&position, &answers);
    }
    Ok(())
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
    if before["result"] != after["result"] {
        return Ok(Some(format!(
            "the result becomes {}",
            brief(&after["result"])
        )));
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
