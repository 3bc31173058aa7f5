//! Follows the game of a scenario or a crowd by the rule code, so that a step can make a legal move.
//! Other steps may have done anything meanwhile, so the frames are explained batch by batch.

use std::sync::Arc;

use serde_json::{Value, json};

use super::super::outcome::Stop;
use super::super::script::TableSetting;
use super::network::Network;
use crate::base::error::Error;
use crate::code::table::{Cause, Followed, Sense, Turn};
use crate::code::{CodeError, Machine, Script, moves, show_differences};
use crate::spec::Values;

/// The document's code, and the values of the run.
pub type TableCode = (Arc<Script>, Values);

impl From<CodeError> for Stop {
    fn from(error: CodeError) -> Self {
        Error::from(error).into()
    }
}

/// The client of each seat, and what `rule.sees` is told of the players.
pub fn seating(
    network: &Network,
    table: &TableSetting,
) -> Result<(Vec<usize>, Vec<Value>), String> {
    let saved = |name: &String| network.scope().fields_of(name);
    let mut names = Vec::from_iter(&table.players);
    if names.iter().any(|name| saved(name).contains_key("seat")) {
        let seat = |name: &String| saved(name).get("seat").cloned().unwrap_or_default();
        let number = |name: &String| {
            seat(name)
                .as_u64()
                .or_else(|| seat(name).as_str()?.parse().ok())
        };
        names.sort_by_key(|name| number(name));
        if !(0..)
            .zip(&names)
            .all(|(place, name)| number(name) == Some(place))
        {
            let seats = table
                .players
                .iter()
                .map(|name| format!("${name}.seat is {}", seat(name)));
            let seats = Vec::from_iter(seats).join(", ");
            return Err(format!(
                "each player needs a seat of their own, counted from 0, but {seats}"
            ));
        }
    }
    let client = |name: &&String| {
        network
            .number_of(name)
            .ok_or_else(|| format!("the table's player `{name}` has not connected"))
    };
    let player = |name: &&String| {
        let mut player = json!(saved(name));
        player["name"] = name.as_str().into();
        player
    };
    Ok((
        names.iter().map(client).collect::<Result<_, _>>()?,
        names.iter().map(player).collect(),
    ))
}

pub struct Onlooker {
    machine: Machine,
    game: Followed,
    /// The client of each seat.
    clients: Vec<usize>,
    turn: Option<Turn>,
    /// What the latest frames could not be explained by.
    puzzle: Option<Sense>,
    /// The move that a step has sent, until the server tells of one.
    sent: Option<Value>,
}

impl Onlooker {
    pub fn new(
        network: &Network,
        table: &TableSetting,
        (script, values): &TableCode,
    ) -> Result<Self, Stop> {
        let (clients, players) = seating(network, table)?;
        let machine = Machine::new(script, values)?;
        machine.set_strict(false);
        Ok(Self {
            game: machine.sit(0, &players)?,
            machine,
            clients,
            turn: None,
            puzzle: None,
            sent: None,
        })
    }

    pub fn catch_up(&mut self, network: &mut Network) -> Result<(), Stop> {
        let heard = network.take_heard();
        let gap_ms = network.time().tolerance_ms() / 2;
        for batch in
            heard.chunk_by(|one, next| one.sends == next.sends && next.at_ms - one.at_ms <= gap_ms)
        {
            for one in batch {
                if let Some(seat) = self.clients.iter().position(|&client| client == one.client) {
                    self.machine.hear(&self.game, seat, &one.frame)?;
                }
            }
            self.puzzle = match self
                .machine
                .read_frames(&self.game, Cause::Anything(self.sent.as_ref()))?
            {
                Sense::Fits => {
                    (self.turn, self.sent) = (self.machine.turn_at(&self.game)?, None);
                    None
                }
                Sense::Still => {
                    self.turn = self.machine.turn_at(&self.game)?;
                    None
                }
                other => Some(other),
            };
        }
        Ok(())
    }

    /// Whether all that was told is a game by the rules, in which no move of ours is outstanding.
    pub fn is_clear(&self) -> bool {
        self.turn.is_some() && self.puzzle.is_none() && self.sent.is_none()
    }

    pub fn is_over(&self) -> bool {
        (self.turn.as_ref()).is_some_and(|turn| turn.legal.is_empty())
    }

    pub fn is_on_turn(&self, client: usize) -> bool {
        let turn = self.turn.as_ref().filter(|_| self.puzzle.is_none());
        turn.is_some_and(|turn| turn.seats.iter().any(|&seat| self.clients[seat] == client))
    }

    pub fn moves_made(&self) -> usize {
        self.turn.as_ref().map_or(0, |turn| turn.made)
    }

    /// The failure of a step that needs the game to be clear.
    pub fn mismatch(&self) -> Stop {
        let actual = match (&self.puzzle, &self.sent) {
            (Some(Sense::Differs { differences, .. } | Sense::Unclear { differences }), _) => {
                show_differences(differences)
            }
            (
                Some(
                    Sense::Illegal { r#move } | Sense::Unasked { r#move } | Sense::Other { r#move },
                ),
                _,
            ) => {
                format!("the move {}", moves::show(r#move))
            }
            (Some(Sense::Untold), _) => "a game that is over, and no result".to_owned(),
            (Some(_), _) => "frames that do not tell which move was made".to_owned(),
            (None, Some(sent)) => format!("a refusal of the legal move {}", moves::show(sent)),
            (None, None) => "no frame of which `rule.sees` makes a deal".to_owned(),
        };
        Stop::mismatch("a game that goes by the rules", actual)
    }

    /// Legal move number `pick` of a client, or of anybody: who sends it, and as what.
    pub fn choose(
        &mut self,
        client: Option<usize>,
        pick: u64,
    ) -> Result<Option<(usize, Value)>, Stop> {
        let Some(turn) = &self.turn else {
            return Ok(None);
        };
        let mover = |made: &Value| moves::seat_of(made).unwrap_or_else(|| turn.seats[0]);
        let is_wanted =
            |made: &&Value| client.is_none_or(|client| self.clients[mover(made)] == client);
        let legal = Vec::from_iter(turn.legal.iter().filter(is_wanted));
        for place in 0..legal.len() {
            let made = legal[(pick as usize % legal.len() + place) % legal.len()];
            if let Some(sending) = self.machine.sending(&self.game, made)? {
                self.sent = Some(made.clone());
                return Ok(Some((self.clients[sending.seat], sending.wire)));
            }
        }
        Ok(None)
    }
}
