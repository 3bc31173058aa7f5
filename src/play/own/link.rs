//! One running adapter, and what its two protocols have in common.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::leader::Leader;
pub use super::turn::Turn;
use crate::adapter::{Adapter, Program, op_of, protocol, refusal};
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::text::brief;
use crate::play::{Breach, Exchange, GeneralCheck, Origin, Party, Stop, View, kind_of_move, moves};

pub struct Link {
    adapter: RefCell<Box<dyn Adapter>>,
    program: Program,
    twin: OnceCell<Box<Link>>,
    pub party: Party,
    pub game: String,
}

impl Link {
    pub fn open(program: &Program, party: Party, game: &str) -> Result<Self, Stop> {
        let adapter = program.start();
        let link = Self {
            adapter: RefCell::new(adapter.map_err(|error| Stop::of_start(party, error))?),
            program: program.clone(),
            twin: OnceCell::new(),
            party,
            game: game.to_owned(),
        };
        if !link.offers(protocol::PLAY) && !link.is_stepwise() {
            link.require(&protocol::STEPWISE)?;
        }
        Ok(link)
    }

    pub fn require(&self, ops: &[&str]) -> Result<(), Error> {
        let missing: Vec<&str> = ops.iter().copied().filter(|op| !self.offers(op)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let (party, missing, play) = (self.party.name(), missing.join(", "), protocol::PLAY);
        Err(Error::new(format!(
            "nothing could be checked: the {party} must also offer {missing}, or else {play}"
        )))
    }

    pub fn name(&self) -> String {
        self.adapter.borrow().name().to_owned()
    }

    pub fn offers(&self, op: &str) -> bool {
        self.adapter.borrow().offers(op)
    }

    pub fn is_stepwise(&self) -> bool {
        protocol::is_stepwise(|op| self.offers(op))
    }

    pub fn bots(&self) -> Vec<String> {
        self.adapter.borrow().bots().to_vec()
    }

    pub fn seats_players(&self) -> bool {
        self.adapter.borrow().seats_players() && self.offers(protocol::PLAY)
    }

    pub fn takes_positions_as_states(&self) -> bool {
        self.is_stepwise() && !self.offers(protocol::POSITION)
    }

    pub fn first_state(&self) -> Result<Value, Stop> {
        let request = json!({"op": protocol::NEW, "game": self.game, "seed": Seed(0)});
        Ok(take(&mut self.demand(&[request])?[0], "state"))
    }

    /// Another process of the same program.
    pub fn reopen(&self) -> Result<Self, Stop> {
        Self::open(&self.program, self.party, &self.game)
    }

    /// The same, started once and then kept.
    pub fn twin(&self) -> Result<&Self, Stop> {
        if let Some(twin) = self.twin.get() {
            return Ok(twin);
        }
        let twin = Box::new(self.reopen()?);
        Ok(self.twin.get_or_init(|| twin))
    }

    pub fn ask(&self, request: &Value) -> Result<Value, Stop> {
        let reply = self.adapter.borrow_mut().ask(request);
        reply.map_err(|trouble| Stop::Trouble(self.party, Box::new(trouble)))
    }

    /// Asks, in one round trip, things that the adapter has no right to refuse.
    pub fn demand(&self, requests: &[Value]) -> Result<Vec<Value>, Stop> {
        let mut adapter = self.adapter.borrow_mut();
        requests.iter().for_each(|request| adapter.submit(request));
        let replies: Result<Vec<Value>, _> = requests.iter().map(|_| adapter.collect()).collect();
        let replies = replies.map_err(|trouble| Stop::Trouble(self.party, Box::new(trouble)))?;
        let mut exchanges = requests.iter().zip(&replies);
        match exchanges.find(|(_, reply)| refusal(reply).is_some()) {
            Some((request, reply)) => Err(self.refused(request.get("move"), request, reply)),
            None => Ok(replies),
        }
    }

    /// The breach of an adapter that refuses a legal move, or a request about its own game.
    pub fn refused(&self, legal: Option<&Value>, request: &Value, reply: &Value) -> Stop {
        let (fault, what) = match legal {
            Some(legal) => (
                kind_of_move(legal),
                format!("the legal move {}", moves::show(legal)),
            ),
            None => (op_of(request), format!("`{}`", op_of(request))),
        };
        let by = match self.party {
            Party::Engine => String::new(),
            other => format!(" by the {}", other.name()),
        };
        let cause = format!("{what} is refused{by}: {}", brief(&reply["error"]));
        let reply = json!({ "error": reply["error"] });
        Breach::general(
            GeneralCheck::AcceptsLegal,
            &format!("refuses:{fault}"),
            cause,
        )
        .by(self.party)
        .with(Exchange::of(request.clone(), reply))
        .into()
    }
}

/// Where one game starts, and what will be wanted of each of its positions.
#[derive(Clone, Default)]
pub struct Start {
    pub seed: Seed,
    /// Its record gives none, so the seed does not decide what chance did.
    pub is_seedless: bool,
    /// Of the decisions that vary from game to game.
    pub values: Map<String, Value>,
    /// The code, under those values, for an engine that lists no moves.
    pub leader: Option<Rc<Leader>>,
    /// What a record gives in place of the seed's deal.
    pub state: Option<Value>,
    pub position: Option<Value>,
    /// The engine may make something else of that position, such as by sorting a hand.
    pub may_differ: bool,
    pub positions: bool,
    /// A result is asked for before the end too.
    pub results: bool,
    pub views: bool,
    pub bots: bool,
    /// Those that are too slow to be asked here.
    pub skipped_bots: Vec<String>,
    /// An engine that can is to choose the moves itself.
    pub chooses: bool,
    /// Who is to choose them, by seat. With none, the engine chooses as it likes.
    pub players: Vec<String>,
}

impl Start {
    /// Another game under the same values, of which nothing more is wanted yet.
    pub fn alike(&self) -> Self {
        Self {
            values: self.values.clone(),
            leader: self.leader.clone(),
            ..Self::default()
        }
    }

