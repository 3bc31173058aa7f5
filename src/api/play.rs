//! Answers `game.play` from a [`Game`], as the adapter libraries do from theirs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::game::Game;
use super::panics::caught;
use crate::base::text::brief;
use crate::base::{Dice, Seed};
use crate::play::own::Weights;
use crate::play::{LineUp, moves};

/// The streams of chance of the moves that are chosen here.
const PICKS: u64 = 20;
const DETAILS: u64 = 21;

/// Why the game cannot go on. It becomes the reply's `error`.
type Tried<T> = Result<T, String>;

/// `values` are those of the run. The request may have some of its own.
pub fn reply<G: Game>(request: &Value, values: &Map<String, Value>) -> Value {
    let mut values = values.clone();
    values.extend(request["values"].as_object().cloned().unwrap_or_default());
    let play = Play {
        request,
        values: values.into(),
        seed: seed_of(&request["seed"]),
    };
    let (mut reply, mut steps) = (json!({}), Vec::new());
    let played = caught(|| match list(&request["attempts"]) {
        [] => play.play::<G>(&mut reply, &mut steps),
        attempts => play
            .attempt::<G>(attempts)
            .map(|all| reply["attempts"] = all),
    });
    if let Err(cause) = played.flatten() {
        reply["error"] = cause.into();
    }
    reply["steps"] = steps.into();
    reply
}

/// A log may have a seed that is no number.
fn seed_of(seed: &Value) -> u64 {
    let text = seed.as_str().unwrap_or_default();
    let mixed = |state: u64, byte: u8| Dice::new(state ^ u64::from(byte)).roll();
    (text.parse().map(|Seed(number)| number)).unwrap_or_else(|_| text.bytes().fold(0, mixed))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn count(value: &Value) -> Option<usize> {
    value.as_u64().map(|count| count as usize)
}

fn to_json(method: &str, value: impl Serialize) -> Tried<Value> {
    serde_json::to_value(value).map_err(|error| format!("`{method}` gives no JSON: {error}"))
}

/// A game as it stands between two moves.
#[derive(PartialEq)]
struct Look {
    position: Value,
    on_turn: Vec<usize>,
    /// None if the game lists none. Each names its seat while several are on turn.
    moves: Option<Vec<Value>>,
    result: Value,
}

impl Look {
    fn of<G: Game>(game: &G) -> Tried<Self> {
        let position = to_json("position", game.position())?;
        let mut on_turn = match position.get("seat") {
            Some(Value::Array(seats)) if G::ANY_SEAT => seats.iter().map(count).collect(),
            Some(Value::Null) => Some(Vec::new()),
            seat => seat.and_then(count).map(|seat| vec![seat]),
        }
        .ok_or("`position` needs a `seat`, which is a number, or with `ANY_SEAT` a list")?;
        on_turn.sort_unstable();
        on_turn.dedup();
        let moves = Self::moves(game, &on_turn)?;
        let result = match &moves {
            Some(moves) if !moves.is_empty() => Value::Null,
            _ => to_json("result", game.result())?,
        };
        Ok(Self {
            position,
            on_turn,
            moves,
            result,
        })
    }

    fn moves<G: Game>(game: &G, on_turn: &[usize]) -> Tried<Option<Vec<Value>>> {
        let mut all = Vec::new();
        // With nobody on turn, only asking tells whether the game has lists.
        for &seat in if on_turn.is_empty() { &[0] } else { on_turn } {
            match (to_json("legal", game.legal(seat))?, on_turn.len()) {
                (Value::Null, _) => return Ok(None),
                (Value::Array(_), 0) => {}
                (Value::Array(own), 1) => all = own,
                (Value::Array(own), _) => all.extend(own.iter().map(|it| moves::wrap(seat, it))),
                (other, _) => return Err(format!("`legal` gives {}, not a list", brief(&other))),
            }
        }
        all.retain(|listed| !moves::is_empty(listed));
        Ok(Some(all))
    }

    /// The seats that have a move.
    fn movers(&self) -> Vec<usize> {
        let has_move = |seat: &usize| match &self.moves {
            Some(all) => all
                .iter()
                .any(|it| moves::seat_of(it).is_none_or(|its| its == *seat)),
            None => self.result.is_null(),
        };
        self.on_turn.iter().copied().filter(has_move).collect()
    }

    fn mover(&self, made: &Value) -> Tried<usize> {
        match (moves::seat_of(made), self.on_turn.as_slice()) {
            (Some(seat), _) | (None, &[seat]) => Ok(seat),
            (None, []) => Ok(0),
            (None, _) => Err(format!(
                "several seats are on turn, and {} names none",
                brief(made)
            )),
        }
    }

    /// A seat's move as the protocol has it here.
    fn named(&self, seat: usize, made: Value) -> Value {
        match self.on_turn.len() {
            1 => made,
            _ => moves::wrap(seat, &made),
        }
    }

    fn lists(&self, made: &Value) -> bool {
        let is_alone = |seat: usize| self.on_turn == [seat];
        let made = match moves::seat_of(made) {
            Some(seat) if is_alone(seat) => moves::bare(made),
            _ => made,
        };
        (self.moves.as_ref()).is_some_and(|all| moves::is_among(made, all))
    }

    fn step(&self) -> Value {
        let mut step = json!({"seat": self.position["seat"], "position": self.position});
        match &self.moves {
            Some(all) => step["moves"] = all.clone().into(),
            None => step["result"] = self.result.clone(),
        }
        step
    }
}

fn apply<G: Game>(game: &mut G, look: &Look, made: &Value) -> Tried<()> {
    if G::TRUSTS_MOVES && look.moves.is_some() && !look.lists(made) {
        return Err(format!("{} is not legal", moves::show(made)));
    }
    let seat = look.mover(made)?;
    let chosen = serde::Deserialize::deserialize(moves::bare(made));
    let chosen = chosen.map_err(|error| format!("the move cannot be read: {error}"))?;
    caught(|| game.apply(seat, chosen))?.map_err(|error| error.to_string())
}

/// One request.
struct Play<'a> {
    request: &'a Value,
    values: Value,
    seed: u64,
}

