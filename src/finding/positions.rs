//! Positions that come up in play, as requests with the reference's replies.

use crate::play::{Game, Origin, Probe, Seating, Table};

const SAMPLED: usize = 10_000;
const MOST_HANDS: u64 = 2_000;

/// Lets the bots play a hand, and keeps the `wanted` requests of each position that they reach.
pub fn probes_of(
    table: &dyn Table,
    origin: &Origin<'_>,
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<Probe> {
    let mut probes = Vec::new();
    if let Ok(dealer) = table.dealer() {
        // A hand that breaks a rule has positions too.
        let _ = dealer.visit(origin, &mut |playout| probes.extend(playout.probes(wanted)));
    }
    probes
}

/// Requests from hands played at random, or by the game's cheapest bot, which it lists first.
pub fn sample(table: &dyn Table, game: &dyn Game, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
    let bots = [game
        .bots()
        .iter()
        .position(|&bot| bot == "random")
        .unwrap_or(0)];
    let origin = |seed| Origin {
        seating: Seating::Fixed(&bots),
        ..Origin::of_seed(seed)
    };
    (0..MOST_HANDS)
        .flat_map(|seed| probes_of(table, &origin(seed), wanted))
        .take(SAMPLED)
        .collect()
}
