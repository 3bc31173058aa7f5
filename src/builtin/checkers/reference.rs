//! The document, read plainly: an eight by eight grid, and one function for each rule.
//!
//! This referees the engine, so it shares no rule code with it, and clarity comes before speed.

use super::board::{Position, Side, Square, Squares};
use super::notation::Written;
use super::outcome::Outcome;
use super::rules::RuleValues;

/// A row and a column, each from 0 to 7. Row 0 is Black's back row.
pub type Cell = (i8, i8);

const DIAGONALS: [(i8, i8); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    pub king: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Grid([[Option<Piece>; 8]; 8]);

impl Grid {
    fn get(&self, (row, column): Cell) -> Option<Piece> {
        *self.0.get(row as usize)?.get(column as usize)?
    }

    fn set(&mut self, (row, column): Cell, piece: Option<Piece>) {
        self.0[row as usize][column as usize] = piece;
    }

    fn is_vacant(&self, cell: Cell) -> bool {
        (0..8).contains(&cell.0) && (0..8).contains(&cell.1) && self.get(cell).is_none()
    }

    fn pieces(&self) -> impl Iterator<Item = (Cell, Piece)> {
        (0..32)
            .map(nth_cell)
            .filter_map(|cell| Some((cell, self.get(cell)?)))
    }
}

fn nth_cell(index: i8) -> Cell {
    let row = index / 4;
    (row, 2 * (index % 4) + (row + 1) % 2)
}

pub fn cell_of(square: Square) -> Cell {
    nth_cell(square.number() as i8 - 1)
}

pub fn square_of((row, column): Cell) -> Square {
    Square::numbered((4 * row + column / 2 + 1) as u8).expect("a cell on the board")
}

/// The change of row with which a man of this side advances.
pub fn forward(side: Side) -> i8 {
    if side == Side::Black { 1 } else { -1 }
}

pub fn far_row(side: Side) -> i8 {
    if side == Side::Black { 7 } else { 0 }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    /// Every square that the piece stands on, from first to last.
    pub route: Vec<Square>,
    pub taken: Vec<Square>,
    pub crowns: bool,
}

impl Play {
    pub fn start(&self) -> Square {
        self.route[0]
    }

    pub fn end(&self) -> Square {
        self.route[self.route.len() - 1]
    }

    pub fn is_capture(&self) -> bool {
        !self.taken.is_empty()
    }

    pub fn same_effect(&self, other: &Play) -> bool {
        (self.start(), self.end(), self.taken.len())
            == (other.start(), other.end(), other.taken.len())
            && self.taken.iter().all(|square| other.taken.contains(square))
    }

    pub fn written(&self) -> Written {
        Written {
            squares: self.route.clone(),
            marked_as_capture: self.is_capture(),
        }
    }
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Reference {
    pub rules: RuleValues,
    pub turn: Side,
    /// Single moves since the count toward a draw last restarted.
    pub quiet: u32,
    grid: Grid,
    history: Vec<(Grid, Side)>,
}

impl Reference {
    pub fn start(rules: RuleValues) -> Reference {
        let mut grid = Grid::default();
        for cell in (0..32).map(nth_cell) {
            let side = match cell.0 {
                0..=2 => Some(Side::Black),
                5..=7 => Some(Side::White),
                _ => None,
            };
            grid.set(cell, side.map(|side| Piece { side, king: false }));
        }
        Reference {
            rules,
            turn: rules.first,
            quiet: 0,
            grid,
            history: Vec::new(),
        }
    }

    pub fn at(rules: RuleValues, position: &Position, quiet: u32) -> Reference {
        let mut grid = Grid::default();
        for side in Side::BOTH {
            for square in position.pieces(side) {
                grid.set(
                    cell_of(square),
                    Some(Piece {
                        side,
                        king: position.kings.has(square),
                    }),
                );
            }
        }
        Reference {
            rules,
            turn: position.turn,
            quiet,
            grid,
            history: Vec::new(),
        }
    }

    pub fn position(&self) -> Position {
        let mut sides = [Squares::NONE; 2];
        let mut kings = Squares::NONE;
        for (cell, piece) in self.grid.pieces() {
            let square = square_of(cell).alone();
            sides[piece.side.seat()] = sides[piece.side.seat()] | square;
            if piece.king {
                kings |= square;
            }
        }
        Position::new(self.turn, sides[0], sides[1], kings)
    }

    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.grid.get(cell_of(square))
    }

    fn own_pieces(&self) -> impl Iterator<Item = (Cell, Piece)> {
        self.grid
            .pieces()
            .filter(|(_, piece)| piece.side == self.turn)
    }

    pub fn legal(&self) -> Vec<Play> {
        let mut captures = self.captures();
        if self.rules.moves.longest_capture {
            let most = captures.iter().map(|play| play.taken.len()).max();
            captures.retain(|play| Some(play.taken.len()) == most);
        }
        let mut legal: Vec<Play> = Vec::new();
        for capture in captures {
            if !(self.rules.moves.merge_routes
                && legal.iter().any(|kept| kept.same_effect(&capture)))
            {
                legal.push(capture);
            }
        }
        if !self.is_forced(&legal) {
            legal.extend(self.steps());
        }
        legal
    }

    pub fn is_forced(&self, legal: &[Play]) -> bool {
        self.rules.moves.forced_capture && legal.iter().any(Play::is_capture)
    }

    /// Every step, as if no capture were waiting.
    pub fn steps(&self) -> Vec<Play> {
        let mut steps = Vec::new();
        for (from, piece) in self.own_pieces() {
            for (down, across) in DIAGONALS {
                let to = (from.0 + down, from.1 + across);
                if (piece.king || down == forward(piece.side)) && self.grid.is_vacant(to) {
                    steps.push(Play {
                        route: vec![square_of(from), square_of(to)],
                        taken: Vec::new(),
                        crowns: !piece.king && to.0 == far_row(piece.side),
                    });
                }
            }
        }
        steps
    }

    /// Every finished capture, by every route, in rising order of its squares.
    pub fn captures(&self) -> Vec<Play> {
        let mut found = Vec::new();
        for (from, piece) in self.own_pieces() {
            if self.jumps(&self.grid, from, piece).next().is_some() {
                let mut lifted = self.grid;
                lifted.set(from, None);
                let standing = Play {
                    route: vec![square_of(from)],
                    taken: Vec::new(),
                    crowns: false,
                };
                self.finish_capture(&lifted, piece, standing, &mut found);
            }
        }
        found
    }

    /// The single jumps of a piece, each as the cell jumped over and the cell landed on.
    fn jumps(&self, grid: &Grid, from: Cell, piece: Piece) -> impl Iterator<Item = (Cell, Cell)> {
        let any_way = piece.king || self.rules.moves.men_capture_backward;
        DIAGONALS.into_iter().filter_map(move |(down, across)| {
            let over = (from.0 + down, from.1 + across);
            let landing = (over.0 + down, over.1 + across);
            let possible = (any_way || down == forward(piece.side))
                && grid.get(over).is_some_and(|prey| prey.side != piece.side)
                && grid.is_vacant(landing);
            possible.then_some((over, landing))
        })
    }

    /// `grid` holds neither the piece that is jumping nor those that it has taken.
    fn finish_capture(&self, grid: &Grid, piece: Piece, so_far: Play, found: &mut Vec<Play>) {
        let jumps: Vec<_> = self.jumps(grid, cell_of(so_far.end()), piece).collect();
        if jumps.is_empty() || (so_far.crowns && self.rules.moves.crowning_ends_move) {
            return found.push(so_far);
        }
        for (over, landing) in jumps {
            let mut grid = *grid;
            grid.set(over, None);
            let mut longer = so_far.clone();
            longer.route.push(square_of(landing));
            longer.taken.push(square_of(over));
            longer.crowns |= !piece.king && landing.0 == far_row(piece.side);
            let king = piece.king || longer.crowns;
            self.finish_capture(&grid, Piece { king, ..piece }, longer, found);
        }
    }

    /// Makes one of the legal moves.
    pub fn play(&mut self, play: &Play) {
        self.history.push((self.grid, self.turn));
        let was_king = self.piece_on(play.start()).is_some_and(|piece| piece.king);
        for &square in play.taken.iter().chain([&play.start()]) {
            self.grid.set(cell_of(square), None);
        }
        self.grid.set(
            cell_of(play.end()),
            Some(Piece {
                side: self.turn,
                king: was_king || play.crowns,
            }),
        );

        let progress = if self.rules.draws.any_man_move_resets {
            !was_king
        } else {
            play.crowns
        };
        self.quiet = if play.is_capture() || progress {
            0
        } else {
            self.quiet.saturating_add(1)
        };
        self.turn = !self.turn;
    }

    /// `None` while the game goes on. `legal` is the answer of [`Reference::legal`].
    pub fn outcome(&self, legal: &[Play]) -> Option<Outcome> {
        let draws = &self.rules.draws;
        let times_before = || {
            self.history
                .iter()
                .filter(|seen| **seen == (self.grid, self.turn))
                .count()
        };
        if self.own_pieces().next().is_none() {
            Some(Outcome::TookAll(!self.turn))
        } else if legal.is_empty() {
            Some(Outcome::Blocked(!self.turn))
        } else if self.quiet / 2 >= draws.moves_each {
            Some(Outcome::QuietMoves)
        } else if draws.third_repetition && times_before() + 1 >= 3 {
            Some(Outcome::Repetition)
        } else {
            None
        }
    }
}
