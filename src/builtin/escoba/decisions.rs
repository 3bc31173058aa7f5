//! The ids of the decisions of spec/escoba.md.

pub const PLAYERS: &str = "escoba.players";
pub const FIGURES: &str = "escoba.figures";
pub const HAND_SIZE: &str = "escoba.deal.hand";
pub const TABLE_SIZE: &str = "escoba.deal.table";
pub const DEAL_AGAIN: &str = "escoba.deal.again";
pub const OPENING: &str = "escoba.opening.escobas";
pub const OPENING_TAKER: &str = "escoba.opening.taker";
pub const TURN: &str = "escoba.turn";
pub const SUM: &str = "escoba.capture.sum";
pub const COMPULSORY: &str = "escoba.capture.compulsory";
pub const SWEEP: &str = "escoba.sweep";
pub const LAST_CARDS: &str = "escoba.last-cards";
pub const CARDS: &str = "escoba.score.cards";
pub const OROS: &str = "escoba.score.oros";
pub const SEVENS: &str = "escoba.score.sevens";
pub const SEVEN_OF_OROS: &str = "escoba.score.seven-of-oros";
pub const ESCOBAS: &str = "escoba.score.escobas";
pub const TIES: &str = "escoba.score.ties";
pub const MODULI: &str = "escoba.zm.moduli";
pub const RESIDUE: &str = "escoba.zm.residue";
pub const ROTATION: &str = "escoba.match.rotation";
pub const MATCH_LENGTH: &str = "escoba.match.length";
pub const TARGET: &str = "escoba.match.target";
pub const MATCH_TIE: &str = "escoba.match.tie";
pub const BOTS: &str = "escoba.bots";
