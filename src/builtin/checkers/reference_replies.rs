//! The replies of the reference.

use serde_json::{Value, json};

use super::fen::Diagram;
use super::judge::resolve;
use super::notation::Written;
use super::operations::{
    ApplyReply, LegalReply, PerftReply, Request, ResultReply, ResultRequest, StartReply,
};
use super::reference::{Play, Reference};
use super::rules::RuleValues;
use crate::adapter::to_reply;

/// The reference counts only trees that it can walk in a moment.
const MAX_REFERENCE_DEPTH: u32 = 5;

pub fn reference_reply(rules: RuleValues, request: &Request) -> Result<Option<Value>, String> {
    let at = |position| Reference::at(rules, position, 0);
    Ok(Some(match request {
        Request::Start => to_reply(&StartReply::from(Reference::start(rules).position())),
        Request::Legal(request) => {
            let game = at(&request.fen);
            let legal = game.legal();
            to_reply(&LegalReply {
                moves: legal.iter().map(Play::written).collect(),
                forced: game.is_forced(&legal),
            })
        }
        Request::Apply(request) => {
            let mut game = at(&request.fen);
            play_in_full(&mut game, &request.played)?;
            to_reply(&ApplyReply {
                fen: Diagram(game.position()),
            })
        }
        Request::Result(request) => {
            let game = play_through(rules, request)?;
            to_reply(&ResultReply {
                outcome: game.outcome(&game.legal()).into(),
            })
        }
        Request::Perft(request) if request.depth <= MAX_REFERENCE_DEPTH => to_reply(&PerftReply {
            nodes: leaves(&at(&request.fen), request.depth),
        }),
        Request::Move(request) => {
            let legal = at(&request.view.fen).legal();
            if legal.is_empty() {
                return Err("there is no legal move".into());
            }
            json!({ "legal": legal.iter().map(Play::written).collect::<Vec<_>>() })
        }
        Request::Perft(_) | Request::Evaluate(_) => return Ok(None),
    }))
}

pub fn play_through(rules: RuleValues, request: &ResultRequest) -> Result<Reference, String> {
    let mut game = Reference::at(rules, &request.fen, request.quiet);
    for written in &request.moves {
        play_in_full(&mut game, written)?;
    }
    Ok(game)
}

/// A request, unlike a record, gives every square of a move.
fn play_in_full(game: &mut Reference, written: &Written) -> Result<(), String> {
    let play = resolve(game, written).map_err(|breach| breach.cause)?;
    if play.route != written.squares {
        return Err(format!("{written} must be written as {}", play.written()));
    }
    game.play(&play);
    Ok(())
}

pub fn leaves(game: &Reference, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let below = |play: &Play| {
        let mut next = game.clone();
        next.play(play);
        leaves(&next, depth - 1)
    };
    game.legal().iter().map(below).sum()
}
