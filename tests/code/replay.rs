//! `replay` of a game that has rule code, and how its positions are drawn.

use serde_json::json;

use super::{decision, high_card, project};
use crate::support::Folder;

/// The manual's game, with French cards.
fn french() -> String {
    let deck = "['1a', '2a', '3a', '4a', '1b', '2b', '3b', '4b']";
    assert!(high_card().contains(deck));
    high_card().replace(deck, "['2H', '3H', '4H', '5H', '2S', '3S', '4S', '5S']")
}

fn with_log(rules: &str, moves: &[&str]) -> Folder {
    let hands = [["2H", "3H", "5S"], ["4H", "2S", "3S"]];
    let position = json!({"seat": 0, "hands": hands, "trick": [], "won": [0, 0]});
    let folder = project(rules);
    folder.write(
        "log.json",
        json!({"position": position, "moves": moves}).to_string(),
    );
    folder
}

#[test]
fn a_log_is_judged_with_no_engine_and_each_other_move_has_its_decision() {
    let folder = with_log(&french(), &["2H", "4H"]);
    (folder.shell("replay log.json").exits(0))
        .says("hands[0] 2♥ 3♥ 5♠")
        .says("Seat 1 4H [4H] play.follow-suit rules out 2S 3S")
        .says("won: [0,1]")
        .says("stopping before the end");
    folder
        .shell("replay log.json --lang es")
        .says("play.follow-suit descarta 2S 3S");

    let printed = folder.shell("replay log.json --format json").exits(0);
    assert_eq!(
        printed.json()["moves"][1]["ruled_out"],
        json!({"play.follow-suit": ["2S", "3S"]})
    );
    folder.write("again.json", &printed.stdout);
    folder
        .shell("replay again.json")
        .exits(0)
        .never_says("warning");
}

