//! What `perft`, `stats` and `arena` share. They measure a game, and end at its first fault.

mod finish;

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::adapter::to_reply;
use crate::base::error::Error;
use crate::base::statistics::{Estimate, Sample};
use crate::finding::{Breakdown, Finding};
use crate::play::{Origin, Party, Picture, Playout, Purpose, Record, RecordedMove, Stop, Table};
use crate::project::Harness;

pub use finish::{Finish, leaders, winner_mark};

/// Each move once, though a hand may hold twin cards.
pub fn distinct(mut moves: Vec<Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    moves.retain(|listed| seen.insert(listed.clone()));
    moves
}

/// A move as it is typed and shown: text as it is, and anything else as JSON.
pub fn move_text(made: &Value) -> String {
    (made.as_str()).map_or_else(|| made.to_string(), str::to_owned)
}

/// Numbers that are summed as whole thousandths.
#[derive(Clone, Copy, Default)]
pub struct Decimals(Sample);

impl Decimals {
    const SCALE: f64 = 1000.0;

    pub fn add(&mut self, value: f64) {
        self.0.add((value * Self::SCALE).round() as i64);
    }

    pub fn mean(&self) -> Estimate {
        self.0.mean().map(|mean| mean / Self::SCALE)
    }

    /// The mean of numbers that could have been anywhere in `span`.
    pub fn mean_within(&self, span: Span) -> Estimate {
        let mean = (self.0).mean_within(span.least() * Self::SCALE, span.most() * Self::SCALE);
        mean.map(|mean| mean / Self::SCALE)
    }
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, Default)]
pub struct Span(Option<(f64, f64)>);

impl Span {
    pub fn add(&mut self, value: f64) {
        let (least, most) = self.0.unwrap_or((value, value));
        self.0 = Some((least.min(value), most.max(value)));
    }

    pub fn least(self) -> f64 {
        self.0.unwrap_or_default().0
    }

    pub fn most(self) -> f64 {
        self.0.unwrap_or_default().1
    }
}

/// Why a game could not go on, and where.
pub struct Halt {
    pub stop: Stop,
    /// `None` if there was no first position.
    place: Option<Box<Place>>,
}

struct Place {
    moves: Vec<Value>,
    position: Option<Value>,
    picture: Picture,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self { stop, place: None }
    }
}

impl Halt {
    pub fn at(game: &dyn Playout, stop: Stop) -> Self {
        let place = Place {
            moves: game.history(),
            position: game.position(),
            picture: game.picture(None),
        };
        Self {
            stop,
            place: Some(Box::new(place)),
        }
    }

    /// The moves that lead to it.
    pub fn moves(&self) -> &[Value] {
        self.place.as_ref().map_or(&[], |place| &place.moves)
    }

    /// Plays the same moves again, for the position and the closer blame that a fast run skips.
    #[must_use]
    pub fn narrated(self, table: &dyn Table, origin: &Origin<'_>) -> Self {
        let Stop::Breach(breach) = &self.stop else {
            return self;
        };
        let origin = Origin {
            script: Some(self.moves()),
            purpose: Purpose::Narrate,
            ..*origin
        };
        let play_again = || {
            let dealer = table.dealer().ok()?;
            let mut game = dealer.deal(&origin).ok()?;
            let played = game.check().and_then(|()| {
                (self.moves().iter()).try_for_each(|made| game.play(made, Party::Engine))
            });
            played.err().map(|stop| Self::at(&*game, stop))
        };
        let is_same =
            |again: &Self| matches!(&again.stop, Stop::Breach(it) if it.is_same_fault(breach));
        play_again().filter(is_same).unwrap_or(self)
    }

    /// `start` is a record of the first position. Ctrl-C is no finding.
    pub fn finding(
        self,
        harness: &Harness<'_>,
        start: Record,
        setting: &Map<String, Value>,
        reproduce: String,
    ) -> Result<Option<Finding>, Error> {
        let found = match self.stop {
            Stop::Breach(breach) => {
                let breach = *breach;
                let (decision, fault, cause, plays) = match breach.explanation {
                    Some(it) if !it.decision.is_empty() => (it.decision, None, it.cause, it.plays),
                    _ => (breach.decision, breach.fault, breach.cause, None),
                };
                Some(Finding {
                    fault,
                    plays,
                    request: breach.exchange.request,
                    expected: breach.exchange.expected,
                    actual: breach.exchange.actual,
                    ..Finding::new(harness, &decision, breach.party, cause)
                })
            }
            other => Breakdown::of(other, None)?.finding(),
        };
        Ok(found.map(|mut finding| {
            finding.reproduce = reproduce;
            if let Some(place) = self.place {
                finding.seed = start.seed;
                let moves = place.moves.into_iter().map(RecordedMove::bare).collect();
                finding.record = Some(to_reply(&Record { moves, ..start }));
                (finding.position, finding.picture) = (place.position, Some(place.picture));
            }
            finding.under(setting)
        }))
    }
}
