//! One hand under the referee: its players, what is asked about it, and what is told of it.

use std::rc::Rc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::bots::{self, Bot, View};
use super::card::{Cards, Move};
use super::position::{SheddingRules, Verdict};
use super::protocol::{self, ActionRequest, DealRequest, ScoreRequest, Under, VerdictRequest};
use super::registry::VariantRules;
use super::setup::Setup;
use super::state::State;
use super::variant::Action;
use super::{blame, decisions as id, endless, narration};
use crate::base::Dice;
use crate::builtin::card_game::{self, Progress, Refereed};
use crate::builtin::parts;
use crate::builtin::parts::to_request;
use crate::play::{
    Aspect, Blame, Breach, Counting, LineUp, Narration, Origin, Phrase, Picture, Reasoning,
    RecordedMove, Recording, Stop, Table,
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

pub type Hand<'a> = card_game::Hand<'a, State<'a>>;

pub fn deal<'a>(
    table: &'a dyn Table,
    rules: &'a VariantRules,
    origin: &Origin<'_>,
) -> Result<Hand<'a>, Stop> {
    let VariantRules {
        engine, reference, ..
    } = rules;
    let setup = Rc::new(match origin.record {
        Some(record) => Setup::of_record(reference, record).map_err(Stop::bad_record)?,
        None => Setup::of_seed(reference, origin.seed, None),
    });
    let mut dice = Dice::for_play(origin.seed, 0);
    let bots = (origin.seating).bots(setup.start.players(), &USUAL_BOTS, &mut dice);
    Ok(Hand::dealt(
        table,
        State::start(rules, engine, setup.clone()),
        State::start(rules, reference, setup),
        LineUp::new(bots, dice),
    ))
}

impl Refereed for State<'_> {
    const BOTS: &'static [&'static str] = &Bot::NAMES;
    const MOVE_OP: &'static str = protocol::MOVE;
    const PROBED_OPS: &'static [&'static str] = {
        use protocol::{ACTION, DEAL, LEGAL, PLAY, SCORE, VERDICT};
        &[DEAL, ACTION, PLAY, VERDICT, LEGAL, SCORE]
    };
    /// A card whose action is disputed explains a wrong deal too.
    const ROOT_CAUSE_OP: Option<&'static str> = Some(protocol::ACTION);
    const USUAL_DECISION: &'static str = id::MATCH;
    const END_DECISION: &'static str = id::GOING_OUT;
    /// The document gives the bound, and [`Verdict::Endless`] holds a hand to it.
    const MAX_MOVES: usize = usize::MAX;

    fn bot_move(&self, bot: usize, view: &View, dice: &mut Dice) -> Option<Move> {
        let (engine, moves) = (&self.variant.engine, &mut Vec::with_capacity(8));
        Some(bots::choose(Bot::ALL[bot], engine, view, dice, moves))
    }

    fn ask(&self, op: &str, fields: impl Serialize) -> Value {
        let variant = Some(self.variant.name.clone());
        to_request(op, &Under { variant, fields })
    }

    fn request(&self, op: &str, moves_played: usize) -> Option<Value> {
        let position = &self.position;
        Some(match op {
            protocol::DEAL if self.last.is_none() => {
                let (deck, players) = (self.setup.deck.clone()?, position.players());
                self.ask(op, DealRequest { deck, players })
            }
            protocol::ACTION => {
                let played = self.last.as_ref().and_then(|last| last.chosen.card());
                let card = self.variant.disputed_card.or(played)?;
                self.ask(op, ActionRequest { card })
            }
            protocol::PLAY => self.ask(op, self.last.as_ref()?),
            protocol::LEGAL => self.ask(op, position.situation(position.turn?)),
            protocol::VERDICT => {
                let (position, moves_played) = (position.clone(), moves_played as u32);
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

    fn forbidder(&self, seat: usize, chosen: Move) -> &'static str {
        blame::disputed(
            &self.variant.reference,
            &self.position.situation(seat),
            chosen,
        )
    }

    fn invariants(hand: &card_game::Hand<'_, Self>) -> Result<(), Breach> {
        let state = &hand.reference.state;
        let VariantRules {
            engine,
            reference,
            disputed_card,
            ..
        } = state.variant;
        let (position, moves) = (&state.position, hand.history.len() as u32);
        let verdict = reference.verdict(position, moves);
        if disputed_card.is_some() || engine.verdict(position, moves) != verdict {
            return Err(hand.blame_difference(Aspect::Position));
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
}

impl Counting for Hand<'_> {
    fn count_last_move(&self, reached: &mut [u64]) {
        let state = &self.reference.state;
        let Some(last) = &state.last else {
            return;
        };
        if let Some(card) = last.chosen.card() {
            reached[usize::from(state.variant.reference.action(card) != Action::None)] += 1;
        } else if last.chosen == Move::Draw {
            reached[2] += 1;
            reached[REFILLS] +=
                u64::from(state.position.discards.len() < last.position.discards.len());
        }
    }
}

impl Recording for Hand<'_> {
    fn setup(&self) -> Map<String, Value> {
        self.reference.state.setup.fields()
    }

    fn result(&self) -> Value {
        let position = &self.reference.state.position;
        let held: Vec<usize> = position.hands.iter().map(|hand| hand.len()).collect();
        json!({ "winner": position.winner, "cards_left": held, "points": self.reference.state.outcome() })
    }

    fn scores(&self) -> Option<Vec<f64>> {
        let position = &self.reference.state.position;
        let wins = |seat| f64::from(position.winner == Some(seat));
        Some((0..position.players()).map(wins).collect())
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let state = &self.reference.state;
        let reference = &state.variant.reference;
        let decision = match state.position.turn {
            None => id::GOING_OUT,
            Some(seat) if claim.seat.is_some_and(|claimed| claimed != seat) => {
                blame::turn_after(reference, state.last.as_ref())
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
                    &state.position.situation(seat),
                    self.reference.moves(),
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
        let demand = &self.reference.state.position.demand;
        (self.reference).reasoning(|reason| (reason.code(), narration::reason(reason, demand)))
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        narration::position(
            &self.reference.state.position,
            self.reference.moves(),
            viewer,
        )
    }

    fn commentary(&self) -> Vec<Phrase> {
        let state = &self.reference.state;
        let State { position, last, .. } = state;
        let Some(last) = last else {
            return vec![narration::dealt(position)];
        };
        let mut remarks = narration::played(&state.variant.reference, last, position);
        if position.turn.is_none() {
            remarks.extend(narration::end(position, &state.outcome()));
        }
        remarks
    }
}
