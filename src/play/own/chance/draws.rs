//! Gathers the moves at which an effect draws, and holds the engine's outcomes to the document's.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Sampler;
use super::features::Reader;
use super::scale::GROUP;
use super::weighing::Weighing;
use crate::base::{Dice, Seed, interrupt};
use crate::code::{Claim, CodeError, Disagreement, Mismatch, Origin, RuleKind, Script};
use crate::play::own::engine::Engine;
use crate::play::own::follower::breach;
use crate::play::own::link::Start;
use crate::play::own::weights::Weights;
use crate::play::{Breach, LineUp, Rules, Stop, USUAL_MAX_MOVES};

const MOST_DRAWS: u32 = 2000;
/// So many show a die that has no six. Fewer are no evidence.
pub const FEWEST_DRAWS: u32 = 300;
/// So many show a pile that is not shuffled at all.
const DRAWS_TO_SHOW_NO_CHANCE: u32 = 40;
/// A reshuffle of many cards costs more and tells more, so fewer of those are weighed.
const ENOUGH_FEATURES: usize = 200_000;

/// The moves that are played in any case, to find an effect that has not drawn yet, and to get the
/// fewest draws of one that cannot be loaded.
const USUAL_MOVES: usize = 5000;
const MOVES_TO_FIND: usize = 20_000;
const MOST_MOVES: usize = 60_000;

const POSITIONS_LOADED: usize = 4;
const SEEDS_PROBED: usize = 16;
const STEPS_SEARCHED: usize = 20;

type Drawer = (Origin, Vec<String>);

/// One move of the engine's.
#[derive(Clone)]
struct Step {
    before: Value,
    played: Value,
    after: Value,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Game(Seed),
    Load,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(seed) => write!(f, "with seed {seed}"),
            Self::Load => write!(f, "from a loaded position"),
        }
    }
}

/// What is known of one effect.
#[derive(Default)]
struct Effect {
    /// Of the steps in which it is the first to draw.
    weighing: Weighing,
    latest: VecDeque<Step>,
    /// The effects that drew in those.
    drawers: Vec<usize>,
    /// The steps that were weighed in which it draws, and their features.
    draws: u32,
    features: usize,
    /// Such steps that have yet to be loaded, and how many there have been.
    to_load: Vec<Step>,
    found: usize,
    /// A position was loaded, and each seed gave the same outcome.
    is_stuck: bool,
}

impl Effect {
    fn has_enough(&self) -> bool {
        self.draws >= MOST_DRAWS || (self.draws >= FEWEST_DRAWS && self.features >= ENOUGH_FEATURES)
    }

    fn wants_games(&self, moves: usize) -> bool {
        match self.draws {
            0 => moves < MOVES_TO_FIND,
            1..DRAWS_TO_SHOW_NO_CHANCE => moves < MOST_MOVES,
            DRAWS_TO_SHOW_NO_CHANCE..FEWEST_DRAWS => {
                let at_this_rate = self.draws as usize * MOST_MOVES / moves.max(1);
                moves < MOST_MOVES && 4 * at_this_rate >= 3 * FEWEST_DRAWS as usize
            }
            _ => moves < USUAL_MOVES && !self.has_enough(),
        }
    }

    fn advice(&self) -> String {
        let draws = self.draws;
        let remedy = match self.is_stuck {
            true => {
                "loaded before the draw, the engine gives the same outcome for every seed: let it draw, and let `load` take its chance from the seed"
            }
            false => "give the adapter a `load`, so that the draw can be made again and again",
        };
        format!(
            "the effect drew {draws} times, and it takes {FEWEST_DRAWS} to weigh its outcomes; {remedy}"
        )
    }
}

struct Draws<'s, 'a> {
    sampler: &'s mut Sampler<'a>,
    effects: Vec<Effect>,
    /// The code failed on a position of the engine's. The ordinary games tell why.
    has_failed: bool,
}

pub fn weigh(sampler: &mut Sampler<'_>, drawers: &[Drawer]) -> Result<Vec<Breach>, Stop> {
    let mut all = Draws {
        sampler,
        effects: drawers.iter().map(|_| Effect::default()).collect(),
        has_failed: false,
    };
    let mut moves = 0;
    while !all.must_stop() && all.effects.iter().any(|effect| effect.wants_games(moves)) {
        moves += all.play()?.max(1);
        for effect in (0..drawers.len()).filter(|_| moves >= USUAL_MOVES) {
            all.load(effect)?;
        }
    }
    Ok(all.conclude(drawers))
}

