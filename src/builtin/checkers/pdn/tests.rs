//! PDN as real files have it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use serde_json::json;

use super::*;
use crate::play::Record;
use crate::spec::SpecError;

fn imports(text: &str) -> Vec<Imported> {
    Games::new("game.pdn", text).collect()
}

fn read(text: &str) -> Result<Vec<Record>, SpecError> {
    imports(text).into_iter().map(|game| game.record).collect()
}

fn moves(record: &Record) -> String {
    let moves: Vec<&str> = record
        .moves
        .iter()
        .map(|each| each.notation.as_str().unwrap())
        .collect();
    moves.join(" ")
}

fn games_of(text: &str) -> Vec<String> {
    read(text).unwrap().iter().map(moves).collect()
}

#[test]
fn what_surrounds_the_moves_is_dropped() {
    for text in [
        "1. 11-15 22-18 2. 15x22 *",
        "11-15 22-18 15x22",
        "1. \u{1b}[1;31m11-15\u{1b}[0m 22-18 2. 15x22 1 - 0",
        "1. f6e5 c3d4 2. e5:c3",
        "```\n1. 11-\n15 22-18 { a { nested } note } 2. 15x22 ([%clk 1] 9-14) *\n```",
        "Won 10-5 in 1946-1954 [1]\n1. 11 - 15\n22 - 18 2. 15 x 22",
        "1.11-15 1...22-18 2.15x22 1/2-1/2",
        "1.\n11-15, 22-18, 2.\n15 x 22 ½-½\u{1a}",
        "1. 11-15! {best (or\n9-14)} 22-18?! $5 2. 15x22* 1-0",
        "1. 11-15 (1. 9-14 {a ) here} (1. 10-14) 22-17) 22-18 2. 15x22",
        "1. 11-15(!) 22-18 % 23-19\n2. 15:22 ; the end",
        "Games of the club\n=====\n\n[Event \"The \"Open\"\"]\n[site \"x\"]\n1. 11–15 22–18 2. 15×22 0-1\nThanks!",
    ] {
        assert_eq!(games_of(text), ["11-15 22-18 15x22"], "{text}");
    }
}

#[test]
fn a_game_ends_at_its_result_or_at_the_next_tag() {
    let text = "1. 9-14 1-0\n1. 10-14 *\n[Event \"c\"]\n1. 11-15\n[Event \"d\"]\n1. 12-16";
    assert_eq!(games_of(text), ["9-14", "10-14", "11-15", "12-16"]);
}

#[test]
fn a_move_from_square_one_or_two_is_not_a_result() {
    assert_eq!(games_of("1-6 1 - 10 2-07 01-05 1-1"), ["1-6 1-10 2-7 1-5"]);
}

#[test]
fn tags_give_the_title_the_position_and_the_result() {
    let text = "[Event \"Cup\"]\n[Black \"Ann\"][White \"Bo\"]\n[Result \"0-1\"]\n[SetUp \"1\"]\n\
                [GameType \"21,B,8,8,N1,0\"]\n[FEN \"W:W9,K10:B5.\"]\n\n1... 10-14 *";
    let [record] = &read(text).unwrap()[..] else {
        panic!()
    };
    assert_eq!(record.title.as_deref(), Some("Ann v. Bo, Cup"));
    assert_eq!(record.setup["fen"], "W:W9,K10:B5");
    assert_eq!(record.result, Some(json!({"outcome": "white"})));
    assert_eq!(record.moves[0].line, Some(8));
}

