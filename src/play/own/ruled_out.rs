//! Which decision forbids a move, for a reader.

use serde_json::Value;

use super::link::Turn;
use crate::code::{Exclusion, Machine, RuleKind};
use crate::play::drawing::hand_of;
use crate::play::{Stop, moves};
use crate::spec::pattern::equal;

/// Each forbidden move, with the decision that forbids it, or else the rule's place.
pub fn ruled_out(
    machine: &Machine,
    position: &Value,
    turn: &Turn,
) -> Result<Vec<(Value, String)>, Stop> {
    let held = machine.position(position)?;
    let excluded = match machine.has(RuleKind::Offer) {
        true => machine.ruled_out(&held, &[])?,
        // With no offers, the likely moves are the cards that lie beside the legal ones. That is
        // our guess, so the code may well fail on them.
        false => {
            let hand = hand_of(position, turn.seat, &Vec::from_iter(&turn.moves));
            let cards = hand.map_or(&[][..], |hand| hand.cards);
            machine.ruled_out(&held, cards).unwrap_or_default()
        }
    };
    let named = excluded
        .into_iter()
        .map(|one| (one.played, one.origin.name()));
    Ok(named.collect())
}

/// The decision that a move breaks, if the code has one against it.
pub fn forbidder(machine: &Machine, position: &Value, played: &Value) -> Option<String> {
    exclusion(machine, position, played)?.origin.decision
}

pub fn exclusion(machine: &Machine, position: &Value, played: &Value) -> Option<Exclusion> {
    let (held, played) = (
        machine.position(position).ok()?,
        &*moves::without_outcome(played),
    );
    let excluded = machine.ruled_out(&held, std::slice::from_ref(played));
    (excluded.ok()?.into_iter()).find(|one| equal(&one.played, played))
}
