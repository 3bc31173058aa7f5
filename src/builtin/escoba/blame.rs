//! Which decision a wrong reply breaks.

use serde_json::Value;

use super::card::{Cards, Move};
use super::decisions as id;
use super::position::{Deal, EscobaRules, MatchStatus, Opening, Position, Score};
use super::protocol::{
    self, LegalReply, MatchRequest, MoveReply, MoveRequest, PlayRequest, ScoreRequest,
};
use super::reference::Reference;
use crate::adapter::{op_of, parse_request};

/// A reply that cannot be read is blamed on the main decision of its operation.
pub fn reply(reference: &Reference, request: &Value, actual: &Value) -> &'static str {
    let main = match op_of(request) {
        protocol::DEAL => id::HAND_SIZE,
        protocol::OPENING => id::OPENING,
        protocol::PLAY => id::TURN,
        protocol::MODULI => id::MODULI,
        protocol::RESIDUES => id::RESIDUE,
        protocol::SCORE => id::CARDS,
        protocol::MATCH => id::MATCH_LENGTH,
        _ => id::SUM,
    };
    closely(reference, request, actual).unwrap_or(main)
}

fn closely(reference: &Reference, request: &Value, actual: &Value) -> Result<&'static str, String> {
    if op_of(request) == protocol::MOVE {
        let MoveRequest { view, .. } = parse_request(request)?;
        let MoveReply { chosen } = parse_request(actual)?;
        return Ok(illegal(view.hand, chosen));
    }
    let expected = protocol::answer(reference, &reference.rules, request)?;
    match op_of(request) {
        protocol::DEAL => {
            let (expected, actual): (Deal, Deal) =
                (parse_request(&expected)?, parse_request(actual)?);
            Ok(if expected.hands == actual.hands {
                id::TABLE_SIZE
            } else {
                id::HAND_SIZE
            })
        }
        protocol::OPENING => {
            let (expected, actual): (Opening, Opening) =
                (parse_request(&expected)?, parse_request(actual)?);
            Ok(if expected.escobas == actual.escobas {
                id::OPENING_TAKER
            } else {
                id::OPENING
            })
        }
        protocol::LEGAL => {
            let (expected, actual): (LegalReply, LegalReply) =
                (parse_request(&expected)?, parse_request(actual)?);
            Ok(moves(reference, &expected.moves, &actual.moves))
        }
        protocol::PLAY => {
            let PlayRequest { position, .. } = parse_request(request)?;
            Ok(played(
                &position,
                &parse_request(&expected)?,
                &parse_request(actual)?,
            ))
        }
        protocol::SCORE => Ok(scored(
            reference,
            &parse_request(request)?,
            &parse_request(&expected)?,
            &parse_request(actual)?,
        )),
        protocol::MATCH => Ok(standing(
            reference,
            &parse_request(request)?,
            parse_request(&expected)?,
            parse_request(actual)?,
        )),
        other => Err(format!("`{other}` tests one decision")),
    }
}

/// The decision that forbids a move which is known to be illegal.
pub fn illegal(hand: Cards, chosen: Move) -> &'static str {
    match (hand.contains(chosen.card), chosen.captures()) {
        (false, _) => id::TURN,
        (true, true) => id::SUM,
        (true, false) => id::COMPULSORY,
    }
}

/// The decision on which two lists of legal moves differ.
pub fn moves(reference: &Reference, expected: &[Move], actual: &[Move]) -> &'static str {
    let captures_only_in = |these: &[Move], those: &[Move]| -> Vec<Move> {
        these
            .iter()
            .filter(|one| one.captures() && !those.contains(one))
            .copied()
            .collect()
    };
    let (missing, extra) = (
        captures_only_in(expected, actual),
        captures_only_in(actual, expected),
    );
    let has_figure = |capture: &Move| capture.cards().iter().any(|card| card.number() >= 10);
    // A missing capture of several cards more likely comes from the search than from a value.
    let misreads_figure = |capture: &Move| {
        has_figure(capture)
            && (capture.takes.len() == 1 || reference.total(capture.cards()) != reference.rules.sum)
    };
    if missing.is_empty() && extra.is_empty() {
        id::COMPULSORY
    } else if missing.iter().chain(&extra).all(misreads_figure) {
        id::FIGURES
    } else {
        id::SUM
    }
}

fn played(before: &Position, expected: &Position, actual: &Position) -> &'static str {
    if expected.turn.is_none() && actual.turn.is_none() {
        id::LAST_CARDS
    } else if expected.escobas != actual.escobas {
        id::SWEEP
    } else if expected.stock != before.stock || actual.stock != before.stock {
        id::DEAL_AGAIN
    } else if (&expected.piles, expected.table) != (&actual.piles, actual.table) {
        id::SUM
    } else if expected.last_capturer != actual.last_capturer {
        id::LAST_CARDS
    } else {
        id::TURN
    }
}

fn scored(
    reference: &Reference,
    request: &ScoreRequest,
    expected: &Score,
    actual: &Score,
) -> &'static str {
    let is_by_residue = reference.rules.cards_score_modulo;
    let categories = [
        (
            &expected.cards,
            &actual.cards,
            if is_by_residue {
                id::RESIDUE
            } else {
                id::CARDS
            },
        ),
        (&expected.oros, &actual.oros, id::OROS),
        (&expected.sevens, &actual.sevens, id::SEVENS),
        (
            &expected.seven_of_oros,
            &actual.seven_of_oros,
            id::SEVEN_OF_OROS,
        ),
        (&expected.escobas, &actual.escobas, id::ESCOBAS),
    ];
    let mut other_ties = Reference {
        rules: reference.rules.clone(),
    };
    other_ties.rules.ties_score ^= true;
    let players = request.piles.len();
    if request.escobas.len() == players
        && request.moduli.len() == players
        && other_ties
            .score(&request.piles, &request.escobas, &request.moduli)
            .points
            == actual.points
        && expected.points != actual.points
    {
        return id::TIES;
    }
    let wrong = categories
        .into_iter()
        .find(|(expected, actual, _)| !actual.is_empty() && expected != actual);
    wrong.map_or(id::CARDS, |(.., decision)| decision)
}

fn standing(
    reference: &Reference,
    request: &MatchRequest,
    expected: MatchStatus,
    actual: MatchStatus,
) -> &'static str {
    let best = request.score.iter().max();
    if expected.next_dealer != actual.next_dealer {
        id::ROTATION
    } else if request
        .score
        .iter()
        .filter(|&points| Some(points) == best)
        .count()
        > 1
    {
        id::MATCH_TIE
    } else if reference.rules.match_is_one_rotation {
        id::MATCH_LENGTH
    } else {
        id::TARGET
    }
}
