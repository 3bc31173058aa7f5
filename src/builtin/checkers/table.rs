//! The engine, the reference and the bots under one set of rules.

use serde_json::Value;

use super::blame::blame;
use super::board::{Position, Side};
use super::bots::Bots;
use super::decisions as id;
use super::engine::{Arbiter, Move};
use super::faults::Planted;
use super::fen::Diagram;
use super::notation::Written;
use super::operations::{self as op, ApplyRequest, LegalRequest, PerftRequest, Request};
use super::picture::picture;
use super::reference::Reference;
use super::reference_replies::reference_reply;
use super::rules::RuleValues;
use crate::builtin::parts::to_request;
use crate::play::tree::Tree;
use crate::play::{Dealer, Picture, Probe, Setting, Stop, Table};
use crate::spec::SpecError;

pub struct CheckersTable {
    /// What the reference reads. The rest follow whatever was planted.
    pub rules: RuleValues,
    pub arbiter: Arbiter,
    pub engine_first: Side,
    pub bots: Bots,
}

impl CheckersTable {
    pub fn new(setting: &Setting<'_>) -> Result<Self, SpecError> {
        let planted = RuleValues::read(setting.planted)?;
        let arbiter = Arbiter::new(&planted, Planted::read(setting.planted));
        Ok(CheckersTable {
            rules: RuleValues::read(setting.values)?,
            arbiter,
            engine_first: planted.first,
            bots: Bots::read(setting.planted, arbiter)?,
        })
    }

    pub fn start(&self) -> Position {
        Reference::start(self.rules).position()
    }

    /// A request with the reference's reply, if an engine offers its operation.
    fn probe(
        &self,
        wanted: &dyn Fn(&str) -> bool,
        op: &str,
        fields: &impl serde::Serialize,
    ) -> Option<Probe> {
        let request = wanted(op).then(|| to_request(op, fields))?;
        let expected = self.referee(&request).ok()??;
        Some(Probe { request, expected })
    }
}

impl Table for CheckersTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        Ok(Box::new(self))
    }

    fn answer(&self, request: &Value) -> Result<Value, String> {
        self.engine_reply(&Request::read(request)?)
    }

    fn referee(&self, request: &Value) -> Result<Option<Value>, String> {
        reference_reply(self.rules, &Request::read(request)?)
    }

    fn blame(&self, request: &Value, actual: &Value) -> String {
        Request::read(request).map_or_else(
            |_| id::NOTATION.to_owned(),
            |request| blame(self.rules, &request, actual),
        )
    }

    fn is_special_case(&self, decision: &str) -> bool {
        [
            id::DRAW_MOVES,
            id::MULTI_JUMP,
            id::ROUND_TRIP,
            id::CAPTURE_ROUTES,
            id::CAPTURE_CHOICE,
            id::CROWNING_MID_CAPTURE,
        ]
        .contains(&decision)
    }

    fn draw(&self, request: &Value) -> Option<Picture> {
        let request = Request::read(request).ok()?;
        let marked = match &request {
            Request::Apply(request) => request.played.squares.as_slice(),
            _ => &[],
        };
        Some(picture(&request.position()?, marked))
    }

    fn tree(&self) -> Option<&dyn Tree> {
        Some(self)
    }
}

fn known(position: &str) -> Position {
    let Diagram(position) = position.parse().expect("a position that the tree gave");
    position
}

impl Tree for CheckersTable {
    fn root(&self, position: Option<&str>) -> Result<String, String> {
        Ok(position
            .map_or_else(|| Ok(self.start()), str::parse)?
            .to_string())
    }

    fn count(&self, position: &str, depth: u32) -> u64 {
        self.arbiter.engine.perft(&known(position), depth)
    }

    fn branches(&self, position: &str) -> Vec<(String, String)> {
        let (engine, position) = (&self.arbiter.engine, known(position));
        let branch = |played| {
            (
                Written::from(played).to_string(),
                engine.after(&position, played).to_string(),
            )
        };
        let mut moves = engine.legal(&position).moves;
        moves.sort_by_cached_key(Move::route);
        moves.iter().map(branch).collect()
    }

    fn count_request(&self, position: &str, depth: u32) -> Value {
        to_request(
            op::PERFT,
            &PerftRequest {
                fen: known(position),
                depth,
            },
        )
    }

    fn probes(&self, position: &str, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        let fen = known(position);
        let mut probes = Vec::from_iter(self.probe(wanted, op::LEGAL, &LegalRequest { fen }));
        for play in Reference::at(self.rules, &fen, 0).legal() {
            probes.extend(self.probe(
                wanted,
                op::APPLY,
                &ApplyRequest {
                    fen,
                    played: play.written(),
                },
            ));
        }
        probes
    }
}
