//! Holds an engine's chance to the document's: what can come, and how often it does.

mod deals;
mod draws;
mod features;
mod scale;
mod told;
mod weighing;

use rustc_hash::FxHashSet;

pub use self::told::Outcomes;

use super::engine::{Engine, unless_refused};
use super::follower::{Judge, breach};
use super::link::{Link, Start};
use crate::base::{Dice, Seed};
use crate::code::{Choices, Claim, Disagreement, Machine, Mismatch, Position, RuleKind};
use crate::play::{Breach, GeneralCheck, Origin, Purpose, Stop};

/// The stream of chance that gives the seeds to be weighed, and the document's own draws.
const STREAM: u64 = 7;

/// Holds the first position of a game to `rule.start`.
pub fn check_deal(
    judge: &Judge,
    position: &Position,
    origin: &Origin<'_>,
) -> Result<Option<Breach>, Stop> {
    let is_due = origin.purpose != Purpose::Play || !origin.is_open();
    if !is_due || origin.record.is_some() || !judge.machine.has(RuleKind::Start) {
        return Ok(None);
    }
    let found = judge.machine.follow_deal(position, true)?;
    Ok(found.and_then(|found| unless_in_doubt(judge, &found, Seed(origin.seed))))
}

/// The breach of a deal that cannot come. One that is in doubt leaves its decision untested.
fn unless_in_doubt(judge: &Judge, found: &Disagreement, seed: Seed) -> Option<Breach> {
    let (Mismatch::Deal { in_doubt: true, .. }, Some(rule)) = (&found.mismatch, &found.blamed)
    else {
        return Some(breach(found.blamed.as_ref(), &found.mismatch));
    };
    let advice = format!(
        "with seed {seed}, {}. If that deal is right, draw the cards themselves with `draw.shuffle` or `draw.some`, and keep them in the position",
        found.mismatch
    );
    (judge.evidence.borrow_mut()).doubt(rule, Claim::Chance, advice);
    None
}

/// Weighs many deals and draws, whose seeds all follow from that of `first`. It is run once in a fuzz.
pub fn weigh(engine: &Link, judge: &Judge, first: &Start) -> Result<Vec<Breach>, Stop> {
    let machine = judge.spare()?;
    machine.set_seed(None);
    let drawers = machine.drawers()?;
    let mut sampler = Sampler {
        engine,
        first,
        judge,
        machine,
        scales: 1 + drawers.len(),
        dice: Dice::for_play(first.seed.0, STREAM),
        seeds: FxHashSet::default(),
    };
    let mut breaches = Vec::from_iter(deals::weigh(&mut sampler)?);
    breaches.extend(draws::weigh(&mut sampler, &drawers)?);
    Ok(breaches)
}

/// Where the outcomes of both sides come from.
struct Sampler<'a> {
    engine: &'a Link,
    first: &'a Start,
    judge: &'a Judge,
    machine: &'a Machine,
    /// How many sources of chance may be weighed.
    scales: usize,
    dice: Dice,
    seeds: FxHashSet<u64>,
}

impl<'a> Sampler<'a> {
    /// Seeds are scattered, since some sound generators start alike from seeds that are close.
    /// They have 31 bits, which any language can hold, and none comes twice.
    fn seed(&mut self) -> Seed {
        loop {
            let seed = self.dice.roll() >> 33;
            if self.seeds.insert(seed) {
                return Seed(seed);
            }
        }
    }

    fn choices(&mut self) -> Choices {
        Choices::random(Dice::new(self.dice.roll()))
    }

    /// None if the engine refuses. The ordinary games tell of that.
    fn start(
        &self,
        start: Start,
        script: Option<&[serde_json::Value]>,
    ) -> Result<Option<Engine<'a>>, Stop> {
        let start = Start {
            positions: true,
            ..start
        };
        unless_refused(Engine::start(self.engine, start, script))
    }
}

fn breach_of(rule: &crate::code::Origin, cause: String) -> Breach {
    let cause = format!("{cause} (the rule at line {})", rule.line);
    match &rule.decision {
        Some(decision) => Breach::new(decision, cause),
        None => Breach::general(GeneralCheck::Reference, "chance", cause),
    }
}
