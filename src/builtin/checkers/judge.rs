//! Finds the legal move that a written move means, or else the decision that it breaks.

use super::board::Square;
use super::decisions as id;
use super::notation::Written;
use super::reference::{Piece, Play, Reference, cell_of, far_row, forward};
use crate::play::Breach;

/// The legal move that `written` names, in full or by its ends.
pub fn resolve(game: &Reference, written: &Written) -> Result<Play, Breach> {
    let legal = game.legal();
    if let Some(exact) = legal.iter().find(|play| play.route == written.squares) {
        return Ok(exact.clone());
    }
    // Matching every route lets a record name one that the rules merge into another.
    let routes = game.captures();
    let is_named = |play: &Play| {
        routes
            .iter()
            .any(|route| route.same_effect(play) && written.abbreviates(&route.route))
    };
    let named: Vec<&Play> = legal.iter().filter(|play| is_named(play)).collect();
    match named.as_slice() {
        [] => Err(explain(game, written)),
        [first, rest @ ..] if rest.iter().all(|other| other.same_effect(first)) => {
            let as_written = named.iter().find(|play| written.abbreviates(&play.route));
            Ok((*as_written.unwrap_or(first)).clone())
        }
        _ => Err(Breach::new(
            id::NOTATION,
            format!("{written} is ambiguous: it could be {}", either(named)),
        )),
    }
}

fn either<'a>(plays: impl IntoIterator<Item = &'a Play>) -> String {
    let moves: Vec<String> = plays
        .into_iter()
        .map(|play| play.written().to_string())
        .collect();
    moves.join(" or ")
}

/// Why `written`, which is not legal as it stands, is not.
pub fn explain(game: &Reference, written: &Written) -> Breach {
    let (decision, why) = cause(game, written);
    Breach::new(decision, format!("{written} is not legal: {why}"))
}

fn cause(game: &Reference, written: &Written) -> (&'static str, String) {
    let (from, to) = (
        written.squares[0],
        written.squares[written.squares.len() - 1],
    );
    let Some(piece) = game.piece_on(from).filter(|piece| piece.side == game.turn) else {
        return (
            id::TURNS,
            format!(
                "{} is to move, and has no piece on {from}",
                game.turn.name()
            ),
        );
    };
    let (legal, captures) = (game.legal(), game.captures());
    if game
        .steps()
        .iter()
        .any(|step| step.route == written.squares)
    {
        return (
            id::FORCED_CAPTURE,
            format!("{} must capture, with {}", game.turn.name(), either(&legal)),
        );
    }
    if let Some(named) = captures
        .iter()
        .find(|play| written.abbreviates(&play.route))
    {
        return match legal.iter().find(|play| play.same_effect(named)) {
            Some(same) if named.route == written.squares => (
                id::CAPTURE_ROUTES,
                format!("it is the same move as {}", same.written()),
            ),
            Some(same) => (
                id::NOTATION,
                format!("it is written in full as {}", same.written()),
            ),
            None => (
                id::CAPTURE_CHOICE,
                "another capture takes more pieces".into(),
            ),
        };
    }
    for capture in &captures {
        let route = &capture.route;
        if let Some(stop) = (2..route.len()).find(|&stop| written.abbreviates(&route[..stop])) {
            let decision = if route[stop] == from {
                id::ROUND_TRIP
            } else if crowns_on(piece, to) {
                id::CROWNING_MID_CAPTURE
            } else {
                id::MULTI_JUMP
            };
            return (
                decision,
                format!(
                    "the piece must jump on from {to}, as in {}",
                    capture.written()
                ),
            );
        }
    }
    let mut unending = game.clone();
    unending.rules.moves.crowning_ends_move = false;
    if unending
        .captures()
        .iter()
        .any(|play| written.abbreviates(&play.route))
    {
        return (
            id::CROWNING_MID_CAPTURE,
            "the move ends when the man is crowned".into(),
        );
    }
    let (decision, why) = first_bad_hop(game, piece, &written.squares);
    // A capture with a mistyped end is no attempt at a step.
    if decision == id::MEN_STEP && written.marked_as_capture && game.is_forced(&legal) {
        return (
            id::MEN_CAPTURE,
            format!(
                "{why}, and {} must capture with {}",
                game.turn.name(),
                either(&legal)
            ),
        );
    }
    (decision, why)
}

fn crowns_on(piece: Piece, square: Square) -> bool {
    !piece.king && cell_of(square).0 == far_row(piece.side)
}

/// Walks the written squares to the first hop that the piece cannot make.
fn first_bad_hop(game: &Reference, piece: Piece, squares: &[Square]) -> (&'static str, String) {
    let (stepping, jumping) = if piece.king {
        (id::KINGS, id::KINGS)
    } else {
        (id::MEN_STEP, id::MEN_CAPTURE)
    };
    for (index, hop) in squares.windows(2).enumerate() {
        let (from, to) = (cell_of(hop[0]), cell_of(hop[1]));
        let (down, across) = (to.0 - from.0, to.1 - from.1);
        let backward = !piece.king && down.signum() != forward(piece.side);
        let occupied = hop[1] != squares[0] && game.piece_on(hop[1]).is_some();
        let over = (from.0 + down / 2, from.1 + across / 2);
        let has_prey = game
            .position()
            .other
            .into_iter()
            .any(|square| cell_of(square) == over);
        return match (down.abs(), across.abs()) {
            _ if index > 0 && crowns_on(piece, hop[0]) => (
                id::CROWNING_MID_CAPTURE,
                "the move ends when the man is crowned".into(),
            ),
            (1, 1) if squares.len() > 2 => {
                (id::MULTI_JUMP, "a capture is made of jumps alone".into())
            }
            (1, 1) if backward => (id::MEN_STEP, "a man steps only forward".into()),
            (1, 1) => (stepping, format!("{} is occupied", hop[1])),
            (2, 2) if occupied => (jumping, format!("{} is occupied", hop[1])),
            (2, 2) if !has_prey => (
                stepping,
                format!(
                    "there is no piece to take between {} and {}",
                    hop[0], hop[1]
                ),
            ),
            (2, 2) if backward && !game.rules.moves.men_capture_backward => {
                (id::MEN_CAPTURE, "a man captures only forward".into())
            }
            (2, 2) => continue,
            _ if index > 0 => (
                id::MULTI_JUMP,
                format!("the piece on {} cannot jump to {}", hop[0], hop[1]),
            ),
            _ => (
                stepping,
                format!("no step or capture leads from {} to {}", hop[0], hop[1]),
            ),
        };
    }
    (id::MULTI_JUMP, "a piece can be jumped only once".into())
}

/// The decision that makes `play` legal, for an engine that leaves it out.
pub fn grounds(game: &Reference, play: &Play) -> &'static str {
    let king = game.piece_on(play.start()).is_some_and(|piece| piece.king);
    let has_twin = game
        .captures()
        .iter()
        .any(|other| other != play && other.same_effect(play));
    match play.taken.len() {
        _ if play.route[1..].contains(&play.start()) => id::ROUND_TRIP,
        _ if has_twin => id::CAPTURE_ROUTES,
        0 if king => id::KINGS,
        0 => id::MEN_STEP,
        1 => grounds_to_jump(game, play.start()),
        _ => id::MULTI_JUMP,
    }
}

/// The decision that says how the piece on `from` jumps.
pub fn grounds_to_jump(game: &Reference, from: Square) -> &'static str {
    match game.piece_on(from) {
        Some(piece) if piece.king => id::KINGS,
        _ => id::MEN_CAPTURE,
    }
}
