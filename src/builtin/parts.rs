//! Small parts that the tables of several games are built from.

use std::borrow::Cow;
use std::str::FromStr;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::adapter::{Operation, op_of, to_reply};
use crate::play::study::Observation;
use crate::play::{Aspect, Breach, Probe, Table};
use crate::spec::pattern::difference;

/// The Fluent source of a language, from the `locales` folder beside the calling file.
macro_rules! locales {
    ($language:expr) => {
        match $language {
            "en" => Some(include_str!("locales/en.ftl")),
            "es" => Some(include_str!("locales/es.ftl")),
            "fr" => Some(include_str!("locales/fr.ftl")),
            "de" => Some(include_str!("locales/de.ftl")),
            "pt" => Some(include_str!("locales/pt.ftl")),
            "it" => Some(include_str!("locales/it.ftl")),
            _ => None,
        }
    };
}
pub(crate) use locales;

/// The one way to plant a fault. Declares `FAULTS`, and `Planted` with a flag for each, which costs a hot loop one load.
macro_rules! faults {
    ($($field:ident: $name:literal, $decision:expr, $description:literal;)+) => {
        pub const FAULTS: &[$crate::spec::Fault] = &[
            $($crate::spec::Fault { name: $name, decision: $decision, description: $description },)+
        ];

        /// Which faults are switched on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Planted {
            $(pub $field: bool,)+
        }

        impl Planted {
            pub const NONE: Self = Self { $($field: false,)+ };

            pub fn read(values: &$crate::spec::Values) -> Self {
                let mut planted = Self::NONE;
                $(planted.$field = values.planted($name);)+
                planted
            }
        }
    };
}
pub(crate) use faults;

/// A move in a game's own notation, if it is one.
pub fn parsed<Move: FromStr>(written: &Value) -> Option<Move> {
    written.as_str()?.parse().ok()
}

/// A move in a game's own notation. Anything else breaks `decision`.
pub fn read_move<Move: FromStr<Err = String>>(
    written: &Value,
    decision: &str,
) -> Result<Move, Breach> {
    let text = written
        .as_str()
        .map_or_else(|| written.to_string().into(), Cow::Borrowed);
    text.parse().map_err(|cause| Breach::new(decision, cause))
}

/// The breach of a built-in engine that differs from its reference: the first of these requests
/// to which the two reply differently shows it. If none does, it is blamed on `otherwise`.
#[cold]
pub fn disagreement(
    table: &dyn Table,
    requests: impl IntoIterator<Item = Value>,
    aspect: Aspect,
    otherwise: &str,
) -> Breach {
    let shown = requests.into_iter().find_map(|request| {
        let expected = table.referee(&request).ok()??;
        let actual = table.reply(&request);
        difference(&expected, &actual, &["moves".to_owned()]).map(|_| {
            let op = op_of(&request);
            let cause =
                format!("to `{op}` the engine replies {actual}, and the reference {expected}");
            Breach::new(table.blame(&request, &actual), cause).shown_by(request)
        })
    });
    shown.unwrap_or_else(|| Breach::new(otherwise, aspect.cause()))
}

/// Each request, with the reference's reply.
pub fn probes(table: &dyn Table, requests: Vec<Value>) -> Vec<Probe> {
    let probe = |request| {
        let expected = table.referee(&request).ok()??;
        Some(Probe { request, expected })
    };
    requests.into_iter().filter_map(probe).collect()
}

/// The place among `names` of the bot that a request asks for, or of `normal`.
pub fn bot_index(names: &[&str], wanted: Option<&str>) -> Result<usize, String> {
    let name = wanted.unwrap_or("normal");
    (names.iter().position(|known| *known == name))
        .ok_or_else(|| format!("unknown bot `{name}`: the bots are {}", names.join(", ")))
}

pub fn check_players(table_sizes: &[usize], players: usize) -> Result<(), String> {
    if table_sizes.contains(&players) {
        return Ok(());
    }
    Err(format!(
        "a table seats one of {table_sizes:?} players, not {players}"
    ))
}

pub fn check_seat(seat: usize, players: usize) -> Result<(), String> {
    if seat >= players {
        return Err(format!("there is no seat {seat} at a table of {players}"));
    }
    Ok(())
}

impl Operation {
    pub fn ordered(self, ordered: &'static [&'static str]) -> Self {
        Self { ordered, ..self }
    }
}

pub fn to_request(op: &str, fields: &impl Serialize) -> Value {
    #[derive(Serialize)]
    struct Request<'a, T> {
        op: &'a str,
        #[serde(flatten)]
        fields: &'a T,
    }
    to_reply(&Request { op, fields })
}

/// The fields of a value that serializes as an object.
pub fn to_fields(value: &impl Serialize) -> Map<String, Value> {
    match to_reply(value) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

impl Observation {
    pub fn share(name: impl Into<String>, happened: bool) -> Self {
        Self {
            is_share: true,
            ..Self::amount(name, f64::from(happened))
        }
    }
}
