//! Compares an engine with the reference on every input of the rules, or on a telling sample.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{Queue, Shard, on_threads};
use crate::code::CodeCoverage;
use crate::finding::known::Stale;
use crate::finding::{Breakdown, Examiner, Finding, Ledger, Mismatch, Party, Visited, diagnose};
use crate::play::proof::Proof;
use crate::play::{Stop, Table};
use crate::project::choice::GameChoice;
use crate::project::harness::Harness;

/// Built in, a slice can hold thousands of mismatches. All are counted, and this many are traced.
const TRACED_PER_SLICE: u64 = 2;

pub struct ProofPlan<'a> {
    pub choice: GameChoice,
    pub quick: bool,
    pub shard: Option<Shard>,
    /// A fault in such a decision does not stop a long run.
    pub is_known: &'a (dyn Fn(&str) -> bool + Sync),
    /// Told how many slices a pass has, and then of each one done.
    pub begin: &'a (dyn Fn(u64) + Sync),
    pub progress: &'a (dyn Fn(u64) + Sync),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prove {
    pub game: String,
    /// Only the telling sample was asked for.
    pub quick: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub engine: Option<String>,
    /// The inputs of the first domain, counted as they were visited.
    pub positions: u64,
    /// In all domains.
    pub mismatches: u64,
    pub domains: Vec<Visited>,
    /// What a proof of `rule.inputs` made of the documents' code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeCoverage>,
    pub failures: Vec<Finding>,
    /// Known failures that now pass.
    pub stale: Vec<Stale>,
    /// Faults were found, and the rest was left.
    pub stopped_early: bool,
    pub interrupted: bool,
}

#[derive(Default)]
struct ProofCounts {
    /// By domain. None if the engine does not offer it.
    inputs: Vec<Option<u64>>,
    mismatches: u64,
    ledger: Ledger,
    breakdown: Option<Breakdown>,
    engine: Option<String>,
}

struct Pass<'a> {
    harness: &'a Harness<'a>,
    plan: &'a ProofPlan<'a>,
    table: &'a dyn Table,
    proof: &'a dyn Proof,
    quick: bool,
    /// Domain and slice. A case is a place in this list.
    slices: &'a [(usize, u64)],
    queue: Queue,
    /// Any other decision that is blamed ends a full pass over a pipe.
    tolerated: &'a [String],
}

pub fn prove(harness: &Harness<'_>, plan: &ProofPlan<'_>) -> Result<Prove, Error> {
    let table = harness.table(&plan.choice)?;
    let proof = table.proof().ok_or_else(|| {
        Error::new(format!(
            "{} has too many positions to prove: use `fuzz`, or state the requests of an operation with `rule.inputs`",
            plan.choice.label()
        ))
    })?;
    let shard = plan.shard.unwrap_or(Shard::WHOLE);
    let domains = proof.domains();
    let slices: Vec<_> = (0..domains.len())
        .flat_map(|domain| {
            shard
                .dealt(domains[domain].slices)
                .map(move |slice| (domain, slice))
        })
        .collect();
    let pass = |quick, tolerated: &[String]| {
        let queue = Queue::new(0..slices.len() as u64);
        Pass {
            harness,
            plan,
            table: table.as_ref(),
            proof,
            quick,
            slices: &slices,
            queue,
            tolerated,
        }
        .run()
    };
    if plan.quick || harness.engine.is_none() {
        return pass(plan.quick, &[]).map(|(report, _)| report);
    }
    // Over a pipe the full proof takes long, and the sample shows nearly every fault in seconds.
    let (scouted, blamed) = pass(true, &[])?;
    let is_new =
        |finding: &Finding| finding.trouble.is_some() || !(plan.is_known)(&finding.decision);
    if scouted.interrupted || scouted.failures.iter().any(is_new) {
        return Ok(Prove {
            stopped_early: !scouted.interrupted,
            ..scouted
        });
    }
    pass(false, &blamed).map(|(report, _)| report)
}

