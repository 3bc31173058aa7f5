//! What the fuzz hopes to reach.

use super::board::Side;
use super::outcome::Outcome;
use super::reference::Play;

#[derive(Clone, Copy)]
enum Event {
    ManSteps,
    KingSteps,
    OneJump,
    TwoJumps,
    LongCapture,
    RoundTrip,
    Crowned,
    CrownedByCapture,
    BlackWins,
    WhiteWins,
    Blocked,
    Draw,
}

pub const NAMES: &[(&str, &str)] = &[
    ("move", "a man steps"),
    ("move", "a king steps"),
    ("capture", "one piece"),
    ("capture", "two pieces"),
    ("capture", "three or more"),
    ("capture", "round trip"),
    ("crowning", "by a step"),
    ("crowning", "by a capture"),
    ("end", "black wins"),
    ("end", "white wins"),
    ("end", "the loser is blocked"),
    ("end", "draw"),
];

pub fn tally_move(play: &Play, by_king: bool, counts: &mut [u64]) {
    let kind = match play.taken.len() {
        0 if by_king => Event::KingSteps,
        0 => Event::ManSteps,
        1 => Event::OneJump,
        2 => Event::TwoJumps,
        _ => Event::LongCapture,
    };
    let crowning = if play.is_capture() {
        Event::CrownedByCapture
    } else {
        Event::Crowned
    };
    counts[kind as usize] += 1;
    counts[crowning as usize] += u64::from(play.crowns);
    counts[Event::RoundTrip as usize] += u64::from(play.route[1..].contains(&play.start()));
}

pub fn tally_end(outcome: Outcome, counts: &mut [u64]) {
    let end = match outcome.winner() {
        Some(Side::Black) => Event::BlackWins,
        Some(Side::White) => Event::WhiteWins,
        None => Event::Draw,
    };
    counts[end as usize] += 1;
    counts[Event::Blocked as usize] += u64::from(matches!(outcome, Outcome::Blocked(_)));
}
