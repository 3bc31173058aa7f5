//! The mutants of a maker's own decisions: other values, and small changes to their rule code.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Fate, Plant};
use crate::base::error::Error;
use crate::code::{Change, CodeError, RuleCode, RuleKind};
use crate::commands::decision_tests::FailedTest;
use crate::finding::contrast::{Contrast, Pair, Positions, Questions, Search};
use crate::finding::{Oracle, Version};
use crate::project::{GameChoice, Harness};
use crate::spec::variations::alternatives;
use crate::spec::{Decision, Example, Values};

/// What the search made of a mutant that no example kills.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Survival {
    Differs {
        request: Box<Value>,
        /// The parts of the two replies that differ.
        rules: Value,
        mutant: Value,
        /// One line of YAML, which has been seen to pass and to kill the mutant.
        example: Option<String>,
    },
    /// It differs only after draws that no example can make.
    OnlyByChance,
    NoDifference {
        searched: usize,
    },
    /// There was no position or request to try.
    NotSearched,
}

/// What the jobs share.
pub struct CodeMutator<'a> {
    harness: &'a Harness<'a>,
    code: RuleCode,
    /// The document alone, or else an engine, if either plays whole games.
    game: Option<GameChoice>,
    is_whole_game: bool,
    /// How many games a search plays.
    games: u64,
    /// By the fingerprint of the values. Each is made by the first survivor that needs it.
    questions: Mutex<BTreeMap<String, Arc<Gathered>>>,
    positions_of_engine: OnceLock<Result<Positions, String>>,
}

type Gathered = OnceLock<Result<Arc<Questions>, String>>;

/// What one job has to itself.
pub struct Machines<'a> {
    sound: Version<'a>,
    mutated: Version<'a>,
}

impl<'a> CodeMutator<'a> {
    /// None if the documents have no code.
    pub fn new(
        harness: &'a Harness<'a>,
        game: Option<GameChoice>,
        games: u64,
    ) -> Result<Option<Self>, Error> {
        let Some(code) = RuleCode::of(harness.spec, harness.values)? else {
            return Ok(None);
        };
        let machine = code.machine()?;
        Ok(Some(Self {
            harness,
            game: game.filter(|_| machine.judges_games()),
            is_whole_game: machine.has(RuleKind::Start),
            games,
            code,
            questions: Mutex::default(),
            positions_of_engine: OnceLock::new(),
        }))
    }

