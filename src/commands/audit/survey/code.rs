//! The values under which a document's code best explains an engine's games and replies.

use serde_json::Value;

use super::{Stop, Verdict, changed_values};
use crate::adapter::{Adapter, op_of, protocol};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::code::{Claims, CodeError, Machine, Position, RuleCode, RuleKind};
use crate::commands::fuzz::{FuzzPlan, fuzz};
use crate::commands::inputs::Operations;
use crate::finding::Finding;
use crate::finding::contrast::{Version, requests};
use crate::play::{self, Playout, Purpose};
use crate::project::harness::Harness;
use crate::project::own_tests::is_makers;
use crate::spec::pattern::includes;
use crate::spec::variations::alternatives;
use crate::spec::{Decision, Values, show};

/// No game is begun after so many positions, or so much JSON. All of it is read many times over.
const MOST_POSITIONS: usize = 10_000;
const MOST_BYTES: usize = 8 << 20;
/// Of each operation, unless the user gives a number of games.
const REQUESTS: u64 = 200;

/// One thing that the engine did.
enum Evidence {
    Turn {
        at: Position,
        seat: Option<usize>,
        moves: Vec<Value>,
        result: Option<Value>,
    },
    Move(Position, Value, Position),
    View(Position, usize, Value),
    Reply(Value, Value),
}

impl Evidence {
    fn fits(&self, version: &Version) -> bool {
        let fits = |machine: &Machine| match self {
            Self::Turn {
                at,
                seat,
                moves,
                result,
            } => {
                let (seat, result) = (*seat, result.as_ref());
                Ok(machine
                    .follow_position(
                        at,
                        Claims {
                            seat,
                            moves,
                            result,
                        },
                    )?
                    .is_none())
            }
            Self::Move(from, played, to) => Ok(machine.follow_move(from, played, to)?.is_none()),
            Self::View(at, seat, shown) => {
                let allowed = machine.view(at, Some(*seat))?;
                Ok(includes(shown, &machine.script().aligned(shown, allowed)))
            }
            Self::Reply(request, reply) => Ok(version.accepts(request, reply)),
        };
        !interrupt::requested() && version.run(fits).unwrap_or(false)
    }
}

/// What the code made of an engine.
pub struct Reading<'a> {
    pub values: Values,
    /// Only those that the evidence settles.
    pub verdicts: Vec<(&'a Decision, Verdict)>,
    /// The faults that are not those of a decision with a value.
    pub failures: Vec<Finding>,
    pub replies: u64,
}

/// None if the documents have no code of the maker's, or the engine does nothing that it speaks of.
pub fn read<'a>(
    harness: &Harness<'a>,
    adapter: &mut dyn Adapter,
    (seed, hands): (Seed, Option<u64>),
) -> Result<Option<Reading<'a>>, Stop> {
    let spec = harness.spec;
    let makers = || spec.decisions.iter().filter(|one| is_makers(spec, one));
    let code = RuleCode::of(spec, harness.values).map_err(Error::from)?;
    let Some(code) = code.filter(|_| makers().any(|decision| decision.has_code)) else {
        return Ok(None);
    };
    let machine = code.machine()?;
    let game = harness.own_game(None, None).ok().flatten();
    let plan = game.filter(|_| machine.judges_games()).map(|choice| {
        let hands = hands.unwrap_or(choice.game.check_hands());
        FuzzPlan::new(choice, seed, hands)
    });
    let requests = hands.unwrap_or(REQUESTS);
    let mut evidence = replies(harness, &machine, adapter, requests)?;
    if let Some(plan) = &plan {
        let is_stepwise = protocol::is_stepwise(|op| adapter.offers(op));
        let gives_results = !is_stepwise || adapter.offers(protocol::RESULT);
        evidence.extend(turns(harness, &machine, plan, gives_results)?);
    }
    if evidence.is_empty() {
        return Ok(None);
    }
    let valued = makers().filter(|decision| code.script.valued().contains(&decision.id));
    let fit = Fit::best(&machine, &evidence, valued.collect(), harness.values)?;

    let mut flags = harness.flags.clone();
    for (id, value) in fit
        .values
        .iter()
        .filter(|(id, value)| harness.values.get(id) != Some(value))
    {
        flags.extend(["--set".to_owned(), format!("{id}={}", show(value))]);
    }
    let fitted = Harness {
        values: &fit.values,
        planted: fit.values.clone(),
        flags,
        ..harness.clone()
    };
    let mut failures = faults(&fitted, plan.as_ref(), seed, requests)?;
    let mut verdicts = Vec::new();
    for &decision in &fit.decisions {
        let blamed = failures
            .iter()
            .position(|fault| fault.decision == decision.id);
        let verdict = match blamed.map(|place| failures.remove(place)) {
            Some(fault) => Some(Verdict::NoOption {
                request: fault.request.or(fault.position).unwrap_or_default(),
                expected: Box::new(fault.expected.unwrap_or_default()),
                under: changed_values(fit.decisions.iter().copied(), spec, &fit.values),
                actual: Box::new(fault.actual.unwrap_or_default()),
                untested: Vec::new(),
                cause: Some(fault.cause),
                reproduce: Some(fault.reproduce),
            }),
            None => fit
                .shown_value(decision)
                .map(|plays| Verdict::Plays { plays }),
        };
        verdicts.extend(verdict.map(|verdict| (decision, verdict)));
    }
    Ok(Some(Reading {
        values: fit.values.clone(),
        verdicts,
        failures,
        replies: evidence.len() as u64,
    }))
}

