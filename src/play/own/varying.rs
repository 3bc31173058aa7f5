//! Gives each game the values that it is played under, and a dealer that plays by them.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};

use crate::base::Seed;
use crate::code::{self, Coverage, Machine, RuleCode};
use crate::play::{Breach, Dealer, Origin, Playout, Record, Stop};
use crate::spec::pattern::Difference;
use crate::spec::{Spec, SpecError, Values, Variety, show_setting};

/// One job keeps a dealer for each, and records may bring any number.
const MOST_SETTINGS: usize = 1024;

/// Weighing takes thousands of deals, so a run does it under so many settings at most.
const MOST_WEIGHED: usize = 8;

/// The rules under one setting.
pub struct Ruleset {
    /// What the engine is told, and a record keeps.
    pub values: Map<String, Value>,
    pub code: Option<RuleCode>,
    pub seats: Option<usize>,
    /// The decision whose value that is.
    pub seats_decision: Option<code::Origin>,
}

/// The rules under every setting. All jobs share it.
pub struct Rulebook {
    spec: Spec,
    values: Values,
    variety: Variety,
    pub usual: Arc<Ruleset>,
    /// By the setting as JSON.
    others: Mutex<HashMap<String, Arc<Ruleset>>>,
}

type Open<'a> = dyn Fn(Arc<Ruleset>) -> Result<Box<dyn Dealer + 'a>, Stop> + 'a;

impl Rulebook {
    /// The documents' code has a part only if `wanted` holds of it.
    pub fn new(
        spec: &Spec,
        values: &Values,
        wanted: impl FnOnce(&Machine) -> bool,
    ) -> Result<Self, SpecError> {
        let variety = Variety::of(spec, values);
        let seats_decision = spec.seats_decision().and_then(|id| spec.decision(id));
        let usual = Ruleset {
            values: variety.usual(values),
            code: RuleCode::that(spec, values, wanted)?,
            seats: spec.seats(values)?,
            seats_decision: seats_decision.map(code::Origin::of),
        };
        Ok(Self {
            spec: spec.clone(),
            values: values.clone(),
            variety,
            usual: Arc::new(usual),
            others: Mutex::default(),
        })
    }

    /// `open` gives the dealer of one setting.
    pub fn dealer<'a>(
        &'a self,
        open: impl Fn(Arc<Ruleset>) -> Result<Box<dyn Dealer + 'a>, Stop> + 'a,
    ) -> Result<Box<dyn Dealer + 'a>, Stop> {
        Ok(Box::new(VaryingDealer {
            book: self,
            usual: Seated::open(self.usual.clone(), &open)?,
            others: (0..MOST_SETTINGS).map(|_| OnceCell::new()).collect(),
            last: Cell::new(None),
            open: Box::new(open),
        }))
    }

    fn ruleset(&self, setting: Map<String, Value>) -> Result<Arc<Ruleset>, SpecError> {
        let key = Value::from(setting.clone()).to_string();
        let mut known = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(ruleset) = known.get(&key) {
            return Ok(ruleset.clone());
        }
        let values = self.values.with_all(&setting);
        let code = (self.usual.code.as_ref()).map(|_| RuleCode::of(&self.spec, &values));
        let ruleset = Ruleset {
            values: setting,
            code: code.transpose()?.flatten(),
            seats: self.spec.seats(&values)?,
            seats_decision: self.usual.seats_decision.clone(),
        };
        Ok(known.entry(key).or_insert(Arc::new(ruleset)).clone())
    }
}

/// What a record leaves unsaid is as in `usual`: its seed may be from before anything varied.
pub fn setting_of(
    record: &Record,
    spec: &Spec,
    usual: &Map<String, Value>,
) -> Result<Map<String, Value>, Stop> {
    let bad = |cause: String| Stop::bad_record(format!("`values`: {cause}"));
    let given = match record.setup.get("values") {
        None | Some(Value::Null) => &Map::new(),
        Some(Value::Object(given)) => given,
        Some(_) => {
            return Err(bad(
                "write an object, with a value for each decision's id".into()
            ));
        }
    };
    let mut setting = usual.clone();
    for (id, value) in given {
        let decision = spec.own_valued(id).map_err(bad)?;
        setting.insert(decision.id.clone(), decision.admit(value).map_err(bad)?);
    }
    Ok(setting)
}