impl Play<'_> {
    /// The game after so many of the request's moves.
    fn start<G: Game>(&self, after: usize) -> Tried<G> {
        let mut game = match &self.request["position"] {
            Value::Null => G::new(self.seed, &self.values),
            position => G::load(position, self.seed, &self.values).map_err(|e| e.to_string())?,
        };
        self.replay(&mut game, 0..after)?;
        Ok(game)
    }

    fn replay<G: Game>(&self, game: &mut G, places: std::ops::Range<usize>) -> Tried<()> {
        let given = list(&self.request["moves"]).get(places).unwrap_or_default();
        given
            .iter()
            .try_for_each(|made| apply(game, &Look::of(game)?, made))
    }

    /// What was told before an error stays in `reply` and `steps`.
    fn play<G: Game>(&self, reply: &mut Value, steps: &mut Vec<Value>) -> Tried<()> {
        let given = list(&self.request["moves"]);
        let skipped = count(&self.request["skip_steps"]).filter(|&skipped| skipped <= given.len());
        let skipped = skipped.unwrap_or(0);
        let most = (G::MAX_MOVES as usize).max(given.len());
        let limit = count(&self.request["limit"]).map_or(most, |limit| limit.min(most));
        let mut game = self.start::<G>(0)?;
        let lists_moves = Look::of(&game)?.moves.is_some();
        *reply = json!({
            "seats": game.seats(),
            "max_moves": G::MAX_MOVES,
            "trusts_moves": G::TRUSTS_MOVES && lists_moves,
            "any_seat": G::ANY_SEAT,
            "lists_moves": lists_moves,
            "from_position": !self.request["position"].is_null(),
            "skipped_steps": skipped,
            "takes_attempts": true,
            "bots": G::BOTS,
        });
        self.replay(&mut game, 0..skipped)?;
        let chooser = Chooser::of(self);
        for at in skipped.. {
            let look = Look::of(&game)?;
            let step = steps.push_mut(look.step());
            if self.request["views"] == true {
                add_views(step, &game)?;
            }
            let made = match given.get(at) {
                _ if at >= limit => None,
                Some(made) => Some(made.clone()),
                None => chooser.choose(&game, &look, at)?,
            };
            if self.request["bots"] == true {
                chooser.add_bots(step, &game, (&look, at), made.as_ref());
            }
            let Some(made) = made else {
                reply["result"] = look.result;
                break;
            };
            step["move"] = made;
            apply(&mut game, &look, &step["move"])?;
        }
        Ok(())
    }

    /// Offers each illegal move in one game, which starts over whenever it is disturbed.
    fn attempt<G: Game>(&self, attempts: &[Value]) -> Tried<Value> {
        let (mut outcomes, mut sound) = (Vec::new(), None::<(G, usize)>);
        for attempt in attempts {
            let (after, made) = (count(&attempt["after"]).unwrap_or(0), &attempt["move"]);
            let (mut game, played) = match sound.take() {
                Some(sound) => sound,
                None => (self.start(0)?, 0),
            };
            self.replay(&mut game, played..after)?;
            let before = Look::of(&game)?;
            // A game that does not repeat itself may be somewhere else, where the move is legal.
            let is_accepted = !before.lists(made) && apply(&mut game, &before, made).is_ok();
            outcomes.push(match caught(|| Look::of(&game)).flatten() {
                _ if is_accepted => json!({"accepted": true}),
                Ok(look) if look == before => {
                    sound = Some((game, after));
                    json!({})
                }
                Ok(look) => json!({"before": before.step(), "after": look.step()}),
                Err(cause) => json!({"before": before.step(), "after": {"error": cause}}),
            });
        }
        Ok(outcomes.into())
    }
}

