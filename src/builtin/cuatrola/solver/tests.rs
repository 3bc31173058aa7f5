//! The solver against plain searches that play on the reference.

use super::*;
use crate::builtin::cuatrola::reference::{Reference, Round};
use crate::builtin::cuatrola::{Bots, Move, Phase, Seat, Team};

fn values() -> Values {
    Values::of(crate::builtin::documents())
}

fn opening_round(reference: &Reference, seed: u64, stakes: Stakes) -> Round {
    Round::new(reference, &Deal::from_seed(seed, 0), stakes)
}

fn worth(reference: &Reference, round: &Round, team: Team) -> (i32, i32) {
    let outcome = round.outcome(reference);
    let swing = outcome.match_points[team] as i32 - outcome.match_points[team.other()] as i32;
    (
        swing,
        outcome.total(team) as i32 - outcome.total(team.other()) as i32,
    )
}

fn minimax(reference: &Reference, round: &Round, team: Team) -> (i32, i32) {
    let Some(turn) = round.turn else {
        return worth(reference, round, team);
    };
    let values = turn.legal.iter().map(|chosen| {
        let mut next = round.clone();
        next.play(reference, turn, chosen);
        minimax(reference, &next, team)
    });
    if turn.seat.team() == team {
        values.max()
    } else {
        values.min()
    }
    .unwrap()
}

/// One hand has the whole bidding open. In the others, which are cheaper, the score closes some of it.
#[test]
fn the_open_value_is_that_of_plain_minimax_and_its_line_reaches_it() {
    let values = values();
    let (rules, reference) = (
        Rules::read(&values).unwrap(),
        Reference::read(&values).unwrap(),
    );
    let solver = Solver::read(&values).unwrap();
    for (seed, score) in [[0, 0], [9, 10], [10, 9], [10, 10], [10, 10], [10, 10]]
        .into_iter()
        .enumerate()
    {
        let (seed, team) = (seed as u64, Team::ALL[seed % 2]);
        let stakes = Stakes { score, target: 11 };
        let solution = solver.open(
            &rules,
            Hand::new(&rules, &Deal::from_seed(seed, 0), stakes),
            team,
        );
        let mut round = opening_round(&reference, seed, stakes);
        let expected = minimax(&reference, &round, team);
        assert_eq!(
            (solution.worth.swing, solution.worth.margin),
            expected,
            "seed {seed}"
        );
        for (seat, chosen) in solution.moves {
            let turn = round.turn.unwrap();
            assert!(turn.seat == seat && turn.legal.contains(chosen));
            round.play(&reference, turn, chosen);
        }
        assert_eq!(
            (round.turn, worth(&reference, &round, team)),
            (None, expected)
        );
    }
}

/// Each line replays to its result, and every legal choice on the way begins another line.
#[test]
fn the_lines_are_true_and_none_is_missing() {
    let values = values();
    let (rules, reference) = (
        Rules::read(&values).unwrap(),
        Reference::read(&values).unwrap(),
    );
    let (bots, solver) = (Bots::read(&values).unwrap(), Solver::read(&values).unwrap());
    for seed in 0..16 {
        let seat = Seat::new(seed as usize);
        let lines = solver.lines(&rules, &bots, opening_hand(&rules, seed), seat);
        let distinct: std::collections::HashSet<_> = lines.iter().map(|line| &line.moves).collect();
        assert!(!lines.is_empty() && distinct.len() == lines.len());
        for line in &lines {
            let (mut hand, mut round) = (
                opening_hand(&rules, seed),
                opening_round(&reference, seed, Stakes::opening(11)),
            );
            let mut made: Vec<Move> = Vec::new();
            while let Some(turn) = round.turn {
                let mut chosen = bots.choose(Bot::Strong, &hand.view(&rules, turn.seat), 0);
                if turn.seat == seat && turn.phase != Phase::Cante {
                    for choice in turn.legal.iter() {
                        let start = [&made[..], &[choice]].concat();
                        assert!(
                            lines.iter().any(|other| other.moves.starts_with(&start)),
                            "seed {seed}: {start:?}"
                        );
                    }
                    chosen = line.moves[made.len()];
                    made.push(chosen);
                }
                assert!(turn.legal.contains(chosen) && hand.play(&rules, chosen));
                round.play(&reference, turn, chosen);
            }
            assert_eq!(made, line.moves);
            assert_eq!(
                worth(&reference, &round, seat.team()),
                (line.worth.swing, line.worth.margin)
            );
        }
    }
}
