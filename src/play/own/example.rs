//! Puts a `game.try` example to an engine that can start from its position.

use std::rc::Rc;

use serde_json::{Value, json};

use super::engine::Engine;
use super::follower::Judge;
use super::leader::Leader;
use super::link::{Link, Start};
use super::loading::{departure, load};
use crate::adapter::Program;
use crate::code::{Choices, CodeError, RuleCode};
use crate::play::{Party, Rules, Stop, moves};

/// The engine's reply, or why it gave none.
pub type Tried = Result<Value, String>;

pub struct Trier {
    engine: Program,
    game: String,
    judge: Judge,
    start: Start,
    /// Started by the first example that needs it.
    link: Option<Link>,
}

impl Trier {
    pub fn new(engine: &Program, game: &str, code: &RuleCode) -> Result<Self, CodeError> {
        Ok(Self {
            engine: engine.clone(),
            game: game.to_owned(),
            judge: Judge::new(code)?,
            start: Start {
                leader: Some(Rc::new(Leader::new(code))),
                ..Start::default()
            },
            link: None,
        })
    }

    /// `ours` is the code's own reply, which fills in what the engine is not asked.
    pub fn try_moves(&mut self, ask: &Value, ours: &Value) -> Result<Tried, Stop> {
        let moves = ask["moves"].as_array().map_or(&[][..], Vec::as_slice);
        let position = self.judge.machine.completed(&ask["position"])?;
        if let Some(reason) = self.unfit(ask, &position, moves, ours)? {
            return Ok(Err(reason.to_owned()));
        }
        let link = match self.link.take() {
            Some(link) => link,
            None => Link::open(&self.engine, Party::Engine, &self.game)?,
        };
        match self.ask(&link, position, moves, ours) {
            // No game may have such a position, so the engine need not survive it.
            Err(Stop::Trouble(_, trouble)) => Ok(Err(format!(
                "the engine breaks down in its position ({})",
                trouble.kind
            ))),
            other => {
                self.link = Some(link);
                other
            }
        }
    }

    /// Why no engine can be held to this example, if that is so.
    fn unfit(
        &self,
        ask: &Value,
        position: &Value,
        moves: &[Value],
        ours: &Value,
    ) -> Result<Option<&'static str>, CodeError> {
        let has = |key: &str| ours.get(key).is_some();
        if ask["engine"] == false {
            return Ok(Some("it has `engine: false`"));
        }
        if !(has("legal")
            || has("result")
            || has("error")
            || (has("position") && !moves.is_empty()))
        {
            return Ok(Some(
                "it asks only what the code itself deals, shows or rules out",
            ));
        }
        let (machine, mut choices) = (&self.judge.machine, Choices::default());
        let mut position = machine.position(position)?;
        if !matches!(machine.broken_always(&position), Ok(None)) {
            return Ok(Some("its position breaks a `rule.always`"));
        }
        for written in moves {
            let made = &machine.move_of_example(&position, written)?;
            if machine.refusal(&position, made)?.is_some() {
                break;
            }
            position = machine.apply(&position, made, &mut choices)?;
        }
        Ok((choices.count() > 0).then_some("its moves draw by chance"))
    }

    fn ask(
        &self,
        link: &Link,
        mut position: Value,
        moves: &[Value],
        ours: &Value,
    ) -> Result<Tried, Stop> {
        // A state holds more than the rules speak of, such as its generator of chance.
        if link.takes_positions_as_states()
            && let Some(given) = position.as_object_mut()
            && let Value::Object(state) = link.first_state()?
        {
            for (name, field) in state {
                given.entry(name).or_insert(field);
            }
        }
        let mut engine = match load(link, &self.start, &position, moves)? {
            Ok(engine) => engine,
            Err(reason) => {
                let reason = reason.lines().next().unwrap_or_default();
                return Ok(Err(format!(
                    "the engine does not start from its position: {reason}"
                )));
            }
        };
        if departure(Some(&self.judge), &position, &engine)?.is_some() {
            return Ok(Err("the engine does not start from its position".to_owned()));
        }
        if ours.get("result").is_some() && !engine.gives_results() {
            return Ok(Err("the engine gives no results".to_owned()));
        }
        let machine = &self.judge.machine;
        let mut held = machine.position(&position)?;
        for written in moves {
            let made = machine.move_of_example(&held, written)?;
            let made = &engine
                .turn()
                .map_or_else(|| made.clone(), |turn| turn.spelled(&made, turn.seat));
            let is_listed = match engine.facts.is_led {
                true => engine.attempt(made)?.is_some(),
                false => engine.allows(made),
            };
            let error = match (machine.refusal(&held, made)?, is_listed) {
                (Some(ours), false) => return Ok(Ok(json!({ "error": ours }))),
                (Some(_), true) => {
                    return Ok(Ok(json!({ "legal": legal_of(&engine, Some(made))? })));
                }
                (None, false) => {
                    format!("{} is not among its legal moves", crate::spec::show(made))
                }
                (None, true) => match engine.apply(made) {
                    Err(Stop::Breach(breach)) => breach.cause,
                    applied => {
                        applied?;
                        held = machine.apply(&held, made, &mut Choices::default())?;
                        continue;
                    }
                },
            };
            return Ok(Ok(json!({ "refused": error })));
        }
        let now = engine.now();
        let legal = ours
            .get("legal")
            .map(|_| legal_of(&engine, None))
            .transpose()?;
        let mut theirs = json!({"legal": legal, "position": now.position, "result": now.result});
        if let Some(fields) = theirs.as_object_mut() {
            fields.retain(|key, _| ours.get(key).is_some());
        }
        Ok(Ok(machine.in_our_words(ours, &theirs)?))
    }
}

/// An engine with no list is given each move that the code offers, and `also`.
fn legal_of(engine: &Engine<'_>, also: Option<&Value>) -> Result<Vec<Value>, Stop> {
    let Some(leader) = engine.start.leader.as_ref().filter(|_| engine.facts.is_led) else {
        return Ok(engine.listed().to_vec());
    };
    let machine = leader.machine()?;
    let forbidden = machine
        .lead(&machine.position(&engine.now().position)?)?
        .forbidden;
    let others = forbidden.iter().map(|(made, _)| made).chain(also);
    let mut legal = Vec::new();
    for listed in engine.listed().iter().chain(others) {
        let mut is_taken = !legal.contains(listed);
        for end in moves::ends(listed) {
            is_taken = is_taken && engine.attempt(&end)?.is_some();
        }
        legal.extend(is_taken.then(|| listed.clone()));
    }
    Ok(legal)
}