/// The dealer of one setting.
struct Seated<'a> {
    rules: Arc<Ruleset>,
    dealer: Box<dyn Dealer + 'a>,
    /// It may have played since its coverage was last taken.
    has_played: Cell<bool>,
}

impl<'a> Seated<'a> {
    fn open(
        rules: Arc<Ruleset>,
        open: &dyn Fn(Arc<Ruleset>) -> Result<Box<dyn Dealer + 'a>, Stop>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            dealer: open(rules.clone())?,
            rules,
            has_played: Cell::new(true),
        })
    }
}

struct VaryingDealer<'a> {
    book: &'a Rulebook,
    open: Box<Open<'a>>,
    usual: Seated<'a>,
    /// Filled from the first, as games need them.
    others: Vec<OnceCell<Box<Seated<'a>>>>,
    /// The place among those of the latest game's, which may still be going on.
    last: Cell<Option<usize>>,
}

impl<'a> VaryingDealer<'a> {
    fn all(&self) -> impl Iterator<Item = &Seated<'a>> {
        let others = self.others.iter().map_while(|slot| Some(&**slot.get()?));
        std::iter::once(&self.usual).chain(others)
    }

    fn under(&self, setting: Map<String, Value>) -> Result<&dyn Dealer, Stop> {
        let place = self
            .all()
            .take_while(|it| it.rules.values != setting)
            .count();
        let seated = match self.all().nth(place) {
            Some(seated) => seated,
            None => {
                let slot = self.others.get(place - 1).ok_or_else(|| {
                    Stop::bad_record(format!(
                        "the records have more than {MOST_SETTINGS} different `values`: replay them in parts"
                    ))
                })?;
                let opened = Seated::open(self.book.ruleset(setting)?, &self.open)?;
                slot.get_or_init(|| Box::new(opened))
            }
        };
        seated.has_played.set(true);
        self.last.set(Some(place));
        Ok(seated.dealer.as_ref())
    }
}

impl Dealer for VaryingDealer<'_> {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        let setting = match origin.record {
            Some(record) => setting_of(record, &self.book.spec, &self.book.usual.values)?,
            None => self.book.variety.of_seed(origin.seed),
        };
        self.under(setting)?.deal(origin)
    }

    /// Under each option, since a deal may be fair to four and not to five.
    fn weigh_chance(&self, first: Seed) -> Result<Vec<Breach>, Stop> {
        let mut all: Vec<Breach> = Vec::new();
        for setting in self
            .book
            .variety
            .cover(first.0)
            .into_iter()
            .take(MOST_WEIGHED)
        {
            let named = show_setting(&setting);
            for mut breach in self.under(setting)?.weigh_chance(first)? {
                if !named.is_empty() {
                    breach.cause = format!("with {named}, {}", breach.cause);
                }
                all.push(breach);
            }
        }
        Ok(all)
    }

    fn difference(&self, one: &Value, other: &Value) -> Result<Option<Difference>, Stop> {
        self.usual.dealer.difference(one, other)
    }

    fn engine(&self) -> Option<String> {
        self.usual.dealer.engine()
    }

    fn reference(&self) -> Option<String> {
        self.usual.dealer.reference()
    }

    fn code_coverage(&self) -> Option<Coverage> {
        let has_played = |(place, seated): &(usize, &Seated<'_>)| {
            seated.has_played.replace(self.last.get() == Some(*place))
        };
        let each = self.all().enumerate().filter(has_played);
        each.filter_map(|(_, seated)| seated.dealer.code_coverage())
            .reduce(|mut sum, more| {
                sum.add(more);
                sum
            })
    }

    fn time_by_decision(&self) -> Vec<(String, Duration)> {
        let mut sums = BTreeMap::<String, Duration>::new();
        for (id, time) in self.all().flat_map(|it| it.dealer.time_by_decision()) {
            *sums.entry(id).or_default() += time;
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
        sums
    }
}