fn replies(
    harness: &Harness<'_>,
    machine: &Machine,
    adapter: &mut dyn Adapter,
    count: u64,
) -> Result<Vec<Evidence>, Stop> {
    let version = Version::load(machine, harness.values, None)?;
    let all = requests(&version, harness.spec, count)?.into_iter();
    let mut requests: Vec<_> = all.map(|(request, _)| request).collect();
    requests.retain(|request| adapter.offers(op_of(request)));
    requests.iter().for_each(|request| adapter.submit(request));
    let reply = |request| Ok(Evidence::Reply(request, adapter.collect()?));
    requests.into_iter().map(reply).collect()
}

/// The engine's games, played with no code to stop them at the first difference.
fn turns(
    harness: &Harness<'_>,
    machine: &Machine,
    plan: &FuzzPlan,
    gives_results: bool,
) -> Result<Vec<Evidence>, Stop> {
    let mut without_code = harness.spec.clone();
    without_code.code.clear();
    let table = plan
        .choice
        .table(&without_code, harness.values, harness.values);
    let table = table.map_err(Error::from)?;
    let (dealer, has_views) = (table.dealer()?, machine.has(RuleKind::View));
    let (mut evidence, mut positions, mut bytes) = (Vec::new(), 0, 0);
    for case in plan.cases() {
        if positions >= MOST_POSITIONS || bytes >= MOST_BYTES || interrupt::requested() {
            break;
        }
        let mut before = None;
        let mut look = |playout: &dyn Playout| {
            let json = playout.position().unwrap_or_default().to_string();
            (positions, bytes) = (positions + 1, bytes + json.len());
            let kept = (bytes < 2 * MOST_BYTES).then(|| machine.position_from_text(&json));
            let Some(Ok(at)) = kept else {
                before = None;
                return;
            };
            let step = before.replace(at.clone()).zip(playout.history().pop());
            evidence.extend(step.map(|(from, played)| Evidence::Move(from, played, at.clone())));
            let seat = playout.seat();
            let view = seat.filter(|_| has_views).and_then(|seat| {
                let view = playout.view(Some(seat)).ok()??;
                Some(Evidence::View(at.clone(), seat, view.shown))
            });
            evidence.extend(view);
            evidence.push(Evidence::Turn {
                at,
                seat,
                moves: playout.legal(),
                result: gives_results.then(|| playout.result()),
            });
        };
        let origin = plan.origin(case, Purpose::Narrate);
        (dealer.visit(&origin, &mut look)).or_else(play::Stop::unless_breach)?;
    }
    Ok(evidence)
}

/// What the fuzz still finds under the values that fit best, shrunk and blamed.
fn faults(
    harness: &Harness<'_>,
    plan: Option<&FuzzPlan>,
    seed: Seed,
    requests: u64,
) -> Result<Vec<Finding>, Error> {
    let mut found = Vec::new();
    if let Some(plan) = plan {
        found.extend(fuzz(harness, plan, &|_| {})?.failures);
    }
    if let Some(operations) = Operations::of(harness, &[])? {
        found.extend(operations.fuzz(seed, 0..requests, &|_| {})?.failures);
    }
    let mut seen = Vec::new();
    found.retain(|finding| {
        let is_new = !seen.contains(&finding.known_as());
        seen.push(finding.known_as());
        is_new
    });
    Ok(found)
}

/// Values, and which of the evidence they explain.
struct Fit<'a, 'e> {
    machine: &'e Machine,
    evidence: &'e [Evidence],
    decisions: Vec<&'a Decision>,
    values: Values,
    explained: Vec<bool>,
}

impl<'a, 'e> Fit<'a, 'e> {
    /// Changes one value at a time, for as long as that explains more.
    fn best(
        machine: &'e Machine,
        evidence: &'e [Evidence],
        decisions: Vec<&'a Decision>,
        values: &Values,
    ) -> Result<Self, CodeError> {
        let version = Version::load(machine, values, None)?;
        let mut fit = Self {
            machine,
            evidence,
            decisions,
            values: values.clone(),
            explained: evidence.iter().map(|one| one.fits(&version)).collect(),
        };
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) && !interrupt::requested() {
            for decision in fit.decisions.clone() {
                for values in fit.neighbours(decision) {
                    has_improved |= fit.take_if_better(values);
                }
            }
        }
        Ok(fit)
    }

    fn neighbours(&self, decision: &Decision) -> Vec<Values> {
        let current = self.values.get(&decision.id).into_iter();
        let others = current.flat_map(|current| alternatives(decision, current));
        others
            .map(|value| self.values.with_value(&decision.id, value))
            .collect()
    }

    /// The places of the evidence that is explained now, or of that which is not.
    fn places(&self, explained: bool) -> impl Iterator<Item = usize> {
        (0..self.evidence.len()).filter(move |&place| self.explained[place] == explained)
    }

    fn take_if_better(&mut self, values: Values) -> bool {
        let Ok(version) = Version::load(self.machine, &values, None) else {
            return false;
        };
        let fits = |place: &usize| self.evidence[*place].fits(&version);
        let gained: Vec<_> = self.places(false).filter(fits).collect();
        let lost = self.places(true).filter(|place| !fits(place));
        let lost: Vec<_> = lost.take(gained.len()).collect();
        if lost.len() == gained.len() {
            return false;
        }
        for place in gained.into_iter().chain(lost) {
            self.explained[place] ^= true;
        }
        self.values = values;
        true
    }

    /// The decision's value, if the evidence rules out each of the others.
    fn shown_value(&self, decision: &Decision) -> Option<Value> {
        let is_ruled_out = |values: &Values| {
            Version::load(self.machine, values, None).map_or(true, |version| {
                self.places(true)
                    .any(|place| !self.evidence[place].fits(&version))
            })
        };
        let others = self.neighbours(decision);
        let is_shown = !others.is_empty() && others.iter().all(is_ruled_out);
        self.values.get(&decision.id).filter(|_| is_shown).cloned()
    }
}
