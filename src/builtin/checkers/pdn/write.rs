//! A record as a PDN game, by the restrictions that PDN 3.0 puts on writing.

use serde_json::Value;

use super::{DOUBLE_FORFEIT, ENGLISH, RESULT, tokens};
use crate::adapter::parse_request;
use crate::builtin::checkers::board::{Position, Side};
use crate::builtin::checkers::engine::Engine;
use crate::builtin::checkers::operations::GameStatus;
use crate::play::{Record, RecordedMove};

const LINE_WIDTH: usize = 79;

pub fn spelling(standing: GameStatus) -> &'static str {
    match standing {
        GameStatus::Black => "1-0",
        GameStatus::White => "0-1",
        GameStatus::Draw => "1/2-1/2",
        GameStatus::Playing => "*",
    }
}

/// A capture is written by its ends, unless another legal one has the same.
fn notation(played: &RecordedMove) -> String {
    let ends = |route: &str| {
        let (from, to) = (route.split_once('x')?.0, route.rsplit_once('x')?.1);
        Some(format!("{from}x{to}"))
    };
    let is_unique = |short: &String| {
        let legal = played.legal.iter().flatten();
        legal
            .filter(|other| other.as_str().and_then(ends).as_ref() == Some(short))
            .count()
            == 1
    };
    let in_full = played.notation.as_str().unwrap_or_default();
    let short = ends(in_full).filter(is_unique);
    short.unwrap_or_else(|| in_full.to_owned())
}

/// A tag's name starts with a capital, and has only ASCII letters, digits and `_`.
fn identifier(name: &str) -> String {
    let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, 'X');
    }
    name[..1].make_ascii_uppercase();
    name
}

/// The result goes in its tag alone: only `*` may end a game.
pub fn write(record: &Record) -> String {
    let usual = Engine::STANDARD.start(Side::Black);
    let start: Position = record
        .setup
        .get("fen")
        .and_then(|fen| parse_request(fen).ok())
        .unwrap_or(usual);
    let tags: Vec<(String, String)> = record
        .setup
        .get("tags")
        .and_then(|tags| parse_request(tags).ok())
        .unwrap_or_default();
    let (agreed, tags): (Vec<_>, Vec<_>) = tags.into_iter().partition(|(name, _)| name == RESULT);
    let reached = record
        .result
        .as_ref()
        .and_then(|result| parse_request(&result["outcome"]).ok());
    let agreed = agreed.last().and_then(|(_, text)| match text.as_str() {
        DOUBLE_FORFEIT => Some(DOUBLE_FORFEIT),
        text => tokens::result(text).map(|(standing, _)| spelling(standing)),
    });
    let result = reached.map(spelling).or(agreed).unwrap_or("*");

    let mut text = String::new();
    let mut tag = |name: &str, value: &str| {
        let value = value
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(char::is_control, " ");
        text += &format!("[{name} \"{value}\"]\n");
    };
    if tags.is_empty() {
        let seed = record.seed.map(|seed| format!("Seed {seed}"));
        tag(
            "Event",
            record.title.as_deref().or(seed.as_deref()).unwrap_or("?"),
        );
    }
    for (name, value) in &tags {
        tag(&identifier(name), value);
    }
    tag(RESULT, result);
    tag("GameType", ENGLISH);
    if start != usual {
        tag("FEN", &start.to_string());
    }
    if let Some(quiet @ 1..) = record.setup.get("quiet").and_then(Value::as_u64) {
        tag("QuietMoves", &quiet.to_string());
    }

    let white_starts = usize::from(start.turn == Side::White);
    let numbered = record.moves.iter().enumerate().map(|(index, played)| {
        let (ply, notation) = (index + white_starts, notation(played));
        match ply % 2 {
            0 => format!("{}. {notation}", ply / 2 + 1),
            _ if index == 0 => format!("1... {notation}"),
            _ => notation,
        }
    });
    let mut width = LINE_WIDTH;
    for word in numbered.chain(["*".to_owned()]) {
        let fits = width + 1 + word.len() <= LINE_WIDTH;
        width = word.len() + if fits { width + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n"
}
