//! The operations that have a `rule.inputs`: their requests are drawn at random, or walked in full,
//! and the engine's replies are held to `rule.answer`. With no engine, the code only has to answer.

use std::ops::Range;

use super::comparison::{Compared, Domain, Each, Inputs, compare};
use super::prove::Prove;
use crate::adapter::Adapter;
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::jobs::{Progress, Shard};
use crate::base::text::suggestion;
use crate::code::{Choices, CodeCoverage, Coverage, RuleCode, RuleKind, Walk, estimate_outcomes};
use crate::finding::{Finding, Version};
use crate::play::Stop;
use crate::project::{GameChoice, Harness, NativeAdapter, Owner};

const REQUESTS_PER_BATCH: u64 = 256;
pub const NO_REQUEST: &str = "there is no request to make";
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
        let choice = harness.game(game);
        let operations = match choice.as_ref().map(|choice| choice.owner) {
            Ok(Owner::Game) => None,
            Err(_) if game.is_some() || harness.bot.is_some() || harness.reference.is_some() => {
                None
            }
            _ => Operations::of(harness, &[])?.and_then(|all| {
                all.keeping(|op| harness.project.operation_owner(op) == Owner::Maker)
            }),
        };
        let game = match operations {
            Some(_) => choice.ok(),
            None => Some(choice?),
        };
        Ok(Self { game, operations })
    }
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
        cases: Range<u64>,
        progress: Progress<'_>,
    ) -> Result<Compared, Error> {
        let first = Seed(seed.0.wrapping_add(cases.start));
        self.compare(
            self.names
                .iter()
                .map(|_| Source::Drawn(first, cases.end - cases.start)),
            progress,
        )
    }

    /// `begin` is told how many slices there will be.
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
        begin(
            walks
                .iter()
                .flat_map(|walks| share.dealt(walks.len() as u64))
                .count() as u64,
        );
        let sources = walks.iter().map(|walks| Source::Walked(walks, share));
        let compared = self.compare(sources, progress)?;
        compared.require_some(NO_REQUEST)?;
        let code = Some(self.coverage(&compared));
        Ok(Prove {
            code,
            ..Prove::of(self.game(), shard, compared)
        })
    }

    /// `sources` has one for each operation.
    fn compare<'s>(
        &self,
        sources: impl Iterator<Item = Source<'s>>,
        progress: Progress<'_>,
    ) -> Result<Compared, Error> {
        let mut all = Compared::default();
        for (op, source) in self.names.iter().zip(sources) {
            let requests = Requests {
                operations: self,
                op,
                source,
            };
            match all.is_cut_short {
                true => all.domains.push(requests.domains()[0].unvisited()),
                false => all.add(compare(&requests, progress)?),
            }
        }
        Ok(all)
    }

    /// What a comparison made of the code.
    pub fn coverage(&self, compared: &Compared) -> CodeCoverage {
        CodeCoverage::of(
            self.harness.spec,
            &self.code.script,
            compared.coverage.clone(),
        )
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
}

enum Source<'a> {
    /// So many requests, each a slice, from this seed on.
    Drawn(Seed, u64),
    /// A shard's part of the walks that together make every request.
    Walked(&'a [Walk], Shard),
}

/// The requests of one operation.
struct Requests<'a> {
    operations: &'a Operations<'a>,
    op: &'a str,
    source: Source<'a>,
}

impl<'a> Inputs<'a> for Requests<'a> {
    type Oracle = Version<'a>;

    fn harness(&self) -> &'a Harness<'a> {
        self.operations.harness
    }

    fn domains(&self) -> Vec<Domain> {
        let slices = match self.source {
            Source::Drawn(_, count) => count,
            Source::Walked(walks, shard) => shard.dealt(walks.len() as u64).count() as u64,
        };
        vec![Domain {
            op: self.op.to_owned(),
            summary: "requests",
            slices,
        }]
    }

    fn batch(&self) -> u64 {
        match self.source {
            Source::Drawn(..) => REQUESTS_PER_BATCH,
            Source::Walked(..) => 1,
        }
    }

    fn oracle(&self) -> Result<Version<'a>, Stop> {
        Ok(Version::new(self.harness().project, &self.operations.code)?)
    }

    fn subject(&self) -> Result<Option<Box<dyn Adapter + 'a>>, Stop> {
        let Harness {
            project,
            values,
            planted,
            ..
        } = self.harness();
        let is_native = project.operation_owner(self.op) == Owner::Game;
        let native =
            || is_native.then(|| Box::new(NativeAdapter::new(project, values, planted)) as _);
        Ok(self.harness().start_engine()?.or_else(native))
    }

    /// The first request of a batch gets the costly checks of the code itself.
    fn visit(&self, code: &Version<'a>, _: usize, slice: u64, each: Each<'_>) -> Result<(), Stop> {
        code.machine.set_strict(slice.is_multiple_of(self.batch()));
        match self.source {
            Source::Drawn(first, _) => each(code.drawn(self.op, first.0.wrapping_add(slice))?),
            Source::Walked(walks, shard) => {
                let mut walk = walks[shard.nth_dealt(slice) as usize].clone();
                while let Some(input) = walk.next(|choices| code.input(self.op, choices))? {
                    code.machine.set_strict(false);
                    each(input)?;
                }
                Ok(())
            }
        }
    }

    fn coverage(&self, code: &Version<'a>, has_subject: bool) -> Result<Coverage, Stop> {
        Ok(match has_subject {
            true => code.machine.take_coverage_of_answers(self.op)?,
            false => code.machine.take_coverage()?,
        })
    }

    fn locate(&self, slice: u64, finding: Finding) -> Finding {
        let (harness, op) = (self.harness(), self.op);
        let (seed, reproduce) = match self.source {
            Source::Drawn(first, _) => {
                let seed = Seed(first.0.wrapping_add(slice));
                let words = [
                    "fuzz",
                    "--op",
                    op,
                    "--seed",
                    &seed.to_string(),
                    "--hands",
                    "1",
                ];
                (Some(seed), harness.command(words))
            }
            Source::Walked(walks, shard) => {
                let one = Shard {
                    index: shard.nth_dealt(slice) + 1,
                    count: walks.len() as u64,
                };
                (
                    None,
                    harness.command(["prove", "--op", op, "--shard", &one.to_string()]),
                )
            }
        };
        Finding {
            seed,
            reproduce,
            ..finding
        }
    }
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
