//! One game under the referee: its players, what is asked about it, and what is told of it.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::blame::{blame, grounds_for};
use super::board::{Position, Side};
use super::bots::{Allowance, Bot};
use super::notation::Written;
use super::operations::{
    self as op, ApplyRequest, GameStatus, LegalRequest, MoveRequest, Request, ResultRequest,
    StartRequest, View,
};
use super::outcome::Outcome;
use super::picture::picture;
use super::reference::{Play, Reference};
use super::setups::scattered;
use super::sides::{EngineSide, ReferenceSide};
use super::{CheckersTable, coverage, decisions as id, judge, phrases};
use crate::adapter::to_reply;
use crate::base::{Dice, Seed};
use crate::builtin::parts;
use crate::builtin::parts::{to_fields, to_request};
use crate::play::{
    Aspect, Blame, Breach, Counting, Dealer, LineUp, Narration, Origin, Party, Phrase, Picture,
    Players, Playout, Probe, Probing, Reasoning, RecordedMove, Recording, Referee, Rules, Stop,
    Turn,
};

/// 23 captures and 24 crownings: no game restarts the count toward a draw more often.
const MAX_RESTARTS: usize = 47;
/// As above, where each of the 24 men may restart it on its seven steps forward.
const MAX_RESTARTS_BY_MEN: usize = 23 + 24 * 7;

const MUST_CAPTURE: &str = "MUST_CAPTURE";

/// Mostly cheap players. The random one also reaches positions that a search avoids.
const USUAL_BOTS: [usize; 16] = {
    let [n, s, g, r] = [
        Bot::Novice as usize,
        Bot::Strategist as usize,
        Bot::Grandmaster as usize,
        Bot::Random as usize,
    ];
    [r, r, r, r, r, r, r, n, n, n, n, n, n, s, s, g]
};

/// One fuzz case in this many starts from scattered pieces.
const SCATTERED_SHARE: usize = 3;

type RefereedGame<'a> = Referee<Start<'a>, EngineSide<'a>, ReferenceSide>;

#[derive(Clone)]
struct Start<'a> {
    table: &'a CheckersTable,
    start: View,
    /// What a PDN file said about the game, kept for writing it out again.
    tags: Vec<(String, String)>,
}

/// The fields of a record that give its first position.
#[derive(Deserialize)]
struct Setup {
    fen: Option<Position>,
    #[serde(default)]
    quiet: u32,
    /// The names and values of a PDN game's tags.
    #[serde(default)]
    tags: Vec<(String, String)>,
}

impl Dealer for &CheckersTable {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        let mut dice = Dice::for_play(origin.seed, 0);
        let bots = origin.seating.bots(2, &USUAL_BOTS, &mut dice);
        let opening = self.start();
        let (start, tags) = match origin.record {
            Some(record) => {
                let Setup { fen, quiet, tags } = Setup::deserialize(&record.setup)
                    .map_err(|error| Stop::bad_record(error.to_string()))?;
                let fen = fen.unwrap_or(opening);
                (View { fen, quiet }, tags)
            }
            None if dice.below(SCATTERED_SHARE) == 0 => {
                (scattered(&self.rules, &mut dice), Vec::new())
            }
            None => (
                View {
                    fen: opening,
                    quiet: 0,
                },
                Vec::new(),
            ),
        };
        // The engine sets up its own pieces for a game that starts as usual.
        let own_start = match start.fen == opening {
            true => self.arbiter.engine.start(self.engine_first),
            false => start.fen,
        };
        Ok(Box::new(RefereedGame::new(
            Start {
                table: self,
                start,
                tags,
            },
            EngineSide::start(&self.arbiter, own_start, start.quiet),
            ReferenceSide::start(Reference::at(self.rules, &start.fen, start.quiet)),
            LineUp::new(bots, dice),
        )))
    }
}

