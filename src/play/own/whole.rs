//! A game through `game.play`, which tells all of it in one reply.
//!
//! While the moves are those of the last reply, no request is needed. Any other move asks for the
//! game again, though not for the steps that are known. A library then goes on from where it was.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::bots::Answer;
use super::link::{
    Facts, Link, Snapshot, Start, take, take_list, take_turn, take_view, whole_number,
};
use super::play::UNNAMED_BOT;
use crate::adapter::{Trouble, TroubleKind, protocol, refusal};
use crate::play::{Attempt, Exchange, Stop, Turn, USUAL_MAX_MOVES, View, silent_bot};
use crate::spec::pattern::equal;

/// How long the moves before a hang or a crash are looked for.
const RETRACING_TIME: Duration = Duration::from_secs(10);

const SKIP_STEPS: &str = "skip_steps";

/// What came of an illegal move.
pub enum Outcome {
    Refused,
    Accepted(Exchange),
    /// It was refused. Both have the game's `position` and `moves`.
    Changed {
        before: Value,
        after: Value,
    },
}

#[derive(Clone)]
pub struct Whole<'a> {
    link: &'a Link,
    start: Rc<Start>,
    told: Rc<Told>,
    moves_played: usize,
}

/// One request, and its reply.
struct Told {
    request: Value,
    /// Without its steps.
    reply: Value,
    /// How many steps come before `steps`. Their moves are the request's.
    skipped: usize,
    steps: Vec<Step>,
}

struct Step {
    snapshot: Snapshot,
    made: Option<Value>,
    views: Vec<(Option<usize>, View)>,
    /// By name, from the weakest.
    bots: Vec<(String, Answer)>,
}

impl Step {
    /// `only_bot` names the bot whose move is the step's `bot`.
    fn of(mut step: Value, only_bot: Option<&str>, is_last: bool) -> Self {
        let views = take_list(&mut step, "views").into_iter();
        let answer = |mut reply: Value| match refusal(&reply) {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(take(&mut reply, "move")),
        };
        let bots = match (take(&mut step, "bots"), step.get_mut("bot").zip(only_bot)) {
            (Value::Object(bots), _) => {
                Vec::from_iter(bots.into_iter().map(|(name, reply)| (name, answer(reply))))
            }
            (_, Some((chosen, name))) => vec![(name.to_owned(), Ok(chosen.take()))],
            _ => Vec::new(),
        };
        let turn = take_turn(&mut step);
        // Null may be a move, and some languages leave out a field that is null.
        let lists_null = || {
            turn.as_ref()
                .is_none_or(|turn| turn.moves.contains(&Value::Null))
        };
        let made = Some(take(&mut step, "move"));
        Self {
            made: made.filter(|made| !made.is_null() || (!is_last && lists_null())),
            snapshot: Snapshot {
                turn,
                position: take(&mut step, "position"),
                result: take(&mut step, "result"),
            },
            views: views
                .map(|mut view| (whole_number(&view["seat"]), take_view(&mut view)))
                .collect(),
            bots,
        }
    }
}

impl Told {
    fn request(link: &Link, start: &Start, moves: &[Value], limit: usize) -> Value {
        let mut request =
            json!({"op": protocol::PLAY, "game": link.game, "seed": start.seed, "limit": limit});
        let position = start.position.as_ref().or(start.state.as_ref());
        let has_players = !start.players.is_empty() && limit > moves.len();
        let optional = [
            ("moves", (!moves.is_empty()).then(|| moves.into())),
            ("position", position.cloned()),
            (
                "values",
                (!start.values.is_empty()).then(|| start.values.clone().into()),
            ),
            ("views", start.views.then_some(true.into())),
            ("bots", start.bots.then_some(true.into())),
            (
                "skip_bots",
                (start.bots && !start.skipped_bots.is_empty())
                    .then(|| start.skipped_bots.clone().into()),
            ),
            ("players", has_players.then(|| start.players.clone().into())),
        ];
        for (field, value) in optional {
            if let Some(value) = value {
                request[field] = value;
            }
        }
        request
    }

    fn ask(link: &Link, start: &Start, moves: &[Value], limit: usize) -> Result<Self, Stop> {
        Self::ask_after(link, start, moves, limit, 0)
    }

