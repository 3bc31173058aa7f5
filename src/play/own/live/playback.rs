//! A game that a server has played, under the referee: the subject is the server's own word.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::{Map, Value};

use crate::code::table::Station;
use crate::code::{Machine, RuleKind};
use crate::play::own::ruled_out::{forbidder, ruled_out};
use crate::play::own::turn::Turn;
use crate::play::{
    Aspect, Attempt, Blame, Breach, Counting, GeneralCheck, Lapse, LineUp, Narration, Noted, Party,
    Players, Playout, Probing, Recording, Referee, Review, Reviewed, Rules, Stop, Turn as _, View,
    but_legal, moves, scores_of,
};
use crate::spec::pattern::equal;

/// A game and all that was found in it.
pub struct Judged {
    pub stations: Vec<Station>,
    pub seats: usize,
    /// The fields of a record that give it again.
    pub setup: Map<String, Value>,
    /// It ended with this.
    pub last: Option<Breach>,
    /// Each with the moves before it.
    pub leaks: Vec<(usize, Breach)>,
    pub checked: Vec<(GeneralCheck, u64)>,
    /// It stops where its script does.
    pub is_scripted: bool,
}

#[derive(Clone)]
struct Playback<'a> {
    machine: &'a Machine,
    game: Rc<Judged>,
    at: usize,
    turn: Option<Turn>,
}

type Game<'a> = Referee<(), Playback<'a>, Option<Playback<'a>>>;

pub fn of(machine: &Machine, game: Judged, line_up: LineUp) -> Box<dyn Playout + '_> {
    let mut playback = Playback {
        machine,
        game: Rc::new(game),
        at: 0,
        turn: None,
    };
    playback.look();
    Box::new(Referee::new((), playback, None::<Playback>, line_up))
}

impl Playback<'_> {
    fn now(&self) -> &Station {
        &self.game.stations[self.at]
    }

    fn next(&self) -> Option<&Station> {
        self.game.stations.get(self.at + 1)
    }

    fn look(&mut self) {
        let Judged {
            last, is_scripted, ..
        } = &*self.game;
        let is_left = self.next().is_none() && last.is_none() && !is_scripted;
        let seat = self.now().seats.first().copied().unwrap_or_default();
        self.turn = Turn::of(seat, self.now().legal.clone()).filter(|_| !is_left);
    }

    /// The next move, with what chance did in it, so that the document alone can play it.
    fn next_move(&self) -> Option<Value> {
        let next = self.next()?;
        Some(match next.drew && !next.is_wrong {
            true => moves::with_outcome(&next.r#move, &next.position),
            false => next.r#move.clone(),
        })
    }

    fn is_next(&self, chosen: &Value) -> bool {
        (self.next()).is_some_and(|next| equal(&next.r#move, &moves::without_outcome(chosen)))
    }
}

impl Rules for Playback<'_> {
    type Move = Value;
    type Turn = Turn;
    type Position = Value;
    type Outcome = Value;

    fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    fn allows(&self, chosen: &Value) -> bool {
        self.is_next(chosen) || self.turn.as_ref().is_some_and(|turn| turn.allows(chosen))
    }

    fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        if !self.is_next(chosen) {
            let cause = format!(
                "the server's game did not go on with {}",
                moves::show(chosen)
            );
            return Err(Stop::bad_record(cause));
        }
        self.at += 1;
        self.look();
        Ok(())
    }

    fn position(&self) -> Cow<'_, Value> {
        Cow::Borrowed(&self.now().position)
    }

    fn result(&self) -> Option<Value> {
        Some(self.now().result.clone()).filter(|result| !result.is_null())
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        if !self.machine.has(RuleKind::View) || self.now().is_wrong {
            return Ok(None);
        }
        let position = self.machine.position(&self.now().position)?;
        Ok(Some(View {
            shown: self.machine.view(&position, seat)?,
            ..View::default()
        }))
    }

    /// It was cheated while it played.
    fn trusts_moves(&self) -> bool {
        true
    }
}

