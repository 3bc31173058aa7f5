//! Holds an engine to an oracle on numbered slices of inputs, for `prove` and for the fuzz of an
//! operation. The result is the same for any number of jobs.

use std::ops::Range;

use serde_json::Value;

use crate::adapter::Adapter;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{Progress, in_order};
use crate::code::Coverage;
use crate::finding::{
    Blames, Breakdown, Examiner, Finding, Input, Ledger, Visited, diagnose_replies,
};
use crate::play::Stop;
use crate::project::Harness;

/// The inputs of one operation.
pub struct Domain {
    pub op: String,
    /// What they are, for a reader.
    pub summary: &'static str,
    pub slices: u64,
}

pub type Each<'a> = &'a mut dyn FnMut(Input) -> Result<(), Stop>;

/// Where the inputs come from, and who is asked.
pub trait Inputs<'a>: Sync {
    type Oracle: Blames;

    fn harness(&self) -> &'a Harness<'a>;

    fn domains(&self) -> Vec<Domain>;

    /// How many slices a job takes at once.
    fn batch(&self) -> u64;

    /// Each job has its own.
    fn oracle(&self) -> Result<Self::Oracle, Stop>;

    /// A fresh copy of the program under test, if there is one.
    fn subject(&self) -> Result<Option<Box<dyn Adapter + 'a>>, Stop> {
        self.harness().start_engine()
    }

    fn visit(
        &self,
        oracle: &Self::Oracle,
        domain: usize,
        slice: u64,
        each: Each<'_>,
    ) -> Result<(), Stop>;

    /// With no program under test. It adds to `tally`, and blames a mismatch on `case`.
    fn visit_alone(
        &self,
        oracle: &Self::Oracle,
        domain: usize,
        slice: u64,
        _case: u64,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        self.visit(oracle, domain, slice, &mut |_| {
            tally.inputs += 1;
            go_on()
        })
    }

    /// The reply to a request where there is no program under test.
    fn reply_alone(&self, _oracle: &Self::Oracle, _request: &Value) -> Option<Value> {
        None
    }

    /// What the slices since the last call made of the rule code.
    fn coverage(&self, _oracle: &Self::Oracle, _has_subject: bool) -> Result<Coverage, Stop> {
        Ok(Coverage::default())
    }

    /// Whether the rest is left once this decision has been blamed.
    fn stops_at(&self, _decision: &str) -> bool {
        false
    }

    /// Gives a finding the command that shows it again.
    fn locate(&self, slice: u64, finding: Finding) -> Finding;
}

/// What some slices add up to.
#[derive(Default)]
pub struct Tally {
    pub inputs: u64,
    pub mismatches: u64,
    pub ledger: Ledger,
    coverage: Coverage,
    engine: Option<String>,
    is_skipped: bool,
    /// With the case that it came in.
    stop: Option<(Stop, u64)>,
}

/// What a comparison showed.
#[derive(Default)]
pub struct Compared {
    pub engine: Option<String>,
    pub domains: Vec<Visited>,
    pub mismatches: u64,
    /// The decisions that were blamed before shrinking.
    pub blamed: Vec<String>,
    pub failures: Vec<Finding>,
    pub coverage: Coverage,
    /// A program broke down, a fault ended the run, or it was interrupted.
    pub is_cut_short: bool,
}

impl Compared {
    pub fn add(&mut self, more: Self) {
        self.engine = self.engine.take().or(more.engine);
        self.domains.extend(more.domains);
        self.mismatches += more.mismatches;
        self.failures.extend(more.failures);
        self.coverage.add(more.coverage);
        self.is_cut_short |= more.is_cut_short;
    }

    /// A run must not pass if it asked nothing. `otherwise` says why, if the engine is not the reason.
    pub fn require_some(&self, otherwise: &str) -> Result<(), Error> {
        if self.is_cut_short || self.domains.iter().any(|domain| domain.inputs > 0) {
            return Ok(());
        }
        let mut ops = Vec::from_iter(self.domains.iter().map(|domain| domain.op.as_str()));
        ops.dedup();
        Err(Error::new(
            match self.domains.iter().all(|domain| domain.skipped) {
                true => format!(
                    "nothing could be checked: the engine offers none of {}",
                    ops.join(", ")
                ),
                false => format!("nothing could be checked: {otherwise}"),
            },
        ))
    }
}

impl Domain {
    pub fn unvisited(&self) -> Visited {
        Visited {
            op: self.op.clone(),
            summary: self.summary.to_owned(),
            inputs: 0,
            skipped: false,
        }
    }
}

type Job<'a, O> = (O, Option<Examiner<'a, O>>);

