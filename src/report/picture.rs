//! Cards and boards drawn with plain characters.

use crate::play::language::{Language, say};
use crate::play::{Board, Face, Picture, Square};

/// Each row of cards as a label and its text. `(1o)` may not be played, and `3c*` stands out.
pub fn rows(picture: &Picture, language: Language) -> Vec<(String, String)> {
    let cards = |cards: &[Face]| match cards {
        [] => "-".to_owned(),
        _ => cards.iter().map(card).collect::<Vec<_>>().join(" "),
    };
    picture
        .rows
        .iter()
        .map(|row| (say(language, &row.label), cards(&row.cards)))
        .collect()
}

fn card(face: &Face) -> String {
    let mark = if face.marked { "*" } else { "" };
    if face.dimmed {
        format!("({}{mark})", face.notation)
    } else {
        format!("{}{mark}", face.notation)
    }
}

/// Each rank of the board, with the names of its squares to the right.
pub fn ranks(board: &Board) -> Vec<String> {
    let piece = |square: &Square| {
        let empty = if square.dark { '.' } else { ' ' };
        let mark = if square.marked { '*' } else { ' ' };
        format!("{}{mark}", square.piece.unwrap_or(empty))
    };
    let name = |square: &Square| format!("{:>2}", square.name.as_deref().unwrap_or(""));
    board
        .squares
        .chunks(board.width.max(1))
        .map(|rank| {
            let pieces: String = rank.iter().map(piece).collect();
            let names: String = rank.iter().map(name).collect();
            format!("| {pieces}|   {names}")
        })
        .collect()
}
