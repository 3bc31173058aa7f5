//! The mutants of a maker's own decisions: other values, and small changes to their rule code.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;
use serde_json::Value;

use super::cover::Clues;
use super::trial::{Machines, Trial};
use super::{Fate, Plant};
use crate::base::error::Error;
use crate::code::{Change, CodeError, RuleCode, RuleKind};
use crate::finding::contrast::{Positions, Questions, Search};
use crate::finding::{Oracle, Version};
use crate::project::{GameChoice, Harness};
use crate::spec::variations::alternatives;
use crate::spec::{Decision, Values, Variety};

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
        #[serde(skip)]
        clues: Box<Clues>,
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
    changes: Vec<Change>,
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
            changes: Change::of_script(harness.spec, harness.values, &code.script),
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

    /// A job's machines, which are made when it first needs them.
    pub fn machines_in<'m>(
        &self,
        place: &'m mut Option<Machines<'a>>,
    ) -> Result<&'m Machines<'a>, CodeError> {
        Ok(match place {
            Some(machines) => machines,
            None => place.insert(self.machines()?),
        })
    }

    /// Whether the only positions to search are those of the examples.
    pub fn lacks_games(&self, machines: &Machines) -> bool {
        self.game.is_none() && machines.sound.machine.judges_games()
    }

    pub(super) fn trial<'t>(
        &self,
        machines: &'t Machines<'a>,
        decision: &'t Decision,
    ) -> Trial<'t, 'a> {
        Trial {
            harness: self.harness,
            machines,
            decision,
        }
    }

    /// A decision's mutants, each with whether the code starts under it.
    pub(super) fn plants(&self, machines: &Machines, decision: &Decision) -> Vec<(Plant, bool)> {
        let is_its = |change: &&Change| change.decision() == Some(&decision.id);
        let tried = |change: &Change| {
            let starts = machines.mutated.under(change).is_some();
            (Plant::Change(change.clone()), starts)
        };
        self.changes.iter().filter(is_its).map(tried).collect()
    }

    pub(super) fn attempt(&self, trial: &Trial, change: &Change) -> Result<Fate, Error> {
        Ok(match trial.killer(change) {
            Some(test) => Fate::Killed(test),
            None => Fate::Survives(Some(Box::new(self.search(trial, change)?))),
        })
    }

    fn search(&self, trial: &Trial, change: &Change) -> Result<Survival, Error> {
        let (mut searched, mut differs_by_chance) = (0, false);
        for (place, values) in self.settings(trial.decision).into_iter().enumerate() {
            let Some(pair) = trial.pair(&values, change) else {
                continue;
            };
            let questions = match self.questions(trial.machines, &values) {
                Ok(questions) => questions,
                Err(error) if place == 0 => return Err(error),
                // A fault under values that this run does not play is for their own run to find.
                Err(_) => continue,
            };
            searched += questions.count();
            match pair.search(&questions) {
                Search::Found(mut contrasts) => {
                    let request = Box::new(contrasts[0].ask.clone());
                    for contrast in &mut contrasts {
                        questions.keep_from_engine(&mut contrast.ask);
                    }
                    let smallest = contrasts[0].clone();
                    let example = (pair.expectation(&smallest)).and_then(|expect| {
                        trial.written(&[change], &values, &smallest.ask, &expect)
                    });
                    return Ok(Survival::Differs {
                        request,
                        rules: smallest.first,
                        mutant: smallest.second,
                        example,
                        clues: Box::new(Clues { values, contrasts }),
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

    /// The values of this run, the documents' own, each option of the decision, and each of those
    /// that vary.
    fn settings(&self, decision: &Decision) -> Vec<Values> {
        let current = self.harness.values;
        let others = current.get(&decision.id).into_iter();
        let others = others.flat_map(|value| alternatives(decision, value));
        let options = others.filter(|other| decision.options.contains(other));
        let options = options.map(|option| current.with_value(&decision.id, option));
        let varied = Variety::of(self.harness.spec, current).cover(0).into_iter();
        let options = options.chain(varied.map(|setting| current.with_all(&setting)));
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
                let values = &values.settled(spec);
                let table = choice.table(self.harness.project, values, values)?;
                positions.add_games(
                    table.as_ref(),
                    (0, self.games),
                    self.games,
                    self.harness.jobs,
                )?;
            }
            Ok(positions)
        };
        if self.is_whole_game {
            let mut positions = played(Positions::default(), values)?;
            if let Some(code) = RuleCode::of(spec, values)? {
                positions.add_rare(&code, self.games)?;
            }
            return Ok(positions);
        }
        // An engine is told the values that vary with each game, and the others only once.
        let (current, variety) = (self.harness.values, Variety::of(spec, values));
        if variety.usual(values) != variety.usual(current) {
            return played(
                Positions::default(),
                &current.with_all(&variety.usual(values)),
            );
        }
        let of_engine = || played(Positions::of_examples(spec), current);
        let positions = (self.positions_of_engine)
            .get_or_init(|| of_engine().map_err(|error| error.to_string()));
        positions.clone().map_err(Error::new)
    }
}