impl RefereedGame<'_> {
    fn is_opening_position(&self) -> bool {
        self.history.is_empty() && self.context.start.fen == self.context.table.start()
    }

    /// The requests that ask an engine about this point of the game.
    fn requests(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Value> {
        let mut requests = Vec::new();
        if wanted(op::START) && self.is_opening_position() {
            requests.push(to_request(op::START, &StartRequest {}));
        }
        if let Some((before, play)) = self.reference.past.last().filter(|_| wanted(op::APPLY)) {
            let (fen, played) = (before.fen, play.written());
            requests.push(to_request(op::APPLY, &ApplyRequest { fen, played }));
        }
        if wanted(op::LEGAL) {
            let fen = self.reference.now.fen;
            requests.push(to_request(op::LEGAL, &LegalRequest { fen }));
        }
        if wanted(op::RESULT) {
            let results = self
                .drawn_position()
                .into_iter()
                .chain([self.result_request()]);
            requests.extend(results.map(|asked| to_request(op::RESULT, &asked)));
        }
        requests
    }

    /// Asks for the result now, with as much of the past as the rules look at.
    fn result_request(&self) -> ResultRequest {
        let mut looked_at = 1;
        if self.context.table.rules.draws.third_repetition {
            let reversible = |(before, play): &&(View, Play)| {
                before.fen.kings.has(play.start()) && !play.is_capture()
            };
            looked_at += self
                .reference
                .past
                .iter()
                .rev()
                .take_while(reversible)
                .count();
        }
        let past = &self.reference.past[self.reference.past.len().saturating_sub(looked_at)..];
        let View { fen, quiet } = past
            .first()
            .map_or(self.context.start, |(before, _)| *before);
        ResultRequest {
            fen,
            quiet,
            moves: past.iter().map(|(_, play)| play.written()).collect(),
        }
    }

    /// The position alone, once the count has drawn it. This tells an engine with another limit
    /// from one that restarts the count on another kind of move.
    fn drawn_position(&self) -> Option<ResultRequest> {
        (self.reference.outcome == Some(Outcome::QuietMoves)).then(|| {
            let View { fen, quiet } = self.reference.now;
            ResultRequest {
                fen,
                quiet,
                moves: Vec::new(),
            }
        })
    }

    /// The last move, had it been the last before a draw: this shows whether it restarts the count.
    fn last_move_at_the_limit(&self) -> Option<ResultRequest> {
        let (before, play) = self.reference.past.last()?;
        let quiet = 2 * self.context.table.rules.draws.moves_each - 1;
        Some(ResultRequest {
            fen: before.fen,
            quiet,
            moves: vec![play.written()],
        })
    }
}

impl Players<Written> for RefereedGame<'_> {
    fn bot_name(&self, bot: usize) -> &str {
        Bot::NAMES[bot]
    }

    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Written>, Stop> {
        let (bots, view) = (&self.context.table.bots, &self.reference.now);
        let choice = bot
            .and_then(|bot| bots.choose(Bot::ALL[bot], view, self.move_seed(), Allowance::Nodes));
        Ok(choice.map(|choice| Written::from(&choice.chosen)))
    }
}

impl Blame<Written> for RefereedGame<'_> {
    /// A legal move is written out in full.
    fn read_move(&self, written: &Value) -> Result<Written, Breach> {
        let written = parts::read_move(written, id::NOTATION)?;
        if self
            .reference
            .turn()
            .is_some_and(|turn| turn.allows(&written))
        {
            return Ok(written);
        }
        Ok(judge::resolve(&self.reference.game, &written).map_or(written, |play| play.written()))
    }

    fn blame_move(&self, chosen: &Written, _: Party) -> Breach {
        let game = &self.reference.game;
        match self.reference.outcome {
            Some(outcome) => Breach::new(
                grounds_for(outcome),
                format!("{chosen} comes after the end of the game"),
            ),
            None => judge::resolve(game, chosen)
                .err()
                .unwrap_or_else(|| judge::explain(game, chosen)),
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        let at_the_limit = self.last_move_at_the_limit();
        let at_the_limit = at_the_limit.map(|asked| to_request(op::RESULT, &asked));
        let requests = self.requests(&|_| true).into_iter().chain(at_the_limit);
        parts::disagreement(self.context.table, requests, aspect, id::TURNS)
    }

    fn max_moves(&self) -> usize {
        let draws = &self.context.table.rules.draws;
        let restarts = if draws.any_man_move_resets {
            MAX_RESTARTS_BY_MEN
        } else {
            MAX_RESTARTS
        };
        (restarts + 1) * 2 * draws.moves_each as usize
    }

    fn seat_count(&self) -> Option<usize> {
        Some(Side::BOTH.len())
    }
}

