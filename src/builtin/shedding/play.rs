//! One hand under the referee: its players, what is asked about it, and what is told of it.

use std::rc::Rc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::bots::{self, Bot, View};
use super::card::{Cards, Move};
use super::position::{Reading, Verdict};
use super::protocol::{
    self, ActionRequest, DealRequest, MoveRequest, ScoreRequest, Under, VerdictRequest,
};
use super::registry::Readings;
use super::setup::Setup;
use super::side::Side;
use super::variant::Action;
use super::{blame, decisions as id, endless, narration};
use crate::adapter::{to_reply, to_request};
use crate::base::{Dice, Seed};
use crate::builtin::parts;
use crate::play::{
    Aspect, Blame, Breach, LineUp, Narration, Origin, Party, Phrase, Picture, Players, Playout,
    Probe, Questions, Reasoning, RecordedMove, Recording, Referee, Stop, Table,
};

/// Only what every variant can reach.
pub const COVERAGE: [(&str, &str); 4] = [
    ("move", "ordinary card"),
    ("move", "special card"),
    ("move", "draw"),
    ("stock", "made anew"),
];

/// The place in [`COVERAGE`] of a stock that is made anew.
pub const REFILLS: usize = 3;

/// Indices into [`Bot::ALL`].
const USUAL_BOTS: [usize; 4] = [0, 0, 1, 2];

pub type Hand<'a> = Referee<(&'a dyn Table, &'a Readings), Side<'a>, Side<'a>>;

pub fn deal<'a>(
    table: &'a dyn Table,
    readings: &'a Readings,
    origin: &Origin<'_>,
) -> Result<Hand<'a>, Stop> {
    let Readings {
        engine, reference, ..
    } = readings;
    let setup = Rc::new(match origin.record {
        Some(record) => Setup::of_record(reference, record).map_err(Stop::bad_record)?,
        None => Setup::of_seed(reference, origin.seed, None),
    });
    let mut dice = Dice::for_play(origin.seed, 0);
    let bots = (origin.seating).bots(setup.start.players(), &USUAL_BOTS, &mut dice);
    let sides = (
        Side::start(engine, setup.clone()),
        Side::start(reference, setup),
    );
    Ok(Hand::new(
        (table, readings),
        sides.0,
        sides.1,
        LineUp::new(bots, dice),
    ))
}

impl Hand<'_> {
    fn readings(&self) -> &Readings {
        self.context.1
    }

    fn legal_moves(&self) -> &[Move] {
        self.reference.turn.as_ref().map_or(&[], |turn| &turn.moves)
    }

    /// The requests that ask an engine about this point of the hand.
    fn requests(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Value> {
        use protocol::{ACTION, DEAL, LEGAL, PLAY, SCORE, VERDICT};
        let ops = [DEAL, ACTION, PLAY, VERDICT, LEGAL, SCORE].into_iter();
        ops.filter(|op| wanted(op))
            .filter_map(|op| self.request(op))
            .collect()
    }

    fn ask(&self, op: &str, fields: impl Serialize) -> Value {
        let variant = Some(self.readings().name.clone());
        to_request(op, &Under { variant, fields })
    }

    fn request(&self, op: &str) -> Option<Value> {
        let position = &self.reference.position;
        Some(match op {
            protocol::DEAL if self.reference.last.is_none() => {
                let (deck, players) = (self.reference.setup.deck.clone()?, position.players());
                self.ask(op, DealRequest { deck, players })
            }
            protocol::ACTION => {
                let played = self
                    .reference
                    .last
                    .as_ref()
                    .and_then(|last| last.chosen.card());
                let card = self.readings().disputed_card.or(played)?;
                self.ask(op, ActionRequest { card })
            }
            protocol::PLAY => self.ask(op, self.reference.last.as_ref()?),
            protocol::LEGAL => self.ask(op, position.situation(position.turn?)),
            protocol::VERDICT => {
                let (position, moves_played) = (position.clone(), self.history.len() as u32);
                self.ask(
                    op,
                    VerdictRequest {
                        position,
                        moves_played,
                    },
                )
            }
            protocol::SCORE if position.turn.is_none() => {
                let (hands, winner) = (position.hands.clone(), position.winner);
                self.ask(op, ScoreRequest { hands, winner })
            }
            _ => return None,
        })
    }
}

impl Players<Move> for Hand<'_> {
    fn bot_name(&self, bot: usize) -> &str {
        Bot::NAMES[bot]
    }

    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Move>, Stop> {
        let position = &self.subject.position;
        Ok(bot.zip(position.turn).map(|(bot, seat)| {
            let (view, dice) = (View::of(position, seat), &mut Dice::new(self.move_seed()));
            bots::choose(
                Bot::ALL[bot],
                &self.readings().engine,
                &view,
                dice,
                &mut Vec::with_capacity(8),
            )
        }))
    }
}

