//! The engine against the reference, and the referee against planted faults.

use serde_json::json;

use super::engine::Engine;
use super::faults::Planted;
use super::notation::Written;
use super::reference::Reference;
use super::reference_replies::leaves;
use super::rules::{MoveRules, RuleValues};
use super::table::CheckersTable;
use super::{decisions as id, faults, judge, setups};
use crate::base::Dice;
use crate::builtin::testing::breach_in;
use crate::play::{Breach, Origin, Seating, Setting, Table};
use crate::spec::Values;

pub fn values(sets: &[&str]) -> Values {
    let sets: Vec<String> = sets.iter().map(|&set| set.to_owned()).collect();
    Values::resolve(crate::builtin::documents(), None, &sets).unwrap()
}

pub fn table(values: &Values, planted: &Values) -> CheckersTable {
    CheckersTable::new(&Setting {
        planted,
        ..Setting::plain(crate::builtin::documents(), values)
    })
    .unwrap()
}

pub fn rules() -> RuleValues {
    RuleValues::read(&values(&[])).unwrap()
}

/// The first breach in 300 games between random players.
fn first_breach(table: &CheckersTable) -> Option<Breach> {
    let random = [super::bots::Bot::Random as usize];
    let seating = Seating::Fixed(&random);
    (0..300).find_map(|seed| {
        breach_in(
            table,
            &Origin {
                seating,
                ..Origin::of_seed(seed)
            },
        )
    })
}

#[test]
fn the_fast_count_serves_the_rules_of_the_document() {
    assert_eq!(rules().moves, MoveRules::STANDARD);
}

#[test]
fn engine_and_reference_agree_under_every_mix_of_options() {
    let (usual, mut dice) = (rules(), Dice::new(1));
    for mix in 0..32 {
        let moves = MoveRules {
            men_capture_backward: mix & 1 != 0,
            forced_capture: mix & 2 != 0,
            longest_capture: mix & 4 != 0,
            merge_routes: mix & 8 != 0,
            crowning_ends_move: mix & 16 != 0,
        };
        let engine = Engine::new(moves, Planted::NONE);
        for _ in 0..300 {
            let position = setups::pieces(&mut dice);
            let reference = Reference::at(RuleValues { moves, ..usual }, &position, 0);
            let (listed, plays) = (engine.legal(&position), reference.legal());
            assert_eq!(
                listed.forced,
                reference.is_forced(&plays),
                "{position} {moves:?}"
            );
            assert_eq!(listed.moves.len(), plays.len(), "{position} {moves:?}");
            assert_eq!(
                engine.can_move(&position),
                !plays.is_empty(),
                "{position} {moves:?}"
            );
            for play in plays {
                let same = listed.moves.iter().find(|each| each.route() == play.route);
                let mut after = reference.clone();
                after.play(&play);
                assert_eq!(
                    same.map(|same| engine.after(&position, same)),
                    Some(after.position()),
                    "{position} {moves:?}"
                );
            }
        }
    }
}

#[test]
fn counting_whole_sets_gives_what_listing_the_moves_gives() {
    let (rules, mut dice) = (rules(), Dice::new(2));
    for trial in 0..20_000 {
        let position = setups::pieces(&mut dice);
        let depth = if trial % 20 == 0 { 3 } else { 1 };
        let expected = leaves(&Reference::at(rules, &position, 0), depth);
        assert_eq!(
            Engine::STANDARD.perft(&position, depth),
            expected,
            "{position}"
        );
    }
}

#[test]
fn a_king_can_take_nine_pieces() {
    let position = "B:W6,7,8,14,15,16,22,23,24:BK4".parse().unwrap();
    let moves = Engine::STANDARD.legal(&position).moves;
    let longest = moves.iter().map(|each| Written::from(each).to_string());
    assert!(
        longest
            .into_iter()
            .any(|route| route == "4x11x2x9x18x11x20x27x18x25")
    );
}

#[test]
fn play_blames_each_wrong_option_on_its_decision() {
    let usual = values(&[]);
    for set in [
        "checkers.first-move=white",
        "checkers.men-capture=both-ways",
        "checkers.forced-capture=optional",
        "checkers.capture-choice=longest",
        "checkers.crowning-mid-capture=jumps-on",
        "checkers.draw-moves=39",
        "checkers.draw-moves=41",
        "checkers.draw-reset=any-man-move",
    ] {
        let breach = first_breach(&table(&usual, &values(&[set]))).expect(set);
        assert_eq!(
            Some(breach.decision.as_str()),
            set.split('=').next(),
            "{}",
            breach.cause
        );
        let other = values(&[set]);
        assert!(first_breach(&table(&other, &other)).is_none(), "{set}");
    }
}

