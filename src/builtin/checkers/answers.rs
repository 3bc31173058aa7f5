//! The replies of the engine and the bots.

use std::time::Instant;

use serde_json::Value;

use super::board::Position;
use super::bots::{Allowance, Bot};
use super::engine::{Move, Progress};
use super::fen::Diagram;
use super::notation::Written;
use super::operations::{
    ApplyReply, LegalReply, MoveReply, MoveRequest, PerftReply, Request, ResultReply, StartReply,
};
use super::table::CheckersTable;
use crate::adapter::to_reply;
use crate::play::tree::MAX_DEPTH;

impl CheckersTable {
    pub fn engine_reply(&self, request: &Request) -> Result<Value, String> {
        let engine = &self.arbiter.engine;
        Ok(match request {
            Request::Start => to_reply(&StartReply::from(engine.start(self.engine_first))),
            Request::Legal(request) => {
                let legal = engine.legal(&request.fen);
                to_reply(&LegalReply {
                    moves: legal.moves.iter().map(Written::from).collect(),
                    forced: legal.forced,
                })
            }
            Request::Apply(request) => {
                let played = self.engine_move(&request.fen, &request.played)?;
                to_reply(&ApplyReply {
                    fen: Diagram(engine.after(&request.fen, &played)),
                })
            }
            Request::Result(request) => {
                let mut progress = Progress::new(request.fen, request.quiet);
                for written in &request.moves {
                    let played = self.engine_move(&progress.position, written)?;
                    self.arbiter.play(&mut progress, &played);
                }
                to_reply(&ResultReply {
                    outcome: self.arbiter.outcome(&progress).into(),
                })
            }
            Request::Perft(request) if request.depth > MAX_DEPTH => {
                return Err(format!("the depth may be {MAX_DEPTH} at most"));
            }
            Request::Perft(request) => to_reply(&PerftReply {
                nodes: engine.perft(&request.fen, request.depth),
            }),
            Request::Move(request) => to_reply(&self.bot_reply(request)?),
            Request::Evaluate(request) => to_reply(
                &self
                    .bots
                    .evaluate(&request.fen, request.seed.map(|seed| seed.0)),
            ),
        })
    }

    fn engine_move(&self, position: &Position, written: &Written) -> Result<Move, String> {
        let mut moves = self.arbiter.engine.legal(position).moves.into_iter();
        moves
            .find(|legal| legal.route() == written.squares)
            .ok_or_else(|| format!("{written} is not a legal move in {position}"))
    }

    fn bot_reply(&self, request: &MoveRequest) -> Result<MoveReply, String> {
        let bot = request
            .bot
            .as_deref()
            .map_or(Ok(Bot::Grandmaster), Bot::named)?;
        let choose = |allowance: Allowance<'_>| {
            self.bots
                .choose(bot, &request.view, request.seed.0, allowance)
        };
        let choice = if let Some(&last) = request.clock_ms.last() {
            let mut readings = request.clock_ms.iter().copied();
            choose(Allowance::Both(&mut || readings.next().unwrap_or(last)))
        } else if request.realtime {
            // The one clock that a game reads, and only when a request asks for it.
            let start = Instant::now();
            choose(Allowance::Time(&mut || start.elapsed().as_millis() as u64))
        } else {
            choose(Allowance::Nodes)
        };
        choice
            .map(MoveReply::from)
            .ok_or_else(|| "there is no legal move".to_owned())
    }
}
