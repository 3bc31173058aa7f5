//! Finds a small position on which two sets of rules disagree.

use serde::Serialize;
use serde_json::Value;

use crate::base::interrupt;
use crate::finding::{Oracle, TableOracle};
use crate::play::{Origin, Picture};

/// The search ends after this many questions, or with this many differences to shrink.
const MOST_ASKED: usize = 50_000;
const ENOUGH_FOUND: usize = 12;

#[derive(Serialize)]
pub struct Difference {
    pub request: Value,
    pub old: Value,
    pub new: Value,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

/// `counted` is known to be the smallest. Without it, the hands of `seeds` are searched.
pub fn smallest(
    old: &TableOracle<'_>,
    new: &TableOracle<'_>,
    counted: Option<Value>,
    seeds: impl Iterator<Item = u64>,
) -> Option<Difference> {
    let replies = |request: &Value| {
        let (before, after) = (old.answer(request)?, new.answer(request)?);
        (!old.agrees(request, &before, &after)).then_some((before, after))
    };
    let differs = |request: &Value| replies(request).is_some();
    let request = counted.or_else(|| {
        seeds
            .take_while(|_| !interrupt::requested())
            .flat_map(|seed| {
                [old, new].map(|table| table.inputs_of(&Origin::of_seed(seed), &|_| true))
            })
            .flatten()
            .take(MOST_ASKED)
            .filter(|probe| differs(&probe.request))
            .take(ENOUGH_FOUND)
            .map(|probe| old.shrink(&probe, &mut |request| differs(request)))
            .min_by_key(|request| request.to_string().len())
    })?;
    let (before, after) = replies(&request)?;
    Some(Difference {
        picture: new.table().draw(&request),
        request,
        old: before,
        new: after,
    })
}
