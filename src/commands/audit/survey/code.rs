//! The values under which a document's code best explains an engine's games and replies.

use serde_json::Value;

use super::{Verdict, verdicts};
use crate::adapter::{Adapter, op_of, protocol};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::code::{Claims, Machine, Position, RuleCode, RuleKind};
use crate::commands::fuzz::{FuzzPlan, fuzz};
use crate::commands::inputs::Operations;
use crate::finding::contrast::requests;
use crate::finding::{Finding, Fit, Oracle, Version};
use crate::play::{Playout, Purpose, Setting, Stop};
use crate::project::{Harness, Owner};
use crate::spec::pattern::includes;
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
        /// Of an engine with no list. `moves` are then those that it took.
        refused: Option<Vec<Value>>,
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
                refused,
                result,
            } => {
                let (seat, result) = (*seat, result.as_ref());
                Ok(machine
                    .follow_position(
                        at,
                        Claims {
                            seat,
                            moves,
                            refused: refused.as_deref(),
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
pub struct CodeSurvey<'a> {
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
) -> Result<Option<CodeSurvey<'a>>, Stop> {
    let spec = harness.spec;
    let makers = || {
        spec.decisions
            .iter()
            .filter(|one| harness.project.owner(&one.id) == Owner::Maker)
    };
    let code = RuleCode::of(spec, harness.values)?;
    let Some(code) = code.filter(|_| makers().any(|decision| decision.has_code)) else {
        return Ok(None);
    };
    let version = Version::new(harness.project, &code)?;
    let machine = version.machine.clone();
    let game = harness.own_game(None, None).ok().flatten();
    let plan = game.filter(|_| machine.judges_games()).map(|choice| {
        let hands = hands.unwrap_or(choice.game.check_hands());
        FuzzPlan::new(choice, seed, hands)
    });
    let requests = hands.unwrap_or(REQUESTS);
    let mut evidence = replies(harness, &version, adapter, requests)?;
    if let Some(plan) = &plan {
        let is_stepwise = protocol::is_stepwise(|op| adapter.offers(op));
        let gives_results = !is_stepwise || adapter.offers(protocol::RESULT);
        evidence.extend(turns(harness, &machine, plan, gives_results)?);
    }
    if evidence.is_empty() {
        return Ok(None);
    }
    let valued = makers().filter(|decision| code.script.valued().contains(&decision.id));
    let valued = Vec::from_iter(valued);
    let is_free = |id: &str| valued.iter().any(|decision| decision.id == id);
    let fit = Fit::best(
        version,
        &evidence,
        |version, one| one.fits(version),
        is_free,
    );
    let values = fit.oracle.values();

    let mut fitted = harness.under(values);
    for (id, value) in values
        .iter()
        .filter(|(id, value)| harness.values.get(id) != Some(value))
    {
        fitted
            .rerun
            .rules
            .extend(["--set".to_owned(), format!("{id}={}", show(value))]);
    }
    let mut failures = faults(&fitted, plan.as_ref(), seed, requests)?;
    let mut verdicts = verdicts(spec, &fit, &valued, &mut failures, |_| false);
    verdicts.retain(|(_, verdict)| !matches!(verdict, Verdict::NotTested));
    Ok(Some(CodeSurvey {
        values: values.clone(),
        verdicts,
        failures,
        replies: evidence.len() as u64,
    }))
}

fn replies(
    harness: &Harness<'_>,
    version: &Version,
    adapter: &mut dyn Adapter,
    count: u64,
) -> Result<Vec<Evidence>, Stop> {
    let all = requests(version, harness.spec, count)?.into_iter();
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
    let values = harness.values.settled(harness.spec);
    let table_of = |spec| plan.choice.game.table(&Setting::plain(spec, &values));
    let (mut table, mut purpose) = (table_of(&without_code)?, Purpose::Narrate);
    // An engine with no list needs the code to lead it. That judges no game which is only observed.
    let first = table.dealer()?.deal(&plan.origin(0, purpose)).map(drop);
    if matches!(first, Err(Stop::Error(_))) {
        (table, purpose) = (table_of(harness.spec)?, Purpose::Observe);
    }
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
            let (moves, refused) = match playout.answers() {
                Ok(None) => (playout.legal(), None),
                Ok(Some(answers)) => (answers.taken, Some(answers.refused)),
                Err(_) => return,
            };
            evidence.push(Evidence::Turn {
                at,
                seat,
                moves,
                refused,
                result: gives_results.then(|| playout.result()),
            });
        };
        let origin = plan.origin(case, purpose);
        (dealer.visit(&origin, &mut look)).or_else(Stop::unless_breach)?;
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
