//! Asks each of an engine's bots for its move at every turn of a game.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::engine::Engine;
use super::link::{Link, Start, Turn, take};
use super::play::UNNAMED_BOT;
use super::trail::Trail;
use crate::adapter::{protocol, refusal};
use crate::base::Seed;
use crate::play::{
    Breach, Consulted, Exchange, GeneralCheck, Party, Review, Rules, Stop, View, but_legal, moves,
    silent_bot,
};

/// A bot that takes longer than this for a move is not asked in every game.
const SLOW_MOVE: Duration = Duration::from_millis(5);
const TIMED_MOVES: usize = 6;

/// A move, or why the bot gave none.
pub type Answer = Result<Value, String>;

/// The request for a move from the view of a seat on turn, if the engine gives one.
pub fn move_request(
    engine: &Engine<'_>,
    seat: Option<usize>,
    seed: u64,
) -> Result<Option<Value>, Stop> {
    let Some((turn, seat)) = engine.turn().zip(seat) else {
        return Ok(None);
    };
    Ok(engine
        .view(Some(seat))?
        .map(|view| request_for(turn, seat, &view, seed)))
}

pub fn request_for(turn: &Turn, seat: usize, view: &View, seed: u64) -> Value {
    let moves = moves::of_seat(seat, &turn.moves);
    json!({"op": protocol::MOVE, "view": view.shown, "seat": seat, "seed": Seed(seed), "moves": moves})
}

/// A library's bot that moves from a view is its first, and needs the legal moves.
pub fn needs_our_list(engine: &Engine<'_>, bot: &str) -> bool {
    let link = engine.link;
    engine.facts.is_led
        && link.offers(protocol::MOVE)
        && link.bots().first().is_none_or(|first| first == bot)
}

/// The bots of the game that this engine plays, from the weakest.
fn names(engine: &Engine<'_>) -> Vec<String> {
    let told = engine.told();
    if let Some(names) = told.and_then(|told| told.bot_names()) {
        return names;
    }
    let mut names = engine.link.bots();
    let has_bot = engine.link.offers(protocol::MOVE) || told.is_some_and(|told| told.has_bot());
    names.extend((names.is_empty() && has_bot).then(|| UNNAMED_BOT.to_owned()));
    names
}

/// None if the bot cannot be asked here. The request comes with the answer, if one was needed.
fn ask(
    engine: &Engine<'_>,
    name: &str,
    (seat, seed): (Option<usize>, u64),
) -> Result<Option<(Answer, Option<Value>)>, Stop> {
    if let Some(answer) = engine.told().and_then(|told| told.answer_of(name)) {
        return Ok(Some((answer.clone(), None)));
    }
    let link = engine.link;
    let is_offered =
        (link.offers(protocol::MOVE) && !link.seats_players()) || needs_our_list(engine, name);
    let request = is_offered.then(|| move_request(engine, seat, seed));
    let Some(mut request) = request.transpose()?.flatten() else {
        return Ok(None);
    };
    if name != UNNAMED_BOT {
        request["bot"] = name.into();
    }
    let mut reply = link.ask(&request)?;
    let answer = match refusal(&reply) {
        Some(reason) => Err(reason.to_owned()),
        None => Ok(take(&mut reply, "move")),
    };
    Ok(Some((answer, Some(request))))
}

