//! One hand under the referee: its players, what is asked about it, and what is told of it.

use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::bots::{self, Bot};
use super::card::{Cards, DECK_SIZE, Move};
use super::engine::Engine;
use super::position::{Opening, Reading, Reason};
use super::protocol::{
    self, DealRequest, LegalRequest, MoveRequest, OpeningRequest, PlayRequest, ScoreRequest, Seats,
};
use super::reference::Reference;
use super::setup::Setup;
use super::side::Side;
use super::{blame, decisions as id, narration};
use crate::adapter::{to_fields, to_reply, to_request};
use crate::base::{Dice, Seed};
use crate::builtin::parts;
use crate::play::{
    Aspect, Blame, Breach, LineUp, Narration, Origin, Party, Phrase, Picture, Players, Playout,
    Probe, Questions, Reasoning, RecordedMove, Recording, Referee, Stop, Table,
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

type Hand<'a> = Referee<Readings<'a>, Side<'a>, Side<'a>>;

#[derive(Clone)]
struct Readings<'a> {
    table: &'a dyn Table,
    engine: &'a Engine,
    reference: &'a Reference,
}

pub fn deal<'a>(
    table: &'a dyn Table,
    (engine, reference): (&'a Engine, &'a Reference),
    origin: &Origin<'_>,
) -> Result<Box<dyn Playout + 'a>, Stop> {
    let mut dice = Dice::for_play(origin.seed, 0);
    let (setup, bots) = match origin.record {
        Some(record) => (
            Setup::of_record(reference, record).map_err(Stop::bad_record)?,
            Vec::new(),
        ),
        None => Setup::of_seed(reference, origin.seed, origin.seating, &mut dice),
    };
    let setup = Rc::new(setup);
    let sides = (
        Side::start(engine, setup.clone()),
        Side::start(reference, setup),
    );
    let readings = Readings {
        table,
        engine,
        reference,
    };
    Ok(Box::new(Hand::new(
        readings,
        sides.0,
        sides.1,
        LineUp::new(bots, dice),
    )))
}

impl Hand<'_> {
    fn opening(&self) -> Opening {
        let Setup { deal, dealer, .. } = &*self.reference.setup;
        (self.context.reference).opening(deal.table, deal.hands.len(), *dealer)
    }

    fn legal_moves(&self) -> &[Move] {
        self.reference.turn.as_ref().map_or(&[], |turn| &turn.moves)
    }

    /// The requests that ask an engine about this point of the hand.
    fn requests(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Value> {
        use protocol::{DEAL, LEGAL, MATCH, MODULI, OPENING, PLAY, RESIDUES, SCORE};
        let ops = [DEAL, OPENING, MODULI, PLAY, LEGAL, RESIDUES, SCORE, MATCH].into_iter();
        ops.filter(|op| wanted(op))
            .filter_map(|op| request(&self.reference, op))
            .collect()
    }
}

fn request(side: &Side<'_>, op: &str) -> Option<Value> {
    let (setup, (position, moduli)) = (&side.setup, &side.layout);
    let (players, dealer, table) = (position.players(), setup.dealer, position.table);
    let seats = Seats { players, dealer };
    let (is_start, is_end) = (side.last.is_none(), position.turn.is_none());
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
            let (position, chosen, _) = side.last.clone()?;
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
        protocol::MATCH if is_end => to_request(op, &side.match_after(&side.score())),
        _ => return None,
    })
}

impl Players<Move> for Hand<'_> {
    fn bot_name(&self, bot: usize) -> &str {
        Bot::NAMES[bot]
    }

    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Move>, Stop> {
        Ok(bot.zip(self.subject.turn.as_ref()).and_then(|(bot, turn)| {
            let (view, dice) = (
                self.subject.view_of(turn.seat),
                &mut Dice::new(self.move_seed()),
            );
            bots::choose(
                Bot::ALL[bot],
                self.context.engine,
                &view,
                dice,
                &mut Vec::with_capacity(8),
            )
        }))
    }
}