/// A case is a place among the slices of all the domains.
pub fn compare<'a>(inputs: &impl Inputs<'a>, progress: Progress<'_>) -> Result<Compared, Error> {
    let (domains, batch) = (inputs.domains(), inputs.batch());
    let slices = Vec::from_iter(domains.iter().map(|domain| domain.slices));
    // Even a domain with no slice has a batch, which finds out whether it is offered.
    let batches = Vec::from_iter(slices.iter().map(|slices| slices.div_ceil(batch).max(1)));
    let work = |job: &mut Option<_>, number: u64| {
        let (domain, place) = find(&batches, number);
        let first_case = slices[..domain].iter().sum::<u64>();
        let range = place * batch..slices[domain].min((place * batch).saturating_add(batch));
        let (mut tally, mut case) = (Tally::default(), first_case + range.start);
        progress(range.end - range.start);
        let visited = visit(
            inputs,
            job,
            (domain, &domains[domain].op),
            range,
            &mut case,
            &mut tally,
        );
        tally.stop = visited.err().map(|stop| (stop, case));
        let is_last =
            tally.stop.is_some() || tally.ledger.decisions().any(|id| inputs.stops_at(id));
        let is_rest_skipped = tally.is_skipped && domain + 1 == domains.len();
        (!is_last && !is_rest_skipped, (domain, is_last, tally))
    };
    let mut compared = Compared {
        domains: domains.iter().map(Domain::unvisited).collect(),
        ..Compared::default()
    };
    let (mut ledger, mut stop) = (Ledger::default(), None);
    in_order(
        batches.iter().sum(),
        inputs.harness().jobs,
        || None,
        work,
        |(domain, is_last, tally)| {
            compared.domains[domain].inputs += tally.inputs;
            compared.domains[domain].skipped = tally.is_skipped;
            compared.engine = compared.engine.take().or(tally.engine);
            compared.mismatches += tally.mismatches;
            compared.coverage.add(tally.coverage);
            compared.is_cut_short = is_last;
            ledger.absorb(tally.ledger);
            stop = tally.stop;
        },
    );
    compared.is_cut_short |= interrupt::requested();
    compared.blamed = ledger.decisions().map(str::to_owned).collect();

    let mut found = diagnose(inputs, ledger).map_err(Stop::into_error)?;
    if let Some((stop, case)) = stop.filter(|_| !interrupt::requested()) {
        found.extend(
            Breakdown::of(stop, None)?
                .finding()
                .map(|finding| (case, finding)),
        );
    }
    let located = |(case, finding)| inputs.locate(find(&slices, case).1, finding);
    compared.failures = found.into_iter().map(located).collect();
    Ok(compared)
}

/// Which of some runs of numbers holds this one, and where.
fn find(lengths: &[u64], mut number: u64) -> (usize, u64) {
    for (run, &length) in lengths.iter().enumerate() {
        if number < length {
            return (run, number);
        }
        number -= length;
    }
    (0, 0)
}

/// `case` starts as that of the first slice, and is left as the one to blame for a stop.
fn visit<'a, I: Inputs<'a>>(
    inputs: &I,
    job: &mut Option<Job<'a, I::Oracle>>,
    (domain, op): (usize, &str),
    slices: Range<u64>,
    case: &mut u64,
    tally: &mut Tally,
) -> Result<(), Stop> {
    let (oracle, examiner) = match job {
        Some(job) => job,
        None => {
            let (oracle, subject) = (inputs.oracle()?, inputs.subject()?);
            job.insert((
                oracle.clone(),
                subject.map(|engine| Examiner::new(oracle, engine)),
            ))
        }
    };
    let mut cases = slices.zip(*case..);
    if let Some(engine) = examiner {
        tally.engine = Some(engine.name());
        tally.is_skipped = !engine.adapter.offers(op);
        if tally.is_skipped {
            return Ok(());
        }
        let asked = cases.try_for_each(|(slice, case)| {
            inputs.visit(oracle, domain, slice, &mut |input| {
                engine.submit(case, [input]).and_then(|()| go_on())
            })
        });
        let asked = asked.and_then(|()| engine.finish());
        *case = engine.culprit.unwrap_or(*case);
        tally.inputs = std::mem::take(&mut engine.answered);
        tally.ledger = std::mem::take(&mut engine.ledger);
        tally.mismatches = tally.ledger.count();
        asked?;
    } else {
        for (slice, case) in cases {
            inputs.visit_alone(oracle, domain, slice, case, tally)?;
        }
    }
    tally.coverage = inputs.coverage(oracle, examiner.is_some())?;
    Ok(())
}

/// One slice may take long.
fn go_on() -> Result<(), Stop> {
    match interrupt::requested() {
        true => Err(Error::new("the run was interrupted").into()),
        false => Ok(()),
    }
}

fn diagnose<'a>(inputs: &impl Inputs<'a>, ledger: Ledger) -> Result<Vec<(u64, Finding)>, Stop> {
    if ledger.count() == 0 {
        return Ok(Vec::new());
    }
    let (oracle, mut subject) = (inputs.oracle()?, inputs.subject());
    let mut ask = |request: &Value| match subject.as_mut().ok()? {
        Some(engine) => engine.ask(request).ok(),
        None => inputs.reply_alone(&oracle, request),
    };
    Ok(diagnose_replies(
        inputs.harness(),
        &oracle,
        ledger,
        &mut ask,
    ))
}
