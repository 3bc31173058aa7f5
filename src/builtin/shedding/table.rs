//! One variant under one set of rules. It also answers requests about any other variant.

use std::sync::Arc;

use serde_json::{Value, json};

use super::bots::{self, Bot, View};
use super::faults::Planted;
use super::file::{self, Code};
use super::protocol::{self, MoveRequest, ValidateReply, ValidateRequest};
use super::registry::{Registry, VariantRules};
use super::{blame, narration, play};
use crate::adapter::{op_of, parse_request, to_reply};
use crate::builtin::card_game::VariantName;
use crate::builtin::card_game::protocol::bot_reply;
use crate::play::study::{Observation, Study};
use crate::play::{Counts, Dealer, Origin, Picture, Playout, Setting, Stop, Table};
use crate::spec::SpecError;

pub struct SheddingTable {
    registry: Registry,
    pub chosen: Arc<VariantRules>,
}

fn errors(request: &Value, planted: &Planted) -> Result<Vec<Code>, String> {
    let ValidateRequest { variant } = parse_request(request)?;
    let problems = file::from_json(&Value::Object(variant), planted).err();
    Ok(problems
        .iter()
        .flatten()
        .map(|problem| problem.code)
        .collect())
}

impl SheddingTable {
    pub fn new(setting: &Setting<'_>, variant: Option<VariantName<'_>>) -> Result<Self, SpecError> {
        let registry = Registry::new(setting, variant)?;
        let chosen = registry.chosen()?;
        Ok(Self { registry, chosen })
    }

    fn rules_for(&self, request: &Value) -> Result<Arc<VariantRules>, String> {
        self.registry.find(protocol::variant_of(request)?.as_ref())
    }
}

impl Dealer for &SheddingTable {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        Ok(Box::new(play::deal(*self, &self.chosen, origin)?))
    }
}

impl Table for SheddingTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        Ok(Box::new(self))
    }

    fn answer(&self, request: &Value) -> Result<Value, String> {
        if op_of(request) == protocol::VALIDATE {
            let errors = errors(request, &self.registry.engine_rules.planted)?;
            return Ok(to_reply(&ValidateReply { errors }));
        }
        let VariantRules {
            engine, reference, ..
        } = &*self.rules_for(request)?;
        if op_of(request) != protocol::MOVE {
            return protocol::answer(engine, &reference.variant, request);
        }
        bot_reply(request, &Bot::NAMES, |bot, view: &View, dice| {
            protocol::check_situation(&view.situation, &reference.variant)?;
            Ok(bots::choose(
                Bot::ALL[bot],
                engine,
                view,
                dice,
                &mut Vec::new(),
            ))
        })
    }

    fn referee(&self, request: &Value) -> Result<Option<Value>, String> {
        // There is one validator, so only the document's examples can judge it.
        if op_of(request) == protocol::VALIDATE {
            return Ok(None);
        }
        let reference = &self.rules_for(request)?.reference;
        if op_of(request) != protocol::MOVE {
            return protocol::answer(reference, &reference.variant, request).map(Some);
        }
        let MoveRequest { view, .. } = parse_request(request)?;
        let legal = protocol::legal_moves(reference, &reference.variant, &view.situation)?;
        Ok(Some(json!({ "legal": legal.moves })))
    }

    fn blame(&self, request: &Value, actual: &Value) -> String {
        let decision = match op_of(request) {
            protocol::VALIDATE => {
                errors(request, &Planted::NONE).map(|expected| blame::validation(&expected, actual))
            }
            _ => (self.rules_for(request))
                .and_then(|rules| blame::reply(&rules.reference, request, actual)),
        };
        decision
            .unwrap_or(blame::operation(op_of(request)))
            .to_owned()
    }

    fn draw(&self, request: &Value) -> Option<Picture> {
        narration::request(request)
    }

    fn study(&self) -> Option<&dyn Study> {
        Some(self)
    }
}

impl Study for SheddingTable {
    fn observe(&self, seed: u64) -> Vec<Observation> {
        let Ok(mut hand) = play::deal(self, &self.chosen, &Origin::of_seed(seed)) else {
            return Vec::new();
        };
        let mut counts = Counts::reaching(play::COVERAGE.len());
        let is_stuck = hand.play_out(&mut counts).is_err();
        vec![
            Observation::amount("moves in a hand", hand.moves_played() as f64),
            Observation::share("the stock is made anew", counts.reached[play::REFILLS] > 0),
            Observation::share(
                "the first player wins",
                hand.reference.state.position.winner == Some(0),
            ),
            Observation::share("deadlocked or endless", is_stuck),
        ]
    }
}
