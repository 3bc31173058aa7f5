//! The options of the varying decisions that some games had.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::Seed;
use crate::project::{GameChoice, Harness, Owner};
use crate::spec::{Values, Variety, show};

/// No later seed has an option that so many first ones lack.
const SEEDS_FOR_EVERY_OPTION: u64 = 256;

/// By decision, and in order, so that it is the same however the games were shared out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(BTreeMap<String, Vec<Value>>);

impl Settings {
    pub fn of(setting: &Map<String, Value>) -> Self {
        let mut all = Self::default();
        setting.iter().for_each(|(id, value)| all.put(id, value));
        all
    }

    /// Those of so many seeds in a row.
    pub fn of_seeds(variety: &Variety, first: Seed, count: u64) -> Self {
        let mut all = Self::default();
        for seed in (0..count.min(SEEDS_FOR_EVERY_OPTION)).map(|n| first.0.wrapping_add(n)) {
            all.add(&Self::of(&variety.of_seed(seed)));
        }
        all
    }

    /// The options that these lack.
    pub fn lacking(&self, variety: &Variety) -> Self {
        let mut all = Self::default();
        for (id, options) in variety.open() {
            let lacking = options.iter().filter(|option| !self.has(id, option));
            lacking.for_each(|option| all.put(id, option));
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, id: &str, value: &Value) -> bool {
        self.0.get(id).is_some_and(|values| values.contains(value))
    }

    fn put(&mut self, id: &str, value: &Value) {
        if !self.has(id, value) {
            let values = self.0.entry(id.to_owned()).or_default();
            values.push(value.clone());
            let number = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
            values.sort_by(|one, other| {
                (number(one).total_cmp(&number(other))).then_with(|| show(one).cmp(&show(other)))
            });
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (id, values) in &other.0 {
            values.iter().for_each(|value| self.put(id, value));
        }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(|(id, values)| {
            format!(
                "{id} = {}",
                Vec::from_iter(values.iter().map(show)).join(", ")
            )
        });
        f.write_str(&Vec::from_iter(each).join("; "))
    }
}

impl Harness<'_> {
    /// The values of a maker's game. A document that stands alone plays whatever was planted.
    pub fn played(&self) -> &Values {
        match self.engine {
            Some(_) => self.values,
            None => &self.planted,
        }
    }
}

impl GameChoice {
    /// Nothing varies in a built-in game, whatever the documents say of their own.
    pub fn variety(&self, harness: &Harness<'_>) -> Variety {
        match self.owner {
            // A server cannot be told other values for one game.
            Owner::Maker if self.game.served().is_none() => {
                Variety::of(harness.spec, harness.played())
            }
            _ => Variety::default(),
        }
    }
}
