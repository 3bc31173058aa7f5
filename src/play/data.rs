//! What can be said of moves and results that are known only as JSON.

use serde_json::Value;

use super::general::GeneralCheck;
use super::moves;
use super::stop::{Breach, Exchange, Party};
use crate::base::text::brief;

/// How a list of moves differs from the expected one, such as `gain ["4b"] and lose ["1a"]`.
pub fn changed_moves(expected: &[Value], actual: &[Value]) -> Option<String> {
    let sides = [
        ("gain", moves::only_in(actual, expected)),
        ("lose", moves::only_in(expected, actual)),
    ];
    let sides = sides.into_iter().filter(|(_, moves)| !moves.is_empty());
    let words = sides.map(|(verb, moves)| format!("{verb} {}", brief(&moves.into())));
    words.reduce(|one, other| format!("{one} and {other}"))
}

/// The word that names a move's kind, such as `raise` in `"raise 100"` or in `{"type": "raise"}`.
/// Cards, squares and numbers are all of one kind.
pub fn kind_of_move(made: &Value) -> &str {
    let made = moves::bare(made);
    let named = ["type", "kind", "action"]
        .iter()
        .find_map(|key| made.get(key));
    let text = named.unwrap_or(made).as_str().unwrap_or_default();
    let word = text.split([' ', ':', '_', '-']).next().unwrap_or_default();
    match word.len() >= 3 && word.chars().all(char::is_alphabetic) {
        true => word,
        false => "move",
    }
}

/// The end of a sentence about a move that is not among these. `seat` is the one to move.
pub fn but_legal(made: &Value, seat: Option<usize>, legal: &[Value]) -> String {
    let Some(to_move) = seat else {
        return "though the game is over".to_owned();
    };
    let seat = moves::seat_of(made).unwrap_or(to_move);
    let is_own = |listed: &Value| moves::seat_of(listed).unwrap_or(to_move) == seat;
    match legal.iter().any(is_own) {
        true => format!(
            "though the legal moves of seat {seat} are {}",
            brief(&moves::of_seat(seat, legal).into())
        ),
        false => format!("though seat {seat} is not on turn"),
    }
}

/// An adapter's error without its trace, which the reply shows.
pub fn headline(error: &Value) -> String {
    brief(error).lines().next().unwrap_or_default().to_owned()
}

/// The breach of a bot that refuses to move.
pub fn silent_bot(request: Value, reply: Value) -> Breach {
    let cause = format!("the bot gives no move: {}", headline(&reply["error"]));
    Breach::general(GeneralCheck::BotIsLegal, "no-move", cause)
        .by(Party::Bot)
        .with(Exchange::of(request, reply))
}

/// The scores in a result that is a list of numbers, or has one under `scores`.
pub fn scores_of(result: &Value) -> Option<Vec<f64>> {
    let scores = result.get("scores").unwrap_or(result).as_array()?;
    scores.iter().map(Value::as_f64).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::spec::pattern::without_particulars;

    #[test]
    fn a_fault_keeps_its_name_from_game_to_game() {
        assert_eq!(without_particulars(".hands[1][0]"), ".hands[][]");
        assert_eq!(
            without_particulars(".players.p2.hand[3]"),
            ".players.*.hand[]"
        );
        for (made, kind) in [
            (json!("raise 100"), "raise"),
            (json!({"type": "draw", "count": 2}), "draw"),
            (json!("10h"), "move"),
            (json!("QS"), "move"),
            (json!(3), "move"),
        ] {
            assert_eq!(kind_of_move(&made), kind);
        }
    }

    #[test]
    fn scores_are_a_list_of_numbers() {
        assert_eq!(scores_of(&json!([1, -0.5])), Some(vec![1.0, -0.5]));
        assert_eq!(scores_of(&json!({"scores": [3, 4]})), Some(vec![3.0, 4.0]));
        assert_eq!(scores_of(&json!({"winner": 0})), None);
        assert_eq!(scores_of(&json!(["ana", "ben"])), None);
    }
}
