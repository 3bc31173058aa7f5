//! Compares an engine with the reference on every input of the rules, or on a telling sample.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::comparison::{Compared, Domain, Each, Inputs, Tally, compare};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{Progress, Shard};
use crate::code::CodeCoverage;
use crate::finding::known::Stale;
use crate::finding::{Finding, Input, Mismatch, TableOracle, Visited};
use crate::play::proof::Proof;
use crate::play::{Stop, Table};
use crate::project::{GameChoice, Harness};

/// Built in, a slice can hold thousands of mismatches. All are counted, and this many are traced.
const TRACED_PER_SLICE: u64 = 2;

pub struct ProofPlan<'a> {
    pub choice: GameChoice,
    pub quick: bool,
    pub shard: Option<Shard>,
    /// A fault in such a decision does not stop a long run.
    pub is_known: &'a (dyn Fn(&str) -> bool + Sync),
    /// Told how many slices a pass has, and then of each one done.
    pub begin: Progress<'a>,
    pub progress: Progress<'a>,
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

impl Prove {
    pub fn of(game: String, shard: Option<Shard>, compared: Compared) -> Self {
        let interrupted = interrupt::requested();
        Self {
            game,
            shard,
            engine: compared.engine,
            positions: compared.domains[0].inputs,
            mismatches: compared.mismatches,
            domains: compared.domains,
            failures: compared.failures,
            stopped_early: compared.is_cut_short && !interrupted,
            interrupted,
            ..Self::default()
        }
    }
}

pub fn prove(harness: &Harness<'_>, plan: &ProofPlan<'_>) -> Result<Prove, Error> {
    let table = harness.table(&plan.choice)?;
    let proof = table.proof().ok_or_else(|| {
        Error::new(format!(
            "{} has too many positions to prove: use `fuzz`, or state the requests of an operation with `rule.inputs`",
            plan.choice.label()
        ))
    })?;
    let pass = |quick, tolerated: &[String]| {
        let pass = Pass {
            harness,
            plan,
            table: table.as_ref(),
            proof,
            quick,
            tolerated,
        };
        (plan.begin)(pass.domains().iter().map(|domain| domain.slices).sum());
        let mut compared = compare(&pass, plan.progress)?;
        compared.require_some("this shard holds no input")?;
        let blamed = std::mem::take(&mut compared.blamed);
        let report = Prove::of(plan.choice.label(), plan.shard, compared);
        Ok::<_, Error>((
            Prove {
                quick: plan.quick,
                ..report
            },
            blamed,
        ))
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

struct Pass<'a> {
    harness: &'a Harness<'a>,
    plan: &'a ProofPlan<'a>,
    table: &'a dyn Table,
    proof: &'a dyn Proof,
    quick: bool,
    /// Any other decision that is blamed ends a full pass over a pipe.
    tolerated: &'a [String],
}

impl Pass<'_> {
    fn shard(&self) -> Shard {
        self.plan.shard.unwrap_or(Shard::WHOLE)
    }
}

impl<'a> Inputs<'a> for Pass<'a> {
    type Oracle = TableOracle<'a>;

    fn harness(&self) -> &'a Harness<'a> {
        self.harness
    }

    fn domains(&self) -> Vec<Domain> {
        let domains = self.proof.domains().into_iter().map(|domain| Domain {
            op: domain.op.to_owned(),
            summary: domain.summary,
            slices: self.shard().dealt(domain.slices).count() as u64,
        });
        domains.collect()
    }

    /// Enough that an engine is kept busy.
    fn batch(&self) -> u64 {
        if self.quick { 256 } else { 16 }
    }

    fn oracle(&self) -> Result<Self::Oracle, Stop> {
        Ok(TableOracle::new(
            self.harness,
            &self.plan.choice,
            self.table,
        ))
    }

    fn visit(
        &self,
        _: &Self::Oracle,
        domain: usize,
        slice: u64,
        each: Each<'_>,
    ) -> Result<(), Stop> {
        let probes = self
            .proof
            .probes(domain, self.shard().nth_dealt(slice), self.quick);
        probes.into_iter().map(Input::from).try_for_each(each)
    }

    /// The game compares its own engine and reference, with no JSON unless they differ.
    fn visit_alone(
        &self,
        oracle: &Self::Oracle,
        domain: usize,
        slice: u64,
        case: u64,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        let before = tally.mismatches;
        let mut mismatch = |request: &dyn Fn() -> Value| {
            tally.mismatches += 1;
            if tally.mismatches - before <= TRACED_PER_SLICE {
                let input = Input::of(request());
                let actual = oracle.table().reply(&input.request);
                tally
                    .ledger
                    .note(Mismatch::of_reply(oracle, case, input, actual));
            }
        };
        tally.inputs += self.proof.compare(
            domain,
            self.shard().nth_dealt(slice),
            self.quick,
            &mut mismatch,
        );
        Ok(())
    }

    fn reply_alone(&self, oracle: &Self::Oracle, request: &Value) -> Option<Value> {
        Some(oracle.table().reply(request))
    }

    fn stops_at(&self, decision: &str) -> bool {
        let is_old =
            self.tolerated.iter().any(|old| old == decision) || (self.plan.is_known)(decision);
        self.harness.engine.is_some() && !self.quick && !is_old
    }

    /// The shard that holds one slice of each domain, this one among them.
    fn locate(&self, slice: u64, finding: Finding) -> Finding {
        let count = self
            .proof
            .domains()
            .iter()
            .map(|domain| domain.slices)
            .max();
        let shard = Shard {
            index: self.shard().nth_dealt(slice) + 1,
            count: count.unwrap_or(1),
        };
        let mut words = vec!["prove".to_owned(), "--shard".to_owned(), shard.to_string()];
        words.extend(self.quick.then(|| "--quick".to_owned()));
        words.extend(self.plan.choice.flags(self.harness.project));
        Finding {
            reproduce: self.harness.command(words),
            ..finding
        }
    }
}
