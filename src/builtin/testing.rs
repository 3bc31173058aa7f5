//! Ways to play a game that the tests of several games share.

use serde_json::Value;

use crate::play::{Breach, Counts, Origin, Playout, Probe, Stop, Table};

/// The rule that this game breaks, if any.
pub fn breach_in(table: &dyn Table, origin: &Origin<'_>) -> Option<Breach> {
    let dealer = table.dealer().unwrap();
    match dealer
        .deal(origin)
        .unwrap()
        .play_out(&mut Counts::default())
    {
        Ok(()) => None,
        Err(Stop::Breach(breach)) => Some(*breach),
        Err(other) => panic!("{other:?}"),
    }
}

/// Shows `look` each position of a seed's game, which must break no rule.
pub fn visit(table: &dyn Table, seed: u64, mut look: impl FnMut(&dyn Playout)) {
    let dealer = table.dealer().unwrap();
    dealer.visit(&Origin::of_seed(seed), &mut look).unwrap();
}

/// What an engine is asked at the end of a seed's game.
pub fn last_probes(table: &dyn Table, seed: u64) -> Vec<Probe> {
    let mut probes = Vec::new();
    visit(table, seed, |playout| probes = playout.probes(&|_| true));
    probes
}

/// Asserts that each bot answers a request with the move that it makes in the fuzz.
pub fn assert_bots_answer_as_they_play(table: &dyn Table, seed: u64) {
    visit(table, seed, |playout| {
        if let Some(seat) = playout.seat() {
            let mut request = playout.bot_request().unwrap().unwrap();
            request["bot"] = playout.bot(seat).into();
            let reply: Value = table.answer(&request).unwrap();
            assert_eq!(reply["move"], playout.choose().unwrap());
        }
    });
}
