//! The ids of the decisions in spec/checkers.md.

pub const SETUP: &str = "checkers.setup";
pub const FIRST_MOVE: &str = "checkers.first-move";
pub const TURNS: &str = "checkers.turns";
pub const MEN_STEP: &str = "checkers.men-step";
pub const KINGS: &str = "checkers.kings";
pub const MEN_CAPTURE: &str = "checkers.men-capture";
pub const FORCED_CAPTURE: &str = "checkers.forced-capture";
pub const CAPTURE_CHOICE: &str = "checkers.capture-choice";
pub const MULTI_JUMP: &str = "checkers.multi-jump";
pub const ROUND_TRIP: &str = "checkers.round-trip";
pub const CAPTURE_ROUTES: &str = "checkers.capture-routes";
pub const CROWNING: &str = "checkers.crowning";
pub const CROWNING_MID_CAPTURE: &str = "checkers.crowning-mid-capture";
pub const NO_MOVE: &str = "checkers.no-move";
pub const DRAW_MOVES: &str = "checkers.draw-moves";
pub const DRAW_COUNTING: &str = "checkers.draw-counting";
pub const DRAW_RESET: &str = "checkers.draw-reset";
pub const REPETITION: &str = "checkers.repetition";
pub const NOTATION: &str = "checkers.notation";

pub const BOTS_LEGAL: &str = "checkers.bots.legal";
pub const SEARCH: &str = "checkers.bots.search";
pub const NOVICE_DEPTH: &str = "checkers.bots.novice-depth";
pub const STRATEGIST_DEPTH: &str = "checkers.bots.strategist-depth";
pub const GRANDMASTER_DEPTH: &str = "checkers.bots.grandmaster-depth";
pub const MAN_VALUE: &str = "checkers.bots.man-value";
pub const KING_VALUE: &str = "checkers.bots.king-value";
pub const CENTRE: &str = "checkers.bots.centre";
pub const BACK_ROW: &str = "checkers.bots.back-row";
pub const MOBILITY: &str = "checkers.bots.mobility";
pub const NOISE: &str = "checkers.bots.noise";
pub const TIES: &str = "checkers.bots.ties";
pub const BOOK: &str = "checkers.bots.book";
pub const TIME_CAP: &str = "checkers.bots.time-cap-ms";
pub const NODE_BUDGET: &str = "checkers.bots.node-budget";
