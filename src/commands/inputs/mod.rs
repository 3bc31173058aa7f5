//! The operations that have a `rule.inputs`: their requests are drawn at random, or walked in full,
//! and the engine's replies are held to `rule.answer`. With no engine, the code only has to answer.

mod diagnose;
mod requests;
mod run;

use serde_json::Value;

use self::requests::Requests;
use self::run::Asker;
use super::prove::Prove;
use crate::adapter::compare::agrees;
use crate::adapter::{Adapter, refusal};
use crate::base::error::Error;
use crate::base::jobs::{Progress, Shard};
use crate::base::text::suggestion;
use crate::base::{Seed, interrupt};
use crate::builtin::BuiltIn;
use crate::code::{Choices, CodeCoverage, RuleCode, RuleKind, Walk, estimate_outcomes};
use crate::finding::{Finding, Visited};
use crate::play::{self, Party, Stop};
use crate::project::choice::{GameChoice, SharedGame, USUAL_GAME};
use crate::project::harness::Harness;

const REQUESTS_PER_PART: u64 = 256;
/// A proof is cut into at least so many parts, whatever the shards and jobs.
const PROOF_PARTS: usize = 1024;
/// About an hour of one core, with a quick engine.
const MAX_INPUTS_OF_SHARD: f64 = 1e8;
/// A proof of more says so before it starts.
const MANY_INPUTS: f64 = 1e6;

#[derive(Clone)]
pub struct Operations<'a> {
    harness: &'a Harness<'a>,
    code: RuleCode,
    pub names: Vec<String>,
}

/// What `fuzz` or `prove` is to work on. There is at least one of the two.
pub struct Subjects<'a> {
    pub game: Option<GameChoice>,
    pub operations: Option<Operations<'a>>,
}

impl<'a> Subjects<'a> {
    /// A built-in game has a fuzz and a proof of its own, so its operations are asked only if named.
    pub fn choose(
        harness: &'a Harness<'a>,
        game: Option<&str>,
        ops: &[String],
    ) -> Result<Self, Error> {
        if !ops.is_empty() {
            return Ok(Self {
                game: None,
                operations: Operations::of(harness, ops)?,
            });
        }
        let choice = harness.game(game, USUAL_GAME);
        let operations = match choice.as_ref().map(|choice| &choice.game) {
            Ok(SharedGame::BuiltIn(_)) => None,
            Err(_) if game.is_some() || harness.bot.is_some() || harness.reference.is_some() => {
                None
            }
            _ => Operations::of(harness, &[])?
                .and_then(|all| all.keeping(|op| !is_built_in(harness, op))),
        };
        let game = match operations {
            Some(_) => choice.ok(),
            None => Some(choice?),
        };
        Ok(Self { game, operations })
    }
}

/// What some requests showed.
#[derive(Default)]
pub struct Compared {
    pub engine: Option<String>,
    pub operations: Vec<Visited>,
    pub mismatches: u64,
    pub failures: Vec<Finding>,
    pub code: Option<CodeCoverage>,
    /// A program broke down, or the run was interrupted.
    pub is_cut_short: bool,
}

impl<'a> Operations<'a> {
    /// Those that are `wanted`, or with none wanted all. None if the documents have no such operation.
    pub fn of(harness: &'a Harness<'a>, wanted: &[String]) -> Result<Option<Self>, Error> {
        let code = RuleCode::of(harness.spec, harness.values)?;
        let machine = code.as_ref().map(RuleCode::machine).transpose()?;
        let mut names = machine.map_or(Vec::new(), |machine| machine.operations(RuleKind::Inputs));
        if let Some(unknown) = wanted.iter().find(|op| !names.contains(op)) {
            let hint = suggestion(unknown, &names);
            return Err(Error::new(format!(
                "the documents have no `rule.inputs` for `{unknown}`{hint}"
            )));
        }
        names.retain(|op| wanted.is_empty() || wanted.contains(op));
        Ok(code
            .map(|code| Self {
                harness,
                code,
                names,
            })
            .filter(|all| !all.names.is_empty()))
    }

    pub fn keeping(mut self, keeps: impl Fn(&str) -> bool) -> Option<Self> {
        self.names.retain(|op| keeps(op));
        Some(self).filter(|kept| !kept.names.is_empty())
    }

    /// Request `i` of each operation is drawn from the seed `seed + i`.
    pub fn fuzz(
        &self,
        seed: Seed,
        cases: std::ops::Range<u64>,
        progress: Progress<'_>,
    ) -> Result<Compared, Error> {
        let each = (cases.end - cases.start).div_ceil(REQUESTS_PER_PART);
        let part = |_: usize, number: u64| {
            let start = cases.start + number * REQUESTS_PER_PART;
            Requests::Drawn(
                seed,
                start..cases.end.min(start.saturating_add(REQUESTS_PER_PART)),
            )
        };
        let reproduce = |op: usize, _: u64, seed: Option<Seed>| {
            let seed = seed.unwrap_or_default().to_string();
            self.harness.command([
                "fuzz",
                "--op",
                &self.names[op],
                "--seed",
                &seed,
                "--hands",
                "1",
            ])
        };
        Asker {
            operations: self,
            parts: vec![each; self.names.len()],
            part: &part,
            reproduce: &reproduce,
            progress,
        }
        .compare()
    }