    /// The first `known` steps need not be told again.
    fn ask_after(
        link: &Link,
        start: &Start,
        moves: &[Value],
        limit: usize,
        known: usize,
    ) -> Result<Self, Stop> {
        let mut request = Self::request(link, start, moves, limit);
        if known > 0 {
            request[SKIP_STEPS] = known.into();
        }
        let reply = link.ask(&request);
        // A report shows the request that gives the whole game.
        if let Some(fields) = request.as_object_mut() {
            fields.shift_remove(SKIP_STEPS);
        }
        let mut reply = reply.map_err(|mut stop| {
            if let Stop::Trouble(_, trouble) = &mut stop
                && matches!(trouble.kind, TroubleKind::Hang | TroubleKind::Crash)
            {
                trouble.moves = Self::retrace(link, &request).into();
            }
            stop
        })?;
        let steps = take_list(&mut reply, "steps");
        // A `bot` that is null in every step is a field that was never filled in, unless a bot is named.
        let has_bot = steps.iter().any(|step| !step["bot"].is_null());
        let only_bot = link
            .bots()
            .pop()
            .or_else(|| has_bot.then(|| UNNAMED_BOT.to_owned()));
        let only_bot = only_bot.as_deref().filter(|_| start.bots);
        let count = steps.len();
        let steps = steps.into_iter().enumerate();
        let steps = steps.map(|(place, step)| Step::of(step, only_bot, place + 1 == count));
        let mut told = Self {
            request,
            skipped: whole_number(&reply["skipped_steps"]).map_or(0, |skipped| skipped.min(known)),
            steps: steps.collect(),
            reply,
        };
        if let Some(cause) = told.flaw(moves).filter(|_| !told.is_refused()) {
            let trouble = Trouble::new(TroubleKind::BadReply, cause, told.request);
            return Err(Stop::Trouble(link.party, Box::new(trouble)));
        }
        if told.skipped + count <= moves.len() && !told.is_refused() {
            told.reply["error"] = "the reply ends before it".into();
        }
        if let Some(result) = told.reply.get_mut("result").map(Value::take) {
            told.place_result(result, only_bot);
        }
        Ok(told)
    }

    /// The position after so many moves.
    fn step(&self, after: usize) -> Option<&Step> {
        self.steps.get(after.checked_sub(self.skipped)?)
    }

    /// An error that comes with a result is that of the bot, at the first turn for which it has no move.
    fn place_result(&mut self, result: Value, only_bot: Option<&str>) {
        let is_whole = self
            .steps
            .last()
            .is_some_and(|last| last.snapshot.turn.is_none());
        if let Some(last) = self.steps.last_mut().filter(|_| !result.is_null()) {
            last.snapshot.result = result;
        }
        let is_silent = |step: &&mut Step| step.snapshot.turn.is_some() && step.bots.is_empty();
        if let Some((name, reason)) = only_bot.zip(refusal(&self.reply)).filter(|_| is_whole)
            && let Some(step) = self.steps.iter_mut().find(is_silent)
        {
            step.bots.push((name.to_owned(), Err(reason.to_owned())));
        }
    }

    /// The moves before a request's hang or crash. A new process is asked for ever more of the game.
    fn retrace(link: &Link, request: &Value) -> Vec<Value> {
        let (began, mut request, mut made) = (Instant::now(), request.clone(), Vec::new());
        let given = take_list(&mut request, "moves");
        let Ok(link) = link.reopen() else {
            return made;
        };
        for limit in 0..=request["limit"].as_u64().unwrap_or(0) as usize {
            (request["limit"], request["moves"]) =
                (limit.into(), given[..limit.min(given.len())].into());
            let Ok(mut reply) = link.ask(&request) else {
                return made;
            };
            let steps = take_list(&mut reply, "steps").into_iter().take(limit);
            made = steps.map(|mut step| take(&mut step, "move")).collect();
            if made.len() < limit || began.elapsed() > RETRACING_TIME {
                break;
            }
        }
        Vec::new()
    }

    /// Why the steps are not those of the game that was asked for.
    fn flaw(&self, moves: &[Value]) -> Option<String> {
        let Some((last, earlier)) = self.steps.split_last() else {
            let cause = "`steps` is empty: it needs one for the first position";
            return (self.skipped == 0).then(|| cause.to_owned());
        };
        if last.made.is_some() || earlier.iter().any(|step| step.made.is_none()) {
            return Some(
                "every step but the last needs a `move`, and the last has none".to_owned(),
            );
        }
        // A reply that ends before the given moves do has refused the rest.
        let is_made =
            |step: &Step, given| step.made.as_ref().is_some_and(|made| equal(made, given));
        let mut pairs = earlier.iter().zip(&moves[self.skipped..]);
        let index = self.skipped + pairs.position(|(step, given)| !is_made(step, given))?;
        let given = &moves[index];
        Some(format!(
            "move {} of the request, {given}, is not that of its step: make it, or reply `error`",
            index + 1
        ))
    }