    pub fn of(origin: &Origin<'_>) -> Self {
        let given = |field| {
            let value = origin.record?.setup.get(field);
            value.filter(|value| !value.is_null()).cloned()
        };
        Self {
            seed: Seed(origin.seed),
            is_seedless: origin.record.is_some_and(|record| record.seed.is_none()),
            state: given("state"),
            position: given("position"),
            ..Self::default()
        }
    }
}

/// The fields of a record that say how its game starts.
pub fn setup<const N: usize>(
    values: &Map<String, Value>,
    given: [(&str, &Option<Value>); N],
) -> Map<String, Value> {
    let values = (!values.is_empty()).then(|| values.clone().into());
    let fields = [("values", &values)].into_iter().chain(given);
    fields
        .filter_map(|(field, value)| Some((field.to_owned(), value.clone()?)))
        .collect()
}

/// What an adapter says of a whole game as it starts.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub seats: Option<usize>,
    pub max_moves: Option<usize>,
    pub spectators: bool,
    pub trusts_moves: bool,
    /// Whether it can start from a position, if it says.
    pub loads: Option<bool>,
    pub takes_attempts: bool,
    pub any_seat: bool,
    /// It lists no moves, so the documents' code does.
    pub is_led: bool,
}

impl Facts {
    pub fn of(reply: &Value) -> Self {
        let most = |moves: usize| moves.min(protocol::MOST_MOVES as usize);
        Self {
            seats: whole_number(&reply["seats"]).filter(|&seats| seats > 0),
            max_moves: whole_number(&reply["max_moves"]).map(most),
            spectators: reply["spectators"] == true,
            trusts_moves: reply["trusts_moves"] == true,
            loads: reply["loads"].as_bool(),
            takes_attempts: reply["takes_attempts"] == true,
            any_seat: reply["any_seat"] == true,
            is_led: reply["lists_moves"] == false,
        }
    }
}

/// One position as an adapter tells it. What was not asked for is null.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub turn: Option<Turn>,
    pub position: Value,
    pub result: Value,
}

/// The turn in a reply that has `seat` and `moves`.
pub fn take_turn(reply: &mut Value) -> Option<Turn> {
    let seat = whole_number(reply["seat"].get(0).unwrap_or(&reply["seat"]));
    Turn::of(seat.unwrap_or(0), take_list(reply, "moves"))
}

/// The view in a reply that has `view` and `hidden`.
pub fn take_view(reply: &mut Value) -> View {
    View {
        shown: take(reply, "view"),
        hidden: take_list(reply, "hidden"),
        request: None,
    }
}

pub fn take(reply: &mut Value, field: &str) -> Value {
    reply.get_mut(field).map(Value::take).unwrap_or_default()
}

pub fn take_list(reply: &mut Value, field: &str) -> Vec<Value> {
    match take(reply, field) {
        Value::Array(items) => items,
        _ => Vec::new(),
    }
}

/// Some languages have only floating-point numbers, and write 2 as 2.0.
pub fn whole_number(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}
