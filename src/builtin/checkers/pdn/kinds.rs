//! Tells the other kinds of draughts, which share PDN, from checkers.
//!
//! The numbers, boards, first sides and notations are those of the standard's `GameType` table.
//! Most files have no such tag. The guesses for them are ours, and none rests on one wrong move,
//! since that is what a replay is there to find.

use super::ENGLISH;
use crate::builtin::checkers::notation::Written;
use crate::builtin::checkers::reference::cell_of;

const KINDS: [(&str, &str); 14] = [
    ("0", "chess"),
    ("20", "international draughts"),
    ("22", "Italian draughts"),
    ("23", "pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts"),
    ("41", "Spantsiretti draughts"),
];

#[derive(Default)]
pub struct Clues {
    game_type: Option<String>,
    /// A kind that another tag names.
    named: Option<&'static str>,
    has_position: bool,
    moves: usize,
    /// The squares of the first move, where they are numbers.
    opening: Option<(u8, u8)>,
    white_opens: bool,
    /// Bit `n` is for square `n`, past 32.
    far_squares: u128,
    lettered: bool,
    colon: bool,
    /// Moves along a diagonal that no step or series of jumps can make.
    flights: usize,
}

fn numbers(text: &str) -> impl Iterator<Item = u8> {
    let words = text.split(|letter: char| !letter.is_ascii_digit());
    words.filter_map(|word| word.parse().ok())
}

impl Clues {
    /// Only what holds for the whole game.
    pub fn of_tags(&self) -> Self {
        Self {
            game_type: self.game_type.clone(),
            named: self.named,
            ..Self::default()
        }
    }

    pub fn note_tag(&mut self, name: &str, value: &str) {
        let value = value.to_lowercase();
        let mut kinds = KINDS[1..].iter().map(|&(_, kind)| kind);
        let named = match name.to_lowercase().as_str() {
            "gametype" if !value.is_empty() && value != "?" => {
                let number = value.split(',').next().unwrap_or_default();
                self.game_type = Some(number.trim().to_owned());
                None
            }
            "variant" => {
                kinds.find(|kind| kind.to_lowercase().split(' ').next() == value.split(' ').next())
            }
            "event" => kinds.find(|kind| value.contains(&kind.to_lowercase())),
            _ => None,
        };
        self.named = self.named.or(named);
    }

    pub fn note_position(&mut self, fen: &str) {
        self.has_position = true;
        let lists = fen
            .split(':')
            .filter(|field| field.trim().starts_with(['W', 'B', 'w', 'b']));
        lists.for_each(|list| self.note_squares(list));
    }

    fn note_squares(&mut self, text: &str) {
        for square in numbers(text).filter(|square| (33..=72).contains(square)) {
            self.far_squares |= 1 << square;
        }
    }

    pub fn note_move(&mut self, text: &str, written: Option<&Written>) {
        self.note_squares(text);
        self.lettered |= text.starts_with(char::is_alphabetic);
        self.colon |= text.contains(':');
        let squares = written.map_or(&[][..], |written| &written.squares);
        if self.moves == 0 && !self.has_position {
            self.opening = numbers(text).next().zip(numbers(text).last());
            self.white_opens = matches!(squares, [from, to]
                if (21..=24).contains(&from.number()) && (17..=20).contains(&to.number()));
        }
        self.moves += 1;
        if let &[from, to] = squares {
            let (from, to) = (cell_of(from), cell_of(to));
            let (down, across) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
            self.flights += usize::from(down == across && down > 1 && down % 2 == 1);
        }
    }

    /// Why the game is refused, if its `GameType` is not that of checkers.
    pub fn declared_kind(&self) -> Option<String> {
        let number = self
            .game_type
            .as_deref()
            .filter(|&number| number != ENGLISH)?;
        let kind = KINDS.iter().find(|(known, _)| *known == number);
        let kind = kind.map_or("another kind of draughts", |&(_, kind)| kind);
        Some(format!(
            "GameType {number} is {kind}: checkers is {ENGLISH}"
        ))
    }

    pub fn resemblance(&self) -> Option<String> {
        let (kind, sign) = self.guess().filter(|_| self.game_type.is_none())?;
        Some(format!(
            "this looks like {kind}, since {sign}. If it is checkers, add [GameType \"{ENGLISH}\"]"
        ))
    }

    fn guess(&self) -> Option<(&'static str, &'static str)> {
        let is_large = self.far_squares.count_ones() > 1;
        let ten_by_ten = "international draughts, on 10 by 10 squares";
        Some(match self.named {
            Some(kind) => (kind, "a tag says so"),
            None if is_large && self.far_squares >> 51 != 0 => (
                "Canadian draughts, on 12 by 12 squares",
                "it has squares past 50",
            ),
            None if is_large => (ten_by_ten, "it has squares past 32"),
            None if matches!(self.opening, Some((31..=35, 26..=30))) => {
                (ten_by_ten, "it opens as that game does")
            }
            None if self.lettered && self.colon => (
                "Russian draughts",
                "its squares have letters and its captures a colon",
            ),
            None if self.lettered && self.white_opens => (
                "Russian, Brazilian or Czech draughts",
                "its squares have letters and White moves first",
            ),
            None if self.white_opens && self.moves > 1 => (
                "Italian draughts",
                "its squares have numbers and White moves first",
            ),
            None if self.flights > 1 => (
                "a game with flying kings, such as pool checkers or Spanish draughts",
                "pieces move far along a diagonal",
            ),
            None => return None,
        })
    }
}
