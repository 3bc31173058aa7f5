//! Which decision a wrong reply breaks.

use serde_json::Value;

use super::card::{Card, Move};
use super::decisions as id;
use super::file::Code;
use super::position::{Position, SheddingRules, Situation, Verdict};
use super::protocol::{
    self, ActionRequest, LegalReply, MoveReply, MoveRequest, PlayRequest, ValidateReply,
    VerdictReply,
};
use super::reference::Reference;
use super::variant::Action;
use crate::adapter::{op_of, parse_request};

/// The decision of an operation, for a reply that says no more.
pub fn operation(op: &str) -> &'static str {
    match op {
        protocol::VALIDATE => id::FILE_ERRORS,
        protocol::ACTION => id::PRIORITY,
        protocol::DEAL => id::DEAL,
        protocol::VERDICT => id::DEADLOCK,
        protocol::SCORE => id::SCORE,
        _ => id::MATCH,
    }
}

pub fn reply(
    reference: &Reference,
    request: &Value,
    actual: &Value,
) -> Result<&'static str, String> {
    if op_of(request) == protocol::MOVE {
        let MoveRequest { view, .. } = parse_request(request)?;
        let MoveReply { chosen } = parse_request(actual)?;
        return Ok(disputed(reference, &view.situation, chosen));
    }
    let expected = protocol::answer(reference, &reference.variant, request)?;
    Ok(match op_of(request) {
        protocol::ACTION => {
            let ActionRequest { card } = parse_request(request)?;
            let rules = reference.variant.special_cards.iter();
            match rules.filter(|(target, _)| target.covers(card)).count() {
                1 => of_action(reference.action(card)),
                _ => id::PRIORITY,
            }
        }
        protocol::DEAL => {
            let (expected, actual): (Position, Position) =
                (parse_request(&expected)?, parse_request(actual)?);
            match (expected.turn, expected.hands) == (actual.turn, actual.hands) {
                true => id::FIRST_CARD,
                false => id::DEAL,
            }
        }
        protocol::LEGAL => {
            let (expected, actual): (LegalReply, LegalReply) =
                (parse_request(&expected)?, parse_request(actual)?);
            moves(
                reference,
                &parse_request(request)?,
                &expected.moves,
                &actual.moves,
            )
        }
        protocol::PLAY => played(
            reference,
            &parse_request(request)?,
            &parse_request(&expected)?,
            &parse_request(actual).unwrap_or_default(),
        ),
        protocol::VERDICT => {
            let replies: [VerdictReply; 2] = [parse_request(&expected)?, parse_request(actual)?];
            match replies
                .iter()
                .any(|reply| reply.verdict == Verdict::Deadlock)
            {
                true => id::DEADLOCK,
                false => id::ENDLESS,
            }
        }
        other => operation(other),
    })
}

pub fn validation(expected: &[Code], actual: &Value) -> &'static str {
    let Ok(ValidateReply { errors }) = parse_request(actual) else {
        return id::FILE_ERRORS;
    };
    let mut all = expected.iter().chain(&errors);
    match all.find(|code| !(expected.contains(code) && errors.contains(code))) {
        Some(Code::InvalidJokerConfig) => id::FILE_JOKER,
        Some(Code::DuplicateCardRule) => id::FILE_DUPLICATE,
        Some(Code::UnknownCard | Code::UnknownAction | Code::UnknownField) => id::FILE_UNKNOWN,
        Some(Code::UnreachableRule) => id::FILE_UNREACHABLE,
        Some(Code::DeckTooSmall) => id::FILE_DECK_SIZE,
        _ => id::FILE_ERRORS,
    }
}

fn of_action(action: Action) -> &'static str {
    match action {
        Action::None => id::MATCH,
        Action::SkipTurn => id::SKIP,
        Action::Draw(_) => id::PENALTY,
        Action::ChangeColor => id::WILD,
        Action::Reverse => id::REVERSE,
        Action::PlayAgain => id::PLAY_AGAIN,
        Action::TakeAll => id::TAKE_ALL,
        Action::ClearTable => id::CLEAR_TABLE,
    }
}

/// The decision on which two lists of legal moves differ.
pub fn moves(
    reference: &Reference,
    situation: &Situation,
    expected: &[Move],
    actual: &[Move],
) -> &'static str {
    let is_shared = |one: &Move| expected.contains(one) && actual.contains(one);
    let all = expected.iter().chain(actual).copied();
    let first = all.filter(|one| !is_shared(one)).min();
    disputed(reference, situation, first.unwrap_or(Move::Draw))
}

/// The decision that says whose turn it is after this move, or at the start.
pub fn turn_after(reference: &Reference, last: Option<&PlayRequest>) -> &'static str {
    let Some(last) = last else { return id::DEAL };
    match last.chosen.card() {
        Some(card) => of_action(reference.action(card)),
        None if last.position.demand.owed > 0 => id::PENALTY,
        None if last.position.demand.skipped => id::STACK_SKIPS,
        None => id::DRAW,
    }
}

/// The decision that says whether this move is legal here.
pub fn disputed(reference: &Reference, situation: &Situation, chosen: Move) -> &'static str {
    let demand = situation.demand;
    match chosen {
        _ if demand.owed > 0 && reference.variant.stack_draws => id::STACK_DRAWS,
        _ if demand.owed > 0 => id::PENALTY,
        _ if demand.skipped => id::STACK_SKIPS,
        _ if demand.drawn.is_some() => id::DRAW,
        Move::Draw | Move::Pass if situation.stock_empty => id::EMPTY_STOCK,
        Move::Draw | Move::Pass => id::DRAW,
        Move::Play(card, _) if !situation.hand.contains(card) => id::MATCH,
        Move::Play(card, named) => {
            let is_wild = reference.action(card) == Action::ChangeColor;
            if is_wild || named.is_some() || demand.suit.is_some() {
                id::WILD
            } else if card == Card::JOKER || demand.top == Some(Card::JOKER) {
                id::JOKER
            } else if demand.top.is_none() {
                id::CLEAR_TABLE
            } else {
                id::MATCH
            }
        }
    }
}

fn played(
    reference: &Reference,
    request: &PlayRequest,
    expected: &Position,
    actual: &Position,
) -> &'static str {
    let before = &request.position;
    let held = before.turn.map_or(0, |seat| before.hands[seat].len());
    let is_blocked = |after: &Position| {
        after.turn.is_none()
            && after.hands == expected.hands
            && !after.hands.contains(&Default::default())
    };
    let is_refill = |after: &Position| after.discards.is_empty() && !before.discards.is_empty();
    let takes_all = |card: &Card| reference.action(*card) == Action::TakeAll;
    let ordinary_discards = |after: &Position| {
        after
            .discards
            .iter()
            .filter(|card| !takes_all(card))
            .count()
    };
    match request.chosen {
        _ if is_blocked(expected) || is_blocked(actual) => id::DEADLOCK,
        Move::Draw if is_refill(expected) && expected.hands != actual.hands => id::EMPTY_STOCK,
        Move::Draw if is_refill(expected) && expected.stock != actual.stock => id::EMPTY_STOCK,
        Move::Play(..) if held == 1 && expected.winner != actual.winner => id::GOING_OUT,
        Move::Play(..) if held == 1 && expected.stock != actual.stock => id::GOING_OUT,
        Move::Play(..) if before.demand.owed > 0 => id::STACK_DRAWS,
        Move::Play(card, _)
            if takes_all(&card)
                && ordinary_discards(expected) == ordinary_discards(actual)
                && expected.discards != actual.discards =>
        {
            id::LEFT_BEHIND
        }
        _ => turn_after(reference, Some(request)),
    }
}
