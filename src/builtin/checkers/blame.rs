//! Which decision a wrong reply breaks.

use serde_json::Value;

use super::board::Position;
use super::decisions as id;
use super::judge::{explain, grounds, grounds_to_jump, resolve};
use super::notation::Written;
use super::operations::{
    ApplyReply, ApplyRequest, GameStatus, LegalReply, MoveReply, Request, ResultReply,
    ResultRequest,
};
use super::outcome::Outcome;
use super::reference::{Play, Reference};
use super::reference_replies::{play_through, reference_reply};
use super::rules::RuleValues;
use crate::adapter::parse_request;

pub fn blame(rules: RuleValues, request: &Request, actual: &Value) -> String {
    if let Some(decision) = other_option(rules, request, actual) {
        return decision.to_owned();
    }
    let at = |position| Reference::at(rules, position, 0);
    match request {
        Request::Start => id::SETUP.to_owned(),
        Request::Legal(request) => wrong_moves(&at(&request.fen), actual),
        Request::Apply(request) => wrong_position(at(&request.fen), request, actual).to_owned(),
        Request::Result(request) => wrong_result(rules, request, actual).to_owned(),
        Request::Move(request) => match parse_request::<MoveReply>(actual) {
            Ok(reply) => explain(&at(&request.view.fen), &reply.chosen).decision,
            Err(_) => id::BOTS_LEGAL.to_owned(),
        },
        Request::Perft(_) => id::TURNS.to_owned(),
        Request::Evaluate(_) => id::SEARCH.to_owned(),
    }
}

/// The decision under whose other option the reply would be right.
fn other_option(rules: RuleValues, request: &Request, actual: &Value) -> Option<&'static str> {
    let in_order = |reply: &Value| {
        let mut reply = reply.clone();
        if let Some(Value::Array(moves)) = reply.get_mut("moves") {
            moves.sort_by_cached_key(Value::to_string);
        }
        reply
    };
    let actual = in_order(actual);
    let agrees = |rules| match reference_reply(rules, request)
        .ok()
        .flatten()
        .as_ref()
        .map(in_order)
    {
        Some(Value::Object(fields)) => fields
            .iter()
            .all(|(name, value)| actual.get(name) == Some(value)),
        _ => false,
    };
    if agrees(rules) {
        return None;
    }
    rules
        .neighbours()
        .into_iter()
        .find(|(_, other)| agrees(*other))
        .map(|(decision, _)| decision)
}

fn wrong_moves(game: &Reference, actual: &Value) -> String {
    let Ok(reply) = parse_request::<LegalReply>(actual) else {
        return id::TURNS.to_owned();
    };
    let legal = game.legal();
    let extra = reply
        .moves
        .iter()
        .find(|given| legal.iter().all(|play| play.written() != **given));
    let missing = legal
        .iter()
        .find(|play| !reply.moves.contains(&play.written()));
    let decision = match (extra, missing) {
        (Some(extra), _) if legal.iter().any(|play| play.route == extra.squares) => id::NOTATION,
        // An engine that offers steps and none of the captures has not seen the captures.
        (Some(_), Some(missing)) if missing.is_capture() && !reply.forced => {
            grounds_to_offer(game, missing, &reply.moves)
        }
        (Some(extra), _) => return explain(game, extra).decision,
        (None, Some(missing)) => grounds_to_offer(game, missing, &reply.moves),
        (None, None) if reply.moves.len() > legal.len() => id::CAPTURE_ROUTES,
        (None, None) => id::FORCED_CAPTURE,
    };
    decision.to_owned()
}

/// A long capture that an engine does not even begin shows a fault in its first jump.
fn grounds_to_offer(game: &Reference, missing: &Play, offered: &[Written]) -> &'static str {
    let begun = offered
        .iter()
        .any(|given| given.squares[..2] == missing.route[..2]);
    match grounds(game, missing) {
        id::MULTI_JUMP if !begun => grounds_to_jump(game, missing.start()),
        decision => decision,
    }
}

fn wrong_position(mut game: Reference, request: &ApplyRequest, actual: &Value) -> &'static str {
    let Ok(play) = resolve(&game, &request.played) else {
        return id::TURNS;
    };
    let otherwise = grounds(&game, &play);
    game.play(&play);
    let expected = game.position();
    match parse_request::<ApplyReply>(actual).map(|reply| reply.fen.0) {
        Ok(given) if given == expected => id::NOTATION,
        Ok(given) if given.turn != expected.turn => id::TURNS,
        Ok(given)
            if Position {
                kings: expected.kings,
                ..given
            } == expected =>
        {
            id::CROWNING
        }
        _ => otherwise,
    }
}

fn wrong_result(rules: RuleValues, request: &ResultRequest, actual: &Value) -> &'static str {
    let Ok(game) = play_through(rules, request) else {
        return id::TURNS;
    };
    let Ok(ResultReply { outcome: given }) = parse_request(actual) else {
        // A refusal: the engine does not know the last move.
        let before = Reference::at(rules, &request.fen, 0);
        let first = request
            .moves
            .first()
            .and_then(|written| resolve(&before, written).ok());
        return first.map_or(id::NO_MOVE, |play| grounds(&before, &play));
    };
    match game.outcome(&game.legal()) {
        None if given != GameStatus::Draw => id::NO_MOVE,
        None if game.quiet < request.quiet.saturating_add(request.moves.len() as u32) => {
            id::DRAW_RESET
        }
        None if game.quiet >= rules.draws.moves_each
            && game.quiet + 2 < 2 * rules.draws.moves_each =>
        {
            id::DRAW_COUNTING
        }
        None => id::DRAW_MOVES,
        Some(outcome) => grounds_for(outcome),
    }
}

/// The decision that ends a game in this way.
pub fn grounds_for(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::QuietMoves => id::DRAW_MOVES,
        Outcome::Repetition => id::REPETITION,
        Outcome::TookAll(_) | Outcome::Blocked(_) | Outcome::Stalemate => id::NO_MOVE,
    }
}