#[test]
fn a_set_up_among_the_moves_starts_another_record() {
    let records = read("[Event \"a\"] 1. 9-14 /FEN \"B:W32:B1\"/ 2. 1-5 *").unwrap();
    assert_eq!(
        records.iter().map(moves).collect::<Vec<_>>(),
        ["9-14", "1-5"]
    );
    assert_eq!(records[1].setup["fen"], "B:W32:B1");
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("1. e4 e5", 1, "looks like chess"),
        ("1. 9-14 22x18xx9", 1, "`22x18xx9` is not a move"),
        ("1. 9-14 22x18x 2. 5-9", 1, "is not a move"),
        ("1. 9-14\n{open\n\n", 2, "no closing `}`"),
        ("1. 9-14\n(22-18\n\n", 2, "no closing `)`"),
        ("1. 9-41\n22-18", 1, "`41` is not a square"),
        ("1. 9-14\n22-33", 2, "`33` is not a square"),
        ("1. 9-14\n\nresigns", 3, "`resigns` is not a move"),
        ("\n[Event \"x\n", 2, "a tag must look like"),
        ("[GameType \"20\"]", 1, "is international draughts"),
        ("\n[FEN \"B:W5:B5\"]", 2, "listed twice"),
        ("[Result \"1-0\"]\n1. 9-14 0-1", 2, "contradicts"),
    ] {
        let error = read(text).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn what_is_written_reads_back() {
    let text = "[Event \"A \\\"quoted\\\" \\\\ name\"]\n[Result \"1/2-1/2\"]\n[GameType \"21\"]\n\
                [FEN \"W:WK32:BK1\"]\n[QuietMoves \"77\"]\n\n1... 32-28 2. 1-5 28-32 *\n";
    assert_eq!(write(&read(text).unwrap()[0]), text);
}

#[test]
fn one_bad_game_costs_no_other() {
    for bad in [
        "[FEN \"W:W2,20:BK28.\"]\n*",
        "1. 9-14 {open 22-18 *",
        "1. 9-14 (open 22-18 *",
        "1. 9-14 (22-17 {open) 22-18 *",
        "1. 9-14 /FEN 22-18 *",
        "1. 9-14 } 22-18 )",
        "1. 9-14 resigns 1-0",
        "1. 9-41 22-18",
        "1. 9-14 [diagram]\n22-18 *",
        "[Site \"open\n1. 9-14 *",
        "[GameType \"20\"]",
    ] {
        let text = format!(
            "[Event \"a\"]\n1. 10-14 *\n\n[Event \"b\"]\n{bad}\n\n[Event \"c\"]\n1. 11-15 {{fine}} (9-14) 1/2-1/2"
        );
        let games = imports(&text).into_iter();
        let games: Vec<_> = games
            .map(|game| game.record.as_ref().map(moves).ok())
            .collect();
        assert_eq!(
            games,
            [Some("10-14".into()), None, Some("11-15".into())],
            "{bad}"
        );
    }
}

#[test]
fn text_that_may_have_been_meant_otherwise_is_warned_of() {
    for (text, played, warning) in [
        (
            "1. 9-14 22-17Flagfell. 0-1",
            "9-14 22-17",
            "`Flagfell` is stuck",
        ),
        (
            "1. 9-14!Next is best 22-17",
            "9-14 22-17",
            "`Next is best` is stuck",
        ),
        (
            "1. 9-14 {open *\n1. 11-15 {shut} 22-17",
            "9-14 22-17",
            "holds another `{`",
        ),
        ("1. 9-14 {open\n[Event \"b\"]\n} *", "9-14", "holds a tag"),
        (
            "[Result \"Red wins\"] 1. 9-14",
            "9-14",
            "`Red wins` is unknown",
        ),
    ] {
        let [game] = &imports(text)[..] else {
            panic!("{text}")
        };
        assert_eq!(moves(game.record.as_ref().unwrap()), played);
        assert!(game.warnings[0].contains(warning), "{:?}", game.warnings);
    }
}

#[test]
fn tags_are_written_as_the_standard_spells_them() {
    let text = "[white \"Bo\"]\n[Année \"1\"]\n[Result \"0-0\"]\n[Site \"C:\\\"]\n1. 09-14 0-0";
    assert_eq!(
        write(&read(text).unwrap()[0]),
        "[White \"Bo\"]\n[Ann_e \"1\"]\n[Site \"C:\\\\\"]\n[Result \"0-0\"]\n[GameType \"21\"]\n\n1. 9-14 *\n"
    );
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_hides_the_game_after_it(text in r#"([0-9ax*/$%.:"\\(){}\[\] \n½…é–-]|FEN|\[Event |1-0|11-15){0,30}"#) {
        let games = imports(&format!("{text} 9-14\n\n[Event \"last\"]\n1. 12-16 {{a}} (9-13) *"));
        let last = games.last().unwrap().record.as_ref();
        prop_assert_eq!(last.map(moves), Ok("12-16".to_owned()));
    }
}