    fn is_refused(&self) -> bool {
        refusal(&self.reply).is_some()
    }

    /// The game up to the first of these moves that the engine refuses.
    fn as_far_as_accepted(link: &Link, start: &Start, moves: &[Value]) -> Result<Self, Stop> {
        let ask = |length: usize| Self::ask(link, start, &moves[..length], length);
        let mut told = ask(moves.len())?;
        if !told.steps.is_empty() || moves.is_empty() {
            return Ok(told);
        }
        let (mut accepted, mut refused) = (0, moves.len());
        told = ask(0)?;
        while accepted + 1 < refused && !told.is_refused() {
            let middle = (accepted + refused) / 2;
            match ask(middle)? {
                longer if longer.is_refused() => refused = middle,
                longer => (accepted, told) = (middle, longer),
            }
        }
        Ok(told)
    }

    /// A game of the engine's own choosing, as long as the engine says that one may be.
    fn to_the_end(link: &Link, start: &Start, opening: &[Value]) -> Result<Self, Stop> {
        let told = Self::ask(link, start, opening, USUAL_MAX_MOVES)?;
        match Facts::of(&told.reply).max_moves {
            Some(most) if most > USUAL_MAX_MOVES && told.steps.len() > USUAL_MAX_MOVES => {
                Self::ask(link, start, opening, most)
            }
            _ => Ok(told),
        }
    }
}

/// The move that one of the engine's own `players` makes after these, which lead to `position`.
///
/// The bot is asked in another process, so that each of the two can go on with a game of its own,
/// and nothing that the bot does reaches the game that is judged.
pub fn move_of_bot(
    link: &Link,
    start: &Start,
    (moves, position): (&[Value], &Value),
    players: &[String],
) -> Result<Value, Stop> {
    let start = Start {
        views: false,
        bots: false,
        players: players.to_vec(),
        ..start.clone()
    };
    let (link, here) = (link.twin()?, moves.len());
    let mut told = Told::ask_after(link, &start, moves, here + 1, here)?;
    // A bot that draws on the game's own chance leads its copy elsewhere.
    let is_there = |step: &Step| step.snapshot.position == *position;
    if told.skipped > 0 && !told.step(here).is_some_and(is_there) {
        told = Told::ask(link, &start, moves, here + 1)?;
    }
    let made = told.step(here).and_then(|step| step.made.clone());
    made.ok_or_else(|| silent_bot(told.request, told.reply).into())
}

impl<'a> Whole<'a> {
    /// `script` holds the moves that are going to be made, if they are known.
    pub fn start(link: &'a Link, start: Rc<Start>, script: Option<&[Value]>) -> Result<Self, Stop> {
        let told = match start.chooses {
            true => Told::to_the_end(link, &start, script.unwrap_or_default())?,
            false => Told::as_far_as_accepted(link, &start, script.unwrap_or_default())?,
        };
        if let Some(position) = told.request.get("position") {
            let first = told.steps.first().map(|step| &step.snapshot.position);
            let is_there = start.may_differ
                || told.reply["from_position"] == true
                || first.is_some_and(|first| equal(first, position));
            if first.is_none() || !is_there {
                let reason = refusal(&told.reply).unwrap_or("its `game.play` starts elsewhere");
                return Err(Stop::bad_record(format!(
                    "the engine does not start from the record's position: {reason}"
                )));
            }
        }
        if told.steps.is_empty() {
            return Err(link.refused(None, &told.request, &told.reply));
        }
        Ok(Self {
            link,
            start,
            told: Rc::new(told),
            moves_played: 0,
        })
    }

    fn step(&self) -> &Step {
        &self.told.steps[self.moves_played - self.told.skipped]
    }

    pub fn now(&self) -> &Snapshot {
        &self.step().snapshot
    }

    pub fn facts(&self) -> Facts {
        Facts::of(&self.told.reply)
    }

    /// The move that the engine made here.
    pub fn own_move(&self) -> Option<&Value> {
        self.step().made.as_ref()
    }

    /// The move of the strongest bot.
    pub fn bot_move(&self) -> Option<&Value> {
        self.step().bots.last()?.1.as_ref().ok()
    }

