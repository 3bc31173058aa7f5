//! Weighs the deals and draws of the games that a server has played. What no seat was told is the
//! document's own chance, so only the rest can be off.

use std::collections::BTreeMap;

use serde_json::Value;

use super::STREAM;
use super::features::Reader;
use super::scale::GROUP;
use super::weighing::Weighing;
use crate::base::{Dice, Seed};
use crate::code::table::Station;
use crate::code::{Choices, Claim, CodeError, Origin};
use crate::play::Breach;
use crate::play::own::follower::Judge;

const MOST_DEALS: usize = 1000;
const MOST_GAMES_WITH_DRAWS: usize = 200;
const MOST_DRAWS_OF_GAME: usize = 16;

/// Those of the lowest seeds, so that they are the same however the games were shared out.
#[derive(Default)]
pub struct Outcomes {
    deals: BTreeMap<u64, Value>,
    /// Each with the position before it.
    draws: BTreeMap<u64, Vec<(Value, Station)>>,
}

impl Outcomes {
    /// So many show a deal that is always the same. Fewer are no evidence.
    pub const FEWEST: u32 = 24;

    pub fn add(&mut self, seed: u64, stations: &[Station]) {
        self.deals
            .extend(stations.first().map(|deal| (seed, deal.position.clone())));
        let draws = stations
            .windows(2)
            .filter(|pair| pair[1].drew)
            .take(MOST_DRAWS_OF_GAME);
        let draws = Vec::from_iter(draws.map(|pair| (pair[0].position.clone(), pair[1].clone())));
        self.draws
            .extend((!draws.is_empty()).then_some((seed, draws)));
        if self.deals.len() > MOST_DEALS {
            self.deals.pop_last();
        }
        if self.draws.len() > MOST_GAMES_WITH_DRAWS {
            self.draws.pop_last();
        }
    }

    pub fn weigh(&self, judge: &Judge, first: Seed) -> Result<Vec<Breach>, CodeError> {
        let machine = judge.spare()?;
        let (dealers, drawers) = (machine.dealers()?, machine.drawers()?);
        let mut dice = Dice::for_play(first.0, STREAM);
        let mut choices = || Choices::random(Dice::new(dice.roll()));
        let add = |weighing: &mut Weighing,
                   before: &Value,
                   theirs: &Value,
                   ours: &mut dyn FnMut() -> Result<Value, CodeError>| {
            let reader = Reader::new(machine.script(), before);
            if weighing.scale.groups() == 0 {
                weighing.prepare(&reader, &ours()?);
            }
            let mut group = [const { Value::Null }; GROUP];
            group[0] = theirs.clone();
            for one in &mut group[1..] {
                *one = ours()?;
            }
            weighing.add(&reader, &group, None);
            Ok::<_, CodeError>(())
        };
        let mut deals = Weighing::default();
        for deal in self.deals.values() {
            add(&mut deals, &Value::Null, deal, &mut || {
                machine.json(&machine.start(&mut choices())?)
            })?;
        }
        let mut draws = Vec::from_iter(drawers.iter().map(|_| Weighing::default()));
        let mut counts = vec![0; drawers.len()];
        for (before, after) in self.draws.values().flatten() {
            let position = machine.position(before)?;
            let drew = machine.drawers_of_move(&position, &after.r#move, 0)?;
            drew.iter().for_each(|&effect| counts[effect] += 1);
            if let Some(&first) = drew.first() {
                let mut ours =
                    || machine.json(&machine.apply(&position, &after.r#move, &mut choices())?);
                add(&mut draws[first], before, &after.position, &mut ours)?;
            }
        }

        let mut evidence = judge.evidence.borrow_mut();
        let mut note = |rule: &Origin, count: u32, fewest: u32, what: &str| match count >= fewest {
            true => evidence.hold(rule, Claim::Chance, count.into()),
            false => {
                let advice = format!(
                    "the server's games had {count} {what}, and it takes {fewest} to weigh them: play more hands"
                );
                evidence.lack(rule, Claim::Chance, advice);
            }
        };
        let mut first_choices = Choices::default();
        machine.start(&mut first_choices)?;
        let fewest = if first_choices.count() == 0 {
            1
        } else {
            Self::FEWEST
        };
        (dealers.iter()).for_each(|(rule, _)| note(rule, deals.scale.groups(), fewest, "deals"));
        for ((rule, _), count) in drawers.iter().zip(counts).filter(|(_, count)| *count > 0) {
            note(rule, count, Self::FEWEST, "of its draws");
        }
        let scales = 1 + drawers.len();
        let unfair = (draws.iter().zip(&drawers)).map(|(weighing, drawer)| {
            weighing.unfairness(scales, ("server", "draws"), &[drawer], &[])
        });
        let dealt = deals.unfairness(scales, ("server", "deals"), &Vec::from_iter(&dealers), &[]);
        Ok(unfair.chain([dealt]).flatten().collect())
    }
}
