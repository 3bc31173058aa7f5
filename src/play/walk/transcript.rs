//! What could be seen of one game, and how its second playing differs.

use serde_json::{Map, Value};

use crate::base::text::brief;
use crate::code::Moment;
use crate::play::{
    Breach, Consulted, Dealer, ENDLESS, GeneralCheck, Phrase, Picture, Playout, Probe,
    RecordedMove, Stop, changed_moves, moves,
};

#[derive(Default)]
pub struct Transcript {
    pub moves_played: u64,
    /// Play reached its end.
    pub is_whole: bool,
    /// The first of each fault.
    pub failures: Vec<FailedGame>,
    /// How often each [`GeneralCheck`] was made outside the referee.
    pub checked: [u64; GeneralCheck::ALL.len()],
    /// How often the secrets were dealt anew, where a `rule.view` says what they are.
    pub redeals: Option<u64>,
    /// Of a reviewed game.
    pub bots: Vec<Consulted>,
    pub failed_load: Option<Breach>,
    /// For each position, what to ask an engine that answers single requests.
    pub probes: Vec<Vec<Probe>>,
    /// If the case asked for it.
    pub course: Vec<Moment>,
    /// Of a narrated game.
    pub frames: Vec<Frame>,
    /// The rest is of an inspected game.
    pub moves: Vec<Value>,
    pub(super) seen: Vec<Seen>,
    pub(super) result: Value,
    /// As many as the game gave, or else as were seen on turn.
    pub seats: usize,
}

/// A breach, and the moves that lead to it.
#[derive(Clone, Debug)]
pub struct FailedGame {
    pub breach: Breach,
    /// The fields of a record that give the first position.
    pub setup: Map<String, Value>,
    pub moves: Vec<Value>,
    /// The illegal move that was accepted then.
    pub attempt: Option<Value>,
    pub position: Option<Value>,
}

/// One position of an inspected game.
pub(super) struct Seen {
    pub seat: Option<usize>,
    pub legal: Vec<Value>,
    pub views: Vec<(Option<usize>, Value)>,
    /// What the bot would play.
    pub advice: Option<Value>,
}

/// One move as a reader is shown it.
pub struct Frame {
    pub section: Option<Phrase>,
    pub seat: usize,
    pub made: Value,
    /// What its record told of the position after it.
    pub outcome: Option<Map<String, Value>>,
    /// Those of its seat.
    pub legal: Vec<Value>,
    /// The reference's reason for the legal moves, for a record and for a reader.
    pub code: Option<&'static str>,
    pub why: Option<Phrase>,
    /// The moves that are forbidden, each with the decision that says so.
    pub ruled_out: Vec<(Value, String)>,
    /// The table before the move, drawn or as data.
    pub picture: Picture,
    pub position: Option<Value>,
    /// What the seat was shown, and what the bot would play.
    pub view: Option<Value>,
    pub advice: Option<Value>,
    pub remarks: Vec<Phrase>,
    /// The other seats do not learn of it.
    pub secret: bool,
    pub broken: bool,
}

impl Frame {
    pub fn recorded(&self) -> RecordedMove {
        RecordedMove {
            seat: Some(self.seat),
            notation: self.made.clone(),
            legal: Some(self.legal.clone()),
            reason: self.code.map(str::to_owned),
            position: self.outcome.clone(),
            ..RecordedMove::default()
        }
    }
}

impl FailedGame {
    fn new(breach: Breach, moves: Vec<Value>) -> Self {
        Self {
            breach,
            setup: Map::new(),
            moves,
            attempt: None,
            position: None,
        }
    }

    pub(super) fn at(playout: &dyn Playout, breach: Breach) -> Self {
        Self {
            setup: playout.setup(),
            position: playout.position(),
            ..Self::new(breach, playout.history())
        }
    }

    pub fn check(&self) -> Option<GeneralCheck> {
        GeneralCheck::named(&self.breach.decision)
    }

    pub fn is_endless(&self) -> bool {
        self.breach.fault.as_deref() == Some(ENDLESS)
    }
}

