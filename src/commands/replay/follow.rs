//! Follows a record move by move, and finds where it departs from the rules.

use serde_json::Value;

use crate::adapter::compare::same;
use crate::base::text::brief;
use crate::play::records::UNCHECKED_RESULT;
use crate::play::walk::Walk;
use crate::play::{Breach, Counts, GeneralCheck, Party, Playout, Record, RecordedMove, Stop};
use crate::spec::pattern::equal;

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
    /// The first move after which the game may not be the one that was recorded.
    guessed_at: Option<usize>,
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
            guessed_at: None,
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
        let Some(number) = self.guessed_at else {
            return ending;
        };
        let guess = format!(
            "the rules draw by chance at move {number}, and the record does not say what was drawn"
        );
        match ending {
            Err(Stop::Breach(breach)) if breach.party == Party::Record => {
                let what = self.at.map_or("the result".to_owned(), |(number, _)| {
                    format!("move {number}")
                });
                Err(Stop::bad_record(format!(
                    "{what} cannot be judged: {guess}. Start the record from a later position"
                )))
            }
            other => {
                self.warnings.push(format!(
                    "{guess}, so what follows is one way that it could have gone"
                ));
                other
            }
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
            if self.guessed_at.is_none() && walk.playout.has_guessed() {
                self.guessed_at = Some(number);
            }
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
        let Some(seat) = playout.seat() else {
            return Err(match playout.blame_record(claim) {
                None => general(
                    "illegal-move",
                    format!("the record plays {made} after the game is over"),
                ),
                decision => blamed(decision, "", format!("{made} comes after the end of play")),
            });
        };
        if let Some(claimed) = claim.seat.filter(|&claimed| claimed != seat) {
            let cause = format!("seat {claimed} played {made} when seat {seat} was on turn");
            let stop = blamed(playout.blame_record(claim), "seat", cause);
            let mut frame = walk.frame(&claim.notation)?;
            frame.seat = claimed;
            walk.transcript.frames.push(frame);
            return Err(stop);
        }
        let difference = listing_differs(claim, playout).filter(|_| self.is_exact);
        let difference = difference.map(|cause| {
            (
                playout.blame_record(claim),
                format!("seat {seat} played {made}, and {cause}"),
            )
        });
        walk.consult_bot()?;
        walk.make(&claim.notation, Party::Record, counts)?;
        match difference {
            // Format 1 lets a game with no rule to blame list its moves for the reader alone.
            Some((None, cause)) => self.warnings.push(cause),
            Some((decision, cause)) => return Err(blamed(decision, "", cause)),
            None => {}
        }
        Ok(())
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

fn listing_differs(claim: &RecordedMove, playout: &dyn Playout) -> Option<String> {
    if claim.legal.is_none() && claim.reason.is_none() {
        return None;
    }
    let reasoning = playout.reasoning();
    let code = reasoning.as_ref().and_then(|given| given.code);
    let legal = reasoning.map_or_else(|| playout.legal(), |given| given.moves);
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