#[test]
fn play_blames_each_fault_in_the_rules_on_its_decision() {
    let usual = values(&[]);
    // These leave every move legal, need a position that random play seldom reaches, or are told
    // from another fault only by shrinking, as tests/checkers shows.
    let left_to_examples = [
        "counts-single-moves",
        "prunes-too-soon",
        "no-shuffle",
        "ignores-clock",
        "draw-before-loss",
    ];
    for fault in faults::FAULTS
        .iter()
        .filter(|fault| !left_to_examples.contains(&fault.name))
    {
        let breach = first_breach(&table(&usual, &usual.with_fault(fault.name))).expect(fault.name);
        let expected = if fault.decision == id::BOTS_LEGAL {
            id::FORCED_CAPTURE
        } else {
            fault.decision
        };
        assert_eq!(
            breach.decision, expected,
            "{}: {}",
            fault.name, breach.cause
        );
    }
}

#[test]
fn an_illegal_move_names_its_rule_and_cause() {
    for (fen, written, decision, cause) in [
        (
            "B:W32:B10",
            "32-28",
            id::TURNS,
            "black is to move, and has no piece on 32",
        ),
        ("B:W32:B10", "10-6", id::MEN_STEP, "only forward"),
        ("B:W32:B10,14", "10-14", id::MEN_STEP, "14 is occupied"),
        (
            "B:W32:BK4",
            "4-18",
            id::KINGS,
            "no step or capture leads from 4 to 18",
        ),
        ("B:W9:B13", "13x6", id::MEN_CAPTURE, "captures only forward"),
        (
            "B:W14:B9,12",
            "12-16",
            id::FORCED_CAPTURE,
            "must capture, with 9x18",
        ),
        (
            "B:W9,18:B5",
            "5x22",
            id::MEN_CAPTURE,
            "must capture with 5x14x23",
        ),
        (
            "B:W9,18:B5",
            "5x14",
            id::MULTI_JUMP,
            "must jump on from 14, as in 5x14x23",
        ),
        (
            "B:W6,7,14,15:BK2",
            "2x9x18x11",
            id::ROUND_TRIP,
            "must jump on from 11",
        ),
        (
            "B:W25,26:B21",
            "21x30x23",
            id::CROWNING_MID_CAPTURE,
            "ends when the man is crowned",
        ),
        (
            "B:W6,7,14,15:B2",
            "2x18",
            id::NOTATION,
            "it could be 2x9x18 or 2x11x18",
        ),
    ] {
        let game = Reference::at(rules(), &fen.parse().unwrap(), 0);
        let breach = judge::resolve(&game, &written.parse().unwrap()).unwrap_err();
        assert_eq!(breach.decision, decision, "{written}");
        assert!(breach.cause.contains(cause), "{}", breach.cause);
    }
}

#[test]
fn a_short_capture_finds_its_route() {
    for (fen, written, in_full) in [
        ("B:W9,18:B5", "5x23", "5x14x23"),
        ("B:W9,18:B5", "5-23", "5x14x23"),
        ("B:W32:B10", "10x14", "10-14"),
        ("B:W6,7,14,15:BK2", "2x2", "2x9x18x11x2"),
        ("B:W6,7,14,15:BK2", "2x11x9x2", "2x11x18x9x2"),
    ] {
        let game = Reference::at(rules(), &fen.parse().unwrap(), 0);
        let play = judge::resolve(&game, &written.parse().unwrap()).unwrap();
        assert_eq!(play.written().to_string(), in_full);
    }
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let usual = values(&[]);
    let table = table(&usual, &usual);
    for (request, cause) in [
        (json!({"op": "checkers.legal"}), "missing field `fen`"),
        (
            json!({"op": "checkers.legal", "fen": "B:W1:B9"}),
            "would be a king",
        ),
        (
            json!({"op": "checkers.apply", "fen": "B:W32:B1", "move": "1-7"}),
            "not a legal move",
        ),
        (
            json!({"op": "checkers.perft", "fen": "B:W32:B1", "depth": 65}),
            "64 at most",
        ),
        (
            json!({"op": "checkers.move", "view": {"fen": "B:W32:B"}}),
            "no legal move",
        ),
        (
            json!({"op": "checkers.move", "view": {"fen": "B:W32:B1"}, "bot": "x"}),
            "unknown bot",
        ),
    ] {
        let error = table.answer(&request).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