impl Transcript {
    pub fn of_failed_deal(stop: Stop) -> Result<Self, Stop> {
        let Stop::Breach(breach) = stop else {
            return Err(stop);
        };
        Ok(Self {
            failures: vec![FailedGame::new(*breach, Vec::new())],
            ..Self::default()
        })
    }

    pub(super) fn count(&mut self, check: GeneralCheck, times: u64) {
        self.checked[check as usize] += times;
    }

    pub(super) fn has(&self, breach: &Breach) -> bool {
        let mut failures = self.failures.iter();
        failures.any(|failure| failure.breach.is_same_fault(breach))
    }

    pub fn is_endless(&self) -> bool {
        self.failures.iter().any(FailedGame::is_endless)
    }

    /// Adds what the second playing of this game showed.
    pub(super) fn absorb_repeat(&mut self, again: &Self, dealer: &dyn Dealer) -> Result<(), Stop> {
        let only_there = again.failures.iter().find(|failure| {
            // The first playing may have blamed a decision for the same refusal.
            let was_made = self.is_whole || failure.moves.len() < self.moves.len();
            failure.check() == Some(GeneralCheck::AcceptsLegal)
                && !self.has(&failure.breach)
                && was_made
        });
        let only_there = only_there.map(|failure| {
            (
                failure.moves.len(),
                format!("in one process only, {}", failure.breach.cause),
            )
        });
        if let Some((moves, cause)) = self.difference(again, dealer)?.or(only_there) {
            let breach = Breach::general(GeneralCheck::SameSeed, "differs", cause);
            let moves = self.moves.iter().take(moves).cloned().collect();
            // An attempt may have been made in another game, so what was accepted proves nothing.
            self.failures.retain(|failure| failure.attempt.is_none());
            self.failures.push(FailedGame::new(breach, moves));
        }
        Ok(())
    }

    /// After how many moves `again` first differs, and how.
    fn difference(
        &self,
        again: &Self,
        dealer: &dyn Dealer,
    ) -> Result<Option<(usize, String)>, Stop> {
        for (moves, (one, other)) in self.seen.iter().zip(&again.seen).enumerate() {
            if let Some(cause) = one.difference(other, dealer)? {
                return Ok(Some((moves, cause)));
            }
        }
        if !self.is_whole || !again.is_whole {
            return Ok(None);
        }
        let cause = contrast_values(dealer, "the result", &self.result, &again.result)?;
        Ok(cause.map(|cause| (self.moves.len(), cause)))
    }
}

impl Seen {
    fn difference(&self, other: &Self, dealer: &dyn Dealer) -> Result<Option<String>, Stop> {
        if self.seat.is_some() != other.seat.is_some() {
            return Ok(Some(
                "play goes on in one process and stops in another".to_owned(),
            ));
        }
        if self.seat != other.seat {
            return Ok(Some(contrast("the seat on turn is", self.seat, other.seat)));
        }
        if let Some(change) = changed_moves(&self.legal, &other.legal) {
            return Ok(Some(format!("in another process the legal moves {change}")));
        }
        for ((viewer, one), (_, other)) in self.views.iter().zip(&other.views) {
            let whose = viewer.map_or("a spectator's".to_owned(), |seat| format!("seat {seat}'s"));
            if let Some(cause) = contrast_values(dealer, &format!("{whose} view"), one, other)? {
                return Ok(Some(cause));
            }
        }
        let advice = self.advice.clone().zip(other.advice.clone());
        let advice = advice
            .filter(|(one, other)| one != other && moves::seat_of(one) == moves::seat_of(other));
        Ok(advice.map(|(one, other)| contrast("the bot plays", one, other)))
    }
}

fn contrast_values(
    dealer: &dyn Dealer,
    what: &str,
    one: &Value,
    other: &Value,
) -> Result<Option<String>, Stop> {
    if one == other {
        return Ok(None);
    }
    Ok(dealer.difference(one, other)?.map(|found| {
        let found = found.under(what);
        contrast(
            &format!("{} is", found.path),
            found.expected,
            found.actual.unwrap_or_default(),
        )
    }))
}

fn contrast<T: Into<Value>>(what: &str, one: T, other: T) -> String {
    let (one, other) = (brief(&one.into()), brief(&other.into()));
    format!("{what} {one} in one process and {other} in another")
}
