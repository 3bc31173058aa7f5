//! A position as a report draws it: rows of cards, a board, or both.

use super::Phrase;

#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub rows: Vec<Row>,
    pub board: Option<Board>,
}

/// A labelled group of cards, such as a hand or a trick.
#[derive(Clone, Debug)]
pub struct Row {
    pub label: Phrase,
    pub cards: Vec<Face>,
}

#[derive(Clone, Debug)]
pub struct Face {
    /// The card as requests write it, such as `12e`.
    pub notation: String,
    /// What is printed in the corner, such as `12`.
    pub rank: String,
    /// `oros`, `copas`, `espadas`, `bastos`, `hearts`, `diamonds`, `clubs`, `spades`, a colour
    /// (`red`, `green`, `blue`, `yellow`), or empty.
    pub suit: &'static str,
    /// The card may not be played now.
    pub dimmed: bool,
    /// The card stands out, such as the winner of a trick.
    pub marked: bool,
}

#[derive(Clone, Debug)]
pub struct Board {
    pub width: usize,
    /// Row by row, from the top left.
    pub squares: Vec<Square>,
}

#[derive(Clone, Debug, Default)]
pub struct Square {
    pub dark: bool,
    /// The square's name in the game's notation, if pieces can stand on it.
    pub name: Option<String>,
    /// `b` or `w` for a dark or light man, `B` or `W` for a king. On a light square, any letter.
    pub piece: Option<char>,
    pub marked: bool,
}