impl Probing for RefereedGame<'_> {
    fn probes(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        parts::probes(self.context.table, self.requests(wanted))
    }

    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        let request = MoveRequest {
            view: self.reference.now,
            seed: Seed(self.move_seed()),
            bot: None,
            clock_ms: Vec::new(),
            realtime: false,
        };
        Ok(Some(to_request(op::MOVE, &request)))
    }
}

impl Counting for RefereedGame<'_> {
    fn count_last_move(&self, reached: &mut [u64]) {
        if let Some((before, play)) = self.reference.past.last() {
            coverage::tally_move(play, before.fen.kings.has(play.start()), reached);
        }
        if let Some(outcome) = self.reference.outcome {
            coverage::tally_end(outcome, reached);
        }
    }
}

impl Recording for RefereedGame<'_> {
    fn setup(&self) -> Map<String, Value> {
        let mut setup = to_fields(&self.context.start);
        if !self.context.tags.is_empty() {
            setup.insert("tags".to_owned(), json!(self.context.tags));
        }
        setup
    }

    fn result(&self) -> Value {
        json!({ "outcome": GameStatus::from(self.reference.outcome), "reason": self.reference.outcome.map(Outcome::reason) })
    }

    fn blame_result(&self, _field: &str) -> Option<String> {
        Some(
            self.reference
                .outcome
                .map_or(id::NO_MOVE, grounds_for)
                .to_owned(),
        )
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let decision = match self.reference.outcome {
            Some(outcome) => grounds_for(outcome),
            None if claim.seat.is_none_or(|seat| Some(seat) == self.seat()) => {
                let claimed = json!({ "moves": claim.legal, "forced": claim.reason.as_deref() == Some(MUST_CAPTURE) });
                let request = Request::Legal(LegalRequest {
                    fen: self.reference.now.fen,
                });
                return Some(match claim.legal {
                    Some(_) => blame(self.context.table.rules, &request, &claimed),
                    None => id::FORCED_CAPTURE.to_owned(),
                });
            }
            None if self.is_opening_position() => id::FIRST_MOVE,
            None => id::TURNS,
        };
        Some(decision.to_owned())
    }

    fn scores(&self) -> Option<Vec<f64>> {
        let winner = self.reference.outcome.and_then(Outcome::winner);
        Some(
            Side::BOTH
                .map(|side| winner.map_or(0.5, |winner| f64::from(winner == side)))
                .to_vec(),
        )
    }
}

impl Narration for RefereedGame<'_> {
    fn reasoning(&self) -> Option<Reasoning> {
        let ReferenceSide { game, legal, .. } = &self.reference;
        Some(Reasoning {
            moves: legal.iter().map(|play| to_reply(&play.written())).collect(),
            code: Some(if game.is_forced(legal) {
                MUST_CAPTURE
            } else {
                "FREE"
            }),
            why: phrases::why(game, legal),
        })
    }

    fn picture(&self, _viewer: Option<usize>) -> Picture {
        let last_route = self
            .reference
            .past
            .last()
            .map(|(_, play)| play.route.as_slice());
        picture(&self.reference.now.fen, last_route.unwrap_or_default())
    }

    fn commentary(&self) -> Vec<Phrase> {
        let mover = !self.reference.game.turn;
        let mut remarks = match self.reference.past.last() {
            Some((_, play)) => phrases::after_move(mover, play),
            None => vec![phrases::opening(
                &self.context.start.fen,
                self.is_opening_position(),
            )],
        };
        remarks.extend(
            self.reference
                .outcome
                .map(|outcome| phrases::ending(outcome, &self.context.table.rules)),
        );
        remarks
    }
}
