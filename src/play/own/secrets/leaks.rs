//! The leaks of one game: whose fault each is, and which have been reported.

use std::collections::HashSet;

use serde_json::json;

use super::places;
use super::sight::Sight;
use crate::play::{Breach, Exchange, Explanation, GeneralCheck, Party, Stop, View};
use crate::spec::pattern::without_particulars;

const PEEK: &str = "bot-peeks";

#[derive(Default)]
pub struct Leaks {
    /// A second leak of one fault would most often be the same one.
    faults: HashSet<String>,
    new: Vec<Breach>,
}

/// What a leak would be reported as.
pub struct Fault {
    name: String,
    decision: Option<String>,
}

impl Leaks {
    /// A leak at `path` breaks the `rule.view` that gives that field, or else the first. None if
    /// that fault is known already.
    pub fn of_view(&self, sight: &Sight<'_>, path: &str) -> Result<Option<Fault>, Stop> {
        let place = without_particulars(path);
        let field = places::field(&place).unwrap_or_default();
        let position = sight.machine.position(sight.position)?;
        let parts = sight.machine.view_parts(&position, sight.viewer)?;
        let giver = parts.iter().find(|(_, part)| part.get(field).is_some());
        let decision = giver
            .or(parts.first())
            .and_then(|(at, _)| at.decision.clone());
        let name = match (&decision, sight.viewer) {
            (Some(decision), _) => format!("leak:{decision}"),
            (None, Some(_)) => format!("leak:view{place}"),
            (None, None) => format!("spectator-leak:view{place}"),
        };
        Ok(self.unless_known(name, decision))
    }

    pub fn of_bot(&self) -> Option<Fault> {
        self.unless_known(PEEK.to_owned(), None)
    }

    fn unless_known(&self, name: String, decision: Option<String>) -> Option<Fault> {
        (!self.faults.contains(&name)).then_some(Fault { name, decision })
    }

    pub fn add(&mut self, fault: Fault, cause: String, exchange: Exchange) {
        // It stays a general check until it is reported, so that it is shrunk in inspected games.
        let mut breach = Breach::general(GeneralCheck::KeepsSecrets, &fault.name, &cause);
        if fault.name == PEEK {
            breach = breach.by(Party::Bot);
        }
        breach.explanation = fault.decision.map(|decision| {
            Box::new(Explanation {
                decision,
                cause,
                plays: None,
            })
        });
        self.faults.insert(fault.name);
        self.new.push(breach.with(exchange));
    }

    /// Of a view that holds something. `what` goes on from "seat 0 is shown".
    pub fn add_shown(&mut self, fault: Fault, sight: &Sight<'_>, view: &View, what: &str) {
        let exchange = Exchange {
            request: view.request.clone(),
            expected: Some(json!({"view": sight.allowed})),
            actual: Some(json!({"view": view.shown})),
        };
        self.add(fault, format!("{} is shown {what}", sight.who()), exchange);
    }

    pub fn is_empty(&self) -> bool {
        self.faults.is_empty()
    }

    pub fn take(&mut self) -> Vec<Breach> {
        std::mem::take(&mut self.new)
    }
}
