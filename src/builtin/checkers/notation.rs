//! Squares and moves as people and programs write them.

use std::fmt;
use std::str::FromStr;

use super::board::Square;
use super::engine::Move;
use crate::builtin::spanish::json_as_text;

/// A side has twelve pieces, so no capture can name more squares than this.
const MAX_SQUARES: usize = 13;

pub const STEP_MARKS: [char; 3] = ['-', '–', '−'];
pub const CAPTURE_MARKS: [char; 4] = ['x', 'X', '×', ':'];

/// Reads `9`, `09`, or `b6` as on a chessboard with White at the bottom.
pub fn square(text: &str) -> Result<Square, String> {
    let number = match text.trim().to_ascii_lowercase().as_bytes() {
        &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] => {
            let (column, row) = (file - b'a', b'8' - rank);
            ((row + column) % 2 == 1).then_some(4 * row + column / 2 + 1)
        }
        [b'0'..=b'9', ..] => text.trim().parse().ok(),
        _ => None,
    };
    number
        .and_then(Square::numbered)
        .ok_or_else(|| format!("`{text}` is not a square: they are numbered 1 to 32"))
}

/// A move as it was written, which may be illegal, or give only the ends of a capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// At least two.
    pub squares: Vec<Square>,
    /// It was written with `x`. Real files do that to plain steps too, so this decides nothing.
    pub marked_as_capture: bool,
}

impl Written {
    /// Whether `route` starts and ends as written, and passes any other written squares in order.
    pub fn abbreviates(&self, route: &[Square]) -> bool {
        let mut rest = route.iter();
        self.squares.first() == route.first()
            && self.squares.last() == route.last()
            && self
                .squares
                .iter()
                .all(|square| rest.any(|passed| passed == square))
    }
}

impl From<&Move> for Written {
    fn from(played: &Move) -> Written {
        Written {
            squares: played.route(),
            marked_as_capture: played.is_capture(),
        }
    }
}

impl FromStr for Written {
    type Err = String;

    fn from_str(text: &str) -> Result<Written, String> {
        let names = text.split(|mark| STEP_MARKS.contains(&mark) || CAPTURE_MARKS.contains(&mark));
        if !(2..=MAX_SQUARES).contains(&names.clone().count()) {
            return Err(format!("`{text}` is not a move such as 11-15 or 10x19x26"));
        }
        let squares = names
            .map(square)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|cause| format!("in the move `{text}`, {cause}"))?;
        Ok(Written {
            marked_as_capture: squares.len() > 2 || text.contains(CAPTURE_MARKS),
            squares,
        })
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.marked_as_capture { 'x' } else { '-' };
        write!(f, "{}", self.squares[0])?;
        self.squares[1..]
            .iter()
            .try_for_each(|square| write!(f, "{mark}{square}"))
    }
}

json_as_text!(Written, "CheckersMove", {
    "description": "A step such as 11-15, or a capture with every landing square such as 10x19x26.",
    "type": "string",
    "pattern": "^[0-9]{1,2}([-x][0-9]{1,2})+$",
});

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(text: &str) -> Result<String, String> {
        text.parse::<Written>().map(|written| written.to_string())
    }

    #[test]
    fn every_spelling_gives_the_same_move() {
        for text in ["9-14", "09-14", " 9 - 14 ", "9–14", "b6-c5", "B6-C5"] {
            assert_eq!(tidy(text).unwrap(), "9-14", "{text}");
        }
        for text in ["10x19x26", "10X19X26", "10×19×26", "10:19:26", "10-19-26"] {
            assert_eq!(tidy(text).unwrap(), "10x19x26", "{text}");
        }
    }

    #[test]
    fn what_is_not_a_move_is_refused() {
        for text in [
            "",
            "9",
            "9-",
            "0-1",
            "32-33",
            "a2-b3",
            "9-+14",
            "9-270",
            &"1x".repeat(14),
        ] {
            assert!(tidy(text).is_err(), "{text}");
        }
    }
}