#[test]
fn an_illegal_move_names_its_decision_and_is_drawn() {
    let folder = with_log(&french(), &["2H", "3S"]);
    (folder.shell("replay log.json --html page.html").exits(1))
        .says("FAIL play.follow-suit")
        .says("hands[1] 4♥ (2♠) (3♠*)");
    let page = folder.read("page.html");
    assert!(page.contains(r#"aria-label="2♠ (not allowed)""#), "{page}");
}

#[test]
fn a_seat_is_shown_nothing_of_the_other_hand() {
    let folder = with_log(&french(), &["2H", "4H"]);
    for format in ["text", "json"] {
        let words = format!("replay log.json --seat 0 --html page.html --format {format}");
        let shown = folder.shell(&words).exits(0).says("5S").stdout + &folder.read("page.html");
        for secret in ["2S", "3S", "2♠", "3♠"] {
            assert!(!shown.contains(secret), "{secret} in {shown}");
        }
    }
}

#[test]
fn a_log_is_not_blamed_for_a_draw_that_it_does_not_tell() {
    let swap = "rule.effect((p, card, draw) => { if (card === '2H') p.hands[1] = draw.some(['2D', '3D'], 1); });";
    let rules = french() + &decision("swap", swap);
    (with_log(&rules, &["2H", "4H"])
        .shell("replay log.json")
        .exits(2))
    .complains("move 2 cannot be judged: chance has a part in move 1");
    (with_log(&rules, &["2H"]).shell("replay log.json").exits(0)).complains("one way");
    with_log(&rules, &["3H", "2S"])
        .shell("replay log.json")
        .exits(1);
}

fn pictured(picture: &str) -> String {
    high_card().replace("seats: 2,", &format!("seats: 2, picture: {picture},"))
}

#[test]
fn a_document_describes_its_own_picture() {
    let folder = project(&pictured(
        "{suits: {a: red, b: blue}, rows: {Table: trick, Hand: hands}}",
    ));
    folder
        .shell("replay 1 --html page.html")
        .exits(0)
        .says("Table - Hand 0");
    assert!(folder.read("page.html").contains(r#"data-suit="blue""#));

    let plain = french().replace("seats: 2,", "seats: 2, picture: false,");
    project(&plain)
        .shell("replay 1")
        .exits(0)
        .says(r#"Position {"seat":0"#)
        .never_says("♥");
}

#[test]
fn a_board_is_drawn() {
    let code = "rule.start(() => ({ seat: 0, cells: ['X', null, null, 'O'] }));
        rule.offer((p) => [1, 2].filter((at) => !p.cells[at]));
        rule.effect((p, at) => { p.cells[at] = 'X'; });";
    let block = "```yaml\ngame: {name: marks, picture: {board: cells, width: 2}}\n```\n";
    (project(&format!("{block}{}", decision("marks", code)))
        .shell("replay 1")
        .exits(0))
    .says("| X . | | . O |")
    .says("| X X | | X O |");
}

#[test]
fn a_slip_in_a_picture_is_an_error_at_its_line() {
    for (picture, words) in [
        ("{cards: frensh}", "did you mean `french`"),
        ("{row: {}}", "unknown key `row`"),
        ("{rows: [hands]}", "`rows` must be a mapping"),
        ("{board: cells, width: 0}", "`width` must be"),
    ] {
        (project(&pictured(picture)).shell("replay 1").exits(2))
            .complains("rules.md:2")
            .complains(words);
    }
}

#[test]
fn a_row_that_no_position_has_is_warned_of() {
    (project(&pictured("{rows: {Hand: hand, Table: trick}}"))
        .shell("replay 1")
        .exits(0))
    .complains("`picture` names the field `hand`");
}

#[test]
fn the_moves_behind_an_engines_failure_are_said_not_to_be_judged() {
    // It lists any card for seat 1, and then refuses one, which stops the game.
    let engine = r#"
first='{"seat":0,"moves":["2H"],"position":{"seat":0,"hands":[["2H"],["4H","2S"]],"trick":[],"won":[0,0]}'
second='{"seat":1,"moves":["4H","2S"],"position":{"seat":1,"hands":[[],["4H","2S"]],"trick":["2H"],"won":[0,0]}'
while read -r line; do
  id=${line#*\"id\":}; id=${id%%[!0-9]*}
  case $line in
    *'"hello"'*) reply='"name":"lax","ops":["game.play"]' ;;
    *'"2S"'*) reply='"error":"no more"' ;;
    *'"2H"'*) reply="\"steps\":[$first,\"move\":\"2H\"},$second}]" ;;
    *) reply="\"steps\":[$first}]" ;;
  esac
  printf '{"id":%s,%s}\n' "$id" "$reply"
done
"#;
    let folder = project(&french());
    folder.write("engine.sh", engine);
    folder.write("log.json", r#"{"seed": 1, "moves": ["2H", "2S", "4H"]}"#);
    (folder
        .shell("replay log.json --engine 'sh engine.sh'")
        .exits(1))
    .says("FAIL play.follow-suit")
    .complains("not judged from move 3 (4H) on");
}

#[test]
fn a_log_whose_seat_is_no_number_is_refused_and_not_blamed_on_the_rules() {
    let folder = with_log(&french(), &["2H"]);
    folder.edit("log.json", r#""seat":0"#, r#""seat":"north""#);
    (folder.shell("replay log.json").exits(2)).complains("`seat` must be a number");
}

#[test]
fn a_long_list_of_moves_is_shown_by_its_rows_and_kept_whole_in_json() {
    let code = "const amounts = Array.from({length: 5000}, (_, less) => less + 1);
        rule.start(() => ({seat: 0}));
        rule.offer(() => ['fold', ...amounts.map((n) => `raise ${n}`), ...amounts.map((n) => 2 * n)]);
        rule.forbid((p, move) => move.length === 'raise 1'.length);
        rule.effect((p) => { p.seat = 1 - p.seat; });";
    let folder = project(&decision("bets", code));
    folder.write("log.json", r#"{"seed": 0, "moves": ["fold", "raise 70"]}"#);
    let shown = (folder.shell("replay log.json").exits(0))
        .says("[fold raise 10 … raise 5000 2 4 6 ")
        .says(" 88 (+4956)]");
    assert!(shown.stdout.len() < 2000, "{shown}");
    let record = folder.shell("replay log.json --format json").json();
    assert_eq!(record["moves"][0]["legal"][9991], 10_000);
}
