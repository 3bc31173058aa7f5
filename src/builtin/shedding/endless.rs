//! Tells a hand that cannot end from one that is only very long.

use super::position::{Position, SheddingRules};
use super::reference::Reference;

/// The search gives up past this many positions.
const MOST_POSITIONS: usize = 200;

#[cold]
pub fn explain(reference: &Reference, position: &Position, moves_played: u32) -> String {
    match trap_size(reference, position) {
        Some(size) => format!(
            "the hand can never end: after {moves_played} moves, whatever is played only leads round the same {size} positions"
        ),
        None => format!("the hand may never end: nobody has gone out in {moves_played} moves"),
    }
}

/// How many positions can follow this one, if they are few and play goes on in all of them.
fn trap_size(reference: &Reference, start: &Position) -> Option<usize> {
    let (mut found, mut moves) = (vec![start.clone()], Vec::new());
    for index in 0..MOST_POSITIONS {
        let Some(position) = found.get(index).cloned() else {
            return Some(found.len());
        };
        reference.legal(&position.situation(position.turn?), &mut moves);
        for &chosen in &moves {
            let (mut next, mut is_left_to_chance) = (position.clone(), false);
            reference.play(&mut next, chosen, &mut |cards| {
                is_left_to_chance = cards.len() > 1
            });
            if is_left_to_chance {
                return None;
            }
            if !found.contains(&next) {
                found.push(next);
            }
        }
    }
    None
}
