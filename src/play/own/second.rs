//! A second adapter as the reference: another library, or the last release.

use serde_json::{Value, json};

use super::engine::Engine;
use super::link::{Link, Start, Turn};
use crate::adapter::protocol;
use crate::base::text::brief;
use crate::play::{Aspect, Breach, Exchange, GeneralCheck, Reference, Rules, Stop, moves};
use crate::spec::pattern::{difference, equal, without_particulars};

#[derive(Clone)]
pub struct SecondAdapter<'a> {
    reading: Engine<'a>,
    /// The fields of a position whose innermost lists have no order.
    unordered: &'a [String],
}

impl<'a> SecondAdapter<'a> {
    pub fn start(
        link: &'a Link,
        start: &Start,
        script: Option<&[Value]>,
        unordered: &'a [String],
    ) -> Result<Self, Stop> {
        let start = Start {
            views: false,
            bots: false,
            chooses: false,
            ..start.clone()
        };
        let reading = Engine::start(link, start, script)?;
        Ok(Self { reading, unordered })
    }

    fn position_differs(&self, subject: &Engine<'_>) -> Option<Breach> {
        let (ours, theirs) = (&self.reading.now().position, &subject.now().position);
        let found = difference(ours, theirs, self.unordered)?;
        let place = format!("position.{}", found.path);
        let place = place.trim_end_matches('.').replace(".[", "[");
        let actual = found.actual.as_ref().map_or("missing".to_owned(), brief);
        let mut cause = format!(
            "`{place}` is {actual}, and the reference has {}",
            brief(&found.expected)
        );
        let gives_states =
            |side: &Engine<'_>| side.told().is_none() && !side.link.offers(protocol::POSITION);
        if gives_states(subject) || gives_states(&self.reading) {
            cause += ". If the two keep their states differently, let both offer `game.position`";
        }
        Some(breach(
            &without_particulars(&place),
            cause,
            ours.clone(),
            theirs.clone(),
        ))
    }

    fn result_differs(&self, subject: &Engine<'_>) -> Option<Breach> {
        let (ours, theirs) = (&self.reading.now().result, &subject.now().result);
        (self.reading.gives_results() && subject.gives_results() && !equal(ours, theirs)).then(
            || {
                let cause = format!(
                    "the result is {}, and the reference has {}",
                    brief(theirs),
                    brief(ours)
                );
                breach("result", cause, ours.clone(), theirs.clone())
            },
        )
    }
}

fn turn_differs(ours: Option<&Turn>, theirs: Option<&Turn>) -> Option<Breach> {
    let [expected, actual] = [ours, theirs].map(|turn| turn.map_or(&[][..], |turn| &turn.moves));
    let (extra, missing) = (
        moves::only_in(actual, expected),
        moves::only_in(expected, actual),
    );
    let (fault, cause) = match (ours, theirs) {
        (Some(ours), Some(theirs)) if ours.seat != theirs.seat => (
            "seat",
            format!(
                "seat {} is on turn, and the reference has seat {}",
                theirs.seat, ours.seat
            ),
        ),
        (Some(_), None) => (
            "ends-early",
            "the game is over, and goes on for the reference".to_owned(),
        ),
        (None, Some(_)) => (
            "goes-on",
            "the game goes on, and is over for the reference".to_owned(),
        ),
        _ if !extra.is_empty() => (
            "extra-move",
            format!(
                "the engine allows {}, and the reference does not",
                brief(&extra.into())
            ),
        ),
        _ if !missing.is_empty() => (
            "missing-move",
            format!(
                "the reference allows {}, and the engine does not",
                brief(&missing.into())
            ),
        ),
        _ => return None,
    };
    let shown = |turn: Option<&Turn>| match turn {
        Some(turn) => json!({"seat": turn.seat, "moves": turn.moves}),
        None => json!({"moves": []}),
    };
    Some(breach(fault, cause, shown(ours), shown(theirs)))
}

fn breach(fault: &str, cause: String, expected: Value, actual: Value) -> Breach {
    Breach::general(GeneralCheck::Reference, fault, cause).with(Exchange {
        request: None,
        expected: Some(expected),
        actual: Some(actual),
    })
}

/// Two programs may spell a number or order a list differently, so plain equality will not do.
impl<'e> Reference<Engine<'e>> for SecondAdapter<'_> {
    fn follow(&mut self, chosen: &Value, _: &Engine<'e>) -> Result<(), Stop> {
        let listed = self.reading.listed();
        let own_spelling = listed.iter().find(|listed| equal(listed, chosen));
        let chosen = own_spelling.unwrap_or(chosen).clone();
        self.reading.apply(&chosen)
    }

    fn compare(&self, subject: &Engine<'e>) -> Result<Option<Aspect>, Stop> {
        let found = (self.position_differs(subject))
            .or_else(|| turn_differs(self.reading.turn(), subject.turn()))
            .or_else(|| self.result_differs(subject));
        found.map_or(Ok(None), |breach| Err(breach.into()))
    }
}
