//! Escoba under one set of rules.

use serde_json::{Value, json};

use super::bots::{self, Bot, View};
use super::card::{Cards, Move};
use super::engine::Engine;
use super::faults::Planted;
use super::protocol::{self, MoveRequest};
use super::reference::Reference;
use super::rules::RuleValues;
use super::{blame, narration, play};
use crate::adapter::{op_of, parse_request};
use crate::base::Dice;
use crate::builtin::card_game::protocol::bot_reply;
use crate::play::study::Study;
use crate::play::{Dealer, Origin, Picture, Playout, Setting, Stop, Table};
use crate::spec::SpecError;

pub struct EscobaTable {
    pub engine: Engine,
    pub reference: Reference,
}

impl EscobaTable {
    pub fn new(setting: &Setting<'_>) -> Result<Self, SpecError> {
        Ok(Self {
            engine: Engine::new(
                RuleValues::read(setting.planted)?,
                Planted::read(setting.planted),
            ),
            reference: Reference {
                rules: RuleValues::read(setting.values)?,
            },
        })
    }

    fn bot_move(&self, bot: usize, view: &View, dice: &mut Dice) -> Result<Move, String> {
        Cards::distinct(
            [view.hand, view.table, view.pile, view.taken_by_others]
                .into_iter()
                .flat_map(Cards::iter),
        )?;
        protocol::check_by_seat("modulus", &[view.modulus.unwrap_or(1)], 1, 1)?;
        let chosen = bots::choose(Bot::ALL[bot], &self.engine, view, dice, &mut Vec::new());
        chosen.ok_or_else(|| "the hand is empty".to_owned())
    }
}

impl Dealer for &EscobaTable {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        Ok(Box::new(play::deal(self, origin)?))
    }
}

impl Table for EscobaTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        Ok(Box::new(self))
    }

    fn answer(&self, request: &Value) -> Result<Value, String> {
        match op_of(request) {
            protocol::MOVE => bot_reply(request, &Bot::NAMES, |bot, view, dice| {
                self.bot_move(bot, view, dice)
            }),
            _ => protocol::answer(&self.engine, &self.engine.rules, request),
        }
    }

    fn referee(&self, request: &Value) -> Result<Option<Value>, String> {
        // No game asks for the moves of an empty hand, so an engine may say what it likes of one.
        let hand = request.get("view").unwrap_or(request)["hand"].as_array();
        if hand.is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        if op_of(request) != protocol::MOVE {
            return protocol::answer(&self.reference, &self.reference.rules, request).map(Some);
        }
        let MoveRequest { view, .. } = parse_request(request)?;
        let legal = protocol::legal_moves(&self.reference, view.hand, view.table)?;
        Ok(Some(json!({ "legal": legal.moves })))
    }

    fn blame(&self, request: &Value, actual: &Value) -> String {
        blame::reply(&self.reference, request, actual).to_owned()
    }

    fn draw(&self, request: &Value) -> Option<Picture> {
        narration::request(request)
    }

    fn study(&self) -> Option<&dyn Study> {
        Some(self)
    }
}
