//! The frames of a scenario, kept for the report of its failure.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde_json::Value;

use super::super::outcome::{Entry, Kind, clip_around};
use super::mask::Mask;

const ENTRIES_PER_CLIENT: usize = 40;
/// The last request and its answer.
const BARRIERS_PER_CLIENT: usize = 2;

/// Frames are put into words only for a failure, when all the credentials in them are known.
#[derive(Clone)]
pub struct Event {
    pub at_ms: u64,
    pub client: String,
    pub kind: Kind,
    /// Stands before the frame, or in place of one.
    pub words: String,
    pub frame: Option<Rc<Value>>,
}

#[derive(Clone, Default)]
pub struct Timeline {
    /// By client, and by whether they are barriers. Each has its number among all.
    lanes: BTreeMap<(String, bool), VecDeque<(usize, Event)>>,
    count: usize,
    shows_barriers: bool,
}

impl Timeline {
    pub fn note(&mut self, event: Event, is_barrier: bool) {
        let lane = self
            .lanes
            .entry((event.client.clone(), is_barrier))
            .or_default();
        if lane.len()
            == if is_barrier {
                BARRIERS_PER_CLIENT
            } else {
                ENTRIES_PER_CLIENT
            }
        {
            lane.pop_front();
        }
        lane.push_back((self.count, event));
        self.count += 1;
    }

    pub fn show_barriers(&mut self) {
        self.shows_barriers = true;
    }

    /// If the last frame is long, it is cut around byte `focus` of its JSON.
    pub fn entries(&self, mask: &Mask, focus: usize) -> Vec<Entry> {
        self.entries_since(0, mask, focus)
    }

    pub fn events(&self) -> usize {
        self.count
    }

    /// Without the `first` events.
    pub fn entries_since(&self, first: usize, mask: &Mask, focus: usize) -> Vec<Entry> {
        let mut in_order = BTreeMap::new();
        for ((_, is_barrier), lane) in &self.lanes {
            for (number, event) in lane
                .iter()
                .filter(|(number, _)| *number >= first && (!is_barrier || self.shows_barriers))
            {
                let focus = if number + 1 == self.count { focus } else { 0 };
                let frame = event.frame.as_ref().map(|frame| frame.to_string());
                let words = [
                    if *is_barrier { "(barrier)" } else { "" },
                    &clip_around(&event.words, 0),
                    &clip_around(&frame.unwrap_or_default(), focus),
                ];
                let words: Vec<_> = words.into_iter().filter(|part| !part.is_empty()).collect();
                let entry = Entry {
                    at_ms: event.at_ms,
                    client: event.client.clone(),
                    kind: event.kind,
                    text: mask.hide(&words.join(" ")),
                };
                in_order.insert(number, entry);
            }
        }
        in_order.into_values().collect()
    }
}
