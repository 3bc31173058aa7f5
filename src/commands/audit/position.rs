//! Finds a small position on which two sets of rules disagree.

use serde::Serialize;
use serde_json::Value;

use crate::adapter::compare::agrees;
use crate::adapter::op_of;
use crate::base::interrupt;
use crate::finding::{probes_of, shrink_request};
use crate::play::{Origin, Picture, Table};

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
    old: &dyn Table,
    new: &dyn Table,
    counted: Option<Value>,
    seeds: impl Iterator<Item = u64>,
) -> Option<Difference> {
    let replies = |request: &Value| {
        let (before, after) = (old.referee(request).ok()??, new.referee(request).ok()??);
        (!agrees(op_of(request), &before, &after)).then_some((before, after))
    };
    let differs = |request: &Value| replies(request).is_some();
    let request = counted.or_else(|| {
        seeds
            .take_while(|_| !interrupt::requested())
            .flat_map(|seed| {
                [old, new].map(|table| probes_of(table, &Origin::of_seed(seed), &|_| true))
            })
            .flatten()
            .take(MOST_ASKED)
            .filter(|probe| differs(&probe.request))
            .take(ENOUGH_FOUND)
            .map(|probe| shrink_request(old, &probe.request, differs))
            .min_by_key(|request| request.to_string().len())
    })?;
    let (before, after) = replies(&request)?;
    Some(Difference {
        picture: new.draw(&request),
        request,
        old: before,
        new: after,
    })
}
