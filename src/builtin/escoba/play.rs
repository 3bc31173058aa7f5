//! One hand under the referee: its players, what is asked about it, and what is told of it.

use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::bots::{self, Bot, View};
use super::card::{Cards, DECK_SIZE, Move};
use super::position::{EscobaRules, Opening, Reason};
use super::protocol::{
    self, DealRequest, LegalRequest, OpeningRequest, PlayRequest, ScoreRequest, Seats,
};
use super::setup::Setup;
use super::state::State;
use super::table::EscobaTable;
use super::{blame, decisions as id, narration};
use crate::adapter::to_reply;
use crate::base::Dice;
use crate::base::statistics::add_counts;
use crate::builtin::card_game::{self, Progress, Refereed};
use crate::builtin::parts;
use crate::builtin::parts::{to_fields, to_request};
use crate::play::{
    Breach, Counting, LineUp, Narration, Origin, Phrase, Picture, Reasoning, RecordedMove,
    Recording, Stop,
};

pub const COVERAGE: [(&str, &str); 11] = [
    ("reason", "NO_CAPTURE"),
    ("reason", "MAY_CAPTURE or MUST_CAPTURE"),
    ("play", "capture of several cards"),
    ("play", "escoba"),
    ("opening", "one escoba"),
    ("opening", "two escobas"),
    ("score", "tie on oros"),
    ("match", "won"),
    ("players", "2"),
    ("players", "3"),
    ("players", "4"),
];

type Hand<'a> = card_game::Hand<'a, State<'a>>;

pub fn deal<'a>(table: &'a EscobaTable, origin: &Origin<'_>) -> Result<Hand<'a>, Stop> {
    let EscobaTable { engine, reference } = table;
    let mut dice = Dice::for_play(origin.seed, 0);
    let (setup, bots) = match origin.record {
        Some(record) => (
            Setup::of_record(reference, record).map_err(Stop::bad_record)?,
            Vec::new(),
        ),
        None => Setup::of_seed(reference, origin.seed, origin.seating, &mut dice),
    };
    let setup = Rc::new(setup);
    Ok(Hand::dealt(
        table,
        State::start(table, engine, setup.clone()),
        State::start(table, reference, setup),
        LineUp::new(bots, dice),
    ))
}

impl State<'_> {
    fn opening(&self) -> Opening {
        let Setup { deal, dealer, .. } = &*self.setup;
        (self.table.reference).opening(deal.table, deal.hands.len(), *dealer)
    }
}

impl Refereed for State<'_> {
    const BOTS: &'static [&'static str] = &Bot::NAMES;
    const MOVE_OP: &'static str = protocol::MOVE;
    const PROBED_OPS: &'static [&'static str] = {
        use protocol::{DEAL, LEGAL, MATCH, MODULI, OPENING, PLAY, RESIDUES, SCORE};
        &[DEAL, OPENING, MODULI, PLAY, LEGAL, RESIDUES, SCORE, MATCH]
    };
    const USUAL_DECISION: &'static str = id::TURN;
    const END_DECISION: &'static str = id::LAST_CARDS;

    fn bot_move(&self, bot: usize, view: &View, dice: &mut Dice) -> Option<Move> {
        let moves = &mut Vec::with_capacity(8);
        bots::choose(Bot::ALL[bot], &self.table.engine, view, dice, moves)
    }

    fn request(&self, op: &str, _: usize) -> Option<Value> {
        let (setup, (position, moduli)) = (&self.setup, &self.layout);
        let (players, dealer, table) = (position.players(), setup.dealer, position.table);
        let seats = Seats { players, dealer };
        let (is_start, is_end) = (self.last.is_none(), position.turn.is_none());
        Some(match op {
            protocol::DEAL if is_start => {
                let deck = setup.deck?.to_vec();
                to_request(op, &DealRequest { deck, seats })
            }
            protocol::OPENING if is_start => {
                let table = setup.deal.table;
                to_request(op, &OpeningRequest { table, seats })
            }
            protocol::MODULI if is_start => to_request(op, &seats),
            protocol::PLAY => {
                let (position, chosen, _) = self.last.clone()?;
                to_request(op, &PlayRequest { position, chosen })
            }
            protocol::LEGAL => {
                let hand = position.hands[position.turn?];
                to_request(op, &LegalRequest { hand, table })
            }
            protocol::SCORE if is_end => {
                let (piles, escobas) = (position.piles.clone(), position.escobas.clone());
                to_request(
                    op,
                    &ScoreRequest {
                        piles,
                        escobas,
                        moduli: moduli.to_vec(),
                    },
                )
            }
            protocol::RESIDUES if is_end => {
                let counts: Vec<u32> = position.piles.iter().map(|pile| pile.len()).collect();
                json!({ "op": op, "counts": counts, "moduli": moduli.as_slice() })
            }
            protocol::MATCH if is_end => to_request(op, &self.match_after(&self.score())),
            _ => return None,
        })
    }

    fn forbidder(&self, seat: usize, chosen: Move) -> &'static str {
        blame::illegal(self.layout.0.hands[seat], chosen)
    }

    fn invariants(hand: &card_game::Hand<'_, Self>) -> Result<(), Breach> {
        let position = &hand.reference.state.layout.0;
        if position.turn.is_none()
            && Cards::distinct(position.cards()).map(Cards::len) != Ok(DECK_SIZE as u32)
        {
            let cause = "the hand did not end with each of the forty cards in one place";
            return Err(Breach::new(id::LAST_CARDS, cause));
        }
        Ok(())
    }
}