fn add_views<G: Game>(step: &mut Value, game: &G) -> Tried<()> {
    let view = |seat| Ok(json!({"seat": seat, "view": to_json("view", game.view(seat))?}));
    let views: Vec<Value> = (0..game.seats()).map(view).collect::<Tried<_>>()?;
    if views.iter().any(|one| !one["view"].is_null()) {
        step["views"] = views.into();
    }
    Ok(())
}

/// Makes the moves that a request leaves open. Each follows from the seed and its number alone.
struct Chooser<'a> {
    players: &'a [Value],
    skipped_bots: &'a [Value],
    weights: Weights,
    line_up: LineUp,
    details: Dice,
}

impl<'a> Chooser<'a> {
    fn of(Play { request, seed, .. }: &Play<'a>) -> Self {
        let players = list(&request["players"]);
        Self {
            players,
            skipped_bots: list(&request["skip_bots"]),
            weights: match players {
                [] => Weights::of_seed(*seed),
                _ => Weights::Even,
            },
            line_up: LineUp::new(Vec::new(), Dice::for_play(*seed, PICKS)),
            details: Dice::for_play(*seed, DETAILS),
        }
    }

    fn dice(&self, at: usize) -> Dice {
        Dice::new(self.details.skip(at as u64).roll())
    }

    fn bot_at(&self, seat: usize) -> Option<&str> {
        let name = self.players.get(seat.checked_rem(self.players.len())?)?;
        name.as_str().filter(|&name| name != "random")
    }

    /// None once play is over. With no list, only a bot can move.
    fn choose<G: Game>(&self, game: &G, look: &Look, at: usize) -> Tried<Option<Value>> {
        let (mut movers, mut dice) = (look.movers(), self.dice(at));
        movers.retain(|&seat| look.moves.is_some() || self.bot_at(seat).is_some());
        let Some(&seat) = movers.get(dice.below(movers.len())) else {
            return Ok(None);
        };
        if let Some(name) = self.bot_at(seat) {
            return self.ask(game, (look, at), name, seat).map(Some);
        }
        let own = moves::of_seat(seat, look.moves.as_deref().unwrap_or_default());
        let listed = self.weights.pick(&own, &self.line_up, at);
        Ok(Some(look.named(seat, moves::drawn(listed, &mut dice))))
    }

    fn ask<G: Game>(
        &self,
        game: &G,
        (look, at): (&Look, usize),
        name: &str,
        seat: usize,
    ) -> Tried<Value> {
        let seed = self.dice(at).skip(u64::from(u8::MAX)).roll();
        let chosen = caught(|| game.bot(name, seat, seed))?.ok_or("`bot` gives no move")?;
        Ok(look.named(seat, to_json("bot", chosen)?))
    }

    /// Each bot is asked for the seat that makes this step's move.
    fn add_bots<G: Game>(
        &self,
        step: &mut Value,
        game: &G,
        here: (&Look, usize),
        made: Option<&Value>,
    ) {
        let movers = here.0.movers();
        let mover = made
            .and_then(moves::seat_of)
            .filter(|seat| movers.contains(seat));
        let Some(seat) = mover.or(movers.first().copied()) else {
            return;
        };
        for &name in G::BOTS
            .iter()
            .filter(|&&name| !self.skipped_bots.contains(&name.into()))
        {
            step["bots"][name] = match self.ask(game, here, name, seat) {
                Ok(made) => json!({"move": made}),
                Err(cause) => json!({"error": cause}),
            };
        }
    }
}