impl Draws<'_, '_> {
    fn must_stop(&self) -> bool {
        self.has_failed || interrupt::requested()
    }

    /// Plays one game, and returns its length.
    fn play(&mut self) -> Result<usize, Stop> {
        let seed = self.sampler.seed();
        let start = Start {
            seed,
            chooses: true,
            ..self.sampler.first.alike()
        };
        let Some(mut engine) = self.sampler.start(start, None)? else {
            return Ok(0);
        };
        let line_up = LineUp::new(Vec::new(), Dice::new(self.sampler.dice.roll()));
        let weights = Weights::of_seed(seed.0);
        for made in 0..USUAL_MAX_MOVES {
            let picked = |engine: &Engine<'_>| match engine.told() {
                Some(told) => told.own_move().cloned(),
                None => engine.pick(weights, &line_up, made),
            };
            let Some(played) = picked(&engine).filter(|_| !self.has_failed) else {
                return Ok(made);
            };
            let Some(step) = step(&mut engine, played, Source::Game(seed))? else {
                return Ok(made);
            };
            self.add(step);
        }
        Ok(USUAL_MAX_MOVES)
    }

    fn add(&mut self, step: Step) {
        self.has_failed |= self.try_to_add(step).is_err();
    }

    /// Nothing here may depend on the engine's outcome, or those that are weighed would be no fair sample.
    fn try_to_add(&mut self, step: Step) -> Result<(), CodeError> {
        let machine = self.sampler.machine;
        let position = machine.position(&step.before)?;
        let seed = self.sampler.dice.roll() as u16;
        let drawers = machine.drawers_of_move(&position, &step.played, seed)?;
        if drawers.iter().all(|&at| self.effects[at].has_enough()) {
            return Ok(());
        }
        let mut outcome = || {
            machine.json(&machine.apply(&position, &step.played, &mut self.sampler.choices())?)
        };
        let mut group = [const { Value::Null }; GROUP];
        group[0] = step.after.clone();
        for ours in &mut group[1..] {
            *ours = outcome()?;
        }
        let weighing = &mut self.effects[drawers[0]].weighing;
        let reader = Reader::new(machine.script(), &step.before);
        if weighing.scale.groups() == 0 {
            weighing.prepare(&reader, &outcome()?);
        }
        let written = (!machine.has(RuleKind::Start)).then(outcome).transpose()?;
        let features = weighing.add(&reader, &group, written.as_ref()).len();
        for &at in &drawers {
            if !self.effects[drawers[0]].drawers.contains(&at) {
                self.effects[drawers[0]].drawers.push(at);
            }
            let effect = &mut self.effects[at];
            effect.draws += 1;
            effect.features += features;
            if effect.found < POSITIONS_LOADED {
                effect.found += 1;
                effect.to_load.push(step.clone());
            }
        }
        let latest = &mut self.effects[drawers[0]].latest;
        latest.push_front(step);
        latest.truncate(STEPS_SEARCHED);
        Ok(())
    }

    /// Makes the draws of an effect again and again, from positions in which it drew.
    fn load(&mut self, effect: usize) -> Result<(), Stop> {
        let mut steps = Vec::new();
        for step in std::mem::take(&mut self.effects[effect].to_load) {
            if !self.effects[effect].has_enough() && self.varies(effect, &step)? {
                steps.push(step);
            }
        }
        for step in steps.iter().cycle().take(4 * MOST_DRAWS as usize) {
            if self.effects[effect].has_enough() || self.must_stop() {
                break;
            }
            // An engine may draw the top card of a stock that the document gives no order, or never
            // mentions. That is fair if the stock was shuffled.
            let mut before = step.before.clone();
            let Sampler { machine, dice, .. } = self.sampler;
            let script = machine.script();
            for (name, field) in before.as_object_mut().into_iter().flatten() {
                let is_loose = script.has_no_order(name) || !script.speaks_of(name);
                disorder(field, is_loose, script, dice);
            }
            if let Some(step) = self.loaded(before, &step.played)? {
                self.add(step);
            }
        }
        Ok(())
    }

    /// Whether the seed decides the outcome of a loaded move. It need not, in a fair engine whose
    /// position holds its generator.
    fn varies(&mut self, effect: usize, step: &Step) -> Result<bool, Stop> {
        let script = self.sampler.machine.script();
        let mut outcomes = FxHashSet::default();
        for _ in 0..SEEDS_PROBED {
            let Some(loaded) = self.loaded(step.before.clone(), &step.played)? else {
                return Ok(false);
            };
            outcomes.insert(Reader::new(script, &Value::Null).key(&loaded.after));
        }
        self.effects[effect].is_stuck |= outcomes.len() == 1;
        Ok(outcomes.len() > 1)
    }

    fn loaded(&mut self, position: Value, played: &Value) -> Result<Option<Step>, Stop> {
        let start = Start {
            seed: self.sampler.seed(),
            position: Some(position),
            may_differ: true,
            ..self.sampler.first.alike()
        };
        let script = std::slice::from_ref(played);
        match self.sampler.start(start, Some(script))? {
            Some(mut engine) if engine.allows(played) => {
                step(&mut engine, played.clone(), Source::Load)
            }
            _ => Ok(None),
        }
    }

    /// The ordinary games may never have reached this draw, so its latest steps are searched for.
    fn breach(&self, effect: &Effect, drawers: &[Drawer]) -> Option<Breach> {
        let machine = self.sampler.machine;
        let rules = Vec::from_iter(effect.drawers.iter().map(|&at| &drawers[at]));
        let draws = |at: &Origin| rules.iter().any(|(rule, _)| rule.decision == at.decision);
        let disagreement = |step: &Step| {
            let [before, after] = [&step.before, &step.after].map(|one| machine.position(one).ok());
            machine.follow_move(&before?, &step.played, &after?).ok()?
        };
        let mut ignored = Vec::new();
        for step in &effect.latest {
            let Some(Disagreement {
                mismatch, blamed, ..
            }) = disagreement(step)
            else {
                continue;
            };
            match &mismatch {
                // A wrong score would look like an unfair die. It is another decision's fault.
                Mismatch::Position { differences, .. } if !blamed.as_ref().is_some_and(draws) => {
                    let paths = differences.iter().map(|one| one.field.split(['.', '[']));
                    ignored.extend(paths.filter_map(|mut path| path.next()).map(str::to_owned));
                }
                _ => {
                    let mut found = breach(blamed.as_ref(), &mismatch);
                    found.cause = format!("{}, {}", step.source, found.cause);
                    let advice = format!("its outcomes cannot be weighed while {mismatch}");
                    let mut evidence = self.sampler.judge.evidence.borrow_mut();
                    for (rule, _) in rules {
                        evidence.doubt(rule, Claim::Chance, &advice);
                    }
                    return Some(found);
                }
            }
        }
        (effect.weighing).unfairness(self.sampler.scales, ("engine", "draws"), &rules, &ignored)
    }

    fn conclude(&self, drawers: &[Drawer]) -> Vec<Breach> {
        for (effect, (rule, _)) in self.effects.iter().zip(drawers) {
            let mut evidence = self.sampler.judge.evidence.borrow_mut();
            match effect.draws {
                // Under these values it may never draw. If it does in another game, that asks for evidence.
                0 => {}
                // Its latest steps are compared in full, which ordinary games may never have reached.
                FEWEST_DRAWS.. => {
                    for claim in [Claim::Chance, Claim::Effect] {
                        evidence.hold(rule, claim, effect.draws.into());
                    }
                }
                _ => evidence.lack(rule, Claim::Chance, effect.advice()),
            }
        }
        let breach = |effect| self.breach(effect, drawers);
        self.effects.iter().filter_map(breach).collect()
    }
}

/// None if the engine refuses the move.
fn step(engine: &mut Engine<'_>, played: Value, source: Source) -> Result<Option<Step>, Stop> {
    let before = engine.now().position.clone();
    if let Err(stop) = engine.apply(&played) {
        return stop.unless_breach().map(|()| None);
    }
    let after = engine.now().position.clone();
    Ok(Some(Step {
        before,
        played,
        after,
        source,
    }))
}

/// Shuffles the lists that have no order.
fn disorder(value: &mut Value, is_loose: bool, script: &Script, dice: &mut Dice) {
    match value {
        Value::Object(fields) => {
            for (name, inner) in fields {
                disorder(inner, is_loose || script.has_no_order(name), script, dice);
            }
        }
        Value::Array(items)
            if is_loose && Reader::new(script, &Value::Null).is_innermost(items) =>
        {
            dice.shuffle(items);
        }
        Value::Array(items) => {
            for item in items {
                disorder(item, is_loose, script, dice);
            }
        }
        _ => {}
    }
}
