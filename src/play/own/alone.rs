//! The rule code under the referee, with no engine.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::bots::request_for;
use super::follower::breach;
use super::link::{Turn, setup};
use super::logged;
use super::play::UNNAMED_BOT;
use super::ruled_out::{forbidder, ruled_out};
use super::weights::Weights;
use crate::base::{Dice, Seed};
use crate::code::{Choices, Machine, Mismatch, Origin as Line, Position, RuleKind};
use crate::play::{
    Aspect, Blame, Breach, Counting, GeneralCheck, Guess, LineUp, Narration, Origin, Party,
    Players, Playout, Probing, Purpose, Recording, Referee, Rules, Seating, Stop, Turn as _, View,
    but_legal, moves, scores_of,
};

/// The stream of chance from which the code draws.
const DRAWS: u64 = 3;

/// A document has no adapter to say how long its games may be, and its moves are cheap.
const MAX_MOVES: usize = 20_000;

/// `values` are those of the decisions that vary from game to game.
pub fn deal<'a>(
    machine: &'a Machine,
    origin: &Origin<'_>,
    line_up: LineUp,
    seats: Option<usize>,
    values: Map<String, Value>,
) -> Result<Box<dyn Playout + 'a>, Stop> {
    let fields = origin
        .record
        .iter()
        .flat_map(|record| ["position", "state"].map(|key| record.setup.get(key)));
    let given = fields.flatten().find(|given| !given.is_null()).cloned();
    let is_own_seed = Seed(origin.seed).is_text();
    let is_seeded = origin.record.is_none_or(|record| record.seed.is_some()) && !is_own_seed;
    if given.is_none() && !is_seeded {
        return Err(Stop::bad_record(match is_own_seed {
            true => "only the engine can deal a seed of its own: name it with --engine, or give the record its `position`",
            false => "a record needs a `seed` or a `position`. If the game always starts alike, `\"seed\": 0` will do",
        }.to_owned()));
    }
    let seed = is_seeded.then_some(origin.seed);
    let is_strict = matches!(origin.purpose, Purpose::Inspect | Purpose::Narrate);
    machine.set_seed(seed);
    machine.set_strict(is_strict);
    let mut choices = Choices::random(Dice::for_play(origin.seed, DRAWS));
    let position = match &given {
        Some(given) => machine.position(given)?,
        None => machine.start(&mut choices)?,
    };
    let mut reading = DocumentRules {
        machine,
        seed,
        is_strict,
        choices,
        position,
        turn: None,
        result: None,
        broken: None,
        has_left_seed: !is_seeded,
        moves_made: 0,
        unseeded: Vec::new(),
    };
    reading.look()?;
    let context = Context {
        seats,
        values,
        weights: match origin.seating {
            Seating::Usual => Weights::of_seed(origin.seed),
            _ => Weights::Even,
        },
        given,
    };
    Ok(Box::new(Referee::new(
        context,
        reading,
        None::<DocumentRules>,
        line_up,
    )))
}

/// The code in one position, which stays inside JavaScript.
#[derive(Clone)]
struct DocumentRules<'a> {
    machine: &'a Machine,
    seed: Option<u64>,
    is_strict: bool,
    choices: Choices,
    position: Position,
    turn: Option<Turn>,
    result: Option<Value>,
    broken: Option<Line>,
    moves_made: usize,
    /// The record has no seed, or has told of an outcome that its seed does not give.
    has_left_seed: bool,
    /// The position before each move since then.
    unseeded: Vec<Position>,
}

impl<'a> DocumentRules<'a> {
    /// Games may be played side by side, so the machine is told each time which one this is.
    fn machine(&self) -> &'a Machine {
        self.machine.set_seed(self.seed);
        self.machine.set_strict(self.is_strict);
        self.machine
    }

    fn look(&mut self) -> Result<(), Stop> {
        let outlook = self.machine.outlook(&self.position)?;
        self.turn = Turn::of(outlook.seat, outlook.legal);
        (self.result, self.broken) = (outlook.result, outlook.broken);
        Ok(())
    }

    fn legal(&self) -> &[Value] {
        self.turn.as_ref().map_or(&[], |turn| &turn.moves)
    }
}

