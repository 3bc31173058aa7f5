//! The `escoba.*` operations: their requests, the checks on them, and their replies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bots::View;
use super::card::{Card, Cards, Move};
use super::position::{Deal, EscobaRules, MatchStatus, Opening, Position, Reason, Score};
use super::rules::RuleValues;
use crate::adapter::{Operation, op_of, parse_request, to_reply};
use crate::builtin::card_game::protocol as shared;
use crate::builtin::parts::check_seat;

pub const DEAL: &str = "escoba.deal";
pub const OPENING: &str = "escoba.opening";
pub const LEGAL: &str = "escoba.legal";
pub const PLAY: &str = "escoba.play";
pub const MODULI: &str = "escoba.moduli";
pub const RESIDUES: &str = "escoba.residues";
pub const SCORE: &str = "escoba.score";
pub const MATCH: &str = "escoba.match";
pub const MOVE: &str = "escoba.move";

/// No count or score in a request may pass this, so that no sum of them overflows.
const LARGEST_COUNT: u32 = 1_000_000;

pub type LegalReply = shared::LegalReply<Move, Reason>;
pub type MoveRequest = shared::MoveRequest<View>;
pub type MoveReply = shared::MoveReply<Move>;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::new::<DealRequest, Deal>(DEAL, "Deals a deck that is already shuffled.")
            .ordered(&["stock"]),
        Operation::new::<OpeningRequest, Opening>(
            OPENING,
            "Whether the opening table is an escoba, and whose.",
        ),
        Operation::new::<LegalRequest, LegalReply>(LEGAL, "The moves of a hand at a table."),
        Operation::new::<PlayRequest, Position>(PLAY, "The position after a move.")
            .ordered(&["stock"]),
        Operation::new::<Seats, ModuliReply>(MODULI, "The modulus of each seat."),
        Operation::new::<ResiduesRequest, ResiduesReply>(
            RESIDUES,
            "What counts of cards score modulo m.",
        ),
        Operation::new::<ScoreRequest, Score>(SCORE, "The points of a finished hand."),
        Operation::new::<MatchRequest, MatchStatus>(
            MATCH,
            "Whether a match is won, and who deals next.",
        ),
        Operation::new::<MoveRequest, MoveReply>(MOVE, "A bot's move."),
    ]
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Seats {
    pub players: usize,
    pub dealer: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DealRequest {
    /// The top card first. It may be short of forty.
    pub deck: Vec<Card>,
    #[serde(flatten)]
    pub seats: Seats,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OpeningRequest {
    pub table: Cards,
    #[serde(flatten)]
    pub seats: Seats,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct LegalRequest {
    pub hand: Cards,
    pub table: Cards,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlayRequest {
    /// `stock`, `piles` and `escobas` may be left out when they are empty.
    pub position: Position,
    #[serde(rename = "move")]
    pub chosen: Move,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ModuliReply {
    pub moduli: Vec<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ResiduesRequest {
    /// How many cards each seat took.
    pub counts: Vec<u32>,
    pub moduli: Vec<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ResiduesReply {
    pub points: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ScoreRequest {
    /// The cards that each seat took.
    pub piles: Vec<Cards>,
    /// By seat. Left out, nobody made one.
    #[serde(default)]
    pub escobas: Vec<u32>,
    /// By seat. Left out, they are those of a hand that the last seat dealt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moduli: Vec<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MatchRequest {
    /// By seat, with the hand that has just ended.
    pub score: Vec<u32>,
    /// With the hand that has just ended.
    pub hands_played: u32,
    /// Who dealt that hand.
    pub dealer: usize,
}

impl Seats {
    pub fn check(self, values: &RuleValues) -> Result<(), String> {
        values.check_players(self.players)?;
        check_seat(self.dealer, self.players)
    }
}

/// Wants one number for each seat, none under `least`.
pub fn check_by_seat(
    field: &str,
    numbers: &[u32],
    players: usize,
    least: u32,
) -> Result<(), String> {
    if numbers.len() != players
        || numbers
            .iter()
            .any(|number| !(least..=LARGEST_COUNT).contains(number))
    {
        return Err(format!(
            "`{field}` needs {players} numbers from {least} to {LARGEST_COUNT}, one for each seat"
        ));
    }
    Ok(())
}

pub fn legal_moves(
    rules: &dyn EscobaRules,
    hand: Cards,
    table: Cards,
) -> Result<LegalReply, String> {
    Cards::distinct(hand.iter().chain(table.iter()))?;
    let mut moves = Vec::new();
    let reason = Some(rules.legal(hand, table, &mut moves));
    moves.sort();
    Ok(LegalReply { moves, reason })
}

/// The reply by these rules to any operation but `escoba.move`.
pub fn answer(
    rules: &dyn EscobaRules,
    values: &RuleValues,
    request: &Value,
) -> Result<Value, String> {
    Ok(match op_of(request) {
        DEAL => {
            let DealRequest { deck, seats } = parse_request(request)?;
            seats.check(values)?;
            Cards::distinct(deck.iter().copied())?;
            to_reply(&rules.deal(&deck, seats.players, seats.dealer))
        }
        OPENING => {
            let OpeningRequest { table, seats } = parse_request(request)?;
            seats.check(values)?;
            to_reply(&rules.opening(table, seats.players, seats.dealer))
        }
        LEGAL => {
            let LegalRequest { hand, table } = parse_request(request)?;
            to_reply(&legal_moves(rules, hand, table)?)
        }
        PLAY => to_reply(&play(rules, values, parse_request(request)?)?),
        MODULI => {
            let seats: Seats = parse_request(request)?;
            seats.check(values)?;
            to_reply(&ModuliReply {
                moduli: rules.moduli(seats.players, seats.dealer).to_vec(),
            })
        }
        RESIDUES => {
            let ResiduesRequest { counts, moduli } = parse_request(request)?;
            check_by_seat("moduli", &moduli, counts.len(), 1)?;
            let points = counts
                .iter()
                .zip(moduli)
                .map(|(&count, m)| rules.residue(count, m));
            to_reply(&ResiduesReply {
                points: points.collect(),
            })
        }
        SCORE => to_reply(&score(rules, values, parse_request(request)?)?),
        MATCH => {
            let MatchRequest {
                score,
                hands_played,
                dealer,
            } = parse_request(request)?;
            Seats {
                players: score.len(),
                dealer,
            }
            .check(values)?;
            to_reply(&rules.standing(&score, hands_played, dealer))
        }
        other => return Err(format!("unknown operation `{other}`")),
    })
}

fn play(
    rules: &dyn EscobaRules,
    values: &RuleValues,
    request: PlayRequest,
) -> Result<Position, String> {
    let PlayRequest {
        mut position,
        chosen,
    } = request;
    let players = position.players();
    Seats {
        players,
        dealer: position.dealer,
    }
    .check(values)?;
    let seat = position.turn.ok_or("`turn` must name the seat to move")?;
    check_seat(seat, players)?;
    check_seat(position.last_capturer.unwrap_or(0), players)?;
    if position.piles.is_empty() {
        position.piles = vec![Cards::NONE; players];
    }
    if position.escobas.is_empty() {
        position.escobas = vec![0; players];
    }
    if position.piles.len() != players {
        return Err(format!("`piles` needs {players} lists, one for each seat"));
    }
    check_by_seat("escobas", &position.escobas, players, 0)?;
    Cards::distinct(position.cards())?;
    if !legal_moves(rules, position.hands[seat], position.table)?
        .moves
        .contains(&chosen)
    {
        return Err(format!("{chosen} is not a legal move"));
    }
    rules.play(&mut position, chosen);
    Ok(position)
}

fn score(
    rules: &dyn EscobaRules,
    values: &RuleValues,
    request: ScoreRequest,
) -> Result<Score, String> {
    let ScoreRequest {
        piles,
        mut escobas,
        mut moduli,
    } = request;
    let players = piles.len();
    values.check_players(players)?;
    Cards::distinct(piles.iter().flat_map(|pile| pile.iter()))?;
    if escobas.is_empty() {
        escobas = vec![0; players];
    }
    if moduli.is_empty() {
        moduli = rules.moduli(players, players - 1).to_vec();
    }
    check_by_seat("escobas", &escobas, players, 0)?;
    check_by_seat("moduli", &moduli, players, 1)?;
    Ok(rules.score(&piles, &escobas, &moduli))
}
