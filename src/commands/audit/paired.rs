//! Plays the same seeded deals under two sets of rules, and counts what changes.

use serde::Serialize;
use serde_json::Value;

use super::figures::{Figure, Figures};
use super::trials::Trials;
use crate::base::Seed;
use crate::base::statistics::{Estimate, proportion};
use crate::commands::measuring::winner_mark;
use crate::play::study::Observation;
use crate::play::{Counts, Dealer, Origin, Table};
use crate::spec::pattern::equal;

#[derive(Debug, Serialize)]
pub struct PairedPlay {
    pub hands: u64,
    /// The share of hands in which any move differs.
    pub play_changes: Estimate,
    /// Of the hands whose two results both say who won.
    pub winner_changes: Estimate,
    /// In a maker's game, the share in which any move or the result differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_changes: Option<Estimate>,
    /// The first seed whose play differs, or in a maker's game whose result does.
    pub first_changed_seed: Option<Seed>,
    /// Hands left out because an engine or bot broke a rule in them.
    pub broken_hands: u64,
    pub figures: Vec<Figure>,
}

/// None if it could not be started.
type OpenDealer<'a> = Option<Box<dyn Dealer + 'a>>;

struct Played {
    moves: Vec<Value>,
    result: Value,
    /// Empty if the result gives none.
    scores: Vec<f64>,
    winner: Option<Value>,
}

impl Played {
    fn observations(&self, is_own: bool) -> Vec<Observation> {
        let scores = self.scores.iter().enumerate().filter(|_| is_own);
        let scores = scores
            .map(|(seat, &score)| Observation::amount(format!("score of seat {seat}"), score));
        let length = Observation::amount("moves played", self.moves.len() as f64);
        [length].into_iter().chain(scores).collect()
    }
}

/// The fuzz case of a seed, so that `replay SEED` shows the same hand.
fn play(dealer: &dyn Dealer, seed: u64) -> Option<Played> {
    let mut playout = dealer.deal(&Origin::of_seed(seed)).ok()?;
    playout.play_out(&mut Counts::default()).ok()?;
    Some(Played {
        moves: playout.history(),
        result: playout.result(),
        scores: playout.scores().unwrap_or_default(),
        winner: winner_mark(&*playout),
    })
}

fn observe(table: &dyn Table, seed: u64) -> Vec<Observation> {
    table
        .study()
        .map_or_else(Vec::new, |study| study.observe(seed))
}

fn finish(figures: Figures, tables: &[&dyn Table]) -> Vec<Figure> {
    let studies = tables.iter().filter_map(|table| table.study());
    figures.finish(
        &studies
            .flat_map(|study| study.benchmarks())
            .collect::<Vec<_>>(),
    )
}

/// A built-in game has figures of its own. A maker's gets the score of each seat.
pub fn compare(old: &dyn Table, new: &dyn Table, is_own: bool, trials: &Trials) -> PairedPlay {
    let (mut hands, mut broken_hands, mut play_changes, mut winner_changes) = (0, 0, 0, 0);
    let (mut decided, mut game_changes, mut first_changed_seed) = (0, 0, None);
    let mut figures = Figures::default();
    let dealers = || [old, new].map(|table| (table, table.dealer().ok()));
    let trial = |dealers: &mut [(&dyn Table, OpenDealer<'_>); 2], seed| {
        dealers.each_mut().map(|(table, dealer)| {
            let played = play(dealer.as_deref()?, seed)?;
            let mut seen = played.observations(is_own);
            seen.extend(observe(*table, seed));
            Some((played, seen))
        })
    };
    trials.run(dealers, trial, |seed, both| {
        let [Some((before, seen_before)), Some((after, seen_after))] = both else {
            broken_hands += 1;
            return;
        };
        hands += 1;
        if let (Some(before), Some(after)) = (&before.winner, &after.winner) {
            decided += 1;
            winner_changes += u64::from(!equal(before, after));
        }
        play_changes += u64::from(before.moves != after.moves);
        if before.moves != after.moves || (is_own && before.result != after.result) {
            game_changes += 1;
            first_changed_seed.get_or_insert(Seed(seed));
        }
        figures.add(seen_before, seen_after);
    });
    PairedPlay {
        hands,
        play_changes: proportion(play_changes, hands),
        winner_changes: proportion(winner_changes, decided),
        game_changes: is_own.then(|| proportion(game_changes, hands)),
        first_changed_seed,
        broken_hands,
        figures: finish(figures, &[new, old]),
    }
}

/// The figures of one set of rules, with nothing to compare.
pub fn measure(table: &dyn Table, trials: &Trials) -> Vec<Figure> {
    let mut figures = Figures::default();
    trials.run(
        || (),
        |(), seed| observe(table, seed),
        |_, seen| figures.add(Vec::new(), seen),
    );
    finish(figures, &[table])
}
