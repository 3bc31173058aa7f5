//! Positions in the FEN of the PDN standard: `B:W21,22,K30:B1-4,K9`.

use std::fmt;
use std::str::FromStr;

use super::board::{Position, Side, Square, Squares};
use super::notation::square;
use crate::builtin::spanish::json_as_text;

const MAX_PIECES: u32 = 12;

/// A well-formed FEN, whose position may be one that no game can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diagram(pub Position);

impl FromStr for Diagram {
    type Err = String;

    fn from_str(text: &str) -> Result<Diagram, String> {
        read(text)
            .map(Diagram)
            .map_err(|cause| format!("bad FEN: {cause}"))
    }
}

/// Reads only positions that can be played. The error gives every reason why one cannot.
impl FromStr for Position {
    type Err = String;

    fn from_str(text: &str) -> Result<Position, String> {
        let Diagram(position) = text.parse()?;
        let mut reasons = Vec::new();
        for side in Side::BOTH {
            let (pieces, name) = (position.pieces(side), side.name());
            if pieces.len() > MAX_PIECES {
                reasons.push(format!(
                    "{name} has {} pieces, and starts with {MAX_PIECES}",
                    pieces.len()
                ));
            }
            for square in (pieces - position.kings) & (!side).back_row() {
                reasons.push(format!(
                    "the {name} man on {square} would be a king, written K{square}"
                ));
            }
        }
        if reasons.is_empty() {
            Ok(position)
        } else {
            Err(format!("impossible position: {}", reasons.join("; ")))
        }
    }
}

fn read(text: &str) -> Result<Position, String> {
    let mut fields = text
        .trim()
        .trim_matches('"')
        .trim_end_matches('.')
        .split(':')
        .map(str::trim);
    let Some((turn, "")) = fields.next().and_then(split_side) else {
        return Err("it must start with the side to move, as in B:W21,22:B9,K10".into());
    };
    let mut lists = [None, None];
    let (mut occupied, mut kings) = (Squares::NONE, Squares::NONE);
    for field in fields.filter(|field| !field.is_empty() && !is_move_counter(field)) {
        let (side, list) =
            split_side(field).ok_or_else(|| format!("`{field}` must start with W or B"))?;
        let mut pieces = Squares::NONE;
        for item in list
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
        {
            let crowned = item.strip_prefix(['K', 'k']);
            let squares = range(crowned.unwrap_or(item))?;
            if let Some(twice) = (squares & occupied).into_iter().next() {
                return Err(format!("square {twice} is listed twice"));
            }
            (pieces, occupied) = (pieces | squares, occupied | squares);
            if crowned.is_some() {
                kings |= squares;
            }
        }
        if lists[side.seat()].replace(pieces).is_some() {
            return Err(format!("it has two lists of {} pieces", side.name()));
        }
    }
    match lists {
        [Some(black), Some(white)] => Ok(Position::new(turn, black, white, kings)),
        _ => Err("it needs a W list and a B list, even if one is empty".into()),
    }
}

fn split_side(field: &str) -> Option<(Side, &str)> {
    let black = field
        .strip_prefix(['B', 'b'])
        .map(|rest| (Side::Black, rest));
    black.or_else(|| {
        field
            .strip_prefix(['W', 'w'])
            .map(|rest| (Side::White, rest))
    })
}

/// Some sites append `H0:F1`, as chess does. Their count follows their own draw rule.
fn is_move_counter(field: &str) -> bool {
    field
        .strip_prefix(['H', 'F'])
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

/// One square, or `21-32`.
fn range(text: &str) -> Result<Squares, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (square(first)?, square(last)?);
    if first > last {
        return Err(format!("the range `{text}` runs backward"));
    }
    let squares = (first.number()..=last.number()).filter_map(Square::numbered);
    Ok(squares.fold(Squares::NONE, |all, square| all | square.alone()))
}

/// White before Black, each in rising order.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |side| if side == Side::Black { 'B' } else { 'W' };
        write!(f, "{}", letter(self.turn))?;
        for side in [Side::White, Side::Black] {
            write!(f, ":{}", letter(side))?;
            for (index, square) in self.pieces(side).into_iter().enumerate() {
                let comma = if index == 0 { "" } else { "," };
                let crown = if self.kings.has(square) { "K" } else { "" };
                write!(f, "{comma}{crown}{square}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

json_as_text!(Position, "CheckersPosition", {
    "description": "A FEN such as B:W21,K30:B9,10. The side to move, then White's squares and Black's in rising order, with K before a king.",
    "type": "string",
});

json_as_text!(Diagram, "CheckersDiagram", {
    "description": "A FEN, written as in requests.",
    "type": "string",
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_position() {
        for text in [
            "W:W21,22,23,K30:B9,K10",
            "W:BK10,9:WK30,23,22,21",
            "w:w21-23,k30:b09,k10.",
            " \"W: W21, 22, 23, K30, : B9, K10\" ",
            "W:Wa3,c3,e3,Kc1:Bb6,Kd6",
            "W:W21,22,23,K30:B9,K10:H0:F1",
        ] {
            assert_eq!(
                text.parse::<Position>().unwrap().to_string(),
                "W:W21,22,23,K30:B9,K10"
            );
        }
        assert_eq!("B:B:W5".parse::<Position>().unwrap().to_string(), "B:W5:B");
    }

    #[test]
    fn an_error_names_its_cause() {
        for (text, cause) in [
            ("", "side to move"),
            ("W21:B9", "side to move"),
            ("W:W21", "a B list"),
            ("W:W21:W22", "two lists of white"),
            ("W:W21:R9", "`R9` must start with W or B"),
            ("W:W31-50:B1-20", "`50` is not a square"),
            ("W:W23-21:B1", "runs backward"),
            ("W:W9:B8-10", "square 9 is listed twice"),
            (
                "W:W1:B5-17",
                "black has 13 pieces, and starts with 12; the white man on 1",
            ),
        ] {
            let error = text.parse::<Position>().unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
