//! Asks the requests of each operation, part by part. The result is the same for any number of jobs.

use super::diagnose::{Wrong, diagnose};
use super::requests::Requests;
use super::{Compared, Operations};
use crate::adapter::Adapter;
use crate::base::error::Error;
use crate::base::jobs::{Progress, in_order};
use crate::base::{Seed, interrupt};
use crate::code::{CodeCoverage, Coverage, Machine, RuleKind};
use crate::finding::{Breakdown, Finding, Visited};
use crate::play::{Party, Stop};

/// So many requests are sent before their replies are read.
const IN_FLIGHT: usize = 128;
/// Of each operation's wrong replies, the first so many are looked into.
const KEPT: usize = 24;

pub struct Asker<'a> {
    pub operations: &'a Operations<'a>,
    /// How many parts each operation has.
    pub parts: Vec<u64>,
    pub part: &'a (dyn Fn(usize, u64) -> Requests + Sync),
    /// The command that repeats a part of an operation, or one seed of it.
    pub reproduce: &'a (dyn Fn(usize, u64, Option<Seed>) -> String + Sync),
    pub progress: Progress<'a>,
}

/// What one part adds up to, or all those of an operation.
#[derive(Default)]
struct Totals {
    inputs: u64,
    mismatches: u64,
    wrong: Vec<Wrong>,
    coverage: Coverage,
    /// With the part and the seed that it came in.
    stop: Option<(Stop, u64, Option<Seed>)>,
}

type Job<'a> = (Machine, Option<Box<dyn Adapter + 'a>>);

impl<'a> Asker<'a> {
    pub fn compare(&self) -> Result<Compared, Error> {
        let Operations {
            harness,
            code,
            names,
        } = self.operations;
        let (mut compared, mut coverage) = (Compared::default(), Coverage::default());
        for (place, op) in names.iter().enumerate() {
            let mut totals = Totals::default();
            let mut skipped = false;
            match self.operations.subject() {
                _ if compared.is_cut_short => {}
                Ok(mut subject) => {
                    compared.engine = subject.as_ref().map(|engine| engine.name().to_owned());
                    skipped = subject.as_ref().is_some_and(|engine| !engine.offers(op));
                    if !skipped {
                        totals = self.ask_all(place);
                    }
                    if let Some(engine) = subject.as_deref_mut().filter(|_| totals.mismatches > 0) {
                        let found = diagnose(
                            self.operations,
                            op,
                            engine,
                            &totals.wrong,
                            totals.mismatches,
                        )?;
                        compared
                            .failures
                            .extend(found.into_iter().map(|(wrong, finding)| Finding {
                                seed: wrong.request.seed,
                                reproduce: (self.reproduce)(place, wrong.part, wrong.request.seed),
                                ..finding
                            }));
                    }
                }
                Err(stop) => totals.stop = Some((stop, 0, None)),
            }
            compared.is_cut_short |= totals.stop.is_some() || interrupt::requested();
            if let Some((stop, part, seed)) = totals.stop {
                let reproduce = (self.reproduce)(place, part, seed);
                let found = Breakdown::of(stop, None)?.finding();
                compared.failures.extend(found.map(|found| Finding {
                    seed,
                    reproduce,
                    ..found
                }));
            }
            compared.mismatches += totals.mismatches;
            coverage.add(totals.coverage);
            compared.operations.push(Visited {
                op: op.clone(),
                summary: "requests".to_owned(),
                inputs: totals.inputs,
                skipped,
            });
        }
        compared.code = Some(CodeCoverage::of(harness.spec, &code.script, coverage));
        Ok(compared)
    }

    fn ask_all(&self, op: usize) -> Totals {
        let mut all = Totals::default();
        let work = |job: &mut Option<Job<'a>>, part: u64| {
            let (mut totals, mut seed) = (Totals::default(), None);
            let asked = self.ask_part(job, (op, part), &mut totals, &mut seed);
            totals.stop = asked.err().map(|stop| (stop, part, seed));
            (totals.stop.is_none(), totals)
        };
        in_order(
            self.parts[op],
            self.operations.harness.jobs,
            || None,
            work,
            |more| {
                all.inputs += more.inputs;
                all.mismatches += more.mismatches;
                all.wrong.extend(more.wrong);
                all.wrong.truncate(KEPT);
                all.coverage.add(more.coverage);
                all.stop = more.stop;
            },
        );
        all
    }

    /// `seed` is kept as that of the request whose reply is awaited.
    fn ask_part(
        &self,
        job: &mut Option<Job<'a>>,
        (place, part): (usize, u64),
        totals: &mut Totals,
        seed: &mut Option<Seed>,
    ) -> Result<(), Stop> {
        let (machine, subject) = match job {
            Some(job) => job,
            None => job.insert((self.operations.code.machine()?, self.operations.subject()?)),
        };
        let (op, mut requests) = (&self.operations.names[place], (self.part)(place, part));
        let has_answer = machine.operations(RuleKind::Answer).contains(op);
        while !interrupt::requested() {
            let mut sent = Vec::new();
            while sent.len() < IN_FLIGHT {
                machine.set_strict(totals.inputs == 0 && sent.is_empty());
                let Some(request) = requests.next(machine, op)? else {
                    break;
                };
                subject
                    .iter_mut()
                    .for_each(|engine| engine.submit(&request.json));
                let expected = has_answer.then(|| machine.answer(op, &request.json));
                sent.push((request, expected.transpose()?));
            }
            if sent.is_empty() {
                break;
            }
            (self.progress)(sent.len() as u64);
            for (request, expected) in sent {
                *seed = request.seed;
                let actual = subject.as_mut().map(|engine| engine.collect()).transpose();
                let actual =
                    actual.map_err(|trouble| Stop::Trouble(Party::Engine, Box::new(trouble)))?;
                totals.inputs += 1;
                if let Some((expected, actual)) = expected.zip(actual)
                    && !self.operations.agrees(op, &expected, &actual)
                {
                    totals.mismatches += 1;
                    if totals.wrong.len() < KEPT {
                        totals.wrong.push(Wrong {
                            part,
                            request,
                            actual,
                        });
                    }
                }
            }
        }
        totals.coverage = match subject {
            Some(_) => machine.take_coverage_of_answers(op)?,
            None => machine.take_coverage()?,
        };
        Ok(())
    }
}
