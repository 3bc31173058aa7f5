//! The search against plain minimax on the reference, and its limits.

use super::search::WIN;
use super::*;
use crate::builtin::checkers::board::Side;
use crate::builtin::checkers::reference::{Play, Reference};
use crate::builtin::checkers::setups::scattered;
use crate::builtin::checkers::tests::{rules, table, values};

pub fn bots(sets: &[&str]) -> Bots {
    let values = values(sets);
    table(&values, &values).bots
}

fn view(fen: &str) -> View {
    View {
        fen: fen.parse().unwrap(),
        quiet: 0,
    }
}

/// What `play` is worth to its mover, with every reply visited.
fn minimax(
    game: &Reference,
    play: &Play,
    ply: u32,
    depth: u32,
    worth: &dyn Fn(&Position) -> i32,
) -> i32 {
    let mut game = game.clone();
    game.play(play);
    let legal = game.legal();
    match game.outcome(&legal) {
        Some(outcome) if outcome.winner().is_some() => WIN - ply as i32,
        Some(_) => 0,
        None if ply == depth => -worth(&game.position()),
        None => -legal
            .iter()
            .map(|reply| minimax(&game, reply, ply + 1, depth, worth))
            .max()
            .unwrap(),
    }
}

/// How many of the scattered positions get another score or a worse move than minimax gives.
fn differences_from_minimax(bots: &Bots, bot: Bot, depth: u32, positions: u64) -> usize {
    let rules = rules();
    let differs = |&seed: &u64| {
        let view = scattered(&rules, &mut Dice::new(seed));
        let noise = Noise {
            reach: if bot == Bot::Novice { 15 } else { 0 },
            seed,
        };
        let worth = |position: &Position| bots.weights.weigh(position).sum() + noise.at(position);
        let game = Reference::at(rules, &view.fen, view.quiet);
        let scores: Vec<_> = game
            .legal()
            .into_iter()
            .map(|play| (minimax(&game, &play, 1, depth, &worth), play.route))
            .collect();
        let best = scores.iter().map(|(score, _)| *score).max().unwrap();
        let found = bots
            .choose(bot, &view, seed, Allowance::Nodes)
            .unwrap()
            .found
            .unwrap();
        found.score != best || !scores.contains(&(best, found.chosen.route()))
    };
    (0..positions).filter(differs).count()
}

#[test]
fn alpha_beta_equals_minimax() {
    let bots = bots(&["checkers.bots.node-budget=100000000"]);
    assert_eq!(differences_from_minimax(&bots, Bot::Novice, 2, 300), 0);
    assert_eq!(differences_from_minimax(&bots, Bot::Strategist, 4, 100), 0);
    assert_eq!(differences_from_minimax(&bots, Bot::Grandmaster, 6, 10), 0);
}

#[test]
fn a_search_that_prunes_too_soon_differs_from_minimax() {
    let usual = values(&[]);
    let bots = table(&usual, &usual.with_fault("prunes-too-soon")).bots;
    assert_ne!(differences_from_minimax(&bots, Bot::Strategist, 4, 20), 0);
}

#[test]
fn the_clock_stops_a_search_midway_and_the_last_finished_one_decides() {
    let view = view("B:W18,21,23,24,26,28,29,30,31,32:B1,2,3,5,6,7,8,9,12,16");
    let with_clock = |bots: &Bots, stop_at: u32| {
        let mut looks = 0;
        let clock = &mut || {
            looks += 1;
            if looks < stop_at { 399 } else { 400 }
        };
        let found = bots
            .choose(Bot::Grandmaster, &view, 7, Allowance::Time(clock))
            .unwrap()
            .found
            .unwrap();
        (found, looks)
    };
    let grandmaster = bots(&[]);
    let (whole, all_looks) = with_clock(&grandmaster, u32::MAX);
    assert_eq!(whole.depth, 6);
    assert!(u64::from(all_looks) > whole.nodes / 256 && whole.nodes > 1000);
    for stop_at in 1..=all_looks {
        let (cut, looks) = with_clock(&grandmaster, stop_at);
        assert_eq!(looks, stop_at, "the search went on after its time");
        assert!(cut.depth < 6);
        let shallower = bots(&[&format!("checkers.bots.grandmaster-depth={}", cut.depth)]);
        let (finished, _) = with_clock(&shallower, u32::MAX);
        assert_eq!((cut.chosen, cut.score), (finished.chosen, finished.score));
    }
}

#[test]
fn the_wall_clock_ends_a_search_that_would_never_finish() {
    let values = values(&[
        "checkers.bots.grandmaster-depth=64",
        "checkers.bots.time-cap-ms=20",
    ]);
    let fen = "B:WK29,K30,K31,K32:BK1,K2,K3,K4";
    let request =
        serde_json::json!({"op": "checkers.move", "view": {"fen": fen}, "realtime": true});
    let reply = crate::play::Table::answer(&table(&values, &values), &request).unwrap();
    assert!((1..64).contains(&reply["depth"].as_u64().unwrap()));
}

#[test]
fn equal_moves_are_chosen_evenly() {
    let (bots, view) = (bots(&[]), view("B:W14:B9,10"));
    let from_nine = |&seed: &u64| {
        bots.choose(Bot::Strategist, &view, seed, Allowance::Nodes)
            .unwrap()
            .chosen
            .from
            .number()
            == 9
    };
    // Four standard deviations of 1,000 fair tosses.
    assert!((0..1000).filter(from_nine).count().abs_diff(500) < 64);
}

#[test]
fn the_book_answers_every_first_move() {
    let bots = bots(&[]);
    let engine = bots.arbiter.engine;
    let start = engine.start(Side::Black);
    for first in engine.legal(&start).moves {
        let view = View {
            fen: engine.after(&start, &first),
            quiet: 1,
        };
        assert!(
            bots.choose(Bot::Grandmaster, &view, 0, Allowance::Nodes)
                .unwrap()
                .from_book
        );
    }
}