impl Rules for DocumentRules<'_> {
    type Move = Value;
    type Turn = Turn;
    type Position = Value;
    type Outcome = Value;

    fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    fn allows(&self, chosen: &Value) -> bool {
        match &self.turn {
            Some(_) if self.machine.offers_ranges() => {
                let plain = moves::without_outcome(chosen);
                self.machine()
                    .allows(&self.position, &plain)
                    .unwrap_or(false)
            }
            turn => turn.as_ref().is_some_and(|turn| turn.allows(chosen)),
        }
    }

    fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        if !self.allows(chosen) {
            return Err(Stop::Refused);
        }
        let (machine, plain) = (self.machine(), moves::without_outcome(chosen));
        let mut next = machine.apply(&self.position, &plain, &mut self.choices)?;
        if let Some(told) = logged::outcome(machine, (&self.position, &next), chosen)? {
            (next, self.has_left_seed) = (machine.position(&told)?, true);
        }
        let before = std::mem::replace(&mut self.position, next);
        self.unseeded.extend(self.has_left_seed.then_some(before));
        self.moves_made += 1;
        self.look()
    }

    fn position(&self) -> Cow<'_, Value> {
        Cow::Owned(self.machine().json(&self.position).unwrap_or_default())
    }

    fn result(&self) -> Option<Value> {
        self.result.clone()
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        if !self.machine.has(RuleKind::View) {
            return Ok(None);
        }
        let shown = self.machine().view(&self.position, seat)?;
        Ok(Some(View {
            shown,
            ..View::default()
        }))
    }
}

#[derive(Clone)]
struct Context {
    values: Map<String, Value>,
    seats: Option<usize>,
    weights: Weights,
    /// The position that a record gave.
    given: Option<Value>,
}

type Alone<'a> = Referee<Context, DocumentRules<'a>, Option<DocumentRules<'a>>>;

impl Players<Value> for Alone<'_> {
    fn bot_name(&self, _: usize) -> &str {
        UNNAMED_BOT
    }

    fn bot_move(&self, _: Option<usize>) -> Result<Option<Value>, Stop> {
        Ok(None)
    }

    fn unguided_move(&self) -> Result<Option<Value>, Stop> {
        let (weights, now) = (self.context.weights, (&self.line_up, self.history.len()));
        let pick = |turn: &Turn| turn.pick(weights, now, |made| self.subject.allows(made));
        Ok(self.subject.turn.as_ref().map(pick))
    }

    fn mover(&self) -> Option<usize> {
        let turn = self.subject.turn.as_ref()?;
        Some(turn.mover(&self.line_up, self.history.len()))
    }
}

impl Blame<Value> for Alone<'_> {
    fn read_move(&self, written: &Value) -> Result<Value, Breach> {
        Ok(match self.subject.turn.as_ref().zip(self.mover()) {
            Some((turn, mover)) => turn.spelled(written, mover),
            None => written.clone(),
        })
    }

    fn blame_move(&self, chosen: &Value, party: Party) -> Breach {
        let but = but_legal(chosen, self.mover(), self.subject.legal());
        let cause = format!("the {} plays {}, {but}", party.name(), moves::show(chosen));
        let position = self.subject.position();
        match (forbidder(self.subject.machine(), &position, chosen), party) {
            (_, Party::Bot) => Breach::general(GeneralCheck::BotIsLegal, "illegal-move", cause),
            (Some(decision), _) => Breach::new(decision, cause),
            (None, _) => Breach::general(GeneralCheck::Record, "illegal-move", cause),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        Breach::general(GeneralCheck::Reference, aspect.name(), aspect.cause())
    }

    fn invariants(&self) -> Result<(), Breach> {
        let broken = self.subject.broken.as_ref();
        broken.map_or(Ok(()), |at| Err(breach(Some(at), &Mismatch::Always)))
    }

    fn max_moves(&self) -> usize {
        MAX_MOVES
    }

    fn seat_count(&self) -> Option<usize> {
        self.context.seats
    }

    fn gives_result(&self) -> bool {
        self.subject.machine.has(RuleKind::Result)
    }
}

impl Counting for Alone<'_> {}

impl Probing for Alone<'_> {
    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        let Some((turn, seat)) = self.subject.turn.as_ref().zip(self.mover()) else {
            return Ok(None);
        };
        let view = self.subject.view(Some(seat))?;
        Ok(view.map(|view| request_for(turn, seat, &view, self.move_seed())))
    }
}

impl Recording for Alone<'_> {
    fn guesses(&self, _: bool) -> Result<Vec<Guess>, Stop> {
        let DocumentRules {
            unseeded,
            moves_made,
            ..
        } = &self.subject;
        let made = (1..).zip(&self.history).skip(moves_made - unseeded.len());
        let guess =
            |(before, made)| logged::guess(self.subject.machine(), before, made).transpose();
        unseeded.iter().zip(made).filter_map(guess).collect()
    }

    fn setup(&self) -> Map<String, Value> {
        let Context { given, values, .. } = &self.context;
        setup(values, [("position", given)])
    }

    fn result(&self) -> Value {
        self.subject.result.clone().unwrap_or_default()
    }

    fn scores(&self) -> Option<Vec<f64>> {
        scores_of(self.subject.result.as_ref()?)
    }
}

impl Narration for Alone<'_> {
    fn ruled_out(&self) -> Result<Vec<(Value, String)>, Stop> {
        match &self.subject.turn {
            Some(turn) => ruled_out(self.subject.machine(), &self.subject.position(), turn),
            None => Ok(Vec::new()),
        }
    }

    fn position(&self) -> Option<Value> {
        Some(self.subject.position().into_owned())
    }
}