impl Counting for Hand<'_> {
    fn count_last_move(&self, reached: &mut [u64]) {
        let state = &self.reference.state;
        let Some((_, chosen, reason)) = state.last else {
            return;
        };
        reached[usize::from(reason != Reason::NoCapture)] += 1;
        reached[2] += u64::from(chosen.takes.len() > 1);
        let position = &state.layout.0;
        if position.turn.is_none() {
            let ((score, standing), opening) = (state.outcome(), state.opening().escobas);
            let at_the_end = [
                (position.escobas.iter().sum::<u32>() - opening).into(),
                (opening == 1).into(),
                (opening == 2).into(),
                (score.oros.iter().sum::<u32>() != 1).into(),
                standing.winner.is_some().into(),
            ];
            let players = [2, 3, 4].map(|players| u64::from(position.players() == players));
            let (of_the_end, of_players) = reached[3..].split_at_mut(at_the_end.len());
            add_counts(of_the_end, &at_the_end);
            add_counts(of_players, &players);
        }
    }
}

impl Recording for Hand<'_> {
    fn setup(&self) -> Map<String, Value> {
        to_fields(&*self.reference.state.setup)
    }

    fn result(&self) -> Value {
        let (score, standing) = self.reference.state.outcome();
        let piles = self.reference.state.layout.0.piles.iter();
        let mut result = to_reply(&score);
        result["taken"] = piles.map(|pile| pile.len()).collect();
        result["match_winner"] = standing.winner.into();
        result
    }

    fn scores(&self) -> Option<Vec<f64>> {
        let points = self.reference.state.score().points;
        Some(points.into_iter().map(f64::from).collect())
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let state = &self.reference.state;
        let decision = match state.seat() {
            None => id::LAST_CARDS,
            Some(seat) if claim.seat.is_some_and(|claimed| claimed != seat) => id::TURN,
            Some(_) => {
                let claimed = claim.legal.as_ref();
                let claimed: Option<Vec<Move>> =
                    claimed.map(|moves| moves.iter().filter_map(parts::parsed).collect());
                let legal = self.reference.moves();
                blame::moves(
                    &state.table.reference,
                    legal,
                    claimed.as_deref().unwrap_or(legal),
                )
            }
        };
        Some(decision.into())
    }

    fn blame_result(&self, field: &str) -> Option<String> {
        let decision = match field {
            "oros" => id::OROS,
            "sevens" => id::SEVENS,
            "seven_of_oros" => id::SEVEN_OF_OROS,
            "escobas" => id::ESCOBAS,
            "taken" => id::LAST_CARDS,
            "match_winner" => id::MATCH_LENGTH,
            _ => id::CARDS,
        };
        Some(decision.to_owned())
    }
}

impl Narration for Hand<'_> {
    fn reasoning(&self) -> Option<Reasoning> {
        let sum = self.reference.state.table.reference.rules.sum;
        (self.reference).reasoning(|reason| (reason.code(), narration::reason(reason, sum)))
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        narration::position(
            &self.reference.state.layout.0,
            self.reference.moves(),
            viewer,
        )
    }

    fn commentary(&self) -> Vec<Phrase> {
        let state = &self.reference.state;
        let (position, moduli) = &state.layout;
        let Some((before, chosen, _)) = &state.last else {
            let moduli = state.setup.scores_modulo.then_some(moduli.as_slice());
            return narration::start(&state.setup, state.opening(), moduli);
        };
        let mut remarks = narration::played(before, *chosen, position);
        if position.turn.is_none() {
            let (score, standing) = state.outcome();
            remarks.extend(narration::end(position, &score, standing.winner));
        }
        remarks
    }
}