impl Blame<Move> for Hand<'_> {
    fn read_move(&self, written: &Value) -> Result<Move, Breach> {
        parts::read_move(written, id::MATCH)
    }

    fn blame_move(&self, &chosen: &Move, _: Party) -> Breach {
        let position = &self.reference.position;
        match position.turn {
            Some(seat) => Breach::new(
                blame::disputed(
                    &self.readings().reference,
                    &position.situation(seat),
                    chosen,
                ),
                format!("seat {seat} played {chosen}, which is not legal"),
            ),
            None => Breach::new(
                id::GOING_OUT,
                format!("{chosen} comes after the hand has ended"),
            ),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        // A card whose action is disputed explains a wrong deal too.
        let requests = self
            .request(protocol::ACTION)
            .into_iter()
            .chain(self.requests(&|_| true));
        parts::disagreement(self.context.0, requests, aspect, id::MATCH)
    }

    fn invariants(&self) -> Result<(), Breach> {
        let Readings {
            engine,
            reference,
            disputed_card,
            ..
        } = self.readings();
        let (position, moves) = (&self.reference.position, self.history.len() as u32);
        let verdict = reference.verdict(position, moves);
        if disputed_card.is_some() || engine.verdict(position, moves) != verdict {
            return Err(self.blame_difference(Aspect::Position));
        }
        match verdict {
            Verdict::Deadlock => Err(Breach::new(
                id::DEADLOCK,
                format!(
                    "deadlock at move {moves}: nothing is left to draw and no hand has a card that fits; \
                     `when_blocked: fewest_cards` would end the hand"
                ),
            )),
            Verdict::Endless => Err(Breach::new(
                id::ENDLESS,
                endless::explain(reference, position, moves),
            )),
            Verdict::Over if Cards::gather(position.cards()) != Ok(reference.variant.deck) => {
                Err(Breach::new(
                    id::DEAL,
                    "the hand did not end with the cards that it began with",
                ))
            }
            Verdict::Playing | Verdict::Over => Ok(()),
        }
    }

    /// The document gives the bound, and [`Verdict::Endless`] holds a hand to it.
    fn max_moves(&self) -> usize {
        usize::MAX
    }

    fn seat_count(&self) -> Option<usize> {
        Some(self.reference.position.players())
    }
}

impl Questions for Hand<'_> {
    fn probes(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        parts::probes(self.context.0, self.requests(wanted))
    }

    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        let position = &self.reference.position;
        Ok(position.turn.map(|seat| {
            let (view, seed) = (View::of(position, seat), Seed(self.move_seed()));
            self.ask(
                protocol::MOVE,
                MoveRequest {
                    view,
                    seed,
                    bot: None,
                },
            )
        }))
    }

    fn count_last_move(&self, reached: &mut [u64]) {
        let Some(last) = &self.reference.last else {
            return;
        };
        if let Some(card) = last.chosen.card() {
            reached[usize::from(self.readings().reference.action(card) != Action::None)] += 1;
        } else if last.chosen == Move::Draw {
            reached[2] += 1;
            reached[REFILLS] +=
                u64::from(self.reference.position.discards.len() < last.position.discards.len());
        }
    }
}

impl Recording for Hand<'_> {
    fn setup(&self) -> Map<String, Value> {
        self.reference.setup.fields()
    }

    fn result(&self) -> Value {
        let position = &self.reference.position;
        let held: Vec<usize> = position.hands.iter().map(|hand| hand.len()).collect();
        json!({ "winner": position.winner, "cards_left": held, "points": self.reference.points() })
    }

    fn scores(&self) -> Option<Vec<f64>> {
        let wins = |seat| f64::from(self.reference.position.winner == Some(seat));
        Some((0..self.seats()).map(wins).collect())
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let (reference, side) = (&self.readings().reference, &self.reference);
        let decision = match side.position.turn {
            None => id::GOING_OUT,
            Some(seat) if claim.seat.is_some_and(|claimed| claimed != seat) => {
                blame::turn_after(reference, side.last.as_ref())
            }
            Some(seat) => {
                let claimed: Vec<Move> = claim
                    .legal
                    .iter()
                    .flatten()
                    .filter_map(parts::parsed)
                    .collect();
                blame::moves(
                    reference,
                    &side.position.situation(seat),
                    self.legal_moves(),
                    &claimed,
                )
            }
        };
        Some(decision.into())
    }

    fn blame_result(&self, field: &str) -> Option<String> {
        let decision = if field == "points" {
            id::SCORE
        } else {
            id::GOING_OUT
        };
        Some(decision.to_owned())
    }
}

impl Narration for Hand<'_> {
    fn reasoning(&self) -> Option<Reasoning> {
        let turn = self.reference.turn.as_ref()?;
        Some(Reasoning {
            moves: turn.moves.iter().map(to_reply).collect(),
            code: Some(turn.reason.code()),
            why: narration::reason(turn.reason, &self.reference.position.demand),
        })
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        narration::position(&self.reference.position, self.legal_moves(), viewer)
    }

    fn commentary(&self) -> Vec<Phrase> {
        let Side { position, last, .. } = &self.reference;
        let Some(last) = last else {
            return vec![narration::dealt(position)];
        };
        let mut remarks = narration::played(&self.readings().reference, last, position);
        if position.turn.is_none() {
            remarks.extend(narration::end(position, &self.reference.points()));
        }
        remarks
    }
}
