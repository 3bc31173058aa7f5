//! Asks the engine for thousands of deals, and holds them to `rule.start`.

use serde_json::Value;

use super::features::Reader;
use super::scale::GROUP;
use super::weighing::Weighing;
use super::{Sampler, unless_in_doubt};
use crate::base::{Seed, interrupt};
use crate::code::Claim;
use crate::play::own::link::Start;
use crate::play::{Breach, Stop};

const MOST_DEALS: u32 = 5000;
const FEWEST_DEALS: u32 = 1000;
/// A deal of many cards costs more and tells more, so fewer of those are weighed.
const ENOUGH_FEATURES: usize = 400_000;
/// The first deals are searched for, and then those that have something which the document's never had.
const SEARCHED_FIRST: u32 = 200;
const SEARCHED_STRANGE: usize = 50;
const MAX_LONG_SEARCHES: u32 = 8;

pub fn weigh(sampler: &mut Sampler<'_>) -> Result<Option<Breach>, Stop> {
    let (machine, dealers) = (sampler.machine, sampler.machine.dealers()?);
    if dealers.is_empty() {
        return Ok(None);
    }
    let mut choices = sampler.choices();
    let ours = machine.json(&machine.start(&mut choices)?)?;
    let (fewest, most) = match choices.count() {
        0 => (1, SEARCHED_FIRST),
        _ => (FEWEST_DEALS, MOST_DEALS),
    };

    let reader = Reader::new(machine.script(), &Value::Null);
    let (mut weighing, mut search) = (Weighing::default(), Search::default());
    weighing.prepare(&reader, &ours);
    let (mut features, mut strange) = (0, Vec::new());
    for asked in 0..most {
        let is_enough = features >= ENOUGH_FEATURES && weighing.scale.groups() >= fewest;
        if is_enough || interrupt::requested() {
            break;
        }
        let seed = sampler.seed();
        let Some(deal) = deal_of(sampler, seed)? else {
            continue;
        };
        if asked < SEARCHED_FIRST
            && let Some(breach) = search.check(sampler, seed, &deal)?
        {
            return Ok(Some(breach));
        }
        let mut group = [const { Value::Null }; GROUP];
        group[0] = deal;
        for ours in &mut group[1..] {
            *ours = machine.json(&machine.start(&mut sampler.choices())?)?;
        }
        let mut had = weighing.add(&reader, &group, None);
        features += had.len();
        had.retain(|&feature| !weighing.scale.is_seen_in_document(feature));
        strange.extend((!had.is_empty()).then_some((seed, had)));
    }

    let scale = &weighing.scale;
    strange.retain(|(_, had)| !had.iter().all(|&one| scale.is_seen_in_document(one)));
    for &(seed, _) in strange.iter().take(SEARCHED_STRANGE) {
        if let Some(deal) = deal_of(sampler, seed)?
            && let Some(breach) = search.check(sampler, seed, &deal)?
        {
            return Ok(Some(breach));
        }
    }

    let (dealt, mut evidence) = (scale.groups(), sampler.judge.evidence.borrow_mut());
    for (rule, _) in &dealers {
        if dealt >= fewest {
            evidence.hold(rule, Claim::Chance, dealt.into());
        } else {
            let advice = format!(
                "the engine gave {dealt} deals, and it takes {fewest} to weigh them: let it start a game from any seed below 2^31"
            );
            evidence.lack(rule, Claim::Chance, advice);
        }
    }
    Ok(weighing.unfairness(
        sampler.scales,
        ("engine", "deals"),
        &Vec::from_iter(&dealers),
        &[],
    ))
}

fn deal_of(sampler: &Sampler<'_>, seed: Seed) -> Result<Option<Value>, Stop> {
    let start = Start {
        seed,
        ..sampler.first.alike()
    };
    let engine = sampler.start(start, None)?;
    Ok(engine.map(|engine| engine.now().position.clone()))
}

#[derive(Default)]
struct Search {
    long_ones: u32,
}

impl Search {
    /// The breach of a deal that cannot come.
    fn check(
        &mut self,
        sampler: &Sampler<'_>,
        seed: Seed,
        deal: &Value,
    ) -> Result<Option<Breach>, Stop> {
        let (machine, position) = (sampler.machine, sampler.machine.position(deal)?);
        if self.long_ones == MAX_LONG_SEARCHES || machine.follow_deal(&position, false)?.is_none() {
            return Ok(None);
        }
        self.long_ones += 1;
        let found = machine.follow_deal(&position, true)?;
        let breach = found.and_then(|found| unless_in_doubt(sampler.judge, &found, seed));
        Ok(breach.map(|breach| Breach {
            cause: format!("with seed {seed}, {}", breach.cause),
            ..breach
        }))
    }
}
