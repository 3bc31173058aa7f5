//! A game through `game.new`, `game.legal` and `game.apply`, one position at a time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::link::{Facts, Link, Snapshot, Start, take, take_turn, take_view};
use crate::adapter::{protocol, refusal};
use crate::play::{Exchange, Stop, View};
use crate::spec::pattern::equal;

#[derive(Clone)]
pub struct Stepwise<'a> {
    link: &'a Link,
    start: Rc<Start>,
    pub facts: Facts,
    state: Value,
    pub now: Snapshot,
    order: Rc<RefCell<MoveOrder>>,
}

impl<'a> Stepwise<'a> {
    pub fn start(link: &'a Link, start: Rc<Start>) -> Result<Self, Stop> {
        let has_positions = link.offers(protocol::POSITION);
        let mut request = json!({"op": protocol::NEW, "game": link.game, "seed": start.seed});
        if !start.values.is_empty() {
            request["values"] = start.values.clone().into();
        }
        let given = match (&start.state, &start.position) {
            (None, Some(position)) if has_positions => {
                request["position"] = position.clone();
                None
            }
            (state, position) => state.clone().or_else(|| position.clone()),
        };
        let is_given = start.state.is_some() || start.position.is_some();
        let opened = link.demand(&[request]).and_then(|mut replies| {
            let mut game = Self {
                link,
                facts: Facts {
                    is_led: !link.offers(protocol::LEGAL),
                    ..Facts::of(&replies[0])
                },
                state: given.unwrap_or_else(|| take(&mut replies[0], "state")),
                start: start.clone(),
                now: Snapshot::default(),
                order: Rc::default(),
            };
            game.look(start.position.is_some()).map(|()| game)
        });
        let game = opened.map_err(|stop| match stop {
            Stop::Breach(breach) if is_given => {
                Stop::bad_record(format!("the engine cannot start there: {}", breach.cause))
            }
            other => other,
        })?;
        match &start.position {
            Some(position) if !start.may_differ && !equal(position, &game.now.position) => {
                Err(Stop::bad_record(
                    "the engine does not start from the record's `position`: \
                 let `game.new` take one, or give the record the `state` that has it"
                        .to_owned(),
                ))
            }
            _ => Ok(game),
        }
    }

    fn about(&self, op: &str) -> Value {
        json!({"op": op, "state": self.state})
    }

    /// Asks about the present state, and no more than is wanted.
    fn look(&mut self, needs_position: bool) -> Result<(), Stop> {
        let link = self.link;
        let is_led = self.facts.is_led;
        let wants_position = self.start.positions || needs_position || is_led;
        let asks_position = wants_position && link.offers(protocol::POSITION);
        let has_results = link.offers(protocol::RESULT);
        let asks_result = (self.start.results || is_led) && has_results;
        let ops = [
            (!is_led, protocol::LEGAL),
            (asks_position, protocol::POSITION),
            (asks_result, protocol::RESULT),
        ];
        let asked = ops.iter().filter(|(asked, _)| *asked);
        let requests: Vec<Value> = asked.map(|(_, op)| self.about(op)).collect();
        let mut replies = link.demand(&requests)?;
        let mut turn = (!is_led).then(|| take_turn(&mut replies[0])).flatten();
        match &mut turn {
            Some(turn) => self.order.borrow_mut().sort(&mut turn.moves),
            None if has_results && !asks_result => {
                replies.extend(link.demand(&[self.about(protocol::RESULT)])?);
            }
            None => {}
        }
        let result = replies
            .last_mut()
            .filter(|_| asks_result || (has_results && turn.is_none()));
        self.now = Snapshot {
            result: result
                .map(|reply| take(reply, "result"))
                .unwrap_or_default(),
            position: match (asks_position, wants_position) {
                (true, _) => take(&mut replies[usize::from(!is_led)], "position"),
                (false, true) => self.state.clone(),
                (false, false) => Value::Null,
            },
            turn,
        };
        Ok(())
    }

    fn apply_request(&self, chosen: &Value) -> Value {
        json!({"op": protocol::APPLY, "state": self.state, "move": chosen})
    }

    pub fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        let mut replies = self.link.demand(&[self.apply_request(chosen)])?;
        self.state = take(&mut replies[0], "state");
        self.look(false)
    }

    pub fn attempt(&self, chosen: &Value) -> Result<Option<Exchange>, Stop> {
        let request = self.apply_request(chosen);
        let reply = self.link.ask(&request)?;
        Ok(refusal(&reply)
            .is_none()
            .then(|| Exchange::of(request, reply)))
    }

    pub fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        if !self.link.offers(protocol::VIEW) || (seat.is_none() && !self.facts.spectators) {
            return Ok(None);
        }
        let request = [json!({"op": protocol::VIEW, "state": self.state, "seat": seat})];
        let view = take_view(&mut self.link.demand(&request)?[0]);
        let request = request.into_iter().next();
        Ok(Some(View { request, ..view }))
    }
}

/// Moves in the order in which a game first listed them. The same seed then picks the same move
/// whatever order the engine lists them in. Released seeds depend on this order.
#[derive(Default)]
struct MoveOrder(HashMap<Value, usize>);

impl MoveOrder {
    fn sort(&mut self, moves: &mut Vec<Value>) {
        let mut new: Vec<&Value> = moves.iter().filter(|m| !self.0.contains_key(m)).collect();
        new.sort_by_cached_key(|&new| {
            let mut canonical = new.clone();
            canonical.sort_all_objects();
            let text = canonical.to_string();
            // Shorter first puts 9 before 10.
            (text.len(), text)
        });
        for new in new {
            let next = self.0.len();
            self.0.entry(new.clone()).or_insert(next);
        }
        moves.sort_by_cached_key(|listed| self.0[listed]);
        moves.dedup();
    }
}