    /// `begin` is told about how many requests there will be.
    pub fn prove(
        &self,
        shard: Option<Shard>,
        begin: Progress<'_>,
        progress: Progress<'_>,
    ) -> Result<Prove, Error> {
        let (machine, share) = (self.code.machine()?, shard.unwrap_or(Shard::WHOLE));
        let (mut walks, mut total) = (Vec::new(), 0.0);
        for op in &self.names {
            let generate = |choices: &mut Choices| machine.inputs(op, choices).map(drop);
            let estimate = estimate_outcomes(generate)?;
            if estimate / share.count as f64 > MAX_INPUTS_OF_SHARD {
                return Err(too_many(op, estimate, self.names.len() > 1));
            }
            total += estimate / share.count as f64;
            walks.push(Walk::split(PROOF_PARTS, generate)?);
        }
        if let Some(notify) = self.harness.notify.as_ref().filter(|_| total > MANY_INPUTS) {
            notify(&format!(
                "about {} requests to compare; --shard splits them",
                roughly(total)
            ));
        }
        begin(total as u64);
        let dealt = |walks: &Vec<Walk>| share.dealt(walks.len() as u64).collect();
        let places: Vec<Vec<u64>> = walks.iter().map(dealt).collect();
        let part = |op: usize, number: u64| {
            Requests::Walked(walks[op][places[op][number as usize] as usize].clone())
        };
        let reproduce = |op: usize, number: u64, _: Option<Seed>| {
            let (index, count) = (
                places[op].get(number as usize).map_or(1, |place| place + 1),
                walks[op].len() as u64,
            );
            let shard = Shard { index, count }.to_string();
            self.harness
                .command(["prove", "--op", &self.names[op], "--shard", &shard])
        };
        let parts = places.iter().map(|places| places.len() as u64).collect();
        let compared = Asker {
            operations: self,
            parts,
            part: &part,
            reproduce: &reproduce,
            progress,
        }
        .compare()?;
        self.require_some(&compared)?;
        let interrupted = interrupt::requested();
        Ok(Prove {
            game: self.game(),
            shard,
            engine: compared.engine,
            positions: compared.operations[0].inputs,
            mismatches: compared.mismatches,
            domains: compared.operations,
            failures: compared.failures,
            code: compared.code,
            stopped_early: compared.is_cut_short && !interrupted,
            interrupted,
            ..Prove::default()
        })
    }

    /// A run of these operations alone must not pass if it asked nothing.
    pub fn require_some(&self, compared: &Compared) -> Result<(), Error> {
        let visited = || compared.operations.iter();
        if compared.is_cut_short || visited().any(|op| op.inputs > 0) {
            return Ok(());
        }
        Err(Error::new(match visited().all(|op| op.skipped) {
            true => format!(
                "nothing could be checked: the engine offers none of {}",
                self.names.join(", ")
            ),
            false => "nothing could be checked: there is no request to make".to_owned(),
        }))
    }

    /// The documents' name for their game, or else what the operations' names start with.
    pub fn game(&self) -> String {
        let declared = self
            .harness
            .spec
            .game
            .as_ref()
            .map(|game| game.name.as_str());
        declared
            .or(self.names[0].split('.').next())
            .unwrap_or_default()
            .to_owned()
    }

    /// Whose replies are held to the code, if anybody's are.
    fn subject(&self) -> Result<Option<Box<dyn Adapter + 'a>>, Stop> {
        let harness = self.harness;
        if let Some(engine) = &harness.engine {
            return Ok(Some(
                engine
                    .start()
                    .map_err(|error| Stop::of_start(Party::Engine, error))?,
            ));
        }
        let is_ours = self.names.iter().any(|op| is_built_in(harness, op));
        Ok(is_ours
            .then(|| Box::new(BuiltIn::new(harness.spec, harness.values, &harness.planted)) as _))
    }

    /// The engine may add fields, and word a refusal as it likes.
    fn agrees(&self, op: &str, expected: &Value, actual: &Value) -> bool {
        let is_refusal = |reply: &Value| refusal(reply).is_some() || reply["error"] == true;
        match is_refusal(expected) {
            true => is_refusal(actual),
            false => {
                agrees(op, expected, actual)
                    || agrees(
                        op,
                        expected,
                        &self.code.script.aligned(expected, actual.clone()),
                    )
            }
        }
    }
}

pub fn is_built_in(harness: &Harness<'_>, op: &str) -> bool {
    let game = op.split_once('.').and_then(|(name, _)| play::named(name));
    play::operation(op).is_some() && game.is_some_and(|game| play::is_ours(harness.spec, game))
}

fn too_many(op: &str, estimate: f64, has_others: bool) -> Error {
    let shards = (estimate / MAX_INPUTS_OF_SHARD).ceil();
    let split = match shards <= PROOF_PARTS as f64 {
        true => format!(", split it with --shard I/{shards}"),
        false => String::new(),
    };
    let others = if has_others {
        ". --op chooses the other operations"
    } else {
        ""
    };
    Error::new(format!(
        "`{op}` has about {} inputs, and one run proves at most {}: draw less in its `rule.inputs`{split}, or use `fuzz`{others}",
        roughly(estimate),
        roughly(MAX_INPUTS_OF_SHARD),
    ))
}

fn roughly(number: f64) -> String {
    match number {
        ..1e9 => format!("{:.0} million", number / 1e6),
        ..1e300 => format!("{number:.1e}"),
        _ => "1e300 or more".to_owned(),
    }
}
