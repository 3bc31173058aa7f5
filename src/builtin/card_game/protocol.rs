//! The operations `NAME.legal` and `NAME.move`.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::adapter::{parse_request, to_reply};
use crate::base::{Dice, Seed};
use crate::builtin::parts;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LegalReply<Move, Reason> {
    pub moves: Vec<Move>,
    /// Compared only when given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveRequest<View> {
    pub view: View,
    #[serde(default)]
    pub seed: Seed,
    /// One of the bots that `hello` listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveReply<Move> {
    #[serde(rename = "move")]
    pub chosen: Move,
}

/// The reply to `NAME.move`. `choose` gets the bot's place among `bots`.
pub fn bot_reply<View: DeserializeOwned, Move: Serialize>(
    request: &Value,
    bots: &[&str],
    choose: impl FnOnce(usize, &View, &mut Dice) -> Result<Move, String>,
) -> Result<Value, String> {
    let MoveRequest { view, seed, bot } = parse_request(request)?;
    let bot = parts::bot_index(bots, bot.as_deref())?;
    let chosen = choose(bot, &view, &mut Dice::new(seed.0))?;
    Ok(to_reply(&MoveReply { chosen }))
}
