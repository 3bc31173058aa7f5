//! Follows a record move by move, and finds where it departs from the rules.

use serde_json::Value;

use crate::adapter::compare::same;
use crate::base::text::brief;
use crate::play::records::UNCHECKED_RESULT;
use crate::play::walk::Walk;
use crate::play::{
    Breach, Counts, GeneralCheck, Guess, Party, Playout, Record, RecordedMove, Stop, moves,
};
use crate::spec::pattern::equal;

const ONE_WAY: &str = "so what follows is one way that it could have gone";

pub struct Follower<'a> {
    pub record: &'a Record,
    /// The legal moves and the reasons that the record lists must be ours too.
    pub is_exact: bool,
    /// It is a test, so a result of its that cannot be checked fails.
    pub is_pinned: bool,
    /// The move that was being followed, from 1, and its line. None at the deal and the result.
    pub at: Option<(usize, Option<usize>)>,
    pub warnings: Vec<String>,
    /// How many of its moves have been taken up.
    begun: usize,
}

impl<'a> Follower<'a> {
    pub fn new(record: &'a Record, is_exact: bool) -> Self {
        Self {
            record,
            is_exact,
            is_pinned: false,
            at: None,
            warnings: Vec::new(),
            begun: 0,
        }
    }

    pub fn follow(&mut self, walk: &mut Walk<'_>) -> Result<(), Stop> {
        let mut ending = self.follow_all(walk);
        // An engine that has gone wrong is no longer playing the recorded game.
        if let Err(Stop::Breach(breach)) = &mut ending
            && breach.party == Party::Record
            && let Some(first) = walk.noted().into_iter().next()
        {
            **breach = first.breach;
            self.begun -= usize::from(self.at.is_some());
        }
        if matches!(&ending, Err(Stop::Breach(breach)) if breach.party != Party::Record) {
            self.warn_of_moves_left();
        }
        let has_failed =
            matches!(&ending, Err(Stop::Breach(breach)) if breach.party == Party::Record);
        if ending.is_ok() || has_failed {
            for guess in walk.playout.guesses(has_failed)? {
                self.weigh(guess, has_failed)?;
            }
        }
        ending
    }

