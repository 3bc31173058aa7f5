//! The decisions that `varies` lists, and which of their options each game is played under.
//!
//! A *setting* gives each of them one value, by its id.

use serde_json::{Map, Value};

use super::{Spec, Values, show};
use crate::base::Dice;

/// Each setting needs rule code of its own in each job, so the games of a run share so many.
const MOST_SETTINGS: u64 = 256;

/// The stream of chance that orders the options.
const STREAM: u64 = 17;

#[derive(Clone, Debug, Default)]
pub struct Variety {
    /// One that is pinned has that value as its only option.
    decisions: Vec<(String, Vec<Value>)>,
    /// The options combine in more ways than a run plays.
    is_sampled: bool,
}

impl Variety {
    /// A decision to which `values` gives a value of its own, as `--set` does, is pinned.
    pub fn of(spec: &Spec, values: &Values) -> Self {
        let varied = spec.game.as_ref().map_or(&[][..], |game| &game.varies);
        let sizes = varied.iter().map(|(_, options)| options.len() as u64);
        let in_force = |(id, options): &(String, Vec<Value>)| match values.pinned(id) {
            Some(value) => (id.clone(), vec![value.clone()]),
            None => (id.clone(), options.clone()),
        };
        Self {
            decisions: varied.iter().map(in_force).collect(),
            is_sampled: sizes.fold(1, u64::saturating_mul) > MOST_SETTINGS,
        }
    }

    /// Each decision that is not pinned, with its options.
    pub fn open(&self) -> impl Iterator<Item = (&str, &[Value])> {
        let open = self.decisions.iter().filter(|(_, all)| all.len() > 1);
        open.map(|(id, options)| (id.as_str(), options.as_slice()))
    }

    /// The most options that any decision has. So many games can show them all.
    pub fn breadth(&self) -> usize {
        self.open().map(|(_, all)| all.len()).max().unwrap_or(1)
    }

    /// The setting of a seed's game. A decision with N options takes each once in every N seeds, in
    /// an order of its own, so that the combinations all come too.
    pub fn of_seed(&self, seed: u64) -> Map<String, Value> {
        let seed = match self.is_sampled {
            true => seed % MOST_SETTINGS,
            false => seed,
        };
        self.setting(|options| (seed / options, seed % options))
    }

    /// As few settings as have every option among them. With nothing varied, that is one.
    pub fn cover(&self, seed: u64) -> Vec<Map<String, Value>> {
        let places = 0..self.breadth() as u64;
        (places.map(|place| self.setting(|options| (seed, place % options)))).collect()
    }

    /// From a number of options, `pick` gives the seed that shuffles them, and the place to take.
    fn setting(&self, pick: impl Fn(u64) -> (u64, u64)) -> Map<String, Value> {
        let choose = |(id, options): &(String, Vec<Value>)| {
            let (seed, place) = pick(options.len() as u64);
            let mut order = Vec::from_iter(options);
            // By its id, so that a decision's options stay with their seeds when another is listed.
            let mixed = |state: u64, byte: u8| Dice::new(state ^ u64::from(byte)).roll();
            Dice::for_play(id.bytes().fold(seed, mixed), STREAM).shuffle(&mut order);
            (id.clone(), order[place as usize].clone())
        };
        self.decisions.iter().map(choose).collect()
    }

    /// The setting of a game that no seed chose: each decision has the value in force.
    pub fn usual(&self, values: &Values) -> Map<String, Value> {
        let in_force = |(id, _): &(String, _)| Some((id.clone(), values.get(id)?.clone()));
        self.decisions.iter().filter_map(in_force).collect()
    }
}

impl Values {
    /// These values with nothing left to vary.
    pub fn settled(&self, spec: &Spec) -> Self {
        self.with_all(&Variety::of(spec, self).usual(self))
    }
}

/// A setting as one would write it after `--set`.
pub fn show_setting(setting: &Map<String, Value>) -> String {
    let each = (setting.iter()).map(|(id, value)| format!("{id}={}", show(value)));
    Vec::from_iter(each).join(", ")
}