    /// The move of each bot that gave one, by its name.
    pub fn bot_moves(&self) -> Vec<(&str, &Value)> {
        let bots = self.step().bots.iter();
        bots.filter_map(|(name, answer)| Some((name.as_str(), answer.as_ref().ok()?)))
            .collect()
    }

    pub fn answer_of(&self, bot: &str) -> Option<&Answer> {
        let mut bots = self.step().bots.iter();
        bots.find_map(|(name, answer)| (name == bot).then_some(answer))
    }

    pub fn has_bot(&self) -> bool {
        self.told.steps.iter().any(|step| !step.bots.is_empty())
    }

    /// The bots of this game, if the reply lists them.
    pub fn bot_names(&self) -> Option<Vec<String>> {
        serde_json::from_value(self.told.reply.get("bots")?.clone()).ok()
    }

    pub fn is_from_position(&self) -> bool {
        self.told.reply["from_position"] == true
    }

    pub fn view(&self, seat: Option<usize>) -> Option<View> {
        let mut views = self.step().views.iter();
        views.find_map(|(viewer, view)| (*viewer == seat).then(|| view.clone()))
    }

    fn moves(&self, count: usize) -> Vec<Value> {
        let given = self.told.request["moves"].as_array().into_iter().flatten();
        let told = self.told.steps.iter().filter_map(|step| step.made.as_ref());
        let all = given.take(self.told.skipped).chain(told);
        all.take(count).cloned().collect()
    }

    fn branch(&self, start: &Start, chosen: &Value, known: usize) -> Result<Told, Stop> {
        let mut moves = self.moves(self.moves_played);
        moves.push(chosen.clone());
        Told::ask_after(self.link, start, &moves, moves.len(), known)
    }

    pub fn apply(&mut self, chosen: &Value) -> Result<(), Stop> {
        let told = match self.own_move() {
            Some(made) if equal(made, chosen) => self.told.clone(),
            _ => Rc::new(self.branch(&self.start, chosen, self.moves_played + 1)?),
        };
        let Some(next) = told.step(self.moves_played + 1) else {
            return Err(self.link.refused(Some(chosen), &told.request, &told.reply));
        };
        // With no further move to refuse, an error at the end of play is that of the result.
        let given = told.request["moves"].as_array().map_or(0, Vec::len);
        let is_last = next.snapshot.turn.is_none() && given <= self.moves_played + 1;
        if is_last && told.is_refused() && next.snapshot.result.is_null() {
            return Err(self.link.refused(None, &told.request, &told.reply));
        }
        (self.told, self.moves_played) = (told, self.moves_played + 1);
        Ok(())
    }

    fn bare_start(&self) -> Start {
        Start {
            views: false,
            bots: false,
            ..Start::clone(&self.start)
        }
    }

    pub fn attempt(&self, chosen: &Value) -> Result<Option<Exchange>, Stop> {
        let told = self.branch(&self.bare_start(), chosen, 0)?;
        // An engine that does not repeat itself may have reached a position in which the move is legal.
        let turn = told
            .steps
            .get(self.moves_played)
            .and_then(|step| step.snapshot.turn.as_ref());
        let is_legal = turn.is_some_and(|turn| turn.allows(chosen));
        Ok((!told.is_refused() && !is_legal).then(|| Exchange {
            request: Some(told.request),
            ..Exchange::default()
        }))
    }

    /// Offers moves in this game's earlier positions, in one request.
    pub fn attempt_all(&self, attempts: &[Attempt]) -> Result<Vec<Outcome>, Stop> {
        let request =
            |moves: &[Value]| Told::request(self.link, &self.bare_start(), moves, moves.len());
        let mut all = request(&self.moves(attempts.last().map_or(0, |last| last.after)));
        let listed = attempts
            .iter()
            .map(|one| json!({"after": one.after, "move": one.offer}));
        all["attempts"] = listed.collect();
        let outcome = |(mut told, attempt): (Value, &Attempt)| match take(&mut told, "after") {
            _ if told["accepted"] == true => {
                let moves = [self.moves(attempt.after), vec![attempt.offer.clone()]].concat();
                Outcome::Accepted(Exchange {
                    request: Some(request(&moves)),
                    ..Exchange::default()
                })
            }
            Value::Null => Outcome::Refused,
            after => Outcome::Changed {
                before: take(&mut told, "before"),
                after,
            },
        };
        let told = take_list(&mut self.link.ask(&all)?, "attempts");
        Ok(told.into_iter().zip(attempts).map(outcome).collect())
    }
}