impl Players<Value> for Game<'_> {
    fn bot_name(&self, _: usize) -> &str {
        ""
    }

    fn bot_move(&self, _: Option<usize>) -> Result<Option<Value>, Stop> {
        Ok(None)
    }

    fn unguided_move(&self) -> Result<Option<Value>, Stop> {
        Ok(self.subject.next_move())
    }

    fn mover(&self) -> Option<usize> {
        let named = self
            .subject
            .next()
            .and_then(|next| moves::seat_of(&next.r#move));
        self.subject
            .turn
            .as_ref()
            .map(|turn| named.unwrap_or(turn.seat))
    }
}

impl Blame<Value> for Game<'_> {
    fn read_move(&self, written: &Value) -> Result<Value, Breach> {
        let spelled = match self.subject.turn.as_ref().zip(self.mover()) {
            Some((turn, mover)) => turn.spelled(written, mover),
            None => written.clone(),
        };
        let next = self.subject.next_move();
        Ok(next
            .filter(|_| self.subject.is_next(&spelled))
            .unwrap_or(spelled))
    }

    fn blame_move(&self, chosen: &Value, party: Party) -> Breach {
        let Station {
            position, legal, ..
        } = self.subject.now();
        let but = but_legal(chosen, self.mover(), legal);
        let cause = format!("the {} plays {}, {but}", party.name(), moves::show(chosen));
        match forbidder(self.subject.machine, position, chosen) {
            Some(decision) => Breach::new(decision, cause),
            None => Breach::general(GeneralCheck::Record, "illegal-move", cause),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        Breach::general(GeneralCheck::Reference, aspect.name(), aspect.cause())
    }

    fn invariants(&self) -> Result<(), Breach> {
        let last = self.subject.game.last.as_ref();
        (last.filter(|_| self.subject.next().is_none()).cloned()).map_or(Ok(()), Err)
    }

    fn max_moves(&self) -> usize {
        usize::MAX
    }

    fn seat_count(&self) -> Option<usize> {
        Some(self.subject.game.seats)
    }

    fn gives_result(&self) -> bool {
        self.subject.now().legal.is_empty() && self.subject.machine.has(RuleKind::Result)
    }

    fn reviewer(&self) -> Option<&dyn Reviewed> {
        Some(&self.subject)
    }
}

impl Reviewed for Playback<'_> {
    fn noted(&self) -> Vec<Noted> {
        let leaks = self
            .game
            .leaks
            .iter()
            .filter(|(after, _)| *after <= self.at);
        let noted = |(after, breach): &(usize, Breach)| Noted {
            after: *after,
            position: Some(self.game.stations[*after].position.clone()),
            breach: breach.clone(),
        };
        leaks.map(noted).collect()
    }

    fn review(&self) -> Result<Review, Stop> {
        Ok(Review {
            checked: self.game.checked.clone(),
            ..Review::default()
        })
    }

    fn illegal_moves(&self) -> Result<Vec<Vec<Attempt>>, Stop> {
        Ok(Vec::new())
    }

    fn fitted(&self, _: Attempt) -> Option<Attempt> {
        None
    }

    fn most_attempts(&self) -> usize {
        0
    }

    fn attempt_all(&self, _: &[Attempt]) -> Result<Vec<Lapse>, Stop> {
        Ok(Vec::new())
    }
}

impl Counting for Game<'_> {}

impl Probing for Game<'_> {
    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        Ok(None)
    }
}

impl Recording for Game<'_> {
    fn setup(&self) -> Map<String, Value> {
        self.subject.game.setup.clone()
    }

    fn result(&self) -> Value {
        self.subject.now().result.clone()
    }

    fn scores(&self) -> Option<Vec<f64>> {
        scores_of(&self.subject.now().result)
    }
}

impl Narration for Game<'_> {
    fn ruled_out(&self) -> Result<Vec<(Value, String)>, Stop> {
        match &self.subject.turn {
            Some(turn) => ruled_out(self.subject.machine, &self.subject.now().position, turn),
            None => Ok(Vec::new()),
        }
    }

    fn position(&self) -> Option<Value> {
        Some(self.subject.now().position.clone())
    }
}
