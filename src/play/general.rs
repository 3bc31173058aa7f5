//! What can be asked of any game, knowing none of its rules.

use serde::{Deserialize, Serialize};

/// The fault of a game that passes its bound on length.
pub const ENDLESS: &str = "endless";

/// The fault of a difference after a move that the server made and did not tell. Any other
/// difference says more, since that move was only guessed.
pub const GUESSED: &str = "after-timer";

/// Each is named by its id in reports and known-failures files, as a decision is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum GeneralCheck {
    AcceptsLegal,
    RefusesIllegal,
    BotIsLegal,
    Ends,
    KeepsSecrets,
    SameSeed,
    LoadsPosition,
    SeatExists,
    Reference,
    /// Only a replayed file can fail this one.
    Record,
    /// Only a live table has these two.
    TimerMoves,
    Resumes,
}

impl GeneralCheck {
    pub const ALL: [Self; 12] = [
        Self::AcceptsLegal,
        Self::RefusesIllegal,
        Self::BotIsLegal,
        Self::Ends,
        Self::KeepsSecrets,
        Self::SameSeed,
        Self::LoadsPosition,
        Self::SeatExists,
        Self::Reference,
        Self::Record,
        Self::TimerMoves,
        Self::Resumes,
    ];

    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|check| check.id() == id)
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::AcceptsLegal => "game.accepts-legal",
            Self::RefusesIllegal => "game.refuses-illegal",
            Self::BotIsLegal => "game.bot-is-legal",
            Self::Ends => "game.ends",
            Self::KeepsSecrets => "game.keeps-secrets",
            Self::SameSeed => "game.same-seed",
            Self::LoadsPosition => "game.loads-position",
            Self::SeatExists => "game.seat-exists",
            Self::Reference => "game.reference",
            Self::Record => "game.record",
            Self::TimerMoves => "game.timer-moves",
            Self::Resumes => "game.resumes",
        }
    }

    pub fn rule(self) -> &'static str {
        match self {
            Self::AcceptsLegal => {
                "A move listed as legal is accepted, and so is every question about a state that the engine gave."
            }
            Self::RefusesIllegal => {
                "A move that is not listed as legal is refused, and leaves the game as it was."
            }
            Self::BotIsLegal => "The bot's move is legal.",
            Self::Ends => "Every game ends, and has a result then and no sooner.",
            Self::KeepsSecrets => "A view holds nothing that is hidden from its viewer.",
            Self::SameSeed => {
                "The same seed and moves give the same game in another process, whatever that process played before."
            }
            Self::LoadsPosition => {
                "Started from a position, the engine gives that position and its moves back."
            }
            Self::SeatExists => "The seat on turn is one of the game's seats.",
            Self::Reference => {
                "The engine and the reference agree on the seat, the legal moves, the position and the result."
            }
            Self::Record => "A record's moves are legal, and lead to its result.",
            Self::TimerMoves => {
                "When a player's time runs out, the server makes a legal move for them."
            }
            Self::Resumes => "A player who drops and returns is told the same game.",
        }
    }

    /// What is counted each time that the check is made.
    pub fn unit(self) -> &'static str {
        match self {
            Self::AcceptsLegal | Self::RefusesIllegal | Self::BotIsLegal | Self::TimerMoves => {
                "move"
            }
            Self::Resumes => "return",
            Self::LoadsPosition | Self::SeatExists | Self::Reference => "position",
            Self::KeepsSecrets => "view",
            Self::Ends | Self::SameSeed | Self::Record => "game",
        }
    }

    /// What it takes for the check to be made.
    pub fn needs(self) -> &'static str {
        match self {
            Self::BotIsLegal => "a bot",
            Self::LoadsPosition => "an engine that can start from a position",
            Self::KeepsSecrets => "a view, and a `rule.view` or something in `hidden`",
            Self::RefusesIllegal => {
                "an engine that checks its moves, and a move that is legal in one position and not in another"
            }
            Self::Ends | Self::SameSeed => "a game that is played to its end",
            _ => "a game with at least one move",
        }
    }
}

impl From<GeneralCheck> for &str {
    fn from(check: GeneralCheck) -> Self {
        check.id()
    }
}

impl TryFrom<String> for GeneralCheck {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        Self::named(&id).ok_or_else(|| format!("`{id}` is not a general check"))
    }
}