    pub fn machines(&self) -> Result<Machines<'a>, CodeError> {
        Ok(Machines {
            sound: Version::new(self.harness.project, &self.code)?,
            mutated: Version::new(self.harness.project, &self.code)?,
        })
    }

    /// Whether the only positions to search are those of the examples.
    pub fn lacks_games(&self, machines: &Machines) -> bool {
        self.game.is_none() && machines.sound.machine.judges_games()
    }

    /// A decision's mutants, each with whether the code starts under it.
    pub(super) fn plants(&self, machines: &Machines, decision: &Decision) -> Vec<(Plant, bool)> {
        let changes = machines.mutated.changes().into_iter();
        let changes = changes.filter(|change| change.decision() == Some(&decision.id));
        let tried = changes.map(|change| (machines.mutated.under(&change).is_some(), change));
        tried
            .map(|(starts, change)| (Plant::Change(change), starts))
            .collect()
    }

    /// The first example that the code fails as it stands.
    pub fn failing(
        &self,
        machines: &Machines,
        decision: &Decision,
    ) -> Result<Option<FailedTest>, CodeError> {
        for example in decision.examples_under(self.harness.values) {
            let place = (decision.file.as_str(), example.line);
            if machines
                .sound
                .passes(&example.ask, &example.expect, place)?
                == Some(false)
            {
                return Ok(Some(FailedTest::of(decision, example)));
            }
        }
        Ok(None)
    }

    pub(super) fn attempt(
        &self,
        machines: &Machines,
        decision: &Decision,
        change: &Change,
    ) -> Result<Fate, Error> {
        for (example, values) in self.examples(decision) {
            if self.tells_apart(machines, change, &values, &example.ask, &example.expect) {
                return Ok(Fate::Killed(FailedTest::of(decision, example)));
            }
        }
        let survival = self.search(machines, decision, change)?;
        Ok(Fate::Survives(Some(Box::new(survival))))
    }

    /// Each example under the values of this run, if it is in force, and under those that it was
    /// written for. Only so can the code of another option be tested.
    fn examples<'d>(&self, decision: &'d Decision) -> Vec<(&'d Example, Values)> {
        let current = self.harness.values;
        let in_force = decision.examples_under(current).into_iter();
        let mut all: Vec<_> = in_force.map(|example| (example, current.clone())).collect();
        for example in &decision.examples {
            let values = self.own_values_with(&decision.conditions(example));
            if values.fingerprint() != current.fingerprint() {
                all.push((example, values));
            }
        }
        all
    }

    fn own_values_with(&self, conditions: &Map<String, Value>) -> Values {
        let set =
            |values: Values, (id, value): (&String, &Value)| values.with_value(id, value.clone());
        conditions.iter().fold(Values::of(self.harness.spec), set)
    }

    /// Whether the code passes an example under these values, and fails it once changed.
    fn tells_apart(
        &self,
        machines: &Machines,
        change: &Change,
        values: &Values,
        ask: &Value,
        expect: &Value,
    ) -> bool {
        let holds = |version: Result<Version, CodeError>| {
            version.and_then(|version| version.passes(ask, expect, ("", 0))) == Ok(Some(true))
        };
        self.applies(change, values)
            && !holds(machines.mutated.with(values, Some(change)))
            && holds(machines.sound.with(values, None))
    }

    /// Another value is a mutant of the value in force, and of no third one.
    fn applies(&self, change: &Change, values: &Values) -> bool {
        match change {
            Change::Value { decision, .. } => {
                values.get(decision) == self.harness.values.get(decision)
            }
            Change::Code { .. } => true,
        }
    }

    fn search(
        &self,
        machines: &Machines,
        decision: &Decision,
        change: &Change,
    ) -> Result<Survival, Error> {
        let (mut searched, mut differs_by_chance) = (0, false);
        for (is_current, values) in (0..).map(|place| place == 0).zip(self.settings(decision)) {
            let questions = match self.questions(machines, &values) {
                _ if !self.applies(change, &values) => continue,
                Ok(questions) => questions,
                Err(error) if is_current => return Err(error),
                // A fault under values that this run does not play is for their own run to find.
                Err(_) => continue,
            };
            let Ok(second) = machines.mutated.with(&values, Some(change)) else {
                continue;
            };
            let first = machines.sound.with(&values, None)?;
            searched += questions.count();
            let found = Pair { first, second }.search(&questions);
            match found {
                Search::Found(contrast) => {
                    return Ok(Survival::Differs {
                        example: self.example(machines, change, &values, &contrast),
                        request: Box::new(contrast.ask),
                        rules: contrast.first,
                        mutant: contrast.second,
                    });
                }
                Search::OnlyByChance => differs_by_chance = true,
                Search::Nothing => {}
            }
        }
        Ok(match searched {
            0 => Survival::NotSearched,
            _ if differs_by_chance => Survival::OnlyByChance,
            _ => Survival::NoDifference { searched },
        })
    }

    /// The values of this run, the documents' own, and each option of the decision.
    fn settings(&self, decision: &Decision) -> Vec<Values> {
        let current = self.harness.values;
        let others = current.get(&decision.id).into_iter();
        let others = others.flat_map(|value| alternatives(decision, value));
        let options = others.filter(|other| decision.options.contains(other));
        let options = options.map(|option| current.with_value(&decision.id, option));
        let mut all = vec![current.clone()];
        for values in [Values::of(self.harness.spec)].into_iter().chain(options) {
            if all
                .iter()
                .all(|known| known.fingerprint() != values.fingerprint())
            {
                all.push(values);
            }
        }
        all
    }

    fn questions(&self, machines: &Machines, values: &Values) -> Result<Arc<Questions>, Error> {
        let mut known = self.questions.lock().expect("no job panicked");
        let gathered = known.entry(values.fingerprint()).or_default().clone();
        drop(known);
        let gather = || -> Result<_, Error> {
            let positions = self.positions(values)?;
            let sound = machines.sound.with(values, None)?;
            Ok(Arc::new(Questions::new(
                &sound,
                self.harness.spec,
                &positions,
                self.games,
            )?))
        };
        let questions = gathered.get_or_init(|| gather().map_err(|error| error.to_string()));
        questions.clone().map_err(Error::new)
    }

    fn positions(&self, values: &Values) -> Result<Positions, Error> {
        let spec = self.harness.spec;
        let played = |mut positions: Positions, values: &Values| -> Result<_, Error> {
            if let Some(choice) = &self.game {
                let table = choice.table(self.harness.project, values, values)?;
                positions.add_games(table.as_ref(), 0..self.games, self.games)?;
            }
            Ok(positions)
        };
        if self.is_whole_game {
            return played(Positions::default(), values);
        }
        let of_engine = || played(Positions::of_examples(spec), self.harness.values);
        let positions = (self.positions_of_engine)
            .get_or_init(|| of_engine().map_err(|error| error.to_string()));
        positions.clone().map_err(Error::new)
    }

    /// The example has a `when` only for the values that it cannot do without.
    fn example(
        &self,
        machines: &Machines,
        change: &Change,
        values: &Values,
        contrast: &Contrast,
    ) -> Option<String> {
        let kills = |values: &Values, expect: &Value| {
            self.tells_apart(machines, change, values, &contrast.ask, expect)
        };
        let mut expectations = contrast.expectations().into_iter();
        let expect = expectations.find(|expect| kills(values, expect))?;
        let foreign = self.harness.spec.decisions.iter().filter_map(|decision| {
            let value = values.get(&decision.id)?;
            let is_foreign = decision.value.as_ref()? != value;
            is_foreign.then(|| (decision.id.clone(), value.clone()))
        });
        let mut when: Map<_, _> = foreign.collect();
        for id in when.clone().keys() {
            let mut fewer = when.clone();
            fewer.retain(|other, _| other != id);
            if kills(&self.own_values_with(&fewer), &expect) {
                when = fewer;
            }
        }
        Some(contrast.example(&when, &expect))
    }
}