impl Pass<'_> {
    /// The report, and the decisions that were blamed before shrinking.
    fn run(&self) -> Result<(Prove, Vec<String>), Error> {
        (self.plan.begin)(self.slices.len() as u64);
        let domains = self.proof.domains();
        let mut total = ProofCounts {
            inputs: vec![None; domains.len()],
            ..ProofCounts::default()
        };
        for tally in on_threads(self.harness.jobs.min(self.slices.len()), || {
            self.work(domains.len())
        }) {
            let tally = tally?;
            for (sum, inputs) in total.inputs.iter_mut().zip(tally.inputs) {
                *sum = inputs.map(|inputs| inputs + sum.unwrap_or(0)).or(*sum);
            }
            total.mismatches += tally.mismatches;
            total.ledger.absorb(tally.ledger);
            total.breakdown = total.breakdown.or(tally.breakdown);
            total.engine = total.engine.or(tally.engine);
        }
        let interrupted = interrupt::requested();
        if total.inputs.iter().flatten().sum::<u64>() == 0
            && total.breakdown.is_none()
            && !interrupted
        {
            let mut ops: Vec<_> = domains.iter().map(|domain| domain.op).collect();
            ops.dedup();
            return Err(Error::new(match total.inputs.iter().any(Option::is_some) {
                true => "nothing could be checked: this shard holds no input".to_owned(),
                false => format!(
                    "nothing could be checked: the engine offers none of {}",
                    ops.join(", ")
                ),
            }));
        }
        let blamed = total.ledger.decisions().map(str::to_owned).collect();
        let found = diagnose(self.harness, &self.plan.choice, self.table, total.ledger).into_iter();
        let mut failures: Vec<_> = found
            .map(|(case, finding)| Finding {
                reproduce: self.reproduce(case),
                ..finding
            })
            .collect();
        failures.extend(total.breakdown.and_then(|breakdown| {
            let reproduce = self.reproduce(breakdown.case.unwrap_or(0));
            Some(Finding {
                reproduce,
                ..breakdown.finding()?
            })
        }));
        let visited = domains
            .iter()
            .zip(&total.inputs)
            .map(|(domain, inputs)| Visited {
                op: domain.op.to_owned(),
                summary: domain.summary.to_owned(),
                inputs: inputs.unwrap_or(0),
                skipped: inputs.is_none(),
            });
        let report = Prove {
            game: self.plan.choice.label(),
            quick: self.plan.quick,
            shard: self.plan.shard,
            engine: total.engine,
            positions: total.inputs[0].unwrap_or(0),
            mismatches: total.mismatches,
            domains: visited.collect(),
            failures,
            code: None,
            stale: Vec::new(),
            stopped_early: self.queue.is_stopped() && !interrupted,
            interrupted,
        };
        Ok((report, blamed))
    }

    /// The shard that holds one slice of each domain, this case's among them.
    fn reproduce(&self, case: u64) -> String {
        let count = self
            .proof
            .domains()
            .iter()
            .map(|domain| domain.slices)
            .max()
            .unwrap_or(1);
        let index = self
            .slices
            .get(case as usize)
            .map_or(1, |(_, slice)| slice + 1);
        let words = [
            "prove".to_owned(),
            "--shard".to_owned(),
            Shard { index, count }.to_string(),
        ];
        let quick = self.quick.then(|| "--quick".to_owned());
        self.harness.command(
            words
                .into_iter()
                .chain(quick)
                .chain(self.plan.choice.flags(self.harness.spec)),
        )
    }

    fn work(&self, domains: usize) -> Result<ProofCounts, Error> {
        let mut tally = ProofCounts {
            inputs: vec![Some(0); domains],
            ..ProofCounts::default()
        };
        let outcome = match self.harness.engine.as_ref().map(|engine| engine.start()) {
            None => {
                self.compare_built_in(&mut tally);
                Ok(())
            }
            Some(Ok(adapter)) => {
                let mut examiner = Examiner::new(self.table, adapter);
                let outcome = self.compare_outside(&mut examiner, &mut tally);
                tally.engine = Some(examiner.adapter.name().to_owned());
                tally.mismatches = examiner.ledger.count();
                tally.ledger = examiner.ledger;
                outcome.map_err(|stop| (stop, examiner.culprit))
            }
            Some(Err(error)) => Err((Stop::of_start(Party::Engine, error), None)),
        };
        if let Err((stop, case)) = outcome {
            self.queue.stop();
            tally.breakdown = Some(Breakdown::of(stop, case)?);
        }
        Ok(tally)
    }

    fn compare_built_in(&self, tally: &mut ProofCounts) {
        while let Some(cases) = self.queue.take(1) {
            let ((domain, slice), before) = (self.slices[cases.start as usize], tally.mismatches);
            let visited = self.proof.compare(
                domain,
                slice,
                self.quick,
                &mut |request: &dyn Fn() -> Value| {
                    tally.mismatches += 1;
                    if tally.mismatches - before <= TRACED_PER_SLICE {
                        let request = request();
                        let actual = self
                            .table
                            .answer(&request)
                            .unwrap_or_else(|reason| json!({ "error": reason }));
                        tally.ledger.note(Mismatch::of_reply(
                            self.table,
                            cases.start,
                            Party::Engine,
                            request,
                            actual,
                        ));
                    }
                },
            );
            *tally.inputs[domain].get_or_insert(0) += visited;
            (self.plan.progress)(1);
        }
    }

    fn compare_outside(
        &self,
        examiner: &mut Examiner<'_>,
        tally: &mut ProofCounts,
    ) -> Result<(), Stop> {
        let offered =
            |domain: &crate::play::proof::Domain| examiner.adapter.offers(domain.op).then_some(0);
        tally.inputs = self.proof.domains().iter().map(offered).collect();
        while let Some(cases) = self.queue.take(1) {
            let (domain, slice) = self.slices[cases.start as usize];
            if let Some(inputs) = &mut tally.inputs[domain] {
                for probe in self.proof.probes(domain, slice, self.quick) {
                    examiner.submit(cases.start, [probe])?;
                    *inputs += 1;
                }
            }
            let is_new = |decision: &str| {
                !self.tolerated.iter().any(|old| old == decision) && !(self.plan.is_known)(decision)
            };
            if !self.quick && examiner.ledger.decisions().any(is_new) {
                self.queue.stop();
            }
            (self.plan.progress)(1);
        }
        examiner.finish()
    }
}