impl Blame<Move> for Hand<'_> {
    fn read_move(&self, written: &Value) -> Result<Move, Breach> {
        parts::read_move(written, id::TURN)
    }

    fn blame_move(&self, &chosen: &Move, _: Party) -> Breach {
        let position = &self.reference.layout.0;
        match position.turn {
            Some(seat) => Breach::new(
                blame::illegal(position.hands[seat], chosen),
                format!("seat {seat} played {chosen}, which is not legal"),
            ),
            None => Breach::new(
                id::LAST_CARDS,
                format!("{chosen} comes after the hand has ended"),
            ),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        parts::disagreement(
            self.context.table,
            self.requests(&|_| true),
            aspect,
            id::TURN,
        )
    }

    fn invariants(&self) -> Result<(), Breach> {
        let position = &self.reference.layout.0;
        if position.turn.is_none()
            && Cards::distinct(position.cards()).map(Cards::len) != Ok(DECK_SIZE as u32)
        {
            let cause = "the hand did not end with each of the forty cards in one place";
            return Err(Breach::new(id::LAST_CARDS, cause));
        }
        Ok(())
    }

    fn seat_count(&self) -> Option<usize> {
        Some(self.reference.layout.0.players())
    }
}

impl Questions for Hand<'_> {
    fn probes(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        parts::probes(self.context.table, self.requests(wanted))
    }

    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        Ok(self.reference.turn.as_ref().map(|turn| {
            let (view, seed) = (self.reference.view_of(turn.seat), Seed(self.move_seed()));
            to_request(
                protocol::MOVE,
                &MoveRequest {
                    view,
                    seed,
                    bot: None,
                },
            )
        }))
    }

    fn count_last_move(&self, reached: &mut [u64]) {
        let Some((_, chosen, reason)) = self.reference.last else {
            return;
        };
        reached[usize::from(reason != Reason::NoCapture)] += 1;
        reached[2] += u64::from(chosen.takes.len() > 1);
        let position = &self.reference.layout.0;
        if position.turn.is_none() {
            let ((score, standing), opening) = (self.reference.outcome(), self.opening().escobas);
            let at_the_end = [
                (position.escobas.iter().sum::<u32>() - opening).into(),
                (opening == 1).into(),
                (opening == 2).into(),
                (score.oros.iter().sum::<u32>() != 1).into(),
                standing.winner.is_some().into(),
            ];
            let players = [2, 3, 4].map(|players| u64::from(position.players() == players));
            parts::add_counts(&mut reached[3..], at_the_end.into_iter().chain(players));
        }
    }
}

impl Recording for Hand<'_> {
    fn setup(&self) -> Map<String, Value> {
        to_fields(&*self.reference.setup)
    }

    fn result(&self) -> Value {
        let (score, standing) = self.reference.outcome();
        let piles = self.reference.layout.0.piles.iter();
        let mut result = to_reply(&score);
        result["taken"] = piles.map(|pile| pile.len()).collect();
        result["match_winner"] = standing.winner.into();
        result
    }

    fn scores(&self) -> Option<Vec<f64>> {
        Some(
            self.reference
                .score()
                .points
                .into_iter()
                .map(f64::from)
                .collect(),
        )
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let decision = match self.seat() {
            None => id::LAST_CARDS,
            Some(seat) if claim.seat.is_some_and(|claimed| claimed != seat) => id::TURN,
            Some(_) => {
                let claimed = claim.legal.as_ref();
                let claimed: Option<Vec<Move>> =
                    claimed.map(|moves| moves.iter().filter_map(parts::parsed).collect());
                let legal = self.legal_moves();
                blame::moves(
                    self.context.reference,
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
        let turn = self.reference.turn.as_ref()?;
        Some(Reasoning {
            moves: turn.moves.iter().map(to_reply).collect(),
            code: Some(turn.reason.code()),
            why: narration::reason(turn.reason, self.context.reference.rules.sum),
        })
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        narration::position(&self.reference.layout.0, self.legal_moves(), viewer)
    }

    fn commentary(&self) -> Vec<Phrase> {
        let (side, (position, moduli)) = (&self.reference, &self.reference.layout);
        let Some((before, chosen, _)) = &side.last else {
            let moduli = side.setup.scores_modulo.then_some(moduli.as_slice());
            return narration::start(&side.setup, self.opening(), moduli);
        };
        let mut remarks = narration::played(before, *chosen, position);
        if position.turn.is_none() {
            let (score, standing) = side.outcome();
            remarks.extend(narration::end(position, &score, standing.winner));
        }
        remarks
    }
}
