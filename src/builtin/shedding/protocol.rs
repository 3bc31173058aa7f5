//! The `shedding.*` operations: their requests, the checks on them, and their replies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::bots::View;
use super::card::{Card, Cards, Move};
use super::file::Code;
use super::position::{Demand, Position, Reason, SheddingRules, Situation, Verdict};
use super::variant::Variant;
use crate::adapter::{Operation, op_of, parse_request, to_reply};
use crate::builtin::card_game::protocol as shared;
use crate::builtin::parts::check_seat;

pub const VALIDATE: &str = "shedding.validate";
pub const ACTION: &str = "shedding.action";
pub const DEAL: &str = "shedding.deal";
pub const LEGAL: &str = "shedding.legal";
pub const PLAY: &str = "shedding.play";
pub const VERDICT: &str = "shedding.verdict";
pub const SCORE: &str = "shedding.score";
pub const MOVE: &str = "shedding.move";

/// More than any run of stacked cards can reach, and far from an overflow.
const MOST_OWED: u32 = 1_000_000;

const PILES: &[&str] = &["stock", "discards"];

pub type LegalReply = shared::LegalReply<Move, Reason>;
pub type MoveRequest = shared::MoveRequest<View>;
pub type MoveReply = shared::MoveReply<Move>;

#[rustfmt::skip]
pub fn operations() -> Vec<Operation> {
    vec![
        Operation::new::<ValidateRequest, ValidateReply>(VALIDATE, "What is wrong with a variant."),
        Operation::new::<Under<ActionRequest>, ActionReply>(ACTION, "What a card does."),
        Operation::new::<Under<DealRequest>, Position>(DEAL, "Deals a deck that is already shuffled.").ordered(PILES),
        Operation::new::<Under<Situation>, LegalReply>(LEGAL, "The moves of a hand."),
        Operation::new::<Under<PlayRequest>, Position>(PLAY, "The position after a move.").ordered(PILES),
        Operation::new::<Under<VerdictRequest>, VerdictReply>(VERDICT, "Whether a hand can go on."),
        Operation::new::<Under<ScoreRequest>, ScoreReply>(SCORE, "The points of a finished hand."),
        Operation::new::<Under<MoveRequest>, MoveReply>(MOVE, "A bot's move."),
    ]
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`variant` must be a name or a mapping")]
pub enum VariantRef {
    /// A variant of the registry.
    Name(String),
    /// The contents of a variant file.
    Definition(Map<String, Value>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Under<Fields> {
    /// Left out, it is `macao`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<VariantRef>,
    #[serde(flatten)]
    pub fields: Fields,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ValidateRequest {
    /// The contents of a variant file.
    pub variant: Map<String, Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ValidateReply {
    /// One code for each error.
    pub errors: Vec<Code>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ActionRequest {
    pub card: Card,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ActionReply {
    /// `none`, `skip_turn`, `draw`, `change_color`, `reverse`, `play_again`, `take_all` or `clear_table`.
    pub action: String,
    /// The cards of a `draw`.
    #[serde(default)]
    pub count: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DealRequest {
    /// The top card first. It may be short of the whole deck.
    pub deck: Vec<Card>,
    pub players: usize,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlayRequest {
    /// What is empty, null, zero or false may be left out.
    pub position: Position,
    #[serde(rename = "move")]
    pub chosen: Move,
    /// If the move reshuffles the discards, their order afterwards. Left out, they keep their order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shuffled: Option<Vec<Card>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct VerdictRequest {
    pub position: Position,
    #[serde(default)]
    pub moves_played: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct VerdictReply {
    pub verdict: Verdict,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ScoreRequest {
    pub hands: Vec<Cards>,
    pub winner: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ScoreReply {
    pub points: Vec<u32>,
}

pub fn variant_of(request: &Value) -> Result<Option<VariantRef>, String> {
    parse_request(&request["variant"])
}

/// Puts `cards` in the order given, if that holds the same cards.
pub fn reorder(cards: &mut [Card], order: &[Card]) -> Result<(), String> {
    if Cards::gather(cards.iter().copied()) != Cards::gather(order.iter().copied()) {
        return Err(format!(
            "the reshuffle must list the discards, which are {cards:?}"
        ));
    }
    cards.copy_from_slice(order);
    Ok(())
}

pub fn check_situation(situation: &Situation, variant: &Variant) -> Result<(), String> {
    let Demand {
        top,
        owed,
        skipped,
        drawn,
        ..
    } = situation.demand;
    variant.check_cards(situation.hand.iter().chain(top))?;
    let dues = [owed > 0, skipped, drawn.is_some()];
    Err(if situation.hand.is_empty() {
        "a hand is empty, so play is over".into()
    } else if owed > MOST_OWED {
        format!("`owed` cannot pass {MOST_OWED}")
    } else if dues.iter().filter(|&&due| due).count() > 1 {
        "only one of `owed`, `skipped` and `drawn` can hold at a time".into()
    } else if drawn.is_some_and(|card| !situation.hand.contains(card)) {
        "the card `drawn` must be in the hand".into()
    } else {
        return Ok(());
    })
}

fn check_position(position: &Position, variant: &Variant) -> Result<(), String> {
    variant.check_players(position.players())?;
    variant.check_cards(position.cards())?;
    let Some(seat) = position.turn else {
        return Ok(());
    };
    check_seat(seat, position.players())?;
    if position.hands.iter().any(|hand| hand.is_empty()) {
        return Err("a hand is empty, so play is over".into());
    }
    check_situation(&position.situation(seat), variant)
}

pub fn legal_moves(
    rules: &dyn SheddingRules,
    variant: &Variant,
    situation: &Situation,
) -> Result<LegalReply, String> {
    check_situation(situation, variant)?;
    let mut moves = Vec::new();
    let reason = Some(rules.legal(situation, &mut moves));
    Ok(LegalReply { moves, reason })
}

/// The reply by these rules to any operation but `shedding.move` and `shedding.validate`.
pub fn answer(
    rules: &dyn SheddingRules,
    variant: &Variant,
    request: &Value,
) -> Result<Value, String> {
    Ok(match op_of(request) {
        ACTION => {
            let ActionRequest { card } = parse_request(request)?;
            variant.check_cards([card])?;
            let action = rules.action(card);
            to_reply(&ActionReply {
                action: action.name().into(),
                count: action.count(),
            })
        }
        DEAL => {
            let DealRequest { deck, players } = parse_request(request)?;
            variant.check_players(players)?;
            variant.check_cards(deck.iter().copied())?;
            let needed = players * variant.initial_cards[players] + 1;
            if deck.len() < needed {
                return Err(format!("the deal needs {needed} cards in `deck`"));
            }
            to_reply(&rules.deal(&deck, players))
        }
        LEGAL => to_reply(&legal_moves(rules, variant, &parse_request(request)?)?),
        PLAY => to_reply(&play(rules, variant, parse_request(request)?)?),
        VERDICT => {
            let VerdictRequest {
                position,
                moves_played,
            } = parse_request(request)?;
            check_position(&position, variant)?;
            let verdict = rules.verdict(&position, moves_played);
            to_reply(&VerdictReply { verdict })
        }
        SCORE => {
            let ScoreRequest { hands, winner } = parse_request(request)?;
            variant.check_players(hands.len())?;
            variant.check_cards(hands.iter().flat_map(|hand| hand.iter()))?;
            check_seat(winner.unwrap_or(0), hands.len())?;
            let points = rules.score(&hands, winner);
            to_reply(&ScoreReply { points })
        }
        other => return Err(format!("unknown operation `{other}`")),
    })
}

fn play(
    rules: &dyn SheddingRules,
    variant: &Variant,
    request: PlayRequest,
) -> Result<Position, String> {
    let PlayRequest {
        mut position,
        chosen,
        shuffled,
    } = request;
    check_position(&position, variant)?;
    let seat = position.turn.ok_or("`turn` must name the seat to move")?;
    let legal = legal_moves(rules, variant, &position.situation(seat))?;
    if !legal.moves.contains(&chosen) {
        return Err(format!("{chosen} is not a legal move"));
    }
    let mut outcome = Ok(());
    rules.play(&mut position, chosen, &mut |cards| {
        outcome = shuffled
            .as_ref()
            .map_or(Ok(()), |order| reorder(cards, order));
    });
    outcome.map(|()| position)
}