    /// Nothing can be said of a move whose position rests on our own dice.
    fn weigh(&mut self, guess: Guess, has_failed: bool) -> Result<(), Stop> {
        let (number, lack) = match guess {
            Guess::Untold(number) => (number, "does not say what it did"),
            Guess::PartlyTold(number) => (number, "does not say all that it did"),
            Guess::Trusted(_) => {
                self.warn("no `rule.effect` says what chance can do, so the `position` after a move was taken as it is".to_owned());
                return Ok(());
            }
        };
        let cause = format!("chance has a part in move {number}, and the record {lack}");
        let has_later_move = number < self.record.moves.len();
        let what = match (guess, self.at) {
            (_, Some((failed, _))) if has_failed && failed <= number => return Ok(()),
            (Guess::Untold(_), _) if has_later_move => format!("move {}", number + 1),
            (_, Some((failed, _))) if has_failed => format!("move {failed}"),
            _ if has_failed => "the result".to_owned(),
            _ => {
                if !self.warnings.iter().any(|old| old.ends_with(ONE_WAY)) {
                    self.warnings.push(format!("{cause}, {ONE_WAY}"));
                }
                return Ok(());
            }
        };
        Err(Stop::bad_record(format!(
            "{what} cannot be judged: {cause}. Give that move a `position` with the fields that chance decided"
        )))
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The move that a player complained of may be among them.
    fn warn_of_moves_left(&mut self) {
        if let Some(next) = self.record.moves.get(self.begun) {
            self.warnings.push(format!(
                "the failure stopped the replay, so the record was not judged from move {} ({}) on",
                self.begun + 1,
                brief(&next.notation)
            ));
        }
    }

    fn follow_all(&mut self, walk: &mut Walk<'_>) -> Result<(), Stop> {
        walk.begin()?;
        for (number, claim) in (1..).zip(&self.record.moves) {
            (self.at, self.begun) = (Some((number, claim.line)), number);
            self.follow_move(walk, claim)?;
        }
        self.at = None;
        walk.consult_bot()?;
        let playout = walk.playout.as_ref();
        match self
            .record
            .result
            .as_ref()
            .filter(|result| !result.is_null())
        {
            Some(claimed)
                if self.is_pinned
                    && playout.blame_result("result").is_none()
                    && playout.result().is_null() =>
            {
                let cause = format!(
                    "the record's result is {}, and the moves give none",
                    brief(claimed)
                );
                return Err(general("result", cause));
            }
            Some(_) if playout.seat().is_some() => self.warnings.push(UNCHECKED_RESULT.to_owned()),
            Some(claimed) => self.check_result(playout, claimed)?,
            None => {}
        }
        Ok(())
    }

    /// The cause of a breach by the record, with the place of the move.
    pub fn locate(&self, file: &str, cause: &str) -> String {
        match self.at {
            Some((number, Some(line))) => format!("move {number} ({file}:{line}): {cause}"),
            Some((number, None)) => format!("move {number}: {cause}"),
            None => cause.to_owned(),
        }
    }

    fn follow_move(&mut self, walk: &mut Walk<'_>, claim: &RecordedMove) -> Result<(), Stop> {
        let counts = &mut Counts::default();
        while let Some(unsaid) = walk.playout.implied(claim, self.record) {
            walk.make(&unsaid, Party::Record, counts)?;
        }
        let (playout, made) = (walk.playout.as_ref(), brief(&claim.notation));
        let on_turn = playout.seats_on_turn();
        let Some(&first) = on_turn.first() else {
            return Err(match playout.blame_record(claim) {
                None => general(
                    "illegal-move",
                    format!("the record plays {made} after the game is over"),
                ),
                decision => blamed(decision, "", format!("{made} comes after the end of play")),
            });
        };
        if let Some(claimed) = claim.seat.filter(|claimed| !on_turn.contains(claimed)) {
            let seats = match on_turn.len() {
                1 => format!("seat {first} was"),
                _ => format!("seats {} were", brief(&on_turn.into())),
            };
            let cause = format!("seat {claimed} played {made} when {seats} on turn");
            let stop = blamed(playout.blame_record(claim), "seat", cause);
            let mut frame = walk.frame(&claim.notation)?;
            frame.seat = claimed;
            walk.transcript.frames.push(frame);
            return Err(stop);
        }
        let named = (on_turn.len() > 1)
            .then(|| mover(claim, playout, &on_turn))
            .transpose()?;
        let (seat, played) = (named.unwrap_or(first), claim.played_by(named));
        if claim.notation.is_object() && playout.judge(&played, Party::Record).is_err() {
            self.refuse_spare_fields(&claim.notation, seat, playout)?;
        }
        let difference = listing_differs(claim, seat, playout).filter(|_| self.is_exact);
        let difference = difference.map(|cause| {
            (
                playout.blame_record(claim),
                format!("seat {seat} played {made}, and {cause}"),
            )
        });
        walk.consult_bot()?;
        walk.make(&played, Party::Record, counts)?;
        match difference {
            // Format 1 lets a game with no rule to blame list its moves for the reader alone.
            Some((None, cause)) => self.warnings.push(cause),
            Some((decision, cause)) => return Err(blamed(decision, "", cause)),
            None => {}
        }
        Ok(())
    }

    /// A log may note a time or a player's name in a move, which breaks no rule.
    fn refuse_spare_fields(
        &self,
        made: &Value,
        seat: usize,
        playout: &dyn Playout,
    ) -> Result<(), Stop> {
        let forbidden = playout.ruled_out()?.into_iter().map(|(other, _)| other);
        let known = moves::of_seat(
            seat,
            &Vec::from_iter(playout.legal().into_iter().chain(forbidden)),
        );
        let spare_beside = |listed: &Value| {
            let (kept, spare): (Vec<_>, Vec<_>) = (made.as_object()?.clone().into_iter())
                .partition(|(name, _)| listed.get(name).is_some());
            moves::covers(listed, &Value::from_iter(kept)).then_some(spare)
        };
        let spare = known.iter().filter_map(spare_beside).min_by_key(Vec::len);
        let Some(spare) = spare.filter(|spare| !spare.is_empty()) else {
            return Ok(());
        };
        let names = Vec::from_iter(spare.iter().map(|(name, _)| format!("`{name}`")));
        Err(Stop::bad_record(format!(
            "move {} is {}, and the game's own move has no {}: leave that out of the record",
            self.begun,
            brief(made),
            names.join(" or ")
        )))
    }

    fn check_result(&mut self, playout: &dyn Playout, claimed: &Value) -> Result<(), Stop> {
        let result = playout.result();
        let wrong = |field: &str, claimed: &Value, ours: &Value| {
            let cause = format!("the record gives {field} as {claimed}, and the moves give {ours}");
            Err(blamed(playout.blame_result(field), "result", cause))
        };
        match claimed.as_object() {
            _ if result.is_null() => {
                let warning = "the engine gives no result, so the record's was not checked";
                self.warnings.push(warning.to_owned());
            }
            _ if playout.blame_result("result").is_none() && !equal(claimed, &result) => {
                let (claimed, result) = (brief(claimed), brief(&result));
                let cause =
                    format!("the record's result is {claimed}, and the moves give {result}");
                return Err(general("result", cause));
            }
            None if !same(claimed, &result) => return wrong("result", claimed, &result),
            None => {}
            Some(fields) => {
                for (field, claimed) in fields {
                    match result.get(field) {
                        Some(ours) if !same(claimed, ours) => return wrong(field, claimed, ours),
                        Some(_) => {}
                        None => self.warnings.push(format!(
                            "the result's `{field}` is unknown, and was not checked"
                        )),
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whose move it is, while several seats are on turn.
fn mover(claim: &RecordedMove, playout: &dyn Playout, on_turn: &[usize]) -> Result<usize, Stop> {
    let may_make = |&&seat: &&usize| {
        playout
            .judge(&claim.played_by(Some(seat)), Party::Record)
            .is_ok()
    };
    let mut able = on_turn.iter().filter(may_make);
    match (claim.seat, able.next(), able.next()) {
        (Some(seat), ..) | (None, Some(&seat), None) => Ok(seat),
        _ => Err(Stop::bad_record(format!(
            "several seats are on turn, so the record must say who plays {}: write `{{\"seat\": {}, \"move\": …}}`",
            brief(&claim.notation),
            on_turn[0]
        ))),
    }
}

fn general(fault: &str, cause: String) -> Stop {
    Breach::general(GeneralCheck::Record, fault, cause)
        .by(Party::Record)
        .into()
}

fn blamed(decision: Option<String>, fault: &str, cause: String) -> Stop {
    match decision {
        Some(decision) => Breach::new(decision, cause).by(Party::Record).into(),
        None => general(fault, cause),
    }
}

fn listing_differs(claim: &RecordedMove, seat: usize, playout: &dyn Playout) -> Option<String> {
    if claim.legal.is_none() && claim.reason.is_none() {
        return None;
    }
    let reasoning = playout.reasoning();
    let code = reasoning.as_ref().and_then(|given| given.code);
    let legal = reasoning.map_or_else(
        || moves::of_seat(seat, &playout.legal()),
        |given| given.moves,
    );
    let is_same = |one: &Value, other: &Value| match (one, other) {
        (Value::String(one), Value::String(other)) => one.eq_ignore_ascii_case(other),
        _ => equal(one, other),
    };
    let within = |some: &[Value], all: &[Value]| {
        some.iter()
            .all(|one| all.iter().any(|other| is_same(one, other)))
    };
    let shown = |moves: &[Value]| moves.iter().map(brief).collect::<Vec<_>>().join(" ");
    if let Some(listed) = claim
        .legal
        .as_ref()
        .filter(|listed| !within(listed, &legal) || !within(&legal, listed))
    {
        let (listed, legal) = (shown(listed), shown(&legal));
        return Some(format!(
            "the record lists {listed} as legal, where the rules give {legal}"
        ));
    }
    let (claimed, ours) = claim.reason.as_ref().zip(code)?;
    (!claimed.eq_ignore_ascii_case(ours))
        .then(|| format!("the record gives the reason as {claimed}, where the rules give {ours}"))
}
