//! The one move generator. Bots, perft and the adapter all take their moves from it.

use super::{Engine, Move};
use crate::builtin::checkers::board::{Direction, Position, Side, Squares};

/// The legal moves of a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legal {
    pub moves: Vec<Move>,
    /// A capture must be made, so `moves` holds nothing else.
    pub forced: bool,
}

impl Engine {
    pub fn legal(&self, position: &Position) -> Legal {
        let mut moves = Vec::with_capacity(16);
        let forced = self.generate(position, &mut moves);
        Legal { moves, forced }
    }

    #[inline]
    pub fn can_move(&self, position: &Position) -> bool {
        let mut can_step = false;
        self.each_step(position, |_| can_step = true);
        can_step || self.jumpers(position).any()
    }

    /// Appends the legal moves to `moves`, and says whether a capture is forced.
    ///
    /// A search passes one list down the whole tree, and so allocates nothing per position.
    pub fn generate(&self, position: &Position, moves: &mut Vec<Move>) -> bool {
        let first = moves.len();
        self.each_capture(position, &mut |capture| moves.push(capture));
        let can_capture = moves.len() > first;
        if can_capture && (self.rules.longest_capture || self.rules.merge_routes) {
            self.narrow_captures(moves, first);
        }
        let forced = can_capture && self.rules.forced_capture;
        if !forced {
            self.each_step(position, |step| moves.push(step));
            if self.planted.flying_king {
                flights(position, moves);
            }
        }
        forced
    }

    #[inline(always)]
    pub(super) fn each_step(&self, position: &Position, mut visit: impl FnMut(Move)) {
        self.each_step_along(position, Direction::UpLeft, &mut visit);
        self.each_step_along(position, Direction::UpRight, &mut visit);
        self.each_step_along(position, Direction::DownLeft, &mut visit);
        self.each_step_along(position, Direction::DownRight, &mut visit);
    }

    #[inline(always)]
    fn each_step_along(
        &self,
        position: &Position,
        direction: Direction,
        visit: &mut impl FnMut(Move),
    ) {
        let crowning_row = (!position.turn).back_row();
        let steppers = heading(position, direction, self.planted.man_steps_back);
        for to in position.vacant().next_to(steppers, direction) {
            let from = to.next(direction.reversed());
            visit(Move::step(
                from,
                to,
                crowning_row.has(to) & !position.kings.has(from),
            ));
        }
    }

    /// Visits every finished capture, in rising order of its squares.
    #[inline(always)]
    pub(super) fn each_capture(&self, position: &Position, visit: &mut impl FnMut(Move)) {
        for from in self.jumpers(position) {
            let king = position.kings.has(from);
            let mut landings = position.vacant();
            if !self.planted.origin_blocks {
                landings |= from.alone();
            }
            let mut prey = position.other;
            if self.planted.man_spares_king && !king {
                prey -= position.kings;
            }
            let chase = Chase {
                engine: self,
                side: position.turn,
                king,
                prey,
                landings,
            };
            let standing = Move::step(from, from, false);
            chase.extend(standing, chase.ways_on(&standing), visit);
        }
    }

    /// The pieces that have a first jump.
    #[inline(always)]
    pub(super) fn jumpers(&self, position: &Position) -> Squares {
        let along = |direction: Direction| {
            heading(position, direction, self.rules.men_capture_backward)
                & takeoffs(position, direction)
        };
        along(Direction::UpLeft)
            | along(Direction::UpRight)
            | along(Direction::DownLeft)
            | along(Direction::DownRight)
    }

    /// Applies the rules that choose among captures to `moves[first..]`.
    fn narrow_captures(&self, moves: &mut Vec<Move>, first: usize) {
        let captures = moves.split_off(first);
        let most = captures.iter().map(Move::jumps).max();
        for capture in captures {
            let too_short = self.rules.longest_capture && Some(capture.jumps()) < most;
            let repeated = self.rules.merge_routes
                && moves[first..].iter().any(|kept| kept.same_effect(&capture));
            if !too_short && !repeated {
                moves.push(capture);
            }
        }
    }
}

/// The squares with an opposing piece next to them along `direction`, and a vacant square beyond.
#[inline(always)]
pub(super) fn takeoffs(position: &Position, direction: Direction) -> Squares {
    let back = direction.reversed();
    Squares::ALL.next_to(position.other.next_to(position.vacant(), back), back)
}

/// The mover's pieces that may go along `direction`.
#[inline(always)]
fn heading(position: &Position, direction: Direction, men_go_back: bool) -> Squares {
    if men_go_back || direction.is_forward_for(position.turn) {
        position.own
    } else {
        position.own & position.kings
    }
}

/// One piece's search for captures.
struct Chase<'a> {
    engine: &'a Engine,
    side: Side,
    king: bool,
    prey: Squares,
    landings: Squares,
}

impl Chase<'_> {
    /// The directions in which the piece can jump after `so_far`: one bit each, in their order.
    #[inline(always)]
    fn ways_on(&self, so_far: &Move) -> u32 {
        let any_way = self.king | so_far.crowns | self.engine.rules.men_capture_backward;
        let prey = self.prey - so_far.captured;
        let mut ways = 0;
        for direction in Direction::ALL {
            let landing = self
                .landings
                .next_to(prey.next_to(so_far.to.alone(), direction), direction);
            let open = landing.any() & (any_way | direction.is_forward_for(self.side));
            ways |= u32::from(open) << direction as u32;
        }
        ways
    }

    /// Follows each of `ways` to the end of the capture.
    fn extend(&self, so_far: Move, mut ways: u32, visit: &mut impl FnMut(Move)) {
        while ways != 0 {
            let mut longer = so_far.then_jump(Direction::ALL[ways.trailing_zeros() as usize % 4]);
            ways &= ways - 1;
            longer.crowns |= !self.king & (!self.side).back_row().has(longer.to);
            let halted = (longer.crowns & self.engine.rules.crowning_ends_move)
                | self.engine.planted.single_jump;
            let ways_on = if halted { 0 } else { self.ways_on(&longer) };
            if ways_on == 0 || self.engine.planted.chain_may_stop {
                visit(longer);
            }
            if ways_on != 0 {
                self.extend(longer, ways_on, visit);
            }
        }
    }
}

/// The long king moves that the fault `flying-king` allows.
fn flights(position: &Position, moves: &mut Vec<Move>) {
    for from in position.own & position.kings {
        for direction in Direction::ALL {
            let beyond = |at: &Squares| {
                Some(position.vacant().next_to(*at, direction)).filter(|next| next.any())
            };
            let line = std::iter::successors(Some(from.alone()), beyond);
            moves.extend(line.skip(2).flatten().map(|to| Move::step(from, to, false)));
        }
    }
}