pub fn consult(trail: &Trail<'_>, review: &mut Review) -> Result<(), Stop> {
    let names = names(&trail.course.engines[0]);
    for (place, name) in names.iter().enumerate() {
        let mut bot = Consulted {
            name: name.clone(),
            ..Consulted::default()
        };
        let is_asked = trail.start.bots && !trail.start.skipped_bots.contains(name);
        for (after, engine) in trail.turns() {
            let seed = trail.line_up.seed(after);
            let seat = engine.turn().map(|turn| turn.mover(&trail.line_up, after));
            let asked = is_asked
                .then(|| ask(engine, name, (seat, seed)))
                .transpose()?;
            let Some((answer, request)) = asked.flatten() else {
                bot.missed += 1;
                continue;
            };
            bot.answers += 1;
            if let Some(mut breach) = breach(engine, (name, seat), answer) {
                // A known failure of one bot must not excuse another.
                if place + 1 < names.len() {
                    let fault = format!("{}:{name}", breach.fault.unwrap_or_default());
                    breach.fault = Breach::general(GeneralCheck::BotIsLegal, &fault, "").fault;
                }
                breach.exchange.request = match request {
                    None => move_request(engine, seat, seed)?,
                    sent => sent,
                };
                review.breaches.push(trail.at(after, breach));
            }
        }
        review.checked.push((GeneralCheck::BotIsLegal, bot.answers));
        review.bots.push(bot);
    }
    Ok(())
}

fn breach(
    engine: &Engine<'_>,
    (name, seat): (&str, Option<usize>),
    answer: Answer,
) -> Option<Breach> {
    let turn = engine.turn()?;
    let mut breach = match answer {
        Err(reason) => silent_bot(Value::Null, json!({ "error": reason })),
        Ok(chosen) => {
            let chosen = Some(turn.spelled(&chosen, seat?)).filter(|made| !engine.allows(made))?;
            let but = but_legal(&chosen, seat, &turn.moves);
            let cause = format!("the bot plays {}, {but}", moves::show(&chosen));
            let breach = Breach::general(GeneralCheck::BotIsLegal, "illegal-move", cause);
            breach.by(Party::Bot).with(Exchange {
                actual: Some(json!({ "move": chosen })),
                ..Exchange::default()
            })
        }
    };
    if name != UNNAMED_BOT {
        breach.cause = (breach.cause).replacen("the bot", &format!("the bot `{name}`"), 1);
    }
    Some(breach)
}

/// Which bots are too slow to be asked in every game.
#[derive(Clone, Default)]
pub struct Pace {
    pub slow: Vec<String>,
    pub are_all_slow: bool,
}

impl Pace {
    /// Times each bot on the first moves of a game.
    pub fn of(link: &Link, first: &Start) -> Result<Self, Stop> {
        let seed = first.seed;
        let plain = Start {
            seed,
            chooses: true,
            ..first.alike()
        };
        let mut engine = Engine::start(link, plain, None)?;
        let (names, mut script) = (names(&engine), Vec::new());
        while script.len() < TIMED_MOVES
            && engine.has_seat_on_turn()
            && let Some(turn) = engine.turn()
        {
            let own = engine.told().and_then(|told| told.own_move());
            script.push(moves::least(own.unwrap_or(&turn.moves[0])));
            engine.apply(&script[script.len() - 1])?;
        }
        let time = |asked: &[String]| -> Result<Duration, Stop> {
            let start = Start {
                seed,
                views: !link.seats_players(),
                bots: !asked.is_empty(),
                skipped_bots: Vec::from_iter(
                    names.iter().filter(|name| !asked.contains(name)).cloned(),
                ),
                ..first.alike()
            };
            let began = Instant::now();
            let mut engine = Engine::start(link, start, Some(&script))?;
            for made in &script {
                asked.iter().try_for_each(|name| {
                    ask(&engine, name, (engine.turn().map(|turn| turn.seat), 0)).map(drop)
                })?;
                engine.apply(made)?;
            }
            Ok(began.elapsed())
        };
        let mut slow = Vec::new();
        for name in &names {
            let (bound, asked) = (time(&[])? + SLOW_MOVE * script.len() as u32, [name.clone()]);
            // A first move may load a model, and a busy machine may stall.
            if time(&asked)? > bound && time(&asked)? > bound && time(&asked)? > bound {
                slow.push(name.clone());
            }
        }
        Ok(Self {
            are_all_slow: !slow.is_empty() && slow == names,
            slow,
        })
    }
}
